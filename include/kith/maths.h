// Vectors and rotations. Space is right-handed with y up, as in glTF; angles are in radians.
#ifndef KITH_MATHS_H
#define KITH_MATHS_H

#include <kith/base.h>

KITH_BEGIN_C

typedef struct kith_vec2 {
    float x, y;
} kith_vec2;

typedef struct kith_vec3 {
    float x, y, z;
} kith_vec3;

// A rotation. The identity is {0, 0, 0, 1}.
typedef struct kith_quat {
    float x, y, z, w;
} kith_quat;

KITH_END_C

#endif
