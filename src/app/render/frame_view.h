// All that a render module needs beside the stage: the camera and the light.
#ifndef KITH_APP_RENDER_FRAME_VIEW_H
#define KITH_APP_RENDER_FRAME_VIEW_H

#include "app/render/render_scene.h"

enum { KITH_MAX_LAMPS = 32, KITH_MAX_GAME_LAMPS = 8 };

// Any light but the sun, as the shaders take it.
typedef struct kith_lamp {
    kith_vec3 position;
    float range;      // zero for none; negative for a directional light
    kith_color color; // as it falls one metre away
    float outer_cosine;
    kith_vec3 direction; // that its light travels
    float inner_cosine;
    float softness; // added to the square of the distance, so that what is near does not burn out
    float unused[3];
} kith_lamp;

typedef struct kith_view3d {
    kith_camera camera;
    int width, height;
    kith_atmosphere atmosphere; // its sun is the one to use
    kith_lamp lamps[KITH_MAX_LAMPS];
    int lamp_count;
} kith_view3d;

// Keeps the lamp if it is among the `most` that matter most to the camera.
void kith_view_add_lamp(kith_view3d *view, kith_lamp lamp, int most);

// Adds the level's exposure and lights, and the lights of posed models. If the level has any, they
// replace the atmosphere's sun. It warns once of lights that will not be seen.
void kith_view_add_scene_lights(kith_view3d *view, kith_render_scene *render_scene);

// A camera that sees all of `box`.
kith_camera kith_framing_camera(kith_box box, float aspect);

// The ray tracer, and the module that lays meshes flat on the canvas.
bool kith_trace_rays(kith_render_scene *render_scene, const kith_view3d *view, int samples,
                     int coarseness, kith_picture *picture);
void kith_draw_flat(kith_render_scene *render_scene, kith_canvas *canvas);

// Eases light above 0.8 towards 1, so that bright things keep their shape. The shaders do the same.
float kith_tone_map(float light);

// Between linear light and sRGB, both from 0 to 1.
float kith_srgb_from_linear(float light);
float kith_linear_from_srgb(float encoded);

// Tone-mapped and in sRGB, from 0 to 255.
float kith_encode_light(float light);

#endif
