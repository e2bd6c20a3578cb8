// A cache of the triangles and the hull of each mesh that a collider uses. They are shared at any
// scale.
#include "physics/world.h"

static kith_geometry *geometry_of(kith_physics *physics, const kith_mesh *mesh)
{
    uint64_t hash = kith_mix(0, (uintptr_t)mesh);
    for (kith_probe probe = kith_probe_for(&physics->geometry_index, hash);
         kith_probe_next(&probe);)
        if (physics->geometry.items[probe.number]->source == mesh)
            return physics->geometry.items[probe.number];
    int count = physics->geometry.count;
    bool room = KITH_RESERVE(physics->allocator, &physics->geometry, count + 1) &&
                kith_index_reserve(physics->allocator, &physics->geometry_index, count + 1);
    kith_geometry *geometry =
        room ? kith_allocate_zeroed(physics->allocator, sizeof *geometry) : NULL;
    if (!geometry) return NULL;
    geometry->source = mesh;
    kith_index_insert(&physics->geometry_index, hash, (uint32_t)count);
    return physics->geometry.items[physics->geometry.count++] = geometry;
}

static double find_inner_radius(const kith_triangle_mesh *triangles)
{
    kith_solid mesh = {.kind = KITH_SOLID_MESH,
                       .basis = m_diagonal(v_all(1)),
                       .scale = v_all(1),
                       .mesh = triangles};
    kith_solid centre = kith_primitive_solid(KITH_SOLID_SPHERE, DVEC_ZERO);
    centre.origin = box_centre(triangles->bounds);
    kith_gap gap;
    return kith_mesh_contains(&mesh, centre.origin) &&
                   kith_nearest_gap(&mesh, &centre, v_length(box_half(triangles->bounds)), &gap)
               ? d_max(gap.distance, 0)
               : 0;
}

static bool build_triangles(kith_physics *physics, kith_geometry *geometry)
{
    const kith_mesh *mesh = geometry->source;
    int64_t count = 0;
    for (int i = 0; i < mesh->part_count; i++) count += mesh->parts[i].triangle_count;
    kith_vec3 *corners =
        count < INT32_MAX / 8
            ? kith_resize(physics->allocator, NULL, (size_t)(3 * count + 1) * sizeof *corners)
            : NULL;
    if (!corners) return false;
    for (int i = 0, next = 0; i < mesh->part_count; i++)
        for (int j = 0; j < 3 * mesh->parts[i].triangle_count; j++)
            corners[next++] = mesh->parts[i].positions[mesh->parts[i].indices[j]];
    geometry->has_triangles =
        kith_build_triangle_mesh(physics->allocator, &geometry->triangles, corners, (int)count);
    if (geometry->has_triangles)
        geometry->triangles.inner = find_inner_radius(&geometry->triangles);
    else
        kith_free_triangle_mesh(physics->allocator, &geometry->triangles);
    kith_free(physics->allocator, corners);
    return geometry->has_triangles;
}

const kith_triangle_mesh *kith_triangles_of(kith_physics *physics, const kith_mesh *mesh)
{
    kith_geometry *geometry = geometry_of(physics, mesh);
    if (geometry && (geometry->has_triangles || build_triangles(physics, geometry)))
        return &geometry->triangles;
    physics->failed = true;
    return NULL;
}

const kith_hull *kith_hull_of(kith_physics *physics, const kith_mesh *mesh)
{
    const kith_triangle_mesh *triangles = kith_triangles_of(physics, mesh);
    if (!triangles) return NULL;
    kith_geometry *geometry = geometry_of(physics, mesh);
    if (geometry->hull) return geometry->hull;
    geometry->hull = kith_resize(physics->allocator, NULL, sizeof *geometry->hull);
    if (geometry->hull)
        kith_build_hull(geometry->hull, triangles->vertices.items, triangles->vertices.count);
    physics->failed |= !geometry->hull;
    return geometry->hull;
}

void kith_clear_geometry(kith_physics *physics)
{
    for (int i = 0; i < physics->geometry.count; i++) {
        kith_geometry *geometry = physics->geometry.items[i];
        kith_free_triangle_mesh(physics->allocator, &geometry->triangles);
        kith_free(physics->allocator, geometry->hull);
        kith_free(physics->allocator, geometry);
    }
    physics->geometry.count = 0;
    kith_index_clear(&physics->geometry_index);
}
