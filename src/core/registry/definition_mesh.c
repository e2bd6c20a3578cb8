#include "core/registry/definition_mesh.h"

#include "core/base/number.h"
#include "core/reflect/value.h"
#include "core/reflect/value_reader.h"
#include "core/registry/mesh_config.h"

#include <string.h>

// Plain arithmetic gives the same bits everywhere, which pow does not promise.
static float linear_from_srgb(int byte)
{
    double encoded = byte / 255.0;
    if (encoded <= 0.04045) return (float)(encoded / 12.92);
    double base = (encoded + 0.055) / 1.055;
    double square = base * base;
    double root = 1; // the fifth root of the square, by Newton's method: the power is 2 + 2/5
    for (int i = 0; i < 16; i++) root = (4 * root + square / (root * root * root * root)) / 5;
    return (float)(square * root);
}

static bool read_hex(const char *text, float parts[3])
{
    size_t length = strlen(text);
    if (*text++ != '#' || (length != 4 && length != 7)) return false;
    for (int i = 0; i < 3; i++) {
        int high = kith_digit_value(*text++);
        int low = length == 7 ? kith_digit_value(*text++) : high;
        if (high >= 16 || low >= 16) return false;
        parts[i] = linear_from_srgb(high * 16 + low);
    }
    return true;
}

static kith_status read_any_color(const kith_path *path, const kith_value *value, kith_color *color)
{
    static const char *const keys[] = {"r", "g", "b"};
    float parts[3];
    if (value->kind == KITH_VALUE_NULL)
        return KITH_FAIL_AT(path, KITH_ERROR_TYPE, value->origin,
                            "no colour is given; in YAML '#' starts a comment, so write "
                            "\"#rrggbb\" in quotes");
    if (value->kind == KITH_VALUE_LIST || value->kind == KITH_VALUE_MAP)
        KITH_TRY(kith_read_floats(path, value, keys, 3, parts));
    else if (value->kind != KITH_VALUE_STRING || !value->as.string ||
             !read_hex(value->as.string, parts))
        return KITH_WRONG_TYPE(path, value, "a colour, as {r, g, b}, [r, g, b] or \"#rrggbb\"");
    *color = (kith_color){parts[0], parts[1], parts[2]};
    return KITH_OK;
}

kith_status kith_read_color(const kith_path *path, const kith_value *value, kith_color *color)
{
    KITH_TRY(read_any_color(path, value, color));
    return kith_check_color(path, value->origin, *color);
}

static kith_status read_emissive(const kith_path *path, const kith_value *value, kith_color *color)
{
    KITH_TRY(read_any_color(path, value, color));
    return kith_check_emissive(path, value->origin, *color);
}

typedef kith_status color_reader(const kith_path *path, const kith_value *value, kith_color *color);

static kith_status optional_color(const kith_path *path, const kith_value *material,
                                  const char *key, color_reader *read, kith_color *color)
{
    const kith_value *value = kith_value_find(material, key);
    kith_path inner = kith_path_key(path, key);
    return value ? read(&inner, value, color) : KITH_OK;
}

static kith_status optional_fraction(const kith_path *path, const kith_value *material,
                                     const char *key, bool pbr, float *fraction)
{
    const kith_value *value = kith_optional(material, key);
    kith_path inner = kith_path_key(path, key);
    if (!value) return KITH_OK;
    if (!pbr)
        return KITH_FAIL_AT(&inner, KITH_ERROR_VALUE, value->origin,
                            "a standard material has no %s; add \"type: pbr\"", key);
    KITH_TRY(kith_read_f32(&inner, value, fraction));
    return kith_check_fraction(&inner, value->origin, *fraction);
}

// Notes a failure in `status`, and returns it unless the report asks to keep going.
#define CHECK(call)                                                                                \
    do {                                                                                           \
        if (!kith_keep_going(path->report, &status, call)) return status;                          \
    } while (0)

static kith_status read_material(kith_arena *arena, const kith_path *path, const kith_value *value,
                                 kith_mesh_def *mesh)
{
    static const char *const keys[] = {"type", "color", "emissive", "metallic", "roughness", NULL};
    static const char *const types[] = {"standard", "pbr"};
    kith_status status = KITH_OK;
    CHECK(kith_expect_keys(path, value, keys));

    const kith_value *type = kith_optional(value, "type");
    kith_path type_path = kith_path_key(path, "type");
    int pbr = type != NULL; // if the type is misspelled, `metallic` is not a second mistake
    if (type) CHECK(kith_read_choice(&type_path, type, types, KITH_COUNT_OF(types), &pbr));

    kith_pbr_material material = {.color = {1, 1, 1}, .roughness = 1};
    CHECK(optional_color(path, value, "color", kith_read_color, &material.color));
    CHECK(optional_color(path, value, "emissive", read_emissive, &material.emissive));
    CHECK(optional_fraction(path, value, "metallic", pbr, &material.metallic));
    CHECK(optional_fraction(path, value, "roughness", pbr, &material.roughness));
    if (status != KITH_OK) return status;

    kith_standard_material standard = {material.color, material.emissive};
    if (pbr)
        mesh->pbr = kith_arena_copy(arena, &material, sizeof material);
    else
        mesh->standard = kith_arena_copy(arena, &standard, sizeof standard);
    return mesh->pbr || mesh->standard ? KITH_OK : KITH_OUT_OF_MEMORY(path->report);
}

kith_status kith_read_mesh_def(kith_arena *arena, const kith_path *path, const kith_value *value,
                               kith_mesh_def *mesh)
{
    static const char *const keys[] = {"source", "params", "material", "visible", NULL};
    if (value->kind != KITH_VALUE_MAP)
        return KITH_WRONG_TYPE(path, value, "a map, such as {source: box}");
    kith_status status = KITH_OK;
    CHECK(kith_expect_keys(path, value, keys));

    kith_mesh_def result = {0};
    const kith_value *params = kith_optional(value, "params");
    if (params) result.params = *params;
    CHECK(kith_require_str(path, value, "source", &result.source));
    if (result.source)
        CHECK(kith_check_mesh_def(path, kith_value_find(value, "source")->origin, &result));

    const kith_value *material = kith_optional(value, "material");
    kith_path material_path = kith_path_key(path, "material");
    if (material) CHECK(read_material(arena, &material_path, material, &result));

    bool visible = true;
    CHECK(kith_optional_bool(path, value, "visible", &visible));
    result.hidden = !visible;
    if (status == KITH_OK) *mesh = result;
    return status;
}
