// Makes an archetype's bindings.
#include "core/registry/inheritance.h"
#include "core/storage/storage.h"

static kith_binding *new_binding(kith_storage *storage, const kith_binding *model)
{
    kith_binding *binding = kith_arena_allocate(
        storage->env->arena, sizeof *binding + (size_t)model->field_count * sizeof(kith_port));
    if (binding) *binding = *model;
    return binding;
}

// `behavior` is null for the whole composition. The callees are filled in once every part is bound.
static kith_binding *make_binding(kith_storage *storage, kith_archetype *archetype,
                                  const kith_behavior *behavior, int private_column)
{
    const kith_composition *composition = &archetype->composition;
    kith_binding model = {
        .sim = storage->sim,
        .archetype = archetype,
        .field_count = behavior ? kith_total_fields(behavior) : composition->field_count,
        .callee_count = behavior ? kith_total_operations(behavior) : composition->operation_count,
        .private_column = private_column,
    };
    int *columns = KITH_NEW(storage->env->arena, int, model.field_count);
    model.columns = columns;
    model.callees = KITH_NEW(storage->env->arena, kith_callee, model.callee_count);
    if (!columns || !model.callees) return NULL;
    for (int i = 0; i < model.field_count; i++)
        columns[i] = behavior ? kith_archetype_column(archetype, kith_field_at(behavior, i)->name)
                              : KITH_FIRST_FIELD + i;

    model.guarded = new_binding(storage, &model);
    if (!model.guarded) return NULL;
    model.guarded->guarded = model.guarded;
    return new_binding(storage, &model);
}

static void fill_callees(const kith_archetype *archetype, const kith_behavior *behavior,
                         kith_binding *binding)
{
    const kith_composition *composition = &archetype->composition;
    for (int i = 0; i < binding->callee_count; i++) {
        int number = i;
        if (behavior)
            number = kith_composition_operation(composition, kith_operation_at(behavior, i)->name);
        const kith_composed_operation *provided = &composition->operations[number];
        binding->callees[i] =
            (kith_callee){provided->operation->function, archetype->parts[provided->part].binding};
    }
}

static bool list_updaters(kith_arena *arena, kith_archetype *archetype)
{
    archetype->updaters = KITH_NEW(arena, kith_updater, archetype->part_count);
    if (!archetype->updaters) return false;
    for (int i = 0; i < archetype->part_count; i++) {
        const kith_part *part = &archetype->parts[i];
        kith_updater updater = {part->hooks.update, part->binding->ports};
        for (int j = 0; updater.function && j < part->binding->field_count; j++)
            archetype->updates_move |=
                !archetype->computes &&
                archetype->columns[part->binding->columns[j]].role == KITH_ROLE_TRANSFORM;
        if (part->binding == archetype->whole)
            archetype->own_updater = updater;
        else if (updater.function)
            archetype->updaters[archetype->updater_count++] = updater;
    }
    return true;
}

static bool runs_same_hooks(const kith_fused_update *fused, const kith_archetype *archetype)
{
    int matched = 0;
    for (int i = 0; i < archetype->part_count; i++) {
        const kith_part *part = &archetype->parts[i];
        if (!part->hooks.update) continue;
        const kith_behavior *declarer = part->behavior;
        while (!declarer->hooks.update) declarer = declarer->base;
        if (matched == fused->behavior_count || fused->behaviors[matched++] != declarer)
            return false;
    }
    return matched == fused->behavior_count;
}

static bool find_fused_update(kith_storage *storage, kith_archetype *archetype)
{
    const kith_port **ports =
        KITH_NEW(storage->env->arena, const kith_port *, archetype->updater_count);
    for (int i = 0; ports && i < archetype->updater_count; i++)
        ports[i] = archetype->updaters[i].ports;
    archetype->plan.ports = ports;
    // The generated loop takes it that no field is computed.
    if (archetype->computes || archetype->own_updater.function) return ports != NULL;
    for (int i = 0; i < storage->registry->schemas.count; i++) {
        const kith_schema *schema = storage->registry->schemas.items[i];
        for (int j = 0; j < schema->fused_update_count; j++) {
            const kith_fused_update *fused = &schema->fused_updates[j];
            if (runs_same_hooks(fused, archetype)) archetype->fused_update = fused->function;
        }
    }
    return ports != NULL;
}

static int count_plain_fields(const kith_archetype *archetype)
{
    if (archetype->node || archetype->global || archetype->sets_up || archetype->has_create ||
        !*(const bool *)archetype->defaults[KITH_COLUMN_ENABLED])
        return -1;
    int count = 0;
    for (int i = KITH_FIRST_FIELD + KITH_PLAIN_FIELD_COUNT; i < archetype->field_end; i++) {
        if (!kith_kind_is_plain(archetype->columns[i].type->kind)) continue;
        if (archetype->columns[i].lazy) return -1;
        count++;
    }
    return count;
}

bool kith_archetype_make_bindings(kith_storage *storage, kith_archetype *archetype)
{
    archetype->plain_count = count_plain_fields(archetype);
    const kith_behavior *own = archetype->entry->definition.own;
    int next_private = archetype->field_end;
    archetype->whole = make_binding(storage, archetype, NULL,
                                    kith_inherited_has_private(own) ? next_private++ : 0);
    if (!archetype->whole) return false;

    int first_behavior = own != NULL;
    if (own) archetype->parts[0].binding = archetype->whole;
    for (int i = first_behavior; i < archetype->part_count; i++) {
        kith_part *part = &archetype->parts[i];
        part->binding =
            make_binding(storage, archetype, part->behavior,
                         kith_inherited_has_private(part->behavior) ? next_private++ : 0);
        if (!part->binding) return false;
    }
    fill_callees(archetype, NULL, archetype->whole);
    for (int i = first_behavior; i < archetype->part_count; i++)
        fill_callees(archetype, archetype->parts[i].behavior, archetype->parts[i].binding);
    return list_updaters(storage->env->arena, archetype) && find_fused_update(storage, archetype);
}
