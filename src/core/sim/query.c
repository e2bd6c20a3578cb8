#include "core/sim/sim.h"

#include <kith/query.h>

typedef struct search {
    kith_query query;
    const kith_entry *entry;
    const kith_slot_list *list;
} search;

// False if nothing can match.
static bool begin_search(kith_sim *sim, const kith_query *query, search *result)
{
    *result = (search){.query = query ? *query : (kith_query){0}};
    query = &result->query;
    if (sim->creating && kith_check_lookup(sim, KITH_NONE) != KITH_OK) return false;
    if (query->name && !(result->entry = kith_find_entry(sim->storage.registry, query->name)))
        return false;

    kith_filter filter = {KITH_FILTER_ALL, NULL};
    if (result->entry)
        filter = (kith_filter){KITH_FILTER_ENTRY, result->entry};
    else if (query->entity_class)
        filter = (kith_filter){KITH_FILTER_CLASS, query->entity_class};
    else if (query->behavior)
        filter = (kith_filter){KITH_FILTER_BEHAVIOR, query->behavior};
    result->list = kith_cached_query(&sim->storage, filter);
    return true;
}

static kith_entity match_at(const kith_sim *sim, const search *wanted, int position)
{
    uint32_t number = wanted->list->items[position];
    const kith_slot *slot = &sim->storage.live.slots.items[number];
    if (slot->flags & KITH_SLOT_DEAD) return KITH_NONE;

    const kith_query *query = &wanted->query;
    const kith_archetype *archetype = sim->storage.archetypes.items[slot->archetype];
    kith_entity entity = kith_store_handle(&sim->storage.live, number);
    bool matches = (!wanted->entry || archetype->entry == wanted->entry) &&
                   (!query->entity_class || kith_entry_is(archetype->entry, query->entity_class)) &&
                   (!query->behavior || kith_archetype_part(archetype, query->behavior) >= 0) &&
                   (!query->tag || kith_has_tag(sim, entity, query->tag)) &&
                   (!query->group || kith_in_group(sim, entity, query->group));
    return matches ? entity : KITH_NONE;
}

kith_entity kith_next(kith_sim *sim, const kith_query *query, kith_entity previous)
{
    search wanted;
    if (!begin_search(sim, query, &wanted)) return KITH_NONE;

    const kith_slot_list *list = wanted.list;
    int hint = sim->query_hint;
    bool resumes =
        hint < list->count && kith_store_handle(&sim->storage.live, list->items[hint]) == previous;
    int position = resumes ? hint + 1 : kith_store_search(&sim->storage.live, list, previous + 1);
    for (; position < list->count; position++) {
        kith_entity entity = match_at(sim, &wanted, position);
        sim->query_hint = position;
        if (entity != KITH_NONE) return entity;
    }
    return KITH_NONE;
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
    for (int position = 0; position < wanted.list->count; position++) {
        kith_entity entity = match_at(sim, &wanted, position);
        if (entity == KITH_NONE) continue;
        if (count < capacity) entities[count] = entity;
        count++;
    }
    return count;
}
