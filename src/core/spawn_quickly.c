// Spawning where nothing but the columns needs to know: a class with no node and no hook that a
// spawn runs, a minted ID, and room to spare. All else goes to spawn.c.
#include "core/spawn.h"

#include <kith/detail/access.h>

static inline bool has_room(const kith_sim *sim, const kith_layout *layout, const kith_rows *rows,
                            int count)
{
    const kith_store *store = &sim->store;
    if (sim->guard || sim->mint_id || store->ids.claimed.count || layout->plain_count < 0 ||
        store->ids.counter.next > KITH_MAX_COUNTER - KITH_MAX_ENTITIES ||
        store->order.count + count > store->order.capacity ||
        store->scalars.alive + count > KITH_MAX_ENTITIES)
        return false;
    if (rows->used.count + count > rows->capacity && (sim->depth > 0 || rows->used.holes < count))
        return false;
    // The general path frees dead slots, once there are enough.
    return store->scalars.free_slots >= count ||
           (store->slots.count + count <= store->slots.capacity &&
            4 * (store->order.count - store->scalars.alive) <= store->slots.count);
}

__attribute__((noinline)) static void put_defaults(const kith_layout *layout, const kith_rows *rows,
                                                   uint32_t row)
{
    for (int i = 0; i < rows->stored_count; i++)
        kith_copy_cell(kith_cell_at(rows, rows->stored[i], row), layout->defaults[rows->stored[i]],
                       rows->cells[rows->stored[i]].stride);
}

static inline kith_entity add(kith_sim *sim, const kith_layout *layout, kith_rows *rows,
                              uint32_t row)
{
    kith_store *store = &sim->store;
    uint32_t number = kith_store_add_slot(store);
    kith_owners(rows)[row] = number;
    return kith_store_stamp(sim, store, layout, number, row, store->ids.counter.next++,
                            KITH_SLOT_UNSTARTED);
}

kith_entity kith_spawn_quickly(kith_sim *sim, const kith_class *entity_class,
                               kith_newcomer *newcomer)
{
    const kith_cached_class *cached = kith_class_cache_line(sim, entity_class);
    if (KITH_UNLIKELY(cached->entity_class != entity_class)) return KITH_NONE;
    const kith_layout *layout = cached->layout;
    kith_rows *rows = kith_live_rows(sim, layout);
    if (KITH_UNLIKELY(!has_room(sim, layout, rows, 1))) return KITH_NONE;

    uint32_t row = kith_store_take_row(rows, sim->depth == 0);
    *newcomer = (kith_newcomer){layout->whole->ports, layout->defaults + KITH_FIRST_FIELD, row};
    if (KITH_UNLIKELY(rows->stored_count != layout->plain_count)) put_defaults(layout, rows, row);
    return add(sim, layout, rows, row);
}

static bool can_copy(const kith_layout *layout, const void *const *arrays, int count)
{
    for (int column = KITH_FIRST_FIELD; arrays && column < layout->field_end; column++) {
        const kith_column *shape = &layout->columns[column];
        const void *values = arrays[column - KITH_FIRST_FIELD];
        if (!values) continue;
        if (shape->role != KITH_ROLE_PLAIN || !kith_kind_is_plain(shape->type->kind)) return false;
        uint32_t flaws = 0;
        for (size_t i = 0; i < (size_t)count * (size_t)shape->float_count; i++)
            flaws |= kith_flaw_of_f32(((const float *)values)[i]);
        for (int i = 0; shape->type->kind == KITH_KIND_F64 && i < count; i++)
            flaws |= kith_flaw_of_f64(((const double *)values)[i]);
        if (flaws >> 31) return false;
    }
    return true;
}

// Adds rows at the end, a column at a time, and returns how many there was room for.
static int append(kith_sim *sim, const kith_layout *layout, const void *const *arrays, int first,
                  int end, kith_entity *entities)
{
    kith_rows *rows = kith_live_rows(sim, layout);
    int count = rows->capacity - rows->used.count;
    if (count > end - first) count = end - first;
    while (count > 0 && !has_room(sim, layout, rows, count)) count /= 2;
    if (count == 0 || (rows->used.holes > 0 && sim->depth == 0)) return 0;

    uint32_t start = (uint32_t)rows->used.count;
    rows->used.count += count;
    for (int i = 0; i < rows->stored_count; i++) {
        int column = rows->stored[i];
        size_t size = rows->cells[column].stride;
        const char *values =
            arrays && column >= KITH_FIRST_FIELD ? arrays[column - KITH_FIRST_FIELD] : NULL;
        if (values)
            memcpy(kith_cell_at(rows, column, start), values + size * (size_t)first,
                   size * (size_t)count);
        for (int row = 0; !values && row < count; row++)
            kith_copy_cell(kith_cell_at(rows, column, start + (uint32_t)row),
                           layout->defaults[column], size);
    }
    for (int i = 0; i < count; i++) {
        kith_entity entity = add(sim, layout, rows, start + (uint32_t)i);
        if (entities) entities[first + i] = entity;
    }
    return count;
}

int kith_spawn_many(kith_sim *sim, const kith_class *entity_class, int count,
                    const void *const *arrays, kith_entity *entities)
{
    kith_layout *layout;
    if (count <= 0 || kith_layout_of_class(sim, entity_class, &layout) != KITH_OK) return 0;
    bool copyable = can_copy(layout, arrays, count);
    int done = 0;
    while (done < count) {
        if (copyable) done += append(sim, layout, arrays, done, count, entities);
        if (done == count) break;
        // One at a time makes room, fills a hole, or says what is wrong.
        const void *values[KITH_MAX_FIELDS];
        for (int i = 0; i < layout->composition.field_count; i++) {
            const char *array = arrays ? arrays[i] : NULL;
            values[i] =
                array ? array + layout->columns[KITH_FIRST_FIELD + i].size * (size_t)done : NULL;
        }
        kith_entity entity = kith_spawn_class(sim, entity_class, NULL, values);
        if (entity == KITH_NONE) break;
        if (entities) entities[done] = entity;
        done++;
    }
    return done;
}
