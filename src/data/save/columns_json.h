// JSON saves, straight from and into the columns, with no tree of the whole save between.
#ifndef KITH_DATA_SAVE_COLUMNS_JSON_H
#define KITH_DATA_SAVE_COLUMNS_JSON_H

#include "core/base/memory.h"

#include <kith/sim.h>

// Appends the same text as kith_write_json gives for the simulation's snapshot.
kith_status kith_json_save(kith_sim *sim, kith_buffer *out);

// Loads a save whose entities come last, as Kith writes them. False, with nothing changed or
// reported, if the save is laid out otherwise, needs migrating, or has something to report before
// its last entity: the caller then loads it as a tree, which reports each problem in order.
bool kith_json_try_load(kith_sim *sim, kith_arena *arena, const char *name, const char *text,
                        size_t size, kith_status *status);

#endif
