// Zone files, and editing a zone while it runs.
#include "table.h"

#define ROCK                                                                                       \
    "{\"id\": \"rock_1\", \"prefab\": \"rock\", \"x\": 5, \"z\": 5, \"yaw\": 0, \"scale\": 1}"

static const kith_vec3 origin = {0, 0, 0};

static void edit(table *test, seat *player, Edit kind, Placement place)
{
    ask(player->mind.link, &EditZone_type, &(EditZone){kind, place});
    run_table(test, 3);
}

static bool file_holds(const table *test, const char *text)
{
    char *whole = read_whole_file(test->game->zone_file, NULL);
    bool found = strstr(whole, text) != NULL;
    free(whole);
    return found;
}

TEST(only_an_administrator_edits_or_has_god_mode)
{
    table test;
    open_table(&test, ROCK);
    seat *chief = sit_down(&test, origin), *commoner = sit_down(&test, origin);
    ask(commoner->mind.link, &SetGodMode_type, &(SetGodMode){true});
    ask(chief->mind.link, &SetGodMode_type, &(SetGodMode){true});
    edit(&test, commoner, Edit_delete, (Placement){.id = "rock_1"});
    assert_int_equal(commoner->mind.link->refusals, 2);
    assert_contains(commoner->mind.link->notice, "administrator");
    assert_true(test.game->land->count == 1 && file_holds(&test, "rock_1"));
    for (int i = 0; i < 2; i++)
        struck_emit(test.game->sim, test.seats[i].entity, (struck_event){.damage = 500});
    run_table(&test, 1);
    assert_true(Player_dead(player_at(&test, commoner)));
    assert_false(Player_dead(player_at(&test, chief)));
    close_table(&test);
}

TEST(edits_change_the_world_the_file_and_every_client_and_can_be_undone)
{
    table test;
    open_table(&test, ROCK);
    seat *chief = sit_down(&test, origin), *commoner = sit_down(&test, origin);
    session *other = commoner->mind.link;
    edit(&test, chief, Edit_place, (Placement){"", Prefab_mob_camp, .x = 40, .scale = 1});
    assert_int_equal(count_class(other->replica, &Goblin_class), 3);
    assert_non_null(find_object(chief->mind.link->land, "mob_camp_1"));
    assert_null(find_object(other->land, "mob_camp_1"));
    edit(&test, chief, Edit_move, (Placement){"rock_1", .x = -7.5F, .scale = 2});
    assert_near(find_object(other->land, "rock_1")->place.x, -7.5, 0);
    assert_true(file_holds(&test, "\"x\": -7.5"));
    edit(&test, chief, Edit_move, (Placement){"rock_1", .x = 999, .scale = 1});
    assert_contains(chief->mind.link->notice, "\"x\" is outside");
    edit(&test, chief, Edit_delete, (Placement){.id = "rock_1"});
    assert_false(file_holds(&test, "rock_1"));

    for (int i = 0; i < 4; i++) edit(&test, chief, Edit_undo, (Placement){.id = ""});
    assert_contains(chief->mind.link->notice, "nothing to undo");
    assert_int_equal(count_class(other->replica, &Goblin_class), 0);
    assert_true(file_holds(&test, ROCK) && !file_holds(&test, "mob_camp"));

    for (int i = 0; i < 2; i++) edit(&test, chief, Edit_redo, (Placement){.id = ""});
    assert_true(file_holds(&test, "\"x\": -7.5") && file_holds(&test, "mob_camp"));
    edit(&test, chief, Edit_move, (Placement){"rock_1", .x = 2, .scale = 1});
    edit(&test, chief, Edit_redo, (Placement){.id = ""});
    assert_contains(chief->mind.link->notice, "nothing to redo");
    close_table(&test);
}

static void set(table *test, seat *player, const char *key, const char *value)
{
    ask(player->mind.link, &SetProp_type, &(SetProp){"mob_camp_1", key, value});
    run_table(test, 3);
}

TEST(an_administrator_edits_props_and_a_wrong_one_changes_nothing)
{
    table test;
    open_table(&test, ROCK);
    seat *chief = sit_down(&test, origin), *commoner = sit_down(&test, origin);
    edit(&test, chief, Edit_place, (Placement){"", Prefab_mob_camp, .x = 40, .scale = 1});
    set(&test, chief, "goblins", "[hexer, champion]");
    assert_true(file_holds(&test, "\"goblins\": [\"hexer\", \"champion\"]"));
    set(&test, chief, "goblins", "[ogre]");
    assert_contains(chief->mind.link->notice, "ogre");
    set(&test, chief, "radius", "-1");
    assert_contains(chief->mind.link->notice, "must be above 0");
    set(&test, chief, "colour", "red");
    assert_contains(chief->mind.link->notice, "no prop \"colour\"");
    set(&test, commoner, "goblins", "[]");
    assert_int_equal(count_class(test.game->sim, &Goblin_class), 2);
    close_table(&test);
}

