// Contact manifolds: the few points that represent where two shapes touch, or are about to.
#ifndef KITH_PHYSICS_COLLISION_MANIFOLD_H
#define KITH_PHYSICS_COLLISION_MANIFOLD_H

#include "physics/collision/distance.h"

enum { KITH_MANIFOLD_POINTS = 4 };

typedef struct kith_manifold_point {
    dvec position;     // on b
    double separation; // along the normal; negative for an overlap
    uint32_t id;       // identifies the features that made it, for warm starting
} kith_manifold_point;

typedef struct kith_manifold {
    dvec normal; // from a to b
    kith_manifold_point points[KITH_MANIFOLD_POINTS];
    int count;
    bool on_face; // the normal is that of a flat face of a
    dvec lead;    // how far b has yet to move, relative to a, before the points meet
} kith_manifold;

// How b is expected to move, relative to a, in the coming step.
typedef struct kith_approach {
    dvec motion;
    double margin; // points this near count whatever the motion
} kith_approach;

// Between convex shapes. Shapes that are apart have a speculative manifold only if the motion would
// bring them together, so a fast body neither tunnels nor hits what it would miss.
bool kith_collide_convex(const kith_solid *a, const kith_solid *b, const kith_approach *approach,
                         kith_manifold *manifold);

// The same for one triangle of a mesh. An edge that a neighbouring triangle covers gives no normal.
bool kith_collide_triangle(const kith_solid *mesh, int triangle, const kith_solid *b,
                           const kith_approach *approach, kith_manifold *manifold);

// Gives `manifold` the best of its own points and of those of another with nearly its normal.
void kith_merge_manifolds(kith_manifold *manifold, const kith_manifold *other);

// Swaps the roles of a and b.
void kith_flip_manifold(kith_manifold *manifold);

static inline double kith_least_separation(const kith_manifold *manifold)
{
    double least = INFINITY;
    for (int i = 0; i < manifold->count; i++) least = d_min(least, manifold->points[i].separation);
    return least;
}

#endif
