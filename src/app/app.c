// An app's life, and its frames.
#include "app/app.h"

#include <kith/mesh_source.h>

#include <math.h>

kith_app_def kith_default_app_def(void)
{
    return (kith_app_def){.abi = KITH_ABI,
                          .width = 1280,
                          .height = 720,
                          .renderer = KITH_RENDERER_RASTER,
                          .teleport_distance = 2,
                          .inspector = true,
                          .history_steps = 600};
}

static kith_status check_size(kith_report *report, int width, int height)
{
    if (width >= 1 && height >= 1 && width <= KITH_MAX_PICTURE_SIDE &&
        height <= KITH_MAX_PICTURE_SIDE)
        return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_LIMIT, NULL,
                     "a size of %d by %d: each side must be from 1 to %d", width, height,
                     KITH_MAX_PICTURE_SIDE);
}

static kith_status prepare(kith_app *app)
{
    kith_mesh_cache_begin(&app->meshes, &app->allocator);
    if (!kith_canvas_prepare(&app->canvas, &app->allocator, &app->report))
        return KITH_OUT_OF_MEMORY(&app->report);
    kith_canvas_begin(&app->canvas, app->width, app->height);
    KITH_TRY(kith_open_display(app));
    return kith_attach_scene(app);
}

kith_app *kith_app_create(const kith_app_def *def, kith_report *report)
{
    if (KITH_CHECK_DEF(report, def, app) != KITH_OK) return NULL;
    if (check_size(report, def->width, def->height) != KITH_OK) return NULL;
    kith_allocator allocator = def->sim ? *kith_sim_allocator(def->sim) : (kith_allocator){0};
    kith_arena *arena = kith_arena_create(&allocator);
    kith_app *app = arena ? KITH_NEW(arena, kith_app, 1) : NULL;
    if (!app) {
        kith_arena_destroy(arena);
        (void)KITH_OUT_OF_MEMORY(report);
        return NULL;
    }
    *app = (kith_app){.def = *def,
                      .allocator = allocator,
                      .arena = arena,
                      .renderer = def->renderer,
                      .width = def->width,
                      .height = def->height,
                      .atmosphere = kith_default_atmosphere(),
                      .clock = kith_make_clock(60),
                      .report = {def->on_problem, .user = def->user}};
    if (!def->on_problem && def->sim)
        app->report = (kith_report){kith_sim_report(def->sim)->on_problem,
                                    .user = kith_sim_report(def->sim)->user};
    bool borrowed = !app->report.on_problem && report;
    if (borrowed) app->report = (kith_report){report->on_problem, .user = report->user};
    kith_status status = prepare(app);
    if (borrowed) app->report.on_problem = NULL;
    if (status == KITH_OK) return app;
    if (report) {
        report->last_error = app->report.last_error;
        report->error_count++;
    }
    kith_app_destroy(app);
    return NULL;
}

void kith_app_destroy(kith_app *app)
{
    if (!app) return;
    const kith_allocator *allocator = &app->allocator;
    kith_claim_context(app);
    kith_inspector_free(app);
    kith_history_free(app);
    kith_devices_free(app);
    kith_render_scene_free(&app->render_scene);
    kith_close_display(app);
    kith_mesh_cache_end(&app->meshes);
    kith_canvas_release(&app->canvas);
    kith_picture_free(allocator, &app->picture);
    kith_free(allocator, (void *)app->lasting_meshes.items);
    kith_free(allocator, app->lamps.items);
    kith_free(allocator, app->lines.items);
    kith_free(allocator, app->sprites.items);
    kith_free(allocator, app->draw_order.items);
    kith_free(allocator, app->arcade_lags.items);
    kith_arena_destroy(app->arena);
}

kith_status kith_app_resize(kith_app *app, int width, int height)
{
    KITH_TRY(check_size(&app->report, width, height));
    app->width = width;
    app->height = height;
    if (app->has_window) SDL_SetWindowSize(app->window, width, height);
    return KITH_OK;
}

kith_status kith_app_step(kith_app *app)
{
    kith_sim *sim = app->def.sim;
    kith_claim_context(app);
    kith_render_scene_catch_up(&app->render_scene, false);
    kith_history_begin_step(app);
    kith_history_feed(app, kith_feed_actions(app));
    uint64_t timeline = sim ? kith_timeline(sim) : 0;
    kith_status status = app->def.advance ? app->def.advance(app->def.user, app)
                         : sim            ? kith_step(sim)
                                          : KITH_OK;
    kith_history_end_step(app);
    float steps = sim ? app->def.correction_seconds * (float)kith_step_rate(sim) : 0;
    app->render_scene.lag_kept = steps > 0 ? expf(-1 / steps) : 0;
    app->render_scene.corrected = steps > 0 && timeline != kith_timeline(sim);
    kith_render_scene_catch_up(&app->render_scene, true);
    kith_follow_arcade(app);
    if (status != KITH_OK) app->step_status = status;
    if (status != KITH_OK && sim) app->report.last_error = *kith_last_error(sim);
    return status;
}

