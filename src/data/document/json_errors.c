#include "data/document/json_errors.h"

#include "core/base/text.h"

#include <stdio.h>

static const char ends_early[] = "the file ends early; it may have been cut off";

const char *kith_json_word_end(const char *at, const char *end)
{
    while (at < end && kith_json_in_word(*at)) at++;
    return at;
}

static void refuse(const kith_document_text *text, const char *at, const char *message,
                   kith_report *report)
{
    kith_origin origin = kith_origin_in_text(text, at);
    kith_report_error(report, KITH_ERROR_SYNTAX, &origin, "%s", message);
}

static const char *advice_on_word(const char *word)
{
    static const char *const literals[] = {"true", "false", "null", "None"};
    static const char *const not_finite[] = {"nan", "inf", "infinity"};
    const char *unsigned_word = word + (*word == '-' || *word == '+');
    for (int i = 0; i < KITH_COUNT_OF(not_finite); i++)
        if (kith_strcaseeq(unsigned_word, not_finite[i]))
            return "; JSON has no NaN or infinity, so write a finite number";
    for (int i = 0; i < KITH_COUNT_OF(literals); i++)
        if (kith_strcaseeq(word, literals[i]) && (i == 3 || !kith_streq(word, literals[i])))
            return "; JSON spells these true, false and null";
    return "";
}

static const char *advice_on_character(const char *at, const char *end)
{
    if (*at == '/' || *at == '#') return "JSON has no comments; remove this one";
    if (*at == '\'') return "JSON has no single quotes; use double ones (\")";
    return kith_pasting_advice(at, end);
}

void kith_json_unexpected(const kith_document_text *text, const char *at, const char *expected,
                          kith_report *report)
{
    const char *advice = at == text->end ? ends_early : advice_on_character(at, text->end);
    if (advice) {
        refuse(text, at, advice, report);
        return;
    }
    const char *stop = kith_json_word_end(at, text->end);
    if (stop == at) stop++;
    while (stop < text->end && ((unsigned char)*stop & 0xc0) == 0x80) stop++;

    char word[48];
    char message[256];
    snprintf(word, sizeof word, "%.*s", (int)(stop - at), at);
    snprintf(message, sizeof message, "expected %s, found '%s'%s", expected, word,
             advice_on_word(word));
    refuse(text, at, message, report);
}

void kith_json_bad_string(const kith_document_text *text, const char *at, const char *cause,
                          kith_report *report)
{
    const char *message = NULL;
    const char *next = at + 1;
    for (; next < text->end && *next != '"'; next++) {
        if (*next == '\n' || *next == '\r')
            message = "this string has no closing quote on its line; write a line break as \\n";
        else if (*next == '\t')
            message = "this string holds a tab; write it as \\t";
        else if (kith_bytes_start_with(next, text->end, "\\u0000"))
            message = "this string holds \\u0000, and strings cannot hold a zero";
        else if (*next == '\\' && next + 1 < text->end && !strchr("\"\\/bfnrtu", *++next))
            message = "this string has an unknown escape; write a backslash as \\\\, or use / in "
                      "a path";
        if (message) break;
    }
    if (next == text->end)
        refuse(text, next, ends_early, report);
    else
        refuse(text, at, message ? message : cause, report);
}
