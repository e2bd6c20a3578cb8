// A mesh's triangles in a hierarchy, and sweeps against them.
#ifndef KITH_SCENE_SPATIAL_MESH_BVH_H
#define KITH_SCENE_SPATIAL_MESH_BVH_H

#include "scene/spatial/triangle.h"

#include <kith/mesh.h>

typedef struct kith_mesh_bvh {
    const kith_mesh *mesh;
    kith_bvh triangles; // numbered through all the parts; built by the first sweep
} kith_mesh_bvh;

typedef struct kith_mesh_hit {
    kith_triangle_hit where;
    const kith_mesh_part *part;
    int triangle; // of the part
} kith_mesh_hit;

// Builds the hierarchy, unless that has been done. False without memory.
bool kith_build_mesh_bvh(const kith_allocator *allocator, kith_mesh_bvh *tree);

// The nearest hit on the mesh as `world` places it; of equally near ones, the first triangle.
// Without memory for the hierarchy it tests every triangle.
bool kith_sweep_mesh(const kith_allocator *allocator, kith_mesh_bvh *tree, const kith_mat4 *world,
                     const kith_sweep *sweep, kith_mesh_hit *hit);

#endif
