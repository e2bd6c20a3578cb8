#include "common/grid.h"

static const float cell_size = 16;

static int cell_of(const grid *cells, float coordinate)
{
    return (int)clamp((coordinate + cells->half_size) / cell_size, 0, (float)(cells->side - 1));
}

void clear_grid(grid *cells, float size)
{
    int side = (int)(size / cell_size) + 1;
    size_t bytes = sizeof *cells->first * (size_t)(side * side);
    if (side != cells->side) cells->first = need(realloc(cells->first, bytes));
    memset(cells->first, 0, bytes);
    cells->side = side;
    cells->half_size = size / 2;
    cells->widest = 0;
}

void free_grid(grid *cells)
{
    free(cells->first);
    free(cells->next);
}

void add_to_grid(grid *cells, int number, kith_vec3 position, float radius)
{
    if (number >= cells->capacity) {
        cells->capacity = 2 * number + 64;
        cells->next = need(realloc(cells->next, sizeof *cells->next * (size_t)cells->capacity));
    }
    int *first =
        &cells->first[cell_of(cells, position.z) * cells->side + cell_of(cells, position.x)];
    cells->next[number] = *first;
    *first = number + 1;
    if (radius > cells->widest) cells->widest = radius;
}

grid_walk walk_grid(const grid *cells, kith_vec3 centre, float radius)
{
    float reach = radius + cells->widest;
    int left = cell_of(cells, centre.x - reach);
    return (grid_walk){.grid = cells,
                       .left = left,
                       .right = cell_of(cells, centre.x + reach),
                       .column = left,
                       .row = cell_of(cells, centre.z - reach),
                       .last_row = cell_of(cells, centre.z + reach)};
}

bool next_in_grid(grid_walk *walk, int *number)
{
    while (!walk->next) {
        if (walk->row > walk->last_row) return false;
        walk->next = walk->grid->first[walk->row * walk->grid->side + walk->column];
        if (++walk->column > walk->right) {
            walk->column = walk->left;
            walk->row++;
        }
    }
    *number = walk->next - 1;
    walk->next = walk->grid->next[*number];
    return true;
}
