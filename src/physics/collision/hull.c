#include "physics/collision/hull.h"

#include "core/base/assert.h"

typedef struct cloud {
    const kith_vec3 *points;
    int count;
    double padding; // each point stands for a cube of this half width
} cloud;

static dvec cloud_support(const void *user, dvec direction)
{
    const cloud *self = user;
    dvec best = DVEC_ZERO;
    double farthest = -INFINITY;
    for (int i = 0; i < self->count; i++) {
        double reach = v_dot(v_from(self->points[i]), direction);
        if (reach <= farthest) continue;
        farthest = reach;
        best = v_from(self->points[i]);
    }
    return v_add_scaled(best, v_signs(direction), self->padding);
}

// Keeps adding the point that is farthest outside any face.
static void grow(kith_polytope *polytope, const cloud *points, double tolerance)
{
    while (polytope->vertex_count < KITH_POLYTOPE_VERTICES) {
        int best = -1;
        double best_height = 0;
        dvec best_point = DVEC_ZERO;
        for (int i = 0; i < polytope->face_count; i++) {
            kith_polytope_face *face = &polytope->faces[i];
            if (face->final) continue;
            dvec point = cloud_support(points, face->normal);
            double height = v_dot(point, face->normal) - face->offset;
            face->final = height <= tolerance;
            if (face->final || height <= best_height) continue;
            best = i;
            best_height = height;
            best_point = point;
        }
        if (best < 0) return;
        if (!kith_polytope_add(polytope, best, best_point)) polytope->faces[best].final = true;
    }
}

// Joins the triangles that lie in the plane of triangle `seed` into one face, and marks them final.
static void add_face(kith_hull *hull, kith_polytope *polytope, int seed, int *corner_count)
{
    const kith_polytope_face *plane = &polytope->faces[seed];
    uint64_t edges[KITH_POLYTOPE_VERTICES] = {0};
    int triangles = 0;
    for (int i = seed; i < polytope->face_count; i++) {
        kith_polytope_face *face = &polytope->faces[i];
        if (face->final || v_dot(face->normal, plane->normal) < 1 - 1e-8) continue;
        face->final = true;
        triangles++;
        for (int j = 0; j < 3; j++)
            edges[face->corners[j]] |= (uint64_t)1 << face->corners[(j + 1) % 3];
    }
    int next[KITH_POLYTOPE_VERTICES] = {0};
    int start = 0;
    for (int a = 0; a < polytope->vertex_count; a++) {
        for (int b = 0; b < polytope->vertex_count; b++) {
            if (!(edges[a] >> b & 1) || edges[b] >> a & 1) continue;
            next[a] = b;
            start = a;
        }
    }
    kith_hull_face *face = &hull->faces[hull->face_count++];
    *face = (kith_hull_face){plane->normal, plane->offset, *corner_count, 0};
    int corner = start;
    do {
        hull->corners[face->first + face->count++] = (uint8_t)corner;
        corner = next[corner];
    } while (corner != start && face->count < triangles + 2);
    *corner_count += face->count;
}

// Computes the mass properties, by summing the tetrahedra from one vertex to each triangle.
static void compute_mass(kith_hull *hull, const kith_polytope *polytope)
{
    dvec origin = polytope->vertices[0];
    dvec moment = DVEC_ZERO;
    dmat second = m_diagonal(DVEC_ZERO);
    for (int i = 0; i < polytope->face_count; i++) {
        dvec p[3];
        for (int j = 0; j < 3; j++)
            p[j] = v_sub(polytope->vertices[polytope->faces[i].corners[j]], origin);
        double volume = fabs(v_dot(p[0], v_cross(p[1], p[2]))) / 6;
        dvec sum = v_add(v_add(p[0], p[1]), p[2]);
        hull->volume += volume;
        moment = v_add_scaled(moment, sum, volume / 4);
        second = m_add_scaled(second, m_outer(sum), volume / 20);
        for (int j = 0; j < 3; j++) second = m_add_scaled(second, m_outer(p[j]), volume / 20);
    }
    dvec centroid = v_scale(moment, 1 / hull->volume);
    hull->centroid = v_add(origin, centroid);
    hull->covariance = m_add_scaled(m_diagonal(DVEC_ZERO), m_outer(centroid), -1);
    hull->covariance = m_add_scaled(hull->covariance, second, 1 / hull->volume);
}

void kith_build_hull(kith_hull *hull, const kith_vec3 *points, int count)
{
    cloud source = {points, count, 0};
    double extent = 1e-3;
    for (int i = 0; i < count; i++)
        extent = d_max(extent, v_length(v_sub(v_from(points[i]), v_from(points[0]))));
    kith_polytope polytope;
    dvec across;
    bool solid = kith_polytope_begin(&polytope, cloud_support, &source, &across);
    if (!solid ||
        fabs(v_dot(v_sub(polytope.vertices[3], polytope.vertices[0]), across)) < 1e-5 * extent) {
        source.padding = 2.5e-4 * extent;
        bool padded = kith_polytope_begin(&polytope, cloud_support, &source, &across);
        KITH_ASSERT(padded);
        (void)padded;
    }
    grow(&polytope, &source, 1e-6 * extent);

    *hull = (kith_hull){.vertex_count = polytope.vertex_count};
    for (int i = 0; i < polytope.vertex_count; i++) hull->vertices[i] = polytope.vertices[i];
    for (int i = 0; i < polytope.face_count; i++) polytope.faces[i].final = false;
    for (int i = 0, corners = 0; i < polytope.face_count; i++)
        if (!polytope.faces[i].final) add_face(hull, &polytope, i, &corners);
    compute_mass(hull, &polytope);
}
