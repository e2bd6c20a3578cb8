// A simulation: entities, stepped at a fixed rate. Use one from one thread at a time; separate
// simulations share nothing.
#ifndef KITH_SIM_H
#define KITH_SIM_H

#include <kith/registry.h>

KITH_BEGIN_C

#define KITH_MAX_WORKERS 64

// The buffer size for any ID, including the terminating zero.
#define KITH_ID_SIZE 96

// Entities registered as `name` get IDs such as `gob_1z`: the prefix, then the counter in base 36.
typedef struct kith_id_prefix {
    const char *name;
    const char *prefix; // must not end in a letter or a digit
} kith_id_prefix;

// A game's own way to mint IDs. Write the next ID for an entity registered as `name` into `id`, and
// advance `state`, which is saved. It is asked again if the ID has been used.
typedef void kith_mint_fn(void *user, uint64_t state[4], const char *name, char id[KITH_ID_SIZE]);

// The options of kith_sim_create.
typedef struct kith_sim_def {
    uint32_t abi;
    const char *name;              // required; IDs are `name-1`, `name-2`, ...
    const kith_registry *registry; // copied; null for the built-in behaviors alone
    uint64_t seed;
    int steps_per_second; // 60
    int workers;          // threads that run batch hooks, the caller's included; 1
    int event_limit;      // events that one step may deliver before it fails; 1,000,000
    const kith_id_prefix *id_prefixes; // copied
    int id_prefix_count;
    kith_mint_fn *mint_id;
    uint64_t mint_state[4];
    kith_allocator allocator;
    kith_problem_fn *on_problem; // receives every error and warning
    kith_problem_fn *on_misuse;  // the assert hook; if it returns, the call is refused
    void *user;                  // given to the functions above
} kith_sim_def;

// Returns a def with every default. Start from it, and set at least `name`.
kith_sim_def kith_default_sim_def(void);

// Makes an empty simulation. Null on failure, with the reason in `report`.
kith_sim *kith_sim_create(const kith_sim_def *def, kith_report *report);

// Runs every `release` hook and frees the simulation. Null is ignored.
void kith_sim_destroy(kith_sim *sim);

// The simulation's own registry, to which more may be added.
kith_registry *kith_sim_registry(kith_sim *sim);

// The simulation's name. It is borrowed until the next restore or rollback, which bring their own.
const char *kith_sim_name(const kith_sim *sim);

// The `user` of the def.
void *kith_sim_user(const kith_sim *sim);

// The error of the last call that failed. Its code is KITH_OK if none has.
const kith_error *kith_last_error(const kith_sim *sim);

// Runs one step: input; `start`; batch hooks; `update`; physics; events; clean-up; transforms.
// The step always completes. It returns the first misuse, failed write or runaway chain of events.
kith_status kith_step(kith_sim *sim);

// How many steps have completed.
int64_t kith_step_count(const kith_sim *sim);

// The length of a step in seconds: the `dt` that hooks are given. It is state, so a load brings the
// save's own, with a warning if that differs.
float kith_step_seconds(const kith_sim *sim);

// Where in a step a system runs.
typedef enum kith_phase {
    KITH_PHASE_INPUT,      // before this step's input is taken
    KITH_PHASE_UPDATE,     // after the `update` hooks
    KITH_PHASE_PHYSICS,    // before events are delivered
    KITH_PHASE_TRANSFORMS, // last of all
} kith_phase;

// A system: a function that runs once in each step.
typedef void kith_system_fn(void *user, kith_sim *sim);

// Runs `function` in `phase` of every step, after those added before it. Systems may write any
// entity. They are code, not state, so add the same ones wherever a save is restored.
kith_status kith_add_system(kith_sim *sim, kith_phase phase, kith_system_fn *function, void *user);

// Removes every system with this function and `user`. Misuse during a step.
void kith_remove_system(kith_sim *sim, kith_system_fn *function, void *user);

KITH_END_C

#endif
