// The shapes that a class can have without a file.
#ifndef KITH_SCENE_MESHES_PRIMITIVES_H
#define KITH_SCENE_MESHES_PRIMITIVES_H

#include "core/registry/mesh_config.h"

#include <kith/mesh.h>

// Builds a primitive about the origin, in `arena`, with the same bits on every machine. False
// without memory.
bool kith_build_primitive(kith_arena *arena, const kith_mesh_config *config, kith_mesh *mesh);

#endif
