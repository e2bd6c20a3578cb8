// Finding a level's nodes by name.
#include "scene/graph/level.h"

#include "core/base/text.h"

#include <stdio.h>

static int first_with_name(const kith_level *level, const char *name)
{
    kith_probe probe = kith_probe_for(&level->nodes_by_name, kith_hash_text(name, 0));
    while (kith_probe_next(&probe))
        if (kith_streq(level->model.nodes[probe.number].name, name)) return (int)probe.number;
    return -1;
}

// FNV-1a, because a path's hash can then go on from its parent's.
static uint64_t extend_hash(uint64_t hash, const char *text)
{
    for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    return hash;
}

#define EMPTY_PATH_HASH 0xcbf29ce484222325U

int kith_level_node_parent(const kith_level *level, int node)
{
    int parent = level->model.nodes[node].parent;
    return parent >= 0 && level->model.nodes[parent].in_scene ? parent : -1;
}

static uint64_t child_hash(const kith_level *level, int parent, const char *name)
{
    uint64_t hash = parent < 0 ? EMPTY_PATH_HASH : level->nodes[parent].path_hash;
    return extend_hash(extend_hash(hash, "/"), name);
}

// Written from its end, with the leading `/`. Null if it does not fit. The node's own ordinal is
// left out, because a name that siblings share must not be taken to say which.
static const char *write_path(const kith_level *level, int last, char path[KITH_NODE_PATH_SIZE])
{
    char *start = path + KITH_NODE_PATH_SIZE - 1;
    *start = 0;
    for (int node = last; node >= 0; node = kith_level_node_parent(level, node)) {
        char ordinal[16] = "";
        if (node != last && level->nodes[node].ordinal > 0)
            snprintf(ordinal, sizeof ordinal, "#%d", level->nodes[node].ordinal);
        const char *name = level->model.nodes[node].name;
        size_t length = strlen(name), extra = strlen(ordinal);
        if (1 + length + extra > (size_t)(start - path)) return NULL;
        start = memcpy(start - extra, ordinal, extra);
        start = memcpy(start - length, name, length);
        *--start = '/';
    }
    return start;
}

static int first_with_hash(const kith_level *level, uint64_t hash)
{
    kith_probe probe =
        kith_probe_for(&level->nodes_by_path, kith_hash_bytes(&hash, sizeof hash, 0));
    while (kith_probe_next(&probe))
        if (level->nodes[probe.number].path_hash == hash) return (int)probe.number;
    return -1;
}

static int first_with_path(const kith_level *level, const char *wanted)
{
    if (!strchr(wanted, '/')) return -1;
    wanted += *wanted == '/';
    char room[KITH_NODE_PATH_SIZE];
    int node = first_with_hash(level, child_hash(level, -1, wanted));
    const char *path = node < 0 ? NULL : write_path(level, node, room);
    return path && kith_streq(path + 1, wanted) ? node : -1;
}

int kith_level_child_named(const kith_level *level, int parent, const char *name)
{
    int node = first_with_hash(level, child_hash(level, parent, name));
    bool alone = node >= 0 && level->nodes[node].path_namesakes == 1 &&
                 kith_streq(level->model.nodes[node].name, name);
    return alone ? node : -1;
}

static void index_path(kith_level *level, int node)
{
    kith_level_node *own = &level->nodes[node];
    int parent = kith_level_node_parent(level, node);
    uint64_t hash = child_hash(level, parent, level->model.nodes[node].name);
    int first = first_with_hash(level, hash);
    own->depth = parent < 0 ? 0 : level->nodes[parent].depth + 1;
    own->path_namesakes = 1;
    own->path_hash = hash;
    while (first_with_hash(level, own->path_hash) >= 0) {
        char ordinal[16];
        own->ordinal = ++level->nodes[first].path_namesakes;
        snprintf(ordinal, sizeof ordinal, "#%d", own->ordinal);
        own->path_hash = extend_hash(hash, ordinal);
    }
    kith_index_insert(&level->nodes_by_path, kith_hash_bytes(&own->path_hash, sizeof hash, 0),
                      (uint32_t)node);
}

