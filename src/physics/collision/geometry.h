// Vectors, rotations and poses in doubles, for millimetre precision at the edge of the world. Only
// + - * / and sqrt are used, which give the same bits on every machine.
#ifndef KITH_PHYSICS_COLLISION_GEOMETRY_H
#define KITH_PHYSICS_COLLISION_GEOMETRY_H

#include <kith/maths.h>

#include <math.h>

typedef struct dvec {
    double x, y, z;
} dvec;

typedef struct dquat {
    dvec v;
    double w;
} dquat;

// By columns: those of a rotation are its axes.
typedef struct dmat {
    dvec axis[3];
} dmat;

typedef struct dpose {
    dvec position;
    dquat rotation;
} dpose;

typedef struct dbox {
    dvec low, high;
} dbox;

#define DVEC_ZERO ((dvec){0, 0, 0})
#define DQUAT_IDENTITY ((dquat){{0, 0, 0}, 1})
#define DPOSE_IDENTITY ((dpose){{0, 0, 0}, {{0, 0, 0}, 1}})

static inline double d_min(double a, double b)
{
    return a < b ? a : b;
}
static inline double d_max(double a, double b)
{
    return a > b ? a : b;
}
static inline double d_clamp(double value, double low, double high)
{
    return d_min(d_max(value, low), high);
}
static inline double d_sign(double value)
{
    return value < 0 ? -1 : 1;
}

