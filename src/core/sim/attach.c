// Adding a behavior to a live entity, or taking one off: its row moves to another archetype.
#include "core/reflect/validate.h"
#include "core/registry/inheritance.h"
#include "core/registry/state_reader.h"
#include "core/sim/field.h"
#include "core/sim/lifecycle.h"
#include "core/sim/step.h"

// The index of a live entity's latest pending change, or -1.
static int latest_change(const kith_sim *sim, kith_entity entity)
{
    bool any = kith_store_slot(&sim->storage.live, entity)->flags & KITH_SLOT_CHANGING;
    return any ? sim->latest_changes.items[kith_slot_number(entity)] : -1;
}

// The entity's archetype once its pending changes have been applied.
static kith_archetype *pending_archetype(const kith_sim *sim, kith_entity entity,
                                         kith_archetype *present)
{
    int latest = latest_change(sim, entity);
    return latest < 0 ? present : sim->changes.items[latest].archetype;
}

// Maps each field's column in `to` to its column in `from`, or -1. The last map is cached, because
// entities mostly arrive from the same archetype.
static const int16_t *map_columns(const kith_archetype *from, kith_archetype *to)
{
    for (int i = KITH_FIRST_FIELD; to->mapped_from != from && i < to->field_end; i++)
        to->columns_in_mapped[i] = (int16_t)kith_archetype_column(from, to->columns[i].name);
    to->mapped_from = from;
    return to->columns_in_mapped;
}

// Fields that `to` drops join the undeclared ones.
static kith_status gather_undeclared(kith_sim *sim, kith_location from, kith_archetype *to,
                                     kith_value *undeclared)
{
    const kith_archetype *archetype = from.archetype;
    kith_converter converter = kith_live_converter(sim, sim->env.scratch);
    kith_map_builder dropped = kith_map_begin(sim->env.scratch, archetype->field_end);
    if (!dropped.members) return KITH_OUT_OF_MEMORY(&sim->env.report);
    const int16_t *kept = map_columns(to, from.archetype);
    for (int i = KITH_FIRST_FIELD; i < archetype->field_end; i++) {
        const kith_column *column = &archetype->columns[i];
        if (kept[i] < 0 && !kith_encode(&converter, column->type, kith_location_cell(sim, from, i),
                                        kith_map_add(&dropped, column->name)))
            return KITH_OUT_OF_MEMORY(&sim->env.report);
    }
    kith_value map = kith_map_end(&dropped);
    if (kith_merge_maps(sim->env.scratch, kith_location_cell(sim, from, KITH_COLUMN_UNDECLARED),
                        &map, undeclared))
        return KITH_OK;
    return KITH_OUT_OF_MEMORY(&sim->env.report);
}

static kith_status own_cell(kith_sim *sim, const kith_type *type, const void **cell)
{
    *cell = kith_cell_clone(sim->storage.live.heap->arena, type, *cell);
    return *cell ? KITH_OK : KITH_OUT_OF_MEMORY(&sim->env.report);
}

// Works out each cell of the entity's new row. Undeclared values that `to` declares become fields.
static kith_status gather_cells(kith_sim *sim, kith_location from, const kith_change *change,
                                const void **cells)
{
    kith_archetype *to = change->archetype;
    kith_arena_reset(sim->env.scratch);
    memset(cells, 0, (size_t)to->column_count * sizeof *cells);
    kith_value loose = *(const kith_value *)kith_location_cell(sim, from, KITH_COLUMN_UNDECLARED);
    bool grows = to->part_count > from.archetype->part_count;
    if (!grows && !change->drops) KITH_TRY(gather_undeclared(sim, from, to, &loose));
    // Formatting the entity's ID is slow, so do it only if there is a value to read or an error to
    // report.
    kith_path quiet = kith_path_root(NULL, NULL, NULL);
    if (loose.count > 0 && (grows || kith_validate_value(&quiet, &loose) != KITH_OK)) {
        kith_id id;
        kith_path path = kith_location_path(sim, from, &id);
        kith_converter converter = kith_live_converter(sim, sim->env.scratch);
        const kith_value all = loose;
        KITH_TRY(kith_read_state(&converter, &path, &to->composition, &all,
                                 cells + KITH_FIRST_FIELD, &loose));
    }
    if (loose.count == 0) loose = kith_value_null();
    cells[KITH_COLUMN_UNDECLARED] = &loose;
    KITH_TRY(own_cell(sim, &kith_type_any, &cells[KITH_COLUMN_UNDECLARED]));
    cells[KITH_COLUMN_ID] = kith_location_cell(sim, from, KITH_COLUMN_ID);
    cells[KITH_COLUMN_GROUPS] = kith_location_cell(sim, from, KITH_COLUMN_GROUPS);

    const int16_t *old_columns = map_columns(from.archetype, to);
    for (int i = KITH_FIRST_FIELD; i < to->field_end; i++) {
        int old = old_columns[i];
        if (old >= 0) {
            cells[i] = kith_location_cell(sim, from, old);
            continue;
        }
        if (!cells[i]) cells[i] = to->composition.fields[i - KITH_FIRST_FIELD].initial;
        if (to->columns[i].traits & KITH_HOLDS_POINTERS)
            KITH_TRY(own_cell(sim, to->columns[i].type, &cells[i]));
    }
    for (int i = 0; i < to->part_count; i++) {
        int column = to->parts[i].binding->private_column;
        int old = column ? kith_archetype_part(from.archetype, to->parts[i].behavior) : -1;
        if (old >= 0)
            cells[column] =
                kith_location_cell(sim, from, from.archetype->parts[old].binding->private_column);
    }
    for (int i = 0; i < to->column_count; i++)
        if (!cells[i]) cells[i] = to->defaults[i];
    return KITH_OK;
}

