// A level meeting a simulation: its definitions, and the entities of its markers.
#ifndef KITH_SCENE_LEVEL_SPAWN_H
#define KITH_SCENE_LEVEL_SPAWN_H

#include "scene/graph/scene.h"

// Registers the level's definitions and records the visit, unless it has been visited as it is. On
// failure the caller takes both back, with kith_undo_definitions.
kith_status kith_level_define(kith_scene *scene, const kith_level *level);

// Notes what kith_undo_definitions returns the registry and the visits to.
void kith_mark_definitions(kith_scene *scene);
void kith_undo_definitions(kith_scene *scene);

// kith_level_define, then all that can be known to go wrong before anything is spawned.
kith_status kith_level_prepare(kith_scene *scene, const kith_level *level);

// Spawns each marker of the present level that has not been seen, then links them to each other.
kith_status kith_level_spawn_markers(kith_scene *scene);

// The same for a level that has just been entered, with its `globals`.
kith_status kith_level_populate(kith_scene *scene);

// Checks the children of the classes from number `first` on.
kith_status kith_check_prefabs(kith_sim *sim, int first);

#endif
