// A handle is a stamp above a slot's number. Stamps count spawns and are never rewound, so a handle
// from an abandoned timeline matches nothing, and handles sort in insertion order.
#ifndef KITH_CORE_BASE_HANDLE_H
#define KITH_CORE_BASE_HANDLE_H

#include <kith/types.h>

// Slots and rows are numbered in 24 bits.
#define KITH_NUMBER_BITS 24
#define KITH_NUMBER_MASK ((1U << KITH_NUMBER_BITS) - 1)

// A small number that no other live entity has, to index arrays by.
static inline uint32_t kith_slot_number(kith_entity entity)
{
    return (uint32_t)entity & KITH_NUMBER_MASK;
}

// For qsort and bsearch over handles.
static inline int kith_compare_entities(const void *first, const void *second)
{
    kith_entity a = *(const kith_entity *)first, b = *(const kith_entity *)second;
    return (a > b) - (a < b);
}

#endif
