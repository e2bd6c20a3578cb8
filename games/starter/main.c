#include "game.kith.h"

#include <kith/host.h>

#include <stdio.h>
#include <string.h>

// The entity that the player at this machine steers, or none.
static kith_entity find_own_player(kith_host *host)
{
    kith_sim *sim = kith_host_sim(host);
    kith_query steered = {.behavior = &Steered_behavior};
    SteeredView view;
    for (kith_entity at = kith_first(sim, &steered); at; at = kith_next(sim, &steered, at))
        if (Steered_of(sim, at, &view) && Steered_seat(view) == kith_host_player(host)) return at;
    return KITH_NONE;
}

static int count_coins(kith_host *host)
{
    PurseView purse;
    return Purse_of(kith_host_sim(host), find_own_player(host), &purse) ? Purse_coins(purse) : 0;
}

static void draw(void *user, kith_host *host)
{
    (void)user;
    kith_app *app = kith_host_app(host);
    char score[32];
    snprintf(score, sizeof score, "Coins: %d", count_coins(host));
    kith_draw_text(kith_app_canvas(app), score, (kith_vec2){24, 20},
                   (kith_text_style){.size = 36, .color = 0xffffffff, .shadow = 0x000000ff});

    kith_vec3 target = kith_app_drawn_position(app, find_own_player(host));
    kith_camera camera = kith_default_camera();
    camera.position = kith_vec3_add(target, (kith_vec3){0, 8.5F, 10});
    camera.rotation = kith_look_at(camera.position, target, (kith_vec3){0, 1, 0});
    kith_app_set_camera(app, &camera);
}

static void end(void *user, kith_host *host)
{
    (void)user;
    printf("coins %d\n", count_coins(host));
}

// This file is in the library too, so --watch reloads these callbacks along with the rules.
kith_host_def kith_game_host_def(void)
{
    kith_host_def def = kith_default_host_def();
    def.name = def.title = "meadow";
    def.level = "level.yaml";
    def.set_up = kith_game_set_up;
    def.library = "libgame";
    def.draw = draw;
    def.end = end;
    return def;
}

int main(int argc, char **argv)
{
    kith_host_def def = kith_game_host_def();
    // `play 10` is short for `play --headless --steps 10`.
    if (argc == 2 && argv[1][strspn(argv[1], "0123456789")] == '\0') {
        char headless[] = "--headless", steps[] = "--steps";
        char *longhand[] = {argv[0], headless, steps, argv[1]};
        return kith_main(4, longhand, &def);
    }
    return kith_main(argc, argv, &def);
}
