// The phases of a step that have files of their own.
#ifndef KITH_CORE_SIM_STEP_H
#define KITH_CORE_SIM_STEP_H

#include "core/sim/sim.h"

void kith_take_input(kith_sim *sim);

// The batch hooks that are due before this task of the schedule; and those of some of one
// archetype's parts.
void kith_run_batches_before(kith_sim *sim, int task);
void kith_run_batch_parts(kith_sim *sim, kith_archetype *archetype, int first, int end, float dt);

void kith_run_updates(kith_sim *sim, float dt);
void kith_deliver_events(kith_sim *sim);
void kith_fire_timers(kith_sim *sim);

// A timer that waits n steps from now is due at this step count plus n.
int64_t kith_timer_origin(const kith_sim *sim);

// Checks an event of the game's, and copies it with its data in the live heap.
kith_status kith_own_event(kith_sim *sim, const kith_event *event, kith_event *owned);

// Drops the events whose target is gone. A save leaves them out, so they must not count towards a
// step's limit.
void kith_drop_lost_events(kith_store *store);

void kith_apply_changes(kith_sim *sim);

// Tells the effects' subscribers of an event whose data is the caller's own to change.
void kith_deliver_effect(kith_sim *sim, kith_event event, kith_subscriber_kind when,
                         uint64_t number);

bool kith_has_subscriber(const kith_sim *sim, const kith_type *type, kith_subscriber_kind when);

#endif
