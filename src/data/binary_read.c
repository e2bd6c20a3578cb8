#include "data/binary_read.h"

#include "core/types.h"

// Beside its identity: "id", "started", "groups" and "state".
enum { OWN_ENTITY_KEYS = 4 };

typedef struct value_reader {
    kith_outline *outline;
    kith_taker *taker;
    const char **ids; // in insertion order
} value_reader;

static kith_value take_cell(value_reader *reader, const kith_type *type);

static kith_value take_vector(kith_taker *taker, int length)
{
    kith_map_builder map = {.members = kith_take_room(taker, (size_t)length, sizeof(kith_member))};
    for (int i = 0; map.members && i < length; i++)
        *kith_map_add(&map, kith_axis_names[i]) = kith_take_real(taker, KITH_VALUE_F32);
    return kith_map_end(&map);
}

static kith_value take_record(value_reader *reader, const kith_type *type)
{
    kith_taker *taker = reader->taker;
    if (type->member_count == 0) kith_take_number(taker);
    kith_map_builder map = {
        .members = kith_take_room(taker, (size_t)type->member_count, sizeof(kith_member))};
    for (int i = 0; map.members && i < type->member_count; i++)
        *kith_map_add(&map, type->members[i].name) = take_cell(reader, type->members[i].type);
    return kith_map_end(&map);
}

static kith_value take_list(value_reader *reader, const kith_type *element)
{
    kith_taker *taker = reader->taker;
    int count = kith_take_count(taker, 1);
    kith_value *items = kith_take_room(taker, (size_t)count, sizeof *items);
    for (int i = 0; items && i < count && taker->status == KITH_OK; i++)
        items[i] = take_cell(reader, element);
    return kith_value_list(items, items ? count : 0);
}

static kith_value take_integer(kith_taker *taker, kith_kind kind)
{
    int32_t narrow;
    int64_t wide;
    if (kind == KITH_KIND_I64) {
        kith_take_bytes(taker, &wide, sizeof wide);
        return kith_value_integer(wide);
    }
    kith_take_bytes(taker, &narrow, sizeof narrow);
    return kith_value_integer(narrow);
}

static kith_value take_cell(value_reader *reader, const kith_type *type)
{
    kith_taker *taker = reader->taker;
    switch (type->kind) {
    case KITH_KIND_BOOL: return kith_value_bool(kith_take_bool(taker));
    case KITH_KIND_I32:
    case KITH_KIND_I64: return take_integer(taker, type->kind);
    case KITH_KIND_F32: return kith_take_real(taker, KITH_VALUE_F32);
    case KITH_KIND_F64: return kith_take_real(taker, KITH_VALUE_F64);
    case KITH_KIND_STR: return kith_value_string(kith_take_text(taker));
    case KITH_KIND_ANY: return kith_take_value(taker);
    case KITH_KIND_RECORD: return take_record(reader, type);
    case KITH_KIND_LIST: return take_list(reader, type->element);
    case KITH_KIND_ENUM: return kith_value_string(type->choices[kith_take_choice(taker, type)]);
    case KITH_KIND_ENTITY: {
        int ordinal = kith_take_ordinal(taker, reader->outline->entity_count);
        return ordinal > 0 ? kith_value_string(reader->ids[ordinal - 1]) : kith_value_null();
    }
    default: return take_vector(taker, kith_vector_length(type->kind));
    }
}

// A column that is not planes is used up as its rows are read, which they are in order.
static kith_value take_row(value_reader *reader, const kith_outline_walk *walk, int number)
{
    kith_outline_layout *layout = &reader->outline->layouts[walk->layout];
    kith_outline_column *column = &layout->columns[number];
    kith_taker *taker = reader->taker;
    if (taker->status != KITH_OK) return kith_value_null();
    kith_outline_enter(reader->outline, layout, column);

    size_t size = kith_planar_size(column->type->kind);
    uint8_t bytes[sizeof(kith_quat)];
    for (size_t i = 0; i < size; i++)
        bytes[i] = column->cells.at[i * (size_t)layout->row_count + (size_t)walk->row];
    if (size > 0) taker->rest = (kith_span){bytes, bytes + size};
    kith_value value = take_cell(reader, column->type);
    if (size == 0) column->cells = taker->rest;
    if (size == 0 && walk->row == layout->row_count - 1) kith_take_end(taker);
    taker->rest = column->cells;
    return value;
}

