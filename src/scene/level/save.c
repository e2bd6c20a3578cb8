#include "scene/level/save.h"

#include "core/base/text.h"
#include "core/reflect/value_reader.h"
#include "scene/graph/level_state.h"
#include "scene/graph/restore_check.h"
#include "scene/level/saved_names.h"
#include "scene/level/spawn.h"
#include "scene/level/transition.h"

#include <stdio.h>

static bool put_text(kith_arena *arena, const char *text, kith_value *value)
{
    return kith_encode(&(kith_converter){.arena = arena}, &kith_type_str, &text, value);
}

static bool put_name_and_file(kith_arena *arena, const char *name, const char *file,
                              kith_map_builder *map)
{
    return map->members && put_text(arena, name, kith_map_add(map, "name")) &&
           put_text(arena, file, kith_map_add(map, "file"));
}

// The other levels whose definitions a carried entity, or a later spawn, may need.
static bool put_earlier(const kith_scene *scene, kith_arena *arena, kith_value *list)
{
    kith_value *items = KITH_NEW(arena, kith_value, scene->visits.count);
    *list = kith_value_list(items, 0);
    for (int i = 0; items && i < scene->visits.count; i++) {
        const kith_visited_level *visit = &scene->visits.items[i];
        if (kith_streq(visit->name, scene->level->name) || visit->first_entry == visit->end_entry)
            continue;
        kith_map_builder map = kith_map_begin(arena, 2);
        if (!put_name_and_file(arena, visit->name, visit->file, &map)) return false;
        items[list->count++] = kith_map_end(&map);
    }
    return items != NULL;
}

static bool put_left_nodes(const kith_scene *scene, kith_arena *arena, kith_value *list)
{
    const kith_buffer *state = kith_live_level_state(scene);
    kith_converter converter = {.arena = arena};
    int count = kith_left_node_count(state, scene->level);
    kith_value *items = KITH_NEW(arena, kith_value, count);
    *list = kith_value_list(items, count);
    for (int i = 0; items && i < count; i++) {
        int node = kith_left_node_at(state, scene->level, i);
        const kith_model_node *authored = kith_authored_node(scene, node);
        kith_rest_pose resting = kith_node_rest_pose(scene, node);
        kith_map_builder map = kith_map_begin(arena, 4);
        char path[KITH_NODE_PATH_SIZE];
        if (!map.members ||
            !put_text(arena, kith_level_node_name(scene->level, node, path),
                      kith_map_add(&map, "name")) ||
            !kith_encode(&converter, &kith_type_vec3, &resting.local.position,
                         kith_map_add(&map, "position")) ||
            !kith_encode(&converter, &kith_type_quat, &resting.local.rotation,
                         kith_map_add(&map, "rotation")))
            return false;
        *kith_map_add(&map, "detached") = kith_value_bool(resting.parent != authored->parent);
        items[i] = kith_map_end(&map);
    }
    return items != NULL;
}

static bool put_markers(const kith_scene *scene, kith_arena *arena, kith_value *list)
{
    const kith_level *level = scene->level;
    kith_value *items = KITH_NEW(arena, kith_value, level->marker_count);
    *list = kith_value_list(items, 0);
    for (int i = 0; items && i < level->marker_count; i++)
        if (kith_marker_seen(kith_live_level_state(scene), i) &&
            !put_text(arena, level->markers[i].label, &items[list->count++]))
            return false;
    return items != NULL;
}

kith_status kith_level_save(void *user, kith_arena *arena, kith_value *section)
{
    kith_scene *scene = user;
    if (!scene->level) return KITH_OK;
    kith_map_builder map = kith_map_begin(arena, 6);
    kith_value parents;
    if (!put_name_and_file(arena, scene->level->name, scene->level->file, &map) ||
        !put_earlier(scene, arena, kith_map_add(&map, "earlier")) ||
        !put_left_nodes(scene, arena, kith_map_add(&map, "nodes")) ||
        !put_markers(scene, arena, kith_map_add(&map, "markers")) ||
        !kith_put_parents(scene, arena, &parents))
        return KITH_OUT_OF_MEMORY(kith_sim_report(scene->sim));
    if (parents.count > 0) *kith_map_add(&map, "parents") = parents;
    *section = kith_map_end(&map);
    return KITH_OK;
}

static kith_status read_saved_level(kith_scene *scene, const kith_path *path,
                                    const kith_value *saved, const char *name, kith_level **level)
{
    const char *file;
    KITH_TRY(kith_require_str(path, saved, "file", &file));
    const kith_origin *origin = kith_value_find(saved, "file")->origin;
    KITH_TRY(kith_level_read_named(scene, file, origin, level));
    if (kith_streq((*level)->name, name)) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_VALUE, origin,
                        "the save needs the level \"%s\", but %s is \"%s\"", name, (*level)->path,
                        (*level)->name);
}

