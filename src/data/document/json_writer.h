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

// The steps of kith_write_json, for a list or map that is written without being built. `indent` is
// that of the line on which the value, the child or the closer stands.
enum { KITH_JSON_INDENT = 2 };
bool kith_json_fits_one_line(const kith_value *value);
void kith_json_write_value(kith_buffer *out, const kith_value *value, int indent);
void kith_json_begin_child(kith_buffer *out, int index, const char *key, int indent);
void kith_json_end_children(kith_buffer *out, char closer, int indent);

#endif
