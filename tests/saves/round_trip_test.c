// What is saved comes back, in both formats.
#include "saves/game.h"

#include "core/base/memory.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const kith_save_format formats[] = {KITH_SAVE_BINARY, KITH_SAVE_JSON};
static const char *const names[] = {"slot one.sav", "slot one.JSON"};

static void run(kith_sim *sim, int steps)
{
    for (int i = 0; i < steps; i++) assert_ok(kith_last_error(sim), kith_step(sim));
}

static void load(kith_sim *sim, saved_bytes save)
{
    assert_ok(kith_last_error(sim), kith_load_memory(sim, save.data, save.size));
}

static kith_value read_save(const char *path)
{
    kith_report report = {0};
    kith_value snapshot;
    assert_ok(&report.last_error, kith_read_save(scratch(), path, &snapshot, &report));
    return snapshot;
}

TEST(saving_and_loading_halfway_gives_the_hash_of_a_straight_run)
{
    for (int i = 0; i < 2; i++) {
        kith_sim *straight = make_game(NULL, NULL);
        populate(straight);
        run(straight, 100);
        test_path path = temporary_path(names[i]);
        assert_ok(kith_last_error(straight), kith_save_file(straight, path.text));
        run(straight, 100);
        uint64_t hash = kith_hash(straight);

        kith_sim *fresh = make_game(NULL, NULL);
        assert_ok(kith_last_error(fresh), kith_set_action(fresh, 1, "steer", 0.5F));
        kith_sim *sims[] = {fresh, straight, straight, straight};
        for (int j = 0; j < KITH_COUNT_OF(sims); j++) {
            assert_ok(kith_last_error(sims[j]), kith_load_file(sims[j], path.text));
            assert_int_not_equal(kith_hash(sims[j]), hash);
            run(sims[j], 100);
            assert_int_equal(kith_hash(sims[j]), hash);
        }
        kith_sim_destroy(fresh);
        kith_sim_destroy(straight);
    }
}

TEST(the_name_chooses_the_format_and_the_content_tells_it)
{
    kith_sim *sim = make_game(NULL, NULL);
    populate(sim);
    uint64_t hash = kith_hash(sim);
    for (int i = 0; i < 2; i++) {
        test_path path = temporary_path(names[i]);
        assert_ok(kith_last_error(sim), kith_save_file(sim, path.text));
        char *bytes = read_whole_file(path.text, NULL);
        assert_memory_equal(bytes, i == 0 ? "\x89KITHSAV" : "{", i == 0 ? 8 : 1);
        free(bytes);

        test_path other = temporary_path(names[1 - i]);
        assert_int_equal(rename(path.text, other.text), 0);
        run(sim, 1);
        assert_ok(kith_last_error(sim), kith_load_file(sim, other.text));
        assert_int_equal(kith_hash(sim), hash);
    }
    kith_sim_destroy(sim);
}

TEST(a_binary_save_reads_as_the_snapshot_with_no_game)
{
    kith_sim *sim = make_game(NULL, NULL);
    populate(sim);
    for (int round = 0; round < 2; round++, run(sim, 150)) {
        test_path path = temporary_path("plain.sav");
        assert_ok(kith_last_error(sim), kith_save_file(sim, path.text));
        kith_value read = read_save(path.text);
        kith_value snapshot = snapshot_of(sim);
        assert_true(kith_value_equal(&read, &snapshot));
        assert_string_equal(json_line(&read), json_line(&snapshot));
    }
    kith_sim_destroy(sim);
}

