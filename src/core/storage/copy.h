// Copying between the live store and a checkpoint. The cost is proportional to what differs.
#ifndef KITH_CORE_STORAGE_COPY_H
#define KITH_CORE_STORAGE_COPY_H

#include "core/storage/store.h"

// What a rollback has changed, beyond the values of fields.
typedef struct kith_rollback_changes {
    // Slots that gained or lost an entity, or whose archetype, parent, tags or groups changed.
    kith_slot_list slots;
    unsigned plugins; // a bit for each whose state differs
} kith_rollback_changes;

// It allocates only to grow. Neither of the two below can fail once this has succeeded.
bool kith_store_reserve_copy(kith_storage *storage, kith_store *to, const kith_store *from);

// Makes `checkpoint` a copy of the live store.
void kith_store_checkpoint(kith_storage *storage, kith_store *checkpoint);

// Makes the live store a copy of `checkpoint`. Fills `storage->undone`, and updates the caches of
// the live store.
void kith_store_revert(kith_storage *storage, const kith_store *checkpoint);

// The version of a live page; one that was written is first given a new version. The page is
// unchanged between two calls if both this version and its owner column's are.
uint64_t kith_assign_page_version(kith_storage *storage, const kith_archetype *archetype,
                                  int column, int page);

// Sets `moved` for the live pages of a node archetype whose poses were written since the last call.
void kith_find_moved_pages(kith_storage *storage, const kith_archetype *archetype);

#endif
