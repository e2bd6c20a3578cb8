// A restore is built in a store of its own, and replaces the live one only when all of it is good.
#ifndef KITH_CORE_STATE_RESTORE_H
#define KITH_CORE_STATE_RESTORE_H

#include "core/sim/sim.h"

struct kith_staging {
    kith_sim *sim;
    const kith_value *snapshot;
    kith_store store;
    kith_converter converter; // into the simulation's scratch arena, resolving the staged IDs
    kith_index undeclared; // hashes of the `Class.field` names that need no report, or have had one
};

// The keys of an element of "entities".
#define KITH_SAVED_ENTITY_KEYS "id", "name", "state", "started", "groups", "attached", "detached"

// Checks that the document's "entities" lists maps with an ID and a name.
kith_status kith_check_entity_list(const kith_path *root, const kith_value *document);

// The plug-in that migrates, or null; and the version that the game is at.
const kith_plugin *kith_migrator(const kith_sim *sim);
int kith_current_version(const kith_sim *sim);

// Whether the snapshot is from an older version of the game. Only kith_restore migrates one.
bool kith_migration_due(const kith_sim *sim, const kith_value *snapshot);

// Adds the entities to the staged store, with kith_stage_entity, then gives them their state.
typedef kith_status kith_stage_fn(kith_staging *staging, void *user);

// kith_restore, with the entities from `stage_entities` rather than from the snapshot.
kith_status kith_restore_with(kith_sim *sim, const kith_value *snapshot,
                              kith_stage_fn *stage_entities, void *user);

// The kith_stage_fn that reads the snapshot's "entities".
kith_status kith_stage_listed_entities(kith_staging *staging, void *user);

// Its two passes, for one element: adding the entity, and once all are added, giving it its state.
kith_status kith_stage_identity(kith_staging *staging, const kith_path *path,
                                const kith_value *item);
kith_status kith_stage_state(kith_staging *staging, uint32_t slot_number, const kith_value *item);

// The archetype for an element of "entities", from its "name", "attached" and "detached".
kith_status kith_stage_archetype(kith_staging *staging, const kith_path *path,
                                 const kith_value *entity, kith_archetype **archetype);

// The same, with no restore in preparation.
kith_status kith_read_saved_archetype(kith_sim *sim, const kith_path *path,
                                      const kith_value *entity, kith_archetype **archetype);

// The sorted "groups" of an element of "entities". Leaves `groups` alone if it has none.
kith_status kith_read_saved_groups(const kith_converter *converter, const kith_path *root,
                                   const kith_value *item, kith_str_list *groups);

// Reads an element of "events", with its data in `heap`. The data is null if the event's target is
// gone.
kith_status kith_read_saved_event(kith_sim *sim, const kith_converter *converter,
                                  const kith_path *path, const kith_value *item, kith_arena *heap,
                                  kith_event *event);

// Adds an entity that holds its archetype's defaults. The nth one added has slot number n.
kith_status kith_stage_entity(kith_staging *staging, const kith_path *path,
                              const kith_origin *origin, kith_archetype *archetype, const char *id,
                              bool started);

#endif
