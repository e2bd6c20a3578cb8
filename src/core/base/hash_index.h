// A hash index from a key's hash to numbers. The keys live elsewhere, so the caller confirms each
// candidate; an entry that has gone stale is then harmless, and nothing needs deleting.
#ifndef KITH_CORE_BASE_HASH_INDEX_H
#define KITH_CORE_BASE_HASH_INDEX_H

#include "core/base/memory.h"

typedef struct kith_index_entry {
    uint32_t hash; // zero marks an empty entry
    uint32_t number;
} kith_index_entry;

// Empty when zeroed.
typedef struct kith_index {
    kith_index_entry *entries;
    int count, capacity;
} kith_index;

uint64_t kith_hash_bytes(const void *bytes, size_t size, uint64_t seed);
uint64_t kith_hash_text(const char *text, uint64_t seed);

// Makes room for `count` entries in all. False without memory.
bool kith_index_reserve(const kith_allocator *allocator, kith_index *index, int count);

// The index must have room.
void kith_index_insert(kith_index *index, uint64_t hash, uint32_t number);

// `to` must have room for `from->count` entries.
void kith_index_copy(kith_index *to, const kith_index *from);
void kith_index_clear(kith_index *index);
void kith_index_free(const kith_allocator *allocator, kith_index *index);

// for (kith_probe probe = kith_probe_for(&index, hash); kith_probe_next(&probe);) use probe.number
typedef struct kith_probe {
    const kith_index *index;
    uint32_t hash, position, number;
} kith_probe;

kith_probe kith_probe_for(const kith_index *index, uint64_t hash);
bool kith_probe_next(kith_probe *probe);

// Uses an index as a set of 64-bit hashes, where a rare collision does no harm. Adds `hash`, and
// says whether it was new. Without memory every hash is new.
bool kith_index_add_unique(const kith_allocator *allocator, kith_index *index, uint64_t hash);

#endif
