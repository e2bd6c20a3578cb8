// How generated accessors reach a field without a call. Not API: it changes with KITH_ABI.
#ifndef KITH_DETAIL_PORT_H
#define KITH_DETAIL_PORT_H

#include <stdint.h>

// `self.ports[field]` holds the field's column, to be indexed by `self.row`. Where a pointer is
// null the access needs more than a copy, and goes through kith_self_get or kith_self_set.
typedef struct kith_port {
    const void *read;
    void *write;
} kith_port;

// Writes are noticed by the page of rows. Each page of a column has a version, and these lie just
// before the column, last page first. A write sets its page's to zero.
#define KITH_PAGE_BITS 7

static inline uint64_t *kith_page_version(void *column, uint32_t row)
{
    return (uint64_t *)column - 1 - (row >> KITH_PAGE_BITS);
}

// Laid out as the end of a kith_self.
typedef struct kith_row_ref {
    uint32_t row, slot;
} kith_row_ref;

typedef struct kith_update_plan {
    // By row: its slot, with flags above that once it is despawned or disabled. A hook may move it.
    const uint32_t *owners;
    const kith_port *const *ports; // of each behavior that has an `update` hook
} kith_update_plan;

typedef void kith_fused_update_fn(const kith_update_plan *plan, const kith_row_ref *rows, int count,
                                  float dt);

// Runs the `update` hooks of one list of behaviors by direct calls, which a compiler can inline.
typedef struct kith_fused_update {
    const struct kith_behavior *const *behaviors;
    int behavior_count;
    kith_fused_update_fn *function;
} kith_fused_update;

#endif
