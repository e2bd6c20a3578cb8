// Moves into the model's arena what must outlast the document and the files.
#include "core/reflect/located_value.h"
#include "scene/gltf/reader.h"

kith_status kith_gltf_allocate(gltf_reader *reader, const gltf_object *object, uint64_t size,
                               void **block)
{
    uint64_t limit = GLTF_DECODED_BASE + GLTF_DECODED_PER_BYTE * (uint64_t)reader->input_size;
    if (limit > GLTF_MAX_DECODED) limit = GLTF_MAX_DECODED;
    if (reader->decoded_size + size > limit)
        return GLTF_FAIL(object, NULL, KITH_ERROR_LIMIT,
                         "the decoded data passes the limit of %d MiB for a file of this size",
                         (int)(limit >> 20));
    reader->decoded_size += (size_t)size;
    *block = kith_arena_allocate(reader->arena, (size_t)size);
    return *block ? KITH_OK : KITH_OUT_OF_MEMORY(reader->report);
}

static bool keep_text(gltf_reader *reader, const char **text)
{
    *text = kith_arena_string(reader->arena, *text);
    return *text != NULL;
}

kith_status kith_gltf_keep_labels(gltf_reader *reader, const gltf_object *object, const char **name,
                                  kith_value *extras)
{
    *name = "";
    KITH_TRY(kith_optional_str(&object->path, &object->map, "name", name));
    if (!keep_text(reader, name)) return KITH_OUT_OF_MEMORY(reader->report);

    const kith_value *written = kith_optional(&object->map, "extras");
    if (!extras || !written) return KITH_OK;
    // A mesh's properties are searched once for every node that has it.
    if (written->kind == KITH_VALUE_MAP && written->count > GLTF_MAX_PROPERTIES)
        return GLTF_FAIL(object, "extras", KITH_ERROR_LIMIT,
                         "%d properties are more than the limit of %d", written->count,
                         GLTF_MAX_PROPERTIES);
    reader->model->has_extras = true;
    *extras = *written;
    return kith_own_located(reader->arena, extras) ? KITH_OK : KITH_OUT_OF_MEMORY(reader->report);
}
