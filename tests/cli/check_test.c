#include "support/process.h"

#include <stdio.h>

#define LEVELS SOURCE_DIR "/tests/levels/"

static const char dice_level[] = "name: dice\n"
                                 "definitions: [{type: Die, behaviors: [Dice]}]\n"
                                 "place: [{entity: Die}]\n";

TEST(good_files_of_each_kind_pass)
{
    test_path crate = write_temporary_text("crate.yaml", "{type: Crate, behaviors: []}");
    test_path save = temporary_path("arena.save");
    assert_exit(RUN_KITH("run", LEVELS "arena.yaml", "--headless", "--save", save.text), 0);
    process_result run =
        RUN_KITH("check", LEVELS "arena.yaml", LEVELS "props.glb", crate.text, save.text);
    assert_exit(run, 0);
    assert_string_equal(run.err, "");
    assert_int_equal(count_lines(run.out), 4);
    assert_contains(run.out, "arena.yaml: ok\n");
    assert_contains(run.out, "arena.save: ok\n");
    assert_exit(RUN_KITH("check"), 2);
}

TEST(every_problem_of_a_level_is_reported)
{
    write_temporary_text("bad.gltf",
                         "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0, 1]}],"
                         " \"nodes\": [{\"name\": \"Lair\", \"extras\": {\"spawn\": \"orc\"}},"
                         " {\"name\": \"Wall\", \"extras\": {\"collider\": \"bocks\"}}]}");
    test_path level = write_temporary_text(
        "bad.yaml", "name: bad\n"
                    "scene: bad.gltf\n"
                    "phisics: true\n"
                    "definitions:\n"
                    "  - {type: Rock, behaviors: [], mesh: {source: 'gone.glb#rock'}}\n"
                    "  - {type: Orc, behaviors: [Angry]}\n"
                    "place:\n"
                    "  - {entity: Rokc}\n"
                    "  - {entity: Rock, config: {position: up}}\n"
                    "  - {entity: Orc}\n");
    process_result run = RUN_KITH("check", level.text);
    assert_exit(run, 1);
    static const char *const causes[] = {"phisics", "Lair", "bocks",     "gone.glb",
                                         "Angry",   "Rokc", "bad.yaml:9"};
    for (int i = 0; i < 7; i++) assert_contains(run.err, causes[i]);
    assert_int_equal(count_lines(run.err), 7);
    assert_contains(run.out, "bad.yaml: 7 errors");
}

TEST(a_levels_bindings_are_checked_without_a_window)
{
    write_temporary_text("keys.yaml", "- {action: jump, key: Space}\n"
                                      "- {action: jupm, key: W}\n"
                                      "- {action: jump, key: Spcae}\n");
    test_path level = write_temporary_text(
        "keyed.yaml", "name: keyed\n"
                      "bindings: keys.yaml\n"
                      "definitions:\n"
                      "  - {type: Hero, behaviors: [], actions: [{name: jump, type: digital}]}\n");
    process_result run = RUN_KITH("check", level.text);
    assert_exit(run, 1);
    assert_contains(run.err, "keys.yaml:2:12");
    assert_contains(run.err, "did you mean \"Space\"");
    assert_contains(run.out, "keyed.yaml: 2 errors");
}

TEST(a_bodys_values_and_unused_templates_and_layouts_are_checked)
{
    test_path level =
        write_temporary_text("odd.yaml", "name: odd\n"
                                         "physics: true\n"
                                         "definitions: [{type: Rock, behaviors: [Body]}]\n"
                                         "place: [{entity: Rock, config: {mass: -1}}]\n"
                                         "arcade:\n"
                                         "  templates: {good: {}, bad: {shape: {kind: blob}}}\n"
                                         "  layouts: {wave: [{template: gone}]}\n");
    process_result run = RUN_KITH("check", level.text);
    assert_exit(run, 1);
    assert_contains(run.err, "mass");
    assert_contains(run.err, "blob");
    assert_contains(run.err, "gone");
    assert_contains(run.out, "odd.yaml: 3 errors");
}

TEST(the_parts_of_a_level_are_known_as_files_of_their_own)
{
    test_path replay = temporary_path("run.bin");
    assert_exit(RUN_KITH("run", LEVELS "arena.yaml", "--headless", "--record", replay.text), 0);
    test_path changes = write_temporary_text("changes.yaml", "migrations: [{version: 2}]");
    test_path flat = write_temporary_text("flat.yaml", "arcade: {templates: {a: {}}}");
    assert_exit(RUN_KITH("check", replay.text, changes.text, flat.text,
                         SOURCE_DIR "/games/starter/controls.yaml"),
                0);
    write_temporary_text("changes.yaml", "migrations: [{version: 2, changes: [{renameField: a}]}]");
    write_temporary_text("flat.yaml", "arcade: {templates: {a: {shape: {kind: blob}}}}");
    process_result run = RUN_KITH("check", changes.text, flat.text);
    assert_contains(run.err, "renameField needs a \"to\"");
    assert_contains(run.err, "blob");
}

TEST(what_fails_only_as_it_spawns_is_found_too)
{
    test_path level =
        write_temporary_text("late.yaml", "name: late\n"
                                          "definitions: [{type: Rock, behaviors: []}]\n"
                                          "place:\n"
                                          "  - {entity: Rock, config: {parentID: nobody}}\n"
                                          "  - {entity: Rock, config: {nodeName: Nowhere}}\n");
    process_result run = RUN_KITH("check", level.text);
    assert_exit(run, 1);
    assert_contains(run.err, "late.yaml:4");
    assert_contains(run.err, "late.yaml:5");
}

