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

// The sine. This and the functions down to kith_exp are within one unit in the last place of the
// true result.
float kith_sin(float angle);

// The cosine.
float kith_cos(float angle);

// The tangent.
float kith_tan(float angle);

// The arcsine. The argument is first clamped to the range from -1 to 1.
float kith_asin(float sine);

// The arccosine. The argument is first clamped to the range from -1 to 1.
float kith_acos(float cosine);

// The angle from the x axis to the point (x, y), from -pi to pi.
float kith_atan2(float y, float x);

// The exponential: e to this power.
float kith_exp(float power);

// Clamps `value` to the range from `low` to `high`. NaN gives `low`.
static inline float kith_clamp(float value, float low, float high)
{
    float at_least = value > low ? value : low;
    return at_least < high ? at_least : high;
}

// Interpolates linearly: exactly `a` at 0 and `b` at 1. The fraction is not clamped.
static inline float kith_lerp(float a, float b, float fraction)
{
    return a * (1 - fraction) + b * fraction;
}

// Moves by at most `distance`, and lands exactly on `target`.
static inline float kith_move_towards(float value, float target, float distance)
{
    return kith_clamp(target, value - distance, value + distance);
}

typedef enum kith_easing {
    KITH_EASE_LINEAR,
    KITH_EASE_SINE,
    KITH_EASE_QUAD,
    KITH_EASE_CUBIC,
    KITH_EASE_QUART,
    KITH_EASE_QUINT,
    KITH_EASE_EXPO,
    KITH_EASE_CIRC,
    KITH_EASE_BACK,
    KITH_EASE_ELASTIC,
    KITH_EASE_BOUNCE,
} kith_easing;

// One of Robert Penner's curves, starting slowly. It goes from exactly 0 to exactly 1 as
// `fraction`, which is clamped, does the same.
float kith_ease_in(kith_easing curve, float fraction);

// The mirror image of kith_ease_in, ending slowly.
float kith_ease_out(kith_easing curve, float fraction);

// Eases in over the first half, and out over the second.
float kith_ease_in_out(kith_easing curve, float fraction);

// 0 up to `low` and 1 from `high`, with a cubic between them.
float kith_smoothstep(float low, float high, float value);

// The sum.
static inline kith_vec2 kith_vec2_add(kith_vec2 a, kith_vec2 b)
{
    kith_vec2 sum = {a.x + b.x, a.y + b.y};
    return sum;
}

// The vector from `b` to `a`.
static inline kith_vec2 kith_vec2_subtract(kith_vec2 a, kith_vec2 b)
{
    kith_vec2 difference = {a.x - b.x, a.y - b.y};
    return difference;
}

// The vector times a number.
static inline kith_vec2 kith_vec2_scale(kith_vec2 vector, float factor)
{
    kith_vec2 scaled = {vector.x * factor, vector.y * factor};
    return scaled;
}

