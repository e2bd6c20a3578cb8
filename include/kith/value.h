// Free-form data: what an `any` field holds, what a YAML or JSON file reads as, and what a snapshot
// is. A value owns nothing: it points into an arena, a simulation or your own memory.
#ifndef KITH_VALUE_H
#define KITH_VALUE_H

#include <kith/base.h>

KITH_BEGIN_C

// How deep lists and maps may nest in one field.
#define KITH_MAX_VALUE_DEPTH 64

typedef enum kith_value_kind {
    KITH_VALUE_NULL = 0,
    KITH_VALUE_BOOL,
    KITH_VALUE_INTEGER,
    KITH_VALUE_F32, // a real number that came from a float; `as.real` holds it exactly
    KITH_VALUE_F64,
    KITH_VALUE_STRING, // UTF-8, ended by a zero
    KITH_VALUE_LIST,
    KITH_VALUE_MAP,
} kith_value_kind;

// Where in a file something was written, so that an error can say so.
typedef struct kith_origin {
    const char *file;
    int line, column;     // from 1; zero if unknown
    const char *spelling; // the text of an unquoted scalar, which a `str` field takes as written
} kith_origin;

typedef struct kith_member kith_member;

// One value of any kind. A zeroed one is null.
typedef struct kith_value {
    kith_value_kind kind;
    int count; // of a list's items or a map's members
    union {
        int64_t integer;
        bool boolean;
        double real;
        const char *string;
        const struct kith_value *items;
        const kith_member *members;
    } as;
    const kith_origin *origin; // may be null
} kith_value;

struct kith_member {
    const char *key;
    kith_value value;
    const kith_origin *origin; // of the key; may be null
};

// Makes the null value.
kith_value kith_value_null(void);

// Makes a boolean.
kith_value kith_value_bool(bool boolean);

// Makes an integer.
kith_value kith_value_integer(int64_t integer);

// Makes a real number.
kith_value kith_value_real(double real);

// Makes a value that points at `string`, which is not copied.
kith_value kith_value_string(const char *string);

// Makes a list that points at `items`, which are not copied.
kith_value kith_value_list(const kith_value *items, int count);

// Makes a map that points at `members`, which are not copied.
kith_value kith_value_map(const kith_member *members, int count);

// The value under `key`. Null if there is none, or if `map` is null or not a map, so calls chain.
const kith_value *kith_value_find(const kith_value *map, const char *key);

// The item at `index`. Null if there is none, or if `list` is null or not a list.
const kith_value *kith_value_at(const kith_value *list, int index);

// The value as a number, whether integer or real; `fallback` if it is null or anything else.
double kith_value_number(const kith_value *value, double fallback);

// Whether two values hold the same data. The order of keys does not count, and 1.0 equals 1.
bool kith_value_equal(const kith_value *a, const kith_value *b);

#ifndef __cplusplus
// Makes one member of a KITH_MAP. In C these three literals last to the end of the enclosing block:
//   KITH_MAP(KITH_KEY("hp", kith_value_integer(7)), KITH_KEY("tags", KITH_LIST(...)))
#define KITH_KEY(name, ...)                                                                        \
    {                                                                                              \
        .key = (name), .value = (__VA_ARGS__)                                                      \
    }
// Makes a map of KITH_KEY members.
#define KITH_MAP(...)                                                                              \
    kith_value_map((const kith_member[]){__VA_ARGS__},                                             \
                   (int)(sizeof((const kith_member[]){__VA_ARGS__}) / sizeof(kith_member)))
// Makes a list of values.
#define KITH_LIST(...)                                                                             \
    kith_value_list((const kith_value[]){__VA_ARGS__},                                             \
                    (int)(sizeof((const kith_value[]){__VA_ARGS__}) / sizeof(kith_value)))
#endif

KITH_END_C

#ifdef __cplusplus
// The same for C++, where they last to the end of the full expression: write them in the call.
extern "C++" {
template <int count> kith_value kith_value_map(const kith_member (&members)[count])
{
    return kith_value_map(members, count);
}

template <int count> kith_value kith_value_list(const kith_value (&items)[count])
{
    return kith_value_list(items, count);
}
}
#define KITH_KEY(name, ...) (kith_member{(name), (__VA_ARGS__), nullptr})
#define KITH_MAP(...) kith_value_map({__VA_ARGS__})
#define KITH_LIST(...) kith_value_list({__VA_ARGS__})
#endif

#endif
