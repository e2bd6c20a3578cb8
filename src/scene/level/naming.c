#include "scene/level/naming.h"

#include "core/base/text.h"
#include "scene/graph/level_state.h"

#include <kith/query.h>

const char *kith_entry_display_name(const kith_level_entry *entry)
{
    const kith_value *shown = kith_value_find(&entry->state, "displayName");
    return shown && shown->kind == KITH_VALUE_STRING ? shown->as.string : "";
}

// Returns 0, 1, or 2 for several. Unless that is 0, `*marker` is one of them.
static int count_displayed(const kith_level *level, const char *name, int *marker)
{
    int count = 0;
    kith_probe probe = kith_probe_for(&level->markers_by_display_name, kith_hash_text(name, 0));
    while (kith_probe_next(&probe)) {
        if (!kith_streq(kith_entry_display_name(level->markers[probe.number].entry), name))
            continue;
        *marker = (int)probe.number;
        count++;
    }
    return count;
}

void kith_index_display_name(kith_level *level, int marker)
{
    const char *name = kith_entry_display_name(level->markers[marker].entry);
    int other;
    if (*name && count_displayed(level, name, &other) < 2)
        kith_index_insert(&level->markers_by_display_name, kith_hash_text(name, 0),
                          (uint32_t)marker);
}

// A run of nodes that have one name, in order of rank.
typedef struct namesakes {
    const int *begin, *end;
} namesakes;

static const int *first_from_rank(const kith_model *model, namesakes run, int rank)
{
    while (run.begin < run.end) {
        const int *middle = run.begin + (run.end - run.begin) / 2;
        if (model->nodes[*middle].rank < rank)
            run.begin = middle + 1;
        else
            run.end = middle;
    }
    return run.begin;
}

// Those under the nearest of `from` and its ancestors that has any; or else all.
static namesakes nearest_run(const kith_level *level, namesakes all, int from, int *above)
{
    const kith_model *model = &level->model;
    const int *next = first_from_rank(model, all, model->nodes[from].rank);
    for (*above = from; *above >= 0; *above = kith_level_node_parent(level, *above))
        if ((next < all.end && kith_model_within(model, *next, *above)) ||
            (next > all.begin && kith_model_within(model, next[-1], *above)))
            return (namesakes){first_from_rank(model, all, model->nodes[*above].rank),
                               first_from_rank(model, all, model->nodes[*above].rank_end)};
    return all;
}

// -1 if there is a tie.
static int shallowest(const kith_level *level, namesakes run)
{
    int found = -1, depth = INT32_MAX;
    for (const int *node = run.begin; node < run.end; node++) {
        if (level->nodes[*node].depth > depth) continue;
        found = level->nodes[*node].depth < depth ? *node : -1;
        depth = level->nodes[*node].depth;
    }
    return found;
}

// Blender repeats its objects' names in each instance of a collection. The one that is meant shares
// the nearest ancestor with the node that names it, which keeps a link inside its instance. Any
// that lie deeper there belong to other instances within that one.
kith_status kith_find_node_near(const kith_level *level, int from, const kith_path *path,
                                const char *name, const kith_origin *origin, int *node)
{
    *node = kith_level_first_named(level, name);
    if (kith_level_namesakes(level, name) < 2) return KITH_OK;
    if (from >= 0 && kith_streq(level->model.nodes[*node].name, name)) {
        const int *group = level->nodes_in_groups + level->nodes[*node].group;
        int above;
        namesakes run = nearest_run(
            level, (namesakes){group, group + level->nodes[*node].namesakes}, from, &above);
        bool is_above = above >= 0 && *run.begin == above;
        *node = is_above ? above : kith_level_child_named(level, above, name);
        if (*node >= 0 || (*node = shallowest(level, run)) >= 0) return KITH_OK;
    }
    return kith_level_require_node(level, path, origin, name, node);
}

kith_status kith_find_marker(const kith_level *level, int from, const kith_path *path,
                             const char *name, const kith_origin *origin, int *marker)
{
    int node;
    KITH_TRY(kith_find_node_near(level, from, path, name, origin, &node));
    *marker = node < 0 ? -1 : level->nodes[node].marker;
    if (*marker >= 0 || count_displayed(level, name, marker) < 2) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_DUPLICATE, origin,
                        "several entities of the level have the displayName \"%.100s\"", name);
}

kith_status kith_refuse_misspelled_marker(const kith_level *level, const kith_path *path,
                                          const char *name, const kith_origin *origin)
{
    // Each search reads every marker, so a check that finds many errors stops making them.
    enum { MAX_SEARCHES = 100 };
    if (path->report->error_count >= MAX_SEARCHES) return KITH_OK;
    kith_suggestion suggestion = {.written = name};
    for (int i = 0; i < level->marker_count; i++) {
        const kith_marker *marker = &level->markers[i];
        const char *shown = kith_entry_display_name(marker->entry);
        if (*shown) kith_suggest(&suggestion, shown);
        if (marker->node >= 0) kith_suggest(&suggestion, marker->label);
    }
    if (!suggestion.best) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin,
                        "no entity of the level is named \"%.100s\"%s", name,
                        kith_suggestion_text(&suggestion));
}

static bool is_of_class(const kith_scene *scene, kith_entity entity, int marker)
{
    return kith_streq(kith_entry_of(scene->sim, entity)->key,
                      scene->level->markers[marker].entry->entity);
}

bool kith_recall_marker_ids(kith_scene *scene)
{
    kith_sim *sim = scene->sim;
    const kith_level *level = scene->level;
    for (kith_entity at = kith_first(sim, NULL); at; at = kith_next(sim, NULL, at)) {
        const char *name = kith_text_field(sim, at, "displayName");
        int marker;
        if (!name || count_displayed(level, name, &marker) != 1 || level->marker_ids[marker] ||
            !kith_marker_seen(kith_live_level_state(scene), marker) ||
            !is_of_class(scene, at, marker))
            continue;
        level->marker_ids[marker] = kith_arena_string(level->arena, kith_entity_id(sim, at).text);
        if (!level->marker_ids[marker]) return false;
    }
    return true;
}

// An ID that was noted before a rollback may have become a stranger's.
kith_entity kith_marker_entity(const kith_scene *scene, int marker)
{
    const kith_level *level = scene->level;
    if (level->markers[marker].adopts)
        return scene->nodes.items[level->markers[marker].node].entity;
    const char *id = level->marker_ids[marker];
    kith_entity entity = id ? kith_find(scene->sim, id) : KITH_NONE;
    return entity && is_of_class(scene, entity, marker) ? entity : KITH_NONE;
}

kith_entity kith_linked_entity(const kith_scene *scene, int marker, const kith_path *path,
                               const kith_origin *origin)
{
    const kith_level *level = scene->level;
    const kith_marker *named = &level->markers[marker];
    int only;
    if (!scene->changing_level && !level->marker_ids[marker] && !named->adopts &&
        count_displayed(level, kith_entry_display_name(named->entry), &only) != 1)
        KITH_WARN_AT(path, KITH_ERROR_UNKNOWN, origin,
                     "the save does not say which entity \"%.100s\" spawned, so it links to none",
                     named->label);
    return kith_marker_entity(scene, marker);
}

int kith_marker_of(const kith_scene *scene, kith_entity entity)
{
    for (int i = 0; entity && i < scene->level->marker_count; i++)
        if (kith_marker_entity(scene, i) == entity) return i;
    return -1;
}
