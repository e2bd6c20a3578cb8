// Finding a level's nodes by name.
#include "scene/graph/level.h"

#include "core/base/text.h"

int kith_level_first_named(const kith_level *level, const char *name)
{
    kith_probe probe = kith_probe_for(&level->nodes_by_name, kith_hash_text(name, 0));
    while (kith_probe_next(&probe))
        if (kith_streq(level->model.nodes[probe.number].name, name)) return (int)probe.number;
    return -1;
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
    if (level->nodes[*node].namesakes > 1)
        return KITH_FAIL_AT(path, KITH_ERROR_DUPLICATE, origin,
                            "%s has %d nodes named \"%s\", so the name does not say which",
                            level->model.path, level->nodes[*node].namesakes, name);
    if (level->nodes[*node].disposed)
        return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin,
                            "the node \"%s\" is a spawn marker, or lies below one, and is disposed",
                            name);
    return KITH_OK;
}
