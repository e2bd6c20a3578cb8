// What a definition takes from the class that it extends.
#ifndef KITH_DATA_DOCUMENT_EXTENDS_H
#define KITH_DATA_DOCUMENT_EXTENDS_H

#include "core/registry/registry.h"

// Initialises `result` from the base's class, less what the definition `*written` sets to null.
// Merges the definition's `defaultState`, and a `mesh` that has no source, over the base's, in
// `arena`. False without memory.
bool kith_extend_class(kith_arena *arena, const kith_entry *base, kith_value *written,
                       kith_class *result);

#endif
