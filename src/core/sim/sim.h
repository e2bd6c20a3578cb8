// The inside of a simulation, and the rules on who may call what when.
#ifndef KITH_CORE_SIM_SIM_H
#define KITH_CORE_SIM_SIM_H

#include "core/os/workers.h"
#include "core/sim/plugin.h"
#include "core/sim/profile.h"
#include "core/sim/query.h"
#include "core/sim/schedule.h"
#include "core/storage/storage.h"

// What the code that is now running may change.
typedef enum kith_guard {
    KITH_GUARD_OPEN,
    KITH_GUARD_OWN_FIELDS, // a computed field's setter
    KITH_GUARD_FROZEN,     // state_ready, release, mesh_loaded, getters
    KITH_GUARD_MUTED,      // a setter that is given a restored value: its writes are dropped
    KITH_GUARD_RUN,        // a column query's function: may do anything that moves no table
} kith_guard;

// When a subscriber is called.
typedef enum kith_subscriber_kind {
    KITH_ON_DELIVERY,
    KITH_ON_EFFECT,
    KITH_ON_CONFIRMATION,
    KITH_ON_CANCELLATION,
} kith_subscriber_kind;

typedef struct kith_subscriber {
    kith_subscription subscription;
    const kith_type *type;
    kith_subscriber_fn *function; // null once it has ended
    void *user;
    kith_subscriber_kind when;
} kith_subscriber;

// An attachment or detachment that waits for clean-up.
typedef struct kith_change {
    kith_entity entity;
    kith_archetype *from, *archetype;
    const void **values; // an attachment's initial state, by the behavior's fields; or null
    bool drops;          // a detachment drops the behavior's fields
    int previous;        // the entity's change before this one, or -1
} kith_change;

// A getter or a setter that is running.
typedef struct kith_accessor_call {
    const struct kith_accessor_call *outer;
    uint32_t slot;
    int column;
    bool setting;
} kith_accessor_call;

typedef struct kith_cached_class {
    const kith_class *entity_class;
    kith_archetype *archetype;
} kith_cached_class;

enum { KITH_CLASS_CACHE_SIZE = 256 };

// What a simulation knows of each of its checkpoints: enough to empty it or free it.
typedef struct kith_checkpoint_link {
    struct kith_checkpoint_link *next, **previous_next;
    kith_store store; // has no heap while the checkpoint is empty
} kith_checkpoint_link;

struct kith_sim {
    kith_storage storage; // first, where generated code finds its `lookup`
    kith_guard guard;
    int hook_depth;       // of hooks and operations; `storage.pins` counts steps too
    int query_hint;       // where in the order the last query stopped
    kith_entity creating; // whose `create` is running
    kith_env env;

    bool stepping, input_taken, events_overflowed;
    kith_error step_error;        // the first that the step will return
    kith_entity first_new_handle; // entities from here on were spawned during this step
    kith_entity updating;         // whose class's own `update` hook is running, or none
    kith_slot_list updated;       // the slots flagged KITH_SLOT_UPDATED

    kith_checkpoint_link *checkpoints;
    kith_cached_class class_cache[KITH_CLASS_CACHE_SIZE];

    kith_walks walks;
    bool globals_shared; // workers may be reading them
    kith_schedule schedule;
    bool profiling;
    kith_profile profile;

    KITH_ARRAY(kith_subscriber) subscribers; // in the order of their subscriptions
    int ended_subscribers;
    kith_subscription last_subscription;
    KITH_ARRAY(kith_change) changes;
    KITH_ARRAY(int) latest_changes;     // by slot, for those flagged KITH_SLOT_CHANGING
    void (*after_hooks)(kith_sim *sim); // work that waits for the outermost hook to return, or null
    kith_entity detaching;              // whose part `detaching_part` is in its `destroy` hook
    int detaching_part;
    const kith_accessor_call *accessor_call; // the innermost
    kith_plugin plugins[KITH_MAX_PLUGINS];
    int plugin_count;
    kith_node_hooks nodes; // zero until a plug-in has them
    void *nodes_user;

    kith_input next_input[KITH_MAX_PLAYERS], previous_input[KITH_MAX_PLAYERS];
    int next_player_count;
    uint32_t presence, next_presence; // a bit for each player
    kith_session *session;            // the latest that was made, until it is destroyed
    uint64_t effect_count, effect_number;
    kith_step_options *step_options; // of the step that is running; null for a plain one
    uint64_t timeline;               // counts restores and rollbacks
    bool rolled_back;                // the last of those was a rollback
    uint64_t restore_count;

    kith_workers *workers;
    int worker_count;
    int event_limit;
    kith_index warned; // hashes of the warnings that are given only once
    kith_problem_fn *on_misuse;
    void *user;
};

// Lookups from a `create` hook must be checked, so the inline lookup is turned off.
static inline void kith_set_creating(kith_sim *sim, kith_entity entity)
{
    sim->creating = entity;
    if (entity != KITH_NONE) kith_disable_inline_lookup(&sim->storage);
}

