#include "core/reflect/value.h"

#include "core/base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

kith_value kith_value_null(void)
{
    return (kith_value){.kind = KITH_VALUE_NULL};
}

kith_value kith_value_bool(bool boolean)
{
    return (kith_value){.kind = KITH_VALUE_BOOL, .as.boolean = boolean};
}

kith_value kith_value_integer(int64_t integer)
{
    return (kith_value){.kind = KITH_VALUE_INTEGER, .as.integer = integer};
}

kith_value kith_value_real(double real)
{
    return (kith_value){.kind = KITH_VALUE_F64, .as.real = real};
}

kith_value kith_value_string(const char *string)
{
    return (kith_value){.kind = KITH_VALUE_STRING, .as.string = string ? string : ""};
}

kith_value kith_value_list(const kith_value *items, int count)
{
    return (kith_value){.kind = KITH_VALUE_LIST, .count = count, .as.items = items};
}

kith_value kith_value_map(const kith_member *members, int count)
{
    return (kith_value){.kind = KITH_VALUE_MAP, .count = count, .as.members = members};
}

const kith_member *kith_value_member(const kith_value *map, const char *key)
{
    if (!map || map->kind != KITH_VALUE_MAP) return NULL;
    for (int i = 0; i < map->count; i++)
        if (kith_streq(map->as.members[i].key, key)) return &map->as.members[i];
    return NULL;
}

const kith_value *kith_value_find(const kith_value *map, const char *key)
{
    const kith_member *member = kith_value_member(map, key);
    return member ? &member->value : NULL;
}

const kith_value *kith_value_at(const kith_value *list, int index)
{
    if (!list || list->kind != KITH_VALUE_LIST || index < 0 || index >= list->count) return NULL;
    return &list->as.items[index];
}

double kith_value_number(const kith_value *value, double fallback)
{
    if (!value) return fallback;
    if (value->kind == KITH_VALUE_INTEGER) return (double)value->as.integer;
    return kith_value_is_real(value) ? value->as.real : fallback;
}

bool kith_value_whole(const kith_value *value, int64_t *integer)
{
    if (value->kind == KITH_VALUE_INTEGER) {
        *integer = value->as.integer;
        return true;
    }
    if (!kith_value_is_real(value)) return false;
    double real = value->as.real;
    if (!(real >= -0x1p63 && real < 0x1p63) || (double)(int64_t)real != real) return false;
    *integer = (int64_t)real;
    return true;
}

// Minus zero stays a real, because saves keep every bit.
static kith_value canonical_scalar(const kith_value *value)
{
    if (value->kind == KITH_VALUE_BOOL) return kith_value_bool(value->as.boolean);
    if (value->kind == KITH_VALUE_INTEGER) return kith_value_integer(value->as.integer);
    if (!kith_value_is_real(value)) return (kith_value){.kind = value->kind};
    int64_t integer;
    bool minus_zero = value->as.real == 0 && signbit(value->as.real);
    if (!minus_zero && kith_value_whole(value, &integer)) return kith_value_integer(integer);
    return kith_value_real(value->as.real);
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const kith_member *)a)->key, ((const kith_member *)b)->key);
}

static bool has_sorted_keys(const kith_value *map)
{
    for (int i = 1; i < map->count; i++)
        if (compare_keys(&map->as.members[i - 1], &map->as.members[i]) >= 0) return false;
    return true;
}

// A map from state has its keys sorted, so it is the one to search.
static bool maps_equal(const kith_value *a, const kith_value *b)
{
    bool sorted = has_sorted_keys(b);
    if (!sorted && has_sorted_keys(a)) return maps_equal(b, a);
    for (int i = 0; i < a->count; i++) {
        const kith_member *member = &a->as.members[i], *other = &b->as.members[i];
        if (!kith_streq(member->key, other->key))
            other = sorted ? bsearch(member, b->as.members, (size_t)b->count, sizeof *other,
                                     compare_keys)
                           : kith_value_member(b, member->key);
        if (!other || !kith_value_equal(&member->value, &other->value)) return false;
    }
    return true;
}

