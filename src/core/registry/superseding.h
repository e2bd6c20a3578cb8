// Letting a new class take the key of an old one. The old entry stays, since archetypes point at
// it, but is no longer found by its key.
#ifndef KITH_CORE_REGISTRY_SUPERSEDING_H
#define KITH_CORE_REGISTRY_SUPERSEDING_H

#include "core/registry/registry.h"

// Begins a round of changes, after which the last round's can no longer be undone.
void kith_begin_superseding(kith_registry *registry);

// Frees the entry's key.
void kith_supersede_entry(kith_registry *registry, const kith_entry *entry);

// Gives an entry its key back, in place of whichever has it.
void kith_reinstate_entry(kith_registry *registry, const kith_entry *entry);

// For after kith_registry_undo: reinstates each entry of the round whose key is free.
void kith_undo_superseding(kith_registry *registry);

#endif
