// A replay's file, checked and indexed. Reading one needs no simulation.
#ifndef KITH_DATA_REPLAY_READ_H
#define KITH_DATA_REPLAY_READ_H

#include "data/replay/format.h"

#include <kith/input.h>

typedef struct kith_key_frame {
    int64_t step;
    uint64_t hash; // from format 2
    kith_reader save;
    bool change; // playback restores it on arriving
} kith_key_frame;

// A step's payload, as offsets into the file.
typedef struct kith_recorded_step {
    uint32_t start, end;
} kith_recorded_step;

typedef struct kith_recording {
    kith_buffer file; // what the rest points into
    kith_replay_header header;
    const char *actions[KITH_MAX_ACTIONS];
    int action_count;
    KITH_ARRAY(kith_key_frame) key_frames; // in order, one to a step; the first is the start
    KITH_ARRAY(kith_recorded_step) steps;
    KITH_ARRAY(kith_reader) layouts, events; // the records' payloads
    bool cut_off;
} kith_recording;

// The caller frees `recording` whatever the outcome.
kith_status kith_recording_read(const kith_allocator *allocator, const char *path,
                                kith_recording *recording, kith_report *report);
void kith_recording_free(kith_recording *recording);

int64_t kith_recording_last_step(const kith_recording *recording);

// The number of the last key frame at or before `step`, which must be within the replay.
int kith_recording_key_frame(const kith_recording *recording, int64_t step);

typedef struct kith_step_record {
    kith_input input[KITH_MAX_PLAYERS]; // by the file's action numbers
    uint32_t present;
    bool hashed; // the state after it
    uint64_t hash;
} kith_step_record;

// Advances `record` from the step that ends at step count `step` to the one that begins there.
void kith_recording_step(const kith_recording *recording, int64_t step, kith_step_record *record);

// The input that a key frame's snapshot holds, by the file's action numbers.
void kith_saved_input(const kith_recording *recording, const kith_value *snapshot,
                      kith_input input[KITH_MAX_PLAYERS]);

#endif
