// Turns real time into fixed steps.
#ifndef KITH_CLOCK_H
#define KITH_CLOCK_H

#include <kith/base.h>

KITH_BEGIN_C

// Accumulates real time. Make one with kith_make_clock.
typedef struct kith_clock {
    int steps_per_second;
    int max_steps;  // the most that one call catches up; time beyond that is dropped
    double pending; // the part of a step that has accumulated
} kith_clock;

// Returns a clock for this rate, which catches up by at most 8 steps at a time.
kith_clock kith_make_clock(int steps_per_second);

// Adds `seconds` of real time, and returns how many steps to run now. Time that is negative or not
// finite counts as none.
int kith_clock_advance(kith_clock *clock, double seconds);

// How far real time is from the last step to the next, from 0 up to 1: draw that far between the
// last two states.
float kith_clock_fraction(const kith_clock *clock);

KITH_END_C

#endif