static kith_status define_earlier(kith_scene *scene, const kith_path *path, const kith_value *saved)
{
    static const char *const keys[] = {"name", "file", NULL};
    const char *name;
    KITH_TRY(kith_expect_keys(path, saved, keys));
    KITH_TRY(kith_require_str(path, saved, "name", &name));
    for (int i = 0; i < scene->visits.count; i++)
        if (kith_streq(scene->visits.items[i].name, name)) return KITH_OK;
    kith_level *level = NULL;
    kith_status status = read_saved_level(scene, path, saved, name, &level);
    if (status == KITH_OK) status = kith_level_define(scene, level);
    kith_level_destroy(level);
    return status;
}

// A save in another level is followed there only if it is of the same game.
static kith_status check_belongs(const kith_scene *scene, const kith_path *path,
                                 const kith_value *section, const kith_value *snapshot,
                                 const char *name)
{
    const char *simulation = kith_sim_name(scene->sim);
    KITH_TRY(kith_optional_str(path->parent, snapshot, "simulation", &simulation));
    if (!scene->level)
        return KITH_FAIL_AT(path, KITH_ERROR_MISSING, section->origin,
                            "the save is of the level \"%s\"; enter a level before loading it",
                            name);
    if (kith_streq(simulation, kith_sim_name(scene->sim)) || kith_streq(name, scene->level->name))
        return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_VALUE, section->origin,
                        "the save is of the level \"%s\", not of \"%s\"", name, scene->level->name);
}

kith_status kith_level_begin_restore(void *user, const kith_path *path, const kith_value *section,
                                     const kith_value *snapshot)
{
    static const char *const keys[] = {"name",    "file",    "earlier", "nodes",
                                       "markers", "parents", NULL};
    kith_scene *scene = user;
    scene->restoring = true;
    kith_mark_definitions(scene);
    if (!section) return KITH_OK;
    const char *name;
    kith_value earlier;
    KITH_TRY(kith_expect_keys(path, section, keys));
    KITH_TRY(kith_require_str(path, section, "name", &name));
    KITH_TRY(kith_optional_list(path, section, "earlier", &earlier));
    KITH_TRY(check_belongs(scene, path, section, snapshot, name));

    kith_path list = kith_path_key(path, "earlier");
    for (int i = 0; i < earlier.count; i++) {
        kith_path item = kith_path_index(&list, i);
        KITH_TRY(define_earlier(scene, &item, &earlier.as.items[i]));
    }
    if (kith_streq(name, scene->level->name)) return KITH_OK;
    KITH_TRY(read_saved_level(scene, path, section, name, &scene->next_level));
    return kith_level_prepare(scene, scene->next_level);
}

void kith_level_abandon_restore(void *user)
{
    kith_scene *scene = user;
    if (!scene->restoring) return;
    scene->restoring = false;
    kith_undo_definitions(scene);
    kith_level_destroy(scene->next_level);
    scene->next_level = NULL;
}

static kith_status stage_left_node(const kith_path *path, const kith_value *saved,
                                   const kith_saved_names *names, kith_buffer *state)
{
    static const char *const keys[] = {"name", "position", "rotation", "detached", NULL};
    const kith_level *level = names->level;
    const char *name;
    bool detached = false;
    KITH_TRY(kith_expect_keys(path, saved, keys));
    KITH_TRY(kith_require_str(path, saved, "name", &name));
    KITH_TRY(kith_optional_bool(path, saved, "detached", &detached));
    int node = kith_saved_node(names, path, name);
    if (node < 0 || level->nodes[node].disposed) {
        KITH_WARN_AT(path, KITH_ERROR_UNKNOWN, saved->origin,
                     "the level no longer has the node \"%s\", so where it was left is forgotten",
                     name);
        return KITH_OK;
    }

    kith_transform place = level->model.nodes[node].local;
    const kith_converter converter = {0};
    const kith_value *position = kith_optional(saved, "position");
    const kith_value *rotation = kith_optional(saved, "rotation");
    kith_path inner = kith_path_key(path, "position");
    if (position)
        KITH_TRY(kith_decode(&converter, &inner, &kith_type_vec3, position, &place.position));
    inner = kith_path_key(path, "rotation");
    if (rotation)
        KITH_TRY(kith_decode(&converter, &inner, &kith_type_quat, rotation, &place.rotation));
    kith_leave_node(state, level, node, place.position, place.rotation, detached);
    return KITH_OK;
}

// The labels of the markers that a save has seen.
typedef struct seen_labels {
    kith_value list;
    kith_index index;
    int *unclaimed; // for the first of equal labels: how many of them have found no marker yet
} seen_labels;

// Its number, or -1.
static int find_label(const seen_labels *seen, const char *label)
{
    kith_path quiet = kith_path_root(NULL, NULL, NULL);
    const char *listed;
    for (kith_probe probe = kith_probe_for(&seen->index, kith_hash_text(label, 0));
         kith_probe_next(&probe);)
        if (kith_read_str(&quiet, &seen->list.as.items[probe.number], &listed) == KITH_OK &&
            kith_streq(listed, label))
            return (int)probe.number;
    return -1;
}

