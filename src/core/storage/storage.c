#include "core/storage/storage.h"

#include <stdatomic.h>

// Each simulation starts its stamps at a different offset, so that a handle from another simulation
// matches nothing. The golden ratio spreads the offsets over the lower half of the range.
static kith_entity choose_first_handle(void)
{
    static atomic_uint made;
    uint64_t place = atomic_fetch_add(&made, 1) * UINT64_C(0x9e3779b97f4a7c15);
    return ((place >> (KITH_NUMBER_BITS + 1)) + 1) << KITH_NUMBER_BITS;
}

void kith_storage_init(kith_storage *storage, kith_env *env, kith_sim *sim)
{
    storage->env = env;
    storage->sim = sim;
    storage->spare.allocator = &env->allocator;
    storage->first_handle = storage->next_handle = choose_first_handle();
    kith_store_init(storage, &storage->live);
}

void kith_storage_free(kith_storage *storage)
{
    kith_store_free(storage, &storage->live);
    kith_heap_free_all(storage);
    kith_free_query_caches(storage);
    kith_free_update_list(storage);
    kith_free(&storage->env->allocator, storage->part_caches.items);
    kith_free_known_lists(&storage->env->allocator, &storage->lists);
    kith_free(&storage->env->allocator, storage->undone.slots.items);
    kith_buffer_free(&storage->spare);
    kith_index_free(&storage->env->allocator, &storage->archetypes_by_behaviors);
    for (int i = 0; i < storage->archetypes.count; i++)
        kith_row_order_free(&storage->env->allocator, &storage->archetypes.items[i]->row_order);
    kith_free(&storage->env->allocator, (void *)storage->archetypes.items);
}

void kith_move_slot(kith_storage *storage, uint32_t slot_number, kith_archetype *to, uint32_t row)
{
    kith_slot *slot = &storage->live.slots.items[slot_number];
    const kith_archetype *from = storage->archetypes.items[slot->archetype];
    if (kith_archetype_updates(from) && kith_archetype_updates(to))
        kith_move_update(storage, slot_number, to, row);
    else if (kith_archetype_updates(from))
        kith_drop_update(storage, slot_number);
    else if (kith_archetype_updates(to))
        kith_discard_update_list(&storage->updates);

    slot->archetype = (uint16_t)to->number;
    kith_slot_set_row(slot, row);
    kith_mark_slot(&storage->live, slot_number);
    kith_log_query_change(storage, slot_number);
    if (from->unreported_moves) kith_note_unreported_moves(storage, to);
}
