// Finding the entities that pass a filter, in insertion order, in time proportional to the matches.
//
// Each filter in use has a cache: a bit for every position in the order. A cache catches up when it
// is asked, from the end of the order and from a log of the entities that have changed, so spawns,
// despawns and idle caches cost nothing.
#ifndef KITH_CORE_STORAGE_QUERY_CACHE_H
#define KITH_CORE_STORAGE_QUERY_CACHE_H

#include "core/base/bitset.h"
#include "core/storage/name_index.h"

// An entity passes if it meets every member that is set. Groups are a game's own.
typedef struct kith_filter {
    bool updates, sets_up;
    const kith_type *event; // that it handles
    const kith_entry *entry;
    const kith_class *entity_class;
    const kith_behavior *const *with, *const *without;
    int with_count, without_count;
    kith_str_list tags, without_tags, groups, without_groups;
} kith_filter;

typedef struct kith_query_cache {
    kith_buffer key;     // the serialised filter
    kith_bitset passing; // by position; despawned entities are cleared as searches meet them
    int covered;         // how many positions have been tested
    uint64_t log_read;   // how many changes it has seen
    uint64_t last_used;
    uint64_t serial; // changes when it is given to another filter
} kith_query_cache;

// Past this many, the least recently used cache is given to the new filter.
enum { KITH_MAX_QUERY_CACHES = 1024 };

typedef struct kith_query_caches {
    KITH_ARRAY(kith_query_cache *) caches;
    kith_index by_key;
    kith_query_cache *latest;
    uint64_t clock;
    // A ring of the latest changes. A cache that falls further behind is rebuilt.
    uint32_t *log;
    int log_size;
    uint64_t logged, log_start;
    // This catches up as a cache does, but only in a game that has many filters.
    kith_name_index names;
    int names_covered, most_name_links;
    uint64_t names_log_read;
} kith_query_caches;

typedef struct kith_search {
    kith_storage *storage;
    const kith_filter *filter;
    kith_query_cache *cache; // null without memory: the answers are then slower, and the same
    uint64_t serial;
} kith_search;

// `filter` must last as long as the search. Anything may happen between calls of kith_search_next,
// other searches included, but positions change when the order is compacted between steps.
kith_search kith_begin_search(kith_storage *storage, const kith_filter *filter);

// The first position in the live order, from `position` on, whose entity is alive and passes. The
// length of the order if there is none.
int kith_search_next(kith_search *search, int position);

// Whether entities of the archetype pass, leaving tags and groups aside.
bool kith_filter_takes(const kith_filter *filter, const kith_archetype *archetype);

// The same for a live entity, with its tags and groups.
bool kith_filter_passes(const kith_storage *storage, const kith_filter *filter,
                        const kith_slot *slot);

// Logs that the entity in this slot changed its archetype, tags or groups, or was revived.
void kith_log_query_change(kith_storage *storage, uint32_t slot_number);

// The order is about to change from this position on.
void kith_truncate_query_caches(kith_storage *storage, int position);

void kith_free_query_caches(kith_storage *storage);

#endif
