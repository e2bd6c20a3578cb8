#include "cli/viewer.h"

#include "app/controls/bindings.h"
#include "cli/arguments.h"
#include "core/base/text.h"
#include "core/os/files.h"
#include "core/reflect/value_reader.h"
#include "scene/graph/level.h"
#include "scene/graph/scene.h"

#include <kith/arcade.h>
#include <kith/controls.h>
#include <kith/mesh_source.h>
#if WITH_PHYSICS
#include <kith/physics.h>
#endif

typedef struct viewer {
    runner *run;
    uint64_t steps_left;
    bool colliders;
} viewer;

// A replay that has ended stays on screen, to be scrubbed.
static kith_status advance(void *user, kith_app *app)
{
    viewer *self = user;
    if (self->steps_left == 0) return KITH_OK;
    if (runner_steps_left(self->run) == 0) {
        kith_app_set_paused(app, true);
        if (self->steps_left != STEPS_NOT_GIVEN) self->steps_left = 0;
        return KITH_OK;
    }
    if (self->steps_left != STEPS_NOT_GIVEN) self->steps_left--;
    return runner_step(self->run);
}

static void note_change(void *user, kith_app *app)
{
    if (runner_note_change(((viewer *)user)->run) != KITH_OK) kith_app_set_paused(app, true);
}

static kith_app *open_app(kith_sim *sim, const viewer_options *options, viewer *self)
{
    const kith_level *level = kith_current_level(sim);
    kith_app_def def = kith_default_app_def();
    parse_size(options->size, &def.width, &def.height);
    def.sim = sim;
    def.title = kith_sim_name(sim);
    def.offscreen = !self;
    def.free_camera = true;
    def.advance = advance;
    def.on_change = note_change;
    def.user = self;
    if (kith_streq(options->renderer, "raytrace"))
        def.renderer = KITH_RENDERER_RAYTRACE;
    else if (level && kith_optional(&level->document, "arcade") && level->model.node_count == 0)
        def.renderer = KITH_RENDERER_NONE;
    kith_app *app = kith_app_create(&def, NULL);
    if (app) kith_app_set_inspecting(app, options->inspect);
    return app;
}

// The list in the level, or in the file that the level names.
static kith_status find_bindings(kith_sim *sim, kith_value *bindings)
{
    const kith_level *level = kith_current_level(sim);
    const kith_value *given = level ? kith_optional(&level->document, "bindings") : NULL;
    *bindings = given ? *given : (kith_value){.kind = KITH_VALUE_LIST};
    if (!given || given->kind != KITH_VALUE_STRING) return KITH_OK;
    const char *path;
    KITH_TRY(kith_resolve_asset(kith_sim_arena(sim), level->asset_root, level->folder,
                                given->as.string, given->origin, &path, kith_sim_report(sim)));
    return kith_read_bindings_file(kith_sim_arena(sim), path, bindings, kith_sim_report(sim));
}

static kith_status bind_controls(kith_app *app, kith_sim *sim)
{
    kith_value bindings;
    KITH_TRY(find_bindings(sim, &bindings));
    return kith_app_bind(app, &bindings);
}

void check_controls(kith_sim *sim)
{
    kith_value bindings;
    if (find_bindings(sim, &bindings) == KITH_OK)
        kith_check_bindings(sim, &bindings, kith_sim_report(sim));
}

#if WITH_PHYSICS
static void draw_collider_line(void *app, kith_vec3 from, kith_vec3 to, kith_color color)
{
    kith_app_draw_line(app, from, to, kith_color_to_rgba(color));
}
#endif

static kith_status end_frame(kith_app *app, bool colliders)
{
    kith_app_draw_arcade(app, kith_Layer_world, kith_Layer_debug);
#if WITH_PHYSICS
    kith_trace_colliders(kith_app_sim(app), colliders, draw_collider_line, app);
#else
    (void)colliders;
#endif
    return kith_app_end_frame(app);
}

// The second frame lets the inspector show the first one's counters.
static kith_status write_last_state(kith_app *app, const char *path, bool colliders)
{
    KITH_TRY(kith_wait_for_meshes(kith_app_sim(app)));
    kith_app_set_paused(app, true);
    for (int i = kith_app_inspecting(app) ? 2 : 1; i > 0; i--) {
        kith_app_begin_frame(app, 0);
        KITH_TRY(end_frame(app, colliders));
    }
    return kith_app_screenshot(app, path);
}

kith_status show_run(runner *run, const viewer_options *options, uint64_t steps,
                     const volatile sig_atomic_t *stop, bool *shown)
{
    viewer self = {run, steps, options->colliders};
    kith_app *app = open_app(run->sim, options, &self);
    if (!app) return KITH_ERROR_IO;
    kith_status status = bind_controls(app, run->sim);
    *shown = kith_app_has_window(app);
    while (*shown && status == KITH_OK && !*stop && self.steps_left > 0 &&
           kith_app_begin_frame(app, KITH_REAL_TIME)) {
        self.colliders ^= kith_app_pressed(app, "F2");
        if (kith_app_pressed(app, "Escape")) kith_app_quit(app);
        status = end_frame(app, self.colliders);
    }
    if (status == KITH_OK) status = kith_app_last_error(app)->code;
    if (status == KITH_OK && *shown && options->screenshot)
        status = write_last_state(app, options->screenshot, self.colliders);
    kith_app_destroy(app);
    return status;
}

kith_status take_screenshot(kith_sim *sim, const viewer_options *options)
{
    kith_app *app = open_app(sim, options, NULL);
    kith_status status =
        app ? write_last_state(app, options->screenshot, options->colliders) : KITH_ERROR_IO;
    kith_app_destroy(app);
    return status;
}
