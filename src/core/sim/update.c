// The walk of `update` hooks, in insertion order.
#include "core/sim/step.h"

// In the update list: an entity whose behaviors another has already run in this step.
#define DRIVEN (KITH_ROW_SKIPPED | 0x40000000U)

enum { BLOCK = 128, SHORTEST_RUN = 4 };

static inline void update_behaviors(const kith_archetype *archetype, uint32_t row, float dt)
{
    const kith_updater *end = archetype->updaters + archetype->updater_count;
    for (const kith_updater *updater = archetype->updaters; updater < end; updater++) {
        // A hook can despawn or disable its own entity, and can move the columns by spawning.
        uint32_t owner = archetype->owners[row];
        if (KITH_UNLIKELY(owner & KITH_ROW_IDLE)) return;
        updater->function((kith_self){updater->ports, row, owner}, dt);
    }
}

// For an archetype that has no generated loop.
static void call_hooks(kith_sim *sim, const kith_archetype *archetype, const uint32_t *rows,
                       int count, float dt)
{
    const kith_updater *own = &archetype->own_updater;
    for (int i = 0; i < count; i++) {
        if (rows[i] & KITH_ROW_SKIPPED) continue;
        uint32_t owner = archetype->owners[rows[i]];
        if (!own->function) {
            update_behaviors(archetype, rows[i], dt);
        } else if (!(owner & KITH_ROW_IDLE)) {
            sim->updating = kith_store_handle(&sim->storage.live, owner);
            own->function((kith_self){own->ports, rows[i], owner}, dt);
            sim->updating = KITH_NONE;
        }
    }
}

static inline void run_rows(kith_sim *sim, int archetype_number, const uint32_t *rows, int count,
                            float dt)
{
    const kith_archetype *archetype = sim->storage.archetypes.items[archetype_number];
    if (KITH_LIKELY(archetype->fused_update != NULL))
        archetype->fused_update(&archetype->plan, NULL, rows, count, dt);
    else
        call_hooks(sim, archetype, rows, count, dt);
}

// One entity's hooks, each with its time. Those that a class's own hook runs count towards it.
static void run_timed(kith_sim *sim, const kith_archetype *archetype, uint32_t row, float dt)
{
    static const char hook[] = "update";
    bool own = archetype->own_updater.function != NULL;
    for (int i = 0; i < (own ? 1 : archetype->part_count); i++) {
        const kith_part *part = &archetype->parts[i];
        if (row & KITH_ROW_SKIPPED) return;
        uint32_t owner = archetype->owners[row];
        if (!part->hooks.update || (owner & KITH_ROW_IDLE)) continue;
        double start = kith_seconds_now();
        if (own)
            call_hooks(sim, archetype, &row, 1, dt);
        else
            part->hooks.update((kith_self){part->binding->ports, row, owner}, dt);
        kith_profile_hook(sim, part->behavior, hook, start);
    }
}

static int count_runs(const uint16_t *archetypes, int count)
{
    int runs = 1;
    for (int i = 1; i < count; i++) runs += archetypes[i] != archetypes[i - 1];
    return runs;
}

// Classes that have the same hooks, as variants of one definition do, share a call of their loop.
static void run_mixed(kith_sim *sim, const uint32_t *rows, const uint16_t *archetypes, int count,
                      float dt)
{
    const kith_update_plan *plans[BLOCK];
    for (int start = 0, stop = 0; start < count; start = stop) {
        kith_archetype *const *all = sim->storage.archetypes.items;
        kith_fused_update_fn *loop = all[archetypes[start]]->fused_update;
        if (!loop) {
            call_hooks(sim, all[archetypes[start]], rows + stop++, 1, dt);
            continue;
        }
        for (; stop < count && all[archetypes[stop]]->fused_update == loop; stop++)
            plans[stop] = &all[archetypes[stop]]->plan;
        loop(NULL, plans + start, rows + start, stop - start, dt);
    }
}

