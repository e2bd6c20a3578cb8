// A hashed uniform grid of 2D boxes, built anew whenever they move. Boxes are known by the order
// in which they were added.
#ifndef KITH_CORE_MATH_GRID_H
#define KITH_CORE_MATH_GRID_H

#include "core/base/memory.h"

#include <kith/maths.h>

typedef struct kith_box2 {
    kith_vec2 low, high;
} kith_box2;

// A box in one of its cells.
typedef struct kith_grid_place {
    uint32_t item; // shifted up by two bits, which say if this is its first column, and first row
    uint32_t cell; // tells apart the cells that share a bucket
} kith_grid_place;

// The box is repeated here so that a cell's entries can be tested without leaving it.
typedef struct kith_grid_entry {
    kith_box2 box;
    kith_grid_place place;
} kith_grid_entry;

// Set `allocator`, and zero the rest.
typedef struct kith_grid {
    const kith_allocator *allocator;
    KITH_ARRAY(kith_box2) boxes;
    KITH_ARRAY(kith_grid_place) places; // in the order of the boxes
    KITH_ARRAY(uint32_t) starts;        // of each bucket in `entries`, and then the end
    KITH_ARRAY(kith_grid_entry) entries;
    KITH_ARRAY(int) large; // the boxes that cover too many cells to be entered in each
    double cells_per_unit;
    uint32_t mask;
} kith_grid;

void kith_grid_free(kith_grid *grid);

// To fill a grid: clear it, add its boxes, and build it. False without memory. A box with NaN in it
// touches nothing.
void kith_grid_clear(kith_grid *grid);
bool kith_grid_add(kith_grid *grid, kith_box2 box);
bool kith_grid_build(kith_grid *grid, double cell_size);

// Visits each pair of boxes that touch, once, with the earlier first. Pairs come in no set order.
void kith_grid_pairs(const kith_grid *grid, void (*visit)(void *user, int first, int second),
                     void *user);

// Visits each box that touches `box`, once, in no set order. Stops, with false, when `visit` does.
bool kith_grid_query(const kith_grid *grid, kith_box2 box, bool (*visit)(void *user, int item),
                     void *user);

#endif
