// The fast path of spawning, which touches only the columns. It needs a class with no node and no
// spawn hook, a counted ID, and spare capacity. Everything else goes to spawn.c.
#include "core/sim/spawn.h"

#include <kith/detail/access.h>

static inline bool has_room(const kith_sim *sim, const kith_archetype *archetype,
                            const kith_table *table, int count)
{
    const kith_store *store = &sim->storage.live;
    if (sim->guard || sim->storage.mint_id || store->ids.claimed.count ||
        archetype->plain_count < 0 ||
        store->ids.counter.next > KITH_MAX_COUNTER - KITH_MAX_ENTITIES ||
        store->order.count + count > store->order.capacity ||
        store->scalars.alive + count > KITH_MAX_ENTITIES)
        return false;
    if (table->used.count + count > table->capacity &&
        (sim->storage.pins > 0 || table->used.holes < count))
        return false;
    // The general path frees dead slots, once there are enough.
    return store->scalars.free_slots >= count ||
           (store->slots.count + count <= store->slots.capacity &&
            4 * (store->order.count - store->scalars.alive) <= store->slots.count);
}

__attribute__((noinline)) static void put_defaults(const kith_archetype *archetype,
                                                   const kith_table *table, uint32_t row)
{
    for (int i = 0; i < table->stored_count; i++)
        kith_copy_cell(kith_cell_at(table, table->stored[i], row),
                       archetype->defaults[table->stored[i]],
                       table->cells[table->stored[i]].stride);
}

static inline kith_entity add(kith_sim *sim, const kith_archetype *archetype, kith_table *table,
                              uint32_t row)
{
    kith_store *store = &sim->storage.live;
    uint32_t number = kith_store_add_slot(store);
    kith_owners(table)[row] = number;
    kith_mark_cell(table, KITH_COLUMN_OWNER, row);
    return kith_store_stamp(&sim->storage, store, archetype, number, row, store->ids.counter.next++,
                            KITH_SLOT_UNSTARTED);
}

kith_entity kith_spawn_fast(kith_sim *sim, const kith_class *entity_class,
                            kith_spawn_cursor *cursor)
{
    const kith_cached_class *cached = kith_class_cache_line(sim, entity_class);
    if (KITH_UNLIKELY(cached->entity_class != entity_class)) return KITH_NONE;
    const kith_archetype *archetype = cached->archetype;
    kith_table *table = kith_live_table(&sim->storage, archetype);
    if (KITH_UNLIKELY(!has_room(sim, archetype, table, 1))) return KITH_NONE;

    uint32_t row = kith_store_take_row(table, sim->storage.pins == 0);
    *cursor =
        (kith_spawn_cursor){archetype->whole->ports, archetype->defaults + KITH_FIRST_FIELD, row};
    if (KITH_UNLIKELY(table->stored_count != archetype->plain_count))
        put_defaults(archetype, table, row);
    return add(sim, archetype, table, row);
}

static bool can_copy(const kith_archetype *archetype, const void *const *arrays, int count)
{
    for (int column = KITH_FIRST_FIELD; arrays && column < archetype->field_end; column++) {
        const kith_column *info = &archetype->columns[column];
        const void *values = arrays[column - KITH_FIRST_FIELD];
        if (!values) continue;
        if (info->role != KITH_ROLE_PLAIN || !kith_kind_is_plain(info->type->kind)) return false;
        uint32_t flaws = 0;
        for (size_t i = 0; i < (size_t)count * (size_t)info->float_count; i++)
            flaws |= kith_nonfinite_f32(((const float *)values)[i]);
        for (int i = 0; info->type->kind == KITH_KIND_F64 && i < count; i++)
            flaws |= kith_nonfinite_f64(((const double *)values)[i]);
        if (flaws >> 31) return false;
    }
    return true;
}

// Adds rows at the end, a column at a time, and returns how many there was room for.
static int append(kith_sim *sim, const kith_archetype *archetype, const void *const *arrays,
                  int first, int end, kith_entity *entities)
{
    kith_table *table = kith_live_table(&sim->storage, archetype);
    int count = table->capacity - table->used.count;
    if (count > end - first) count = end - first;
    while (count > 0 && !has_room(sim, archetype, table, count)) count /= 2;
    if (count == 0 || (table->used.holes > 0 && sim->storage.pins == 0)) return 0;

    uint32_t start = (uint32_t)table->used.count;
    table->used.count += count;
    for (int i = 0; i < table->stored_count; i++) {
        int column = table->stored[i];
        size_t size = table->cells[column].stride;
        const char *values =
            arrays && column >= KITH_FIRST_FIELD ? arrays[column - KITH_FIRST_FIELD] : NULL;
        if (values)
            memcpy(kith_cell_at(table, column, start), values + size * (size_t)first,
                   size * (size_t)count);
        for (int row = 0; !values && row < count; row++)
            kith_copy_cell(kith_cell_at(table, column, start + (uint32_t)row),
                           archetype->defaults[column], size);
    }
    for (int i = 0; i < count; i++) {
        kith_entity entity = add(sim, archetype, table, start + (uint32_t)i);
        if (entities) entities[first + i] = entity;
    }
    return count;
}

int kith_spawn_many(kith_sim *sim, const kith_class *entity_class, int count,
                    const void *const *arrays, kith_entity *entities)
{
    kith_archetype *archetype;
    if (count <= 0 || kith_archetype_of_class(sim, entity_class, &archetype) != KITH_OK) return 0;
    bool copyable = can_copy(archetype, arrays, count);
    int done = 0;
    while (done < count) {
        if (copyable) done += append(sim, archetype, arrays, done, count, entities);
        if (done == count) break;
        // The single spawn grows the table, fills a hole, or reports the error.
        const void *values[KITH_MAX_FIELDS];
        for (int i = 0; i < archetype->composition.field_count; i++) {
            const char *array = arrays ? arrays[i] : NULL;
            values[i] =
                array ? array + archetype->columns[KITH_FIRST_FIELD + i].size * (size_t)done : NULL;
        }
        kith_entity entity = kith_spawn_class(sim, entity_class, NULL, values);
        if (entity == KITH_NONE) break;
        if (entities) entities[done] = entity;
        done++;
    }
    return done;
}
