#include "data/document/yaml_errors.h"

#include "core/base/number.h"
#include "core/base/text.h"

#include <stdio.h>

// Parts of libyaml's messages, and the mistakes that usually lie behind them.
static const struct {
    const char *problem, *advice;
} hints[] = {
    {"mapping values are not allowed", "check the indentation, and put text with ': ' in quotes"},
    {"did not find expected key", "check that the keys line up, and that quotes are paired"},
    {"did not find expected '-'", "check that the items line up"},
    {"could not find expected ':'", "a key needs a colon and then a space"},
    {"unknown escape character", "write a backslash as \\\\, or use single quotes or /"},
    {"expected hexdecimal number", "write a backslash as \\\\, or use single quotes or /"},
    {"invalid Unicode character escape", "write the character itself, or \\U and 8 digits"},
    {"cannot start any token", "put text that starts with this character in quotes"},
    {"alphabetic or numeric character", "put text that starts with '*' or '&' in quotes"},
    {"unexpected end of stream", "the closing quote is missing, or the file ends early"},
    {"did not find expected ','", "a comma or a closing bracket is missing"},
};

static bool is_line_break(char letter)
{
    return letter == '\n' || letter == '\r';
}

// libyaml counts characters, not bytes.
static const char *find_mark(const kith_document_text *text, yaml_mark_t mark)
{
    const char *at = text->start;
    for (size_t left = mark.index; at < text->end; at++)
        if (((unsigned char)*at & 0xc0) != 0x80 && left-- == 0) break;
    return at;
}

// Advice about invisible causes, such as tabs, on the line of `at`.
static const char *advice_on_line(const kith_document_text *text, const char *at)
{
    if (at < text->end && *at == '\t') return "YAML allows no tab here; indent with spaces";
    while (at > text->start && !is_line_break(at[-1])) at--;
    while (at < text->end && *at == ' ') at++;
    if (at < text->end && *at == '\t') return "this line is indented with a tab; use spaces";
    for (; at < text->end && !is_line_break(*at) && !strchr("\"'#", *at); at++) {
        const char *advice = kith_pasting_advice(at, text->end);
        if (advice) return advice;
    }
    return NULL;
}

static const char *advice_on_problem(const char *problem, bool at_end)
{
    if (at_end && strstr(problem, "did not find expected"))
        return "a closing bracket is missing, or the file ends early";
    for (int i = 0; i < KITH_COUNT_OF(hints); i++)
        if (strstr(problem, hints[i].problem)) return hints[i].advice;
    return NULL;
}

void kith_report_yaml_problem(const yaml_parser_t *parser, const kith_document_text *text,
                              kith_report *report)
{
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem) {
        kith_report_error(report, KITH_ERROR_MEMORY, NULL, "out of memory");
        return;
    }
    if (parser->error == YAML_READER_ERROR) { // the encoding is sound, so it is a control character
        kith_origin origin = kith_origin_in_text(text, text->start + parser->problem_offset);
        kith_report_error(report, KITH_ERROR_SYNTAX, &origin,
                          "the control character U+%04X is not allowed; delete it",
                          (unsigned)parser->problem_value);
        return;
    }

    // A key without its colon is noticed only on a later line.
    bool no_colon = strstr(parser->problem, "could not find expected ':'");
    yaml_mark_t mark = no_colon ? parser->context_mark : parser->problem_mark;
    kith_origin origin = kith_yaml_origin(text, mark);
    const char *at = find_mark(text, mark);
    const char *advice = at < text->end ? advice_on_line(text, at) : NULL;
    if (advice) {
        kith_report_error(report, KITH_ERROR_SYNTAX, &origin, "%s", advice);
        return;
    }
    char context[128] = "";
    if (parser->context && parser->context_mark.line != mark.line)
        snprintf(context, sizeof context, " %s from line %zu", parser->context,
                 parser->context_mark.line + 1);
    advice = advice_on_problem(parser->problem, at == text->end);
    kith_report_error(report, KITH_ERROR_SYNTAX, &origin, "%s%s%s%s", parser->problem, context,
                      advice ? "; " : "", advice ? advice : "");
}

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

// As #f80 and #abcdef are, and words such as #add are not.
static bool looks_like_color(const char *digits, int count)
{
    bool has_number = false;
    for (int i = 0; i < count; i++) {
        if (kith_digit_value(digits[i]) >= 16) return false;
        has_number |= kith_digit_value(digits[i]) < 10;
    }
    return count == 6 || count == 8 || (count > 2 && count < 5 && has_number);
}

static bool names_gltf_file(const char *text)
{
    const char *ending = strrchr(text, '.');
    return ending && (kith_strcaseeq(ending, ".glb") || kith_strcaseeq(ending, ".gltf"));
}

static void warn_of_comment(const char *comment, int length, const kith_origin *origin,
                            kith_report *report)
{
    kith_warn(report, KITH_ERROR_SYNTAX, origin,
              "YAML takes \"%.*s\" for a comment; if it belongs to the value, put the value in "
              "quotes",
              length, comment);
}

void kith_warn_of_lost_hash(const char *scalar, const char *after, const char *end,
                            const kith_origin *origin, kith_report *report)
{
    bool own_line = false;
    for (; after < end && (is_blank(*after) || (!*scalar && is_line_break(*after))); after++)
        own_line |= is_line_break(*after);
    if (after == end || *after != '#') return;
    const char *stop = after + 1;
    while (stop < end && (unsigned char)*stop > ' ') stop++;
    int length = stop - after < 40 ? (int)(stop - after) : 40;
    while (stop < end && is_blank(*stop)) stop++;
    bool alone = stop == end || is_line_break(*stop);

    // A real comment usually has a space after the `#`, or at least starts with a word.
    bool is_value = looks_like_color(after + 1, length - 1);
    if (!*scalar && !own_line) is_value |= length > 1 || alone;
    if (*scalar && length > 1)
        is_value |= kith_digit_value(after[1]) < 10 || (alone && names_gltf_file(scalar));
    if (is_value) warn_of_comment(after, length, origin, report);
}

void kith_warn_of_lost_items(const char *start, const char *end, kith_origin origin,
                             kith_report *report)
{
    // A comment right after a scalar is that scalar's to judge.
    bool starts_item = start[-1] == '[' || start[-1] == '{', follows_key = false;
    origin.column = 0;
    for (const char *at = start; at < end; at++) {
        origin.line += *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
        starts_item |= *at == ',' || *at == ':' || is_line_break(*at);
        if (!is_blank(*at) && *at != '#') follows_key = *at == ':';
        if (*at != '#') continue;
        int length = 1;
        while (at + length < end && length < 40 && !strchr(" \t\r\n,]}", at[length])) length++;
        if (starts_item && (looks_like_color(at + 1, length - 1) || (follows_key && length > 1)))
            warn_of_comment(at, length, &origin, report);
        while (at + 1 < end && !is_line_break(at[1])) at++;
    }
}
