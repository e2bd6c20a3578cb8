#include "scene/level/saved_names.h"

#include "core/base/text.h"
#include "core/reflect/value_reader.h"
#include "scene/graph/level_state.h"

#include <stdio.h>

static bool put_parent(const kith_level *level, int node, kith_arena *arena, kith_value *item)
{
    char room[KITH_NODE_PATH_SIZE];
    const char *name = level->model.nodes[node].name;
    int parent = kith_level_node_parent(level, node);
    const char *path = parent < 0 ? NULL : kith_level_node_path(level, node, room);
    if (!path || !*name || kith_level_namesakes(level, name) > 1) return true;
    const char *above = kith_arena_substring(arena, path, strlen(path) - strlen(name) - 1);
    kith_converter converter = {.arena = arena};
    kith_map_builder map = kith_map_begin(arena, 2);
    if (!above || !map.members ||
        !kith_encode(&converter, &kith_type_str, &name, kith_map_add(&map, "name")) ||
        !kith_encode(&converter, &kith_type_str, &above, kith_map_add(&map, "parent")))
        return false;
    *item = kith_map_end(&map);
    return true;
}

bool kith_put_parents(const kith_scene *scene, kith_arena *arena, kith_value *list)
{
    const kith_level *level = scene->level;
    const kith_buffer *state = kith_live_level_state(scene);
    int left_count = kith_left_node_count(state, level);
    int most = level->marker_count + scene->entity_count + left_count;
    kith_value *items = KITH_NEW(arena, kith_value,
                                 most < level->model.node_count ? most : level->model.node_count);
    *list = kith_value_list(items, 0);
    for (int node = 0, left = 0; items && node < level->model.node_count; node++) {
        bool is_left = left < left_count && kith_left_node_at(state, level, left) == node;
        left += is_left;
        if (!is_left && level->nodes[node].marker < 0 && !scene->nodes.items[node].entity) continue;
        kith_value item = kith_value_null();
        if (!put_parent(level, node, arena, &item)) return false;
        if (item.kind != KITH_VALUE_NULL) items[list->count++] = item;
    }
    return items != NULL;
}

static kith_status read_parent(const kith_path *path, const kith_value *saved,
                               const kith_saved_names *names)
{
    static const char *const keys[] = {"name", "parent", NULL};
    const char *name, *parent;
    KITH_TRY(kith_expect_keys(path, saved, keys));
    KITH_TRY(kith_require_str(path, saved, "name", &name));
    KITH_TRY(kith_require_str(path, saved, "parent", &parent));
    const kith_level *level = names->level;
    if (!names->meant || kith_level_namesakes(level, name) < 2) return KITH_OK;
    char whole[KITH_NODE_PATH_SIZE];
    if (snprintf(whole, sizeof whole, "%s/%s", parent, name) < KITH_NODE_PATH_SIZE &&
        kith_level_namesakes(level, whole) == 1)
        names->meant[kith_level_first_named(level, name)] = kith_level_first_named(level, whole);
    return KITH_OK;
}

kith_status kith_read_saved_names(const kith_path *path, const kith_value *section,
                                  const kith_level *level, kith_saved_names *names)
{
    *names = (kith_saved_names){level, NULL};
    if (level->nodes_by_name.count < level->model.scene_node_count) {
        size_t size = sizeof *names->meant * (size_t)level->model.node_count;
        names->meant = kith_resize(kith_arena_allocator(level->arena), NULL, size);
        if (!names->meant) return KITH_OUT_OF_MEMORY(path->report);
        memset(names->meant, 0xff, size);
    }
    kith_value parents;
    KITH_TRY(kith_optional_list(path, section, "parents", &parents));
    kith_path list = kith_path_key(path, "parents");
    for (int i = 0; i < parents.count; i++) {
        kith_path item = kith_path_index(&list, i);
        KITH_TRY(read_parent(&item, &parents.as.items[i], names));
    }
    return KITH_OK;
}

void kith_free_saved_names(kith_saved_names *names)
{
    kith_free(kith_arena_allocator(names->level->arena), names->meant);
    names->meant = NULL;
}

int kith_recalled_node(const kith_saved_names *names, const char *name)
{
    bool repeated = kith_level_namesakes(names->level, name) > 1;
    return repeated ? names->meant[kith_level_first_named(names->level, name)] : -1;
}

// A root has no parent to list. Release 0.1 listed none at all, so there the first is a guess.
int kith_saved_node(const kith_saved_names *names, const kith_path *path, const char *name)
{
    const kith_level *level = names->level;
    int first = kith_level_first_named(level, name);
    int count = kith_level_namesakes(level, name);
    if (count < 2) return first;
    int node = kith_recalled_node(names, name);
    if (node < 0) node = kith_level_child_named(level, -1, name);
    if (node >= 0) return node;

    char room[KITH_NODE_PATH_SIZE];
    const char *whole = kith_level_node_name(level, first, room);
    if (kith_level_namesakes(level, whole) > 1) return -1;
    KITH_WARN_AT(path, KITH_ERROR_DUPLICATE, NULL,
                 "the level now has %d nodes named \"%.100s\", and the save does not say which, so "
                 "it is taken to be %.200s; a renameNode migration can choose another",
                 count, name, whole);
    return first;
}

kith_status kith_restage_node_names(const kith_saved_names *names, kith_report *report,
                                    kith_staging *staged)
{
    for (int i = 0; names->meant && i < kith_staged_count(staged); i++) {
        const kith_entry *entry = kith_staged_entry(staged, i);
        if (!entry->definition.node) continue;
        const char *name = kith_cell_str(kith_staged_field(staged, i, KITH_FIELD_NODE_NAME));
        if (!*name || kith_level_namesakes(names->level, name) < 2) continue;
        kith_id id = kith_staged_id(staged, i);
        kith_path root = kith_path_root(report, entry->key, id.text);
        kith_path path = kith_path_key(&root, "nodeName");
        int node = kith_saved_node(names, &path, name);
        char room[KITH_NODE_PATH_SIZE];
        if (node >= 0)
            KITH_TRY(kith_set_staged_node_name(staged, i,
                                               kith_level_node_name(names->level, node, room)));
    }
    return KITH_OK;
}
