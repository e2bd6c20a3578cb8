// Each conversion that a migration can make, and what it refuses.
#include "scene/scene_rig.h"

#include <kith/migration.h>

// Loads a save whose undeclared field "x" holds `saved`, converting it `to` a type.
static kith_status convert(kith_sim *sim, const char *saved, const char *to)
{
    kith_migration migration = {.version = 2, .kind = KITH_CONVERT_FIELD, .name = "x", .to = to};
    kith_migrations_def def = kith_default_migrations_def();
    def.migrations = &migration;
    def.migration_count = 1;
    assert_done(sim, kith_add_migrations(sim, &def));
    assert_int_equal(
        kith_register_class(kith_sim_registry(sim), NULL, &(kith_class){.name = "Bag"}, NULL),
        KITH_OK);
    char text[256];
    snprintf(text, sizeof text, "{format: 1, entities: [{id: bag, name: Bag, state: {x: %s}}]}",
             saved);
    kith_value snapshot = parse(sim, text);
    return kith_restore(sim, &snapshot);
}

TEST(each_conversion_gives_what_the_manual_says)
{
    static const char *const cases[][3] = {
        {"2", "bool", "true"},
        {"0.0", "bool", "false"},
        {"'true'", "bool", "true"},
        {"true", "i32", "1"},
        {"2.5", "i32", "3"},
        {"-2.5", "i32", "-3"},
        {"'12'", "i32", "12"},
        {"3e9", "i64", "3000000000"},
        {"9007199254740993", "i64", "9007199254740993"},
        {"'0.25'", "f32", "0.25"},
        {"7", "f64", "7"},
        {"1.5", "str", "'1.5'"},
        {"false", "str", "'false'"},
        {"null", "str", "''"},
        {"2", "vec2", "{x: 2, y: 2}"},
        {"{x: 1, y: 2, z: 3}", "vec2", "{x: 1, y: 2}"},
        {"[1, 2]", "vec3", "{x: 1, y: 2, z: 0}"},
        {"[[1, 2]]", "vec2", "[{x: 1, y: 2}]"},
        {"4", "list", "[4]"},
        {"null", "list", "[]"},
        {"[4]", "list", "[4]"},
        {"[1, 0]", "bool", "[true, false]"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        kith_sim *sim = open_rig(arena_def(), NULL);
        assert_done(sim, convert(sim, cases[i][0], cases[i][1]));
        if (!holds(sim, kith_find(sim, "bag"), "x", cases[i][2]))
            fail_msg("%s as %s is not %s", cases[i][0], cases[i][1], cases[i][2]);
        close_rig(sim);
    }
}

TEST(what_cannot_be_converted_refuses_the_load)
{
    static const char *const cases[][2] = {{"fast", "i32"},  {"3e9", "i32"},    {"1e30", "i64"},
                                           {"null", "f32"},  {"{a: 1}", "str"}, {"{x: 1}", "vec2"},
                                           {"north", "vec3"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        kith_sim *sim = open_rig(arena_def(), NULL);
        assert_refused(sim, convert(sim, cases[i][0], cases[i][1]), KITH_ERROR_VALUE,
                       "cannot convert");
        assert_int_equal(kith_entity_count(sim), 0);
        close_rig(sim);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_conversion_gives_what_the_manual_says),
        cmocka_unit_test(what_cannot_be_converted_refuses_the_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
