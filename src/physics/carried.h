// The plug-in's state: what physics keeps between steps outside entities' fields, chiefly the
// forces for warm starting. Records identify things by hashes of their IDs, so they survive a load,
// and a stale one matches nothing.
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

// The pose and shape in which the last step left scenery that an entity owns, to detect moves and
// changes.
typedef struct kith_scenery_record {
    uint64_t key;
    uint64_t form; // zero if it was out of the world
    dpose pose;
} kith_scenery_record;

// The state is empty, or else holds the sleepers' contacts, the other contacts, the scenery, and
// last these counts.
typedef struct kith_carried_counts {
    int32_t asleep, awake, scenery, unused;
} kith_carried_counts;

typedef struct kith_carried {
    int plugin_number;
    // Indexes by owner the sleepers' records, which are the settled prefix of the state. It may
    // have stale entries, and is valid only for `version` of that prefix, which is zero for none.
    kith_index by_owner;
    uint64_t version;
    KITH_ARRAY(uint64_t) departed; // the keys of bodies removed since the last step

    // Valid during one step.
    KITH_ARRAY(int) woken; // the sleepers' records whose owners have woken, last first
    kith_index sleepers;
    kith_index scenery; // by key; empty until a record is not where it is expected
    const kith_contact_record *indexed;
    kith_index by_pair; // into `indexed`: the woken records and the awake ones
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

// Notes that a body has been removed, since it may have left sleeping contact records.
void kith_note_removed_body(const kith_allocator *allocator, kith_carried *carried, uint64_t key);

// Warm starting: gives a contact its forces from the last step. `sole` says that its pair has no
// other contact.
void kith_load_warm_start(const kith_carried *carried, uint64_t owner, uint32_t pair, bool sole,
                          kith_contact_constraint *contact);

// The "physics" section of a snapshot.
kith_status kith_save_carried(kith_sim *sim, const kith_buffer *state, kith_arena *arena,
                              kith_value *section);
kith_status kith_load_carried(const kith_path *path, const kith_value *section, kith_buffer *state);

#endif
