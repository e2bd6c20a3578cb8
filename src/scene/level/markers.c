// Walks a level's scene for what its custom properties ask: markers and colliders.
#include "core/base/text.h"
#include "core/reflect/value.h"
#include "core/reflect/value_reader.h"
#include "scene/graph/level.h"
#include "scene/level/file.h"
#include "scene/level/naming.h"

#include <stdio.h>

typedef struct marker_walk {
    kith_level *level;
    kith_report *report;
    kith_origin scene_file;
    kith_index entries; // of both tables, by key
    kith_index labels;  // markers, by their label before any count is added
    int *label_counts;  // in the first marker with a label: how many have it
} marker_walk;

static uint64_t hash_entry(const kith_entry_table *table, const char *key)
{
    return kith_hash_text(key, kith_hash_text(table->property, 0));
}

static bool index_entries(marker_walk *walk, const kith_entry_table *table)
{
    if (!kith_index_reserve(kith_arena_allocator(walk->level->arena), &walk->entries,
                            walk->entries.count + table->count))
        return false;
    for (int i = 0; i < table->count; i++)
        kith_index_insert(&walk->entries, hash_entry(table, table->entries[i].key), (uint32_t)i);
    return true;
}

static kith_status find_entry(const marker_walk *walk, const kith_path *path,
                              const kith_entry_table *table, const char *key,
                              const kith_level_entry **entry)
{
    for (kith_probe probe = kith_probe_for(&walk->entries, hash_entry(table, key));
         kith_probe_next(&probe);) {
        if ((int)probe.number >= table->count) continue;
        *entry = &table->entries[probe.number];
        if (kith_streq((*entry)->key, key)) return KITH_OK;
    }
    kith_suggestion suggestion = {.written = key};
    for (int i = 0; i < table->count; i++) kith_suggest(&suggestion, table->entries[i].key);
    return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, &walk->scene_file,
                        "\"%s\" has no entry under \"%s\" in %s%s", key,
                        table == &walk->level->spawns ? "spawns" : "entities", walk->level->path,
                        kith_suggestion_text(&suggestion));
}

// Saves know a marker by its label: its node's name, or for a `place` entry `place:Coin`, or with a
// display name `place:Coin "Gold"`. A repeated name gives way to the node's path, or if that is
// repeated too, gets a count: `Enemy`, `Enemy#2`.
static kith_status add_marker(marker_walk *walk, kith_marker marker)
{
    kith_level *level = walk->level;
    bool placed = marker.node < 0;
    const char *name = placed ? marker.entry->entity : level->model.nodes[marker.node].name;
    const char *title = placed ? kith_entry_display_name(marker.entry) : "";
    size_t size = strlen(name) + strlen(title) + 32;
    char *label = kith_arena_allocate(level->arena, size);
    if (!label) return KITH_OUT_OF_MEMORY(walk->report);
    int length = snprintf(label, size, "%s%s", placed ? "place:" : "", name);
    if (*title) length += snprintf(label + length, size - (size_t)length, " \"%s\"", title);

    int first = level->marker_count;
    uint64_t hash = kith_hash_text(label, 0);
    for (kith_probe probe = kith_probe_for(&walk->labels, hash); kith_probe_next(&probe);)
        if (kith_streq(level->markers[probe.number].old_label, label)) first = (int)probe.number;
    if (++walk->label_counts[first] == 1)
        kith_index_insert(&walk->labels, hash, (uint32_t)first);
    else
        snprintf(label + length, size - (size_t)length, "#%d", walk->label_counts[first]);

    char room[KITH_NODE_PATH_SIZE];
    const char *path = placed ? name : kith_level_node_name(level, marker.node, room);
    marker.label = marker.old_label = label;
    if (path != name && kith_level_namesakes(level, path) == 1 &&
        !(marker.label = kith_arena_string(level->arena, path)))
        return KITH_OUT_OF_MEMORY(walk->report);
    if (marker.node >= 0) level->nodes[marker.node].marker = level->marker_count;
    level->markers[level->marker_count] = marker;
    kith_index_display_name(level, level->marker_count++);
    return KITH_OK;
}

