// The arena: sets the simulation up, and runs it in a window or without one.
#include "game.h"

#include <kith/level.h>
#include <kith/physics.h>
#include <kith/pool.h>
#include <kith/replay.h>
#include <kith/save.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: arena [--headless] [--steps N] [--screenshot PNG] [--inspect] [--record FILE]\n\n"
    "With --headless, or with no display, it plays itself for N steps (150).\n";

typedef struct options {
    bool headless, inspect;
    long steps;
    const char *screenshot, *record;
} options;

static void print_problem(void *user, const kith_error *problem)
{
    (void)user;
    fprintf(stderr, "%s\n", problem->message);
}

static kith_sim *start(void)
{
    kith_report report = {.on_problem = print_problem};
    kith_sim_def def = kith_default_sim_def();
    def.name = "court";
    def.on_problem = print_problem;
    kith_sim *sim = kith_sim_create(&def, &report);
    if (!sim) return NULL;
    kith_level *level = NULL;
    if (kith_add_physics(sim) == KITH_OK &&
        kith_register_schema(kith_sim_registry(sim), &arena_schema, &report) == KITH_OK)
        level = kith_level_read(ASSETS "/court.yaml", NULL, NULL, &report);
    if (level && kith_enter_level(sim, level, NULL) == KITH_OK) return sim;
    kith_sim_destroy(sim);
    return NULL;
}

// While its button is down, the mouse aims at the place under it.
static void aim_with_mouse(game *self)
{
    kith_vec3 from = kith_world_position(self->sim, find_player(self->sim));
    kith_camera camera = kith_app_camera(self->app);
    kith_ray ray =
        kith_screen_ray(&camera, kith_app_size(self->app), kith_app_mouse(self->app).position);
    kith_vec3 way = {0, 0, 0};
    if (kith_app_down(self->app, "Mouse left") && ray.direction.y < 0)
        way = level_way(
            from, kith_vec3_add(ray.origin, kith_vec3_scale(ray.direction, (from.y - ray.origin.y) /
                                                                               ray.direction.y)));
    kith_set_action(self->sim, 0, "point_x", way.x);
    kith_set_action(self->sim, 0, "point_z", way.z);
}

static kith_status advance(void *user, kith_app *app)
{
    game *self = user;
    self->rewinding = kith_app_down(app, "R") || kith_app_down(app, "Pad leftshoulder");
    if (self->rewinding) {
        kith_app_rewind(app);
        kith_app_rewind(app);
        return KITH_OK;
    }
    if (self->autopilot)
        steer(self->sim);
    else
        aim_with_mouse(self);
    return kith_step(self->sim);
}

static void tell(game *self, const char *notice)
{
    self->notice = notice;
    self->notice_until = self->time + 1.2F;
}

static kith_status draw_frame(game *self)
{
    static const char save[] = "arena-quick.sav";
    kith_app *app = self->app;
    if (kith_app_pressed(app, "Escape")) kith_app_quit(app);
    if (kith_app_pressed(app, "M"))
        kith_audio_set_muted(self->audio, NULL, !kith_audio_muted(self->audio, NULL));
    if (kith_app_pressed(app, "F5"))
        tell(self, kith_save_file(self->sim, save) == KITH_OK ? "Saved" : "Could not save");
    if (kith_app_pressed(app, "F9"))
        tell(self, kith_load_file(self->sim, save) == KITH_OK ? "Loaded" : "Could not load");
    draw_looks(self);
    draw_sparks(self);
    draw_hud(self);
    self->time += kith_app_frame_seconds(app);
    return kith_app_end_frame(app);
}

