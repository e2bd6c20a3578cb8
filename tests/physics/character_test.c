// A character on a course.
#include "physics/physics_rig.h"

static kith_Character walker_of(kith_sim *sim, kith_entity entity)
{
    kith_Character self;
    assert_true(kith_Character_edit(sim, entity, &self));
    return self;
}

static kith_entity open_floor(kith_sim **sim, const char *state)
{
    *sim = open_physics();
    spawn(*sim, "Crate", FLOOR);
    kith_entity walker = spawnf(*sim, "Walker", "{position: [0, 0.91, 0], %s}", state);
    return walker;
}

static void walk_on_ground(kith_sim *sim, kith_entity walker, const char *walk, int steps)
{
    set(sim, walker, "walk", walk);
    for (int i = 0; i < steps; i++) {
        run_steps(sim, 1);
        assert_true(kith_Character_onGround(walker_of(sim, walker)));
    }
}

TEST(it_walks_at_its_pace_and_jumps_as_high_as_its_speed_says)
{
    kith_sim *sim;
    kith_entity walker = open_floor(&sim, "walk: [3, 0, 4]");
    run_steps(sim, 60);
    assert_place(sim, walker, 3, 0.9, 4, 0.006);
    assert_id(sim, kith_Character_ground(walker_of(sim, walker)), "arena-1");
    assert_near(kith_Character_velocity(walker_of(sim, walker)).z, 4, 1e-3);
    assert_true(kith_Character_jump(walker_of(sim, walker), 5));
    run_steps(sim, 30);
    assert_false(kith_Character_jump(walker_of(sim, walker), 5));
    assert_near(kith_world_position(sim, walker).y, 0.9 + 25 / (2 * 9.81), 0.05);
    run_steps(sim, 35);
    assert_true(kith_Character_onGround(walker_of(sim, walker)));
    close_rig(sim);
}

TEST(it_climbs_stairs_at_any_pace_keeps_to_them_going_down_and_stops_at_a_higher_step)
{
    static const char *const paces[][2] = {{"[0.5, 0, 0]", "[-0.5, 0, 0]"},
                                           {"[6, 0, 0]", "[-6, 0, 0]"}};
    for (int fast = 0; fast < 2; fast++) {
        kith_sim *sim;
        kith_entity walker = open_floor(&sim, "");
        for (int i = 0; i < 5; i++)
            spawnf(sim, "Crate", "{mass: 0, size: [10, 0.33, 4], position: [%g, %g, 0]}",
                   6 + 0.4 * i, 0.33 * (i + 0.5));
        spawn(sim, "Crate", "{mass: 0, size: [2, 0.37, 4], position: [5, 1.835, 0]}");
        run_steps(sim, 5);
        walk_on_ground(sim, walker, paces[fast][0], fast ? 60 : 500);
        assert_place(sim, walker, 3.7, 2.55, 0, 0.01);
        walk_on_ground(sim, walker, paces[fast][1], fast ? 40 : 480);
        assert_place(sim, walker, -0.3, 0.9, 0, 0.05);
        close_rig(sim);
    }
}

TEST(it_steps_over_a_rail_a_pipe_and_a_ridge_that_are_lower_than_a_step)
{
    for (int i = 0; i < 6; i++) {
        kith_sim *sim;
        kith_entity walker = open_floor(&sim, "");
        double height = i % 2 ? 0.38 : 0.32;
        if (i / 2 == 0)
            spawnf(sim, "Crate", "{mass: 0, size: [0.002, %g, 8], position: [1, 0, 0]}",
                   2 * height);
        else if (i / 2 == 1)
            spawnf(sim, "Crate",
                   "{mass: 0, shape: cylinder, size: [%g, 8, %g], position: [1, %g, 0], "
                   "rotation: [0.70710678, 0, 0, 0.70710678]}",
                   height, height, height / 2);
        else // a square beam on its edge, whose near side slopes at 60 degrees
            spawnf(sim, "Crate",
                   "{mass: 0, size: [1, 1, 8], position: [1, %g, 0], rotation: [0, 0, 0.5, "
                   "0.8660254]}",
                   height - 0.683);
        run_steps(sim, 5);
        walk_on_ground(sim, walker, "[2, 0, 0]", 75);
        if (i % 2)
            assert_true(kith_world_position(sim, walker).x < 0.75F);
        else
            assert_place(sim, walker, 2.5, 0.9, 0, 0.02);
        close_rig(sim);
    }
}