static inline dvec v_from(kith_vec3 v)
{
    return (dvec){v.x, v.y, v.z};
}
static inline kith_vec3 v_narrow(dvec v)
{
    return (kith_vec3){(float)v.x, (float)v.y, (float)v.z};
}
static inline dvec v_all(double value)
{
    return (dvec){value, value, value};
}
static inline double v_at(dvec v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}
static inline dvec v_add(dvec a, dvec b)
{
    return (dvec){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline dvec v_sub(dvec a, dvec b)
{
    return (dvec){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline dvec v_mul(dvec a, dvec b)
{
    return (dvec){a.x * b.x, a.y * b.y, a.z * b.z};
}
static inline dvec v_div(dvec a, dvec b)
{
    return (dvec){a.x / b.x, a.y / b.y, a.z / b.z};
}
static inline dvec v_neg(dvec v)
{
    return (dvec){-v.x, -v.y, -v.z};
}
static inline dvec v_abs(dvec v)
{
    return (dvec){fabs(v.x), fabs(v.y), fabs(v.z)};
}
static inline dvec v_signs(dvec v)
{
    return (dvec){d_sign(v.x), d_sign(v.y), d_sign(v.z)};
}
static inline dvec v_scale(dvec v, double factor)
{
    return (dvec){v.x * factor, v.y * factor, v.z * factor};
}
static inline dvec v_add_scaled(dvec a, dvec b, double factor)
{
    return v_add(a, v_scale(b, factor));
}
static inline dvec v_lerp(dvec a, dvec b, double fraction)
{
    return v_add_scaled(a, v_sub(b, a), fraction);
}
static inline dvec v_min(dvec a, dvec b)
{
    return (dvec){d_min(a.x, b.x), d_min(a.y, b.y), d_min(a.z, b.z)};
}
static inline dvec v_max(dvec a, dvec b)
{
    return (dvec){d_max(a.x, b.x), d_max(a.y, b.y), d_max(a.z, b.z)};
}
static inline double v_least(dvec v)
{
    return d_min(v.x, d_min(v.y, v.z));
}
static inline double v_greatest(dvec v)
{
    return d_max(v.x, d_max(v.y, v.z));
}
static inline double v_dot(dvec a, dvec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline double v_square(dvec v)
{
    return v_dot(v, v);
}
static inline double v_length(dvec v)
{
    return sqrt(v_square(v));
}
static inline bool v_is_zero(dvec v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}
static inline bool v_is_finite(dvec v)
{
    return v.x * 0 + v.y * 0 + v.z * 0 == 0;
}

static inline dvec v_cross(dvec a, dvec b)
{
    return (dvec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// A vector too short to have a direction gives zero.
static inline dvec v_unit(dvec v)
{
    double square = v_square(v);
    return square > 1e-200 ? v_scale(v, 1 / sqrt(square)) : DVEC_ZERO;
}

static inline dvec v_limited(dvec v, double limit)
{
    double square = v_square(v);
    return square > limit * limit ? v_scale(v, limit / sqrt(square)) : v;
}

// The projection of `v` onto the plane with this unit normal.
static inline dvec v_reject(dvec v, dvec normal)
{
    return v_add_scaled(v, normal, -v_dot(v, normal));
}

// A vector perpendicular to `unit`, with a length above one half.
static inline dvec v_across(dvec unit)
{
    return fabs(unit.x) > 0.6 ? (dvec){unit.y, -unit.x, 0} : (dvec){0, unit.z, -unit.y};
}

static inline dvec v_perpendicular(dvec unit)
{
    return v_unit(v_across(unit));
}

static inline dquat q_from(kith_quat q)
{
    return (dquat){{q.x, q.y, q.z}, q.w};
}
static inline kith_quat q_narrow(dquat q)
{
    return (kith_quat){(float)q.v.x, (float)q.v.y, (float)q.v.z, (float)q.w};
}
static inline dquat q_inverse(dquat q)
{
    return (dquat){v_neg(q.v), q.w};
}

// The rotation `b`, then `a`.
static inline dquat q_mul(dquat a, dquat b)
{
    return (dquat){v_add(v_add(v_scale(b.v, a.w), v_scale(a.v, b.w)), v_cross(a.v, b.v)),
                   a.w * b.w - v_dot(a.v, b.v)};
}

// Normalises. A unit quaternion keeps its bits, and one with no usable length becomes the identity.
static inline dquat q_unit(dquat q)
{
    double square = v_square(q.v) + q.w * q.w;
    if (fabs(square - 1) < 1e-12) return q;
    if (!(square > 1e-60 && square < 1e200)) return DQUAT_IDENTITY;
    double factor = 1 / sqrt(square);
    return (dquat){v_scale(q.v, factor), q.w * factor};
}

static inline dvec q_rotate(dquat q, dvec v)
{
    dvec twice = v_scale(v_cross(q.v, v), 2);
    return v_add(v_add_scaled(v, twice, q.w), v_cross(q.v, twice));
}

// Turns `q` by a small rotation, given as its axis times its angle.
static inline dquat q_turned(dquat q, dvec turn)
{
    return q_unit(q_mul((dquat){v_scale(turn, 0.5), 1 - v_square(turn) / 12}, q));
}

static inline dmat m_from(dquat q)
{
    double x = q.v.x, y = q.v.y, z = q.v.z, w = q.w;
    return (dmat){{{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                   {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                   {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}}};
}

static inline dmat m_diagonal(dvec v)
{
    return (dmat){{{v.x, 0, 0}, {0, v.y, 0}, {0, 0, v.z}}};
}
static inline double m_trace(const dmat *m)
{
    return m->axis[0].x + m->axis[1].y + m->axis[2].z;
}

static inline dvec m_apply(const dmat *m, dvec v)
{
    return v_add_scaled(v_add_scaled(v_scale(m->axis[0], v.x), m->axis[1], v.y), m->axis[2], v.z);
}

// By the transpose, which undoes a rotation.
static inline dvec m_unapply(const dmat *m, dvec v)
{
    return (dvec){v_dot(m->axis[0], v), v_dot(m->axis[1], v), v_dot(m->axis[2], v)};
}

static inline dmat m_outer(dvec v)
{
    return (dmat){{v_scale(v, v.x), v_scale(v, v.y), v_scale(v, v.z)}};
}

static inline dmat m_add_scaled(dmat a, dmat b, double factor)
{
    for (int i = 0; i < 3; i++) a.axis[i] = v_add_scaled(a.axis[i], b.axis[i], factor);
    return a;
}

// by * tensor * transpose(by)
static inline dmat m_transformed(const dmat *tensor, const dmat *by)
{
    dmat result;
    for (int i = 0; i < 3; i++) {
        dvec row = {v_at(by->axis[0], i), v_at(by->axis[1], i), v_at(by->axis[2], i)};
        result.axis[i] = m_apply(by, m_apply(tensor, row));
    }
    return result;
}

// The inverse of a symmetric matrix. Zero if it is singular.
static inline dmat m_inverse(const dmat *m)
{
    const dvec *a = m->axis;
    dmat cofactors = {{v_cross(a[1], a[2]), v_cross(a[2], a[0]), v_cross(a[0], a[1])}};
    double determinant = v_dot(a[0], cofactors.axis[0]);
    return m_add_scaled(m_diagonal(DVEC_ZERO), cofactors, determinant > 0 ? 1 / determinant : 0);
}

static inline dvec pose_apply(const dpose *pose, dvec point)
{
    return v_add(pose->position, q_rotate(pose->rotation, point));
}

static inline dvec pose_unapply(const dpose *pose, dvec point)
{
    return q_rotate(q_inverse(pose->rotation), v_sub(point, pose->position));
}

static inline dpose pose_mul(const dpose *outer, const dpose *inner)
{
    return (dpose){pose_apply(outer, inner->position), q_mul(outer->rotation, inner->rotation)};
}

static inline dbox box_around(dvec centre, dvec half)
{
    return (dbox){v_sub(centre, half), v_add(centre, half)};
}
static inline dbox box_union(dbox a, dbox b)
{
    return (dbox){v_min(a.low, b.low), v_max(a.high, b.high)};
}
static inline dbox box_grown(dbox box, double margin)
{
    return (dbox){v_sub(box.low, v_all(margin)), v_add(box.high, v_all(margin))};
}
static inline dvec box_centre(dbox box)
{
    return v_lerp(box.low, box.high, 0.5);
}
static inline dvec box_half(dbox box)
{
    return v_scale(v_sub(box.high, box.low), 0.5);
}

static inline dbox box_swept(dbox box, dvec motion)
{
    return box_union(box, (dbox){v_add(box.low, motion), v_add(box.high, motion)});
}

static inline bool boxes_touch(const dbox *a, const dbox *b)
{
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
           b->low.y <= a->high.y && a->low.z <= b->high.z && b->low.z <= a->high.z;
}

// The half widths of the box around a box that has been turned.
static inline dvec m_reach(const dmat *m, dvec half)
{
    return m_apply(&(dmat){{v_abs(m->axis[0]), v_abs(m->axis[1]), v_abs(m->axis[2])}}, half);
}

#endif
