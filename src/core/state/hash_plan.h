// A hash visits entities in insertion order, so it changes tables all the time. A plan lists what
// to copy from one table, so that the types of its columns are looked at once.
#ifndef KITH_CORE_STATE_HASH_PLAN_H
#define KITH_CORE_STATE_HASH_PLAN_H

#include "core/storage/store.h"

enum { KITH_MAX_HASH_PIECES = 96 }; // in one plan

// A column, or several neighbouring ones that take no memory and so hash alike in every row.
typedef struct kith_hash_piece {
    const char *data; // KITH_CELL_SLACK bytes can be read from a cell that has a size
    uint32_t stride;
    uint32_t size; // zero where the cell must be hashed by its type
    union {
        const kith_type *type;
        char constant[KITH_CELL_SLACK];
    };
} kith_hash_piece;

typedef struct kith_hash_plan {
    uint64_t names_hash;
    const kith_hash_piece *first, *end;
} kith_hash_plan;

// Fixed in size, because hashing cannot fail and so cannot allocate. The first archetypes seen get
// plans.
typedef struct kith_hash_plans {
    const kith_storage *storage;
    const kith_store *store;
    int piece_count;
    uint16_t archetypes[128]; // the archetype number of each plan, plus one
    kith_hash_plan plans[128];
    kith_hash_piece pieces[768];
} kith_hash_plans;

void kith_hash_plans_init(kith_hash_plans *plans, const kith_storage *storage,
                          const kith_store *store);
const kith_hash_plan *kith_add_hash_plan(kith_hash_plans *plans, int place, int archetype);

// Null if there is no room for one.
static inline const kith_hash_plan *kith_hash_plan_for(kith_hash_plans *plans, int archetype)
{
    int place = archetype % KITH_COUNT_OF(plans->plans);
    if (KITH_LIKELY(plans->archetypes[place] == archetype + 1)) return &plans->plans[place];
    return kith_add_hash_plan(plans, place, archetype);
}

#endif
