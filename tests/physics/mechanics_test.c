// Bodies against the results of mechanics.
#include "physics/physics_rig.h"

#define G 9.81

static const char *const shapes[] = {"box", "sphere", "capsule", "cylinder", "hull"};

static void spawn_slope(kith_sim *sim, double angle)
{
    spawnf(sim, "Crate",
           "{mass: 0, size: [60, 1, 60], position: [%.9f, %.9f, 0], rotation: [0, 0, %.9f, %.9f]}",
           0.5 * sin(angle), -0.5 * cos(angle), sin(angle / 2), cos(angle / 2));
}

TEST(towers_stand_and_a_heavy_cube_rests_on_a_light_one)
{
    kith_sim *sim = open_physics();
    spawn(sim, "Crate", FLOOR);
    kith_entity tall = KITH_NONE, small = KITH_NONE;
    for (int i = 0; i < 20; i++)
        tall = spawnf(sim, "Crate", "{position: [%g, %g, 0]}", i % 3 * 0.01, i + 0.5);
    for (int i = 0; i < 10; i++)
        small =
            spawnf(sim, "Crate", "{size: [0.2, 0.2, 0.2], position: [5, %g, 0]}", 0.2 * i + 0.1);
    spawn(sim, "Crate", "{position: [9, 0.5, 0]}");
    kith_entity heavy = spawn(sim, "Crate", "{mass: 200, position: [9.1, 1.5, 0]}");
    // A force keeps them awake, so that it is not sleep that holds them up.
    for (int i = 0; i < 600; i++) {
        const kith_entity tops[] = {tall, small, heavy};
        for (int j = 0; j < 3; j++)
            kith_Body_apply_force(body_of(sim, tops[j]), (kith_vec3){0, -1e-6F, 0});
        run_steps(sim, 1);
    }
    assert_place(sim, tall, 0.01, 19.5, 0, 0.05);
    assert_place(sim, small, 5, 1.9, 0, 0.01);
    assert_place(sim, heavy, 9.1, 1.5, 0, 0.01);
    run_steps(sim, 120);
    assert_true(kith_Body_is_asleep(body_of(sim, tall)));
    close_rig(sim);
}

TEST(a_heavy_cube_comes_to_rest_off_centre_on_a_light_one_and_on_a_small_one)
{
    for (int small = 0; small < 2; small++) {
        kith_sim *sim = open_physics();
        double side = small ? 0.2 : 1, x = small ? 0 : 0.3;
        spawn(sim, "Crate", FLOOR);
        spawnf(sim, "Crate", "{size: [%g, %g, %g], position: [0, %g, 0]}", side, side, side,
               side / 2);
        kith_entity top = spawnf(sim, "Crate", "{mass: 200, position: [%g, %g, 0]}", x, side + 0.5);
        run_steps(sim, 240);
        assert_true(kith_Body_is_asleep(body_of(sim, top)));
        assert_place(sim, top, x, side + 0.5, 0, 0.01);
        close_rig(sim);
    }
}

TEST(a_slab_stops_in_the_same_distance_in_every_direction)
{
    for (int degrees = 0; degrees < 90; degrees += 20) {
        kith_sim *sim = open_physics();
        spawn(sim, "Crate", FLOOR);
        double x = cos(degrees * M_PI / 180), z = sin(degrees * M_PI / 180),
               distance = 64 / (2 * 0.6 * G);
        kith_entity slab = spawnf(
            sim, "Crate", "{size: [1, 0.2, 1], position: [0, 0.1, 0], velocity: [%g, 0, %g]}",
            8 * x, 8 * z);
        run_steps(sim, 100);
        assert_place(sim, slab, distance * x, 0.1, distance * z, 0.04);
        close_rig(sim);
    }
}

