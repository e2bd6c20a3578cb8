// A store's waiting timers: a binary heap by the step that each is due in, and a chained hash table
// by target. Both are flat arrays of indices into one pool, so a checkpoint copies those, by pages.
#ifndef KITH_CORE_STORAGE_TIMER_QUEUE_H
#define KITH_CORE_STORAGE_TIMER_QUEUE_H

#include "core/base/arena.h"

#include <kith/event.h>

typedef struct kith_store kith_store;

enum { KITH_NO_TIMER = -1 };

typedef struct kith_queued_timer {
    kith_event event; // its data is in the store's heap
    int64_t due;      // the step count while the step that delivers it runs
    int64_t every;
    int64_t number; // in the order of starting, which breaks ties
    int position;   // in the heap
    int previous, next;
} kith_queued_timer;

// Empty when zeroed. A timer whose target is gone stays until it is due or its room is needed.
typedef struct kith_timer_queue {
    KITH_ARRAY(kith_queued_timer) pool;
    KITH_ARRAY(int) heap;    // beyond `count`, up to the pool's count, the free indices
    KITH_ARRAY(int) buckets; // as many as the pool has timers, a power of two
    int64_t started;         // how many timers were ever started
    // Versions, as in a table, so that a copy can skip what has not changed: one for the whole
    // queue, and one for each page of the three arrays.
    uint64_t version;
    KITH_ARRAY(uint64_t) page_versions;
} kith_timer_queue;

void kith_timer_queue_free(const kith_allocator *allocator, kith_timer_queue *queue);

// kith_timer_queue_copy cannot fail once kith_timer_queue_reserve_copy has succeeded.
bool kith_timer_queue_reserve_copy(const kith_allocator *allocator, kith_timer_queue *to,
                                   const kith_timer_queue *from);
void kith_timer_queue_copy(kith_timer_queue *to, const kith_timer_queue *from);

// Copies the events' data into a heap that has room for it.
void kith_timer_queue_move_data(kith_timer_queue *queue, kith_arena *heap);

// Makes room in the store's queue for `count` more. False without memory.
bool kith_timer_queue_reserve(const kith_allocator *allocator, kith_store *store, int count);

// Takes the event, `due`, `every` and `number` of `timer`. The queue must have room.
void kith_timer_queue_add(kith_timer_queue *queue, kith_queued_timer timer);
void kith_timer_queue_remove(kith_timer_queue *queue, int index);
void kith_timer_queue_postpone(kith_timer_queue *queue, int index, int64_t steps);

// The index of the next timer with this target and type, after `previous` or from KITH_NO_TIMER.
// They come in no set order. A null type matches all, but then the target must not be none.
int kith_timer_queue_find(const kith_timer_queue *queue, kith_entity target, const kith_type *type,
                          int previous);

// Position 0 is the first that is due.
static inline const kith_queued_timer *kith_timer_in_heap(const kith_timer_queue *queue,
                                                          int position)
{
    KITH_ASSERT(position >= 0 && position < queue->heap.count);
    return &queue->pool.items[queue->heap.items[position]];
}

typedef struct kith_timer_list {
    const kith_queued_timer **items;
    int count;
} kith_timer_list;

// Puts a list in the order of delivery.
void kith_sort_timers(kith_timer_list list);

// The timers that will be delivered, in that order. Its `items` is null without memory.
kith_timer_list kith_waiting_timers(const kith_store *store, kith_arena *arena);

#endif
