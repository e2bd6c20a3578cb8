#include "core/base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// digits * 10^exponent
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

// The powers of ten that a double holds exactly. One multiplication or division by one of them
// rounds once, and so gives what strtod would.
enum { MOST_EXACT_POWER = 22 };
static const double powers[MOST_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

static double scale(double real, int exponent)
{
    return exponent < 0 ? real / powers[-exponent] : real * powers[exponent];
}

static char *write_digits(char *text, uint64_t number)
{
    char reversed[20];
    int count = 0;
    do {
        reversed[count++] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    while (count > 0) *text++ = reversed[--count];
    *text = '\0';
    return text;
}

static char *write_exponent(char *text, int exponent)
{
    *text++ = 'e';
    if (exponent < 0) *text++ = '-';
    return write_digits(text, (uint64_t)abs(exponent));
}

static double value_of(decimal number)
{
    if (number.digits <= (uint64_t)1 << DBL_MANT_DIG && abs(number.exponent) <= MOST_EXACT_POWER)
        return scale((double)number.digits, number.exponent);
    char text[KITH_NUMBER_SIZE]; // it has no point, which is all that a locale could change
    write_exponent(write_digits(text, number.digits), number.exponent);
    return strtod(text, NULL);
}

static bool reads_back(decimal number, double real, bool single)
{
    const double infinite_as_float = 0x1.ffffffp127;
    double read = value_of(number);
    return single ? read < infinite_as_float && (double)(float)read == real : read == real;
}

static decimal round_to_digits(double real, int count)
{
    const double log10_of_2 = 0.30102999566398120;
    int exponent = (int)floor(ilogb(real) * log10_of_2) - count + 1; // right, or one too low
    if (count <= DBL_DIG && abs(exponent) < MOST_EXACT_POWER) {
        if (scale(real, -exponent) >= powers[count]) exponent++;
        return (decimal){(uint64_t)llround(scale(real, -exponent)), exponent};
    }

    char text[64];
    snprintf(text, sizeof text, "%.*e", count - 1, real);
    const char *mark = strrchr(text, 'e');
    decimal number = {0, (int)strtol(mark + 1, NULL, 10) - count + 1};
    for (const char *at = text; at < mark; at++) // passes over the locale's point
        if (*at >= '0' && *at <= '9') number.digits = number.digits * 10 + (uint64_t)(*at - '0');
    return number;
}

// `real` is above zero. The result may end in zeros.
static decimal shortest(double real, bool single)
{
    // Any decimal of up to *_DIG digits survives a normal number, so one try covers all those.
    int count = single ? FLT_DIG : DBL_DIG;
    if (real < (single ? (double)FLT_MIN : DBL_MIN)) count = 1;
    int enough = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    int unused;
    bool power_of_two = frexp(real, &unused) == 0.5;
    for (;; count++) {
        decimal number = round_to_digits(real, count);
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

static char *write_decimal(char *text, decimal number, bool keep_point)
{
    static const char zeros[] = "0000000000000000";
    for (; number.digits > 0 && number.digits % 10 == 0; number.exponent++) number.digits /= 10;
    char digits[KITH_NUMBER_SIZE];
    int count = (int)(write_digits(digits, number.digits) - digits);
    int point = count + number.exponent; // how many digits come before it

    if (point > 16 || point < -4) {
        *text++ = digits[0];
        if (count > 1) *text++ = '.';
        return write_exponent(write_run(text, digits + 1, count - 1), point - 1);
    }
    if (point <= 0)
        return write_run(write_run(write_run(text, "0.", 2), zeros, -point), digits, count);
    if (point < count) {
        text = write_run(write_run(text, digits, point), ".", 1);
        return write_run(text, digits + point, count - point);
    }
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
    if (real == 0)
        end = write_decimal(end, (decimal){0, 0}, !single || signbit(real));
    else
        end = write_decimal(end, shortest(fabs(real), single), !single);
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
