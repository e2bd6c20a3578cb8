// The gap between a triangle and the core of a sphere, a capsule or a cylinder. It is computed
// directly, because GJK converges slowly on a curved surface.
#ifndef KITH_PHYSICS_COLLISION_ROUND_TRIANGLE_H
#define KITH_PHYSICS_COLLISION_ROUND_TRIANGLE_H

#include "physics/collision/distance.h"

static inline bool kith_is_round(const kith_solid *solid)
{
    return solid->kind <= KITH_SOLID_CAPSULE || solid->kind == KITH_SOLID_CYLINDER;
}

// False if the two meet, or nearly do. The shape's radius is left out.
bool kith_round_triangle_gap(const kith_solid *triangle, const kith_solid *round, kith_gap *gap);

#endif
