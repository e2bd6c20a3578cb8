// JSON saves go straight from and to the columns. The snapshot's tree is the reference for both.
#include "saves/game.h"

#include "core/sim/plugin.h"
#include "data/save/columns_json.h"

#include <kith/document.h>

#include <stdio.h>

static kith_sim *make_crowd(void)
{
    kith_sim *sim = make_game(NULL, NULL);
    populate(sim);
    for (int i = 0; i < 30; i++) kith_spawn(sim, i % 3 ? "Walker" : "Chest", kith_value_null());
    for (int i = 0; i < 40; i++) assert_ok(kith_last_error(sim), kith_step(sim));
    kith_spawn(sim, "Chest", yaml("{guard: boss, label: \"\\u00e9\\t\"}"));
    return sim;
}

static void writes_the_text_of_the_snapshot(void **state)
{
    (void)state;
    kith_sim *sim = make_crowd();
    kith_value snapshot = snapshot_of(sim);
    assert_string_equal(save_bytes(sim, KITH_SAVE_JSON).data,
                        kith_format_json(scratch(), &snapshot, KITH_JSON_INDENTED));
    kith_sim_destroy(sim);
}

static void loads_its_own_saves_without_a_tree(void **state)
{
    (void)state;
    kith_sim *saved = make_crowd(), *loaded = make_game(NULL, NULL);
    saved_bytes save = save_bytes(saved, KITH_SAVE_JSON);
    kith_status status;
    assert_true(kith_json_try_load(loaded, scratch(), "save", save.data, save.size, &status));
    assert_ok(kith_last_error(loaded), status);
    assert_int_equal(kith_hash(loaded), kith_hash(saved));
    kith_sim_destroy(saved);
    kith_sim_destroy(loaded);
}

static kith_status load_as_tree(kith_sim *sim, const char *text)
{
    kith_value snapshot;
    kith_report *report = kith_sim_report(sim);
    KITH_TRY(kith_parse_json(scratch(), "<memory>", text, strlen(text), &snapshot, report));
    return kith_restore(sim, &snapshot);
}

static void expect_same_as_tree(const char *entities, const char *after, bool good)
{
    char text[1024];
    snprintf(text, sizeof text, "{\"format\": 1, \"ids\": {\"next\": 9}, \"entities\": [%s]%s}",
             entities, after);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    kith_sim *streamed = make_game(NULL, NULL), *built = make_game(NULL, NULL);
    kith_status status = kith_load_memory(streamed, text, strlen(text));
    if ((status == KITH_OK) != good) fail_msg("%s: %s", text, kith_last_error(streamed)->message);
    assert_int_equal(status, load_as_tree(built, text));
    assert_string_equal(kith_last_error(streamed)->message, kith_last_error(built)->message);
    assert_int_equal(kith_sim_report(streamed)->warning_count,
                     kith_sim_report(built)->warning_count);
    assert_int_equal(kith_sim_report(streamed)->error_count, kith_sim_report(built)->error_count);
    assert_string_equal(save_bytes(streamed, KITH_SAVE_JSON).data,
                        save_bytes(built, KITH_SAVE_JSON).data);
    kith_sim_destroy(streamed);
    kith_sim_destroy(built);
}

static void expect_state(const char *fields, bool good)
{
    char entities[512];
    snprintf(entities, sizeof entities,
             "{'id': 'vault-1', 'name': 'Chest', 'state': {%s}},\n"
             "{'id': 'later', 'name': 'Walker', 'state': {'child': 'vault-1'}}",
             fields);
    expect_same_as_tree(entities, "", good);
}

static void edited_fields_read_as_in_a_tree(void **state)
{
    (void)state;
    static const char *const good[] = {
        "",
        "'open': 1, 'hp': 3.0, 'heat': -0, 'age': 1e-3, 'label': 1.50",
        "'label': 'x', 'hp': 4",
        "'hp': 4, 'colour': 'red'",
        "'size': [1, 2, 3]",
        "'size': {'x': 1, 'z': 2e0, 'y': 3}",
        "'size': {'x': 0.1234567890123456789012, 'y': -0.0, 'z': 16777217}",
        "'guard': 'later'",
        "'guard': 'vault-5'",
        "'drops': [{'owner': 'later'}, {'owner': 'vault-1'}]",
        "'gold': -9223372036854775808",
        "'\\u0068p': 2",
        "'notes': {'a': [1.0, 2]}",
    };
    static const char *const bad[] = {
        "'hp': 01",
        "'hp': 1.",
        "'hp': -",
        "'hp': 2147483648",
        "'hp': 1.5",
        "'hp': 1, 'hp': 2",
        "'hp': 1,",
        "'open': truely",
        "'heat': 1e39",
        "'size': {'x': 1, 'y': 2, 'z': 3, 'w': 4}",
        "'guard': 'nobody'",
        "'mood': 'glad'",
        "'tags': ['a', 'a']",
        "'label': '\\ud800'",
    };
    for (int i = 0; i < KITH_COUNT_OF(good); i++) expect_state(good[i], true);
    for (int i = 0; i < KITH_COUNT_OF(bad); i++) expect_state(bad[i], false);
}

static void edited_entities_read_as_in_a_tree(void **state)
{
    (void)state;
    expect_same_as_tree("", "", true);
    expect_same_as_tree("{'name': 'Walker', 'id': 'a', 'state': null}", "", true);
    expect_same_as_tree("{'id': 'a', 'name': 'Walker', 'state': {'tags': []}, 'started': false}",
                        "", true);
    expect_same_as_tree("{'id': 'a', 'name': 'Chest', 'state': {'hp': 1, 'place': [1, 2, 3]}, "
                        "'attached': ['Walking']}",
                        "", true);
    expect_same_as_tree("{'id': 'a', 'name': 'Walker', 'state': {'tags': []}}", ", 'step': 7",
                        true);
    expect_same_as_tree("{'id': 'a', 'name': 'Walker', 'state': {'tags': []}},", "", false);
    expect_same_as_tree("{'id': 'a', 'name': 'Walkr', 'state': {'tags': []}}", "", false);
    expect_same_as_tree("{'id': 'a', 'name': 'Walker', 'state': {'tags': []}}", "}", false);
    expect_same_as_tree("{'id': 'a', 'name': 'Chest', 'state': {'hp': 'x'}}, {'id': 'a', 'name': "
                        "'Chest', 'state': {'hp': 1}}",
                        "", false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_the_text_of_the_snapshot),
        cmocka_unit_test(loads_its_own_saves_without_a_tree),
        cmocka_unit_test(edited_fields_read_as_in_a_tree),
        cmocka_unit_test(edited_entities_read_as_in_a_tree),
    };
    return cmocka_run_group_tests(tests, NULL, end_scratch);
}
