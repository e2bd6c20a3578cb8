// What a marker's custom properties give its entity.
#ifndef KITH_SCENE_LEVEL_PROPERTIES_H
#define KITH_SCENE_LEVEL_PROPERTIES_H

#include "scene/graph/scene.h"

// A map, in `arena`, of the properties that fit the class's fields. Each that does not is left out
// with a warning. Those that point at objects are left for kith_link_properties.
kith_status kith_marker_properties(kith_scene *scene, const kith_marker *marker,
                                   const kith_entry *entry, kith_arena *arena, kith_value *state);

// Writes the properties of marker `number` that point at other markers, into its `entity`.
kith_status kith_link_properties(kith_scene *scene, kith_entity entity, int number);

// The name in a property that refers to a marker, as text or by pointing at its object. Null for a
// property of another kind.
const char *kith_property_link(const kith_value *property);

#endif
