#include "core/base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The powers of ten that a double holds exactly. One multiplication or division by one of them
// rounds once, and so gives what strtod would.
enum { MAX_EXACT_POWER = 22 };
static const double powers[MAX_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

static double scale(double real, int exponent)
{
    return exponent < 0 ? real / powers[-exponent] : real * powers[exponent];
}

static int count_digits(uint64_t number)
{
    int count = 1;
    for (uint64_t power = 10; count < 20 && number >= power; power *= 10) count++;
    return count;
}

static char *write_digits(char *text, uint64_t number)
{
    char *end = text + count_digits(number), *at = end;
    *end = '\0';
    for (; number >= 100; number /= 100) {
        unsigned pair = (unsigned)(number % 100);
        *--at = (char)('0' + pair % 10);
        *--at = (char)('0' + pair / 10);
    }
    if (number >= 10) *--at = (char)('0' + number % 10);
    *--at = (char)('0' + (number >= 10 ? number / 10 : number));
    return end;
}

static char *write_exponent(char *text, int exponent)
{
    *text++ = 'e';
    if (exponent < 0) *text++ = '-';
    return write_digits(text, (uint64_t)abs(exponent));
}

static double slow_value(kith_decimal number)
{
    char text[KITH_NUMBER_SIZE]; // no decimal point, so the locale cannot affect it
    write_exponent(write_digits(text, number.digits), number.exponent);
    return strtod(text, NULL);
}

double kith_decimal_value(kith_decimal number)
{
    if (number.digits <= (uint64_t)1 << DBL_MANT_DIG && abs(number.exponent) <= MAX_EXACT_POWER)
        return scale((double)(int64_t)number.digits, number.exponent);
    return slow_value(number);
}

static bool reads_back(kith_decimal number, double real, bool single)
{
    const double infinite_as_float = 0x1.ffffffp127;
    double read = kith_decimal_value(number);
    return single ? read < infinite_as_float && (double)(float)read == real : read == real;
}

// `magnitude` is the power of ten of the first digit, or one less.
static kith_decimal round_to_digits(double real, int magnitude, int count)
{
    int exponent = magnitude - count + 1;
    if (count <= DBL_DIG && abs(exponent) < MAX_EXACT_POWER) {
        double scaled = scale(real, -exponent);
        if (scaled >= powers[count]) scaled = scale(real, -++exponent);
        int64_t whole = (int64_t)scaled;
        return (kith_decimal){(uint64_t)whole + (scaled - (double)whole >= 0.5), exponent};
    }

    char text[64];
    snprintf(text, sizeof text, "%.*e", count - 1, real);
    const char *mark = strrchr(text, 'e');
    kith_decimal number = {0, (int)strtol(mark + 1, NULL, 10) - count + 1};
    for (const char *at = text; at < mark; at++) // skips the locale's decimal point
        if (*at >= '0' && *at <= '9') number.digits = number.digits * 10 + (uint64_t)(*at - '0');
    return number;
}

// A fast path of `shortest` for floats of ordinary size, with one multiplication: the fewest digits
// that lie within half an ulp. False where the answer is too close to call.
static bool shortest_float_quickly(float real, kith_decimal *number)
{
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    if (real < 1e-9F || real >= 1e8F || bits << 9 == 0) return false;
    int twos = (int)(bits >> 23) - 127;
    int exponent = (twos + 4096) * 1233 / 4096 - 1233 - 8; // 1233 / 4096 is log10(2)
    exponent += (double)real * powers[-exponent] >= 1e9;
    double scaled = (double)real * powers[-exponent]; // nine digits before the point
    double half_gap = scaled / (2.0 * ((bits & 0x7fffff) | 0x800000));

    const double margin = 1e-5;
    uint32_t whole = (uint32_t)scaled, digits = whole + (scaled - whole >= 0.5);
    bool close = fabs(scaled - whole - 0.5) > 0.5 - margin || fabs(scaled - whole - 0.5) < margin;
    const uint32_t rounded[] = {(whole + 5) / 10 * 10, (whole + 50) / 100 * 100,
                                (whole + 500) / 1000 * 1000};
    for (int i = 0; i < 3; i++) {
        double slack = half_gap - fabs(rounded[i] - scaled);
        digits = slack > 0 ? rounded[i] : digits;
        close |= fabs(slack) < margin;
    }
    *number = (kith_decimal){digits, exponent};
    return !close;
}

// `real` is above zero. The result may end in zeros.
static kith_decimal shortest(double real, bool single)
{
    kith_decimal quick;
    if (single && real < 1e8 && shortest_float_quickly((float)real, &quick)) return quick;
    // Any decimal of up to *_DIG digits round-trips through a normal number, so one try covers them
    // all.
    int count = single ? FLT_DIG : DBL_DIG;
    if (real < (single ? (double)FLT_MIN : DBL_MIN)) count = 1;
    int enough = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    int bits;
    bool power_of_two = frexp(real, &bits) == 0.5;
    const double log10_of_2 = 0.30102999566398120;
    int magnitude = (int)floor((bits - 1) * log10_of_2);
    for (;; count++) {
        kith_decimal number = round_to_digits(real, magnitude, count);
        if (count == enough || reads_back(number, real, single)) return number;
        // The gap above a power of two is twice the gap below, so the farther decimal may do.
        number.digits++;
        if (power_of_two && reads_back(number, real, single)) return number;
    }
}

static char *write_run(char *text, const char *from, int count)
{
    memcpy(text, from, (size_t)count);
    return text + count;
}

static char *write_decimal(char *text, kith_decimal number, bool keep_point)
{
    static const char zeros[] = "0000000000000000";
    for (; number.digits > 0 && number.digits % 10 == 0; number.exponent++) number.digits /= 10;
    int count = count_digits(number.digits);
    int point = count + number.exponent; // how many digits come before it
    if (point > 0 && point < count && point <= 16) {
        *text = '0';
        char *end = write_digits(text + 1, number.digits);
        for (char carried = '.'; point >= 0; point--) {
            char digit = text[point];
            text[point] = carried;
            carried = digit;
        }
        return end;
    }

    char digits[KITH_NUMBER_SIZE];
    write_digits(digits, number.digits);

    if (point > 16 || point < -4) {
        *text++ = digits[0];
        if (count > 1) *text++ = '.';
        return write_exponent(write_run(text, digits + 1, count - 1), point - 1);
    }
    if (point <= 0)
        return write_run(write_run(write_run(text, "0.", 2), zeros, -point), digits, count);

    text = write_run(write_run(text, digits, count), zeros, point - count);
    return keep_point ? write_run(text, ".0", 2) : text;
}

int kith_format_number(const kith_value *number, char text[KITH_NUMBER_SIZE])
{
    char *end = text;
    if (number->kind == KITH_VALUE_INTEGER) {
        uint64_t bits = (uint64_t)number->as.integer;
        if (number->as.integer < 0) *end++ = '-';
        return (int)(write_digits(end, number->as.integer < 0 ? 0 - bits : bits) - text);
    }
    double real = number->as.real;
    bool single = number->kind == KITH_VALUE_F32;
    if (signbit(real)) *end++ = '-';
    if (fabs(real) < 1e6 && real == (int)real) { // whole numbers are most of a save
        end = write_digits(end, (uint64_t)abs((int)real));
        if (!single || (real == 0 && signbit(real))) end = write_run(end, ".0", 2);
    } else {
        end = write_decimal(end, shortest(fabs(real), single), !single);
    }
    *end = '\0';
    return (int)(end - text);
}

int kith_digit_value(char digit)
{
    if (digit >= '0' && digit <= '9') return digit - '0';
    if (digit >= 'a' && digit <= 'f') return digit - 'a' + 10;
    return digit >= 'A' && digit <= 'F' ? digit - 'A' + 10 : 16;
}

bool kith_parse_integer(const char *text, size_t length, int base, int64_t *result)
{
    bool negative = length > 0 && text[0] == '-';
    size_t at = negative || (length > 0 && text[0] == '+');
    if (at == length) return false;
    int64_t sum = 0;
    for (; at < length; at++) {
        int digit = kith_digit_value(text[at]);
        if (digit >= base || __builtin_mul_overflow(sum, base, &sum) ||
            __builtin_add_overflow(sum, negative ? -digit : digit, &sum))
            return false;
    }
    *result = sum;
    return !negative || sum != 0;
}
