// Entities by handle: their life, identity, state as data, tags and behaviors. Strings, lists and
// values that come back are borrowed until the step ends or, between steps, until the next step,
// restore or rollback. Calls that fail change nothing; kith_last_error says why.
#ifndef KITH_ENTITY_H
#define KITH_ENTITY_H

#include <kith/sim.h>

KITH_BEGIN_C

#define KITH_MAX_ENTITIES 10000000

// Spawns an entity of the class registered as `name`. `state` is a map, or null; each field in it
// replaces the default whole, and is copied. Fields that no behavior declares are kept. Returns
// none if the name is unknown or the state is not valid.
kith_entity kith_spawn(kith_sim *sim, const char *name, kith_value state);

// As kith_spawn, under an ID of the caller's. Refuses one that is alive or retired.
kith_entity kith_spawn_with_id(kith_sim *sim, const char *name, const char *id, kith_value state);

// Runs the entity's `destroy` and `release` hooks and retires its ID. Returns false, which is no
// error, if it was gone already.
bool kith_despawn(kith_sim *sim, kith_entity entity);

// Whether the handle refers to a live entity. True from its spawn until its last `release` hook has
// run.
bool kith_alive(const kith_sim *sim, kith_entity entity);

// How many entities are alive, not counting globals.
int kith_entity_count(const kith_sim *sim);

// An entity's ID, by value.
typedef struct kith_id {
    char text[KITH_ID_SIZE];
} kith_id;

// The entity's ID; empty if it is gone.
kith_id kith_entity_id(const kith_sim *sim, kith_entity entity);

// The registry key that the entity was spawned under; null if it is gone.
const char *kith_entity_name(const kith_sim *sim, kith_entity entity);

// The live entity with this ID, or none.
kith_entity kith_find(kith_sim *sim, const char *id);

// Reads any field, declared or not, in the form that a save gives it. Fails if there is none.
kith_status kith_get(kith_sim *sim, kith_entity entity, const char *field, kith_value *value);

// Writes any field, with the checks of a spawn. Misuse in a hook, as kith_edit is.
kith_status kith_set(kith_sim *sim, kith_entity entity, const char *field, kith_value value);

// The entity's tags, in order and borrowed; empty if it is gone.
kith_str_list kith_tags(const kith_sim *sim, kith_entity entity);

// Whether the entity is alive and has this tag.
bool kith_has_tag(const kith_sim *sim, kith_entity entity, const char *tag);

// Adds a copy of `tag` after the others, unless it is there. Fails if the entity is gone.
kith_status kith_add_tag(kith_sim *sim, kith_entity entity, const char *tag);

// Removes a tag, if it is there. Fails if the entity is gone.
kith_status kith_remove_tag(kith_sim *sim, kith_entity entity, const char *tag);

// Whether the entity is alive and enabled. A disabled one gets no update, batch or event.
bool kith_enabled(const kith_sim *sim, kith_entity entity);

// Enables or disables the entity. A real change runs the `enable` or `disable` hook of each
// behavior, in order. Fails if the entity is gone.
kith_status kith_set_enabled(kith_sim *sim, kith_entity entity, bool enabled);

// Adds a behavior after the others, and runs its `state_ready`, `create` and, if the entity has
// started, `start`. Values that the entity already holds override the behavior's defaults. The
// composition is checked at once; during a step or a hook, the change itself waits for clean-up,
// and asking again for a change that is waiting does nothing.
kith_status kith_attach(kith_sim *sim, kith_entity entity, const kith_behavior *behavior);

// As kith_attach, with initial state, which overrides what the entity holds. `values[i]` points at
// the behavior's field i in its C form, or is null; it is checked and copied at once. KITH_ATTACH
// is the typed form.
kith_status kith_attach_with(kith_sim *sim, kith_entity entity, const kith_behavior *behavior,
                             const void *const *values);

// Runs the `destroy` and `release` hooks of `behavior`, or of the subclass that the entity has, and
// removes it. Its fields stay, undeclared. Checked and timed as kith_attach is.
kith_status kith_detach(kith_sim *sim, kith_entity entity, const kith_behavior *behavior);

// As kith_detach, but drops the fields that no other behavior of the entity declares.
kith_status kith_detach_and_drop(kith_sim *sim, kith_entity entity, const kith_behavior *behavior);

// Whether the entity will have `behavior`, or a subclass, once the changes that wait have been
// made.
bool kith_will_have(const kith_sim *sim, kith_entity entity, const kith_behavior *behavior);

// The entity's behavior number `index`, in order; null past the last.
const kith_behavior *kith_behavior_at(const kith_sim *sim, kith_entity entity, int index);

// For a class's own `update` hook: runs the `update` hooks of the behaviors of `entity`, which may
// be its own or one that it drives. They run at most once in a step, however often this is called.
void kith_update_behaviors(kith_sim *sim, kith_entity entity);

KITH_END_C

#endif
