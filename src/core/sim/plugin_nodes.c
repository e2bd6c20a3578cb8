// What the scene reads of node entities.
#include "core/sim/field.h"

kith_pose kith_stored_pose(const kith_sim *sim, kith_entity entity)
{
    const kith_store *store = &sim->storage.live;
    const kith_slot *slot = &store->slots.items[kith_slot_number(entity)];
    KITH_ASSERT(kith_locate(sim, entity).archetype->node);
    return (kith_pose){*(const kith_vec3 *)kith_store_cell(store, slot, KITH_COLUMN_POSITION),
                       *(const kith_quat *)kith_store_cell(store, slot, KITH_COLUMN_ROTATION)};
}

// An entity leads to its slot, and that to its columns. A pass for each lets their misses overlap.
void kith_stored_poses(const kith_sim *sim, const kith_entity *entities, int count,
                       kith_pose *poses)
{
    for (int i = 0; i < count; i++)
        if (entities[i] != KITH_NONE)
            __builtin_prefetch(&sim->storage.live.slots.items[kith_slot_number(entities[i])]);
    for (int i = 0; i < count; i++)
        if (entities[i] != KITH_NONE) poses[i] = kith_stored_pose(sim, entities[i]);
}

const char *kith_stored_node_name(const kith_sim *sim, kith_entity entity)
{
    return kith_cell_str(kith_location_cell(sim, kith_locate(sim, entity), KITH_COLUMN_NODE_NAME));
}

kith_entity kith_stored_parent(const kith_sim *sim, kith_entity entity)
{
    const kith_slot *slot = kith_store_slot(&sim->storage.live, entity);
    if (!slot || !sim->storage.archetypes.items[slot->archetype]->node) return KITH_NONE;
    kith_entity parent =
        *(const kith_entity *)kith_store_cell(&sim->storage.live, slot, KITH_COLUMN_PARENT);
    return kith_store_slot(&sim->storage.live, parent) ? parent : KITH_NONE;
}

void kith_flush_computed_pose(kith_sim *sim, kith_entity entity)
{
    kith_location location = kith_locate(sim, entity);
    kith_flush_computed_field(sim, location, KITH_COLUMN_POSITION);
    kith_flush_computed_field(sim, location, KITH_COLUMN_ROTATION);
}

int kith_node_entity_count(const kith_sim *sim)
{
    int count = 0;
    for (int i = 0; i < sim->storage.archetypes.count; i++)
        if (sim->storage.archetypes.items[i]->node)
            count += kith_table_alive(&sim->storage.live.tables.items[i]);
    return count;
}

void kith_each_node_entity(const kith_sim *sim, void (*visit)(void *user, kith_entity entity),
                           void *user)
{
    const kith_store *store = &sim->storage.live;
    for (int i = 0, left = kith_node_entity_count(sim); left > 0; i++) {
        const kith_slot *slot = &store->slots.items[store->order.items[i]];
        if ((slot->flags & KITH_SLOT_DEAD) || !sim->storage.archetypes.items[slot->archetype]->node)
            continue;
        visit(user, kith_store_handle(store, store->order.items[i]));
        left--;
    }
}
