// Hashes of parts of the state, by the same rules as kith_hash.
#ifndef KITH_CORE_STATE_HASH_H
#define KITH_CORE_STATE_HASH_H

#include <kith/event.h>

// The same for equal events in any timeline: entities count by their IDs.
uint64_t kith_hash_event(const kith_sim *sim, const kith_event *event);

#endif
