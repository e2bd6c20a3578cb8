// A level that Blender exported, run from end to end through the command.
#include "support/process.h"

#include <kith/document.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define LEVELS SOURCE_DIR "/tests/levels/"

static const char arena_level[] = LEVELS "arena.yaml";

static kith_value read_json(kith_arena *arena, const char *path)
{
    kith_value document;
    kith_report report = {0};
    assert_ok(&report.last_error, kith_read_document(arena, path, &document, &report));
    return document;
}

static const kith_value *exported(const kith_value *expected, const char *name, const char *space)
{
    const kith_value *markers = kith_value_find(expected, "markers");
    for (int i = 0; i < markers->count; i++)
        if (strcmp(kith_value_find(&markers->as.items[i], "name")->as.string, name) == 0)
            return kith_value_find(&markers->as.items[i], space);
    fail();
    return NULL;
}

static void assert_components(const kith_value *saved, const kith_value *wanted, double added_z)
{
    static const char *const axes[] = {"x", "y", "z", "w"};
    assert_int_equal(saved->count, wanted->count);
    for (int i = 0; i < wanted->count; i++)
        assert_near(kith_value_number(kith_value_find(saved, axes[i]), NAN),
                    kith_value_number(kith_value_at(wanted, i), NAN) + (i == 2 ? added_z : 0),
                    1e-4);
}

static void assert_field(const kith_value *map, const char *key, kith_value expected)
{
    assert_non_null(kith_value_find(map, key));
    assert_true(kith_value_equal(kith_value_find(map, key), &expected));
}

TEST(the_arena_gives_a_hero_three_enemies_and_two_doors)
{
    static const struct {
        const char *id, *name, *node, *space;
        double walked;
    } cast[] = {
        {"arena-1", "PlayerEntity", "PlayerStart", "world", 0},
        {"arena-2", "EnemyEntity", "Enemy", "world", 3},
        {"arena-3", "EnemyEntity", "Enemy.001", "world", 3},
        {"arena-4", "EnemyEntity", "Enemy.002", "world", 3},
        {"arena-5", "DoorEntity", "Door", "local", 0},
        {"arena-6", "DoorEntity", "Door.001", "local", 0},
    };
    test_path path = temporary_path("s.json");
    process_result run =
        RUN_KITH("run", arena_level, "--headless", "--steps", "120", "--save", path.text);
    assert_exit(run, 0);
    assert_contains(run.out, "step 120 entities 6 hash ");
    assert_string_equal(run.err, "");

    kith_arena *arena = kith_arena_create(NULL);
    kith_value expected = read_json(arena, LEVELS "arena.expected.json");
    kith_value save = read_json(arena, path.text);
    const kith_value *fields[6];
    for (int i = 0; i < 6; i++) {
        const kith_value *entity = kith_value_at(kith_value_find(&save, "entities"), i);
        const kith_value *place = exported(&expected, cast[i].node, cast[i].space);
        fields[i] = kith_value_find(entity, "state");
        assert_field(entity, "id", kith_value_string(cast[i].id));
        assert_field(entity, "name", kith_value_string(cast[i].name));
        assert_components(kith_value_find(fields[i], "position"),
                          kith_value_find(place, "translation"), cast[i].walked);
        assert_components(kith_value_find(fields[i], "rotation"),
                          kith_value_find(place, "rotation"), 0);
    }
    assert_field(fields[0], "displayName", kith_value_string("Hero"));
    assert_field(fields[0], "health", kith_value_integer(100));
    assert_field(fields[1], "tags",
                 KITH_LIST(kith_value_string("enemy"), kith_value_string("wave1")));
    assert_field(fields[5], "nodeName", kith_value_string("Door.001"));
    assert_field(fields[5], "locked", kith_value_bool(true));
    kith_arena_destroy(arena);
}

TEST(a_save_of_either_format_carries_on_to_the_hash_of_a_straight_run)
{
    static const char *const names[] = {"half.json", "half.sav"};
    char straight[128];
    snprintf(straight, sizeof straight, "%s",
             RUN_KITH("run", arena_level, "--headless", "--steps", "240").out);
    assert_contains(straight, "step 240 entities 6 hash ");
    for (int i = 0; i < 2; i++) {
        test_path save = temporary_path(names[i]);
        assert_exit(
            RUN_KITH("run", arena_level, "--headless", "--steps", "120", "--save", save.text), 0);
        assert_string_equal(
            RUN_KITH("run", arena_level, "--headless", "--steps", "120", "--load", save.text).out,
            straight);
    }
}

static const char *hash_of_dice(const char *level, const char *seed, char hash[128])
{
    process_result run = RUN_KITH("run", level, "--headless", "--game", GAME, "--seed", seed);
    assert_exit(run, 0);
    snprintf(hash, 128, "%s", run.out);
    return hash;
}

TEST(a_games_behaviors_run_from_its_library_with_the_seed)
{
    test_path level = write_temporary_text(
        "dice.yaml",
        "{name: dice, definitions: [{type: Die, behaviors: [Dice]}], place: [{entity: Die}]}");
    char first[128];
    char second[128];
    assert_string_equal(hash_of_dice(level.text, "1", first),
                        hash_of_dice(level.text, "1", second));
    assert_string_not_equal(first, hash_of_dice(level.text, "2", second));
    assert_exit(RUN_KITH("run", level.text, "--headless"), 1);
}

static void write_first_half(const char *name, const char *source)
{
    size_t size;
    char *bytes = read_whole_file(source, &size);
    write_temporary(name, bytes, size / 2);
    free(bytes);
}

static void assert_one_error(const char *level, const char *load, const char *cause)
{
    test_path save = write_temporary_text("precious.json", "an earlier save");
    process_result run =
        RUN_KITH("run", level, "--headless", "--save", save.text, load ? "--load" : NULL, load);
    assert_exit(run, 1);
    assert_int_equal(count_lines(run.err), 1);
    assert_contains(run.err, cause);
    char *kept = read_whole_file(save.text, NULL);
    assert_string_equal(kept, "an earlier save");
    free(kept);
}

TEST(bad_input_gives_one_error_and_leaves_the_save_alone)
{
    write_first_half("cut.glb", LEVELS "arena.glb");
    assert_one_error(write_temporary_text("cut.yaml", "{name: a, scene: cut.glb}").text, NULL,
                     "cut.glb: error");
    assert_one_error(write_temporary_text("key.yaml", "name: a\nplcae: []").text, NULL,
                     "key.yaml:2:1: error: unknown key \"plcae\"; did you mean \"place\"?");
    assert_one_error(write_temporary_text("who.yaml", "name: a\nplace: [{entity: Orc}]").text, NULL,
                     "who.yaml:2:18: error");
    static const char *const names[] = {"cut.json", "cut.sav"};
    for (int i = 0; i < 2; i++) {
        test_path save = temporary_path(names[i]);
        assert_exit(RUN_KITH("run", arena_level, "--headless", "--save", save.text), 0);
        write_first_half(names[i], save.text);
        assert_one_error(arena_level, save.text, names[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_arena_gives_a_hero_three_enemies_and_two_doors),
        cmocka_unit_test(a_save_of_either_format_carries_on_to_the_hash_of_a_straight_run),
        cmocka_unit_test(a_games_behaviors_run_from_its_library_with_the_seed),
        cmocka_unit_test(bad_input_gives_one_error_and_leaves_the_save_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
