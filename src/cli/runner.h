// Steps a simulation while recording it, playing a replay or testing rollback. A headless loop and
// a window's both drive it. Problems go to the simulation's `on_problem`.
#ifndef KITH_CLI_RUNNER_H
#define KITH_CLI_RUNNER_H

#include <kith/replay.h>

#define RUNNER_NO_SEEK UINT64_MAX

// Paths are null, and the depth is zero, for what is not wanted.
typedef struct runner_options {
    const char *record, *replay;
    uint64_t seek;
    uint64_t sync_depth;
} runner_options;

typedef struct runner {
    kith_sim *sim;
    kith_recorder *recorder;
    kith_status recording; // a failure ends the recording, but not the run, which can still save
    kith_replay *replay;
    kith_sync_test *sync_test;
} runner;

// Call end_runner whatever the outcome, before destroying the simulation.
kith_status begin_runner(runner *run, kith_sim *sim, const runner_options *options);
kith_status end_runner(runner *run);

// How many steps the replay has left; UINT64_MAX without one.
uint64_t runner_steps_left(const runner *run);

// In place of kith_step. A replay's input overrides what has been set.
kith_status runner_step(runner *run);

// Call after changing state between steps, as an inspector's edit or scrubbing does.
kith_status runner_note_change(runner *run);

#endif
