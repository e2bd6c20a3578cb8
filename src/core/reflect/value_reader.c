#include "core/reflect/value_reader.h"

#include "core/base/text.h"
#include "core/reflect/validate.h"
#include "core/reflect/value.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

void kith_report_wrong_type(const kith_path *path, const kith_value *value, const char *what)
{
    kith_path_problem(path, KITH_ERROR_TYPE, false, value->origin, "expected %s, found %s", what,
                      kith_value_phrase(value).text);
}

static const char *spelling_of(const kith_value *value)
{
    return value->origin && value->kind != KITH_VALUE_NULL ? value->origin->spelling : NULL;
}

kith_status kith_read_bool(const kith_path *path, const kith_value *value, bool *result)
{
    static const char *const words[] = {"no", "yes", "off", "on"};
    int64_t integer;
    if (value->kind == KITH_VALUE_BOOL) {
        *result = value->as.boolean;
        return KITH_OK;
    }
    if (kith_value_whole(value, &integer) && (integer == 0 || integer == 1)) {
        *result = integer == 1;
        return KITH_OK;
    }
    const char *spelling = spelling_of(value);
    for (int i = 0; spelling && i < KITH_COUNT_OF(words); i++) {
        if (!kith_strcaseeq(spelling, words[i])) continue;
        *result = i % 2 == 1;
        return KITH_OK;
    }
    return KITH_WRONG_TYPE(path, value, "true or false");
}

kith_status kith_read_integer(const kith_path *path, const kith_value *value, int64_t low,
                              int64_t high, int64_t *result)
{
    int64_t integer = 0;
    bool whole = kith_value_whole(value, &integer);
    if (!whole && !(kith_value_is_real(value) && fabs(value->as.real) >= 0x1p63))
        return KITH_WRONG_TYPE(path, value, "an integer");
    if (!whole || integer < low || integer > high)
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin,
                            "%s is outside the range %" PRId64 " to %" PRId64,
                            kith_value_phrase(value).text, low, high);
    *result = integer;
    return KITH_OK;
}

kith_status kith_read_f64(const kith_path *path, const kith_value *value, double *result)
{
    if (value->kind != KITH_VALUE_INTEGER && !kith_value_is_real(value))
        return KITH_WRONG_TYPE(path, value, "a number");
    KITH_TRY(kith_validate_value(path, value));
    *result = kith_value_number(value, 0);
    return KITH_OK;
}

kith_status kith_read_f32(const kith_path *path, const kith_value *value, float *result)
{
    // The least magnitude that rounds to an infinite float.
    const double too_large = 0x1.ffffffp127;
    double real;
    KITH_TRY(kith_read_f64(path, value, &real));
    if (fabs(real) >= too_large)
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin, "%s is too large for an f32",
                            kith_value_phrase(value).text);
    *result = (float)real;
    return KITH_OK;
}

kith_status kith_read_str(const kith_path *path, const kith_value *value, const char **result)
{
    if (value->kind == KITH_VALUE_STRING) {
        KITH_TRY(kith_validate_value(path, value));
        *result = value->as.string ? value->as.string : "";
        return KITH_OK;
    }
    const char *spelling = spelling_of(value);
    if (!spelling) return KITH_WRONG_TYPE(path, value, "a string");
    *result = spelling;
    return KITH_OK;
}

// Ends a message about an unknown name: with the nearest known one, or else with all of them.
static void describe_known(const char *written, const char *const *known, int count, char *text,
                           size_t size)
{
    kith_suggestion suggestion = {.written = written};
    for (int i = 0; i < count; i++) kith_suggest(&suggestion, known[i]);
    snprintf(text, size, "%s", kith_suggestion_text(&suggestion));
    for (int i = 0; !suggestion.best && i < count; i++) {
        size_t length = strlen(text);
        snprintf(text + length, size - length, "%s %s", i == 0 ? "; expected one of" : ",",
                 known[i]);
    }
}

kith_status kith_read_choice(const kith_path *path, const kith_value *value,
                             const char *const *choices, int choice_count, int *result)
{
    const char *written;
    KITH_TRY(kith_read_str(path, value, &written));
    int index = kith_str_list_find((kith_str_list){choices, choice_count}, written);
    if (index >= 0) {
        *result = index;
        return KITH_OK;
    }
    char known[400];
    describe_known(written, choices, choice_count, known, sizeof known);
    return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin, "unknown choice \"%.100s\"%s",
                        written, known);
}

static kith_status check_key(const kith_path *path, const kith_value *map, int index,
                             kith_str_list keys, const char *advice)
{
    const kith_member *member = &map->as.members[index];
    const kith_origin *origin = member->origin ? member->origin : map->origin;
    if (kith_str_list_find(keys, member->key) < 0) {
        char known[400];
        describe_known(member->key, keys.items, keys.count, known, sizeof known);
        return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin, "unknown key \"%.100s\"%s%s",
                            member->key, known, strchr(known, '?') ? "" : advice);
    }
    if (kith_value_member(map, member->key) == member) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_DUPLICATE, origin, "duplicate key \"%s\"", member->key);
}

