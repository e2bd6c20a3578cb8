// A 2D game whose levels each have a scene.
#include "host/host_rig.h"

#include <kith/arcade.h>

static const char first_stage[] = "name: one\n"
                                  "arcade:\n"
                                  "  viewport: [200, 100]\n"
                                  "  systems: [movement]\n"
                                  "  domains: {shots: [5, 6]}\n"
                                  "  templates: {rock: {kinematic: {velocity: {vx: 60, vy: 0}}}}\n"
                                  "  entities: [{template: rock}]\n";

static void write_stages(void)
{
    write_temporary_text("two.yaml", "name: two\n"
                                     "arcade:\n"
                                     "  extends: level.yaml\n"
                                     "  viewport: [400, 100]\n"
                                     "  systems: [movement, wrap]\n"
                                     "  domains: {bombs: [9, 9]}\n"
                                     "  entities: [{template: rock, grid: {columns: 3, spacing: "
                                     "[10, 0]}}]\n");
    write_temporary_text("plain.yaml", "name: plain");
}

static float x_of(kith_sim *sim, const char *id)
{
    kith_ArcadeView view;
    assert_true(kith_Arcade_of(sim, kith_find(sim, id), &view));
    return kith_Arcade_transform(view).center.x;
}

static void travel(kith_host *host)
{
    kith_sim *sim = host->sim;
    kith_entity rock = kith_find(sim, "one-1");
    kith_entering_def entering = kith_default_entering_def();
    entering.carry = &rock;
    entering.carry_count = 1;
    assert_ok(kith_last_error(sim), kith_change_level(sim, "two.yaml", &entering));
    assert_int_equal(kith_entity_count(sim), 1 + 3);
    assert_true(kith_arcade_viewport(sim).x == 400 && kith_Wrap_of(sim, rock, NULL));
    assert_true(kith_domain_allocate(sim, "shots") == 5 && kith_domain_allocate(sim, "bombs") == 9);
    play(host, 2);
    assert_float_equal(x_of(sim, "one-4"), 2 * 10 + 2, 1e-4);

    assert_int_equal(kith_save_file(sim, temporary_path("two.json").text), KITH_OK);
    uint64_t saved = kith_hash(sim);
    assert_int_equal(kith_change_level(sim, "plain.yaml", NULL), KITH_OK);
    assert_true(kith_entity_count(sim) == 0 && kith_arcade_viewport(sim).x == 200);
    assert_false(
        kith_Wrap_of(sim, kith_arcade_spawn_template(sim, "rock", kith_value_null()), NULL));

    assert_int_equal(kith_load_file(sim, temporary_path("two.json").text), KITH_OK);
    assert_true(kith_hash(sim) == saved && kith_arcade_viewport(sim).x == 400);
}

TEST(each_level_puts_its_scene_in_force_and_so_does_a_load)
{
    write_stages();
    watch(first_stage, travel);
}

static void stumble(kith_host *host)
{
    static const char *const cases[][2] = {
        {"{viewport: [9, 9], entities: [{}, {template: rock}]}", "unknown template \"rock\""},
        {"{viewport: [0, 9]}",
         ":1:32: error: arcade: viewport: a viewport's sides must be above 0"},
        {"{extends: bad2.yaml}", "extend each other in a cycle"},
        {"{extends: plain.yaml}", "plain.yaml:1:1: error: "},
    };
    uint64_t before = kith_hash(host->sim);
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        char name[32], text[128];
        snprintf(name, sizeof name, "bad%d.yaml", i);
        snprintf(text, sizeof text, "{name: bad, arcade: %s}", cases[i][0]);
        write_temporary_text(name, text);
        assert_int_not_equal(kith_change_level(host->sim, name, NULL), KITH_OK);
        assert_contains(kith_last_error(host->sim)->message, cases[i][1]);
        assert_true(kith_hash(host->sim) == before && kith_arcade_viewport(host->sim).x == 200);
    }
}

TEST(a_wrong_scene_leaves_the_old_level_running)
{
    write_stages();
    watch(first_stage, stumble);
}

static void edit_base(kith_host *host)
{
    assert_true(edit(host, "base.yaml", "arcade: {viewport: [30, 30]}"));
    assert_true(kith_arcade_viewport(host->sim).x == 30);
}

TEST(the_file_that_a_scene_extends_is_watched)
{
    write_temporary_text("base.yaml", "arcade: {viewport: [20, 20]}");
    watch("{name: a, arcade: {extends: base.yaml}}", edit_base);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_level_puts_its_scene_in_force_and_so_does_a_load),
        cmocka_unit_test(a_wrong_scene_leaves_the_old_level_running),
        cmocka_unit_test(the_file_that_a_scene_extends_is_watched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
