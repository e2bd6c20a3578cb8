// An entity's state as data: kith_get and kith_set.
#include "core/base/text.h"
#include "core/reflect/validate.h"
#include "core/registry/state_reader.h"
#include "core/sim/field.h"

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
    KITH_TRY(kith_check_handle(sim, "kith_get", entity));
    if (!kith_alive(sim, entity))
        return KITH_FAIL(&sim->env.report, KITH_ERROR_UNKNOWN, NULL,
                         "kith_get: the entity is not alive");
    KITH_TRY(kith_check_lookup(sim, entity));
    kith_location location = kith_locate(sim, entity);
    int column = kith_archetype_column(location.archetype, field);
    if (column < 0) return get_undeclared(sim, location, field, value);

    int errors = sim->env.report.error_count;
    const void *cell = kith_read_field(sim, location, column);
    if (sim->env.report.error_count != errors) return sim->env.report.last_error.code;

    // What the heap already holds in this form needs no copy.
    const kith_type *type = location.archetype->columns[column].type;
    kith_converter converter = kith_live_converter(sim, sim->storage.live.heap->arena);
    if (type->kind == KITH_KIND_STR)
        *value = kith_value_string(kith_cell_str(cell));
    else if (type->kind == KITH_KIND_ANY)
        memcpy(value, cell, sizeof *value);
    else if (!kith_encode(&converter, type, cell, value))
        return KITH_OUT_OF_MEMORY(&sim->env.report);
    return KITH_OK;
}

static kith_status set_undeclared(kith_sim *sim, kith_location location, const kith_path *root,
                                  const kith_member *member)
{
    kith_value addition = kith_value_map(member, 1);
    KITH_TRY(kith_validate_value(root, &addition));
    kith_warn_of_misspellings(sim, root, location.archetype, &addition);
    kith_value merged;
    if (!kith_merge_maps(sim->env.scratch,
                         kith_location_cell(sim, location, KITH_COLUMN_UNDECLARED), &addition,
                         &merged))
        return KITH_OUT_OF_MEMORY(&sim->env.report);
    return kith_store_put(&sim->storage, &sim->storage.live, location.archetype,
                          KITH_COLUMN_UNDECLARED, location.row, &merged);
}

kith_status kith_set(kith_sim *sim, kith_entity entity, const char *field, kith_value value)
{
    kith_location location;
    KITH_TRY(kith_check_outside_hooks(sim, "kith_set"));
    KITH_TRY(kith_locate_for_change(sim, "kith_set", entity, &location));
    int column = kith_archetype_column(location.archetype, field);
    if (column >= 0) return kith_write_value(sim, location, column, &value);
    kith_arena_reset(sim->env.scratch);
    kith_id id;
    kith_path root = kith_location_path(sim, location, &id);
    return set_undeclared(sim, location, &root, &(kith_member){field, value, NULL});
}

bool kith_enabled(const kith_sim *sim, kith_entity entity)
{
    const kith_slot *slot = kith_store_slot(&sim->storage.live, entity);
    return slot && *(const bool *)kith_store_cell(&sim->storage.live, slot, KITH_COLUMN_ENABLED);
}

kith_status kith_set_enabled(kith_sim *sim, kith_entity entity, bool enabled)
{
    kith_location location;
    KITH_TRY(kith_locate_for_change(sim, "kith_set_enabled", entity, &location));
    return kith_write_field(sim, location, KITH_COLUMN_ENABLED, &enabled);
}
