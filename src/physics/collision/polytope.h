// A convex polytope of triangles that grows a vertex at a time. It finds both the hull of a mesh
// and the depth to which two shapes overlap.
#ifndef KITH_PHYSICS_COLLISION_POLYTOPE_H
#define KITH_PHYSICS_COLLISION_POLYTOPE_H

#include "physics/collision/geometry.h"

enum { KITH_POLYTOPE_VERTICES = 64, KITH_POLYTOPE_FACES = 2 * KITH_POLYTOPE_VERTICES - 4 };

// The point of a convex set that is farthest in a direction.
typedef dvec kith_support_fn(const void *user, dvec direction);

typedef struct kith_polytope_face {
    dvec normal; // outwards
    double offset;
    uint8_t corners[3]; // anticlockwise
    bool final;         // for the caller to mark; new faces start without it
} kith_polytope_face;

typedef struct kith_polytope {
    dvec vertices[KITH_POLYTOPE_VERTICES];
    kith_polytope_face faces[KITH_POLYTOPE_FACES];
    int vertex_count, face_count;
} kith_polytope;

// Starts with a tetrahedron of the set. False if the set is flat, and `flat_normal` is then its
// normal.
bool kith_polytope_begin(kith_polytope *polytope, kith_support_fn *support, const void *user,
                         dvec *flat_normal);

// Adds a point that lies beyond face `seen`. False, changing nothing, if the polytope is full or
// rounding would make it invalid.
bool kith_polytope_add(kith_polytope *polytope, int seen, dvec point);

#endif
