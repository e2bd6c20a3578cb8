// Decodes accessors, whatever their layout and component type, into plain floats and indices.
#include "core/base/text.h"
#include "scene/gltf/reader.h"

#include <limits.h>
#include <math.h>

enum { FLOAT_CODE = 5126 };

typedef struct component_type {
    int code;
    bool is_signed;
    size_t size;
} component_type;

// How one element is stored, and how many of its components are wanted.
typedef struct element_format {
    component_type type;
    size_t stored_width, width, skipped;
    bool normalized, is_index;
} element_format;

typedef struct element_run {
    const unsigned char *first;
    size_t stride;
} element_run;

static const struct {
    const char *noun, *type;
    size_t width;
    bool strict; // a number that is not finite is refused, where elsewhere it is mended
} uses[GLTF_USE_COUNT] = {
    [GLTF_POSITIONS] = {"positions", "VEC3", 3, true},
    [GLTF_NORMALS] = {"normals", "VEC3", 3, false},
    [GLTF_UVS] = {"texture coordinates", "VEC2", 2, false},
    [GLTF_COLORS] = {"colours", "VEC3", 3, false},
    [GLTF_ALPHAS] = {"colours", "VEC4", 1, false},
    [GLTF_TANGENTS] = {"tangents", "VEC4", 4, false},
    [GLTF_INDICES] = {"indices", "SCALAR", 1, false},
    [GLTF_JOINTS] = {"joints", "VEC4", 4, true},
    [GLTF_WEIGHTS] = {"weights", "VEC4", 4, true},
    [GLTF_NORMAL_OFFSETS] = {"normals", "VEC3", 3, false},
    [GLTF_MATRICES] = {"matrices", "MAT4", 16, true},
    [GLTF_TIMES] = {"key times", "SCALAR", 1, true},
    [GLTF_SCALAR_KEYS] = {"morph weights", "SCALAR", 1, true},
    [GLTF_VECTOR_KEYS] = {"translations and scales", "VEC3", 3, true},
    [GLTF_ROTATION_KEYS] = {"rotations", "VEC4", 4, true},
};

static kith_status read_component_type(const gltf_object *object, bool is_index,
                                       component_type *type)
{
    static const component_type types[] = {{5120, true, 1},  {5121, false, 1},
                                           {5122, true, 2},  {5123, false, 2},
                                           {5125, false, 4}, {FLOAT_CODE, true, 4}};
    int code = 0;
    KITH_TRY(GLTF_REQUIRE(object, "componentType"));
    KITH_TRY(kith_gltf_integer(object, "componentType", 0, INT_MAX, &code));
    for (int i = 0; i < KITH_COUNT_OF(types); i++) {
        if (types[i].code != code || (is_index && types[i].is_signed)) continue;
        *type = types[i];
        return KITH_OK;
    }
    return GLTF_FAIL(object, "componentType", KITH_ERROR_VALUE, "%d is not %s", code,
                     is_index ? "an unsigned type, which indices need" : "a component type");
}

static kith_status read_format(const gltf_object *accessor, gltf_use use, element_format *format)
{
    size_t width = uses[use].width;
    const char *type;
    *format = (element_format){.stored_width = width, .width = width};
    format->is_index = use == GLTF_INDICES;
    KITH_TRY(kith_require_str(&accessor->path, &accessor->map, "type", &type));
    format->skipped = use == GLTF_ALPHAS ? 3 : 0;
    bool is_color = use == GLTF_COLORS || use == GLTF_ALPHAS;
    if (is_color && kith_streq(type, "VEC4"))
        format->stored_width = 4;
    else if (!kith_streq(type, uses[use].type))
        return GLTF_FAIL(accessor, "type", KITH_ERROR_TYPE, "%s must be %s, not \"%.40s\"",
                         uses[use].noun, uses[use].type, type);
    // Whole numbers make no sense as these, so they are normalised by default.
    format->normalized = is_color || use == GLTF_SCALAR_KEYS || use == GLTF_ROTATION_KEYS;
    KITH_TRY(
        kith_optional_bool(&accessor->path, &accessor->map, "normalized", &format->normalized));
    return read_component_type(accessor, format->is_index, &format->type);
}

