// Hashes of parts of the state, by the same rules as kith_hash.
#ifndef KITH_CORE_STATE_HASH_H
#define KITH_CORE_STATE_HASH_H

#include <kith/event.h>

// The same for equal events in any timeline: entities count by their IDs.
uint64_t kith_hash_event(const kith_sim *sim, const kith_event *event);

// What kith_hash would give if the store, or the checkpoint, which must have been taken, were live.
struct kith_store;
struct kith_checkpoint;
uint64_t kith_hash_store(const kith_sim *sim, const struct kith_store *store);
uint64_t kith_hash_checkpoint(const struct kith_checkpoint *checkpoint);

#endif
