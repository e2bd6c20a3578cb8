// The triangles of a mesh that has been placed in the world.
#include "physics/collision/shape.h"

static inline dvec from_origin(const kith_solid *mesh, int vertex)
{
    return m_apply(&mesh->basis, v_mul(v_from(mesh->mesh->vertices.items[vertex]), mesh->scale));
}

dvec kith_mesh_vertex(const kith_solid *mesh, int vertex)
{
    return v_add(mesh->origin, from_origin(mesh, vertex));
}

kith_solid kith_mesh_triangle_at(const kith_solid *mesh, int triangle)
{
    const int *corners = mesh->mesh->triangles.items[triangle].corners;
    dvec first = from_origin(mesh, corners[0]);
    dvec second = v_sub(from_origin(mesh, corners[1]), first);
    dvec third = v_sub(from_origin(mesh, corners[2]), first);
    return (kith_solid){.kind = KITH_SOLID_TRIANGLE,
                        .origin = v_add(mesh->origin, first),
                        .corners = {DVEC_ZERO, second, third},
                        .normal = v_unit(v_cross(second, third))};
}

// Into the space of the mesh's own vertices.
static dvec to_mesh_space(const kith_solid *mesh, dvec direction)
{
    return v_div(m_unapply(&mesh->basis, direction), mesh->scale);
}

static void visit_along(const kith_solid *mesh, dvec start, dvec motion, double radius,
                        kith_visit_fn *visit, void *user)
{
    const double most = 1e30;
    kith_sweep sweep = {v_narrow(start), v_narrow(v_unit(motion)),
                        (float)d_min(v_length(motion) * 1.001, most),
                        (float)d_min(radius + 1e-6 * v_length(motion), most)};
    kith_bvh_sweep(&mesh->mesh->tree, &sweep, visit, user);
}

// Triangles are visited in batches, so that the cache misses on their way overlap.
enum { BATCH = 32 };

typedef struct triangle_batch {
    const kith_triangle_mesh *mesh;
    kith_visit_fn *visit;
    void *user;
    int count, triangles[BATCH];
} triangle_batch;

static void visit_batch(triangle_batch *batch)
{
    const kith_triangle_mesh *mesh = batch->mesh;
    for (int i = 0; i < batch->count; i++)
        for (int j = 0; j < 3; j++)
            __builtin_prefetch(
                &mesh->vertices.items[mesh->triangles.items[batch->triangles[i]].corners[j]]);
    for (int i = 0; i < batch->count; i++) batch->visit(batch->user, batch->triangles[i]);
    batch->count = 0;
}

static void add_to_batch(void *user, int triangle)
{
    triangle_batch *batch = user;
    __builtin_prefetch(&batch->mesh->triangles.items[triangle]);
    batch->triangles[batch->count++] = triangle;
    if (batch->count == BATCH) visit_batch(batch);
}

void kith_visit_triangles(const kith_solid *mesh, const kith_solid *other, dvec motion,
                          double margin, kith_visit_fn *visit, void *user)
{
    dbox extent = box_grown(kith_solid_extent(other, &mesh->basis), margin);
    dvec origin = m_unapply(&mesh->basis, mesh->origin);
    dvec a = v_div(v_sub(extent.low, origin), mesh->scale);
    dvec b = v_div(v_sub(extent.high, origin), mesh->scale);
    dbox box = {v_min(a, b), v_max(a, b)};
    dvec travel = to_mesh_space(mesh, motion);
    double radius = v_greatest(box_half(box));
    // The box around a long path contains far more triangles than the path meets, so sweep instead.
    if (v_square(travel) > 16 * radius * radius) {
        visit_along(mesh, box_centre(box), travel, radius, visit, user);
        return;
    }
    triangle_batch batch = {.mesh = mesh->mesh, .visit = visit, .user = user};
    kith_wide_bvh_query(&mesh->mesh->wide, box_narrow(box_swept(box, travel)), add_to_batch,
                        &batch);
    visit_batch(&batch);
}

typedef struct crossing_count {
    const kith_triangle_mesh *mesh;
    dvec origin, direction;
    int count;
} crossing_count;

static void count_crossing(void *user, int triangle)
{
    crossing_count *ray = user;
    dvec p[3];
    for (int i = 0; i < 3; i++)
        p[i] = v_sub(
            v_from(ray->mesh->vertices.items[ray->mesh->triangles.items[triangle].corners[i]]),
            ray->origin);
    bool front = v_dot(p[0], v_cross(p[1], p[2])) > 0;
    for (int i = 0; i < 3; i++)
        if ((v_dot(ray->direction, v_cross(p[i], p[(i + 1) % 3])) > 0) != front) return;
    ray->count++;
}

// Every ray out of a closed mesh crosses it an odd number of times. An open mesh fails for one of
// these six.
bool kith_mesh_contains(const kith_solid *mesh, dvec point)
{
    static const dvec ways[] = {{0.137, 0.971, 0.193},  {-0.113, -0.983, -0.151},
                                {0.977, -0.127, 0.173}, {-0.967, 0.179, -0.181},
                                {-0.163, 0.109, 0.979}, {0.149, -0.191, -0.971}};
    dvec origin = to_mesh_space(mesh, v_sub(point, mesh->origin));
    if (!boxes_touch(&mesh->mesh->bounds, &(dbox){origin, origin})) return false;
    double span = 2.1 * v_length(box_half(mesh->mesh->bounds));
    for (int i = 0; i < KITH_COUNT_OF(ways); i++) {
        crossing_count ray = {mesh->mesh, origin, ways[i], 0};
        visit_along(mesh, origin, v_scale(ways[i], span), 0, count_crossing, &ray);
        if (ray.count % 2 == 0) return false;
    }
    return true;
}