static bool open_app(game *self, const options *chosen)
{
    kith_app_def def = kith_default_app_def();
    def.sim = self->sim;
    def.title = "Kith arena";
    def.offscreen = chosen->headless;
    def.advance = advance;
    def.user = self;
    self->app = kith_app_create(&def, NULL);
    if (!self->app) return false;
    const kith_standard_material white = {.color = {1, 1, 1}};
    self->cube = kith_app_mesh(self->app, &(kith_mesh_def){.source = "box", .standard = &white});
    self->ball = kith_app_mesh(
        self->app,
        &(kith_mesh_def){.source = "sphere",
                         .params = KITH_MAP(KITH_KEY("segments", kith_value_integer(12))),
                         .standard = &white});
    self->autopilot = !kith_app_has_window(self->app);

    kith_audio_def sound = kith_default_audio_def();
    sound.channels = (const char *const[]){"effects"};
    sound.channel_count = !self->autopilot;
    sound.on_problem = print_problem;
    self->audio = kith_audio_create(&sound, NULL);
    begin_effects(self);
    kith_app_set_inspecting(self->app, chosen->inspect);
    kith_app_select(self->app, chosen->inspect ? find_player(self->sim) : KITH_NONE);
    return kith_pool_prewarm(self->sim, "Shot", 16, kith_value_null()) == KITH_OK &&
           kith_app_bind_file(self->app, ASSETS "/controls.yaml") == KITH_OK;
}

static bool play_alone(game *self, long steps, const char *record)
{
    kith_recorder *recorder = record ? kith_recorder_create(self->sim, record, NULL) : NULL;
    bool good = recorder || !record;
    for (long i = 0; good && i < steps; i++) {
        steer(self->sim);
        good =
            kith_step(self->sim) == KITH_OK && (!recorder || kith_record_step(recorder) == KITH_OK);
    }
    return kith_recorder_finish(recorder) == KITH_OK && good;
}

// The last few steps are drawn, for the sparks to fly.
static bool take_picture(game *self, const options *chosen)
{
    const char *path = chosen->screenshot ? chosen->screenshot : "arena.png";
    long drawn = chosen->steps >= 6 && !chosen->record ? 3 : 0;
    if (!play_alone(self, chosen->steps - 2 * drawn, chosen->record)) return false;
    memset(self->sparks, 0, sizeof self->sparks);
    bool good = kith_wait_for_meshes(self->sim) == KITH_OK;
    for (long i = 0; good && i <= drawn; i++)
        good =
            kith_app_begin_frame(self->app, i > 0 ? 2.001 / 60 : 0) && draw_frame(self) == KITH_OK;
    if (!good || kith_app_screenshot(self->app, path) != KITH_OK) return false;
    printf("wrote %s\n", path);
    return true;
}

static bool run(game *self, const options *chosen)
{
    if (chosen->headless && !chosen->screenshot)
        return play_alone(self, chosen->steps, chosen->record);
    if (!open_app(self, chosen)) return false;
    if (self->autopilot) return take_picture(self, chosen);
    while (kith_app_begin_frame(self->app, KITH_REAL_TIME))
        if (draw_frame(self) != KITH_OK) return false;
    return kith_app_last_error(self->app)->code == KITH_OK &&
           (!chosen->screenshot || kith_app_screenshot(self->app, chosen->screenshot) == KITH_OK);
}

static bool read_options(int argc, char **argv, options *chosen)
{
    for (int i = 1; i < argc; i++) {
        const char *value = i + 1 < argc ? argv[i + 1] : NULL;
        char *end = NULL;
        if (strcmp(argv[i], "--headless") == 0)
            chosen->headless = true;
        else if (strcmp(argv[i], "--inspect") == 0)
            chosen->inspect = true;
        else if (value && strcmp(argv[i], "--screenshot") == 0)
            chosen->screenshot = argv[++i];
        else if (value && strcmp(argv[i], "--record") == 0)
            chosen->record = argv[++i];
        else if (value && strcmp(argv[i], "--steps") == 0)
            chosen->steps = strtol(argv[++i], &end, 10);
        else
            return false;
        if (end && (*end || chosen->steps < 0)) return false;
    }
    return !chosen->record || chosen->headless;
}

int main(int argc, char **argv)
{
    options chosen = {.steps = 150};
    if (!read_options(argc, argv, &chosen)) {
        bool asked = strcmp(argv[1], "--help") == 0;
        fputs(usage, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    game self = {.sim = start()};
    bool good = self.sim && run(&self, &chosen);
    if (good)
        printf("level %s\nstep %" PRId64 " entities %d hash %016" PRIx64 "\n",
               kith_level_name(kith_current_level(self.sim)), kith_step_count(self.sim),
               kith_entity_count(self.sim), kith_hash(self.sim));
    kith_audio_destroy(self.audio);
    kith_app_destroy(self.app);
    kith_sim_destroy(self.sim);
    return !good;
}
