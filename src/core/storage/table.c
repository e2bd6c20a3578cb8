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

static size_t whole_lines(size_t bytes)
{
    return (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

static size_t column_span(size_t size, int capacity)
{
    size_t bytes = whole_lines(size * (size_t)capacity);
    return capacity >= 256 ? bytes + COLUMN_GAP : bytes;
}

void kith_copy_cells(char *to, size_t size, const kith_column_data *from, int first, int count)
{
    if (from->stride > 0) {
        if (count > 0) memcpy(to, from->data + size * (size_t)first, size * (size_t)count);
        return;
    }
    for (int row = 0; row < count; row++) kith_copy_cell(to + size * (size_t)row, from->data, size);
}

static void move_versions(char *to, int capacity, const kith_column_data *from, int count)
{
    for (uint32_t row = 0; row < (uint32_t)capacity; row += KITH_PAGE_ROWS)
        *kith_page_version(to, row) = row >= (uint32_t)count ? KITH_VERSION_WRITTEN
                                      : from->stride == 0    ? KITH_VERSION_LAZY
                                                             : *kith_page_version(from->data, row);
}

bool kith_table_reshape(const kith_allocator *allocator, const kith_archetype *archetype,
                        kith_table *table, int capacity, int column)
{
    KITH_ASSERT(capacity >= table->used.count && column < archetype->column_count);
    size_t pages = (size_t)kith_page_count(capacity);
    size_t versions = whole_lines(pages * sizeof(uint64_t));
    size_t total = CACHE_LINE + KITH_CELL_SLACK + pages * sizeof(bool);
    for (int i = 0; i < archetype->column_count; i++)
        if (table->cells[i].stride > 0 || i == column)
            total += versions + column_span(archetype->columns[i].size, capacity);
    char *block = kith_resize(allocator, NULL, total);
    if (!block) return false;

    char *data = block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE) % CACHE_LINE;
    for (int i = 0; i < archetype->column_count; i++) {
        kith_column_data *cells = &table->cells[i];
        if (cells->stride == 0 && i != column) continue;
        if (cells->stride == 0) table->stored[table->stored_count++] = (uint16_t)i;
        size_t size = archetype->columns[i].size;
        data += versions;
        move_versions(data, capacity, cells, table->used.count);
        kith_copy_cells(data, size, cells, 0, table->used.count);
        *cells = (kith_column_data){data, size};
        data += column_span(size, capacity);
    }
    memset(data, 0, pages * sizeof(bool));
    kith_copy_bytes(data, table->moved, (size_t)kith_page_count(table->used.count) * sizeof(bool));
    table->moved = (bool *)data;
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
    kith_mark_cells(table, KITH_COLUMN_OWNER, 0, table->used.count);
}
