// Values made from typed data, for a spawn's state, kith_set or a template's overrides:
// kith_spawn(sim, "Shot", KITH_MAP(KITH_KEY("owner", kith_value_entity(sim, hero)))); Each is
// borrowed from the simulation, as a string is. Without memory, or for data that is not valid
// state, the error is reported and the result is NaN, which any function that takes the value then
// refuses.
#ifndef KITH_TYPED_VALUE_H
#define KITH_TYPED_VALUE_H

#include <kith/sim.h>

KITH_BEGIN_C

// Makes the map {x, y}.
kith_value kith_value_vec2(kith_sim *sim, kith_vec2 vector);

// Makes the map {x, y, z}.
kith_value kith_value_vec3(kith_sim *sim, kith_vec3 vector);

// Makes the map {x, y, z, w}.
kith_value kith_value_quat(kith_sim *sim, kith_quat rotation);

// Makes a reference to an entity. It is null for none, or for an entity that is gone.
kith_value kith_value_entity(kith_sim *sim, kith_entity entity);

// Makes a value of any type, such as a schema's record or enum:
// `kith_value_of(sim, &Loot_type, &loot)`.
kith_value kith_value_of(kith_sim *sim, const kith_type *type, const void *data);

KITH_END_C

#endif
