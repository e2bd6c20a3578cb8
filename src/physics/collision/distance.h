// Distances, depths and casts between shapes.
#ifndef KITH_PHYSICS_COLLISION_DISTANCE_H
#define KITH_PHYSICS_COLLISION_DISTANCE_H

#include "physics/collision/shape.h"

typedef struct kith_gap {
    double distance; // negative where the shapes overlap
    dvec normal;     // from a to b: moving b along it by -distance makes them just touch
    dvec point;      // on the surface of a
} kith_gap;

// Between convex shapes, by GJK, and by EPA where their cores overlap. Once it is sure that they
// are more than `limit` apart it stops, and only `distance` is then of use, as a lower bound.
kith_gap kith_measure_gap(const kith_solid *a, const kith_solid *b, double limit);

typedef struct kith_cast {
    dvec motion;    // of b, without turning
    double skin;    // it stops this far from a
    bool may_leave; // starting in contact is no hit unless the motion goes further in
    // For choosing among a mesh's triangles: hits whose normal's y is lower are skipped.
    double least_up;
} kith_cast;

typedef struct kith_cast_hit {
    double fraction; // of the motion
    kith_gap gap;    // at that moment
} kith_cast_hit;

static inline kith_cast kith_plain_cast(dvec motion)
{
    return (kith_cast){.motion = motion, .least_up = -2};
}

// The first hit of the moving `b` on `a`. If both are meshes, `b` is replaced by its hull.
bool kith_cast_solid(const kith_solid *a, const kith_solid *b, const kith_cast *cast,
                     kith_cast_hit *hit);

// The least gap between any two shapes, if it is within `limit`.
bool kith_nearest_gap(const kith_solid *a, const kith_solid *b, double limit, kith_gap *gap);

// A mesh as its hull, which it must have; anything else as it is.
static inline kith_solid kith_as_convex(const kith_solid *solid)
{
    kith_solid convex = *solid;
    if (convex.kind == KITH_SOLID_MESH) convex.kind = KITH_SOLID_HULL;
    KITH_ASSERT(convex.kind != KITH_SOLID_HULL || convex.hull);
    return convex;
}

#endif
