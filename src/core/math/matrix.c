// Affine matrices: building them, taking them apart, and applying them.
#include "core/base/memory.h"

#include <kith/maths.h>

#include <float.h>
#include <math.h>

// A matrix's column in double, where products of three floats neither overflow nor underflow.
typedef struct axis {
    double x, y, z;
} axis;

static axis column_of(const kith_mat4 *matrix, int index)
{
    const float *column = &matrix->m[4 * index];
    return (axis){column[0], column[1], column[2]};
}

static double dot(axis a, axis b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static axis cross(axis a, axis b)
{
    return (axis){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static axis scaled(axis a, double factor)
{
    return (axis){a.x * factor, a.y * factor, a.z * factor};
}

static axis unit(axis a)
{
    return scaled(a, 1 / sqrt(dot(a, a)));
}

static double determinant_of(const kith_mat4 *matrix)
{
    return dot(column_of(matrix, 0), cross(column_of(matrix, 1), column_of(matrix, 2)));
}

kith_mat4 kith_mat4_from_transform(kith_transform transform)
{
    // Dividing by the squared length normalises without a square root.
    kith_quat q = transform.rotation;
    float squared = (q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w);
    if (KITH_UNLIKELY(!(squared > 1e-12F && squared < 1e12F))) {
        q = kith_quat_normalize(q);
        squared = 1;
    }
    float factor = 2 / squared;
    float x = q.x * factor, y = q.y * factor, z = q.z * factor;
    float xx = q.x * x, yy = q.y * y, zz = q.z * z;
    float xy = q.x * y, xz = q.x * z, yz = q.y * z;
    float wx = q.w * x, wy = q.w * y, wz = q.w * z;
    kith_vec3 s = transform.scale;
    kith_vec3 p = transform.position;
    // clang-format off
    return (kith_mat4){{(1 - (yy + zz)) * s.x, (xy + wz) * s.x,       (xz - wy) * s.x,       0,
                        (xy - wz) * s.y,       (1 - (xx + zz)) * s.y, (yz + wx) * s.y,       0,
                        (xz + wy) * s.z,       (yz - wx) * s.z,       (1 - (xx + yy)) * s.z, 0,
                        p.x,                   p.y,                   p.z,                   1}};
    // clang-format on
}

// Orthonormalises the axes into a right-handed frame, keeping the direction of the longest and then
// of the next longest. An axis that is zero, or parallel to another, is given a new direction.
static void orthonormalize(axis axes[3], const double lengths[3])
{
    int first = 0;
    for (int i = 1; i < 3; i++)
        if (lengths[i] > lengths[first]) first = i;
    axes[first] = lengths[first] > 0 ? unit(axes[first]) : (axis){1, 0, 0};

    int next = (first + 1) % 3;
    int last = (first + 2) % 3;
    axis from_next = cross(axes[first], axes[next]);
    axis from_last = cross(axes[last], axes[first]);
    double next_area = sqrt(dot(from_next, from_next));
    double last_area = sqrt(dot(from_last, from_last));
    bool next_counts = next_area > 1e-6 * lengths[next];
    if (last_area > 1e-6 * lengths[last] && (!next_counts || last_area > next_area)) {
        axes[next] = unit(from_last);
        axes[last] = cross(axes[first], axes[next]);
        return;
    }
    if (!next_counts) {
        static const axis unturned[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        bool along_next = fabs(dot(axes[first], unturned[next])) > 0.9;
        from_next = cross(axes[first], unturned[along_next ? last : next]);
    }
    axes[last] = unit(from_next);
    axes[next] = cross(axes[last], axes[first]);
}

// Each row below is the quaternion times four times one of its own components. The row with the
// largest of those loses the least precision.
static kith_quat rotation_of(axis x, axis y, axis z)
{
    const double rows[4][4] = {
        {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
    };
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (rows[i][i] > rows[best][best]) best = i;
    const double *row = rows[best];
    double factor = (row[3] < 0 ? -0.5 : 0.5) / sqrt(row[best]);
    return (kith_quat){(float)(row[0] * factor), (float)(row[1] * factor), (float)(row[2] * factor),
                       (float)(row[3] * factor)};
}

kith_transform kith_mat4_to_transform(const kith_mat4 *matrix)
{
    axis axes[3];
    double lengths[3];
    float scale[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = column_of(matrix, i);
        lengths[i] = sqrt(dot(axes[i], axes[i]));
        scale[i] = lengths[i] > FLT_MAX ? FLT_MAX : (float)lengths[i];
    }
    if (determinant_of(matrix) < 0) {
        axes[0] = scaled(axes[0], -1);
        scale[0] = -scale[0];
    }
    orthonormalize(axes, lengths);
    return (kith_transform){.position = {matrix->m[12], matrix->m[13], matrix->m[14]},
                            .rotation = rotation_of(axes[0], axes[1], axes[2]),
                            .scale = {scale[0], scale[1], scale[2]}};
}

kith_mat4 kith_mat4_multiply(const kith_mat4 *a, const kith_mat4 *b)
{
    // All four rows are worked out, so that each column is one vector operation.
    kith_mat4 product;
    for (int column = 0; column < 16; column += 4)
        for (int row = 0; row < 4; row++)
            product.m[column + row] = a->m[row] * b->m[column] + a->m[4 + row] * b->m[column + 1] +
                                      a->m[8 + row] * b->m[column + 2];
    for (int row = 0; row < 4; row++) product.m[12 + row] += a->m[12 + row];
    return product;
}

kith_vec3 kith_mat4_direction(const kith_mat4 *matrix, kith_vec3 direction)
{
    const float *m = matrix->m;
    return (kith_vec3){m[0] * direction.x + m[4] * direction.y + m[8] * direction.z,
                       m[1] * direction.x + m[5] * direction.y + m[9] * direction.z,
                       m[2] * direction.x + m[6] * direction.y + m[10] * direction.z};
}

kith_vec3 kith_mat4_point(const kith_mat4 *matrix, kith_vec3 point)
{
    return kith_vec3_add(kith_mat4_direction(matrix, point),
                         (kith_vec3){matrix->m[12], matrix->m[13], matrix->m[14]});
}

float kith_mat4_determinant(const kith_mat4 *matrix)
{
    return (float)determinant_of(matrix);
}

bool kith_mat4_invert(const kith_mat4 *matrix, kith_mat4 *inverse)
{
    double determinant = determinant_of(matrix);
    if (determinant == 0) return false;

    kith_mat4 result = {.m[15] = 1};
    for (int i = 0; i < 3; i++) {
        axis row = scaled(cross(column_of(matrix, (i + 1) % 3), column_of(matrix, (i + 2) % 3)),
                          1 / determinant);
        const double cells[4] = {row.x, row.y, row.z, -dot(row, column_of(matrix, 3))};
        for (int column = 0; column < 4; column++) {
            if (!(fabs(cells[column]) <= FLT_MAX)) return false;
            result.m[4 * column + i] = (float)cells[column];
        }
    }
    *inverse = result;
    return true;
}
