// A class's mesh for the simulation's own use, which cannot wait on a loader thread.
#ifndef KITH_SCENE_MESHES_CLASS_MESH_H
#define KITH_SCENE_MESHES_CLASS_MESH_H

#include "scene/graph/scene.h"
#include "scene/meshes/mesh_cache.h"

// The standard source's mesh for a class, or null for a class with none. It is loaded at once,
// whether or not kith_add_meshes was called, and is the pointer that the standard source attaches.
// It lasts until the level changes, and a second call costs a table look-up. A failure gives null
// and sets the simulation's last error; `on_problem` hears of it once, as a warning. It is
// remembered until the level changes, unless memory ran out.
kith_status kith_class_mesh(kith_scene *scene, const kith_entry *entry, const kith_mesh **mesh);

// Reports an error for each class whose mesh cannot be loaded, or for the first unless the
// simulation's report asks to keep going.
kith_status kith_check_class_meshes(kith_scene *scene);

// The scene's one cache, made on first use. Null on failure, which is reported.
kith_mesh_cache *kith_scene_mesh_cache(kith_scene *scene);

// It lasts until the level changes.
kith_asset_place kith_class_asset_place(const kith_scene *scene, const kith_entry *entry);

#endif
