#include "core/reflect/convert.h"

static bool encode_string(kith_arena *arena, const char *text, kith_value *value)
{
    const char *copy = kith_arena_string(arena, text);
    *value = kith_value_string(copy);
    return copy != NULL;
}

static bool encode_entity(const kith_converter *converter, kith_entity entity, kith_value *value)
{
    *value = kith_value_null();
    if (entity == KITH_NONE || !converter->identify) return true;
    kith_id id = converter->identify(converter->user, entity);
    return !id.text[0] || encode_string(converter->arena, id.text, value);
}

static bool encode_vector(kith_arena *arena, const float *parts, int length, kith_value *value)
{
    kith_map_builder map = kith_map_begin(arena, length);
    if (!map.members) return false;
    for (int i = 0; i < length; i++)
        *kith_map_add(&map, kith_axis_names[i]) = kith_value_f32(parts[i]);
    *value = kith_map_end(&map);
    return true;
}

static bool encode_record(const kith_converter *converter, const kith_type *type, const void *cell,
                          kith_value *value)
{
    kith_map_builder map = kith_map_begin(converter->arena, type->member_count);
    if (!map.members) return false;
    for (int i = 0; i < type->member_count; i++) {
        const kith_field *member = &type->members[i];
        const char *key = kith_arena_string(converter->arena, member->name);
        if (!key || !kith_encode(converter, member->type, kith_member_cell(member, cell),
                                 kith_map_add(&map, key)))
            return false;
    }
    *value = kith_map_end(&map);
    return true;
}

static bool encode_list(const kith_converter *converter, const kith_type *type, kith_list list,
                        kith_value *value)
{
    kith_value *items = KITH_NEW(converter->arena, kith_value, list.count);
    if (!items) return false;
    for (int i = 0; i < list.count; i++)
        if (!kith_encode(converter, type->element, kith_list_item(type, list, i), &items[i]))
            return false;
    *value = kith_value_list(items, list.count);
    return true;
}

// A behavior can write a number that is no choice. A save refuses it; other readers see the number.
static bool encode_choice(kith_arena *arena, const kith_type *type, const void *cell,
                          kith_value *value)
{
    int32_t choice;
    memcpy(&choice, cell, sizeof choice);
    if (choice >= 0 && choice < type->choice_count)
        return encode_string(arena, type->choices[choice], value);
    *value = kith_value_integer(choice);
    return true;
}

bool kith_encode(const kith_converter *converter, const kith_type *type, const void *cell,
                 kith_value *value)
{
    switch (type->kind) {
    case KITH_KIND_BOOL: *value = kith_value_bool(*(const bool *)cell); return true;
    case KITH_KIND_I32: *value = kith_value_integer(*(const int32_t *)cell); return true;
    case KITH_KIND_I64: *value = kith_value_integer(*(const int64_t *)cell); return true;
    case KITH_KIND_F32: *value = kith_value_f32(*(const float *)cell); return true;
    case KITH_KIND_F64: *value = kith_value_real(*(const double *)cell); return true;
    case KITH_KIND_STR: return encode_string(converter->arena, kith_cell_str(cell), value);
    case KITH_KIND_ENTITY: return encode_entity(converter, *(const kith_entity *)cell, value);
    case KITH_KIND_ENUM: return encode_choice(converter->arena, type, cell, value);
    case KITH_KIND_RECORD: return encode_record(converter, type, cell, value);
    case KITH_KIND_LIST: return encode_list(converter, type, kith_cell_list(cell), value);
    case KITH_KIND_ANY: return kith_value_copy(converter->arena, cell, value);
    case KITH_KIND_VEC2:
    case KITH_KIND_VEC3:
    case KITH_KIND_QUAT:
        return encode_vector(converter->arena, cell, kith_vector_length(type->kind), value);
    }
    KITH_UNREACHABLE();
}
