#include "physics/collision/polytope.h"

#include <string.h>

static bool make_face(const kith_polytope *polytope, int a, int b, int c, kith_polytope_face *face)
{
    const dvec *p = polytope->vertices;
    dvec normal = v_unit(v_cross(v_sub(p[b], p[a]), v_sub(p[c], p[a])));
    *face = (kith_polytope_face){
        normal, v_dot(normal, p[a]), {(uint8_t)a, (uint8_t)b, (uint8_t)c}, false};
    return !v_is_zero(normal);
}

// Finds the point that is farthest from `origin` along `axis`, either way, if it beats `*reach`.
static void find_extreme_point(kith_support_fn *support, const void *user, dvec origin, dvec axis,
                               double *reach, dvec *point)
{
    for (int side = -1; side <= 1; side += 2) {
        dvec found = support(user, v_scale(axis, side));
        double distance = fabs(v_dot(v_sub(found, origin), axis));
        if (distance <= *reach) continue;
        *reach = distance;
        *point = found;
    }
}

bool kith_polytope_begin(kith_polytope *polytope, kith_support_fn *support, const void *user,
                         dvec *flat_normal)
{
    const double thinnest = 1e-9;
    dvec *p = polytope->vertices;
    dmat axes = m_diagonal(v_all(1));
    double reach = thinnest;
    p[0] = support(user, (dvec){0.8, 0.5, 0.3});
    for (int i = 0; i < 3; i++)
        find_extreme_point(support, user, p[0], axes.axis[i], &reach, &p[1]);
    *flat_normal = axes.axis[1];
    if (reach == thinnest) return false;

    dvec along = v_unit(v_sub(p[1], p[0]));
    *flat_normal = v_perpendicular(along);
    reach = thinnest;
    find_extreme_point(support, user, p[0], *flat_normal, &reach, &p[2]);
    find_extreme_point(support, user, p[0], v_cross(along, *flat_normal), &reach, &p[2]);
    if (reach == thinnest) return false;

    *flat_normal = v_unit(v_cross(along, v_sub(p[2], p[0])));
    reach = thinnest;
    find_extreme_point(support, user, p[0], *flat_normal, &reach, &p[3]);
    if (reach == thinnest) return false;

    int left = v_dot(v_sub(p[3], p[0]), *flat_normal) > 0 ? 2 : 1;
    int right = 3 - left;
    polytope->vertex_count = polytope->face_count = 4;
    kith_polytope_face *faces = polytope->faces;
    return make_face(polytope, 0, left, right, &faces[0]) &&
           make_face(polytope, left, 0, 3, &faces[1]) &&
           make_face(polytope, right, left, 3, &faces[2]) &&
           make_face(polytope, 0, right, 3, &faces[3]);
}

// Finds the faces that `point` sees, and sets bit b of `edges[a]` for each of their edges a to b.
static int find_visible(const kith_polytope *polytope, int seen, dvec point, bool *visible,
                        uint64_t *edges)
{
    int count = 0;
    for (int i = 0; i < polytope->face_count; i++) {
        const kith_polytope_face *face = &polytope->faces[i];
        visible[i] = i == seen || v_dot(face->normal, point) - face->offset > 1e-10;
        count += visible[i];
        for (int j = 0; visible[i] && j < 3; j++)
            edges[face->corners[j]] |= (uint64_t)1 << face->corners[(j + 1) % 3];
    }
    return count;
}

bool kith_polytope_add(kith_polytope *polytope, int seen, dvec point)
{
    int apex = polytope->vertex_count;
    if (apex == KITH_POLYTOPE_VERTICES) return false;
    polytope->vertices[apex] = point;
    bool visible[KITH_POLYTOPE_FACES] = {false};
    uint64_t edges[KITH_POLYTOPE_VERTICES] = {0};
    int kept = polytope->face_count - find_visible(polytope, seen, point, visible, edges);

    // The horizon is the edges whose other side is hidden. It passes each vertex once at most.
    kith_polytope_face fan[KITH_POLYTOPE_VERTICES];
    int fan_count = 0;
    uint64_t passed = 0;
    for (int i = 0; i < polytope->face_count; i++) {
        for (int j = 0; visible[i] && j < 3; j++) {
            int a = polytope->faces[i].corners[j];
            int b = polytope->faces[i].corners[(j + 1) % 3];
            if (edges[b] >> a & 1) continue;
            if (passed >> a & 1 || !make_face(polytope, a, b, apex, &fan[fan_count++]))
                return false;
            passed |= (uint64_t)1 << a;
        }
    }
    if (fan_count < 3 || kept + fan_count > KITH_POLYTOPE_FACES) return false;

    for (int i = 0, to = 0; i < polytope->face_count; i++)
        if (!visible[i]) polytope->faces[to++] = polytope->faces[i];
    memcpy(&polytope->faces[kept], fan, (size_t)fan_count * sizeof *fan);
    polytope->face_count = kept + fan_count;
    polytope->vertex_count++;
    return true;
}
