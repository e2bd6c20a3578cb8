// Where two snapshots differ. Part of kith::data.
#ifndef KITH_DIFF_H
#define KITH_DIFF_H

#include <kith/error.h>
#include <kith/value.h>

KITH_BEGIN_C

typedef enum kith_difference_kind {
    KITH_DIFFERENCE_STATE,    // in an entity's state
    KITH_DIFFERENCE_ENTITY,   // in the rest of an entity: `name`, `started`, `groups`, ...
    KITH_DIFFERENCE_PRESENCE, // one snapshot alone has the entity, which is the value
    KITH_DIFFERENCE_ORDER,    // the first entity that is out of order; the values are its indices
    KITH_DIFFERENCE_SECTION,  // outside the entities: `step`, `random`, `events`, ...
} kith_difference_kind;

// One thing in which two snapshots differ.
typedef struct kith_difference {
    kith_difference_kind kind;
    const char *id, *name;            // of the entity; null for a section
    const char *field;                // `drops[2].count`; empty for presence and order
    const kith_value *first, *second; // null where that snapshot has nothing
    const char *text;                 // one line, ready to print: `Enemy arena-3: hp: 7 -> 9`
} kith_difference;

// Receives one difference, and returns whether to continue. `difference` and its strings last until
// the call returns.
typedef bool kith_difference_fn(void *user, const kith_difference *difference);

// Calls `function` for each difference: in the entities, which are matched by ID, then in the
// sections. Numbers compare by their bits, except that 1.0 equals 1 and an f32 equals any number
// that rounds to it, so the format that a snapshot was read from does not count. `allocator` may be
// null. Fails without memory, or if either value is not a snapshot or has one ID twice.
kith_status kith_diff(const kith_allocator *allocator, const kith_value *first,
                      const kith_value *second, kith_difference_fn *function, void *user,
                      kith_report *report);

KITH_END_C

#endif
