#include "host/view.h"

#include "app/app.h"
#include "app/controls/bindings.h"
#include "core/base/text.h"
#include "core/os/files.h"
#include "core/os/process.h"
#include "core/reflect/value_reader.h"
#include "host/arguments.h"
#include "host/quick_save.h"
#include "host/reload.h"
#include "scene/graph/scene.h"

#include <kith/arcade.h>
#include <kith/mesh_source.h>
#if WITH_PHYSICS
#include <kith/physics.h>
#endif

#include <stdio.h>

// A replay that has ended stays on screen, to be scrubbed.
static kith_status advance(void *user, kith_app *app)
{
    kith_host *host = user;
    if (host->driver.steps_left(host->driver.user) == 0) {
        kith_app_set_paused(app, true);
        return KITH_OK;
    }
    if (!kith_host_take_input(host)) return KITH_OK;
    // After a scrub, the recorded input wins over the game's own.
    kith_history_feed(app, false);
    kith_status status = kith_host_tick(host);
    if (status == KITH_OK || !host->options.watch) return status;
    // The author can mend the code, and go on from here.
    kith_host_notice(host, kith_last_printed_error());
    kith_app_set_paused(app, true);
    host->stalled = true;
    return KITH_OK;
}

static void note_change(void *user, kith_app *app)
{
    if (kith_host_note_change(user) != KITH_OK) kith_app_set_paused(app, true);
}

static bool may_close(void *user, kith_app *app)
{
    (void)app;
    return kith_host_may_leave(user);
}

bool kith_host_rewind(kith_host *host, int steps)
{
    if (!kith_host_may_edit(host)) return false;
    host->rewound = true;
    bool went = false;
    for (int i = 0; host->has_window && i < steps; i++) went |= kith_app_rewind(host->app);
    return went;
}

// The list in the level, or in the file that the level names. It lasts as long as both do.
static kith_status find_bindings(kith_sim *sim, const kith_level *level, kith_value *bindings)
{
    const kith_value *given = level ? kith_optional(&level->document, "bindings") : NULL;
    *bindings = given ? *given : (kith_value){.kind = KITH_VALUE_LIST};
    if (!given || given->kind != KITH_VALUE_STRING) return KITH_OK;
    const char *path;
    KITH_TRY(kith_resolve_asset(kith_sim_arena(sim), level->asset_root, level->folder,
                                given->as.string, given->origin, &path, kith_sim_report(sim)));
    return kith_read_bindings_file(kith_sim_arena(sim), path, bindings, kith_sim_report(sim));
}

// A game keeps the bindings of the level that it starts in. With no app they are only checked.
static kith_status bind_controls(const kith_host *host, kith_sim *sim, kith_app *app)
{
    kith_report *report = kith_sim_report(sim);
    const kith_level *level = kith_current_level(sim);
    kith_level *first = NULL;
    if (level && !kith_streq(level->file, kith_scene_of(sim)->visits.items[0].file) &&
        !(first = kith_level_read(host->options.level, host->options.assets, NULL, report)))
        return report->last_error.code;
    kith_value bindings;
    kith_status status =
        host->arcade ? kith_read_bindings_file(kith_sim_arena(sim), host->arcade, &bindings, report)
                     : find_bindings(sim, first ? first : level, &bindings);
    // A 2D scene's file need have none.
    if (status == KITH_OK && !(host->arcade && bindings.kind == KITH_VALUE_MAP))
        status = app ? kith_app_bind(app, &bindings) : kith_check_bindings(sim, &bindings, report);
    kith_level_destroy(first);
    return status;
}

kith_status kith_check_start_controls(const kith_host *host, kith_sim *sim)
{
    return bind_controls(host, sim, NULL);
}

void kith_check_controls(kith_sim *sim)
{
    kith_value bindings;
    if (find_bindings(sim, kith_current_level(sim), &bindings) == KITH_OK)
        kith_check_bindings(sim, &bindings, kith_sim_report(sim));
}

