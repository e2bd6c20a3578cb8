// The walk of `update` hooks, in insertion order.
#include "core/sim/step.h"

enum { PREFETCH_DISTANCE = 16 };

static inline void update_behaviors(const kith_archetype *archetype, uint32_t row, uint32_t slot,
                                    float dt)
{
    const kith_updater *end = archetype->updaters + archetype->updater_count;
    for (const kith_updater *updater = archetype->updaters; updater < end; updater++) {
        // A hook can despawn or disable its own entity, and can move the columns by spawning.
        if (KITH_UNLIKELY(archetype->owners[row] & KITH_ROW_IDLE)) return;
        updater->function((kith_self){updater->ports, row, slot}, dt);
    }
}

static void run_rows(const kith_archetype *archetype, const kith_row_ref *rows, int count, float dt)
{
    if (KITH_LIKELY(archetype->fused_update != NULL))
        archetype->fused_update(&archetype->plan, rows, count, dt);
    else
        for (int i = 0; i < count; i++) update_behaviors(archetype, rows[i].row, rows[i].slot, dt);
}

static int count_runs(const int *archetypes, int count)
{
    int runs = 0;
    for (int i = 0; i < count; i++) runs += archetypes[i] != archetypes[i + 1];
    return runs;
}

// Interleaved classes make more streams than a processor follows by itself.
static void prefetch_next_rows(const kith_sim *sim, const kith_row_ref *rows, const int *archetypes,
                               int count)
{
    enum { TRACKED = 16, AHEAD = 24, LINE = 64, MOST_COLUMNS = 12 };
    int last[TRACKED], seen[TRACKED] = {0};
    for (int i = 0; i < count; i++) {
        last[archetypes[i] % TRACKED] = i;
        seen[archetypes[i] % TRACKED]++;
    }
    for (int i = 0; i < TRACKED; i++) {
        if (seen[i] == 0) continue;
        const kith_archetype *archetype = sim->storage.archetypes.items[archetypes[last[i]]];
        const kith_table *next_table = &sim->storage.live.tables.items[archetype->number];
        size_t from = rows[last[i]].row + 1, to = from + AHEAD;
        if (to > (size_t)next_table->used.count) continue;
        __builtin_prefetch(archetype->owners + to);
        for (int j = 0; j < next_table->stored_count && j < MOST_COLUMNS; j++) {
            const kith_column_data *cells = &next_table->cells[next_table->stored[j]];
            for (size_t at = from * cells->stride; at < to * cells->stride; at += LINE)
                __builtin_prefetch(cells->data + at);
        }
    }
}

// No row moves during a step, and a despawn shows in its row, so the rows can be gathered ahead.
static void walk_in_runs(kith_sim *sim, const kith_slot_list *list, int end, float dt)
{
    // The end of a short run is a mispredicted branch, which costs more than a call for each
    // entity.
    enum { GATHERED = 128, SHORTEST_RUN = 4 };
    kith_row_ref rows[GATHERED + 1];
    int archetypes[GATHERED + 1];
    for (int first = 0; first < end; first += GATHERED) {
        const kith_slot *slots = sim->storage.live.slots.items;
        const uint32_t *numbers = list->items + first;
        int count = 0;
        for (int i = 0, last = end - first < GATHERED ? end - first : GATHERED; i < last; i++) {
            const kith_slot *slot = &slots[numbers[i]];
            rows[count] = (kith_row_ref){kith_slot_row(slot), numbers[i]};
            archetypes[count] = slot->archetype;
            count += !(slot->flags & KITH_SLOT_DEAD);
        }
        archetypes[count] = -1;
        if (count_runs(archetypes, count) * SHORTEST_RUN > count) {
            prefetch_next_rows(sim, rows, archetypes, count);
            for (int i = 0; i < count; i++)
                run_rows(sim->storage.archetypes.items[archetypes[i]], rows + i, 1, dt);
            continue;
        }
        for (int start = 0, stop = 0; start < count; start = stop) {
            while (archetypes[++stop] == archetypes[start]) continue;
            run_rows(sim->storage.archetypes.items[archetypes[start]], rows + start, stop - start,
                     dt);
        }
    }
}

static bool anyone_drives(const kith_sim *sim)
{
    for (int i = 0; i < sim->storage.archetypes.count; i++)
        if (sim->storage.archetypes.items[i]->own_updater.function &&
            sim->storage.live.tables.items[i].stepping > 0)
            return true;
    return false;
}

void kith_run_updates(kith_sim *sim, float dt)
{
    KITH_ASSERT(sim->stepping && sim->updated.count == 0);
    kith_store *store = &sim->storage.live;
    const kith_slot_list *list =
        kith_cached_query(&sim->storage, (kith_filter){KITH_FILTER_UPDATES, NULL});
    int end = kith_store_search(store, list, sim->first_new_handle);
    if (!anyone_drives(sim)) {
        walk_in_runs(sim, list, end, dt);
        return;
    }
    for (int i = 0; i < end; i++) {
        if (i + PREFETCH_DISTANCE < end)
            __builtin_prefetch(&store->slots.items[list->items[i + PREFETCH_DISTANCE]]);
        uint32_t number = list->items[i];
        const kith_slot *slot = &store->slots.items[number];
        if (slot->flags & KITH_SLOT_DEAD) continue;

        const kith_archetype *archetype = sim->storage.archetypes.items[slot->archetype];
        uint32_t row = kith_slot_row(slot);
        sim->updating = archetype->own_updater.function ? slot->key : KITH_NONE;
        if (KITH_UNLIKELY(archetype->own_updater.function != NULL)) {
            if (!(archetype->owners[row] & KITH_ROW_IDLE))
                archetype->own_updater.function(
                    (kith_self){archetype->own_updater.ports, row, number}, dt);
        } else if (KITH_LIKELY(!(slot->flags & KITH_SLOT_UPDATED))) {
            update_behaviors(archetype, row, number, dt);
        }
    }
    sim->updating = KITH_NONE;
    for (int i = 0; i < sim->updated.count; i++)
        store->slots.items[sim->updated.items[i]].flags &= (uint8_t)~KITH_SLOT_UPDATED;
    sim->updated.count = 0;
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
    if (walked && !location.archetype->own_updater.function) return;

    if (!KITH_PUSH(&sim->env.allocator, &sim->updated, location.slot)) {
        kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->env.report));
        return;
    }
    slot->flags |= KITH_SLOT_UPDATED;
    update_behaviors(location.archetype, location.row, location.slot, kith_step_seconds(sim));
}