static kith_status prepare_move(kith_sim *sim, kith_location from, const kith_change *change,
                                const void **cells)
{
    kith_archetype *to = change->archetype;
    KITH_TRY(kith_store_reserve_row(&sim->storage, &sim->storage.live, to));
    KITH_TRY(gather_cells(sim, from, change, cells));
    for (int i = 0; i < to->field_end; i++)
        if (to->columns[i].lazy && cells[i] != to->defaults[i])
            KITH_TRY(kith_store_reserve_cell(&sim->storage, &sim->storage.live, to, i, cells[i]));
    return KITH_OK;
}

// Reserves the memory for a move before running hooks, which cannot be undone.
static kith_status reserve_move(kith_sim *sim, kith_location from, const kith_change *change)
{
    kith_arena *heap = sim->storage.live.heap->arena;
    size_t used = kith_arena_used(heap);
    const void *cells[KITH_MAX_COLUMNS];
    KITH_TRY(prepare_move(sim, from, change, cells));
    if (kith_arena_reserve(heap, kith_arena_used(heap) - used) &&
        kith_arena_reserve(sim->env.scratch, kith_arena_used(sim->env.scratch)))
        return KITH_OK;
    return KITH_OUT_OF_MEMORY(&sim->env.report);
}

// Leaves no computation active on the new row, or on the old one, which a view may still reach.
static kith_status move_entity(kith_sim *sim, kith_location *location, const kith_change *change)
{
    kith_archetype *to = change->archetype;
    KITH_ASSERT(to != location->archetype && to->entry == location->archetype->entry);
    const void *cells[KITH_MAX_COLUMNS];
    KITH_TRY(prepare_move(sim, *location, change, cells));
    if (location->archetype->computes)
        memset(kith_location_cell(sim, *location, KITH_COLUMN_ACTIVE_PARTS), 0, sizeof(int32_t));

    kith_table *table = kith_live_table(&sim->storage, to);
    uint32_t row = kith_store_add_row(table, location->slot, cells, false);
    table->used.displaced += table->used.displaced < table->used.count;
    kith_table_make_hole(kith_live_table(&sim->storage, location->archetype), location->row);
    kith_move_slot(&sim->storage, location->slot, to, row);
    *location = kith_locate_slot(sim, location->slot);
    return KITH_OK;
}

static void activate_computations(kith_sim *sim, kith_location location, int first, int end)
{
    for (int i = first; location.archetype->computes && i < end; i++)
        kith_activate_computations(sim, location, i, KITH_GUARD_MUTED);
}

// Written as any field is, because one may be a node's position or computed by a sibling.
static kith_status write_initial_state(kith_sim *sim, kith_location location, const void **values)
{
    const kith_archetype *archetype = location.archetype;
    const kith_binding *binding = archetype->parts[archetype->part_count - 1].binding;
    for (int i = 0; values && i < binding->field_count; i++)
        if (values[i]) KITH_TRY(kith_write_field(sim, location, binding->columns[i], values[i]));
    return KITH_OK;
}

static kith_status add_behavior(kith_sim *sim, kith_location location, const kith_change *change)
{
    int added = location.archetype->part_count;
    KITH_TRY(kith_flush_computed_entity(sim, location));
    KITH_TRY(move_entity(sim, &location, change));
    activate_computations(sim, location, 0, added);
    kith_status status = write_initial_state(sim, location, change->values);
    kith_run_state_ready(sim, location, added, added + 1, KITH_GUARD_OWN_FIELDS);
    kith_run_create(sim, location, added);
    if (!(sim->storage.live.slots.items[location.slot].flags & KITH_SLOT_UNSTARTED))
        kith_run_part_hooks(sim, location, KITH_HOOK(start), added, added + 1);
    return status;
}

