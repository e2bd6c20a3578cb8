// Where nodes are, as a rigid pose and a scale. A parent's scale or mirror never turns a child.
#ifndef KITH_PHYSICS_PLACEMENT_H
#define KITH_PHYSICS_PLACEMENT_H

#include "physics/collision/geometry.h"
#include "scene/graph/nodes.h"

#define KITH_FARTHEST 1e7

typedef struct kith_placement {
    dpose pose;
    dvec scale; // negative for a mirror
} kith_placement;

static inline kith_placement kith_placement_from(kith_transform transform)
{
    return (kith_placement){{v_from(transform.position), q_unit(q_from(transform.rotation))},
                            v_from(transform.scale)};
}

kith_placement kith_compose_placements(const kith_placement *outer, const kith_placement *inner);

// Relative to the node `ancestor`, or with KITH_NO_NODE, in the world.
kith_placement kith_node_placement(kith_scene *scene, int node, int ancestor);

// The `position` and `rotation` that put a node at `world`, whatever a clip or a socket does to it.
// Unless `turning` is set, only the position is valid. `node` may be KITH_NO_NODE. False if its
// parent's matrix is singular.
bool kith_local_pose(kith_scene *scene, int node, const dpose *world, bool turning,
                     kith_pose *local);

static inline bool kith_has_parent_node(const kith_scene *scene, int node)
{
    return node != KITH_NO_NODE && scene->nodes.items[node].parent != KITH_NO_NODE;
}

static inline bool kith_has_child_node(const kith_scene *scene, int node)
{
    return node != KITH_NO_NODE && scene->nodes.items[node].first_child != KITH_NO_NODE;
}

// False for one that is not finite, too.
static inline bool kith_within_world(dvec point)
{
    return fabs(point.x) <= KITH_FARTHEST && fabs(point.y) <= KITH_FARTHEST &&
           fabs(point.z) <= KITH_FARTHEST;
}

#endif
