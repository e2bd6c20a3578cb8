// Makes a layout's bindings, and keeps their ports pointing at the live columns.
#include "core/lineage.h"
#include "core/sim.h"

static kith_binding *new_binding(kith_sim *sim, const kith_binding *model)
{
    kith_binding *binding = kith_arena_allocate(
        sim->arena, sizeof *binding + (size_t)model->field_count * sizeof(kith_port));
    if (binding) *binding = *model;
    return binding;
}

// `behavior` is null for the whole composition. The callees are filled in once every part is bound.
static kith_binding *make_binding(kith_sim *sim, kith_layout *layout, const kith_behavior *behavior,
                                  int private_column)
{
    const kith_composition *composition = &layout->composition;
    kith_binding model = {
        .sim = sim,
        .layout = layout,
        .field_count = behavior ? kith_total_fields(behavior) : composition->field_count,
        .callee_count = behavior ? kith_total_operations(behavior) : composition->operation_count,
        .private_column = private_column,
    };
    int *columns = KITH_NEW(sim->arena, int, model.field_count);
    model.columns = columns;
    model.callees = KITH_NEW(sim->arena, kith_callee, model.callee_count);
    if (!columns || !model.callees) return NULL;
    for (int i = 0; i < model.field_count; i++)
        columns[i] = behavior ? kith_layout_column(layout, kith_field_at(behavior, i)->name)
                              : KITH_FIRST_FIELD + i;

    model.guarded = new_binding(sim, &model);
    if (!model.guarded) return NULL;
    model.guarded->guarded = model.guarded;
    return new_binding(sim, &model);
}

static void fill_callees(const kith_layout *layout, const kith_behavior *behavior,
                         kith_binding *binding)
{
    const kith_composition *composition = &layout->composition;
    for (int i = 0; i < binding->callee_count; i++) {
        int number = i;
        if (behavior)
            number = kith_composition_operation(composition, kith_operation_at(behavior, i)->name);
        const kith_composed_operation *provided = &composition->operations[number];
        binding->callees[i] =
            (kith_callee){provided->operation->function, layout->parts[provided->part].binding};
    }
}

static bool list_updaters(kith_arena *arena, kith_layout *layout)
{
    layout->updaters = KITH_NEW(arena, kith_updater, layout->part_count);
    if (!layout->updaters) return false;
    for (int i = 0; i < layout->part_count; i++) {
        const kith_part *part = &layout->parts[i];
        kith_updater updater = {part->hooks.update, part->binding->ports};
        if (part->binding == layout->whole)
            layout->own_updater = updater;
        else if (updater.function)
            layout->updaters[layout->updater_count++] = updater;
    }
    return true;
}

static bool find_fused_update(kith_sim *sim, kith_layout *layout)
{
    const kith_port **ports = KITH_NEW(sim->arena, const kith_port *, layout->updater_count);
    for (int i = 0; ports && i < layout->updater_count; i++) ports[i] = layout->updaters[i].ports;
    layout->plan.ports = ports;
    for (int i = 0; i < sim->registry->schemas.count; i++) {
        const kith_schema *schema = sim->registry->schemas.items[i];
        for (int j = 0; j < schema->fused_update_count; j++) {
            const kith_fused_update *fused = &schema->fused_updates[j];
            if (fused->behavior_count == layout->behavior_count &&
                memcmp((const void *)fused->behaviors, (const void *)layout->behaviors,
                       sizeof *fused->behaviors * (size_t)fused->behavior_count) == 0)
                layout->fused_update = fused->function;
        }
    }
    return ports != NULL;
}

static int count_plain_fields(const kith_layout *layout)
{
    if (layout->node || layout->sets_up || layout->has_create ||
        !*(const bool *)layout->defaults[KITH_COLUMN_ENABLED])
        return -1;
    int count = 0;
    for (int i = KITH_FIRST_FIELD + KITH_PLAIN_FIELD_COUNT; i < layout->field_end; i++) {
        if (!kith_kind_is_plain(layout->columns[i].type->kind)) continue;
        if (layout->columns[i].lazy) return -1;
        count++;
    }
    return count;
}

bool kith_layout_make_bindings(kith_sim *sim, kith_layout *layout)
{
    layout->plain_count = count_plain_fields(layout);
    const kith_behavior *own = layout->entry->definition.own;
    int next_private = layout->field_end;
    layout->whole =
        make_binding(sim, layout, NULL, kith_lineage_has_private(own) ? next_private++ : 0);
    if (!layout->whole) return false;

    int first_behavior = own != NULL;
    if (own) layout->parts[0].binding = layout->whole;
    for (int i = first_behavior; i < layout->part_count; i++) {
        kith_part *part = &layout->parts[i];
        part->binding = make_binding(sim, layout, part->behavior,
                                     kith_lineage_has_private(part->behavior) ? next_private++ : 0);
        if (!part->binding) return false;
    }
    fill_callees(layout, NULL, layout->whole);
    for (int i = first_behavior; i < layout->part_count; i++)
        fill_callees(layout, layout->parts[i].behavior, layout->parts[i].binding);
    return list_updaters(sim->arena, layout) && find_fused_update(sim, layout);
}

static void bind_ports(kith_binding *binding, const kith_rows *rows)
{
    for (int i = 0; i < binding->field_count; i++) {
        const kith_column *column = &binding->layout->columns[binding->columns[i]];
        const kith_cells *cells = &rows->cells[binding->columns[i]];
        bool direct = cells->stride > 0 && column->computer_count == 0;
        bool readable = direct && !(column->traits & KITH_HOLDS_ENTITIES);
        bool writable =
            direct && column->role == KITH_ROLE_PLAIN && !(column->traits & KITH_HOLDS_POINTERS);
        binding->ports[i] =
            (kith_port){readable ? cells->data : NULL, writable ? cells->data : NULL};
        binding->guarded->ports[i].read = binding->ports[i].read;
    }
}

void kith_layout_bind(kith_sim *sim, kith_layout *layout)
{
    const kith_rows *rows = kith_live_rows(sim, layout);
    layout->plan.owners = layout->owners = kith_owners(rows);
    bind_ports(layout->whole, rows);
    for (int i = 0; i < layout->part_count; i++) bind_ports(layout->parts[i].binding, rows);
}
