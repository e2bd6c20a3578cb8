#include "core/storage/heap.h"

#include "core/reflect/cell.h"
#include "core/storage/storage.h"

enum { MIN_GARBAGE = 32 * 1024 };

kith_heap *kith_heap_acquire(kith_storage *storage)
{
    kith_heap *heap = storage->heaps;
    while (heap && heap->users > 0) heap = heap->next;
    if (!heap) {
        heap = KITH_NEW(storage->env->arena, kith_heap, 1);
        if (!heap || !(heap->arena = kith_arena_create(&storage->env->allocator))) return NULL;
        heap->next = storage->heaps;
        storage->heaps = heap;
    }
    kith_arena_reset(heap->arena);
    heap->collect_at = MIN_GARBAGE;
    return heap;
}

void kith_heap_share(kith_heap **user, kith_heap *heap)
{
    KITH_ASSERT(!*user || (*user)->users > 0);
    if (heap) heap->users++;
    if (*user) (*user)->users--;
    *user = heap;
}

void kith_heap_free_all(kith_storage *storage)
{
    for (kith_heap *heap = storage->heaps; heap; heap = heap->next) kith_arena_destroy(heap->arena);
}

// Returns how many cells it looked at. Defaults live outside the heap, and stay shared.
static size_t move_rows(const kith_archetype *archetype, const kith_table *table,
                        const kith_arena *from, kith_arena *to)
{
    KITH_ASSERT(table->used.holes == 0);
    size_t visited = 0;
    for (int i = 0; i < table->stored_count; i++) {
        const kith_column *column = &archetype->columns[table->stored[i]];
        if (!(column->traits & KITH_HOLDS_POINTERS)) continue;
        for (int row = 0; row < table->used.count; row++) {
            void *cell = kith_cell_at(table, table->stored[i], (uint32_t)row);
            if (!kith_cell_points_into(from, column->type, cell)) continue;
            kith_cell_own(to, column->type, cell);
            kith_mark_cell(table, table->stored[i], (uint32_t)row);
        }
        visited += (size_t)table->used.count;
    }
    return visited;
}

void kith_heap_collect(kith_storage *storage)
{
    KITH_ASSERT(storage->pins == 0);
    kith_store *store = &storage->live;
    const kith_arena *from = store->heap->arena;
    if (kith_arena_used(from) < store->heap->collect_at) return;

    // Every write makes its own copy, so no two cells share anything in the heap, and the live data
    // cannot outgrow the old heap. With that much reserved, no copy below can fail.
    kith_heap *heap = kith_heap_acquire(storage);
    if (!heap || !kith_arena_reserve(heap->arena, kith_arena_used(from))) return;

    size_t visited = 0;
    for (int i = 0; i < storage->archetypes.count; i++)
        visited +=
            move_rows(storage->archetypes.items[i], &store->tables.items[i], from, heap->arena);
    for (int i = 0; i < store->events.count; i++) {
        kith_event *event = &store->events.items[i];
        event->data = kith_cell_clone(heap->arena, event->type, event->data);
    }
    kith_timer_queue_move_data(&store->timers, heap->arena);
    heap->collect_at = 2 * kith_arena_used(heap->arena) + 8 * visited + MIN_GARBAGE;
    kith_heap_share(&store->heap, heap);
    kith_forget_lists(&storage->lists);
}
