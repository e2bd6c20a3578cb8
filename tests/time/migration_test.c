// Saves that outlive the game's code and its levels.
#include "scene/scene_rig.h"
#include "support/process.h"

#include <kith/migration.h>

static const int32_t zero = 0;
static const int32_t two = 2;

static kith_sim *open_version(int version)
{
    static const kith_field old_fields[] = {
        {.name = "hp", .type = &kith_type_i32, .initial = &zero}};
    static const kith_field new_fields[] = {
        {.name = "health", .type = &kith_type_i32, .initial = &zero},
        {.name = "armor", .type = &kith_type_i32, .initial = &two}};
    static const kith_behavior vitals[] = {
        {.name = "Vitals", .fields = old_fields, .field_count = 1},
        {.name = "Vitals", .fields = new_fields, .field_count = 2}};
    kith_sim *sim = open_scene();
    kith_value classes =
        parse(sim, "[{type: Orc, behaviors: [Vitals]}, {type: Ogre, behaviors: [Vitals]}]");
    assert_int_equal(kith_register_behavior(kith_sim_registry(sim), &vitals[version - 1], NULL), 0);
    assert_int_equal(kith_register_definitions(kith_sim_registry(sim), &classes, NULL), 0);
    return sim;
}

static test_path save_old(const char *name)
{
    kith_sim *sim = open_version(1);
    kith_entity orc = spawn(sim, "Orc", "{hp: 7, level: '12', mood: cross, bag: [{n: 1}, {n: 2}]}");
    kith_entity cart = spawn(sim, "Thing", "{}");
    kith_spawn_child(sim, cart, "Other", kith_value_null());
    assert_done(sim, kith_attach(sim, orc, kith_find_behavior(kith_sim_registry(sim), "Named")));
    assert_done(sim, kith_save_file(sim, temporary_path(name).text));
    close_rig(sim);
    return temporary_path(name);
}

static kith_status add_changes(kith_sim *sim, const char *changes)
{
    char text[1024];
    snprintf(text, sizeof text, "migrations:\n  - version: 2\n    changes: [%s]\n", changes);
    return kith_add_migration_file(sim, write_temporary_text("changes.yaml", text).text);
}

static const char *const formats[] = {"old.json", "old.sav"};

TEST(a_renamed_field_loads_with_a_migration_and_is_kept_and_reported_without)
{
    for (int i = 0; i < 4; i++) {
        test_path path = save_old(formats[i % 2]);
        kith_sim *sim = open_version(2);
        if (i < 2) assert_done(sim, add_changes(sim, "{renameField: hp, to: health}"));
        assert_done(sim, kith_load_file(sim, path.text));
        kith_entity orc = entity_of(sim, "arena-1");
        assert_int_equal(integer_of(sim, orc, i < 2 ? "health" : "hp"), 7);
        assert_int_equal(integer_of(sim, orc, "armor"), 2);
        assert_int_equal(rig_of(sim)->problems.warnings, i < 2 ? 0 : 1);
        if (i >= 2) assert_contains(rig_of(sim)->problems.text, "\"hp\"");
        close_rig(sim);
    }
}

TEST(migrations_rename_convert_and_drop_and_run_once)
{
    for (int i = 0; i < 2; i++) {
        test_path path = save_old(formats[i]);
        kith_sim *sim = open_version(2);
        assert_done(sim, add_changes(sim, "{renameClass: Orc, to: Ogre}, {dropClass: Thing},"
                                          "{dropField: hp}, {convertField: level, to: i32},"
                                          "{renameField: level, to: health, class: Ogre},"
                                          "{renameField: bag.n, to: count},"
                                          "{renameChoice: cross, to: angry, field: mood},"
                                          "{dropBehavior: kith.Named}"));
        assert_done(sim, kith_load_file(sim, path.text));
        kith_entity ogre = entity_of(sim, "arena-1");
        assert_string_equal(kith_entity_name(sim, ogre), "Ogre");
        assert_int_equal(kith_entity_count(sim), 1);
        assert_int_equal(integer_of(sim, ogre, "health"), 12);
        assert_true(holds(sim, ogre, "bag", "[{count: 1}, {count: 2}]"));
        assert_true(holds(sim, ogre, "mood", "angry"));
        assert_null(kith_behavior_at(sim, ogre, 1));

        spawn(sim, "Thing", "{}");
        assert_done(sim, kith_save_file(sim, path.text));
        assert_done(sim, kith_load_file(sim, path.text));
        assert_int_equal(kith_entity_count(sim), 2);
        close_rig(sim);

        sim = open_version(1);
        assert_refused(sim, kith_load_file(sim, path.text), KITH_ERROR_VERSION, "version 2");
        close_rig(sim);
    }
}

static const char *double_health(void *refusal, kith_saved_entity *entity)
{
    double hp = kith_value_number(kith_saved_field(entity, "hp"), 0);
    kith_set_saved_field(entity, "health", kith_value_real(2 * hp));
    kith_drop_saved_field(entity, "hp");
    return *(const char **)refusal;
}

