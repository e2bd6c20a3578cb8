#include "physics/collision/triangle_mesh.h"

#include "core/base/hash_index.h"

#include <string.h>

static bool usable(const kith_vec3 *corners)
{
    dvec a = v_from(corners[0]);
    dvec first = v_sub(v_from(corners[1]), a);
    dvec second = v_sub(v_from(corners[2]), a);
    double size = v_square(first) + v_square(second);
    return v_square(a) + size < 1e16 && v_length(v_cross(first, second)) > 1e-7 * size;
}

// The mesh and the index have room.
static int weld(kith_triangle_mesh *mesh, kith_index *index, kith_vec3 corner)
{
    corner = kith_vec3_add(corner, (kith_vec3){0, 0, 0}); // makes minus zero plain zero
    uint64_t hash = kith_hash_bytes(&corner, sizeof corner, 0);
    for (kith_probe probe = kith_probe_for(index, hash); kith_probe_next(&probe);)
        if (memcmp(&mesh->vertices.items[probe.number], &corner, sizeof corner) == 0)
            return (int)probe.number;
    dbox point = {v_from(corner), v_from(corner)};
    mesh->bounds = mesh->vertices.count ? box_union(mesh->bounds, point) : point;
    kith_index_insert(index, hash, (uint32_t)mesh->vertices.count);
    mesh->vertices.items[mesh->vertices.count] = corner;
    return mesh->vertices.count++;
}

static void list_edge(const kith_triangle_mesh *mesh, int edge, int *ends)
{
    const int *corners = mesh->triangles.items[edge / 3].corners;
    int a = corners[edge % 3];
    int b = corners[(edge + 1) % 3];
    ends[0] = a < b ? a : b;
    ends[1] = a < b ? b : a;
}

// Edge 3n + i is triangle n's ith. Where more than two triangles share one, the rest take the first
// as their neighbour.
static void join_edge(kith_triangle_mesh *mesh, kith_index *index, int edge)
{
    int ends[2], other_ends[2];
    list_edge(mesh, edge, ends);
    kith_mesh_triangle *own = &mesh->triangles.items[edge / 3];
    uint64_t hash = kith_hash_bytes(ends, sizeof ends, 0);
    for (kith_probe probe = kith_probe_for(index, hash); kith_probe_next(&probe);) {
        int other_edge = (int)probe.number;
        list_edge(mesh, other_edge, other_ends);
        if (memcmp(ends, other_ends, sizeof ends) != 0) continue;
        kith_mesh_triangle *other = &mesh->triangles.items[other_edge / 3];
        int own_far = own->corners[(edge + 2) % 3];
        int other_far = other->corners[(other_edge + 2) % 3];
        if (own_far == other_far) return; // the same triangle again, as a back face is
        own->wings[edge % 3] = other_far;
        if (other->wings[other_edge % 3] < 0) other->wings[other_edge % 3] = own_far;
        return;
    }
    kith_index_insert(index, hash, (uint32_t)edge);
}

static kith_box triangle_box(const void *user, int item)
{
    const kith_triangle_mesh *mesh = user;
    const int *corners = mesh->triangles.items[item].corners;
    const kith_vec3 *p = mesh->vertices.items;
    kith_box box = {p[corners[0]], p[corners[0]]};
    for (int i = 1; i < 3; i++) box = kith_box_union(box, (kith_box){p[corners[i]], p[corners[i]]});
    return box;
}

bool kith_build_triangle_mesh(const kith_allocator *allocator, kith_triangle_mesh *mesh,
                              const kith_vec3 *corners, int triangle_count)
{
    kith_index index = {0};
    bool done = KITH_RESERVE(allocator, &mesh->triangles, triangle_count) &&
                kith_index_reserve(allocator, &index, 3 * triangle_count + 1);
    for (int i = 0; done && i < triangle_count; i++, corners += 3) {
        done = KITH_RESERVE(allocator, &mesh->vertices, mesh->vertices.count + 3);
        if (!done || !usable(corners)) continue;
        kith_mesh_triangle *triangle = &mesh->triangles.items[mesh->triangles.count++];
        for (int j = 0; j < 3; j++) {
            triangle->corners[j] = weld(mesh, &index, corners[j]);
            triangle->wings[j] = -1;
        }
    }
    if (done) kith_index_clear(&index);
    for (int edge = 0; done && edge < 3 * mesh->triangles.count; edge++)
        join_edge(mesh, &index, edge);
    kith_index_free(allocator, &index);
    return done &&
           kith_bvh_build(allocator, &mesh->tree, mesh->triangles.count, triangle_box, mesh) &&
           kith_widen_bvh(allocator, &mesh->wide, &mesh->tree);
}

void kith_free_triangle_mesh(const kith_allocator *allocator, kith_triangle_mesh *mesh)
{
    kith_free(allocator, mesh->vertices.items);
    kith_free(allocator, mesh->triangles.items);
    kith_free(allocator, mesh->wide.nodes.items);
    kith_bvh_free(allocator, &mesh->tree);
    *mesh = (kith_triangle_mesh){0};
}
