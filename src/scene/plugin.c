// Joins the scene's folders into the plug-in that a simulation gets.
#include "scene/animation/animation.h"
#include "scene/graph/node_hooks.h"
#include "scene/level/save.h"
#include "scene/level/transition.h"
#include "scene/meshes/node_meshes.h"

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

static void tell_if_shown(void *scene, kith_entity entity)
{
    kith_tell_if_shown(scene, entity);
}

static void restored(void *user)
{
    kith_scene *scene = user;
    // The save may be of another playthrough, which gave the same IDs to other entities.
    for (int i = 0; scene->level && i < scene->level->marker_count; i++)
        scene->level->marker_ids[i] = NULL;
    kith_each_node_entity(scene->sim, tell_if_shown, scene);
}

static void destroy(void *user)
{
    kith_scene *scene = user;
    const kith_allocator *allocator = kith_sim_allocator(scene->sim);
    kith_level_destroy(scene->level);
    kith_arena_destroy(scene->request_arena);
    kith_free(allocator, scene->visits.items);
    kith_free(allocator, scene->nodes.items);
    kith_free(allocator, scene->node_of_slot.items);
    kith_free(allocator, scene->stale.items);
    kith_free(allocator, scene->queued.items);
    kith_free(allocator, (void *)scene->node_meshes.items);
    kith_free(allocator, scene->chain.items);
    for (int i = 0; i < KITH_QUEUE_COUNT; i++) kith_free(allocator, scene->queues[i].items);
}

kith_status kith_add_scene(kith_sim *sim)
{
    // If memory ran out in an earlier call, the scene may be there without its animation.
    if (kith_scene_of(sim)) return kith_add_animation(kith_scene_of(sim));
    kith_scene *scene = KITH_NEW(kith_sim_arena(sim), kith_scene, 1);
    if (!scene) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    kith_plugin plugin = {
        .name = "scene",
        .section = "level",
        .user = scene,
        .save = kith_level_save,
        .begin_restore = kith_level_begin_restore,
        .abandon_restore = kith_level_abandon_restore,
        .stage = kith_level_stage,
        .replaced = replaced,
        .restored = restored,
        .after_step = kith_level_after_step,
        .destroy = destroy,
        .nodes = &kith_scene_node_hooks,
    };
    *scene = (kith_scene){.sim = sim,
                          .plugin_number = kith_plugin_count(sim),
                          .unreported_moves = kith_unreported_moves(sim),
                          .first_free = KITH_NO_NODE};
    KITH_TRY(kith_add_plugin(sim, &plugin));
    scene->level_state = kith_plugin_state(sim, scene->plugin_number);
    return kith_add_animation(scene);
}

kith_status kith_add_meshes(kith_sim *sim, const kith_meshes_def *def)
{
    KITH_TRY(kith_check_between_steps(sim, "kith_add_meshes"));
    if (kith_node_meshes_of(sim))
        return def ? KITH_MISUSE(sim, "kith_add_meshes has been called already") : KITH_OK;
    const kith_meshes_def chosen = def ? *def : kith_default_meshes_def();
    KITH_TRY(kith_check_meshes_def(sim, &chosen));
    KITH_TRY(kith_add_scene(sim));
    return kith_start_meshes(sim, &chosen);
}

// Entering a level gives a simulation its scene.
static kith_status add_scene_for(kith_sim *sim, const kith_entering_def *entering)
{
    KITH_TRY(KITH_CHECK_DEF(kith_sim_report(sim), entering, entering));
    if (kith_scene_of(sim) && kith_scene_of(sim)->changing_level)
        return KITH_MISUSE(sim, "a level is asked for while one is being entered");
    return kith_add_scene(sim);
}

kith_status kith_enter_level(kith_sim *sim, kith_level *level, const kith_entering_def *entering)
{
    const kith_entering_def defaults = kith_default_entering_def();
    if (!entering) entering = &defaults;
    kith_status status = level ? kith_check_between_steps(sim, "kith_enter_level")
                               : KITH_MISUSE(sim, "kith_enter_level needs a level");
    if (status == KITH_OK) status = add_scene_for(sim, entering);
    if (status == KITH_OK) return kith_scene_enter(kith_scene_of(sim), level, entering);
    kith_level_destroy(level);
    return status;
}

kith_status kith_change_level(kith_sim *sim, const char *path, const kith_entering_def *entering)
{
    const kith_entering_def defaults = kith_default_entering_def();
    if (!entering) entering = &defaults;
    KITH_TRY(kith_check_may_change(sim, "kith_change_level"));
    KITH_TRY(add_scene_for(sim, entering));
    if (kith_in_step(sim)) return kith_scene_request_level(kith_scene_of(sim), path, entering);
    KITH_TRY(kith_check_between_steps(sim, "outside a step, kith_change_level"));
    return kith_scene_change_level(kith_scene_of(sim), path, entering);
}
