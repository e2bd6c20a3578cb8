// Writes edits of an entity's fields into the part of the level's file that authored it.
#ifndef KITH_SCENE_LEVEL_WRITE_BACK_H
#define KITH_SCENE_LEVEL_WRITE_BACK_H

#include "scene/graph/scene.h"

// Knows a file that this editor has written from one that something else has changed. Starts
// zeroed.
typedef struct kith_level_writer {
    uint64_t written_hash;
} kith_level_writer;

// `fields` is a map, in the form that a save gives them. The scene must have a level. The file is
// replaced atomically, and any refusal, which says why, leaves it as it was.
kith_status kith_level_write_back(kith_level_writer *writer, kith_scene *scene, kith_entity entity,
                                  const kith_value *fields, kith_report *report);

#endif
