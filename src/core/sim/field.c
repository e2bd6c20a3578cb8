#include "core/sim/field.h"

#include "core/reflect/validate.h"
#include "core/sim/lifecycle.h"

// With `clear`, the cell must be the caller's own copy all the way down.
static bool find_stale(const kith_store *store, const kith_type *type, void *cell, bool clear)
{
    bool found = false;
    if (type->kind == KITH_KIND_ENTITY) {
        kith_entity *entity = cell;
        found = *entity != KITH_NONE && !kith_store_slot(store, *entity);
        if (found && clear) *entity = KITH_NONE;
    } else if (type->kind == KITH_KIND_LIST &&
               (kith_type_traits(type->element) & KITH_HOLDS_ENTITIES)) {
        kith_list list = kith_cell_list(cell);
        for (int i = 0; i < list.count; i++)
            found |= find_stale(store, type->element, (void *)kith_list_item(type, list, i), clear);
    }
    for (int i = 0; i < type->member_count; i++)
        found |=
            find_stale(store, type->members[i].type, (char *)cell + type->members[i].offset, clear);
    return found;
}

bool kith_has_stale(const kith_sim *sim, const kith_type *type, const void *cell)
{
    return find_stale(&sim->storage.live, type, (void *)cell, false);
}

void kith_clear_stale(kith_sim *sim, const kith_type *type, void *cell)
{
    kith_store *store = &sim->storage.live;
    if (!kith_has_stale(sim, type, cell)) return;
    if (!(kith_type_traits(type) & KITH_HOLDS_POINTERS)) {
        find_stale(store, type, cell, true);
        return;
    }
    // What is in the heap may be borrowed, or shared with a checkpoint.
    void *copy = kith_cell_clone(store->heap->arena, type, cell);
    if (!copy) {
        kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->env.report));
        return;
    }
    find_stale(store, type, copy, true);
    memcpy(cell, copy, type->size);
}

// A loop over a list may ask for the list at each turn, so a long one is searched only once for
// each despawn. The heap never changes, so an address stands for one list.
static bool known_clean(kith_storage *storage, const kith_type *type, const void *cell)
{
    enum { SHORTEST_REMEMBERED = 8 };
    if (type->kind == KITH_KIND_RECORD) {
        for (int i = 0; i < type->member_count; i++)
            if (!known_clean(storage, type->members[i].type,
                             kith_member_cell(&type->members[i], cell)))
                return false;
        return true;
    }
    if (type->kind != KITH_KIND_LIST || kith_cell_list(cell).count < SHORTEST_REMEMBERED)
        return !find_stale(&storage->live, type, (void *)cell, false);

    kith_clean_list now = {kith_cell_list(cell).items, (storage->next_handle >> KITH_NUMBER_BITS) -
                                                           (uint64_t)storage->live.scalars.alive};
    for (int i = 0; i < KITH_CLEAN_LISTS; i++)
        if (storage->clean_lists[i].items == now.items &&
            storage->clean_lists[i].despawns == now.despawns)
            return true;
    if (find_stale(&storage->live, type, (void *)cell, false)) return false;
    memmove(storage->clean_lists + 1, storage->clean_lists, (KITH_CLEAN_LISTS - 1) * sizeof now);
    storage->clean_lists[0] = now;
    return true;
}

const void *kith_read_field(kith_sim *sim, kith_location location, int column)
{
    KITH_ASSERT(column >= KITH_FIRST_FIELD && column < location.archetype->field_end);
    const kith_column *info = &location.archetype->columns[column];
    void *cell = info->accessor_count > 0 ? kith_computed_cell(sim, location, column)
                                          : kith_location_cell(sim, location, column);
    if ((info->traits & KITH_HOLDS_ENTITIES) && !known_clean(&sim->storage, info->type, cell)) {
        kith_clear_stale(sim, info->type, cell);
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
    // A hook may undo the change, and the later behaviors must then not hear of it last.
    for (int i = 0;
         i < location.archetype->part_count &&
         enabled == *(const bool *)kith_location_cell(sim, location, KITH_COLUMN_ENABLED);
         i++)
        kith_run_part_hooks(sim, location, enabled ? KITH_HOOK(enable) : KITH_HOOK(disable), i,
                            i + 1);
    kith_leave_hooks(sim);
    return KITH_OK;
}

// The checks that a column's role asks for.
static kith_status check_write(kith_sim *sim, kith_location location, int column, const void *cell)
{
    const kith_column *info = &location.archetype->columns[column];
    kith_id id;
    kith_path root = kith_location_path(sim, location, &id);
    kith_path path = kith_path_key(&root, info->name);
    if (info->role == KITH_ROLE_TAGS) {
        kith_str_list tags;
        memcpy(&tags, cell, sizeof tags);
        return kith_validate_tags(&path, tags, NULL);
    }
    if (info->role == KITH_ROLE_FIXED) {
        if (kith_cell_equal(info->type, cell, kith_location_cell(sim, location, column)))
            return KITH_OK;
        return KITH_FAIL_AT(&path, KITH_ERROR_VALUE, NULL, "it cannot change after the spawn");
    }
    KITH_TRY(kith_check_may_change(sim, "changing a parent"));
    KITH_TRY(kith_store_reserve_cell(&sim->storage, &sim->storage.live, location.archetype, column,
                                     cell));
    return sim->nodes.reparent(sim->nodes_user, &path,
                               kith_store_handle(&sim->storage.live, location.slot),
                               *(const kith_entity *)cell);
}

kith_status kith_write_field(kith_sim *sim, kith_location location, int column, const void *cell)
{
    KITH_ASSERT(column >= KITH_FIRST_FIELD && column < location.archetype->field_end);
    const kith_column *info = &location.archetype->columns[column];
    if ((info->traits & KITH_HOLDS_POINTERS) && !kith_cell_copyable(info->type, cell))
        return KITH_MISUSE(sim, "the value for \"%s\" is malformed, or nests deeper than %d levels",
                           info->name, KITH_MAX_VALUE_DEPTH);
    // A behavior that has despawned its own entity may finish what it was doing, to no effect.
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
