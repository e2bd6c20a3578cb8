#include <kith/document.h>

#include "core/os/files.h"
#include "data/document/builder.h"
#include "data/document/rewrite.h"

kith_status kith_parse_document(kith_arena *arena, const char *name, const kith_buffer *text,
                                kith_value *document, kith_report *report)
{
    return (kith_has_extension(name, ".json") ? kith_parse_json : kith_parse_yaml)(
        arena, name, text->data, text->size, document, report);
}

kith_status kith_read_document(kith_arena *arena, const char *path, kith_value *document,
                               kith_report *report)
{
    bool json = kith_has_extension(path, ".json");
    kith_buffer bytes = {.allocator = kith_arena_allocator(arena)};
    *document = kith_value_null();
    kith_status status =
        kith_read_file(path, json ? KITH_MAX_JSON_SIZE : KITH_MAX_YAML_SIZE, NULL, &bytes, report);
    if (status == KITH_OK) status = kith_parse_document(arena, path, &bytes, document, report);
    kith_buffer_free(&bytes);
    return status;
}

kith_status kith_read_text_file(kith_arena *arena, const char *path, const char **text,
                                kith_report *report)
{
    kith_buffer bytes = {.allocator = kith_arena_allocator(arena)}, converted = bytes;
    kith_document_text decoded;
    *text = NULL;
    kith_status status = kith_read_file(path, KITH_MAX_YAML_SIZE, NULL, &bytes, report);
    if (status == KITH_OK)
        status = kith_decode_document(path, bytes.data, bytes.size, &converted, &decoded, report);
    if (status == KITH_OK)
        *text = kith_arena_substring(arena, decoded.start, (size_t)(decoded.end - decoded.start));
    if (status == KITH_OK && !*text) status = KITH_OUT_OF_MEMORY(report);
    kith_buffer_free(&bytes);
    kith_buffer_free(&converted);
    return status;
}
