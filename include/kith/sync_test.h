// Finds what would make rollback or replays go wrong, on one machine. Part of kith::data.
#ifndef KITH_SYNC_TEST_H
#define KITH_SYNC_TEST_H

#include <kith/sim.h>

KITH_BEGIN_C

#define KITH_MAX_SYNC_DEPTH 1000

// Where two runs of the same steps diverge. The strings are empty where they are not known.
typedef struct kith_desync {
    int64_t step;          // the first step count at which the states were seen to differ
    char id[KITH_ID_SIZE]; // the entity; empty for a section, such as `random`
    char field[128];       // `drops[2].count`, or the section; empty if one run lacks the entity
} kith_desync;

typedef struct kith_sync_test kith_sync_test;

// Starts at the present state, and will roll back `depth` steps. Destroy it before the simulation.
// Null on failure, with the reason in kith_last_error.
kith_sync_test *kith_sync_test_create(kith_sim *sim, int depth);

// Frees the test. Null is ignored.
void kith_sync_test_destroy(kith_sync_test *test);

// Rolls back, runs the steps again with the input that they had, and returns to the state that it
// found, with the same handles. Call it after each step. If a state differs it fails with
// KITH_ERROR_DESYNC and fills `desync`, which may be null. It looks no further back than the last
// restore, rollback or level transition.
kith_status kith_sync_test_check(kith_sync_test *test, kith_desync *desync);

// Forgets the steps so far. Call it after changing state between steps, which no step would repeat.
kith_status kith_sync_test_restart(kith_sync_test *test);

KITH_END_C

#endif
