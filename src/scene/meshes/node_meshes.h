// Which load each built node has, and the pool of those that despawned entities have left.
#ifndef KITH_SCENE_MESHES_NODE_MESHES_H
#define KITH_SCENE_MESHES_NODE_MESHES_H

#include "scene/graph/scene.h"
#include "scene/meshes/load.h"

#include <kith/pool.h>

typedef struct kith_node_load {
    kith_mesh_load *load; // null until it is asked for
    bool wanting;         // has an entity, and has yet to be given its mesh
    bool listed;          // on `wanting_nodes`
} kith_node_load;

typedef struct kith_class_loads {
    // The standard source answers alike for all of a class, so alone it is asked once.
    kith_mesh_load *shared;
    KITH_ARRAY(kith_mesh_load *) pooled;
    bool warned_of_markers;
} kith_class_loads;

struct kith_pooled_set {
    kith_mesh_load *load;
    uint64_t level_number;
    kith_pooled_set *next;
};

typedef struct kith_node_meshes {
    kith_scene *scene;
    kith_mesh_cache *cache;
    kith_loader loader;
    bool standard_only;
    int pool_size;
    KITH_ARRAY(kith_node_load) nodes;
    kith_node_list wanting_nodes;
    KITH_ARRAY(kith_class_loads) classes; // by class number
    kith_pooled_set *taken;
    uint64_t level_number;
    int pending;
    bool freed_some, ran_out_of_memory;
} kith_node_meshes;

#define KITH_MESHES_PLUGIN "node meshes"

// The two halves of kith_add_meshes. The second needs a scene.
kith_status kith_check_meshes_def(kith_sim *sim, const kith_meshes_def *def);
kith_status kith_start_meshes(kith_sim *sim, const kith_meshes_def *def);

// Null if kith_add_meshes has not been called.
kith_node_meshes *kith_node_meshes_of(const kith_sim *sim);

// Null without memory.
kith_class_loads *kith_class_loads_of(kith_node_meshes *meshes, const kith_entry *entry);

// Fills a load's `state`, in its arena. False without memory.
typedef bool kith_state_maker(const void *user, kith_arena *arena, kith_value *state);

// A reference to a load for the class, which has been submitted. Null without memory.
kith_mesh_load *kith_request_load(kith_node_meshes *meshes, const kith_entry *entry,
                                  kith_state_maker *make_state, const void *user);
void kith_release_load(kith_node_meshes *meshes, kith_mesh_load *load);

// Takes the reference over: into the pool, or released if the class is not poolable or is full.
void kith_pool_keep(kith_node_meshes *meshes, kith_mesh_load *load);

// Null if the pool has none.
kith_mesh_load *kith_pool_claim(kith_node_meshes *meshes, const kith_entry *entry);

#endif