bool kith_check_image(const char *path, kith_report *report)
{
    kith_picture picture = {0};
    kith_report reading = {0};
    const char *problem = kith_read_picture(NULL, path, &picture, &reading);
    if (problem)
        kith_report_error(report, KITH_ERROR_DAMAGED, &(kith_origin){.file = path}, "%s", problem);
    kith_picture_free(NULL, &picture);
    return !problem;
}

void kith_watch_view(kith_host *host, kith_watch *watch)
{
    for (; host->app && host->images_watched < host->app->canvas.images.count;
         host->images_watched++) {
        const char *path = host->app->canvas.images.items[host->images_watched].path;
        if (path) kith_watch_file(watch, path);
    }
}

void kith_move_view(kith_host *host, kith_sim *sim, kith_carry_fn *carry, void *user)
{
    if (!host->app) return;
    kith_app_replace_sim(host->app, sim, carry, user);
    if (host->has_window) bind_controls(host, sim, host->app);
    if (host->stalled) kith_app_set_paused(host->app, false);
    host->stalled = false;
}

static kith_renderer choose_renderer(const kith_host *host)
{
    if (host->options.raytrace) return KITH_RENDERER_RAYTRACE;
    const kith_level *level = kith_current_level(host->sim);
    bool flat = host->arcade || (level && kith_optional(&level->document, "arcade") &&
                                 kith_scene_of(host->sim)->nodes.count == 0);
    return flat ? KITH_RENDERER_NONE : KITH_RENDERER_RASTER;
}

static void warn_if_unbound(kith_host *host)
{
    if (kith_action_at(host->sim, 0) && host->app->devices.bindings.count == 0 &&
        !host->def.input && host->options.net.dice == KITH_NOT_GIVEN)
        kith_warn(&host->report, KITH_ERROR_MISSING,
                  &(kith_origin){.file = host->arcade ? host->arcade : host->options.level},
                  "it has no \"bindings\", so no key or gamepad drives its actions");
}

kith_status kith_open_view(kith_host *host)
{
    kith_run_options *options = &host->options;
    if (options->headless && !options->screenshot) return KITH_OK;
    kith_app_def def = kith_default_app_def();
    def.sim = host->sim;
    def.title = host->def.title ? host->def.title : kith_sim_name(host->sim);
    def.width = options->width;
    def.height = options->height;
    def.offscreen = options->headless;
    def.renderer = choose_renderer(host);
    def.free_camera = host->def.free_camera;
    def.advance = advance;
    def.on_change = note_change;
    def.may_close = may_close;
    def.user = host;
    host->app = kith_app_create(&def, NULL);
    if (!host->app) return KITH_ERROR_IO;
    host->has_window = kith_app_has_window(host->app);
    kith_app_set_inspecting(host->app, options->inspect);
    if (options->fullscreen) kith_app_set_fullscreen(host->app, true);
    if (options->headless) return KITH_OK;

    KITH_TRY(bind_controls(host, host->sim, host->app));
    if (host->has_window && !options->replay) warn_if_unbound(host);
    if (!host->has_window && !options->screenshot && !options->record && !options->replay)
        options->screenshot = host->def.picture;
    if (!host->has_window && !options->screenshot) kith_close_view(host);
    return KITH_OK;
}

void kith_close_view(kith_host *host)
{
    kith_app_destroy(host->app);
    host->app = NULL;
}

static void take_key(kith_host *host, const char *name)
{
    if (host->def.key && host->def.key(host->def.user, host, name)) return;
    if (kith_streq(name, "Escape") && kith_host_may_leave(host)) kith_host_quit(host);
    if (kith_streq(name, "F2")) host->options.colliders = !host->options.colliders;
    if (kith_streq(name, "F5")) kith_quick_save(host);
    if (kith_streq(name, "F9") && kith_quick_load(host)) note_change(host, host->app);
    if (kith_streq(name, "F11"))
        kith_app_set_fullscreen(host->app, !kith_app_fullscreen(host->app));
}

