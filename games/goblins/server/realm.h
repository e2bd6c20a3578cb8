// The zones that one process serves, each with its own simulation and port.
#ifndef GOBLINS_REALM_H
#define GOBLINS_REALM_H

#include "server/world.h"

typedef struct realm {
    world_def def;
    world *zones[MAX_ZONES];
    int count;
    bool follows_portals;
    int editions; // the sum of its zones', when portals were last followed
} realm;

// Opens the zone that `def` describes. With a keeper in `def`, which the realm then owns, that is
// all; otherwise it goes on to each zone that portals lead to. `def`'s texts must last as long as
// the realm. Null on failure.
realm *open_realm(const world_def *def, kith_error *error);

// Saves every character. False if that failed.
bool close_realm(realm *all);

// False once another server has taken the zone.
bool tick_realm(realm *all, double now);

#endif
