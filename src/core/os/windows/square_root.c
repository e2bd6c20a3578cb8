// MinGW's sqrt rounds twice, first to the x87's 64 bits, and so differs from every other system's
// in the last bit of a few roots. Code that is not optimised calls it, so this takes its place.
#include <emmintrin.h>
#include <math.h>

double sqrt(double number)
{
    __m128d lanes = _mm_set_sd(number);
    return _mm_cvtsd_f64(_mm_sqrt_sd(lanes, lanes));
}
