// The memory and the report that all parts of one simulation share.
#ifndef KITH_CORE_BASE_ENV_H
#define KITH_CORE_BASE_ENV_H

#include "core/base/arena.h"
#include "core/base/report.h"

typedef struct kith_env {
    kith_allocator allocator;
    kith_arena *arena;   // lasts as long as the simulation
    kith_arena *scratch; // emptied by each call that uses it, so never held across a hook
    kith_report report;
} kith_env;

#endif
