// Picks one mesh out of a glTF file.
#ifndef KITH_SCENE_MESHES_FILE_MESH_H
#define KITH_SCENE_MESHES_FILE_MESH_H

#include "scene/gltf/model.h"

// The mesh of the node called `name`, or else the mesh called that, without its extras. The copy is
// in `arena`, and points at the model's vertices and textures.
kith_status kith_copy_named_mesh(kith_arena *arena, const kith_model *model, const char *name,
                                 kith_mesh *copy, kith_report *report);

#endif
