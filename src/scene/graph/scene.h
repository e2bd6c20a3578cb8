// The inside of a scene. None of it is state: an entity's transform and parent are its own columns,
// and the nodes here are derived from those and from the level.
#ifndef KITH_SCENE_GRAPH_SCENE_H
#define KITH_SCENE_GRAPH_SCENE_H

#include "core/sim/plugin.h"
#include "scene/graph/level.h"

#include <kith/scene.h>

// Inside the library a node is its index: the level's come first, in file order, then built ones.
// A public kith_node is the index plus one.
#define KITH_NO_NODE (-1)

enum {
    KITH_NODE_USED = 1,
    KITH_NODE_DISPOSED = 2, // a spawn marker, or below one: a transform and no more
    KITH_NODE_HIDDEN = 4,
    KITH_NODE_PARENTED = 8,  // hangs where it does because of its entity's `parentID`
    KITH_NODE_STALE = 16,    // `world` is out of date, and then so is that of every node below
    KITH_NODE_LISTED = 32,   // on the scene's `stale` list
    KITH_NODE_COMPUTED = 64, // a behavior computes its position or rotation
    KITH_NODE_TOUCHED = 128, // while rebuilding: it is not as it was
    KITH_NODE_NEW = 256,     // while rebuilding: its entity has just appeared
    KITH_NODE_POSED = 512,   // its entity may have an Animator, a Socket or Scaled
};

// Two cache lines long, with all that a walk of the tree reads in 32 bytes.
typedef struct kith_scene_node {
    kith_mat4 world;    // read it through kith_node_world
    kith_entity entity; // that built or adopted it
    int parent, first_child, last_child, previous, next;
    uint16_t flags;
    kith_vec3 position;
    kith_quat rotation; // these two: what `world` was last worked out from
    // Changes whenever its mesh does. A freed mesh's address can come back as another's, so whoever
    // keeps something for a mesh must go by this.
    uint32_t mesh_stamp;
} kith_scene_node;

// Each consumer of changes has a queue. One that nobody drains fills up and then costs nothing.
typedef enum kith_queue {
    KITH_QUEUE_UPLOAD,
    KITH_QUEUE_SPATIAL,
    KITH_QUEUE_COLLIDERS, // also has both ends of each link that is made or broken
    KITH_QUEUE_COUNT,
} kith_queue;

// What the scene tells a plug-in, which is given its own `user`. Any function may be null.
typedef struct kith_scene_hooks {
    // Makes room for nodes below `capacity`, so that nothing below needs to fail. It never shrinks.
    bool (*reserve)(void *user, int capacity);
    // An entity has built or adopted a node, or is letting go of it: by a spawn or a despawn, and
    // equally by a restore or a rollback, when `removed` comes after the entity has gone.
    void (*added)(void *user, int node);
    void (*removed)(void *user, int node);
    void (*created)(void *user, int node); // by a spawn alone, after its `create` hooks

    // Refuses a level before it is entered or restored. Reports to the simulation.
    kith_status (*check_level)(void *user, const kith_level *level);
    // Every node has been `removed`, and the scene has a new level (or none). Its nodes are all
    // queued, and carried entities are about to be `added` again. The old level's memory is freed
    // afterwards.
    void (*level_changed)(void *user);
    // The level's own entities have spawned. A failure leaves the old level running.
    kith_status (*populate)(void *user);
} kith_scene_hooks;

// The name of the plug-in that reads each level's `arcade` key.
#define KITH_ARCADE_LEVELS "arcade levels"

// How animation places nodes.
struct kith_animation;
typedef struct kith_poser {
    // These mark a node with KITH_NODE_POSED, or each of them, if its fields have changed.
    void (*compare)(struct kith_animation *animation, int node);
    void (*compare_all)(struct kith_animation *animation);
    // The local transform of such a node, or of one of the level's, after clips, scale and socket.
    kith_transform (*adjust)(struct kith_animation *animation, int node, kith_transform local);
    // Its inverse: see kith_node_undo_posing.
    bool (*undo)(struct kith_animation *animation, int node, bool turning, kith_pose *pose);
    // Where the bone that such a node follows is, relative to its parent. False if it follows none.
    bool (*find_socket)(struct kith_animation *animation, int node, kith_mat4 *matrix);
} kith_poser;

