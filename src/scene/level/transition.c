// What can be checked is checked first. A checkpoint covers the rest, so that a level that fails
// halfway through leaves the old one running.
#include "scene/level/transition.h"

#include "core/base/handle.h"
#include "core/os/files.h"
#include "core/reflect/value_reader.h"
#include "core/sim/plugin.h"
#include "scene/animation/animation.h"
#include "scene/graph/level_state.h"
#include "scene/graph/node_hooks.h"
#include "scene/graph/nodes.h"
#include "scene/level/spawn.h"

#include <kith/builtin.kith.h>
#include <kith/query.h>

#include <stdlib.h>

typedef struct transition {
    kith_scene *scene;
    kith_level *level;
    const kith_entering_def *entering;
    KITH_ARRAY(kith_entity) carried; // with their descendants; sorted
    int arrival;
} transition;

kith_entering_def kith_default_entering_def(void)
{
    return (kith_entering_def){.abi = KITH_ABI};
}

static bool is_among(const kith_entity *sorted, int count, kith_entity entity)
{
    return count > 0 &&
           bsearch(&entity, sorted, (size_t)count, sizeof entity, kith_compare_entities);
}

static bool is_carried(const transition *change, kith_entity entity)
{
    return is_among(change->carried.items, change->carried.count, entity);
}

static void sort_carried(transition *change)
{
    kith_entity *items = change->carried.items;
    int count = change->carried.count;
    if (count > 1) qsort(items, (size_t)count, sizeof *items, kith_compare_entities);
    change->carried.count = 0;
    for (int i = 0; i < count; i++)
        if (i == 0 || items[i] != items[i - 1]) items[change->carried.count++] = items[i];
}

// One that was chosen itself lists its own descendants, so no entity is walked over twice.
static bool add_descendants(transition *change, int chosen_count, int root)
{
    const kith_scene *scene = change->scene;
    bool enter = true;
    for (int node = root; (node = kith_node_walk(scene, root, node, enter)) != KITH_NO_NODE;) {
        kith_entity entity = scene->nodes.items[node].entity;
        enter = (scene->nodes.items[node].flags & KITH_NODE_PARENTED) &&
                !is_among(change->carried.items, chosen_count, entity);
        if (enter && !KITH_PUSH(kith_sim_allocator(scene->sim), &change->carried, entity))
            return false;
    }
    return true;
}

static bool list_carried(transition *change)
{
    kith_sim *sim = change->scene->sim;
    for (int i = 0; i < change->entering->carry_count; i++) {
        kith_entity entity = change->entering->carry[i];
        if (kith_alive(sim, entity) &&
            !KITH_PUSH(kith_sim_allocator(sim), &change->carried, entity))
            return false;
    }
    sort_carried(change);
    for (int i = 0, chosen_count = change->carried.count; i < chosen_count; i++) {
        int node = kith_node_of(change->scene, change->carried.items[i]);
        if (node != KITH_NO_NODE && !add_descendants(change, chosen_count, node)) return false;
    }
    sort_carried(change);
    return true;
}

static kith_status check_carried(transition *change)
{
    kith_sim *sim = change->scene->sim;
    if (!list_carried(change)) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    for (int i = 0; i < change->carried.count; i++) {
        kith_entity entity = change->carried.items[i];
        int node = kith_node_of(change->scene, entity);
        if (node != KITH_NO_NODE && node < change->scene->level_node_count)
            return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_VALUE, NULL,
                             "%s %s cannot be carried: it adopted \"%s\", a node of the level that "
                             "is being left",
                             kith_entity_name(sim, entity), kith_entity_id(sim, entity).text,
                             kith_authored_node(change->scene, node)->name);
    }
    return KITH_OK;
}

static kith_status check(transition *change)
{
    kith_scene *scene = change->scene;
    kith_sim *sim = scene->sim;
    KITH_TRY(kith_level_prepare(scene, change->level));
    KITH_TRY(check_carried(change));
    if (change->entering->arrival) {
        kith_path path = kith_path_root(kith_sim_report(sim), "arrival", NULL);
        const char *name = change->entering->arrival;
        // A spawn marker is a good place to arrive, although it is disposed.
        change->arrival = kith_level_first_named(change->level, name);
        if (change->arrival < 0 || kith_level_namesakes(change->level, name) > 1)
            KITH_TRY(kith_level_require_node(change->level, &path, NULL, name, &change->arrival));
    }
    if (kith_scene_reserve(scene, change->level->model.node_count + change->carried.count, 0))
        return KITH_OK;
    return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
}

