// Finding entities one by one.
#include "core/base/text.h"
#include "core/sim/sim.h"

static int count_names(const char *const *names)
{
    int count = 0;
    while (count < KITH_MAX_TERMS && names[count]) count++;
    return count;
}

static kith_str_list read_groups(kith_terms *terms, const char *first, const char *const *more,
                                 bool with)
{
    int count = 0;
    terms->builtin_counts[with] = 0;
    for (int i = first ? -1 : 0, end = count_names(more); i < end; i++) {
        const char *group = i < 0 ? first : more[i];
        terms->only_starting |= with && kith_streq(group, KITH_GROUP_STARTING);
        if (kith_is_reserved_name(group))
            terms->builtin_groups[with][terms->builtin_counts[with]++] = group;
        else
            terms->groups[with][count++] = group;
    }
    return (kith_str_list){terms->groups[with], count};
}

bool kith_read_query(kith_sim *sim, const kith_query *query, kith_terms *terms)
{
    static const kith_query all = {0};
    if (!query) query = &all;
    if (sim->creating && kith_check_lookup(sim, KITH_NONE) != KITH_OK) return false;
    kith_filter *filter = &terms->filter;
    terms->only_starting = false;
    *filter = (kith_filter){
        .entry = query->name ? kith_find_entry(sim->storage.registry, query->name) : NULL,
        .entity_class = query->entity_class,
        .with = terms->with,
        .without = query->without,
        .tags = {terms->tags, 0},
        .without_tags = {query->without_tags, count_names(query->without_tags)},
        .groups = read_groups(terms, query->group, query->groups, true),
        .without_groups = read_groups(terms, NULL, query->without_groups, false),
    };
    if (query->behavior) terms->with[filter->with_count++] = query->behavior;
    if (query->tag) terms->tags[filter->tags.count++] = query->tag;
    for (int i = 0; i < KITH_MAX_TERMS && query->with[i]; i++)
        terms->with[filter->with_count++] = query->with[i];
    for (int i = 0; i < KITH_MAX_TERMS && query->tags[i]; i++)
        terms->tags[filter->tags.count++] = query->tags[i];
    while (filter->without_count < KITH_MAX_TERMS && query->without[filter->without_count])
        filter->without_count++;
    return !query->name || filter->entry;
}

static bool in_builtin_groups(const kith_sim *sim, const kith_terms *terms, kith_entity entity)
{
    for (int with = 0; with < 2; with++)
        for (int i = 0; i < terms->builtin_counts[with]; i++)
            if (kith_in_group(sim, entity, terms->builtin_groups[with][i]) != with) return false;
    return true;
}

kith_entity kith_next_match(kith_sim *sim, const kith_terms *terms, kith_search *search,
                            int *position)
{
    const kith_store *store = &sim->storage.live;
    if (terms->only_starting) {
        int first = kith_store_search(store, store->scalars.unstarted_from);
        if (*position < first) *position = first;
    }
    for (; (*position = kith_search_next(search, *position)) < store->order.count; ++*position) {
        kith_entity entity = kith_store_handle(store, store->order.items[*position]);
        if (sim->storage.globals && kith_locate(sim, entity).archetype->global) continue;
        if (in_builtin_groups(sim, terms, entity)) return entity;
    }
    return KITH_NONE;
}

kith_entity kith_next(kith_sim *sim, const kith_query *query, kith_entity previous)
{
    kith_terms terms;
    if (!kith_read_query(sim, query, &terms)) return KITH_NONE;
    kith_search search = kith_begin_search(&sim->storage, &terms.filter);

    const kith_store *store = &sim->storage.live;
    int position = sim->query_hint;
    if (previous == KITH_NONE)
        position = 0;
    else if (position < store->order.count &&
             kith_store_handle(store, store->order.items[position]) == previous)
        position++;
    else
        position = kith_store_search(store, previous + 1);
    kith_entity entity = kith_next_match(sim, &terms, &search, &position);
    sim->query_hint = position;
    return entity;
}

kith_entity kith_first(kith_sim *sim, const kith_query *query)
{
    return kith_next(sim, query, KITH_NONE);
}

int kith_find_all(kith_sim *sim, const kith_query *query, kith_entity *entities, int capacity)
{
    kith_terms terms;
    if (!kith_read_query(sim, query, &terms)) return 0;
    kith_search search = kith_begin_search(&sim->storage, &terms.filter);
    int count = 0;
    kith_entity entity;
    for (int position = 0; (entity = kith_next_match(sim, &terms, &search, &position));
         position++) {
        if (count < capacity) entities[count] = entity;
        count++;
    }
    return count;
}