static void check_sample_state(kith_sim *sim)
{
    static const char *const chest[][2] = {
        {"tags", "[\"big\", \"oak\"]"},
        {"open", "true"},
        {"hp", "-2147483648"},
        {"gold", "9223372036854775807"},
        {"heat", "0.1"},
        {"age", "0.30000000000000004"},
        {"label", "\"caf\xc3\xa9 \\\"one\\\"\\n\xf0\x9f\x98\x80\""},
        {"uv", "{\"x\": 0.25, \"y\": -0.0}"},
        {"size", "{\"x\": 1, \"y\": 2, \"z\": 3}"},
        {"lid", "{\"x\": 0, \"y\": 1, \"z\": 0, \"w\": 0}"},
        {"guard", "\"gob_2\""},
        {"mood", "\"angry\""},
        {"best", "{rare: true, item: ruby, count: 2, owner: vault-1}"},
        {"drops", "[{rare: false, item: coin, count: 30, owner: null},"
                  " {rare: false, item: key, count: 0, owner: boss}]"},
        {"tokens", "[{}, {}]"},
        {"paths", "[[], [{x: 1, \"y\": 2}, {x: 3, \"y\": 4}]]"},
        {"notes", "{a: text, b: [1, 2.5, null, true]}"},
        {"colour", "red"},
    };
    for (int i = 0; i < KITH_COUNT_OF(chest); i++) {
        kith_value expected = yaml(chest[i][1]);
        kith_value found = yaml(field_of(sim, "vault-4", chest[i][0]));
        if (!kith_value_equal(&found, &expected))
            fail_msg("%s: %s", chest[i][0], json_line(&found));
    }
    assert_int_equal(kith_entity_count(sim), 5);
    assert_int_equal(kith_step_count(sim), 1);
    assert_false(kith_enabled(sim, kith_find(sim, "gob_2")));
    assert_true(kith_in_group(sim, kith_find(sim, "gob_2"), "raiders"));
    assert_true(kith_view(sim, kith_find(sim, "vault-50"), &walking, NULL));
    assert_false(kith_view(sim, kith_find(sim, "boss"), &walking, NULL));
    assert_string_equal(field_of(sim, "boss", "child"), "null");
    assert_near(kith_action(sim, 1, "steer"), 0.5, 0);

    kith_value snapshot = snapshot_of(sim);
    kith_value events = yaml("[{name: found, sender: vault-1, target: vault-4,"
                             "  data: {rare: false, item: gem, count: 1, owner: gob_2}}]");
    assert_true(kith_value_equal(kith_value_find(&snapshot, "events"), &events));
    assert_int_equal(kith_spawn_with_id(sim, "Walker", "ghost", kith_value_null()), KITH_NONE);
    assert_int_equal(kith_last_error(sim)->code, KITH_ERROR_RETIRED);
    assert_string_equal(kith_entity_id(sim, kith_spawn(sim, "Walker", kith_value_null())).text,
                        "vault-5");
}

// The samples are never written again: they stand for the saves that players already have.
TEST(the_stored_samples_of_format_1_still_open)
{
    static const char *const samples[] = {SOURCE_DIR "/tests/samples/format-1.sav",
                                          SOURCE_DIR "/tests/samples/format-1.json"};
    for (int i = 0; i < 2; i++) {
        problem_log log = {0};
        kith_sim *sim = make_game(NULL, &log);
        assert_ok(kith_last_error(sim), kith_load_file(sim, samples[i]));
        assert_string_equal(log.text, "");
        check_sample_state(sim);
        kith_sim_destroy(sim);
    }
}

TEST(a_field_that_a_save_lacks_takes_its_default)
{
    kith_sim *old = make_game(NULL, NULL);
    populate(old);
    for (int i = 0; i < 2; i++) {
        kith_sim *sim = make_later_game();
        load(sim, save_bytes(old, formats[i]));
        assert_string_equal(field_of(sim, "vault-4", "weight"), "5");
        check_sample_state(sim);
        kith_sim_destroy(sim);
    }
    kith_sim_destroy(old);
}

static void spawn_numbers(kith_sim *sim, float single, double real, int64_t integer)
{
    kith_value wide = kith_value_real((double)single);
    kith_value state = KITH_MAP(
        KITH_KEY("heat", wide), KITH_KEY("size", KITH_LIST(wide, wide, wide)),
        KITH_KEY("age", kith_value_real(real)), KITH_KEY("gold", kith_value_integer(integer)),
        KITH_KEY("hp", kith_value_integer(integer >> 32)),
        KITH_KEY("notes", KITH_LIST(kith_value_real(real), kith_value_integer(integer))));
    assert_int_not_equal(kith_spawn(sim, "Chest", state), KITH_NONE);
}

