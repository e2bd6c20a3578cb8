#include "app/render/render_scene.h"

#include "app/render/correction.h"
#include "scene/graph/nodes.h"

#include <math.h>

bool kith_insert_items(kith_render_scene *render_scene, int place, int count)
{
    int later = render_scene->items.count - place;
    if (!KITH_RESERVE(render_scene->models.allocator, &render_scene->items,
                      render_scene->items.count + count))
        return false;
    kith_drawable *first = render_scene->items.items + place;
    memmove(first + count, first, sizeof *first * (size_t)later);
    memset(first, 0, sizeof *first * (size_t)count);
    for (int i = 0; i < later; i++) first[count + i].changed = true;
    render_scene->items.count += count;
    return true;
}

static bool cover_nodes(kith_render_scene *render_scene, int count)
{
    if (count <= render_scene->node_count) return true;
    // The parts move up and are uploaded again, so that must be rare.
    if (render_scene->part_count > 0) count += count / 4;
    if (!KITH_RESERVE(render_scene->models.allocator, &render_scene->queued, count) ||
        !kith_insert_items(render_scene, render_scene->node_count,
                           count - render_scene->node_count))
        return false;
    render_scene->node_count = count;
    return true;
}

static kith_quat turned(kith_quat rotation, kith_vec3 turn)
{
    float angle = kith_vec3_length(turn);
    return angle > 0 ? kith_quat_multiply(kith_quat_from_axis_angle(turn, angle), rotation)
                     : rotation;
}

// The short way round.
static kith_vec3 turn_between(kith_quat from, kith_quat to)
{
    kith_quat change = kith_quat_multiply(to, kith_quat_conjugate(from));
    kith_vec3 axis = {change.x, change.y, change.z};
    float sine = kith_vec3_length(axis);
    float angle = copysignf(2 * atan2f(sine, fabsf(change.w)), change.w);
    return sine > 1e-6F ? kith_vec3_scale(axis, angle / sine) : (kith_vec3){0};
}

static bool has_turned(const kith_drawable *item)
{
    return memcmp(item->previous.m, item->latest.m, 12 * sizeof(float)) != 0;
}

static kith_quat rotation_of(const kith_mat4 *matrix)
{
    return kith_mat4_to_transform(matrix).rotation;
}

static kith_shift latest_shift(const kith_drawable *item)
{
    return (kith_shift){
        kith_vec3_subtract(kith_translation(&item->latest), kith_translation(&item->previous)),
        has_turned(item) ? turn_between(rotation_of(&item->previous), rotation_of(&item->latest))
                         : (kith_vec3){0}};
}

// What the latest step did beyond the item's steady motion goes into its lag.
static void absorb_correction(kith_drawable *item, float kept)
{
    kith_shift shift = latest_shift(item);
    kith_vec3 error =
        kith_vec3_subtract(kith_steady_part(item->stride.move, shift.move), shift.move);
    item->lag.move = kith_vec3_scale(kith_vec3_add(item->previous_lag.move, error), kept);
    if (!has_turned(item)) return;
    kith_quat expected =
        turned(rotation_of(&item->previous), kith_steady_part(item->stride.turn, shift.turn));
    item->lag.turn = kith_vec3_scale(
        turn_between(rotation_of(&item->latest), turned(expected, item->previous_lag.turn)), kept);
}

static void take_in(kith_render_scene *render_scene, kith_scene *scene, int number, bool after_step)
{
    const kith_scene_node *node = &scene->nodes.items[number];
    bool posed = !render_scene->items.items[number].attached && kith_node_present(scene, number) &&
                 kith_node_has_parts(scene, number);
    if (!posed)
        kith_remove_parts(render_scene, number);
    else if (!render_scene->items.items[number].next_part)
        kith_add_parts(render_scene, number);

    kith_drawable *item = &render_scene->items.items[number];
    bool same = item->entity == node->entity && item->mesh_stamp == node->mesh_stamp &&
                item->latest.m[15] == 1;
    const kith_mesh *mesh = item->attached ? item->attached : scene->node_meshes.items[number];
    if (posed && number < scene->level_node_count) mesh = NULL; // its part stands in for it
    if (mesh && !item->model) {
        item->model = kith_acquire_model(&render_scene->models, mesh);
        render_scene->failed |= !item->model;
    }
    bool moved = memcmp(&item->latest, &node->world, sizeof node->world) != 0;
    if (moved || !same) {
        item->moving =
            after_step && same &&
            kith_vec3_distance(kith_translation(&item->latest), kith_translation(&node->world)) <=
                render_scene->teleport_distance;
        item->previous = item->latest;
        item->latest = node->world;
        if (!item->moving) item->previous_lag = item->lag = (kith_shift){0};
        if (item->moving && render_scene->corrected)
            absorb_correction(item, render_scene->lag_kept);
    }
    item->animating = posed && same && (after_step || item->animating);
    item->entity = node->entity;
    item->mesh_stamp = node->mesh_stamp;
    item->hidden = (node->flags & KITH_NODE_HIDDEN) && !item->attached;
    item->stale = true;
}

