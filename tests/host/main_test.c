// kith_main, as a game calls it.
#include "host/host_rig.h"

#include "core/os/places.h"
#include "support/process.h"

static char calls[256];

static void note(const char *call)
{
    snprintf(calls + strlen(calls), sizeof calls - strlen(calls), "%s ", call);
}

static kith_status populate(void *user, kith_sim *sim)
{
    assert_string_equal(user, "begin");
    assert_ptr_equal(kith_sim_user(sim), user);
    note("populate");
    return kith_spawn(sim, "Thing", kith_value_null()) ? KITH_OK : KITH_ERROR_VALUE;
}

static void begin(void *user, kith_host *host)
{
    note(user);
    assert_null(kith_host_app(host));
    assert_contains(kith_host_asset(host, "/start.yaml"), "mes données/start.yaml");
    assert_null(kith_host_asset(host, "../outside.yaml"));
}

static void input(void *user, kith_host *host)
{
    (void)user;
    note("input");
    if (kith_step_count(kith_host_sim(host)) == 4) kith_host_quit(host);
}

static void end(void *user, kith_host *host)
{
    (void)user;
    char text[64];
    snprintf(text, sizeof text, "end:%d:%d", (int)kith_step_count(kith_host_sim(host)),
             kith_entity_count(kith_host_sim(host)));
    note(text);
}

static kith_host_def make_def(const test_path *assets)
{
    write_temporary_text("outside.yaml", "name: outside");
    write_temporary_text("mes données/start.yaml", "{name: a, place: [{entity: Thing}],"
                                                   " definitions: [{type: Thing, behaviors: []}]}");
    kith_host_def def = kith_default_host_def();
    def.assets = assets->text;
    def.level = "start.yaml";
    def.steps = 2;
    def.populate = populate;
    def.begin = begin;
    def.input = input;
    def.end = end;
    def.user = "begin";
    calls[0] = '\0';
    return def;
}

#define MAIN(def, ...)                                                                             \
    kith_main(KITH_COUNT_OF(((char *[]){"game", __VA_ARGS__})), (char *[]){"game", __VA_ARGS__},   \
              def)

TEST(the_callbacks_come_in_order_and_a_load_does_not_populate)
{
    test_path assets = temporary_path("mes données");
    test_path save = temporary_path("a.sav");
    kith_host_def def = make_def(&assets);
    assert_int_equal(MAIN(&def, "--headless", "--save", save.text), 0);
    assert_string_equal(calls, "populate begin input input end:2:2 ");
    def = make_def(&assets);
    assert_int_equal(MAIN(&def, "--headless", "--load", save.text, "--steps", "50"), 0);
    assert_string_equal(calls, "begin input input input end:4:2 ");
}

TEST(the_assets_may_be_a_file_that_names_them_and_their_absence_is_told)
{
    char line[2048];
    snprintf(line, sizeof line, "%s\r\n", temporary_path("mes données").text);
    test_path pointer = write_temporary_text("pointer", line);
    kith_host_def def = make_def(&pointer);
    assert_int_equal(MAIN(&def, "--headless"), 0);
    def.assets = "absent";
    assert_int_equal(MAIN(&def, "--headless"), 1);
    assert_contains(kith_last_printed_error(),
                    "tests/bin/absent: error: the game's assets are not");
    assert_int_equal(MAIN(&def, "--headless", "--stpes", "1"), 2);
    def.abi = 0;
    assert_int_equal(MAIN(&def, "--headless"), 1);
}

static void forbid(void *user, kith_host *host)
{
    (void)user;
    host->driver.forbids_edits = "not in netplay";
    play(host, 1);
    assert_int_equal(kith_host_restart(host), KITH_ERROR_UNSUPPORTED);
    assert_false(kith_host_rewind(host, 1));
    assert_string_equal(host->notice, "not in netplay");
}

TEST(a_driver_that_forbids_edits_refuses_a_restart_and_a_rewind)
{
    test_path assets = temporary_path("mes données");
    kith_host_def def = make_def(&assets);
    def.begin = forbid;
    assert_int_equal(MAIN(&def, "--headless"), 0);
    assert_string_equal(calls, "populate input end:2:2 ");
}

TEST(a_games_saves_go_in_its_own_folder_of_the_users_data)
{
    char path[KITH_PATH_SIZE];
    setenv("HOME", temporary_path("home").text, 1);
    setenv("XDG_DATA_HOME", "relative", 1);
    assert_int_equal(kith_user_data_path("meadow", "quick.sav", path, NULL), KITH_OK);
    assert_string_equal(path, temporary_path("home/.local/share/meadow/quick.sav").text);
    assert_true(kith_is_folder(temporary_path("home/.local/share/meadow").text));
    setenv("XDG_DATA_HOME", temporary_path("data").text, 1);
    assert_int_equal(kith_user_data_path("meadow", "quick.sav", path, NULL), KITH_OK);
    assert_string_equal(path, temporary_path("data/meadow/quick.sav").text);
}

TEST(watching_is_refused_with_a_replay)
{
    process_result result = RUN_KITH("run", "level.yaml", "--watch", "--record", "a.replay");
    assert_exit(result, 2);
    assert_contains(result.err, "--watch takes no --record");
}

TEST(a_librarys_callbacks_run_with_the_programs_user)
{
    test_path level = write_temporary_text("level.yaml", "name: a");
    int points = 0;
    kith_host_def def = kith_default_host_def();
    def.library = "libgame";
    def.user = &points;
    assert_int_equal(MAIN(&def, level.text, "--headless", "--game", GAME_3, "--steps", "3"), 0);
    assert_int_equal(points, 3);
    // `kith run` has no `user` to give them, so it leaves them alone.
    assert_exit(RUN_KITH("run", level.text, "--headless", "--game", GAME_3), 0);
}

TEST(a_level_on_the_command_line_may_be_one_of_the_games_own)
{
    test_path assets = temporary_path("mes données");
    kith_host_def def = make_def(&assets);
    write_temporary_text("mes données/cave.yaml",
                         "{name: cave, definitions: [{type: Thing, behaviors: []}]}");
    assert_int_equal(MAIN(&def, "cave.yaml", "--headless"), 0);
    assert_contains(calls, "end:2:1 ");
    assert_int_equal(MAIN(&def, "caev.yaml", "--headless"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_callbacks_come_in_order_and_a_load_does_not_populate),
        cmocka_unit_test(the_assets_may_be_a_file_that_names_them_and_their_absence_is_told),
        cmocka_unit_test(a_driver_that_forbids_edits_refuses_a_restart_and_a_rewind),
        cmocka_unit_test(a_games_saves_go_in_its_own_folder_of_the_users_data),
        cmocka_unit_test(watching_is_refused_with_a_replay),
        cmocka_unit_test(a_librarys_callbacks_run_with_the_programs_user),
        cmocka_unit_test(a_level_on_the_command_line_may_be_one_of_the_games_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
