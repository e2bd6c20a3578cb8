// `kith describe` gives tools a game's classes, before the level's scene has been exported.
#include "support/process.h"

#include <kith/document.h>

static const char level[] =
    "name: yard\nscene: not-yet.glb\n"
    "definitions: [{type: Die, behaviors: [Dice, Body], defaultState: {total: 4}}]\n"
    "spawns: {die: {entity: Die, config: {total: 6}}}\n";

static const kith_value *named(const kith_value *list, const char *name)
{
    for (int i = 0; i < list->count; i++)
        if (strcmp(kith_value_find(&list->as.items[i], "name")->as.string, name) == 0)
            return &list->as.items[i];
    fail_msg("nothing is named %s", name);
    return NULL;
}

TEST(json_has_the_typed_fields_with_their_defaults_and_the_entries)
{
    test_path path = write_temporary_text("yard.yaml", level);
    process_result result = RUN_KITH("describe", path.text, "--game", GAME, "--json");
    assert_exit(result, 0);
    kith_arena *arena = kith_arena_create(NULL);
    kith_value all;
    assert_int_equal(kith_parse_json(arena, "out", result.out, strlen(result.out), &all, NULL),
                     KITH_OK);
    const kith_value *fields =
        kith_value_find(named(kith_value_find(&all, "classes"), "Die"), "fields");
    assert_string_equal(kith_format_json(arena, named(fields, "total"), KITH_JSON_ONE_LINE),
                        "{\"name\": \"total\", \"type\": \"i32\", \"kind\": \"i32\", "
                        "\"default\": 4, \"behavior\": \"Dice\"}");
    assert_string_equal(
        kith_value_at(kith_value_find(named(fields, "shape"), "choices"), 1)->as.string, "sphere");
    assert_string_equal(kith_format_json(arena,
                                         kith_value_find(kith_value_find(&all, "level"), "spawns"),
                                         KITH_JSON_ONE_LINE),
                        "[{\"key\": \"die\", \"class\": \"Die\", \"config\": {\"total\": 6}}]");
    kith_arena_destroy(arena);
}

TEST(it_takes_definitions_or_no_file_and_fails_for_an_unknown_behavior)
{
    assert_contains(RUN_KITH("describe", "--game", GAME).out, " Dice");
    test_path path = write_temporary_text("die.yaml", "{type: Die, behaviors: [Dice]}");
    assert_contains(RUN_KITH("describe", path.text, "--game", GAME).out,
                    "  total: i32 = 0  (Dice)\n");
    process_result result = RUN_KITH("describe", path.text, "--json");
    assert_exit(result, 1);
    assert_contains(result.err, "Dice");
    assert_string_equal(result.out, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_has_the_typed_fields_with_their_defaults_and_the_entries),
        cmocka_unit_test(it_takes_definitions_or_no_file_and_fails_for_an_unknown_behavior),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
