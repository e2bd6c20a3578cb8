// A pull parser for JSON, for a reader that knows what should come next and wants no tree. A
// function that returns false or null has consumed nothing that did not match.
#ifndef KITH_DATA_DOCUMENT_JSON_STREAM_H
#define KITH_DATA_DOCUMENT_JSON_STREAM_H

#include "data/document/builder.h"

typedef struct kith_json_cursor {
    const char *at;
    int line;
    const char *line_start; // shifted by each UTF-8 continuation byte, so columns count characters
} kith_json_cursor;

typedef struct kith_json_stream {
    kith_json_cursor cursor; // may be set back to an earlier one
    const char *end;
    kith_document_builder builder;
    kith_buffer string; // the latest one, unescaped
} kith_json_stream;

// Decodes the text and checks its limits. Call kith_json_close whatever the outcome.
kith_status kith_json_open(kith_json_stream *stream, kith_arena *arena, const char *name,
                           const char *text, size_t size, kith_report *report);
void kith_json_close(kith_json_stream *stream);

// Reads any value into the arena, with its origins. `depth` lists and maps are open around it.
kith_status kith_json_read_value(kith_json_stream *stream, int depth, kith_value *value);

// Reads the outermost map as far as the key `last`, and stops at that key's value, which is null in
// `*map`. A map without the key is read whole.
kith_status kith_json_read_head(kith_json_stream *stream, const char *last, kith_value *map);

// The string at the cursor, which lasts until the next is read.
const char *kith_json_take_string(kith_json_stream *stream);

// A number of up to 18 digits with no exponent, `true`, `false` or `null`. The value has no origin.
bool kith_json_take_word(kith_json_stream *stream, kith_value *value);

// The next character that is not white space, or zero at the end.
static inline char kith_json_peek(kith_json_stream *stream)
{
    kith_json_cursor *cursor = &stream->cursor;
    const char *at = cursor->at, *end = stream->end;
    for (; at < end; at++) {
        if (*at == ' ') continue;
        if (*at != '\n' && *at != '\r' && *at != '\t') break;
        if (*at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'))) {
            cursor->line++;
            cursor->line_start = at + 1;
        }
    }
    cursor->at = at;
    return (char)(at < end ? *at : 0);
}

static inline bool kith_json_accept(kith_json_stream *stream, char letter)
{
    if (kith_json_peek(stream) != letter) return false;
    stream->cursor.at++;
    return true;
}

// The bytes that one key, with its white space and punctuation, took when it was last read. A file
// repeats them exactly, so one memcmp skips them. Empty when zeroed.
typedef struct kith_json_cached_key {
    const char *text;
    size_t size;
} kith_json_cached_key;

bool kith_json_cache_key(kith_json_stream *stream, char before, const char *key,
                         kith_json_cached_key *cached);

// Consumes `before`, which is '{' or ',', then the key and its colon. `cached` is for this key
// alone. The fast path does not count lines, so later origins are wrong.
static inline bool kith_json_accept_key(kith_json_stream *stream, char before, const char *key,
                                        kith_json_cached_key *cached)
{
    const char *at = stream->cursor.at;
    if (cached->size == 0 || (size_t)(stream->end - at) < cached->size || *at != before ||
        memcmp(at, cached->text, cached->size) != 0)
        return kith_json_cache_key(stream, before, key, cached);
    stream->cursor.at += cached->size;
    return true;
}

#endif
