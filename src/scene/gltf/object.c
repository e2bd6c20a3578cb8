#include "scene/gltf/object.h"

#include "scene/gltf/reader.h"

#include <stdio.h>

void kith_gltf_problem(const gltf_object *object, const char *key, kith_status code, bool warning,
                       const char *format, ...)
{
    char cause[KITH_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    const kith_value *member = key ? kith_value_find(&object->map, key) : NULL;
    kith_path path = key ? kith_path_key(&object->path, key) : object->path;
    kith_path_problem(&path, code, warning, (member ? member : &object->map)->origin, "%s", cause);
}

kith_status kith_gltf_require(const gltf_object *object, const char *const *keys)
{
    for (; *keys; keys++)
        if (!gltf_has(object, *keys))
            return GLTF_FAIL(object, NULL, KITH_ERROR_MISSING, "the key \"%s\" is missing", *keys);
    return KITH_OK;
}

kith_status kith_gltf_child(const gltf_object *object, const char *key, gltf_object *child)
{
    const kith_value *value = kith_optional(&object->map, key);
    kith_value empty = {.kind = KITH_VALUE_MAP, .origin = object->map.origin};
    *child =
        (gltf_object){kith_path_key(&object->path, key), value ? *value : empty, value != NULL};
    return kith_expect_map(&child->path, &child->map);
}

kith_status kith_gltf_list(const gltf_object *object, const char *key, gltf_list *list)
{
    *list = (gltf_list){.path = kith_path_key(&object->path, key)};
    KITH_TRY(kith_optional_list(&object->path, &object->map, key, &list->items));
    if (list->items.count > GLTF_MAX_ITEMS)
        return GLTF_FAIL(object, key, KITH_ERROR_LIMIT, "%d items are more than the limit of %d",
                         list->items.count, GLTF_MAX_ITEMS);
    list->count = list->items.count;
    return KITH_OK;
}

kith_status kith_gltf_objects(const gltf_object *object, const char *key, gltf_list *list)
{
    KITH_TRY(kith_gltf_list(object, key, list));
    for (int i = 0; i < list->count; i++) {
        gltf_object item = kith_gltf_item(list, i);
        KITH_TRY(kith_expect_map(&item.path, &item.map));
    }
    return KITH_OK;
}

gltf_object kith_gltf_item(const gltf_list *objects, int index)
{
    return (gltf_object){kith_path_index(&objects->path, index), objects->items.as.items[index],
                         true};
}

static kith_status read_reference(const kith_path *path, const kith_value *value,
                                  const gltf_list *target, int *index)
{
    int64_t written;
    KITH_TRY(kith_read_integer(path, value, INT64_MIN, INT64_MAX, &written));
    if (written < 0 || written >= target->count)
        return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, value->origin,
                            "there is no %s[%lld]: the file has %d", target->path.key,
                            (long long)written, target->count);
    *index = (int)written;
    return KITH_OK;
}

kith_status kith_gltf_reference(const gltf_object *object, const char *key, const gltf_list *target,
                                int *index)
{
    const kith_value *value = kith_optional(&object->map, key);
    kith_path path = kith_path_key(&object->path, key);
    *index = -1;
    return value ? read_reference(&path, value, target, index) : KITH_OK;
}

kith_status kith_gltf_reference_at(const gltf_list *list, int position, const gltf_list *target,
                                   int *index)
{
    kith_path path = kith_path_index(&list->path, position);
    return read_reference(&path, &list->items.as.items[position], target, index);
}

kith_status kith_gltf_integer(const gltf_object *object, const char *key, int low, int high,
                              int *result)
{
    int64_t wide = *result;
    KITH_TRY(kith_optional_integer(&object->path, &object->map, key, low, high, &wide));
    *result = (int)wide;
    return KITH_OK;
}

kith_status kith_gltf_number(const gltf_object *object, const char *key, float *result)
{
    return kith_optional_f32(&object->path, &object->map, key, result);
}

kith_status kith_gltf_magnitude(const gltf_object *object, const char *key, float *result)
{
    KITH_TRY(kith_gltf_number(object, key, result));
    return *result >= 0 ? KITH_OK : GLTF_FAIL(object, key, KITH_ERROR_VALUE, "cannot be negative");
}

kith_status kith_gltf_numbers(const gltf_object *object, const char *key, int count, float *result)
{
    if (!gltf_has(object, key)) return KITH_OK;
    gltf_list list;
    KITH_TRY(kith_gltf_list(object, key, &list));
    if (list.count != count)
        return GLTF_FAIL(object, key, KITH_ERROR_TYPE, "expected %d numbers, found %d", count,
                         list.count);
    for (int i = 0; i < count; i++) {
        kith_path path = kith_path_index(&list.path, i);
        KITH_TRY(kith_read_f32(&path, &list.items.as.items[i], &result[i]));
    }
    return KITH_OK;
}

kith_status kith_gltf_choice(const gltf_object *object, const char *key, const char *const *choices,
                             int choice_count, int *result)
{
    const kith_value *value = kith_optional(&object->map, key);
    kith_path path = kith_path_key(&object->path, key);
    return value ? kith_read_choice(&path, value, choices, choice_count, result) : KITH_OK;
}

kith_status kith_gltf_named_item(gltf_reader *reader, const gltf_list *list, int index,
                                 const char *noun, gltf_named *named)
{
    const char *name = "";
    named->object = kith_gltf_item(list, index);
    KITH_TRY(kith_optional_str(&named->object.path, &named->object.map, "name", &name));
    if (!*name) return KITH_OK;
    snprintf(named->quoted, sizeof named->quoted, "\"%.100s\"", name);
    named->root = kith_path_root(reader->report, noun, named->quoted);
    named->list = kith_path_key(&named->root, list->path.key);
    named->object.path = kith_path_index(&named->list, index);
    return KITH_OK;
}
