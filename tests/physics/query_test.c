// Layers, and queries about colliders.
#include "physics/physics_rig.h"

static const kith_ray along_x = {{0, 0, 0}, {2, 0, 0}, INFINITY};

static kith_entity first_along_x(kith_sim *sim, kith_collider_filter filter)
{
    kith_collider_hit hit = {0};
    kith_cast_ray(sim, along_x, &filter, &hit);
    return hit.entity;
}

TEST(two_things_meet_only_if_each_masks_the_others_layer)
{
    kith_sim *sim =
        open_cubes("0", "{'mesh': 0, 'scale': [40, 1, 40], 'translation': [0, -0.5, 0], 'extras': "
                        "{'collider': 'box', 'collisionLayer': 2, 'collisionMask': 5}}");
    kith_entity plain = spawn(sim, "Crate", "{position: [0, 0.5, 0]}");
    kith_entity unwanted = spawn(sim, "Layered", "{position: [2, 0.5, 0], collisionLayer: 2}");
    kith_entity unwilling = spawn(sim, "Layered", "{position: [4, 0.5, 0], collisionMask: 1}");
    kith_entity fourth =
        spawn(sim, "Layered", "{position: [6, 0.5, 0], collisionLayer: 4, collisionMask: 10}");
    kith_entity sensor = spawn(sim, "Layered",
                               "{mass: 0, trigger: true, size: [20, 1, 1], position: [0, 1, 0], "
                               "collisionLayer: 8, collisionMask: 4}");
    run_steps(sim, 60);
    assert_near(kith_world_position(sim, plain).y, 0.5, 0.005);
    assert_near(kith_world_position(sim, fourth).y, 0.5, 0.005);
    assert_true(kith_world_position(sim, unwanted).y < -3 &&
                kith_world_position(sim, unwilling).y < -3);
    assert_true(holds(sim, sensor, "overlapping", "[arena-4]"));
    set(sim, fourth, "collisionMask", "0");
    run_steps(sim, 60);
    assert_true(kith_world_position(sim, fourth).y < -3 && holds(sim, sensor, "overlapping", "[]"));
    close_rig(sim);
}

TEST(a_body_that_has_long_been_at_rest_notices_each_write_to_its_fields)
{
    static const char *const writes[][2] = {{"velocity", "[0, 9, 0]"}, {"position", "[0, 9, 0]"},
                                            {"gravityScale", "-1"},    {"size", "[1, 3, 1]"},
                                            {"collisionMask", "0"},    {"trigger", "true"},
                                            {"force", "[0, 500, 0]"}};
    for (int i = 0; i < 7; i++) {
        kith_sim *sim = open_physics();
        spawn(sim, "Crate", FLOOR);
        kith_entity crate = spawn(sim, "Layered", "{position: [0, 0.5, 0]}");
        run_steps(sim, 60);
        assert_true(kith_Body_is_asleep(body_of(sim, crate)));
        set(sim, crate, writes[i][0], writes[i][1]);
        run_steps(sim, 30);
        assert_true(fabsf(kith_world_position(sim, crate).y - 0.5F) > 0.5F);
        close_rig(sim);
    }
}

TEST(a_ray_finds_the_surface_of_each_shape_and_a_shape_stops_short_by_its_size)
{
    static const char *const shapes[] = {"box", "sphere", "capsule", "cylinder", "mesh", "hull"};
    for (int i = 0; i < 6; i++) {
        kith_sim *sim = open_physics();
        kith_entity target =
            spawnf(sim, "Zone", "{shape: %s, size: [2, 2, 2], position: [10, 0, 0]}", shapes[i]);
        kith_collider_hit hit;
        assert_true(kith_cast_ray(sim, along_x, NULL, &hit) && hit.entity == target);
        assert_point(hit.point, 9, 0, 0);
        assert_near(hit.normal.x, -1, 1e-5);
        assert_near(hit.distance, 9, 1e-5);
        assert_true(kith_cast_shape(
            sim, (kith_query_shape){.shape = (kith_Shape)(i % 4), .size = {1, 1, 1}}, along_x, NULL,
            &hit));
        assert_near(hit.distance, 8.5, 1e-4);
        assert_false(kith_cast_ray(sim, (kith_ray){{0, 0, 0}, {1, 0, 0}, 8.9F}, NULL, NULL));
        assert_false(kith_cast_ray(sim, (kith_ray){{0, 1.01F, 0}, {1, 0, 0}, 99}, NULL, NULL));
        assert_false(kith_cast_ray(sim, (kith_ray){{0, 0, 0}, {NAN, 0, 0}, 99}, NULL, NULL));
        close_rig(sim);
    }
}

