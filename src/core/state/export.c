// Describing chosen entities, and their descendants, as a value.
#include "core/state/restore.h"
#include "core/state/saved_timers.h"
#include "core/state/snapshot.h"

#include <kith/copy.h>

#include <stdlib.h>

typedef struct entity_set {
    KITH_ARRAY(kith_entity) list;
    kith_index index;
} entity_set;

static bool add_once(const kith_allocator *allocator, entity_set *set, kith_entity entity)
{
    uint64_t hash = kith_hash_bytes(&entity, sizeof entity, 0);
    for (kith_probe probe = kith_probe_for(&set->index, hash); kith_probe_next(&probe);)
        if (set->list.items && set->list.items[probe.number] == entity) return true;
    if (!kith_index_reserve(allocator, &set->index, set->list.count + 1)) return false;
    kith_index_insert(&set->index, hash, (uint32_t)set->list.count);
    return KITH_PUSH(allocator, &set->list, entity);
}

static bool add_children(kith_sim *sim, entity_set *set, kith_entity parent)
{
    if (!kith_locate(sim, parent).archetype->node) return true;
    int count = sim->nodes.children(sim->nodes_user, parent, NULL, 0);
    kith_arena_reset(sim->env.scratch);
    kith_entity *children = KITH_NEW(sim->env.scratch, kith_entity, count);
    if (!children) return false;
    sim->nodes.children(sim->nodes_user, parent, children, count);
    for (int i = 0; i < count; i++)
        if (!add_once(&sim->env.allocator, set, children[i])) return false;
    return true;
}

// Leaves the set in insertion order.
static kith_status gather(kith_sim *sim, const kith_entity *entities, int count, entity_set *set)
{
    for (int i = 0; i < count; i++) {
        KITH_TRY(kith_check_handle(sim, "exporting", entities[i]));
        if (!kith_alive(sim, entities[i]))
            return KITH_FAIL(&sim->env.report, KITH_ERROR_UNKNOWN, NULL,
                             "exporting: entity %d of the %d chosen is not alive", i + 1, count);
        KITH_TRY(kith_check_lookup(sim, entities[i]));
        if (!add_once(&sim->env.allocator, set, entities[i]))
            return KITH_OUT_OF_MEMORY(&sim->env.report);
    }
    for (int i = 0; i < set->list.count; i++)
        if (!add_children(sim, set, set->list.items[i]))
            return KITH_OUT_OF_MEMORY(&sim->env.report);
    if (set->list.count > 1)
        qsort(set->list.items, (size_t)set->list.count, sizeof(kith_entity), kith_compare_entities);
    return KITH_OK;
}

static kith_status describe(kith_sim *sim, kith_list chosen, const entity_set *set,
                            kith_arena *arena, kith_value *exported)
{
    static const kith_type entity_list = {
        .kind = KITH_KIND_LIST, .size = sizeof(kith_list), .element = &kith_type_entity};
    kith_converter converter = kith_live_converter(sim, arena);
    kith_map_builder map = kith_map_begin(arena, 5);
    kith_value *items = KITH_NEW(arena, kith_value, set->list.count);
    if (!map.members || !items) return KITH_OUT_OF_MEMORY(&sim->env.report);
    for (int i = 0; i < set->list.count; i++) {
        kith_entity entity = set->list.items[i];
        KITH_TRY(kith_snapshot_prepare_entity(sim, entity));
        if (!kith_snapshot_entity(sim, &converter, kith_slot_number(entity), true, &items[i]))
            return KITH_OUT_OF_MEMORY(&sim->env.report);
    }

    *kith_map_add(&map, "export") = kith_value_integer(KITH_EXPORT_FORMAT);
    *kith_map_add(&map, "gameVersion") = kith_value_integer(kith_current_version(sim));
    if (!kith_encode(&converter, &entity_list, &chosen, kith_map_add(&map, "chosen")) ||
        !kith_export_timers(sim, arena, set->list.items, set->list.count, &map))
        return KITH_OUT_OF_MEMORY(&sim->env.report);
    *kith_map_add(&map, "entities") = kith_value_list(items, set->list.count);
    *exported = kith_map_end(&map);
    return KITH_OK;
}

kith_status kith_export_entities(kith_sim *sim, const kith_entity *entities, int count,
                                 kith_arena *arena, kith_value *exported)
{
    *exported = kith_value_null();
    if (count < 0 || (count > 0 && !entities))
        return KITH_MISUSE(sim, "exporting: there is no array of %d entities", count);
    entity_set set = {0};
    kith_status status = gather(sim, entities, count, &set);
    if (status == KITH_OK)
        status = describe(sim, (kith_list){entities, count}, &set, arena, exported);
    kith_free(&sim->env.allocator, set.list.items);
    kith_index_free(&sim->env.allocator, &set.index);
    return status;
}

kith_status kith_copy_entities(kith_sim *sim, const kith_entity *entities, int count,
                               const kith_copy_options *options, kith_entity *copies)
{
    kith_arena *arena = kith_arena_create(&sim->env.allocator);
    if (!arena) return KITH_OUT_OF_MEMORY(&sim->env.report);
    kith_value exported;
    kith_status status = kith_export_entities(sim, entities, count, arena, &exported);
    if (status == KITH_OK)
        status = kith_import_entities(sim, &exported, options, copies, copies ? count : 0, NULL);
    kith_arena_destroy(arena);
    return status;
}
