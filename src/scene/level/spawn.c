#include "scene/level/spawn.h"

#include "core/base/text.h"
#include "core/reflect/value_reader.h"
#include "core/registry/state_reader.h"
#include "core/sim/plugin.h"
#include "scene/animation/animation.h"
#include "scene/graph/level_state.h"
#include "scene/graph/nodes.h"
#include "scene/level/naming.h"
#include "scene/level/properties.h"
#include "scene/level/redefine.h"

typedef struct marker_spawner {
    kith_scene *scene;
    const kith_level *level;
    kith_arena *arena;    // for one marker's state at a time
    kith_entity *spawned; // by marker; none for those that were seen before
    kith_links *links;
    int linking; // the marker whose links are being written
} marker_spawner;

// What the node adds to its entry's state: its name if it is adopted, and otherwise its place; and
// then its properties.
static bool node_state(const marker_spawner *spawner, const kith_marker *marker,
                       const kith_value *properties, kith_value *state)
{
    kith_map_builder map = kith_map_begin(spawner->arena, 2);
    if (!map.members) return false;
    if (marker->adopts) {
        *kith_map_add(&map, "nodeName") = kith_value_string(marker->label);
    } else {
        kith_converter converter = {.arena = spawner->arena};
        kith_transform place = kith_node_unscaled_world(spawner->scene, marker->node);
        if (!kith_encode(&converter, &kith_type_vec3, &place.position,
                         kith_map_add(&map, "position")) ||
            !kith_encode(&converter, &kith_type_quat, &place.rotation,
                         kith_map_add(&map, "rotation")))
            return false;
    }
    for (int i = 0; i < map.count; i++) map.members[i].value.origin = marker->entry->origin;
    kith_value added = kith_map_end(&map);
    return kith_merge_maps(spawner->arena, &marker->entry->state, &added, &added) &&
           kith_merge_maps(spawner->arena, &added, properties, state);
}

static kith_status spawn_marker(const marker_spawner *spawner, int index)
{
    kith_sim *sim = spawner->scene->sim;
    const kith_marker *marker = &spawner->level->markers[index];
    kith_value state = marker->entry->state;
    kith_arena_reset(spawner->arena);
    kith_path path = kith_path_root(kith_sim_report(sim), NULL, NULL);
    const kith_entry *entry;
    KITH_TRY(kith_require_entry(kith_registry_of(sim), &path, marker->entry->entity,
                                marker->entry->origin, &entry));
    if (marker->node >= 0) {
        kith_value properties;
        KITH_TRY(
            kith_marker_properties(spawner->scene, marker, entry, spawner->arena, &properties));
        if (!node_state(spawner, marker, &properties, &state))
            return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    }
    const kith_origin *outer = kith_push_origin(kith_sim_report(sim), marker->entry->origin);
    kith_status status =
        kith_spawn_entry(sim, entry, NULL, &state, spawner->links, &spawner->spawned[index]);
    kith_pop_origin(kith_sim_report(sim), outer);
    KITH_TRY(status);
    const char **id = &spawner->level->marker_ids[index];
    *id =
        kith_arena_string(spawner->level->arena, kith_entity_id(sim, spawner->spawned[index]).text);
    return *id ? KITH_OK : KITH_OUT_OF_MEMORY(kith_sim_report(sim));
}

// After a load, a level is taken to be the first if the simulation is named for it.
static bool runs_alone(const kith_scene *scene)
{
    return scene->changing_level ? !scene->previous_level
                                 : kith_streq(scene->level->name, kith_sim_name(scene->sim));
}

static kith_status find_near_node(const kith_scene *scene, int node, const kith_path *path,
                                  const char *name, const kith_origin *origin, kith_entity *entity)
{
    int marker;
    KITH_TRY(kith_find_marker(scene->level, node, path, name, origin, &marker));
    if (marker < 0) return kith_refuse_misspelled_marker(scene->level, path, name, origin);
    *entity = kith_linked_entity(scene, marker, path, origin);
    return KITH_OK;
}

// Links are written in the order of their markers, so the search for whose one is goes on from the
// last.
static kith_status find_for_marker(void *user, kith_entity from, const kith_path *path,
                                   const char *name, const kith_origin *origin, kith_entity *entity)
{
    marker_spawner *spawner = user;
    while (spawner->spawned[spawner->linking] != from) spawner->linking++;
    return find_near_node(spawner->scene, spawner->level->markers[spawner->linking].node, path,
                          name, origin, entity);
}