TEST(it_climbs_and_stands_on_a_slope_within_its_limit_and_slips_off_one_beyond_it)
{
    for (int steep = 0; steep < 2; steep++) {
        kith_sim *sim;
        kith_entity walker = open_floor(&sim, "");
        double angle = steep ? 0.83 : 0.77;
        spawnf(sim, "Crate",
               "{mass: 0, size: [30, 1, 9], position: [%f, %f, 0], rotation: [0, 0, %f, %f]}",
               1 + 0.5 * sin(angle), -0.5 * cos(angle), sin(angle / 2), cos(angle / 2));
        run_steps(sim, 5);
        walk_on_ground(sim, walker, "[3, 0, 0]", 60);
        walk_on_ground(sim, walker, "[0, 0, 0]", 120);
        if (steep) {
            assert_place(sim, walker, 1 - 0.3 * tan(angle / 2), 0.9, 0, 0.01);
            set(sim, walker, "position", "[4, 6, 0]");
            run_steps(sim, 120);
            assert_near(kith_world_position(sim, walker).y, 0.9, 0.01);
        } else {
            assert_place(sim, walker, 3, 2 * tan(angle) + 0.6 + 0.3 / cos(angle), 0, 0.01);
            walk_on_ground(sim, walker, "[-9, 0, 0]", 20);
        }
        close_rig(sim);
    }
}

TEST(it_slides_along_a_wall_into_a_corner_and_a_low_ceiling_ends_its_jump)
{
    kith_sim *sim;
    kith_entity walker = open_floor(&sim, "");
    for (int i = 0; i < 8; i++)
        spawnf(sim, "Crate", "{mass: 0, size: [1, 4, 1], position: [1.5, 2, %d]}", i);
    spawn(sim, "Crate", "{mass: 0, size: [9, 4, 1], position: [0, 2, 6.5]}");
    spawn(sim, "Crate", "{mass: 0, size: [9, 1, 3], position: [0, 2.5, 5]}");
    run_steps(sim, 5);
    walk_on_ground(sim, walker, "[3, 0, 3]", 60);
    assert_place(sim, walker, 0.7, 0.9, 3, 0.01);
    walk_on_ground(sim, walker, "[3, 0, 3]", 90);
    assert_place(sim, walker, 0.7, 0.9, 5.7, 0.01);
    kith_Character_jump(walker_of(sim, walker), 8);
    for (int i = 0; i < 20; i++) {
        run_steps(sim, 1);
        assert_true(kith_world_position(sim, walker).y < 1.1F);
    }
    assert_true(kith_Character_onGround(walker_of(sim, walker)));
    close_rig(sim);
}

TEST(it_rides_a_turning_lift_up_and_down_and_keeps_a_platforms_speed_in_a_jump)
{
    kith_sim *sim = open_physics();
    kith_entity table = spawn(sim, "Crate", "{mass: 0, size: [8, 1, 8], position: [0, -0.5, 0]}");
    kith_entity walker = spawn(sim, "Walker", "{position: [2, 0.91, 0]}");
    run_steps(sim, 5);
    for (int i = 1; i <= 120; i++) {
        kith_Body_set_rotation(
            edit_body(sim, table),
            kith_quat_from_axis_angle((kith_vec3){0, 1, 0}, KITH_PI * (float)i / 240));
        kith_Body_set_position_y(edit_body(sim, table), 5.5F - fabsf((float)i - 60) / 10);
        walk_on_ground(sim, walker, "[0, 0, 0]", 1);
        assert_near(kith_world_position(sim, walker).y - kith_world_position(sim, table).y, 1.4,
                    0.006);
    }
    assert_place(sim, walker, 0, 0.9, -2, 0.006);
    for (int i = 1; i <= 90; i++) {
        kith_Body_set_position_x(edit_body(sim, table), (float)i / 10);
        if (i == 10) assert_true(kith_Character_jump(walker_of(sim, walker), 4));
        run_steps(sim, 1);
    }
    assert_place(sim, walker, 9, 0.9, -2, 0.11);
    close_rig(sim);
}

TEST(it_crosses_a_terrain_without_leaving_it_or_losing_its_pace)
{
    kith_sim *sim = open_terrain(30, 50, 0.8F);
    kith_entity walker = spawn(sim, "Walker", "{position: [-12, 2, -9]}");
    run_steps(sim, 60);
    walk_on_ground(sim, walker, "[4, 0, 3]", 360);
    assert_place(sim, walker, 12, 0.92 + terrain_height(12, 9, 0.8F), 9, 0.06);
    close_rig(sim);
}

