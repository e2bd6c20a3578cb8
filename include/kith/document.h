// YAML and JSON text, read into values that remember their file and line, and JSON written from
// values. Part of kith::data.
#ifndef KITH_DOCUMENT_H
#define KITH_DOCUMENT_H

#include <kith/error.h>
#include <kith/types.h>

KITH_BEGIN_C

// Reads a file as JSON if its name ends in `.json`, and otherwise as YAML. The value lives in
// `arena`. Fails for a file that cannot be read, bad syntax, a duplicate key or a passed limit.
kith_status kith_read_document(kith_arena *arena, const char *path, kith_value *document,
                               kith_report *report);

// As kith_read_document, for `size` bytes of YAML in memory. `name` stands for the file in
// messages, and is copied.
kith_status kith_parse_yaml(kith_arena *arena, const char *name, const char *text, size_t size,
                            kith_value *document, kith_report *report);

// As kith_parse_yaml, for JSON.
kith_status kith_parse_json(kith_arena *arena, const char *name, const char *text, size_t size,
                            kith_value *document, kith_report *report);

// Reads `value` into the C form of `type`, such as a schema's record, as leniently as state is
// read. Members that are left out take their defaults, and an `entity` must be none. `result` then
// points into `arena` and `value`; a failure leaves it alone. `subject` starts each message, and
// may be null.
kith_status kith_read_typed(kith_arena *arena, const char *subject, const kith_type *type,
                            const kith_value *value, void *result, kith_report *report);

// The reverse of kith_read_typed: builds, wholly in `arena`, the value that a save would hold for
// `data`. An `entity` becomes null. Fails for data that is not valid state, such as NaN.
kith_status kith_write_typed(kith_arena *arena, const kith_type *type, const void *data,
                             kith_value *value, kith_report *report);

typedef enum kith_json_style {
    KITH_JSON_INDENTED, // as in a save, with a newline at the end
    KITH_JSON_ONE_LINE,
} kith_json_style;

// Writes `value` as JSON text in `arena`, the same in any locale. Each number reads back with the
// same bits; one that is not finite becomes null. Null without memory, or if the value is malformed
// or nests deeper than a file may.
const char *kith_format_json(kith_arena *arena, const kith_value *value, kith_json_style style);

// Reads a text file of up to 64 MiB into `arena`, as UTF-8 with no byte order mark. It takes and
// refuses the encodings that kith_read_document does.
kith_status kith_read_text_file(kith_arena *arena, const char *path, const char **text,
                                kith_report *report);

KITH_END_C

#endif
