// PCG32 (XSH RR) on stream 54, the stream of its published test values.
#include "core/sim/random.h"

#include "core/sim/sim.h"

static uint64_t advance(uint64_t state)
{
    return state * UINT64_C(6364136223846793005) + (54U << 1 | 1U);
}

uint64_t kith_random_seed(uint64_t seed)
{
    return advance(advance(0) + seed);
}

uint32_t kith_random(kith_sim *sim)
{
    // Not zero, which kith_random_int would reject for ever.
    if (KITH_UNLIKELY(sim->guard != KITH_GUARD_OPEN) &&
        kith_check_may_signal(sim, "drawing a random number") != KITH_OK)
        return UINT32_MAX;
    uint64_t state = sim->storage.live.scalars.random;
    sim->storage.live.scalars.random = advance(state);
    uint32_t mixed = (uint32_t)((state ^ state >> 18) >> 27);
    uint32_t rotation = (uint32_t)(state >> 59);
    return mixed >> rotation | mixed << ((32 - rotation) & 31);
}

int32_t kith_random_int(kith_sim *sim, int32_t low, int32_t high)
{
    if (low > high) {
        (void)KITH_MISUSE(sim, "kith_random_int: %d is above %d", (int)low, (int)high);
        return low;
    }
    uint64_t span = (uint64_t)((int64_t)high - low) + 1;
    uint64_t biased_below = (UINT64_C(1) << 32) % span;
    uint32_t draw = kith_random(sim);
    while (draw < biased_below) draw = kith_random(sim);
    return (int32_t)(low + (int64_t)(draw % span));
}

float kith_random_float(kith_sim *sim)
{
    return (float)(kith_random(sim) >> 8) * 0x1p-24F;
}
