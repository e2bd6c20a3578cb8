// Turning a saved value into one of another type.
#ifndef KITH_DATA_MIGRATION_CONVERT_H
#define KITH_DATA_MIGRATION_CONVERT_H

#include "core/base/error_path.h"

typedef enum kith_conversion {
    KITH_TO_BOOL,
    KITH_TO_I32,
    KITH_TO_I64,
    KITH_TO_F32,
    KITH_TO_F64,
    KITH_TO_STR,
    KITH_TO_VEC2,
    KITH_TO_VEC3,
    KITH_TO_LIST,
} kith_conversion;

kith_status kith_read_conversion(const kith_path *path, const kith_origin *origin, const char *name,
                                 kith_conversion *conversion);

// `value` is part of a draft, and is changed in place.
kith_status kith_convert_saved(kith_arena *arena, const kith_path *path, kith_conversion conversion,
                               kith_value *value);

#endif
