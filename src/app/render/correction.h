// Tells a correction from ordinary motion, when a step has both.
#ifndef KITH_APP_RENDER_CORRECTION_H
#define KITH_APP_RENDER_CORRECTION_H

#include <kith/maths.h>

#include <math.h>

static inline float kith_minmod(float a, float b)
{
    return a * b <= 0 ? 0 : fabsf(a) < fabsf(b) ? a : b;
}

// The part of a step's move that goes on from the move before. Taking the lesser of the two keeps
// one correction from being mistaken for motion when another follows it.
static inline kith_vec3 kith_steady_part(kith_vec3 before, kith_vec3 move)
{
    return (kith_vec3){kith_minmod(before.x, move.x), kith_minmod(before.y, move.y),
                       kith_minmod(before.z, move.z)};
}

#endif
