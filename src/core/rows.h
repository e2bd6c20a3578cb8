// The state of the entities of one layout: an array for each column, all in one block.
//
// Despawning leaves a hole rather than moving a neighbour into it, so a view of one entity survives
// the despawn of another. Holes are reused by spawns between steps, and closed as a step begins.
#ifndef KITH_CORE_ROWS_H
#define KITH_CORE_ROWS_H

#include "core/layout.h"

#include <string.h>

// Slots and rows are numbered in 24 bits.
#define KITH_NUMBER_BITS 24
#define KITH_NUMBER_MASK ((1U << KITH_NUMBER_BITS) - 1)

// Flags in the owner column.
#define KITH_ROW_HOLE 0x80000000U // the number below is then the next hole
#define KITH_ROW_DISABLED 0x40000000U
#define KITH_ROW_MOVED 0x20000000U // by a batch hook, and the scene has yet to be told
_Static_assert(KITH_ROW_IDLE == (KITH_ROW_HOLE | KITH_ROW_DISABLED), "generated code tests these");

// A lazy column that takes no memory has a stride of zero, and `data` is then its default.
typedef struct kith_cells {
    char *data;
    size_t stride;
} kith_cells;

typedef struct kith_row_counts {
    int count; // holes included
    int holes, first_hole;
    int unsorted; // holes made since they were last put in order
    int disabled;
    int displaced; // roughly how many rows are out of insertion order
} kith_row_counts;

typedef struct kith_rows {
    kith_cells *cells;
    uint16_t *stored; // the columns that take memory, but for the owner
    int stored_count;
    void *block;
    int capacity;
    kith_row_counts used;
    int stepping; // rows from here on were spawned during this step
} kith_rows;

bool kith_rows_init(const kith_allocator *allocator, const kith_layout *layout, kith_rows *rows);
void kith_rows_free(const kith_allocator *allocator, kith_rows *rows);

// Moves the rows to a new block with room for `capacity`, in which lazy column `column` takes
// memory too (the owner column asks for nothing). False without memory, and nothing has changed.
bool kith_rows_reshape(const kith_allocator *allocator, const kith_layout *layout, kith_rows *rows,
                       int capacity, int column);

// kith_rows_copy cannot fail once kith_rows_reserve_copy has succeeded.
bool kith_rows_reserve_copy(const kith_allocator *allocator, const kith_layout *layout,
                            kith_rows *to, const kith_rows *from);
void kith_rows_copy(kith_rows *to, const kith_rows *from, bool owners_too);

// Chains the holes in rising order.
void kith_rows_sort_holes(kith_rows *rows);

static inline void *kith_cell_at(const kith_rows *rows, int column, uint32_t row)
{
    return rows->cells[column].data + rows->cells[column].stride * row;
}

static inline uint32_t *kith_owners(const kith_rows *rows)
{
    return (uint32_t *)(void *)rows->cells[KITH_COLUMN_OWNER].data;
}

static inline int kith_rows_alive(const kith_rows *rows)
{
    return rows->used.count - rows->used.holes;
}

// memcpy, without a call for the sizes that most fields have.
static inline void kith_copy_cell(void *to, const void *from, size_t size)
{
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 12)
        memcpy(to, from, 12);
    else if (size == 8)
        memcpy(to, from, 8);
    else if (size == 16)
        memcpy(to, from, 16);
    else if (size == 1)
        memcpy(to, from, 1);
    else
        memcpy(to, from, size);
}

static inline void kith_rows_make_hole(kith_rows *rows, uint32_t row)
{
    uint32_t *owner = &kith_owners(rows)[row];
    // Most tables have nothing disabled, and the row then need not be fetched.
    if (rows->used.disabled > 0 && (*owner & KITH_ROW_DISABLED)) rows->used.disabled--;
    *owner = KITH_ROW_HOLE | (uint32_t)rows->used.first_hole;
    rows->used.first_hole = (int)row;
    rows->used.holes++;
    rows->used.unsorted++;
}

#endif