static void draw_notice(kith_host *host)
{
    bool shown = host->has_window && kith_seconds_now() < host->notice_until;
    host->app->inspector.notice = shown ? host->notice : NULL;
    if (!shown || kith_app_inspecting(host->app)) return;
    kith_canvas *canvas = kith_app_canvas(host->app);
    kith_canvas_reset(canvas);
    kith_vec2 room = kith_canvas_size(canvas);
    kith_text_style style = {.size = 20, .color = 0xffffffff, .align = KITH_ALIGN_CENTER};
    float width = kith_measure_text(canvas, host->notice, style).x;
    if (width > room.x - 48) style.size *= kith_clamp((room.x - 48) / width, 0.4F, 1);
    kith_vec2 size = kith_measure_text(canvas, host->notice, style);
    kith_vec2 at = {room.x / 2, room.y * 0.78F};
    kith_fill_rect(canvas, (kith_rect){at.x - size.x / 2 - 14, at.y - 8, size.x + 28, size.y + 16},
                   8, 0x10141ce0);
    kith_draw_text(canvas, host->notice, at, style);
}

#if WITH_PHYSICS
static void draw_collider_line(void *app, kith_vec3 from, kith_vec3 to, kith_color color)
{
    kith_app_draw_line(app, from, to, kith_color_to_rgba(color));
}
#endif

static kith_status draw_frame(kith_host *host)
{
    // A game may pass between 2D and 3D levels.
    kith_renderer renderer = choose_renderer(host);
    bool lacking = renderer == KITH_RENDERER_RASTER && !host->app->raster;
    host->app->renderer = lacking ? KITH_RENDERER_RAYTRACE : renderer;
    kith_app_draw_arcade(host->app, kith_Layer_world, kith_Layer_debug);
#if WITH_PHYSICS
    kith_trace_colliders(host->sim, host->options.colliders, draw_collider_line, host->app);
    if (host->options.colliders) kith_trace_contacts(host->sim, draw_collider_line, host->app);
#endif
    if (host->def.draw) host->def.draw(host->def.user, host);
    draw_notice(host);
    return kith_app_end_frame(host->app);
}

// A player who started the game from a desktop sees no standard error.
static kith_status show_last_words(kith_host *host)
{
    host->app->quitting = false;
    while (kith_seconds_now() < host->notice_until && kith_app_begin_frame(host->app, 0) &&
           !kith_app_pressed(host->app, "Escape"))
        KITH_TRY(draw_frame(host));
    return KITH_OK;
}

kith_status kith_run_window(kith_host *host)
{
    kith_app *app = host->app;
    app->forbids_edits = host->driver.forbids_edits;
    app->def.correction_seconds = host->driver.correction_seconds;
    while (kith_host_goes_on(host) && kith_app_begin_frame(app, KITH_REAL_TIME)) {
        for (int i = 0; i < app->devices.press_count; i++)
            take_key(host, kith_name_button(app->devices.presses[i]).text);
        KITH_TRY(draw_frame(host));
        kith_poll_watch(host, kith_seconds_now());
    }
    if (host->last_words) KITH_TRY(show_last_words(host));
    return app->step_status;
}

// The second frame lets the inspector show the first one's counters.
kith_status kith_take_screenshot(kith_host *host)
{
    kith_app *app = host->app;
    KITH_TRY(kith_wait_for_meshes(host->sim));
    app->forbids_edits = NULL;
    kith_app_set_paused(app, true);
    for (int i = kith_app_inspecting(app) ? 2 : 1; i > 0; i--) {
        kith_app_begin_frame(app, 0);
        KITH_TRY(draw_frame(host));
    }
    KITH_TRY(kith_app_screenshot(app, host->options.screenshot));
    if (host->options.screenshot == host->def.picture) printf("wrote %s\n", host->def.picture);
    return KITH_OK;
}
