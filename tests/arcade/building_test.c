// 2D entities from data, templates and scene files.
#include "arcade/arcade_rig.h"
#include "support/process.h"

#include <unistd.h>

TEST(every_key_is_optional_and_the_games_own_are_kept)
{
    kith_sim *sim = open_arcade();
    kith_ArcadeView empty = view_of(sim, build(sim, "{}"));
    assert_int_equal(kith_Arcade_shape(empty).kind, kith_ShapeKind_rect);
    assert_true(kith_Arcade_render_visible(empty) && !kith_Arcade_anim(empty).loop);
    kith_entity ship =
        build(sim, "{id: 7, name: Big Red Ship, tags: [' Ship', ship, ÉLITE, ''], points: 5}");
    assert_true(holds(sim, ship, "codename", "big_red_ship") && holds(sim, ship, "points", "5"));
    assert_true(holds(sim, ship, "tags", "[ship, élite]"));
    assert_int_equal(kith_arcade_first(sim, " SHIP "), ship);
    assert_id(sim, ship, "arena-2");
    close_rig(sim);
}

TEST(a_colour_takes_any_of_its_forms)
{
    static const char *const forms[][2] = {
        {"[1, 2, 3]", "[1, 2, 3, 255]"},          {"[1, 2, 3, 1]", "[1, 2, 3, 1]"},
        {"[1, 2, 3, 1.0]", "[1, 2, 3, 255]"},     {"{color: [1, 2, 3, 0.2]}", "[1, 2, 3, 51]"},
        {"'#f80'", "[255, 136, 0, 255]"},         {"'#10203040'", "[16, 32, 48, 64]"},
        {"{r: 9, g: 8, b: 7}", "[9, 8, 7, 255]"}, {"102030", "[16, 32, 48, 255]"},
    };
    kith_sim *sim = open_arcade();
    for (int i = 0; i < 8; i++) {
        char text[128];
        snprintf(text, sizeof text, "{style: {stroke: %s}}", forms[i][0]);
        kith_value style = field_of(sim, build(sim, text), "style");
        kith_value expected = parse(sim, forms[i][1]);
        assert_true(kith_value_equal(kith_value_find(kith_value_find(&style, "stroke"), "color"),
                                     &expected));
    }
    close_rig(sim);
}

TEST(a_velocity_and_an_acceleration_may_be_lists)
{
    kith_sim *sim = open_arcade();
    kith_Kinematic motion = kith_Arcade_kinematic(view_of(
        sim, build(sim, "{kinematic: {velocity: [1, 2], acceleration: [3, 4], max_speed: 5}}")));
    assert_true(motion.velocity.vx == 1 && motion.velocity.vy == 2 && motion.max_speed == 5);
    assert_true(motion.acceleration.ax == 3 && motion.acceleration.ay == 4);
    close_rig(sim);
}

TEST(positions_and_sizes_follow_the_viewport_and_overrides_merge_deeply)
{
    static const char base[] = "{transform: {size: {width: {relative: 0.05}, height: 20},"
                               " position: {x: {anchor: right, offset: 10}, y: {anchor: middle}}},"
                               " shape: {kind: circle}, collider: {kind: rect}}";
    kith_sim *sim = open_arcade();
    kith_entity plain = build(sim, base);
    assert_centre(sim, plain, 760 - 10 + 20, 290 + 10);
    assert_near(kith_Arcade_shape(view_of(sim, plain)).radius, 10, 0);
    assert_near(kith_Arcade_collider(view_of(sim, plain)).size.width, 40, 0);
    kith_entity moved =
        build_over(sim, base, "{transform: {position: {x: {relative: 0.25}, y: 7}}}");
    assert_centre(sim, moved, 190 + 10 + 20, 17);
    moved = build_over(sim, base,
                       "{transform: {position: {y: {value: 5, offset: 1}}, size: {height: 4}}}");
    assert_centre(sim, moved, 770, 8);
    moved = build_over(sim, base, "{transform: {center: [1, 2]}}");
    assert_centre(sim, moved, 1, 2);
    close_rig(sim);
}

TEST(a_wrong_kind_colour_or_number_names_the_file_line_and_key)
{
    static const char *const wrong[][2] = {
        {"shape: {kind: cirle}", "shape.kind"},
        {"style: {fill: [1, 2, 300]}", "style.fill[2]"},
        {"style: {fill: reddish}", "style.fill"},
        {"style: {fill: [1, 2, 3, 1.5]}", "style.fill[3]"},
        {"kinematic: {max_speed: fast}", "kinematic.max_speed"},
        {"transform: {size: {width: -1}}", "transform.size.width"},
        {"transform: {position: {x: {anchor: top}}}", "transform.position.x.anchor"},
        {"shape: {kind: poly, points: [[0, 0]]}", "3 points"},
        {"sprite: {texture: [1]}", "sprite.texture"},
        {"behaviors: [Warp]", "did you mean \"Wrap\""},
    };
    for (int i = 0; i < 10; i++) {
        char text[128];
        snprintf(text, sizeof text, "ship:\n  name: x\n  %s\n", wrong[i][0]);
        process_result result =
            RUN_KITH("template", write_temporary_text("t.yaml", text).text, "ship");
        assert_contains(result.err, "t.yaml:3:");
        assert_contains(result.err, wrong[i][1]);
        assert_exit(result, 1);
    }
}

