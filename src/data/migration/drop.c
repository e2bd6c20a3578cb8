// Taking entities out of a save, as despawning them would have.
#include "core/base/hash_index.h"
#include "core/base/text.h"
#include "data/migration/mutable_value.h"
#include "data/migration/run.h"

enum { UNDECIDED, VISITING, KEPT, DROPPED };

typedef struct hierarchy {
    kith_value *entities;
    int *parents; // -1 for none
    uint8_t *decisions;
} hierarchy;

static const char *id_at(const hierarchy *all, int index)
{
    return kith_draft_text(kith_value_find(kith_value_at(all->entities, index), "id"));
}

static const char *field_at(const hierarchy *all, int index, const char *field)
{
    const kith_value *state = kith_value_find(kith_value_at(all->entities, index), "state");
    return kith_draft_text(kith_value_find(state, field));
}

static int find_id(const hierarchy *all, const kith_index *ids, const char *id)
{
    for (kith_probe probe = kith_probe_for(ids, kith_hash_text(id, 0)); kith_probe_next(&probe);)
        if (kith_streq(id_at(all, (int)probe.number), id)) return (int)probe.number;
    return -1;
}

static bool find_parents(const kith_allocator *allocator, const hierarchy *all)
{
    kith_index ids = {0};
    if (!kith_index_reserve(allocator, &ids, all->entities->count)) return false;
    for (int i = 0; i < all->entities->count; i++)
        if (*id_at(all, i) && find_id(all, &ids, id_at(all, i)) < 0)
            kith_index_insert(&ids, kith_hash_text(id_at(all, i), 0), (uint32_t)i);
    for (int i = 0; i < all->entities->count; i++)
        all->parents[i] = find_id(all, &ids, field_at(all, i, "parentID"));
    kith_index_free(allocator, &ids);
    return true;
}

// Each entity is visited once. A cycle is kept, so that the restore reports it.
static void inherit_decision(const hierarchy *all, int first)
{
    int at = first;
    for (; at >= 0 && all->decisions[at] == UNDECIDED; at = all->parents[at])
        all->decisions[at] = VISITING;
    uint8_t decision = at >= 0 && all->decisions[at] == DROPPED ? DROPPED : KEPT;
    for (at = first; at >= 0 && all->decisions[at] == VISITING; at = all->parents[at])
        all->decisions[at] = decision;
}

static bool retire(kith_arena *arena, kith_value *snapshot, const kith_value *dropped, int count)
{
    kith_value *ids = kith_draft_add(arena, snapshot, "ids");
    if (!ids) return false;
    if (ids->kind != KITH_VALUE_MAP && ids->kind != KITH_VALUE_NULL) return true;
    kith_value *retired = kith_draft_add(arena, ids, "retired");
    if (!retired) return false;
    if (retired->kind != KITH_VALUE_LIST && retired->kind != KITH_VALUE_NULL) return true;

    kith_value *items = KITH_NEW(arena, kith_value, retired->count + count);
    if (!items) return false;
    kith_copy_bytes(items, retired->as.items, (size_t)retired->count * sizeof *items);
    kith_copy_bytes(items + retired->count, dropped, (size_t)count * sizeof *items);
    *retired = kith_value_list(items, retired->count + count);
    return true;
}

static bool is_named(const hierarchy *all, int index, const kith_migration *migration)
{
    const char *name =
        migration->kind == KITH_DROP_NODE
            ? field_at(all, index, "nodeName")
            : kith_draft_text(kith_value_find(kith_value_at(all->entities, index), "name"));
    return kith_streq(name, migration->name);
}

kith_status kith_drop_saved_entities(kith_arena *arena, const kith_migration *migration,
                                     kith_value *snapshot, kith_report *report)
{
    hierarchy all = {.entities = kith_draft_find(snapshot, "entities")};
    int count = all.entities->count;
    int first = 0;
    while (first < count && !is_named(&all, first, migration)) first++;
    if (first == count) return KITH_OK;

    all.parents = KITH_NEW(arena, int, count);
    all.decisions = KITH_NEW(arena, uint8_t, count);
    kith_value *dropped = KITH_NEW(arena, kith_value, count);
    if (!all.parents || !all.decisions || !dropped ||
        !find_parents(kith_arena_allocator(arena), &all))
        return KITH_OUT_OF_MEMORY(report);
    for (int i = first; i < count; i++)
        if (is_named(&all, i, migration)) all.decisions[i] = DROPPED;

    int kept = 0;
    for (int i = 0; i < count; i++) {
        inherit_decision(&all, i);
        if (all.decisions[i] == DROPPED)
            dropped[i - kept] = kith_value_string(id_at(&all, i));
        else
            *kith_draft_at(all.entities, kept++) = all.entities->as.items[i];
    }
    all.entities->count = kept;
    return retire(arena, snapshot, dropped, count - kept) ? KITH_OK : KITH_OUT_OF_MEMORY(report);
}
