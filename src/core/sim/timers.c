// Starting, cancelling and delivering timers.
#include "core/sim/field.h"
#include "core/sim/step.h"

#include <kith/timer.h>

#include <inttypes.h>
#include <math.h>

int64_t kith_timer_origin(const kith_sim *sim)
{
    return sim->storage.live.scalars.step - !sim->stepping;
}

kith_status kith_start_timer(kith_sim *sim, const kith_event *event, int64_t steps, int64_t every)
{
    kith_store *store = &sim->storage.live;
    KITH_TRY(kith_check_may_signal(sim, "starting a timer"));
    KITH_TRY(kith_check_handle(sim, "starting a timer", event->target));
    if (kith_event_lost(store, event))
        return KITH_FAIL(&sim->env.report, KITH_ERROR_UNKNOWN, NULL,
                         "starting a timer: its target is not alive");
    if (steps < 1 || steps > KITH_MAX_TIMER_STEPS || every < 0 || every > KITH_MAX_TIMER_STEPS)
        return KITH_MISUSE(sim,
                           "a timer cannot wait %" PRId64 " steps and repeat every %" PRId64
                           ": the first is from 1 and the second from 0, to 2^48",
                           steps, every);
    kith_queued_timer timer = {.due = kith_timer_origin(sim) + steps, .every = every};
    KITH_TRY(kith_own_event(sim, event, &timer.event));
    if (!kith_timer_queue_reserve(&sim->env.allocator, store, 1))
        return KITH_OUT_OF_MEMORY(&sim->env.report);
    timer.number = ++store->timers.started;
    kith_timer_queue_add(&store->timers, timer);
    return KITH_OK;
}

// Timers with no target are indexed by type, so finding all of them takes one search for each type.
static int count_searches(const kith_sim *sim, kith_entity target, const kith_type *type)
{
    if (target != KITH_NONE) return kith_alive(sim, target);
    return type ? 1 : sim->storage.registry->vocabulary.count;
}

static int find(const kith_sim *sim, kith_entity target, const kith_type *type, int search,
                int previous)
{
    if (target == KITH_NONE && !type) type = sim->storage.registry->vocabulary.items[search];
    return kith_timer_queue_find(&sim->storage.live.timers, target, type, previous);
}

int kith_cancel_timers(kith_sim *sim, kith_entity target, const kith_type *type)
{
    if (kith_check_may_signal(sim, "cancelling a timer") != KITH_OK) return 0;
    int count = 0;
    for (int search = 0; search < count_searches(sim, target, type); search++) {
        int index = find(sim, target, type, search, KITH_NO_TIMER);
        for (int next; index != KITH_NO_TIMER; index = next, count++) {
            next = find(sim, target, type, search, index);
            kith_timer_queue_remove(&sim->storage.live.timers, index);
        }
    }
    return count;
}

int64_t kith_timer_steps_left(const kith_sim *sim, kith_entity target, const kith_type *type)
{
    const kith_queued_timer *pool = sim->storage.live.timers.pool.items;
    int64_t due = INT64_MAX;
    for (int search = 0; search < count_searches(sim, target, type); search++)
        for (int i = KITH_NO_TIMER; (i = find(sim, target, type, search, i)) != KITH_NO_TIMER;)
            if (pool[i].due < due) due = pool[i].due;
    return due == INT64_MAX ? -1 : due - kith_timer_origin(sim);
}

int kith_list_timers(kith_sim *sim, kith_timer *timers, int capacity)
{
    kith_arena_reset(sim->env.scratch);
    kith_timer_list list = kith_waiting_timers(&sim->storage.live, sim->env.scratch);
    if (!list.items) {
        (void)KITH_OUT_OF_MEMORY(&sim->env.report);
        return 0;
    }
    for (int i = 0; i < list.count && i < capacity; i++) {
        const kith_queued_timer *timer = list.items[i];
        timers[i] = (kith_timer){timer->event, timer->due - kith_timer_origin(sim), timer->every};
        if (!kith_alive(sim, timer->event.sender)) timers[i].event.sender = KITH_NONE;
        const kith_type *type = timer->event.type;
        if (!kith_has_stale(&sim->storage.live, type, timer->event.data)) continue;
        void *data = kith_arena_copy(sim->storage.live.heap->arena, timer->event.data, type->size);
        if (!data || !kith_clear_stale(&sim->storage, type, data)) {
            (void)KITH_OUT_OF_MEMORY(&sim->env.report);
            return 0;
        }
        timers[i].event.data = data;
    }
    return list.count;
}

int64_t kith_steps_in(const kith_sim *sim, float seconds)
{
    double steps = floor((double)seconds * kith_step_rate(sim) + 0.5);
    if (!(steps >= 1)) return 1;
    return steps < (double)KITH_MAX_TIMER_STEPS ? (int64_t)steps : KITH_MAX_TIMER_STEPS;
}

// One at a time, so that a handler can still cancel another that is due in this step.
void kith_fire_timers(kith_sim *sim)
{
    kith_store *store = &sim->storage.live;
    kith_timer_queue *queue = &store->timers;
    while (queue->heap.count > 0 && kith_timer_in_heap(queue, 0)->due <= store->scalars.step) {
        kith_queued_timer timer = *kith_timer_in_heap(queue, 0);
        bool lost = kith_event_lost(store, &timer.event);
        if (timer.every > 0 && !lost)
            kith_timer_queue_postpone(queue, queue->heap.items[0], timer.every);
        else
            kith_timer_queue_remove(queue, queue->heap.items[0]);
        if (lost) continue;
        if (KITH_PUSH(&sim->env.allocator, &store->events, timer.event))
            kith_deliver_events(sim);
        else
            kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->env.report));
    }
}
