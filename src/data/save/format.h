// What the writer and the readers of a binary save's payload agree on. See docs/formats.md.
#ifndef KITH_DATA_SAVE_FORMAT_H
#define KITH_DATA_SAVE_FORMAT_H

#include <kith/types.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "numbers are saved as they lie in memory");
_Static_assert(KITH_KIND_ENTITY == 9 && KITH_KIND_ANY == 13 && KITH_VALUE_MAP == 7,
               "saves hold these numbers, so a new kind goes last");

enum {
    // An entity's first number is its archetype's, above these flags.
    KITH_SAVED_TEXT_ID = 1,
    KITH_SAVED_UNSTARTED = 2,
    KITH_SAVED_FLAG_BITS = 2,

    // An archetype's columns begin with two that are not fields.
    KITH_SAVED_GROUPS = 0,
    KITH_SAVED_UNDECLARED = 1,
    KITH_SAVED_FIRST_FIELD = 2,

    KITH_MAX_SAVED_NAME = 1024,
};

// The size of a kind whose columns are stored as planes: every row's first byte, then every row's
// second, and so on. Similar bytes are then adjacent, and compress better and faster. Zero for
// other kinds.
static inline size_t kith_planar_size(kith_kind kind)
{
    switch (kind) {
    case KITH_KIND_I32:
    case KITH_KIND_F32: return 4;
    case KITH_KIND_I64:
    case KITH_KIND_F64:
    case KITH_KIND_VEC2: return 8;
    case KITH_KIND_VEC3: return 12;
    case KITH_KIND_QUAT: return 16;
    case KITH_KIND_BOOL:
    case KITH_KIND_STR:
    case KITH_KIND_ENTITY:
    case KITH_KIND_ENUM:
    case KITH_KIND_RECORD:
    case KITH_KIND_LIST:
    case KITH_KIND_ANY: return 0;
    }
    KITH_UNREACHABLE();
}

#endif