TEST(a_box_slides_just_past_the_angle_of_friction_and_round_things_roll_as_their_inertia_says)
{
    for (int steep = 0; steep < 2; steep++) {
        kith_sim *sim = open_physics();
        double angle = atan(0.6) + (steep ? 0.03 : -0.03), s = sin(angle), c = cos(angle);
        spawn_slope(sim, angle);
        kith_entity box = spawnf(
            sim, "Crate", "{size: [1, 0.2, 1], position: [%f, %f, 0], rotation: [0, 0, %f, %f]}",
            -0.1 * s, 0.1 * c, sin(angle / 2), cos(angle / 2));
        kith_entity ball =
            spawnf(sim, "Crate", "{shape: sphere, position: [%f, %f, 3]}", -0.5 * s, 0.5 * c);
        kith_entity drum = spawnf(
            sim, "Crate",
            "{shape: cylinder, position: [%f, %f, 6], rotation: [0.7071068, 0, 0, 0.7071068]}",
            -0.5 * s, 0.5 * c);
        run_steps(sim, 60);
        assert_near(speed_of(sim, box), steep ? G * (s - 0.6 * c) : 0, 0.02);
        assert_near(speed_of(sim, ball), G * s * 5 / 7, 0.07);
        assert_near(speed_of(sim, drum), G * s * 2 / 3, 0.07);
        close_rig(sim);
    }
}

TEST(a_collision_keeps_momentum_at_any_speed)
{
    for (int i = 0; i < 15; i++) {
        kith_sim *sim = open_physics();
        int speed = i < 5 ? 4 : i < 10 ? 20 : 300;
        const char *common =
            "size: [0.2, 0.2, 0.2], gravityScale: 0, restitution: 0.5, upright: true";
        kith_entity a =
            spawnf(sim, "Gem", "{shape: %s, %s, position: [-1.03, 0, 0], velocity: [%d, 0, 0]}",
                   shapes[i % 4], common, speed);
        kith_entity b = spawnf(
            sim, "Gem", "{shape: %s, %s, mass: 3, position: [1, 0, 0], velocity: [%d, 0, 0]}",
            shapes[i % 3], common, -speed);
        run_steps(sim, 20);
        // The centre of mass goes at -v/2, and they part at half of 2v.
        assert_near(kith_Body_velocity(body_of(sim, a)).x, -1.25 * speed, 0.01 * speed);
        assert_near(kith_Body_velocity(body_of(sim, b)).x, -0.25 * speed, 0.01 * speed);
        close_rig(sim);
    }
}

TEST(a_pile_on_a_terrain_gains_no_energy_and_loses_no_body)
{
    enum { COUNT = 25 };
    kith_sim *sim = open_terrain(60, 60, 0.5F);
    kith_entity bodies[COUNT];
    for (int i = 0; i < COUNT; i++)
        bodies[i] = spawnf(sim, "Gem", "{shape: %s, size: [0.8, 1, 0.8], position: [%g, %g, %g]}",
                           shapes[i % 5], i % 3 * 0.9 + 0.01 * i, 1.5 + 1.1 * (int)(i / 6),
                           i / 3 % 2 * 0.9);
    double least = INFINITY;
    for (int step = 0; step < 200; step++) {
        run_steps(sim, 1);
        double energy = 0, most_spin_energy = 0;
        for (int i = 0; i < COUNT; i++) {
            kith_vec3 at = kith_world_position(sim, bodies[i]);
            assert_true(at.y > terrain_height(at.x, at.z, 0.5F) + 0.25F);
            double spin = kith_vec3_length(kith_Body_angularVelocity(body_of(sim, bodies[i])));
            energy += G * at.y + pow(speed_of(sim, bodies[i]), 2) / 2;
            most_spin_energy += 0.14 * spin * spin / 2;
        }
        assert_true(energy < least + 1);
        least = fmin(least, energy + most_spin_energy);
    }
    close_rig(sim);
}

