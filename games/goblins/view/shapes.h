// The few flat-shaded shapes that every model in the game is made of.
#ifndef GOBLINS_SHAPES_H
#define GOBLINS_SHAPES_H

#include "common/basics.h"

#include <kith/app.h>
#include <kith/mesh.h>

// Each fills a cube of side 1 about the origin. A roof's ridge runs along x.
typedef enum shape { BOX, POST, CONE, BALL, GEM, ROOF, DISC, SHAPE_COUNT } shape;

typedef struct piece {
    shape form;
    kith_vec3 centre, size;
    uint32_t color;   // 0xRRGGBB
    float glow, tilt; // tilt is about z
} piece;

typedef struct painter {
    kith_app *app;
    kith_arena *arena;
    kith_mesh shapes[SHAPE_COUNT], meadow;
    float flash, opacity; // apply to all that is drawn
} painter;

// The meadow is a square of this side, whose pattern repeats.
#define MEADOW_SIDE 64.0F

void make_shapes(painter *brush);
kith_color linear_color(uint32_t color, float brightness);

// A number from 0 up to 1 that depends on nothing but its arguments.
float scatter(int a, int b);

kith_mat4 frame_at(kith_vec3 position, float yaw, float scale);

// A frame inside another, pitched about its x: a limb at its joint.
kith_mat4 joint(const kith_mat4 *frame, kith_vec3 offset, float pitch);

void draw_piece(painter *brush, const kith_mat4 *frame, piece part);

// `parts` ends with one that has no size.
void draw_pieces(painter *brush, const kith_mat4 *frame, const piece *parts);

#define PIECES(...) ((const piece[]){__VA_ARGS__, {0}})

#endif
