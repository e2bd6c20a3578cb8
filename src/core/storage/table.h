// A table holds the entities of one archetype: an array for each column, all in one block.
//
// Despawning leaves a hole rather than moving a neighbour into it, so a view of one entity survives
// the despawn of another. Holes are reused by spawns between steps, and closed as a step begins.
#ifndef KITH_CORE_STORAGE_TABLE_H
#define KITH_CORE_STORAGE_TABLE_H

#include "core/base/handle.h"
#include "core/storage/archetype.h"

#include <string.h>

// Flags in the owner column.
#define KITH_ROW_HOLE 0x80000000U // the low bits are then the row of the next hole
#define KITH_ROW_DISABLED 0x40000000U
_Static_assert(KITH_ROW_IDLE == (KITH_ROW_HOLE | KITH_ROW_DISABLED), "generated code tests these");

// A page's version identifies its contents, so that a copy can skip it: see copy.c. A change to the
// owner column's version counts as a change to every column of the page.
enum {
    KITH_PAGE_ROWS = 1 << KITH_PAGE_BITS,
    KITH_VERSION_WRITTEN = 0,
    KITH_VERSION_LAZY = 1, // never written since the column began to take memory
};

// This many bytes can be read from any cell of a column that takes memory. No number or vector is
// longer.
enum { KITH_CELL_SLACK = 16 };

// A lazy column that takes no memory has a stride of zero, and `data` is then its default.
typedef struct kith_column_data {
    char *data;
    size_t stride;
} kith_column_data;

typedef struct kith_table_counts {
    int count; // holes included
    int holes, first_hole;
    int unsorted; // holes made since they were last put in order
    int disabled;
    int displaced; // roughly how many rows are out of insertion order
} kith_table_counts;

typedef struct kith_table {
    kith_column_data *cells;
    uint16_t *stored; // the columns that take memory, but for the owner
    int stored_count;
    void *block;
    bool *moved; // by page: it may hold a position or rotation that the scene has not seen
    int capacity;
    kith_table_counts used;
    int stepping; // rows from here on were spawned during this step
} kith_table;

bool kith_table_init(const kith_allocator *allocator, const kith_archetype *archetype,
                     kith_table *table);
void kith_table_free(const kith_allocator *allocator, kith_table *table);

// Moves the rows to a new block with room for `capacity`, in which lazy column `column` takes
// memory too (pass the owner column for none). False without memory, and nothing has changed.
bool kith_table_reshape(const kith_allocator *allocator, const kith_archetype *archetype,
                        kith_table *table, int capacity, int column);

// Gives `to` room for all that `from` holds. False without memory.
bool kith_table_reserve_copy(const kith_allocator *allocator, const kith_archetype *archetype,
                             kith_table *to, const kith_table *from);

// Fills `count` cells from row `first` of a column, which may be lazy.
void kith_copy_cells(char *to, size_t size, const kith_column_data *from, int first, int count);

// Chains the holes in rising order.
void kith_table_sort_holes(kith_table *table);

static inline void *kith_cell_at(const kith_table *table, int column, uint32_t row)
{
    KITH_ASSERT(table->cells[column].stride == 0 || row < (uint32_t)table->capacity);
    return table->cells[column].data + table->cells[column].stride * row;
}

static inline uint32_t *kith_owners(const kith_table *table)
{
    return (uint32_t *)(void *)table->cells[KITH_COLUMN_OWNER].data;
}

static inline int kith_page_count(int rows)
{
    return (rows + KITH_PAGE_ROWS - 1) / KITH_PAGE_ROWS;
}

static inline uint64_t *kith_version_of(const kith_table *table, int column, int page)
{
    KITH_ASSERT(table->cells[column].stride > 0 && page < kith_page_count(table->capacity));
    return kith_page_version(table->cells[column].data, (uint32_t)page * KITH_PAGE_ROWS);
}

// Call it after any write to a column. Marking the owner column marks the whole row.
static inline void kith_mark_cell(const kith_table *table, int column, uint32_t row)
{
    KITH_ASSERT(table->cells[column].stride > 0 && row < (uint32_t)table->capacity);
    *kith_page_version(table->cells[column].data, row) = KITH_VERSION_WRITTEN;
}

static inline void kith_mark_cells(const kith_table *table, int column, int first, int count)
{
    if (count == 0 || table->cells[column].stride == 0) return;
    for (int page = first / KITH_PAGE_ROWS; page < kith_page_count(first + count); page++)
        *kith_version_of(table, column, page) = KITH_VERSION_WRITTEN;
}

static inline int kith_table_alive(const kith_table *table)
{
    return table->used.count - table->used.holes;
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

static inline void kith_table_make_hole(kith_table *table, uint32_t row)
{
    KITH_ASSERT(row < (uint32_t)table->used.count && !(kith_owners(table)[row] & KITH_ROW_HOLE));
    uint32_t *owner = &kith_owners(table)[row];
    // Most tables have nothing disabled, and the row then need not be fetched.
    if (table->used.disabled > 0 && (*owner & KITH_ROW_DISABLED)) table->used.disabled--;
    *owner = KITH_ROW_HOLE | (uint32_t)table->used.first_hole;
    kith_mark_cell(table, KITH_COLUMN_OWNER, row);
    table->used.first_hole = (int)row;
    table->used.holes++;
    table->used.unsorted++;
}

#endif
