// Going from one level to another.
#ifndef KITH_SCENE_LEVEL_TRANSITION_H
#define KITH_SCENE_LEVEL_TRANSITION_H

#include "scene/graph/scene.h"

// Reads a level that the present one names, or that a save does. Reports to the simulation.
kith_status kith_level_read_named(kith_scene *scene, const char *name, const kith_origin *origin,
                                  kith_level **level);

// Makes the change of level that a step asked for. `user` is the scene.
kith_status kith_level_after_step(void *user);

#endif
