// A store is all of a simulation's state. The live one, a checkpoint and a restore in preparation
// are the same struct, so rolling back is a copy and restoring is a swap.
#ifndef KITH_CORE_STORAGE_STORE_H
#define KITH_CORE_STORAGE_STORE_H

#include "core/storage/heap.h"
#include "core/storage/ids.h"
#include "core/storage/table.h"
#include "core/storage/timer_queue.h"

#include <kith/input.h>

#define KITH_MAX_PLUGINS 16

enum {
    KITH_SLOT_DEAD = KITH_SLOT_GONE,
    KITH_SLOT_DYING = 2, // its `destroy` or `release` hooks are running
    KITH_SLOT_UNSTARTED = 4,
    KITH_SLOT_UPDATED = 8,           // kith_update_behaviors has run its behaviors in this step
    KITH_SLOT_CHANGING = 16,         // an attachment or detachment waits for clean-up
    KITH_SLOT_DESPAWN_PENDING = 128, // its despawning waits for a column query to end
};

typedef KITH_ARRAY(uint32_t) kith_slot_list;

// The part of a store that is copied by assignment.
typedef struct kith_scalars {
    int64_t step;
    int steps_per_second;
    uint64_t random;
    int alive;
    int free_slots;
    uint32_t first_free_slot;
    kith_entity unstarted_from; // no older entity waits for `start`
    int player_count;           // later players' input is all zero
} kith_scalars;

// A prefix of a plug-in's state. Two stores with the same version hold the same bytes in it.
typedef struct kith_settled_front {
    uint64_t version;
    size_t size;
} kith_settled_front;

typedef struct kith_store {
    kith_scalars scalars;
    KITH_ARRAY(kith_table) tables; // by archetype number
    KITH_ARRAY(kith_slot) slots;
    // Insertion order. A dead slot stays listed, and is not reused, until the list is compacted.
    kith_slot_list order;
    KITH_ARRAY(uint64_t) slot_versions; // by page, for all of the slots' capacity
    // Changes when the order is compacted. Two stores with the same version have only appended to a
    // common prefix.
    uint64_t order_version;
    kith_ids ids;
    kith_heap *heap;
    KITH_ARRAY(kith_event) events;
    kith_timer_queue timers;
    kith_buffer plugins[KITH_MAX_PLUGINS]; // each plug-in's own state, as plain bytes
    kith_settled_front fronts[KITH_MAX_PLUGINS];
    kith_input input[KITH_MAX_PLAYERS]; // of the latest step
    kith_id_index id_index;             // derived
} kith_store;

// Makes an empty store with no heap.
void kith_store_init(kith_storage *storage, kith_store *store);
void kith_store_free(kith_storage *storage, kith_store *store);

// Gives the store rows for every archetype of the simulation. False without memory.
bool kith_store_add_tables(kith_storage *storage, kith_store *store);

// Makes room for `count` slots. False without memory.
bool kith_store_reserve_slots(kith_storage *storage, kith_store *store, int count);

// Makes room for one more row. Reports to the simulation.
kith_status kith_store_reserve_row(kith_storage *storage, kith_store *store,
                                   kith_archetype *archetype);

// Makes room for one more entity, apart from its row.
kith_status kith_store_reserve_slot(kith_storage *storage, kith_store *store);

// Makes sure that `column` can hold `cell`: a lazy one takes memory unless that is its default.
kith_status kith_store_reserve_cell(kith_storage *storage, kith_store *store,
                                    kith_archetype *archetype, int column, const void *cell);

// Sets a cell to a deep copy of `cell`, with none of a write's side effects.
kith_status kith_store_put(kith_storage *storage, kith_store *store, kith_archetype *archetype,
                           int column, uint32_t row, const void *cell);

// Frees the dead slots, if there are enough to be worth it. Nothing may be walking the order.
void kith_store_compact_order(kith_storage *storage, kith_store *store);

// Makes the live rows dense and, where `update` hooks walk them, mostly ordered. Invalidates all
// views.
void kith_compact_tables(kith_storage *storage);

// Call it after any change to a slot that a checkpoint must see.
static inline void kith_mark_slot(const kith_store *store, uint32_t slot_number)
{
    KITH_ASSERT(slot_number >> KITH_PAGE_BITS < (uint32_t)store->slot_versions.count);
    store->slot_versions.items[slot_number >> KITH_PAGE_BITS] = KITH_VERSION_WRITTEN;
}

static inline uint32_t kith_slot_row(const kith_slot *slot)
{
    return (uint32_t)slot->key & KITH_NUMBER_MASK;
}

