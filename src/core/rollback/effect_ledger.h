// Decides which of a session's effects are new, by pairing those of the steps that it ran again
// with those that it played before the rollback.
#ifndef KITH_CORE_ROLLBACK_EFFECT_LEDGER_H
#define KITH_CORE_ROLLBACK_EFFECT_LEDGER_H

#include "core/sim/sim.h"

// An event's sender or target.
typedef struct kith_effect_entity {
    kith_entity entity;
    uint64_t name; // hashed
    bool undone;   // its spawn was rolled back, so it returns with another handle, and maybe ID
} kith_effect_entity;

typedef struct kith_effect {
    int64_t step;
    uint64_t exact;    // a hash of everything
    uint64_t likeness; // a hash of the members that a small correction does not change
    kith_effect_entity sender, target;
    kith_event event;
    uint64_t number; // once it has played
    bool paired;
} kith_effect;

typedef KITH_ARRAY(kith_effect) kith_effect_list;

// Set the first two members, and zero the rest.
typedef struct kith_effect_ledger {
    kith_sim *sim;
    int slack;
    kith_effect_list played;   // in steps that have not been rolled back, in order
    kith_effect_list undone;   // played, in steps that were rolled back, and not seen since
    kith_effect_list pending;  // in steps that have run since the ledger was flushed, in order
    kith_arena *arena, *spare; // the events' data
    size_t arena_kept;         // how much of it was in use when it was last swept
} kith_effect_ledger;

void kith_ledger_free(kith_effect_ledger *ledger);

// A kith_step_options's `divert`. Without memory it fails the step.
void kith_ledger_record(void *user, const kith_event *event);

// Follows a rollback to `step`, when the simulation's `next_handle` was `first_new_handle`.
void kith_ledger_rewind(kith_effect_ledger *ledger, int64_t step, kith_entity first_new_handle);

// Plays the pending effects that are new, cancels and confirms others, and forgets what no rollback
// can reach.
void kith_ledger_flush(kith_effect_ledger *ledger, int64_t confirmed_step);

#endif
