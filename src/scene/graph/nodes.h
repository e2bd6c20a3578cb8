// The tree of nodes, and their world transforms. A move only marks; transforms are worked out when
// they are asked for, so a node that nobody looks at costs nothing more. No walk uses the stack.
#ifndef KITH_SCENE_GRAPH_NODES_H
#define KITH_SCENE_GRAPH_NODES_H

#include "scene/graph/scene.h"

// Takes a reserved node, unlinked and not yet marked.
int kith_node_allocate(kith_scene *scene);

// Unlinks the node and queues its going. It must have no children.
void kith_node_free(kith_scene *scene, int node);

// Hangs an unlinked node under `parent`, which may be KITH_NO_NODE. Those with KITH_NODE_PARENTED
// go last, in their entities' insertion order.
void kith_node_link(kith_scene *scene, int node, int parent);
void kith_node_unlink(kith_scene *scene, int node);

// The node after `node`, depth first, among those at or below `root`; KITH_NO_NODE after the last.
int kith_node_walk(const kith_scene *scene, int root, int node, bool enter_children);

// For a climb that looks for entities. It passes a run of disposed nodes, which have none, at once.
static inline int kith_node_above(const kith_scene *scene, int node)
{
    const kith_scene_node *below = &scene->nodes.items[node];
    return below->flags & KITH_NODE_DISPOSED ? scene->level->nodes[node].kept_above : below->parent;
}

// Whether `node` is `ancestor` or lies below it.
bool kith_node_within(const kith_scene *scene, int node, int ancestor);

// The node, and all below it, have moved.
void kith_node_mark(kith_scene *scene, int node);

// The node alone has changed in some other way.
void kith_node_enqueue(kith_scene *scene, int node);
void kith_node_enqueue_on(kith_scene *scene, int node, kith_queue queue);

// For a built node. The mesh must last until it is replaced or the node is removed.
void kith_node_set_mesh(kith_scene *scene, int node, const kith_mesh *mesh, bool hidden);

// Relative to its parent: with, and without, what clips, a socket and `Scaled` do to it.
kith_transform kith_node_local(const kith_scene *scene, int node);
kith_transform kith_node_unposed(const kith_scene *scene, int node);

// Turns the pose that kith_node_local is to give into the one that the node's entity must store.
// Unless it is `turning`, it keeps its stored rotation, and only the position is of use. False if a
// bone flattens space.
bool kith_node_undo_posing(const kith_scene *scene, int node, bool turning, kith_pose *pose);

// Up to date. The pointer lasts until the next spawn.
const kith_mat4 *kith_node_world(kith_scene *scene, int node);

// The position and rotation that would put the node where it is if it had no parent. Its scale is
// its own.
kith_transform kith_node_unscaled_world(kith_scene *scene, int node);

// The entity of the node, or else of its nearest ancestor that has one.
kith_entity kith_node_owner(const kith_scene *scene, int node);

// Brings every transform up to date, and puts what has moved on the queues. Call it before
// draining.
void kith_scene_flush(kith_scene *scene);

// Marks the nodes that hooks or a rollback have moved with no word to the scene.
void kith_scene_find_moves(kith_scene *scene);

// Whether kith_scene_flush may have anything to do, computed poses aside.
static inline bool kith_scene_has_moves(const kith_scene *scene)
{
    return scene->stale.count > 0 || *scene->unreported_moves;
}

// Takes a node off a queue; KITH_NO_NODE once it is empty. The node may have gone: ask
// kith_node_present.
int kith_scene_dequeue(kith_scene *scene, kith_queue queue);

static inline bool kith_node_present(const kith_scene *scene, int node)
{
    return node >= 0 && node < scene->nodes.count &&
           (scene->nodes.items[node].flags & (KITH_NODE_USED | KITH_NODE_DISPOSED)) ==
               KITH_NODE_USED;
}

#endif