TEST(a_body_that_lands_exactly_on_an_edge_or_a_corner_of_a_terrain_stays_above_it)
{
    kith_sim *sim = open_terrain(40, 40, 0.5F);
    kith_entity bodies[100];
    for (int i = 0; i < 100; i++)
        bodies[i] = spawnf(
            sim, "Crate",
            "{shape: %s, upright: true, friction: 9, size: [0.5, 1, 0.5], position: [%g, 1.1, %d]}",
            shapes[1 + i % 2], i % 10 * 3.4 - 17, i / 10 * 3 - 15);
    run_steps(sim, 50);
    for (int i = 0; i < 100; i++) {
        kith_vec3 at = kith_world_position(sim, bodies[i]);
        assert_near(at.y - terrain_height(at.x, at.z, 0.5F), 0.5, 0.08);
    }
    close_rig(sim);
}

TEST(nothing_catches_on_a_seam_or_an_inner_edge)
{
    for (int floor = 0; floor < 3; floor++) {
        kith_sim *sim = floor ? open_terrain(24, floor == 1 ? 12 : 60, 0) : open_physics();
        for (int i = 0; !floor && i < 28; i++)
            spawnf(sim, "Crate", "{mass: 0, size: [1, 1, 12], position: [%d, -0.5, %d]}", i / 2 - 9,
                   i % 2 ? 6 : -6);
        kith_entity sliders[8];
        for (int i = 0; i < 8; i++)
            sliders[i] = spawnf(sim, "Zone",
                                "{shape: %s, size: [1, 1, 1], upright: %d, friction: 0, position: "
                                "[-8, 0.5, %d], velocity: [6, 0, 0]}",
                                i % 4 == 2 ? "hull" : shapes[i % 4], i / 4, 2 * i - 8);
        run_steps(sim, 110);
        for (int i = 0; i < 8; i++) assert_place(sim, sliders[i], 3, 0.5, 2 * i - 8, 0.02);
        close_rig(sim);
    }
}

// The tiles are parts of one body, or each is a body, or every other one is static. Which of a pair
// finds their contact depends on which was spawned first.
TEST(nothing_catches_on_a_seam_of_dynamic_boxes_either)
{
    for (int i = 0; i < 12; i++) {
        int floor = i / 4;
        kith_sim *sim = open_physics();
        spawn(sim, "Crate", "{mass: 0, size: [40, 1, 40], position: [0, -1.5, 0]}");
        char text[100];
        snprintf(text, sizeof text,
                 "{shape: %s, friction: 0, position: [0, 0.5, 0], velocity: [5, 0, 0]}",
                 i % 2 ? "box" : "sphere");
        kith_entity slider = i / 2 % 2 ? spawn(sim, "Crate", text) : KITH_NONE;
        kith_entity deck =
            floor == 0 ? spawn(sim, "Crate", "{mass: 900, size: [1, 1, 1], position: [0, -0.5, 0]}")
                       : KITH_NONE;
        for (int x = 0; x < 4; x++) {
            kith_entity tile =
                spawnf(sim, "Crate", "{mass: %d, size: [2, 1, 2], position: [%d, -0.5, 0]}",
                       floor == 1 || (floor == 2 && x % 2) ? 100 : 0, 2 * x);
            if (deck) assert_done(sim, kith_set_parent_in_place(sim, tile, deck));
        }
        if (!slider) slider = spawn(sim, "Crate", text);
        run_steps(sim, 72);
        assert_place(sim, slider, 6, 0.5, 0, 0.02);
        close_rig(sim);
    }
}

TEST(a_mesh_stops_every_shape_from_either_side_and_holds_it_where_it_lands)
{
    for (int cells = 1; cells <= 64; cells *= 64) {
        kith_sim *sim = open_terrain(16, cells, 0);
        kith_entity bodies[20];
        for (int i = 0; i < 20; i++) {
            int side = i % 2 ? -1 : 1, fast = i / 10;
            double size = fast ? 0.1 : 1;
            bodies[i] = spawnf(sim, "Zone",
                               "{shape: %s, size: [%g, %g, %g], position: [%g, %d, %g], "
                               "gravityScale: %d, velocity: [0, %d, 0]}",
                               shapes[i % 5], size, size, size, i % 5 * 2 - 4.13, 2 * side,
                               (int)(i / 5) * 2 - 3.07, side, -400 * side * fast);
        }
        run_steps(sim, 90);
        for (int i = 0; i < 20; i++) {
            assert_near(kith_world_position(sim, bodies[i]).y,
                        (i % 2 ? -1 : 1) * (i < 10 ? 0.5 : 0.05), 0.005);
            assert_near(kith_world_position(sim, bodies[i]).x, i % 5 * 2 - 4.13, 0.02);
        }
        close_rig(sim);
    }
}

