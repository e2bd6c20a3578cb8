// Compaction, which keeps a store dense and its iteration sequential. It never changes the logical
// state, and its cost is amortised over the despawns that made it necessary.
#include "core/storage/storage.h"

enum {
    MIN_DEAD_SLOTS = 32,
    MIN_SORTED_ROWS = 2048, // smaller tables fit in the cache whatever their order
};

void kith_store_compact_order(kith_storage *storage, kith_store *store)
{
    KITH_ASSERT(storage->pins == 0);
    kith_scalars *scalars = &store->scalars;
    int dead = store->order.count - scalars->alive;
    if (dead < MIN_DEAD_SLOTS || dead < store->slots.count / 4) return;

    kith_slot *slots = store->slots.items;
    uint32_t *order = store->order.items;
    int kept = 0;
    for (int i = 0; kept < scalars->alive; i++) {
        order[kept] = order[i];
        kept += !(slots[order[i]].flags & KITH_SLOT_DEAD);
    }
    store->order.count = kept;
    kith_truncate_query_caches(storage, 0);
    store->order_version = kith_new_version(storage);
    for (int i = 0; i < store->slots.count; i += KITH_PAGE_ROWS) kith_mark_slot(store, (uint32_t)i);

    if (kept == 0) store->slots.count = 0;
    while (store->slots.count > 0 && (slots[store->slots.count - 1].flags & KITH_SLOT_DEAD))
        store->slots.count--;
    // Chained in rising order, so that later spawns and walks move forward through memory. Written
    // without a branch, which would be mispredicted for every fourth slot.
    uint64_t next = 0;
    for (int i = store->slots.count; i-- > 0;) {
        uint64_t dead_mask = 0 - (uint64_t)(slots[i].flags & KITH_SLOT_DEAD);
        slots[i].key ^= (slots[i].key ^ next) & dead_mask;
        next ^= (next ^ (uint64_t)i) & dead_mask;
    }
    scalars->first_free_slot = (uint32_t)next;
    scalars->free_slots = store->slots.count - kept;
}

static void move_row(kith_storage *storage, kith_table *table, uint32_t from, uint32_t to)
{
    uint32_t *owners = kith_owners(table);
    owners[to] = owners[from];
    kith_mark_cell(table, KITH_COLUMN_OWNER, to);
    uint32_t number = owners[to] & KITH_NUMBER_MASK;
    kith_slot *slot = &storage->live.slots.items[number];
    const kith_archetype *archetype = storage->archetypes.items[slot->archetype];
    if (kith_archetype_updates(archetype)) kith_move_update(storage, number, archetype, to);
    kith_slot_set_row(slot, to);
    kith_mark_slot(&storage->live, number);
    for (int i = 0; i < table->stored_count; i++) {
        int column = table->stored[i];
        kith_copy_cell(kith_cell_at(table, column, to), kith_cell_at(table, column, from),
                       table->cells[column].stride);
    }
}

static void close_holes(kith_storage *storage, kith_table *table)
{
    const uint32_t *owners = kith_owners(table);
    kith_table_counts *used = &table->used;
    uint32_t alive = (uint32_t)kith_table_alive(table);
    uint32_t last = (uint32_t)used->count;
    uint32_t hole = (uint32_t)used->first_hole;
    for (int i = 0; alive > 0 && i < used->holes; i++) {
        uint32_t next = owners[hole] & KITH_NUMBER_MASK;
        if (hole < alive) {
            while (owners[--last] & KITH_ROW_HOLE) continue;
            move_row(storage, table, last, hole);
            used->displaced += used->displaced < used->count;
        }
        hole = next;
    }
    kith_mark_cells(table, KITH_COLUMN_OWNER, (int)alive, used->count - (int)alive);
    used->count = (int)alive;
    used->holes = used->unsorted = 0;
}

static void permute(kith_column_data cells, const uint32_t *sources, int count, char *spare)
{
    for (int i = 0; i < count; i++)
        kith_copy_cell(spare + cells.stride * (size_t)i, cells.data + cells.stride * sources[i],
                       cells.stride);
    memcpy(cells.data, spare, cells.stride * (size_t)count);
}

static bool wants_sorting(const kith_archetype *archetype, const kith_table *table)
{
    // Each row that is out of order cuts a column query's run in three.
    if (archetype->row_order.entities.count > 0)
        return table->used.displaced > table->used.count / 32;
    return kith_archetype_updates(archetype) && table->used.count >= MIN_SORTED_ROWS &&
           table->used.displaced > table->used.count / 4;
}

// Without memory the rows just stay as they are.
static void sort_rows(kith_storage *storage, const kith_archetype *archetype, kith_table *table)
{
    KITH_ASSERT(table->used.holes == 0);
    size_t widest = sizeof(uint32_t);
    for (int i = 0; i < table->stored_count; i++)
        if (table->cells[table->stored[i]].stride > widest)
            widest = table->cells[table->stored[i]].stride;
    size_t count = (size_t)table->used.count;
    if (!kith_buffer_reserve(&storage->spare,
                             (size_t)table->capacity * (sizeof(uint32_t) + widest)))
        return;

    kith_store *store = &storage->live;
    uint32_t *sources = (uint32_t *)(void *)storage->spare.data;
    uint32_t placed = 0;
    for (int i = 0; placed < count; i++) {
        kith_slot *slot = &store->slots.items[store->order.items[i]];
        if (slot->archetype != archetype->number || (slot->flags & KITH_SLOT_DEAD)) continue;
        sources[placed] = kith_slot_row(slot);
        kith_slot_set_row(slot, placed++);
        kith_mark_slot(store, store->order.items[i]);
    }
    char *spare = (char *)(sources + count);
    permute(table->cells[KITH_COLUMN_OWNER], sources, (int)count, spare);
    for (int i = 0; i < table->stored_count; i++)
        permute(table->cells[table->stored[i]], sources, (int)count, spare);
    table->used.displaced = 0;
    kith_mark_cells(table, KITH_COLUMN_OWNER, 0, (int)count);
    kith_discard_update_list(&storage->updates);
}

void kith_compact_tables(kith_storage *storage)
{
    KITH_ASSERT(storage->pins == 0);
    for (int i = 0; i < storage->archetypes.count; i++) {
        kith_table *table = &storage->live.tables.items[i];
        kith_archetype *archetype = storage->archetypes.items[i];
        bool closes = table->used.holes > 0;
        if (closes) close_holes(storage, table);
        // Sorting reads the whole order, which is not worth it for a small table in a large world.
        bool sorts =
            wants_sorting(archetype, table) && table->used.count > storage->live.order.count / 64;
        if (sorts) sort_rows(storage, archetype, table);
        if (closes || sorts) archetype->row_order.next_handle = KITH_NONE;
        table->stepping = table->used.count;
    }
}
