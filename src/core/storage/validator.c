// Checks a store's invariants. Checked builds run this after each step, rollback and load, so that
// a bug shows close to its cause.
#include "core/reflect/cell.h"
#include "core/storage/storage.h"

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) return #condition;                                                       \
    } while (0)

#define REQUIRE_VALID(call)                                                                        \
    do {                                                                                           \
        const char *found_problem = (call);                                                        \
        if (found_problem) return found_problem;                                                   \
    } while (0)

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return size == 0 || memcmp(a, b, size) == 0;
}

static const char *compare_tables(const kith_archetype *archetype, const kith_table *a,
                                  const kith_table *b)
{
    REQUIRE(same_bytes(&a->used, &b->used, sizeof a->used));
    for (int i = 0; a->used.count > 0 && i < archetype->column_count; i++) {
        if (!kith_column_is_state(archetype, i)) continue;
        size_t size = archetype->columns[i].size;
        bool every_write_was_marked = true;
        if (a->cells[i].stride == b->cells[i].stride)
            every_write_was_marked = same_bytes(a->cells[i].data, b->cells[i].data,
                                                a->cells[i].stride * (size_t)a->used.count);
        else
            for (uint32_t row = 0; row < (uint32_t)a->used.count; row++)
                every_write_was_marked &=
                    same_bytes(kith_cell_at(a, i, row), kith_cell_at(b, i, row), size);
        REQUIRE(every_write_was_marked);
    }
    return NULL;
}

static const char *compare_timers(const kith_timer_queue *a, const kith_timer_queue *b)
{
    REQUIRE(a->pool.count == b->pool.count && a->heap.count == b->heap.count);
    size_t count = (size_t)a->pool.count;
    REQUIRE(same_bytes(a->pool.items, b->pool.items, count * sizeof *a->pool.items));
    REQUIRE(same_bytes(a->heap.items, b->heap.items, count * sizeof(int)));
    REQUIRE(same_bytes(a->buckets.items, b->buckets.items, count * sizeof(int)));
    return NULL;
}

const char *kith_compare_stores(const kith_storage *storage, const kith_store *a,
                                const kith_store *b)
{
    REQUIRE(a->slots.count == b->slots.count && a->order.count == b->order.count);
    REQUIRE(same_bytes(a->slots.items, b->slots.items, sizeof(kith_slot) * (size_t)a->slots.count));
    REQUIRE(same_bytes(a->order.items, b->order.items, sizeof(uint32_t) * (size_t)a->order.count));
    REQUIRE(a->ids.given.size == b->ids.given.size && a->ids.claimed.count == b->ids.claimed.count);
    REQUIRE(same_bytes(a->ids.given.data, b->ids.given.data, a->ids.given.size));
    for (int i = 0; i < a->tables.count && i < b->tables.count; i++)
        REQUIRE_VALID(
            compare_tables(storage->archetypes.items[i], &a->tables.items[i], &b->tables.items[i]));
    return compare_timers(&a->timers, &b->timers);
}

static const char *check_entity(const kith_storage *storage, uint32_t number)
{
    const kith_store *store = &storage->live;
    const kith_slot *slot = &store->slots.items[number];
    REQUIRE(!(slot->flags & ~KITH_SLOT_UNSTARTED));
    REQUIRE(!(slot->flags & KITH_SLOT_UNSTARTED) ||
            kith_store_handle(store, number) >= store->scalars.unstarted_from);
    REQUIRE(slot->archetype < store->tables.count);
    const kith_table *table = &store->tables.items[slot->archetype];
    REQUIRE(kith_slot_row(slot) < (uint32_t)table->used.count);
    uint32_t owner = kith_owners(table)[kith_slot_row(slot)];
    bool enabled = *(const bool *)kith_store_cell(store, slot, KITH_COLUMN_ENABLED);
    REQUIRE(owner == (number | (enabled ? 0 : KITH_ROW_DISABLED)));
    return NULL;
}

static const char *check_slots(const kith_storage *storage)
{
    const kith_store *store = &storage->live;
    REQUIRE(store->order.count + store->scalars.free_slots == store->slots.count);
    int alive = 0;
    kith_entity previous = KITH_NONE;
    for (int i = 0; i < store->order.count; i++) {
        uint32_t number = store->order.items[i];
        REQUIRE(number < (uint32_t)store->slots.count);
        kith_entity handle = kith_store_handle(store, number);
        REQUIRE(handle > previous && handle >= storage->first_handle &&
                handle < storage->next_handle);
        previous = handle;
        if (store->slots.items[number].flags == KITH_SLOT_DEAD) continue;
        REQUIRE_VALID(check_entity(storage, number));
        alive++;
    }
    REQUIRE(alive == store->scalars.alive);

    uint32_t free_slot = store->scalars.first_free_slot;
    for (int i = 0; i < store->scalars.free_slots; i++) {
        REQUIRE(free_slot < (uint32_t)store->slots.count);
        REQUIRE(store->slots.items[free_slot].flags == KITH_SLOT_DEAD);
        free_slot = kith_slot_row(&store->slots.items[free_slot]);
    }
    return NULL;
}

