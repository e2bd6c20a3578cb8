// Entering a level again after its definitions have been edited.
#ifndef KITH_SCENE_LEVEL_REDEFINE_H
#define KITH_SCENE_LEVEL_REDEFINE_H

#include "scene/graph/scene.h"

// For a level that has been visited. False if its definitions are as they were. Otherwise their
// keys have been freed as need be, and they must be registered again.
bool kith_level_make_way(kith_scene *scene, const kith_level *level);

// An entity cannot change its class, so one that is carried keeps the old definition in force, with
// a warning if the new one differs. Call it while the carried entities are the only ones.
void kith_keep_carried_classes(kith_sim *sim);

#endif
