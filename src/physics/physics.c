// Creating and destroying a simulation's physics, and the order of a physics step.
#include "core/reflect/value_reader.h"
#include "physics/world.h"

#include <kith/system.h>

static const char plugin_name[] = "physics";

kith_physics *kith_physics_of(const kith_sim *sim)
{
    return kith_plugin_user(sim, plugin_name);
}

static void warn_of_resting_bodies(kith_sim *sim, const kith_level *level)
{
    if (kith_first_warning(sim, kith_hash_text(level->path, 0x70687973)))
        kith_warn(kith_sim_report(sim), KITH_ERROR_MISSING, &(kith_origin){.file = level->path},
                  "the level has bodies, but they will not move without \"physics: true\"");
}

// The level's "physics" key. With no level, bodies move under the usual gravity.
static kith_status read_settings(const kith_level *level, kith_report *report,
                                 kith_physics_settings *settings)
{
    static const char *const keys[] = {"gravity", NULL};
    *settings = (kith_physics_settings){.enabled = !level, .gravity = {0, -9.81F, 0}};
    const kith_value *value = level ? kith_optional(&level->document, "physics") : NULL;
    if (!value) return KITH_OK;
    kith_path root = kith_path_root(report, NULL, NULL);
    kith_path path = kith_path_key(&root, "physics");
    if (value->kind != KITH_VALUE_MAP) return kith_read_bool(&path, value, &settings->enabled);

    settings->enabled = true;
    KITH_TRY(kith_expect_keys(&path, value, keys));
    const kith_value *gravity = kith_optional(value, "gravity");
    kith_path inner = kith_path_key(&path, "gravity");
    return gravity ? kith_decode(&(kith_converter){0}, &inner, &kith_type_vec3, gravity,
                                 &settings->gravity)
                   : KITH_OK;
}

static kith_status check_level(void *user, const kith_level *level)
{
    const kith_physics *physics = user;
    kith_physics_settings settings;
    KITH_TRY(read_settings(level, kith_sim_report(physics->sim), &settings));
    return kith_check_scenery(level, kith_sim_report(physics->sim));
}

static kith_buffer *state_of(const kith_physics *physics)
{
    return kith_plugin_state(physics->sim, physics->carried.plugin_number);
}

static void simulate(kith_physics *physics)
{
    static void (*const stages[])(kith_physics *) = {
        kith_load_joints,   kith_load_bodies,    kith_find_grounds,    kith_find_contacts,
        kith_index_records, kith_solve_islands,  kith_stop_tunnelling, kith_finish_moves,
        kith_store_bodies,  kith_store_joints,   kith_move_characters, kith_find_overlaps,
        kith_store_carried, kith_report_touches, kith_prune_active};
    physics->stepping = true;
    kith_sync_for_step(physics);
    for (int i = 0; i < KITH_COUNT_OF(stages) && !physics->failed; i++) stages[i](physics);
    physics->stepping = false;
    // Later queries must see what the fields hold, as they would after a load.
    physics->synced_moment = -1;
}

static void run_phase(void *user, kith_sim *sim)
{
    kith_physics *physics = user;
    physics->contacts.count = 0;
    bool any = kith_first(sim, &(kith_query){.behavior = &kith_Body_behavior}) ||
               kith_first(sim, &(kith_query){.behavior = &kith_Character_behavior});
    if (!any && state_of(physics)->size > 0) {
        kith_buffer_clear(state_of(physics));
        kith_settle_plugin_state(sim, physics->carried.plugin_number, 0);
    } else if (any && !physics->settings.enabled) {
        warn_of_resting_bodies(sim, physics->scene->level);
    }
    // Colliders that nothing simulates can still be moved and queried.
    if (any && physics->settings.enabled)
        simulate(physics);
    else if (physics->history_length > 0)
        kith_sync_for_query(physics);
    else
        return;
    if (!physics->failed) kith_record_history(physics);
    if (!physics->failed) return;
    physics->contacts.count = 0;
    kith_fail_step(sim, KITH_OUT_OF_MEMORY(kith_sim_report(sim)));
}

// The meshes that shapes point at are about to be freed.
static void level_changed(void *user)
{
    kith_physics *physics = user;
    const kith_level *level = physics->scene->level;
    kith_clear_objects(physics);
    kith_clear_geometry(physics);
    (void)read_settings(level, NULL, &physics->settings);
    physics->level_hash = kith_hash_bytes(&physics->settings.gravity, sizeof(kith_vec3),
                                          level ? kith_hash_text(level->name, 0) : 0);
}

static void node_changed_hands(void *user, int node)
{
    const kith_physics *physics = user;
    kith_node_enqueue_on(physics->scene, node, KITH_QUEUE_COLLIDERS);
}

static void replaced(void *user)
{
    kith_physics *physics = user;
    const uint32_t *slots;
    int count;
    if (!kith_rolled_back_slots(physics->sim, physics->scene->plugin_number, &slots, &count))
        kith_invalidate_hierarchy(physics);
    physics->synced_moment = -1;
    physics->history_step = kith_step_count(physics->sim) - 1;
}

