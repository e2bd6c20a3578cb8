// Keeping a part of a document after the document is freed.
#ifndef KITH_CORE_REFLECT_LOCATED_VALUE_H
#define KITH_CORE_REFLECT_LOCATED_VALUE_H

#include "core/base/arena.h"

#include <kith/value.h>

// Moves all that `value` points at into `arena`. Unlike kith_value_copy, it keeps the order of
// keys, and each value's origin and spelling. False without memory.
bool kith_own_located(kith_arena *arena, kith_value *value);

#endif
