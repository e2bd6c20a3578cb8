// A newcomer's mistakes, and what the command says of them.
#include "support/process.h"

#include <stdio.h>

static process_result try_level(const char *command, const char *definition, const char *config)
{
    char text[512];
    snprintf(text, sizeof text,
             "name: a\nphysics: true\ndefinitions: [{type: T, %s}]\nplace: [{entity: T, config: "
             "{%s}}, {entity: T, config: {%s}}]",
             definition, config, config);
    test_path level = write_temporary_text("level.yaml", text);
    return strcmp(command, "run") == 0
               ? RUN_KITH("run", level.text, "--headless", "--game", NEWCOMER)
               : RUN_KITH("check", level.text, "--game", NEWCOMER);
}

TEST(a_speed_that_is_also_the_animators_draws_a_warning_unless_the_defaults_agree)
{
    const char *expected =
        "level.yaml:3:15: warning: T: the \"speed\" of Runner is also its Animator's";
    assert_contains(try_level("run", "behaviors: [Runner, Animator]", "").err, expected);
    assert_contains(try_level("check", "behaviors: [Animator, Runner]", "").err, expected);
    assert_null(strstr(try_level("run", "behaviors: [Runner, Animator]", "").err, "\"loop\""));
    assert_string_equal(try_level("run", "behaviors: [Runner]", "").err, "");
}

TEST(a_trigger_that_would_fall_and_a_handler_with_no_body_draw_warnings)
{
    process_result run = try_level("check", "behaviors: [Body, Alarm]", "trigger: true");
    assert_exit(run, 0);
    assert_contains(run.err, "T: a trigger that has a mass falls");
    assert_int_equal(count_lines(run.err), 1);
    assert_string_equal(
        try_level("check", "behaviors: [Body, Alarm]", "trigger: true, mass: 0").err, "");
    assert_contains(try_level("check", "behaviors: [Alarm]", "").err,
                    "T: Alarm handles trigger_entered, but the class has no Body");
}

TEST(a_mistake_that_every_entity_makes_is_printed_once)
{
    process_result run = try_level("run", "behaviors: [Jumper]", "");
    assert_exit(run, 1);
    assert_string_equal(
        run.err, "error: no class declares the action \"jump\"\nthe run stopped in step 1\n");
}

TEST(a_forgotten_game_is_recalled)
{
    test_path level = write_temporary_text(
        "own.yaml", "{name: a, definitions: [{type: T, behaviors: [Runner]}]}");
    assert_contains(RUN_KITH("run", level.text, "--headless").err, "given with --game");
    assert_contains(RUN_KITH("check", level.text).out, "given with --game");
    assert_contains(RUN_KITH("check", level.text, "--game", KITH_COMMAND).err, "not its program");
    assert_null(strstr(try_level("run", "behaviors: [Elephant]", "").err, "--game"));
}

TEST(a_keys_everyday_name_leads_to_sdls)
{
    if (!WITH_APP) skip();
    test_path level = write_temporary_text(
        "keys.yaml", "{name: a, bindings: [{action: go, key: shift}], definitions: "
                     "[{type: T, behaviors: [], actions: [{name: go, type: digital}]}]}");
    assert_contains(RUN_KITH("check", level.text).err, "did you mean \"Left Shift\"?");
}

// It lands, and is then in the air for the rest of the second.
TEST(a_behavior_can_call_the_operations_of_one_that_it_uses)
{
    test_path level = write_temporary_text(
        "hop.yaml", "{name: a, physics: true, place: [{entity: Floor}, {entity: T, config: "
                    "{position: [0, 1.5, 0]}}],"
                    " definitions: [{type: T, behaviors: [Hopper, Character]},"
                    " {type: Floor, behaviors: [Body], defaultState: {mass: 0}}]}");
    test_path save = temporary_path("hop.json");
    assert_exit(RUN_KITH("run", level.text, "--headless", "--game", NEWCOMER, "--save", save.text),
                0);
    assert_exit(RUN("grep", "-qE", "\"hops\": 1\\b", save.text), 0);
}

TEST(no_output_replaces_the_level)
{
    test_path level = write_temporary_text("only.yaml", "name: a");
    static const char *const flags[] = {"--save", "--record", "--screenshot"};
    for (int i = 0; i < 3; i++)
        assert_exit(RUN_KITH("run", level.text, "--headless", flags[i], level.text), 2);
    assert_exit(RUN_KITH("check", level.text), 0);
}

