// Writing a binary save's payload, straight from a simulation's columns.
#ifndef KITH_DATA_SAVE_COLUMNS_WRITE_H
#define KITH_DATA_SAVE_COLUMNS_WRITE_H

#include "core/base/memory.h"

#include <kith/sim.h>

// Fails as kith_snapshot does. The caller frees `payload` whatever the outcome.
kith_status kith_binary_write(kith_sim *sim, kith_buffer *payload);

#endif
