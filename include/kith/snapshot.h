// The whole of a simulation's state, as a value or as a hash. All three calls are for between
// steps.
#ifndef KITH_SNAPSHOT_H
#define KITH_SNAPSHOT_H

#include <kith/sim.h>

KITH_BEGIN_C

// The version of the snapshot's shape, which is the `format` of a save.
#define KITH_SNAPSHOT_FORMAT 1

// Builds the value that a JSON save holds, wholly inside `arena`. Fails, naming the entity and the
// field, if a behavior wrote something that cannot be saved, such as NaN.
kith_status kith_snapshot(kith_sim *sim, kith_arena *arena, kith_value *snapshot);

// Replaces all state with a copy of `snapshot`'s, or fails and changes nothing. Runs `release` on
// the old entities and `state_ready` on the new. Older handles are then stale.
kith_status kith_restore(kith_sim *sim, const kith_value *snapshot);

// A hash of all simulated state. Equal states give equal hashes, in any process on any machine.
uint64_t kith_hash(kith_sim *sim);

KITH_END_C

#endif
