// What one step of input does to a player. The server runs this, and a client predicts with it.
#ifndef GOBLINS_MOVEMENT_H
#define GOBLINS_MOVEMENT_H

#include "common/zone.h"

#define STEEPEST_PITCH 1.4F

// An attack that was let go in this step. Only the server acts on it.
typedef struct release {
    bool happened;
    float draw; // of a bow, from 0 to 1
} release;

// Writes only fields that are marked `predicted`.
release advance_player(const Figures *figures, const zone *land, Player self, const Controls *input,
                       float dt);

// How far through its windup, or its draw, the weapon is: from 0 to 1.
float windup_share(const Figures *figures, Weapon weapon, int stance_steps);

#endif
