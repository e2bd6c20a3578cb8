// Sounds, particles and other effects that must play once, however often a step is resimulated.
#ifndef KITH_EFFECT_H
#define KITH_EFFECT_H

#include <kith/event.h>

KITH_BEGIN_C

// As kith_subscribe, for a function that presents events and changes no state.
//
//   kith_step, kith_replay_step   It is called as each event is delivered, after the subscribers.
//   A rollback session            It is called for new events as each session call ends. An event
//                                 that played before a rollback does not play again, and one that
//                                 only the correction caused plays late.
//   A sync test, a replay's seek  It is not called for the steps that these run.
//
// A late event's sender may have moved or gone, so put a sound's place in the event. `event` lasts
// until the function returns. End it with kith_unsubscribe. Zero without memory.
kith_subscription kith_subscribe_effect(kith_sim *sim, const kith_type *type,
                                        kith_subscriber_fn *function, void *user);

// As kith_subscribe_effect, but a session tells it only what can no longer be undone, as each step
// is confirmed: for a victory screen or an achievement.
kith_subscription kith_subscribe_confirmed(kith_sim *sim, const kith_type *type,
                                           kith_subscriber_fn *function, void *user);

// As kith_subscribe_effect, but for the effects that a session played and a correction then
// undid, so that it can stop them. One that a later correction brings back plays afresh.
kith_subscription kith_subscribe_cancelled(kith_sim *sim, const kith_type *type,
                                           kith_subscriber_fn *function, void *user);

// Identifies the effect that is being delivered to an effect, confirmed or cancelled subscriber.
// The number is never zero, and is the same in all three.
uint64_t kith_effect_number(const kith_sim *sim);

KITH_END_C

#endif
