// The one JSON parser, by recursive descent over text that is known to be UTF-8.
#include "data/document/json_reader.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/os/text.h"
#include "data/document/json_errors.h"
#include "data/document/json_stream.h"

#include <math.h>
#include <string.h>

static kith_origin here(const kith_json_stream *stream)
{
    return (kith_origin){stream->builder.text.file, stream->cursor.line,
                         (int)(stream->cursor.at - stream->cursor.line_start) + 1, NULL};
}

static kith_status keep_origin(kith_json_stream *stream, kith_origin origin,
                               const kith_origin **kept)
{
    *kept = kith_arena_copy(stream->builder.arena, &origin, sizeof origin);
    return *kept ? KITH_OK : KITH_OUT_OF_MEMORY(stream->builder.report);
}

static kith_status unexpected(const kith_json_stream *stream, const char *expected)
{
    kith_json_unexpected(&stream->builder.text, stream->cursor.at, expected,
                         stream->builder.report);
    return KITH_ERROR_SYNTAX;
}

// The number in `\uXXXX`, or -1 if no such escape is at `at`.
static int32_t escaped_unit(const char *at, const char *end)
{
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u') return -1;
    int32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        if (kith_digit_value(at[i]) > 15) return -1;
        unit = unit * 16 + kith_digit_value(at[i]);
    }
    return unit;
}

// Appends the character of the escape at `at`. Returns the escape's length, or zero for a bad one.
static int unescape(const char *at, const char *end, kith_buffer *out)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = at + 1 < end ? strchr(letters, at[1]) : NULL;
    if (letter) {
        kith_buffer_append(out, &meanings[letter - letters], 1);
        return 2;
    }
    int32_t code = escaped_unit(at, end);
    int length = 6;
    if (code >= 0xd800 && code <= 0xdbff) {
        int32_t low = escaped_unit(at + 6, end);
        if (low < 0xdc00 || low > 0xdfff) return 0;
        code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
        length = 12;
    }
    if (code <= 0 || (code >= 0xdc00 && code <= 0xdfff)) return 0;
    char bytes[4];
    kith_buffer_append(out, bytes, (size_t)kith_utf8_encode((uint32_t)code, bytes));
    return length;
}

// Unescapes the string into `stream->string`, whose `failed` may be set. Returns null, or what is
// wrong.
static const char *scan_string(kith_json_stream *stream)
{
    kith_buffer *out = &stream->string;
    kith_buffer_clear(out);
    const char *at = stream->cursor.at + 1, *run = at;
    while (at == stream->end || *at != '"') {
        if (at == stream->end || (unsigned char)*at < ' ')
            return "this string holds a control character; write it as \\u00XX";
        if (*at != '\\') {
            if (((unsigned char)*at++ & 0xc0) == 0x80) stream->cursor.line_start++;
            continue;
        }
        kith_buffer_append(out, run, (size_t)(at - run));
        int length = unescape(at, stream->end, out);
        if (length == 0)
            return "this string has an invalid Unicode escape: \\u takes four hexadecimal digits, "
                   "and surrogates come in pairs";
        run = at += length;
    }
    kith_buffer_append(out, run, (size_t)(at - run));
    stream->cursor.at = at + 1;
    return NULL;
}

const char *kith_json_take_string(kith_json_stream *stream)
{
    if (kith_json_peek(stream) != '"') return NULL;
    kith_json_cursor start = stream->cursor;
    if (!scan_string(stream) && !stream->string.failed) return stream->string.data;
    stream->cursor = start;
    return NULL;
}

static kith_status read_string(kith_json_stream *stream, const char **text)
{
    const char *flaw = scan_string(stream);
    if (flaw) {
        kith_json_bad_string(&stream->builder.text, stream->cursor.at, flaw,
                             stream->builder.report);
        return KITH_ERROR_SYNTAX;
    }
    const kith_buffer *string = &stream->string;
    *text =
        string->failed ? NULL : kith_document_string(&stream->builder, string->data, string->size);
    return *text ? KITH_OK : KITH_OUT_OF_MEMORY(stream->builder.report);
}

static inline const char *add_digits(const char *at, const char *end, uint64_t *digits)
{
    uint64_t sum = *digits;
    for (; at < end && *at >= '0' && *at <= '9'; at++) sum = sum * 10 + (uint64_t)(*at - '0');
    *digits = sum;
    return at;
}

// Returns the end of the number, or null.
static const char *scan_short_number(const char *at, const char *end, kith_value *value)
{
    enum { MAX_DIGITS = 18 };
    bool negative = *at == '-';
    const char *first = at + negative;
    uint64_t digits = 0;
    const char *point = add_digits(first, end, &digits);
    bool whole = point == end || *point != '.';
    at = whole ? point : add_digits(point + 1, end, &digits);
    if (point == first || (*first == '0' && point > first + 1) || at == point + 1 ||
        at - first - !whole > MAX_DIGITS)
        return NULL;
    if (whole && (digits > 0 || !negative)) {
        value->kind = KITH_VALUE_INTEGER;
        value->as.integer = negative ? -(int64_t)digits : (int64_t)digits;
    } else {
        double real = kith_decimal_value((kith_decimal){digits, whole ? 0 : (int)(point + 1 - at)});
        value->kind = KITH_VALUE_F64;
        value->as.real = negative ? -real : real;
    }
    return at;
}

