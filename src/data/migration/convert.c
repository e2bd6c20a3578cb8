#include "data/migration/convert.h"

#include "core/reflect/types.h"
#include "core/reflect/value_reader.h"
#include "data/document/json_writer.h"
#include "data/migration/mutable_value.h"

#include <kith/document.h>

#include <math.h>
#include <string.h>

static const char *const names[] = {"bool", "i32",  "i64",  "f32", "f64",
                                    "str",  "vec2", "vec3", "list"};

kith_status kith_read_conversion(const kith_path *path, const kith_origin *origin, const char *name,
                                 kith_conversion *conversion)
{
    kith_value value = kith_value_string(name);
    value.origin = origin;
    int index = 0;
    kith_status status = kith_read_choice(path, &value, names, KITH_COUNT_OF(names), &index);
    *conversion = (kith_conversion)index;
    return status;
}

static bool is_number(const kith_value *value)
{
    return value && (value->kind == KITH_VALUE_INTEGER || kith_value_is_real(value));
}

// Null without memory.
static const char *as_text(kith_arena *arena, const kith_value *value)
{
    if (value->kind == KITH_VALUE_STRING) return kith_draft_text(value);
    kith_buffer text = {.allocator = kith_arena_allocator(arena)};
    kith_write_json_line(&text, value);
    const char *copy = text.failed ? NULL : kith_arena_string(arena, text.data);
    kith_buffer_free(&text);
    return copy;
}

// An f32 is converted through its shortest text, so that 0.1 becomes the same f64 from JSON and
// binary saves.
static kith_status as_number(kith_arena *arena, const kith_value *value, kith_value *number)
{
    *number = *value;
    if (value->kind == KITH_VALUE_STRING || value->kind == KITH_VALUE_F32) {
        const char *text = as_text(arena, value);
        if (!text) return KITH_ERROR_MEMORY;
        KITH_TRY(kith_parse_json(arena, "", text, strlen(text), number, NULL));
    }
    if (number->kind == KITH_VALUE_BOOL) *number = kith_value_integer(number->as.boolean);
    number->origin = NULL;
    return is_number(number) ? KITH_OK : KITH_ERROR_TYPE;
}

static kith_status to_numeric(kith_arena *arena, kith_conversion conversion, kith_value *value)
{
    kith_value number;
    KITH_TRY(as_number(arena, value, &number));
    double real = kith_value_number(&number, 0);
    if (conversion == KITH_TO_BOOL) {
        number = kith_value_bool(real != 0);
    } else if (conversion == KITH_TO_I32 || conversion == KITH_TO_I64) {
        int64_t whole = number.as.integer;
        kith_value rounded = kith_value_real(round(real));
        if (kith_value_is_real(&number) && !kith_value_whole(&rounded, &whole))
            return KITH_ERROR_VALUE;
        if (conversion == KITH_TO_I32 && (whole < INT32_MIN || whole > INT32_MAX))
            return KITH_ERROR_VALUE;
        number = kith_value_integer(whole);
    }
    *value = number;
    return KITH_OK;
}

// A number fills every axis; a vector keeps the axes that it has, and any new one is zero.
static kith_status to_vector(kith_arena *arena, int length, kith_value *value)
{
    kith_map_builder map = kith_map_begin(arena, length);
    if (!map.members) return KITH_ERROR_MEMORY;
    for (int i = 0; i < length; i++) {
        const kith_value *axis = is_number(value) ? value : kith_value_at(value, i);
        if (!axis) axis = kith_value_find(value, kith_axis_names[i]);
        if (!is_number(axis) && (axis || i < 2)) return KITH_ERROR_TYPE;
        *kith_map_add(&map, kith_axis_names[i]) = axis ? *axis : kith_value_integer(0);
    }
    *value = kith_map_end(&map);
    return KITH_OK;
}

static kith_status to_list(kith_arena *arena, kith_value *value)
{
    if (value->kind == KITH_VALUE_LIST) return KITH_OK;
    const kith_value *item = kith_arena_copy(arena, value, sizeof *value);
    if (!item) return KITH_ERROR_MEMORY;
    *value = kith_value_list(item, item->kind != KITH_VALUE_NULL);
    return KITH_OK;
}

static kith_status to_str(kith_arena *arena, kith_value *value)
{
    if (value->kind == KITH_VALUE_MAP) return KITH_ERROR_TYPE;
    const char *text = value->kind == KITH_VALUE_NULL ? "" : as_text(arena, value);
    if (!text) return KITH_ERROR_MEMORY;
    *value = kith_value_string(text);
    return KITH_OK;
}

static kith_status convert_one(kith_arena *arena, kith_conversion conversion, kith_value *value)
{
    switch (conversion) {
    case KITH_TO_STR: return to_str(arena, value);
    case KITH_TO_VEC2: return to_vector(arena, 2, value);
    case KITH_TO_VEC3: return to_vector(arena, 3, value);
    case KITH_TO_LIST: return to_list(arena, value);
    default: return to_numeric(arena, conversion, value);
    }
}

kith_status kith_convert_saved(kith_arena *arena, const kith_path *path, kith_conversion conversion,
                               kith_value *value)
{
    bool listed_vector = (conversion == KITH_TO_VEC2 || conversion == KITH_TO_VEC3) &&
                         is_number(kith_value_at(value, 0));
    if (value->kind == KITH_VALUE_LIST && conversion != KITH_TO_LIST && !listed_vector) {
        for (int i = 0; i < value->count; i++) {
            kith_path item = kith_path_index(path, i);
            KITH_TRY(kith_convert_saved(arena, &item, conversion, kith_draft_at(value, i)));
        }
        return KITH_OK;
    }
    kith_status status = convert_one(arena, conversion, value);
    if (status == KITH_OK) return KITH_OK;
    if (status == KITH_ERROR_MEMORY) return KITH_OUT_OF_MEMORY(path->report);
    return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin,
                        "a migration cannot convert %s to %s", kith_value_phrase(value).text,
                        names[conversion]);
}
