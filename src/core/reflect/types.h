// Questions about type tables.
#ifndef KITH_CORE_REFLECT_TYPES_H
#define KITH_CORE_REFLECT_TYPES_H

#include "core/reflect/value.h"

#include <kith/types.h>

// What a type holds at any depth, which says what work its values need.
enum {
    KITH_HOLDS_POINTERS = 1, // strings, lists or `any`
    KITH_HOLDS_ENTITIES = 2,
    KITH_HOLDS_RULES = 4, // can hold invalid values, so needs validating
};

unsigned kith_type_traits(const kith_type *type);

// Whether two tables describe the same type. Either may be null.
bool kith_type_equal(const kith_type *a, const kith_type *b);

// Why a table is not a usable type, or null if it is one.
const char *kith_type_error(const kith_type *type);

// As a schema spells it: `i32`, `[Loot]`.
kith_phrase kith_type_phrase(const kith_type *type);

// Whether the kind is a boolean, a number, a vector or an entity: one that a copy can store, once
// any floats in it are known to be finite.
static inline bool kith_kind_is_plain(kith_kind kind)
{
    return kind <= KITH_KIND_ENTITY && kind != KITH_KIND_STR;
}

// How many floats a vector or rotation has; zero for other kinds.
int kith_vector_length(kith_kind kind);

// "x", "y", "z", "w" and null.
extern const char *const kith_axis_names[5];

#endif
