// Keeps the nodes in step with their entities.
#ifndef KITH_SCENE_GRAPH_NODE_HOOKS_H
#define KITH_SCENE_GRAPH_NODE_HOOKS_H

#include "scene/graph/scene.h"

// The functions that the core calls as node entities come, move and go.
extern const kith_node_hooks kith_scene_node_hooks;

// Gives a live entity a reserved node, built or adopted, that is neither linked nor marked.
int kith_scene_bind(kith_scene *scene, kith_entity entity);

// Tells the plug-ins, and takes the node from its entity. The caller frees or relinks it.
void kith_scene_unbind(kith_scene *scene, int node);

// The node that an entity's node belongs under, given its `parentID`.
int kith_scene_parent_node(const kith_scene *scene, int node, kith_entity parent);

void kith_scene_notify_added(kith_scene *scene, int node);

// Runs `mesh_loaded` for a node entity that has no mesh to wait for: one with an adopted node, or
// with a model alone.
void kith_tell_if_shown(kith_scene *scene, kith_entity entity);

// Makes the nodes fit a store that has been replaced, or a level that has. Nodes that are still
// right are kept, with their meshes, and only those that have changed are queued.
void kith_scene_rebuild(kith_scene *scene);

#endif
