// What plug-ins can do with entities and archetypes.
#include "core/sim/field.h"
#include "core/sim/lifecycle.h"

int kith_slot_count(const kith_sim *sim)
{
    return sim->storage.live.slots.count;
}

const kith_archetype *kith_archetype_of(const kith_sim *sim, kith_entity entity)
{
    return kith_locate(sim, entity).archetype;
}

const kith_entry *kith_entry_of(const kith_sim *sim, kith_entity entity)
{
    return kith_locate(sim, entity).archetype->entry;
}

const kith_composition *kith_composition_of(const kith_sim *sim, kith_entity entity)
{
    return &kith_locate(sim, entity).archetype->composition;
}

kith_self kith_unguarded_view(const kith_sim *sim, kith_entity entity,
                              const kith_behavior *behavior)
{
    if (!kith_store_slot(&sim->storage.live, entity)) return (kith_self){0};
    kith_location location = kith_locate(sim, entity);
    int part = kith_archetype_part(location.archetype, behavior);
    if (part < 0 || location.archetype->parts[part].binding == location.archetype->whole)
        return (kith_self){0};
    return (kith_self){location.archetype->parts[part].binding->ports, location.row,
                       location.slot | kith_view_mark(sim, location.slot)};
}

bool kith_is_dying(const kith_sim *sim, kith_entity entity)
{
    return (sim->storage.live.slots.items[kith_locate(sim, entity).slot].flags & KITH_SLOT_DYING) !=
           0;
}

kith_path kith_entity_path(kith_sim *sim, kith_entity entity, kith_id *id)
{
    return kith_location_path(sim, kith_locate(sim, entity), id);
}

const void *kith_get_field(kith_sim *sim, kith_entity entity, int field)
{
    return kith_read_field(sim, kith_locate(sim, entity), KITH_FIRST_FIELD + field);
}

const void *kith_stored_field(const kith_sim *sim, kith_entity entity, int field)
{
    return kith_location_cell(sim, kith_locate(sim, entity), KITH_FIRST_FIELD + field);
}

kith_status kith_set_field(kith_sim *sim, kith_entity entity, int field, const void *cell)
{
    return kith_write_field(sim, kith_locate(sim, entity), KITH_FIRST_FIELD + field, cell);
}

kith_value kith_undeclared_fields(const kith_sim *sim, kith_entity entity)
{
    return *(const kith_value *)kith_location_cell(sim, kith_locate(sim, entity),
                                                   KITH_COLUMN_UNDECLARED);
}

const char *kith_text_field(kith_sim *sim, kith_entity entity, const char *name)
{
    kith_location location = kith_locate(sim, entity);
    int column = kith_archetype_column(location.archetype, name);
    if (column >= 0)
        return location.archetype->columns[column].type->kind == KITH_KIND_STR
                   ? kith_cell_str(kith_read_field(sim, location, column))
                   : NULL;
    const kith_value *value =
        kith_value_find(kith_location_cell(sim, location, KITH_COLUMN_UNDECLARED), name);
    return value && value->kind == KITH_VALUE_STRING ? value->as.string : NULL;
}

void kith_run_invalidate(kith_sim *sim, kith_entity entity)
{
    kith_enter_hooks(sim);
    kith_run_hooks(sim, kith_locate(sim, entity), KITH_HOOK(invalidate));
    kith_leave_hooks(sim);
}

void kith_run_mesh_loaded(kith_sim *sim, kith_entity entity)
{
    kith_enter_hooks(sim);
    kith_run_frozen_hooks(sim, kith_locate(sim, entity), KITH_HOOK(mesh_loaded));
    kith_leave_hooks(sim);
}

kith_archetype_summary kith_summarize_archetype(const kith_archetype *archetype)
{
    return (kith_archetype_summary){archetype->number, archetype->entry, &archetype->composition,
                                    archetype->whole_class};
}

const kith_archetype *kith_archetype_at(const kith_sim *sim, int number)
{
    return number < sim->storage.archetypes.count ? sim->storage.archetypes.items[number] : NULL;
}

bool kith_each_in_archetype(const kith_sim *sim, const kith_archetype *archetype,
                            bool (*visit)(void *user, kith_entity entity), void *user)
{
    for (int row = 0; row < kith_live_table(&sim->storage, archetype)->used.count; row++) {
        uint32_t owner = archetype->owners[row];
        if (!(owner & KITH_ROW_HOLE) &&
            !visit(user, kith_store_handle(&sim->storage.live, owner & KITH_NUMBER_MASK)))
            return false;
    }
    return true;
}

kith_status kith_require_archetype(kith_sim *sim, const kith_entry *entry,
                                   const kith_behavior *const *behaviors, int behavior_count,
                                   const kith_origin *origin, kith_archetype **archetype)
{
    return kith_find_archetype(&sim->storage, entry, behaviors, behavior_count, origin, archetype);
}
