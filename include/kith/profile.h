// Where a step's time goes: by phase, system and behavior. A profile is not state, and changes no
// result. While none is running, nothing is timed.
#ifndef KITH_PROFILE_H
#define KITH_PROFILE_H

#include <kith/sim.h>

KITH_BEGIN_C

// A trace keeps the newest this many spans. The rows count all.
#define KITH_MAX_TRACE_SPANS 1000000

// Starts a profile, in place of any earlier one; between steps only.
kith_status kith_start_profile(kith_sim *sim);

// Stops timing, between steps. What was measured can still be read.
void kith_stop_profile(kith_sim *sim);

// Whether a profile is running.
bool kith_profiling(const kith_sim *sim);

typedef enum kith_profile_kind {
    KITH_PROFILE_STEP,
    KITH_PROFILE_PHASE,
    KITH_PROFILE_SYSTEM,
    KITH_PROFILE_BEHAVIOR,
} kith_profile_kind;

// The time of one phase, system or hook. It is in seconds, and includes whatever was called from
// within.
typedef struct kith_profile_row {
    kith_profile_kind kind;
    const char *name; // lasts as long as the simulation
    const char *hook; // of a behavior: `start`, `batch`, `update` or an event's name; else empty
    int64_t steps;    // that the profile covers
    double total;
    double latest, worst; // in one step
} kith_profile_row;

// Writes the first `capacity` rows, by kind and then in the order of first running, and returns how
// many there are in all.
int kith_profile_rows(const kith_sim *sim, kith_profile_row *rows, int capacity);

// The rows as a table of text, in `arena`. Null without memory.
const char *kith_format_profile(const kith_sim *sim, kith_arena *arena);

// Writes a trace in Chrome's JSON format, which Perfetto opens. Fails if no profile was started.
kith_status kith_write_trace(kith_sim *sim, const char *path);

KITH_END_C

#endif
