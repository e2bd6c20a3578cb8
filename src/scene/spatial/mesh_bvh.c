#include "scene/spatial/mesh_bvh.h"

#include <math.h>

static const kith_mesh_part *find_corners(const kith_mesh *mesh, int *triangle,
                                          kith_vec3 corners[3])
{
    const kith_mesh_part *part = mesh->parts;
    for (; *triangle >= part->triangle_count; part++) *triangle -= part->triangle_count;
    for (int i = 0; i < 3; i++) corners[i] = part->positions[part->indices[3 * *triangle + i]];
    return part;
}

static kith_box triangle_box(const void *mesh, int triangle)
{
    kith_vec3 corners[3];
    find_corners(mesh, &triangle, corners);
    kith_box box =
        kith_box_union((kith_box){corners[0], corners[0]}, (kith_box){corners[1], corners[1]});
    return kith_box_union(box, (kith_box){corners[2], corners[2]});
}

static int count_triangles(const kith_mesh *mesh)
{
    int count = 0;
    for (int i = 0; i < mesh->part_count; i++) count += mesh->parts[i].triangle_count;
    return count;
}

bool kith_build_mesh_bvh(const kith_allocator *allocator, kith_mesh_bvh *tree)
{
    return tree->triangles.nodes.count > 0 ||
           kith_bvh_build(allocator, &tree->triangles, count_triangles(tree->mesh), triangle_box,
                          tree->mesh);
}

typedef struct search {
    const kith_mesh *mesh;
    const kith_mat4 *world;
    kith_sweep sweep, local;
    kith_mesh_hit *hit;
    int best; // -1 for none
} search;

static void test_triangle(void *user, int number)
{
    search *self = user;
    kith_vec3 corners[3];
    kith_mesh_hit hit = {.triangle = number};
    hit.part = find_corners(self->mesh, &hit.triangle, corners);
    for (int i = 0; i < 3; i++) corners[i] = kith_mat4_point(self->world, corners[i]);
    if (!kith_sweep_triangle(&self->sweep, corners, &hit.where)) return;
    if (self->best >= 0 && hit.where.distance == self->sweep.length && number > self->best) return;
    *self->hit = hit;
    self->best = number;
    self->sweep.length = self->local.length = hit.where.distance;
}

// The direction keeps its scale, so that distances are the same in both spaces.
static bool into_mesh_space(const kith_mat4 *world, const kith_sweep *sweep, kith_sweep *local)
{
    kith_mat4 inverse;
    if (!kith_mat4_invert(world, &inverse)) return false;
    float stretch = 0;
    for (int i = 0; i < 11; i++) stretch += inverse.m[i] * inverse.m[i];
    kith_vec3 place = {world->m[12], world->m[13], world->m[14]};
    float rounding = 1e-6F * (kith_vec3_length(place) + kith_vec3_length(sweep->origin));
    *local = (kith_sweep){kith_mat4_point(&inverse, sweep->origin),
                          kith_mat4_direction(&inverse, sweep->direction), sweep->length,
                          (sweep->radius + rounding) * sqrtf(stretch)};
    return isfinite(local->radius);
}

bool kith_sweep_mesh(const kith_allocator *allocator, kith_mesh_bvh *tree, const kith_mat4 *world,
                     const kith_sweep *sweep, kith_mesh_hit *hit)
{
    const kith_mesh *mesh = tree->mesh;
    search self = {.mesh = mesh, .world = world, .sweep = *sweep, .hit = hit, .best = -1};
    if (kith_build_mesh_bvh(allocator, tree) && into_mesh_space(world, sweep, &self.local))
        kith_bvh_sweep(&tree->triangles, &self.local, test_triangle, &self);
    else
        for (int i = count_triangles(mesh); i-- > 0;) test_triangle(&self, i);
    return self.best >= 0;
}