TEST(the_six_outside_templates_build_unchanged)
{
    static const char file[] = SHARED_DIR "/outside/arcade/space-invaders.yml";
    static const char *const templates[][2] = {
        {"ship", "\"center\": {\"x\": 400, \"y\": 540}"},
        {"alien", "\"fps\": 5"},
        {"bullet", "Projectile_Player.png"},
        {"missile", "\"speed\": 520"},
        {"ufo", "\"points\": 100"},
        {"shelter", "shelterDamaged_9.png"},
    };
    if (access(file, R_OK) != 0) skip();
    for (int i = 0; i < 6; i++) {
        char key[128];
        snprintf(key, sizeof key, "gameplay.scenes.space_invaders.entities.templates.%s",
                 templates[i][0]);
        process_result result = RUN_KITH("template", file, key, "--viewport", "800x600");
        assert_exit(result, 0);
        assert_string_equal(result.err, "");
        assert_contains(result.out, templates[i][1]);
    }
}

TEST(a_scene_file_gives_systems_domains_templates_and_grids_that_survive_a_save)
{
    test_path path = write_temporary_text(
        "scene.yaml",
        "arcade:\n  viewport: [200, 100]\n  systems: [movement]\n  domains: {shots: [5, 6]}\n"
        "  templates: {dot: {kinematic: {velocity: {vx: 60}}}}\n"
        "  entities: [{template: dot, grid: {columns: 2, rows: 2, spacing: [10, 20]}}]\n");
    kith_sim *sims[2];
    for (int i = 0; i < 2; i++) {
        sims[i] = open_rig(arena_def(), NULL);
        assert_done(sims[i], kith_add_arcade_file(sims[i], path.text, NULL));
    }
    assert_done(sims[0], kith_arcade_populate(sims[0], NULL));
    assert_done(sims[0], kith_save_file(sims[0], temporary_path("scene.sav").text));
    assert_done(sims[1], kith_load_file(sims[1], temporary_path("scene.sav").text));
    run_steps(sims[1], 3);
    assert_centre(sims[1], entity_of(sims[1], "arena-4"), 13, 20);
    assert_int_equal(kith_domain_allocate(sims[1], "shots"), 5);
    assert_no_spawn(sims[1], kith_arcade_spawn_template(sims[1], "dott", kith_value_null()),
                    KITH_ERROR_UNKNOWN, "did you mean \"dot\"");
    for (int i = 0; i < 2; i++) close_rig(sims[i]);
}

TEST(typed_overrides_replace_only_what_they_name)
{
    kith_sim *sim = open_rig(arena_def(), NULL);
    test_path path = write_temporary_text(
        "typed.yaml",
        "arcade: {templates: {shot: {transform: {position: {x: 0, y: 0}, size: {width: "
        "4, height: 8}}, kinematic: {max_speed: 70}}}}");
    assert_done(sim, kith_add_arcade_file(sim, path.text, NULL));
    kith_arcade_overrides overrides = {KITH_WITH(center, {30, 40}), KITH_WITH(velocity, {0, -5}),
                                       .more = parse(sim, "{transform: {rotation_deg: 90}}")};
    kith_entity shot = kith_arcade_spawn_with(sim, "shot", overrides);
    kith_ArcadeView view = view_of(sim, shot);
    assert_centre(sim, shot, 30, 40);
    assert_true(kith_Arcade_transform(view).size.height == 8 &&
                kith_Arcade_transform(view).rotation_deg == 90);
    assert_true(kith_Arcade_kinematic(view).velocity.vy == -5 &&
                kith_Arcade_kinematic(view).max_speed == 70);
    close_rig(sim);
}

TEST(an_entity_that_is_built_on_a_prefab_has_its_children)
{
    kith_sim *sim = open_scene();
    assert_done(sim, kith_add_arcade(sim, (kith_vec2){800, 600}));
    kith_value pair = parse(sim, "{type: Pair, behaviors: [], children: [{entity: Thing}]}");
    assert_done(sim, kith_register_definitions(kith_sim_registry(sim), &pair, NULL));
    kith_entity root = build(sim, "{entity: Pair, transform: {center: [3, 4]}}");
    assert_centre(sim, root, 3, 4);
    assert_int_equal(kith_find_children(sim, root, NULL, NULL, 0), 1);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_is_optional_and_the_games_own_are_kept),
        cmocka_unit_test(typed_overrides_replace_only_what_they_name),
        cmocka_unit_test(a_colour_takes_any_of_its_forms),
        cmocka_unit_test(a_velocity_and_an_acceleration_may_be_lists),
        cmocka_unit_test(positions_and_sizes_follow_the_viewport_and_overrides_merge_deeply),
        cmocka_unit_test(a_wrong_kind_colour_or_number_names_the_file_line_and_key),
        cmocka_unit_test(the_six_outside_templates_build_unchanged),
        cmocka_unit_test(
            a_scene_file_gives_systems_domains_templates_and_grids_that_survive_a_save),
        cmocka_unit_test(an_entity_that_is_built_on_a_prefab_has_its_children),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
