// Carrying a running game's state over to edited files, as a three-way merge: a field that still
// holds its old authored value takes the new one, and one that play has changed keeps its own.
#ifndef KITH_HOST_MERGE_H
#define KITH_HOST_MERGE_H

#include "host/authored.h"

// A zeroed one may be ended.
typedef struct kith_merge {
    kith_arena *arena;
    kith_authored *old, *edited;
    kith_value old_classes, edited_classes; // by name, the state of an entity that is just spawned
    int64_t next_id; // of the first state carried, so that new entities get one ID in them all
} kith_merge;

// `from` is the running simulation, and `to` one of the edited files that has entered the same
// level. Both report its problems.
kith_status kith_begin_merge(kith_merge *merge, kith_authored *old, kith_authored *edited,
                             kith_sim *from, kith_sim *to);

// Gives `to` the present state of `from`, with the edits. `from` is left as it is.
kith_status kith_merge_state(kith_merge *merge, kith_sim *from, kith_sim *to);

void kith_end_merge(kith_merge *merge);

#endif
