// Going from one level to another.
#ifndef KITH_SCENE_LEVEL_TRANSITION_H
#define KITH_SCENE_LEVEL_TRANSITION_H

#include "scene/graph/scene.h"

// Reads a level that the present one names, or that a save does. Reports to the simulation.
kith_status kith_level_read_named(kith_scene *scene, const char *name, const kith_origin *origin,
                                  kith_level **level);

// The work of kith_enter_level, once the call has been checked.
kith_status kith_scene_enter(kith_scene *scene, kith_level *level,
                             const kith_entering_def *entering);

// The work of kith_change_level, between steps and in one.
kith_status kith_scene_change_level(kith_scene *scene, const char *path,
                                    const kith_entering_def *entering);
kith_status kith_scene_request_level(kith_scene *scene, const char *path,
                                     const kith_entering_def *entering);

// Makes the change of level that a step asked for. `user` is the scene.
kith_status kith_level_after_step(void *user);

#endif