static const char *check_rows(const kith_store *store, const kith_archetype *archetype)
{
    const kith_table *table = &store->tables.items[archetype->number];
    const uint32_t *owners = kith_owners(table);
    REQUIRE(table->used.count <= table->capacity);
    int holes = 0, disabled = 0;
    for (uint32_t row = 0; row < (uint32_t)table->used.count; row++) {
        if (owners[row] & KITH_ROW_HOLE) {
            holes++;
            continue;
        }
        disabled += (owners[row] & KITH_ROW_DISABLED) != 0;
        REQUIRE((owners[row] & KITH_NUMBER_MASK) < (uint32_t)store->slots.count);
        const kith_slot *slot = &store->slots.items[owners[row] & KITH_NUMBER_MASK];
        REQUIRE(!(slot->flags & KITH_SLOT_DEAD));
        REQUIRE(slot->archetype == archetype->number && kith_slot_row(slot) == row);
    }
    REQUIRE(holes == table->used.holes && disabled == table->used.disabled);

    // A chain that loops would visit some hole twice, and its rows' sum would then be off.
    uint64_t sum = 0;
    for (uint32_t row = 0; holes > 0 && row < (uint32_t)table->used.count; row++)
        sum += owners[row] & KITH_ROW_HOLE ? row : 0;
    for (uint32_t hole = (uint32_t)table->used.first_hole; holes-- > 0;
         hole = owners[hole] & KITH_NUMBER_MASK) {
        REQUIRE(hole < (uint32_t)table->used.count && (owners[hole] & KITH_ROW_HOLE));
        sum -= hole;
    }
    REQUIRE(sum == 0);
    return NULL;
}

static const char *check_ports(const kith_binding *binding, const kith_table *table)
{
    for (int i = 0; i < binding->field_count; i++) {
        const kith_column_data *cells = &table->cells[binding->columns[i]];
        const kith_port *port = &binding->ports[i];
        REQUIRE(!port->read || (port->read == cells->data && cells->stride > 0));
        REQUIRE(!port->write || (port->write == cells->data && cells->stride > 0));
        REQUIRE(binding->guarded->ports[i].read == port->read && !binding->guarded->ports[i].write);
    }
    return NULL;
}

// Another heap may be reused at any time, so no live cell may point into one.
static const char *check_columns(const kith_storage *storage, const kith_archetype *archetype)
{
    const kith_table *table = kith_live_table(storage, archetype);
    for (int i = 0; i < archetype->column_count; i++) {
        const kith_column *column = &archetype->columns[i];
        if (table->cells[i].stride == 0) {
            REQUIRE(column->lazy && table->cells[i].data == archetype->defaults[i]);
            continue;
        }
        REQUIRE(table->cells[i].stride == column->size);
        if (!(column->traits & KITH_HOLDS_POINTERS)) continue;
        for (const kith_heap *heap = storage->heaps; heap; heap = heap->next)
            for (uint32_t row = 0; heap != storage->live.heap && row < (uint32_t)table->used.count;
                 row++)
                REQUIRE(
                    (kith_owners(table)[row] & KITH_ROW_HOLE) ||
                    !kith_cell_points_into(heap->arena, column->type, kith_cell_at(table, i, row)));
    }
    return NULL;
}

// The list has every entity that it covers, in order and at its row, and no other.
static const char *check_update_list(const kith_storage *storage)
{
    const kith_store *store = &storage->live;
    const kith_update_list *list = &storage->updates;
    int listed = 0;
    if (list->stale) return NULL;
    int place = 0;
    for (int i = 0, end = kith_store_search(store, list->covered); i < end; i++) {
        const kith_slot *slot = &store->slots.items[store->order.items[i]];
        if ((slot->flags & KITH_SLOT_DEAD) ||
            !kith_archetype_updates(storage->archetypes.items[slot->archetype]))
            continue;
        while (place < list->rows.count && list->rows.items[place] == KITH_ROW_SKIPPED) place++;
        REQUIRE(place < list->rows.count && list->rows.items[place] == kith_slot_row(slot));
        REQUIRE(list->archetypes.items[place] == slot->archetype);
        REQUIRE(!list->has_places ||
                list->place_of_slot.items[store->order.items[i]] == (uint32_t)place);
        place++;
        listed++;
    }
    REQUIRE(listed + list->despawned == list->rows.count);
    return NULL;
}

const char *kith_validate_storage(const kith_storage *storage)
{
    const kith_store *store = &storage->live;
    REQUIRE(storage->pins == 0);
    REQUIRE(store->heap && store->heap->users > 0);
    REQUIRE(store->tables.count == storage->archetypes.count);
    REQUIRE_VALID(check_slots(storage));
    for (int i = 0; i < storage->archetypes.count; i++) {
        const kith_archetype *archetype = storage->archetypes.items[i];
        const kith_table *table = &store->tables.items[i];
        REQUIRE(archetype->owners == kith_owners(table) &&
                archetype->plan.owners == archetype->owners);
        REQUIRE_VALID(check_rows(store, archetype));
        REQUIRE_VALID(check_columns(storage, archetype));
        REQUIRE_VALID(check_ports(archetype->whole, table));
        for (int j = 0; j < archetype->part_count; j++)
            REQUIRE_VALID(check_ports(archetype->parts[j].binding, table));
    }
    for (int i = 0; i < storage->queries.caches.count; i++)
        REQUIRE(storage->queries.caches.items[i]->covered <= store->order.count);
    return check_update_list(storage);
}