TEST(it_pushes_a_light_body_but_not_a_heavy_one_sets_off_triggers_and_minds_its_mask)
{
    kith_sim *sim;
    kith_entity walker = open_floor(&sim, "walk: [2, 0, 0], collisionMask: 1");
    kith_entity light = spawn(sim, "Crate", "{mass: 10, position: [2, 0.5, 0]}");
    kith_entity heavy = spawn(sim, "Crate", "{mass: 500, position: [2, 0.5, 5]}");
    kith_entity other = spawn(sim, "Walker", "{position: [0, 0.91, 5], walk: [2, 0, 0]}");
    kith_entity sensor =
        spawn(sim, "Crate", "{mass: 0, trigger: true, size: [1, 0.2, 1], position: [4, 1.5, 0]}");
    spawn(sim, "Layered",
          "{mass: 0, collisionLayer: 2, size: [0.1, 0.5, 1], position: [1, 1.5, 0]}");
    run_steps(sim, 120);
    assert_near(kith_world_position(sim, walker).x, 4, 0.2);
    assert_near(kith_world_position(sim, light).x, kith_world_position(sim, walker).x + 0.8, 0.05);
    assert_near(kith_world_position(sim, heavy).x, 2, 0.02);
    assert_near(kith_world_position(sim, other).x, 1.2, 0.02);
    assert_true(holds(sim, sensor, "overlapping", "[arena-2]") &&
                holds(sim, walker, "overlapping", "[arena-6]"));
    assert_true(holds(sim, other, "touching", "[arena-1, arena-4]"));
    close_rig(sim);
}

TEST(a_client_that_moves_it_alone_gets_the_bits_of_the_step)
{
    kith_sim *server = open_terrain(30, 20, 0.8F), *client = open_terrain(30, 20, 0.8F);
    kith_sim *sims[2] = {server, client};
    kith_entity walkers[2];
    for (int i = 0; i < 2; i++) {
        walkers[i] = spawn(sims[i], "Walker", "{position: [-9, 2, 0], walk: [4, 0, 1]}");
        spawn(sims[i], "Crate", "{mass: 0, size: [1, 9, 3], rotation: [0, 0.3, 0, 0.95]}");
    }
    for (int step = 0; step < 240; step++) {
        for (int i = 0; i < 2 && step % 70 == 60; i++)
            kith_Character_jump(walker_of(sims[i], walkers[i]), 4);
        run_steps(server, 1);
        assert_done(client, kith_move_character(client, walkers[1]));
        kith_vec3 places[2] = {kith_world_position(server, walkers[0]),
                               kith_world_position(client, walkers[1])};
        assert_memory_equal(&places[0], &places[1], sizeof *places);
    }
    assert_refused(client, kith_move_character(client, spawn(client, "Thing", "{}")),
                   KITH_ERROR_VALUE, "no enabled Character");
    close_rig(server);
    close_rig(client);
}

TEST(one_that_is_put_waist_deep_in_a_terrain_or_a_tiled_floor_comes_up_where_it_is)
{
    for (int tiled = 0; tiled < 2; tiled++) {
        kith_sim *sim = tiled ? open_physics() : open_terrain(20, 20, 0);
        for (int i = 0; tiled && i < 9; i++)
            spawnf(sim, "Crate", "{mass: 0, size: [1, 3, 1], position: [%d, -1.5, %d]}", i % 3 - 1,
                   i / 3 - 1);
        kith_entity walker = spawn(sim, "Walker", "{position: [0.3, -0.1, 0.2]}");
        run_steps(sim, 5);
        assert_place(sim, walker, 0.3, 0.9, 0.2, 0.006);
        close_rig(sim);
    }
}

TEST(characters_that_are_spawned_on_one_spot_step_apart)
{
    enum { COUNT = 12 };
    kith_sim *sim;
    kith_entity walkers[COUNT] = {open_floor(&sim, "")};
    for (int i = 1; i < COUNT; i++) walkers[i] = spawn(sim, "Walker", "{position: [0, 0.91, 0]}");
    run_steps(sim, 30);
    for (int i = 0; i < COUNT; i++) {
        assert_place(sim, walkers[i], 0, 0.9, 0, 3);
        assert_true(kith_Character_onGround(walker_of(sim, walkers[i])));
        for (int j = 0; j < i; j++)
            assert_true(kith_vec3_distance(kith_world_position(sim, walkers[i]),
                                           kith_world_position(sim, walkers[j])) > 0.59F);
    }
    close_rig(sim);
}

