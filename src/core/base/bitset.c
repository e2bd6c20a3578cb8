#include "core/base/bitset.h"

// One extra word lets a search step past the last.
static size_t word_count(int capacity, int level)
{
    return ((size_t)capacity >> 6 * (level + 1)) + 2;
}

bool kith_bitset_reserve(const kith_allocator *allocator, kith_bitset *set, int capacity)
{
    if (capacity <= set->capacity) return true;
    kith_bitset grown = {.capacity = set->capacity > 0 ? set->capacity : 512};
    while (grown.capacity < capacity) grown.capacity *= 2;
    KITH_ASSERT(grown.capacity <= 1 << 6 * KITH_BITSET_LEVELS);
    size_t total = 0;
    for (int i = 0; i < KITH_BITSET_LEVELS; i++) total += word_count(grown.capacity, i);
    uint64_t *words = kith_allocate_zeroed(allocator, total * sizeof *words);
    if (!words) return false;
    for (int i = 0; i < KITH_BITSET_LEVELS; words += word_count(grown.capacity, i++)) {
        grown.levels[i] = words;
        if (set->capacity > 0)
            kith_copy_bytes(words, set->levels[i], word_count(set->capacity, i) * sizeof *words);
    }
    kith_bitset_free(allocator, set);
    *set = grown;
    return true;
}

void kith_bitset_free(const kith_allocator *allocator, kith_bitset *set)
{
    kith_free(allocator, set->levels[0]);
    *set = (kith_bitset){0};
}

void kith_bitset_put(kith_bitset *set, int number, bool member)
{
    KITH_ASSERT(number >= 0 && number < set->capacity);
    for (int level = 0; level < KITH_BITSET_LEVELS; level++, number /= 64) {
        uint64_t *word = &set->levels[level][number / 64];
        uint64_t bit = UINT64_C(1) << number % 64;
        bool was_empty = *word == 0;
        *word = member ? *word | bit : *word & ~bit;
        if (was_empty == (*word == 0)) return;
    }
}

int kith_bitset_next(const kith_bitset *set, int number)
{
    if (number >= set->capacity) return -1;
    unsigned at = (unsigned)number;
    for (int level = 0; level < KITH_BITSET_LEVELS; level++, at = at / 64 + 1) {
        uint64_t word = set->levels[level][at / 64] >> at % 64;
        if (word == 0) continue;
        at += (unsigned)__builtin_ctzll(word);
        while (level-- > 0) at = at * 64 + (unsigned)__builtin_ctzll(set->levels[level][at]);
        return (int)at;
    }
    return -1;
}
