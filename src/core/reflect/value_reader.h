// Reads parts of a document as the type that is wanted, as leniently as people write them. Every
// reader of files goes through here, so that they all accept and say the same things.
#ifndef KITH_CORE_REFLECT_VALUE_READER_H
#define KITH_CORE_REFLECT_VALUE_READER_H

#include "core/base/error_path.h"

#include <kith/types.h>

// Reports `expected WHAT, found ...`.
#define KITH_WRONG_TYPE(path, value, what)                                                         \
    (kith_report_wrong_type(path, value, what), KITH_ERROR_TYPE)
void kith_report_wrong_type(const kith_path *path, const kith_value *value, const char *what);

// Also takes 1 and 0, and an unquoted yes, no, on or off.
kith_status kith_read_bool(const kith_path *path, const kith_value *value, bool *result);

// Also takes 3.0.
kith_status kith_read_integer(const kith_path *path, const kith_value *value, int64_t low,
                              int64_t high, int64_t *result);

// Finite numbers only.
kith_status kith_read_f64(const kith_path *path, const kith_value *value, double *result);
kith_status kith_read_f32(const kith_path *path, const kith_value *value, float *result);

// Also takes an unquoted number or boolean as it was spelled. The result points into `value`.
kith_status kith_read_str(const kith_path *path, const kith_value *value, const char **result);

// Reads a string that must be one of `choices`, as its index.
kith_status kith_read_choice(const kith_path *path, const kith_value *value,
                             const char *const *choices, int choice_count, int *result);

// Reads `count` floats from a list, or from a map with exactly the first `count` of `keys`.
kith_status kith_read_floats(const kith_path *path, const kith_value *value,
                             const char *const *keys, int count, float *result);

// Checks that `value` is a map whose keys are all among `keys`, which ends in null.
kith_status kith_expect_keys(const kith_path *path, const kith_value *value,
                             const char *const *keys);
// The same, with `advice` to end the error for a key that is no misspelling.
kith_status kith_expect_keys_advising(const kith_path *path, const kith_value *value,
                                      const char *const *keys, const char *advice);
kith_status kith_expect_key_list(const kith_path *path, const kith_value *value,
                                 kith_str_list keys);

kith_status kith_expect_map(const kith_path *path, const kith_value *value);
kith_status kith_expect_list(const kith_path *path, const kith_value *value);

// The value under `key`, or null if it is absent or null.
const kith_value *kith_optional(const kith_value *map, const char *key);

// Finds the value under `key`, or reports that it is missing.
kith_status kith_require(const kith_path *path, const kith_value *map, const char *key,
                         const kith_value **result);
kith_status kith_require_str(const kith_path *path, const kith_value *map, const char *key,
                             const char **result);

// Each of these leaves `*result` alone where the key is absent or null.
kith_status kith_optional_bool(const kith_path *path, const kith_value *map, const char *key,
                               bool *result);
kith_status kith_optional_integer(const kith_path *path, const kith_value *map, const char *key,
                                  int64_t low, int64_t high, int64_t *result);
kith_status kith_optional_f32(const kith_path *path, const kith_value *map, const char *key,
                              float *result);
kith_status kith_optional_str(const kith_path *path, const kith_value *map, const char *key,
                              const char **result);

// Gives an empty list where the key is absent or null.
kith_status kith_optional_list(const kith_path *path, const kith_value *map, const char *key,
                               kith_value *result);

#endif
