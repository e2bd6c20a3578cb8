// A hierarchical bitset of numbers below 2^24, which finds the next member in constant time. Each
// level has a bit for every non-empty word of the level below.
#ifndef KITH_CORE_BASE_BITSET_H
#define KITH_CORE_BASE_BITSET_H

#include "core/base/memory.h"

enum { KITH_BITSET_LEVELS = 4 };

// Empty when zeroed.
typedef struct kith_bitset {
    uint64_t *levels[KITH_BITSET_LEVELS]; // in one block
    int capacity;
} kith_bitset;

// Makes room for the numbers below `capacity`. False without memory.
bool kith_bitset_reserve(const kith_allocator *allocator, kith_bitset *set, int capacity);
void kith_bitset_free(const kith_allocator *allocator, kith_bitset *set);

void kith_bitset_put(kith_bitset *set, int number, bool member);

// The least member that is not below `number`; -1 if there is none.
int kith_bitset_next(const kith_bitset *set, int number);

static inline bool kith_bitset_has(const kith_bitset *set, int number)
{
    return number < set->capacity && (set->levels[0][number / 64] >> number % 64 & 1);
}

#endif