TEST(a_function_migrates_or_refuses_and_a_refusal_changes_nothing)
{
    test_path path = save_old("old.sav");
    kith_sim *sim = open_version(2);
    const char *refusal = "too old to mend";
    kith_migrations_def def = kith_default_migrations_def();
    def.migrations = &(kith_migration){.version = 2,
                                       .kind = KITH_RUN_FUNCTION,
                                       .class_name = "Orc",
                                       .function = double_health,
                                       .user = (void *)&refusal};
    def.migration_count = 1;
    assert_done(sim, kith_add_migrations(sim, &def));
    assert_int_not_equal(kith_load_file(sim, path.text), KITH_OK);
    assert_contains(kith_last_error(sim)->message, "too old to mend");
    assert_int_equal(kith_entity_count(sim), 0);
    refusal = NULL;
    assert_done(sim, kith_load_file(sim, path.text));
    assert_int_equal(integer_of(sim, entity_of(sim, "arena-1"), "health"), 14);
    close_rig(sim);
}

TEST(a_wrong_migration_file_names_the_line)
{
    kith_sim *sim = open_version(2);
    assert_refused(sim, add_changes(sim, "{renameFeild: a, to: b}"), KITH_ERROR_UNKNOWN,
                   "changes.yaml:3:");
    assert_int_not_equal(add_changes(sim, "{renameField: a}"), KITH_OK);
    assert_int_equal(kith_game_version(sim), 1);
    close_rig(sim);
}

#define NODE(name, property, key) "{'name': '" name "', 'extras': {'" property "': '" key "'}}"
#define KEEP                                                                                       \
    "name: keep\nscene: keep.gltf\nspawns: {chest: {entity: Thing}}\n"                             \
    "entities: {part: {entity: Other}}\n"

TEST(a_save_outlives_a_renamed_door_an_added_chest_and_a_removed_lever)
{
    write_temporary_text("keep.yaml", KEEP);
    write_scene("keep.gltf", "0, 1, 2",
                NODE("Door", "entity", "part") "," NODE("Lever", "entity", "part") "," NODE(
                    "Chest", "spawn", "chest"));
    kith_sim *sim = open_level("keep.yaml");
    set(sim, entity_of(sim, "arena-1"), "position", "[4, 0, 0]");
    kith_despawn(sim, entity_of(sim, "arena-3"));
    test_path save = temporary_path("keep.sav");
    assert_done(sim, kith_save_file(sim, save.text));
    close_rig(sim);

    write_scene("keep.gltf", "0, 1, 2",
                NODE("Chest.001", "spawn", "chest") "," NODE("Gate", "entity", "part") "," NODE(
                    "Chest", "spawn", "chest"));
    sim = open_level_with("keep.yaml", true);
    assert_refused(sim, kith_load_file(sim, save.text), KITH_ERROR_UNKNOWN, "\"Door\"");
    assert_done(sim, add_changes(sim, "{renameNode: Door, to: Gate}, {dropNode: Lever}"));
    assert_done(sim, kith_load_file(sim, save.text));
    assert_int_equal(kith_entity_count(sim), 1);
    assert_point(node_position(sim, "Gate"), 4, 0, 0);
    assert_done(sim, kith_spawn_new_markers(sim));
    assert_int_equal(kith_entity_count(sim), 2);
    assert_string_equal(kith_entity_name(sim, entity_of(sim, "arena-4")), "Thing");
    close_rig(sim);
}

TEST(a_damaged_cut_or_newer_save_is_one_error_and_changes_nothing)
{
    size_t size;
    char *bytes = read_whole_file(save_old("old.sav").text, &size);
    kith_sim *sim = open_version(1);
    spawn(sim, "Ogre", "{}");
    uint64_t hash = kith_hash(sim);
    for (size_t at = 0; at < size; at++) {
        assert_int_not_equal(kith_load_memory(sim, bytes, at), KITH_OK);
        bytes[at] ^= 4;
        assert_int_not_equal(kith_load_memory(sim, bytes, size), KITH_OK);
        bytes[at] ^= 4;
    }
    assert_int_equal(rig_of(sim)->problems.errors, 2 * size);
    const char newer[] = "{\"format\": 2, \"entities\": []}";
    assert_refused(sim, kith_load_memory(sim, newer, strlen(newer)), KITH_ERROR_VERSION,
                   "format 2");
    assert_int_equal(kith_hash(sim), hash);
    close_rig(sim);
    free(bytes);
}

TEST(diff_names_the_one_field_that_was_edited_by_hand)
{
    test_path binary = save_old("old.sav");
    test_path json = save_old("old.json");
    assert_exit(RUN_KITH("diff", binary.text, json.text), 0);
    char *text = read_whole_file(json.text, NULL);
    char *hp = strstr(text, "\"hp\": 7");
    assert_non_null(hp);
    hp[6] = '9';
    process_result result =
        RUN_KITH("diff", binary.text, write_temporary_text("edited.json", text).text);
    assert_exit(result, 1);
    assert_string_equal(result.out, "Orc arena-1: hp: 7 -> 9\n");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_renamed_field_loads_with_a_migration_and_is_kept_and_reported_without),
        cmocka_unit_test(migrations_rename_convert_and_drop_and_run_once),
        cmocka_unit_test(a_function_migrates_or_refuses_and_a_refusal_changes_nothing),
        cmocka_unit_test(a_wrong_migration_file_names_the_line),
        cmocka_unit_test(a_save_outlives_a_renamed_door_an_added_chest_and_a_removed_lever),
        cmocka_unit_test(a_damaged_cut_or_newer_save_is_one_error_and_changes_nothing),
        cmocka_unit_test(diff_names_the_one_field_that_was_edited_by_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
