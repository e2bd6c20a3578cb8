#include "core/reflect/validate.h"
#include "core/registry/inheritance.h"
#include "core/sim/field.h"
#include "core/sim/step.h"

#include <kith/effect.h>

#include <stdlib.h>

static kith_status refuse_runaway(kith_sim *sim, const kith_event *event)
{
    if (sim->events_overflowed) return KITH_ERROR_LIMIT;
    sim->events_overflowed = sim->stepping;
    kith_status status = KITH_FAIL(&sim->env.report, KITH_ERROR_LIMIT, NULL,
                                   "a runaway chain of events passed the limit of %d in one step, "
                                   "at \"%s\"",
                                   sim->event_limit, event->type->name);
    kith_fail_step(sim, status);
    return status;
}

kith_status kith_own_event(kith_sim *sim, const kith_event *event, kith_event *owned)
{
    const kith_type *type = event->type;
    if (!kith_named_by_table(&sim->storage.registry->events, type))
        return KITH_MISUSE(sim, "event \"%s\" is outside the vocabulary; register its schema",
                           type && type->name ? type->name : "");
    kith_path path = kith_path_root(&sim->env.report, type->name, NULL);
    if (event->data) KITH_TRY(kith_validate_cell(&path, type, event->data));

    kith_arena *heap = sim->storage.live.heap->arena;
    void *data = kith_arena_allocate(heap, type->size);
    if (data && event->data) memcpy(data, event->data, type->size);
    if (data && !event->data) kith_cell_default(type, data);
    if (!data || !kith_cell_own(heap, type, data)) return KITH_OUT_OF_MEMORY(&sim->env.report);
    *owned = (kith_event){type, event->sender, event->target, data};
    return KITH_OK;
}

kith_status kith_emit(kith_sim *sim, const kith_event *event)
{
    kith_store *store = &sim->storage.live;
    kith_event owned;
    KITH_TRY(kith_check_may_signal(sim, "emitting an event"));
    KITH_TRY(kith_own_event(sim, event, &owned));
    if (store->events.count >= sim->event_limit) return refuse_runaway(sim, event);
    if (KITH_PUSH(&sim->env.allocator, &store->events, owned)) return KITH_OK;
    return KITH_OUT_OF_MEMORY(&sim->env.report);
}

// The event as a listener sees it now, after what the listeners before it despawned.
static const kith_event *clear_dead_references(kith_sim *sim, kith_event *event)
{
    if (!kith_store_slot(&sim->storage.live, event->sender)) event->sender = KITH_NONE;
    if (!kith_has_stale(&sim->storage.live, event->type, event->data)) return event;
    // The queued data may be shared with a checkpoint.
    void *data = kith_arena_copy(sim->storage.live.heap->arena, event->data, event->type->size);
    if (data && kith_clear_stale(&sim->storage, event->type, data))
        event->data = data;
    else
        kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->env.report));
    return event;
}

static void deliver_to(kith_sim *sim, uint32_t slot_number, kith_event *event)
{
    if (sim->storage.live.slots.items[slot_number].flags & KITH_SLOT_DEAD) return;
    kith_location location = kith_locate_slot(sim, slot_number);
    const kith_archetype *archetype = location.archetype;
    for (int i = 0; i < archetype->part_count && !(archetype->owners[location.row] & KITH_ROW_IDLE);
         i++) {
        kith_handler_fn *handler =
            kith_inherited_handler(archetype->parts[i].behavior, event->type);
        if (!handler) continue;
        double start = sim->profiling ? kith_seconds_now() : 0;
        handler(kith_make_self(sim, archetype->parts[i].binding, location),
                clear_dead_references(sim, event));
        if (sim->profiling)
            kith_profile_hook(sim, archetype->parts[i].behavior, event->type->name, start);
    }
}

static bool listens(const kith_subscriber *subscriber, const kith_type *type,
                    kith_subscriber_kind when)
{
    return subscriber->function && subscriber->when == when &&
           (!subscriber->type || subscriber->type == type);
}

bool kith_has_subscriber(const kith_sim *sim, const kith_type *type, kith_subscriber_kind when)
{
    for (int i = 0; i < sim->subscribers.count; i++)
        if (listens(&sim->subscribers.items[i], type, when)) return true;
    return false;
}

static bool is_effect(const kith_sim *sim, const kith_type *type)
{
    return kith_has_subscriber(sim, type, KITH_ON_EFFECT) ||
           kith_has_subscriber(sim, type, KITH_ON_CONFIRMATION);
}

static void call_effect_subscribers(kith_sim *sim, const kith_event *event,
                                    kith_subscriber_kind when, uint64_t number)
{
    kith_guard guard = sim->guard;
    kith_enter_hooks(sim);
    sim->guard = KITH_GUARD_FROZEN;
    sim->effect_number = number;
    for (int i = 0, end = sim->subscribers.count; i < end; i++) {
        kith_subscriber subscriber = sim->subscribers.items[i];
        if (listens(&subscriber, event->type, when)) subscriber.function(subscriber.user, event);
    }
    sim->guard = guard;
    kith_leave_hooks(sim);
}

