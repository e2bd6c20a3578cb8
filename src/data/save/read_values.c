#include "data/save/read_values.h"

#include "core/reflect/types.h"

// Beside its identity: "id", "started", "groups" and "state".
enum { OWN_ENTITY_KEYS = 4 };

typedef struct value_reader {
    kith_directory *directory;
    kith_save_reader *reader;
    const char **ids; // in insertion order
} value_reader;

static kith_value take_cell(value_reader *values, const kith_type *type);

static kith_value take_vector(kith_save_reader *reader, int length)
{
    kith_map_builder map = {.members =
                                kith_take_alloc(reader, (size_t)length, sizeof(kith_member))};
    for (int i = 0; map.members && i < length; i++)
        *kith_map_add(&map, kith_axis_names[i]) = kith_take_real(reader, KITH_VALUE_F32);
    return kith_map_end(&map);
}

static kith_value take_record(value_reader *values, const kith_type *type)
{
    kith_save_reader *reader = values->reader;
    if (type->member_count == 0) kith_take_number(reader);
    kith_map_builder map = {
        .members = kith_take_alloc(reader, (size_t)type->member_count, sizeof(kith_member))};
    for (int i = 0; map.members && i < type->member_count; i++)
        *kith_map_add(&map, type->members[i].name) = take_cell(values, type->members[i].type);
    return kith_map_end(&map);
}

static kith_value take_list(value_reader *values, const kith_type *element)
{
    kith_save_reader *reader = values->reader;
    int count = kith_take_count(reader, 1);
    kith_value *items = kith_take_alloc(reader, (size_t)count, sizeof *items);
    for (int i = 0; items && i < count && reader->status == KITH_OK; i++)
        items[i] = take_cell(values, element);
    return kith_value_list(items, items ? count : 0);
}

static kith_value take_integer(kith_save_reader *reader, kith_kind kind)
{
    int32_t narrow;
    int64_t wide;
    if (kind == KITH_KIND_I64) {
        kith_take_bytes(reader, &wide, sizeof wide);
        return kith_value_integer(wide);
    }
    kith_take_bytes(reader, &narrow, sizeof narrow);
    return kith_value_integer(narrow);
}

static kith_value take_cell(value_reader *values, const kith_type *type)
{
    kith_save_reader *reader = values->reader;
    switch (type->kind) {
    case KITH_KIND_BOOL: return kith_value_bool(kith_take_bool(reader));
    case KITH_KIND_I32:
    case KITH_KIND_I64: return take_integer(reader, type->kind);
    case KITH_KIND_F32: return kith_take_real(reader, KITH_VALUE_F32);
    case KITH_KIND_F64: return kith_take_real(reader, KITH_VALUE_F64);
    case KITH_KIND_STR: return kith_value_string(kith_take_text(reader));
    case KITH_KIND_ANY: return kith_take_value(reader);
    case KITH_KIND_RECORD: return take_record(values, type);
    case KITH_KIND_LIST: return take_list(values, type->element);
    case KITH_KIND_ENUM: return kith_value_string(type->choices[kith_take_choice(reader, type)]);
    case KITH_KIND_ENTITY: {
        int ordinal = kith_take_ordinal(reader, values->directory->entity_count);
        return ordinal > 0 ? kith_value_string(values->ids[ordinal - 1]) : kith_value_null();
    }
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT: return take_vector(reader, kith_vector_length(type->kind));
    }
    KITH_UNREACHABLE();
}

// A column that is not stored as planes is consumed row by row, so rows must be read in order.
static kith_value take_row(value_reader *values, const kith_directory_walk *walk, int number)
{
    kith_directory_archetype *archetype = &values->directory->archetypes[walk->archetype];
    kith_directory_column *column = &archetype->columns[number];
    kith_save_reader *reader = values->reader;
    if (reader->status != KITH_OK) return kith_value_null();
    kith_directory_enter(values->directory, archetype, column);

    size_t size = kith_planar_size(column->type->kind);
    uint8_t bytes[sizeof(kith_quat)];
    for (size_t i = 0; i < size; i++)
        bytes[i] = column->cells.at[i * (size_t)archetype->row_count + (size_t)walk->row];
    if (size > 0) reader->rest = kith_make_reader(bytes, size);
    kith_value value = take_cell(values, column->type);
    if (size == 0) column->cells = reader->rest;
    if (size == 0 && walk->row == archetype->row_count - 1) kith_take_end(reader);
    reader->rest = column->cells;
    return value;
}