static kith_status check_keys(const kith_path *path, const kith_value *value, kith_str_list keys,
                              const char *advice)
{
    KITH_TRY(kith_expect_map(path, value));
    kith_status status = KITH_OK;
    for (int i = 0; i < value->count; i++)
        if (!kith_keep_going(path->report, &status, check_key(path, value, i, keys, advice))) break;
    return status;
}

kith_status kith_expect_key_list(const kith_path *path, const kith_value *value, kith_str_list keys)
{
    return check_keys(path, value, keys, "");
}

kith_status kith_expect_keys_advising(const kith_path *path, const kith_value *value,
                                      const char *const *keys, const char *advice)
{
    int count = 0;
    while (keys[count]) count++;
    return check_keys(path, value, (kith_str_list){keys, count}, advice);
}

kith_status kith_expect_keys(const kith_path *path, const kith_value *value,
                             const char *const *keys)
{
    return kith_expect_keys_advising(path, value, keys, "");
}

kith_status kith_read_floats(const kith_path *path, const kith_value *value,
                             const char *const *keys, int count, float *result)
{
    bool list = value->kind == KITH_VALUE_LIST;
    if (!list && value->kind != KITH_VALUE_MAP) {
        char what[64];
        snprintf(what, sizeof what, "%d numbers, as a list or as {%s: ...}", count, keys[0]);
        return KITH_WRONG_TYPE(path, value, what);
    }
    bool angles = count == 4 && value->count == 3 && kith_streq(keys[3], "w");
    if (list && value->count != count)
        return KITH_FAIL_AT(path, KITH_ERROR_TYPE, value->origin, "expected %d numbers, found %d%s",
                            count, value->count,
                            angles ? "; a rotation is a quaternion [x, y, z, w], and not angles"
                                   : "");
    if (!list) KITH_TRY(kith_expect_key_list(path, value, (kith_str_list){keys, count}));

    for (int i = 0; i < count; i++) {
        const kith_value *part = kith_value_at(value, i);
        if (!part) KITH_TRY(kith_require(path, value, keys[i], &part));
        kith_path inner = kith_path_key(path, keys[i]);
        KITH_TRY(kith_read_f32(&inner, part, &result[i]));
    }
    return KITH_OK;
}

kith_status kith_expect_map(const kith_path *path, const kith_value *value)
{
    return value->kind == KITH_VALUE_MAP ? KITH_OK : KITH_WRONG_TYPE(path, value, "a map");
}

kith_status kith_expect_list(const kith_path *path, const kith_value *value)
{
    return value->kind == KITH_VALUE_LIST ? KITH_OK : KITH_WRONG_TYPE(path, value, "a list");
}

const kith_value *kith_optional(const kith_value *map, const char *key)
{
    const kith_value *value = kith_value_find(map, key);
    return value && value->kind != KITH_VALUE_NULL ? value : NULL;
}

kith_status kith_require(const kith_path *path, const kith_value *map, const char *key,
                         const kith_value **result)
{
    *result = kith_value_find(map, key);
    if (*result) return KITH_OK;
    return KITH_FAIL_AT(path, KITH_ERROR_MISSING, map->origin, "the key \"%s\" is missing", key);
}

kith_status kith_require_str(const kith_path *path, const kith_value *map, const char *key,
                             const char **result)
{
    const kith_value *value;
    KITH_TRY(kith_require(path, map, key, &value));
    kith_path inner = kith_path_key(path, key);
    return kith_read_str(&inner, value, result);
}

kith_status kith_optional_bool(const kith_path *path, const kith_value *map, const char *key,
                               bool *result)
{
    const kith_value *value = kith_optional(map, key);
    kith_path inner = kith_path_key(path, key);
    return value ? kith_read_bool(&inner, value, result) : KITH_OK;
}

kith_status kith_optional_integer(const kith_path *path, const kith_value *map, const char *key,
                                  int64_t low, int64_t high, int64_t *result)
{
    const kith_value *value = kith_optional(map, key);
    kith_path inner = kith_path_key(path, key);
    return value ? kith_read_integer(&inner, value, low, high, result) : KITH_OK;
}

kith_status kith_optional_f32(const kith_path *path, const kith_value *map, const char *key,
                              float *result)
{
    const kith_value *value = kith_optional(map, key);
    kith_path inner = kith_path_key(path, key);
    return value ? kith_read_f32(&inner, value, result) : KITH_OK;
}

kith_status kith_optional_str(const kith_path *path, const kith_value *map, const char *key,
                              const char **result)
{
    const kith_value *value = kith_optional(map, key);
    kith_path inner = kith_path_key(path, key);
    return value ? kith_read_str(&inner, value, result) : KITH_OK;
}

kith_status kith_optional_list(const kith_path *path, const kith_value *map, const char *key,
                               kith_value *result)
{
    const kith_value *value = kith_optional(map, key);
    kith_path inner = kith_path_key(path, key);
    *result = kith_value_list(NULL, 0);
    if (!value) return KITH_OK;
    KITH_TRY(kith_expect_list(&inner, value));
    *result = *value;
    return KITH_OK;
}
