// The collider that a node's custom properties ask for, in a level or in a model.
#ifndef KITH_SCENE_GLTF_COLLIDER_H
#define KITH_SCENE_GLTF_COLLIDER_H

#include "core/base/error_path.h"
#include "scene/gltf/model.h"

typedef enum kith_collider_shape {
    KITH_COLLIDER_NONE,
    KITH_COLLIDER_BOX,
    KITH_COLLIDER_SPHERE,
    KITH_COLLIDER_CAPSULE,
    KITH_COLLIDER_CYLINDER,
    KITH_COLLIDER_MESH,
    KITH_COLLIDER_HULL,
} kith_collider_shape;

// Reads `collider` and `colliderOnly`, which hides the mesh. A node with KITH_COLLIDER_MESH has a
// mesh; with another shape it may be an empty.
kith_status kith_read_node_collider(const kith_model *model, int node, kith_report *report,
                                    kith_collider_shape *shape, bool *hidden);

// Names a node in messages, as `node "Door"`. The path points into it.
typedef struct kith_node_subject {
    kith_path path;
    char quoted[128];
} kith_node_subject;

const kith_path *kith_node_path(kith_node_subject *subject, kith_report *report, const char *name);

#endif
