// An archetype is what all entities with one class and one list of behaviors share: their columns,
// and the bindings through which hooks reach them. It holds no state, and lasts as long as its
// simulation.
#ifndef KITH_CORE_STORAGE_ARCHETYPE_H
#define KITH_CORE_STORAGE_ARCHETYPE_H

#include "core/base/limits.h"
#include "core/reflect/cell.h"
#include "core/registry/registry.h"
#include "core/storage/row_order.h"

#include <kith/detail/lookup.h>

// Columns that are not fields come first, and private pointers follow the fields.
enum {
    KITH_COLUMN_OWNER,        // uint32_t: the row's slot, and its KITH_ROW_ flags
    KITH_COLUMN_ID,           // str: the ID, where it is not the counted one
    KITH_COLUMN_GROUPS,       // [str]
    KITH_COLUMN_UNDECLARED,   // any: a map of the fields that no behavior declares, or null
    KITH_COLUMN_ACTIVE_PARTS, // int32_t: how many parts, from the first, have active computations
    KITH_FIRST_FIELD,
    KITH_COLUMN_TAGS = KITH_FIRST_FIELD + KITH_FIELD_TAGS,
    KITH_COLUMN_ENABLED = KITH_FIRST_FIELD + KITH_FIELD_ENABLED,
    KITH_COLUMN_POSITION = KITH_FIRST_FIELD + KITH_FIELD_POSITION, // these four: node entities only
    KITH_COLUMN_ROTATION = KITH_FIRST_FIELD + KITH_FIELD_ROTATION,
    KITH_COLUMN_PARENT = KITH_FIRST_FIELD + KITH_FIELD_PARENT,
    KITH_COLUMN_NODE_NAME = KITH_FIRST_FIELD + KITH_FIELD_NODE_NAME,
    KITH_MAX_COLUMNS = KITH_FIRST_FIELD + KITH_MAX_FIELDS + KITH_MAX_BEHAVIORS + 1,
};

// The side effects of a write to a column.
typedef enum kith_role {
    KITH_ROLE_PLAIN,
    KITH_ROLE_TAGS,
    KITH_ROLE_ENABLED,
    KITH_ROLE_TRANSFORM,
    KITH_ROLE_PARENT,
    KITH_ROLE_FIXED,
} kith_role;

// One behavior's getter and setter for a computed field.
typedef struct kith_accessor {
    int part;
    const kith_computation *computation;
} kith_accessor;

typedef struct kith_column {
    const char *name; // null unless it is a field
    const kith_type *type;
    uint32_t size;
    unsigned traits;
    kith_role role;
    int float_count;          // of an f32 or a vector, which spawning checks in line
    bool lazy;                // takes no memory while every row holds the default
    bool batched;             // some batch hook sees it
    kith_accessor *accessors; // oldest first
    int accessor_count;
    int writing_queries; // while nonzero, reads use the cells and skip the getters
} kith_column;

typedef struct kith_binding kith_binding;

typedef struct kith_callee {
    kith_function *function;
    const kith_binding *binding;
} kith_callee;

// What a kith_self points into: one behavior's field and operation numbers, mapped to an archetype.
struct kith_binding {
    kith_sim *sim;
    kith_archetype *archetype;
    kith_binding *guarded; // a twin that sends every write down the slow path, to be checked
    const int *columns;
    int field_count;
    kith_callee *callees;
    int callee_count;
    int private_column; // zero for none
    kith_port ports[];
};

// One of an archetype's behaviors. The class's own code, if it has any, is the first.
typedef struct kith_part {
    const kith_behavior *behavior;
    kith_hooks hooks; // with the inherited ones
    kith_binding *binding;
} kith_part;

typedef struct kith_updater {
    kith_update_fn *function;
    const kith_port *ports;
} kith_updater;

struct kith_archetype {
    int number;
    const kith_entry *entry;
    const kith_behavior *const *behaviors; // without the class's own
    int behavior_count;
    kith_composition composition;
    kith_part *parts;
    int part_count;
    kith_binding *whole; // numbered as the whole composition is

    kith_column *columns;
    int column_count;
    int field_end;         // the column after the last field
    const void **defaults; // of each column at spawn, and what a lazy one holds
    uint64_t names_hash;

    kith_updater own_updater; // the class's, which replaces the others
    kith_updater *updaters;
    int updater_count;
    kith_fused_update_fn *fused_update; // null if no schema has one for these behaviors
    kith_update_plan plan;
    const uint32_t *owners; // the live owner column

    kith_row_order row_order; // for column queries
    kith_archetype *next_global;
    // A cache for attaching and detaching: where another archetype has each of these fields.
    const kith_archetype *mapped_from;
    int16_t *columns_in_mapped;

    bool node, global;
    bool whole_class; // begins with all of the class's behaviors
    bool computes, computes_pose;
    bool batches;
    bool updates_move;     // an `update` hook can write the pose, and the pose is not computed
    bool transforms_open;  // the pose's ports are writable, as while those hooks run
    bool unreported_moves; // see kith_note_unreported_moves
    bool sets_up;          // has state_ready, release, a computation or a private pointer
    int plain_count; // of fields that kith_spawn_fast's caller writes; -1 if it cannot be used
    bool has_create, has_start, has_destroy;
};

// Finds or makes the archetype for a class with these behaviors. Reports to the simulation, at
// `origin`, which may be null.
kith_status kith_find_archetype(kith_storage *storage, const kith_entry *entry,
                                const kith_behavior *const *behaviors, int behavior_count,
                                const kith_origin *origin, kith_archetype **archetype);

// The same for the class's own list.
kith_status kith_entry_archetype(kith_storage *storage, const kith_entry *entry,
                                 kith_archetype **archetype);

// Makes the bindings of an archetype that has its columns and parts. False without memory.
bool kith_archetype_make_bindings(kith_storage *storage, kith_archetype *archetype);

// Points the bindings at the live columns. Call it whenever those move.
void kith_archetype_bind(kith_storage *storage, kith_archetype *archetype);

// Whether a checkpoint keeps the column. The others are filled again by `state_ready`.
static inline bool kith_column_is_state(const kith_archetype *archetype, int column)
{
    return column < archetype->field_end && column != KITH_COLUMN_ACTIVE_PARTS;
}

static inline bool kith_archetype_updates(const kith_archetype *archetype)
{
    return archetype->updater_count > 0 || archetype->own_updater.function;
}

// The part that is `behavior` or a subclass of it, or -1.
static inline int kith_archetype_part(const kith_archetype *archetype,
                                      const kith_behavior *behavior)
{
    for (int i = 0; i < archetype->part_count; i++)
        for (const kith_behavior *ancestor = archetype->parts[i].behavior; ancestor;
             ancestor = ancestor->base)
            if (ancestor == behavior) return i;
    return -1;
}

// The column of a field, or -1.
static inline int kith_archetype_column(const kith_archetype *archetype, const char *field)
{
    int number = kith_composition_field(&archetype->composition, field);
    return number < 0 ? -1 : KITH_FIRST_FIELD + number;
}

static inline const kith_binding *kith_binding_of(kith_self self)
{
    return (const kith_binding *)((const char *)self.ports - offsetof(kith_binding, ports));
}

#endif
