// Finds a normal, clips the features that face each other along it, and keeps the best four points.
#include "physics/collision/manifold.h"

#include "physics/collision/round_triangle.h"
#include "physics/collision/separating_axis.h"

enum { MAX_POINTS = 2 * KITH_FEATURE_CORNERS + 2 };

// Normals nearer than this cosine are taken as one.
#define PARALLEL 0.99995

typedef struct point_list {
    kith_manifold_point items[MAX_POINTS];
    int count;
} point_list;

// The deepest point; among those about as deep, an outermost one.
static int choose_first(const point_list *list, dvec normal)
{
    double deepest = INFINITY;
    for (int i = 0; i < list->count; i++) deepest = d_min(deepest, list->items[i].separation);
    dvec tangent = v_across(normal);
    dvec outwards = v_add_scaled(tangent, v_cross(normal, tangent), 0.618);
    int best = 0;
    double farthest = -INFINITY;
    for (int i = 0; i < list->count; i++) {
        double reach = v_dot(list->items[i].position, outwards);
        if (list->items[i].separation > deepest + 5e-4 || reach <= farthest) continue;
        farthest = reach;
        best = i;
    }
    return best;
}

// Keeps the deepest, the one farthest from it, and the farthest on each side of those two.
static void reduce(const point_list *list, kith_manifold *manifold)
{
    const kith_manifold_point *points = list->items;
    manifold->points[0] = points[0];
    manifold->count = 1;
    if (list->count == 1) return;
    int chosen[4] = {choose_first(list, manifold->normal), -1, -1, -1};
    dvec origin = points[chosen[0]].position;
    double farthest = 1e-8;
    for (int i = 0; i < list->count; i++) {
        double square = v_square(v_reject(v_sub(points[i].position, origin), manifold->normal));
        if (square <= farthest * 1.001) continue;
        farthest = square;
        chosen[1] = i;
    }
    if (chosen[1] >= 0) {
        dvec across = v_cross(manifold->normal, v_sub(points[chosen[1]].position, origin));
        double sides[2] = {1e-3 * farthest, 1e-3 * farthest};
        for (int i = 0; i < list->count; i++) {
            double area = v_dot(v_sub(points[i].position, origin), across);
            if (fabs(area) <= sides[area < 0] * 1.001) continue;
            sides[area < 0] = fabs(area);
            chosen[2 + (area < 0)] = i;
        }
    }
    manifold->count = 0;
    for (int i = 0; i < 4; i++)
        if (chosen[i] >= 0) manifold->points[manifold->count++] = points[chosen[i]];
}

// Keeps the part of a polygon or a segment where dot(outwards, point - origin) <= slack.
static void clip(point_list *list, dvec origin, dvec outwards, double slack, uint32_t plane)
{
    double heights[MAX_POINTS];
    int count = list->count;
    bool cut = false;
    for (int i = 0; i < count; i++) {
        heights[i] = v_dot(outwards, v_sub(list->items[i].position, origin));
        cut |= heights[i] > slack;
    }
    if (!cut) return;
    kith_manifold_point old[MAX_POINTS];
    for (int i = 0; i < count; i++) old[i] = list->items[i];
    list->count = 0;
    for (int i = 0; i < count && list->count < MAX_POINTS - 2; i++) {
        int next = i + 1 == count ? 0 : i + 1;
        if (heights[i] <= slack) list->items[list->count++] = old[i];
        if ((heights[i] <= slack) == (heights[next] <= slack) || (count == 2 && i == 1)) continue;
        double fraction = d_clamp(heights[i] / (heights[i] - heights[next]), 0, 1);
        list->items[list->count++] = (kith_manifold_point){
            v_lerp(old[i].position, old[next].position, fraction), 0, old[i].id * 37 + plane + 17};
    }
}

