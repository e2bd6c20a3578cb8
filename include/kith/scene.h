// Scene nodes and the hierarchy of node entities. Part of kith::scene. Calls that fail change
// nothing; kith_last_error says why.
#ifndef KITH_SCENE_H
#define KITH_SCENE_H

#include <kith/entity.h>
#include <kith/mesh.h>

KITH_BEGIN_C

// Gives the simulation an empty scene, which node entities need. Entering a level does this too,
// and a second call does nothing. The simulation owns the scene.
kith_status kith_add_scene(kith_sim *sim);

// The entity's `parentID`; none if it has no parent, has no node, or is gone.
kith_entity kith_parent(const kith_sim *sim, kith_entity entity);

// Sets `parentID`, which may be none. `position` and `rotation` stay as they are, and so become
// relative to the new parent. Refuses a cycle, and any entity that is gone or has no node.
kith_status kith_set_parent(kith_sim *sim, kith_entity child, kith_entity parent);

// As kith_set_parent, but changes `position` and `rotation` so that the child stays where it is.
kith_status kith_set_parent_in_place(kith_sim *sim, kith_entity child, kith_entity parent);

// As kith_spawn, with `parentID` set to `parent`.
kith_entity kith_spawn_child(kith_sim *sim, kith_entity parent, const char *name, kith_value state);

// Which children to find. One matches if it meets every name that is set. A null query matches the
// direct children.
typedef struct kith_child_query {
    const char *name; // its registry key
    const char *display_name;
    bool descendants; // search at every depth, each child before its own children
} kith_child_query;

// The first child that matches, in insertion order, or none.
kith_entity kith_find_child(kith_sim *sim, kith_entity parent, const kith_child_query *query);

// Writes the first `capacity` matches to `children`, and returns how many there are in all.
int kith_find_children(kith_sim *sim, kith_entity parent, const kith_child_query *query,
                       kith_entity *children, int capacity);

// The entity's transform in the world now, through all its parents. The identity if it has no node
// or is gone.
kith_mat4 kith_world_matrix(kith_sim *sim, kith_entity entity);

// The translation of kith_world_matrix.
kith_vec3 kith_world_position(kith_sim *sim, kith_entity entity);

// Queues the entity's node and all below it for upload, as moving it does.
void kith_mark_dirty(kith_sim *sim, kith_entity entity);

// Marks a node entity dirty, and runs any entity's `invalidate` hooks.
kith_status kith_invalidate(kith_sim *sim, kith_entity entity);

// A node of the level, or one built for an entity; zero for none. Numbers are small, so they can
// index your own arrays. They are not state: a level's last until it is left, and an entity's is
// given to another once the entity is gone.
typedef int32_t kith_node;

// The node that was built for the entity, or that it adopted. Zero if it has none or is gone.
kith_node kith_entity_node(const kith_sim *sim, kith_entity entity);

// The level's node with exactly this name, or this path from the scene's root, as `Kit.001/Door`.
// None if there is no such node, or several.
kith_node kith_find_node(const kith_sim *sim, const char *name);

// What kith_describe_node tells of a node.
typedef struct kith_node_info {
    const char *name;  // empty for a built node
    kith_value extras; // its custom properties
    kith_transform local;
    kith_mat4 world;
    const kith_mesh *mesh; // null if it has none, or none yet
    bool visible;
    kith_entity entity; // that built or adopted it, or none
    kith_node parent, first_child, next_sibling;
} kith_node_info;

// Fills `info`, whose pointers last as long as the node. False if no node has the number now.
bool kith_describe_node(kith_sim *sim, kith_node node, kith_node_info *info);

// For a renderer: takes a node off the upload queue, or returns none once it is empty. A node is
// queued once, however often it has appeared, moved, changed its mesh or gone since it was taken.
kith_node kith_next_upload(kith_sim *sim);

KITH_END_C

#endif
