// An offscreen app over a few classes. Closing it checks that every block was freed.
#ifndef TESTS_APP_APP_RIG_H
#define TESTS_APP_APP_RIG_H

#include "scene/scene_rig.h"

#include <kith/controls.h>
#include <kith/mesh_source.h>

#include <stdatomic.h>

enum { WIDTH = 240, HEIGHT = 160 };

// The mesh loader's thread allocates too.
static atomic_long live_blocks;

static inline void *count_blocks(void *user, void *block, size_t size)
{
    (void)user;
    bool fresh = block == NULL;
    if (size == 0) {
        live_blocks -= !fresh;
        free(block);
        return NULL;
    }
    void *resized = realloc(block, size);
    live_blocks += resized && fresh;
    return resized;
}

static inline kith_sim *open_stage(void)
{
    kith_sim_def def = arena_def();
    def.allocator.resize = count_blocks;
    kith_sim *sim = open_scene_with(def);
    kith_value classes = parse(
        sim, "[{type: Red, behaviors: [Motion], mesh: {source: box, material: {color: [1, 0, 0]}},"
             "  actions: [{name: walk, type: analog}, {name: fire, type: digital}]},"
             " {type: Ring, behaviors: [], mesh: {source: torus, material: {color: [1, 0, 0]}}},"
             " {type: Floor, behaviors: [], mesh: {source: ground, params: {width: 20, height: 20},"
             "  material: {color: [0.5, 0.5, 0.5]}}}]");
    assert_int_equal(kith_register_definitions(kith_sim_registry(sim), &classes, NULL), KITH_OK);
    return sim;
}

static inline kith_app *open_app_on(kith_sim *sim, kith_renderer renderer, int width, int height)
{
    kith_app_def def = kith_default_app_def();
    def.sim = sim;
    def.width = width;
    def.height = height;
    def.offscreen = true;
    def.renderer = renderer;
    def.samples = 1;
    kith_app *app = kith_app_create(&def, NULL);
    assert_non_null(app);
    assert_int_equal(kith_app_renderer(app), renderer);
    return app;
}

static inline kith_app *open_app(kith_renderer renderer)
{
    return open_app_on(open_stage(), renderer, WIDTH, HEIGHT);
}

static inline void close_app(kith_app *app)
{
    kith_sim *sim = kith_app_sim(app);
    kith_app_destroy(app);
    close_rig(sim);
    assert_int_equal(live_blocks, 0);
}

static inline void draw(kith_app *app, double seconds)
{
    assert_done(kith_app_sim(app), kith_wait_for_meshes(kith_app_sim(app)));
    assert_true(kith_app_begin_frame(app, seconds));
    assert_ok(kith_app_last_error(app), kith_app_end_frame(app));
}

static inline kith_rgba pixel_at(kith_app *app, int x, int y)
{
    const kith_rgba *pixels = kith_app_pixels(app);
    assert_non_null(pixels);
    return pixels[y * (int)kith_app_size(app).x + x];
}

static inline bool is_red(kith_rgba color)
{
    return color >> 24 > 2 * (color >> 16 & 0xff) && color >> 24 > 3 * (color >> 8 & 0xff) / 2;
}

// Looks down -z from 10 away, at 10 pixels to a metre.
static inline void look_flat(kith_app *app)
{
    kith_camera camera = kith_default_camera();
    camera.position.z = 10;
    camera.projection = KITH_ORTHOGRAPHIC;
    camera.half_height = kith_app_size(app).y / 20;
    kith_app_set_camera(app, &camera);
}

#endif
