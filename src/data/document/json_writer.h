// Writes values as JSON, the same in any locale.
#ifndef KITH_DATA_DOCUMENT_JSON_WRITER_H
#define KITH_DATA_DOCUMENT_JSON_WRITER_H

#include "core/base/memory.h"

#include <kith/value.h>

// Appends `value`, indented for people, and a newline. Short lists and maps stay on one line. Each
// number is the shortest text that reads back with the same bits; one that is not finite is null.
void kith_write_json(kith_buffer *out, const kith_value *value);

// The same on one line, with no newline.
void kith_write_json_line(kith_buffer *out, const kith_value *value);

#endif
