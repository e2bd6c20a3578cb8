// Rows are mostly in order already, so this finds the rising ranges and merges them through a heap.
#include "core/storage/row_order.h"

#include "core/storage/storage.h"

void kith_row_order_free(const kith_allocator *allocator, kith_row_order *order)
{
    kith_free(allocator, order->entities.items);
    kith_free(allocator, order->ranges.items);
    kith_free(allocator, order->unmerged.items);
}

static bool find_rising_ranges(const kith_storage *storage, const kith_table *table,
                               kith_row_order *order)
{
    const uint32_t *owners = kith_owners(table);
    kith_entity *entities = order->entities.items;
    order->unmerged.count = 0;
    for (int row = 0; row < table->used.count;) {
        int first = row;
        for (kith_entity last = KITH_NONE; row < table->used.count; last = entities[row++]) {
            if (owners[row] & KITH_ROW_HOLE) break;
            entities[row] = kith_store_handle(&storage->live, owners[row] & KITH_NUMBER_MASK);
            if (entities[row] < last) break;
        }
        if (row == first)
            row++;
        else if (!KITH_PUSH(&storage->env->allocator, &order->unmerged,
                            (kith_row_range){first, row}))
            return false;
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
    if (!KITH_RESERVE(&storage->env->allocator, &order->entities, table->used.count) ||
        !find_rising_ranges(storage, table, order) ||
        !merge_ranges(&storage->env->allocator, order))
        return false;
    order->entities.count = table->used.count;
    order->next_handle = storage->next_handle;
    order->timeline = timeline;
    return true;
}
