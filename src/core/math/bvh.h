// A bounding-volume hierarchy of boxes: kept balanced as they move, or built at once for a mesh.
#ifndef KITH_CORE_MATH_BVH_H
#define KITH_CORE_MATH_BVH_H

#include "core/base/memory.h"

#include <kith/maths.h>

#include <math.h>

typedef struct kith_box {
    kith_vec3 low, high;
} kith_box;

// Node zero is never used, so that zero stands for none and a zeroed tree is empty.
typedef struct kith_bvh_node {
    kith_box box;
    int parent;      // in a free node, the next free one
    int children[2]; // in a leaf: zero, then its item
    int height;
} kith_bvh_node;

typedef struct kith_bvh {
    KITH_ARRAY(kith_bvh_node) nodes;
    int root, first_free;
} kith_bvh;

// A sphere that moves from `origin` to `origin + direction * length`. A ray has no radius.
typedef struct kith_sweep {
    kith_vec3 origin, direction;
    float length, radius;
} kith_sweep;

typedef void kith_visit_fn(void *user, int item);

// Makes room for `leaves` in all, after which placing cannot fail. False without memory.
bool kith_bvh_reserve(const kith_allocator *allocator, kith_bvh *tree, int leaves);
void kith_bvh_free(const kith_allocator *allocator, kith_bvh *tree);

// Adds a leaf if `*leaf` is zero, and otherwise moves it. The tree keeps a larger box, so that a
// small move costs nothing. A box that is not finite is left out.
void kith_bvh_place(kith_bvh *tree, int *leaf, kith_box box, int item);

// Zero is ignored. Sets `*leaf` to zero.
void kith_bvh_remove(kith_bvh *tree, int *leaf);

// Fills an empty tree with `count` items, numbered from zero. False without memory.
bool kith_bvh_build(const kith_allocator *allocator, kith_bvh *tree, int count,
                    kith_box (*box_of)(const void *user, int item), const void *user);

// These visit, in no fixed order, every item that is touched and some that are only near. A visit
// may shorten the sweep.
void kith_bvh_query(const kith_bvh *tree, kith_box box, kith_visit_fn *visit, void *user);
void kith_bvh_sweep(const kith_bvh *tree, const kith_sweep *sweep, kith_visit_fn *visit,
                    void *user);

static inline float kith_minf(float a, float b)
{
    return a < b ? a : b;
}

static inline float kith_maxf(float a, float b)
{
    return a > b ? a : b;
}

// A union with it gives the other box.
static inline kith_box kith_empty_box(void)
{
    return (kith_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline kith_vec3 kith_box_centre(kith_box box)
{
    return kith_vec3_scale(kith_vec3_add(box.low, box.high), 0.5F);
}

static inline kith_box kith_box_union(kith_box a, kith_box b)
{
    return (kith_box){
        {kith_minf(a.low.x, b.low.x), kith_minf(a.low.y, b.low.y), kith_minf(a.low.z, b.low.z)},
        {kith_maxf(a.high.x, b.high.x), kith_maxf(a.high.y, b.high.y),
         kith_maxf(a.high.z, b.high.z)}};
}

static inline kith_box kith_box_grown(kith_box box, float margin)
{
    kith_vec3 all = {margin, margin, margin};
    return (kith_box){kith_vec3_subtract(box.low, all), kith_vec3_add(box.high, all)};
}

static inline bool kith_boxes_touch(kith_box a, kith_box b)
{
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y &&
           b.low.y <= a.high.y && a.low.z <= b.high.z && b.low.z <= a.high.z;
}

// The box around `box` once it has been transformed.
kith_box kith_box_transformed(kith_box box, const kith_mat4 *matrix);

#endif
