// Finds the entities that have changed in some fields. It keeps a copy of those fields, and
// compares only the pages that have been written or rolled back, so untouched entities cost almost
// nothing.
#ifndef KITH_PHYSICS_TRACKER_H
#define KITH_PHYSICS_TRACKER_H

#include "core/sim/plugin.h"

// Empty when zeroed.
typedef struct kith_tracker {
    KITH_ARRAY(struct kith_tracked_archetype) archetypes;
} kith_tracker;

// `archetype` is the entity's, or null if it has only been seen to leave a row.
typedef void kith_change_fn(void *user, kith_entity entity, const kith_archetype *archetype);

// Tracks the fields that the archetype has among `names`, which ends with null. False without
// memory.
bool kith_track_fields(kith_sim *sim, kith_tracker *tracker, const kith_archetype *archetype,
                       const char *const *names);

// Visits, in no set order and perhaps twice, each entity that has come to or left a tracked
// archetype, has moved within one, or differs in a tracked field. A computed field always differs.
// `visit` must change no state. False without memory.
bool kith_report_changes(kith_sim *sim, kith_tracker *tracker, kith_change_fn *visit, void *user);

// Leaves it empty.
void kith_free_tracker(const kith_allocator *allocator, kith_tracker *tracker);

#endif
