// Rows are mostly in order already, so this finds the rising ranges and merges them through a heap.
#include "core/storage/row_order.h"

#include "core/storage/storage.h"

void kith_row_order_free(const kith_allocator *allocator, kith_row_order *order)
{
    kith_free(allocator, order->entities.items);
    kith_free(allocator, order->versions.items);
    kith_free(allocator, order->ranges.items);
    kith_free(allocator, order->unmerged.items);
}

// Reads the entities of the pages that have changed. False if the table is as it was.
static bool read_changed_pages(kith_storage *storage, kith_archetype *archetype)
{
    const kith_table *table = kith_live_table(storage, archetype);
    kith_row_order *order = &archetype->row_order;
    bool changed = order->entities.count != table->used.count;
    int pages = kith_page_count(table->used.count);
    for (int page = 0; page < pages; page++) {
        uint64_t version = kith_assign_page_version(storage, archetype, KITH_COLUMN_OWNER, page);
        if (page < order->versions.count && order->versions.items[page] == version) continue;
        order->versions.items[page] = version;
        changed = true;
        int end = page + 1 < pages ? (page + 1) * KITH_PAGE_ROWS : table->used.count;
        for (int row = page * KITH_PAGE_ROWS; row < end; row++) {
            uint32_t owner = kith_owners(table)[row];
            order->entities.items[row] =
                owner & KITH_ROW_HOLE ? KITH_NONE
                                      : kith_store_handle(&storage->live, owner & KITH_NUMBER_MASK);
        }
    }
    order->versions.count = pages;
    order->entities.count = table->used.count;
    return changed;
}

static bool find_rising_ranges(const kith_allocator *allocator, kith_row_order *order)
{
    const kith_entity *entities = order->entities.items;
    order->unmerged.count = 0;
    for (int row = 0, count = order->entities.count; row < count;) {
        int first = row++;
        if (entities[first] == KITH_NONE) continue;
        while (row < count && entities[row] > entities[row - 1]) row++;
        if (!KITH_PUSH(allocator, &order->unmerged, (kith_row_range){first, row})) return false;
    }
    return true;
}

static kith_entity oldest_in(const kith_row_order *order, int position)
{
    return position < order->unmerged.count
               ? order->entities.items[order->unmerged.items[position].first]
               : UINT64_MAX;
}

static int older_child(const kith_row_order *order, int position)
{
    int child = 2 * position + 1;
    return child + (oldest_in(order, child + 1) < oldest_in(order, child));
}

static void sift_down(kith_row_order *order, int position)
{
    kith_row_range *heap = order->unmerged.items;
    for (int child;
         oldest_in(order, child = older_child(order, position)) < oldest_in(order, position);
         position = child) {
        kith_row_range range = heap[position];
        heap[position] = heap[child];
        heap[child] = range;
    }
}

static bool merge_ranges(const kith_allocator *allocator, kith_row_order *order)
{
    order->ranges.count = 0;
    for (int i = order->unmerged.count / 2; i-- > 0;) sift_down(order, i);
    while (order->unmerged.count > 0) {
        kith_row_range *top = order->unmerged.items;
        kith_entity limit = oldest_in(order, older_child(order, 0));
        int end = order->entities.items[top->end - 1] < limit ? top->end : top->first + 1;
        while (end < top->end && order->entities.items[end] < limit) end++;
        if (!KITH_PUSH(allocator, &order->ranges, (kith_row_range){top->first, end})) return false;
        top->first = end;
        if (end == top->end) *top = order->unmerged.items[--order->unmerged.count];
        sift_down(order, 0);
    }
    return true;
}

bool kith_order_rows(kith_storage *storage, kith_archetype *archetype, uint64_t timeline)
{
    const kith_table *table = kith_live_table(storage, archetype);
    kith_row_order *order = &archetype->row_order;
    if (order->next_handle == storage->next_handle && order->timeline == timeline &&
        order->entities.count == table->used.count)
        return true;
    order->next_handle = KITH_NONE;
    const kith_allocator *allocator = &storage->env->allocator;
    if (!KITH_RESERVE(allocator, &order->entities, table->used.count) ||
        !KITH_RESERVE(allocator, &order->versions, kith_page_count(table->used.count)))
        return false;
    if (read_changed_pages(storage, archetype) &&
        !(find_rising_ranges(allocator, order) && merge_ranges(allocator, order))) {
        order->versions.count = 0;
        return false;
    }
    order->next_handle = storage->next_handle;
    order->timeline = timeline;
    return true;
}
