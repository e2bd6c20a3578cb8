// Restoring a snapshot's entities: all of their IDs first, so that state can refer forward.
#include "core/base/text.h"
#include "core/reflect/validate.h"
#include "core/reflect/value_reader.h"
#include "core/registry/state_reader.h"
#include "core/state/restore.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct behavior_list {
    const kith_behavior *items[KITH_MAX_BEHAVIORS + 1];
    int count;
} behavior_list;

static int find_behavior(const behavior_list *list, const kith_behavior *behavior)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == behavior) return i;
    return -1;
}

// The class may have changed since the save, so a change that it has already made is no error.
static kith_status change_behaviors(const kith_registry *registry, const kith_path *path,
                                    const kith_value *entity, const char *key, behavior_list *list)
{
    kith_value names;
    KITH_TRY(kith_optional_list(path, entity, key, &names));
    bool attach = kith_streq(key, "attached");
    for (int i = 0; i < names.count; i++) {
        const kith_behavior *behavior;
        KITH_TRY(kith_require_behavior(registry, path, &names.as.items[i], &behavior));
        int at = find_behavior(list, behavior);
        if (attach && at < 0 && list->count <= KITH_MAX_BEHAVIORS)
            list->items[list->count++] = behavior;
        if (attach || at < 0) continue;
        for (list->count--; at < list->count; at++) list->items[at] = list->items[at + 1];
    }
    return KITH_OK;
}

kith_status kith_read_saved_archetype(kith_sim *sim, const kith_path *path,
                                      const kith_value *entity, kith_archetype **archetype)
{
    const char *name;
    const kith_entry *entry;
    KITH_TRY(kith_require_str(path, entity, "name", &name));
    KITH_TRY(kith_require_entry(sim->storage.registry, path, name,
                                kith_value_find(entity, "name")->origin, &entry));
    const kith_class *definition = &entry->definition;
    if (definition->node && !sim->nodes.admit)
        return KITH_FAIL_AT(path, KITH_ERROR_UNSUPPORTED, entity->origin,
                            "%s is a node entity, and this simulation has no scene", name);

    behavior_list list;
    for (list.count = 0; list.count < definition->behavior_count; list.count++)
        list.items[list.count] = definition->behaviors[list.count];
    KITH_TRY(change_behaviors(sim->storage.registry, path, entity, "detached", &list));
    if (definition->own && list.count < definition->behavior_count)
        return KITH_FAIL_AT(path, KITH_ERROR_COMPOSITION, entity->origin,
                            "%s has code of its own, so its behaviors cannot be detached", name);
    KITH_TRY(change_behaviors(sim->storage.registry, path, entity, "attached", &list));
    return kith_find_archetype(&sim->storage, entry, list.items, list.count, entity->origin,
                               archetype);
}

kith_status kith_stage_archetype(kith_staging *staging, const kith_path *path,
                                 const kith_value *entity, kith_archetype **archetype)
{
    kith_sim *sim = staging->sim;
    KITH_TRY(kith_read_saved_archetype(sim, path, entity, archetype));
    if (kith_store_add_tables(&sim->storage, &staging->store)) return KITH_OK;
    return KITH_OUT_OF_MEMORY(&sim->env.report);
}

