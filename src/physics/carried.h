// The plug-in's state: what physics carries between steps that is in no entity's fields. Records
// name things by hashes of their IDs, so they hold after a load, and a stale one matches nothing.
#ifndef KITH_PHYSICS_CARRIED_H
#define KITH_PHYSICS_CARRIED_H

#include "core/base/hash_index.h"
#include "core/sim/plugin.h"
#include "physics/solver/solver.h"

typedef struct kith_contact_record {
    uint64_t key;   // of the pair of colliders
    uint32_t owner; // of the body that it sleeps with
    uint32_t ids[KITH_MANIFOLD_POINTS];
    kith_vec3 normal;
    kith_contact_forces forces;
} kith_contact_record;

// Where scenery that an entity has was left, to know how fast it moves.
typedef struct kith_scenery_record {
    uint64_t key;
    dpose pose;
} kith_scenery_record;

// The state is empty, or else this, the sleepers' contacts, the other contacts, and the scenery.
typedef struct kith_carried_header {
    int32_t asleep, awake, scenery, unused;
} kith_carried_header;

typedef struct kith_carried {
    int plugin_number;
    const kith_contact_record *indexed;
    kith_index index;
    bool sleepers_changed; // may be set needlessly
    kith_index sleepers;
    KITH_ARRAY(kith_contact_record) records;
} kith_carried;

typedef struct kith_carried_view {
    kith_carried_header counts;
    kith_contact_record *contacts;
    kith_scenery_record *scenery;
} kith_carried_view;

static inline size_t kith_carried_size(kith_carried_header counts)
{
    size_t records = (size_t)(counts.asleep + counts.awake) * sizeof(kith_contact_record) +
                     (size_t)counts.scenery * sizeof(kith_scenery_record);
    return records ? sizeof counts + records : 0;
}

kith_carried_view kith_view_carried(const kith_buffer *state);

// Resizes the state, keeping what fits. False, changing nothing, without memory.
bool kith_resize_carried(kith_buffer *state, kith_carried_header counts);

// Makes the awake contacts, and the sleepers' too if any may have woken, ready to be recalled.
bool kith_index_contacts(kith_sim *sim, kith_carried *carried);

// Gives a contact the forces that it had in the last step. `sole` says that its pair has no other.
void kith_recall_forces(const kith_carried *carried, uint64_t key, bool sole,
                        kith_contact_constraint *contact);

// The "physics" section of a snapshot.
kith_status kith_save_carried(kith_sim *sim, const kith_buffer *state, kith_arena *arena,
                              kith_value *section);
kith_status kith_load_carried(const kith_path *path, const kith_value *section, kith_buffer *state);

#endif
