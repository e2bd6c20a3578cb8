// What a step tells its profile. Callers look at `sim->profiling` first, so that nothing is timed
// without one.
#ifndef KITH_CORE_SIM_PROFILE_H
#define KITH_CORE_SIM_PROFILE_H

#include "core/base/hash_index.h"
#include "core/os/process.h"

#include <kith/profile.h>

typedef struct kith_timed_row {
    kith_profile_row row;
    double in_step;  // so far
    double untraced; // of a behavior's hooks, since the last span
} kith_timed_row;

typedef struct kith_span {
    int row;
    double start, end;
} kith_span;

typedef struct kith_profile {
    KITH_ARRAY(kith_timed_row) rows;
    kith_index index;
    KITH_ARRAY(kith_span) spans; // a ring, once it is full
    int oldest_span;
    int64_t steps;
    double origin;
    double clock_cost; // of the two clock readings around a hook; it is subtracted
    bool started;
} kith_profile;

void kith_profile_free(const kith_allocator *allocator, kith_profile *profile);

// Records what has run from `start` until now, and returns now. A step's span ends the step.
double kith_profile_span(kith_sim *sim, kith_profile_kind kind, const char *name, double start);

// Adds the time since `start` to a behavior's hook. `hook` must outlive the simulation.
void kith_profile_hook(kith_sim *sim, const kith_behavior *behavior, const char *hook,
                       double start);

// Hooks are too many to trace one by one. This lays each one's sum end to end from `start`.
void kith_trace_hooks(kith_sim *sim, double start);

#endif
