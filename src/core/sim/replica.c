// A simulation that holds copies of a server's entities.
#include "core/sim/spawn.h"

kith_entity kith_spawn_replica(kith_sim *sim, const kith_entry *entry, kith_archetype *archetype,
                               const kith_value *state)
{
    if (!archetype && kith_entry_archetype(&sim->storage, entry, &archetype) != KITH_OK)
        return KITH_NONE;
    bool has_create = archetype->has_create;
    archetype->has_create = false;
    kith_entity entity = KITH_NONE;
    kith_spawn_childless(sim, &(kith_spawn_request){archetype, .state = state}, &entity);
    archetype->has_create = has_create;
    return entity;
}

void kith_set_replica_step(kith_sim *sim, int64_t step)
{
    sim->storage.live.scalars.step = step;
}

void kith_despawn_replica(kith_sim *sim, kith_entity entity)
{
    kith_archetype *archetype = kith_locate(sim, entity).archetype;
    bool has_destroy = archetype->has_destroy;
    archetype->has_destroy = false;
    kith_despawn(sim, entity);
    archetype->has_destroy = has_destroy;
}

void kith_compact_replica(kith_sim *sim)
{
    sim->storage.live.events.count = 0;
    kith_store_compact_order(&sim->storage, &sim->storage.live);
    kith_compact_tables(&sim->storage);
    kith_heap_collect(&sim->storage);
    KITH_VALIDATE(&sim->storage);
}
