// What a class's `mesh` may say, checked without loading anything.
#ifndef KITH_DATA_MESH_CONFIG_H
#define KITH_DATA_MESH_CONFIG_H

#include "core/path.h"

#include <kith/class.h>

// Checks that the source is a primitive or `file.glb#name`, that a primitive's params are its own
// and in range, and that the material is. `origin` is where the source was written, or null.
kith_status kith_check_mesh_def(const kith_path *path, const kith_origin *origin,
                                const kith_mesh_def *mesh);

#endif
