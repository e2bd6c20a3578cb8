#include "physics/collision/separating_axis.h"

// By how much a later kind of axis must beat an earlier one.
#define PREFERENCE 3e-4

// Shape a in the axes of the box, whose centre is the origin.
typedef struct local_pair {
    dvec half, centre;
    dvec spans[3]; // a box's half edges, or a triangle's corners from `centre`
    bool triangle;
    kith_axis best;
} local_pair;

static inline void try_axis(local_pair *pair, dvec axis, double bias)
{
    double square = v_square(axis);
    if (square < 1e-10) return;
    dvec along = {v_dot(pair->spans[0], axis), v_dot(pair->spans[1], axis),
                  v_dot(pair->spans[2], axis)};
    double high =
        pair->triangle ? v_greatest(along) : fabs(along.x) + fabs(along.y) + fabs(along.z);
    double low = pair->triangle ? v_least(along) : -high;
    double centre = v_dot(pair->centre, axis);
    double ahead = -centre - high;
    double behind = centre + low;
    double gap = d_max(ahead, behind) - v_dot(v_abs(axis), pair->half);
    // Compared as signed squares, so that only a winner costs a root.
    double needed = pair->best.separation + bias;
    if (gap * fabs(gap) <= needed * fabs(needed) * square) return;
    double inverse = 1 / sqrt(square);
    pair->best = (kith_axis){v_scale(axis, ahead >= behind ? inverse : -inverse), gap * inverse};
}

kith_axis kith_separating_axis(const kith_solid *a, const kith_solid *box, double limit)
{
    const dmat *basis = &box->basis;
    local_pair pair = {.half = box->half,
                       .centre = m_unapply(basis, v_sub(a->origin, box->origin)),
                       .triangle = a->kind == KITH_SOLID_TRIANGLE,
                       .best = {{0, 1, 0}, -1e100}};
    dvec edges[3];
    if (pair.triangle) {
        for (int i = 0; i < 3; i++) pair.spans[i] = m_unapply(basis, a->corners[i]);
        for (int i = 0; i < 3; i++)
            edges[i] = v_unit(v_sub(pair.spans[(i + 1) % 3], pair.spans[i]));
        try_axis(&pair, m_unapply(basis, a->normal), 0);
    } else {
        for (int i = 0; i < 3; i++) edges[i] = m_unapply(basis, a->basis.axis[i]);
        for (int i = 0; i < 3; i++) pair.spans[i] = v_scale(edges[i], v_at(a->half, i));
        for (int i = 0; i < 3; i++) try_axis(&pair, edges[(i + 1) % 3], 0);
    }
    dmat own = m_diagonal(v_all(1));
    for (int i = 0; i < 3 && pair.best.separation <= limit; i++)
        try_axis(&pair, own.axis[i], PREFERENCE);
    for (int i = 0; i < 3 && pair.best.separation <= limit; i++) {
        dvec edge = edges[i];
        try_axis(&pair, (dvec){0, -edge.z, edge.y}, PREFERENCE);
        try_axis(&pair, (dvec){edge.z, 0, -edge.x}, PREFERENCE);
        try_axis(&pair, (dvec){-edge.y, edge.x, 0}, PREFERENCE);
    }
    return (kith_axis){m_apply(basis, pair.best.normal), pair.best.separation};
}
