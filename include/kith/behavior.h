// The table that describes a behavior, and what its hooks are given. Games that use a schema meet
// these through the typed functions that `kith gen` writes.
#ifndef KITH_BEHAVIOR_H
#define KITH_BEHAVIOR_H

#include <kith/event.h>

KITH_BEGIN_C

typedef struct kith_schema kith_schema;

// One behavior of one entity. Its members are Kith's own. Taken during a step, it lasts until that
// step ends. Taken between steps, it lasts until the next step, restore or rollback, or until its
// own entity is despawned. Either way it ends when its entity's behaviors change. A checked build
// reports a write through one that is stale.
typedef struct kith_self {
    const struct kith_port *ports;
    uint32_t row, slot;
} kith_self;

typedef void kith_hook_fn(kith_self self);
typedef void kith_update_fn(kith_self self, float dt);
typedef void kith_handler_fn(kith_self self, const kith_event *event);

// A batch hook. `columns[i]` is an array of `count` values of the behavior's field i. It may run on
// any worker, on any run of entities, so it must touch nothing else. Columns that hold strings,
// lists, `any` or entities, and those of `tags` and `enabled`, are read-only.
typedef void kith_batch_fn(void *const *columns, int count, float dt);

// The functions that Kith calls on a behavior. Any may be null, and a subclass inherits each one
// that it leaves null.
typedef struct kith_hooks {
    kith_hook_fn *state_ready; // after spawn, restore and rollback; must not change state
    kith_hook_fn *create;      // after spawn or attach; must not look up older entities
    kith_hook_fn *start;       // once, in the entity's first step
    kith_hook_fn *enable;
    kith_hook_fn *disable;
    kith_batch_fn *batch;
    kith_batch_fn *batch_avx2; // the same, used instead where the processor has AVX2
    kith_update_fn *update;
    kith_hook_fn *invalidate;
    kith_hook_fn *mesh_loaded; // must not change state
    kith_hook_fn *destroy;     // on despawn or detach, never on a restore
    kith_hook_fn *release;     // undoes state_ready; must not change state
} kith_hooks;

// A function of any type, to be cast back before it is called.
typedef void kith_function(void);

// An operation that a behavior provides, or needs from a sibling.
typedef struct kith_operation {
    const char *name;
    const kith_field *parameters;
    int parameter_count;
    const kith_type *result; // null for none
    bool needed;             // some other behavior of the entity must provide it
    // Really `Result (*)(kith_self, Parameters...)`, in the C forms of the types.
    kith_function *function;
} kith_operation;

// The function that a behavior runs for one type of event.
typedef struct kith_handler {
    const kith_type *event;
    kith_handler_fn *function;
} kith_handler;

// The getter and setter of a computed field. They take over when `state_ready` returns, at which
// point `set` is called with the stored value. `value` has the field's C type. `get` must not
// change state, and may point `value` at memory that the behavior owns. `set` may change the
// entity's own fields only, and must copy what it keeps. It is misuse for `get` to read, or `set`
// to write, that same field.
typedef struct kith_computation {
    const char *field;
    void (*get)(kith_self self, void *value);
    void (*set)(kith_self self, const void *value);
} kith_computation;

// The table that describes a behavior. Each list holds the behavior's own entries. Fields and
// operations are numbered from the base's first, and an entry that repeats a name of the base
// overrides it.
typedef struct kith_behavior {
    const char *name;
    const struct kith_behavior *base;
    const kith_schema *schema; // if set, using the behavior registers that schema's events
    const kith_field *fields;
    int field_count;
    const kith_operation *operations;
    int operation_count;
    const kith_handler *handlers;
    int handler_count;
    const kith_type *const *emits;
    int emit_count;
    const kith_computation *computations;
    int computation_count;
    const struct kith_behavior *const *excludes;
    int exclude_count;
    bool has_private; // gives each instance one unsaved pointer
    kith_hooks hooks;
    // Siblings that it needs, or subclasses of them.
    const struct kith_behavior *const *uses;
    int use_count;
    int borrowed_count; // its last fields, which belong to those siblings and keep their defaults
} kith_behavior;

// The simulation that `self` is in.
kith_sim *kith_self_sim(kith_self self);

// The entity that `self` belongs to.
kith_entity kith_self_entity(kith_self self);

// Copies field number `field` into `value`. What it points at is borrowed, as `self` is.
void kith_self_get(kith_self self, int field, void *value);

// Sets field number `field` to a deep copy of `value`. A write that fails changes nothing, is
// reported, and fails the step that it is in.
void kith_self_set(kith_self self, int field, const void *value);

// The behavior's private pointer: null at first, and never saved.
void *kith_self_private(kith_self self);

// Sets the private pointer of a behavior that has one. What it points at is yours: fill it in
// `state_ready`, and free it in `release`.
void kith_self_set_private(kith_self self, void *pointer);

// Finds `behavior`, or a subclass of it, on `entity`, to read and to call operations on. False if
// the entity is gone or has none, and `self`, which may be null, is then of no use. Give it to no
// setter: generated code makes that a compile error, but kith_self_set cannot tell.
bool kith_view(kith_sim *sim, kith_entity entity, const kith_behavior *behavior, kith_self *self);

// As kith_view, but to write as well. For the game's main loop, systems and tools: in a hook it is
// misuse, because one entity never writes another's state.
bool kith_edit(kith_sim *sim, kith_entity entity, const kith_behavior *behavior, kith_self *self);

// Starts a call of operation number `operation`: cast the result to its real type, call it with
// `*callee` and the arguments, then call kith_call_end. Returns null, and needs no end, if the
// entity has been despawned.
kith_function *kith_call_begin(kith_self self, int operation, kith_self *callee);

// Ends the call that kith_call_begin started.
void kith_call_end(kith_self callee);

KITH_END_C

#endif
