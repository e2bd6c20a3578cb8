// A level as its files describe it. It is read-only, and knows of no simulation.
#ifndef KITH_SCENE_GRAPH_LEVEL_H
#define KITH_SCENE_GRAPH_LEVEL_H

#include "core/base/arena.h"
#include "core/base/error_path.h"
#include "core/base/hash_index.h"
#include "scene/gltf/collider.h"

#include <kith/level.h>

// An element of `spawns`, `entities`, `place` or `alone`.
typedef struct kith_level_entry {
    const char *key; // null in `place`
    const char *entity;
    const kith_origin *origin; // of the entity's name
    kith_value state;          // `config`, with `displayName`, `tags` and `debugCollider` laid over
} kith_level_entry;

typedef struct kith_entry_table {
    kith_level_entry *entries; // `entity` is null in one that could not be read
    int count;
    const char *property; // the custom property that selects among them
} kith_entry_table;

// Something that spawns when the level is entered.
typedef struct kith_marker {
    const kith_level_entry *entry;
    int node; // -1 for a `place` entry
    bool adopts;
    bool alone;            // it spawns only if the game starts in this level
    const char *label;     // what a save knows it by; unique in the level
    const char *old_label; // what release 0.1 knew it by
} kith_marker;

// What the level makes of a node of its scene.
typedef struct kith_level_node {
    int marker;         // -1 for none
    int namesakes;      // in the first node with a name: how many have it
    int group;          // and where they start in `nodes_in_groups`
    int path_namesakes; // in the first of the siblings with a name: how many have it
    int ordinal;        // in the others: which of them it is, from 2
    int depth;
    int kept_above; // its nearest ancestor that is not disposed, or -1
    uint64_t path_hash;
    bool hidden;   // a collider alone
    bool disposed; // outside the default scene, a spawn marker, or a placeholder below one
    kith_collider_shape collider;
} kith_level_node;

struct kith_level {
    kith_arena *arena;
    const char *name;
    const char *path, *folder, *asset_root;
    const char *file;       // the path from the asset root
    kith_value document;    // for the keys that other libraries read
    kith_value definitions; // a list of definitions and file names
    const char *migrations; // the path of its file, or null
    const kith_origin *migrations_origin;
    kith_entry_table spawns, entities, place, alone;
    float exposure, light_scale; // multiply all light, and that of glTF's lights

    kith_model model; // has no nodes if there is no scene
    kith_level_node *nodes;
    kith_index nodes_by_name, nodes_by_path;
    int *nodes_in_groups; // the scene's nodes, with namesakes together and in order of rank
    kith_marker *markers; // in the order that they spawn
    int marker_count;
    kith_index markers_by_display_name; // holds no more than two markers for each
    // The one part that changes: the ID of what each marker has spawned, for links and tools. It is
    // not state, so after a load it may be null.
    const char **marker_ids;
};

// A node goes by its name, and by its path: the names from the scene's root down to it, joined by
// `/`. Each instance of a Blender collection repeats the names, but has paths of its own. A path
// may start with `/`, and that of a root must. On the way down, `Kit#2` is the second of the
// siblings that are named Kit.
enum { KITH_NODE_PATH_SIZE = 1024 };

// Fills both indexes, and each node's counts. False without memory.
bool kith_level_index_nodes(kith_level *level);

// The first node of the default scene with this name or path, or -1. It may be disposed.
int kith_level_first_named(const kith_level *level, const char *name);

// How many have it.
int kith_level_namesakes(const kith_level *level, const char *name);

// The node's name if no other has that, and otherwise its path, in `path`, if that fits.
const char *kith_level_node_name(const kith_level *level, int node, char path[KITH_NODE_PATH_SIZE]);

// Its path, in `path`. Null if that does not fit.
const char *kith_level_node_path(const kith_level *level, int node, char path[KITH_NODE_PATH_SIZE]);

// The one child of `parent` that has this name, or -1. A `parent` of -1 stands for the scene.
int kith_level_child_named(const kith_level *level, int parent, const char *name);

// -1 for a root of the scene.
int kith_level_node_parent(const kith_level *level, int node);

// Finds the one node with this name that is not disposed, or reports why there is none.
kith_status kith_level_require_node(const kith_level *level, const kith_path *path,
                                    const kith_origin *origin, const char *name, int *node);

#endif
