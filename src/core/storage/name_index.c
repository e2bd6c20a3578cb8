#include "core/storage/name_index.h"

#include "core/base/hash_index.h"

static int *chain_of(const kith_name_index *index, const char *name)
{
    KITH_ASSERT(index->chains.count > 0);
    return &index->chains.items[kith_hash_text(name, 0) & (uint64_t)(index->chains.count - 1)];
}

bool kith_clear_names(const kith_allocator *allocator, kith_name_index *index,
                      const kith_store *store)
{
    int count = 1;
    while (count < store->order.count) count *= 2;
    if (!KITH_RESERVE(allocator, &index->chains, count)) return false;
    memset(index->chains.items, -1, (size_t)count * sizeof *index->chains.items);
    index->chains.count = count;
    index->links.count = 0;
    return true;
}

bool kith_index_names(const kith_allocator *allocator, kith_name_index *index,
                      const kith_store *store, int position)
{
    static const int columns[] = {KITH_COLUMN_TAGS, KITH_COLUMN_GROUPS};
    const kith_slot *slot = &store->slots.items[store->order.items[position]];
    if (slot->flags & KITH_SLOT_DEAD) return true;
    for (int i = 0; i < KITH_COUNT_OF(columns); i++) {
        const kith_str_list *names = kith_store_cell(store, slot, columns[i]);
        if (!KITH_RESERVE(allocator, &index->links, index->links.count + names->count))
            return false;
        for (int j = 0; j < names->count; j++) {
            int *chain = chain_of(index, kith_cell_str(&names->items[j]));
            index->links.items[index->links.count] = (kith_name_link){position, *chain};
            *chain = index->links.count++;
        }
    }
    return true;
}

int kith_first_name_link(const kith_name_index *index, const char *name)
{
    return *chain_of(index, name);
}

void kith_free_names(const kith_allocator *allocator, kith_name_index *index)
{
    kith_free(allocator, index->chains.items);
    kith_free(allocator, index->links.items);
}