// Finds `count` elements of `size` bytes by the object's `bufferView` and `byteOffset`.
static kith_status locate(gltf_reader *reader, const gltf_object *object, int count, size_t size,
                          element_run *run)
{
    int index, offset = 0;
    KITH_TRY(GLTF_REQUIRE(object, "bufferView"));
    KITH_TRY(kith_gltf_reference(object, "bufferView", &reader->lists.views, &index));
    KITH_TRY(kith_gltf_integer(object, "byteOffset", 0, INT_MAX, &offset));
    const gltf_view *view = &reader->views[index];
    size_t stride = view->stride ? view->stride : size;
    if (stride < size)
        return GLTF_FAIL(object, NULL, KITH_ERROR_DAMAGED,
                         "its elements take %zu bytes, but bufferViews[%d] has a stride of %zu",
                         size, index, stride);
    uint64_t end = (uint64_t)offset + (count ? (uint64_t)(count - 1) * stride + size : 0);
    if (end > view->bytes.size)
        return GLTF_FAIL(object, NULL, KITH_ERROR_DAMAGED,
                         "its %d elements end at byte %llu, but bufferViews[%d] has only %zu",
                         count, (unsigned long long)end, index, view->bytes.size);
    *run = (element_run){view->bytes.data + offset, stride};
    return KITH_OK;
}

static float decode_component(const element_format *format, const unsigned char *bytes)
{
    if (format->type.code == FLOAT_CODE) {
        uint32_t bits = gltf_read_unsigned(bytes, 4);
        float real;
        memcpy(&real, &bits, sizeof real);
        return real;
    }
    int64_t value = gltf_read_unsigned(bytes, format->type.size);
    int64_t range = INT64_C(1) << (8 * format->type.size);
    int64_t largest = (format->type.is_signed ? range / 2 : range) - 1;
    if (value > largest) value -= range;
    if (!format->normalized) return (float)value;
    return value < -largest ? -1 : (float)value / (float)largest;
}

static void decode_element(const element_format *format, const unsigned char *bytes, void *items,
                           size_t index)
{
    if (format->is_index) {
        ((uint32_t *)items)[index] = gltf_read_unsigned(bytes, format->type.size);
        return;
    }
    float *element = (float *)items + index * format->width;
    for (size_t i = 0; i < format->width; i++)
        element[i] = decode_component(format, bytes + (format->skipped + i) * format->type.size);
}

static kith_status apply_sparse(gltf_reader *reader, const gltf_object *accessor,
                                const element_format *format, gltf_array *array)
{
    gltf_object sparse, indices, values;
    KITH_TRY(kith_gltf_child(accessor, "sparse", &sparse));
    if (!sparse.present) return KITH_OK;

    int count = 0;
    component_type type;
    element_run places, elements;
    KITH_TRY(GLTF_REQUIRE(&sparse, "count", "indices", "values"));
    KITH_TRY(kith_gltf_integer(&sparse, "count", 0, array->count, &count));
    KITH_TRY(kith_gltf_child(&sparse, "indices", &indices));
    KITH_TRY(kith_gltf_child(&sparse, "values", &values));
    KITH_TRY(read_component_type(&indices, true, &type));
    KITH_TRY(locate(reader, &indices, count, type.size, &places));
    KITH_TRY(locate(reader, &values, count, format->stored_width * format->type.size, &elements));
    for (size_t i = 0; i < (size_t)count; i++) {
        uint32_t place = gltf_read_unsigned(places.first + i * places.stride, type.size);
        if (place >= (uint32_t)array->count)
            return GLTF_FAIL(&indices, NULL, KITH_ERROR_DAMAGED,
                             "the index %u is past the accessor's %d elements", (unsigned)place,
                             array->count);
        decode_element(format, elements.first + i * elements.stride, array->items, place);
    }
    return KITH_OK;
}

static kith_status check_positions(const gltf_object *accessor, gltf_array *array)
{
    const kith_vec3 *positions = array->items;
    if (array->count > 0) array->low = array->high = positions[0];
    for (int i = 0; i < array->count; i++) {
        kith_vec3 point = positions[i];
        if (!isfinite(point.x) || !isfinite(point.y) || !isfinite(point.z))
            return GLTF_FAIL(accessor, NULL, KITH_ERROR_VALUE, "position %d is not finite", i);
        kith_widen_box(&array->low, &array->high, point);
    }
    return KITH_OK;
}

