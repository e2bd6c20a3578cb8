// Checks every rule that ties a store's parts together. Checked builds run it after each step,
// rollback and load, so that a broken rule shows where it was broken.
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

static uint64_t structure_checksum(const kith_store *store)
{
    uint64_t sum =
        kith_hash_bytes(store->slots.items, sizeof(kith_slot) * (size_t)store->slots.count, 0);
    sum = kith_hash_bytes(store->order.items, sizeof(uint32_t) * (size_t)store->order.count, sum);
    for (int i = 0; i < store->tables.count; i++) {
        const kith_table *table = &store->tables.items[i];
        if (table->used.count > 0)
            sum = kith_hash_bytes(kith_owners(table), sizeof(uint32_t) * (size_t)table->used.count,
                                  sum);
    }
    return sum;
}

void kith_stamp_structure(kith_storage *storage)
{
    kith_store *store = &storage->live;
    if (store->structure != 0) {
        KITH_ASSERT(store->structure_checksum == structure_checksum(store));
        return;
    }
    store->structure = ++storage->last_structure;
    if (KITH_CHECKING) store->structure_checksum = structure_checksum(store);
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

// A cache that is up to date lists every entity that passes, in order.
static const char *check_query_cache(const kith_storage *storage, const kith_query_cache *cache)
{
    const kith_store *store = &storage->live;
    if (cache->epoch != storage->order_epoch) return NULL;
    REQUIRE(cache->covered <= store->order.count);
    int listed = 0;
    for (int i = 0; i < cache->covered; i++) {
        const kith_slot *slot = &store->slots.items[store->order.items[i]];
        if (listed < cache->own.count && cache->own.items[listed] == store->order.items[i])
            listed++;
        else
            REQUIRE((slot->flags & KITH_SLOT_DEAD) ||
                    !kith_filter_passes(cache->filter, storage->archetypes.items[slot->archetype]));
    }
    REQUIRE(listed == cache->own.count);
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
    for (const kith_query_cache *cache = storage->query_caches; cache; cache = cache->next)
        REQUIRE_VALID(check_query_cache(storage, cache));
    REQUIRE(!KITH_CHECKING || store->structure == 0 ||
            store->structure_checksum == structure_checksum(store));
    return NULL;
}
