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
        cmocka_unit_test(a_bad_file_names_the_object_and_key_and_the_running_zone_stays),
        cmocka_unit_test(a_zone_is_read_as_leniently_as_a_level),
        cmocka_unit_test(a_file_in_utf16_reads_as_its_text),
        cmocka_unit_test(a_zone_of_format_1_opens_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
