// Spawning, for modules that know where in a file the request came from.
#ifndef KITH_CORE_SIM_SPAWN_H
#define KITH_CORE_SIM_SPAWN_H

#include "core/sim/sim.h"

// As kith_spawn_with_id, for a class that has been found. `id` may be null.
kith_status kith_spawn_entry(kith_sim *sim, const kith_entry *entry, const char *id,
                             const kith_value *state, kith_entity *entity);

// Warns, once for each place, of members of `undeclared` that look like misspellings.
void kith_warn_of_misspellings(kith_sim *sim, const kith_path *path,
                               const kith_archetype *archetype, const kith_value *undeclared);

// The same with any list of behaviors. The caller has checked that it may change the simulation.
kith_status kith_spawn_in_archetype(kith_sim *sim, kith_archetype *archetype, const char *id,
                                    const kith_value *state, kith_entity *entity);

// Registers the class if need be.
kith_status kith_archetype_of_class(kith_sim *sim, const kith_class *entity_class,
                                    kith_archetype **archetype);

static inline kith_cached_class *kith_class_cache_line(kith_sim *sim,
                                                       const kith_class *entity_class)
{
    return &sim->class_cache[(uintptr_t)entity_class / 32 % KITH_CLASS_CACHE_SIZE];
}

#endif
