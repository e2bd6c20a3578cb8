// Finds the entity and field at which two runs diverge.
#ifndef KITH_DATA_REPLAY_DESYNC_H
#define KITH_DATA_REPLAY_DESYNC_H

#include "core/sim/plugin.h"

#include <kith/diff.h>
#include <kith/sync_test.h>

typedef struct kith_diagnosis {
    kith_desync desync;
    char text[KITH_MESSAGE_SIZE / 2]; // `Enemy arena-3: hp: 7 -> 9`; empty if nothing was found
    kith_difference_fn *ignores;      // may be null
    void *user;
} kith_diagnosis;

// Fills in the first difference from `expected` to `found`, two snapshots. Leaves the step alone.
kith_status kith_diagnose(kith_sim *sim, const kith_value *expected, const kith_value *found,
                          kith_diagnosis *diagnosis);

#endif