static kith_status read_marker(marker_walk *walk, const kith_path *root, int index)
{
    kith_level *level = walk->level;
    const kith_model_node *node = &level->model.nodes[index];
    const kith_value *spawn = kith_node_property(node, level->spawns.property);
    const kith_value *entity = kith_node_property(node, level->entities.property);
    bool below_disposed = node->parent >= 0 && level->model.nodes[node->parent].in_scene &&
                          level->nodes[node->parent].disposed;
    level->nodes[index].disposed = spawn || (below_disposed && !entity);
    level->nodes[index].kept_above = below_disposed ? level->nodes[node->parent].kept_above
                                                    : kith_level_node_parent(level, index);
    if (!spawn && !entity) return KITH_OK;
    if (spawn && entity)
        return KITH_FAIL_AT(
            root, KITH_ERROR_VALUE, &walk->scene_file,
            "it has both \"%s\" and \"%s\"; a node is a place or an entity, not both",
            level->spawns.property, level->entities.property);

    const kith_entry_table *table = spawn ? &level->spawns : &level->entities;
    kith_path path = kith_path_key(root, table->property);
    kith_marker marker = {.node = index, .adopts = !spawn};
    const char *key;
    KITH_TRY(kith_read_str(&path, spawn ? spawn : entity, &key));
    KITH_TRY(find_entry(walk, &path, table, key, &marker.entry));
    if (marker.adopts && !*node->name)
        return KITH_FAIL_AT(root, KITH_ERROR_MISSING, &walk->scene_file,
                            "node number %d needs a name to be adopted by", index);
    char room[KITH_NODE_PATH_SIZE];
    if (marker.adopts) {
        // Where its path does not tell it from its siblings either, the name is what to change.
        const char *name = kith_level_node_name(level, index, room);
        if (*name == '/' && kith_level_namesakes(level, name) > 1) name = node->name;
        KITH_TRY(kith_level_require_node(level, root, &walk->scene_file, name, &marker.node));
    }
    return add_marker(walk, marker);
}

static kith_status read_collider(const marker_walk *walk, int index)
{
    kith_level_node *node = &walk->level->nodes[index];
    if (node->disposed) return KITH_OK;
    return kith_read_node_collider(&walk->level->model, index, walk->report, &node->collider,
                                   &node->hidden);
}

static kith_status walk_scene(marker_walk *walk)
{
    kith_level *level = walk->level;
    const kith_model *model = &level->model;
    kith_status status = KITH_OK;
    for (int i = 0; i < model->scene_node_count; i++) {
        int index = model->scene_order[i];
        kith_node_subject subject;
        const kith_path *root = kith_node_path(&subject, walk->report, model->nodes[index].name);
        if (!kith_keep_going(walk->report, &status, read_marker(walk, root, index)) ||
            !kith_keep_going(walk->report, &status, read_collider(walk, index)))
            return status;
    }
    for (int i = 0; i < level->place.count; i++) {
        const kith_level_entry *entry = &level->place.entries[i];
        if (entry->entity) KITH_TRY(add_marker(walk, (kith_marker){.entry = entry, .node = -1}));
    }
    for (int i = 0; i < level->alone.count; i++) {
        const kith_level_entry *entry = &level->alone.entries[i];
        if (entry->entity)
            KITH_TRY(add_marker(walk, (kith_marker){.entry = entry, .node = -1, .alone = true}));
    }
    return status;
}

kith_status kith_level_find_markers(kith_level *level, kith_report *report)
{
    const kith_allocator *allocator = kith_arena_allocator(level->arena);
    int most_markers = level->model.scene_node_count + level->place.count + level->alone.count;
    marker_walk walk = {
        .level = level, .report = report, .scene_file = {.file = level->model.path}};

    level->nodes = KITH_NEW(level->arena, kith_level_node, level->model.node_count);
    level->markers = KITH_NEW(level->arena, kith_marker, most_markers);
    level->marker_ids = KITH_NEW(level->arena, const char *, most_markers);
    walk.label_counts = KITH_NEW(level->arena, int, most_markers);
    for (int i = 0; level->nodes && i < level->model.node_count; i++)
        level->nodes[i] = (kith_level_node){.marker = -1, .kept_above = -1, .disposed = true};
    bool ready = level->nodes && level->markers && level->marker_ids && walk.label_counts &&
                 kith_level_index_nodes(level) && index_entries(&walk, &level->spawns) &&
                 index_entries(&walk, &level->entities) &&
                 kith_index_reserve(allocator, &level->markers_by_display_name, most_markers) &&
                 kith_index_reserve(allocator, &walk.labels, most_markers);
    kith_status status = ready ? walk_scene(&walk) : KITH_OUT_OF_MEMORY(report);
    kith_index_free(allocator, &walk.entries);
    kith_index_free(allocator, &walk.labels);
    return status;
}