// Each group is filled from its end.
static void group_namesakes(kith_level *level)
{
    const kith_model *model = &level->model;
    for (int i = 0, end = 0; i < model->node_count; i++)
        level->nodes[i].group = end += level->nodes[i].namesakes;
    for (int rank = model->node_count; rank-- > 0;) {
        int node = model->tree_order[rank];
        if (!model->nodes[node].in_scene) continue;
        int first = first_with_name(level, model->nodes[node].name);
        level->nodes_in_groups[--level->nodes[first].group] = node;
    }
}

bool kith_level_index_nodes(kith_level *level)
{
    const kith_model *model = &level->model;
    const kith_allocator *allocator = kith_arena_allocator(level->arena);
    level->nodes_in_groups = KITH_NEW(level->arena, int, model->scene_node_count);
    if (!level->nodes_in_groups ||
        !kith_index_reserve(allocator, &level->nodes_by_name, model->scene_node_count) ||
        !kith_index_reserve(allocator, &level->nodes_by_path, model->scene_node_count))
        return false;
    for (int i = 0; i < model->scene_node_count; i++) {
        int node = model->scene_order[i];
        const char *name = model->nodes[node].name;
        int first = first_with_name(level, name);
        if (first < 0)
            kith_index_insert(&level->nodes_by_name, kith_hash_text(name, 0), (uint32_t)node);
        level->nodes[first < 0 ? node : first].namesakes++;
        index_path(level, node);
    }
    group_namesakes(level);
    return true;
}

int kith_level_first_named(const kith_level *level, const char *name)
{
    int node = first_with_name(level, name);
    return node >= 0 ? node : first_with_path(level, name);
}

int kith_level_namesakes(const kith_level *level, const char *name)
{
    int node = first_with_name(level, name);
    if (node >= 0) return level->nodes[node].namesakes;
    node = first_with_path(level, name);
    return node >= 0 ? level->nodes[node].path_namesakes : 0;
}

const char *kith_level_node_path(const kith_level *level, int node, char path[KITH_NODE_PATH_SIZE])
{
    const char *whole = write_path(level, node, path);
    bool needs_slash = !whole || level->nodes[node].depth == 0 || whole[1] == '/' ||
                       first_with_name(level, whole + 1) >= 0;
    return needs_slash ? whole : whole + 1;
}

const char *kith_level_node_name(const kith_level *level, int node, char path[KITH_NODE_PATH_SIZE])
{
    const char *name = level->model.nodes[node].name;
    const char *written = *name && kith_level_namesakes(level, name) > 1
                              ? kith_level_node_path(level, node, path)
                              : NULL;
    return written ? written : name;
}

kith_status kith_level_require_node(const kith_level *level, const kith_path *path,
                                    const kith_origin *origin, const char *name, int *node)
{
    if (!level || !level->model.path)
        return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin,
                            "there is no scene to find the node \"%s\" in", name);
    *node = kith_level_first_named(level, name);
    if (*node < 0) {
        kith_suggestion suggestion = {.written = name};
        for (int i = 0; i < level->model.node_count; i++)
            if (!level->nodes[i].disposed) kith_suggest(&suggestion, level->model.nodes[i].name);
        return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin, "%s has no node named \"%s\"%s",
                            level->model.path, name, kith_suggestion_text(&suggestion));
    }
    if (kith_level_namesakes(level, name) > 1) {
        char room[KITH_NODE_PATH_SIZE];
        const char *example = kith_level_node_name(level, *node, room);
        bool helps = kith_level_namesakes(level, example) == 1;
        return KITH_FAIL_AT(path, KITH_ERROR_DUPLICATE, origin,
                            "%s has %d nodes named \"%s\", so the name does not say which%s%s",
                            level->model.path, kith_level_namesakes(level, name), name,
                            helps ? "; give a path, such as " : "; give each a name of its own",
                            helps ? example : "");
    }
    if (level->nodes[*node].disposed)
        return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin,
                            "the node \"%s\" is a spawn marker, or lies below one, and is disposed",
                            name);
    return KITH_OK;
}
