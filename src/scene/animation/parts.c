#include "scene/animation/parts.h"

#include "scene/animation/animation.h"
#include "scene/graph/nodes.h"

bool kith_node_has_parts(kith_scene *scene, int node)
{
    if (!kith_node_present(scene, node)) return false;
    const kith_model_node *authored = kith_authored_node(scene, node);
    return authored ? authored->rig != NULL : kith_node_figure(scene->animation, node) != NULL;
}

static kith_mat4 seen_world(kith_scene *scene, int node, const kith_pose_view *view)
{
    return view->world && kith_node_present(scene, node) ? view->world(view->user, node)
                                                         : *kith_node_world(scene, node);
}

// A level's joints are nodes of the scene, so an entity that has adopted one moves the skin too.
static void pose_level_node(kith_scene *scene, int node, const kith_pose_view *view)
{
    kith_animation *animation = scene->animation;
    const kith_model_node *authored = kith_authored_node(scene, node);
    kith_posed_part part = {.node = authored, .rig = authored->rig};
    part.matrix = part.node_matrix = seen_world(scene, node, view);
    if (authored->weights) {
        int driver = kith_animating_node(animation, node);
        kith_subject subject = kith_subject_of(animation, driver);
        kith_blend blend = kith_read_blend(animation, driver, &subject, view->lag);
        kith_blend_weights(&scene->level->model, &blend, node, animation->weights.items);
        part.weights = animation->weights.items;
    }
    if (authored->skin) {
        for (int i = 0; i < authored->rig->joint_count; i++) {
            kith_mat4 joint = seen_world(scene, authored->skin->joints[i], view);
            animation->palette.items[i] =
                kith_mat4_multiply(&joint, &authored->skin->inverse_binds[i]);
        }
        part.palette = animation->palette.items;
        part.matrix = kith_identity();
    }
    kith_bound_part(&part);
    animation->level_part = part;
}

kith_posed_parts kith_pose_parts(kith_scene *scene, int node, const kith_pose_view *view)
{
    static const kith_pose_view latest = {0};
    if (!view) view = &latest;
    if (!kith_node_has_parts(scene, node)) return (kith_posed_parts){0};
    if (node < scene->level_node_count) {
        pose_level_node(scene, node, view);
        return (kith_posed_parts){&scene->animation->level_part, 1};
    }
    kith_mat4 world = seen_world(scene, node, view);
    kith_subject subject = kith_subject_of(scene->animation, node);
    kith_blend blend = kith_read_blend(scene->animation, node, &subject, view->lag);
    kith_pose_figure(subject.figure, &blend, &world);
    return (kith_posed_parts){subject.figure->parts, subject.figure->part_count};
}

bool kith_count_class_colliders(kith_scene *scene, const kith_entry *entry, int *count)
{
    kith_figure *figure;
    kith_status status = kith_class_figure(scene->animation, entry, &figure, NULL);
    *count = figure ? scene->animation->models.items[entry->number]->collider_count : 0;
    return status != KITH_ERROR_MEMORY;
}

kith_model_colliders kith_pose_colliders(kith_scene *scene, int node)
{
    kith_subject subject = kith_subject_of(scene->animation, node);
    if (!subject.figure) return (kith_model_colliders){0};
    const kith_entry *entry = kith_entry_of(scene->sim, scene->nodes.items[node].entity);
    const kith_class_model *model = scene->animation->models.items[entry->number];
    kith_blend blend = kith_read_blend(scene->animation, node, &subject, 0);
    for (int i = 0; i < model->collider_count; i++)
        model->colliders[i].matrix =
            kith_figure_bone(subject.figure, &blend, model->colliders[i].number);
    return (kith_model_colliders){model->colliders, model->collider_count};
}