static kith_status find_for_global(void *scene, kith_entity from, const kith_path *path,
                                   const char *name, const kith_origin *origin, kith_entity *entity)
{
    (void)from;
    return find_near_node(scene, -1, path, name, origin, entity);
}

// A parent that is given by name comes too late for the spawn to check a socket against it.
static kith_status finish_marker(const marker_spawner *spawner, int index)
{
    kith_scene *scene = spawner->scene;
    const kith_marker *marker = &spawner->level->markers[index];
    kith_entity entity = spawner->spawned[index];
    if (marker->node >= 0) KITH_TRY(kith_link_properties(scene, entity, index));
    if (!kith_stored_parent(scene->sim, entity)) return KITH_OK;

    kith_report *report = kith_sim_report(scene->sim);
    kith_origin scene_file = {.file = spawner->level->model.path};
    kith_node_subject subject;
    kith_path path = kith_path_root(report, marker->entry->entity, NULL);
    bool from_node = marker->node >= 0 &&
                     kith_node_property(&spawner->level->model.nodes[marker->node], "socket");
    const kith_origin *outer =
        kith_push_origin(report, from_node ? &scene_file : marker->entry->origin);
    kith_status status =
        from_node ? kith_check_socket(scene, kith_node_path(&subject, report, marker->label),
                                      entity, NULL)
                  : kith_check_socket(scene, &path, entity, &marker->entry->state);
    kith_pop_origin(report, outer);
    return status;
}

static kith_status spawn_and_link(const marker_spawner *spawner)
{
    const kith_level *level = spawner->level;
    kith_scene *scene = spawner->scene;
    kith_status status = KITH_OK;
    for (int i = 0; i < level->marker_count; i++) {
        const kith_marker *marker = &level->markers[i];
        if (kith_marker_seen(kith_live_level_state(scene), i)) continue;
        kith_mark_seen(kith_live_level_state(scene), i);
        if (marker->alone && !runs_alone(scene)) continue;
        // The game may have adopted the node itself, before the level gave it a marker.
        if (marker->adopts && scene->nodes.items[marker->node].entity != KITH_NONE) continue;
        if (!kith_keep_going(kith_sim_report(scene->sim), &status, spawn_marker(spawner, i))) break;
    }
    status = kith_finish_links(scene->sim, spawner->links, status);
    if (!kith_keep_going(kith_sim_report(scene->sim), &status, status)) return status;
    for (int i = 0; i < level->marker_count; i++)
        if (spawner->spawned[i] != KITH_NONE &&
            !kith_keep_going(kith_sim_report(scene->sim), &status, finish_marker(spawner, i)))
            break;
    return status;
}

kith_status kith_level_spawn_markers(kith_scene *scene)
{
    if (scene->changing_level) kith_keep_carried_classes(scene->sim);
    const kith_allocator *allocator = kith_sim_allocator(scene->sim);
    marker_spawner spawner = {
        .scene = scene,
        .level = scene->level,
        .links = &(kith_links){.find = find_for_marker, .user = &spawner},
        .arena = kith_arena_create(allocator),
        .spawned = kith_allocate_zeroed(allocator,
                                        (size_t)scene->level->marker_count * sizeof(kith_entity)),
    };
    kith_status status =
        spawner.arena && spawner.spawned && (scene->changing_level || kith_recall_marker_ids(scene))
            ? spawn_and_link(&spawner)
            : KITH_OUT_OF_MEMORY(kith_sim_report(scene->sim));
    kith_arena_destroy(spawner.arena);
    kith_free(allocator, spawner.spawned);
    return status;
}

// Globals are set first, for `create` hooks to read, apart from those that may name a new entity.
kith_status kith_level_populate(kith_scene *scene)
{
    const kith_value *globals = kith_optional(&scene->level->document, "globals");
    KITH_TRY(kith_set_globals(scene->sim, globals, NULL));
    KITH_TRY(kith_level_spawn_markers(scene));
    return kith_set_globals(scene->sim, globals,
                            &(kith_links){.find = find_for_global, .user = scene});
}
