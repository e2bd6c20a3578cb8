#include "core/os/text.h"

#include "core/os/windows/wide.h"

#include <locale.h>
#include <stdlib.h>

// MinGW's strtod rounds correctly, which the system's does not, but it follows the locale's point.
bool kith_parse_double(const char *text, double *number)
{
    char *copy = _strdup(text);
    if (!copy) return false;
    char *point = strchr(copy, '.');
    if (point) *point = *localeconv()->decimal_point;
    *number = __mingw_strtod(copy, NULL);
    free(copy);
    return true;
}

bool kith_utf16_to_utf8(const char *bytes, size_t size, bool big_endian, kith_buffer *out)
{
    int count = (int)(size / 2);
    wchar_t *wide = kith_resize(out->allocator, NULL, size + 1);
    char *text = wide ? kith_buffer_extend(out, (size_t)count * 3) : NULL;
    int length = 0;
    if (text) {
        for (size_t i = 0; i < size / 2 * 2; i++) ((char *)wide)[i] = bytes[i ^ big_endian];
        length = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, count, text, count * 3,
                                     NULL, NULL);
        out->size -= (size_t)count * 3 - (size_t)length;
        text[length] = '\0';
    }
    out->failed = !text;
    kith_free(out->allocator, wide);
    return length > 0 && size % 2 == 0;
}
