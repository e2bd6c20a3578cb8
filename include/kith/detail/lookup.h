// How a generated `_of` function finds an entity without a call. Not API: it changes with KITH_ABI.
#ifndef KITH_DETAIL_LOOKUP_H
#define KITH_DETAIL_LOOKUP_H

#include <kith/detail/port.h>

// Slots and rows are numbered in the low bits of a handle, and of a slot's key.
#define KITH_LOW_BITS 0xffffffU
#define KITH_SLOT_GONE 1

// An entry of the entity index, which leads from a handle to its row.
typedef struct kith_slot {
    uint64_t key;        // the stamp, above the row; in a free slot, the next free one
    uint32_t number_low; // of a counted ID; zero for none
    uint16_t archetype;
    uint8_t number_high;
    uint8_t flags;
} kith_slot;

// Each archetype remembers where this many behaviors are. `ports` is null for one that it lacks.
#define KITH_PART_CACHE_SIZE 16

typedef struct kith_cached_part {
    const struct kith_behavior *behavior;
    const kith_port *ports;
} kith_cached_part;

// The first member of a kith_sim.
typedef struct kith_lookup {
    // Zero sends every lookup down the library's slow path, which restores the count. Clear it when
    // the slots move or are replaced, or while lookups must be checked.
    uint32_t slot_count;
    const kith_slot *slots;
    kith_cached_part *parts; // a cache for each archetype, in their order
} kith_lookup;

static inline kith_cached_part *kith_cached_part_of(const kith_lookup *lookup, uint16_t archetype,
                                                    const struct kith_behavior *behavior)
{
    kith_cached_part *first = lookup->parts + (uintptr_t)behavior / 32 % KITH_PART_CACHE_SIZE;
    return first + (uintptr_t)archetype * KITH_PART_CACHE_SIZE;
}

#endif