TEST(a_thin_wall_pushes_it_along_at_any_speed)
{
    for (int speed = 2; speed < 50; speed *= 4) {
        kith_sim *sim;
        kith_entity walker = open_floor(&sim, "");
        kith_entity wall =
            spawn(sim, "Crate", "{mass: 0, size: [0.1, 3, 9], position: [-0.5, 1.5, 0]}");
        run_steps(sim, 5);
        for (int i = 1; i <= 30; i++) {
            kith_Body_set_position_x(edit_body(sim, wall), (float)(speed * i) / 60 - 0.5F);
            run_steps(sim, 1);
        }
        assert_place(sim, walker, speed * 0.5 - 0.5 + 0.35, 0.9, 0, 0.01);
        close_rig(sim);
    }
}

TEST(under_a_mirrored_and_stretched_parent_it_walks_in_the_world_and_climbs_mirrored_meshes)
{
    kith_sim *sim = open_cubes(
        "0", "{'name': 'Root', 'scale': [-2, 1, 3], 'rotation': [0, 0.3826834, 0, 0.9238795], "
             "'children': [1, 2], 'extras': {'entity': 'thing'}},"
             "{'mesh': 0, 'scale': [20, 1, 20], 'translation': [0, -0.5, 0], 'extras': "
             "{'collider': 'mesh'}},"
             "{'mesh': 0, 'scale': [2, 0.3, 2], 'translation': [0, 0.15, 0], 'extras': "
             "{'collider': 'hull'}}");
    kith_entity walker = spawn(sim, "Walker", "{position: [-6, 0.91, 0]}");
    assert_done(sim, kith_set_parent_in_place(sim, walker,
                                              describe(sim, kith_find_node(sim, "Root")).entity));
    run_steps(sim, 5);
    walk_on_ground(sim, walker, "[3, 0, 0]", 120);
    assert_place(sim, walker, 0, 1.2, 0, 0.01);
    close_rig(sim);
}

TEST(it_is_held_by_a_mesh_trigger_and_misses_no_thin_one)
{
    kith_sim *sim;
    kith_entity walker = open_floor(&sim, "walk: [3, 0, 0]");
    spawn(sim, "Zone",
          "{mass: 0, trigger: true, shape: mesh, size: [6, 6, 6], position: [4, 1, 0]}");
    spawn(sim, "Crate", "{mass: 0, trigger: true, size: [0.01, 6, 6], position: [12, 1, 0]}");
    run_steps(sim, 3);
    trace_events(sim);
    run_steps(sim, 77);
    assert_trace(sim, "trigger_entered:arena-2:arena-3 trigger_entered:arena-3:arena-2 ");
    run_steps(sim, 80);
    assert_trace(sim, "trigger_exited:arena-2:arena-3 trigger_exited:arena-3:arena-2 ");
    set(sim, walker, "walk", "[500, 0, 0]");
    run_steps(sim, 1);
    set(sim, walker, "walk", "[0, 0, 0]");
    run_steps(sim, 2);
    assert_trace(sim, "trigger_entered:arena-2:arena-4 trigger_entered:arena-4:arena-2 "
                      "trigger_exited:arena-2:arena-4 trigger_exited:arena-4:arena-2 ");
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_walks_at_its_pace_and_jumps_as_high_as_its_speed_says),
        cmocka_unit_test(
            it_climbs_stairs_at_any_pace_keeps_to_them_going_down_and_stops_at_a_higher_step),
        cmocka_unit_test(it_steps_over_a_rail_a_pipe_and_a_ridge_that_are_lower_than_a_step),
        cmocka_unit_test(
            it_climbs_and_stands_on_a_slope_within_its_limit_and_slips_off_one_beyond_it),
        cmocka_unit_test(it_slides_along_a_wall_into_a_corner_and_a_low_ceiling_ends_its_jump),
        cmocka_unit_test(it_rides_a_turning_lift_up_and_down_and_keeps_a_platforms_speed_in_a_jump),
        cmocka_unit_test(it_crosses_a_terrain_without_leaving_it_or_losing_its_pace),
        cmocka_unit_test(
            it_pushes_a_light_body_but_not_a_heavy_one_sets_off_triggers_and_minds_its_mask),
        cmocka_unit_test(a_client_that_moves_it_alone_gets_the_bits_of_the_step),
        cmocka_unit_test(
            one_that_is_put_waist_deep_in_a_terrain_or_a_tiled_floor_comes_up_where_it_is),
        cmocka_unit_test(characters_that_are_spawned_on_one_spot_step_apart),
        cmocka_unit_test(a_thin_wall_pushes_it_along_at_any_speed),
        cmocka_unit_test(
            under_a_mirrored_and_stretched_parent_it_walks_in_the_world_and_climbs_mirrored_meshes),
        cmocka_unit_test(it_is_held_by_a_mesh_trigger_and_misses_no_thin_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
