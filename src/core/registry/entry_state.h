// The state that a spawn entry gives, in a level or in a prefab.
#ifndef KITH_CORE_REGISTRY_ENTRY_STATE_H
#define KITH_CORE_REGISTRY_ENTRY_STATE_H

#include "core/base/arena.h"
#include "core/base/error_path.h"

#define KITH_SPAWN_ENTRY_KEYS "entity", "displayName", "tags", "config", "debugCollider"
#define KITH_SPAWN_ENTRY_ADVICE "; a field's value goes under config"

// The entry's `config`, with `displayName`, `tags` and `debugCollider` laid over. It points into
// `arena` and `value`.
kith_status kith_read_entry_state(kith_arena *arena, const kith_path *path, const kith_value *value,
                                  kith_value *state);

#endif
