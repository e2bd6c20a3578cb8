#include "core/sim/field.h"
#include "core/sim/lifecycle.h"
#include "core/sim/spawn.h"

static inline void mark_dead(kith_sim *sim, const kith_archetype *archetype, uint32_t number)
{
    kith_slot *slot = &sim->storage.live.slots.items[number];
    KITH_ASSERT(!(slot->flags & KITH_SLOT_DEAD) && sim->storage.live.scalars.alive > 0);
    kith_table_make_hole(&sim->storage.live.tables.items[slot->archetype], kith_slot_row(slot));
    slot->flags = KITH_SLOT_DEAD;
    sim->storage.live.scalars.alive--;
    kith_mark_slot(&sim->storage.live, number);
    if (KITH_UNLIKELY(sim->storage.lists.watched != NULL))
        kith_clear_from_watched(&sim->storage.lists, kith_store_handle(&sim->storage.live, number));
    if (kith_archetype_updates(archetype)) kith_drop_update(&sim->storage, number);
}

void kith_remove_bare_entity(kith_sim *sim, kith_entity entity)
{
    mark_dead(sim, kith_locate(sim, entity).archetype, kith_slot_number(entity));
}

static void destroy(kith_sim *sim, kith_entity entity)
{
    kith_location location = kith_locate(sim, entity);
    const kith_node_hooks *nodes = &sim->nodes;
    kith_entity creating = sim->creating;
    kith_set_creating(sim, KITH_NONE);
    sim->storage.live.slots.items[location.slot].flags |= KITH_SLOT_DYING;
    kith_enter_hooks(sim);

    if (location.archetype->node) nodes->despawning(sim->nodes_user, entity);
    kith_pop_computations(sim, location);
    // If a behavior despawns its entity while being detached, its `destroy` has already run.
    for (int i = 0; location.archetype->has_destroy && i < location.archetype->part_count; i++)
        if (entity != sim->detaching || i != sim->detaching_part)
            kith_run_part_hooks(sim, location, KITH_HOOK(destroy), i, i + 1);
    if (location.archetype->sets_up)
        kith_release_parts(sim, location, 0, location.archetype->part_count);
    if (location.archetype->node) nodes->removed(sim->nodes_user, entity);
    mark_dead(sim, location.archetype, location.slot);

    kith_set_creating(sim, creating);
    kith_leave_hooks(sim);
}

bool kith_despawn(kith_sim *sim, kith_entity entity)
{
    kith_slot *slot = kith_store_slot(&sim->storage.live, entity);
    (void)kith_check_handle(sim, "kith_despawn", entity);
    if (!slot || (slot->flags & KITH_SLOT_DYING)) return false;
    if (KITH_UNLIKELY(sim->guard != KITH_GUARD_OPEN))
        return kith_check_may_signal(sim, "kith_despawn") == KITH_OK &&
               kith_despawn_after_runs(sim, entity);

    const kith_archetype *archetype = sim->storage.archetypes.items[slot->archetype];
    if (archetype->node || archetype->sets_up || archetype->has_destroy)
        destroy(sim, entity);
    else
        mark_dead(sim, archetype, kith_slot_number(entity));
    return true;
}