kith_status kith_stage_entity(kith_staging *staging, const kith_path *path,
                              const kith_origin *origin, kith_archetype *archetype, const char *id,
                              bool started)
{
    kith_sim *sim = staging->sim;
    kith_store *store = &staging->store;
    kith_id_plan plan;
    if (archetype->global) KITH_TRY(kith_check_only_global(sim, store, path, origin, archetype));
    KITH_TRY(kith_id_plan_exact(&sim->storage, &store->ids, path, origin, archetype, id, &plan));
    if (kith_store_find(&sim->storage, store, id))
        return KITH_FAIL_AT(path, KITH_ERROR_DUPLICATE, origin, "two entities have the ID \"%s\"",
                            id);
    if (plan.remember && kith_id_used(&sim->storage, &store->ids, id))
        return KITH_FAIL_AT(path, KITH_ERROR_RETIRED, origin, "the ID \"%s\" is listed as retired",
                            id);

    KITH_TRY(kith_store_reserve_row(&sim->storage, store, archetype));
    KITH_TRY(kith_store_reserve_slot(&sim->storage, store));
    kith_id_commit(&store->ids, &plan);
    kith_entity entity = kith_store_add(&sim->storage, store, archetype, archetype->defaults,
                                        plan.number, started ? 0 : KITH_SLOT_UNSTARTED);
    if (!plan.as_text) return KITH_OK;
    return kith_store_put(&sim->storage, store, archetype, KITH_COLUMN_ID,
                          kith_slot_row(kith_store_slot(store, entity)), &id);
}

kith_status kith_stage_identity(kith_staging *staging, const kith_path *path,
                                const kith_value *item)
{
    static const char *const keys[] = {KITH_SAVED_ENTITY_KEYS, NULL};
    const char *id;
    bool started = true;
    kith_archetype *archetype;
    kith_arena_reset(staging->sim->env.scratch);
    KITH_TRY(kith_expect_keys(path, item, keys));
    KITH_TRY(kith_require_str(path, item, "id", &id));
    KITH_TRY(kith_optional_bool(path, item, "started", &started));
    kith_path named = kith_path_root(path->report, id, NULL);
    KITH_TRY(kith_stage_archetype(staging, &named, item, &archetype));
    return kith_stage_entity(staging, path, kith_value_find(item, "id")->origin, archetype, id,
                             started);
}