static kith_status despawn_the_rest(const transition *change)
{
    kith_sim *sim = change->scene->sim;
    for (int i = 0; i < change->carried.count; i++) {
        kith_entity entity = change->carried.items[i];
        if (!is_carried(change, kith_parent(sim, entity)) && kith_parent(sim, entity) != KITH_NONE)
            KITH_TRY(kith_set_parent_in_place(sim, entity, KITH_NONE));
    }
    // What `destroy` hooks spawn belongs to the old level too, and the walk reaches it.
    int budget = kith_entity_count(sim) + kith_event_limit(sim);
    for (kith_entity entity = kith_first(sim, NULL); entity;
         entity = kith_next(sim, NULL, entity)) {
        if (!is_carried(change, entity)) kith_despawn(sim, entity);
        if (budget-- == 0)
            return KITH_FAIL(
                kith_sim_report(sim), KITH_ERROR_LIMIT, NULL,
                "destroy hooks spawned more than the limit of %d entities as the level was left",
                kith_event_limit(sim));
    }
    return KITH_OK;
}

static kith_status move_to_arrival(const transition *change)
{
    kith_sim *sim = change->scene->sim;
    const float *target = kith_node_world(change->scene, change->arrival)->m + 12;
    kith_vec3 place = {target[0], target[1], target[2]};
    kith_entity leader = KITH_NONE;
    for (int i = 0; leader == KITH_NONE && i < change->entering->carry_count; i++)
        if (kith_entity_node(sim, change->entering->carry[i])) leader = change->entering->carry[i];
    kith_vec3 start = kith_world_position(sim, leader);

    for (int i = 0; i < change->carried.count; i++) {
        kith_entity entity = change->carried.items[i];
        if (!kith_entity_node(sim, entity) || kith_parent(sim, entity) != KITH_NONE) continue;
        kith_vec3 position =
            kith_vec3_add(place, kith_vec3_subtract(kith_world_position(sim, entity), start));
        KITH_TRY(kith_set_field(sim, entity, KITH_FIELD_POSITION, &position));
    }
    return KITH_OK;
}

static bool hears_arrival(const kith_sim *sim, kith_entity entity)
{
    const kith_composition *composition = kith_composition_of(sim, entity);
    for (int i = 0; i < composition->part_count; i++)
        for (const kith_behavior *part = composition->parts[i]; part; part = part->base)
            for (int j = 0; j < part->handler_count; j++)
                if (part->handlers[j].event == &kith_arrived_type) return true;
    return false;
}

// A waiting event is state, so a game that has no use for this one is sent none.
static kith_status announce_arrival(const transition *change)
{
    kith_sim *sim = change->scene->sim;
    const kith_level *left = change->scene->previous_level;
    const kith_arrived_event arrival = {change->level->name, left ? left->name : ""};
    for (int i = 0; i < change->carried.count; i++) {
        kith_entity entity = change->carried.items[i];
        if (kith_alive(sim, entity) && hears_arrival(sim, entity))
            KITH_TRY(
                kith_emit(sim, &(kith_event){&kith_arrived_type, KITH_NONE, entity, &arrival}));
    }
    return KITH_OK;
}

// A program with a loop of its own reads the first level's 2D scene itself, and no other.
static void warn_of_late_arcade(const kith_scene *scene)
{
    const kith_value *arcade = kith_optional(&scene->level->document, "arcade");
    if (arcade && scene->previous_level && !kith_plugin_user(scene->sim, KITH_ARCADE_LEVELS))
        kith_warn(
            kith_sim_report(scene->sim), KITH_ERROR_UNSUPPORTED, arcade->origin,
            "arcade: only kith_main reads it in a later level; in a loop of your own, keep 2D "
            "stages as layouts of the first level, and call kith_arcade_populate");
}

static kith_status perform(const transition *change)
{
    kith_scene *scene = change->scene;
    KITH_TRY(despawn_the_rest(change));
    if (!kith_level_state_reset(kith_live_level_state(scene), change->level))
        return KITH_OUT_OF_MEMORY(kith_sim_report(scene->sim));
    scene->next_level = change->level;
    kith_scene_rebuild(scene);
    KITH_TRY(kith_check_class_models(scene, scene->registry_mark.entries,
                                     kith_registry_of(scene->sim)->entries.count));
    if (change->arrival >= 0) KITH_TRY(move_to_arrival(change));
    if (change->entering->restoring) return KITH_OK;
    warn_of_late_arcade(scene);
    KITH_TRY(kith_level_populate(scene));
    KITH_EACH_SCENE_HOOK (scene->sim, plugin, populate) {
        KITH_TRY(plugin->scene->populate(plugin->user));
    }
    return announce_arrival(change);
}