// An item that lags goes on moving, though its node may not.
static void begin_step(const kith_render_scene *render_scene, kith_drawable *item)
{
    const kith_shift none = {0};
    item->stale |= item->moving || item->animating;
    item->animating = false;
    item->stride = none;
    if (!item->moving) {
        item->previous_lag = item->lag = none;
        return;
    }
    if (render_scene->lag_kept > 0) item->stride = latest_shift(item);
    item->previous = item->latest;
    item->moving = kith_vec3_length(item->lag.move) + kith_vec3_length(item->lag.turn) > 1e-3F;
    item->previous_lag = item->moving ? item->lag : none;
    item->lag = (kith_shift){kith_vec3_scale(item->previous_lag.move, render_scene->lag_kept),
                             kith_vec3_scale(item->previous_lag.turn, render_scene->lag_kept)};
}

void kith_render_scene_catch_up(kith_render_scene *render_scene, bool after_step)
{
    kith_scene *scene = render_scene->sim ? kith_scene_of(render_scene->sim) : NULL;
    if (!scene) return;
    if (!cover_nodes(render_scene, scene->nodes.count)) {
        render_scene->failed = true;
        return;
    }
    kith_drawable *items = render_scene->items.items;
    for (int i = 0; after_step && i < render_scene->node_count; i++)
        begin_step(render_scene, &items[i]);
    kith_scene_flush(scene);
    render_scene->queued.count = 0;
    for (int number; (number = kith_scene_dequeue(scene, KITH_QUEUE_UPLOAD)) != KITH_NO_NODE;) {
        const kith_scene_node *node = &scene->nodes.items[number];
        kith_drawable *item = &items[number];
        render_scene->queued.items[render_scene->queued.count++] = number;
        bool replaced =
            item->attached ? item->entity != node->entity : item->mesh_stamp != node->mesh_stamp;
        if (replaced || item->entity != node->entity) kith_remove_parts(render_scene, number);
        if (!replaced) continue;
        kith_release_model(&render_scene->models, item->model);
        item->model = NULL;
        item->attached = NULL;
    }
    kith_sweep_models(&render_scene->models);
    for (int i = 0; i < render_scene->queued.count; i++)
        take_in(render_scene, scene, render_scene->queued.items[i], after_step);
}

kith_mat4 kith_drawable_matrix(const kith_render_scene *render_scene, const kith_drawable *item)
{
    kith_mat4 matrix = item->latest;
    float fraction = render_scene->fraction;
    if (!item->moving || fraction >= 1) return matrix;
    if (has_turned(item) || kith_vec3_dot(item->previous_lag.turn, item->previous_lag.turn) > 0) {
        kith_transform to = kith_mat4_to_transform(&matrix);
        to.rotation = kith_quat_slerp(turned(rotation_of(&item->previous), item->previous_lag.turn),
                                      turned(to.rotation, item->lag.turn), fraction);
        matrix = kith_mat4_from_transform(to);
    }
    kith_vec3 place =
        kith_mix(kith_vec3_add(kith_translation(&item->previous), item->previous_lag.move),
                 kith_vec3_add(kith_translation(&item->latest), item->lag.move), fraction);
    memcpy(&matrix.m[12], &place, sizeof place);
    return matrix;
}