// The hash takes numbers by their bits. There are enough rows to fill several blocks of a column.
TEST(both_formats_keep_every_bit_of_every_number)
{
    kith_sim *sim = make_game(NULL, NULL);
    spawn_numbers(sim, -0.0F, -0.0, INT64_MIN);
    spawn_numbers(sim, FLT_MAX, DBL_MAX, INT64_MAX);
    spawn_numbers(sim, FLT_TRUE_MIN, DBL_TRUE_MIN, (INT64_C(1) << 53) + 1);
    spawn_numbers(sim, 0x1p63F, 0x1p63, -1);
    spawn_numbers(sim, 7.038531e-26F, 1e23, 0); // its text, read as a double, rounds twice
    for (uint64_t seed = 1; kith_entity_count(sim) < 1100;) {
        uint64_t bits = test_random(&seed);
        float single;
        double real;
        memcpy(&single, &bits, sizeof single);
        memcpy(&real, &bits, sizeof real);
        if (isfinite(single) && isfinite(real)) spawn_numbers(sim, single, real, (int64_t)bits);
    }
    for (int i = 0; i < 2; i++) {
        kith_sim *loaded = make_game(NULL, NULL);
        load(loaded, save_bytes(sim, formats[i]));
        assert_int_equal(kith_hash(loaded), kith_hash(sim));
        kith_sim_destroy(loaded);
    }
    kith_sim_destroy(sim);
}

TEST(equal_states_give_equal_bytes_whatever_their_history)
{
    kith_sim *sim = make_game(NULL, NULL);
    populate(sim);
    run(sim, 200);
    kith_spawn_with_id(sim, "Goblin", "vault-900", kith_value_null());
    kith_spawn_with_id(sim, "Walker", "vault-800", kith_value_null());
    kith_spawn(sim, "Walker", kith_value_null());
    for (int i = 0; i < 2; i++) {
        kith_sim *loaded = make_game(NULL, NULL);
        load(loaded, save_bytes(sim, formats[i]));
        for (int j = 0; j < 2; j++) {
            saved_bytes first = save_bytes(sim, formats[j]);
            saved_bytes second = save_bytes(loaded, formats[j]);
            assert_int_equal(first.size, second.size);
            assert_memory_equal(first.data, second.data, first.size);
        }
        kith_sim_destroy(loaded);
    }
    kith_sim_destroy(sim);
}

TEST(an_empty_simulation_and_a_very_compressible_one_both_load)
{
    enum { TEXT_SIZE = 6 << 20 };
    kith_sim *sim = make_game(NULL, NULL);
    saved_bytes empty = save_bytes(sim, KITH_SAVE_BINARY);
    char *text = memset(kith_arena_allocate(scratch(), TEXT_SIZE + 1), 'a', TEXT_SIZE);
    kith_spawn(sim, "Chest", KITH_MAP(KITH_KEY("label", kith_value_string(text))));
    uint64_t hash = kith_hash(sim);
    saved_bytes full = save_bytes(sim, KITH_SAVE_BINARY);
    assert_in_range(full.size, (2 << 20) / 256, TEXT_SIZE / 256);

    load(sim, empty);
    assert_int_equal(kith_entity_count(sim), 0);
    load(sim, full);
    assert_int_equal(kith_hash(sim), hash);
    kith_sim_destroy(sim);
}

