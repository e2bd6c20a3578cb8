// The entities that have an `update` hook, in insertion order, each with its row and archetype. It
// lasts from step to step, so that the walk of those hooks reads no slot. A spawn is appended, and
// a despawn or a moved row is patched in; after anything else the list is drawn up again.
#ifndef KITH_CORE_STORAGE_UPDATE_LIST_H
#define KITH_CORE_STORAGE_UPDATE_LIST_H

#include "core/storage/store.h"

// In an entry's `slot`: it then equals no row's owner, so the walk passes it over.
#define KITH_UPDATE_SKIPPED 0x10000000U

typedef struct kith_update_list {
    KITH_ARRAY(kith_row_ref) rows;
    KITH_ARRAY(uint16_t) archetypes;
    kith_slot_list place_of_slot; // may be out of date: confirm with the entry's slot
    kith_entity covered;          // it has every older entity
    int despawned;
} kith_update_list;

// Brings the list up to date for the entities older than `end`. False without memory.
bool kith_refresh_update_list(kith_storage *storage, kith_entity end);
void kith_free_update_list(kith_storage *storage);

static inline void kith_discard_update_list(kith_update_list *list)
{
    list->rows.count = list->despawned = 0;
    list->covered = KITH_NONE;
}

// Null unless the slot's entity is listed, and not skipped.
static inline kith_row_ref *kith_find_update(const kith_update_list *list, uint32_t slot_number)
{
    if (slot_number >= (uint32_t)list->place_of_slot.count) return NULL;
    uint32_t place = list->place_of_slot.items[slot_number];
    bool listed = place < (uint32_t)list->rows.count && list->rows.items[place].slot == slot_number;
    return listed ? &list->rows.items[place] : NULL;
}

// For a despawn. Row zero is one that the table will always have room for.
static inline void kith_drop_update(kith_update_list *list, uint32_t slot_number)
{
    kith_row_ref *entry = kith_find_update(list, slot_number);
    if (!entry) return;
    *entry = (kith_row_ref){0, KITH_UPDATE_SKIPPED | KITH_NUMBER_MASK};
    list->despawned++;
}

#endif
