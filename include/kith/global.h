// Globals: state of which a simulation has one. A schema's `global` generates typed functions over
// these. A global is the one entity of a class that says `global`, so it is saved, hashed, rolled
// back, migrated and replicated as entities are. Queries and kith_entity_count leave it out. It is
// made by the first step, write or level after its class is registered, and reads as its defaults
// until then.
#ifndef KITH_GLOBAL_H
#define KITH_GLOBAL_H

#include <kith/sim.h>

KITH_BEGIN_C

// Field number `field`, as kith_view_class numbers them, in its C form. The pointer lasts until the
// next write or step. Any hook may read a global, and so may a worker. Null, as misuse, if the
// class is no global or has no such field.
const void *kith_read_global(kith_sim *sim, const kith_class *global, int field);

// Sets it to a deep copy of `value`. A global belongs to no behavior, so any hook that may change
// state may write one. A failure changes nothing, and fails the step that it is in.
kith_status kith_write_global(kith_sim *sim, const kith_class *global, int field,
                              const void *value);

// The entity of global number `index` among those that have been made, for kith_get and kith_set;
// none past the last. Despawning it resets the global.
kith_entity kith_global_at(const kith_sim *sim, int index);

KITH_END_C

#endif
