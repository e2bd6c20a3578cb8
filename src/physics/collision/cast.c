// Casts and nearest gaps, for meshes as well as convex shapes.
#include "physics/collision/distance.h"

// Conservative advancement: the gap can close no faster than it does along its normal.
static bool cast_convex(const kith_solid *a, const kith_solid *b, const kith_cast *cast,
                        double most, kith_cast_hit *hit)
{
    const double tolerance = 2e-6;
    double length = v_length(cast->motion);
    kith_solid moved = *b;
    hit->fraction = 0;
    for (int i = 0;; i++) {
        double reach = cast->skin + tolerance + length * (most - hit->fraction);
        kith_gap gap = kith_measure_gap(a, &moved, reach);
        if (gap.distance > reach) return false;
        double closing = -v_dot(cast->motion, gap.normal);
        hit->gap = gap;
        if (gap.distance <= cast->skin + tolerance || i == 32)
            return gap.normal.y >= cast->least_up && (!cast->may_leave || closing > 1e-3 * length);
        double left = gap.distance - cast->skin - tolerance / 2;
        if (left > closing * (most - hit->fraction)) return false;
        hit->fraction += left / closing;
        moved.origin = v_add_scaled(b->origin, cast->motion, hit->fraction);
    }
}

typedef struct mesh_search {
    const kith_solid *mesh, *convex;
    const kith_cast *cast;
    kith_cast_hit best;
    bool found;
} mesh_search;

// Whether the shape keeps more than `margin` to one side of the triangle's plane all the way.
static bool stays_clear(const kith_solid *triangle, const kith_solid *convex, dvec motion,
                        double margin)
{
    dvec normal = triangle->normal;
    normal = v_scale(normal, d_sign(v_dot(normal, v_sub(convex->origin, triangle->origin))));
    double height = -kith_solid_reach(convex, v_neg(normal)) - v_dot(normal, triangle->origin);
    return height + d_min(v_dot(motion, normal), 0) > margin;
}

static void cast_at_triangle(void *user, int number)
{
    mesh_search *search = user;
    kith_solid triangle = kith_mesh_triangle_at(search->mesh, number);
    kith_cast_hit hit;
    if (stays_clear(&triangle, search->convex, v_scale(search->cast->motion, search->best.fraction),
                    search->cast->skin + 1e-5) ||
        !cast_convex(&triangle, search->convex, search->cast, search->best.fraction, &hit))
        return;
    if (search->found && hit.fraction == search->best.fraction &&
        hit.gap.distance >= search->best.gap.distance)
        return;
    search->best = hit;
    search->found = true;
}

// The same gap, with the roles of the two shapes swapped.
static kith_gap reversed(kith_gap gap)
{
    return (kith_gap){gap.distance, v_neg(gap.normal),
                      v_add_scaled(gap.point, gap.normal, gap.distance)};
}

bool kith_cast_solid(const kith_solid *a, const kith_solid *b, const kith_cast *cast,
                     kith_cast_hit *hit)
{
    if (a->kind == KITH_SOLID_MESH) {
        kith_solid convex = kith_as_convex(b);
        mesh_search search = {a, &convex, cast, {.fraction = 1}, false};
        kith_visit_triangles(a, &convex, cast->motion, cast->skin + 1e-5, cast_at_triangle,
                             &search);
        *hit = search.best;
        return search.found;
    }
    if (b->kind != KITH_SOLID_MESH) return cast_convex(a, b, cast, 1, hit);
    kith_cast backwards = {v_neg(cast->motion), cast->skin, cast->may_leave, -2};
    if (!kith_cast_solid(b, a, &backwards, hit)) return false;
    hit->gap = reversed(hit->gap);
    hit->gap.point = v_add_scaled(hit->gap.point, cast->motion, hit->fraction);
    return hit->gap.normal.y >= cast->least_up;
}

static void measure_triangle(void *user, int number)
{
    mesh_search *search = user;
    kith_solid triangle = kith_mesh_triangle_at(search->mesh, number);
    double limit = search->best.gap.distance;
    if (stays_clear(&triangle, search->convex, DVEC_ZERO, limit)) return;
    kith_gap gap = kith_measure_gap(&triangle, search->convex, limit);
    if (gap.distance > limit || v_is_zero(gap.normal)) return;
    search->best.gap = gap;
    search->found = true;
}

bool kith_nearest_gap(const kith_solid *a, const kith_solid *b, double limit, kith_gap *gap)
{
    if (a->kind == KITH_SOLID_MESH) {
        kith_solid convex = kith_as_convex(b);
        mesh_search search = {a, &convex, NULL, {.gap.distance = limit}, false};
        kith_visit_triangles(a, &convex, DVEC_ZERO, limit, measure_triangle, &search);
        *gap = search.best.gap;
        return search.found;
    }
    if (b->kind == KITH_SOLID_MESH) {
        bool found = kith_nearest_gap(b, a, limit, gap);
        *gap = reversed(*gap);
        return found;
    }
    *gap = kith_measure_gap(a, b, limit);
    return gap->distance <= limit;
}
