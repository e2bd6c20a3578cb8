// Seeding the generator.
#ifndef KITH_CORE_SIM_RANDOM_H
#define KITH_CORE_SIM_RANDOM_H

#include <kith/random.h>

// The generator's state for a seed.
uint64_t kith_random_seed(uint64_t seed);

#endif
