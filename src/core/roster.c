#include "core/roster.h"

#include "core/lineage.h"
#include "core/sim.h"

bool kith_filter_passes(kith_filter filter, const kith_layout *layout)
{
    switch (filter.kind) {
    case KITH_FILTER_UPDATES: return layout->updater_count > 0 || layout->own_updater.function;
    case KITH_FILTER_SETS_UP: return layout->sets_up;
    case KITH_FILTER_BEHAVIOR: return kith_layout_part(layout, filter.key) >= 0;
    case KITH_FILTER_ENTRY: return layout->entry == filter.key;
    case KITH_FILTER_CLASS: return kith_entry_is(layout->entry, filter.key);
    case KITH_FILTER_EVENT:
        for (int i = 0; i < layout->part_count; i++)
            if (kith_lineage_handler(layout->parts[i].behavior, filter.key)) return true;
        return false;
    default: return true;
    }
}

static kith_roster *find_roster(kith_sim *sim, kith_filter filter)
{
    kith_roster *roster = sim->rosters;
    while (roster && (roster->filter.kind != filter.kind || roster->filter.key != filter.key))
        roster = roster->next;
    if (!roster && (roster = KITH_NEW(sim->arena, kith_roster, 1))) {
        *roster = (kith_roster){.filter = filter, .next = sim->rosters};
        sim->rosters = roster;
    }
    return roster;
}

static int count_passing(const kith_sim *sim, kith_filter filter)
{
    int count = 0;
    for (int i = 0; i < sim->layouts.count; i++) {
        int alive = kith_rows_alive(&sim->store.rows.items[i]);
        if (alive > 0 && kith_filter_passes(filter, sim->layouts.items[i])) count += alive;
    }
    return count;
}

static const kith_slot_list *refresh(kith_sim *sim, kith_roster *roster)
{
    const kith_store *store = &sim->store;
    int passing = count_passing(sim, roster->filter);
    if (passing == 0) {
        roster->own.count = 0;
        roster->covered = store->order.count;
        return &roster->own;
    }
    // Where most pass, skipping the rest costs less than a second list.
    if (passing > store->scalars.alive / 4 * 3) return &store->order;

    for (; roster->covered < store->order.count; roster->covered++) {
        uint32_t number = store->order.items[roster->covered];
        const kith_slot *slot = &store->slots.items[number];
        if (!(slot->flags & KITH_SLOT_DEAD) &&
            kith_filter_passes(roster->filter, sim->layouts.items[slot->layout]) &&
            !KITH_PUSH(&sim->allocator, &roster->own, number))
            return &store->order;
    }
    return &roster->own;
}

// Slots stay listed after they die, so a short list in a large, quiet world needs sweeping itself.
static void sweep(const kith_store *store, kith_roster *roster)
{
    int kept = 0;
    for (int i = 0; i < roster->own.count; i++)
        if (!(store->slots.items[roster->own.items[i]].flags & KITH_SLOT_DEAD))
            roster->own.items[kept++] = roster->own.items[i];
    roster->own.count = kept;
    roster->swept_at = kept;
}

const kith_slot_list *kith_roster_list(kith_sim *sim, kith_filter filter)
{
    kith_roster *roster = filter.kind == KITH_FILTER_ALL ? NULL : find_roster(sim, filter);
    if (!roster) return &sim->store.order;
    if (roster->epoch != sim->order_epoch) {
        roster->epoch = sim->order_epoch;
        roster->current = NULL;
        roster->own.count = roster->covered = roster->swept_at = 0;
    }
    if (!roster->current || roster->checked != sim->store.order.count) {
        if (roster->own.count > 2 * roster->swept_at + 16) sweep(&sim->store, roster);
        roster->current = refresh(sim, roster);
        roster->checked = sim->store.order.count;
    }
    return roster->current;
}

void kith_roster_free_all(kith_sim *sim)
{
    for (kith_roster *roster = sim->rosters; roster; roster = roster->next)
        kith_free(&sim->allocator, roster->own.items);
}
