// The plug-in's state: what physics carries between steps that is in no entity's fields. Records
// name things by hashes of their IDs, so they hold after a load, and a stale one matches nothing.
#ifndef KITH_PHYSICS_CARRIED_H
#define KITH_PHYSICS_CARRIED_H

#include "core/base/hash_index.h"
#include "core/sim/plugin.h"
#include "physics/solver/solver.h"

typedef struct kith_contact_record {
    uint64_t owner; // the key of the body that it sleeps with
    uint32_t pair;  // a hash of the two colliders
    uint32_t ids[KITH_MANIFOLD_POINTS];
    kith_vec3 normal;
    kith_contact_forces forces;
} kith_contact_record;

// Where scenery that an entity has was left, and as what, to know how it has moved or changed.
typedef struct kith_scenery_record {
    uint64_t key;
    uint64_t form; // zero if it was out of the world
    dpose pose;
} kith_scenery_record;

// The state is empty, or else the sleepers' contacts, the other contacts, the scenery, and these.
typedef struct kith_carried_counts {
    int32_t asleep, awake, scenery, unused;
} kith_carried_counts;

typedef struct kith_carried {
    int plugin_number;
    // The sleepers' records, which are the settled front of the state, by their owners. It may have
    // stale entries, and is of use only for this version of them. Zero is none.
    kith_index by_owner;
    uint64_t version;
    KITH_ARRAY(uint64_t) departed; // the keys of bodies removed since the last step

    // This step's.
    KITH_ARRAY(int) woken; // the sleepers' records whose owners sleep no more, last first
    kith_index sleepers;
    kith_index scenery; // by key; empty until a record is not where it is expected
    const kith_contact_record *indexed;
    kith_index by_pair; // those, and the other contacts
} kith_carried;

typedef struct kith_carried_view {
    kith_carried_counts counts;
    kith_contact_record *contacts;
    kith_scenery_record *scenery;
} kith_carried_view;

static inline size_t kith_carried_size(kith_carried_counts counts)
{
    size_t records = (size_t)(counts.asleep + counts.awake) * sizeof(kith_contact_record) +
                     (size_t)counts.scenery * sizeof(kith_scenery_record);
    return records ? sizeof counts + records : 0;
}

kith_carried_view kith_view_carried(const kith_buffer *state);

// Resizes the state, keeping what fits. False, changing nothing, without memory.
bool kith_resize_carried(kith_buffer *state, kith_carried_counts counts);

// A body has been removed, and may have left records of its sleep.
void kith_note_departure(const kith_allocator *allocator, kith_carried *carried, uint64_t key);

// Gives a contact the forces that it had in the last step. `sole` says that its pair has no other.
void kith_recall_forces(const kith_carried *carried, uint64_t owner, uint32_t pair, bool sole,
                        kith_contact_constraint *contact);

// The "physics" section of a snapshot.
kith_status kith_save_carried(kith_sim *sim, const kith_buffer *state, kith_arena *arena,
                              kith_value *section);
kith_status kith_load_carried(const kith_path *path, const kith_value *section, kith_buffer *state);

#endif