// Clips `incident` to the reference as seen along `normal`, which points out of the reference, and
// finds each point's height above it.
static void clip_feature(const kith_feature *reference, const kith_feature *incident, dvec normal,
                         point_list *list)
{
    const dvec *p = reference->corners;
    list->count = incident->count;
    for (int i = 0; i < incident->count; i++)
        list->items[i] = (kith_manifold_point){
            incident->corners[i], 0, (uint32_t)i + (incident->id << 8) + (reference->id << 16)};
    dvec plane = reference->normal;
    if (reference->count == 2) {
        dvec along = v_unit(v_sub(p[1], p[0]));
        clip(list, p[0], v_neg(along), 0, 0);
        clip(list, p[1], along, 0, 1);
        plane = v_reject(normal, along);
    } else {
        dvec up = v_scale(
            normal, d_sign(v_dot(v_cross(v_sub(p[1], p[0]), v_sub(p[reference->count - 1], p[0])),
                                 normal)));
        for (int i = 0; i < reference->count; i++) {
            dvec outwards = v_cross(v_sub(p[i + 1 == reference->count ? 0 : i + 1], p[i]), up);
            // A little slack keeps the IDs of the corners of flush faces stable.
            clip(list, p[i], outwards, 2e-4 * v_greatest(v_abs(outwards)), (uint32_t)i);
        }
    }
    double slope = v_dot(plane, normal);
    if (slope < 0.3) list->count = 0;
    for (int i = 0; i < list->count; i++)
        list->items[i].separation = v_dot(v_sub(list->items[i].position, p[0]), plane) / slope;
}

static bool lie_side_by_side(const kith_feature *a, const kith_feature *b)
{
    return fabs(v_dot(v_unit(v_sub(a->corners[1], a->corners[0])),
                      v_unit(v_sub(b->corners[1], b->corners[0])))) > 0.999;
}

// Lists the points of b within `limit` along the manifold's normal, which it may snap to a face.
static void list_points(const kith_solid *a, const kith_solid *b, double limit,
                        kith_manifold *manifold, point_list *list)
{
    kith_feature of_a, of_b;
    kith_core_feature(a, manifold->normal, &of_a);
    kith_core_feature(b, v_neg(manifold->normal), &of_b);
    double facing_a = v_dot(of_a.normal, manifold->normal);
    double facing_b = -v_dot(of_b.normal, manifold->normal);
    manifold->on_face = facing_a > PARALLEL;
    list->count = 0;
    if (of_a.count == 1 || of_b.count == 1) return;
    if (of_a.count == 2 && of_b.count == 2 && !lie_side_by_side(&of_a, &of_b)) return;

    bool from_a = manifold->on_face || facing_a >= facing_b;
    if (manifold->on_face)
        manifold->normal = of_a.normal;
    else if (facing_b > PARALLEL)
        manifold->normal = v_neg(of_b.normal);
    dvec normal = manifold->normal;
    clip_feature(from_a ? &of_a : &of_b, from_a ? &of_b : &of_a, from_a ? normal : v_neg(normal),
                 list);
    int kept = 0;
    for (int i = 0; i < list->count; i++) {
        kith_manifold_point point = list->items[i];
        point.position =
            v_add_scaled(point.position, normal, (from_a ? 0 : point.separation) - b->radius);
        point.separation -= a->radius + b->radius;
        if (point.separation <= limit) list->items[kept++] = point;
    }
    list->count = kept;
}

static bool has_exact_axis(const kith_solid *a, const kith_solid *b)
{
    return b->kind == KITH_SOLID_BOX &&
           (a->kind == KITH_SOLID_BOX || a->kind == KITH_SOLID_TRIANGLE);
}

static kith_gap find_gap(const kith_solid *a, const kith_solid *b, double limit)
{
    if (!has_exact_axis(a, b)) return kith_measure_gap(a, b, limit);
    kith_axis axis = kith_separating_axis(a, b, limit);
    return (kith_gap){.distance = axis.separation, .normal = axis.normal};
}

// The one point where shapes meet that have no features to clip, such as crossed edges.
static kith_manifold_point nearest_point(const kith_solid *a, const kith_solid *b, kith_gap gap)
{
    if (has_exact_axis(a, b)) {
        kith_solid parted = *b;
        parted.origin = v_add_scaled(b->origin, gap.normal, d_max(1e-4 - gap.distance, 0));
        kith_gap nearest = kith_measure_gap(a, &parted, INFINITY);
        gap.point = nearest.point;
        // A separating axis underestimates the distance between corners.
        if (gap.distance > 1e-4) gap.distance = nearest.distance;
    }
    return (kith_manifold_point){v_add_scaled(gap.point, gap.normal, gap.distance), gap.distance,
                                 UINT32_MAX};
}

