// Bringing an edit of a prefab's `children` to the entities of it that play has spawned. Those that
// the level spawned are in its authored state, and are merged with the rest of that.
#ifndef KITH_HOST_PREFAB_EDITS_H
#define KITH_HOST_PREFAB_EDITS_H

#include "core/sim/plugin.h"

// Whether the level spawned the entity of this ID and class.
typedef bool kith_authored_fn(void *user, const char *id, const char *name);

// `to` has been given the state of `from`, and has the edited classes. Reports to `to`.
kith_status kith_edit_spawned_prefabs(kith_sim *from, kith_sim *to, kith_arena *arena,
                                      kith_authored_fn *is_authored, void *user);

#endif