// As kith_check_may_change, but also allowed in a column query's function.
static inline kith_status kith_check_may_signal(kith_sim *sim, const char *call)
{
    return sim->guard == KITH_GUARD_RUN ? KITH_OK : kith_check_may_change(sim, call);
}

// Reports misuse of `call` in a hook.
kith_status kith_check_outside_hooks(kith_sim *sim, const char *call);

// In a checked build, reports misuse of `call` with a handle that another simulation made.
static inline kith_status kith_check_handle(kith_sim *sim, const char *call, kith_entity entity)
{
    if (!KITH_CHECKING || entity == KITH_NONE ||
        (entity >= sim->storage.first_handle && entity < sim->storage.next_handle))
        return KITH_OK;
    return KITH_MISUSE(sim, "%s: the handle is not from this simulation", call);
}

// Where a live entity is. It stays valid while `storage.pins` is above zero.
typedef struct kith_location {
    kith_archetype *archetype;
    uint32_t row, slot;
} kith_location;

static inline kith_location kith_locate_slot(const kith_sim *sim, uint32_t slot_number)
{
    KITH_ASSERT(slot_number < (uint32_t)sim->storage.live.slots.count);
    const kith_slot *slot = &sim->storage.live.slots.items[slot_number];
    return (kith_location){sim->storage.archetypes.items[slot->archetype], kith_slot_row(slot),
                           slot_number};
}

static inline kith_location kith_locate(const kith_sim *sim, kith_entity entity)
{
    KITH_ASSERT(kith_store_slot(&sim->storage.live, entity));
    return kith_locate_slot(sim, kith_slot_number(entity));
}

// Finds an entity that `call` is about to change, or reports why it may not.
kith_status kith_locate_for_change(kith_sim *sim, const char *call, kith_entity entity,
                                   kith_location *location);

// The stored value, ignoring any computation.
static inline void *kith_location_cell(const kith_sim *sim, kith_location location, int column)
{
    return kith_cell_at(kith_live_table(&sim->storage, location.archetype), column, location.row);
}

static inline bool kith_location_dead(kith_location location)
{
    return (location.archetype->owners[location.row] & KITH_ROW_HOLE) != 0;
}

// A checked build keeps a mark of the entity in the spare bits of a view's `slot`, to tell it from
// a later entity in the same slot and row. Zero is no mark.
static inline uint32_t kith_view_mark(const kith_sim *sim, uint32_t slot_number)
{
    if (!KITH_CHECKING) return 0;
    uint64_t stamp = sim->storage.live.slots.items[slot_number].key >> KITH_NUMBER_BITS;
    return (uint32_t)(stamp % 255 + 1) << KITH_NUMBER_BITS;
}

// The view that code under the present guard is given.
static inline kith_self kith_make_self(const kith_sim *sim, const kith_binding *binding,
                                       kith_location location)
{
    KITH_ASSERT(binding->archetype == location.archetype);
    if (KITH_UNLIKELY(sim->guard != KITH_GUARD_OPEN)) binding = binding->guarded;
    return (kith_self){binding->ports, location.row,
                       location.slot | kith_view_mark(sim, location.slot)};
}

// How many of the live entities are globals.
int kith_global_count(const kith_sim *sim);

// Refuses a second entity of a global's class in `store`.
kith_status kith_check_only_global(kith_sim *sim, const kith_store *store, const kith_path *path,
                                   const kith_origin *origin, const kith_archetype *archetype);

// Brackets the time in which workers may read globals, so that reading then writes nothing.
void kith_share_globals(kith_sim *sim, bool shared);

// Names an entity in messages; `id` is where the text is kept.
kith_path kith_location_path(kith_sim *sim, kith_location location, kith_id *id);

// Brackets any call into a game's hooks.
static inline void kith_enter_hooks(kith_sim *sim)
{
    sim->storage.pins++;
    sim->hook_depth++;
}

static inline void kith_leave_hooks(kith_sim *sim)
{
    KITH_ASSERT(sim->hook_depth > 0 && sim->storage.pins >= sim->hook_depth);
    sim->hook_depth--;
    if (--sim->storage.pins == 0 && KITH_UNLIKELY(sim->after_hooks != NULL) &&
        sim->guard == KITH_GUARD_OPEN)
        sim->after_hooks(sim);
}

// Call it, on the stepping thread, after writing a live column through a pointer.
static inline void kith_columns_written(kith_sim *sim, kith_archetype *archetype, int column,
                                        int first_row, int count)
{
    kith_mark_cells(kith_live_table(&sim->storage, archetype), column, first_row, count);
    if (archetype->columns[column].role == KITH_ROLE_TRANSFORM)
        kith_note_unreported_moves(&sim->storage, archetype);
}

// Tells the scene that an entity's position or rotation has changed.
static inline void kith_notify_moved(kith_sim *sim, const kith_archetype *archetype,
                                     uint32_t slot_number)
{
    sim->nodes.moved(sim->nodes_user, slot_number, archetype->computes_pose);
}

#endif