TEST(queries_pass_over_triggers_other_layers_and_the_disabled_and_see_changes_at_once)
{
    kith_sim *sim = open_physics();
    kith_entity sensor = spawn(sim, "Crate", "{mass: 0, trigger: true, position: [2, 0, 0]}");
    kith_entity near = spawn(sim, "Crate", "{mass: 0, position: [4, 0, 0]}");
    kith_entity far = spawn(sim, "Layered", "{mass: 0, collisionLayer: 2, position: [6, 0, 0]}");
    run_steps(sim, 1);
    assert_int_equal(first_along_x(sim, (kith_collider_filter){0}), near);
    assert_int_equal(first_along_x(sim, (kith_collider_filter){.triggers = true}), sensor);
    assert_int_equal(first_along_x(sim, (kith_collider_filter){.skipped_layers = ~2}), far);
    assert_int_equal(first_along_x(sim, (kith_collider_filter){.skipped_layers = ~0}), KITH_NONE);
    assert_int_equal(first_along_x(sim, (kith_collider_filter){.ignore = near}), far);
    kith_entity found[2];
    assert_int_equal(kith_overlap_shape(sim, (kith_query_shape){.size = {9, 1, 1}},
                                        (kith_vec3){4, 0, 0}, NULL, found, 2),
                     2);
    assert_true(found[0] == near && found[1] == far);

    assert_done(sim, kith_set_enabled(sim, near, false));
    assert_int_equal(first_along_x(sim, (kith_collider_filter){0}), far);
    run_steps(sim, 1);
    assert_int_equal(first_along_x(sim, (kith_collider_filter){0}), far);
    assert_done(sim, kith_set_enabled(sim, near, true));
    assert_int_equal(first_along_x(sim, (kith_collider_filter){0}), near);
    set(sim, far, "position", "[3, 0, 0]");
    assert_int_equal(first_along_x(sim, (kith_collider_filter){0}), far);
    kith_entity walker = spawn(sim, "Walker", "{position: [1, 0, 0]}");
    assert_int_equal(first_along_x(sim, (kith_collider_filter){0}), walker);
    kith_despawn(sim, walker);
    assert_int_equal(first_along_x(sim, (kith_collider_filter){0}), far);
    close_rig(sim);
}

static void look_down(kith_self self, float dt)
{
    (void)dt;
    kith_collider_hit hit;
    if (kith_cast_ray(kith_self_sim(self), (kith_ray){{0.3F, 5, 0.2F}, {0, -1, 0}, 9}, NULL, &hit))
        trace(kith_self_sim(self), "%.2f", hit.distance);
}

TEST(a_hook_can_ask_before_there_is_any_body)
{
    static const kith_behavior looker = {.name = "Looker", .hooks = {.update = look_down}};
    kith_sim *sim = open_terrain(10, 10, 0);
    assert_done(sim, kith_attach(sim, spawn(sim, "Thing", "{}"), &looker));
    run_steps(sim, 1);
    spawn(sim, "Crate", "{mass: 0}");
    run_steps(sim, 1);
    assert_trace(sim, "5.00 4.50 ");
    close_rig(sim);
}

