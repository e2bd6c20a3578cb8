// What the server and its clients must agree on.
#ifndef GOBLINS_PROTOCOL_H
#define GOBLINS_PROTOCOL_H

#include "common/basics.h"

#include <kith/net.h>

enum { DEFAULT_PORT = 47810, LONGEST_NAME = 20, MAX_DOORS = 8 };

// The zone that players start in, whose file is zone.json.
#define FIRST_ZONE "vale"

kith_protocol goblins_protocol(kith_move_fn *move);

// A simulation with the game's classes under their wire types: the server's, or a replica.
kith_sim *make_simulation(uint64_t seed, kith_problem_fn *on_problem, void *user);

// From 1 to LONGEST_NAME ASCII letters, digits, hyphens and underscores.
bool is_valid_name(const char *name);

#endif
