#include "cli/runner.h"

#include "core/base/report.h"

kith_status begin_runner(runner *run, kith_sim *sim, const runner_options *options)
{
    *run = (runner){.sim = sim};
    if (options->replay && !(run->replay = kith_replay_open(sim, options->replay)))
        return kith_last_error(sim)->code;
    if (options->replay && options->seek != RUNNER_NO_SEEK)
        KITH_TRY(kith_replay_seek(run->replay, (int64_t)options->seek, NULL));
    if (options->sync_depth > 0 &&
        !(run->sync_test = kith_sync_test_create(sim, (int)options->sync_depth)))
        return kith_last_error(sim)->code;
    if (options->record && !(run->recorder = kith_recorder_create(sim, options->record, NULL)))
        return kith_last_error(sim)->code;
    return KITH_OK;
}

kith_status end_runner(runner *run)
{
    kith_sync_test_destroy(run->sync_test);
    kith_replay_close(run->replay);
    kith_status status = kith_recorder_finish(run->recorder);
    return run->recording != KITH_OK ? run->recording : status;
}

uint64_t runner_steps_left(const runner *run)
{
    if (!run->replay) return UINT64_MAX;
    int64_t left = kith_replay_info_of(run->replay).last_step - kith_step_count(run->sim);
    return left > 0 ? (uint64_t)left : 0;
}

static bool is_recording(const runner *run)
{
    return run->recorder && run->recording == KITH_OK;
}

kith_status runner_step(runner *run)
{
    kith_status status = run->replay ? kith_replay_step(run->replay, NULL) : kith_step(run->sim);
    // A step that failed is the one most worth having in a replay.
    if (is_recording(run)) run->recording = kith_record_step(run->recorder);
    KITH_TRY(status);
    return run->sync_test ? kith_sync_test_check(run->sync_test, NULL) : KITH_OK;
}

kith_status runner_note_change(runner *run)
{
    if (is_recording(run)) run->recording = kith_record_change(run->recorder);
    if (run->replay) KITH_TRY(kith_replay_seek(run->replay, kith_step_count(run->sim), NULL));
    return run->sync_test ? kith_sync_test_restart(run->sync_test) : KITH_OK;
}
