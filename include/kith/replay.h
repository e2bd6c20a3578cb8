// Replays: a run's start and its input, with hashes to check playback by and key frames to seek to.
// Part of kith::data. Every call is for between steps, and fails with the reason in
// kith_last_error. Finish a recorder, and close a replay, before destroying its simulation.
#ifndef KITH_REPLAY_H
#define KITH_REPLAY_H

#include <kith/sync_test.h>

KITH_BEGIN_C

#define KITH_REPLAY_FORMAT 2

// Goes up with each release in which the same start and input can give another state or hash.
#define KITH_RULES_VERSION 2

typedef struct kith_recorder kith_recorder;

// The options of kith_recorder_create. Each interval is in steps, and may be 0 for never.
typedef struct kith_recorder_def {
    uint32_t abi;
    int hash_interval;      // 1, with which playback finds the very step that differs
    int key_frame_interval; // 600
} kith_recorder_def;

// Returns a def with every default.
kith_recorder_def kith_default_recorder_def(void);

// Replaces the file at `path` with a replay that starts at the present state. `def` may be null.
// Null on failure. While the simulation has a session, a recorder takes confirmed states alone: it
// starts at the confirmed step, and each of the calls below appends what has been confirmed since.
kith_recorder *kith_recorder_create(kith_sim *sim, const char *path, const kith_recorder_def *def);

// Appends the latest step to the file; call it after each. After a failure the file plays up to the
// step before, and the recorder takes no more.
kith_status kith_record_step(kith_recorder *recorder);

// Records a change that was made to the state between steps, so that playback makes it too. After a
// rollback to a recorded step, the steps that were undone drop out of the replay.
kith_status kith_record_change(kith_recorder *recorder);

// Ends the file with a key frame, syncs it, and frees the recorder whatever the outcome. Null is
// ignored.
kith_status kith_recorder_finish(kith_recorder *recorder);

typedef struct kith_replay kith_replay;

// What kith_replay_info_of returns.
typedef struct kith_replay_info {
    int64_t first_step, last_step; // step counts
    bool cut_off;                  // the file ends early; `last_step` is its last whole one
    int rules_version;             // that it was recorded under
    const char *release;           // that recorded it; lasts as long as the replay
} kith_replay_info;

// Reads and checks the whole file, and restores its start into `sim`. A file that is cut off, or
// was recorded under other rules, opens with a warning; the latter is not checked, and playback
// takes up each of its key frames. Null on failure, and `sim` is as it was.
kith_replay *kith_replay_open(kith_sim *sim, const char *path);

// Frees the replay, and leaves the simulation where it is, free to run on. Null is ignored.
void kith_replay_close(kith_replay *replay);

// The steps that the replay covers, and what recorded it.
kith_replay_info kith_replay_info_of(const kith_replay *replay);

// Runs the next step with its recorded input; fails with KITH_ERROR_LIMIT if there is none. The
// first state that differs from the recorded one gives KITH_ERROR_DESYNC and fills `desync`, which
// may be null. Playback can go on from there, unchecked until the next seek. Fields that the
// recording never knew do not count, and migrations apply.
kith_status kith_replay_step(kith_replay *replay, kith_desync *desync);

// Goes to step count `step`, forwards or back: restores a key frame, and runs on from it with no
// effects. Fails as kith_replay_step does, or changing nothing if the replay has no such step.
kith_status kith_replay_seek(kith_replay *replay, int64_t step, kith_desync *desync);

KITH_END_C

#endif
