// A reference to a despawned entity reads as none. A despawn does not look for them: each is
// cleared when its field is next read.
#ifndef KITH_CORE_STORAGE_REFERENCES_H
#define KITH_CORE_STORAGE_REFERENCES_H

#include "core/storage/store.h"

// A list that was found to name no despawned entity, so that reading it again costs nothing.
typedef struct kith_clean_list {
    const void *items;
    uint64_t despawns; // the despawn count when it was checked
    int64_t moment;    // of its latest read
} kith_clean_list;

typedef struct kith_known_lists {
    kith_clean_list clean[16];
    // The items of a list that is being read between despawns, or null. They are a copy that no
    // checkpoint shares, which each despawn keeps clean.
    const void *watched;
    KITH_ARRAY(kith_entity *) references; // the references within it
    kith_index index;                     // into `references`, by entity
} kith_known_lists;

// Whether `cell` refers, at any depth, to an entity that has been despawned.
bool kith_has_stale(const kith_store *store, const kith_type *type, const void *cell);

// Replaces each such reference in `cell`, which the live store owns, with none. False without
// memory.
bool kith_clear_stale(kith_storage *storage, const kith_type *type, void *cell);

// The same two functions for a field, with caching for loops that read it repeatedly. `moment` is a
// number that changes whenever a step begins or ends.
bool kith_field_is_clean(kith_storage *storage, const kith_type *type, const void *cell,
                         int64_t moment);
bool kith_clean_field(kith_storage *storage, const kith_type *type, void *cell, int64_t moment);

// Call it for each despawn while a list is watched.
void kith_clear_from_watched(kith_known_lists *lists, kith_entity entity);

// Call it when the live heap is replaced.
void kith_forget_lists(kith_known_lists *lists);
void kith_free_known_lists(const kith_allocator *allocator, kith_known_lists *lists);

#endif
