// Easing curves. Each is written once, as its `in` form.
#include <kith/maths.h>

#include <math.h>

static float power_of_two(float exponent)
{
    const float log_of_two = 0.69314718F;
    return kith_exp(exponent * log_of_two);
}

// A fall and three bounces, each a quarter as high as the one before.
static float bounce_out(float t)
{
    static const struct {
        float end, middle, height;
    } arcs[] = {{1, 0, 1}, {2, 1.5F, 0.25F}, {2.5F, 2.25F, 0.0625F}, {2.75F, 2.625F, 0.015625F}};
    float time = 2.75F * t;
    int arc = 0;
    while (arc < 3 && time >= arcs[arc].end) arc++;
    float offset = time - arcs[arc].middle;
    return offset * offset + 1 - arcs[arc].height;
}

float kith_ease_in(kith_easing curve, float fraction)
{
    const float overshoot = 1.70158F; // Penner's constant, for an overshoot of 10%
    float t = kith_clamp(fraction, 0, 1);
    if (t == 0 || t == 1) return t;
    switch (curve) {
    case KITH_EASE_LINEAR: break;
    case KITH_EASE_SINE: return 1 - kith_cos(t * (KITH_PI / 2));
    case KITH_EASE_QUAD: return t * t;
    case KITH_EASE_CUBIC: return t * t * t;
    case KITH_EASE_QUART: return (t * t) * (t * t);
    case KITH_EASE_QUINT: return (t * t) * (t * t) * t;
    case KITH_EASE_EXPO: return power_of_two(10 * t - 10);
    case KITH_EASE_CIRC: return 1 - sqrtf(1 - t * t);
    case KITH_EASE_BACK: return t * t * ((overshoot + 1) * t - overshoot);
    case KITH_EASE_ELASTIC:
        return power_of_two(10 * t - 10) * kith_cos((10 * t - 10) * (2 * KITH_PI / 3));
    case KITH_EASE_BOUNCE: return 1 - bounce_out(1 - t);
    }
    return t;
}

float kith_ease_out(kith_easing curve, float fraction)
{
    return 1 - kith_ease_in(curve, 1 - kith_clamp(fraction, 0, 1));
}

float kith_ease_in_out(kith_easing curve, float fraction)
{
    float t = kith_clamp(fraction, 0, 1);
    return t < 0.5F ? kith_ease_in(curve, 2 * t) / 2 : 1 - kith_ease_in(curve, 2 - 2 * t) / 2;
}

float kith_smoothstep(float low, float high, float value)
{
    if (low == high) return value < low ? 0.0F : 1.0F;
    float t = kith_clamp((value - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}
