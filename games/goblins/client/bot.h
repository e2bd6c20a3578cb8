// A player that plays by itself, knowing only what any client is told.
#ifndef GOBLINS_BOT_H
#define GOBLINS_BOT_H

#include "client/session.h"

typedef struct bot {
    session *link;
    Weapon weapon;
    const char *quest; // to take and finish; null to roam, fight and loot
    bool travels;      // it heads for the nearest portal
    uint32_t seed;
    int steps, detour_steps;
    float course;
    kith_vec3 last_place;
} bot;

// One step's input. It also sends whatever requests are due.
Controls think(bot *mind);

#endif
