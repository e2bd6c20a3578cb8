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

// The first pass prefetches the slots, so that the cache misses overlap.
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

int kith_direct_children(kith_sim *sim, kith_entity entity, kith_entity *children, int capacity)
{
    KITH_ASSERT(kith_locate(sim, entity).archetype->node);
    return sim->nodes.children(sim->nodes_user, entity, children, capacity);
}

kith_status kith_reparent_in_place(kith_sim *sim, kith_entity entity, kith_entity parent)
{
    KITH_ASSERT(kith_locate(sim, entity).archetype->node);
    return sim->nodes.reparent_in_place(sim, entity, parent);
}

bool kith_world_pose(kith_sim *sim, kith_entity entity, kith_pose *pose)
{
    KITH_ASSERT(kith_locate(sim, entity).archetype->node);
    return sim->nodes.world_pose(sim->nodes_user, entity, pose);
}

bool kith_find_level_node(const kith_sim *sim, const char *name, kith_entity *adopter)
{
    *adopter = KITH_NONE;
    return sim->nodes_user && sim->nodes.find_level_node(sim->nodes_user, name, adopter);
}

const char *kith_level_file(const kith_sim *sim)
{
    return sim->nodes_user ? sim->nodes.level_file(sim->nodes_user) : NULL;
}

void kith_flush_computed_pose(kith_sim *sim, kith_entity entity)
{
    kith_location location = kith_locate(sim, entity);
    kith_flush_computed_field(sim, location, KITH_COLUMN_POSITION);
    kith_flush_computed_field(sim, location, KITH_COLUMN_ROTATION);
}

const bool *kith_unreported_moves(const kith_sim *sim)
{
    return &sim->storage.unreported_moves;
}

static kith_pose_run page_of_poses(const kith_table *table, int page, uint32_t *slots)
{
    uint32_t first = (uint32_t)page * KITH_PAGE_ROWS;
    int count = table->used.count - (int)first;
    if (count > KITH_PAGE_ROWS) count = KITH_PAGE_ROWS;
    const uint32_t *owners = kith_owners(table) + first;
    for (int i = 0; i < count; i++)
        slots[i] = owners[i] & KITH_ROW_HOLE ? KITH_NO_SLOT : owners[i] & KITH_NUMBER_MASK;
    return (kith_pose_run){slots, kith_cell_at(table, KITH_COLUMN_POSITION, first),
                           kith_cell_at(table, KITH_COLUMN_ROTATION, first), count};
}

void kith_report_moves(kith_sim *sim, void (*visit)(void *user, const kith_pose_run *run),
                       void *user)
{
    kith_storage *storage = &sim->storage;
    storage->unreported_moves = false;
    for (int i = 0; i < storage->archetypes.count; i++) {
        kith_archetype *archetype = storage->archetypes.items[i];
        if (!archetype->unreported_moves) continue;
        archetype->unreported_moves = archetype->transforms_open;
        storage->unreported_moves |= archetype->transforms_open;
        kith_find_moved_pages(storage, archetype);
        const kith_table *table = kith_live_table(storage, archetype);
        for (int page = 0; page < kith_page_count(table->used.count); page++) {
            if (!table->moved[page]) continue;
            table->moved[page] = false;
            uint32_t slots[KITH_PAGE_ROWS];
            kith_pose_run run = page_of_poses(table, page, slots);
            visit(user, &run);
        }
    }
    kith_mark_open_runs(sim);
}

bool kith_rolled_back_slots(const kith_sim *sim, int plugin_number, const uint32_t **slots,
                            int *count)
{
    const kith_rollback_changes *undone = &sim->storage.undone;
    *slots = undone->slots.items;
    *count = undone->slots.count;
    return sim->rolled_back && !(undone->plugins >> plugin_number & 1);
}

kith_entity kith_node_entity_in_slot(const kith_sim *sim, uint32_t slot_number)
{
    const kith_store *store = &sim->storage.live;
    if (slot_number >= (uint32_t)store->slots.count) return KITH_NONE;
    const kith_slot *slot = &store->slots.items[slot_number];
    if ((slot->flags & KITH_SLOT_DEAD) || !sim->storage.archetypes.items[slot->archetype]->node)
        return KITH_NONE;
    return kith_store_handle(store, slot_number);
}

int kith_order_position(const kith_sim *sim, kith_entity entity)
{
    return kith_store_search(&sim->storage.live, entity);
}

kith_entity kith_entity_at_position(const kith_sim *sim, int position)
{
    const kith_store *store = &sim->storage.live;
    if (position < 0 || position >= store->order.count) return KITH_NONE;
    return kith_store_handle(store, store->order.items[position]);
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
