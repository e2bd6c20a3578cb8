#include "core/storage/timer_queue.h"

#include "core/base/hash_index.h"
#include "core/storage/store.h"

#include <stdlib.h>

enum { PAGE = 16, SMALLEST_POOL = PAGE, LARGEST_POOL = 1 << 28 };

// Call it for any write at index `place` of the pool, the heap or the buckets.
static void mark(kith_timer_queue *queue, ptrdiff_t place)
{
    KITH_ASSERT(place >= 0 && place < queue->pool.count);
    queue->version = queue->page_versions.items[place / PAGE] = KITH_VERSION_WRITTEN;
}

static kith_queued_timer *edit_timer(kith_timer_queue *queue, int index)
{
    mark(queue, index);
    return &queue->pool.items[index];
}

void kith_timer_queue_free(const kith_allocator *allocator, kith_timer_queue *queue)
{
    kith_free(allocator, queue->pool.items);
    kith_free(allocator, queue->heap.items);
    kith_free(allocator, queue->buckets.items);
    kith_free(allocator, queue->page_versions.items);
}

static bool reserve_pool(const kith_allocator *allocator, kith_timer_queue *queue, int size)
{
    return KITH_RESERVE(allocator, &queue->pool, size) &&
           KITH_RESERVE(allocator, &queue->heap, size) &&
           KITH_RESERVE(allocator, &queue->buckets, size) &&
           KITH_RESERVE(allocator, &queue->page_versions, size / PAGE);
}

bool kith_timer_queue_reserve_copy(const kith_allocator *allocator, kith_timer_queue *to,
                                   const kith_timer_queue *from)
{
    return reserve_pool(allocator, to, from->pool.count);
}

void kith_timer_queue_copy(kith_timer_queue *to, const kith_timer_queue *from)
{
    if (to->version == from->version) return;
    to->version = from->version;
    for (int page = 0; page < from->page_versions.count; page++) {
        uint64_t version = from->page_versions.items[page];
        if (page < to->page_versions.count && to->page_versions.items[page] == version) continue;
        to->page_versions.items[page] = version;
        int first = page * PAGE;
        memcpy(to->pool.items + first, from->pool.items + first, PAGE * sizeof *to->pool.items);
        memcpy(to->heap.items + first, from->heap.items + first, PAGE * sizeof(int));
        memcpy(to->buckets.items + first, from->buckets.items + first, PAGE * sizeof(int));
    }
    to->page_versions.count = from->page_versions.count;
    to->pool.count = to->buckets.count = from->pool.count;
    to->heap.count = from->heap.count;
    to->started = from->started;
}

void kith_timer_queue_move_data(kith_timer_queue *queue, kith_arena *heap)
{
    for (int i = 0; i < queue->heap.count; i++) {
        kith_event *event = &edit_timer(queue, queue->heap.items[i])->event;
        event->data = kith_cell_clone(heap, event->type, event->data);
    }
}

// Timers with no target would all share one chain, so they are hashed by type.
static int *bucket_of(const kith_timer_queue *queue, kith_entity target, const kith_type *type)
{
    uint64_t key = target != KITH_NONE ? target : (uintptr_t)type;
    uint64_t hash = kith_hash_bytes(&key, sizeof key, 0);
    return &queue->buckets.items[hash & (uint64_t)(queue->buckets.count - 1)];
}

static int *edit_bucket(kith_timer_queue *queue, const kith_event *event)
{
    int *bucket = bucket_of(queue, event->target, event->type);
    mark(queue, bucket - queue->buckets.items);
    return bucket;
}

static void link_timer(kith_timer_queue *queue, int index)
{
    kith_queued_timer *timer = edit_timer(queue, index);
    int *first = edit_bucket(queue, &timer->event);
    timer->previous = KITH_NO_TIMER;
    timer->next = *first;
    if (*first != KITH_NO_TIMER) edit_timer(queue, *first)->previous = index;
    *first = index;
}

static void unlink_timer(kith_timer_queue *queue, const kith_queued_timer *timer)
{
    if (timer->next != KITH_NO_TIMER) edit_timer(queue, timer->next)->previous = timer->previous;
    if (timer->previous != KITH_NO_TIMER)
        edit_timer(queue, timer->previous)->next = timer->next;
    else
        *edit_bucket(queue, &timer->event) = timer->next;
}

static bool comes_before(const kith_queued_timer *a, const kith_queued_timer *b)
{
    return a->due != b->due ? a->due < b->due : a->number < b->number;
}

static void place(kith_timer_queue *queue, int index, int position)
{
    queue->heap.items[position] = index;
    mark(queue, position);
    edit_timer(queue, index)->position = position;
}

