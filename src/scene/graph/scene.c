// A scene's memory, and what is plugged into it.
#include "scene/graph/scene.h"

bool kith_scene_reserve(kith_scene *scene, int node_count, int slot_count)
{
    const kith_allocator *allocator = kith_sim_allocator(scene->sim);
    if (!KITH_RESERVE(allocator, &scene->node_of_slot, slot_count)) return false;
    while (scene->node_of_slot.count < slot_count)
        scene->node_of_slot.items[scene->node_of_slot.count++] = KITH_NO_NODE;
    if (node_count <= scene->reserved) return true;

    if (!KITH_RESERVE(allocator, &scene->nodes, node_count)) return false;
    int capacity = scene->nodes.capacity;
    if (!KITH_RESERVE(allocator, &scene->stale, capacity) ||
        !KITH_RESERVE(allocator, &scene->node_meshes, capacity) ||
        !KITH_RESERVE(allocator, &scene->chain, capacity) ||
        !KITH_RESERVE(allocator, &scene->queued, capacity))
        return false;
    while (scene->node_meshes.count < capacity)
        scene->node_meshes.items[scene->node_meshes.count++] = NULL;
    while (scene->queued.count < capacity) scene->queued.items[scene->queued.count++] = 0;
    for (int i = 0; i < KITH_QUEUE_COUNT; i++)
        if (!KITH_RESERVE(allocator, &scene->queues[i], capacity)) return false;
    KITH_EACH_SCENE_HOOK (scene->sim, plugin, reserve) {
        if (!plugin->scene->reserve(plugin->user, capacity)) return false;
    }
    scene->reserved = capacity;
    return true;
}

kith_status kith_add_scene_plugin(kith_scene *scene, const kith_plugin *plugin)
{
    const kith_scene_hooks *hooks = plugin->scene;
    if (hooks->reserve && !hooks->reserve(plugin->user, scene->reserved))
        return KITH_OUT_OF_MEMORY(kith_sim_report(scene->sim));
    if (scene->level && hooks->check_level)
        KITH_TRY(hooks->check_level(plugin->user, scene->level));

    KITH_TRY(kith_add_plugin(scene->sim, plugin));
    if (scene->level && hooks->level_changed) hooks->level_changed(plugin->user);
    for (int i = 0; hooks->added && i < scene->nodes.count; i++)
        if (scene->nodes.items[i].entity != KITH_NONE) hooks->added(plugin->user, i);
    return KITH_OK;
}

const char *kith_scene_asset_root(const kith_scene *scene)
{
    if (scene->level) return scene->level->asset_root;
    return scene->root_without_level ? scene->root_without_level : ".";
}

const char *kith_scene_class_folder(const kith_scene *scene, const kith_entry *entry)
{
    for (int i = 0; i < scene->visits.count; i++) {
        const kith_visited_level *visit = &scene->visits.items[i];
        if (entry->number >= visit->first_entry && entry->number < visit->end_entry)
            return visit->folder;
    }
    return kith_scene_asset_root(scene);
}

const kith_level *kith_current_level(const kith_sim *sim)
{
    return kith_scene_of(sim) ? kith_scene_of(sim)->level : NULL;
}
