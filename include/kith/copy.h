// Copying entities, within a simulation or from one to another. The chosen entities go with their
// descendants, attached behaviors, groups and timers. As after a load, a copy runs `state_ready`,
// and not `create` or a second `start`. Calls that fail change nothing; kith_last_error says why.
#ifndef KITH_COPY_H
#define KITH_COPY_H

#include <kith/sim.h>

KITH_BEGIN_C

// The version of an export's shape.
#define KITH_EXPORT_FORMAT 1

// Resolves `id`, which the copies refer to but which was not copied, to an entity or to none. It
// must not change the simulation.
typedef kith_entity kith_map_reference_fn(void *user, kith_sim *sim, const char *id);

// The kith_map_reference_fn that finds the entity with the same ID. With it, a copy within one
// simulation keeps its parent and its other references.
kith_entity kith_map_same_id(void *user, kith_sim *sim, const char *id);

// How entities are copied. Null options are zeroed ones.
typedef struct kith_copy_options {
    kith_map_reference_fn *map; // without one, references that leave the set become none
    void *user;
    bool keep_ids; // instead of minting new ones; an ID that is alive or retired is refused
} kith_copy_options;

// Describes `count` entities as a value, wholly inside `arena`, and leaves them as they are. Fails
// for one that is gone, or that holds what cannot be saved.
kith_status kith_export_entities(kith_sim *sim, const kith_entity *entities, int count,
                                 kith_arena *arena, kith_value *exported);

// Adds copies of all that was exported, after migrating it. Writes the copies of the first
// `capacity` chosen entities, in the order of choosing; one that a migration dropped is none.
// `count`, which may be null, receives how many were chosen.
kith_status kith_import_entities(kith_sim *sim, const kith_value *exported,
                                 const kith_copy_options *options, kith_entity *copies,
                                 int capacity, int *count);

// Exports `count` entities and imports them again, within one simulation. `copies` has room for
// `count`, or is null.
kith_status kith_copy_entities(kith_sim *sim, const kith_entity *entities, int count,
                               const kith_copy_options *options, kith_entity *copies);

KITH_END_C

#endif
