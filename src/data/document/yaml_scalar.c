#include "data/document/yaml_scalar.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/os/text.h"

#include <math.h>
#include <stdlib.h>

static const char standard_prefix[] = "tag:yaml.org,2002:";
static const char digits[] = "0123456789";

static bool is_any(const char *text, const char *lower, const char *capital, const char *upper)
{
    return kith_streq(text, lower) || kith_streq(text, capital) || kith_streq(text, upper);
}

static const char *after_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

static bool is_decimal(const char *text)
{
    text = after_sign(text);
    size_t whole = strspn(text, digits);
    text += whole;
    size_t fraction = *text == '.' ? strspn(++text, digits) : 0;
    text += fraction;
    if (whole + fraction == 0) return false;
    if (*text != 'e' && *text != 'E') return *text == '\0';
    text = after_sign(text + 1);
    return *text && text[strspn(text, digits)] == '\0';
}

static bool read_in_base(const char *text, int base, kith_value *value)
{
    double real = 0;
    for (const char *at = text; *at; at++) {
        if (kith_digit_value(*at) >= base) return false;
        real = real * base + kith_digit_value(*at);
    }
    int64_t integer;
    bool fits = kith_parse_integer(text, strlen(text), base, &integer);
    *value = fits ? kith_value_integer(integer) : kith_value_real(real);
    return *text != '\0';
}

static kith_value resolve_plain(const char *text)
{
    if (!*text || kith_streq(text, "~") || is_any(text, "null", "Null", "NULL"))
        return kith_value_null();
    if (is_any(text, "true", "True", "TRUE")) return kith_value_bool(true);
    if (is_any(text, "false", "False", "FALSE")) return kith_value_bool(false);
    if (is_any(text, ".nan", ".NaN", ".NAN")) return kith_value_real(NAN);
    if (is_any(after_sign(text), ".inf", ".Inf", ".INF"))
        return kith_value_real(*text == '-' ? -HUGE_VAL : HUGE_VAL);

    int64_t integer;
    kith_value value;
    if (kith_parse_integer(text, strlen(text), 10, &integer)) return kith_value_integer(integer);
    if (kith_starts_with(text, "0x") && read_in_base(text + 2, 16, &value)) return value;
    if (kith_starts_with(text, "0o") && read_in_base(text + 2, 8, &value)) return value;
    if (!is_decimal(text)) return kith_value_string(text);

    // Without memory it stays text, which no number's field takes.
    double real;
    return kith_parse_double(text, &real) ? kith_value_real(real) : kith_value_string(text);
}

static bool is_tag(const char *tag, const char *name)
{
    return kith_starts_with(tag, standard_prefix) &&
           kith_streq(tag + strlen(standard_prefix), name);
}

kith_status kith_expect_yaml_tag(const char *tag, const char *name, const kith_origin *origin,
                                 kith_report *report)
{
    static const char *const known[] = {"null", "bool", "int", "float", "str", "seq", "map"};
    if (!tag || kith_streq(tag, "!") || is_tag(tag, name)) return KITH_OK;
    for (int i = 0; i < KITH_COUNT_OF(known); i++)
        if (is_tag(tag, known[i]))
            return KITH_FAIL(report, KITH_ERROR_TYPE, origin,
                             "this value does not fit its tag !!%s", known[i]);
    bool standard = kith_starts_with(tag, standard_prefix);
    return KITH_FAIL(report, KITH_ERROR_UNSUPPORTED, origin,
                     "unknown tag %s%.100s; put text that starts with '!' in quotes",
                     standard ? "!!" : "", standard ? tag + strlen(standard_prefix) : tag);
}

// YAML treats pasted characters as part of the text, so without this check they would be silently
// misread.
static const char *advice_on_plain(const char *text)
{
    const char *end = text + strlen(text);
    const char *advice = kith_pasting_advice(text, end);
    const char *colon = strstr(text, ":\u00a0");
    return advice || !colon ? advice : kith_pasting_advice(colon + 1, end);
}

kith_status kith_resolve_yaml_scalar(const kith_document_builder *builder, const char *text,
                                     const char *tag, bool plain, kith_origin *origin,
                                     kith_value *value)
{
    static const char *const tags[] = {
        [KITH_VALUE_NULL] = "null", [KITH_VALUE_BOOL] = "bool",  [KITH_VALUE_INTEGER] = "int",
        [KITH_VALUE_F64] = "float", [KITH_VALUE_STRING] = "str",
    };
    const char *advice = plain ? advice_on_plain(text) : NULL;
    if (advice) return KITH_FAIL(builder->report, KITH_ERROR_SYNTAX, origin, "%s", advice);

    bool string = tag ? kith_streq(tag, "!") || is_tag(tag, "str") : !plain;
    *value = string ? kith_value_string(text) : resolve_plain(text);
    if (tag && is_tag(tag, "float") && value->kind == KITH_VALUE_INTEGER)
        *value = kith_value_real((double)value->as.integer);
    if (!string) origin->spelling = text;
    value->origin = origin;
    // An integer that no int64_t holds has become a real.
    if (tag && is_tag(tag, "int") && value->kind == KITH_VALUE_F64 &&
        text[strspn(text, "+-0123456789")] == '\0')
        return KITH_OK;
    return kith_expect_yaml_tag(tag, tags[value->kind], origin, builder->report);
}
