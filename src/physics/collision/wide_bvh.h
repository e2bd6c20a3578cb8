// A BVH that never changes, with four children to a node. They are tested together, so a search for
// a small box among many triangles has far fewer cache misses and branches than in a binary one.
#ifndef KITH_PHYSICS_COLLISION_WIDE_BVH_H
#define KITH_PHYSICS_COLLISION_WIDE_BVH_H

#include "core/math/bvh.h"

// Empty when zeroed.
typedef struct kith_wide_bvh {
    KITH_ARRAY(struct kith_wide_node) nodes;
} kith_wide_bvh;

// Fills an empty one with what `tree` holds. False without memory; free its nodes either way.
bool kith_widen_bvh(const kith_allocator *allocator, kith_wide_bvh *wide, const kith_bvh *tree);

// Visits what kith_bvh_query would, in the same order.
void kith_wide_bvh_query(const kith_wide_bvh *wide, kith_box box, kith_visit_fn *visit, void *user);

#endif