TEST(a_bad_file_does_not_stop_the_rest_and_a_warning_is_no_failure)
{
    test_path broken = write_temporary_text("broken.yaml", "name: [");
    test_path classes = write_temporary_text(
        "classes.json", "[{\"type\": \"A\"}, {\"type\": \"B\", \"behaviors\": [], \"tgas\": []}]");
    test_path model = write_temporary_text("model.glb", "glTF");
    test_path doubtful = write_temporary_text(
        "doubtful.yaml", "{type: A, behaviors: [], defaultState: {positon: [0, 0, 0]}}");
    process_result run = RUN_KITH("check", broken.text, temporary_path("gone.yaml").text,
                                  classes.text, model.text, doubtful.text);
    assert_exit(run, 1);
    assert_contains(run.out, "broken.yaml: 1 error\n");
    assert_contains(run.out, "gone.yaml: 1 error\n");
    assert_contains(run.out, "classes.json: 2 errors\n");
    assert_contains(run.out, "model.glb: 1 error\n");
    assert_contains(run.out, "doubtful.yaml: ok, 1 warning\n");
    assert_exit(RUN_KITH("check", doubtful.text), 0);
}

static test_path write_save(const char *name, const char *entities)
{
    char text[1024];
    snprintf(text, sizeof text,
             "{'format': 1, 'level': {'name': 'dice', 'file': '/dice.yaml'}, 'entities': [\n%s]}",
             entities);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) *quote = '"';
    return write_temporary_text(name, text);
}

TEST(a_saves_state_is_checked_when_its_game_and_level_are_at_hand)
{
    test_path level = write_temporary_text("game/dice.yaml", dice_level);
    test_path save =
        write_save("saves/edited.json", "{'id': 'a', 'name': 'Die', 'state': {'total': 'many'}},\n"
                                        "{'id': 'b', 'name': 'Die', 'state': {'total': 1.5}}");
    test_path assets = temporary_path("game");
    assert_exit(RUN_KITH("check", level.text), 1);
    assert_exit(RUN_KITH("check", level.text, "--game", GAME), 0);

    process_result run = RUN_KITH("check", save.text, "--game", GAME);
    assert_exit(run, 0);
    assert_contains(run.out, "structure only: give --assets");
    run = RUN_KITH("check", save.text, "--assets", assets.text);
    assert_exit(run, 0);
    assert_contains(run.out, "--game");
    run = RUN_KITH("check", save.text, "--assets", assets.text, "--game", GAME);
    assert_exit(run, 1);
    assert_contains(run.err, "edited.json:2");
    assert_contains(run.err, "edited.json:3");
}

TEST(a_saves_structure_is_checked_without_them)
{
    test_path twins = write_save("twins.json", "{'id': 'a', 'name': 'X', 'state': {}},\n"
                                               "{'id': 'a', 'name': 'Y', 'state': {}},\n"
                                               "{'id': 'b', 'name': 'Y', 'sate': {}}");
    test_path loop = write_save(
        "loop.json", "{'id': 'a', 'name': 'X', 'state': {'nodeName': 'Door', 'parentID': 'b'}},\n"
                     "{'id': 'b', 'name': 'X', 'state': {'nodeName': '', 'parentID': 'a'}}");
    process_result run =
        RUN_KITH("check", twins.text, loop.text, SOURCE_DIR "/tests/samples/format-1.json",
                 SOURCE_DIR "/tests/samples/format-1.sav");
    assert_exit(run, 1);
    assert_contains(run.err, "two entities have the ID \"a\"");
    assert_contains(run.err, "did you mean \"state\"");
    assert_contains(run.err, "a > b > a");
    assert_contains(run.out, "format-1.json: ok (structure only");
    assert_contains(run.out, "format-1.sav: ok (structure only");
}

TEST(a_replay_is_checked_and_a_damaged_one_refused)
{
    assert_exit(RUN_KITH("check", SOURCE_DIR "/tests/samples/format-1.replay"), 0);
    assert_exit(RUN_KITH("check", write_temporary_text("not.replay", "name: arena").text), 1);
}

TEST(a_levels_globals_are_checked)
{
    test_path level = write_temporary_text("globals.yaml", "name: a\n"
                                                           "globals:\n"
                                                           "  Mtach: {round: 2}\n"
                                                           "  Match: {ruond: 2, round: soon}\n");
    process_result run = RUN_KITH("check", level.text, "--game", NEWCOMER);
    assert_exit(run, 1);
    assert_contains(run.err, "globals.yaml:3:3: error: globals: unknown global \"Mtach\"");
    assert_contains(run.err, "did you mean \"round\"?");
    assert_contains(run.err, "globals.yaml:4:28");

    write_temporary_text("globals.yaml", "name: a\nglobals: {Match: {leader: nobody}}\n");
    run = RUN_KITH("check", level.text, "--game", NEWCOMER);
    assert_exit(run, 1);
    assert_contains(run.err, "globals.yaml:2:27");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(good_files_of_each_kind_pass),
        cmocka_unit_test(a_replay_is_checked_and_a_damaged_one_refused),
        cmocka_unit_test(every_problem_of_a_level_is_reported),
        cmocka_unit_test(a_levels_bindings_are_checked_without_a_window),
        cmocka_unit_test(a_bodys_values_and_unused_templates_and_layouts_are_checked),
        cmocka_unit_test(the_parts_of_a_level_are_known_as_files_of_their_own),
        cmocka_unit_test(what_fails_only_as_it_spawns_is_found_too),
        cmocka_unit_test(a_bad_file_does_not_stop_the_rest_and_a_warning_is_no_failure),
        cmocka_unit_test(a_saves_state_is_checked_when_its_game_and_level_are_at_hand),
        cmocka_unit_test(a_saves_structure_is_checked_without_them),
        cmocka_unit_test(a_levels_globals_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
