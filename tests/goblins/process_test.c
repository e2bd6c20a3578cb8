// The programs, and what is left when one is killed.
#include "support/process.h"
#include "table.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

// Hands all that the two players own from one to the other, by a death and a looting, for ever.
static void trade(table *test, int ready)
{
    seat *players[] = {sit_down(test, (kith_vec3){0}), sit_down(test, (kith_vec3){0})};
    kith_sim *sim = test->game->sim;
    give_item(player_at(test, players[0]), "coin", 100);
    // The second commit waits for the first, so the coins are stored however slow the disk is.
    run_table(test, 2 * TICKS_PER_SECOND + 1);
    if (write(ready, "", 1) != 1) _exit(1);
    for (int turn = 0;; turn ^= 1) {
        struck_emit(sim, players[turn]->entity, (struck_event){.damage = 500});
        run_table(test, 2);
        session *link = players[!turn]->mind.link;
        ask(link, &Interact_type,
            &(Interact){kith_first(link->replica, &(kith_query){.entity_class = &LootBag_class})});
        Player_set_respawn_in(player_at(test, players[turn]), 0);
        run_table(test, 27);
    }
}

TEST(after_a_kill_every_character_opens_and_no_item_is_duplicated)
{
    int rounds_with_all_coins = 0;
    for (int round = 0; round < 8; round++) {
        table test;
        int channel[2];
        open_table(&test, "");
        close_table(&test);
        assert_int_equal(pipe(channel), 0);
        kith_error error;
        const world_def def = {.folder = test.folder.text};
        pid_t child = fork();
        if (child == 0) {
            setenv("CMOCKA_TEST_ABORT", "1", 1); // so that a failure here ends this process
            test.game = open_world(&def, &error);
            trade(&test, channel[1]);
        }
        close(channel[1]);
        assert_int_equal(read(channel[0], &(char){0}, 1), 1);
        close(channel[0]);
        sleep_until(seconds_now() + 0.013 * (round + 1));
        kill(child, SIGKILL);
        int status;
        waitpid(child, &status, 0);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);

        test.game = open_world(&def, &error);
        assert_non_null(test.game);
        int coins = 0;
        for (int i = 0; i < 2; i++)
            coins += count_item(Player_inventory(player_at(&test, sit_down(&test, (kith_vec3){0}))),
                                "coin");
        // A bag on the ground is not saved.
        assert_true(coins == 100 || coins == 0);
        rounds_with_all_coins += coins == 100;
        close_table(&test);
    }
    assert_true(rounds_with_all_coins > 0);
}

TEST(the_server_makes_its_files_logs_and_saves_on_sigterm)
{
    static const char script[] = "\"$0\" --data \"$2\" --port 0 & server=$!; until [ -f "
                                 "\"$2/server.address\" ]; do sleep 0.1; done;"
                                 "\"$1\" play --data \"$2\" --name Ada --headless --width 320 "
                                 "--height 200 --screenshot \"$2/a.png\" --seconds 4 &&"
                                 "kill -TERM $server && wait $server || { kill $server; exit 1; }";
    test_path folder = temporary_path("served");
    ignore_leaks_of_programs();
    process_result result = RUN("sh", "-c", script, GOBLINS_SERVER, GOBLINS, folder.text);
    assert_exit(result, 0);
    assert_contains(result.out, "on 127.0.0.1 port");
    assert_contains(result.out, "Ada joined as pl_");
    assert_contains(result.out, "Ada left");
    assert_contains(result.out, "99th percentile");
    assert_exit(RUN("grep", "-q", "healing_herb", path_in(folder.text, "characters.db").text), 0);
}

TEST(the_server_program_links_no_graphics)
{
    process_result result = RUN("readelf", "-d", GOBLINS_SERVER);
    assert_contains(result.out, "libsodium");
    assert_null(strstr(result.out, "SDL"));
    assert_null(strstr(result.out, "epoxy"));
}

TEST(a_soak_keeps_every_bot)
{
    process_result result =
        RUN(GOBLINS, "soak", "--bots", "6", "--goblins", "40", "--seconds", "2", "--json");
    assert_exit(result, 0);
    assert_contains(result.out, "{\"connected\": 6, \"dropped\": 0, \"ticks\": ");
    assert_exit(RUN(GOBLINS, "soak", "--bots", "many"), 2);
}

TEST(a_soak_that_cannot_seat_its_bots_says_so)
{
    // Each bot needs a socket.
    process_result result = RUN(
        "sh", "-c", "ulimit -n 24 && exec \"$0\" soak --bots 40 --goblins 10 --seconds 1", GOBLINS);
    assert_exit(result, 1);
    assert_contains(result.err, " of the 40 bots were seated");
}

TEST(a_soak_of_three_zones_loses_nothing_when_one_is_killed)
{
    process_result result = RUN(GOBLINS, "soak", "--zones", "3", "--kill", "--bots", "30",
                                "--goblins", "10", "--size", "30", "--seconds", "3", "--json");
    assert_exit(result, 0);
    assert_contains(result.out, "{\"connected\": 30, \"dropped\": 0,");
    assert_contains(result.out, "\"items_lost\": 0, \"items_duplicated\": 0,");
    assert_contains(result.out, "\"zone_servers_killed\": 1,");
    assert_null(strstr(result.out, "\"rejoins\": 0,"));
    assert_exit(RUN(GOBLINS, "soak", "--kill"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_a_kill_every_character_opens_and_no_item_is_duplicated),
        cmocka_unit_test(the_server_makes_its_files_logs_and_saves_on_sigterm),
        cmocka_unit_test(the_server_program_links_no_graphics),
        cmocka_unit_test(a_soak_keeps_every_bot),
        cmocka_unit_test(a_soak_that_cannot_seat_its_bots_says_so),
        cmocka_unit_test(a_soak_of_three_zones_loses_nothing_when_one_is_killed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