// A marker's label changes as namesakes come and go, so each of these is a way to know it, from the
// surest to the least sure.
typedef enum label_rule { BY_PARENT, BY_LABEL, BY_PATH, AS_ROOT, BY_COUNT, RULE_COUNT } label_rule;

static int label_by_rule(const seen_labels *seen, const kith_saved_names *names,
                         const kith_marker *marker, label_rule rule)
{
    const kith_level *level = names->level;
    if (marker->node < 0 && rule != BY_LABEL) return -1;
    const char *name = marker->node < 0 ? "" : level->model.nodes[marker->node].name;
    char room[KITH_NODE_PATH_SIZE];
    const char *path;
    switch (rule) {
    case BY_PARENT:
        return kith_recalled_node(names, name) == marker->node ? find_label(seen, name) : -1;
    case BY_LABEL: return find_label(seen, marker->label);
    case BY_PATH:
        path = kith_level_node_path(level, marker->node, room);
        return path ? find_label(seen, path) : -1;
    case AS_ROOT:
        snprintf(room, sizeof room, "%s#2", name);
        return kith_level_child_named(level, -1, name) == marker->node && find_label(seen, room) < 0
                   ? find_label(seen, name)
                   : -1;
    case BY_COUNT: return find_label(seen, marker->old_label);
    case RULE_COUNT: break;
    }
    return -1;
}

static kith_status match_labels(const kith_path *path, seen_labels *seen,
                                const kith_saved_names *names, kith_buffer *state)
{
    for (int i = 0; i < seen->list.count; i++) {
        const char *label;
        KITH_TRY(kith_read_str(path, &seen->list.as.items[i], &label));
        int first = find_label(seen, label);
        if (first < 0) kith_index_insert(&seen->index, kith_hash_text(label, 0), (uint32_t)i);
        seen->unclaimed[first < 0 ? i : first]++;
    }
    for (label_rule rule = BY_PARENT; rule < RULE_COUNT; rule++)
        for (int i = 0; i < names->level->marker_count; i++) {
            if (kith_marker_seen(state, i)) continue;
            int number = label_by_rule(seen, names, &names->level->markers[i], rule);
            if (number < 0 || seen->unclaimed[number] == 0) continue;
            seen->unclaimed[number]--;
            kith_mark_seen(state, i);
        }
    return KITH_OK;
}

// A save that lists no markers is taken to have seen them all.
static kith_status stage_markers(kith_sim *sim, const kith_path *parent, const kith_value *section,
                                 const kith_saved_names *names, kith_buffer *state)
{
    if (!kith_optional(section, "markers")) {
        for (int i = 0; i < names->level->marker_count; i++) kith_mark_seen(state, i);
        return KITH_OK;
    }
    const kith_allocator *allocator = kith_sim_allocator(sim);
    seen_labels seen = {0};
    KITH_TRY(kith_optional_list(parent, section, "markers", &seen.list));
    kith_path path = kith_path_key(parent, "markers");
    seen.unclaimed = kith_allocate_zeroed(allocator, sizeof(int) * ((size_t)seen.list.count + 1));
    kith_status status =
        seen.unclaimed && kith_index_reserve(allocator, &seen.index, seen.list.count + 1)
            ? match_labels(&path, &seen, names, state)
            : KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    kith_index_free(allocator, &seen.index);
    kith_free(allocator, seen.unclaimed);
    return status;
}

static kith_status stage_named(kith_scene *scene, const kith_path *path, const kith_value *section,
                               const kith_saved_names *names, kith_staging *staged)
{
    kith_buffer *state = kith_staged_state(staged, scene->plugin_number);
    if (!kith_level_state_reset(state, names->level)) return KITH_OUT_OF_MEMORY(path->report);
    KITH_TRY(stage_markers(scene->sim, path, section, names, state));
    kith_value nodes;
    KITH_TRY(kith_optional_list(path, section, "nodes", &nodes));
    kith_path list = kith_path_key(path, "nodes");
    for (int i = 0; i < nodes.count; i++) {
        kith_path item = kith_path_index(&list, i);
        KITH_TRY(stage_left_node(&item, &nodes.as.items[i], names, state));
    }
    return kith_restage_node_names(names, path->report, staged);
}

kith_status kith_level_stage(void *user, const kith_path *path, const kith_value *section,
                             const kith_value *snapshot, kith_staging *staged)
{
    kith_scene *scene = user;
    const kith_level *level = scene->next_level ? scene->next_level : scene->level;
    if (level) {
        kith_saved_names names;
        kith_status status = kith_read_saved_names(path, section, level, &names);
        if (status == KITH_OK) status = stage_named(scene, path, section, &names, staged);
        kith_free_saved_names(&names);
        KITH_TRY(status);
    }
    return kith_stage_nodes(scene, level, snapshot, staged);
}
