// The inside of a simulation, and the rules on who may call what when.
#ifndef KITH_CORE_SIM_SIM_H
#define KITH_CORE_SIM_SIM_H

#include "core/os/workers.h"
#include "core/reflect/convert.h"
#include "core/sim/module.h"
#include "core/sim/step_options.h"
#include "core/storage/query_cache.h"

#include <kith/checkpoint.h>

// What the code that is now running may change.
typedef enum kith_guard {
    KITH_GUARD_OPEN,
    KITH_GUARD_OWN_FIELDS, // a computed field's setter
    KITH_GUARD_FROZEN,     // state_ready, release, mesh_loaded, getters
    KITH_GUARD_MUTED,      // a setter being told a restored value: its writes are dropped
} kith_guard;

typedef struct kith_system {
    kith_phase phase;
    kith_system_fn *function;
    void *user;
} kith_system;

typedef struct kith_subscriber {
    kith_subscription subscription;
    const kith_type *type;
    kith_subscriber_fn *function; // null once it has ended
    void *user;
    bool effect;
} kith_subscriber;

// An attachment or detachment that waits for clean-up.
typedef struct kith_change {
    kith_entity entity;
    kith_archetype *from, *archetype;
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

enum { KITH_CLASS_CACHE_SIZE = 256, KITH_MAX_STEP_RATE = 10000 };

struct kith_sim {
    kith_guard guard;
    int depth;            // of steps and hooks; while above zero no row moves and no slot is reused
    int hook_depth;       // of hooks and operations alone
    int query_hint;       // where the last query stopped in its list
    kith_entity creating; // whose `create` is running
    kith_entity next_handle; // every handle so far is below it
    KITH_ARRAY(kith_archetype *) archetypes;
    kith_store store;
    uint64_t last_structure;
    uint64_t order_epoch; // changes whenever the order is more than appended to

    bool stepping, input_taken, events_overflowed;
    kith_error step_error;        // the first that the step will return
    kith_entity first_new_handle; // entities from here on were spawned during this step
    kith_entity updating;         // whose class's own `update` hook is running, or none
    kith_slot_list updated;       // the slots flagged KITH_SLOT_UPDATED

    kith_allocator allocator;
    kith_arena *arena;   // lasts as long as the simulation
    kith_arena *scratch; // emptied by each call that uses it, so never held across a hook
    kith_buffer spare;   // room for copies of columns
    kith_heap *heaps;
    kith_query_cache *query_caches;
    kith_checkpoint *checkpoints;
    kith_registry *registry;
    kith_index archetypes_by_behaviors;
    kith_cached_class class_cache[KITH_CLASS_CACHE_SIZE];

    KITH_ARRAY(kith_system) systems;
    KITH_ARRAY(kith_subscriber) subscribers;
    kith_subscription last_subscription;
    KITH_ARRAY(kith_change) changes;
    kith_entity detaching; // whose part `detaching_part` is in its `destroy` hook
    int detaching_part;
    const kith_accessor_call *accessor_call; // the innermost
    kith_module modules[KITH_MAX_MODULES];
    int module_count;
    kith_node_host nodes; // `admit` is null until there is one
    kith_migrator migrator;

    kith_input next_input[KITH_MAX_PLAYERS], previous_input[KITH_MAX_PLAYERS];
    int next_player_count;
    kith_step_options *step_options; // of the step that is running; null for a plain one
    uint64_t replacements;           // counts restores and rollbacks

    kith_workers *workers;
    int worker_count;
    int event_limit;
    kith_id_prefix *id_prefixes;
    int id_prefix_count;
    kith_mint_fn *mint_id;
    kith_report report;
    kith_index warned; // hashes of the warnings that are given only once
    kith_problem_fn *on_misuse;
    void *user;
};

// Reports misuse, calls the assert hook and fails the step.
#define KITH_MISUSE(sim, ...) (kith_report_misuse(sim, __VA_ARGS__), KITH_ERROR_MISUSE)
KITH_PRINTF(2, 3) void kith_report_misuse(kith_sim *sim, const char *format, ...);

// For a failure that its caller cannot return: makes the step return it.
void kith_fail_step(kith_sim *sim, kith_status status);

// Each of these reports misuse of `call` unless it is allowed now.
kith_status kith_refuse_change(kith_sim *sim, const char *call);
kith_status kith_check_between_steps(kith_sim *sim, const char *call);
kith_status kith_check_outside_hooks(kith_sim *sim, const char *call);
kith_status kith_refuse_lookup(kith_sim *sim);

static inline kith_status kith_check_may_change(kith_sim *sim, const char *call)
{
    return KITH_LIKELY(sim->guard == KITH_GUARD_OPEN) ? KITH_OK : kith_refuse_change(sim, call);
}

// An entity in its `create` hook may look up only itself and what it has spawned. Pass none for a
// search.
static inline kith_status kith_check_lookup(kith_sim *sim, kith_entity entity)
{
    return KITH_LIKELY(entity >= sim->creating) ? KITH_OK : kith_refuse_lookup(sim);
}

// Where a live entity is. It stays true while `sim->depth` is above zero.
typedef struct kith_location {
    kith_archetype *archetype;
    uint32_t row, slot;
} kith_location;

static inline kith_location kith_locate_slot(const kith_sim *sim, uint32_t slot_number)
{
    const kith_slot *slot = &sim->store.slots.items[slot_number];
    return (kith_location){sim->archetypes.items[slot->archetype], kith_slot_row(slot),
                           slot_number};
}

// Finds an entity that `call` is about to change, or reports why it may not.
kith_status kith_locate_for_change(kith_sim *sim, const char *call, kith_entity entity,
                                   kith_location *location);

static inline kith_table *kith_live_table(const kith_sim *sim, const kith_archetype *archetype)
{
    return &sim->store.tables.items[archetype->number];
}

// The stored value, whatever is computed over it.
static inline void *kith_location_cell(const kith_sim *sim, kith_location location, int column)
{
    return kith_cell_at(kith_live_table(sim, location.archetype), column, location.row);
}

static inline bool kith_location_dead(kith_location location)
{
    return (location.archetype->owners[location.row] & KITH_ROW_HOLE) != 0;
}

// The self that code under the present guard is given.
static inline kith_self kith_make_self(const kith_sim *sim, const kith_binding *binding,
                                       kith_location location)
{
    if (KITH_UNLIKELY(sim->guard != KITH_GUARD_OPEN)) binding = binding->guarded;
    return (kith_self){binding->ports, location.row, location.slot};
}

// Names an entity in messages; `id` is where the text is kept.
kith_path kith_location_path(kith_sim *sim, kith_location location, kith_id *id);

// Converts between handles and the live store's IDs, allocating in `arena`.
kith_converter kith_live_converter(kith_sim *sim, kith_arena *arena);

// The entity with this ID in `store`; none if the ID is retired; an error if it was never used.
kith_status kith_store_resolve(kith_sim *sim, kith_store *store, const kith_path *path,
                               const char *id, const kith_origin *origin, kith_entity *entity);

// Brackets any call into a game's hooks.
static inline void kith_enter_hooks(kith_sim *sim)
{
    sim->depth++;
    sim->hook_depth++;
}

void kith_apply_changes(kith_sim *sim);

static inline void kith_leave_hooks(kith_sim *sim)
{
    sim->hook_depth--;
    if (--sim->depth == 0 && KITH_UNLIKELY(sim->changes.count > 0) && sim->guard == KITH_GUARD_OPEN)
        kith_apply_changes(sim);
}

// Stamps a new entity's slot, and returns its handle.
static inline kith_entity kith_store_stamp(kith_sim *sim, kith_store *store,
                                           const kith_archetype *archetype, uint32_t number,
                                           uint32_t row, uint64_t id_number, uint8_t flags)
{
    uint64_t stamp = sim->next_handle;
    sim->next_handle += UINT64_C(1) << KITH_NUMBER_BITS;
    store->slots.items[number] = (kith_slot){
        .key = stamp | row,
        .number_low = (uint32_t)id_number,
        .archetype = (uint16_t)archetype->number,
        .number_high = (uint8_t)(id_number >> 32),
        .flags = flags,
    };
    return stamp | number;
}

// Gives a reserved slot and row to a new entity, last in the order. `cells` must be the store's
// own.
static inline kith_entity kith_store_add(kith_sim *sim, kith_store *store,
                                         const kith_archetype *archetype, const void *const *cells,
                                         uint64_t id_number, uint8_t flags)
{
    uint32_t number = kith_store_add_slot(store);
    uint32_t row =
        kith_store_add_row(&store->tables.items[archetype->number], number, cells, sim->depth == 0);
    return kith_store_stamp(sim, store, archetype, number, row, id_number, flags);
}

// Empties every checkpoint, for when what they refer to outside the store has changed.
void kith_drop_checkpoints(kith_sim *sim);

#endif
