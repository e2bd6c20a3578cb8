// The walk of `update` hooks, in insertion order.
#include "core/step.h"

enum { PREFETCH_DISTANCE = 16 };

static inline void update_behaviors(const kith_layout *layout, uint32_t row, uint32_t slot,
                                    float dt)
{
    const kith_updater *end = layout->updaters + layout->updater_count;
    for (const kith_updater *updater = layout->updaters; updater < end; updater++) {
        // A hook can despawn or disable its own entity, and can move the columns by spawning.
        if (KITH_UNLIKELY(layout->owners[row] & KITH_ROW_IDLE)) return;
        updater->function((kith_self){updater->ports, row, slot}, dt);
    }
}

static void run_rows(const kith_layout *layout, const kith_visit_row *rows, int count, float dt)
{
    if (KITH_LIKELY(layout->fused_update != NULL))
        layout->fused_update(&layout->plan, rows, count, dt);
    else
        for (int i = 0; i < count; i++) update_behaviors(layout, rows[i].row, rows[i].slot, dt);
}

static int count_runs(const int *layouts, int count)
{
    int runs = 0;
    for (int i = 0; i < count; i++) runs += layouts[i] != layouts[i + 1];
    return runs;
}

// Interleaved classes make more streams than a processor follows by itself.
static void prefetch_next_rows(const kith_sim *sim, const kith_visit_row *rows, const int *layouts,
                               int count)
{
    enum { TRACKED = 16, AHEAD = 24, LINE = 64, MOST_COLUMNS = 12 };
    int last[TRACKED], seen[TRACKED] = {0};
    for (int i = 0; i < count; i++) {
        last[layouts[i] % TRACKED] = i;
        seen[layouts[i] % TRACKED]++;
    }
    for (int i = 0; i < TRACKED; i++) {
        if (seen[i] == 0) continue;
        const kith_layout *layout = sim->layouts.items[layouts[last[i]]];
        const kith_rows *table = &sim->store.rows.items[layout->number];
        size_t from = rows[last[i]].row + 1, to = from + AHEAD;
        if (to > (size_t)table->used.count) continue;
        __builtin_prefetch(layout->owners + to);
        for (int j = 0; j < table->stored_count && j < MOST_COLUMNS; j++) {
            const kith_cells *cells = &table->cells[table->stored[j]];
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
    kith_visit_row rows[GATHERED + 1];
    int layouts[GATHERED + 1];
    for (int first = 0; first < end; first += GATHERED) {
        const kith_slot *slots = sim->store.slots.items;
        const uint32_t *numbers = list->items + first;
        int count = 0;
        for (int i = 0, last = end - first < GATHERED ? end - first : GATHERED; i < last; i++) {
            const kith_slot *slot = &slots[numbers[i]];
            rows[count] = (kith_visit_row){kith_slot_row(slot), numbers[i]};
            layouts[count] = slot->layout;
            count += !(slot->flags & KITH_SLOT_DEAD);
        }
        layouts[count] = -1;
        if (count_runs(layouts, count) * SHORTEST_RUN > count) {
            prefetch_next_rows(sim, rows, layouts, count);
            for (int i = 0; i < count; i++)
                run_rows(sim->layouts.items[layouts[i]], rows + i, 1, dt);
            continue;
        }
        for (int start = 0, stop = 0; start < count; start = stop) {
            while (layouts[++stop] == layouts[start]) continue;
            run_rows(sim->layouts.items[layouts[start]], rows + start, stop - start, dt);
        }
    }
}

static bool anyone_drives(const kith_sim *sim)
{
    for (int i = 0; i < sim->layouts.count; i++)
        if (sim->layouts.items[i]->own_updater.function && sim->store.rows.items[i].stepping > 0)
            return true;
    return false;
}

void kith_run_updates(kith_sim *sim, float dt)
{
    kith_store *store = &sim->store;
    const kith_slot_list *list = kith_roster_list(sim, (kith_filter){KITH_FILTER_UPDATES, NULL});
    int end = kith_store_search(store, list, sim->step_horizon);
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

        const kith_layout *layout = sim->layouts.items[slot->layout];
        uint32_t row = kith_slot_row(slot);
        sim->updating = layout->own_updater.function ? slot->key : KITH_NONE;
        if (KITH_UNLIKELY(layout->own_updater.function != NULL)) {
            if (!(layout->owners[row] & KITH_ROW_IDLE))
                layout->own_updater.function((kith_self){layout->own_updater.ports, row, number},
                                             dt);
        } else if (KITH_LIKELY(!(slot->flags & KITH_SLOT_UPDATED))) {
            update_behaviors(layout, row, number, dt);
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
    kith_slot *slot = kith_store_slot(&sim->store, entity);
    if (!slot || (slot->flags & (KITH_SLOT_UPDATED | KITH_SLOT_DYING)) ||
        entity >= sim->step_horizon)
        return;
    kith_place place = kith_place_of_slot(sim, kith_slot_number(entity));
    bool walked = entity >> KITH_NUMBER_BITS <= sim->updating >> KITH_NUMBER_BITS;
    if (walked && !place.layout->own_updater.function) return;

    if (!KITH_PUSH(&sim->allocator, &sim->updated, place.slot)) {
        kith_fail_step(sim, KITH_OUT_OF_MEMORY(&sim->report));
        return;
    }
    slot->flags |= KITH_SLOT_UPDATED;
    update_behaviors(place.layout, place.row, place.slot, kith_step_seconds(sim));
}