void kith_deliver_effect(kith_sim *sim, kith_event event, kith_subscriber_kind when,
                         uint64_t number)
{
    if (!kith_store_slot(&sim->storage.live, event.sender)) event.sender = KITH_NONE;
    if (!kith_clear_stale(&sim->storage, event.type, (void *)event.data))
        kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->env.report));
    call_effect_subscribers(sim, &event, when, number);
}

uint64_t kith_effect_number(const kith_sim *sim)
{
    return sim->effect_number;
}

static void deliver(kith_sim *sim, kith_event event)
{
    const kith_step_options *options = sim->step_options;
    if (options && options->divert && is_effect(sim, event.type))
        options->divert(options->user, &event);

    kith_enter_hooks(sim);
    if (event.target != KITH_NONE) {
        deliver_to(sim, kith_slot_number(event.target), &event);
    } else {
        const kith_slot_list *order = &sim->storage.live.order;
        kith_filter handling = {.event = event.type};
        kith_search search = kith_begin_search(&sim->storage, &handling);
        for (int at = 0, end = order->count; (at = kith_search_next(&search, at)) < end; at++)
            deliver_to(sim, order->items[at], &event);
    }
    kith_leave_hooks(sim);

    for (int i = 0, end = sim->subscribers.count; i < end; i++) {
        kith_subscriber subscriber = sim->subscribers.items[i];
        if (listens(&subscriber, event.type, KITH_ON_DELIVERY))
            subscriber.function(subscriber.user, clear_dead_references(sim, &event));
    }
    if ((options && options->muted) || !is_effect(sim, event.type)) return;
    clear_dead_references(sim, &event);
    call_effect_subscribers(sim, &event, KITH_ON_EFFECT, ++sim->effect_count);
    call_effect_subscribers(sim, &event, KITH_ON_CONFIRMATION, sim->effect_count);
}

static void drop_ended_subscribers(kith_sim *sim)
{
    int kept = 0;
    for (int i = 0; i < sim->subscribers.count; i++)
        if (sim->subscribers.items[i].function)
            sim->subscribers.items[kept++] = sim->subscribers.items[i];
    sim->subscribers.count = kept;
    sim->ended_subscribers = 0;
}

void kith_deliver_events(kith_sim *sim)
{
    KITH_ASSERT(sim->stepping && sim->hook_depth == 0);
    kith_store *store = &sim->storage.live;
    sim->events_overflowed = false;
    for (int i = 0; i < store->events.count && !sim->events_overflowed; i++)
        if (!kith_event_lost(store, &store->events.items[i])) deliver(sim, store->events.items[i]);
    store->events.count = 0;
    sim->events_overflowed = false;
    drop_ended_subscribers(sim);
}

void kith_drop_lost_events(kith_store *store)
{
    int kept = 0;
    for (int i = 0; i < store->events.count; i++)
        if (!kith_event_lost(store, &store->events.items[i]))
            store->events.items[kept++] = store->events.items[i];
    store->events.count = kept;
}

static kith_subscription add_subscriber(kith_sim *sim, kith_subscriber subscriber)
{
    if (!subscriber.function || (subscriber.type && subscriber.type->kind != KITH_KIND_RECORD)) {
        (void)KITH_MISUSE(sim, "a subscription needs a function, and an event's type or null");
        return 0;
    }
    subscriber.subscription = sim->last_subscription + 1;
    if (KITH_PUSH(&sim->env.allocator, &sim->subscribers, subscriber))
        return ++sim->last_subscription;
    (void)KITH_OUT_OF_MEMORY(&sim->env.report);
    return 0;
}

kith_subscription kith_subscribe(kith_sim *sim, const kith_type *type, kith_subscriber_fn *function,
                                 void *user)
{
    return add_subscriber(sim, (kith_subscriber){.type = type, .function = function, .user = user});
}

kith_subscription kith_subscribe_effect(kith_sim *sim, const kith_type *type,
                                        kith_subscriber_fn *function, void *user)
{
    return add_subscriber(sim, (kith_subscriber){0, type, function, user, KITH_ON_EFFECT});
}

kith_subscription kith_subscribe_confirmed(kith_sim *sim, const kith_type *type,
                                           kith_subscriber_fn *function, void *user)
{
    return add_subscriber(sim, (kith_subscriber){0, type, function, user, KITH_ON_CONFIRMATION});
}

kith_subscription kith_subscribe_cancelled(kith_sim *sim, const kith_type *type,
                                           kith_subscriber_fn *function, void *user)
{
    return add_subscriber(sim, (kith_subscriber){0, type, function, user, KITH_ON_CANCELLATION});
}

static int compare_subscriptions(const void *a, const void *b)
{
    kith_subscription first = ((const kith_subscriber *)a)->subscription;
    kith_subscription second = ((const kith_subscriber *)b)->subscription;
    return (first > second) - (first < second);
}

void kith_unsubscribe(kith_sim *sim, kith_subscription subscription)
{
    if (sim->subscribers.count == 0) return;
    kith_subscriber *found =
        bsearch(&(kith_subscriber){.subscription = subscription}, sim->subscribers.items,
                (size_t)sim->subscribers.count, sizeof *found, compare_subscriptions);
    if (!found) return;
    found->function = NULL;
    if (++sim->ended_subscribers > sim->subscribers.count / 2 && sim->storage.pins == 0)
        drop_ended_subscribers(sim);
}
