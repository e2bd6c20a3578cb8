// Writes an edit of an entity's field into the entry of the level's file that spawned it.
#ifndef KITH_SCENE_LEVEL_WRITE_BACK_H
#define KITH_SCENE_LEVEL_WRITE_BACK_H

#include "scene/graph/level.h"

// Knows a file that this editor has written from one that something else has changed. Starts
// zeroed.
typedef struct kith_level_writer {
    uint64_t written_hash;
} kith_level_writer;

// The marker that spawned the entity with this ID, or null.
const kith_marker *kith_marker_of_id(const kith_level *level, const char *id);

// `fields` is a map. The file is replaced atomically, and any refusal, which says why, leaves it as
// it was.
kith_status kith_level_write_back(kith_level_writer *writer, const kith_level *level,
                                  const kith_marker *marker, const kith_value *fields,
                                  kith_report *report);

#endif
