// Timers as data: the "timers" of a snapshot or an export.
#ifndef KITH_CORE_STATE_SAVED_TIMERS_H
#define KITH_CORE_STATE_SAVED_TIMERS_H

#include "core/sim/sim.h"

// Adds "timers" to a snapshot's map, unless none was ever started. False without memory.
bool kith_snapshot_timers(kith_sim *sim, kith_arena *arena, kith_map_builder *snapshot);

// The same for the timers of some entities, unless they have none.
bool kith_export_timers(kith_sim *sim, kith_arena *arena, const kith_entity *entities, int count,
                        kith_map_builder *exported);

kith_status kith_stage_timers(kith_staging *staging, const kith_path *root);

// Reads an export's timers, whose references `converter` resolves, and starts all or none of them.
kith_status kith_import_timers(kith_sim *sim, const kith_converter *converter,
                               const kith_path *root, const kith_value *exported);

#endif