static const char *scan_literal(const char *at, const char *end, const char *literal)
{
    size_t length = strlen(literal);
    return (size_t)(end - at) >= length && memcmp(at, literal, length) == 0 ? at + length : NULL;
}

bool kith_json_take_word(kith_json_stream *stream, kith_value *value)
{
    char letter = kith_json_peek(stream);
    const char *at = stream->cursor.at, *end = stream->end;
    // Filled in place, because copying a value that was just built stalls on its stores.
    *value = (kith_value){.kind = letter == 'n' ? KITH_VALUE_NULL : KITH_VALUE_BOOL};
    value->as.boolean = letter == 't';
    switch (letter) {
    case '\0': return false;
    case 't': at = scan_literal(at, end, "true"); break;
    case 'f': at = scan_literal(at, end, "false"); break;
    case 'n': at = scan_literal(at, end, "null"); break;
    default: at = scan_short_number(at, end, value);
    }
    if (!at || (at < end && kith_json_in_word(*at))) return false;
    stream->cursor.at = at;
    return true;
}

static bool skip_digits(const char **at)
{
    const char *start = *at;
    while (**at >= '0' && **at <= '9') ++*at;
    return *at > start;
}

static bool is_number(const char *at)
{
    at += *at == '-';
    if (*at == '0')
        at++;
    else if (!skip_digits(&at))
        return false;
    if (*at == '.') {
        at++;
        if (!skip_digits(&at)) return false;
    }
    if (*at == 'e' || *at == 'E') {
        at += at[1] == '+' || at[1] == '-' ? 2 : 1;
        if (!skip_digits(&at)) return false;
    }
    return *at == '\0';
}

// A number, `true`, `false` or `null`.
static kith_status read_word(kith_json_stream *stream, int depth, kith_origin *origin,
                             kith_value *value)
{
    kith_report *report = stream->builder.report;
    const char *stop = kith_json_word_end(stream->cursor.at, stream->end);
    size_t length = (size_t)(stop - stream->cursor.at);
    const char *word = origin->spelling =
        kith_document_string(&stream->builder, stream->cursor.at, length);
    if (!word) return KITH_OUT_OF_MEMORY(report);

    if (kith_json_take_word(stream, value)) return KITH_OK;
    if (!is_number(word)) {
        if (stop == stream->end && depth > 0) stream->cursor.at = stop;
        return unexpected(stream, "a value");
    }
    stream->cursor.at = stop;
    *value = kith_value_integer(0);
    if (kith_parse_integer(word, length, 10, &value->as.integer)) return KITH_OK;
    *value = kith_value_real(0);
    if (!kith_parse_double(word, &value->as.real)) return KITH_OUT_OF_MEMORY(report);
    if (isfinite(value->as.real)) return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_VALUE, origin, "this number is too large for an f64");
}

static kith_status read_key(kith_json_stream *stream, kith_member *member)
{
    if (kith_json_peek(stream) != '"') return unexpected(stream, "a key in double quotes");
    KITH_TRY(keep_origin(stream, here(stream), &member->origin));
    KITH_TRY(read_string(stream, &member->key));
    return kith_json_accept(stream, ':') ? KITH_OK : unexpected(stream, "':' after the key");
}

bool kith_json_cache_key(kith_json_stream *stream, char before, const char *key,
                         kith_json_cached_key *cached)
{
    kith_json_peek(stream);
    kith_json_cursor start = stream->cursor;
    if (kith_json_accept(stream, before) && kith_json_accept(stream, '"')) {
        const char *at = scan_literal(stream->cursor.at, stream->end, key);
        if (at && at < stream->end && *at == '"') {
            stream->cursor.at = at + 1;
            if (kith_json_accept(stream, ':')) {
                kith_json_peek(stream);
                *cached = (kith_json_cached_key){start.at, (size_t)(stream->cursor.at - start.at)};
                return true;
            }
        }
    }
    stream->cursor = start;
    return false;
}

static kith_status read_separator(kith_json_stream *stream, char closer)
{
    kith_origin comma = here(stream);
    if (!kith_json_accept(stream, ','))
        return unexpected(stream, closer == '}' ? "',' or '}'" : "',' or ']'");
    if (!kith_json_accept(stream, closer)) return KITH_OK;
    return KITH_FAIL(stream->builder.report, KITH_ERROR_SYNTAX, &comma,
                     "JSON allows no comma before '%c'; remove it", closer);
}

