// Typed events. They queue, and are delivered first in, first out in a step's event phase.
#ifndef KITH_EVENT_H
#define KITH_EVENT_H

#include <kith/error.h>
#include <kith/types.h>

KITH_BEGIN_C

// An event, with its sender and its target.
typedef struct kith_event {
    const kith_type *type; // a record that the registry knows as an event
    kith_entity sender;    // none if there was none, or if it is gone by delivery
    kith_entity target;    // none reaches every entity that handles the type, in insertion order
    const void *data;      // the record; null stands for its defaults
} kith_event;

// Queues a deep copy of `event`. One whose target is gone by delivery is dropped. Fails if the type
// is not a registered event or the data is not valid state.
kith_status kith_emit(kith_sim *sim, const kith_event *event);

// Receives an event. `event` and its data last until the step ends.
typedef void kith_subscriber_fn(void *user, const kith_event *event);

// Identifies a subscription, for kith_unsubscribe. Zero for none.
typedef uint64_t kith_subscription;

// Calls `function` for each event of `type` (of every type, if null), whatever its target, after
// the behaviors' handlers. Subscriptions are not state: they stay through a restore. Zero without
// memory.
kith_subscription kith_subscribe(kith_sim *sim, const kith_type *type, kith_subscriber_fn *function,
                                 void *user);

// Ends a subscription, even from inside its own function. One that has ended is ignored.
void kith_unsubscribe(kith_sim *sim, kith_subscription subscription);

KITH_END_C

#endif
