// GJK and EPA, both on the Minkowski difference b - a of the two cores.
#include "physics/collision/distance.h"

#include "physics/collision/round_triangle.h"

typedef struct vertex {
    dvec difference, on_a;
} vertex;

typedef struct simplex {
    vertex vertices[4];
    double weights[4];
    int count;
    dvec closest; // to the origin
} simplex;

static inline void solve_segment(vertex a, vertex b, simplex *result)
{
    dvec edge = v_sub(b.difference, a.difference);
    double along = -v_dot(a.difference, edge);
    double square = v_square(edge);
    if (along <= 0 || along >= square) {
        result->vertices[0] = along <= 0 ? a : b;
        result->weights[0] = result->count = 1;
        result->closest = result->vertices[0].difference;
        return;
    }
    result->vertices[0] = a;
    result->vertices[1] = b;
    result->weights[1] = along / square;
    result->weights[0] = 1 - result->weights[1];
    result->count = 2;
    // Cross products keep the result perpendicular to the edge, however long that is.
    result->closest = v_scale(v_cross(v_cross(edge, a.difference), edge), 1 / square);
}

static void solve_triangle(vertex a, vertex b, vertex c, simplex *result)
{
    const vertex corners[5] = {a, b, c, a, b};
    dvec normal = v_cross(v_sub(b.difference, a.difference), v_sub(c.difference, a.difference));
    double areas[3];
    for (int i = 0; i < 3; i++) {
        dvec start = corners[i + 1].difference;
        areas[i] = v_dot(normal, v_cross(start, v_sub(corners[i + 2].difference, start)));
    }
    if (areas[0] > 0 && areas[1] > 0 && areas[2] > 0) {
        for (int i = 0; i < 3; i++) {
            result->vertices[i] = corners[i];
            result->weights[i] = areas[i] / (areas[0] + areas[1] + areas[2]);
        }
        result->count = 3;
        result->closest = v_scale(normal, v_dot(normal, a.difference) / v_square(normal));
        return;
    }
    // The newest vertex, c, has brought the simplex nearer, so the answer is on one of its edges.
    solve_segment(areas[0] > 0 ? a : b, c, result);
    if (areas[0] > 0 || areas[1] > 0) return;
    simplex other;
    solve_segment(a, c, &other);
    if (v_square(other.closest) < v_square(result->closest)) *result = other;
}

// Gives a closest point of zero if the tetrahedron contains the origin. The newest vertex is last.
static void solve_tetrahedron(const vertex *p, simplex *result)
{
    bool found = false;
    for (int i = 0; i < 3; i++) {
        vertex a = p[(i + 1) % 3], b = p[(i + 2) % 3], c = p[3];
        dvec normal = v_cross(v_sub(b.difference, a.difference), v_sub(c.difference, a.difference));
        dvec inwards = v_sub(p[i].difference, a.difference);
        double height = v_dot(normal, inwards);
        bool flat = height * height <= 1e-24 * v_square(normal) * v_square(inwards);
        if (!flat && v_dot(normal, a.difference) * height <= 0) continue;
        simplex face;
        solve_triangle(a, b, c, &face);
        if (!found || v_square(face.closest) < v_square(result->closest)) *result = face;
        found = true;
    }
    if (!found) *result = (simplex){.vertices = {p[0]}, .weights = {1}, .count = 4};
}

static vertex support(const kith_solid *a, const kith_solid *b, dvec direction)
{
    dvec on_a = kith_core_support(a, v_neg(direction));
    return (vertex){v_sub(kith_core_support(b, direction), on_a), on_a};
}

// The gap between the cores, with no normal if they overlap.
static kith_gap run_gjk(const kith_solid *a, const kith_solid *b, double limit)
{
    const double touching = 1e-9;
    vertex first = support(a, b,
                           a->kind == KITH_SOLID_TRIANGLE
                               ? v_scale(a->normal, v_dot(a->normal, v_sub(a->origin, b->origin)))
                               : v_sub(a->origin, b->origin));
    simplex best = {.vertices = {first}, .weights = {1}, .count = 1, .closest = first.difference};
    double square = v_square(best.closest);
    for (int i = 0; i < 48 && square > touching * touching; i++) {
        vertex next = support(a, b, v_neg(best.closest));
        double bound = v_dot(next.difference, best.closest);
        if (bound > 0 && bound * bound > limit * limit * square)
            return (kith_gap){.distance = bound / sqrt(square)};
        if (square - bound <= 1e-7 * square) break;

        simplex grown = best;
        best.vertices[best.count] = next;
        if (best.count == 1) solve_segment(best.vertices[0], next, &grown);
        if (best.count == 2) solve_triangle(best.vertices[0], best.vertices[1], next, &grown);
        if (best.count == 3) solve_tetrahedron(best.vertices, &grown);
        if (!(v_square(grown.closest) < square)) break;
        best = grown;
        square = v_square(best.closest);
    }
    kith_gap gap = {.point = best.vertices[0].on_a};
    if (square <= touching * touching) return gap;
    for (int i = 1; i < best.count; i++)
        gap.point = v_add_scaled(gap.point, v_sub(best.vertices[i].on_a, best.vertices[0].on_a),
                                 best.weights[i]);
    gap.distance = sqrt(square);
    gap.normal = v_scale(best.closest, 1 / gap.distance);
    return gap;
}

static dvec difference_support(const void *user, dvec direction)
{
    const kith_solid *const *pair = user;
    return support(pair[0], pair[1], direction).difference;
}

// Grows a polytope towards the surface that is nearest to the origin. Even if it stops early, the
// answer does separate the cores.
static kith_gap run_epa(const kith_solid *a, const kith_solid *b)
{
    const kith_solid *pair[2] = {a, b};
    kith_polytope polytope;
    dvec flat_normal;
    if (!kith_polytope_begin(&polytope, difference_support, (const void *)pair, &flat_normal))
        return (kith_gap){.normal = flat_normal};
    kith_gap best = {.distance = -INFINITY};
    for (;;) {
        int nearest = 0;
        for (int i = 1; i < polytope.face_count; i++)
            if (polytope.faces[i].offset < polytope.faces[nearest].offset) nearest = i;
        const kith_polytope_face *face = &polytope.faces[nearest];
        dvec point = support(a, b, face->normal).difference;
        double depth = v_dot(point, face->normal);
        if (-depth > best.distance)
            best = (kith_gap){.distance = -depth, .normal = v_neg(face->normal)};
        if (-best.distance - face->offset < 1e-6 || !kith_polytope_add(&polytope, nearest, point))
            return best;
    }
}

kith_gap kith_measure_gap(const kith_solid *a, const kith_solid *b, double limit)
{
    double radii = a->radius + b->radius;
    kith_gap gap;
    if (a->kind != KITH_SOLID_TRIANGLE || !kith_is_round(b) || !kith_round_triangle_gap(a, b, &gap))
        gap = run_gjk(a, b, d_max(limit + radii, 0));
    if (gap.distance == 0) {
        gap = run_epa(a, b);
        // Once the cores are separated, their nearest point is where they were deepest.
        kith_solid parted = *b;
        parted.origin = v_add_scaled(b->origin, gap.normal, 1e-4 - gap.distance);
        gap.point = run_gjk(a, &parted, INFINITY).point;
    }
    gap.distance -= radii;
    gap.point = v_add_scaled(gap.point, gap.normal, a->radius);
    return gap;
}