static bool build(const kith_solid *a, const kith_solid *b, kith_gap gap, double limit,
                  kith_manifold *manifold)
{
    point_list list;
    manifold->normal = gap.normal;
    list_points(a, b, limit, manifold, &list);
    double deepest = INFINITY;
    for (int i = 0; i < list.count; i++) deepest = d_min(deepest, list.items[i].separation);
    if (list.count == 0) manifold->normal = gap.normal;
    if (deepest > d_max(gap.distance, 0.75 * gap.distance) + 2e-3)
        list.items[list.count++] = nearest_point(a, b, gap);
    reduce(&list, manifold);
    return kith_least_separation(manifold) <= limit;
}

// Finds the present gap, or else the gap at the time of impact, and moves `b` there.
static bool approach_gap(const kith_solid *a, kith_solid *b, const kith_approach *approach,
                         double limit, kith_gap *gap, dvec *lead)
{
    *lead = DVEC_ZERO;
    *gap = find_gap(a, b, limit);
    if (gap->distance > limit || v_is_zero(gap->normal)) return false;
    if (gap->distance <= approach->margin) return true;
    if (gap->distance + v_dot(approach->motion, gap->normal) > approach->margin) return false;
    if (limit < 2 * approach->margin) return true;

    kith_cast cast = kith_plain_cast(approach->motion);
    cast.skin = 1e-3;
    kith_cast_hit hit;
    if (!kith_cast_solid(a, b, &cast, &hit)) return gap->distance < 2 * approach->margin;
    *lead = v_scale(approach->motion, hit.fraction);
    b->origin = v_add(b->origin, *lead);
    *gap = has_exact_axis(a, b) ? find_gap(a, b, INFINITY) : hit.gap;
    return true;
}

// Takes the points back to where b is now.
static void rewind_points(kith_manifold *manifold)
{
    for (int i = 0; i < manifold->count; i++) {
        manifold->points[i].position = v_sub(manifold->points[i].position, manifold->lead);
        manifold->points[i].separation -= v_dot(manifold->lead, manifold->normal);
    }
}

bool kith_collide_convex(const kith_solid *a, const kith_solid *b, const kith_approach *approach,
                         kith_manifold *manifold)
{
    double limit = approach->margin + v_length(approach->motion);
    kith_solid moved = *b;
    kith_gap gap;
    if (!approach_gap(a, &moved, approach, limit, &gap, &manifold->lead) ||
        !build(a, &moved, gap, limit, manifold))
        return false;
    rewind_points(manifold);
    return true;
}

typedef enum edge_class { EDGE_EXPOSED, EDGE_CONCAVE, EDGE_BEHIND_RIDGE } edge_class;

// Rejects ghost collisions: a normal from an edge or a corner is valid only if no neighbouring
// triangle there rises towards it.
static edge_class classify_edges(const kith_solid *mesh, int number, const kith_solid *triangle,
                                 dvec face, dvec normal)
{
    const dvec *p = triangle->corners;
    dvec heights = {v_dot(p[0], normal), v_dot(p[1], normal), v_dot(p[2], normal)};
    double top = v_greatest(heights) - 1e-4;
    int tops = (heights.x >= top) + (heights.y >= top) + (heights.z >= top);
    edge_class result = EDGE_EXPOSED;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        int wing = mesh->mesh->triangles.items[number].wings[i];
        // A corner is tested against both of its edges, and an edge only against itself.
        int ends = (v_at(heights, i) >= top) + (v_at(heights, next) >= top);
        if (wing < 0 || ends < (tops > 1 ? 2 : 1)) continue;
        dvec corner = p[v_at(heights, i) < top ? next : i];
        dvec outwards =
            v_unit(v_sub(v_sub(kith_mesh_vertex(mesh, wing), triangle->origin), corner));
        if (v_dot(outwards, normal) < 2e-3) continue;
        if (v_dot(outwards, face) < -0.05) return EDGE_BEHIND_RIDGE;
        result = EDGE_CONCAVE;
    }
    return result;
}

static bool lies_over(const kith_solid *triangle, dvec point)
{
    const dvec *p = triangle->corners;
    point = v_sub(point, triangle->origin);
    for (int i = 0; i < 3; i++)
        if (v_dot(v_cross(v_sub(p[(i + 1) % 3], p[i]), v_sub(point, p[i])), triangle->normal) < 0)
            return false;
    return true;
}

