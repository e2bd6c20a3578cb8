// Turns the bytes of a YAML or JSON file into valid UTF-8, however an editor saved them.
#ifndef KITH_DATA_DOCUMENT_ENCODING_H
#define KITH_DATA_DOCUMENT_ENCODING_H

#include "core/base/report.h"

// Valid UTF-8 with no byte order mark and no zero. It is not ended by a zero either.
typedef struct kith_document_text {
    const char *file;
    const char *start, *end;
} kith_document_text;

// `*text` points into `bytes`, or for UTF-16 into `converted`, which the caller frees whatever the
// outcome. Fails for any other encoding, and for binary data.
kith_status kith_decode_document(const char *file, const char *bytes, size_t size,
                                 kith_buffer *converted, kith_document_text *text,
                                 kith_report *report);

// The line and column of `at`. It counts from the start, so it is for errors alone.
kith_origin kith_origin_in_text(const kith_document_text *text, const char *at);

// Whether the bytes from `at` to `end` start with `prefix`.
bool kith_bytes_start_with(const char *at, const char *end, const char *prefix);

// If `at` holds a character that typically comes from pasting from a word processor or a web page,
// returns advice about it. Otherwise null.
const char *kith_pasting_advice(const char *at, const char *end);

#endif
