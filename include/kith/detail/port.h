// How generated accessors reach a field without a call. Not API: it changes with KITH_ABI.
#ifndef KITH_DETAIL_PORT_H
#define KITH_DETAIL_PORT_H

#include <kith/detail/compiler.h>

#include <stdint.h>

// `self.ports[field]` holds the field's column, to be indexed by `self.row`. Where a pointer is
// null the access needs more than a copy, and goes through kith_self_get or kith_self_set.
typedef struct kith_port {
    const void *read;
    void *write;
} kith_port;

// Writes are tracked per page of rows. Each page of a column has a version; the versions are stored
// just before the column, last page first. A write zeroes its page's version.
#define KITH_PAGE_BITS 7

static inline uint64_t *kith_page_version(void *column, uint32_t row)
{
    return (uint64_t *)column - 1 - (row >> KITH_PAGE_BITS);
}

// Flags in a row's owner, above its slot: the entity is despawned or disabled.
#define KITH_ROW_IDLE 0xc0000000U

// Flags an entry of the update list that must be skipped.
#define KITH_ROW_SKIPPED 0x80000000U

typedef struct kith_update_plan {
    const uint32_t *owners;        // by row; a hook may move them, and may make its row idle
    const kith_port *const *ports; // of each behavior that has an `update` hook
} kith_update_plan;

// The address may lie past the column, so it is worked out as a number.
#define KITH_PREFETCH(column, bytes)                                                               \
    KITH_PREFETCH_ADDRESS((const void *)((uintptr_t)(column) + (bytes)))

// The rows have one `plan`, or if that is null one each in `plans`.
typedef void kith_fused_update_fn(const kith_update_plan *plan,
                                  const kith_update_plan *const *plans, const uint32_t *rows,
                                  int count, float dt);

// Runs one list of `update` hooks by direct calls, which a compiler can inline. Each of `behaviors`
// declares its hook itself.
typedef struct kith_fused_update {
    const struct kith_behavior *const *behaviors;
    int behavior_count;
    kith_fused_update_fn *function;
} kith_fused_update;

#endif