static void restored(void *user)
{
    kith_forget_history(user);
}

static void step_entity(void *user, kith_entity entity)
{
    kith_sim *sim = ((const kith_physics *)user)->sim;
    if (kith_Character_of(sim, entity, NULL) && kith_enabled(sim, entity))
        (void)kith_move_character(sim, entity);
}

static void hold_entity(void *user, kith_entity entity, bool held)
{
    kith_object *object = kith_object_of(user, entity);
    if (object) object->held = held;
}

static kith_status save(void *user, kith_arena *arena, kith_value *section)
{
    const kith_physics *physics = user;
    return kith_save_carried(physics->sim, state_of(physics), arena, section);
}

static kith_status stage(void *user, const kith_path *path, const kith_value *section,
                         const kith_value *snapshot, kith_staging *staging)
{
    (void)snapshot;
    const kith_physics *physics = user;
    return kith_load_carried(path, section,
                             kith_staged_state(staging, physics->carried.plugin_number));
}

static void destroy(void *user)
{
    kith_physics *physics = user;
    const kith_allocator *allocator = physics->allocator;
    kith_clear_objects(physics);
    kith_clear_geometry(physics);
    for (int i = 0; i < physics->searches.count; i++) {
        kith_free(allocator, (void *)physics->searches.items[i].candidates.items);
        kith_free(allocator, physics->searches.items[i].pieces.items);
        kith_free(allocator, physics->searches.items[i].contacts.items);
    }
    for (int i = 0; i < physics->groups.count; i++) {
        kith_free_group(allocator, &physics->groups.items[i].solver);
        kith_free(allocator, (void *)physics->groups.items[i].objects.items);
        kith_free(allocator, (void *)physics->groups.items[i].contacts.items);
    }
    void *const blocks[] = {physics->slots.items,
                            (void *)physics->of_node.items,
                            (void *)physics->objects.items,
                            physics->nodes.items,
                            (void *)physics->unused_models.items,
                            physics->dependencies.items,
                            (void *)physics->dirty.items,
                            (void *)physics->active.items,
                            (void *)physics->touched.items,
                            (void *)physics->stale_lists.items,
                            (void *)physics->owned_scenery.items,
                            (void *)physics->children.items,
                            (void *)physics->characters.items,
                            physics->entities.items,
                            (void *)physics->colliders.items,
                            (void *)physics->geometry.items,
                            (void *)physics->awake.items,
                            (void *)physics->moved.items,
                            physics->searches.items,
                            (void *)physics->contacts.items,
                            physics->joints.items,
                            physics->islands.items,
                            physics->groups.items,
                            physics->touches.items,
                            physics->partners.items,
                            physics->carried.departed.items,
                            physics->carried.woken.items};
    for (int i = 0; i < KITH_COUNT_OF(blocks); i++) kith_free(allocator, blocks[i]);
    kith_bvh_free(allocator, &physics->tree);
    kith_bvh_free(allocator, &physics->trigger_tree);
    kith_index_free(allocator, &physics->geometry_index);
    kith_index_free(allocator, &physics->carried.by_owner);
    kith_index_free(allocator, &physics->carried.by_pair);
    kith_index_free(allocator, &physics->carried.sleepers);
    kith_index_free(allocator, &physics->carried.scenery);
}

kith_status kith_add_physics(kith_sim *sim)
{
    KITH_TRY(kith_add_scene(sim));
    if (kith_physics_of(sim)) return KITH_OK;
    KITH_TRY(
        kith_register_schema(kith_registry_of(sim), &kith_physics_schema, kith_sim_report(sim)));
    kith_physics *physics = KITH_NEW(kith_sim_arena(sim), kith_physics, 1);
    if (!physics) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    *physics = (kith_physics){.sim = sim,
                              .scene = kith_scene_of(sim),
                              .allocator = kith_sim_allocator(sim),
                              .synced_moment = -1,
                              .carried.plugin_number = kith_plugin_count(sim)};
    level_changed(physics);

    KITH_TRY(kith_add_builtin_system(
        sim, KITH_PHASE_PHYSICS,
        &(kith_system){.name = KITH_SYSTEM_PHYSICS, .function = run_phase, .user = physics}));
    static const kith_scene_hooks hooks = {.added = node_changed_hands,
                                           .removed = node_changed_hands,
                                           .check_level = check_level,
                                           .level_changed = level_changed};
    kith_plugin plugin = {.name = plugin_name,
                          .user = physics,
                          .section = plugin_name,
                          .save = save,
                          .stage = stage,
                          .replaced = replaced,
                          .restored = restored,
                          .around_runs = kith_freeze_for_runs,
                          .step_entity = step_entity,
                          .hold_entity = hold_entity,
                          .destroy = destroy,
                          .scene = &hooks};
    kith_status status = kith_add_scene_plugin(physics->scene, &plugin);
    if (status != KITH_OK) kith_remove_system(sim, run_phase, physics);
    return status;
}
