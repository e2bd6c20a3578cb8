// The conversions of text that the system does.
#ifndef KITH_CORE_OS_TEXT_H
#define KITH_CORE_OS_TEXT_H

#include "core/base/memory.h"

// strtod with a point for decimals, whatever the locale. False without memory.
bool kith_parse_double(const char *text, double *number);

// Appends UTF-16 to `out` as UTF-8, as far as it is valid. False if that is not to its end, or if
// `out->failed`.
bool kith_utf16_to_utf8(const char *bytes, size_t size, bool big_endian, kith_buffer *out);

#endif
