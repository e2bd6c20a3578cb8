// Finds what stands near a place. Things are known by their numbers in an array of the caller's.
#ifndef GOBLINS_GRID_H
#define GOBLINS_GRID_H

#include "common/basics.h"

typedef struct grid {
    float half_size, widest;
    int side, capacity;
    int *first, *next; // heads by cell, and links by item: a number plus one, or zero
} grid;

typedef struct grid_walk {
    const grid *grid;
    int left, right, column, row, last_row, next;
} grid_walk;

// Empties a grid, or makes a zeroed one, to cover a square of `size` about the origin.
void clear_grid(grid *cells, float size);
void free_grid(grid *cells);
void add_to_grid(grid *cells, int number, kith_vec3 position, float radius);

// Visits everything that reaches within `radius` of `centre`, and some that does not.
grid_walk walk_grid(const grid *cells, kith_vec3 centre, float radius);
bool next_in_grid(grid_walk *walk, int *number);

#endif
