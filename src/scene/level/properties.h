// What a marker's custom properties give its entity.
#ifndef KITH_SCENE_LEVEL_PROPERTIES_H
#define KITH_SCENE_LEVEL_PROPERTIES_H

#include "scene/graph/scene.h"

// A map, in `arena`, of the properties that fit the class's fields. Each that does not is left out
// with a warning. Those that point at objects are left for kith_link_properties.
kith_status kith_marker_properties(kith_scene *scene, const kith_marker *marker,
                                   const kith_entry *entry, kith_arena *arena, kith_value *state);

// Writes the properties of marker `number` that point at other markers. `spawned` is by marker.
kith_status kith_link_properties(kith_scene *scene, const kith_entity *spawned, int number);

// The marker that `name` refers to, as seen from marker `from`: by its node's name or path, or by
// its entry's `displayName`. -1 if none has the name; it fails if several have.
kith_status kith_find_marker(const kith_level *level, int from, const kith_path *path,
                             const char *name, const kith_origin *origin, int *marker);

// The entity of a marker, or none. `spawned` is by marker, and lacks those that were seen before.
kith_entity kith_marker_entity(const kith_scene *scene, const kith_entity *spawned, int marker);

#endif