TEST(a_shot_is_judged_against_where_its_target_was)
{
    kith_sim *sim = open_physics();
    assert_done(sim, kith_keep_collider_history(sim, 20));
    kith_entity runner = spawn(
        sim, "Crate",
        "{size: [1, 1, 0.2], gravityScale: 0, position: [5, 0, -9.75], velocity: [0, 0, 30]}");
    run_steps(sim, 30);
    // It crossed the ray 19.5 steps in.
    assert_int_equal(first_along_x(sim, (kith_collider_filter){0}), KITH_NONE);
    assert_int_equal(first_along_x(sim, (kith_collider_filter){.steps_ago = 10}), KITH_NONE);
    assert_int_equal(first_along_x(sim, (kith_collider_filter){.steps_ago = 10.5F}), runner);
    assert_int_equal(first_along_x(sim, (kith_collider_filter){.steps_ago = 1e9F}), KITH_NONE);
    close_rig(sim);
}

TEST(shapes_keep_to_a_filter_as_rays_do_and_wild_numbers_find_nothing)
{
    kith_sim *sim = open_physics();
    kith_entity zone = spawn(
        sim, "Zone", "{mass: 0, trigger: true, shape: mesh, size: [4, 4, 4], position: [5, 0, 0]}");
    kith_entity hidden = spawn(sim, "Crate", "{mass: 0, enabled: false, position: [5, 0, 0]}");
    kith_entity wall = spawn(sim, "Layered", "{mass: 0, collisionLayer: 2, position: [9, 0, 0]}");
    const kith_query_shape ball = {.shape = kith_Shape_sphere, .size = {1, 1, 1}};
    const kith_collider_filter triggers = {.triggers = true}, first_layer = {.skipped_layers = ~1};
    kith_collider_hit hit;
    kith_entity found;
    assert_true(kith_cast_shape(sim, ball, along_x, NULL, &hit) && hit.entity == wall);
    assert_true(kith_cast_shape(sim, ball, along_x, &triggers, &hit) && hit.entity == zone);
    assert_false(kith_cast_shape(sim, ball, along_x, &first_layer, &hit));
    assert_int_equal(kith_overlap_shape(sim, ball, (kith_vec3){5, 0, 0}, NULL, NULL, 0), 0);
    assert_int_equal(kith_overlap_shape(sim, ball, (kith_vec3){9, 0, 0}, &first_layer, NULL, 0), 0);
    assert_int_equal(kith_overlap_shape(sim, ball, (kith_vec3){5, 0, 0}, &triggers, &found, 1), 1);
    assert_int_equal(found, zone);
    assert_done(sim, kith_set_enabled(sim, hidden, true));
    assert_int_equal(kith_overlap_shape(sim, ball, (kith_vec3){5, 0, 0}, NULL, NULL, 0), 1);

    static const float wild[] = {NAN, INFINITY, -INFINITY, 3e38F};
    for (int i = 0; i < 4; i++) {
        kith_vec3 v = {wild[i], 0, 0};
        assert_false(kith_cast_ray(sim, (kith_ray){v, {-1, 0, 0}, INFINITY}, &triggers, &hit));
        assert_int_equal(kith_overlap_shape(sim, ball, v, &triggers, NULL, 0), 0);
        kith_query_shape odd = {.size = v, .rotation = {wild[i], 0, 0, 1}};
        assert_int_equal(kith_cast_shape(sim, odd, along_x, NULL, &hit), i == 3);
    }
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_things_meet_only_if_each_masks_the_others_layer),
        cmocka_unit_test(a_body_that_has_long_been_at_rest_notices_each_write_to_its_fields),
        cmocka_unit_test(a_ray_finds_the_surface_of_each_shape_and_a_shape_stops_short_by_its_size),
        cmocka_unit_test(
            queries_pass_over_triggers_other_layers_and_the_disabled_and_see_changes_at_once),
        cmocka_unit_test(a_hook_can_ask_before_there_is_any_body),
        cmocka_unit_test(a_shot_is_judged_against_where_its_target_was),
        cmocka_unit_test(shapes_keep_to_a_filter_as_rays_do_and_wild_numbers_find_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
