#include "data/replay/desync.h"

#include <kith/snapshot.h>

#include <inttypes.h>

// A state of the original run, and the input of the step that led to it.
typedef struct recorded_step {
    uint64_t hash;
    int player_count;
    uint32_t present;
    kith_input input[KITH_MAX_PLAYERS];
} recorded_step;

struct kith_sync_test {
    kith_sim *sim;
    int depth;
    int64_t oldest, newest; // the range of consecutive steps in the ring; `newest` is -1 for none
    uint64_t timeline;
    kith_checkpoint_ring checkpoints;
    recorded_step steps[]; // a ring of `depth` + 1, by step
};

static recorded_step *step_at(kith_sync_test *test, int64_t step)
{
    return &test->steps[step % (test->depth + 1)];
}

static kith_status remember(kith_sync_test *test)
{
    kith_sim *sim = test->sim;
    recorded_step *now = step_at(test, kith_step_count(sim));
    test->newest = -1;
    KITH_TRY(kith_ring_take(&test->checkpoints));
    now->hash = kith_hash(sim);
    const kith_input *input = kith_last_input(sim, &now->player_count);
    kith_copy_bytes(now->input, input, (size_t)now->player_count * sizeof(kith_input));
    now->present = kith_last_presence(sim);
    test->newest = kith_step_count(sim);
    test->timeline = kith_timeline(sim);
    return KITH_OK;
}

kith_status kith_sync_test_restart(kith_sync_test *test)
{
    KITH_TRY(kith_check_between_steps(test->sim, "kith_sync_test_restart"));
    test->oldest = kith_step_count(test->sim);
    return remember(test);
}

kith_sync_test *kith_sync_test_create(kith_sim *sim, int depth)
{
    if (depth < 1 || depth > KITH_MAX_SYNC_DEPTH) {
        kith_report_error(kith_sim_report(sim), KITH_ERROR_VALUE, NULL,
                          "a sync test's depth must be from 1 to %d", KITH_MAX_SYNC_DEPTH);
        return NULL;
    }
    if (kith_check_between_steps(sim, "kith_sync_test_create") != KITH_OK) return NULL;
    kith_sync_test *test = kith_allocate_zeroed(
        kith_sim_allocator(sim), sizeof *test + (size_t)(depth + 1) * sizeof(recorded_step));
    if (!test) {
        (void)KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        return NULL;
    }
    test->sim = sim;
    test->depth = depth;
    if (kith_ring_init(&test->checkpoints, sim, depth + 1) == KITH_OK &&
        kith_sync_test_restart(test) == KITH_OK)
        return test;
    kith_sync_test_destroy(test);
    return NULL;
}

void kith_sync_test_destroy(kith_sync_test *test)
{
    if (!test) return;
    kith_ring_free(&test->checkpoints);
    kith_free(kith_sim_allocator(test->sim), test);
}

static kith_status compare_with(kith_sync_test *test, int64_t step, kith_arena *arena,
                                kith_diagnosis *diagnosis)
{
    kith_sim *sim = test->sim;
    kith_value expected;
    kith_value found;
    KITH_TRY(kith_snapshot(sim, arena, &found));
    KITH_TRY(kith_ring_rollback(&test->checkpoints, step));
    KITH_TRY(kith_snapshot(sim, arena, &expected));
    return kith_diagnose(sim, &expected, &found, diagnosis);
}

// The step is reported even if its states cannot be compared, for example because one holds NaN.
static kith_status report_desync(kith_sync_test *test, int64_t from, kith_desync *desync)
{
    kith_sim *sim = test->sim;
    int64_t step = kith_step_count(sim);
    kith_diagnosis diagnosis = {.desync.step = step};
    kith_arena *arena = kith_arena_create(kith_sim_allocator(sim));
    if (arena) (void)compare_with(test, step, arena, &diagnosis);
    kith_arena_destroy(arena);
    if (desync) *desync = diagnosis.desync;
    return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_DESYNC, NULL,
                     "sync test: step %" PRId64 " differs after a rollback to step %" PRId64 "%s%s",
                     step, from, *diagnosis.text ? ": " : "", diagnosis.text);
}

static kith_status run_again(kith_sync_test *test, int64_t from, kith_desync *desync)
{
    kith_sim *sim = test->sim;
    for (int64_t step = from + 1; step <= test->newest; step++) {
        const recorded_step *truth = step_at(test, step);
        kith_step_options options = {.input = truth->input,
                                     .player_count = truth->player_count,
                                     .present = truth->present,
                                     .muted = true,
                                     .provisional = true};
        // Any other error was already returned to the game when the step first ran.
        if (kith_step_with(sim, &options) == KITH_ERROR_MEMORY) return KITH_ERROR_MEMORY;
        if (kith_hash(sim) != truth->hash) return report_desync(test, from, desync);
    }
    return KITH_OK;
}

// Whether exactly one step, and no restore or rollback, has happened since the newest recorded
// step.
static bool is_next_step(kith_sync_test *test)
{
    return test->newest >= 0 && kith_step_count(test->sim) == test->newest + 1 &&
           kith_timeline(test->sim) == test->timeline &&
           kith_ring_find(&test->checkpoints, test->newest);
}

kith_status kith_sync_test_check(kith_sync_test *test, kith_desync *desync)
{
    KITH_TRY(kith_check_between_steps(test->sim, "kith_sync_test_check"));
    if (!is_next_step(test)) return kith_sync_test_restart(test);
    KITH_TRY(remember(test));
    if (test->oldest < test->newest - test->depth) test->oldest = test->newest - test->depth;

    KITH_TRY(kith_ring_rollback(&test->checkpoints, test->oldest));
    kith_status status = run_again(test, test->oldest, desync);
    // Returning to the original run keeps the game's handles valid.
    KITH_TRY(kith_ring_rollback(&test->checkpoints, test->newest));
    test->timeline = kith_timeline(test->sim);
    return status;
}
