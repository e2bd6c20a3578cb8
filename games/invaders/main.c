// Invaders: the window and the sound, and a player for when there is no window.
#include "invaders.h"

#include <kith/audio.h>
#include <kith/controls.h>
#include <kith/replay.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: invaders [--record FILE | --replay FILE]\n\n"
    "Either option runs with no window: the first plays a game by itself, and\n"
    "the second checks a recording. With no display it writes invaders.png.\n";

static const kith_tone tones[] = {
    [Cue_shoot] = {0.12F, 1200, 400, 0, 0.7F},   [Cue_pop] = {0.2F, 700, 120, 0.6F, 0.5F},
    [Cue_crumble] = {0.06F, 900, 300, 1, 0},     [Cue_boom] = {1, 400, 25, 1, 0},
    [Cue_bonus] = {0.5F, 500, 1800, 0.1F, 0.6F}, [Cue_march] = {0.11F, 90, 70, 0, 0.8F},
    [Cue_power] = {0.6F, 400, 1300, 0, 0.2F},
};

typedef struct speaker {
    kith_audio *audio;
    kith_sound sounds[Cue_power + 1];
    int beats;
} speaker;

static void print_problem(void *user, const kith_error *problem)
{
    (void)user;
    fprintf(stderr, "%s\n", problem->message);
}

static void play_cue(void *user, const kith_event *event)
{
    speaker *self = user;
    Cue which = cue_data(event)->which;
    kith_playing playing = kith_default_playing();
    playing.volume = which == Cue_shoot || which == Cue_crumble ? 0.3F : 0.7F;
    if (which == Cue_march) playing.pitch = 1.3F - 0.1F * (float)(self->beats++ % 4);
    kith_play_sound(self->audio, self->sounds[which], "effects", &playing);
}

static bool set_up(kith_sim *sim)
{
    if (kith_register_schema(kith_sim_registry(sim), &invaders_schema, NULL) != KITH_OK ||
        kith_add_arcade_file(sim, ASSETS "/invaders.yaml", NULL) != KITH_OK ||
        !Game_spawn(sim, (GameInit){0}))
        return false;
    for (int i = 0; i < 60; i++) {
        float x = 800 * kith_random_float(sim);
        float y = 600 * kith_random_float(sim);
        launch(sim, "star", NULL, (kith_vec2){x, y}, (kith_vec2){0, (float)(4 + i % 5 * 6)});
    }
    return kith_arcade_populate(sim, NULL) == KITH_OK;
}

// Dodges the bomb that is about to land, and otherwise keeps under the last invader.
static kith_status step_alone(kith_sim *sim)
{
    kith_entity found[64];
    float x = centre_of(sim, kith_arcade_first(sim, "ship")).x;
    int count = kith_arcade_find_all(sim, "invader", found, 64);
    float wish = count > 0 && count <= 64 ? centre_of(sim, found[count - 1]).x - x : 0;
    count = kith_arcade_find_all(sim, "bomb", found, 64);
    for (int i = 0; i < count; i++) {
        kith_vec2 bomb = centre_of(sim, found[i]);
        if (bomb.y > 430 && fabsf(bomb.x - x) < 45) wish = bomb.x < x ? 99 : -99;
    }
    kith_set_action(sim, 0, "steer", fabsf(wish) < 25 ? 0 : copysignf(1, wish));
    kith_set_action(sim, 0, "fire", kith_step_count(sim) % 600 != 0);
    return kith_step(sim);
}

static bool record(kith_sim *sim, const char *path)
{
    kith_recorder_def def = kith_default_recorder_def();
    def.hash_interval = 60;
    def.key_frame_interval = 0;
    kith_recorder *recorder = kith_recorder_create(sim, path, &def);
    DirectorView game;
    bool good = recorder != NULL;
    while (good && find_director(sim, &game) && Director_phase(game) != Phase_over)
        good = step_alone(sim) == KITH_OK && kith_record_step(recorder) == KITH_OK;
    return kith_recorder_finish(recorder) == KITH_OK && good;
}

static bool replay(kith_sim *sim, const char *path)
{
    kith_replay *recording = kith_replay_open(sim, path);
    bool good = recording != NULL;
    while (good && kith_step_count(sim) < kith_replay_info_of(recording).last_step)
        good = kith_replay_step(recording, NULL) == KITH_OK;
    kith_replay_close(recording);
    return good;
}

static bool draw(kith_app *app)
{
    kith_app_draw_arcade(app, kith_Layer_world, kith_Layer_debug);
    return kith_app_end_frame(app) == KITH_OK;
}

static bool take_picture(kith_app *app)
{
    for (int i = 0; i < 700; i++)
        if (step_alone(kith_app_sim(app)) != KITH_OK) return false;
    return kith_app_begin_frame(app, 0) && draw(app) &&
           kith_app_screenshot(app, "invaders.png") == KITH_OK && puts("wrote invaders.png") >= 0;
}

static bool play(kith_app *app)
{
    kith_audio_def def = kith_default_audio_def();
    def.channels = (const char *const[]){"effects"};
    def.channel_count = 1;
    def.on_problem = print_problem;
    speaker sound = {.audio = kith_audio_create(&def, NULL)};
    for (int i = 0; i <= Cue_power; i++) sound.sounds[i] = kith_make_tone(sound.audio, tones[i]);
    kith_subscription hearing =
        kith_subscribe_effect(kith_app_sim(app), &cue_type, play_cue, &sound);
    bool good = kith_app_bind_file(app, ASSETS "/invaders.yaml") == KITH_OK;
    while (good && kith_app_begin_frame(app, KITH_REAL_TIME) && !kith_app_pressed(app, "Escape")) {
        if (kith_app_pressed(app, "P") || kith_app_pressed(app, "Pad start"))
            kith_app_set_paused(app, !kith_app_paused(app));
        good = draw(app);
    }
    kith_unsubscribe(kith_app_sim(app), hearing);
    kith_audio_destroy(sound.audio);
    return good && kith_app_last_error(app)->code == KITH_OK;
}

static bool show(kith_sim *sim)
{
    kith_app_def def = kith_default_app_def();
    def.sim = sim;
    def.title = "Invaders";
    def.width = 1000;
    def.height = 750;
    def.renderer = KITH_RENDERER_NONE;
    kith_app *app = kith_app_create(&def, NULL);
    bool good = app && (kith_app_has_window(app) ? play(app) : take_picture(app));
    kith_app_destroy(app);
    return good;
}

int main(int argc, char **argv)
{
    bool recording = argc == 3 && strcmp(argv[1], "--record") == 0;
    if (argc > 1 && !recording && !(argc == 3 && strcmp(argv[1], "--replay") == 0)) {
        bool asked = strcmp(argv[1], "--help") == 0;
        fputs(usage, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    kith_sim_def def = kith_default_sim_def();
    def.name = "invaders";
    def.on_problem = print_problem;
    kith_sim *sim = kith_sim_create(&def, NULL);
    bool good = sim && set_up(sim) &&
                (argc == 1   ? show(sim)
                 : recording ? record(sim, argv[2])
                             : replay(sim, argv[2]));
    DirectorView game;
    if (good && find_director(sim, &game))
        printf("seconds %d wave %d score %d ships %d\n", (int)(kith_step_count(sim) / 60),
               Director_wave(game), Director_score(game), Director_lives(game));
    kith_sim_destroy(sim);
    return !good;
}
