// What the parts of the game share.
#ifndef INVADERS_H
#define INVADERS_H

#include "invaders.kith.h"

#include <kith/arcade.h>

// Spawns a template at a place, with a velocity. With a `domain` it takes a number there, and is
// not spawned if none is free.
kith_entity launch(kith_sim *sim, const char *name, const char *domain, kith_vec2 place,
                   kith_vec2 velocity);

kith_vec2 centre_of(kith_sim *sim, kith_entity entity);

static inline bool find_director(kith_sim *sim, DirectorView *director)
{
    return Director_of(sim, kith_first(sim, &(kith_query){.behavior = &Director_behavior}),
                       director);
}

#endif