static void report_unclaimed(kith_staging *staging, const kith_path *path,
                             const kith_archetype *archetype, const kith_value *undeclared)
{
    for (int i = 0; i < undeclared->count; i++) {
        const kith_member *member = &undeclared->as.members[i];
        char name[512];
        snprintf(name, sizeof name, "%s.%s", archetype->entry->key, member->key);
        if (!kith_index_add_unique(&staging->sim->env.allocator, &staging->undeclared,
                                   kith_hash_text(name, 0)))
            continue;
        kith_suggestion suggestion = {
            .best = kith_misspelled_field(&archetype->composition, member->key)};
        KITH_WARN_AT(path, KITH_ERROR_UNKNOWN, member->origin,
                     "no behavior declares the saved field \"%s\", which is kept as it is%s",
                     member->key, kith_suggestion_text(&suggestion));
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

kith_status kith_read_saved_groups(const kith_converter *converter, const kith_path *root,
                                   const kith_value *item, kith_str_list *groups)
{
    const kith_value *value = kith_optional(item, "groups");
    if (!value) return KITH_OK;
    kith_path path = kith_path_key(root, "groups");
    KITH_TRY(kith_decode(converter, &path, &kith_type_str_list, value, groups));
    if (groups->count > 1)
        qsort((void *)groups->items, (size_t)groups->count, sizeof *groups->items, compare_names);
    return kith_validate_tags(&path, *groups, value->origin);
}

kith_status kith_stage_state(kith_staging *staging, uint32_t slot_number, const kith_value *item)
{
    kith_sim *sim = staging->sim;
    kith_store *store = &staging->store;
    const kith_slot *slot = &store->slots.items[slot_number];
    kith_archetype *archetype = sim->storage.archetypes.items[slot->archetype];
    const kith_composition *composition = &archetype->composition;
    kith_id id = kith_store_id(&sim->storage, store, slot);
    kith_path path = kith_path_root(&sim->env.report, archetype->entry->key, id.text);

    kith_value undeclared;
    kith_str_list groups = {NULL, 0};
    const void *cells[KITH_MAX_COLUMNS];
    cells[KITH_COLUMN_GROUPS] = &groups;
    cells[KITH_COLUMN_UNDECLARED] = &undeclared;
    cells[KITH_COLUMN_ACTIVE_PARTS] = archetype->defaults[KITH_COLUMN_ACTIVE_PARTS];
    // What the save lacks comes from the behaviors alone, never from the definition.
    for (int i = 0; i < composition->field_count; i++)
        cells[KITH_FIRST_FIELD + i] = composition->fields[i].initial;

    const kith_value *state;
    kith_arena_reset(sim->env.scratch);
    KITH_TRY(kith_require(&path, item, "state", &state));
    KITH_TRY(kith_read_saved_groups(&staging->converter, &path, item, &groups));
    KITH_TRY(kith_read_state(&staging->converter, &path, composition, state,
                             cells + KITH_FIRST_FIELD, &undeclared));
    report_unclaimed(staging, &path, archetype, &undeclared);
    for (int i = KITH_COLUMN_GROUPS; i < archetype->field_end; i++)
        KITH_TRY(kith_store_put(&sim->storage, store, archetype, i, kith_slot_row(slot), cells[i]));
    return KITH_OK;
}

kith_status kith_stage_listed_entities(kith_staging *staging, void *user)
{
    (void)user;
    kith_report *report = &staging->sim->env.report;
    kith_path root = kith_path_root(report, NULL, NULL);
    kith_path list = kith_path_key(&root, "entities");
    const kith_value *entities;
    KITH_TRY(kith_require(&root, staging->snapshot, "entities", &entities));
    KITH_TRY(kith_expect_list(&list, entities));

    kith_status status = KITH_OK;
    for (int i = 0; i < entities->count; i++) {
        kith_path path = kith_path_index(&list, i);
        if (!kith_keep_going(report, &status,
                             kith_stage_identity(staging, &path, &entities->as.items[i])))
            break;
    }
    KITH_TRY(status);
    for (int i = 0; i < entities->count; i++)
        if (!kith_keep_going(report, &status,
                             kith_stage_state(staging, (uint32_t)i, &entities->as.items[i])))
            break;
    return status;
}

static const kith_slot *staged_slot(const kith_staging *staging, int number)
{
    KITH_ASSERT(number >= 0 && number < staging->store.slots.count);
    return &staging->store.slots.items[number];
}

int kith_staged_count(const kith_staging *staging)
{
    return staging->store.slots.count;
}

const kith_entry *kith_staged_entry(const kith_staging *staging, int number)
{
    return staging->sim->storage.archetypes.items[staged_slot(staging, number)->archetype]->entry;
}

kith_id kith_staged_id(const kith_staging *staging, int number)
{
    return kith_store_id(&staging->sim->storage, &staging->store, staged_slot(staging, number));
}

const void *kith_staged_field(const kith_staging *staging, int number, int field)
{
    return kith_store_cell(&staging->store, staged_slot(staging, number), KITH_FIRST_FIELD + field);
}

kith_buffer *kith_staged_state(kith_staging *staging, int plugin_number)
{
    return &staging->store.plugins[plugin_number];
}

void kith_set_staged_pose(kith_staging *staging, int number, kith_pose pose)
{
    KITH_ASSERT(kith_staged_entry(staging, number)->definition.node);
    const kith_slot *slot = staged_slot(staging, number);
    *(kith_vec3 *)kith_store_cell(&staging->store, slot, KITH_COLUMN_POSITION) = pose.position;
    *(kith_quat *)kith_store_cell(&staging->store, slot, KITH_COLUMN_ROTATION) = pose.rotation;
}

kith_status kith_set_staged_node_name(kith_staging *staging, int number, const char *name)
{
    KITH_ASSERT(kith_staged_entry(staging, number)->definition.node);
    kith_storage *storage = &staging->sim->storage;
    const kith_slot *slot = staged_slot(staging, number);
    return kith_store_put(storage, &staging->store, storage->archetypes.items[slot->archetype],
                          KITH_COLUMN_NODE_NAME, kith_slot_row(slot), &name);
}
