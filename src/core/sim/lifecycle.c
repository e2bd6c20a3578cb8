#include "core/sim/lifecycle.h"

#include "core/sim/field.h"

void kith_run_part_hooks(kith_sim *sim, kith_location location, size_t hook, int first, int end)
{
    KITH_ASSERT(sim->hook_depth > 0 && first >= 0 && end <= location.archetype->part_count);
    for (int i = first; i < end && !kith_location_dead(location); i++) {
        const kith_part *part = &location.archetype->parts[i];
        kith_hook_fn *function;
        memcpy(&function, (const char *)&part->hooks + hook, sizeof function);
        if (function) function(kith_make_self(sim, part->binding, location));
    }
}

void kith_run_hooks(kith_sim *sim, kith_location location, size_t hook)
{
    kith_run_part_hooks(sim, location, hook, 0, location.archetype->part_count);
}

static void run_frozen(kith_sim *sim, kith_location location, size_t hook, int first, int end)
{
    kith_guard guard = sim->guard;
    kith_entity creating = sim->creating;
    sim->guard = KITH_GUARD_FROZEN;
    kith_set_creating(sim, KITH_NONE);
    kith_run_part_hooks(sim, location, hook, first, end);
    sim->guard = guard;
    kith_set_creating(sim, creating);
}

void kith_run_frozen_hooks(kith_sim *sim, kith_location location, size_t hook)
{
    run_frozen(sim, location, hook, 0, location.archetype->part_count);
}

void kith_run_state_ready(kith_sim *sim, kith_location location, int first, int end,
                          kith_guard setter_guard)
{
    for (int i = first; i < end; i++) {
        run_frozen(sim, location, KITH_HOOK(state_ready), i, i + 1);
        if (location.archetype->computes)
            kith_activate_computations(sim, location, i, setter_guard);
    }
}

void kith_run_create(kith_sim *sim, kith_location location, int first)
{
    kith_entity creating = sim->creating;
    kith_set_creating(sim, kith_store_handle(&sim->storage.live, location.slot));
    kith_run_part_hooks(sim, location, KITH_HOOK(create), first, location.archetype->part_count);
    kith_set_creating(sim, creating);
}

void kith_release_parts(kith_sim *sim, kith_location location, int first, int end)
{
    run_frozen(sim, location, KITH_HOOK(release), first, end);
    for (int i = first; i < end; i++) {
        int column = location.archetype->parts[i].binding->private_column;
        if (column) memset(kith_location_cell(sim, location, column), 0, sizeof(int64_t));
    }
}

static void for_each_that_sets_up(kith_sim *sim, void (*visit)(kith_sim *, kith_location))
{
    static const kith_filter setting_up = {.sets_up = true};
    bool any = false;
    for (int i = 0; i < sim->storage.archetypes.count; i++)
        any |= sim->storage.archetypes.items[i]->sets_up;
    if (!any) return;

    const kith_slot_list *order = &sim->storage.live.order;
    kith_search search = kith_begin_search(&sim->storage, &setting_up);
    kith_enter_hooks(sim);
    for (int at = 0; (at = kith_search_next(&search, at)) < order->count; at++)
        visit(sim, kith_locate_slot(sim, order->items[at]));
    kith_leave_hooks(sim);
}

static void release(kith_sim *sim, kith_location location)
{
    kith_deactivate_computations(sim, location);
    kith_release_parts(sim, location, 0, location.archetype->part_count);
}

void kith_release_all(kith_sim *sim)
{
    KITH_ASSERT(sim->storage.pins == 0);
    for_each_that_sets_up(sim, release);
}

static void make_ready_again(kith_sim *sim, kith_location location)
{
    kith_run_state_ready(sim, location, 0, location.archetype->part_count, KITH_GUARD_MUTED);
}

// A checkpoint does not hold these columns.
static void clear_unsaved(const kith_archetype *archetype, const kith_table *table)
{
    size_t count = (size_t)table->used.count;
    if (count == 0) return;
    if (archetype->computes)
        memset(table->cells[KITH_COLUMN_ACTIVE_PARTS].data, 0, count * sizeof(int32_t));
    for (int i = archetype->field_end; i < archetype->column_count; i++)
        memset(table->cells[i].data, 0, count * table->cells[i].stride);
}

void kith_finish_replacing_store(kith_sim *sim, bool rolled_back)
{
    KITH_ASSERT(sim->storage.pins == 0 && sim->changes.count == 0);
    if (!rolled_back) {
        kith_truncate_query_caches(&sim->storage, 0);
        kith_discard_update_list(&sim->storage.updates);
    }
    kith_forget_lists(&sim->storage.lists);
    sim->rolled_back = rolled_back;
    sim->timeline++;
    for (int i = 0; i < sim->storage.archetypes.count; i++)
        clear_unsaved(sim->storage.archetypes.items[i], &sim->storage.live.tables.items[i]);
    for (int i = 0; i < sim->plugin_count; i++)
        if (sim->plugins[i].replaced) sim->plugins[i].replaced(sim->plugins[i].user);
    for_each_that_sets_up(sim, make_ready_again);
    KITH_VALIDATE(&sim->storage);
}
