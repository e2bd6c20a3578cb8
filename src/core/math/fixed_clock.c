#include <kith/clock.h>

#include <math.h>

kith_clock kith_make_clock(int steps_per_second)
{
    return (kith_clock){.steps_per_second = steps_per_second, .max_steps = 8};
}

int kith_clock_advance(kith_clock *clock, double seconds)
{
    double steps = seconds * clock->steps_per_second;
    if (isfinite(steps) && steps > 0) clock->pending += steps;
    double due = floor(clock->pending);
    clock->pending -= due;
    return due > clock->max_steps ? clock->max_steps : (int)due;
}

float kith_clock_fraction(const kith_clock *clock)
{
    float fraction = (float)clock->pending;
    return fraction < 1 ? fraction : 0x1.fffffep-1F;
}
