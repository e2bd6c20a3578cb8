#include "core/storage/update_list.h"

#include "core/storage/storage.h"

static bool append(kith_storage *storage, uint32_t slot_number)
{
    const kith_allocator *allocator = &storage->env->allocator;
    kith_update_list *list = &storage->updates;
    int place = list->rows.count;
    if (!KITH_RESERVE(allocator, &list->rows, place + 1) ||
        !KITH_RESERVE(allocator, &list->archetypes, place + 1) ||
        !KITH_RESERVE(allocator, &list->place_of_slot, storage->live.slots.count))
        return false;
    while ((uint32_t)list->place_of_slot.count <= slot_number)
        list->place_of_slot.items[list->place_of_slot.count++] = 0;
    const kith_slot *slot = &storage->live.slots.items[slot_number];
    list->rows.items[list->rows.count++] = (kith_row_ref){kith_slot_row(slot), slot_number};
    list->archetypes.items[place] = slot->archetype;
    list->place_of_slot.items[slot_number] = (uint32_t)place;
    return true;
}

static void sweep(kith_update_list *list)
{
    int kept = 0;
    for (int i = 0; i < list->rows.count; i++) {
        kith_row_ref entry = list->rows.items[i];
        if (entry.slot & KITH_UPDATE_SKIPPED) continue;
        list->place_of_slot.items[entry.slot] = (uint32_t)kept;
        list->archetypes.items[kept] = list->archetypes.items[i];
        list->rows.items[kept++] = entry;
    }
    list->rows.count = kept;
    list->despawned = 0;
}

bool kith_refresh_update_list(kith_storage *storage, kith_entity end)
{
    static const kith_filter updating = {.updates = true};
    const kith_store *store = &storage->live;
    kith_update_list *list = &storage->updates;
    if (list->despawned > list->rows.count / 8) sweep(list);
    if (list->covered == end) return true;

    kith_search search = kith_begin_search(storage, &updating);
    int last = kith_store_search(store, end);
    for (int at = kith_store_search(store, list->covered);
         (at = kith_search_next(&search, at)) < last; at++) {
        if (append(storage, store->order.items[at])) continue;
        kith_discard_update_list(list);
        return false;
    }
    list->covered = end;
    return true;
}

void kith_free_update_list(kith_storage *storage)
{
    kith_free(&storage->env->allocator, storage->updates.rows.items);
    kith_free(&storage->env->allocator, storage->updates.archetypes.items);
    kith_free(&storage->env->allocator, storage->updates.place_of_slot.items);
}