static inline void kith_slot_set_row(kith_slot *slot, uint32_t row)
{
    KITH_ASSERT(row <= KITH_NUMBER_MASK);
    slot->key = (slot->key & ~(uint64_t)KITH_NUMBER_MASK) | row;
}

static inline uint64_t kith_slot_id_number(const kith_slot *slot)
{
    return (uint64_t)slot->number_high << 32 | slot->number_low;
}

static inline kith_entity kith_store_handle(const kith_store *store, uint32_t slot_number)
{
    KITH_ASSERT(slot_number < (uint32_t)store->slots.count);
    return (store->slots.items[slot_number].key & ~(uint64_t)KITH_NUMBER_MASK) | slot_number;
}

// Null if the entity is gone. The pointer lasts until the next spawn.
static inline kith_slot *kith_store_slot(const kith_store *store, kith_entity entity)
{
    uint32_t number = kith_slot_number(entity);
    if (number >= (uint32_t)store->slots.count) return NULL;
    kith_slot *slot = &store->slots.items[number];
    bool alive = (slot->key ^ entity) <= KITH_NUMBER_MASK && !(slot->flags & KITH_SLOT_DEAD);
    return alive ? slot : NULL;
}

// Whether a queued event will be dropped, because its target is gone.
static inline bool kith_event_lost(const kith_store *store, const kith_event *event)
{
    return event->target != KITH_NONE && !kith_store_slot(store, event->target);
}

static inline void *kith_store_cell(const kith_store *store, const kith_slot *slot, int column)
{
    return kith_cell_at(&store->tables.items[slot->archetype], column, kith_slot_row(slot));
}

// The position in the order of the first entity, alive or not, that is not older than `entity`.
int kith_store_search(const kith_store *store, kith_entity entity);

// Takes a reserved row, which the caller marks and fills. A hole may be reused only while no view
// of its last entity can exist.
static inline uint32_t kith_store_take_row(kith_table *table, bool reuse_holes)
{
    KITH_ASSERT(table->used.count < table->capacity || (reuse_holes && table->used.holes > 0));
    kith_table_counts *used = &table->used;
    if (!reuse_holes || used->holes == 0) return (uint32_t)used->count++;
    if (used->holes == used->count) {
        *used = (kith_table_counts){.count = 1};
        return 0;
    }
    // Filling holes in ascending order causes far fewer cache misses.
    if (used->unsorted > used->count / 16 + 64) kith_table_sort_holes(table);
    uint32_t row = (uint32_t)used->first_hole;
    used->first_hole = (int)(kith_owners(table)[row] & KITH_NUMBER_MASK);
    used->holes--;
    used->unsorted -= used->unsorted > 0;
    used->displaced += used->displaced < used->count;
    return row;
}

// Takes a reserved row and fills it from `cells`, by column, which must already be the store's own.
static inline uint32_t kith_store_add_row(kith_table *table, uint32_t slot_number,
                                          const void *const *cells, bool reuse_holes)
{
    uint32_t row = kith_store_take_row(table, reuse_holes);
    kith_table_counts *used = &table->used;
    uint32_t *owners = kith_owners(table);
    bool disabled = !*(const bool *)cells[KITH_COLUMN_ENABLED];
    owners[row] = slot_number | (disabled ? KITH_ROW_DISABLED : 0);
    kith_mark_cell(table, KITH_COLUMN_OWNER, row);
    used->disabled += disabled;
    const kith_column_data *columns = table->cells;
    const uint16_t *stored = table->stored;
    for (int i = table->stored_count; i-- > 0;) {
        kith_column_data column = columns[stored[i]];
        kith_copy_cell(column.data + column.stride * row, cells[stored[i]], column.stride);
    }
    return row;
}

// Takes a reserved slot and puts it last in the order. The caller fills it in.
static inline uint32_t kith_store_add_slot(kith_store *store)
{
    KITH_ASSERT(store->order.count < store->order.capacity);
    KITH_ASSERT(store->scalars.free_slots > 0 || store->slots.count < store->slots.capacity);
    kith_scalars *scalars = &store->scalars;
    uint32_t number = scalars->first_free_slot;
    if (scalars->free_slots > 0) {
        scalars->free_slots--;
        scalars->first_free_slot = kith_slot_row(&store->slots.items[number]);
    } else {
        number = (uint32_t)store->slots.count++;
    }
    store->order.items[store->order.count++] = number;
    scalars->alive++;
    kith_mark_slot(store, number);
    return number;
}

#endif
