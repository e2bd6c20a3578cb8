// Warnings about what is allowed, but is seldom what its author meant.
#ifndef KITH_HOST_PITFALLS_H
#define KITH_HOST_PITFALLS_H

#include <kith/sim.h>

// A game's behavior that declares a field of its sibling Animator's, with another default.
void kith_warn_of_shared_fields(kith_sim *sim);

// Triggers that will fall out of the level, and handlers of them that nothing can reach. A game may
// mean either, so only `kith check` asks.
void kith_warn_of_idle_triggers(kith_sim *sim);

// 2D entities whose data, or whose handler of `collided`, needs a system that their scene lacks.
void kith_warn_of_missing_systems(kith_sim *sim);

#endif
