// From a text ID back to its entity, and choosing IDs that no entity has.
#include "core/base/text.h"
#include "core/reflect/cell.h"
#include "core/storage/storage.h"

enum { MAX_MINT_TRIES = 1000000 };

static uint64_t hash_id(uint64_t number, const char *text)
{
    return number > 0 ? (number * UINT64_C(0x9e3779b97f4a7c15)) >> 32 : kith_hash_text(text, 0);
}

static void insert(kith_store *store, uint32_t slot_number)
{
    const kith_slot *slot = &store->slots.items[slot_number];
    const char *text = kith_cell_str(kith_store_cell(store, slot, KITH_COLUMN_ID));
    kith_index_insert(&store->id_index.index, hash_id(kith_slot_id_number(slot), text),
                      slot_number);
}

void kith_index_revived(kith_storage *storage, uint32_t slot_number)
{
    kith_store *store = &storage->live;
    kith_id_index *id_index = &store->id_index;
    if (kith_store_handle(store, slot_number) >= id_index->covered) return;
    if (id_index->index.count <= 2 * store->scalars.alive + 64 &&
        id_index->index.count < id_index->index.capacity / 2)
        insert(store, slot_number);
    else
        id_index->covered = KITH_NONE;
}

static bool catch_up(kith_storage *storage, kith_store *store)
{
    kith_id_index *id_index = &store->id_index;
    if (id_index->covered == storage->next_handle) return true;
    // Despawned entities are not removed one by one. The index is rebuilt once they are the
    // majority.
    if (id_index->index.count > 2 * store->scalars.alive + 64) id_index->covered = KITH_NONE;
    if (id_index->covered == KITH_NONE) kith_index_clear(&id_index->index);

    int first = kith_store_search(store, id_index->covered);
    if (!kith_index_reserve(&storage->env->allocator, &id_index->index,
                            id_index->index.count + store->order.count - first))
        return false;
    for (int i = first; i < store->order.count; i++) {
        if (!(store->slots.items[store->order.items[i]].flags & KITH_SLOT_DEAD))
            insert(store, store->order.items[i]);
    }
    id_index->covered = storage->next_handle;
    return true;
}

static bool has_id(const kith_storage *storage, const kith_store *store, uint32_t slot_number,
                   const char *id)
{
    if (slot_number >= (uint32_t)store->slots.count) return false;
    const kith_slot *slot = &store->slots.items[slot_number];
    return !(slot->flags & KITH_SLOT_DEAD) &&
           kith_streq(kith_store_id(storage, store, slot).text, id);
}

kith_entity kith_store_find(kith_storage *storage, kith_store *store, const char *id)
{
    if (!catch_up(storage, store)) {
        // Without memory for the index, the answer is slower but the same.
        for (int i = 0; i < store->order.count; i++)
            if (has_id(storage, store, store->order.items[i], id))
                return kith_store_handle(store, store->order.items[i]);
        return KITH_NONE;
    }
    uint64_t hash = hash_id(kith_id_number(storage, &store->ids, id), id);
    for (kith_probe probe = kith_probe_for(&store->id_index.index, hash); kith_probe_next(&probe);)
        if (has_id(storage, store, probe.number, id)) return kith_store_handle(store, probe.number);
    return KITH_NONE;
}

static kith_status plan_minted(kith_storage *storage, const kith_path *path,
                               const kith_archetype *archetype, kith_id_plan *plan)
{
    kith_ids *ids = &storage->live.ids;
    uint64_t state[4];
    memcpy(state, ids->counter.mint_state, sizeof state);
    for (int tries = 0; tries < MAX_MINT_TRIES; tries++) {
        kith_id id = {""};
        storage->mint_id(storage->mint_user, state, archetype->entry->key, id.text);
        id.text[KITH_ID_SIZE - 1] = '\0';
        if (kith_id_used(storage, ids, id.text)) continue;
        KITH_TRY(kith_id_plan_exact(storage, ids, path, NULL, archetype, id.text, plan));
        memcpy(plan->mint_state, state, sizeof state);
        return KITH_OK;
    }
    return KITH_FAIL_AT(path, KITH_ERROR_LIMIT, NULL, "mint_id gave %d used IDs in a row",
                        MAX_MINT_TRIES);
}

kith_status kith_id_plan_spawn(kith_storage *storage, const kith_path *path,
                               const kith_archetype *archetype, const char *id, kith_id_plan *plan)
{
    kith_ids *ids = &storage->live.ids;
    if (!id) return plan_minted(storage, path, archetype, plan);
    if (!kith_id_used(storage, ids, id))
        return kith_id_plan_exact(storage, ids, path, NULL, archetype, id, plan);
    if (kith_store_find(storage, &storage->live, id))
        return KITH_FAIL_AT(path, KITH_ERROR_DUPLICATE, NULL, "a live entity has that ID");
    if (!storage->reviving)
        return KITH_FAIL_AT(path, KITH_ERROR_RETIRED, NULL,
                            "that ID is retired, and an ID is never used twice");
    KITH_TRY(kith_id_plan_exact(storage, ids, path, NULL, archetype, id, plan));
    plan->remember = false;
    return KITH_OK;
}

kith_status kith_store_resolve(kith_storage *storage, kith_store *store, const kith_path *path,
                               const char *id, const kith_origin *origin, kith_entity *entity)
{
    *entity = kith_store_find(storage, store, id);
    if (*entity != KITH_NONE) return KITH_OK;
    // Other dangling references become none, but a child cannot outlive its parent.
    if (path->key && kith_streq(path->key, "parentID") && !path->parent->parent)
        return KITH_FAIL_AT(path, KITH_ERROR_HIERARCHY, origin, "the parent \"%s\" is missing", id);
    if (kith_id_used(storage, &store->ids, id)) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin, "no entity has had the ID \"%s\"", id);
}
