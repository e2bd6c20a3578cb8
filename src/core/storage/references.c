#include "core/storage/references.h"

#include "core/storage/storage.h"

enum { SHORTEST_REMEMBERED = 8, SHORTEST_WATCHED = 64 };

typedef bool reference_fn(void *user, kith_entity *reference);

// Stops, with false, when `visit` does.
static inline bool each_reference(const kith_type *type, void *cell, reference_fn *visit,
                                  void *user)
{
    if (type->kind == KITH_KIND_ENTITY)
        return *(kith_entity *)cell == KITH_NONE || visit(user, cell);
    if (type->kind == KITH_KIND_LIST && (kith_type_traits(type->element) & KITH_HOLDS_ENTITIES)) {
        kith_list list = kith_cell_list(cell);
        for (int i = 0; i < list.count; i++)
            if (!each_reference(type->element, (void *)kith_list_item(type, list, i), visit, user))
                return false;
    }
    for (int i = 0; i < type->member_count; i++)
        if (!each_reference(type->members[i].type, (char *)cell + type->members[i].offset, visit,
                            user))
            return false;
    return true;
}

static bool is_alive(void *store, kith_entity *reference)
{
    return kith_store_slot(store, *reference) != NULL;
}

static bool clear_if_dead(void *store, kith_entity *reference)
{
    if (!is_alive(store, reference)) *reference = KITH_NONE;
    return true;
}

bool kith_has_stale(const kith_store *store, const kith_type *type, const void *cell)
{
    return !each_reference(type, (void *)cell, is_alive, (void *)store);
}

bool kith_clear_stale(kith_storage *storage, const kith_type *type, void *cell)
{
    kith_store *store = &storage->live;
    if (!kith_has_stale(store, type, cell)) return true;
    // What is in the heap may be borrowed, or shared with a checkpoint.
    if (kith_type_traits(type) & KITH_HOLDS_POINTERS) {
        const void *copy = kith_cell_clone(store->heap->arena, type, cell);
        if (!copy) return false;
        memcpy(cell, copy, type->size);
    }
    return each_reference(type, cell, clear_if_dead, store);
}

static uint64_t count_despawns(const kith_storage *storage)
{
    return (storage->next_handle >> KITH_NUMBER_BITS) - (uint64_t)storage->live.scalars.alive;
}

// The heap never reuses an address, so the address identifies the list.
static kith_clean_list *find_clean(kith_known_lists *lists, const void *items)
{
    for (int i = 0; i < KITH_COUNT_OF(lists->clean); i++)
        if (lists->clean[i].items == items) return &lists->clean[i];
    return NULL;
}

static void remember(kith_storage *storage, const void *items, int64_t moment)
{
    kith_known_lists *lists = &storage->lists;
    kith_clean_list *known = find_clean(lists, items);
    if (!known) {
        memmove(lists->clean + 1, lists->clean, sizeof lists->clean - sizeof *lists->clean);
        known = lists->clean;
    }
    *known = (kith_clean_list){items, count_despawns(storage), moment};
}

bool kith_field_is_clean(kith_storage *storage, const kith_type *type, const void *cell,
                         int64_t moment)
{
    if (type->kind == KITH_KIND_ENTITY)
        return *(const kith_entity *)cell == KITH_NONE || is_alive(&storage->live, (void *)cell);
    if (type->kind == KITH_KIND_RECORD) {
        for (int i = 0; i < type->member_count; i++)
            if (!kith_field_is_clean(storage, type->members[i].type,
                                     kith_member_cell(&type->members[i], cell), moment))
                return false;
        return true;
    }
    if (type->kind != KITH_KIND_LIST || kith_cell_list(cell).count < SHORTEST_REMEMBERED)
        return !kith_has_stale(&storage->live, type, cell);

    const void *items = kith_cell_list(cell).items;
    if (items == storage->lists.watched) return true;
    const kith_clean_list *known = find_clean(&storage->lists, items);
    if (!(known && known->despawns == count_despawns(storage)) &&
        kith_has_stale(&storage->live, type, cell))
        return false;
    remember(storage, items, moment);
    return true;
}

static uint64_t hash_entity(kith_entity entity)
{
    return kith_hash_bytes(&entity, sizeof entity, 0);
}

static bool watch_reference(void *user, kith_entity *reference)
{
    kith_storage *storage = user;
    kith_known_lists *lists = &storage->lists;
    if (!kith_index_reserve(&storage->env->allocator, &lists->index, lists->index.count + 1) ||
        !KITH_PUSH(&storage->env->allocator, &lists->references, reference))
        return false;
    kith_index_insert(&lists->index, hash_entity(*reference),
                      (uint32_t)lists->references.count - 1);
    return true;
}

bool kith_clean_field(kith_storage *storage, const kith_type *type, void *cell, int64_t moment)
{
    kith_known_lists *lists = &storage->lists;
    if (type->kind != KITH_KIND_LIST || kith_cell_list(cell).count < SHORTEST_WATCHED)
        return kith_clear_stale(storage, type, cell);
    // A loop that despawns a list's entities, and reads the list in each iteration, would copy it
    // each time. So a list that is read again is watched, and despawns clear it in place. Only
    // reads within this `moment` count, so that every timeline watches the same lists.
    const kith_clean_list *known = find_clean(lists, kith_cell_list(cell).items);
    bool read_before = known && known->moment == moment;
    if (!kith_clear_stale(storage, type, cell)) return false;
    remember(storage, kith_cell_list(cell).items, moment);
    if (!read_before) return true;

    lists->watched = NULL;
    lists->references.count = 0;
    kith_index_clear(&lists->index);
    if (!each_reference(type, cell, watch_reference, storage)) return false;
    lists->watched = kith_cell_list(cell).items;
    return true;
}

void kith_clear_from_watched(kith_known_lists *lists, kith_entity entity)
{
    for (kith_probe probe = kith_probe_for(&lists->index, hash_entity(entity));
         kith_probe_next(&probe);) {
        kith_entity *reference = lists->references.items[probe.number];
        if (*reference == entity) *reference = KITH_NONE;
    }
}

void kith_forget_lists(kith_known_lists *lists)
{
    memset(lists->clean, 0, sizeof lists->clean);
    lists->watched = NULL;
}

void kith_free_known_lists(const kith_allocator *allocator, kith_known_lists *lists)
{
    kith_free(allocator, (void *)lists->references.items);
    kith_index_free(allocator, &lists->index);
}
