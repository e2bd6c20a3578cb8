// Where a ray or a moving sphere first meets a triangle, from either side.
#ifndef KITH_SCENE_SPATIAL_TRIANGLE_H
#define KITH_SCENE_SPATIAL_TRIANGLE_H

#include "core/math/bvh.h"

typedef struct kith_triangle_hit {
    float distance;
    kith_vec3 point;
    kith_vec3 normal; // has length 1, and points back at the ray or the sphere
    float u, v;       // of a ray: the weights of the second corner and the third
} kith_triangle_hit;

// The sweep's direction has length 1. A sphere that starts on the triangle hits at once.
bool kith_sweep_triangle(const kith_sweep *sweep, const kith_vec3 corners[3],
                         kith_triangle_hit *hit);

#endif
