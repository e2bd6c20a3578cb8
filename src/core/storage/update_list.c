#include "core/storage/update_list.h"

#include "core/storage/storage.h"

static uint32_t *entry_to_patch(kith_storage *storage, uint32_t slot_number)
{
    kith_update_list *list = &storage->updates;
    uint32_t *entry = kith_find_update(list, &storage->live, slot_number);
    if (!list->has_places && kith_store_handle(&storage->live, slot_number) < list->covered)
        list->stale = list->wants_places = true;
    return entry;
}

void kith_drop_update(kith_storage *storage, uint32_t slot_number)
{
    uint32_t *entry = entry_to_patch(storage, slot_number);
    if (!entry) return;
    *entry = KITH_ROW_SKIPPED;
    storage->updates.despawned++;
}

void kith_move_update(kith_storage *storage, uint32_t slot_number, const kith_archetype *archetype,
                      uint32_t row)
{
    uint32_t *entry = entry_to_patch(storage, slot_number);
    if (!entry) return;
    *entry = row;
    storage->updates.archetypes.items[entry - storage->updates.rows.items] =
        (uint16_t)archetype->number;
}

static bool append(kith_storage *storage, uint32_t slot_number)
{
    const kith_allocator *allocator = &storage->env->allocator;
    kith_update_list *list = &storage->updates;
    int place = list->rows.count;
    if (!KITH_RESERVE(allocator, &list->rows, place + 1) ||
        !KITH_RESERVE(allocator, &list->archetypes, place + 1))
        return false;
    const kith_slot *slot = &storage->live.slots.items[slot_number];
    list->rows.items[list->rows.count++] = kith_slot_row(slot);
    list->archetypes.items[place] = slot->archetype;
    if (!list->has_places) return true;
    while ((uint32_t)list->place_of_slot.count <= slot_number)
        list->place_of_slot.items[list->place_of_slot.count++] = 0;
    list->place_of_slot.items[slot_number] = (uint32_t)place;
    return true;
}

static bool append_new_entities(kith_storage *storage, kith_entity end)
{
    static const kith_filter updating = {.updates = true};
    const kith_store *store = &storage->live;
    kith_search search = kith_begin_search(storage, &updating);
    int last = kith_store_search(store, end);
    for (int at = kith_store_search(store, storage->updates.covered);
         (at = kith_search_next(&search, at)) < last; at++)
        if (!append(storage, store->order.items[at])) return false;
    return true;
}

// kith_update_behaviors needs `place_of_slot`, to take entities out of the update loop.
static bool anyone_drives(const kith_storage *storage)
{
    for (int i = 0; i < storage->archetypes.count; i++)
        if (storage->archetypes.items[i]->own_updater.function) return true;
    return false;
}

bool kith_refresh_update_list(kith_storage *storage, kith_entity end)
{
    kith_update_list *list = &storage->updates;
    if (!list->wants_places && anyone_drives(storage)) list->stale = list->wants_places = true;
    if (list->stale || list->despawned > list->rows.count / 4) {
        list->rows.count = list->despawned = 0;
        list->covered = KITH_NONE;
        list->has_places = list->wants_places;
    }
    list->stale = false;
    if (list->covered == end) return true;
    // `place_of_slot` is reserved with the list, so that later steps allocate nothing.
    if (KITH_RESERVE(&storage->env->allocator, &list->place_of_slot, storage->live.slots.count) &&
        append_new_entities(storage, end)) {
        list->covered = end;
        return true;
    }
    list->rows.count = 0;
    list->stale = true;
    return false;
}

void kith_free_update_list(kith_storage *storage)
{
    kith_free(&storage->env->allocator, storage->updates.rows.items);
    kith_free(&storage->env->allocator, storage->updates.archetypes.items);
    kith_free(&storage->env->allocator, storage->updates.place_of_slot.items);
}