TEST(a_ball_that_is_struck_does_not_pass_the_wall_behind_it_and_a_near_miss_is_a_miss)
{
    kith_sim *sim = open_physics();
    const char *ball = "shape: sphere, size: [0.2, 0.2, 0.2], gravityScale: 0, restitution: 0.2";
    spawn(sim, "Crate", "{mass: 0, size: [0.01, 4, 4], position: [1, 0, 0]}");
    kith_entity struck = spawnf(sim, "Crate", "{%s}", ball);
    kith_entity hammer =
        spawnf(sim, "Crate", "{%s, mass: 5, position: [-0.5, 0, 0], velocity: [200, 0, 0]}", ball);
    kith_entity passing =
        spawnf(sim, "Crate", "{%s, position: [-0.5, 2.16, 0], velocity: [200, 0, 0]}", ball);
    run_steps(sim, 10);
    assert_true(kith_world_position(sim, struck).x < 1 && kith_world_position(sim, hammer).x < 1);
    assert_point(kith_Body_velocity(body_of(sim, passing)), 200, 0, 0);
    close_rig(sim);
}

TEST(a_turntable_and_a_lift_carry_their_loads)
{
    kith_sim *sim = open_physics();
    kith_entity table = spawn(sim, "Crate", "{mass: 0, size: [8, 1, 8]}");
    kith_entity rider = spawn(sim, "Crate", "{position: [2, 1, 0]}");
    run_steps(sim, 60);
    for (int i = 1; i <= 180; i++) {
        kith_Body_set_rotation(
            edit_body(sim, table),
            kith_quat_from_axis_angle((kith_vec3){0, 1, 0}, KITH_PI * (float)i / 360));
        kith_Body_set_position_y(edit_body(sim, table), (float)i / 60);
        run_steps(sim, 1);
    }
    assert_near(kith_world_position(sim, rider).y, 4, 0.005);
    assert_place(sim, rider, 0, 4, -2, 0.1);
    close_rig(sim);
}

TEST(three_hundred_bodies_on_one_spot_part_gently_in_bounded_memory)
{
    enum { COUNT = 300 };
    counting_memory memory = {0};
    kith_sim_def def = arena_def();
    def.allocator = counting_allocator(&memory);
    kith_sim *sim = open_physics_with(def);
    kith_entity bodies[COUNT];
    for (int i = 0; i < COUNT; i++)
        bodies[i] = spawnf(sim, "Crate", "{shape: %s, gravityScale: 0}", shapes[i % 2]);
    for (int step = 0; step < 110; step++) {
        run_steps(sim, 1);
        for (int i = 0; i < COUNT; i++) assert_true(speed_of(sim, bodies[i]) < 10);
    }
    assert_true(memory.live_bytes < 64 << 20);
    for (int i = 0; i < COUNT; i++)
        for (int j = 0; j < i; j++)
            assert_true(kith_vec3_distance(kith_world_position(sim, bodies[i]),
                                           kith_world_position(sim, bodies[j])) > 0.9F);
    close_rig(sim);
}

static double random_within(uint64_t *seed, double low, double high)
{
    return low + (high - low) * test_random_below(seed, 2001) / 2000;
}