static void run_block(kith_sim *sim, const uint32_t *rows, const uint16_t *archetypes, int count,
                      float dt)
{
    if (KITH_UNLIKELY(sim->profiling)) {
        for (int i = 0; i < count; i++)
            run_timed(sim, sim->storage.archetypes.items[archetypes[i]], rows[i], dt);
        return;
    }
    int runs = count_runs(archetypes, count);
    if (runs == 1) {
        run_rows(sim, archetypes[0], rows, count, dt);
        return;
    }
    // A short run is not worth hoisting its ports.
    if (runs * SHORTEST_RUN > count) {
        run_mixed(sim, rows, archetypes, count, dt);
        return;
    }
    for (int start = 0, stop = 0; start < count; start = stop) {
        while (++stop < count && archetypes[stop] == archetypes[start]) continue;
        run_rows(sim, archetypes[start], rows + start, stop - start, dt);
    }
}

// While they are open, hooks write positions and rotations as they do any other field, and the
// scene finds out what has moved when it is next asked.
static void open_transforms(kith_storage *storage, bool open)
{
    for (int i = 0; i < storage->archetypes.count; i++) {
        kith_archetype *archetype = storage->archetypes.items[i];
        bool wanted =
            open && archetype->updates_move && storage->live.tables.items[i].used.count > 0;
        if (wanted == archetype->transforms_open) continue;
        archetype->transforms_open = wanted;
        kith_archetype_bind(storage, archetype);
        kith_note_unreported_moves(storage, archetype);
    }
}

// Puts back the entities that kith_update_behaviors took out of this step's walk.
static void end_driving(kith_sim *sim)
{
    kith_update_list *list = &sim->storage.updates;
    for (int i = 0; i < sim->updated.count; i++) {
        uint32_t number = sim->updated.items[i];
        kith_slot *slot = &sim->storage.live.slots.items[number];
        slot->flags &= (uint8_t)~KITH_SLOT_UPDATED;
        uint32_t *entry = &list->rows.items[list->place_of_slot.items[number]];
        if (*entry != (DRIVEN | kith_slot_row(slot))) continue;
        *entry = kith_slot_row(slot);
        if (slot->flags & KITH_SLOT_DEAD) kith_drop_update(&sim->storage, number);
    }
    sim->updated.count = 0;
}

void kith_run_updates(kith_sim *sim, float dt)
{
    KITH_ASSERT(sim->stepping && sim->updated.count == 0);
    const kith_update_list *list = &sim->storage.updates;
    if (!kith_refresh_update_list(&sim->storage, sim->first_new_handle))
        kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->env.report));
    if (list->rows.count == 0) return;

    open_transforms(&sim->storage, true);
    for (int first = 0, end = list->rows.count; first < end; first += BLOCK)
        run_block(sim, list->rows.items + first, list->archetypes.items + first,
                  end - first < BLOCK ? end - first : BLOCK, dt);
    open_transforms(&sim->storage, false);
    end_driving(sim);
}

void kith_update_behaviors(kith_sim *sim, kith_entity entity)
{
    if (sim->updating == KITH_NONE || sim->guard != KITH_GUARD_OPEN) {
        (void)KITH_MISUSE(sim, "kith_update_behaviors is for a class's own update hook");
        return;
    }
    kith_slot *slot = kith_store_slot(&sim->storage.live, entity);
    if (!slot || (slot->flags & (KITH_SLOT_UPDATED | KITH_SLOT_DYING)) ||
        entity >= sim->first_new_handle)
        return;
    kith_location location = kith_locate(sim, entity);
    bool walked = entity >> KITH_NUMBER_BITS <= sim->updating >> KITH_NUMBER_BITS;
    uint32_t *entry = kith_find_update(&sim->storage.updates, &sim->storage.live, location.slot);
    if (!entry || (walked && !location.archetype->own_updater.function)) return;

    if (!KITH_PUSH(&sim->env.allocator, &sim->updated, location.slot)) {
        kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->env.report));
        return;
    }
    slot->flags |= KITH_SLOT_UPDATED;
    if (!location.archetype->own_updater.function) *entry |= DRIVEN;
    update_behaviors(location.archetype, location.row, kith_step_seconds(sim));
}