static void work_out(const kith_render_scene *render_scene, kith_drawable *item)
{
    kith_look look = kith_default_look();
    kith_mat4 world = kith_drawable_matrix(render_scene, item);
    if (item->look) {
        const kith_node_look *chosen = &render_scene->looks.items[item->look - 1];
        look = chosen->look;
        kith_mat4 change = kith_mat4_from_transform(look.transform);
        kith_mat4 owner =
            chosen->node < 0
                ? world
                : kith_drawable_matrix(render_scene, &render_scene->items.items[chosen->node]);
        kith_mat4 inverse;
        if (kith_mat4_invert(&owner, &inverse)) {
            change = kith_mat4_multiply(&owner, &change);
            world = kith_mat4_multiply(&inverse, &world);
            world = kith_mat4_multiply(&change, &world);
        }
    }
    kith_instance instance = {.tint = look.tint,
                              .opacity = look.opacity,
                              .glow = look.glow,
                              .pose = kith_drawable_deformed(item) ? item->instance.pose : -1};
    float stretch = 0;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            instance.rows[row][column] = world.m[4 * column + row];
        const float *axis = &world.m[4 * row];
        stretch = kith_maxf(stretch, axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
    }
    item->changed |= memcmp(&instance, &item->instance, sizeof instance) != 0;
    item->world = world;
    const kith_mesh *mesh = item->model->tree.mesh;
    item->box = item->posed ? (kith_box){item->posed->low, item->posed->high}
                            : (kith_box){mesh->low, mesh->high};
    item->centre = kith_mat4_point(&world, kith_box_centre(item->box));
    item->radius = kith_vec3_distance(item->box.low, item->box.high) / 2 * sqrtf(stretch) * 1.05F;
    item->mirrored = kith_mat4_determinant(&world) < 0;
    // A skin's mirror is in its joints. Some vertex follows the last of them.
    if (kith_drawable_deformed(item) && item->posed->palette)
        item->mirrored ^=
            kith_mat4_determinant(&item->posed->palette[item->posed->rig->joint_count - 1]) < 0;
    if (!isfinite(item->centre.x + item->centre.y + item->centre.z + item->radius))
        instance.opacity = 0;
    item->instance = instance;
}

void kith_render_scene_prepare(kith_render_scene *render_scene)
{
    kith_render_scene_catch_up(render_scene, false);
    render_scene->box = kith_empty_box();
    render_scene->lights.count = 0;
    for (int i = 0; i < render_scene->items.count; i++) {
        kith_drawable *item = &render_scene->items.items[i];
        bool stale = item->stale || item->moving || item->animating || item->look;
        item->stale = false;
        if (stale && i < render_scene->node_count && item->next_part)
            kith_pose_node(render_scene, i);
        if (item->posed && item->posed->node->light)
            render_scene->failed |=
                !KITH_PUSH(render_scene->models.allocator, &render_scene->lights, i);
        if (!item->model) continue;
        if (stale) work_out(render_scene, item);
        if (kith_drawable_shown(item))
            render_scene->box =
                kith_box_union(render_scene->box, kith_box_transformed(item->box, &item->world));
    }
}

void kith_render_scene_end_frame(kith_render_scene *render_scene)
{
    while (render_scene->items.count > kith_lasting_items(render_scene))
        kith_release_model(&render_scene->models,
                           render_scene->items.items[--render_scene->items.count].model);
    kith_sweep_models(&render_scene->models);
    for (int i = 0; render_scene->looks.count > 0 && i < render_scene->items.count; i++) {
        render_scene->items.items[i].stale |= render_scene->items.items[i].look != 0;
        render_scene->items.items[i].look = 0;
    }
    render_scene->looks.count = 0;
    render_scene->failed = false;
}

void kith_render_scene_free(kith_render_scene *render_scene)
{
    const kith_allocator *allocator = render_scene->models.allocator;
    for (int i = 0; i < render_scene->node_count; i++) kith_remove_parts(render_scene, i);
    kith_free_models(&render_scene->models);
    kith_free(allocator, render_scene->lights.items);
    kith_free(allocator, render_scene->items.items);
    kith_free(allocator, render_scene->queued.items);
    kith_free(allocator, render_scene->looks.items);
}

kith_drawable *kith_get_drawable(kith_render_scene *render_scene, kith_entity entity)
{
    kith_scene *scene = render_scene->sim ? kith_scene_of(render_scene->sim) : NULL;
    int node = kith_node_of(scene, entity);
    if (node == KITH_NO_NODE) return NULL;
    if (kith_scene_has_moves(scene) || scene->queues[KITH_QUEUE_UPLOAD].count > 0)
        kith_render_scene_catch_up(render_scene, false);
    return node < render_scene->node_count ? &render_scene->items.items[node] : NULL;
}
