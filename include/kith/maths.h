// Vectors and rotations. Space is right-handed with y up, as in glTF; angles are in radians.
// Every function here gives the same bits on every machine and compiler, which the C library's
// trigonometry does not. Use these, and sqrtf, in simulation code.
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

// Column-major, as in glTF and OpenGL: m[12], m[13] and m[14] are the translation.
typedef struct kith_mat4 {
    float m[16];
} kith_mat4;

// Applied in this order: scale, rotation, position.
typedef struct kith_transform {
    kith_vec3 position;
    kith_quat rotation;
    kith_vec3 scale;
} kith_transform;

#define KITH_PI 3.14159265358979323846F

// Within one unit in the last place of the true result.
float kith_sin(float angle);
float kith_cos(float angle);
float kith_tan(float angle);
float kith_asin(float sine);   // `sine` is brought into -1 to 1
float kith_acos(float cosine); // likewise
float kith_atan2(float y, float x);
float kith_exp(float power);

static inline kith_vec3 kith_vec3_add(kith_vec3 a, kith_vec3 b)
{
    kith_vec3 sum = {a.x + b.x, a.y + b.y, a.z + b.z};
    return sum;
}

static inline kith_vec3 kith_vec3_subtract(kith_vec3 a, kith_vec3 b)
{
    kith_vec3 difference = {a.x - b.x, a.y - b.y, a.z - b.z};
    return difference;
}

static inline kith_vec3 kith_vec3_scale(kith_vec3 vector, float factor)
{
    kith_vec3 scaled = {vector.x * factor, vector.y * factor, vector.z * factor};
    return scaled;
}

static inline float kith_vec3_dot(kith_vec3 a, kith_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline kith_vec3 kith_vec3_cross(kith_vec3 a, kith_vec3 b)
{
    kith_vec3 product = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return product;
}

float kith_vec3_length(kith_vec3 vector);
float kith_vec3_distance(kith_vec3 a, kith_vec3 b);

// A zero vector stays zero.
kith_vec3 kith_vec3_normalize(kith_vec3 vector);

// `axis` need not have length 1.
kith_quat kith_quat_from_axis_angle(kith_vec3 axis, float angle);

// The rotation `b`, then `a`.
kith_quat kith_quat_multiply(kith_quat a, kith_quat b);

// The opposite rotation.
kith_quat kith_quat_conjugate(kith_quat rotation);

// A zero quaternion becomes the identity.
kith_quat kith_quat_normalize(kith_quat rotation);

// From `a` at 0 to `b` at 1, the short way round, at an even rate.
kith_quat kith_quat_slerp(kith_quat a, kith_quat b, float fraction);

// `rotation` must have length 1.
kith_vec3 kith_quat_rotate(kith_quat rotation, kith_vec3 vector);

// The rotation is normalised first.
kith_mat4 kith_mat4_from_transform(kith_transform transform);

// The nearest transform. Shear is lost, and a mirror comes back as a negative scale in x.
kith_transform kith_mat4_to_transform(const kith_mat4 *matrix);

// These take affine matrices, whose last row is 0, 0, 0, 1. The product applies `b`, then `a`.
kith_mat4 kith_mat4_multiply(const kith_mat4 *a, const kith_mat4 *b);
kith_vec3 kith_mat4_point(const kith_mat4 *matrix, kith_vec3 point);
kith_vec3 kith_mat4_direction(const kith_mat4 *matrix, kith_vec3 direction);

// Negative for a mirror.
float kith_mat4_determinant(const kith_mat4 *matrix);

// False, leaving `inverse` alone, for a matrix that flattens space.
bool kith_mat4_invert(const kith_mat4 *matrix, kith_mat4 *inverse);

KITH_END_C

#endif
