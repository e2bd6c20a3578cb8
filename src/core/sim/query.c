#include "core/base/text.h"
#include "core/sim/sim.h"

#include <kith/query.h>

typedef struct search {
    kith_query query;
    kith_filter filter;
    const char *builtin_group; // these change too often to cache
    kith_search found;
} search;

// False if nothing can match.
static bool begin_search(kith_sim *sim, const kith_query *query, search *result)
{
    result->query = query ? *query : (kith_query){0};
    query = &result->query;
    if (sim->creating && kith_check_lookup(sim, KITH_NONE) != KITH_OK) return false;
    result->builtin_group =
        query->group && kith_is_reserved_name(query->group) ? query->group : NULL;
    result->filter = (kith_filter){
        .entry = query->name ? kith_find_entry(sim->storage.registry, query->name) : NULL,
        .entity_class = query->entity_class,
        .with = &query->behavior,
        .with_count = query->behavior != NULL,
        .tags = {&query->tag, query->tag != NULL},
        .groups = {&query->group, query->group && !result->builtin_group},
    };
    if (query->name && !result->filter.entry) return false;
    result->found = kith_begin_search(&sim->storage, &result->filter);
    return true;
}

// The first match from `*position` on, which is left at it.
static kith_entity next_match(kith_sim *sim, search *wanted, int *position)
{
    const kith_store *store = &sim->storage.live;
    for (; (*position = kith_search_next(&wanted->found, *position)) < store->order.count;
         ++*position) {
        kith_entity entity = kith_store_handle(store, store->order.items[*position]);
        if (!wanted->builtin_group || kith_in_group(sim, entity, wanted->builtin_group))
            return entity;
    }
    return KITH_NONE;
}

kith_entity kith_next(kith_sim *sim, const kith_query *query, kith_entity previous)
{
    search wanted;
    if (!begin_search(sim, query, &wanted)) return KITH_NONE;

    const kith_store *store = &sim->storage.live;
    int position = sim->query_hint;
    if (previous == KITH_NONE)
        position = 0;
    else if (position < store->order.count &&
             kith_store_handle(store, store->order.items[position]) == previous)
        position++;
    else
        position = kith_store_search(store, previous + 1);
    kith_entity entity = next_match(sim, &wanted, &position);
    sim->query_hint = position;
    return entity;
}

kith_entity kith_first(kith_sim *sim, const kith_query *query)
{
    return kith_next(sim, query, KITH_NONE);
}

int kith_find_all(kith_sim *sim, const kith_query *query, kith_entity *entities, int capacity)
{
    search wanted;
    if (!begin_search(sim, query, &wanted)) return 0;
    int count = 0;
    kith_entity entity;
    for (int position = 0; (entity = next_match(sim, &wanted, &position)); position++) {
        if (count < capacity) entities[count] = entity;
        count++;
    }
    return count;
}
