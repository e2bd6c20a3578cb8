// Numbers as text, the same in any locale.
#ifndef KITH_CORE_BASE_NUMBER_H
#define KITH_CORE_BASE_NUMBER_H

#include <kith/value.h>

#define KITH_NUMBER_SIZE 32

// Writes an integer or a finite real and a zero, and returns the length. A real gets the fewest
// digits that read back with the same bits: an F32 by way of a double, as kith_read_f32 reads it.
// An F64, and minus zero, always have a point or an exponent, so that they stay reals.
int kith_format_number(const kith_value *number, char text[KITH_NUMBER_SIZE]);

// Reads an optional sign and then digits in `base`. False for anything else, and for what an
// int64_t cannot hold: a number out of its range, or minus zero.
bool kith_parse_integer(const char *text, size_t length, int base, int64_t *result);

// The value of a digit up to base 16; more than that for any other character.
int kith_digit_value(char digit);

// digits * 10^exponent
typedef struct kith_decimal {
    uint64_t digits;
    int exponent;
} kith_decimal;

// The nearest double, as strtod gives it.
double kith_decimal_value(kith_decimal number);

#endif
