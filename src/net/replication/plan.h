// What is sent of each class, worked out once from the marks in the field tables. Classes and
// fields are sorted by name, so two ends agree however their registries were filled.
#ifndef KITH_NET_REPLICATION_PLAN_H
#define KITH_NET_REPLICATION_PLAN_H

#include "core/sim/plugin.h"
#include "net/transport/wire.h"

#include <kith/net.h>

typedef struct kith_sent_field {
    const char *name;
    const kith_type *type;
    kith_replication marks; // as they apply to one form
    int number;             // in the class's composition; -1 for a field of an attached behavior
    const void *initial;
    int first_integer;
    bool played; // by the client, between the server's cues
} kith_sent_field;

// A class as its owner gets it, or as everyone else does. The fields that are quantized come first,
// and travel in snapshots. The rest travel whole and reliably; the masks have a bit for each field.
typedef struct kith_field_set {
    const kith_entry *entry;
    int class_number;
    bool owned;
    bool sends_position, sends_rotation, sends_parent, sends_node_name; // of a node
    const struct kith_sent_class *shape;
    kith_sent_field *fields;
    int field_count, quantized_count;
    int integer_count;
    uint64_t whole;     // those that are not quantized
    uint64_t once;      // of those, the ones that are spawn data alone
    uint64_t referring; // of those, the ones that hold entities
    uint64_t played;    // of those, the ones that go in cues
} kith_field_set;

// A class, perhaps with attached behaviors that mark fields. The wire calls this a shape.
typedef struct kith_sent_class {
    kith_field_set forms[2]; // by `owned`
    const kith_behavior *const *attached;
    int attached_count;
    kith_archetype *archetype; // that has just those; null with none
    uint64_t fingerprint;
    bool first;    // it was there when the plan was made
    bool compiled; // and not from a definition, so both ends are known to have it
} kith_sent_class;

typedef struct kith_plan {
    kith_arena *arena;
    kith_protocol protocol;
    const kith_playback *playback; // may be null
    KITH_ARRAY(kith_sent_class *) classes;
    // Version 1 of the wire covers every first class, and later ones those that are compiled.
    uint64_t fingerprints[KITH_WIRE_VERSION + 1];
} kith_plan;

// Reports to the simulation. Free the plan whether or not this fails.
kith_status kith_make_plan(kith_sim *sim, const kith_protocol *protocol, kith_plan *plan);
void kith_free_plan(kith_plan *plan);

// Finds or adds the shape of a class with these behaviors attached. `*shape` is null if it marks no
// field. Reports to the simulation.
kith_status kith_require_shape(kith_sim *sim, kith_plan *plan, const kith_entry *entry,
                               const kith_behavior *const *attached, int attached_count,
                               const kith_sent_class **shape);

// The same for an archetype's entities.
kith_status kith_shape_of(kith_sim *sim, kith_plan *plan, const kith_archetype *archetype,
                          const kith_sent_class **shape);

// The index of `type` in a list of the protocol's, or -1.
int kith_type_index(const kith_type *const *types, int count, const kith_type *type);

// The column that holds a field, or -1 if its behavior has been detached.
int kith_sent_field_number(const kith_archetype *archetype, const kith_sent_field *field);

const void *kith_read_sent(kith_sim *sim, kith_entity entity, const kith_field_set *form,
                           int field);

// Checks a record that the game wants sent. Null `*data` is replaced by defaults in `arena`.
kith_status kith_check_record(kith_sim *sim, kith_arena *arena, const kith_type *type,
                              const void **data);

#endif
