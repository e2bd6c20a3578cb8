// What the files that spawn entities share.
#ifndef KITH_CORE_SIM_SPAWN_H
#define KITH_CORE_SIM_SPAWN_H

#include "core/sim/sim.h"

// Makes `converter` read the IDs that no entity has had yet as none, and lists in `*waiting` the
// members of `state` that have such IDs.
kith_status kith_defer_links(kith_sim *sim, kith_links *links, const kith_composition *composition,
                             const kith_value *state, kith_converter *converter,
                             struct kith_link **waiting);

// Adds those members to the links, once their entity has been spawned.
void kith_keep_links(kith_links *links, struct kith_link *waiting, kith_entity entity);

// Writes a value at once, with `links` finding the entities that it names.
kith_status kith_write_linked(kith_sim *sim, const kith_links *links, kith_location location,
                              int column, const kith_value *value);

// Adds an entity without telling the scene or running a hook. `supplied` is by field, and `id` may
// be null.
kith_status kith_add_bare_entity(kith_sim *sim, kith_archetype *archetype, const char *id,
                                 const void *const *supplied, kith_entity *entity);

// Undoes that, apart from the ID.
void kith_remove_bare_entity(kith_sim *sim, kith_entity entity);

// An entity to add, from `state` if that is set, and otherwise from `values`, which may be null.
typedef struct kith_spawn_request {
    kith_archetype *archetype;
    const char *id;
    const void *const *values;
    const kith_value *state;
    kith_links *links; // these two go with `state`, and may be null
    kith_entity parent;
} kith_spawn_request;

// A spawn in three parts: adding the entity, then once the scene has been told, `state_ready`, and
// then `create`. The last two are for between kith_enter_hooks and kith_leave_hooks.
kith_status kith_add_requested_entity(kith_sim *sim, const kith_spawn_request *request,
                                      kith_entity *entity);
void kith_make_ready(kith_sim *sim, kith_entity entity);
void kith_create_entity(kith_sim *sim, kith_entity entity);

// All three at once, with none of the class's children.
kith_status kith_spawn_childless(kith_sim *sim, const kith_spawn_request *request,
                                 kith_entity *entity);

// For a class that has children. It spawns them all, or nothing.
kith_status kith_spawn_prefab(kith_sim *sim, const kith_spawn_request *request,
                              kith_entity *entity);

// Registers the class if need be.
kith_status kith_archetype_of_class(kith_sim *sim, const kith_class *entity_class,
                                    kith_archetype **archetype);

static inline kith_cached_class *kith_class_cache_line(kith_sim *sim,
                                                       const kith_class *entity_class)
{
    return &sim->class_cache[(uintptr_t)entity_class / 32 % KITH_CLASS_CACHE_SIZE];
}

#endif
