// The files that `kith run` writes do not cost each other, and slips in a level are pointed out.
#include "support/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char level[] = SOURCE_DIR "/tests/levels/arena.yaml";

TEST(one_file_cannot_be_both_the_replay_and_the_save)
{
    test_path file = temporary_path("both"), link = temporary_path("link");
    assert_int_equal(symlink("./both", link.text), 0);
    process_result result =
        RUN_KITH("run", level, "--headless", "--record", file.text, "--save", link.text);
    assert_exit(result, 2);
    assert_contains(result.err, "--record and --save");
    assert_int_not_equal(access(file.text, F_OK), 0);
}

TEST(a_profile_is_printed_above_the_last_line_and_traced)
{
    test_path small = write_temporary_text(
        "moving.yaml",
        "{name: m, definitions: [{type: M, behaviors: [Motion]}], place: [{entity: M}]}");
    test_path trace = temporary_path("trace.json");
    char last[128];
    snprintf(last, sizeof last, "%s",
             RUN_KITH("run", small.text, "--headless", "--steps", "7").out);
    assert_contains(last, "step 7 entities 1 hash");
    process_result result =
        RUN_KITH("run", small.text, "--headless", "--steps", "7", "--profile", trace.text);
    assert_exit(result, 0);
    assert_contains(result.out, "profile of 7 steps");
    assert_contains(result.out, "behavior Motion batch");
    assert_string_equal(result.out + strlen(result.out) - strlen(last), last);
    char *text = read_whole_file(trace.text, NULL);
    assert_contains(text, "{\"name\": \"batch\", \"cat\": \"phase\", \"ph\": \"X\"");
    free(text);
    assert_exit(RUN_KITH("run", small.text, "--headless", "--profile", small.text), 2);
}

TEST(a_recording_that_fails_midway_still_lets_the_run_end_and_save)
{
    // 16 KiB has room for the save, but not for 2,000 steps of the replay.
    static const char script[] = "trap '' XFSZ; ulimit -f 16; exec \"$0\" run \"$1\" --headless "
                                 "--steps 2000 --record \"$2\" --save \"$3\"";
    test_path small = write_temporary_text("small.yaml", "name: small\n");
    test_path save = temporary_path("kept.json");
    process_result result = RUN("bash", "-c", script, KITH_COMMAND, small.text,
                                temporary_path("full.replay").text, save.text);
    assert_exit(result, 1);
    assert_contains(result.err, "cannot write the replay");
    char *text = read_whole_file(save.text, NULL);
    assert_contains(text, "\"step\": 2000");
    free(text);
}

TEST(an_unquoted_hash_or_list_draws_one_warning_and_a_comment_draws_none)
{
    static const char *const cases[][2] = {
        {"name: é\narcade:\n  background: #ff8000\n", ":3:14: warning: YAML takes \"#ff8000\""},
        {"name: yard\r\narcade:\r\n  entities:\r\n    - name: Room #12\r\n",
         ":4:13: warning: YAML takes \"#12\""},
        {"name: yard\nscene: #\n", ":2:7: warning: YAML takes \"#\""},
        {"name: yard\narcade:\n  entities:\n    - tags: enemy, boss\n", "write [enemy, boss]"},
        {"name: yard\narcade:\n  entities:\n    - tags:\n        -enemy\n        -boss\n",
         "is one tag"},
        {"name: yard\narcade:\n  background:\n    #ff8000\n", "YAML takes \"#ff8000\""},
        {"name: solid #f80\n", "YAML takes \"#f80\""},
        {"name: hero.glb #Hero\n", "YAML takes \"#Hero\""},
        {"name: yard\narcade: {\n  background: #ff8000\n}\n",
         ":3: warning: YAML takes \"#ff8000\""},
        {"name: yard\narcade: {entities: [{name: #one\r\n}]}\n", "YAML takes \"#one\""},
        {"name: yard\narcade: {entities: [{tags: [\n  a,\n  #f80,\n]}]}\n", ":4: warning"},
        {"name: yard\narcade: {entities: [{tags: [a #f80\n]}]}\n", "YAML takes \"#f80\""},
        {"name: yard\narcade: {entities: [{tags: [ # two: #ff8000\n  a, #first\n  #b,\n]}]}\n",
         NULL},
        {"name: yard #add\nscene:\n#place: []\n", NULL},
        {"name: yard #the first\nscene: # none yet\narcade: #2D\n  background: '#ff8000' #1\n",
         NULL},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        process_result result =
            RUN_KITH("check", write_temporary_text("slip.yaml", cases[i][0]).text);
        assert_exit(result, 0);
        assert_int_equal(count_lines(result.err), cases[i][1] != NULL);
        if (cases[i][1]) assert_contains(result.err, cases[i][1]);
    }
}

TEST(a_missing_folder_of_assets_draws_a_warning)
{
    test_path bare = write_temporary_text("bare.yaml", "name: bare\n");
    process_result result = RUN_KITH("run", bare.text, "--headless", "--steps", "0", "--assets",
                                     temporary_path("absent").text);
    assert_exit(result, 0);
    assert_contains(result.err, "absent: warning: --assets names no folder");
}

TEST(a_poly_may_wait_for_its_points_but_not_have_too_few)
{
    test_path rocks = write_temporary_text(
        "rocks.yaml", "open: {shape: {kind: poly}, collider: {kind: poly}}\n"
                      "short: {shape: {kind: poly, points: [[0, 0], [1, 1]]}}\n");
    assert_exit(RUN_KITH("template", rocks.text, "open"), 0);
    process_result result = RUN_KITH("template", rocks.text, "short");
    assert_exit(result, 1);
    assert_contains(result.err, "3 points");
}

TEST(physics_checks_its_own_key_of_a_level)
{
    process_result result = RUN_KITH(
        "check", write_temporary_text("bad.yaml", "name: a\nphysics: {gravity: down}").text);
    assert_exit(result, 1);
    assert_contains(result.err, "bad.yaml:2:20: error: physics.gravity");
    assert_int_equal(count_lines(result.err), 1);
}

TEST(a_templates_state_is_printed_whatever_the_game_spawned_first)
{
    test_path file = write_temporary_text("die.yaml", "die: {name: Big Die, behaviors: [Dice]}");
    process_result result = RUN_KITH("template", file.text, "die", "--game", GAME);
    assert_exit(result, 0);
    assert_contains(result.out, "big_die");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_file_cannot_be_both_the_replay_and_the_save),
        cmocka_unit_test(a_profile_is_printed_above_the_last_line_and_traced),
        cmocka_unit_test(a_recording_that_fails_midway_still_lets_the_run_end_and_save),
        cmocka_unit_test(an_unquoted_hash_or_list_draws_one_warning_and_a_comment_draws_none),
        cmocka_unit_test(a_missing_folder_of_assets_draws_a_warning),
        cmocka_unit_test(a_poly_may_wait_for_its_points_but_not_have_too_few),
        cmocka_unit_test(physics_checks_its_own_key_of_a_level),
        cmocka_unit_test(a_templates_state_is_printed_whatever_the_game_spawned_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
