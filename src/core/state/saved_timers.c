#include "core/state/saved_timers.h"

#include "core/reflect/value_reader.h"
#include "core/sim/step.h"
#include "core/state/restore.h"
#include "core/state/snapshot.h"

#include <kith/timer.h>

#define MAX_STARTED (INT64_MAX / 2)

// A snapshot keeps the timers' numbers, because they are hashed. An import gives new ones.
static bool put_timers(kith_sim *sim, kith_arena *arena, kith_timer_list list, bool numbered,
                       kith_map_builder *parent)
{
    kith_map_builder section = kith_map_begin(arena, 2);
    kith_value *items = KITH_NEW(arena, kith_value, list.count);
    if (!list.items || !section.members || !items) return false;
    for (int i = 0; i < list.count; i++) {
        const kith_queued_timer *timer = list.items[i];
        kith_map_builder map = kith_map_begin(arena, 7);
        if (!map.members || !kith_snapshot_event(sim, arena, &timer->event, &map)) return false;
        // One that is exported in the step that it is due in still has to be delivered.
        int64_t steps = timer->due - kith_timer_origin(sim);
        *kith_map_add(&map, "steps") = kith_value_integer(steps > 0 ? steps : 1);
        if (timer->every > 0) *kith_map_add(&map, "every") = kith_value_integer(timer->every);
        if (numbered) *kith_map_add(&map, "number") = kith_value_integer(timer->number);
        items[i] = kith_map_end(&map);
    }
    if (numbered)
        *kith_map_add(&section, "started") = kith_value_integer(sim->storage.live.timers.started);
    *kith_map_add(&section, "waiting") = kith_value_list(items, list.count);
    *kith_map_add(parent, "timers") = kith_map_end(&section);
    return true;
}

bool kith_snapshot_timers(kith_sim *sim, kith_arena *arena, kith_map_builder *snapshot)
{
    const kith_store *store = &sim->storage.live;
    return store->timers.started == 0 ||
           put_timers(sim, arena, kith_waiting_timers(store, arena), true, snapshot);
}

// With null `items` it only counts.
static int find_timers(const kith_timer_queue *queue, const kith_entity *entities, int count,
                       const kith_queued_timer **items)
{
    int found = 0;
    for (int i = 0; i < count; i++) {
        int index = KITH_NO_TIMER;
        for (; (index = kith_timer_queue_find(queue, entities[i], NULL, index)) != KITH_NO_TIMER;
             found++)
            if (items) items[found] = &queue->pool.items[index];
    }
    return found;
}

bool kith_export_timers(kith_sim *sim, kith_arena *arena, const kith_entity *entities, int count,
                        kith_map_builder *exported)
{
    const kith_timer_queue *queue = &sim->storage.live.timers;
    kith_timer_list list = {.count = find_timers(queue, entities, count, NULL)};
    if (list.count == 0) return true;
    if (!(list.items = KITH_NEW(arena, const kith_queued_timer *, list.count))) return false;
    find_timers(queue, entities, count, list.items);
    kith_sort_timers(list);
    return put_timers(sim, arena, list, false, exported);
}

typedef struct timer_reader {
    kith_sim *sim;
    const kith_converter *converter;
    kith_store *store;
    int64_t origin;
    bool numbered;
} timer_reader;

// `number` is zero where none was given.
static kith_status read_timer(const timer_reader *reader, const kith_path *path,
                              const kith_value *item, kith_queued_timer *timer)
{
    static const char *const keys[] = {"name",  "sender", "target", "data",
                                       "steps", "every",  "number"};
    const kith_value *steps;
    kith_path inner = kith_path_key(path, "steps");
    KITH_TRY(kith_expect_key_list(path, item,
                                  (kith_str_list){keys, KITH_COUNT_OF(keys) - !reader->numbered}));
    KITH_TRY(kith_require(path, item, "steps", &steps));
    KITH_TRY(kith_read_integer(&inner, steps, 1, KITH_MAX_TIMER_STEPS, &timer->due));
    KITH_TRY(kith_optional_integer(path, item, "every", 0, KITH_MAX_TIMER_STEPS, &timer->every));
    KITH_TRY(kith_optional_integer(path, item, "number", 1, MAX_STARTED, &timer->number));
    timer->due += reader->origin;
    return kith_read_saved_event(reader->sim, reader->converter, path, item,
                                 reader->store->heap->arena, &timer->event);
}

// A timer that was added to the save by hand, or pasted twice, needs a unique number.
static bool give_numbers(const kith_allocator *allocator, kith_timer_queue *queue,
                         kith_queued_timer *timers, int count)
{
    kith_index seen = {0};
    if (!kith_index_reserve(allocator, &seen, count + 1)) return false;
    queue->version = KITH_VERSION_WRITTEN;
    for (int i = 0; i < count; i++)
        if (timers[i].number > queue->started) queue->started = timers[i].number;
    for (int i = 0; i < count; i++) {
        int64_t *number = &timers[i].number;
        uint64_t hash = kith_hash_bytes(number, sizeof *number, 0);
        for (kith_probe probe = kith_probe_for(&seen, hash); kith_probe_next(&probe);)
            if (timers[probe.number].number == *number) *number = 0;
        if (*number != 0)
            kith_index_insert(&seen, hash, (uint32_t)i);
        else
            *number = ++queue->started;
    }
    kith_index_free(allocator, &seen);
    return true;
}

static kith_status read_timers(const timer_reader *reader, const kith_path *root,
                               const kith_value *document)
{
    static const char *const keys[] = {"waiting", "started"};
    const kith_value *section = kith_optional(document, "timers");
    if (!section) return KITH_OK;
    kith_timer_queue *queue = &reader->store->timers;
    kith_path path = kith_path_key(root, "timers");
    kith_path list = kith_path_key(&path, "waiting");
    kith_value waiting;
    KITH_TRY(kith_expect_key_list(&path, section, (kith_str_list){keys, 1 + reader->numbered}));
    KITH_TRY(kith_optional_integer(&path, section, "started", 0, MAX_STARTED, &queue->started));
    KITH_TRY(kith_optional_list(&path, section, "waiting", &waiting));

    const kith_allocator *allocator = &reader->sim->env.allocator;
    kith_queued_timer *timers =
        KITH_NEW(reader->converter->arena, kith_queued_timer, waiting.count);
    if (!timers || !kith_timer_queue_reserve(allocator, reader->store, waiting.count))
        return KITH_OUT_OF_MEMORY(root->report);
    for (int i = 0; i < waiting.count; i++) {
        kith_path item = kith_path_index(&list, i);
        KITH_TRY(read_timer(reader, &item, &waiting.as.items[i], &timers[i]));
    }
    if (!give_numbers(allocator, queue, timers, waiting.count))
        return KITH_OUT_OF_MEMORY(root->report);
    for (int i = 0; i < waiting.count; i++)
        if (timers[i].event.data) kith_timer_queue_add(queue, timers[i]);
    return KITH_OK;
}

kith_status kith_stage_timers(kith_staging *staging, const kith_path *root)
{
    timer_reader reader = {staging->sim, &staging->converter, &staging->store,
                           staging->store.scalars.step - 1, true};
    kith_arena_reset(staging->sim->env.scratch);
    return read_timers(&reader, root, staging->snapshot);
}

kith_status kith_import_timers(kith_sim *sim, const kith_converter *converter,
                               const kith_path *root, const kith_value *exported)
{
    timer_reader reader = {sim, converter, &sim->storage.live, kith_timer_origin(sim), false};
    return read_timers(&reader, root, exported);
}
