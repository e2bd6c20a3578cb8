// Colliders in the world, and whether two touch.
#ifndef KITH_ARCADE_COLLIDER_H
#define KITH_ARCADE_COLLIDER_H

#include "arcade/arcade.h"

// A circle is one point and a radius, a line two points, and a polygon more.
typedef struct kith_collider2d {
    kith_vec2 low, high;
    int first, count; // of its points
    float radius;
    kith_entity entity;
} kith_collider2d;

// Appends its points to `points`. False if the entity has no collider, or no finite place.
bool kith_make_collider2d(kith_sim *sim, kith_entity entity, kith_buffer *points,
                          kith_collider2d *outline);

bool kith_colliders2d_touch(const kith_vec2 *points, const kith_collider2d *a,
                            const kith_collider2d *b);

static inline bool kith_colliders2d_near(const kith_collider2d *a, const kith_collider2d *b)
{
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
           b->low.y <= a->high.y;
}

#endif
