// An entity's identity.
#include "core/sim/sim.h"

bool kith_alive(const kith_sim *sim, kith_entity entity)
{
    return kith_store_slot(&sim->storage.live, entity) != NULL;
}

int kith_entity_count(const kith_sim *sim)
{
    return sim->storage.live.scalars.alive - kith_global_count(sim);
}

kith_id kith_entity_id(const kith_sim *sim, kith_entity entity)
{
    const kith_slot *slot = kith_store_slot(&sim->storage.live, entity);
    return slot ? kith_store_id(&sim->storage, &sim->storage.live, slot) : (kith_id){""};
}

const char *kith_entity_name(const kith_sim *sim, kith_entity entity)
{
    const kith_slot *slot = kith_store_slot(&sim->storage.live, entity);
    return slot ? sim->storage.archetypes.items[slot->archetype]->entry->key : NULL;
}

const kith_behavior *kith_behavior_at(const kith_sim *sim, kith_entity entity, int index)
{
    const kith_slot *slot = kith_store_slot(&sim->storage.live, entity);
    if (!slot) return NULL;
    const kith_archetype *archetype = sim->storage.archetypes.items[slot->archetype];
    return index >= 0 && index < archetype->behavior_count ? archetype->behaviors[index] : NULL;
}

kith_entity kith_find(kith_sim *sim, const char *id)
{
    if (!id || kith_check_lookup(sim, KITH_NONE) != KITH_OK) return KITH_NONE;
    return kith_store_find(&sim->storage, &sim->storage.live, id);
}

kith_path kith_location_path(kith_sim *sim, kith_location location, kith_id *id)
{
    *id = kith_entity_id(sim, kith_store_handle(&sim->storage.live, location.slot));
    return kith_path_root(&sim->env.report, location.archetype->entry->key, id->text);
}

static kith_status resolve_live(void *user, const kith_path *path, const char *id,
                                const kith_origin *origin, kith_entity *entity)
{
    kith_sim *sim = user;
    return kith_store_resolve(&sim->storage, &sim->storage.live, path, id, origin, entity);
}

static kith_id identify_live(void *user, kith_entity entity)
{
    return kith_entity_id(user, entity);
}

kith_converter kith_live_converter(kith_sim *sim, kith_arena *arena)
{
    return (kith_converter){arena, resolve_live, identify_live, sim};
}

kith_status kith_check_lookup(kith_sim *sim, kith_entity entity)
{
    if (entity >= sim->creating) return KITH_OK;
    const char *name = kith_entity_name(sim, sim->creating);
    return KITH_MISUSE(sim,
                       "%s %s looks up another entity in its create hook, when that one may not "
                       "exist yet; do it in start",
                       name ? name : "an entity", kith_entity_id(sim, sim->creating).text);
}