bool kith_app_begin_frame(kith_app *app, double seconds)
{
    kith_sim *sim = app->def.sim;
    uint64_t now = SDL_GetPerformanceCounter();
    if (seconds < 0)
        seconds = app->frame_began
                      ? (double)(now - app->frame_began) / (double)SDL_GetPerformanceFrequency()
                      : 0;
    app->frame_began = now;
    app->frame_seconds = (float)fmin(seconds, 0.25);
    kith_claim_context(app);
    kith_take_events(app);
    if (app->def.free_camera) kith_move_free_camera(app);

    if (sim) app->clock.steps_per_second = kith_step_rate(sim);
    int steps = app->paused ? 0 : kith_clock_advance(&app->clock, seconds);
    for (; app->inspector.steps_wanted > 0; app->inspector.steps_wanted--)
        app->quitting |= kith_app_step(app) != KITH_OK;
    for (; steps > 0 && !app->quitting && !app->paused; steps--)
        app->quitting |= kith_app_step(app) != KITH_OK;
    if (sim) kith_attach_meshes(sim);
    app->render_scene.fraction = app->paused ? 1 : kith_clock_fraction(&app->clock);
    kith_canvas_begin(&app->canvas, app->width, app->height);
    return !app->quitting;
}

// Lines are cut at the near plane, and drawn on the canvas.
static void draw_lines(kith_app *app, const kith_camera *camera)
{
    kith_vec3 ahead =
        kith_quat_rotate(kith_quat_normalize(camera->rotation), (kith_vec3){0, 0, -1});
    for (int i = 0; i < app->lines.count; i++) {
        kith_world_line line = app->lines.items[i];
        float from = kith_vec3_dot(kith_vec3_subtract(line.from, camera->position), ahead) -
                     camera->near_plane;
        float to = kith_vec3_dot(kith_vec3_subtract(line.to, camera->position), ahead) -
                   camera->near_plane;
        if (from < 0 && to < 0) continue;
        if (from < 0 || to < 0)
            *(from < 0 ? &line.from : &line.to) = kith_mix(line.from, line.to, from / (from - to));
        kith_vec2 ends[2];
        if (kith_world_to_screen(camera, kith_app_size(app), line.from, &ends[0]) &&
            kith_world_to_screen(camera, kith_app_size(app), line.to, &ends[1]))
            kith_stroke_line(&app->canvas, ends[0], ends[1], 1.25F, line.color);
    }
    app->lines.count = 0;
}

static bool draw_on_processor(kith_app *app, const kith_view3d *view)
{
    kith_picture *picture = &app->picture;
    if (!kith_picture_resize(&app->allocator, picture, app->canvas.width, app->canvas.height))
        return false;
    for (int i = 0; !view && i < picture->width * picture->height; i++) picture->pixels[i] = 0xff;
    int samples = app->def.samples ? app->def.samples : 1;
    if (view &&
        !kith_trace_rays(&app->render_scene, view, samples, app->has_window ? 4 : 1, picture))
        return false;
    kith_canvas_paint(&app->canvas, picture);
    return true;
}

kith_status kith_app_end_frame(kith_app *app)
{
    uint64_t began = SDL_GetPerformanceCounter();
    kith_claim_context(app);
    kith_canvas_reset(&app->canvas);
    kith_inspector_update(app);
    kith_render_scene_prepare(&app->render_scene);
    kith_view3d view = {kith_app_camera(app), app->canvas.width, app->canvas.height,
                        app->atmosphere, .lamp_count = 0};
    for (int i = 0; i < app->lamps.count; i++)
        kith_view_add_lamp(&view, app->lamps.items[i], KITH_MAX_GAME_LAMPS);
    kith_view_add_scene_lights(&view, &app->render_scene);
    app->lamps.count = 0;
    if (app->renderer == KITH_RENDERER_UI) kith_draw_flat(&app->render_scene, &app->canvas);
    draw_lines(app, &view.camera);
    kith_inspector_draw(app);

    bool solid = app->renderer == KITH_RENDERER_RASTER || app->renderer == KITH_RENDERER_RAYTRACE;
    if (kith_settle_arcade_background(app)) solid = false;
    app->counters = (kith_draw_counters){0};
    app->drawn = app->raster ? kith_raster_draw(app->raster, &app->render_scene,
                                                solid ? &view : NULL, &app->canvas, &app->counters)
                             : draw_on_processor(app, solid ? &view : NULL);
    app->picture_current = !app->raster;
    app->drawn_width = view.width;
    app->drawn_height = view.height;
    bool whole = app->drawn && !app->render_scene.failed && !app->canvas.failed;
    if (app->drawn) kith_show_frame(app);
    kith_render_scene_end_frame(&app->render_scene);
    app->counters.seconds = (float)((double)(SDL_GetPerformanceCounter() - began) /
                                    (double)SDL_GetPerformanceFrequency());
    return whole ? KITH_OK : KITH_OUT_OF_MEMORY(&app->report);
}

const kith_rgba *kith_app_pixels(kith_app *app)
{
    if (!app->drawn) return NULL;
    if (!app->picture_current) {
        if (!kith_picture_resize(&app->allocator, &app->picture, app->drawn_width,
                                 app->drawn_height))
            return NULL;
        kith_claim_context(app);
        kith_raster_read(app->raster, &app->picture);
        app->picture_current = true;
    }
    return app->picture.pixels;
}

kith_status kith_app_screenshot(kith_app *app, const char *path)
{
    if (!app->drawn)
        return KITH_FAIL(&app->report, KITH_ERROR_MISUSE, NULL, "no frame has been drawn yet");
    if (!kith_app_pixels(app)) return KITH_OUT_OF_MEMORY(&app->report);
    return kith_picture_write(&app->allocator, &app->picture, path, &app->report);
}
