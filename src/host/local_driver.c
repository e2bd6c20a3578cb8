#include "core/sim/plugin.h"
#include "host/driver.h"

#include <kith/replay.h>

typedef struct local_driver {
    kith_sim *sim;
    uint64_t steps_left;
    kith_recorder *recorder;
    kith_status recording; // a failure ends the recording, but not the run, which can still save
    kith_replay *replay;
    kith_sync_test *sync_test;
} local_driver;

static bool is_recording(const local_driver *self)
{
    return self->recorder && self->recording == KITH_OK;
}

// A replay's input overrides what has been set.
static kith_status tick(void *user)
{
    local_driver *self = user;
    if (self->steps_left != KITH_NOT_GIVEN) self->steps_left--;
    kith_status status = self->replay ? kith_replay_step(self->replay, NULL) : kith_step(self->sim);
    // A step that failed is the one most worth having in a replay.
    if (is_recording(self)) self->recording = kith_record_step(self->recorder);
    KITH_TRY(status);
    return self->sync_test ? kith_sync_test_check(self->sync_test, NULL) : KITH_OK;
}

static uint64_t steps_left(void *user)
{
    const local_driver *self = user;
    if (!self->replay) return self->steps_left;
    int64_t recorded = kith_replay_info_of(self->replay).last_step - kith_step_count(self->sim);
    if (recorded <= 0) return 0;
    return (uint64_t)recorded < self->steps_left ? (uint64_t)recorded : self->steps_left;
}

static kith_status changed(void *user)
{
    local_driver *self = user;
    if (is_recording(self)) self->recording = kith_record_change(self->recorder);
    if (self->replay) KITH_TRY(kith_replay_seek(self->replay, kith_step_count(self->sim), NULL));
    return self->sync_test ? kith_sync_test_restart(self->sync_test) : KITH_OK;
}

static kith_status end(void *user)
{
    local_driver *self = user;
    kith_sync_test_destroy(self->sync_test);
    kith_replay_close(self->replay);
    kith_status status = kith_recorder_finish(self->recorder);
    if (self->recording != KITH_OK) status = self->recording;
    kith_free(kith_sim_allocator(self->sim), self);
    return status;
}

static kith_status begin(local_driver *self, const kith_run_options *options)
{
    kith_sim *sim = self->sim;
    if (options->replay && !(self->replay = kith_replay_open(sim, options->replay)))
        return kith_last_error(sim)->code;
    if (options->replay && options->seek != KITH_NOT_GIVEN)
        KITH_TRY(kith_replay_seek(self->replay, (int64_t)options->seek, NULL));
    if (options->sync_depth > 0 &&
        !(self->sync_test = kith_sync_test_create(sim, (int)options->sync_depth)))
        return kith_last_error(sim)->code;
    if (options->record && !(self->recorder = kith_recorder_create(sim, options->record, NULL)))
        return kith_last_error(sim)->code;
    return KITH_OK;
}

kith_status kith_begin_local_driver(kith_driver *driver, kith_sim *sim,
                                    const kith_run_options *options, uint64_t steps)
{
    local_driver *self = kith_allocate_zeroed(kith_sim_allocator(sim), sizeof *self);
    if (!self) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    bool plays_to_end = options->replay && options->steps == KITH_NOT_GIVEN;
    self->sim = sim;
    self->steps_left = options->replay || options->steps != KITH_NOT_GIVEN ? options->steps : steps;
    kith_status status = begin(self, options);
    if (status != KITH_OK) {
        end(self);
        return status;
    }
    *driver = (kith_driver){
        self, tick, steps_left, changed, end, .real_time = options->watch, .lingers = plays_to_end};
    return KITH_OK;
}
