// A simulation's live store, with all that its stores share: the archetypes, the heaps and the
// scheme of IDs. Nothing in storage/ runs a hook or knows of a step.
#ifndef KITH_CORE_STORAGE_STORAGE_H
#define KITH_CORE_STORAGE_STORAGE_H

#include "core/base/env.h"
#include "core/storage/copy.h"
#include "core/storage/query_cache.h"
#include "core/storage/references.h"
#include "core/storage/update_list.h"

_Static_assert(KITH_LOW_BITS == KITH_NUMBER_MASK, "generated code takes handles apart");

struct kith_storage {
    kith_lookup lookup;
    KITH_ARRAY(kith_cached_part) part_caches; // `lookup` points at them
    kith_store live;
    KITH_ARRAY(kith_archetype *) archetypes;
    // Counts the steps and hooks that are running. While it is above zero views may exist, so no
    // row moves and no slot is reused.
    int pins;
    kith_entity first_handle, next_handle; // every handle so far is in this range
    uint64_t last_version;
    kith_update_list updates;
    kith_rollback_changes undone; // what the last rollback changed
    bool unreported_moves;        // some archetype has `unreported_moves`

    kith_env *env;
    kith_sim *sim; // for bindings to hand to hooks; never followed here
    kith_registry *registry;
    kith_index archetypes_by_behaviors;
    kith_archetype *globals; // the head of the list of global archetypes
    kith_heap *heaps;
    kith_query_caches queries;
    kith_known_lists lists; // of the live heap
    kith_buffer spare;      // room for copies of columns

    kith_id_prefix *id_prefixes;
    int id_prefix_count;
    kith_mint_fn *mint_id;
    void *mint_user;
    bool reviving; // a spawn may take a retired ID
};

// Makes a zeroed storage empty. Its live store has no heap yet.
void kith_storage_init(kith_storage *storage, kith_env *env, kith_sim *sim);
void kith_storage_free(kith_storage *storage);

static inline kith_table *kith_live_table(const kith_storage *storage,
                                          const kith_archetype *archetype)
{
    KITH_ASSERT(archetype->number < storage->live.tables.count);
    return &storage->live.tables.items[archetype->number];
}

// Turns off the inline lookup. Call it when the live slots move or are replaced.
static inline void kith_disable_inline_lookup(kith_storage *storage)
{
    storage->lookup.slot_count = 0;
}

// Stamps a new entity's slot, and returns its handle.
static inline kith_entity kith_store_stamp(kith_storage *storage, kith_store *store,
                                           const kith_archetype *archetype, uint32_t number,
                                           uint32_t row, uint64_t id_number, uint8_t flags)
{
    KITH_ASSERT(number <= KITH_NUMBER_MASK && row <= KITH_NUMBER_MASK &&
                id_number <= KITH_MAX_COUNTER);
    uint64_t stamp = storage->next_handle;
    storage->next_handle += UINT64_C(1) << KITH_NUMBER_BITS;
    store->slots.items[number] = (kith_slot){
        .key = stamp | row,
        .number_low = (uint32_t)id_number,
        .archetype = (uint16_t)archetype->number,
        .number_high = (uint8_t)(id_number >> 32),
        .flags = flags,
    };
    return stamp | number;
}

// Gives a reserved slot and row to a new entity, last in the order. `cells` must be the store's
// own.
static inline kith_entity kith_store_add(kith_storage *storage, kith_store *store,
                                         const kith_archetype *archetype, const void *const *cells,
                                         uint64_t id_number, uint8_t flags)
{
    uint32_t number = kith_store_add_slot(store);
    uint32_t row = kith_store_add_row(&store->tables.items[archetype->number], number, cells,
                                      storage->pins == 0);
    return kith_store_stamp(storage, store, archetype, number, row, id_number, flags);
}

static inline uint64_t kith_new_version(kith_storage *storage)
{
    return KITH_VERSION_LAZY + ++storage->last_version;
}

// Records that poses in the archetype's written pages may have changed without the scene being
// told.
static inline void kith_note_unreported_moves(kith_storage *storage, kith_archetype *archetype)
{
    storage->unreported_moves = archetype->unreported_moves = true;
}

// Points a live slot at its entity's new row in another archetype.
void kith_move_slot(kith_storage *storage, uint32_t slot_number, kith_archetype *to, uint32_t row);

// The first way in which two stores differ, or null. A write that was not marked shows here.
const char *kith_compare_stores(const kith_storage *storage, const kith_store *a,
                                const kith_store *b);

// The first invariant that the live store breaks, or null. For between steps.
const char *kith_validate_storage(const kith_storage *storage);

// In a checked build, aborts if the live store breaks an invariant.
#define KITH_VALIDATE(storage)                                                                     \
    (KITH_CHECKING ? kith_assert_valid(kith_validate_storage(storage), __FILE__, __LINE__)         \
                   : (void)0)

static inline void kith_assert_valid(const char *problem, const char *file, int line)
{
    if (problem) kith_assertion_failed(problem, file, line);
}

#endif