// A level whose definitions the simulation has.
typedef struct kith_visited_level {
    const char *name, *file, *folder;
    int first_entry, end_entry; // the registry's entries that it added
} kith_visited_level;

typedef KITH_ARRAY(int) kith_node_list;

typedef struct kith_scene {
    kith_sim *sim;
    int plugin_number;
    const bool *unreported_moves; // the simulation's
    kith_buffer *level_state;     // its simulated state: see level_state.h
    kith_level *level;            // null until one is entered
    kith_level *next_level;       // takes over when the store is next replaced
    bool leaving_all_levels;      // or none does, because entering the first has failed
    bool changing_level;
    kith_level *previous_level; // where a level that is replaced goes, for its owner to free
    KITH_ARRAY(kith_visited_level) visits;
    const char *root_without_level; // the asset root while files are only being checked

    struct kith_animation *animation;
    const kith_poser *poser; // null while no node has KITH_NODE_POSED

    KITH_ARRAY(kith_scene_node) nodes;
    // By node: the level's own, or what kith_node_set_mesh gave.
    KITH_ARRAY(const kith_mesh *) node_meshes;
    int level_node_count;
    int first_free;              // chained through `next`
    int entity_count;            // of nodes that have one
    int computed_count;          // of nodes with KITH_NODE_COMPUTED
    bool asking;                 // a getter of one of those is running
    int reserved;                // nodes that every list and plug-in has room for
    uint64_t relinks;            // counts changes of parent
    kith_node_list node_of_slot; // may be out of date: confirm with the node's `entity`
    kith_node_list stale, chain;
    kith_node_list queues[KITH_QUEUE_COUNT];
    // By node, a bit for each queue; apart, so that draining reads no node.
    KITH_ARRAY(uint8_t) queued;
    kith_transform adopting; // what an adopted node's entity starts with

    // A change of level that waits for the step to end.
    const char *requested_path;
    kith_entering_def request;
    kith_arena *request_arena;

    // What a restore that fails must take back.
    bool restoring;
    kith_registry_mark registry_mark;
    int visit_mark;
    const struct kith_migration_list *migration_mark;
} kith_scene;

// Null if the simulation has none.
static inline kith_scene *kith_scene_of(const kith_sim *sim)
{
    return kith_node_plugin_user(sim);
}

// kith_add_plugin for one with scene hooks, which are told of the level and the entities that there
// already are.
kith_status kith_add_scene_plugin(kith_scene *scene, const kith_plugin *plugin);

// Visits each plug-in that has this one of the scene hooks.
#define KITH_EACH_SCENE_HOOK(sim, plugin, hook)                                                    \
    for (const kith_plugin *(plugin) = kith_plugin_at(sim, 0),                                     \
                           *plugins_end = (plugin) + kith_plugin_count(sim);                       \
         (plugin) < plugins_end; (plugin)++)                                                       \
        if ((plugin)->scene && (plugin)->scene->hook)

// Makes room for `node_count` nodes and `slot_count` slots. False without memory.
bool kith_scene_reserve(kith_scene *scene, int node_count, int slot_count);

// The folder that relative paths in a class are under: that of the level that defined it, or else
// the asset root. Both are "." until a level is entered.
const char *kith_scene_class_folder(const kith_scene *scene, const kith_entry *entry);
const char *kith_scene_asset_root(const kith_scene *scene);

// KITH_NO_NODE if the entity has none, or is gone.
static inline int kith_node_of(const kith_scene *scene, kith_entity entity)
{
    if (!scene || entity == KITH_NONE || (int)kith_slot_number(entity) >= scene->node_of_slot.count)
        return KITH_NO_NODE;
    int node = scene->node_of_slot.items[kith_slot_number(entity)];
    bool holds =
        node >= 0 && node < scene->nodes.count && scene->nodes.items[node].entity == entity;
    return holds ? node : KITH_NO_NODE;
}

// The level's description of a node; null for a built one.
static inline const kith_model_node *kith_authored_node(const kith_scene *scene, int node)
{
    return node < scene->level_node_count ? &scene->level->model.nodes[node] : NULL;
}

#endif
