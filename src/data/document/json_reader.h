// Reading JSON that a program wrote, where a line number would help nobody.
#ifndef KITH_DATA_DOCUMENT_JSON_READER_H
#define KITH_DATA_DOCUMENT_JSON_READER_H

#include <kith/document.h>

// As kith_parse_json, in under half the memory: values and keys have no origins, and so no
// spellings. Syntax errors still have a line and a column.
kith_status kith_parse_json_without_origins(kith_arena *arena, const char *name, const char *text,
                                            size_t size, kith_value *document, kith_report *report);

#endif
