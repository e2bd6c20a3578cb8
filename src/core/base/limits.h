// The limits of a simulation that readers of saves and messages must know too.
#ifndef KITH_CORE_BASE_LIMITS_H
#define KITH_CORE_BASE_LIMITS_H

#include <stdint.h>

#define KITH_MAX_ARCHETYPES 65535
#define KITH_MAX_COUNTER ((UINT64_C(1) << 40) - 1) // of IDs
#define KITH_MAX_STEP_RATE 10000

#endif
