// jansson parses, and keeps no positions, so the text is walked in step with its tree. That tree is
// ten times the size of its text and does not come from the game's allocator, so jansson is given
// one piece at a time: in a save, one entity.
#include "data/document/json_reader.h"

#include "core/base/number.h"
#include "data/document/builder.h"
#include "data/document/json_errors.h"

#include <jansson.h>

#include <string.h>

enum { PIECE_DEPTH = 2, LARGEST_PIECE = 1 << 20 };

typedef struct json_reader {
    kith_document_builder builder;
    const char *at, *end;
    int line;
    const char *line_start; // moved on by each byte that continues a character
    bool origins;
    bool token_by_token; // inside a piece that was too large or wrong, to find the very place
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

// jansson has accepted the string, so it is closed.
static void skip_string(json_reader *reader)
{
    for (reader->at++; *reader->at != '"'; reader->at++) {
        if (*reader->at == '\\') reader->at++;
        if (((unsigned char)*reader->at & 0xc0) == 0x80) reader->line_start++;
    }
    reader->at++;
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
    *kept = reader->origins ? kith_arena_copy(reader->builder.arena, &origin, sizeof origin) : NULL;
    return *kept || !reader->origins ? KITH_OK : KITH_OUT_OF_MEMORY(reader->builder.report);
}

static kith_status unexpected(const json_reader *reader, const char *expected)
{
    kith_json_unexpected(&reader->builder.text, reader->at, expected, reader->builder.report);
    return KITH_ERROR_SYNTAX;
}

// Integers are taken from the text, because jansson refuses those beyond int64 and loses -0.
static json_t *load(const json_reader *reader, size_t size, size_t flags, json_error_t *error)
{
    locale_t previous = uselocale(reader->builder.c_locale);
    flags |= JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES;
    json_t *node = json_loadb(reader->at, size, flags, error);
    uselocale(previous);
    return node;
}

static kith_status load_scalar(json_reader *reader, int depth, json_t **node)
{
    kith_report *report = reader->builder.report;
    bool string = peek(reader) == '"';
    const char *stop = string ? reader->end : kith_json_word_end(reader->at, reader->end);
    json_error_t error = {0};
    *node = load(reader, (size_t)(stop - reader->at), string ? JSON_DISABLE_EOF_CHECK : 0, &error);
    if (*node) return KITH_OK;

    kith_origin origin = here(reader);
    if (!error.text[0] || json_error_code(&error) == json_error_out_of_memory)
        return KITH_OUT_OF_MEMORY(report);
    if (json_error_code(&error) == json_error_numeric_overflow)
        return KITH_FAIL(report, KITH_ERROR_VALUE, &origin, "this number is too large for an f64");
    if (string) {
        kith_json_bad_string(&reader->builder.text, reader->at, error.text, report);
        return KITH_ERROR_SYNTAX;
    }
    if (stop == reader->end && depth > 0) reader->at = stop;
    return unexpected(reader, "a value");
}

static kith_status read_scalar(json_reader *reader, const json_t *node, kith_value *value)
{
    kith_arena *arena = reader->builder.arena;
    kith_origin origin = here(reader);
    if (json_is_string(node)) {
        skip_string(reader);
        *value = kith_value_string(kith_arena_string(arena, json_string_value(node)));
        if (!value->as.string) return KITH_OUT_OF_MEMORY(reader->builder.report);
        return keep_origin(reader, origin, &value->origin);
    }

    const char *word = reader->at;
    reader->at = kith_json_word_end(word, reader->end);
    size_t length = (size_t)(reader->at - word);
    int64_t integer;
    if (json_is_null(node))
        *value = kith_value_null();
    else if (json_is_boolean(node))
        *value = kith_value_bool(json_is_true(node));
    else if (kith_parse_integer(word, length, 10, &integer))
        *value = kith_value_integer(integer);
    else
        *value = kith_value_real(json_number_value(node));
    if (reader->origins && !(origin.spelling = kith_arena_substring(arena, word, length)))
        return KITH_OUT_OF_MEMORY(reader->builder.report);
    return keep_origin(reader, origin, &value->origin);
}

// `key` is what jansson read here, or null if it has not been asked.
static kith_status read_key(json_reader *reader, const char *key, kith_member *member)
{
    skip_space(reader);
    if (peek(reader) != '"') return unexpected(reader, "a key in double quotes");
    KITH_TRY(keep_origin(reader, here(reader), &member->origin));
    json_t *node = NULL;
    if (!key) {
        KITH_TRY(load_scalar(reader, 1, &node));
        key = json_string_value(node);
    }
    member->key = kith_document_string(&reader->builder, key, strlen(key));
    json_decref(node);
    if (!member->key) return KITH_OUT_OF_MEMORY(reader->builder.report);
    skip_string(reader);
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

static kith_status read_value(json_reader *reader, json_t *node, int depth, kith_value *value);

static kith_status read_container(json_reader *reader, json_t *node, int depth, kith_value *value)
{
    kith_document_builder *builder = &reader->builder;
    kith_origin origin = here(reader);
    KITH_TRY(kith_document_check_depth(builder, depth + 1, &origin));
    KITH_TRY(keep_origin(reader, origin, &value->origin));
    bool map = *reader->at++ == '{';
    char closer = map ? '}' : ']';
    int first = builder->open.count;
    void *pair = json_object_iter(node); // jansson keeps keys in the order of the text

    for (size_t index = 0; !accept(reader, closer); index++) {
        kith_member member = {0};
        if (index > 0) KITH_TRY(read_separator(reader, closer));
        if (map) KITH_TRY(read_key(reader, json_object_iter_key(pair), &member));
        json_t *child = map ? json_object_iter_value(pair) : json_array_get(node, index);
        KITH_TRY(read_value(reader, child, depth + 1, &member.value));
        KITH_TRY(kith_document_add(builder, member));
        pair = json_object_iter_next(node, pair);
    }
    return map ? kith_document_close_map(builder, first, builder->open.count, value)
               : kith_document_close_list(builder, first, value);
}

static kith_status read_piece(json_reader *reader, int depth, kith_value *value)
{
    size_t left = (size_t)(reader->end - reader->at);
    json_t *node =
        load(reader, left < LARGEST_PIECE ? left : LARGEST_PIECE, JSON_DISABLE_EOF_CHECK, NULL);
    reader->token_by_token = !node;
    kith_status status = read_container(reader, node, depth, value);
    reader->token_by_token = false;
    json_decref(node);
    return status;
}

// `node` is what jansson read here, or null if it has not been asked.
static kith_status read_value(json_reader *reader, json_t *node, int depth, kith_value *value)
{
    skip_space(reader);
    if (peek(reader) == '{' || peek(reader) == '[')
        return node || depth < PIECE_DEPTH || reader->token_by_token
                   ? read_container(reader, node, depth, value)
                   : read_piece(reader, depth, value);
    if (node) return read_scalar(reader, node, value);

    KITH_TRY(load_scalar(reader, depth, &node));
    kith_status status = read_scalar(reader, node, value);
    json_decref(node);
    return status;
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
    KITH_TRY(read_value(reader, NULL, 0, document));
    skip_space(reader);
    return reader->at == reader->end ? KITH_OK : unexpected(reader, "the end of the file");
}

static kith_status parse(kith_arena *arena, const char *name, const char *text, size_t size,
                         bool origins, kith_value *document, kith_report *report)
{
    json_reader reader = {.line = 1, .origins = origins};
    kith_value value = {0};
    kith_status status =
        kith_document_begin(&reader.builder, arena, name, text, size, KITH_MAX_JSON_SIZE, report);
    if (status == KITH_OK) status = read_text(&reader, &value);
    kith_document_end(&reader.builder);
    *document = status == KITH_OK ? value : kith_value_null();
    return status;
}

kith_status kith_parse_json(kith_arena *arena, const char *name, const char *text, size_t size,
                            kith_value *document, kith_report *report)
{
    return parse(arena, name, text, size, true, document, report);
}

kith_status kith_parse_json_without_origins(kith_arena *arena, const char *name, const char *text,
                                            size_t size, kith_value *document, kith_report *report)
{
    return parse(arena, name, text, size, false, document, report);
}
