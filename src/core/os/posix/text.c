#include "core/os/text.h"

#include <iconv.h>
#include <locale.h>
#include <stdlib.h>

bool kith_parse_double(const char *text, double *number)
{
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale) return false;
    locale_t previous = uselocale(c_locale);
    *number = strtod(text, NULL);
    uselocale(previous);
    freelocale(c_locale);
    return true;
}

bool kith_utf16_to_utf8(const char *bytes, size_t size, bool big_endian, kith_buffer *out)
{
    size_t room = size / 2 * 3;
    char *in = (char *)bytes, *end = kith_buffer_extend(out, room);
    if (!end) return false;
    iconv_t converter = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    out->failed = (intptr_t)converter == -1;
    if (out->failed) return false;
    iconv(converter, &in, &size, &end, &room);
    iconv_close(converter);
    out->size -= room;
    *end = '\0';
    return size == 0;
}
