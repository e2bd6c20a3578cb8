// A node's posed meshes and lights, for whoever draws, picks or collides with them.
#ifndef KITH_SCENE_ANIMATION_PARTS_H
#define KITH_SCENE_ANIMATION_PARTS_H

#include "scene/animation/deform.h"
#include "scene/graph/scene.h"

// Lets a renderer pose between two steps.
typedef struct kith_pose_view {
    float lag; // the seconds by which the picture is behind the latest step
    // Where the picture has a node of the scene. Null for where the latest step has it.
    kith_mat4 (*world)(void *user, int node);
    void *user;
} kith_pose_view;

typedef struct kith_posed_parts {
    const kith_posed_part *items;
    int count;
} kith_posed_parts;

// True for a built node whose class has a `model`, whose parts come beside any `mesh`; and for a
// node of the level with a skin or morph targets, whose one part stands in for its `mesh`. The
// level's other animated nodes just move. kith_scene_flush queues a node whose pose has changed.
bool kith_node_has_parts(kith_scene *scene, int node);

// Poses the node, with a part for each of its model's nodes that has a mesh or a light. The number
// and order of the parts, and what their `node` and `rig` point at, last as long as the node's
// `mesh_stamp`. The rest lasts until the next call. `view` may be null. It cannot fail.
kith_posed_parts kith_pose_parts(kith_scene *scene, int node, const kith_pose_view *view);

typedef struct kith_model_collider {
    int number; // of the node in its model
    const kith_model_node *node;
    kith_collider_shape shape;
    kith_mat4 matrix; // from that node to the entity's
} kith_model_collider;

typedef struct kith_model_colliders {
    const kith_model_collider *items;
    int count;
} kith_model_colliders;

// Counts the colliders in the class's model. The first call reads the file. False without memory.
bool kith_count_class_colliders(kith_scene *scene, const kith_entry *entry, int *count);

// The colliders of a built node's model, posed, in file order. They last until the next call, and
// what `node` points at until the level changes. It cannot fail.
kith_model_colliders kith_pose_colliders(kith_scene *scene, int node);

#endif
