// The arena as a program. With no window it plays itself.
#include "game.h"

#include <kith/level.h>
#include <kith/pool.h>

#include <stdio.h>
#include <string.h>

static void follow_simulation(void *user, kith_host *host)
{
    game *self = user;
    self->sim = kith_host_sim(host);
    if (!self->app) return;
    kith_pool_prewarm(self->sim, "Shot", 16, kith_value_null());
    if (kith_host_has_window(host)) subscribe_to_effects(self);
}

static void begin(void *user, kith_host *host)
{
    game *self = user;
    self->app = kith_host_app(host);
    if (kith_host_has_window(host)) open_audio(self);
    follow_simulation(self, host);
    if (!self->app) return;
    const kith_standard_material white = {.color = {1, 1, 1}};
    self->cube = kith_app_mesh(self->app, &(kith_mesh_def){.source = "box", .standard = &white});
    self->ball = kith_app_mesh(
        self->app,
        &(kith_mesh_def){.source = "sphere",
                         .params = KITH_MAP(KITH_KEY("segments", kith_value_integer(12))),
                         .standard = &white});
    if (kith_app_inspecting(self->app)) kith_app_select(self->app, find_player(self->sim));
}

// A spectator watches the first player.
static void find_own_hero(game *self, const kith_host *host)
{
    self->hero = find_hero(self->sim, kith_host_player(host));
    if (!self->hero) self->hero = find_player(self->sim);
}

// While its button is down, the mouse aims at the place under it.
static void aim_with_mouse(game *self)
{
    kith_vec3 from = kith_world_position(self->sim, self->hero);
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

static void give_input(void *user, kith_host *host)
{
    game *self = user;
    find_own_hero(self, host);
    if (!kith_host_has_window(host)) {
        steer(self->sim, self->hero);
        return;
    }
    self->rewinding = kith_app_down(self->app, "R") || kith_app_down(self->app, "Pad leftshoulder");
    if (self->rewinding)
        kith_host_rewind(host, 2);
    else
        aim_with_mouse(self);
}

// Only a game that has ended restarts, so that a stray key press loses nothing.
static bool take_key(void *user, kith_host *host, const char *name)
{
    game *self = user;
    if (strcmp(name, "M") == 0)
        kith_audio_set_muted(self->audio, NULL, !kith_audio_muted(self->audio, NULL));
    PlayerView player;
    bool playing = Player_of(self->sim, find_player(self->sim), &player) && Player_hp(player) > 0 &&
                   !Player_escaped(player);
    if (!playing && (strcmp(name, "Return") == 0 || strcmp(name, "Pad start") == 0))
        kith_host_restart(host);
    return false;
}

static void draw(void *user, kith_host *host)
{
    game *self = user;
    find_own_hero(self, host);
    draw_looks(self);
    draw_sparks(self);
    draw_hud(self);
    self->time += kith_app_frame_seconds(self->app);
}

static void end(void *user, kith_host *host)
{
    game *self = user;
    printf("level %s\n", kith_level_name(kith_current_level(kith_host_sim(host))));
    kith_audio_destroy(self->audio);
}

int main(int argc, char **argv)
{
    game self = {0};
    kith_host_def def = kith_default_host_def();
    def.title = "Kith arena";
    def.assets = "arena-assets";
    def.level = "court.yaml";
    def.set_up = kith_game_set_up;
    def.steps = 150;
    def.picture = "arena.png";
    def.quick_save = "arena-quick.sav";
    def.begin = begin;
    def.reloaded = follow_simulation;
    def.input = give_input;
    def.key = take_key;
    def.draw = draw;
    def.end = end;
    def.user = &self;
    return kith_main(argc, argv, &def);
}
