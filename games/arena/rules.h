// What the arena's behaviors share.
#ifndef ARENA_RULES_H
#define ARENA_RULES_H

#include "arena.kith.h"

#include <kith/scene.h>

static inline kith_entity find_player(kith_sim *sim)
{
    return kith_first(sim, &(kith_query){.entity_class = &Player_class});
}

static inline int find_heroes(kith_sim *sim, kith_entity heroes[KITH_MAX_PLAYERS])
{
    int count =
        kith_find_all(sim, &(kith_query){.entity_class = &Player_class}, heroes, KITH_MAX_PLAYERS);
    return count < KITH_MAX_PLAYERS ? count : KITH_MAX_PLAYERS;
}

// None if that player has no hero.
kith_entity find_hero(kith_sim *sim, int seat);

// A system that spawns and despawns heroes as players join and leave.
void seat_players(void *user, kith_sim *sim);

// The direction from one point to another, along the ground.
static inline kith_vec3 level_way(kith_vec3 from, kith_vec3 to)
{
    return kith_vec3_normalize((kith_vec3){to.x - from.x, 0, to.z - from.z});
}

void fire_shot(kith_sim *sim, kith_vec3 from, kith_vec3 way, bool hostile);

// Hurts whatever can be hurt, through its shield if it has one.
void strike(kith_sim *sim, kith_entity target, int32_t amount);

#endif
