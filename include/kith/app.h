// A window, or a picture in memory, that shows a simulation and steps it in real time. It only
// reads the simulation, so a run has the same hash with an app and without. Part of kith::app.
//
//     while (kith_app_begin_frame(app, KITH_REAL_TIME)) {
//         ... set the camera and looks, draw on the canvas ...
//         kith_app_end_frame(app);
//     }
#ifndef KITH_APP_H
#define KITH_APP_H

#include <kith/camera.h>
#include <kith/canvas.h>

KITH_BEGIN_C

typedef struct kith_app kith_app;

// What draws the meshes. The canvas is always drawn over them.
typedef enum kith_renderer {
    KITH_RENDERER_NONE,
    KITH_RENDERER_RASTER,   // OpenGL 3.3; without that, a warning and the ray tracer
    KITH_RENDERER_RAYTRACE, // on the processor, with no OpenGL
    KITH_RENDERER_UI,       // meshes lie flat on the canvas: their x and y are pixels
} kith_renderer;

// Advances the simulation by one fixed step in the game's own way: from a replay, backwards, or
// with a server. Entities that it moves are interpolated. A failure ends the app's loop.
typedef kith_status kith_advance_fn(void *user, kith_app *app);

// The options of kith_app_create.
typedef struct kith_app_def {
    uint32_t abi;
    // Needs no scene, and may be null. It must outlive the app, and have one app at a time.
    kith_sim *sim;
    const char *title;
    int width, height;        // 1280 by 720
    bool offscreen;           // no window; with no display this is chosen, with a warning
    kith_renderer renderer;   // raster
    int samples;              // per pixel, against jagged edges; zero to suit the machine
    bool free_camera;         // the mouse orbits, pans and zooms; with a button held, WASDQE fly
    float teleport_distance;  // a move longer than this in one step is not interpolated; 2 metres
    kith_advance_fn *advance; // null for kith_step
    bool inspector;           // F1 opens and shuts it; true
    int history_steps;        // kept to scrub and rewind through, if memory allows; 600
    // Called once the inspector or kith_app_rewind has changed state between steps. May be null.
    void (*on_change)(void *user, kith_app *app);
    kith_problem_fn *on_problem; // receives errors and warnings; null for the simulation's
    void *user;                  // given to the functions above
    // Smooths the jumps that a rollback within a step causes: two thirds of a jump is gone after
    // this many seconds. Zero, the default, shows the jump at once.
    float correction_seconds;
    // Asked when the player closes the window, with `user`; false keeps it open. May be null.
    bool (*may_close)(void *user, kith_app *app);
} kith_app_def;

// Returns a def with every default. Start from it, and set what you need.
kith_app_def kith_default_app_def(void);

// Opens a window, or an offscreen picture. Use an app from the main thread. It calls
// kith_add_meshes if the simulation has a scene, and its memory comes from the simulation's
// allocator. Null on failure, with the reason in `report`, which also receives fallback warnings if
// there is no `on_problem`.
kith_app *kith_app_create(const kith_app_def *def, kith_report *report);

// Closes the window and frees the app, but not its simulation. Null is ignored.
void kith_app_destroy(kith_app *app);

// The error of the last call that failed. Its code is KITH_OK if none has.
const kith_error *kith_app_last_error(const kith_app *app);

// The simulation that the app shows, which may be null.
kith_sim *kith_app_sim(const kith_app *app);

// The canvas to draw on during a frame. The app owns it.
kith_canvas *kith_app_canvas(kith_app *app);

// The renderer in use, after any fallback.
kith_renderer kith_app_renderer(const kith_app *app);

// Whether there is a window. False offscreen, and if there was no display.
bool kith_app_has_window(const kith_app *app);

// The picture's size in pixels: the viewport to give the functions of <kith/camera.h>.
kith_vec2 kith_app_size(const kith_app *app);

// Resizes the window or the picture, between frames. Fails unless each side is from 1 to 8192.
kith_status kith_app_resize(kith_app *app, int width, int height);

// Enters or leaves fullscreen, at the desktop's resolution. With no window it does nothing.
void kith_app_set_fullscreen(kith_app *app, bool fullscreen);

// Whether the window fills its screen.
bool kith_app_fullscreen(const kith_app *app);

// As the `seconds` of kith_app_begin_frame: the time that has really passed since the last frame.
#define KITH_REAL_TIME (-1.0)

// Polls the window's events, adds `seconds` to the clock, runs the steps that are due, and clears
// the canvas. False once the window is closed, kith_app_quit is called, or a step fails.
bool kith_app_begin_frame(kith_app *app, double seconds);

// Draws the scene, then the canvas, and shows them. A window is paced to its display.
kith_status kith_app_end_frame(kith_app *app);

// Makes the next kith_app_begin_frame return false.
void kith_app_quit(kith_app *app);

// The length of this frame in seconds, whether or not the app is paused.
float kith_app_frame_seconds(const kith_app *app);

// How far this frame is between the last two steps, from 0 to 1.
float kith_app_fraction(const kith_app *app);

// Pauses or resumes. While paused, frames run no steps and show the latest state.
void kith_app_set_paused(kith_app *app, bool paused);

// Whether the app is paused.
bool kith_app_paused(const kith_app *app);

// Runs one step now, as a frame would, even while paused. Returns what the step does.
kith_status kith_app_step(kith_app *app);

