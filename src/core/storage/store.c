#include "core/storage/store.h"

#include "core/reflect/cell.h"
#include "core/storage/storage.h"

void kith_store_init(kith_storage *storage, kith_store *store)
{
    memset(store, 0, sizeof *store);
    store->order_version = kith_new_version(storage);
    kith_ids_init(&storage->env->allocator, &store->ids);
    for (int i = 0; i < KITH_MAX_PLUGINS; i++)
        store->plugins[i].allocator = &storage->env->allocator;
}

void kith_store_free(kith_storage *storage, kith_store *store)
{
    const kith_allocator *allocator = &storage->env->allocator;
    for (int i = 0; i < store->tables.count; i++)
        kith_table_free(allocator, &store->tables.items[i]);
    kith_free(allocator, store->tables.items);
    kith_free(allocator, store->slots.items);
    kith_free(allocator, store->slot_versions.items);
    kith_free(allocator, store->order.items);
    kith_free(allocator, store->events.items);
    kith_timer_queue_free(allocator, &store->timers);
    kith_ids_free(allocator, &store->ids);
    kith_index_free(allocator, &store->id_index.index);
    for (int i = 0; i < KITH_MAX_PLUGINS; i++) kith_buffer_free(&store->plugins[i]);
    kith_heap_share(&store->heap, NULL);
}

bool kith_store_add_tables(kith_storage *storage, kith_store *store)
{
    if (!KITH_RESERVE(&storage->env->allocator, &store->tables, storage->archetypes.count))
        return false;
    for (int i = store->tables.count; i < storage->archetypes.count; i++) {
        if (!kith_table_init(&storage->env->allocator, storage->archetypes.items[i],
                             &store->tables.items[i]))
            return false;
        store->tables.count++;
    }
    return true;
}

bool kith_store_reserve_slots(kith_storage *storage, kith_store *store, int count)
{
    int capacity = store->slots.capacity;
    if (count > capacity) kith_disable_inline_lookup(storage);
    if (!KITH_RESERVE(&storage->env->allocator, &store->slots, count)) return false;
    int pages = kith_page_count(store->slots.capacity);
    // Once there is a second store, the list of slots that a rollback changes grows with the slots,
    // because undoing a failed level change must not allocate.
    kith_slot_list *undone = &storage->undone.slots;
    bool copied = store != &storage->live || undone->capacity > 0;
    if (!KITH_RESERVE(&storage->env->allocator, &store->slot_versions, pages) ||
        (copied && !KITH_RESERVE(&storage->env->allocator, undone,
                                 store->slots.capacity > 0 ? store->slots.capacity : 1))) {
        store->slots.capacity = capacity;
        return false;
    }
    while (store->slot_versions.count < pages)
        store->slot_versions.items[store->slot_versions.count++] = KITH_VERSION_WRITTEN;
    return true;
}

static kith_status too_many(kith_storage *storage)
{
    return KITH_FAIL(&storage->env->report, KITH_ERROR_LIMIT, NULL,
                     "more than the limit of %d entities", KITH_MAX_ENTITIES);
}

static kith_status reshape(kith_storage *storage, kith_store *store, kith_archetype *archetype,
                           int capacity, int column)
{
    if (!kith_table_reshape(&storage->env->allocator, archetype,
                            &store->tables.items[archetype->number], capacity, column))
        return KITH_OUT_OF_MEMORY(&storage->env->report);
    if (store == &storage->live) kith_archetype_bind(storage, archetype);
    return KITH_OK;
}

kith_status kith_store_reserve_row(kith_storage *storage, kith_store *store,
                                   kith_archetype *archetype)
{
    const kith_table *table = &store->tables.items[archetype->number];
    if (table->used.count < table->capacity || (table->used.holes > 0 && storage->pins == 0))
        return KITH_OK;
    if ((uint32_t)table->capacity > KITH_NUMBER_MASK) return too_many(storage);
    return reshape(storage, store, archetype, table->capacity > 0 ? table->capacity * 2 : 8,
                   KITH_COLUMN_OWNER);
}

kith_status kith_store_reserve_slot(kith_storage *storage, kith_store *store)
{
    if (store->scalars.free_slots == 0 && storage->pins == 0)
        kith_store_compact_order(storage, store);
    bool new_slot = store->scalars.free_slots == 0;
    if (store->scalars.alive >= KITH_MAX_ENTITIES ||
        (new_slot && (uint32_t)store->slots.count >= KITH_NUMBER_MASK))
        return too_many(storage);
    if (kith_store_reserve_slots(storage, store, store->slots.count + new_slot) &&
        KITH_RESERVE(&storage->env->allocator, &store->order, store->order.count + 1))
        return KITH_OK;
    return KITH_OUT_OF_MEMORY(&storage->env->report);
}

kith_status kith_store_reserve_cell(kith_storage *storage, kith_store *store,
                                    kith_archetype *archetype, int column, const void *cell)
{
    const kith_table *table = &store->tables.items[archetype->number];
    if (table->cells[column].stride > 0 ||
        kith_cell_equal(archetype->columns[column].type, cell, archetype->defaults[column]))
        return KITH_OK;
    return reshape(storage, store, archetype, table->capacity, column);
}

kith_status kith_store_put(kith_storage *storage, kith_store *store, kith_archetype *archetype,
                           int column, uint32_t row, const void *cell)
{
    KITH_ASSERT(column > KITH_COLUMN_OWNER && column < archetype->column_count);
    KITH_ASSERT(row < (uint32_t)store->tables.items[archetype->number].used.count);
    const kith_column *info = &archetype->columns[column];
    const kith_table *table = &store->tables.items[archetype->number];
    if (info->traits & KITH_HOLDS_POINTERS) {
        if (kith_cell_equal(info->type, cell, kith_cell_at(table, column, row))) return KITH_OK;
        cell = kith_cell_clone(store->heap->arena, info->type, cell);
        if (!cell) return KITH_OUT_OF_MEMORY(&storage->env->report);
    }
    KITH_TRY(kith_store_reserve_cell(storage, store, archetype, column, cell));
    if (table->cells[column].stride == 0) return KITH_OK;
    memmove(kith_cell_at(table, column, row), cell, info->size);
    kith_mark_cell(table, column, row);
    uint32_t owner = kith_owners(table)[row];
    if ((column == KITH_COLUMN_TAGS || column == KITH_COLUMN_GROUPS) && store == &storage->live &&
        !(owner & KITH_ROW_HOLE))
        kith_log_query_change(storage, owner & KITH_NUMBER_MASK);
    return KITH_OK;
}

int kith_store_search(const kith_store *store, kith_entity entity)
{
    const kith_slot_list *list = &store->order;
    // Until a slot has been freed, an entity's position equals its slot number.
    int guess = (int)kith_slot_number(entity);
    if (guess < list->count && kith_store_handle(store, list->items[guess]) == entity) return guess;
    int low = 0;
    int high = list->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (kith_store_handle(store, list->items[middle]) < entity)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
