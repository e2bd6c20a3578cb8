// JSON by the rules of other formats.
#ifndef KITH_DATA_DOCUMENT_JSON_READER_H
#define KITH_DATA_DOCUMENT_JSON_READER_H

#include <kith/document.h>

// As kith_parse_json, but of two equal keys the later wins, as the glTF specification asks.
kith_status kith_parse_gltf_json(kith_arena *arena, const char *name, const char *text, size_t size,
                                 kith_value *document, kith_report *report);

#endif
