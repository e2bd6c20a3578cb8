// The simulation's seeded generator (PCG32). Its state is saved, so draw from it only what the
// simulation itself needs.
#ifndef KITH_RANDOM_H
#define KITH_RANDOM_H

#include <kith/types.h>

KITH_BEGIN_C

// Draws 32 random bits. Like the other draws, it is misuse in a hook that may not change state.
uint32_t kith_random(kith_sim *sim);

// Draws a number from `low` to `high`, both included, without bias. `low` above `high` is misuse.
int32_t kith_random_int(kith_sim *sim, int32_t low, int32_t high);

// Draws a number from 0 up to, but never, 1.
float kith_random_float(kith_sim *sim);

KITH_END_C

#endif
