// Loads the buffers, and checks that each view lies within its buffer.
#include "scene/gltf/reader.h"

#include <limits.h>

static kith_status read_buffer(gltf_reader *reader, int index, gltf_bytes *bytes)
{
    gltf_object buffer = kith_gltf_item(&reader->lists.buffers, index);
    int length = 0;
    KITH_TRY(GLTF_REQUIRE(&buffer, "byteLength"));
    KITH_TRY(kith_gltf_integer(&buffer, "byteLength", 0, INT_MAX, &length));
    if (gltf_has(&buffer, "uri"))
        KITH_TRY(kith_gltf_load_uri(reader, &buffer, true, bytes));
    else if (index == 0 && reader->binary_chunk.data)
        *bytes = reader->binary_chunk;
    else if (length > 0)
        return GLTF_FAIL(&buffer, NULL, KITH_ERROR_MISSING,
                         "it has no \"uri\", and the file has no binary chunk for it");
    else
        bytes->data = (const unsigned char *)"";

    if (bytes->size < (size_t)length)
        return GLTF_FAIL(&buffer, "byteLength", KITH_ERROR_DAMAGED,
                         "the buffer is truncated: it has %zu of its %d bytes", bytes->size,
                         length);
    bytes->size = (size_t)length;
    return KITH_OK;
}

static kith_status read_view(gltf_reader *reader, int index, const gltf_bytes *buffers)
{
    gltf_object view = kith_gltf_item(&reader->lists.views, index);
    int buffer, offset = 0, length = 0, stride = 0;
    KITH_TRY(GLTF_REQUIRE(&view, "buffer", "byteLength"));
    KITH_TRY(kith_gltf_reference(&view, "buffer", &reader->lists.buffers, &buffer));
    KITH_TRY(kith_gltf_integer(&view, "byteOffset", 0, INT_MAX, &offset));
    KITH_TRY(kith_gltf_integer(&view, "byteLength", 0, INT_MAX, &length));
    KITH_TRY(kith_gltf_integer(&view, "byteStride", 0, 252, &stride));
    size_t end = (size_t)offset + (size_t)length;
    if (end > buffers[buffer].size)
        return GLTF_FAIL(&view, NULL, KITH_ERROR_DAMAGED,
                         "it ends at byte %zu, but buffers[%d] has only %zu", end, buffer,
                         buffers[buffer].size);
    reader->views[index] =
        (gltf_view){{buffers[buffer].data + offset, (size_t)length}, (size_t)stride};
    return KITH_OK;
}

kith_status kith_gltf_read_buffers(gltf_reader *reader)
{
    gltf_bytes *buffers = KITH_NEW(reader->scratch, gltf_bytes, reader->lists.buffers.count);
    reader->views = KITH_NEW(reader->scratch, gltf_view, reader->lists.views.count);
    if (!buffers || !reader->views) return KITH_OUT_OF_MEMORY(reader->report);
    for (int i = 0; i < reader->lists.buffers.count; i++)
        KITH_TRY(read_buffer(reader, i, &buffers[i]));
    for (int i = 0; i < reader->lists.views.count; i++) KITH_TRY(read_view(reader, i, buffers));
    return KITH_OK;
}
