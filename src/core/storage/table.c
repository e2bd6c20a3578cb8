#include "core/storage/table.h"

enum {
    CACHE_LINE = 64,
    // Capacities are powers of two, so without a gap every column would fall on the same cache set.
    COLUMN_GAP = 3 * CACHE_LINE,
};

bool kith_table_init(const kith_allocator *allocator, const kith_archetype *archetype,
                     kith_table *table)
{
    size_t count = (size_t)archetype->column_count;
    kith_column_data *cells =
        kith_allocate_zeroed(allocator, count * (sizeof(kith_column_data) + sizeof(uint16_t)));
    if (!cells) return false;
    *table = (kith_table){.cells = cells, .stored = (uint16_t *)(void *)(cells + count)};
    for (int i = 0; i < archetype->column_count; i++) {
        if (archetype->columns[i].lazy) {
            cells[i].data = (char *)archetype->defaults[i];
            continue;
        }
        cells[i].stride = archetype->columns[i].size;
        if (i != KITH_COLUMN_OWNER) table->stored[table->stored_count++] = (uint16_t)i;
    }
    return true;
}

void kith_table_free(const kith_allocator *allocator, kith_table *table)
{
    kith_free(allocator, table->block);
    kith_free(allocator, table->cells);
}

static size_t column_span(size_t size, int capacity)
{
    size_t bytes = (size * (size_t)capacity + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return capacity >= 256 ? bytes + COLUMN_GAP : bytes;
}

static void copy_column(char *to, size_t size, const kith_column_data *from, int count)
{
    if (from->stride > 0) {
        kith_copy_bytes(to, from->data, size * (size_t)count);
        return;
    }
    for (int row = 0; row < count; row++) kith_copy_cell(to + size * (size_t)row, from->data, size);
}

bool kith_table_reshape(const kith_allocator *allocator, const kith_archetype *archetype,
                        kith_table *table, int capacity, int column)
{
    KITH_ASSERT(capacity >= table->used.count && column < archetype->column_count);
    size_t total = CACHE_LINE;
    for (int i = 0; i < archetype->column_count; i++)
        if (table->cells[i].stride > 0 || i == column)
            total += column_span(archetype->columns[i].size, capacity);
    char *block = kith_resize(allocator, NULL, total);
    if (!block) return false;

    char *data = block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE) % CACHE_LINE;
    for (int i = 0; i < archetype->column_count; i++) {
        kith_column_data *cells = &table->cells[i];
        if (cells->stride == 0 && i != column) continue;
        if (cells->stride == 0) table->stored[table->stored_count++] = (uint16_t)i;
        size_t size = archetype->columns[i].size;
        copy_column(data, size, cells, table->used.count);
        *cells = (kith_column_data){data, size};
        data += column_span(size, capacity);
    }
    kith_free(allocator, table->block);
    table->block = block;
    table->capacity = capacity;
    return true;
}

bool kith_table_reserve_copy(const kith_allocator *allocator, const kith_archetype *archetype,
                             kith_table *to, const kith_table *from)
{
    if (from->used.count == 0) return true;
    if (to->capacity < from->used.count &&
        !kith_table_reshape(allocator, archetype, to, from->capacity, KITH_COLUMN_OWNER))
        return false;
    for (int i = 0; i < from->stored_count; i++)
        if (to->cells[from->stored[i]].stride == 0 &&
            !kith_table_reshape(allocator, archetype, to, to->capacity, from->stored[i]))
            return false;
    return true;
}

void kith_table_copy(kith_table *to, const kith_table *from, bool owners_too)
{
    KITH_ASSERT(to->capacity >= from->used.count);
    to->used = from->used;
    if (owners_too)
        kith_copy_bytes(kith_owners(to), kith_owners(from),
                        sizeof(uint32_t) * (size_t)from->used.count);
    for (int i = 0; i < to->stored_count; i++) {
        const kith_column_data *cells = &to->cells[to->stored[i]];
        copy_column(cells->data, cells->stride, &from->cells[to->stored[i]], from->used.count);
    }
}

// Without a branch, which would be mispredicted at every hole.
void kith_table_sort_holes(kith_table *table)
{
    uint32_t *owners = kith_owners(table);
    uint32_t next = 0;
    for (uint32_t row = (uint32_t)table->used.count; row-- > 0;) {
        uint32_t owner = owners[row];
        uint32_t hole_mask = 0 - (owner >> 31);
        owners[row] = owner ^ ((owner ^ (KITH_ROW_HOLE | next)) & hole_mask);
        next ^= (next ^ row) & hole_mask;
    }
    table->used.first_hole = (int)next;
    table->used.unsorted = 0;
}
