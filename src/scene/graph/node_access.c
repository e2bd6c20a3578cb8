// The public functions on nodes, their transforms and the upload queue.
#include "core/sim/plugin.h"
#include "scene/graph/nodes.h"

kith_mat4 kith_world_matrix(kith_sim *sim, kith_entity entity)
{
    kith_scene *scene = kith_scene_of(sim);
    int node = kith_node_of(scene, entity);
    return node == KITH_NO_NODE ? kith_identity() : *kith_node_world(scene, node);
}

kith_vec3 kith_world_position(kith_sim *sim, kith_entity entity)
{
    kith_mat4 world = kith_world_matrix(sim, entity);
    return (kith_vec3){world.m[12], world.m[13], world.m[14]};
}

void kith_mark_dirty(kith_sim *sim, kith_entity entity)
{
    int node = kith_node_of(kith_scene_of(sim), entity);
    if (node != KITH_NO_NODE) kith_node_mark(kith_scene_of(sim), node);
}

kith_status kith_invalidate(kith_sim *sim, kith_entity entity)
{
    KITH_TRY(kith_check_may_change_entity(sim, "kith_invalidate", entity));
    kith_mark_dirty(sim, entity);
    kith_run_invalidate(sim, entity);
    return KITH_OK;
}

kith_node kith_entity_node(const kith_sim *sim, kith_entity entity)
{
    return kith_node_of(kith_scene_of(sim), entity) + 1;
}

kith_node kith_find_node(const kith_sim *sim, const char *name)
{
    const kith_level *level = kith_current_level(sim);
    int node = level ? kith_level_first_named(level, name) : KITH_NO_NODE;
    return node >= 0 && kith_level_namesakes(level, name) == 1 && !level->nodes[node].disposed
               ? node + 1
               : 0;
}

static kith_node first_present(const kith_scene *scene, int sibling)
{
    while (sibling != KITH_NO_NODE && !kith_node_present(scene, sibling))
        sibling = scene->nodes.items[sibling].next;
    return sibling + 1;
}

bool kith_describe_node(kith_sim *sim, kith_node node, kith_node_info *info)
{
    kith_scene *scene = kith_scene_of(sim);
    if (!scene || node < 1 || !kith_node_present(scene, node - 1)) return false;
    int index = node - 1;
    const kith_model_node *authored = kith_authored_node(scene, index);
    const kith_scene_node *described = &scene->nodes.items[index];
    info->world = *kith_node_world(scene, index);
    info->local = kith_node_local(scene, index);
    info->name = authored ? authored->name : "";
    info->extras = authored ? authored->extras : kith_value_null();
    info->mesh = scene->node_meshes.items[index];
    info->visible = !(described->flags & KITH_NODE_HIDDEN);
    info->entity = described->entity;
    info->parent = kith_node_present(scene, described->parent) ? described->parent + 1 : 0;
    info->first_child = first_present(scene, described->first_child);
    info->next_sibling = first_present(scene, described->next);
    return true;
}

kith_node kith_next_upload(kith_sim *sim)
{
    kith_scene *scene = kith_scene_of(sim);
    if (!scene) return 0;
    if (kith_scene_has_moves(scene) || scene->queues[KITH_QUEUE_UPLOAD].count == 0)
        kith_scene_flush(scene);
    return kith_scene_dequeue(scene, KITH_QUEUE_UPLOAD) + 1;
}
