// Entering a level again after its definitions have been edited.
#include "scene_rig.h"

static void write_yard(int spark_ttl, int hero_ttl, const char *more)
{
    char text[512];
    snprintf(text, sizeof text, "[{type: Spark, behaviors: [Lifetime], defaultState: {ttl: %d}}]",
             spark_ttl);
    write_temporary_text("sparks.yaml", text);
    snprintf(text, sizeof text,
             "name: yard\nplace: [{entity: Spark}, {entity: Hero}%s]\ndefinitions:\n"
             "  [sparks.yaml, {type: Hero, behaviors: [Lifetime], defaultState: {ttl: %d}}]",
             more, hero_ttl);
    write_temporary_text("yard.yaml", text);
}

static double ttl_of(kith_sim *sim, const char *name)
{
    kith_value ttl = field_of(sim, kith_first(sim, &(kith_query){.name = name}), "ttl");
    return kith_value_number(&ttl, -1);
}

TEST(an_edited_level_brings_its_new_definitions_and_an_unedited_one_keeps_its_classes)
{
    write_yard(10, 1, "");
    kith_sim *sim = open_level("yard.yaml");
    for (int ttl = 20; ttl < 23; ttl++) {
        write_yard(ttl, 2 * ttl, "");
        assert_done(sim, kith_change_level(sim, "yard.yaml", NULL));
        assert_near(ttl_of(sim, "Spark"), ttl, 0);
        assert_near(ttl_of(sim, "Hero"), 2 * ttl, 0);
    }
    const kith_class *spark = kith_find_class(kith_sim_registry(sim), "Spark");
    assert_done(sim, kith_change_level(sim, "yard.yaml", NULL));
    assert_ptr_equal(kith_find_class(kith_sim_registry(sim), "Spark"), spark);
    close_rig(reload(sim, "yard.yaml", "yard.sav"));
    close_rig(sim);
}

TEST(a_carried_entity_keeps_its_class_with_a_warning)
{
    write_yard(10, 1, "");
    kith_sim *sim = open_level("yard.yaml");
    kith_entity hero = entity_of(sim, "arena-2");
    kith_entering_def entering = kith_default_entering_def();
    entering.carry = &hero;
    entering.carry_count = 1;
    write_yard(20, 1, "");
    assert_done(sim, kith_change_level(sim, "yard.yaml", &entering));
    assert_int_equal(rig_of(sim)->problems.warnings, 0);
    write_yard(30, 2, "");
    assert_done(sim, kith_change_level(sim, "yard.yaml", &entering));
    assert_contains(rig_of(sim)->problems.text, "Hero has been edited, but arena-2 is carried");
    assert_int_equal(kith_first(sim, &(kith_query){.name = "Hero"}), hero);
    assert_near(ttl_of(sim, "Spark"), 30, 0);
    assert_done(sim, kith_change_level(sim, "yard.yaml", NULL));
    assert_near(ttl_of(sim, "Hero"), 2, 0);
    close_rig(sim);
}

TEST(an_edit_that_fails_leaves_the_old_definitions)
{
    write_yard(10, 1, "");
    kith_sim *sim = open_level("yard.yaml");
    const kith_class *spark = kith_find_class(kith_sim_registry(sim), "Spark");
    write_yard(20, 2, ", {entity: Nobody}");
    assert_refused(sim, kith_change_level(sim, "yard.yaml", NULL), KITH_ERROR_UNKNOWN, "Nobody");
    assert_ptr_equal(kith_find_class(kith_sim_registry(sim), "Spark"), spark);
    assert_near(ttl_of(sim, "Hero"), 1, 0);

    write_temporary_text("sparks.yaml",
                         "[{type: Spark, behaviors: []}, {type: Thing, behaviors: [Lifetime]}]");
    assert_refused(sim, kith_change_level(sim, "yard.yaml", NULL), KITH_ERROR_DUPLICATE, "Thing");
    write_yard(30, 3, "");
    assert_done(sim, kith_change_level(sim, "yard.yaml", NULL));
    assert_near(ttl_of(sim, "Spark"), 30, 0);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            an_edited_level_brings_its_new_definitions_and_an_unedited_one_keeps_its_classes),
        cmocka_unit_test(a_carried_entity_keeps_its_class_with_a_warning),
        cmocka_unit_test(an_edit_that_fails_leaves_the_old_definitions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
