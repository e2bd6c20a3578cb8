// The one JSON parser, by recursive descent over text that is known to be UTF-8.
#include "data/document/json_reader.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/os/text.h"
#include "data/document/builder.h"
#include "data/document/json_errors.h"

#include <math.h>
#include <string.h>

typedef struct json_reader {
    kith_document_builder builder;
    const char *at, *end;
    int line;
    const char *line_start; // moved on by each byte that continues a character
    kith_buffer unescaped;
} json_reader;

static char peek(const json_reader *reader)
{
    return reader->at < reader->end ? *reader->at : '\0';
}

static void skip_space(json_reader *reader)
{
    for (;;) {
        char letter = peek(reader);
        if (letter != ' ' && letter != '\n' && letter != '\r' && letter != '\t') return;
        reader->at++;
        if (letter == '\n' || (letter == '\r' && peek(reader) != '\n')) {
            reader->line++;
            reader->line_start = reader->at;
        }
    }
}

static bool accept(json_reader *reader, char letter)
{
    skip_space(reader);
    if (peek(reader) != letter) return false;
    reader->at++;
    return true;
}

static kith_origin here(const json_reader *reader)
{
    return (kith_origin){reader->builder.text.file, reader->line,
                         (int)(reader->at - reader->line_start) + 1, NULL};
}

static kith_status keep_origin(json_reader *reader, kith_origin origin, const kith_origin **kept)
{
    *kept = kith_arena_copy(reader->builder.arena, &origin, sizeof origin);
    return *kept ? KITH_OK : KITH_OUT_OF_MEMORY(reader->builder.report);
}

static kith_status unexpected(const json_reader *reader, const char *expected)
{
    kith_json_unexpected(&reader->builder.text, reader->at, expected, reader->builder.report);
    return KITH_ERROR_SYNTAX;
}

// The number in `\uXXXX`, or -1 if that is not what stands at `at`.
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

static kith_status bad_string(const json_reader *reader, const char *cause)
{
    kith_json_bad_string(&reader->builder.text, reader->at, cause, reader->builder.report);
    return KITH_ERROR_SYNTAX;
}