// Exporters do write these for degenerate faces, and they harm only the shading.
static void mend_non_finite(const gltf_object *accessor, gltf_use use, gltf_array *array)
{
    float *numbers = array->items;
    bool mended = false;
    for (size_t i = 0; i < (size_t)array->count * uses[use].width; i++) {
        if (isfinite(numbers[i])) continue;
        numbers[i] = 0;
        mended = true;
    }
    if (mended)
        GLTF_WARN(accessor, NULL, KITH_ERROR_VALUE,
                  "some of these %s are not finite; zero is used instead", uses[use].noun);
}

static kith_status check_numbers(const gltf_object *accessor, gltf_use use, const gltf_array *array)
{
    const float *numbers = array->items;
    for (size_t i = 0; i < (size_t)array->count * uses[use].width; i++) {
        if (!isfinite(numbers[i]))
            return GLTF_FAIL(accessor, NULL, KITH_ERROR_VALUE,
                             "element %zu of these %s is not finite", i / uses[use].width,
                             uses[use].noun);
        if (use == GLTF_TIMES && i > 0 && numbers[i] < numbers[i - 1])
            return GLTF_FAIL(accessor, NULL, KITH_ERROR_DAMAGED,
                             "key %zu is at %g seconds, before the one that it follows", i,
                             (double)numbers[i]);
    }
    return KITH_OK;
}

static kith_status finish(const gltf_object *accessor, gltf_use use, gltf_array *array)
{
    if (use == GLTF_POSITIONS) return check_positions(accessor, array);
    if (uses[use].strict) return check_numbers(accessor, use, array);
    if (use == GLTF_INDICES) {
        const uint32_t *indices = array->items;
        for (int i = 0; i < array->count; i++)
            if (indices[i] > array->largest_index) array->largest_index = indices[i];
        return KITH_OK;
    }
    mend_non_finite(accessor, use, array);
    kith_vec3 *normals = array->items;
    for (int i = 0; use == GLTF_NORMALS && i < array->count; i++)
        normals[i] = kith_vec3_normalize(normals[i]);
    return KITH_OK;
}

static kith_status decode(gltf_reader *reader, const gltf_object *user, int index, gltf_use use,
                          gltf_array *array)
{
    // Its messages begin with the name of the clip or skin that needs it.
    const kith_path *root = &user->path;
    while (root->parent) root = root->parent;
    kith_path list = kith_path_key(root, "accessors");
    gltf_object accessor = kith_gltf_item(&reader->lists.accessors, index);
    accessor.path.parent = &list;
    element_format format;
    element_run run = {0};
    KITH_TRY(read_format(&accessor, use, &format));
    KITH_TRY(GLTF_REQUIRE(&accessor, "count"));
    KITH_TRY(kith_gltf_integer(&accessor, "count", 0, INT_MAX, &array->count));
    if (gltf_has(&accessor, "bufferView"))
        KITH_TRY(
            locate(reader, &accessor, array->count, format.stored_width * format.type.size, &run));
    KITH_TRY(kith_gltf_allocate(reader, &accessor, (uint64_t)array->count * format.width * 4,
                                &array->items));
    for (size_t i = 0; run.first && i < (size_t)array->count; i++)
        decode_element(&format, run.first + i * run.stride, array->items, i);
    KITH_TRY(apply_sparse(reader, &accessor, &format, array));
    return finish(&accessor, use, array);
}

kith_status kith_gltf_array(gltf_reader *reader, const gltf_object *object, const char *key,
                            gltf_use use, const gltf_array **array)
{
    int index;
    *array = NULL;
    KITH_TRY(kith_gltf_reference(object, key, &reader->lists.accessors, &index));
    if (index < 0) return KITH_OK;
    if (!reader->arrays[use])
        reader->arrays[use] = KITH_NEW(reader->scratch, gltf_array, reader->lists.accessors.count);
    if (!reader->arrays[use]) return KITH_OUT_OF_MEMORY(reader->report);

    gltf_array *decoded = &reader->arrays[use][index];
    if (!decoded->items) KITH_TRY(decode(reader, object, index, use, decoded));
    *array = decoded;
    return KITH_OK;
}

kith_status kith_gltf_attribute(gltf_reader *reader, const gltf_object *attributes, const char *key,
                                gltf_use use, int vertex_count, const gltf_array **array)
{
    KITH_TRY(kith_gltf_array(reader, attributes, key, use, array));
    if (!*array || (*array)->count == vertex_count) return KITH_OK;
    return GLTF_FAIL(attributes, key, KITH_ERROR_DAMAGED, "it has %d elements, but POSITION has %d",
                     (*array)->count, vertex_count);
}