// An early out. Most triangles at the right height are beside the shape, which their side planes
// show cheaply.
static bool stays_beside(const kith_solid *triangle, const kith_solid *b,
                         const kith_approach *approach)
{
    const dvec *p = triangle->corners;
    dvec centre = v_sub(b->origin, triangle->origin);
    for (int i = 0; i < 3; i++) {
        dvec inwards = v_cross(triangle->normal, v_sub(p[(i + 1) % 3], p[i]));
        if (v_dot(v_sub(centre, p[i]), inwards) >= 0) continue;
        inwards = v_unit(inwards);
        double reach = kith_solid_reach(b, inwards) + d_max(v_dot(approach->motion, inwards), 0);
        if (v_dot(v_add(triangle->origin, p[i]), inwards) - reach > approach->margin) return true;
    }
    return false;
}

// Along the triangle's own normal, with the points that are over it and no others.
static bool build_on_face(const kith_solid *triangle, const kith_solid *b, dvec face, double limit,
                          kith_manifold *manifold)
{
    point_list list;
    manifold->normal = face;
    list_points(triangle, b, limit, manifold, &list);
    if (list.count == 0) return false;
    reduce(&list, manifold);
    return true;
}

bool kith_collide_triangle(const kith_solid *mesh, int triangle, const kith_solid *b,
                           const kith_approach *approach, kith_manifold *manifold)
{
    kith_solid a = kith_mesh_triangle_at(mesh, triangle);
    dvec centre = b->kind == KITH_SOLID_HULL
                      ? v_add(b->origin, m_apply(&b->basis, v_mul(b->hull->centroid, b->scale)))
                      : b->origin;
    dvec face = v_scale(a.normal, d_sign(v_dot(a.normal, v_sub(centre, a.origin))));
    dvec lowest = v_add_scaled(kith_core_support(b, v_neg(face)), face, -b->radius);
    double height = v_dot(v_sub(lowest, a.origin), face);
    if (height + d_min(v_dot(approach->motion, face), 0) > approach->margin) return false;

    double limit = approach->margin + v_length(approach->motion);
    kith_gap gap = {height, face, v_add_scaled(lowest, face, -height)};
    manifold->lead = DVEC_ZERO;
    bool plain = fabs(height) <= approach->margin && lies_over(&a, lowest);
    if (!plain && !kith_is_round(b) && stays_beside(&a, b, approach)) return false;
    kith_solid moved = *b;
    if (!plain && !approach_gap(&a, &moved, approach, limit, &gap, &manifold->lead)) return false;

    edge_class result = v_dot(gap.normal, face) > 1 - 1e-9
                            ? EDGE_EXPOSED
                            : classify_edges(mesh, triangle, &a, face, gap.normal);
    if (result == EDGE_BEHIND_RIDGE) return false;
    if (!(result == EDGE_CONCAVE ? build_on_face(&a, &moved, face, limit, manifold)
                                 : build(&a, &moved, gap, limit, manifold)))
        return false;
    for (int i = 0; i < manifold->count; i++)
        manifold->points[i].id += (uint32_t)triangle * 0x9e3779b1U;
    rewind_points(manifold);
    return true;
}

void kith_merge_manifolds(kith_manifold *manifold, const kith_manifold *other)
{
    point_list list;
    list.count = 0;
    for (int i = 0; i < manifold->count; i++) list.items[list.count++] = manifold->points[i];
    for (int i = 0; i < other->count; i++) list.items[list.count++] = other->points[i];
    if (kith_least_separation(other) < kith_least_separation(manifold) - 1e-4)
        manifold->normal = other->normal;
    reduce(&list, manifold);
}

void kith_flip_manifold(kith_manifold *manifold)
{
    for (int i = 0; i < manifold->count; i++) {
        kith_manifold_point *point = &manifold->points[i];
        double gap = point->separation + v_dot(manifold->lead, manifold->normal);
        point->position =
            v_add_scaled(v_add(point->position, manifold->lead), manifold->normal, -gap);
    }
    manifold->normal = v_neg(manifold->normal);
    manifold->lead = v_neg(manifold->lead);
    manifold->on_face = false;
}
