#include <kith/host.h>
#include <kith/query.h>

#include <stdio.h>

// Fields are read by their names, so this goes on working while --watch reloads the rules.
static kith_entity find_own_ball(kith_host *host)
{
    kith_sim *sim = kith_host_sim(host);
    kith_entity balls[16];
    int count = kith_find_all(sim, &(kith_query){.name = "Player"}, balls, 16);
    kith_value seat;
    for (int i = 0; i < count && i < 16; i++)
        if (kith_get(sim, balls[i], "seat", &seat) == KITH_OK &&
            kith_value_number(&seat, 0) == kith_host_player(host))
            return balls[i];
    return KITH_NONE;
}

static void draw(void *user, kith_host *host)
{
    (void)user;
    kith_sim *sim = kith_host_sim(host);
    kith_app *app = kith_host_app(host);
    kith_entity player = find_own_ball(host);
    kith_value coins = kith_value_integer(0);
    if (player) kith_get(sim, player, "coins", &coins);
    char score[32];
    snprintf(score, sizeof score, "Coins: %.0f", kith_value_number(&coins, 0));
    kith_draw_text(kith_app_canvas(app), score, (kith_vec2){24, 20},
                   (kith_text_style){.size = 36, .color = 0xffffffff, .shadow = 0x000000ff});

    kith_camera camera = kith_default_camera();
    camera.position = (kith_vec3){0, 9, 10};
    camera.rotation = kith_look_at(camera.position, (kith_vec3){0, 0, 0}, (kith_vec3){0, 1, 0});
    kith_app_set_camera(app, &camera);
}

int main(int argc, char **argv)
{
    kith_host_def def = kith_default_host_def();
    def.name = "meadow";
    def.level = "level.yaml";
    def.set_up = kith_game_set_up;
    def.library = "libgame";
    def.draw = draw;
    return kith_main(argc, argv, &def);
}
