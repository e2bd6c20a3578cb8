// Moves into the model's arena what must outlast the document and the files.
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

static bool keep_origin(gltf_reader *reader, const kith_origin **origin)
{
    if (!*origin) return true;
    kith_origin *copy = kith_arena_copy(reader->arena, *origin, sizeof *copy);
    if (!copy) return false;
    copy->file = reader->model->path;
    *origin = copy;
    return !copy->spelling || keep_text(reader, &copy->spelling);
}

// Unlike kith_value_copy, this keeps the order of keys and where each thing was written. The
// parser has limited the depth.
static bool keep_value(gltf_reader *reader, kith_value *value)
{
    size_t count = (size_t)value->count;
    if (!keep_origin(reader, &value->origin)) return false;
    if (value->kind == KITH_VALUE_STRING) return keep_text(reader, &value->as.string);
    if (value->kind == KITH_VALUE_LIST) {
        kith_value *items = kith_arena_copy(reader->arena, value->as.items, count * sizeof *items);
        if (!items) return false;
        value->as.items = items;
        for (size_t i = 0; i < count; i++)
            if (!keep_value(reader, &items[i])) return false;
    } else if (value->kind == KITH_VALUE_MAP) {
        kith_member *members =
            kith_arena_copy(reader->arena, value->as.members, count * sizeof *members);
        if (!members) return false;
        value->as.members = members;
        for (size_t i = 0; i < count; i++)
            if (!keep_text(reader, &members[i].key) || !keep_origin(reader, &members[i].origin) ||
                !keep_value(reader, &members[i].value))
                return false;
    }
    return true;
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
    return keep_value(reader, extras) ? KITH_OK : KITH_OUT_OF_MEMORY(reader->report);
}
