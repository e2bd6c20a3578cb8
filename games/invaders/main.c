// Invaders: the sound, the banners, and an autopilot for when there is no window.
#include "invaders.h"

#include <kith/audio.h>
#include <kith/host.h>

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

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

static void play_cue(void *user, const kith_event *event)
{
    speaker *self = user;
    Cue which = cue_data(event)->which;
    kith_playing playing = kith_default_playing();
    playing.volume = which == Cue_shoot || which == Cue_crumble ? 0.3F : 0.7F;
    if (which == Cue_march) playing.pitch = 1.3F - 0.1F * (float)(self->beats++ % 4);
    kith_play_sound(self->audio, self->sounds[which], "effects", &playing);
}

static kith_status set_up(kith_sim *sim, kith_report *report)
{
    return kith_register_schema(kith_sim_registry(sim), &invaders_schema, report);
}

static kith_status populate(void *user, kith_sim *sim)
{
    (void)user;
    for (int i = 0; i < 60; i++) {
        float x = 800 * kith_random_float(sim);
        float y = 600 * kith_random_float(sim);
        launch(sim, "star", NULL, (kith_vec2){x, y}, (kith_vec2){0, (float)(4 + i % 5 * 6)});
    }
    return Game_spawn(sim, (GameInit){0}) ? KITH_OK : kith_last_error(sim)->code;
}

// Dodges the bomb that is about to land, and otherwise keeps under the last invader.
static void autopilot(kith_sim *sim)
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
}

static bool is_over(kith_sim *sim)
{
    DirectorView game;
    return find_director(sim, &game) && Director_phase(game) == Phase_over;
}

static void give_input(void *user, kith_host *host)
{
    (void)user;
    if (!kith_host_has_window(host)) autopilot(kith_host_sim(host));
}

static void play_to_the_end(void *user, kith_host *host)
{
    give_input(user, host);
    if (is_over(kith_host_sim(host))) kith_host_quit(host);
}

static bool take_key(void *user, kith_host *host, const char *name)
{
    (void)user;
    kith_app *app = kith_host_app(host);
    if (strcmp(name, "P") == 0 || strcmp(name, "Pad start") == 0)
        kith_app_set_paused(app, !kith_app_paused(app));
    return false;
}

// The host has drawn the scene. A banner needs the invaders dimmed behind it, to be read.
static void draw(void *user, kith_host *host)
{
    (void)user;
    kith_app *app = kith_host_app(host);
    kith_canvas *canvas = kith_app_canvas(app);
    bool over = is_over(kith_host_sim(host));
    bool paused = kith_app_paused(app) && kith_host_has_window(host) && !kith_app_inspecting(app);
    if (!over && !paused) return;
    kith_vec2 size = kith_canvas_size(canvas);
    kith_fill_rect(canvas, (kith_rect){0, 0, size.x, size.y}, 0, over ? 0x0b0d1ad8 : 0x0b0d1aa0);
    kith_app_draw_arcade(app, kith_Layer_ui, kith_Layer_ui);
    if (!paused) return;
    kith_canvas_set_resolution(canvas, 800, 600);
    kith_draw_text(canvas, "PAUSED", (kith_vec2){400, 370},
                   (kith_text_style){54, 0xe2e8f0ff, KITH_FONT_BOLD, .align = KITH_ALIGN_CENTER});
}

static void subscribe_to_cues(void *user, kith_host *host)
{
    if (kith_host_has_window(host))
        kith_subscribe_effect(kith_host_sim(host), &cue_type, play_cue, user);
}

static void begin(void *user, kith_host *host)
{
    speaker *self = user;
    if (!kith_host_has_window(host)) return;
    kith_audio_def def = kith_default_audio_def();
    def.channels = (const char *const[]){"effects"};
    def.channel_count = 1;
    def.on_problem = kith_print_problem;
    self->audio = kith_audio_create(&def, NULL);
    for (int i = 0; i <= Cue_power; i++) self->sounds[i] = kith_make_tone(self->audio, tones[i]);
    subscribe_to_cues(self, host);
}

static void end(void *user, kith_host *host)
{
    kith_sim *sim = kith_host_sim(host);
    DirectorView game;
    if (find_director(sim, &game))
        printf("seconds %d wave %d score %d ships %d\n", (int)(kith_step_count(sim) / 60),
               Director_wave(game), Director_score(game), Director_lives(game));
    kith_audio_destroy(((speaker *)user)->audio);
}

int main(int argc, char **argv)
{
    kith_host_def def = kith_default_host_def();
    def.name = "invaders";
    def.title = "Invaders";
    def.assets = "invaders-assets";
    def.arcade = "invaders.yaml";
    def.set_up = set_up;
    def.populate = populate;
    def.width = 1000;
    def.height = 750;
    def.steps = 700;
    def.picture = "invaders.png";
    def.begin = begin;
    def.reloaded = subscribe_to_cues;
    def.input = give_input;
    def.key = take_key;
    def.draw = draw;
    def.end = end;
    def.user = &(speaker){0};

    // With no other flag, these two open no window: one records a whole game that plays itself, and
    // the other checks a recording.
    bool records = argc == 3 && strcmp(argv[1], "--record") == 0;
    bool replays = argc == 3 && strcmp(argv[1], "--replay") == 0;
    if (!records && !replays) return kith_main(argc, argv, &def);
    if (records) {
        def.input = play_to_the_end;
        def.steps = INT_MAX;
    }
    return kith_main(4, (char *[]){argv[0], argv[1], argv[2], "--headless"}, &def);
}
