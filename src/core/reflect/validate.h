// Whether data may be state: finite numbers, valid UTF-8, known choices, unique keys and tags.
// Each function reports the first problem at `path`.
#ifndef KITH_CORE_REFLECT_VALIDATE_H
#define KITH_CORE_REFLECT_VALIDATE_H

#include "core/base/error_path.h"

#include <kith/types.h>

kith_status kith_validate_cell(const kith_path *path, const kith_type *type, const void *cell);

kith_status kith_validate_value(const kith_path *path, const kith_value *value);

// Whether a value is shallow and well-formed enough to be copied, whatever it holds.
bool kith_cell_copyable(const kith_type *type, const void *cell);
bool kith_value_well_formed(const kith_value *value, int max_depth);

kith_status kith_validate_tags(const kith_path *path, kith_str_list tags,
                               const kith_origin *origin);

#define KITH_MAX_TAGS 1024

#define KITH_MAX_NAME_LENGTH 63

kith_status kith_validate_sim_name(const kith_path *path, const kith_origin *origin,
                                   const char *name);

#endif
