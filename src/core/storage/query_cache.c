#include "core/storage/query_cache.h"

#include "core/registry/inheritance.h"
#include "core/storage/storage.h"

bool kith_filter_passes(kith_filter filter, const kith_archetype *archetype)
{
    switch (filter.kind) {
    case KITH_FILTER_UPDATES:
        return archetype->updater_count > 0 || archetype->own_updater.function;
    case KITH_FILTER_SETS_UP: return archetype->sets_up;
    case KITH_FILTER_BEHAVIOR: return kith_archetype_part(archetype, filter.key) >= 0;
    case KITH_FILTER_ENTRY: return archetype->entry == filter.key;
    case KITH_FILTER_CLASS: return kith_entry_is(archetype->entry, filter.key);
    case KITH_FILTER_EVENT:
        for (int i = 0; i < archetype->part_count; i++)
            if (kith_inherited_handler(archetype->parts[i].behavior, filter.key)) return true;
        return false;
    default: return true;
    }
}

static kith_query_cache *find_cache(kith_storage *storage, kith_filter filter)
{
    kith_query_cache *cache = storage->query_caches;
    while (cache && (cache->filter.kind != filter.kind || cache->filter.key != filter.key))
        cache = cache->next;
    if (!cache && (cache = KITH_NEW(storage->env->arena, kith_query_cache, 1))) {
        *cache = (kith_query_cache){.filter = filter, .next = storage->query_caches};
        storage->query_caches = cache;
    }
    return cache;
}

static int count_passing(const kith_storage *storage, kith_filter filter)
{
    int count = 0;
    for (int i = 0; i < storage->archetypes.count; i++) {
        int alive = kith_table_alive(&storage->live.tables.items[i]);
        if (alive > 0 && kith_filter_passes(filter, storage->archetypes.items[i])) count += alive;
    }
    return count;
}

static const kith_slot_list *refresh(kith_storage *storage, kith_query_cache *cache)
{
    const kith_store *store = &storage->live;
    int passing = count_passing(storage, cache->filter);
    if (passing == 0) {
        cache->own.count = 0;
        cache->covered = store->order.count;
        return &cache->own;
    }
    // Where most pass, skipping the rest costs less than a second list.
    if (passing > store->scalars.alive / 4 * 3) return &store->order;

    for (; cache->covered < store->order.count; cache->covered++) {
        uint32_t number = store->order.items[cache->covered];
        const kith_slot *slot = &store->slots.items[number];
        if (!(slot->flags & KITH_SLOT_DEAD) &&
            kith_filter_passes(cache->filter, storage->archetypes.items[slot->archetype]) &&
            !KITH_PUSH(&storage->env->allocator, &cache->own, number))
            return &store->order;
    }
    return &cache->own;
}

// Slots stay listed after they die, so a short list in a large, quiet world needs sweeping itself.
static void sweep(const kith_store *store, kith_query_cache *cache)
{
    int kept = 0;
    for (int i = 0; i < cache->own.count; i++)
        if (!(store->slots.items[cache->own.items[i]].flags & KITH_SLOT_DEAD))
            cache->own.items[kept++] = cache->own.items[i];
    cache->own.count = kept;
    cache->swept_at = kept;
}

const kith_slot_list *kith_cached_query(kith_storage *storage, kith_filter filter)
{
    kith_query_cache *cache = filter.kind == KITH_FILTER_ALL ? NULL : find_cache(storage, filter);
    if (!cache) return &storage->live.order;
    if (cache->epoch != storage->order_epoch) {
        cache->epoch = storage->order_epoch;
        cache->current = NULL;
        cache->own.count = cache->covered = cache->swept_at = 0;
    }
    if (!cache->current || cache->checked != storage->live.order.count) {
        if (cache->own.count > 2 * cache->swept_at + 16) sweep(&storage->live, cache);
        cache->current = refresh(storage, cache);
        cache->checked = storage->live.order.count;
    }
    return cache->current;
}

void kith_free_query_caches(kith_storage *storage)
{
    for (kith_query_cache *cache = storage->query_caches; cache; cache = cache->next)
        kith_free(&storage->env->allocator, cache->own.items);
}
