// One seat's input by step, and its redundant encoding in runs for unreliable packets.
#ifndef KITH_NET_PEERS_INPUT_LOG_H
#define KITH_NET_PEERS_INPUT_LOG_H

#include "core/base/bytes.h"

#include <kith/input.h>

enum {
    KITH_LOG_LENGTH = 2048, // steps, and so how far a peer can fall behind
    KITH_LONGEST_RUN = 128,
    KITH_REPEATS = 5,     // packets that each step is sent in before it needs a request
    KITH_FULL_TILT = 256, // multiples of 1 / this, from -1 to 1, are cheap to send
};

typedef struct kith_seat_input {
    kith_input input; // zero if it is absent
    bool absent;
} kith_seat_input;

typedef struct kith_input_log {
    int64_t end; // the first step that it lacks
    kith_seat_input steps[KITH_LOG_LENGTH];
} kith_input_log;

void kith_log_input(kith_input_log *log, const kith_seat_input *entry);

// One receiver's progress through one log.
typedef struct kith_resender {
    int64_t acknowledged;
    bool missed;                // it lacks steps that are no longer being repeated
    int64_t sent[KITH_REPEATS]; // where the latest packets ended, oldest first
} kith_resender;

// Writes the run that is due, with its first step counted from `origin`.
void kith_put_run(kith_buffer *out, const kith_input_log *log, kith_resender *resender,
                  int64_t origin);

// Which actions a run holds, and how.
typedef struct kith_run_plan {
    uint8_t actions[KITH_MAX_ACTIONS], codings[KITH_MAX_ACTIONS];
    int count;
    bool ever_absent;
} kith_run_plan;

typedef struct kith_input_run {
    kith_reader *in;
    int64_t first, step; // `step` is that of `entry`
    kith_seat_input entry;
    int left;
    kith_run_plan plan;
    uint64_t bits; // that have been read and not used
    int bit_count;
} kith_input_run;

// Iterates over a run: `for (kith_input_run run = kith_take_run(in, origin);
// kith_next_input(&run);)`, and use `run.entry`. Values are finite. Always read a run to its end; a
// failed read ends it too.
kith_input_run kith_take_run(kith_reader *in, int64_t origin);
bool kith_next_input(kith_input_run *run);

// A step given as its distance from `origin`.
int64_t kith_read_step(kith_reader *in, int64_t origin);

#endif
