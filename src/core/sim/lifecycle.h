// Running the hooks of an entity's life, in their order and under their guards. The caller of each
// function that takes a location has called kith_enter_hooks.
#ifndef KITH_CORE_SIM_LIFECYCLE_H
#define KITH_CORE_SIM_LIFECYCLE_H

#include "core/sim/sim.h"

#define KITH_HOOK(name) offsetof(kith_hooks, name)

// Runs a KITH_HOOK of parts `first` to `end` - 1, and stops if the entity is despawned meanwhile.
void kith_run_part_hooks(kith_sim *sim, kith_location location, size_t hook, int first, int end);

// The same over all parts. kith_run_frozen_hooks lets them change nothing.
void kith_run_hooks(kith_sim *sim, kith_location location, size_t hook);
void kith_run_frozen_hooks(kith_sim *sim, kith_location location, size_t hook);

// Runs `state_ready` of parts `first` to `end` - 1, activating each one's computations.
// `setter_guard` is what the setters may do when they are given the stored values.
void kith_run_state_ready(kith_sim *sim, kith_location location, int first, int end,
                          kith_guard setter_guard);

// Runs `create` of the parts from `first` on.
void kith_run_create(kith_sim *sim, kith_location location, int first);

// Runs `release` of parts `first` to `end` - 1, and empties their private pointers.
void kith_release_parts(kith_sim *sim, kith_location location, int first, int end);

// Before and after the live store is replaced. The second also calls the plug-ins.
void kith_release_all(kith_sim *sim);
void kith_finish_replacing_store(kith_sim *sim, bool rolled_back);

#endif
