// A table's rows in insertion order, as ranges. Where a row lies depends on the table's history,
// and so differs after a load; this order does not.
#ifndef KITH_CORE_STORAGE_ROW_ORDER_H
#define KITH_CORE_STORAGE_ROW_ORDER_H

#include "core/base/memory.h"

#include <kith/types.h>

typedef struct kith_storage kith_storage;
typedef struct kith_archetype kith_archetype;

typedef struct kith_row_range {
    int first, end;
} kith_row_range;

// Derived, and empty when zeroed. Entities that were despawned since it was made are still in it.
typedef struct kith_row_order {
    KITH_ARRAY(kith_entity) entities; // by row
    KITH_ARRAY(uint64_t) versions;    // of the owner column's pages, as `entities` has them
    KITH_ARRAY(kith_row_range) ranges;
    KITH_ARRAY(kith_row_range) unmerged;
    kith_entity next_handle; // the storage's when this was built; none once rows have moved
    uint64_t timeline;
} kith_row_order;

// Brings the archetype's `row_order` up to date. `timeline` changes when the live store is
// replaced. False without memory.
bool kith_order_rows(kith_storage *storage, kith_archetype *archetype, uint64_t timeline);

void kith_row_order_free(const kith_allocator *allocator, kith_row_order *order);

#endif