static kith_value take_state(value_reader *reader, const kith_outline_walk *walk)
{
    const kith_outline_layout *layout = &reader->outline->layouts[walk->layout];
    kith_value undeclared = take_row(reader, walk, KITH_SAVED_UNDECLARED);
    if (undeclared.kind != KITH_VALUE_NULL && undeclared.kind != KITH_VALUE_MAP)
        kith_take_flaw(reader->taker, "the undeclared fields are not a map");
    int count = layout->column_count - KITH_SAVED_FIRST_FIELD + undeclared.count;
    kith_map_builder map = {.members =
                                kith_take_room(reader->taker, (size_t)count, sizeof(kith_member))};
    if (!map.members) return kith_value_null();

    for (int i = KITH_SAVED_FIRST_FIELD; i < layout->column_count; i++) {
        kith_value value = take_row(reader, walk, i);
        if (!layout->columns[i].omits_empty || value.kind != KITH_VALUE_STRING || *value.as.string)
            *kith_map_add(&map, layout->columns[i].name) = value;
    }
    for (int i = 0; i < undeclared.count; i++) map.members[map.count++] = undeclared.as.members[i];
    return kith_map_end(&map);
}

static kith_value take_entity(value_reader *reader, const kith_outline_walk *walk, const char *id)
{
    const kith_value *identity = &reader->outline->layouts[walk->layout].identity;
    kith_map_builder map = {.members = kith_take_room(reader->taker,
                                                      OWN_ENTITY_KEYS + (size_t)identity->count,
                                                      sizeof(kith_member))};
    if (!map.members) return kith_value_null();
    *kith_map_add(&map, "id") = kith_value_string(id);
    for (int i = 0; i < identity->count; i++) map.members[map.count++] = identity->as.members[i];
    if (!walk->started) *kith_map_add(&map, "started") = kith_value_bool(false);
    kith_value groups = take_row(reader, walk, KITH_SAVED_GROUPS);
    if (groups.count > 0) *kith_map_add(&map, "groups") = groups;
    *kith_map_add(&map, "state") = take_state(reader, walk);
    return kith_map_end(&map);
}

// All of them first, because state refers forward.
static kith_status take_ids(value_reader *reader)
{
    kith_outline_walk walk;
    KITH_TRY(kith_outline_begin_walk(reader->outline, &walk));
    for (int i = 0; i < reader->outline->entity_count && kith_outline_next(&walk); i++) {
        reader->ids[i] = kith_arena_string(reader->taker->arena, kith_outline_id(&walk).text);
        if (!reader->ids[i]) return KITH_OUT_OF_MEMORY(reader->taker->report);
    }
    return kith_take_end(reader->taker);
}

kith_status kith_binary_read_entities(kith_outline *outline)
{
    kith_taker *taker = &outline->taker;
    size_t count = (size_t)outline->entity_count;
    value_reader reader = {outline, taker, kith_take_room(taker, count, sizeof(const char *))};
    kith_value *entities = kith_take_room(taker, count, sizeof *entities);
    KITH_TRY(taker->status);
    KITH_TRY(take_ids(&reader));

    kith_outline_walk walk;
    KITH_TRY(kith_outline_begin_walk(outline, &walk));
    for (size_t i = 0; i < count && kith_outline_next(&walk); i++) {
        kith_span rest = taker->rest;
        entities[i] = take_entity(&reader, &walk, reader.ids[i]);
        KITH_TRY(taker->status);
        taker->rest = rest;
    }
    *outline->entity_list = kith_value_list(entities, outline->entity_count);
    return taker->status;
}