// Goes back one step. False once the history is used up: it ends at a load or a change of level.
// Call it from `advance`, and the way back is drawn smoothly.
bool kith_app_rewind(kith_app *app);

// Opens or closes the editor. It stays closed with no simulation, or in a build without it.
void kith_app_set_inspecting(kith_app *app, bool open);

// Whether the editor is open.
bool kith_app_inspecting(const kith_app *app);

// Selects an entity in the editor, or none.
void kith_app_select(kith_app *app, kith_entity entity);

// The entity that is selected in the editor; none if there is none, or it is gone.
kith_entity kith_app_selected(const kith_app *app);

// Draws through a copy of `camera` from now on. Until one is set, and after null is, the camera is
// the level's, or else frames the whole scene.
void kith_app_set_camera(kith_app *app, const kith_camera *camera);

// The camera in use, whether it was set or chosen by the app.
kith_camera kith_app_camera(kith_app *app);

// Where the entity is drawn in this frame, between its last two steps: what a camera or a label
// should follow. The identity if it has no node.
kith_mat4 kith_app_drawn_matrix(kith_app *app, kith_entity entity);
kith_vec3 kith_app_drawn_position(kith_app *app, kith_entity entity);

// Skips interpolation of the entity's latest move. Spawns, long moves, level changes, restores and
// changes made outside a step are never interpolated.
void kith_app_snap(kith_app *app, kith_entity entity);

// The sky, the fog, and the light of a level that has none of its own.
typedef struct kith_atmosphere {
    kith_color sky, horizon, ground; // the background's gradient, which also lights the scene
    float ambient;                   // the strength of that ambient light; 1
    // The sun of a level that has no lights. Its light travels along the direction.
    kith_vec3 sun_direction;
    kith_color sun_color;
    float exposure;        // multiplies all light; 1
    float fog_distance;    // things this far away have faded into the horizon; zero for no fog
    float shadow_distance; // how far from the camera the sun casts shadows; 60, or zero for none
} kith_atmosphere;

// Returns the atmosphere that an app starts with: a clear day.
kith_atmosphere kith_default_atmosphere(void);

// Sets the sky, the fog and the default sun from now on. `atmosphere` is copied.
void kith_app_set_atmosphere(kith_app *app, const kith_atmosphere *atmosphere);

// How something is drawn. It is not state.
typedef struct kith_look {
    kith_color tint; // multiplies the material's colour
    kith_color glow; // is added to its light
    float opacity;   // below 1 it is blended and casts no shadow; at 0 it is hidden
    // Within the entity's own space.
    kith_transform transform;
    bool descendants; // covers the entity's descendants too, but for those with a look of their own
} kith_look;

// Returns a look that changes nothing, to start from.
kith_look kith_default_look(void);

// A primitive, or a named mesh of a file under the asset root, for the functions below. It lasts as
// long as the app. Null on failure.
const kith_mesh *kith_app_mesh(kith_app *app, const kith_mesh_def *def);

// Sets, for this frame, the look of the entity, of its model, and of the level's nodes that belong
// to it. Running out of memory fails the frame.
void kith_app_set_look(kith_app *app, kith_entity entity, const kith_look *look);

// Draws one more instance of a mesh in this frame. The mesh must last until the frame ends, and
// `look` may be null. Running out of memory fails the frame.
void kith_app_draw_mesh(kith_app *app, const kith_mesh *mesh, const kith_mat4 *world,
                        const kith_look *look);

// Adds to this frame a point light that fades to nothing at `range` metres. The eight that matter
// most are used. Running out of memory fails the frame.
void kith_app_draw_light(kith_app *app, kith_vec3 position, kith_color color, float range);

// Draws in this frame a thin line in the world, seen through everything: for colliders and other
// debugging. Running out of memory fails the frame.
void kith_app_draw_line(kith_app *app, kith_vec3 from, kith_vec3 to, kith_rgba color);

// Converts linear light to the opaque sRGB colour that the renderers show for it.
kith_rgba kith_color_to_rgba(kith_color color);

// Draws a node entity with `mesh` in place of its class's, and returns the renderer that will draw
// it. It is not state. The mesh must last until it is replaced (null takes it off) or the entity is
// gone. Returns KITH_RENDERER_NONE if the entity has no node.
kith_renderer kith_app_attach_mesh(kith_app *app, kith_entity entity, const kith_mesh *mesh);

// Draws the 2D entities of those layers (kith_Layer, both included) on the canvas, in their
// viewport. The first layer begins with the scene's background, unless meshes are drawn behind it.
void kith_app_draw_arcade(kith_app *app, int first_layer, int last_layer);

// What one frame drew.
typedef struct kith_draw_counters {
    int draw_calls;          // all that OpenGL was given, for shadows and the canvas too
    int transforms_uploaded; // zero while nothing changes
    int instances, culled;   // meshes in view, and outside it
    int64_t triangles;       // of those in view
    float seconds;           // that drawing took
} kith_draw_counters;

// Counts what the last frame drew.
kith_draw_counters kith_app_counters(const kith_app *app);

// The last frame, top row first, borrowed until the next. Null on failure, or before the first.
const kith_rgba *kith_app_pixels(kith_app *app);

// Writes the last frame as a PNG file. Fails before the first frame, or if the file cannot be
// written.
kith_status kith_app_screenshot(kith_app *app, const char *path);

KITH_END_C

#endif
