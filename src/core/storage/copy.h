// Copying between the live store and a checkpoint, at the cost of what differs between them.
#ifndef KITH_CORE_STORAGE_COPY_H
#define KITH_CORE_STORAGE_COPY_H

#include "core/storage/store.h"

// What a rollback has changed, beyond the values of fields.
typedef struct kith_rollback_changes {
    // Each has gained or lost its entity, or that has another archetype, parent, tags or groups.
    kith_slot_list slots;
    unsigned plugins; // a bit for each whose state differs
} kith_rollback_changes;

// It allocates only to grow. Neither of the two below can fail once this has succeeded.
bool kith_store_reserve_copy(kith_storage *storage, kith_store *to, const kith_store *from);

// Makes `checkpoint` a copy of the live store.
void kith_store_keep(kith_storage *storage, kith_store *checkpoint);

// The reverse. It fills `storage->undone`, and keeps what is derived from the live store true.
void kith_store_revert(kith_storage *storage, const kith_store *checkpoint);

// The version of a live page, which is given a new one if it was written. So two answers are the
// same only if the page holds the same, as long as its owner column's version is the same too.
uint64_t kith_name_page(kith_storage *storage, const kith_archetype *archetype, int column,
                        int page);

// Sets `moved` for the live pages of a node archetype whose poses were written since the last call.
void kith_find_moved_pages(kith_storage *storage, const kith_archetype *archetype);

#endif
