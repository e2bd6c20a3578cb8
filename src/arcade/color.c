// Colours, as people write them.
#include "arcade/arcade.h"

#include "core/base/number.h"
#include "core/reflect/value_reader.h"

#include <math.h>

static kith_status read_hex(const kith_path *path, const kith_value *value, int32_t channels[4])
{
    const char *text;
    KITH_TRY(kith_read_str(path, value, &text));
    const char *digits = text + (*text == '#');
    size_t length = strlen(digits);
    bool good = (length == 3 || length == 4 || length == 6 || length == 8) &&
                strspn(digits, "0123456789abcdefABCDEF") == length;
    if (!good)
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin,
                            "\"%s\" is not a colour: write \"#rrggbb\", in quotes, or [r, g, b]",
                            text);
    size_t width = length > 4 ? 2 : 1;
    for (size_t i = 0; i < length / width; i++)
        channels[i] = 16 * kith_digit_value(digits[i * width]) +
                      kith_digit_value(digits[i * width + width - 1]);
    return KITH_OK;
}

static kith_status read_channel(const kith_path *path, const kith_value *value, bool alpha,
                                int32_t *channel)
{
    if (alpha && kith_value_is_real(value)) {
        if (!(value->as.real >= 0 && value->as.real <= 1))
            return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin,
                                "an alpha with a decimal point is from 0 to 1");
        *channel = (int32_t)lround(value->as.real * 255);
        return KITH_OK;
    }
    int64_t number;
    KITH_TRY(kith_read_integer(path, value, 0, 255, &number));
    *channel = (int32_t)number;
    return KITH_OK;
}

kith_status kith_read_rgba(const kith_path *path, const kith_value *value, int32_t channels[4])
{
    static const char *const keys[] = {"r", "g", "b", "a", NULL};
    bool map = value->kind == KITH_VALUE_MAP;
    channels[3] = 255;
    if (!map && value->kind != KITH_VALUE_LIST) return read_hex(path, value, channels);
    if (map) KITH_TRY(kith_expect_keys(path, value, keys));
    if (value->count != 3 && value->count != 4)
        return KITH_FAIL_AT(path, KITH_ERROR_VALUE, value->origin,
                            "a colour has 3 or 4 numbers, and this has %d", value->count);
    for (int i = 0; i < value->count; i++) {
        const kith_value *part = kith_value_at(value, i);
        if (map) KITH_TRY(kith_require(path, value, keys[i], &part));
        kith_path inner = map ? kith_path_key(path, keys[i]) : kith_path_index(path, i);
        KITH_TRY(read_channel(&inner, part, i == 3, &channels[i]));
    }
    return KITH_OK;
}
