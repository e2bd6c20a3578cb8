// Literal values: defaults, and an entity's settings.
#include "core/base/number.h"
#include "schema/parse/lexer.h"

#include <math.h>
#include <stdlib.h>

static kith_status read_nested(token_reader *reader, int depth, kith_value *value);

static const kith_origin *origin_of(const token_reader *reader, const token *item)
{
    kith_origin *origin = SCHEMA_NEW(reader->unit, kith_origin, 1);
    *origin = item->origin;
    return origin;
}

static kith_status read_number(token_reader *reader, kith_value *value)
{
    const char *text = reader->next->text;
    bool hexadecimal = kith_starts_with(text, "0x");
    const char *digits = hexadecimal ? text + 2 : text;
    int64_t integer;
    if (kith_parse_integer(digits, strlen(digits), hexadecimal ? 16 : 10, &integer)) {
        *value = kith_value_integer(integer);
    } else {
        char *end;
        *value = kith_value_real(strtod(text, &end));
        if (*end || !isfinite(value->as.real))
            return refuse_token(reader, "a finite number, such as 3, -0.5 or 1e6");
    }
    reader->next++;
    return KITH_OK;
}

// Any other word names a choice of an enum.
static kith_value word_value(const char *word)
{
    if (kith_streq(word, "true") || kith_streq(word, "false")) return kith_value_bool(*word == 't');
    if (kith_streq(word, "none") || kith_streq(word, "null")) return kith_value_null();
    return kith_value_string(word);
}

// Items are parted by commas or line ends.
static kith_status end_item(token_reader *reader, const char *closing)
{
    if (accept_token(reader, ",") || token_is(reader->next, closing) || reader->next->starts_line)
        return KITH_OK;
    return refuse_token(reader, schema_format(reader->unit, "\",\" or \"%s\"", closing));
}

static kith_status read_list(token_reader *reader, int depth, kith_value *value)
{
    KITH_ARRAY(kith_value) items = {0};
    while (!accept_token(reader, "]")) {
        KITH_TRY(read_nested(reader, depth + 1, SCHEMA_APPEND(reader->unit, &items)));
        KITH_TRY(end_item(reader, "]"));
    }
    *value = kith_value_list(items.items, items.count);
    return KITH_OK;
}

static kith_status read_map(token_reader *reader, int depth, kith_value *value)
{
    KITH_ARRAY(kith_member) members = {0};
    *value = kith_value_map(NULL, 0);
    while (!accept_token(reader, "}")) {
        const token *key = reader->next;
        if (key->kind != TOKEN_WORD && key->kind != TOKEN_STRING)
            return refuse_token(reader, "a key or \"}\"");
        if (members.count == SCHEMA_MAX_ITEMS)
            return SCHEMA_FAIL(reader->unit, KITH_ERROR_LIMIT, key,
                               "more than the limit of %d keys", SCHEMA_MAX_ITEMS);
        if (kith_value_find(value, key->text))
            return SCHEMA_FAIL(reader->unit, KITH_ERROR_DUPLICATE, key, "key \"%s\" is there twice",
                               key->text);
        reader->next++;
        kith_member *member = SCHEMA_APPEND(reader->unit, &members);
        *member = (kith_member){.key = key->text, .origin = origin_of(reader, key)};
        KITH_TRY(expect_token(reader, ":"));
        KITH_TRY(read_nested(reader, depth + 1, &member->value));
        KITH_TRY(end_item(reader, "}"));
        *value = kith_value_map(members.items, members.count);
    }
    return KITH_OK;
}

static kith_status read_nested(token_reader *reader, int depth, kith_value *value)
{
    const token *first = reader->next;
    if (depth > KITH_MAX_VALUE_DEPTH)
        return SCHEMA_FAIL(reader->unit, KITH_ERROR_LIMIT, first,
                           "a value nests deeper than the limit of %d", KITH_MAX_VALUE_DEPTH);
    if (accept_token(reader, "[")) {
        KITH_TRY(read_list(reader, depth, value));
    } else if (accept_token(reader, "{")) {
        KITH_TRY(read_map(reader, depth, value));
    } else if (first->kind == TOKEN_NUMBER) {
        KITH_TRY(read_number(reader, value));
    } else if (first->kind == TOKEN_STRING || first->kind == TOKEN_WORD) {
        *value =
            first->kind == TOKEN_WORD ? word_value(first->text) : kith_value_string(first->text);
        reader->next++;
    } else {
        return refuse_token(reader, "a value");
    }
    value->origin = origin_of(reader, first);
    return KITH_OK;
}

kith_status read_literal(token_reader *reader, kith_value *value)
{
    return read_nested(reader, 0, value);
}
