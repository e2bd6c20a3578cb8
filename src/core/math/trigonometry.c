// Only operations that IEEE 754 rounds exactly are used here, so every machine agrees. Each result
// is worked out in double from a Taylor series, and rounded to float once.
#include "core/math/trigonometry.h"

#include "core/base/memory.h"

#include <kith/maths.h>

#include <math.h>
#include <string.h>

#define PI 3.14159265358979323846
#define LOG_OF_TWO 0.69314718055994530942

// An angle as whole quarter turns, and the rest, which is within an eighth of a turn of zero.
typedef struct reduced_angle {
    unsigned quarters;
    double rest;
} reduced_angle;

// Payne and Hanek's method: of the bits of 2/pi, those above a window add only whole turns to the
// product, and those below it are too small to count. That is right for the largest float too.
static reduced_angle reduce(float angle)
{
    static const uint32_t two_over_pi[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                           0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};
    if (fabs((double)angle) <= PI / 4) return (reduced_angle){0, (double)angle};

    uint32_t bits;
    memcpy(&bits, &angle, sizeof bits);
    uint64_t mantissa = (bits & 0x7fffff) | 0x800000;
    uint32_t start = ((bits >> 23) & 0xff) - 120;
    uint64_t window[3];
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t *words = &two_over_pi[start / 32 + i];
        window[i] = (uint32_t)(((uint64_t)words[0] << 32 | words[1]) >> (32 - start % 32));
    }

    // Quarter turns, modulo four, with 62 bits after the point.
    uint64_t turns =
        (mantissa * window[0] << 32) + mantissa * window[1] + (mantissa * window[2] >> 32);
    const uint64_t half = UINT64_C(1) << 61;
    uint64_t rounded = turns + half;
    unsigned quarters = (unsigned)(rounded >> 62);
    double rest = (double)((int64_t)(rounded % (2 * half)) - (int64_t)half) * (PI / 2 * 0x1p-62);
    return angle < 0 ? (reduced_angle){0 - quarters, -rest} : (reduced_angle){quarters, rest};
}

static double polynomial(const double *coefficients, int count, double x)
{
    double sum = coefficients[count - 1];
    for (int i = count - 2; i >= 0; i--) sum = sum * x + coefficients[i];
    return sum;
}

static double sine_of(unsigned quarters, double rest)
{
    static const double sine[] = {
        1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800};
    static const double cosine[] = {1,           -1.0 / 2,       1.0 / 24,       -1.0 / 720,
                                    1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600};
    double result = quarters & 1 ? polynomial(cosine, KITH_COUNT_OF(cosine), rest * rest)
                                 : rest * polynomial(sine, KITH_COUNT_OF(sine), rest * rest);
    return quarters & 2 ? -result : result;
}

// The NaNs here are the constant, because processors differ in the sign of a computed one.
double kith_precise_sin(float angle)
{
    if (!isfinite(angle)) return (double)NAN;
    reduced_angle reduced = reduce(angle);
    return sine_of(reduced.quarters, reduced.rest);
}

double kith_precise_cos(float angle)
{
    if (!isfinite(angle)) return (double)NAN;
    reduced_angle reduced = reduce(angle);
    return sine_of(reduced.quarters + 1, reduced.rest);
}

float kith_sin(float angle)
{
    return (float)kith_precise_sin(angle);
}

float kith_cos(float angle)
{
    return (float)kith_precise_cos(angle);
}

float kith_tan(float angle)
{
    if (!isfinite(angle)) return NAN;
    reduced_angle reduced = reduce(angle);
    return (float)(sine_of(reduced.quarters, reduced.rest) /
                   sine_of(reduced.quarters + 1, reduced.rest));
}

// For a slope from 0 to 1.
static double arctangent(double slope)
{
    static const double series[] = {1,         -1.0 / 3, 1.0 / 5,   -1.0 / 7, 1.0 / 9,
                                    -1.0 / 11, 1.0 / 13, -1.0 / 15, 1.0 / 17, -1.0 / 19};
    const double root_of_three = 1.73205080756887729353;
    double base = 0;
    // The series is quick below 15 degrees, so a steeper slope is turned back by 30.
    if (slope > 2 - root_of_three) {
        slope = (slope * root_of_three - 1) / (slope + root_of_three);
        base = PI / 6;
    }
    return base + slope * polynomial(series, KITH_COUNT_OF(series), slope * slope);
}

double kith_precise_atan2(double y, double x)
{
    if (isnan(x) || isnan(y)) return (double)NAN;
    double across = fabs(x);
    double up = fabs(y);
    double angle;
    if (up == across)
        angle = up == 0 ? 0 : PI / 4;
    else
        angle = up < across ? arctangent(up / across) : PI / 2 - arctangent(across / up);
    if (signbit(x)) angle = PI - angle;
    return signbit(y) ? -angle : angle;
}

float kith_atan2(float y, float x)
{
    return (float)kith_precise_atan2((double)y, (double)x);
}

static double within_one(float value)
{
    return value > 1 ? 1 : value < -1 ? -1 : (double)value;
}

float kith_asin(float sine)
{
    double y = within_one(sine);
    return (float)kith_precise_atan2(y, sqrt((1 - y) * (1 + y)));
}

float kith_acos(float cosine)
{
    double x = within_one(cosine);
    return (float)kith_precise_atan2(sqrt((1 - x) * (1 + x)), x);
}

float kith_exp(float power)
{
    static const double series[] = {
        1,         1,          1.0 / 2,     1.0 / 6,      1.0 / 24,     1.0 / 120,
        1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800};
    if (isnan(power)) return NAN;
    if (power > 0x1.62e42ep6F) return INFINITY; // the logarithm of the largest float
    if (power < -110) return 0;

    int doublings = (int)((double)power / LOG_OF_TWO + (power < 0 ? -0.5 : 0.5));
    double rest = (double)power - doublings * LOG_OF_TWO;
    uint64_t bits = (uint64_t)(1023 + doublings) << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return (float)(scale * polynomial(series, KITH_COUNT_OF(series), rest));
}