TEST(a_save_written_by_hand_needs_only_the_format_and_the_entities)
{
    test_path path = write_temporary_text(
        "edited.json",
        "\xef\xbb\xbf{\"format\": 1, \"entities\": [\r\n"
        "{\"id\": \"box\", \"name\": \"Chest\", \"state\":\r\n"
        "  {\"size\": [4, 5, 6], \"open\": 1, \"hp\": 3.0, \"lable\": \"x\"}}]}\r\n");
    problem_log log = {0};
    kith_sim *sim = make_game(NULL, &log);
    assert_ok(kith_last_error(sim), kith_load_file(sim, path.text));
    kith_value size = yaml(field_of(sim, "box", "size"));
    assert_near(kith_value_number(kith_value_find(&size, "z"), 0), 6, 0);
    assert_string_equal(field_of(sim, "box", "open"), "true");
    assert_string_equal(field_of(sim, "box", "hp"), "3");
    assert_int_equal(log.warnings, 1);
    assert_contains(log.text, "edited.json:3:");
    assert_contains(log.text, "did you mean \"label\"");
    kith_sim_destroy(sim);
}

TEST(a_number_that_is_not_finite_refuses_the_save_and_keeps_the_file)
{
    kith_sim *sim = make_game(NULL, NULL);
    populate(sim);
    kith_self self;
    assert_true(kith_edit(sim, kith_find(sim, "gob_2"), &walking, &self));
    kith_self_set(self, 0, &(kith_vec3){0, INFINITY, 0});
    for (int i = 0; i < 2; i++) {
        test_path path = write_temporary_text(names[i], "before");
        assert_int_equal(kith_save_file(sim, path.text), KITH_ERROR_VALUE);
        assert_contains(kith_last_error(sim)->message, "Goblin gob_2: place.y: infinity");
        char *text = read_whole_file(path.text, NULL);
        assert_string_equal(text, "before");
        free(text);
    }
    kith_despawn(sim, kith_find(sim, "gob_2"));
    load(sim, save_bytes(sim, KITH_SAVE_BINARY));
    kith_sim_destroy(sim);
}

TEST(each_refused_allocation_fails_cleanly_or_does_no_harm)
{
    kith_sim *source = make_game(NULL, NULL);
    populate(source);
    for (int i = 0; i < 2; i++) {
        saved_bytes save = save_bytes(source, formats[i]);
        for (long refused = 1, needed = 1; refused <= needed; refused++) {
            counting_memory memory = {0};
            kith_sim *sim = make_game(&memory, NULL);
            uint64_t before = kith_hash(sim);
            long start = memory.allocations;
            memory.refuse = start + refused;
            kith_status status = kith_load_memory(sim, save.data, save.size);
            assert_int_equal(kith_hash(sim), status == KITH_OK ? kith_hash(source) : before);
            saved_bytes again = save;
            if (status == KITH_OK)
                status = kith_save_memory(sim, formats[i], scratch(), (const void **)&again.data,
                                          &again.size);
            if (status == KITH_OK) assert_memory_equal(again.data, save.data, save.size);
            assert_true(status == KITH_OK || status == KITH_ERROR_MEMORY);
            needed = memory.allocations - start + (status != KITH_OK);
            kith_sim_destroy(sim);
            assert_int_equal(memory.live_blocks, 0);
        }
    }
    kith_sim_destroy(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saving_and_loading_halfway_gives_the_hash_of_a_straight_run),
        cmocka_unit_test(the_name_chooses_the_format_and_the_content_tells_it),
        cmocka_unit_test(a_binary_save_reads_as_the_snapshot_with_no_game),
        cmocka_unit_test(the_stored_samples_of_format_1_still_open),
        cmocka_unit_test(a_field_that_a_save_lacks_takes_its_default),
        cmocka_unit_test(both_formats_keep_every_bit_of_every_number),
        cmocka_unit_test(equal_states_give_equal_bytes_whatever_their_history),
        cmocka_unit_test(an_empty_simulation_and_a_very_compressible_one_both_load),
        cmocka_unit_test(a_save_written_by_hand_needs_only_the_format_and_the_entities),
        cmocka_unit_test(a_number_that_is_not_finite_refuses_the_save_and_keeps_the_file),
        cmocka_unit_test(each_refused_allocation_fails_cleanly_or_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, end_scratch);
}