bool kith_value_equal(const kith_value *a, const kith_value *b)
{
    if (!a || !b) return a == b;
    kith_value left = canonical_scalar(a);
    kith_value right = canonical_scalar(b);
    if (left.kind != right.kind) return false;

    switch (left.kind) {
    case KITH_VALUE_NULL: return true;
    case KITH_VALUE_BOOL: return left.as.boolean == right.as.boolean;
    case KITH_VALUE_STRING: return kith_streq(a->as.string, b->as.string);
    case KITH_VALUE_MAP: return a->count == b->count && maps_equal(a, b);
    case KITH_VALUE_LIST:
        if (a->count != b->count) return false;
        for (int i = 0; i < a->count; i++)
            if (!kith_value_equal(&a->as.items[i], &b->as.items[i])) return false;
        return true;
    default: return left.as.integer == right.as.integer; // a real, by its bits
    }
}

static bool copy_map(kith_arena *arena, const kith_value *map, kith_value *copy)
{
    kith_member *members = KITH_NEW(arena, kith_member, map->count);
    if (!members) return false;
    bool sorted = true;
    for (int i = 0; i < map->count; i++) {
        const kith_member *member = &map->as.members[i];
        members[i].key = kith_arena_string(arena, member->key);
        if (!members[i].key || !kith_value_copy(arena, &member->value, &members[i].value))
            return false;
        if (i > 0 && compare_keys(&members[i - 1], &members[i]) > 0) sorted = false;
    }
    if (!sorted) qsort(members, (size_t)map->count, sizeof *members, compare_keys);
    *copy = kith_value_map(members, map->count);
    return true;
}

static bool copy_list(kith_arena *arena, const kith_value *list, kith_value *copy)
{
    kith_value *items = KITH_NEW(arena, kith_value, list->count);
    if (!items) return false;
    for (int i = 0; i < list->count; i++)
        if (!kith_value_copy(arena, &list->as.items[i], &items[i])) return false;
    *copy = kith_value_list(items, list->count);
    return true;
}

bool kith_value_copy(kith_arena *arena, const kith_value *value, kith_value *copy)
{
    bool container = value->kind == KITH_VALUE_MAP || value->kind == KITH_VALUE_LIST;
    if (container && value->count > 0)
        return (value->kind == KITH_VALUE_MAP ? copy_map : copy_list)(arena, value, copy);
    if (value->kind != KITH_VALUE_STRING) {
        *copy = canonical_scalar(value);
        return true;
    }
    const char *string = kith_arena_string(arena, value->as.string ? value->as.string : "");
    if (string) *copy = kith_value_string(string);
    return string != NULL;
}

kith_phrase kith_value_phrase(const kith_value *value)
{
    kith_phrase phrase;
    const char *word = "a fraction";
    switch (value->kind) {
    case KITH_VALUE_INTEGER:
        snprintf(phrase.text, sizeof phrase.text, "%" PRId64, value->as.integer);
        return phrase;
    case KITH_VALUE_STRING:
        snprintf(phrase.text, sizeof phrase.text, "\"%.60s%s\"", value->as.string,
                 strlen(value->as.string) > 60 ? "..." : "");
        return phrase;
    case KITH_VALUE_NULL: word = "nothing"; break;
    case KITH_VALUE_BOOL: word = value->as.boolean ? "true" : "false"; break;
    case KITH_VALUE_LIST: word = "a list"; break;
    case KITH_VALUE_MAP: word = "a map"; break;
    default:
        if (value->origin && value->origin->spelling)
            word = value->origin->spelling;
        else if (!isfinite(value->as.real))
            word = isnan(value->as.real) ? "NaN" : "an infinity";
        else if (value->as.real == floor(value->as.real))
            word = "a number";
    }
    snprintf(phrase.text, sizeof phrase.text, "%.60s", word);
    return phrase;
}
