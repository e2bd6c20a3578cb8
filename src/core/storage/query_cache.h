// Query caches: the entities whose archetype passes a test, in insertion order. They keep entities
// that have nothing to do out of a step's walks and a query's way.
#ifndef KITH_CORE_STORAGE_QUERY_CACHE_H
#define KITH_CORE_STORAGE_QUERY_CACHE_H

#include "core/storage/store.h"

typedef enum kith_filter_kind {
    KITH_FILTER_ALL,
    KITH_FILTER_UPDATES,
    KITH_FILTER_SETS_UP,
    KITH_FILTER_EVENT,    // handles the kith_type
    KITH_FILTER_BEHAVIOR, // has the kith_behavior
    KITH_FILTER_ENTRY,    // is of the kith_entry
    KITH_FILTER_CLASS,    // is of the kith_class
} kith_filter_kind;

typedef struct kith_filter {
    kith_filter_kind kind;
    const void *key;
} kith_filter;

typedef struct kith_query_cache {
    kith_filter filter;
    const kith_slot_list *current; // `own`, or the whole order
    kith_slot_list own;
    uint64_t epoch;
    int checked;  // the length of the order when `current` was chosen
    int covered;  // how much of the order `own` has been drawn from
    int swept_at; // the length of `own` when its dead were last taken out
    struct kith_query_cache *next;
} kith_query_cache;

bool kith_filter_passes(kith_filter filter, const kith_archetype *archetype);

// A list with every entity that passes. It may also hold dead slots and entities that do not pass.
// A walk may spawn and despawn, but must read `items` afresh, and not ask for the same filter.
const kith_slot_list *kith_cached_query(kith_storage *storage, kith_filter filter);

void kith_free_query_caches(kith_storage *storage);

#endif
