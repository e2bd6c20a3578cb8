// An entity's identity, and its state as data.
#include "core/base/text.h"
#include "core/reflect/validate.h"
#include "core/registry/state_reader.h"
#include "core/sim/field.h"
#include "core/sim/spawn.h"

bool kith_alive(const kith_sim *sim, kith_entity entity)
{
    return kith_store_slot(&sim->store, entity) != NULL;
}

int kith_entity_count(const kith_sim *sim)
{
    return sim->store.scalars.alive;
}

kith_id kith_entity_id(const kith_sim *sim, kith_entity entity)
{
    const kith_slot *slot = kith_store_slot(&sim->store, entity);
    return slot ? kith_store_id(sim, &sim->store, slot) : (kith_id){""};
}

const char *kith_entity_name(const kith_sim *sim, kith_entity entity)
{
    const kith_slot *slot = kith_store_slot(&sim->store, entity);
    return slot ? sim->archetypes.items[slot->archetype]->entry->key : NULL;
}

const kith_behavior *kith_behavior_at(const kith_sim *sim, kith_entity entity, int index)
{
    const kith_slot *slot = kith_store_slot(&sim->store, entity);
    if (!slot) return NULL;
    const kith_archetype *archetype = sim->archetypes.items[slot->archetype];
    return index >= 0 && index < archetype->behavior_count ? archetype->behaviors[index] : NULL;
}

kith_entity kith_find(kith_sim *sim, const char *id)
{
    if (!id || kith_check_lookup(sim, KITH_NONE) != KITH_OK) return KITH_NONE;
    return kith_store_find(sim, &sim->store, id);
}

kith_path kith_location_path(kith_sim *sim, kith_location location, kith_id *id)
{
    *id = kith_entity_id(sim, kith_store_handle(&sim->store, location.slot));
    return kith_path_root(&sim->report, location.archetype->entry->key, id->text);
}

kith_status kith_store_resolve(kith_sim *sim, kith_store *store, const kith_path *path,
                               const char *id, const kith_origin *origin, kith_entity *entity)
{
    *entity = kith_store_find(sim, store, id);
    if (*entity != KITH_NONE) return KITH_OK;
    // Other references fade to none, but a child cannot outlive its parent.
    if (path->key && kith_streq(path->key, "parentID") && !path->parent->parent)
        return KITH_FAIL_AT(path, KITH_ERROR_HIERARCHY, origin, "the parent \"%s\" is missing", id);
    if (kith_id_used(sim, &store->ids, id)) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin, "no entity has had the ID \"%s\"", id);
}

static kith_status resolve_live(void *user, const kith_path *path, const char *id,
                                const kith_origin *origin, kith_entity *entity)
{
    kith_sim *sim = user;
    return kith_store_resolve(sim, &sim->store, path, id, origin, entity);
}

static kith_id identify_live(void *user, kith_entity entity)
{
    return kith_entity_id(user, entity);
}

kith_converter kith_live_converter(kith_sim *sim, kith_arena *arena)
{
    return (kith_converter){arena, resolve_live, identify_live, sim};
}

static kith_status get_undeclared(kith_sim *sim, kith_location location, const char *field,
                                  kith_value *value)
{
    const kith_value *found =
        kith_value_find(kith_location_cell(sim, location, KITH_COLUMN_UNDECLARED), field);
    if (found) {
        *value = *found;
        return KITH_OK;
    }
    kith_id id;
    kith_path path = kith_location_path(sim, location, &id);
    kith_suggestion suggestion = {
        .best = kith_misspelled_field(&location.archetype->composition, field)};
    return KITH_FAIL_AT(&path, KITH_ERROR_UNKNOWN, NULL, "there is no field \"%s\"%s", field,
                        kith_suggestion_text(&suggestion));
}

kith_status kith_get(kith_sim *sim, kith_entity entity, const char *field, kith_value *value)
{
    *value = kith_value_null();
    if (!kith_alive(sim, entity))
        return KITH_FAIL(&sim->report, KITH_ERROR_UNKNOWN, NULL,
                         "kith_get: the entity is not alive");
    KITH_TRY(kith_check_lookup(sim, entity));
    kith_location location = kith_locate_slot(sim, kith_slot_number(entity));
    int column = kith_archetype_column(location.archetype, field);
    if (column < 0) return get_undeclared(sim, location, field, value);

    int errors = sim->report.error_count;
    const void *cell = kith_read_field(sim, location, column);
    if (sim->report.error_count != errors) return sim->report.last_error.code;

    // What the heap already holds in this form needs no copy.
    const kith_type *type = location.archetype->columns[column].type;
    kith_converter converter = kith_live_converter(sim, sim->store.heap->arena);
    if (type->kind == KITH_KIND_STR)
        *value = kith_value_string(kith_cell_str(cell));
    else if (type->kind == KITH_KIND_ANY)
        memcpy(value, cell, sizeof *value);
    else if (!kith_encode(&converter, type, cell, value))
        return KITH_OUT_OF_MEMORY(&sim->report);
    return KITH_OK;
}

static kith_status set_undeclared(kith_sim *sim, kith_location location, const kith_path *root,
                                  const kith_member *member)
{
    kith_value addition = kith_value_map(member, 1);
    KITH_TRY(kith_validate_value(root, &addition));
    kith_warn_of_misspellings(sim, root, location.archetype, &addition);
    kith_value merged;
    if (!kith_merge_maps(sim->scratch, kith_location_cell(sim, location, KITH_COLUMN_UNDECLARED),
                         &addition, &merged))
        return KITH_OUT_OF_MEMORY(&sim->report);
    return kith_store_put(sim, &sim->store, location.archetype, KITH_COLUMN_UNDECLARED,
                          location.row, &merged);
}

kith_status kith_set(kith_sim *sim, kith_entity entity, const char *field, kith_value value)
{
    kith_location location;
    KITH_TRY(kith_check_outside_hooks(sim, "kith_set"));
    KITH_TRY(kith_locate_for_change(sim, "kith_set", entity, &location));
    kith_arena_reset(sim->scratch);
    kith_id id;
    kith_path root = kith_location_path(sim, location, &id);
    int column = kith_archetype_column(location.archetype, field);
    if (column < 0) return set_undeclared(sim, location, &root, &(kith_member){field, value, NULL});

    const kith_type *type = location.archetype->columns[column].type;
    void *cell = kith_arena_allocate(sim->scratch, type->size);
    if (!cell) return KITH_OUT_OF_MEMORY(&sim->report);
    kith_converter converter = kith_live_converter(sim, sim->scratch);
    kith_path path = kith_path_key(&root, field);
    KITH_TRY(kith_decode(&converter, &path, type, &value, cell));
    return kith_write_field(sim, location, column, cell);
}

bool kith_enabled(const kith_sim *sim, kith_entity entity)
{
    const kith_slot *slot = kith_store_slot(&sim->store, entity);
    return slot && *(const bool *)kith_store_cell(&sim->store, slot, KITH_COLUMN_ENABLED);
}

kith_status kith_set_enabled(kith_sim *sim, kith_entity entity, bool enabled)
{
    kith_location location;
    KITH_TRY(kith_locate_for_change(sim, "kith_set_enabled", entity, &location));
    return kith_write_field(sim, location, KITH_COLUMN_ENABLED, &enabled);
}
