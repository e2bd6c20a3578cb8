// A scene's life, and what is plugged into it.
#include "scene/graph/scene.h"

#include "core/base/text.h"
#include "scene/graph/node_hooks.h"
#include "scene/level/save.h"
#include "scene/level/transition.h"

bool kith_scene_reserve(kith_scene *scene, int node_count, int slot_count)
{
    const kith_allocator *allocator = &scene->sim->allocator;
    if (!KITH_RESERVE(allocator, &scene->node_of_slot, slot_count)) return false;
    while (scene->node_of_slot.count < slot_count)
        scene->node_of_slot.items[scene->node_of_slot.count++] = KITH_NO_NODE;
    if (node_count <= scene->reserved) return true;

    if (!KITH_RESERVE(allocator, &scene->nodes, node_count)) return false;
    int capacity = scene->nodes.capacity;
    if (!KITH_RESERVE(allocator, &scene->stale, capacity) ||
        !KITH_RESERVE(allocator, &scene->chain, capacity))
        return false;
    for (int i = 0; i < KITH_QUEUE_COUNT; i++)
        if (!KITH_RESERVE(allocator, &scene->queues[i], capacity)) return false;
    for (int i = 0; i < scene->observer_count; i++) {
        const kith_scene_observer *observer = &scene->observers[i];
        if (observer->reserve && !observer->reserve(observer->user, capacity)) return false;
    }
    scene->reserved = capacity;
    return true;
}

int kith_count_node_entities(const kith_sim *sim, const kith_store *store)
{
    int count = 0;
    for (int i = 0; i < store->tables.count; i++)
        if (sim->archetypes.items[i]->node) count += kith_table_alive(&store->tables.items[i]);
    return count;
}

kith_status kith_scene_observe(kith_scene *scene, const kith_scene_observer *observer)
{
    kith_report *report = &scene->sim->report;
    if (scene->observer_count == KITH_MAX_OBSERVERS)
        return KITH_FAIL(report, KITH_ERROR_LIMIT, NULL, "a scene takes at most %d observers",
                         KITH_MAX_OBSERVERS);
    if (observer->reserve && !observer->reserve(observer->user, scene->reserved))
        return KITH_OUT_OF_MEMORY(report);
    if (scene->level && observer->check_level)
        KITH_TRY(observer->check_level(observer->user, scene->level));

    scene->observers[scene->observer_count++] = *observer;
    if (scene->level && observer->level_changed) observer->level_changed(observer->user);
    for (int i = 0; observer->added && i < scene->nodes.count; i++)
        if (scene->nodes.items[i].entity != KITH_NONE) observer->added(observer->user, i);
    return KITH_OK;
}

void *kith_scene_observer_user(const kith_scene *scene, const char *name)
{
    for (int i = 0; scene && i < scene->observer_count; i++)
        if (kith_streq(scene->observers[i].name, name)) return scene->observers[i].user;
    return NULL;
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

static void replaced(void *user)
{
    kith_scene *scene = user;
    kith_scene_rebuild(scene);
    if (!scene->restoring) return;
    scene->restoring = false;
    if (scene->previous_level) kith_drop_checkpoints(scene->sim);
    kith_level_destroy(scene->previous_level);
    scene->previous_level = NULL;
}

static kith_status after_step(void *user)
{
    const kith_scene *scene = user;
    kith_status status = kith_level_after_step(user);
    for (int i = 0; status == KITH_OK && i < scene->observer_count; i++)
        if (scene->observers[i].after_step)
            status = scene->observers[i].after_step(scene->observers[i].user);
    return status;
}

static void destroy(void *user)
{
    kith_scene *scene = user;
    const kith_allocator *allocator = &scene->sim->allocator;
    for (int i = scene->observer_count; i-- > 0;)
        if (scene->observers[i].destroy) scene->observers[i].destroy(scene->observers[i].user);
    kith_level_destroy(scene->level);
    kith_arena_destroy(scene->request_arena);
    kith_free(allocator, scene->visits.items);
    kith_free(allocator, scene->nodes.items);
    kith_free(allocator, scene->node_of_slot.items);
    kith_free(allocator, scene->stale.items);
    kith_free(allocator, scene->chain.items);
    for (int i = 0; i < KITH_QUEUE_COUNT; i++) kith_free(allocator, scene->queues[i].items);
}

kith_status kith_add_scene(kith_sim *sim)
{
    if (kith_scene_of(sim)) return KITH_OK;
    kith_scene *scene = KITH_NEW(sim->arena, kith_scene, 1);
    if (!scene) return KITH_OUT_OF_MEMORY(&sim->report);
    kith_module module = {
        .section = "level",
        .user = scene,
        .save = kith_level_save,
        .begin_restore = kith_level_begin_restore,
        .abandon_restore = kith_level_abandon_restore,
        .stage = kith_level_stage,
        .replaced = replaced,
        .after_step = after_step,
        .destroy = destroy,
    };
    *scene = (kith_scene){
        .sim = sim, .module = kith_add_module(sim, &module), .first_free = KITH_NO_NODE};
    if (scene->module < 0)
        return KITH_FAIL(&sim->report, KITH_ERROR_LIMIT, NULL,
                         "the simulation has too many modules");
    sim->nodes = kith_scene_host(scene);
    return KITH_OK;
}
