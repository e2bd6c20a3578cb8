// Rigid bodies, on ODE. All of kith::physics; the `Body` behavior's functions are generated into
// <kith/physics.kith.h>.
#ifndef KITH_PHYSICS_H
#define KITH_PHYSICS_H

#include <kith/physics.kith.h>
#include <kith/scene.h>

KITH_BEGIN_C

// Registers `Body`, and simulates bodies and the level's colliders in the physics phase of each
// step. They rest in a level that does not say `physics`; with no level, gravity is 9.81 down y.
// Call it before entering a level. A second call does nothing.
kith_status kith_add_physics(kith_sim *sim);

typedef void kith_line_fn(void *user, kith_vec3 from, kith_vec3 to, kith_color color);

// Gives `line` the wireframe, in the world, of each collider whose entity has `debugCollider` in
// its state, or of every collider. It changes nothing.
void kith_trace_colliders(kith_sim *sim, bool every, kith_line_fn *line, void *user);

KITH_END_C

#endif
