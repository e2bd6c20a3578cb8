// From a text ID back to its entity.
#include "core/base/text.h"
#include "core/reflect/cell.h"
#include "core/sim/sim.h"

static uint64_t hash_id(uint64_t number, const char *text)
{
    return number > 0 ? (number * UINT64_C(0x9e3779b97f4a7c15)) >> 32 : kith_hash_text(text, 0);
}

static bool catch_up(kith_sim *sim, kith_store *store)
{
    kith_id_index *id_index = &store->id_index;
    if (id_index->covered == sim->next_handle) return true;
    // The despawned are never taken out one by one; once they are most of it, it starts afresh.
    if (id_index->index.count > 2 * store->scalars.alive + 64) id_index->covered = KITH_NONE;
    if (id_index->covered == KITH_NONE) kith_index_clear(&id_index->index);

    int first = kith_store_search(store, &store->order, id_index->covered);
    if (!kith_index_reserve(&sim->allocator, &id_index->index,
                            id_index->index.count + store->order.count - first))
        return false;
    for (int i = first; i < store->order.count; i++) {
        const kith_slot *slot = &store->slots.items[store->order.items[i]];
        if (slot->flags & KITH_SLOT_DEAD) continue;
        const char *text = kith_cell_str(kith_store_cell(store, slot, KITH_COLUMN_ID));
        kith_index_insert(&id_index->index, hash_id(kith_slot_id_number(slot), text),
                          store->order.items[i]);
    }
    id_index->covered = sim->next_handle;
    return true;
}

static bool has_id(const kith_sim *sim, const kith_store *store, uint32_t slot_number,
                   const char *id)
{
    if (slot_number >= (uint32_t)store->slots.count) return false;
    const kith_slot *slot = &store->slots.items[slot_number];
    return !(slot->flags & KITH_SLOT_DEAD) && kith_streq(kith_store_id(sim, store, slot).text, id);
}

kith_entity kith_store_find(kith_sim *sim, kith_store *store, const char *id)
{
    if (!catch_up(sim, store)) {
        // Without memory for the index, the answer is slower but the same.
        for (int i = 0; i < store->order.count; i++)
            if (has_id(sim, store, store->order.items[i], id))
                return kith_store_handle(store, store->order.items[i]);
        return KITH_NONE;
    }
    uint64_t hash = hash_id(kith_id_number(sim, &store->ids, id), id);
    for (kith_probe probe = kith_probe_for(&store->id_index.index, hash); kith_probe_next(&probe);)
        if (has_id(sim, store, probe.number, id)) return kith_store_handle(store, probe.number);
    return KITH_NONE;
}
