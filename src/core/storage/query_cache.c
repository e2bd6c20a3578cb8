#include "core/storage/query_cache.h"

#include "core/base/text.h"
#include "core/registry/inheritance.h"
#include "core/storage/storage.h"

// A log entry starts as a slot number. The first cache to read it replaces that with the position
// in the order and sets this bit, which saves the other caches the search.
#define LOGGED_POSITION 0x80000000U

enum { MIN_LOG_SIZE = 256, LONGEST_KEY = 2048, MANY_FILTERS = 64 };

static bool handles(const kith_archetype *archetype, const kith_type *event)
{
    for (int i = 0; i < archetype->part_count; i++)
        if (kith_inherited_handler(archetype->parts[i].behavior, event)) return true;
    return false;
}

bool kith_filter_takes(const kith_filter *filter, const kith_archetype *archetype)
{
    for (int i = 0; i < filter->with_count; i++)
        if (kith_archetype_part(archetype, filter->with[i]) < 0) return false;
    for (int i = 0; i < filter->without_count; i++)
        if (kith_archetype_part(archetype, filter->without[i]) >= 0) return false;
    return (!filter->updates || kith_archetype_updates(archetype)) &&
           (!filter->sets_up || archetype->sets_up) &&
           (!filter->entry || archetype->entry == filter->entry) &&
           (!filter->entity_class || kith_entry_is(archetype->entry, filter->entity_class)) &&
           (!filter->event || handles(archetype, filter->event));
}

static bool has_names(const kith_store *store, const kith_slot *slot, int column,
                      kith_str_list wanted, bool present)
{
    for (int i = 0; i < wanted.count; i++) {
        const kith_str_list *names = kith_store_cell(store, slot, column);
        if ((kith_str_list_find(*names, wanted.items[i]) >= 0) != present) return false;
    }
    return true;
}

static bool names_pass(const kith_store *store, const kith_filter *filter, const kith_slot *slot)
{
    return has_names(store, slot, KITH_COLUMN_TAGS, filter->tags, true) &&
           has_names(store, slot, KITH_COLUMN_TAGS, filter->without_tags, false) &&
           has_names(store, slot, KITH_COLUMN_GROUPS, filter->groups, true) &&
           has_names(store, slot, KITH_COLUMN_GROUPS, filter->without_groups, false);
}

bool kith_filter_passes(const kith_storage *storage, const kith_filter *filter,
                        const kith_slot *slot)
{
    return kith_filter_takes(filter, storage->archetypes.items[slot->archetype]) &&
           names_pass(&storage->live, filter, slot);
}

typedef struct filter_key {
    size_t size; // past LONGEST_KEY if it did not fit
    char bytes[LONGEST_KEY];
} filter_key;

static inline void add_to_key(filter_key *key, const void *bytes, size_t size)
{
    if (key->size + size <= LONGEST_KEY) memcpy(key->bytes + key->size, bytes, size);
    key->size += size;
}

static void write_key(const kith_filter *filter, filter_key *key)
{
    const kith_str_list lists[] = {filter->tags, filter->without_tags, filter->groups,
                                   filter->without_groups};
    const void *const tables[] = {filter->event, filter->entry, filter->entity_class};
    const int counts[] = {filter->updates + 2 * filter->sets_up,
                          filter->with_count,
                          filter->without_count,
                          lists[0].count,
                          lists[1].count,
                          lists[2].count};
    key->size = 0;
    add_to_key(key, (const void *)tables, sizeof tables);
    add_to_key(key, counts, sizeof counts);
    for (int i = 0; i < filter->with_count; i++)
        add_to_key(key, (const void *)&filter->with[i], sizeof(void *));
    for (int i = 0; i < filter->without_count; i++)
        add_to_key(key, (const void *)&filter->without[i], sizeof(void *));
    for (int i = 0; i < KITH_COUNT_OF(lists); i++)
        for (int j = 0; j < lists[i].count; j++)
            add_to_key(key, lists[i].items[j], strlen(lists[i].items[j]) + 1);
}

static bool has_key(const kith_query_cache *cache, const filter_key *key)
{
    return cache->key.size == key->size && memcmp(cache->key.data, key->bytes, key->size) == 0;
}

// The number of a cache to give to a new filter; -1 without memory.
static int spare_cache(kith_storage *storage)
{
    kith_query_caches *queries = &storage->queries;
    if (queries->caches.count == KITH_MAX_QUERY_CACHES) {
        int oldest = 0;
        for (int i = 1; i < queries->caches.count; i++)
            if (queries->caches.items[i]->last_used < queries->caches.items[oldest]->last_used)
                oldest = i;
        return oldest;
    }
    kith_query_cache *cache = KITH_NEW(storage->env->arena, kith_query_cache, 1);
    if (!cache || !KITH_PUSH(&storage->env->allocator, &queries->caches, cache)) return -1;
    cache->key.allocator = &storage->env->allocator;
    return queries->caches.count - 1;
}

