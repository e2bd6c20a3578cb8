// How a higher library plugs into a simulation. The core knows none of them by name.
#ifndef KITH_CORE_SIM_MODULE_H
#define KITH_CORE_SIM_MODULE_H

#include "core/storage/store.h"

// A module keeps its simulated state as plain bytes in `store->modules[number]`, with no padding or
// pointers. The core checkpoints and hashes those bytes. Any function may be null.
typedef struct kith_module {
    const char *section; // its key in a snapshot
    void *user;
    // Builds its section of a snapshot; left null, the section is left out.
    kith_status (*save)(void *user, kith_arena *arena, kith_value *section);
    // A restore begins: it may register the classes that the snapshot needs. `section` is null if
    // the snapshot has none.
    kith_status (*begin_restore)(void *user, const kith_path *path, const kith_value *section,
                                 const kith_value *snapshot);
    // The restore has failed, whether or not it got as far as this module.
    void (*abandon_restore)(void *user);
    // Checks a restore whose entities are all in `staged`, and fills its bytes there. It must
    // change nothing live, but may reserve memory.
    kith_status (*stage)(void *user, const kith_path *path, const kith_value *section,
                         const kith_value *snapshot, kith_store *staged);
    // The live store has been replaced by a restore or a rollback; no state_ready has run yet.
    void (*replaced)(void *user);
    // A step has ended, so that what is for between steps is allowed. A failure fails the step.
    kith_status (*after_step)(void *user);
    // The simulation is being destroyed, and every `release` hook has run.
    void (*destroy)(void *user);
} kith_module;

// Returns the module's number, or -1 if there are too many or its section is taken.
int kith_add_module(kith_sim *sim, const kith_module *module);

// The `user` of the module with this section, or null.
void *kith_module_user(const kith_sim *sim, const char *section);

// Brings the snapshots of a game's older versions up to date. Zeroed, the game is at version 1.
typedef struct kith_migrator {
    const void *user;
    int version;
    // Replaces `*snapshot`, which has passed kith_check_snapshot, with a value in `arena`.
    kith_status (*migrate)(kith_sim *sim, int saved_version, kith_arena *arena,
                           kith_value *snapshot);
} kith_migrator;

// The module that gives node entities their nodes. A node's local transform is its entity's
// `position` and `rotation` columns; the host derives the rest. Every function is required.
typedef struct kith_node_host {
    void *user;
    // Refuses a spawn, or reserves what `added` will need. `cells` holds each column's value, and
    // `supplied` (by field, or null) says which the spawn gave. It may point cells elsewhere.
    kith_status (*admit)(void *user, const kith_path *path, const kith_archetype *archetype,
                         const void *const *supplied, const void **cells);
    void (*added)(void *user, kith_entity entity);      // before state_ready
    void (*created)(void *user, kith_entity entity);    // after create, unless that despawned it
    void (*despawning)(void *user, kith_entity entity); // before any hook
    void (*removed)(void *user, kith_entity entity);    // after release; still alive
    void (*moved)(void *user, uint32_t slot_number);
    // Refuses a write to `parentID`, or follows it. The write itself can no longer fail.
    kith_status (*reparent)(void *user, const kith_path *path, kith_entity entity,
                            kith_entity parent);
    bool (*awaits_upload)(void *user, uint32_t slot_number);
} kith_node_host;

#endif