static kith_status read_string(json_reader *reader, const char **text)
{
    kith_buffer *out = &reader->unescaped;
    kith_buffer_clear(out);
    const char *at = reader->at + 1, *run = at;
    while (at == reader->end || *at != '"') {
        if (at == reader->end || (unsigned char)*at < ' ')
            return bad_string(reader, "this string holds a control character; write it as \\u00XX");
        if (*at != '\\') {
            reader->line_start += ((unsigned char)*at++ & 0xc0) == 0x80;
            continue;
        }
        kith_buffer_append(out, run, (size_t)(at - run));
        int length = unescape(at, reader->end, out);
        if (length == 0)
            return bad_string(reader, "this string has an invalid Unicode escape: \\u takes four "
                                      "hexadecimal digits, and surrogates come in pairs");
        run = at += length;
    }
    size_t length = (size_t)(at - run);
    if (out->size > 0) {
        kith_buffer_append(out, run, length);
        run = out->data;
        length = out->size;
    }
    reader->at = at + 1;
    *text = out->failed ? NULL : kith_document_string(&reader->builder, run, length);
    return *text ? KITH_OK : KITH_OUT_OF_MEMORY(reader->builder.report);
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
static kith_status read_word(json_reader *reader, int depth, kith_origin *origin, kith_value *value)
{
    kith_report *report = reader->builder.report;
    const char *stop = kith_json_word_end(reader->at, reader->end);
    size_t length = (size_t)(stop - reader->at);
    const char *word = origin->spelling =
        kith_document_string(&reader->builder, reader->at, length);
    if (!word) return KITH_OUT_OF_MEMORY(report);

    int64_t integer;
    double real;
    if (is_number(word)) {
        if (kith_parse_integer(word, length, 10, &integer))
            *value = kith_value_integer(integer);
        else if (!kith_parse_double(word, &real))
            return KITH_OUT_OF_MEMORY(report);
        else if (isfinite(real))
            *value = kith_value_real(real);
        else
            return KITH_FAIL(report, KITH_ERROR_VALUE, origin,
                             "this number is too large for an f64");
    } else if (kith_streq(word, "true") || kith_streq(word, "false")) {
        *value = kith_value_bool(*word == 't');
    } else if (!kith_streq(word, "null")) {
        if (stop == reader->end && depth > 0) reader->at = stop;
        return unexpected(reader, "a value");
    }
    reader->at = stop;
    return KITH_OK;
}

static kith_status read_key(json_reader *reader, kith_member *member)
{
    skip_space(reader);
    if (peek(reader) != '"') return unexpected(reader, "a key in double quotes");
    KITH_TRY(keep_origin(reader, here(reader), &member->origin));
    KITH_TRY(read_string(reader, &member->key));
    return accept(reader, ':') ? KITH_OK : unexpected(reader, "':' after the key");
}

static kith_status read_separator(json_reader *reader, char closer)
{
    kith_origin comma = here(reader);
    if (!accept(reader, ','))
        return unexpected(reader, closer == '}' ? "',' or '}'" : "',' or ']'");
    if (!accept(reader, closer)) return KITH_OK;
    return KITH_FAIL(reader->builder.report, KITH_ERROR_SYNTAX, &comma,
                     "JSON allows no comma before '%c'; remove it", closer);
}

static kith_status read_value(json_reader *reader, int depth, kith_value *value);

static kith_status read_container(json_reader *reader, int depth, kith_value *value)
{
    kith_document_builder *builder = &reader->builder;
    kith_origin origin = here(reader);
    KITH_TRY(kith_document_check_depth(builder, depth + 1, &origin));
    KITH_TRY(keep_origin(reader, origin, &value->origin));
    bool map = *reader->at++ == '{';
    char closer = map ? '}' : ']';
    int first = builder->open.count;

    for (size_t index = 0; !accept(reader, closer); index++) {
        kith_member member = {0};
        if (index > 0) KITH_TRY(read_separator(reader, closer));
        if (map) KITH_TRY(read_key(reader, &member));
        KITH_TRY(read_value(reader, depth + 1, &member.value));
        KITH_TRY(kith_document_add(builder, member));
    }
    return map ? kith_document_close_map(builder, first, builder->open.count, value)
               : kith_document_close_list(builder, first, value);
}

// `*value` starts as null.
static kith_status read_value(json_reader *reader, int depth, kith_value *value)
{
    skip_space(reader);
    if (peek(reader) == '{' || peek(reader) == '[') return read_container(reader, depth, value);
    kith_origin origin = here(reader);
    if (peek(reader) == '"') {
        value->kind = KITH_VALUE_STRING;
        KITH_TRY(read_string(reader, &value->as.string));
    } else {
        KITH_TRY(read_word(reader, depth, &origin, value));
    }
    return keep_origin(reader, origin, &value->origin);
}

// Counted ahead of parsing, which would need gigabytes to get that far. Each value but the first
// follows a comma or begins a list or map.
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

static kith_status read_text(json_reader *reader, kith_value *document)
{
    reader->at = reader->line_start = reader->builder.text.start;
    reader->end = reader->builder.text.end;
    skip_space(reader);
    kith_origin file = {.file = reader->builder.text.file};
    if (reader->at == reader->end)
        return KITH_FAIL(reader->builder.report, KITH_ERROR_SYNTAX, &file, "the file is empty");
    if (has_too_many_values(reader->at, reader->end))
        return KITH_FAIL(reader->builder.report, KITH_ERROR_LIMIT, &file,
                         "more than the limit of %d values", KITH_MAX_JSON_VALUES);
    KITH_TRY(read_value(reader, 0, document));
    skip_space(reader);
    return reader->at == reader->end ? KITH_OK : unexpected(reader, "the end of the file");
}

static kith_status parse(kith_arena *arena, const char *name, const char *text, size_t size,
                         bool later_key_wins, kith_value *document, kith_report *report)
{
    json_reader reader = {.line = 1, .unescaped.allocator = kith_arena_allocator(arena)};
    kith_value value = {0};
    kith_status status =
        kith_document_begin(&reader.builder, arena, name, text, size, KITH_MAX_JSON_SIZE, report);
    reader.builder.later_key_wins = later_key_wins;
    if (status == KITH_OK) status = read_text(&reader, &value);
    kith_buffer_free(&reader.unescaped);
    kith_document_end(&reader.builder);
    *document = status == KITH_OK ? value : kith_value_null();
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
