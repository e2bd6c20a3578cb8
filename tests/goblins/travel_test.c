// Portals: between the zones of one process, and between processes that NATS joins.
#include "server/realm.h"
#include "soak/ledger.h"
#include "soak/local_nats.h"
#include "table.h"

#include <signal.h>
#include <sqlite3.h>
#include <unistd.h>

enum { PATIENCE = 60 };

// A realm in this process, and its clients. Zones in other processes need it to keep real time.
typedef struct journey {
    realm *all;
    bot players[2];
    kith_key_pair keys[2];
    bool real_time;
    double now;
} journey;

static void run_step(journey *test, double since)
{
    assert_true(seconds_now() < since + PATIENCE);
    if (test->real_time) sleep_until(seconds_now() + 0.005);
    test->now = test->real_time ? seconds_now() : test->now + 1.0 / TICKS_PER_SECOND;
    tick_realm(test->all, test->now);
    for (bot *mind = test->players; mind < test->players + 2 && mind->link; mind++) {
        update_session(mind->link, test->now);
        Controls input = mind->travels ? think(mind) : (Controls){0};
        kith_client_input(mind->link->client, &input);
    }
}

#define RUN_UNTIL(test, condition)                                                                 \
    for (double since = seconds_now(); !(condition);) run_step(test, since)

static bool is_in(const session *link, const char *title)
{
    return link->route.seated && same(link->land->name, title);
}

static session *join(journey *test, int number, const char *title)
{
    const world *first = test->all->zones[0];
    kith_error error;
    close_session(test->players[number].link);
    session *link = open_session(&(session_def){.name = "Ada",
                                                .keys = test->keys[number],
                                                .port = kith_server_port(first->server),
                                                .server_key = first->key,
                                                .persistent = test->real_time},
                                 &error);
    assert_non_null(link);
    test->players[number] = (bot){.link = link};
    RUN_UNTIL(test, is_in(link, title));
    return link;
}

static void begin(journey *test, const char *folder, keeper *characters)
{
    kith_error error;
    test->all = open_realm(&(world_def){.folder = folder, .keeper = characters}, &error);
    if (!test->all) fail_msg("%s", error.message);
}

static void end(journey *test)
{
    assert_true(close_realm(test->all));
    for (int i = 0; i < 2; i++) close_session(test->players[i].link);
    memset(test->players, 0, sizeof test->players);
}

static Player player_on_server(const journey *test, int number)
{
    world *first = test->all->zones[0];
    Player self;
    const kith_player_info *info = find_guest(first, test->keys[number].public_key);
    assert_non_null(info);
    assert_true(Player_edit(first->sim, info->entity, &self));
    return self;
}