static kith_status remove_behavior(kith_sim *sim, kith_location location, const kith_change *change)
{
    const kith_archetype *to = change->archetype;
    int removed = 0;
    while (removed < to->part_count &&
           to->parts[removed].behavior == location.archetype->parts[removed].behavior)
        removed++;
    KITH_TRY(kith_flush_computed_entity(sim, location));
    if (location.archetype->has_destroy || location.archetype->sets_up)
        KITH_TRY(reserve_move(sim, location, change));
    kith_deactivate_computations(sim, location);
    sim->detaching_part = removed;
    sim->detaching = kith_store_handle(&sim->storage.live, location.slot);
    kith_run_part_hooks(sim, location, KITH_HOOK(destroy), removed, removed + 1);
    sim->detaching = KITH_NONE;
    if (kith_location_dead(location)) return KITH_OK;

    kith_release_parts(sim, location, removed, removed + 1);
    kith_status status = move_entity(sim, &location, change);
    if (status != KITH_OK) {
        activate_computations(sim, location, 0, removed);
        kith_run_state_ready(sim, location, removed, removed + 1, KITH_GUARD_MUTED);
    }
    activate_computations(sim, location, status == KITH_OK ? 0 : removed + 1,
                          location.archetype->part_count);
    return status;
}

static kith_status apply(kith_sim *sim, kith_change change)
{
    kith_slot *slot = kith_store_slot(&sim->storage.live, change.entity);
    if (!slot) return KITH_OK;
    kith_location location = kith_locate(sim, change.entity);
    // An earlier change to this entity failed, so this one no longer fits.
    if (location.archetype != change.from) return KITH_OK;
    bool grows = change.archetype->part_count > location.archetype->part_count;
    return (grows ? add_behavior : remove_behavior)(sim, location, &change);
}

static kith_status apply_all(kith_sim *sim)
{
    kith_status first = KITH_OK;
    kith_enter_hooks(sim);
    for (int i = 0; i < sim->changes.count; i++) {
        kith_status status = apply(sim, sim->changes.items[i]);
        kith_fail_step(sim, status);
        if (first == KITH_OK) first = status;
    }
    for (int i = 0; i < sim->changes.count; i++) {
        kith_slot *slot = kith_store_slot(&sim->storage.live, sim->changes.items[i].entity);
        if (slot) slot->flags &= (uint8_t)~KITH_SLOT_CHANGING;
    }
    sim->changes.count = 0;
    sim->after_hooks = NULL;
    kith_leave_hooks(sim);
    return first;
}

void kith_apply_changes(kith_sim *sim)
{
    if (sim->changes.count > 0) apply_all(sim);
}

// `change` has all but its new archetype.
static kith_status request(kith_sim *sim, kith_location location, kith_change change,
                           const kith_behavior *const *behaviors, int behavior_count)
{
    kith_arena_reset(sim->env.scratch);
    KITH_TRY(kith_find_archetype(&sim->storage, change.from->entry, behaviors, behavior_count, NULL,
                                 &change.archetype));
    // A dry run, so that an undeclared value that the new behavior cannot take is refused now. A
    // change that is applied at once needs none.
    const void *cells[KITH_MAX_COLUMNS];
    if (change.from == location.archetype && sim->storage.pins > 0)
        KITH_TRY(gather_cells(sim, location, &change, cells));

    if (sim->changes.count >= sim->event_limit)
        return KITH_MISUSE(sim, "a runaway chain of attachments passed the limit of %d",
                           sim->event_limit);
    change.previous = latest_change(sim, change.entity);
    if (!KITH_RESERVE(&sim->env.allocator, &sim->latest_changes,
                      sim->storage.live.slots.capacity) ||
        !KITH_PUSH(&sim->env.allocator, &sim->changes, change))
        return KITH_OUT_OF_MEMORY(&sim->env.report);
    sim->latest_changes.items[location.slot] = sim->changes.count - 1;
    sim->storage.live.slots.items[location.slot].flags |= KITH_SLOT_CHANGING;
    sim->after_hooks = kith_apply_changes;
    return sim->storage.pins == 0 ? apply_all(sim) : KITH_OK;
}