// The live store had room for the checkpoint's contents a moment ago, so this cannot fail.
static void undo(const transition *change, kith_checkpoint *before)
{
    kith_scene *scene = change->scene;
    if (scene->level == change->level) {
        scene->next_level = scene->previous_level;
        scene->leaving_all_levels = scene->previous_level == NULL;
    }
    kith_status status = kith_rollback(before);
    KITH_ASSERT(status == KITH_OK);
    (void)status;
    scene->previous_level = NULL;
}

static kith_status enter(transition *change)
{
    kith_scene *scene = change->scene;
    KITH_TRY(check(change));
    kith_checkpoint *before = kith_checkpoint_create(scene->sim);
    kith_status status = before ? kith_checkpoint_take(before) : KITH_ERROR_MEMORY;
    if (status == KITH_OK && (status = perform(change)) != KITH_OK) undo(change, before);
    kith_checkpoint_destroy(before);
    KITH_TRY(status);

    kith_drop_checkpoints(scene->sim);
    kith_level_destroy(scene->previous_level);
    scene->previous_level = NULL;
    return KITH_OK;
}

kith_status kith_scene_enter(kith_scene *scene, kith_level *level,
                             const kith_entering_def *entering)
{
    KITH_ASSERT(!scene->changing_level && !scene->next_level);
    transition change = {.scene = scene, .level = level, .entering = entering, .arrival = -1};
    scene->changing_level = true;
    kith_mark_definitions(scene);
    kith_status status = enter(&change);
    if (status != KITH_OK) {
        kith_undo_definitions(scene);
        kith_level_destroy(level);
    }
    scene->changing_level = false;
    kith_free(kith_sim_allocator(scene->sim), change.carried.items);
    return status;
}

kith_status kith_level_read_named(kith_scene *scene, const char *name, const kith_origin *origin,
                                  kith_level **level)
{
    kith_sim *sim = scene->sim;
    const kith_level *present = scene->level;
    const char *path = name;
    *level = NULL;
    kith_arena_reset(kith_sim_scratch(sim));
    if (present)
        KITH_TRY(kith_resolve_asset(kith_sim_scratch(sim), present->asset_root, present->folder,
                                    name, origin, &path, kith_sim_report(sim)));
    *level = kith_level_read(path, present ? present->asset_root : NULL, kith_sim_allocator(sim),
                             kith_sim_report(sim));
    return *level ? KITH_OK : kith_sim_report(sim)->last_error.code;
}

kith_status kith_scene_change_level(kith_scene *scene, const char *path,
                                    const kith_entering_def *entering)
{
    kith_level *level;
    KITH_TRY(kith_level_read_named(scene, path, NULL, &level));
    return kith_scene_enter(scene, level, entering);
}

kith_status kith_scene_request_level(kith_scene *scene, const char *path,
                                     const kith_entering_def *entering)
{
    if (scene->requested_path) return KITH_OK;
    if (!scene->request_arena)
        scene->request_arena = kith_arena_create(kith_sim_allocator(scene->sim));
    kith_arena *arena = scene->request_arena;
    if (!arena) return KITH_OUT_OF_MEMORY(kith_sim_report(scene->sim));
    kith_arena_reset(arena);

    scene->request = *entering;
    scene->request.carry = kith_arena_copy(arena, entering->carry,
                                           (size_t)entering->carry_count * sizeof(kith_entity));
    if (entering->arrival) scene->request.arrival = kith_arena_string(arena, entering->arrival);
    if (scene->request.carry && (scene->request.arrival || !entering->arrival))
        scene->requested_path = kith_arena_string(arena, path);
    return scene->requested_path ? KITH_OK : KITH_OUT_OF_MEMORY(kith_sim_report(scene->sim));
}

kith_status kith_level_after_step(void *user)
{
    kith_scene *scene = user;
    const char *path = scene->requested_path;
    scene->requested_path = NULL;
    if (!path || kith_hold_transition(scene->sim)) return KITH_OK;
    return kith_scene_change_level(scene, path, &scene->request);
}

kith_status kith_spawn_new_markers(kith_sim *sim)
{
    KITH_TRY(kith_check_between_steps(sim, "kith_spawn_new_markers"));
    if (!kith_current_level(sim)) return KITH_MISUSE(sim, "kith_spawn_new_markers needs a level");
    kith_checkpoint *before = kith_checkpoint_create(sim);
    kith_status status = before ? kith_checkpoint_take(before) : KITH_ERROR_MEMORY;
    if (status == KITH_OK && (status = kith_level_spawn_markers(kith_scene_of(sim))) != KITH_OK)
        kith_rollback(before);
    kith_checkpoint_destroy(before);
    return status;
}
