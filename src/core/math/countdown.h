// A time to live, counted in steps.
#ifndef KITH_CORE_MATH_COUNTDOWN_H
#define KITH_CORE_MATH_COUNTDOWN_H

#include <float.h>
#include <math.h>

// `seconds` less one step, or zero. It keeps a whole number of steps whole: subtracting `dt` would
// add a rounding error each time, and a second could last 61 steps.
static inline float kith_count_down(int steps_per_second, float seconds)
{
    double rate = steps_per_second;
    double steps = (double)seconds * rate;
    if (fabs(steps - round(steps)) <= steps * (double)FLT_EPSILON) steps = round(steps);
    return steps > 1 ? (float)((steps - 1) / rate) : 0;
}

#endif
