#include "core/state/hash_plan.h"

#include "core/reflect/types.h"
#include "core/storage/storage.h"

static bool is_hashed_as_raw_bytes(kith_kind kind)
{
    return kind != KITH_KIND_ENTITY && kith_kind_is_plain(kind);
}

// Writes what a number, or an empty value, adds to a hash. Returns its size, or zero for the rest.
static size_t encode_constant(const kith_column *column, const void *cell, char *bytes)
{
    _Static_assert(KITH_VALUE_NULL == 0, "null is hashed as an empty list is");
    kith_kind kind = column->type->kind;
    if (is_hashed_as_raw_bytes(kind)) {
        memcpy(bytes, cell, column->size);
        return column->size;
    }
    if (kind == KITH_KIND_ENTITY && *(const kith_entity *)cell == KITH_NONE) {
        memset(bytes, 0xff, sizeof(uint64_t));
        return sizeof(uint64_t);
    }
    memset(bytes, 0, sizeof(int32_t));
    if (kind == KITH_KIND_STR) return *kith_cell_str(cell) == '\0';
    bool empty = (kind == KITH_KIND_LIST && kith_cell_list(cell).count == 0) ||
                 (kind == KITH_KIND_ANY && ((const kith_value *)cell)->kind == KITH_VALUE_NULL);
    return empty ? sizeof(int32_t) : 0;
}

// Fills in the piece at `next`, or lengthens the constant before it. Returns the next free piece.
static kith_hash_piece *add_piece(const kith_hash_piece *first, kith_hash_piece *next,
                                  const kith_column *column, kith_column_data cells)
{
    *next = (kith_hash_piece){.data = cells.data, .stride = (uint32_t)cells.stride};
    if (cells.stride == 0)
        next->size = (uint32_t)encode_constant(column, cells.data, next->constant);
    else if (is_hashed_as_raw_bytes(column->type->kind))
        next->size = (uint32_t)column->size;
    KITH_ASSERT(next->size <= KITH_CELL_SLACK);

    if (next->size == 0) next->type = column->type;
    if (next->size == 0 || next->stride > 0) return next + 1;
    next->data = next->constant;
    if (next == first) return next + 1;
    kith_hash_piece *last = next - 1;
    if (last->data != last->constant || last->size + next->size > KITH_CELL_SLACK) return next + 1;
    memcpy(last->constant + last->size, next->constant, next->size);
    last->size += next->size;
    return next;
}

void kith_hash_plans_init(kith_hash_plans *plans, const kith_storage *storage,
                          const kith_store *store)
{
    plans->storage = storage;
    plans->store = store;
    plans->piece_count = 0;
    memset(plans->archetypes, 0, sizeof plans->archetypes);
}

const kith_hash_plan *kith_add_hash_plan(kith_hash_plans *plans, int place, int archetype)
{
    const kith_archetype *planned = plans->storage->archetypes.items[archetype];
    if (plans->archetypes[place] != 0 || planned->field_end > KITH_MAX_HASH_PIECES ||
        plans->piece_count + planned->field_end > KITH_COUNT_OF(plans->pieces))
        return NULL;

    const kith_column_data *cells = plans->store->tables.items[archetype].cells;
    kith_hash_piece *first = plans->pieces + plans->piece_count;
    kith_hash_piece *end = first;
    for (int i = KITH_COLUMN_ID; i < planned->field_end; i++)
        if (i != KITH_COLUMN_ACTIVE_PARTS)
            end = add_piece(first, end, &planned->columns[i], cells[i]);
    plans->piece_count = (int)(end - plans->pieces);
    plans->archetypes[place] = (uint16_t)(archetype + 1);
    plans->plans[place] = (kith_hash_plan){planned->names_hash, first, end};
    return &plans->plans[place];
}
