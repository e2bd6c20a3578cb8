#include "core/base/hash_index.h"

#include <limits.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t kith_hash_bytes(const void *bytes, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

uint64_t kith_hash_text(const char *text, uint64_t seed)
{
    return kith_hash_bytes(text, strlen(text), seed);
}

static uint32_t shorten(uint64_t hash)
{
    return (uint32_t)hash | 0x80000000U;
}

void kith_index_insert(kith_index *index, uint64_t hash, uint32_t number)
{
    KITH_ASSERT(index->count < index->capacity);
    uint32_t mask = (uint32_t)index->capacity - 1;
    uint32_t position = shorten(hash) & mask;
    while (index->entries[position].hash) position = (position + 1) & mask;
    index->entries[position] = (kith_index_entry){shorten(hash), number};
    index->count++;
}

void kith_index_clear(kith_index *index)
{
    if (index->count > 0)
        memset(index->entries, 0, (size_t)index->capacity * sizeof *index->entries);
    index->count = 0;
}

void kith_index_copy(kith_index *to, const kith_index *from)
{
    if (to->capacity == from->capacity && from->count > 0) {
        memcpy(to->entries, from->entries, (size_t)from->capacity * sizeof *from->entries);
        to->count = from->count;
        return;
    }
    kith_index_clear(to);
    for (int i = 0; to->count < from->count; i++)
        if (from->entries[i].hash)
            kith_index_insert(to, from->entries[i].hash, from->entries[i].number);
}

bool kith_index_reserve(const kith_allocator *allocator, kith_index *index, int count)
{
    if (count <= index->capacity / 2) return true;
    if (count > INT_MAX / 8) return false;
    kith_index grown = {.capacity = 16};
    while (grown.capacity / 2 < count) grown.capacity *= 2;
    grown.entries = kith_allocate_zeroed(allocator, (size_t)grown.capacity * sizeof *grown.entries);
    if (!grown.entries) return false;
    kith_index_copy(&grown, index);
    kith_index_free(allocator, index);
    *index = grown;
    return true;
}

void kith_index_free(const kith_allocator *allocator, kith_index *index)
{
    kith_free(allocator, index->entries);
    *index = (kith_index){0};
}

kith_probe kith_probe_for(const kith_index *index, uint64_t hash)
{
    return (kith_probe){.index = index, .hash = shorten(hash), .position = shorten(hash)};
}

bool kith_probe_next(kith_probe *probe)
{
    const kith_index *index = probe->index;
    while (index->count > 0) {
        kith_index_entry entry =
            index->entries[probe->position++ & (uint32_t)(index->capacity - 1)];
        if (!entry.hash) break;
        probe->number = entry.number;
        if (entry.hash == probe->hash) return true;
    }
    return false;
}

bool kith_index_add_unique(const kith_allocator *allocator, kith_index *index, uint64_t hash)
{
    uint32_t upper_half = (uint32_t)(hash >> 32);
    for (kith_probe probe = kith_probe_for(index, hash); kith_probe_next(&probe);)
        if (probe.number == upper_half) return false;
    if (kith_index_reserve(allocator, index, index->count + 1))
        kith_index_insert(index, hash, upper_half);
    return true;
}