// Gives the first player a key, and stores 0.1's sample character under it.
static void store_sample(journey *test, const char *folder)
{
    char *script = read_whole_file(SOURCE_DIR "/tests/samples/format-1.characters.sql", NULL);
    char rekey[128];
    sqlite3 *database;
    kith_error error;
    for (int i = 0; i < 2; i++) assert_int_equal(kith_make_key_pair(&test->keys[i], NULL), KITH_OK);
    snprintf(rekey, sizeof rekey, "UPDATE characters SET key = '%s'",
             kith_format_key(test->keys[0].public_key).text);
    assert_true(make_folders(folder, &error));
    assert_int_equal(sqlite3_open(path_in(folder, "characters.db").text, &database), SQLITE_OK);
    assert_int_equal(sqlite3_exec(database, script, NULL, NULL, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_exec(database, rekey, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
    free(script);
}

static void check_sample(const session *link, kith_vec3 place)
{
    PlayerView self;
    assert_true(own_player(link, &self));
    assert_int_equal(Player_inventory(self).count, 1);
    assert_int_equal(count_item(Player_inventory(self), "coin"), 31);
    assert_int_equal(Player_skills(self).items[Skill_blades].level, 3);
    assert_string_equal(Player_quests(self).items[0].quest, "smoke_on_the_road");
    assert_int_equal(objective_progress(&Player_quests(self).items[0], 0), 1);
    assert_near(flat_distance(Player_position(self), place), 0, 0.3);
}

// 3.7 m in front of the fen's portal to the vale.
static const kith_vec3 sample_place = {1.5F, 0, -20.25F}, fen_arrival = {-5, 0, 54.3F};

static void approach_fen_portal(journey *test)
{
    Player_set_position(player_on_server(test, 0), (kith_vec3){-17.5F, 0, -3});
    test->players[0].travels = true;
}

static void arrive_in_fen(journey *test)
{
    session *link = test->players[0].link;
    RUN_UNTIL(test, !link->route.seated);
    test->players[0].travels = false;
    RUN_UNTIL(test, is_in(link, "Sedge Fen"));
    check_sample(link, fen_arrival);
    assert_int_equal(link->route.losses, 0);
    assert_int_equal(count_class(test->all->zones[0]->sim, &Player_class),
                     test->players[1].link != NULL);
}

TEST(one_process_serves_three_zones_and_a_character_stays_where_it_went)
{
    journey test = {.now = 1};
    test_path folder = temporary_path("local");
    store_sample(&test, folder.text);
    begin(&test, folder.text, NULL);
    assert_int_equal(test.all->count, 3);
    check_sample(join(&test, 0, "Hollin Vale"), sample_place);
    approach_fen_portal(&test);
    arrive_in_fen(&test);
    end(&test);

    begin(&test, folder.text, NULL);
    check_sample(join(&test, 0, "Sedge Fen"), fen_arrival);
    end(&test);
}

TEST(a_portal_to_a_zone_with_no_file_is_shut_and_says_so)
{
    journey test = {.now = 1};
    write_temporary_text("shut/zone.json",
                         "[{\"id\": \"gate\", \"prefab\": \"portal\", \"x\": 0, \"z\": -18, "
                         "\"yaw\": 0, \"scale\": 1, \"props\": {\"zone\": \"moon\"}}]");
    test_path folder = temporary_path("shut");
    store_sample(&test, folder.text);
    begin(&test, folder.text, NULL);
    assert_int_equal(test.all->count, 1);
    session *link = join(&test, 0, "The wilds");
    test.players[0].travels = true;
    RUN_UNTIL(&test, link->refusals);
    assert_contains(link->notice, "\"moon\" is not running");

    kith_error error;
    write_temporary_text("shut/zones/moon.json",
                         "{\"version\": 1, \"name\": \"Moon\", \"objects\": []}");
    assert_true(reload_zone(test.all->zones[0], &error));
    RUN_UNTIL(&test, is_in(link, "Moon"));
    end(&test);
}

static pid_t start_fen(const local_nats *nats)
{
    test_path folder = temporary_path("fen");
    pid_t child = fork_child();
    if (child != 0) return child;
    if (freopen("/dev/null", "w", stdout))
        execl(GOBLINS_SERVER, "goblins-server", "--cluster", nats->url, "--serve", "fen", "--data",
              folder.text, "--port", "0", (char *)NULL);
    _exit(1);
}

// While NATS is frozen the second player dies, and the first may not take what it dropped.
static void check_that_loot_waits_for_nats(journey *test, const local_nats *nats)
{
    world *vale = test->all->zones[0];
    session *link = test->players[0].link;
    kill(nats->processes[0], SIGSTOP);
    Player_set_position(player_on_server(test, 0), (kith_vec3){0, 0, -30});
    Player_set_position(player_on_server(test, 1), (kith_vec3){0, 0, -30});
    RUN_UNTIL(test, !Player_safe(player_on_server(test, 1)));
    struck_emit(vale->sim, Player_entity(player_on_server(test, 1)), (struck_event){.damage = 500});
    RUN_UNTIL(test, count_class(link->replica, &LootBag_class) == 1);
    ask(link, &Interact_type,
        &(Interact){kith_first(link->replica, &(kith_query){.entity_class = &LootBag_class})});
    RUN_UNTIL(test, link->refusals);
    assert_contains(link->notice, "until its owner has been saved");
}

TEST(an_imported_character_walks_into_another_process_once_nats_is_back)
{
    journey test = {.real_time = true};
    test_path folder = temporary_path("clustered");
    local_nats nats;
    kith_error error;
    store_sample(&test, folder.text);
    if (!start_nats(&nats, folder.text, 1, &error)) fail_msg("%s", error.message);
    pid_t fen = start_fen(&nats);
    const cluster_options options = {.url = nats.url, .lease_seconds = 1, .imports = true};
    begin(&test, folder.text, make_cluster_keeper(&options, folder.text));
    assert_int_equal(test.all->count, 1);
    session *link = join(&test, 0, "Hollin Vale");
    check_sample(link, sample_place);
    join(&test, 1, "Hollin Vale");

    check_that_loot_waits_for_nats(&test, &nats);
    approach_fen_portal(&test);
    RUN_UNTIL(&test, strstr(link->notice, "Travel has to wait"));
    kill(nats.processes[0], SIGCONT);
    arrive_in_fen(&test);
    RUN_UNTIL(&test, test.all->zones[0]->unsettled_count == 0);
    check_sample(join(&test, 0, "Sedge Fen"), fen_arrival);
    end(&test);
    kill_child(&fen);
    stop_nats(&nats);
}

TEST(the_soaks_ledger_tells_a_rollback_from_a_loss)
{
    const holdings early = {{5, 1}}, late = {{9, 0}}, forged = {{9, 3}};
    ledger account = {0};
    item_tally tally = {0};
    check_arrival(&account, &early, &tally);
    note_holdings(&account, &late);
    check_arrival(&account, &early, &tally);
    assert_true(tally.rolled_back == 5 && !tally.lost && !tally.duplicated);

    note_holdings(&account, &late);
    account.departed = true;
    check_arrival(&account, &early, &tally);
    assert_true(tally.lost == 4 && tally.duplicated == 1);
    check_arrival(&account, &forged, &tally);
    assert_true(tally.lost == 4 && tally.duplicated == 1 + 6);
    write_off(&account, &tally);
    assert_int_equal(tally.lost, 4 + 12);
    free(account.seen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_process_serves_three_zones_and_a_character_stays_where_it_went),
        cmocka_unit_test(a_portal_to_a_zone_with_no_file_is_shut_and_says_so),
        cmocka_unit_test(an_imported_character_walks_into_another_process_once_nats_is_back),
        cmocka_unit_test(the_soaks_ledger_tells_a_rollback_from_a_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
