// The items that stand for the meshes and lights of posed models.
#include "app/render/render_scene.h"

static kith_drawable *part_at(const kith_render_scene *render_scene, int number)
{
    return &render_scene->items.items[render_scene->node_count + number - 1];
}

// Returns its number, as `next_part` holds one, or zero without memory.
static int allocate_part(kith_render_scene *render_scene)
{
    int number = render_scene->free_part;
    if (number) {
        render_scene->free_part = part_at(render_scene, number)->next_part;
        return number;
    }
    if (!kith_insert_items(render_scene, kith_lasting_items(render_scene), 1)) return 0;
    return ++render_scene->part_count;
}

// The palette and then the weights lie after the struct.
static bool fill_part(kith_render_scene *render_scene, kith_drawable *item,
                      const kith_posed_part *source)
{
    size_t size = sizeof *source;
    if (source->rig)
        size += sizeof(kith_mat4) * (size_t)source->rig->joint_count +
                sizeof(float) * (size_t)source->rig->target_count;
    item->posed = kith_allocate_zeroed(render_scene->models.allocator, size);
    if (!item->posed) return false;
    item->posed->node = source->node;
    if (!source->node->mesh) return true;
    item->model = kith_acquire_model(&render_scene->models, source->node->mesh);
    return item->model != NULL;
}

void kith_add_parts(kith_render_scene *render_scene, int node)
{
    kith_posed_parts parts = kith_pose_parts(kith_scene_of(render_scene->sim), node, NULL);
    for (int i = parts.count; i-- > 0;) {
        int number = allocate_part(render_scene);
        if (number) {
            int *first = &render_scene->items.items[node].next_part;
            *part_at(render_scene, number) = (kith_drawable){.next_part = *first, .changed = true};
            *first = number;
        }
        if (number && fill_part(render_scene, part_at(render_scene, number), &parts.items[i]))
            continue;
        kith_remove_parts(render_scene, node);
        render_scene->failed = true;
        return;
    }
}

void kith_remove_parts(kith_render_scene *render_scene, int node)
{
    int *first = &render_scene->items.items[node].next_part;
    while (*first) {
        int number = *first;
        kith_drawable *item = part_at(render_scene, number);
        *first = item->next_part;
        kith_release_model(&render_scene->models, item->model);
        kith_free(render_scene->models.allocator, item->posed);
        *item = (kith_drawable){.next_part = render_scene->free_part};
        render_scene->free_part = number;
    }
}

kith_box kith_node_box(kith_render_scene *render_scene, const kith_drawable *node)
{
    const kith_mesh *mesh = node->model ? node->model->tree.mesh : NULL;
    kith_box box = mesh ? (kith_box){mesh->low, mesh->high} : kith_empty_box();
    kith_mat4 world = kith_drawable_matrix(render_scene, node), inverse;
    if (!node->next_part || !kith_mat4_invert(&world, &inverse)) return box;
    kith_pose_node(render_scene, (int)(node - render_scene->items.items));
    for (int number = node->next_part; number; number = part_at(render_scene, number)->next_part) {
        const kith_drawable *part = part_at(render_scene, number);
        if (!part->model) continue;
        kith_mat4 local = kith_mat4_multiply(&inverse, &part->latest);
        box = kith_box_union(
            box, kith_box_transformed((kith_box){part->posed->low, part->posed->high}, &local));
    }
    return box;
}

static void copy_pose(kith_posed_part *copy, const kith_posed_part *source)
{
    *copy = *source;
    if (!source->rig) return;
    kith_mat4 *palette = (kith_mat4 *)(void *)(copy + 1);
    float *weights = (float *)(void *)(palette + source->rig->joint_count);
    if (source->palette)
        copy->palette =
            memcpy(palette, source->palette, sizeof *palette * (size_t)source->rig->joint_count);
    if (source->weights)
        copy->weights =
            memcpy(weights, source->weights, sizeof *weights * (size_t)source->rig->target_count);
}

static kith_mat4 drawn_world(void *user, int node)
{
    const kith_render_scene *render_scene = user;
    return kith_drawable_matrix(render_scene, &render_scene->items.items[node]);
}

void kith_pose_node(kith_render_scene *render_scene, int node)
{
    kith_scene *scene = kith_scene_of(render_scene->sim);
    const kith_drawable *owner = &render_scene->items.items[node];
    float behind = owner->animating ? 1 - render_scene->fraction : 0;
    kith_pose_view view = {behind * kith_step_seconds(scene->sim), drawn_world, render_scene};
    kith_posed_parts parts = kith_pose_parts(scene, node, &view);
    int number = owner->next_part;
    for (int i = 0; i < parts.count && number; i++) {
        kith_drawable *item = part_at(render_scene, number);
        copy_pose(item->posed, &parts.items[i]);
        item->entity = node < scene->level_node_count ? KITH_NONE : owner->entity;
        item->latest = item->posed->matrix;
        item->look = owner->look;
        // A class can hide its `mesh` and keep its model in view.
        item->hidden = owner->hidden && node < scene->level_node_count;
        item->stale = true;
        render_scene->poses_changed |= kith_drawable_deformed(item);
        number = item->next_part;
    }
}
