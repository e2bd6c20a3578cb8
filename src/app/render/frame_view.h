// All that a render module needs beside the stage: the camera and the light.
#ifndef KITH_APP_RENDER_FRAME_VIEW_H
#define KITH_APP_RENDER_FRAME_VIEW_H

#include "app/render/render_scene.h"

enum { KITH_MAX_LAMPS = 8 };

// Any light but the sun.
typedef struct kith_lamp {
    kith_vec3 position;
    float range;      // zero for none; negative for a directional light
    kith_color color; // as it falls one metre away
    float outer_cosine;
    kith_vec3 direction; // that its light travels
    float inner_cosine;
} kith_lamp;

typedef struct kith_view3d {
    kith_camera camera;
    int width, height;
    kith_atmosphere atmosphere; // its sun is the one to use
    kith_lamp lamps[KITH_MAX_LAMPS];
    int lamp_count;
} kith_view3d;

// Keeps the lamp if it is among those that matter most to the camera.
void kith_view_add_lamp(kith_view3d *view, kith_lamp lamp);

// Adds the level's lights. If it has any, they replace the atmosphere's sun.
void kith_view_add_level_lights(kith_view3d *view, kith_sim *sim);

// A camera that sees all of `box`.
kith_camera kith_framing_camera(kith_box box, float aspect);

// The ray tracer, and the module that lays meshes flat on the canvas.
bool kith_trace_rays(kith_render_scene *render_scene, const kith_view3d *view, int samples,
                     int coarseness, kith_picture *picture);
void kith_draw_flat(kith_render_scene *render_scene, kith_canvas *canvas);

// From linear light to 0 to 255, as the shaders do it.
float kith_encode_light(float light);

#endif
