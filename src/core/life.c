#include "core/life.h"

#include "core/field.h"

void kith_run_part_hooks(kith_sim *sim, kith_place place, size_t hook, int first, int end)
{
    for (int i = first; i < end && !kith_place_gone(place); i++) {
        const kith_part *part = &place.layout->parts[i];
        kith_hook_fn *function;
        memcpy(&function, (const char *)&part->hooks + hook, sizeof function);
        if (function) function(kith_make_self(sim, part->binding, place));
    }
}

void kith_run_hooks(kith_sim *sim, kith_place place, size_t hook)
{
    kith_run_part_hooks(sim, place, hook, 0, place.layout->part_count);
}

static void run_frozen(kith_sim *sim, kith_place place, size_t hook, int first, int end)
{
    kith_guard guard = sim->guard;
    kith_entity creating = sim->creating;
    sim->guard = KITH_GUARD_FROZEN;
    sim->creating = KITH_NONE;
    kith_run_part_hooks(sim, place, hook, first, end);
    sim->guard = guard;
    sim->creating = creating;
}

void kith_run_frozen_hooks(kith_sim *sim, kith_place place, size_t hook)
{
    run_frozen(sim, place, hook, 0, place.layout->part_count);
}

void kith_make_ready(kith_sim *sim, kith_place place, int first, int end, kith_guard setter_guard)
{
    for (int i = first; i < end; i++) {
        run_frozen(sim, place, KITH_HOOK(state_ready), i, i + 1);
        if (place.layout->computes) kith_raise_computations(sim, place, i, setter_guard);
    }
}

void kith_run_create(kith_sim *sim, kith_place place, int first)
{
    kith_entity creating = sim->creating;
    sim->creating = kith_store_handle(&sim->store, place.slot);
    kith_run_part_hooks(sim, place, KITH_HOOK(create), first, place.layout->part_count);
    sim->creating = creating;
}

void kith_release_parts(kith_sim *sim, kith_place place, int first, int end)
{
    run_frozen(sim, place, KITH_HOOK(release), first, end);
    for (int i = first; i < end; i++) {
        int column = place.layout->parts[i].binding->private_column;
        if (column) memset(kith_place_cell(sim, place, column), 0, sizeof(int64_t));
    }
}

static void for_each_that_sets_up(kith_sim *sim, void (*visit)(kith_sim *, kith_place))
{
    const kith_slot_list *list = kith_roster_list(sim, (kith_filter){KITH_FILTER_SETS_UP, NULL});
    kith_enter_hooks(sim);
    for (int i = 0; i < list->count; i++) {
        if (sim->store.slots.items[list->items[i]].flags & KITH_SLOT_DEAD) continue;
        kith_place place = kith_place_of_slot(sim, list->items[i]);
        if (place.layout->sets_up) visit(sim, place);
    }
    kith_leave_hooks(sim);
}

static void release(kith_sim *sim, kith_place place)
{
    kith_remove_computations(sim, place);
    kith_release_parts(sim, place, 0, place.layout->part_count);
}

void kith_release_all(kith_sim *sim)
{
    for_each_that_sets_up(sim, release);
}

static void make_ready_again(kith_sim *sim, kith_place place)
{
    kith_make_ready(sim, place, 0, place.layout->part_count, KITH_GUARD_MUTED);
}

// A checkpoint holds whatever these columns had when it was taken.
static void clear_unsaved(const kith_layout *layout, const kith_rows *rows)
{
    size_t count = (size_t)rows->used.count;
    if (count == 0) return;
    if (layout->computes)
        memset(rows->cells[KITH_COLUMN_STANDING].data, 0, count * sizeof(int32_t));
    for (int i = layout->field_end; i < layout->column_count; i++)
        memset(rows->cells[i].data, 0, count * rows->cells[i].stride);
}

void kith_adopt_store(kith_sim *sim)
{
    sim->order_epoch++;
    sim->replacements++;
    for (int i = 0; i < sim->layouts.count; i++)
        clear_unsaved(sim->layouts.items[i], &sim->store.rows.items[i]);
    for (int i = 0; i < sim->module_count; i++)
        if (sim->modules[i].replaced) sim->modules[i].replaced(sim->modules[i].user);
    for_each_that_sets_up(sim, make_ready_again);
}
