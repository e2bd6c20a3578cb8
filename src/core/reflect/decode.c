#include "core/base/text.h"
#include "core/reflect/convert.h"
#include "core/reflect/validate.h"
#include "core/reflect/value_reader.h"

static kith_status decode_entity(const kith_converter *converter, const kith_path *path,
                                 const kith_value *value, kith_entity *entity)
{
    *entity = KITH_NONE;
    if (value->kind == KITH_VALUE_NULL) return KITH_OK;
    if (value->kind != KITH_VALUE_STRING)
        return KITH_WRONG_TYPE(path, value, "an entity's ID or null");
    const char *id = value->as.string;
    if (!id || !*id || kith_streq(id, "none")) return KITH_OK;
    if (converter->resolve)
        return converter->resolve(converter->user, path, id, value->origin, entity);
    return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin,
                        "no entity can be named here, so \"%s\" must be null", id);
}

static kith_status decode_list(const kith_converter *converter, const kith_path *path,
                               const kith_type *element, const kith_value *value, void *cell)
{
    KITH_TRY(kith_expect_list(path, value));
    kith_list list = {.count = value->count};
    if (list.count > 0) {
        char *items = kith_arena_allocate(converter->arena, (size_t)list.count * element->size);
        if (!items) return KITH_OUT_OF_MEMORY(path->report);
        for (int i = 0; i < list.count; i++) {
            kith_path inner = kith_path_index(path, i);
            KITH_TRY(kith_decode(converter, &inner, element, &value->as.items[i],
                                 items + (size_t)i * element->size));
        }
        list.items = items;
    }
    memcpy(cell, &list, sizeof list);
    return KITH_OK;
}

static kith_status decode_record(const kith_converter *converter, const kith_path *path,
                                 const kith_type *type, const kith_value *value, void *cell)
{
    const char **names = KITH_NEW(converter->arena, const char *, type->member_count);
    if (!names) return KITH_OUT_OF_MEMORY(path->report);
    for (int i = 0; i < type->member_count; i++) names[i] = type->members[i].name;
    KITH_TRY(kith_expect_key_list(path, value, (kith_str_list){names, type->member_count}));

    kith_cell_default(type, cell);
    for (int i = 0; i < type->member_count; i++) {
        const kith_field *member = &type->members[i];
        const kith_value *part = kith_value_find(value, member->name);
        if (!part) continue;
        kith_path inner = kith_path_key(path, member->name);
        KITH_TRY(kith_decode(converter, &inner, member->type, part, (char *)cell + member->offset));
    }
    return KITH_OK;
}

static kith_status decode_i32(const kith_path *path, const kith_value *value, int32_t *cell)
{
    int64_t integer;
    KITH_TRY(kith_read_integer(path, value, INT32_MIN, INT32_MAX, &integer));
    *cell = (int32_t)integer;
    return KITH_OK;
}

static kith_status decode_choice(const kith_path *path, const kith_type *type,
                                 const kith_value *value, void *cell)
{
    int index;
    KITH_TRY(kith_read_choice(path, value, type->choices, type->choice_count, &index));
    int32_t choice = index;
    memcpy(cell, &choice, sizeof choice);
    return KITH_OK;
}

kith_status kith_decode(const kith_converter *converter, const kith_path *path,
                        const kith_type *type, const kith_value *value, void *cell)
{
    switch (type->kind) {
    case KITH_KIND_BOOL: return kith_read_bool(path, value, cell);
    case KITH_KIND_I32: return decode_i32(path, value, cell);
    case KITH_KIND_I64: return kith_read_integer(path, value, INT64_MIN, INT64_MAX, cell);
    case KITH_KIND_F32: return kith_read_f32(path, value, cell);
    case KITH_KIND_F64: return kith_read_f64(path, value, cell);
    case KITH_KIND_STR: return kith_read_str(path, value, cell);
    case KITH_KIND_ENTITY: return decode_entity(converter, path, value, cell);
    case KITH_KIND_ENUM: return decode_choice(path, type, value, cell);
    case KITH_KIND_RECORD: return decode_record(converter, path, type, value, cell);
    case KITH_KIND_LIST: return decode_list(converter, path, type->element, value, cell);
    case KITH_KIND_ANY:
        KITH_TRY(kith_validate_value(path, value));
        memcpy(cell, value, sizeof *value);
        return KITH_OK;
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT:
        return kith_read_floats(path, value, kith_axis_names, kith_vector_length(type->kind), cell);
    }
    KITH_UNREACHABLE();
}
