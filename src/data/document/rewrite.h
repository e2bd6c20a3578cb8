// Changes one value in the text of a YAML or JSON file, and leaves every other byte as it is.
#ifndef KITH_DATA_DOCUMENT_REWRITE_H
#define KITH_DATA_DOCUMENT_REWRITE_H

#include "data/document/span.h"

// Sets the value at `path` in `text`, adding the keys that are missing. `name` is the file's, and
// says whether it is JSON. The result is read again, and refused, with the reason, if anything else
// has changed. After a failure, throw `text` away.
kith_status kith_rewrite_value(kith_arena *arena, const char *name, kith_buffer *text,
                               kith_document_path path, const kith_value *value,
                               kith_report *report);

// Parses text by the extension of its `name`, as kith_read_document does.
kith_status kith_parse_document(kith_arena *arena, const char *name, const kith_buffer *text,
                                kith_value *document, kith_report *report);

#endif
