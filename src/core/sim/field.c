#include "core/sim/field.h"

#include "core/reflect/validate.h"
#include "core/sim/lifecycle.h"

const void *kith_read_field(kith_sim *sim, kith_location location, int column)
{
    KITH_ASSERT(column >= KITH_FIRST_FIELD && column < location.archetype->field_end);
    const kith_column *info = &location.archetype->columns[column];
    void *cell = info->accessor_count > 0 ? kith_computed_cell(sim, location, column)
                                          : kith_location_cell(sim, location, column);
    if (!(info->traits & KITH_HOLDS_ENTITIES)) return cell;
    int64_t moment = 2 * sim->storage.live.scalars.step + sim->stepping;
    if (!kith_field_is_clean(&sim->storage, info->type, cell, moment)) {
        if (!kith_clean_field(&sim->storage, info->type, cell, moment))
            kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->env.report));
        kith_columns_written(sim, location.archetype, column, (int)location.row, 1);
    }
    return cell;
}

kith_status kith_store_enabled(kith_sim *sim, kith_location location, bool enabled)
{
    if (enabled == *(const bool *)kith_location_cell(sim, location, KITH_COLUMN_ENABLED))
        return KITH_OK;
    KITH_TRY(kith_store_put(&sim->storage, &sim->storage.live, location.archetype,
                            KITH_COLUMN_ENABLED, location.row, &enabled));
    kith_table *table = kith_live_table(&sim->storage, location.archetype);
    kith_owners(table)[location.row] ^= KITH_ROW_DISABLED;
    kith_mark_cell(table, KITH_COLUMN_OWNER, location.row);
    table->used.disabled += enabled ? -1 : 1;
    return KITH_OK;
}

static kith_status write_enabled(kith_sim *sim, kith_location location, bool enabled)
{
    if (enabled == *(const bool *)kith_location_cell(sim, location, KITH_COLUMN_ENABLED))
        return KITH_OK;
    KITH_TRY(kith_check_may_change(sim, "enabling or disabling"));
    KITH_TRY(kith_store_enabled(sim, location, enabled));

    kith_enter_hooks(sim);
    // A hook may undo the change. Stop then, or later behaviors would get the outdated hook last.
    for (int i = 0;
         i < location.archetype->part_count &&
         enabled == *(const bool *)kith_location_cell(sim, location, KITH_COLUMN_ENABLED);
         i++)
        kith_run_part_hooks(sim, location, enabled ? KITH_HOOK(enable) : KITH_HOOK(disable), i,
                            i + 1);
    kith_leave_hooks(sim);
    return KITH_OK;
}

static kith_status change_parent(kith_sim *sim, kith_location location, const void *cell)
{
    KITH_TRY(kith_check_may_change(sim, "changing a parent"));
    KITH_TRY(kith_store_reserve_cell(&sim->storage, &sim->storage.live, location.archetype,
                                     KITH_COLUMN_PARENT, cell));
    kith_entity entity = kith_store_handle(&sim->storage.live, location.slot);
    kith_entity parent = *(const kith_entity *)cell;
    // Spelling the ID costs a fifth of the call, so only a refusal is asked for again, with a path.
    kith_path root = kith_path_root(NULL, NULL, NULL);
    if (sim->nodes.reparent(sim->nodes_user, &root, entity, parent) == KITH_OK) return KITH_OK;
    kith_id id;
    root = kith_location_path(sim, location, &id);
    kith_path path = kith_path_key(&root, location.archetype->columns[KITH_COLUMN_PARENT].name);
    return sim->nodes.reparent(sim->nodes_user, &path, entity, parent);
}

// The checks that a column's role asks for.
static kith_status check_write(kith_sim *sim, kith_location location, int column, const void *cell)
{
    const kith_column *info = &location.archetype->columns[column];
    if (info->role == KITH_ROLE_PARENT) return change_parent(sim, location, cell);
    kith_id id;
    kith_path root = kith_location_path(sim, location, &id);
    kith_path path = kith_path_key(&root, info->name);
    if (info->role == KITH_ROLE_TAGS) {
        kith_str_list tags;
        memcpy(&tags, cell, sizeof tags);
        return kith_validate_tags(&path, tags, NULL);
    }
    KITH_ASSERT(info->role == KITH_ROLE_FIXED);
    if (kith_cell_equal(info->type, cell, kith_location_cell(sim, location, column)))
        return KITH_OK;
    return KITH_FAIL_AT(&path, KITH_ERROR_VALUE, NULL, "it cannot change after the spawn");
}

kith_status kith_write_field(kith_sim *sim, kith_location location, int column, const void *cell)
{
    KITH_ASSERT(column >= KITH_FIRST_FIELD && column < location.archetype->field_end);
    const kith_column *info = &location.archetype->columns[column];
    if ((info->traits & KITH_HOLDS_POINTERS) && !kith_cell_copyable(info->type, cell))
        return KITH_MISUSE(sim, "the value for \"%s\" is malformed, or nests deeper than %d levels",
                           info->name, KITH_MAX_VALUE_DEPTH);
    // A hook that has despawned its own entity may still write to it, with no effect.
    if (kith_location_dead(location))
        return kith_store_put(&sim->storage, &sim->storage.live, location.archetype, column,
                              location.row, cell);
    if (info->accessor_count > 0 &&
        kith_call_setter(sim, location, column, cell, KITH_GUARD_OWN_FIELDS))
        return KITH_OK;

    if (info->role == KITH_ROLE_ENABLED) return write_enabled(sim, location, *(const bool *)cell);
    if (info->role == KITH_ROLE_TRANSFORM) {
        void *stored = kith_location_cell(sim, location, column);
        if (memcmp(stored, cell, info->size) == 0) return KITH_OK;
        kith_copy_cell(stored, cell, info->size);
        kith_mark_cell(kith_live_table(&sim->storage, location.archetype), column, location.row);
        kith_notify_moved(sim, location.archetype, location.slot);
        return KITH_OK;
    }
    if (info->role != KITH_ROLE_PLAIN) KITH_TRY(check_write(sim, location, column, cell));
    return kith_store_put(&sim->storage, &sim->storage.live, location.archetype, column,
                          location.row, cell);
}

kith_status kith_write_value(kith_sim *sim, kith_location location, int column,
                             const kith_value *value)
{
    kith_converter converter = kith_live_converter(sim, sim->env.scratch);
    return kith_write_converted(sim, location, column, &converter, value);
}

kith_status kith_write_converted(kith_sim *sim, kith_location location, int column,
                                 const kith_converter *converter, const kith_value *value)
{
    kith_arena_reset(sim->env.scratch);
    kith_id id;
    kith_path root = kith_location_path(sim, location, &id);
    const kith_type *type = location.archetype->columns[column].type;
    void *cell = kith_arena_allocate(sim->env.scratch, type->size);
    if (!cell) return KITH_OUT_OF_MEMORY(&sim->env.report);
    kith_path path = kith_path_key(&root, location.archetype->columns[column].name);
    KITH_TRY(kith_decode(converter, &path, type, value, cell));
    return kith_write_field(sim, location, column, cell);
}
