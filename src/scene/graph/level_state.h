// The little state that a level has of its own: its name, which markers have spawned, and where
// entities left the nodes that they had adopted. It is the scene's bytes in a store.
#ifndef KITH_SCENE_GRAPH_LEVEL_STATE_H
#define KITH_SCENE_GRAPH_LEVEL_STATE_H

#include "scene/graph/scene.h"

// Where a node of the level is while no entity has it.
typedef struct kith_rest_pose {
    kith_transform local;
    int parent;
} kith_rest_pose;

// Starts the bytes afresh, with room for every node to be left somewhere. False without memory.
bool kith_level_state_reset(kith_buffer *state, const kith_level *level);

bool kith_marker_seen(const kith_buffer *state, int marker);
void kith_mark_seen(kith_buffer *state, int marker);

kith_rest_pose kith_level_rest_pose(const kith_buffer *state, const kith_level *level, int node);

// `detached` takes the node off its authored parent for good.
void kith_leave_node(kith_buffer *state, const kith_level *level, int node, kith_vec3 position,
                     kith_quat rotation, bool detached);

// The nodes that are not where they were authored, in file order.
int kith_left_node_count(const kith_buffer *state, const kith_level *level);
int kith_left_node_at(const kith_buffer *state, const kith_level *level, int index);

static inline kith_buffer *kith_live_level_state(const kith_scene *scene)
{
    return scene->level_state;
}

static inline kith_rest_pose kith_node_rest_pose(const kith_scene *scene, int node)
{
    return kith_level_rest_pose(kith_live_level_state(scene), scene->level, node);
}

#endif