// Stops early at the key `last`, if that is not null.
static kith_status read_container(kith_json_stream *stream, int depth, const char *last,
                                  kith_value *value)
{
    kith_document_builder *builder = &stream->builder;
    kith_origin origin = here(stream);
    KITH_TRY(kith_document_check_depth(builder, depth + 1, &origin));
    KITH_TRY(keep_origin(stream, origin, &value->origin));
    bool map = *stream->cursor.at++ == '{';
    char closer = map ? '}' : ']';
    int first = builder->open.count;

    for (size_t index = 0; !kith_json_accept(stream, closer); index++) {
        kith_member member = {0};
        if (index > 0) KITH_TRY(read_separator(stream, closer));
        if (map) KITH_TRY(read_key(stream, &member));
        bool stops = map && last && kith_streq(member.key, last);
        if (!stops) KITH_TRY(kith_json_read_value(stream, depth + 1, &member.value));
        KITH_TRY(kith_document_add(builder, member));
        if (stops) break;
    }
    return map ? kith_document_close_map(builder, first, builder->open.count, value)
               : kith_document_close_list(builder, first, value);
}

kith_status kith_json_read_head(kith_json_stream *stream, const char *last, kith_value *map)
{
    *map = kith_value_null();
    return kith_json_peek(stream) == '{' ? read_container(stream, 0, last, map)
                                         : unexpected(stream, "'{'");
}

kith_status kith_json_read_value(kith_json_stream *stream, int depth, kith_value *value)
{
    *value = kith_value_null();
    char letter = kith_json_peek(stream);
    if (letter == '{' || letter == '[') return read_container(stream, depth, NULL, value);
    kith_origin origin = here(stream);
    if (letter == '"') {
        value->kind = KITH_VALUE_STRING;
        KITH_TRY(read_string(stream, &value->as.string));
    } else {
        KITH_TRY(read_word(stream, depth, &origin, value));
    }
    return keep_origin(stream, origin, &value->origin);
}

// Counts the values before parsing, which would use gigabytes before it reached the limit. Each
// value but the first follows a comma or begins a list or map.
static bool has_too_many_values(const char *at, const char *end)
{
    if (end - at <= KITH_MAX_JSON_VALUES) return false;
    int count = 1;
    bool quoted = false, opened = false;
    for (; at < end && count <= KITH_MAX_JSON_VALUES; at++) {
        if (quoted) {
            quoted = *at != '"';
            if (*at == '\\' && at + 1 < end) at++;
        } else if ((unsigned char)*at > ' ') {
            count += *at == ',' || (opened && *at != ']' && *at != '}');
            opened = *at == '[' || *at == '{';
            quoted = *at == '"';
        }
    }
    return count > KITH_MAX_JSON_VALUES;
}

kith_status kith_json_open(kith_json_stream *stream, kith_arena *arena, const char *name,
                           const char *text, size_t size, kith_report *report)
{
    *stream = (kith_json_stream){.string.allocator = kith_arena_allocator(arena)};
    KITH_TRY(
        kith_document_begin(&stream->builder, arena, name, text, size, KITH_MAX_JSON_SIZE, report));
    const kith_document_text *decoded = &stream->builder.text;
    stream->cursor = (kith_json_cursor){decoded->start, 1, decoded->start};
    stream->end = decoded->end;
    kith_origin file = {.file = decoded->file};
    if (!kith_json_peek(stream))
        return KITH_FAIL(report, KITH_ERROR_SYNTAX, &file, "the file is empty");
    if (has_too_many_values(stream->cursor.at, stream->end))
        return KITH_FAIL(report, KITH_ERROR_LIMIT, &file, "more than the limit of %d values",
                         KITH_MAX_JSON_VALUES);
    return KITH_OK;
}

void kith_json_close(kith_json_stream *stream)
{
    kith_buffer_free(&stream->string);
    kith_document_end(&stream->builder);
}

static kith_status parse(kith_arena *arena, const char *name, const char *text, size_t size,
                         bool later_key_wins, kith_value *document, kith_report *report)
{
    kith_json_stream stream;
    kith_status status = kith_json_open(&stream, arena, name, text, size, report);
    stream.builder.later_key_wins = later_key_wins;
    if (status == KITH_OK) status = kith_json_read_value(&stream, 0, document);
    if (status == KITH_OK && kith_json_peek(&stream))
        status = unexpected(&stream, "the end of the file");
    kith_json_close(&stream);
    if (status != KITH_OK) *document = kith_value_null();
    return status;
}

kith_status kith_parse_json(kith_arena *arena, const char *name, const char *text, size_t size,
                            kith_value *document, kith_report *report)
{
    return parse(arena, name, text, size, false, document, report);
}

kith_status kith_parse_gltf_json(kith_arena *arena, const char *name, const char *text, size_t size,
                                 kith_value *document, kith_report *report)
{
    return parse(arena, name, text, size, true, document, report);
}
