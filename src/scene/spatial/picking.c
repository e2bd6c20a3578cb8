// Rays and moving spheres against the scene's meshes.
#include "scene/animation/parts.h"
#include "scene/graph/nodes.h"
#include "scene/spatial/spatial_index.h"

#include <math.h>
#include <stdlib.h>

typedef struct search {
    kith_spatial_index *index;
    const kith_space_filter *filter;
    kith_sweep sweep;
    kith_node_hit *nearest; // null to list every hit
    bool found;
} search;

// A built node's number depends on history, so ties go by entity first.
static int compare_hits(const void *first, const void *second)
{
    const kith_node_hit *a = first;
    const kith_node_hit *b = second;
    if (a->mesh.where.distance != b->mesh.where.distance)
        return a->mesh.where.distance < b->mesh.where.distance ? -1 : 1;
    if (a->entity != b->entity) return a->entity < b->entity ? -1 : 1;
    return a->node - b->node;
}

// Replaces `hit`, which counts only if `found`, with any nearer one on the node's posed parts.
static bool sweep_parts(const search *self, int node, bool found, kith_mesh_hit *hit)
{
    kith_spatial_index *index = self->index;
    kith_posed_parts parts = kith_pose_parts(index->scene, node, NULL);
    kith_sweep sweep = self->sweep;
    for (int i = 0; i < parts.count; i++) {
        const kith_posed_part *part = &parts.items[i];
        const kith_mesh *mesh = part->node->mesh;
        if (!mesh) continue;
        if (found) sweep.length = hit->where.distance;
        found |= part->rig
                     ? kith_sweep_deformed(part, &index->deformed, sweep, hit)
                     : kith_sweep_mesh(kith_sim_allocator(index->scene->sim),
                                       kith_fixed_tree(index, mesh), &part->matrix, &sweep, hit);
    }
    return found;
}

static void consider(void *user, int node)
{
    search *self = user;
    kith_scene *scene = self->index->scene;
    const kith_indexed_node *indexed = &self->index->nodes.items[node];
    // What a hook or a system finds must not depend on when a mesh arrived.
    bool simulating = kith_in_step_or_hook(scene->sim);
    kith_mesh_bvh *tree = indexed->loaded && !simulating ? indexed->loaded : indexed->fixed;
    bool hidden = indexed->hidden && !(self->filter && self->filter->hidden_too);
    if (hidden) tree = NULL;
    // A class can hide its `mesh` and keep its model in view.
    bool posed = indexed->posed && !(hidden && node < scene->level_node_count);
    if (!tree && !posed) return;

    kith_node_hit hit = {.node = node, .entity = kith_node_owner(scene, node)};
    if (!kith_filter_accepts(self->index, self->filter, hit.entity)) return;
    bool found = tree && kith_sweep_mesh(kith_sim_allocator(scene->sim), tree,
                                         &scene->nodes.items[node].world, &self->sweep, &hit.mesh);
    if (posed) found = sweep_parts(self, node, found, &hit.mesh);
    if (!found) return;
    if (!self->nearest) {
        kith_buffer_append(&self->index->found, &hit, sizeof hit);
    } else if (!self->found || compare_hits(&hit, self->nearest) < 0) {
        *self->nearest = hit;
        self->found = true;
        self->sweep.length = hit.mesh.where.distance;
    }
}

bool kith_sweep_scene(kith_spatial_index *index, kith_sweep sweep, const kith_space_filter *filter,
                      kith_node_hit *hit)
{
    search self = {index, filter, sweep, hit, false};
    kith_bvh_sweep(&index->meshes, &self.sweep, consider, &self);
    return self.found;
}

static kith_hit public_hit(const kith_node_hit *hit)
{
    const kith_triangle_hit *where = &hit->mesh.where;
    return (kith_hit){hit->entity, hit->node + 1, where->point, where->normal, where->distance};
}

static bool make_sweep(kith_ray ray, float radius, kith_sweep *sweep)
{
    *sweep = (kith_sweep){ray.origin, kith_vec3_normalize(ray.direction), ray.length, radius};
    float square = kith_vec3_dot(sweep->direction, sweep->direction);
    return square > 0.5F && ray.length >= 0 && radius >= 0 &&
           isfinite(ray.origin.x + ray.origin.y + ray.origin.z + radius);
}

bool kith_sweep_sphere(kith_sim *sim, kith_ray path, float radius, const kith_space_filter *filter,
                       kith_hit *hit)
{
    kith_sweep sweep;
    kith_node_hit nearest;
    kith_spatial_index *index =
        make_sweep(path, radius, &sweep) ? kith_index_for_meshes(sim) : NULL;
    if (!index || !kith_sweep_scene(index, sweep, filter, &nearest)) return false;
    if (hit) *hit = public_hit(&nearest);
    return true;
}

bool kith_pick(kith_sim *sim, kith_ray ray, const kith_space_filter *filter, kith_hit *hit)
{
    return kith_sweep_sphere(sim, ray, 0, filter, hit);
}

int kith_pick_all(kith_sim *sim, kith_ray ray, const kith_space_filter *filter, kith_hit *hits,
                  int capacity)
{
    search self = {.filter = filter};
    self.index = make_sweep(ray, 0, &self.sweep) ? kith_index_for_meshes(sim) : NULL;
    if (!self.index) return 0;
    kith_buffer *found = &self.index->found;
    kith_buffer_clear(found);
    kith_bvh_sweep(&self.index->meshes, &self.sweep, consider, &self);
    if (found->failed) {
        kith_fail_step(sim, KITH_OUT_OF_MEMORY(kith_sim_report(sim)));
        return 0;
    }
    kith_node_hit *all = (kith_node_hit *)(void *)found->data;
    int count = (int)(found->size / sizeof *all);
    if (count > 0) qsort(all, (size_t)count, sizeof *all, compare_hits);
    for (int i = 0; i < count && i < capacity; i++) hits[i] = public_hit(&all[i]);
    return count;
}