// Contacts are found for a body that does not turn, so these get past them.
TEST(a_spinning_splinter_passes_through_no_plate_terrain_or_moving_plate)
{
    enum { COUNT = 100 };
    uint64_t seed = 1;
    for (int kind = 0; kind < 3; kind++) {
        kith_sim *sim = kind == 0 ? open_terrain(60, 30, 0.3F) : open_physics();
        kith_entity plate =
            kind == 0 ? KITH_NONE
                      : spawnf(sim, "Crate", "{size: [400, 0.02, 400], %s}",
                               kind == 1 ? "mass: 0"
                                         : "mass: 1e6, gravityScale: 0, velocity: [0, 40, 0]");
        kith_entity splinters[COUNT];
        for (int i = 0; i < COUNT; i++) {
            double n[7];
            for (int j = 0; j < 7; j++) n[j] = random_within(&seed, -1, 1);
            splinters[i] = spawnf(
                sim, "Gem",
                "{shape: %s, size: [%g, %g, %g], position: [%d, 4, %d], velocity: [0, %g, 0], "
                "angularVelocity: [%g, %g, %g], gravityScale: 0}",
                i % 6 == 5 ? "mesh" : shapes[i % 6], 0.06 + 0.04 * n[0], 1.02 + n[1],
                0.3 + 0.28 * n[2], i % 10 * 3 - 14, i / 10 * 3 - 14, -160 + 150 * n[3], 60 * n[4],
                60 * n[5], 60 * n[6]);
        }
        run_steps(sim, 12);
        for (int i = 0; i < COUNT; i++) {
            kith_vec3 at = kith_world_position(sim, splinters[i]);
            float floor = plate ? kith_world_position(sim, plate).y
                                : terrain_height(at.x, at.z, 0.3F) - 0.15F;
            assert_true(at.y > floor || fmaxf(fabsf(at.x), fabsf(at.z)) > 29);
        }
        close_rig(sim);
    }
}

TEST(it_takes_half_a_second_to_fall_asleep_at_a_higher_rate_too)
{
    kith_sim_def def = arena_def();
    def.steps_per_second = 240;
    kith_sim *sim = open_physics_with(def);
    kith_entity crate = spawn(sim, "Crate", "{gravityScale: 0}");
    run_steps(sim, 110);
    assert_false(kith_Body_is_asleep(body_of(sim, crate)));
    run_steps(sim, 10);
    assert_true(kith_Body_is_asleep(body_of(sim, crate)));
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(towers_stand_and_a_heavy_cube_rests_on_a_light_one),
        cmocka_unit_test(a_heavy_cube_comes_to_rest_off_centre_on_a_light_one_and_on_a_small_one),
        cmocka_unit_test(a_slab_stops_in_the_same_distance_in_every_direction),
        cmocka_unit_test(
            a_box_slides_just_past_the_angle_of_friction_and_round_things_roll_as_their_inertia_says),
        cmocka_unit_test(a_collision_keeps_momentum_at_any_speed),
        cmocka_unit_test(a_pile_on_a_terrain_gains_no_energy_and_loses_no_body),
        cmocka_unit_test(
            a_body_that_lands_exactly_on_an_edge_or_a_corner_of_a_terrain_stays_above_it),
        cmocka_unit_test(nothing_catches_on_a_seam_or_an_inner_edge),
        cmocka_unit_test(nothing_catches_on_a_seam_of_dynamic_boxes_either),
        cmocka_unit_test(a_mesh_stops_every_shape_from_either_side_and_holds_it_where_it_lands),
        cmocka_unit_test(
            a_ball_that_is_struck_does_not_pass_the_wall_behind_it_and_a_near_miss_is_a_miss),
        cmocka_unit_test(a_turntable_and_a_lift_carry_their_loads),
        cmocka_unit_test(three_hundred_bodies_on_one_spot_part_gently_in_bounded_memory),
        cmocka_unit_test(a_spinning_splinter_passes_through_no_plate_terrain_or_moving_plate),
        cmocka_unit_test(it_takes_half_a_second_to_fall_asleep_at_a_higher_rate_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
