#include "core/storage/query_cache.h"

#include "core/registry/inheritance.h"
#include "core/sim/sim.h"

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

static kith_query_cache *find_cache(kith_sim *sim, kith_filter filter)
{
    kith_query_cache *cache = sim->query_caches;
    while (cache && (cache->filter.kind != filter.kind || cache->filter.key != filter.key))
        cache = cache->next;
    if (!cache && (cache = KITH_NEW(sim->arena, kith_query_cache, 1))) {
        *cache = (kith_query_cache){.filter = filter, .next = sim->query_caches};
        sim->query_caches = cache;
    }
    return cache;
}

static int count_passing(const kith_sim *sim, kith_filter filter)
{
    int count = 0;
    for (int i = 0; i < sim->archetypes.count; i++) {
        int alive = kith_table_alive(&sim->store.tables.items[i]);
        if (alive > 0 && kith_filter_passes(filter, sim->archetypes.items[i])) count += alive;
    }
    return count;
}

static const kith_slot_list *refresh(kith_sim *sim, kith_query_cache *cache)
{
    const kith_store *store = &sim->store;
    int passing = count_passing(sim, cache->filter);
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
            kith_filter_passes(cache->filter, sim->archetypes.items[slot->archetype]) &&
            !KITH_PUSH(&sim->allocator, &cache->own, number))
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

const kith_slot_list *kith_cached_query(kith_sim *sim, kith_filter filter)
{
    kith_query_cache *cache = filter.kind == KITH_FILTER_ALL ? NULL : find_cache(sim, filter);
    if (!cache) return &sim->store.order;
    if (cache->epoch != sim->order_epoch) {
        cache->epoch = sim->order_epoch;
        cache->current = NULL;
        cache->own.count = cache->covered = cache->swept_at = 0;
    }
    if (!cache->current || cache->checked != sim->store.order.count) {
        if (cache->own.count > 2 * cache->swept_at + 16) sweep(&sim->store, cache);
        cache->current = refresh(sim, cache);
        cache->checked = sim->store.order.count;
    }
    return cache->current;
}

void kith_free_query_caches(kith_sim *sim)
{
    for (kith_query_cache *cache = sim->query_caches; cache; cache = cache->next)
        kith_free(&sim->allocator, cache->own.items);
}