// Deletes "c", moves "a" to x = 7 and places a tree.
static bool check_edits(const char *name, const char *before, const char *after)
{
    const EditZone edits[] = {{Edit_delete, {.id = "c"}},
                              {Edit_move, {"a", .x = 7, .z = 2, .scale = 1}},
                              {Edit_place, {"", Prefab_tree, .scale = 1}}};
    test_path file = write_temporary_text(name, before), folder = temporary_path("spliced");
    kith_error error;
    world *game = open_world(&(world_def){.folder = folder.text, .zone_file = file.text}, &error);
    assert_non_null(game);
    bool rewritten = false;
    for (int i = 0; i < COUNT_OF(edits); i++) {
        assert_true(edit_zone(game, &edits[i], &error));
        rewritten |= game->was_rewritten;
    }
    char *text = read_whole_file(file.text, NULL);
    assert_contains(text, after);
    free(text);
    for (int i = 0; i < COUNT_OF(edits); i++)
        assert_true(edit_zone(game, &(EditZone){.edit = Edit_undo}, &error));
    text = read_whole_file(file.text, NULL);
    assert_string_equal(text, before);
    free(text);
    assert_true(close_world(game));
    return rewritten;
}

#define REST "\"prefab\":\"rock\",\"z\":2.00,\"yaw\":0,\"scale\":1.0"
#define TREE                                                                                       \
    "{\"id\": \"tree_1\", \"prefab\": \"tree\", \"x\": 0, \"z\": 0, \"yaw\": 0, \"scale\": 1}"
#define YAML_REST "  prefab: rock\n  z: 2.00\n  yaw: 0\n  scale: 1\n"

TEST(an_edit_leaves_the_rest_of_the_file_as_it_was_written)
{
    assert_false(check_edits("windows.json",
                             "\xef\xbb\xbf[\r\n\t{\"id\":\"a\",\r\n\t \"x\":1.0," REST "},\r\n\r\n"
                             "\t{\"x\":8.0,\"id\":\"b\"," REST "},\r\n\t{\"id\":\"c\",\"x\":1," REST
                             "}\r\n]",
                             "\xef\xbb\xbf[\r\n\t{\"id\":\"a\",\r\n\t \"x\":7," REST "},\r\n\r\n"
                             "\t{\"x\":8.0,\"id\":\"b\"," REST "},\r\n\t" TREE "\r\n]"));
    assert_false(check_edits("line.json",
                             "[{\"id\":\"\xc3\xa9}\",\"x\":0," REST "}, {\"id\":\"c\",\"x\":1," REST
                             "}, {\"id\":\"a\",\"x\":1," REST "}]",
                             "[{\"id\":\"\xc3\xa9}\",\"x\":0," REST "}, {\"id\":\"a\",\"x\":7," REST
                             "}, " TREE "]"));
    assert_false(check_edits(
        "block.yaml",
        "# Rocks\n- id: c\n  x: 1\n" YAML_REST "# The big one\n- id: a\n  x: 1 # east\n" YAML_REST,
        "# Rocks\n# The big one\n- id: a\n  x: 7 # east\n" YAML_REST "- " TREE "\n"));
    // Moving "a" in place would move "b" too.
    assert_true(check_edits("anchors.yaml",
                            "- &a {id: a, prefab: rock, x: 1, z: 2, yaw: 0, scale: 1}\n- {<<: *a, "
                            "id: b}\n- {<<: *a, id: c}\n",
                            "{\"id\": \"b\", \"prefab\": \"rock\", \"x\": 1,"));
}

TEST(clicks_on_one_spot_choose_each_object_there_in_turn)
{
    table test;
    open_table(&test, "{\"id\":\"near\",\"x\":1," REST "}, {\"id\":\"a\",\"x\":0," REST "},"
                      "{\"id\":\"b\",\"x\":0," REST "}, " ROCK);
    const char *const expected[] = {"a", "b", "near", "a"};
    const zone_object *chosen = NULL;
    for (int i = 0; i < COUNT_OF(expected); i++) {
        chosen = pick_object(test.game->land, (kith_vec3){0, 0, 2}, chosen);
        assert_string_equal(chosen->place.id, expected[i]);
    }
    close_table(&test);
}

