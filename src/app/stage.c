#include "app/stage.h"

#include "scene/nodes.h"

#include <math.h>

// This frame's extra items move up to make room.
static bool cover_nodes(kith_stage *stage, int count)
{
    int added = count - stage->node_count;
    if (added <= 0) return true;
    if (!KITH_RESERVE(stage->models.allocator, &stage->items, stage->items.count + added) ||
        !KITH_RESERVE(stage->models.allocator, &stage->queued, count))
        return false;
    kith_item *end = stage->items.items + stage->node_count;
    memmove(end + added, end, sizeof *end * (size_t)(stage->items.count - stage->node_count));
    memset(end, 0, sizeof *end * (size_t)added);
    stage->items.count += added;
    stage->node_count = count;
    return true;
}

static void take_in(kith_stage *stage, kith_item *item, const kith_scene_node *node,
                    bool after_step)
{
    bool same = item->entity == node->entity && item->mesh_stamp == node->mesh_stamp &&
                item->latest.m[15] == 1;
    const kith_mesh *mesh = item->attached ? item->attached : node->mesh;
    if (mesh && !item->model) {
        item->model = kith_acquire_model(&stage->models, mesh);
        stage->failed |= !item->model;
    }
    bool moved = memcmp(&item->latest, &node->world, sizeof node->world) != 0;
    if (moved || !same) {
        item->moving =
            after_step && same &&
            kith_vec3_distance(kith_translation(&item->latest), kith_translation(&node->world)) <=
                stage->teleport_distance;
        item->previous = item->latest;
    }
    item->latest = node->world;
    item->entity = node->entity;
    item->mesh_stamp = node->mesh_stamp;
    item->hidden = (node->flags & KITH_NODE_HIDDEN) && !item->attached;
    item->stale = true;
}

void kith_stage_catch_up(kith_stage *stage, bool after_step)
{
    kith_scene *scene = stage->sim ? kith_scene_of(stage->sim) : NULL;
    if (!scene) return;
    if (!cover_nodes(stage, scene->nodes.count)) {
        stage->failed = true;
        return;
    }
    kith_item *items = stage->items.items;
    for (int i = 0; after_step && i < stage->node_count; i++) {
        items[i].stale |= items[i].moving;
        items[i].moving = false;
    }
    kith_scene_flush(scene);
    stage->queued.count = 0;
    for (int number; (number = kith_scene_dequeue(scene, KITH_QUEUE_UPLOAD)) != KITH_NO_NODE;) {
        const kith_scene_node *node = &scene->nodes.items[number];
        kith_item *item = &items[number];
        stage->queued.items[stage->queued.count++] = number;
        bool replaced =
            item->attached ? item->entity != node->entity : item->mesh_stamp != node->mesh_stamp;
        if (!replaced) continue;
        kith_release_model(&stage->models, item->model);
        item->model = NULL;
        item->attached = NULL;
    }
    kith_sweep_models(&stage->models);
    for (int i = 0; i < stage->queued.count; i++)
        take_in(stage, &items[stage->queued.items[i]], &scene->nodes.items[stage->queued.items[i]],
                after_step);
}

kith_mat4 kith_item_matrix(const kith_stage *stage, const kith_item *item)
{
    kith_mat4 matrix = item->latest;
    float fraction = stage->fraction;
    if (!item->moving || fraction >= 1) return matrix;
    if (memcmp(item->previous.m, matrix.m, 12 * sizeof(float)) != 0) {
        kith_transform from = kith_mat4_to_transform(&item->previous);
        kith_transform to = kith_mat4_to_transform(&matrix);
        to.rotation = kith_quat_slerp(from.rotation, to.rotation, fraction);
        matrix = kith_mat4_from_transform(to);
    }
    kith_vec3 place =
        kith_mix(kith_translation(&item->previous), kith_translation(&item->latest), fraction);
    memcpy(&matrix.m[12], &place, sizeof place);
    return matrix;
}

static void work_out(const kith_stage *stage, kith_item *item)
{
    kith_look look = kith_default_look();
    kith_mat4 world = kith_item_matrix(stage, item);
    if (item->look) {
        const kith_node_look *chosen = &stage->looks.items[item->look - 1];
        look = chosen->look;
        kith_mat4 change = kith_mat4_from_transform(look.transform);
        kith_mat4 owner =
            chosen->node < 0 ? world : kith_item_matrix(stage, &stage->items.items[chosen->node]);
        kith_mat4 inverse;
        if (kith_mat4_invert(&owner, &inverse)) {
            change = kith_mat4_multiply(&owner, &change);
            world = kith_mat4_multiply(&inverse, &world);
            world = kith_mat4_multiply(&change, &world);
        }
    }
    kith_instance instance = {.tint = look.tint, .opacity = look.opacity, .glow = look.glow};
    float stretch = 0;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            instance.rows[row][column] = world.m[4 * column + row];
        const float *axis = &world.m[4 * row];
        stretch = kith_greater(stretch, axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
    }
    item->changed |= memcmp(&instance, &item->instance, sizeof instance) != 0;
    item->world = world;
    item->centre = kith_mat4_point(&world, item->model->centre);
    item->radius = item->model->radius * sqrtf(stretch) * 1.05F;
    item->mirrored = kith_mat4_determinant(&world) < 0;
    if (!isfinite(item->centre.x + item->centre.y + item->centre.z + item->radius))
        instance.opacity = 0;
    item->instance = instance;
}

void kith_stage_prepare(kith_stage *stage)
{
    kith_stage_catch_up(stage, false);
    stage->box = (kith_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int i = 0; i < stage->items.count; i++) {
        kith_item *item = &stage->items.items[i];
        if (!item->model) continue;
        if (item->stale || item->moving || item->look) work_out(stage, item);
        item->stale = false;
        const kith_mesh *mesh = item->model->tree.mesh;
        if (kith_item_shown(item))
            stage->box = kith_box_union(
                stage->box, kith_box_transformed((kith_box){mesh->low, mesh->high}, &item->world));
    }
}

void kith_stage_end_frame(kith_stage *stage)
{
    while (stage->items.count > stage->node_count)
        kith_release_model(&stage->models, stage->items.items[--stage->items.count].model);
    kith_sweep_models(&stage->models);
    for (int i = 0; stage->looks.count > 0 && i < stage->node_count; i++) {
        stage->items.items[i].stale |= stage->items.items[i].look != 0;
        stage->items.items[i].look = 0;
    }
    stage->looks.count = 0;
    stage->failed = false;
}

void kith_stage_free(kith_stage *stage)
{
    const kith_allocator *allocator = stage->models.allocator;
    kith_free_models(&stage->models);
    kith_free(allocator, stage->items.items);
    kith_free(allocator, stage->queued.items);
    kith_free(allocator, stage->looks.items);
}

kith_item *kith_stage_item(kith_stage *stage, kith_entity entity)
{
    kith_scene *scene = stage->sim ? kith_scene_of(stage->sim) : NULL;
    int node = kith_node_of(scene, entity);
    if (node == KITH_NO_NODE) return NULL;
    if (scene->stale.count > 0 || scene->queues[KITH_QUEUE_UPLOAD].count > 0)
        kith_stage_catch_up(stage, false);
    return node < stage->node_count ? &stage->items.items[node] : NULL;
}
