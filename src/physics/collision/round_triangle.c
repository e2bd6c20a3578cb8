#include "physics/collision/round_triangle.h"

// Cores that are nearer than this give no reliable normal.
#define CLEAR 1e-6

typedef struct segment {
    dvec start, way;
} segment;

static dvec point_at(segment line, double fraction)
{
    return v_add_scaled(line.start, line.way, fraction);
}

static dvec nearest_on(segment line, dvec point)
{
    return point_at(line,
                    d_clamp(v_dot(v_sub(point, line.start), line.way) / v_square(line.way), 0, 1));
}

// A bridge is the shortest segment from an edge to a core whose centre is the origin.

static segment bridge_to_capsule(segment edge, const kith_solid *capsule)
{
    dvec on_core = DVEC_ZERO;
    if (capsule->half.y > 0) {
        dvec axis = capsule->basis.axis[1];
        dvec start = v_reject(edge.start, axis), way = v_reject(edge.way, axis);
        // Parallel lines are equally near everywhere.
        double along = v_square(way) > 1e-24 ? -v_dot(start, way) / v_square(way) : 0;
        double height = v_dot(point_at(edge, d_clamp(along, 0, 1)), axis);
        on_core = v_scale(axis, d_clamp(height, -capsule->half.y, capsule->half.y));
    }
    dvec on_edge = nearest_on(edge, on_core);
    return (segment){on_edge, v_sub(on_core, on_edge)};
}

// Where the edge passes nearest to the axis; or if that is over a cap, where it comes down to the
// rim. Negative if it runs into the cylinder. The edge is in the cylinder's own axes.
static double guess_nearest(segment edge, dvec half)
{
    dvec start = {edge.start.x, 0, edge.start.z}, way = {edge.way.x, 0, edge.way.z};
    double square = v_square(way);
    if (square < 1e-24) return d_clamp(-edge.start.y / edge.way.y, 0, 1);
    double along = -v_dot(start, way) / square;
    double room = half.x * half.x - v_square(v_add_scaled(start, way, along));
    if (room <= 0) return d_clamp(along, 0, 1);

    double reach = sqrt(room / square);
    double ends[2] = {d_clamp(along - reach, 0, 1), d_clamp(along + reach, 0, 1)};
    double heights[2] = {point_at(edge, ends[0]).y, point_at(edge, ends[1]).y};
    if (ends[0] < ends[1] && d_min(heights[0], heights[1]) <= half.y &&
        d_max(heights[0], heights[1]) >= -half.y)
        return -1;
    return ends[fabs(heights[1]) < fabs(heights[0])];
}

// The squared distance is convex along the edge, so Newton's method finds its minimum, with
// bisection where a step would overshoot.
static segment bridge_to_cylinder(segment edge, const kith_solid *cylinder)
{
    dvec half = cylinder->half;
    segment local = {m_unapply(&cylinder->basis, edge.start),
                     m_unapply(&cylinder->basis, edge.way)};
    dvec way = local.way, apart = DVEC_ZERO;
    double along = guess_nearest(local, half), low = -1, high = 2;
    for (int round = 0; along >= 0; round++) {
        dvec point = point_at(local, along);
        double radius = sqrt(point.x * point.x + point.z * point.z);
        double inverse = radius > half.x * (1 - 1e-9) ? 1 / radius : 0;
        double beyond = inverse > 0 ? d_max(1 - half.x * inverse, 0) : 0;
        apart =
            (dvec){point.x * beyond, point.y - d_clamp(point.y, -half.y, half.y), point.z * beyond};
        double outwards = (point.x * way.x + point.z * way.z) * inverse;
        double slope = v_dot(apart, way);
        double bend = beyond * (way.x * way.x + way.z * way.z) +
                      (1 - beyond) * outwards * outwards + (apart.y != 0 ? way.y * way.y : 0);
        if (slope * slope <= 1e-14 * v_square(apart) * v_square(way) || round == 60) break;
        *(slope > 0 ? &high : &low) = along;
        double next = d_clamp(along - slope / bend, 0, 1);
        if (next == along) break;
        along = next > low && next < high ? next : 0.5 * (d_max(low, 0) + d_min(high, 1));
    }
    return (segment){point_at(edge, along), v_neg(m_apply(&cylinder->basis, apart))};
}

// The distance to a convex shape is convex over the triangle's plane. So if the plane's nearest
// point is not in the triangle, the triangle's is on an edge which that point is beyond.
bool kith_round_triangle_gap(const kith_solid *triangle, const kith_solid *round, kith_gap *gap)
{
    dvec first = v_sub(triangle->origin, round->origin);
    dvec up = v_scale(triangle->normal, -d_sign(v_dot(triangle->normal, first)));
    dvec lowest = v_sub(kith_core_support(round, v_neg(up)), round->origin);
    double centre_height = -v_dot(first, up), height = centre_height + v_dot(lowest, up);
    dvec nearest = height >= 0 ? v_add_scaled(lowest, up, -height)
                               : v_scale(lowest, centre_height / (centre_height - height));

    segment best = {nearest, v_scale(up, d_max(height, 0))};
    bool over = true;
    for (int i = 0; i < 3; i++) {
        segment edge = {v_add(first, triangle->corners[i]),
                        v_sub(triangle->corners[(i + 1) % 3], triangle->corners[i])};
        if (v_dot(v_cross(edge.way, v_sub(nearest, edge.start)), triangle->normal) >= 0) continue;
        segment bridge = round->kind == KITH_SOLID_CYLINDER ? bridge_to_cylinder(edge, round)
                                                            : bridge_to_capsule(edge, round);
        if (over || v_square(bridge.way) < v_square(best.way)) best = bridge;
        over = false;
    }
    double distance = v_length(best.way);
    if (!(distance > CLEAR)) return false;
    *gap = (kith_gap){distance, v_scale(best.way, 1 / distance), v_add(round->origin, best.start)};
    return true;
}
