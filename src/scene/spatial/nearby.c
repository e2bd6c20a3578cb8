// Radius and box queries.
#include "scene/spatial/spatial_index.h"

#include <math.h>
#include <stdlib.h>

typedef struct search {
    kith_spatial_index *index;
    const kith_space_filter *filter;
    kith_box box;
    kith_vec3 centre;
    double radius; // infinite for a box
} search;

static void consider(void *user, int number)
{
    search *self = user;
    const kith_scene_node *node = &self->index->scene->nodes.items[number];
    kith_vec3 point = {node->world.m[12], node->world.m[13], node->world.m[14]};
    double x = (double)point.x - self->centre.x;
    double y = (double)point.y - self->centre.y;
    double z = (double)point.z - self->centre.z;
    if (x * x + y * y + z * z <= self->radius * self->radius &&
        kith_boxes_touch(self->box, (kith_box){point, point}) &&
        kith_filter_accepts(self->index, self->filter, node->entity))
        kith_buffer_append(&self->index->found, &node->entity, sizeof node->entity);
}

static int find(kith_sim *sim, search *self, kith_entity *entities, int capacity)
{
    self->index = kith_index_for_points(sim);
    if (!self->index) return 0;
    kith_buffer *found = &self->index->found;
    kith_buffer_clear(found);
    kith_bvh_query(&self->index->points, self->box, consider, self);
    if (found->failed) {
        kith_fail_step(sim, KITH_OUT_OF_MEMORY(kith_sim_report(sim)));
        return 0;
    }
    int count = (int)(found->size / sizeof *entities);
    if (count == 0 || capacity <= 0) return count;
    // Handles sort in insertion order.
    qsort(found->data, (size_t)count, sizeof *entities, kith_compare_entities);
    memcpy(entities, found->data, sizeof *entities * (size_t)(count < capacity ? count : capacity));
    return count;
}

int kith_find_in_radius(kith_sim *sim, kith_vec3 centre, float radius,
                        const kith_space_filter *filter, kith_entity *entities, int capacity)
{
    if (!(radius >= 0)) return 0;
    float rounding = 1e-6F * (radius + fabsf(centre.x) + fabsf(centre.y) + fabsf(centre.z));
    search self = {.filter = filter,
                   .box = kith_box_grown((kith_box){centre, centre}, radius + rounding),
                   .centre = centre,
                   .radius = radius};
    return find(sim, &self, entities, capacity);
}

int kith_find_in_box(kith_sim *sim, kith_vec3 low, kith_vec3 high, const kith_space_filter *filter,
                     kith_entity *entities, int capacity)
{
    search self = {.filter = filter, .box = {low, high}, .radius = INFINITY};
    return find(sim, &self, entities, capacity);
}
