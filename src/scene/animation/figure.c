#include "scene/animation/figure.h"

#include "core/base/arena.h"

#include <string.h>

bool kith_figure_has(const kith_figure *figure, int node)
{
    return figure->root < 0 ? figure->model->nodes[node].in_scene
                            : kith_model_within(figure->model, node, figure->root);
}

static void include_node(kith_figure *figure, int node)
{
    for (; node >= 0 && !figure->places[node]; node = figure->model->nodes[node].parent)
        figure->places[node] = ++figure->node_count;
}

static bool add_part(kith_figure *figure, kith_arena *arena, const kith_model_node *node)
{
    kith_posed_part *part = &figure->parts[figure->part_count++];
    *part = (kith_posed_part){.node = node, .rig = node->rig};
    if (node->weights && !(part->weights = KITH_NEW(arena, float, node->rig->target_count)))
        return false;
    if (!node->skin) return true;

    kith_mat4 **palette = &figure->palettes[node->skin - figure->model->skins];
    if (!*palette) {
        *palette = KITH_NEW(arena, kith_mat4, node->skin->joint_count);
        for (int i = 0; i < node->skin->joint_count; i++)
            include_node(figure, node->skin->joints[i]);
    }
    part->palette = *palette;
    return *palette != NULL;
}

// A file of props has a class for each, so a figure has room for its own nodes alone.
static bool put_in_order(kith_figure *figure, kith_arena *arena)
{
    const kith_model *model = figure->model;
    int *order = KITH_NEW(arena, int, figure->node_count);
    figure->order = order;
    figure->chain = KITH_NEW(arena, int, figure->node_count);
    figure->matrices = KITH_NEW(arena, kith_mat4, figure->node_count);
    if (!order || !figure->chain || !figure->matrices) return false;
    for (int i = 0, count = 0; i < model->node_count; i++) {
        int node = model->tree_order[i];
        if (!figure->places[node]) continue;
        order[count++] = node;
        figure->places[node] = count;
    }
    return true;
}

bool kith_figure_init(kith_figure *figure, kith_arena *arena, const kith_model *model, int root)
{
    int part_count = 0;
    *figure = (kith_figure){.model = model, .root = root};
    for (int i = 0; i < model->node_count; i++)
        part_count += kith_figure_has(figure, i) && (model->nodes[i].mesh || model->nodes[i].light);
    figure->places = KITH_NEW(arena, int, model->node_count);
    figure->palettes = KITH_NEW(arena, kith_mat4 *, model->skin_count);
    figure->parts = KITH_NEW(arena, kith_posed_part, part_count);
    if (!figure->places || !figure->palettes || !figure->parts) return false;
    for (int i = 0; i < model->node_count; i++) {
        const kith_model_node *node = &model->nodes[i];
        if (!kith_figure_has(figure, i)) continue;
        include_node(figure, i);
        if ((node->mesh || node->light) && !add_part(figure, arena, node)) return false;
    }
    if (root >= 0) memcpy(&figure->origin, &model->nodes[root].world.m[12], sizeof figure->origin);
    return put_in_order(figure, arena);
}

// `above` is the parent's matrix, or null.
static kith_mat4 node_matrix(const kith_figure *figure, const kith_blend *blend, int node,
                             const kith_mat4 *above)
{
    kith_transform local = kith_blend_node(figure->model, blend, node);
    if (!above) local.position = kith_vec3_subtract(local.position, figure->origin);
    kith_mat4 matrix = kith_mat4_from_transform(local);
    return above ? kith_mat4_multiply(above, &matrix) : matrix;
}

void kith_pose_figure(kith_figure *figure, const kith_blend *blend, const kith_mat4 *world)
{
    const kith_model *model = figure->model;
    for (int i = 0; i < figure->node_count; i++) {
        int node = figure->order[i];
        int parent = model->nodes[node].parent;
        figure->matrices[i] =
            node_matrix(figure, blend, node, parent < 0 ? NULL : kith_posed_matrix(figure, parent));
    }
    for (int i = 0; i < model->skin_count; i++) {
        const kith_skin *skin = &model->skins[i];
        for (int j = 0; figure->palettes[i] && j < skin->joint_count; j++)
            figure->palettes[i][j] = kith_mat4_multiply(kith_posed_matrix(figure, skin->joints[j]),
                                                        &skin->inverse_binds[j]);
    }
    for (int i = 0; i < figure->part_count; i++) {
        kith_posed_part *part = &figure->parts[i];
        int node = (int)(part->node - model->nodes);
        if (part->weights) kith_blend_weights(model, blend, node, (float *)part->weights);
        part->node_matrix = kith_mat4_multiply(world, kith_posed_matrix(figure, node));
        part->matrix = part->palette ? *world : part->node_matrix;
        kith_bound_part(part);
    }
}

kith_mat4 kith_figure_bone(const kith_figure *figure, const kith_blend *blend, int node)
{
    int count = 0;
    for (; figure->model->nodes[node].parent >= 0; node = figure->model->nodes[node].parent)
        figure->chain[count++] = node;
    kith_mat4 matrix = node_matrix(figure, blend, node, NULL);
    while (count > 0) matrix = node_matrix(figure, blend, figure->chain[--count], &matrix);
    return matrix;
}
