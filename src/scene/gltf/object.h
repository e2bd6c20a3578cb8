// The objects and lists of a glTF document, each with the path that an error gives for it. What
// comes from an object or a list points at it, so that one must stay where it is.
#ifndef KITH_SCENE_GLTF_OBJECT_H
#define KITH_SCENE_GLTF_OBJECT_H

#include "core/reflect/value_reader.h"

// One that the file leaves out reads as empty.
typedef struct gltf_object {
    kith_path path;
    kith_value map;
    bool present;
} gltf_object;

typedef struct gltf_list {
    kith_path path;
    kith_value items;
    int count;
} gltf_list;

// As KITH_FAIL, at the object's member `key`, or if that is null at the object.
#define GLTF_FAIL(object, key, code, ...)                                                          \
    (kith_gltf_problem(object, key, code, false, __VA_ARGS__), (kith_status)(code))
#define GLTF_WARN(object, key, code, ...) kith_gltf_problem(object, key, code, true, __VA_ARGS__)

KITH_PRINTF(5, 6)
void kith_gltf_problem(const gltf_object *object, const char *key, kith_status code, bool warning,
                       const char *format, ...);

static inline bool gltf_has(const gltf_object *object, const char *key)
{
    return kith_optional(&object->map, key) != NULL;
}

// Fails unless the object has each of the keys.
#define GLTF_REQUIRE(object, ...)                                                                  \
    kith_gltf_require(object, (const char *const[]){__VA_ARGS__, NULL})
kith_status kith_gltf_require(const gltf_object *object, const char *const *keys);

kith_status kith_gltf_child(const gltf_object *object, const char *key, gltf_object *child);

// A list of anything, and a list whose items must all be objects.
kith_status kith_gltf_list(const gltf_object *object, const char *key, gltf_list *list);
kith_status kith_gltf_objects(const gltf_object *object, const char *key, gltf_list *list);
gltf_object kith_gltf_item(const gltf_list *objects, int index);

// Read an index into `target`. An absent key gives -1.
kith_status kith_gltf_reference(const gltf_object *object, const char *key, const gltf_list *target,
                                int *index);
kith_status kith_gltf_reference_at(const gltf_list *list, int position, const gltf_list *target,
                                   int *index);

// Each of these leaves the result alone where the key is absent.
kith_status kith_gltf_integer(const gltf_object *object, const char *key, int low, int high,
                              int *result);
kith_status kith_gltf_number(const gltf_object *object, const char *key, float *result);
kith_status kith_gltf_magnitude(const gltf_object *object, const char *key, float *result);
kith_status kith_gltf_numbers(const gltf_object *object, const char *key, int count, float *result);
kith_status kith_gltf_choice(const gltf_object *object, const char *key, const char *const *choices,
                             int choice_count, int *result);

#endif