TEST(a_socket_with_no_socket_behavior_draws_a_warning)
{
    assert_contains(try_level("check", "behaviors: []", "socket: Grip").err,
                    "\"socket\" does nothing unless the class has the behavior Socket");
}

TEST(a_value_in_the_wrong_place_is_told_where_it_goes)
{
    static const char *const cases[][2] = {
        {"place: [{entity: T, position: [1, 2, 3]}]", "a field's value goes under config"},
        {"definitions: [{type: T, behaviors: [], mass: 1}]", "goes under defaultState"},
        {"entities: [{entity: T}]", "entries that need no marker go under place"},
        {"place: [{entity: Motion}]", "that is a behavior, so name a class that has it"},
        {"definitions: [{type: T, behaviors: [], defaultState: {rotation: [0, 90, 0]}}]",
         "a rotation is a quaternion"},
        {"arcade: {entities: [{position: [1, 2]}]}", "it belongs under transform"},
        {"arcade: {entities: [{templat: a}]}", "did you mean \"template\"?"},
        {"arcade: {templates: {a: {behaviours: [Wrap]}}}", "did you mean \"behaviors\"?"},
        {"arcade: {templates: {a: {}, b: {template: a}}}", "\"template\" does nothing here"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[256];
        snprintf(text, sizeof text, "name: a\n%s", cases[i][0]);
        assert_contains(RUN_KITH("check", write_temporary_text("a.yaml", text).text).err,
                        cases[i][1]);
    }
}

static process_result check_shot(const char *systems)
{
    char text[256];
    snprintf(text, sizeof text,
             "arcade:\n  systems: [%s]\n  templates: {shot: {kinematic: {velocity: [0, 9]}, life: "
             "{ttl: 1}, damage: 2}}",
             systems);
    return RUN_KITH("check", write_temporary_text("shots.yaml", text).text);
}

TEST(data_that_no_2d_system_acts_on_draws_a_warning)
{
    assert_contains(check_shot("life").err, "shots.yaml:2:12: warning: a 2D entity has a velocity");
    assert_contains(check_shot("movement").err, "\"life\" is not among the systems");
    assert_string_equal(check_shot("movement, life").err, "");
}

TEST(a_2d_level_that_has_lost_its_name_is_not_passed_as_a_scene)
{
    test_path level = write_temporary_text("nameless.yaml", "{arcade: {}, place: []}");
    assert_contains(RUN_KITH("check", level.text).err, "\"name\"");
}

TEST(a_save_that_was_pasted_with_its_fence_is_told_so)
{
    test_path level = write_temporary_text("empty.yaml", "name: a");
    test_path save = write_temporary_text("pasted.json", "```json\n{}\n```\n");
    assert_contains(RUN_KITH("run", level.text, "--headless", "--load", save.text).err,
                    "a Markdown fence");
}

TEST(a_hook_that_was_never_defined_is_named_as_one)
{
    process_result run = RUN_KITH("check", "level.yaml", "--game", UNFINISHED);
    assert_exit(run, 1);
    assert_contains(run.err, "Jumper_on_update; define each hook");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_speed_that_is_also_the_animators_draws_a_warning_unless_the_defaults_agree),
        cmocka_unit_test(a_trigger_that_would_fall_and_a_handler_with_no_body_draw_warnings),
        cmocka_unit_test(a_mistake_that_every_entity_makes_is_printed_once),
        cmocka_unit_test(a_forgotten_game_is_recalled),
        cmocka_unit_test(a_keys_everyday_name_leads_to_sdls),
        cmocka_unit_test(a_behavior_can_call_the_operations_of_one_that_it_uses),
        cmocka_unit_test(no_output_replaces_the_level),
        cmocka_unit_test(a_socket_with_no_socket_behavior_draws_a_warning),
        cmocka_unit_test(a_value_in_the_wrong_place_is_told_where_it_goes),
        cmocka_unit_test(data_that_no_2d_system_acts_on_draws_a_warning),
        cmocka_unit_test(a_2d_level_that_has_lost_its_name_is_not_passed_as_a_scene),
        cmocka_unit_test(a_save_that_was_pasted_with_its_fence_is_told_so),
        cmocka_unit_test(a_hook_that_was_never_defined_is_named_as_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