// Sifts a timer up or down, from `position`, to where it belongs.
static void sift(kith_timer_queue *queue, int index, int position)
{
    const kith_queued_timer *timer = &queue->pool.items[index];
    while (position > 0 && comes_before(timer, kith_timer_in_heap(queue, (position - 1) / 2))) {
        place(queue, queue->heap.items[(position - 1) / 2], position);
        position = (position - 1) / 2;
    }
    for (int child; (child = 2 * position + 1) < queue->heap.count; position = child) {
        child += child + 1 < queue->heap.count && comes_before(kith_timer_in_heap(queue, child + 1),
                                                               kith_timer_in_heap(queue, child));
        if (!comes_before(kith_timer_in_heap(queue, child), timer)) break;
        place(queue, queue->heap.items[child], position);
    }
    place(queue, index, position);
}

void kith_timer_queue_add(kith_timer_queue *queue, kith_queued_timer timer)
{
    KITH_ASSERT(queue->heap.count < queue->pool.count);
    int index = queue->heap.items[queue->heap.count++];
    *edit_timer(queue, index) = timer;
    link_timer(queue, index);
    sift(queue, index, queue->heap.count - 1);
}

void kith_timer_queue_remove(kith_timer_queue *queue, int index)
{
    const kith_queued_timer *timer = &queue->pool.items[index];
    KITH_ASSERT(timer->position < queue->heap.count && queue->heap.items[timer->position] == index);
    unlink_timer(queue, timer);
    int last = queue->heap.items[--queue->heap.count];
    queue->heap.items[queue->heap.count] = index;
    mark(queue, queue->heap.count);
    if (last != index) sift(queue, last, timer->position);
}

void kith_timer_queue_postpone(kith_timer_queue *queue, int index, int64_t steps)
{
    edit_timer(queue, index)->due += steps;
    sift(queue, index, queue->pool.items[index].position);
}

int kith_timer_queue_find(const kith_timer_queue *queue, kith_entity target, const kith_type *type,
                          int previous)
{
    KITH_ASSERT(target != KITH_NONE || type);
    if (queue->heap.count == 0) return KITH_NO_TIMER;
    int index = previous == KITH_NO_TIMER ? *bucket_of(queue, target, type)
                                          : queue->pool.items[previous].next;
    for (; index != KITH_NO_TIMER; index = queue->pool.items[index].next) {
        const kith_event *event = &queue->pool.items[index].event;
        if (event->target == target && (!type || event->type == type)) break;
    }
    return index;
}

static void drop_lost(kith_store *store)
{
    kith_timer_queue *queue = &store->timers;
    for (int i = 0; i < queue->pool.count; i++) {
        const kith_queued_timer *timer = &queue->pool.items[i];
        bool waits = timer->position < queue->heap.count && queue->heap.items[timer->position] == i;
        if (waits && kith_event_lost(store, &timer->event)) kith_timer_queue_remove(queue, i);
    }
}

bool kith_timer_queue_reserve(const kith_allocator *allocator, kith_store *store, int count)
{
    kith_timer_queue *queue = &store->timers;
    if (count <= queue->pool.count - queue->heap.count) return true;
    queue->version = KITH_VERSION_WRITTEN;
    drop_lost(store);
    // Keep a quarter of the pool free, or the next few timers would each pay for a sweep.
    int64_t needed = (int64_t)queue->heap.count + count + queue->pool.count / 4;
    if (needed <= queue->pool.count) return true;
    if (needed > LARGEST_POOL) return false;
    int size = SMALLEST_POOL;
    while (size < needed) size *= 2;
    if (!reserve_pool(allocator, queue, size)) return false;

    for (int i = queue->pool.count; i < size; i++) {
        queue->pool.items[i] = (kith_queued_timer){.position = i};
        queue->heap.items[i] = i;
    }
    queue->pool.count = queue->buckets.count = size;
    queue->page_versions.count = size / PAGE;
    for (int i = 0; i < size; i++) {
        queue->buckets.items[i] = KITH_NO_TIMER;
        mark(queue, i);
    }
    for (int i = 0; i < queue->heap.count; i++) link_timer(queue, queue->heap.items[i]);
    return true;
}

static int compare_timers(const void *first, const void *second)
{
    const kith_queued_timer *a = *(const kith_queued_timer *const *)first;
    const kith_queued_timer *b = *(const kith_queued_timer *const *)second;
    return (int)comes_before(b, a) - (int)comes_before(a, b);
}

void kith_sort_timers(kith_timer_list list)
{
    if (list.count > 1)
        qsort((void *)list.items, (size_t)list.count, sizeof *list.items, compare_timers);
}

kith_timer_list kith_waiting_timers(const kith_store *store, kith_arena *arena)
{
    const kith_timer_queue *queue = &store->timers;
    kith_timer_list list = {KITH_NEW(arena, const kith_queued_timer *, queue->heap.count), 0};
    for (int i = 0; list.items && i < queue->heap.count; i++)
        if (!kith_event_lost(store, &kith_timer_in_heap(queue, i)->event))
            list.items[list.count++] = kith_timer_in_heap(queue, i);
    kith_sort_timers(list);
    return list;
}