TEST(a_bad_file_names_the_object_and_key_and_the_running_zone_stays)
{
    static const char *const cases[][2] = {
        {"\"prefab\": \"rok\", \"x\": 1, \"z\": 1", "prefab"},
        {"\"prefab\": \"rock\", \"x\": \"far\", \"z\": 1", "x: expected a number"},
        {"\"prefab\": \"rock\", \"x\": 1", "\"z\""},
        {"\"prefab\": \"rock\", \"x\": 1, \"z\": 1, \"sacle\": 2", "did you mean \"scale\""},
        {"\"prefab\": \"mob_camp\", \"x\": 1, \"z\": 1, \"props\": {\"goblins\": [\"ogre\"], "
         "\"radius\": 1}",
         "props: goblins[0]"},
        {"\"prefab\": \"safe_zone\", \"x\": 1, \"z\": 1, \"props\": {\"radius\": -1}",
         "props.radius"},
    };
    table test;
    open_table(&test, ROCK);
    seat *chief = sit_down(&test, origin);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        kith_error error;
        snprintf(text, sizeof text, "[{\"id\": \"odd\", \"yaw\": 0, \"scale\": 1, %s}]",
                 cases[i][0]);
        assert_true(write_text_file(test.game->zone_file, text, &error));
        edit(&test, chief, Edit_reload, (Placement){.id = ""});
        assert_contains(chief->mind.link->notice, "zone.json:1");
        assert_contains(chief->mind.link->notice, "object \"odd\"");
        assert_contains(chief->mind.link->notice, cases[i][1]);
        assert_non_null(find_object(test.game->land, "rock_1"));
    }
    // Nor is the file that somebody is mending written over.
    edit(&test, chief, Edit_delete, (Placement){.id = "rock_1"});
    assert_true(file_holds(&test, "odd"));
    close_table(&test);
}

TEST(a_zone_is_read_as_leniently_as_a_level)
{
    table test;
    kith_error error;
    open_table(&test, "");
    zone *land =
        read_zone(test.game->figures, "zone.yaml",
                  "\xef\xbb\xbf- &first {id: 007, prefab: rock, x: 1, z: 2, yaw: 0, scale: 1}\r\n"
                  "- {<<: *first, id: no, x: 3.0}\r\n",
                  &error);
    assert_non_null(land);
    assert_near(find_object(land, "007")->place.x, 1, 0);
    assert_near(find_object(land, "no")->place.x, 3, 0);
    assert_near(find_object(land, "no")->place.z, 2, 0);
    free_zone(land);
    assert_null(
        read_zone(test.game->figures, "zone.yaml", "version: 1\nnmae: x\nobjects: []", &error));
    assert_contains(error.message, "zone.yaml:2:1: zone: unknown key \"nmae\"");
    close_table(&test);
}

TEST(a_file_in_utf16_reads_as_its_text)
{
    kith_error error;
    char *little = read_text_file(write_temporary("little", "\xff\xfez\0\xe9\0", 6).text, &error);
    char *big = read_text_file(write_temporary("big", "\xfe\xff\0z\0\xe9", 6).text, &error);
    assert_string_equal(little, "z\xc3\xa9");
    assert_string_equal(big, "z\xc3\xa9");
    assert_null(read_text_file(write_temporary("cut", "\xff\xfez\0\xe9", 5).text, &error));
    assert_contains(error.message, "save it as UTF-8");
    free(little);
    free(big);
}

TEST(a_zone_of_format_1_opens_whole)
{
    table test;
    kith_error error;
    open_table(&test, "");
    char *text = read_whole_file(SOURCE_DIR "/tests/samples/format-1.zone.json", NULL);
    assert_true(write_text_file(test.game->zone_file, text, &error) &&
                reload_zone(test.game, &error));
    assert_string_equal(test.game->whole_zone, text);
    assert_int_equal(count_class(test.game->sim, &Goblin_class), 2);
    assert_int_equal(count_class(test.game->sim, &VillageNpc_class), 1);
    assert_true(in_safe_area(test.game->land, (kith_vec3){9, 0, 0}));
    free(text);
    close_table(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_an_administrator_edits_or_has_god_mode),
        cmocka_unit_test(edits_change_the_world_the_file_and_every_client_and_can_be_undone),
        cmocka_unit_test(an_administrator_edits_props_and_a_wrong_one_changes_nothing),
        cmocka_unit_test(an_edit_leaves_the_rest_of_the_file_as_it_was_written),
        cmocka_unit_test(clicks_on_one_spot_choose_each_object_there_in_turn),
        cmocka_unit_test(a_bad_file_names_the_object_and_key_and_the_running_zone_stays),
        cmocka_unit_test(a_zone_is_read_as_leniently_as_a_level),
        cmocka_unit_test(a_file_in_utf16_reads_as_its_text),
        cmocka_unit_test(a_zone_of_format_1_opens_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