// Rebuilds the index. The keys of evicted caches are not removed one by one.
static void reindex(kith_query_caches *queries)
{
    kith_index_clear(&queries->by_key);
    for (int i = 0; i < queries->caches.count; i++) {
        const kith_buffer *key = &queries->caches.items[i]->key;
        kith_index_insert(&queries->by_key, kith_hash_bytes(key->data, key->size, 0), (uint32_t)i);
    }
}

static kith_query_cache *find_cache(kith_storage *storage, const filter_key *key)
{
    kith_query_caches *queries = &storage->queries;
    if (queries->latest && has_key(queries->latest, key)) return queries->latest;
    uint64_t hash = kith_hash_bytes(key->bytes, key->size, 0);
    for (kith_probe probe = kith_probe_for(&queries->by_key, hash); kith_probe_next(&probe);)
        if (has_key(queries->caches.items[probe.number], key))
            return queries->caches.items[probe.number];

    if (queries->by_key.count >= 2 * KITH_MAX_QUERY_CACHES) reindex(queries);
    if (!kith_index_reserve(&storage->env->allocator, &queries->by_key, queries->by_key.count + 1))
        return NULL;
    int number = spare_cache(storage);
    if (number < 0) return NULL;
    kith_query_cache *cache = queries->caches.items[number];
    if (!kith_buffer_reserve(&cache->key, key->size)) return NULL;
    kith_buffer_clear(&cache->key);
    kith_buffer_append(&cache->key, key->bytes, key->size);
    cache->serial++;
    cache->covered = 0;
    kith_index_insert(&queries->by_key, hash, (uint32_t)number);
    return cache;
}

kith_search kith_begin_search(kith_storage *storage, const kith_filter *filter)
{
    filter_key key;
    write_key(filter, &key);
    kith_query_cache *cache = key.size <= LONGEST_KEY ? find_cache(storage, &key) : NULL;
    if (!cache) return (kith_search){storage, filter, NULL, 0};
    storage->queries.latest = cache;
    cache->last_used = ++storage->queries.clock;
    return (kith_search){storage, filter, cache, cache->serial};
}

void kith_log_query_change(kith_storage *storage, uint32_t slot_number)
{
    kith_query_caches *queries = &storage->queries;
    if (queries->log_size == 0) return;
    queries->log[queries->logged++ & (uint64_t)(queries->log_size - 1)] = slot_number;
    if (queries->logged - queries->log_start > (uint64_t)queries->log_size) queries->log_start++;
}

void kith_truncate_query_caches(kith_storage *storage, int position)
{
    if (storage->queries.names_covered > position) storage->queries.names_covered = position;
    for (int i = 0; i < storage->queries.caches.count; i++) {
        kith_query_cache *cache = storage->queries.caches.items[i];
        if (cache->covered > position) cache->covered = position;
    }
}

// The log's size is proportional to the world's, so that rebuilding a cache that fell behind has a
// small amortised cost for each change.
static bool reserve_log(kith_storage *storage)
{
    kith_query_caches *queries = &storage->queries;
    int size = queries->log_size > 0 ? queries->log_size : MIN_LOG_SIZE;
    while (size < storage->live.order.capacity / 8) size *= 2;
    if (size == queries->log_size) return true;
    uint32_t *log = kith_resize(&storage->env->allocator, queries->log, (size_t)size * sizeof *log);
    if (!log) return false;
    queries->log = log;
    queries->log_size = size;
    queries->log_start = queries->logged;
    return true;
}

static inline const kith_slot *living_at(const kith_store *store, int position)
{
    const kith_slot *slot = &store->slots.items[store->order.items[position]];
    return slot->flags & KITH_SLOT_DEAD ? NULL : slot;
}

// Of change number `number`. Past any position if its slot has gone.
static inline int logged_position(kith_storage *storage, uint64_t number)
{
    const kith_store *store = &storage->live;
    uint32_t *entry = &storage->queries.log[number & (uint64_t)(storage->queries.log_size - 1)];
    if (!(*entry & LOGGED_POSITION)) {
        if (*entry >= (uint32_t)store->slots.count) return INT32_MAX;
        *entry =
            LOGGED_POSITION | (uint32_t)kith_store_search(store, kith_store_handle(store, *entry));
    }
    return (int)(*entry & ~LOGGED_POSITION);
}

static void read_log(const kith_search *search)
{
    kith_query_caches *queries = &search->storage->queries;
    const kith_store *store = &search->storage->live;
    kith_query_cache *cache = search->cache;
    if (cache->log_read < queries->log_start) cache->covered = 0;
    for (uint64_t i = cache->log_read; cache->covered > 0 && i < queries->logged; i++) {
        int position = logged_position(search->storage, i);
        if (position >= cache->covered) continue;
        const kith_slot *slot = living_at(store, position);
        kith_bitset_put(&cache->passing, position,
                        slot && kith_filter_passes(search->storage, search->filter, slot));
    }
    cache->log_read = queries->logged;
}