// The dot product.
static inline float kith_vec2_dot(kith_vec2 a, kith_vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

// The cross product, which is above zero if `b` is turned from `a` as y is from x.
static inline float kith_vec2_cross(kith_vec2 a, kith_vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

// As kith_lerp, for each component.
static inline kith_vec2 kith_vec2_lerp(kith_vec2 a, kith_vec2 b, float fraction)
{
    kith_vec2 between = {kith_lerp(a.x, b.x, fraction), kith_lerp(a.y, b.y, fraction)};
    return between;
}

// The vector's length.
float kith_vec2_length(kith_vec2 vector);

// The distance between two points.
float kith_vec2_distance(kith_vec2 a, kith_vec2 b);

// The vector scaled to length 1. A zero vector stays zero.
kith_vec2 kith_vec2_normalize(kith_vec2 vector);

// Scales the vector, if need be, to a length from `low` to `high`. A zero vector stays zero.
kith_vec2 kith_vec2_clamp_length(kith_vec2 vector, float low, float high);

// Moves in a straight line by at most `distance`, and lands exactly on `target`.
kith_vec2 kith_vec2_move_towards(kith_vec2 point, kith_vec2 target, float distance);

// The vector's angle, from x towards y.
float kith_vec2_angle(kith_vec2 vector);

// Turns the vector by `angle`, from x towards y.
kith_vec2 kith_vec2_rotate(kith_vec2 vector, float angle);

// The sum.
static inline kith_vec3 kith_vec3_add(kith_vec3 a, kith_vec3 b)
{
    kith_vec3 sum = {a.x + b.x, a.y + b.y, a.z + b.z};
    return sum;
}

// The vector from `b` to `a`.
static inline kith_vec3 kith_vec3_subtract(kith_vec3 a, kith_vec3 b)
{
    kith_vec3 difference = {a.x - b.x, a.y - b.y, a.z - b.z};
    return difference;
}

// The vector times a number.
static inline kith_vec3 kith_vec3_scale(kith_vec3 vector, float factor)
{
    kith_vec3 scaled = {vector.x * factor, vector.y * factor, vector.z * factor};
    return scaled;
}

// The dot product.
static inline float kith_vec3_dot(kith_vec3 a, kith_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// The cross product.
static inline kith_vec3 kith_vec3_cross(kith_vec3 a, kith_vec3 b)
{
    kith_vec3 product = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return product;
}

// As kith_lerp, for each component.
static inline kith_vec3 kith_vec3_lerp(kith_vec3 a, kith_vec3 b, float fraction)
{
    kith_vec3 between = {kith_lerp(a.x, b.x, fraction), kith_lerp(a.y, b.y, fraction),
                         kith_lerp(a.z, b.z, fraction)};
    return between;
}

// The vector's length.
float kith_vec3_length(kith_vec3 vector);

// The distance between two points.
float kith_vec3_distance(kith_vec3 a, kith_vec3 b);

// The vector scaled to length 1. A zero vector stays zero.
kith_vec3 kith_vec3_normalize(kith_vec3 vector);

// Scales the vector, if need be, to a length from `low` to `high`. A zero vector stays zero.
kith_vec3 kith_vec3_clamp_length(kith_vec3 vector, float low, float high);

// Moves in a straight line by at most `distance`, and lands exactly on `target`.
kith_vec3 kith_vec3_move_towards(kith_vec3 point, kith_vec3 target, float distance);

// The rotation by `angle` about `axis`, which need not have length 1.
kith_quat kith_quat_from_axis_angle(kith_vec3 axis, float angle);

// The rotation `b`, then `a`.
kith_quat kith_quat_multiply(kith_quat a, kith_quat b);

// The opposite rotation.
kith_quat kith_quat_conjugate(kith_quat rotation);

// The quaternion scaled to length 1. A zero one becomes the identity.
kith_quat kith_quat_normalize(kith_quat rotation);

// Interpolates from `a` at 0 to `b` at 1, the short way round, at an even rate.
kith_quat kith_quat_slerp(kith_quat a, kith_quat b, float fraction);

// Turns the vector by `rotation`, which must have length 1.
kith_vec3 kith_quat_rotate(kith_quat rotation, kith_vec3 vector);

// The matrix of a transform, whose rotation is normalised first.
kith_mat4 kith_mat4_from_transform(kith_transform transform);

// The nearest transform. Shear is lost, and a mirror comes back as a negative scale in x.
kith_transform kith_mat4_to_transform(const kith_mat4 *matrix);

// The product that applies `b`, then `a`. Like the functions below, it takes affine matrices, whose
// last row is 0, 0, 0, 1.
kith_mat4 kith_mat4_multiply(const kith_mat4 *a, const kith_mat4 *b);

// Transforms a point.
kith_vec3 kith_mat4_point(const kith_mat4 *matrix, kith_vec3 point);

// Transforms a direction, leaving out the translation.
kith_vec3 kith_mat4_direction(const kith_mat4 *matrix, kith_vec3 direction);

// The determinant, which is negative for a mirror.
float kith_mat4_determinant(const kith_mat4 *matrix);

// Writes the inverse. False, leaving `inverse` alone, for a singular matrix.
bool kith_mat4_invert(const kith_mat4 *matrix, kith_mat4 *inverse);

KITH_END_C

#endif
