// The arena's graphics and sound, none of which is state.
#ifndef ARENA_GAME_H
#define ARENA_GAME_H

#include "rules.h"

#include <kith/audio.h>
#include <kith/controls.h>
#include <kith/host.h>

enum { MAX_SPARKS = 256, NOISE_COUNT = Noise_portal + 1 };

typedef struct spark {
    kith_vec3 position, velocity;
    kith_color color;
    float life;
} spark;

typedef struct game {
    kith_sim *sim;
    kith_app *app;
    kith_audio *audio;
    kith_sound sounds[NOISE_COUNT];
    const kith_mesh *cube, *ball;
    spark sparks[MAX_SPARKS];
    unsigned next_spark;
    kith_vec3 focus; // of the camera
    float time;
    bool rewinding;
    kith_entity hero; // that this window follows
} game;

void open_audio(game *self);
void subscribe_to_effects(game *self);
void draw_sparks(game *self);
void draw_looks(game *self);
void draw_hud(game *self);

// Plays the game, by setting the actions for the next step.
void steer(kith_sim *sim, kith_entity hero);

// Draws `mesh` scaled, turned and moved.
void draw_shape(game *self, const kith_mesh *mesh, kith_transform place, kith_look look);

#endif