static kith_value take_state(value_reader *values, const kith_directory_walk *walk)
{
    const kith_directory_archetype *archetype = &values->directory->archetypes[walk->archetype];
    kith_value undeclared = take_row(values, walk, KITH_SAVED_UNDECLARED);
    if (undeclared.kind != KITH_VALUE_NULL && undeclared.kind != KITH_VALUE_MAP)
        kith_take_fail(values->reader, "the undeclared fields are not a map");
    int count = archetype->column_count - KITH_SAVED_FIRST_FIELD + undeclared.count;
    kith_map_builder map = {
        .members = kith_take_alloc(values->reader, (size_t)count, sizeof(kith_member))};
    if (!map.members) return kith_value_null();

    for (int i = KITH_SAVED_FIRST_FIELD; i < archetype->column_count; i++) {
        kith_value value = take_row(values, walk, i);
        if (!archetype->columns[i].omits_empty || value.kind != KITH_VALUE_STRING ||
            *value.as.string)
            *kith_map_add(&map, archetype->columns[i].name) = value;
    }
    for (int i = 0; i < undeclared.count; i++) map.members[map.count++] = undeclared.as.members[i];
    return kith_map_end(&map);
}

static kith_value take_entity(value_reader *values, const kith_directory_walk *walk, const char *id)
{
    const kith_value *identity = &values->directory->archetypes[walk->archetype].identity;
    kith_map_builder map = {.members = kith_take_alloc(values->reader,
                                                       OWN_ENTITY_KEYS + (size_t)identity->count,
                                                       sizeof(kith_member))};
    if (!map.members) return kith_value_null();
    *kith_map_add(&map, "id") = kith_value_string(id);
    for (int i = 0; i < identity->count; i++) map.members[map.count++] = identity->as.members[i];
    if (!walk->started) *kith_map_add(&map, "started") = kith_value_bool(false);
    kith_value groups = take_row(values, walk, KITH_SAVED_GROUPS);
    if (groups.count > 0) *kith_map_add(&map, "groups") = groups;
    *kith_map_add(&map, "state") = take_state(values, walk);
    return kith_map_end(&map);
}

// Reads all IDs first, because state can refer forward.
static kith_status take_ids(value_reader *values)
{
    kith_directory_walk walk;
    KITH_TRY(kith_directory_begin_walk(values->directory, &walk));
    for (int i = 0; i < values->directory->entity_count && kith_directory_next(&walk); i++) {
        values->ids[i] = kith_arena_string(values->reader->arena, kith_directory_id(&walk).text);
        if (!values->ids[i]) return KITH_OUT_OF_MEMORY(values->reader->report);
    }
    return kith_take_end(values->reader);
}

kith_status kith_binary_read_entities(kith_directory *directory)
{
    kith_save_reader *reader = &directory->reader;
    size_t count = (size_t)directory->entity_count;
    value_reader values = {directory, reader, kith_take_alloc(reader, count, sizeof(const char *))};
    kith_value *entities = kith_take_alloc(reader, count, sizeof *entities);
    KITH_TRY(reader->status);
    KITH_TRY(take_ids(&values));

    kith_directory_walk walk;
    KITH_TRY(kith_directory_begin_walk(directory, &walk));
    for (size_t i = 0; i < count && kith_directory_next(&walk); i++) {
        kith_reader rest = reader->rest;
        entities[i] = take_entity(&values, &walk, values.ids[i]);
        KITH_TRY(reader->status);
        reader->rest = rest;
    }
    *directory->entity_list = kith_value_list(entities, directory->entity_count);
    return reader->status;
}
