// usage: play [STEPS]    With STEPS it opens no window, runs that many and prints the coins.
#include "game.kith.h"

#include <kith/controls.h>
#include <kith/game.h>
#include <kith/level.h>
#include <kith/save.h>

#include <stdio.h>
#include <stdlib.h>

static void print_problem(void *user, const kith_error *problem)
{
    (void)user;
    fprintf(stderr, "%s\n", problem->message);
}

static int count_coins(kith_sim *sim)
{
    PurseView purse;
    kith_entity player = kith_first(sim, &(kith_query){.name = "Player"});
    return Purse_of(sim, player, &purse) ? Purse_coins(purse) : 0;
}

static bool run_steps(kith_sim *sim, long steps)
{
    for (long i = 0; i < steps; i++)
        if (kith_step(sim) != KITH_OK) return false;
    printf("coins %d\n", count_coins(sim));
    return true;
}

static bool run_window(kith_sim *sim, kith_report *report)
{
    kith_app_def def = kith_default_app_def();
    def.sim = sim;
    def.title = kith_sim_name(sim);
    kith_app *app = kith_app_create(&def, report);
    bool ready = app && kith_app_has_window(app) &&
                 kith_app_bind_file(app, ASSETS "/controls.yaml") == KITH_OK;

    kith_camera camera = kith_default_camera();
    camera.position = (kith_vec3){0, 9, 10};
    camera.rotation = kith_look_at(camera.position, (kith_vec3){0, 0, 0}, (kith_vec3){0, 1, 0});
    while (ready && kith_app_begin_frame(app, KITH_REAL_TIME)) {
        char score[32];
        snprintf(score, sizeof score, "Coins: %d", count_coins(sim));
        kith_draw_text(kith_app_canvas(app), score, (kith_vec2){24, 20},
                       (kith_text_style){.size = 36, .color = 0xffffffff, .shadow = 0x000000ff});
        kith_app_set_camera(app, &camera);
        kith_app_end_frame(app);
        if (kith_app_pressed(app, "F5")) kith_save_file(sim, "quick.sav");
        if (kith_app_pressed(app, "F9")) kith_load_file(sim, "quick.sav");
        if (kith_app_pressed(app, "Escape")) kith_app_quit(app);
    }
    bool played = ready && kith_app_last_error(app)->code == KITH_OK;
    kith_app_destroy(app);
    return played;
}

int main(int argc, char **argv)
{
    kith_report report = {.on_problem = print_problem};
    kith_sim_def def = kith_default_sim_def();
    def.name = "meadow";
    def.on_problem = print_problem;
    kith_sim *sim = kith_sim_create(&def, &report);

    kith_level *level = NULL;
    if (sim && kith_game_set_up(sim, &report) == KITH_OK)
        level = kith_level_read(ASSETS "/level.yaml", NULL, NULL, &report);
    bool good = level && kith_enter_level(sim, level, NULL) == KITH_OK;
    if (good)
        good = argc > 1 ? run_steps(sim, strtol(argv[1], NULL, 10)) : run_window(sim, &report);
    kith_sim_destroy(sim);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
