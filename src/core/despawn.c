#include "core/field.h"
#include "core/life.h"

static inline void bury(kith_sim *sim, kith_slot *slot)
{
    kith_rows_make_hole(&sim->store.rows.items[slot->layout], kith_slot_row(slot));
    slot->flags = KITH_SLOT_DEAD;
    sim->store.scalars.alive--;
    sim->store.structure = 0;
}

static void destroy(kith_sim *sim, kith_entity entity)
{
    kith_place place = kith_place_of_slot(sim, kith_slot_number(entity));
    const kith_node_host *nodes = &sim->nodes;
    kith_entity creating = sim->creating;
    sim->creating = KITH_NONE;
    sim->store.slots.items[place.slot].flags |= KITH_SLOT_DYING;
    kith_enter_hooks(sim);

    if (place.layout->node) nodes->despawning(nodes->user, entity);
    kith_unstack_computations(sim, place);
    // A behavior that despawns its entity as it is being detached has had its `destroy`.
    for (int i = 0; place.layout->has_destroy && i < place.layout->part_count; i++)
        if (entity != sim->detaching || i != sim->detaching_part)
            kith_run_part_hooks(sim, place, KITH_HOOK(destroy), i, i + 1);
    if (place.layout->sets_up) kith_release_parts(sim, place, 0, place.layout->part_count);
    if (place.layout->node) nodes->removed(nodes->user, entity);
    bury(sim, &sim->store.slots.items[place.slot]);

    sim->creating = creating;
    kith_leave_hooks(sim);
}

bool kith_despawn(kith_sim *sim, kith_entity entity)
{
    kith_slot *slot = kith_store_slot(&sim->store, entity);
    if (!slot || (slot->flags & KITH_SLOT_DYING)) return false;
    if (kith_check_may_change(sim, "kith_despawn") != KITH_OK) return false;

    const kith_layout *layout = sim->layouts.items[slot->layout];
    if (layout->node || layout->sets_up || layout->has_destroy)
        destroy(sim, entity);
    else
        bury(sim, slot);
    return true;
}
