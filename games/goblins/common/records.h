// The schema's records as text, by a loop over their field tables.
#ifndef GOBLINS_RECORDS_H
#define GOBLINS_RECORDS_H

#include "common/basics.h"

typedef struct record_reader {
    kith_arena *arena; // gets the strings and lists
    const char *file;
    const char *subject; // what messages call the record: `object "well"`
    double lowest, highest;
    kith_error *error;
} record_reader;

// Reads JSON or YAML, by the ending of `file`, into `arena`.
bool parse_text(kith_arena *arena, const char *file, const char *text, kith_value *document,
                kith_error *error);

// Fills `record`. Refuses an unknown key, a missing one that has no default, a value of the wrong
// type and a number out of range. `key` is the path to the record, and may be empty.
bool read_record(const record_reader *reader, const char *key, const kith_type *type,
                 const kith_value *value, void *record);

// Write JSON, on one line. `write_members` leaves out the braces, and numbers at their default.
// Data that is not valid state, such as NaN, is not written, and gives false.
bool write_json(FILE *out, const kith_type *type, const void *data);
char *json_text(const kith_type *type, const void *data); // to be freed; null if it is not valid
void write_members(FILE *out, const kith_type *type, const void *record);

#endif
