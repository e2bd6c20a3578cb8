// Timers: events that are delivered after a number of steps. They are state, so they are saved,
// hashed, rolled back and copied with their target, and a waiting timer adds no cost to a step. A
// timer is identified by its target and its event's type, so there is no handle to keep.
#ifndef KITH_TIMER_H
#define KITH_TIMER_H

#include <kith/sim.h>

KITH_BEGIN_C

// The longest wait, in steps.
#define KITH_MAX_TIMER_STEPS (INT64_C(1) << 48)

// Delivers a deep copy of `event` after `steps` steps, where 1 is the next one to begin, and then
// after each further `every` steps unless that is 0. The timer ends when its target is despawned.
// Fails as kith_emit does, and for a target that is gone or a number that is out of range.
kith_status kith_start_timer(kith_sim *sim, const kith_event *event, int64_t steps, int64_t every);

// Cancels the timers that have this target and type, and returns how many there were. A null type
// matches all. A target of none matches the timers that have none.
int kith_cancel_timers(kith_sim *sim, kith_entity target, const kith_type *type);

// The steps until the first of those timers is delivered, counted as kith_start_timer does: 0 if it
// is due in the step that is running, and -1 if there is none.
int64_t kith_timer_steps_left(const kith_sim *sim, kith_entity target, const kith_type *type);

// A timer that is waiting, as kith_list_timers gives it.
typedef struct kith_timer {
    kith_event event; // its data is borrowed, as a string is
    int64_t steps_left, every;
} kith_timer;

// Writes the first `capacity` timers, in the order of delivery, and returns how many there are in
// all; 0 without memory.
int kith_list_timers(kith_sim *sim, kith_timer *timers, int capacity);

// The whole number of steps that is nearest to `seconds`, and at least 1.
int64_t kith_steps_in(const kith_sim *sim, float seconds);

KITH_END_C

#endif
