// Triangles that know their neighbours, in a BVH. They are solid from both sides.
#ifndef KITH_PHYSICS_COLLISION_TRIANGLE_MESH_H
#define KITH_PHYSICS_COLLISION_TRIANGLE_MESH_H

#include "physics/collision/geometry.h"
#include "physics/collision/wide_bvh.h"

typedef struct kith_mesh_triangle {
    int corners[3];
    // The far corner of the triangle across the edge from corner i to the next; -1 for none.
    int wings[3];
} kith_mesh_triangle;

// Empty when zeroed.
typedef struct kith_triangle_mesh {
    KITH_ARRAY(kith_vec3) vertices;
    KITH_ARRAY(kith_mesh_triangle) triangles;
    kith_bvh tree; // for long sweeps
    kith_wide_bvh wide;
    dbox bounds;
    double inner; // the radius of a sphere about the centre, inside a closed mesh; or zero
} kith_triangle_mesh;

// Builds from three corners for each triangle. Corners in one place are welded, and triangles with
// no area, or out of range, are left out. False without memory; free the mesh either way.
bool kith_build_triangle_mesh(const kith_allocator *allocator, kith_triangle_mesh *mesh,
                              const kith_vec3 *corners, int triangle_count);
void kith_free_triangle_mesh(const kith_allocator *allocator, kith_triangle_mesh *mesh);

// A box in floats that holds `box` whatever the rounding.
static inline kith_box box_narrow(dbox box)
{
    box = (dbox){v_max(box.low, v_all(-1e30)), v_min(box.high, v_all(1e30))};
    box = (dbox){v_min(box.low, v_all(1e30)), v_max(box.high, v_all(-1e30))};
    return (kith_box){v_narrow(v_add_scaled(box.low, v_abs(box.low), -2e-7)),
                      v_narrow(v_add_scaled(box.high, v_abs(box.high), 2e-7))};
}

#endif
