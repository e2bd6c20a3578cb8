// The "level" section of a snapshot: the scene's part in saving and restoring. `user` is the scene.
#ifndef KITH_SCENE_LEVEL_SAVE_H
#define KITH_SCENE_LEVEL_SAVE_H

#include "scene/graph/scene.h"

kith_status kith_level_save(void *user, kith_arena *arena, kith_value *section);

// Reads the save's level if it is not the present one, and those that it has been through.
kith_status kith_level_begin_restore(void *user, const kith_path *path, const kith_value *section,
                                     const kith_value *snapshot);
void kith_level_abandon_restore(void *user);
kith_status kith_level_stage(void *user, const kith_path *path, const kith_value *section,
                             const kith_value *snapshot, kith_staging *staged);

#endif
