// The entities that have an `update` hook, in insertion order, each with its row and archetype. It
// lasts from step to step, so that the update loop reads no slot. A spawn is appended, and a
// despawn or a moved row is patched in; after anything else the list is rebuilt.
#ifndef KITH_CORE_STORAGE_UPDATE_LIST_H
#define KITH_CORE_STORAGE_UPDATE_LIST_H

#include "core/storage/store.h"

typedef struct kith_update_list {
    KITH_ARRAY(uint32_t) rows; // with KITH_ROW_SKIPPED once the entity is despawned
    KITH_ARRAY(uint16_t) archetypes;
    // Each slot's index in the list. It may be out of date, so check the entry. Its memory is not
    // touched until the first patch is needed; that patch rebuilds the list instead, and fills this
    // in.
    kith_slot_list place_of_slot;
    bool has_places, wants_places, stale;
    kith_entity covered; // it has every older entity
    int despawned;
} kith_update_list;

// Brings the list up to date for the entities older than `end`. False without memory.
bool kith_refresh_update_list(kith_storage *storage, kith_entity end);
void kith_free_update_list(kith_storage *storage);

// Marks the list for rebuilding. It may still be iterated until the step ends.
static inline void kith_discard_update_list(kith_update_list *list)
{
    list->stale = true;
}

// A live entity's entry, found before its slot is changed. Null if it has none to patch.
static inline uint32_t *kith_find_update(const kith_update_list *list, const kith_store *store,
                                         uint32_t slot_number)
{
    if (slot_number >= (uint32_t)list->place_of_slot.count) return NULL;
    const kith_slot *slot = &store->slots.items[slot_number];
    uint32_t place = list->place_of_slot.items[slot_number];
    bool listed = place < (uint32_t)list->rows.count &&
                  list->rows.items[place] == kith_slot_row(slot) &&
                  list->archetypes.items[place] == slot->archetype;
    return listed ? &list->rows.items[place] : NULL;
}

// Call these two before changing the slot of an entity whose archetype has an `update` hook.
void kith_drop_update(kith_storage *storage, uint32_t slot_number);
void kith_move_update(kith_storage *storage, uint32_t slot_number, const kith_archetype *archetype,
                      uint32_t row);

#endif
