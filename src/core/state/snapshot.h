// The parts of a snapshot, for a save format that writes entities straight from their columns.
#ifndef KITH_CORE_STATE_SNAPSHOT_H
#define KITH_CORE_STATE_SNAPSHOT_H

#include "core/sim/sim.h"

#include <kith/snapshot.h>

// Flushes computed fields, and checks that every entity's state can be saved.
kith_status kith_snapshot_prepare(kith_sim *sim);

// A fast, conservative test that a column can be saved. If it fails, validate each cell.
bool kith_column_quick_check(const kith_archetype *archetype, const kith_table *table, int column);

// Whether a snapshot leaves the field out while it is an empty string.
static inline bool kith_snapshot_omits_empty(const kith_column *column)
{
    return column->role == KITH_ROLE_FIXED && column->lazy;
}

// The snapshot of a prepared simulation, with `entities` in its place.
kith_status kith_snapshot_around(kith_sim *sim, kith_arena *arena, kith_value entities,
                                 kith_value *snapshot);

// One element of "entities". Without `with_state`, its "state" is null. False without memory.
bool kith_snapshot_entity(kith_sim *sim, const kith_converter *converter, uint32_t slot_number,
                          bool with_state, kith_value *value);

// Flushes one entity's computed fields, and checks that its state can be saved.
kith_status kith_snapshot_prepare_entity(kith_sim *sim, kith_entity entity);

// Adds an event's four members to `map`. False without memory.
bool kith_snapshot_event(kith_sim *sim, kith_arena *arena, const kith_event *event,
                         kith_map_builder *map);

// Adds "attached" and "detached" to `map`, each only if the archetype differs so from its class.
// Saving the difference lets an entity gain what its class gains in a later version of the game.
bool kith_snapshot_behaviors(const kith_sim *sim, kith_arena *arena,
                             const kith_archetype *archetype, kith_map_builder *map);

#endif
