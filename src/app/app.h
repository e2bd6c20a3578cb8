// The inside of an app.
#ifndef KITH_APP_APP_H
#define KITH_APP_APP_H

#include "app/controls/devices.h"
#include "app/editor/inspector.h"
#include "app/history.h"
#include "app/raster/raster.h"
#include "scene/meshes/mesh_cache.h"

#include <kith/clock.h>

#include <SDL.h>

typedef struct kith_world_line {
    kith_vec3 from, to;
    kith_rgba color;
} kith_world_line;

// A sprite's path, the folder of the scene that drew it, and the image that they stand for.
typedef struct kith_named_image {
    const char *path, *folder;
    kith_image image;
} kith_named_image;

// How a 2D entity stood after the latest step. Each vector is x, y and degrees.
typedef struct kith_arcade_lag {
    kith_entity entity;
    kith_vec3 place;
    kith_vec3 stride; // how far that step moved it, apart from its velocity
    kith_vec3 lag;    // to where it is shown as that step begins, after a correction
} kith_arcade_lag;

struct kith_app {
    kith_app_def def;
    kith_allocator allocator;
    kith_arena *arena;
    kith_report report;

    SDL_Window *window; // hidden, or null, if the app is offscreen
    SDL_GLContext context;
    Uint32 subsystems;
    bool has_window;
    kith_renderer renderer;
    kith_raster *raster; // null without OpenGL
    int width, height;
    kith_canvas canvas;
    kith_picture picture;
    bool drawn, picture_current;
    int drawn_width, drawn_height;

    kith_clock clock;
    uint64_t frame_began;
    float frame_seconds;
    bool paused, quitting;
    kith_status step_status; // of the last step that failed

    kith_render_scene render_scene;
    kith_mesh_cache meshes; // those of kith_app_mesh
    KITH_ARRAY(const kith_mesh *) lasting_meshes;
    kith_atmosphere atmosphere;
    kith_camera camera;
    bool has_camera;
    float orbit_distance; // of the free camera; zero until it has been moved
    KITH_ARRAY(kith_lamp) lamps;
    KITH_ARRAY(kith_world_line) lines;
    KITH_ARRAY(kith_named_image) sprites;
    KITH_ARRAY(kith_entity) draw_order;
    KITH_ARRAY(kith_arcade_lag) arcade_lags; // by slot
    int background_first, background_end; // the canvas's vertices that may yet give way to meshes
    kith_draw_counters counters;

    kith_devices devices;
    const char *forbids_edits; // why nothing may pause or change the game, as in netplay; or null
    kith_history history;
    kith_inspector inspector;
};

// Starts the app's picture of its simulation's scene.
kith_status kith_attach_scene(kith_app *app);

// Goes over to the simulation that a reload has made, between frames. The bindings are cleared, and
// the history moves as kith_history_move says. The old simulation may then be destroyed.
void kith_app_replace_sim(kith_app *app, kith_sim *sim, kith_carry_fn *carry, void *user);

// Opens the window, or what stands in for it, and the renderer, falling back as it must.
kith_status kith_open_display(kith_app *app);
void kith_close_display(kith_app *app);

// Several apps may be open, and each has its own context.
void kith_claim_context(const kith_app *app);
void kith_show_frame(kith_app *app);

void kith_move_free_camera(kith_app *app);

// Takes the 2D background out of the frame if there are meshes behind it. True if it stays.
bool kith_settle_arcade_background(kith_app *app);

// Notes what a step has done to the 2D entities, if corrections are to glide.
void kith_follow_arcade(kith_app *app);

// From a 2D entity's place to where this frame shows it: x, y and degrees.
kith_vec3 kith_arcade_offset(const kith_app *app, kith_entity entity);

// The topmost 2D entity at a pixel, and the box that one covers. False if it is not one.
kith_entity kith_pick_arcade(kith_app *app, kith_vec2 pixel);
bool kith_outline_arcade(kith_app *app, kith_entity entity, kith_rgba color);

#endif