static void cover_new_positions(const kith_search *search)
{
    enum { REMEMBERED = 16 };
    const kith_storage *storage = search->storage;
    kith_query_cache *cache = search->cache;
    int archetypes[REMEMBERED];
    bool taken[REMEMBERED] = {false};
    memset(archetypes, -1, sizeof archetypes);
    for (; cache->covered < storage->live.order.count; cache->covered++) {
        const kith_slot *slot = living_at(&storage->live, cache->covered);
        bool passes = false;
        if (slot) {
            int line = slot->archetype % REMEMBERED;
            if (archetypes[line] != slot->archetype)
                taken[line] =
                    kith_filter_takes(search->filter, storage->archetypes.items[slot->archetype]);
            archetypes[line] = slot->archetype;
            passes = taken[line] && names_pass(&storage->live, search->filter, slot);
        }
        if (passes != kith_bitset_has(&cache->passing, cache->covered))
            kith_bitset_put(&cache->passing, cache->covered, passes);
    }
}

// Links are never taken out, so the index is built again once they have doubled. False without
// memory.
static bool catch_up_names(kith_storage *storage)
{
    const kith_allocator *allocator = &storage->env->allocator;
    const kith_store *store = &storage->live;
    kith_query_caches *queries = &storage->queries;
    kith_name_index *names = &queries->names;
    bool afresh = queries->names_covered == 0 || queries->names_log_read < queries->log_start ||
                  names->links.count > queries->most_name_links;
    int position = afresh ? 0 : queries->names_covered;
    queries->names_covered = 0; // in case of failure
    if (afresh && !kith_clear_names(allocator, names, store)) return false;
    for (uint64_t i = queries->names_log_read; !afresh && i < queries->logged; i++) {
        int changed = logged_position(storage, i);
        if (changed < position && !kith_index_names(allocator, names, store, changed)) return false;
    }
    for (; position < store->order.count; position++)
        if (!kith_index_names(allocator, names, store, position)) return false;
    queries->names_covered = position;
    queries->names_log_read = queries->logged;
    if (afresh) queries->most_name_links = 2 * names->links.count + names->chains.count;
    return true;
}

// A game with a tag for each entity, or a group for each squad, would otherwise look at the whole
// world once for each. It does nothing without memory.
static void cover_by_name(const kith_search *search)
{
    const kith_filter *filter = search->filter;
    kith_storage *storage = search->storage;
    kith_str_list wanted = filter->groups.count > 0 ? filter->groups : filter->tags;
    if (wanted.count == 0 || !catch_up_names(storage)) return;
    kith_bitset *passing = &search->cache->passing;
    for (int old = 0; (old = kith_bitset_next(passing, old)) >= 0;)
        kith_bitset_put(passing, old, false);

    const kith_name_index *names = &storage->queries.names;
    for (int i = kith_first_name_link(names, wanted.items[0]); i >= 0;
         i = names->links.items[i].next) {
        int position = names->links.items[i].position;
        const kith_slot *slot =
            position < storage->live.order.count ? living_at(&storage->live, position) : NULL;
        if (slot && kith_filter_passes(storage, filter, slot))
            kith_bitset_put(passing, position, true);
    }
    search->cache->covered = storage->live.order.count;
}

// False without memory.
static inline bool catch_up(kith_search *search)
{
    kith_storage *storage = search->storage;
    if (search->cache && KITH_UNLIKELY(search->cache->serial != search->serial))
        *search = kith_begin_search(storage, search->filter);
    kith_query_cache *cache = search->cache;
    if (!cache) return false;
    if (cache->covered == storage->live.order.count && cache->log_read == storage->queries.logged)
        return true;
    read_log(search);
    if (!reserve_log(storage) ||
        !kith_bitset_reserve(&storage->env->allocator, &cache->passing, storage->live.order.count))
        return false;
    if (cache->covered == 0 && storage->queries.caches.count >= MANY_FILTERS) cover_by_name(search);
    cover_new_positions(search);
    return true;
}

static int scan(const kith_search *search, int position)
{
    const kith_store *store = &search->storage->live;
    for (; position < store->order.count; position++) {
        const kith_slot *slot = living_at(store, position);
        if (slot && kith_filter_passes(search->storage, search->filter, slot)) return position;
    }
    return store->order.count;
}

int kith_search_next(kith_search *search, int position)
{
    const kith_store *store = &search->storage->live;
    if (!catch_up(search)) return scan(search, position);
    kith_bitset *passing = &search->cache->passing;
    // Bits past the end of the order are left over from when it was longer.
    while ((position = kith_bitset_next(passing, position)) >= 0 && position < store->order.count) {
        const kith_slot *slot = living_at(store, position);
        KITH_ASSERT(!slot || kith_filter_passes(search->storage, search->filter, slot));
        if (slot) return position;
        kith_bitset_put(passing, position, false);
    }
    return store->order.count;
}

void kith_free_query_caches(kith_storage *storage)
{
    const kith_allocator *allocator = &storage->env->allocator;
    kith_query_caches *queries = &storage->queries;
    for (int i = 0; i < queries->caches.count; i++) {
        kith_buffer_free(&queries->caches.items[i]->key);
        kith_bitset_free(allocator, &queries->caches.items[i]->passing);
    }
    kith_free(allocator, (void *)queries->caches.items);
    kith_index_free(allocator, &queries->by_key);
    kith_free(allocator, queries->log);
    kith_free_names(allocator, &queries->names);
}
