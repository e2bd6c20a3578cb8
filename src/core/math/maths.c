// Vectors and quaternions. Squares are summed in double, where a float's square cannot overflow or
// underflow.
#include "core/math/trigonometry.h"

#include <kith/maths.h>

#include <math.h>

static double length_of(double x, double y, double z, double w)
{
    return sqrt(x * x + y * y + z * z + w * w);
}

float kith_vec3_length(kith_vec3 vector)
{
    return (float)length_of(vector.x, vector.y, vector.z, 0);
}

float kith_vec3_distance(kith_vec3 a, kith_vec3 b)
{
    return (float)length_of((double)a.x - b.x, (double)a.y - b.y, (double)a.z - b.z, 0);
}

kith_vec3 kith_vec3_normalize(kith_vec3 vector)
{
    double length = length_of(vector.x, vector.y, vector.z, 0);
    if (length == 0) return vector;
    double factor = 1 / length;
    return (kith_vec3){(float)(vector.x * factor), (float)(vector.y * factor),
                       (float)(vector.z * factor)};
}

kith_vec3 kith_vec3_clamp_length(kith_vec3 vector, float low, float high)
{
    double length = length_of(vector.x, vector.y, vector.z, 0);
    if (length == 0 || (length >= low && length <= high)) return vector;
    double factor = (length < low ? low : high) / length;
    return (kith_vec3){(float)(vector.x * factor), (float)(vector.y * factor),
                       (float)(vector.z * factor)};
}

kith_vec3 kith_vec3_move_towards(kith_vec3 point, kith_vec3 target, float distance)
{
    double x = (double)target.x - point.x;
    double y = (double)target.y - point.y;
    double z = (double)target.z - point.z;
    double length = length_of(x, y, z, 0);
    if (length == 0 || length <= distance) return target;
    double factor = distance / length;
    return (kith_vec3){(float)(point.x + x * factor), (float)(point.y + y * factor),
                       (float)(point.z + z * factor)};
}

static kith_vec3 widen(kith_vec2 vector)
{
    return (kith_vec3){vector.x, vector.y, 0};
}

static kith_vec2 narrow(kith_vec3 vector)
{
    return (kith_vec2){vector.x, vector.y};
}

float kith_vec2_length(kith_vec2 vector)
{
    return kith_vec3_length(widen(vector));
}

float kith_vec2_distance(kith_vec2 a, kith_vec2 b)
{
    return kith_vec3_distance(widen(a), widen(b));
}

kith_vec2 kith_vec2_normalize(kith_vec2 vector)
{
    return narrow(kith_vec3_normalize(widen(vector)));
}

kith_vec2 kith_vec2_clamp_length(kith_vec2 vector, float low, float high)
{
    return narrow(kith_vec3_clamp_length(widen(vector), low, high));
}

kith_vec2 kith_vec2_move_towards(kith_vec2 point, kith_vec2 target, float distance)
{
    return narrow(kith_vec3_move_towards(widen(point), widen(target), distance));
}

float kith_vec2_angle(kith_vec2 vector)
{
    return kith_atan2(vector.y, vector.x);
}

kith_vec2 kith_vec2_rotate(kith_vec2 vector, float angle)
{
    double sine = kith_precise_sin(angle);
    double cosine = kith_precise_cos(angle);
    return (kith_vec2){(float)(vector.x * cosine - vector.y * sine),
                       (float)(vector.x * sine + vector.y * cosine)};
}

kith_quat kith_quat_from_axis_angle(kith_vec3 axis, float angle)
{
    double length = length_of(axis.x, axis.y, axis.z, 0);
    if (length == 0) return (kith_quat){0, 0, 0, 1};
    double factor = kith_precise_sin(angle / 2) / length;
    return (kith_quat){(float)(axis.x * factor), (float)(axis.y * factor), (float)(axis.z * factor),
                       kith_cos(angle / 2)};
}

kith_quat kith_quat_multiply(kith_quat a, kith_quat b)
{
    return (kith_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                       a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                       a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                       a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

kith_quat kith_quat_conjugate(kith_quat rotation)
{
    return (kith_quat){-rotation.x, -rotation.y, -rotation.z, rotation.w};
}

kith_quat kith_quat_normalize(kith_quat rotation)
{
    double length = length_of(rotation.x, rotation.y, rotation.z, rotation.w);
    if (length == 0) return (kith_quat){0, 0, 0, 1};
    double factor = 1 / length;
    return (kith_quat){(float)(rotation.x * factor), (float)(rotation.y * factor),
                       (float)(rotation.z * factor), (float)(rotation.w * factor)};
}

kith_quat kith_quat_slerp(kith_quat a, kith_quat b, float fraction)
{
    a = kith_quat_normalize(a);
    b = kith_quat_normalize(b);
    if (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0) b = (kith_quat){-b.x, -b.y, -b.z, -b.w};

    // Unlike the arc cosine of the dot product, this stays accurate for rotations that are close.
    double apart = length_of(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
    double together = length_of(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    float angle = (float)(2 * kith_precise_atan2(apart, together));
    if (angle < 1e-20F) return a;

    double sine = kith_precise_sin(angle);
    double of_a = kith_precise_sin((1 - fraction) * angle) / sine;
    double of_b = kith_precise_sin(fraction * angle) / sine;
    return (kith_quat){(float)(a.x * of_a + b.x * of_b), (float)(a.y * of_a + b.y * of_b),
                       (float)(a.z * of_a + b.z * of_b), (float)(a.w * of_a + b.w * of_b)};
}

kith_vec3 kith_quat_rotate(kith_quat rotation, kith_vec3 vector)
{
    kith_vec3 axis = {rotation.x, rotation.y, rotation.z};
    kith_vec3 side = kith_vec3_scale(kith_vec3_cross(axis, vector), 2);
    return kith_vec3_add(kith_vec3_add(vector, kith_vec3_scale(side, rotation.w)),
                         kith_vec3_cross(axis, side));
}
