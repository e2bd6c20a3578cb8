// Plugs animation into a scene, and answers a game's questions about clips and bones.
#include "scene/animation/animation.h"

#include "scene/graph/nodes.h"

#include <kith/animation.h>
#include <kith/system.h>

static bool reserve(void *user, int capacity)
{
    kith_animation *animation = user;
    const kith_allocator *allocator = kith_sim_allocator(animation->sim);
    if (!KITH_RESERVE(allocator, &animation->nodes, capacity) ||
        !KITH_RESERVE(allocator, &animation->recheck, capacity))
        return false;
    while (animation->nodes.count < capacity)
        animation->nodes.items[animation->nodes.count++] = (kith_node_animation){0};
    return true;
}

// An entity that is carried to a new level gets a new node, and no `state_ready`.
static void added(void *user, int node)
{
    kith_animation *animation = user;
    if (!animation->scene->changing_level) return;
    kith_entity entity = animation->scene->nodes.items[node].entity;
    if (kith_pose_layout_of(animation, kith_archetype_of(animation->sim, entity))->any)
        kith_watch_node(animation, node);
}

// A node of the level outlasts its entity.
static void removed(void *user, int node)
{
    const kith_animation *animation = user;
    animation->scene->nodes.items[node].flags &= (uint16_t)~KITH_NODE_POSED;
}

static kith_status make_room_for_level(void *user, const kith_level *level)
{
    kith_animation *animation = user;
    const kith_allocator *allocator = kith_sim_allocator(animation->sim);
    bool room = true;
    for (int i = 0; room && i < level->model.node_count; i++) {
        const kith_mesh_rig *rig = level->model.nodes[i].rig;
        room = !rig || (KITH_RESERVE(allocator, &animation->palette, rig->joint_count) &&
                        KITH_RESERVE(allocator, &animation->weights, rig->target_count));
    }
    return room ? KITH_OK : KITH_OUT_OF_MEMORY(kith_sim_report(animation->sim));
}

static void level_changed(void *user)
{
    kith_forget_class_models(user, true);
    kith_free_clocks(user);
}

static void destroy(void *user)
{
    kith_animation *animation = user;
    kith_forget_class_models(animation, false);
    kith_free_clocks(animation);
    kith_free_pose_pages(animation);
    void *const blocks[] = {(void *)animation->models.items, animation->nodes.items,
                            animation->recheck.items,        animation->posed.items,
                            animation->palette.items,        animation->weights.items};
    for (int i = 0; i < KITH_COUNT_OF(blocks); i++)
        kith_free(kith_sim_allocator(animation->sim), blocks[i]);
}

kith_status kith_add_animation(kith_scene *scene)
{
    static const kith_scene_hooks hooks = {.reserve = reserve,
                                           .added = added,
                                           .removed = removed,
                                           .check_level = make_room_for_level,
                                           .level_changed = level_changed};
    kith_sim *sim = scene->sim;
    if (scene->animation) return KITH_OK;
    KITH_TRY(
        kith_register_schema(kith_registry_of(sim), &kith_animation_schema, kith_sim_report(sim)));
    kith_animation *animation = KITH_NEW(kith_sim_arena(sim), kith_animation, 1);
    if (!animation) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    animation->scene = scene;
    animation->sim = sim;
    kith_plugin plugin = {.name = "animation",
                          .user = animation,
                          .check_spawn = kith_check_animated_spawn,
                          .destroy = destroy,
                          .scene = &hooks,
                          .playback = &kith_animator_playback};
    kith_system system = {
        .name = KITH_SYSTEM_ANIMATION, .function = kith_run_clocks, .user = animation};
    KITH_TRY(kith_add_builtin_system(sim, KITH_PHASE_UPDATE, &system));
    kith_status status = kith_add_scene_plugin(scene, &plugin);
    if (status == KITH_OK) {
        scene->animation = animation;
    } else {
        kith_remove_system(sim, kith_run_clocks, animation);
        destroy(animation);
    }
    return status;
}

// `*path` points into `*id`.
static kith_status find_subject(kith_sim *sim, const char *call, kith_entity entity,
                                const char *name, kith_subject *subject, kith_path *path,
                                kith_id *id)
{
    kith_scene *scene = kith_scene_of(sim);
    if (!name || !*name) return KITH_MISUSE(sim, "%s needs a name", call);
    if (!kith_alive(sim, entity))
        return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_MISSING, NULL, "%s: the entity is gone",
                         call);
    *path = kith_entity_path(sim, entity, id);
    // A model is read again after a load or a change of level.
    kith_figure *figure;
    if (scene && kith_class_figure(scene->animation, kith_entry_of(sim, entity), &figure, NULL) ==
                     KITH_ERROR_MEMORY)
        return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    *subject =
        scene ? kith_subject_of(scene->animation, kith_node_of(scene, entity)) : (kith_subject){0};
    return KITH_OK;
}

kith_status kith_bone_matrix(kith_sim *sim, kith_entity entity, const char *bone, kith_mat4 *world)
{
    kith_subject subject;
    kith_path path;
    kith_id id;
    KITH_TRY(find_subject(sim, "kith_bone_matrix", entity, bone, &subject, &path, &id));
    int found = kith_find_bone(&subject, bone);
    if (found < 0) return kith_require_bone(&subject, &path, NULL, bone);

    kith_scene *scene = kith_scene_of(sim);
    int node = kith_node_of(scene, entity);
    *world = *kith_node_world(scene, subject.figure ? node : found);
    if (!subject.figure) return KITH_OK;
    kith_mat4 local = kith_bone_in_node(scene->animation, node, &subject, found);
    *world = kith_mat4_multiply(world, &local);
    return KITH_OK;
}

kith_status kith_clip_seconds(kith_sim *sim, kith_entity entity, const char *clip, float *seconds)
{
    kith_subject subject;
    kith_path path;
    kith_id id;
    KITH_TRY(find_subject(sim, "kith_clip_seconds", entity, clip, &subject, &path, &id));
    const kith_clip *found = kith_find_clip(&subject, clip);
    if (!found) return kith_require_clip(&subject, &path, NULL, clip);
    *seconds = found->seconds;
    return KITH_OK;
}
