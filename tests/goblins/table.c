#include "table.h"

static void start_server(table *test)
{
    kith_error error = {0};
    test->game = open_world(&(world_def){.folder = test->folder.text,
                                         .host = &test->seats[0].keys.public_key,
                                         .seed = 1},
                            &error);
    if (!test->game) fail_msg("%s", error.message);
}

void open_table(table *test, const char *objects)
{
    static int opened;
    char name[32], text[2048];
    snprintf(name, sizeof name, "table%d", ++opened);
    *test = (table){.folder = temporary_path(name), .now = 1};
    if (objects) {
        snprintf(text, sizeof text, "{\"version\": 1, \"size\": 400, \"objects\": [%s]}", objects);
        write_temporary_text(path_in(name, "zone.json").text, text);
    }
    for (int i = 0; i < COUNT_OF(test->seats); i++)
        assert_int_equal(kith_make_key_pair(&test->seats[i].keys, NULL), KITH_OK);
    start_server(test);
}

void close_table(table *test)
{
    assert_true(close_world(test->game));
    while (test->seat_count) close_session(test->seats[--test->seat_count].mind.link);
}

void reopen_table(table *test)
{
    close_table(test);
    start_server(test);
}

seat *sit_down(table *test, kith_vec3 place)
{
    seat *player = &test->seats[test->seat_count++];
    kith_error error;
    *player = (seat){.keys = player->keys};
    player->mind.link = open_session(&(session_def){"Tester", player->keys,
                                                    .port = kith_server_port(test->game->server),
                                                    .server_key = test->game->key},
                                     &error);
    assert_non_null(player->mind.link);
    PlayerView self;
    while (!own_player(player->mind.link, &self)) {
        assert_false(has_parted(player->mind.link));
        run_table(test, 1);
    }
    player->entity =
        kith_find(test->game->sim,
                  kith_client_server_id(player->mind.link->client, Player_entity(self)).text);
    Player_set_position(player_at(test, player), place);
    run_table(test, 2);
    return player;
}

void run_table(table *test, int ticks)
{
    for (; ticks > 0; ticks--) {
        test->now += 1.0 / TICKS_PER_SECOND;
        for (seat *each = test->seats; each < test->seats + test->seat_count; each++) {
            if (each->thinks) each->input = think(&each->mind);
            kith_client_input(each->mind.link->client, &each->input);
        }
        tick_world(test->game, test->now);
        for (int i = 0; i < test->seat_count; i++)
            update_session(test->seats[i].mind.link, test->now);
    }
}

Player player_at(const table *test, const seat *player)
{
    Player self;
    assert_true(Player_edit(test->game->sim, player->entity, &self));
    return self;
}

Goblin goblin_of(const table *test, kith_entity entity)
{
    Goblin self;
    assert_true(Goblin_edit(test->game->sim, entity, &self));
    return self;
}

int count_class(kith_sim *sim, const kith_class *entity_class)
{
    const kith_query query = {.entity_class = entity_class};
    int count = 0;
    for (kith_entity each = kith_first(sim, &query); each; each = kith_next(sim, &query, each))
        count++;
    return count;
}
