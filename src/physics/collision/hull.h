// The convex hull of a cloud of points.
#ifndef KITH_PHYSICS_COLLISION_HULL_H
#define KITH_PHYSICS_COLLISION_HULL_H

#include "physics/collision/polytope.h"

typedef struct kith_hull_face {
    dvec normal;
    double offset;
    int first, count; // in the hull's `corners`, in order round the face
} kith_hull_face;

typedef struct kith_hull {
    dvec vertices[KITH_POLYTOPE_VERTICES];
    kith_hull_face faces[KITH_POLYTOPE_FACES];
    uint8_t corners[3 * KITH_POLYTOPE_FACES];
    int vertex_count, face_count;
    double volume;
    dvec centroid;
    dmat covariance; // about the centroid, for a unit of mass
} kith_hull;

// The points must be finite. If the hull would need more vertices than it has room for, it keeps
// the outermost. A flat cloud is given a little thickness.
void kith_build_hull(kith_hull *hull, const kith_vec3 *points, int count);

#endif
