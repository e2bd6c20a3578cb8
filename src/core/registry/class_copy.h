// Copying and comparing classes, so that a registry can own them.
#ifndef KITH_CORE_REGISTRY_CLASS_COPY_H
#define KITH_CORE_REGISTRY_CLASS_COPY_H

#include "core/base/arena.h"

#include <kith/class.h>

// Copies all but the behaviors themselves. False without memory.
bool kith_class_copy(kith_arena *arena, const kith_class *source, kith_class *copy);

bool kith_class_equal(const kith_class *a, const kith_class *b);

#endif