// Copies into the heap, which is not collected while a change is pending.
static kith_status copy_initial_state(kith_sim *sim, kith_location location,
                                      const kith_behavior *behavior, const void *const *values,
                                      const void ***copies)
{
    kith_id id;
    kith_path root = kith_location_path(sim, location, &id);
    *copies = KITH_NEW(sim->storage.live.heap->arena, const void *, kith_total_fields(behavior));
    if (!*copies) return KITH_OUT_OF_MEMORY(&sim->env.report);
    for (int i = 0; i < kith_total_fields(behavior); i++) {
        const kith_field *field = kith_field_at(behavior, i);
        kith_path path = kith_path_key(&root, field->name);
        if (!((*copies)[i] = values[i])) continue;
        KITH_TRY(kith_validate_cell(&path, field->type, values[i]));
        KITH_TRY(own_cell(sim, field->type, &(*copies)[i]));
    }
    return KITH_OK;
}

// Whether a pending change already adds the behavior (if `has`) or removes it.
static bool already_asked(const kith_sim *sim, kith_entity entity, const kith_archetype *pending,
                          const kith_behavior *behavior, bool has)
{
    if ((kith_archetype_part(pending, behavior) >= 0) != has) return false;
    for (int i = latest_change(sim, entity); i >= 0; i = sim->changes.items[i].previous)
        if ((kith_archetype_part(sim->changes.items[i].from, behavior) >= 0) != has) return true;
    return false;
}

kith_status kith_attach_with(kith_sim *sim, kith_entity entity, const kith_behavior *behavior,
                             const void *const *values)
{
    kith_location location;
    KITH_TRY(kith_locate_for_change(sim, "kith_attach", entity, &location));
    KITH_TRY(kith_register_behavior(sim->storage.registry, behavior, &sim->env.report));
    kith_archetype *from = pending_archetype(sim, entity, location.archetype);

    // Two hooks may ask for the same change in one step, so a repeat is no error.
    if (already_asked(sim, entity, from, behavior, true)) return KITH_OK;

    const kith_behavior *behaviors[KITH_MAX_BEHAVIORS + 1];
    for (int i = 0; i < from->behavior_count; i++) behaviors[i] = from->behaviors[i];
    behaviors[from->behavior_count] = behavior;
    kith_change change = {.entity = entity, .from = from};
    if (values) KITH_TRY(copy_initial_state(sim, location, behavior, values, &change.values));
    return request(sim, location, change, behaviors, from->behavior_count + 1);
}

kith_status kith_attach(kith_sim *sim, kith_entity entity, const kith_behavior *behavior)
{
    return kith_attach_with(sim, entity, behavior, NULL);
}

bool kith_will_have(const kith_sim *sim, kith_entity entity, const kith_behavior *behavior)
{
    if (!kith_alive(sim, entity)) return false;
    kith_archetype *present = kith_locate(sim, entity).archetype;
    return kith_archetype_part(pending_archetype(sim, entity, present), behavior) >= 0;
}

static kith_status detach(kith_sim *sim, kith_entity entity, const kith_behavior *behavior,
                          bool drops)
{
    kith_location location;
    KITH_TRY(kith_locate_for_change(sim, "kith_detach", entity, &location));
    kith_archetype *from = pending_archetype(sim, entity, location.archetype);
    if (already_asked(sim, entity, from, behavior, false)) return KITH_OK;
    const kith_class *definition = &from->entry->definition;
    int removed = kith_archetype_part(from, behavior) - (definition->own != NULL);

    if (removed < (definition->own ? definition->behavior_count : 0)) {
        kith_id id;
        kith_path path = kith_location_path(sim, location, &id);
        if (removed < 0)
            return KITH_FAIL_AT(&path, KITH_ERROR_UNKNOWN, NULL, "it has no behavior %s",
                                behavior ? behavior->name : "(null)");
        return KITH_FAIL_AT(&path, KITH_ERROR_COMPOSITION, NULL,
                            "%s cannot be detached, because the class has code of its own that "
                            "relies on it",
                            behavior->name);
    }

    const kith_behavior *behaviors[KITH_MAX_BEHAVIORS + 1];
    int count = 0;
    for (int i = 0; i < from->behavior_count; i++)
        if (i != removed) behaviors[count++] = from->behaviors[i];
    return request(sim, location, (kith_change){.entity = entity, .from = from, .drops = drops},
                   behaviors, count);
}

kith_status kith_detach(kith_sim *sim, kith_entity entity, const kith_behavior *behavior)
{
    return detach(sim, entity, behavior, false);
}

kith_status kith_detach_and_drop(kith_sim *sim, kith_entity entity, const kith_behavior *behavior)
{
    return detach(sim, entity, behavior, true);
}
