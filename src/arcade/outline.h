// Colliders in the world, and whether two touch.
#ifndef KITH_ARCADE_OUTLINE_H
#define KITH_ARCADE_OUTLINE_H

#include "arcade/arcade.h"

// A circle is one point and a radius, a line two points, and a polygon more.
typedef struct kith_outline {
    kith_vec2 low, high;
    int first, count; // of its points
    float radius;
    kith_entity entity;
} kith_outline;

// Appends its points to `points`. False if the entity has no collider, or no finite place.
bool kith_make_outline(kith_sim *sim, kith_entity entity, kith_buffer *points,
                       kith_outline *outline);

bool kith_outlines_touch(const kith_vec2 *points, const kith_outline *a, const kith_outline *b);

static inline bool kith_outlines_near(const kith_outline *a, const kith_outline *b)
{
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
           b->low.y <= a->high.y;
}

#endif
