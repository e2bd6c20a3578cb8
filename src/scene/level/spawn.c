#include "scene/level/spawn.h"

#include "core/base/text.h"
#include "core/registry/state_reader.h"
#include "core/sim/plugin.h"
#include "scene/graph/level_state.h"
#include "scene/graph/nodes.h"

#include <stdio.h>

typedef struct marker_spawner {
    kith_scene *scene;
    const kith_level *level;
    kith_arena *arena;    // for one marker's state at a time
    kith_entity *spawned; // by marker; none for those that were seen before
    kith_links *links;
} marker_spawner;

// What the node adds to its entry's state: its name if it is adopted, and otherwise its place.
static bool node_state(const marker_spawner *spawner, const kith_marker *marker, kith_value *state)
{
    const kith_model_node *node = &spawner->level->model.nodes[marker->node];
    kith_map_builder map = kith_map_begin(spawner->arena, 2);
    if (!map.members) return false;
    if (marker->adopts) {
        *kith_map_add(&map, "nodeName") = kith_value_string(node->name);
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
    return kith_merge_maps(spawner->arena, &marker->entry->state, &added, state);
}

static kith_status spawn_marker(const marker_spawner *spawner, int index)
{
    kith_sim *sim = spawner->scene->sim;
    const kith_marker *marker = &spawner->level->markers[index];
    kith_value state = marker->entry->state;
    kith_arena_reset(spawner->arena);
    if (marker->node >= 0 && !node_state(spawner, marker, &state))
        return KITH_OUT_OF_MEMORY(kith_sim_report(sim));

    kith_path path = kith_path_root(kith_sim_report(sim), NULL, NULL);
    const kith_entry *entry;
    KITH_TRY(kith_require_entry(kith_registry_of(sim), &path, marker->entry->entity,
                                marker->entry->origin, &entry));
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

// Blender writes a property that points at an object as {name, type}.
static const char *linked_name(const kith_value *property)
{
    const kith_value *name = kith_value_find(property, "name");
    bool is_link = name && name->kind == KITH_VALUE_STRING && property->count == 2 &&
                   kith_value_find(property, "type");
    return is_link ? name->as.string : NULL;
}

static kith_status link_property(const marker_spawner *spawner, int index,
                                 const kith_member *property)
{
    const kith_level *level = spawner->level;
    kith_sim *sim = spawner->scene->sim;
    kith_entity entity = spawner->spawned[index];
    const char *name = linked_name(&property->value);
    const kith_value object = kith_value_string("Object");
    if (!name || !kith_alive(sim, entity)) return KITH_OK;

    char quoted[128];
    snprintf(quoted, sizeof quoted, "\"%.96s\"",
             level->model.nodes[level->markers[index].node].name);
    kith_origin origin = {.file = level->model.path};
    kith_path root = kith_path_root(kith_sim_report(sim), "node", quoted);
    kith_path path = kith_path_key(&root, property->key);
    int node = kith_level_first_named(level, name);
    if (node >= 0 && level->nodes[node].namesakes > 1)
        return kith_level_require_node(level, &path, &origin, name, &node);
    if (node < 0 || level->nodes[node].marker < 0) {
        if (kith_value_equal(kith_value_find(&property->value, "type"), &object))
            KITH_WARN_AT(&path, KITH_ERROR_UNKNOWN, &origin,
                         "it points at \"%s\", which has no marker, so it links to no entity",
                         name);
        return KITH_OK;
    }

    kith_entity target = spawner->spawned[level->nodes[node].marker];
    if (target == KITH_NONE) target = spawner->scene->nodes.items[node].entity;
    if (!kith_alive(sim, target)) return KITH_OK;
    kith_id id = kith_entity_id(sim, target);
    const kith_origin *outer = kith_push_origin(kith_sim_report(sim), &origin);
    kith_status status = kith_streq(property->key, "parentID")
                             ? kith_set_parent_in_place(sim, entity, target)
                             : kith_set(sim, entity, property->key, kith_value_string(id.text));
    kith_pop_origin(kith_sim_report(sim), outer);
    return status;
}

static kith_status link_marker(const marker_spawner *spawner, int index)
{
    const kith_model_node *node = &spawner->level->model.nodes[spawner->level->markers[index].node];
    const kith_value *sources[] = {node->mesh ? &node->mesh->extras : NULL, &node->extras};
    for (int i = 0; i < KITH_COUNT_OF(sources); i++)
        for (int j = 0; sources[i] && sources[i]->kind == KITH_VALUE_MAP && j < sources[i]->count;
             j++)
            KITH_TRY(link_property(spawner, index, &sources[i]->as.members[j]));
    return KITH_OK;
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
        if (spawner->spawned[i] != KITH_NONE && level->markers[i].node >= 0 &&
            !kith_keep_going(kith_sim_report(scene->sim), &status, link_marker(spawner, i)))
            break;
    return status;
}

kith_status kith_level_spawn_markers(kith_scene *scene)
{
    const kith_allocator *allocator = kith_sim_allocator(scene->sim);
    marker_spawner spawner = {
        .scene = scene,
        .level = scene->level,
        .links = &(kith_links){0},
        .arena = kith_arena_create(allocator),
        .spawned = kith_allocate_zeroed(allocator,
                                        (size_t)scene->level->marker_count * sizeof(kith_entity)),
    };
    kith_status status = spawner.arena && spawner.spawned
                             ? spawn_and_link(&spawner)
                             : KITH_OUT_OF_MEMORY(kith_sim_report(scene->sim));
    kith_arena_destroy(spawner.arena);
    kith_free(allocator, spawner.spawned);
    return status;
}
