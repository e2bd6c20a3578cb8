// Sounds, particles and other effects that must play once, however often a step is resimulated.
#ifndef KITH_EFFECT_H
#define KITH_EFFECT_H

#include <kith/event.h>

KITH_BEGIN_C

// As kith_subscribe, for a function that presents events and changes no state.
//
//   kith_step, kith_replay_step   It hears each event as it is delivered, after the subscribers.
//   A rollback session            It hears what is new as each call ends: not again what it heard
//                                 before a rollback, and late what only the correction caused.
//   A sync test, a replay's seek  It hears nothing of the steps that these run.
//
// A late event's sender may have moved or gone, so put a sound's place in the event. `event` lasts
// until the function returns. End it with kith_unsubscribe. Zero without memory.
kith_subscription kith_subscribe_effect(kith_sim *sim, const kith_type *type,
                                        kith_subscriber_fn *function, void *user);

// As kith_subscribe_effect, but a session tells it only what can no longer be undone, as each step
// is confirmed: for a victory screen or an achievement.
kith_subscription kith_subscribe_confirmed(kith_sim *sim, const kith_type *type,
                                           kith_subscriber_fn *function, void *user);

// As kith_subscribe_effect, but it hears the effects that a session played and a correction then
// undid, so that it can stop them. One that a later correction brings back plays afresh.
kith_subscription kith_subscribe_cancelled(kith_sim *sim, const kith_type *type,
                                           kith_subscriber_fn *function, void *user);

// Identifies the effect that is being delivered to an effect, confirmed or cancelled subscriber.
// The number is never zero, and is the same in all three.
uint64_t kith_effect_number(const kith_sim *sim);

KITH_END_C

#endif
