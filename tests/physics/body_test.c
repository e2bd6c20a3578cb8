// What bodies do.
#include "physics/physics_rig.h"

#define assert_height(sim, entity, height)                                                         \
    assert_near(kith_world_position(sim, entity).y, height, 0.01)

TEST(a_body_falls_as_arithmetic_says_with_a_node_or_without)
{
    kith_sim *sim = open_physics();
    kith_entity crate = spawn(sim, "Crate", "{velocity: [2, 0, 0]}");
    kith_entity mote = spawn(sim, "Mote", "{position: [0, 0, 9], gravityScale: 0.5}");
    run_steps(sim, 60);
    // The velocity changes before each move, so the fall is g * dt * dt * (1 + 2 + ... + 60).
    assert_near(kith_world_position(sim, crate).y, -9.81 * 1830 / 3600, 1e-4);
    assert_near(kith_world_position(sim, crate).x, 2, 1e-4);
    assert_near(kith_Body_velocity(body_of(sim, crate)).y, -9.81, 1e-4);
    assert_near(kith_Body_position(body_of(sim, mote)).y, -9.81 * 915 / 3600, 1e-4);
    close_rig(sim);
}

TEST(two_hundred_crates_come_to_rest_on_the_levels_colliders)
{
    kith_sim *sim = open_arena(PHYSICAL_ARENA, false);
    kith_entity crates[200];
    for (int i = 0; i < 200; i++) {
        char text[128];
        snprintf(text, sizeof text,
                 "{shape: box, size: {x: 1, y: 1, z: 1}, mass: 1, position: [%g, %g, %g]}",
                 i % 5 * 1.3 - 3 + i % 7 * 0.05, (int)(i / 25) * 1.4 + 2, i / 5 % 5 * 1.3 - 3);
        crates[i] = spawn(sim, "Crate", text);
    }
    int asleep = 0;
    for (int seconds = 0; asleep < 200 && seconds < 20; seconds++) {
        run_steps(sim, 60);
        asleep = 0;
        for (int i = 0; i < 200; i++) asleep += kith_Body_is_asleep(body_of(sim, crates[i]));
    }
    assert_int_equal(asleep, 200);
    float lowest = INFINITY;
    for (int i = 0; i < 200; i++) lowest = fminf(lowest, kith_world_position(sim, crates[i]).y);
    assert_near(lowest, 0.5, 0.005);
    close_rig(sim);
}

TEST(each_shape_rests_on_each_shape)
{
    static const char *const shapes[] = {"box", "sphere", "capsule", "cylinder", "mesh"};
    for (int i = 0; i < 25; i++) {
        kith_sim *sim = open_physics();
        char text[160];
        snprintf(text, sizeof text,
                 "{mass: 0, shape: %s, size: [20, 20, 20], position: [0, -10, 0]}", shapes[i / 5]);
        spawn(sim, "Gem", text);
        snprintf(text, sizeof text,
                 "{shape: %s, size: [1, 1, 1], position: [0, 1, 0], upright: true}", shapes[i % 5]);
        kith_entity top = spawn(sim, "Gem", text);
        run_steps(sim, 50);
        if (fabsf(kith_world_position(sim, top).y - 0.5F) > 0.06F)
            fail_msg("%s on %s is at %g", shapes[i % 5], shapes[i / 5],
                     kith_world_position(sim, top).y);
        close_rig(sim);
    }
}

TEST(impulses_forces_friction_and_restitution_act)
{
    kith_sim *sim = open_physics();
    spawn(sim, "Crate", FLOOR);
    kith_entity free = spawn(sim, "Crate", "{mass: 4, gravityScale: 0, position: [0, 50, 0]}");
    kith_entity rough = spawn(sim, "Crate", "{position: [0, 0.5, 5], velocity: [3, 0, 0]}");
    kith_entity ball = spawn(sim, "Crate",
                             "{shape: sphere, restitution: 0.5, position: [0, 0.5, -5],"
                             " velocity: [0, -6, 0]}");
    kith_Body_apply_impulse(body_of(sim, free), (kith_vec3){8, 0, 0});
    kith_Body_apply_force(body_of(sim, free), (kith_vec3){0, 240, 0});
    kith_Body_apply_impulse_at(body_of(sim, free), (kith_vec3){0, 0, 2}, (kith_vec3){1, 50, 0});
    run_steps(sim, 2);
    assert_point(kith_Body_velocity(body_of(sim, free)), 2, 1, 0.5F);
    // The twist is -2 about y, and a cube's inertia is m / 6.
    assert_point(kith_Body_angularVelocity(body_of(sim, free)), 0, -3, 0);
    assert_near(kith_Body_velocity(body_of(sim, ball)).y, 3 - 9.81 / 60, 0.1);
    run_steps(sim, 60);
    assert_near(kith_world_position(sim, rough).x, 9 / (2 * 0.6 * 9.81), 0.06);
    close_rig(sim);
}

TEST(contacts_begin_and_end_and_a_sleeper_falls_when_its_support_goes)
{
    kith_sim *sim = open_physics();
    trace_events(sim);
    kith_entity floor = spawn(sim, "Crate", FLOOR);
    kith_entity crate = spawn(sim, "Crate", "{position: [0, 1, 0]}");
    run_steps(sim, 120);
    assert_trace(sim, "contact_began:arena-1:arena-2 contact_began:arena-2:arena-1 ");
    assert_true(kith_Body_is_asleep(body_of(sim, crate)));
    assert_height(sim, crate, 0.5);
    kith_despawn(sim, floor);
    run_steps(sim, 30);
    assert_trace(sim, "contact_ended:arena-2: ");
    assert_true(kith_world_position(sim, crate).y < 0);
    close_rig(sim);
}

TEST(at_500_metres_a_second_a_sphere_enters_and_leaves_a_thin_trigger_once_and_a_wall_stops_it)
{
    kith_sim *sim = open_physics();
    spawn(sim, "Crate", "{mass: 0, trigger: true, size: [0.01, 4, 4], position: [21, 0, 0]}");
    kith_entity shot = spawn(sim, "Crate",
                             "{shape: sphere, size: [0.1, 0.1, 0.1], gravityScale: 0,"
                             " velocity: [500, 0, 0]}");
    spawn(sim, "Crate", "{mass: 0, size: [0.01, 4, 4], position: [70, 0, 0]}");
    trace_events(sim);
    run_steps(sim, 7);
    assert_trace(sim, "trigger_entered:arena-1:arena-2 trigger_entered:arena-2:arena-1 "
                      "trigger_exited:arena-1:arena-2 trigger_exited:arena-2:arena-1 ");
    run_steps(sim, 5);
    assert_near(kith_world_position(sim, shot).x, 70, 0.1);
    assert_true(kith_world_position(sim, shot).x < 70);
    close_rig(sim);
}

TEST(a_body_under_a_parent_moves_in_the_world_and_leaves_its_last_place_as_plain_data)
{
    kith_sim *sim = open_physics();
    spawn(sim, "Crate", FLOOR);
    kith_entity parent = spawn(sim, "Thing", "{position: [5, 3, 0], rotation: " QUARTER_TURN "}");
    kith_entity child = kith_spawn_child(sim, parent, "Crate", parse(sim, "{position: [1, 0, 0]}"));
    run_steps(sim, 120);
    assert_near(kith_world_position(sim, child).z, -1, 0.01);
    assert_near(kith_Body_position(body_of(sim, child)).y, -2.5, 0.01);

    set(sim, parent, "position", "[0, 10, 0]");
    run_steps(sim, 1);
    assert_height(sim, child, 0.5);
    assert_near(kith_world_position(sim, child).x, 5, 0.01);

    assert_done(sim, kith_detach(sim, child, &kith_Body_behavior));
    set(sim, parent, "position", "[0, 11, 0]");
    run_steps(sim, 5);
    assert_height(sim, child, 1.5);
    close_rig(sim);
}

TEST(a_body_on_an_adopted_node_fits_its_mesh_and_the_node_stays_where_it_fell)
{
    kith_sim *sim = open_arena("physics: {gravity: [0, -20, 0]}\nentities: {door: {entity: Crate, "
                               "config: {upright: true}}}",
                               false);
    kith_entity door = describe(sim, kith_find_node(sim, "Door.001")).entity;
    set(sim, door, "position", "[-8, 5, 3]");
    run_steps(sim, 1);
    assert_near(kith_Body_velocity(body_of(sim, door)).y, -20.0 / 60, 1e-5);
    run_steps(sim, 90);
    kith_despawn(sim, door);
    // Its mesh is 2.5 high, under a scale of 1.2.
    assert_near(node_position(sim, "Door.001").y, 1.5, 0.01);
    close_rig(sim);
}

TEST(a_levels_collider_follows_the_entity_that_adopts_it)
{
    kith_sim *sim = open_arena(PHYSICAL_ARENA, false);
    kith_entity ground = spawn(sim, "Thing", "{nodeName: Ground}");
    kith_entity crate = spawn(sim, "Crate", "{position: [0, 0.5, 0]}");
    trace_events(sim);
    run_steps(sim, 60);
    assert_trace(sim, "contact_began:arena-8:arena-7 contact_began:arena-7:arena-8 ");
    assert_true(kith_Body_is_asleep(body_of(sim, crate)));
    set(sim, ground, "position", "[0, -2.5, 0]");
    run_steps(sim, 90);
    assert_height(sim, crate, -1.5);
    close_rig(sim);
}

TEST(a_static_body_that_moves_carries_what_rests_on_it_and_a_disabled_one_is_absent)
{
    kith_sim *sim = open_physics();
    kith_entity floor = spawn(sim, "Crate", FLOOR);
    kith_entity crate = spawn(sim, "Crate", "{position: [0, 0.5, 0]}");
    run_steps(sim, 60);
    for (int i = 1; i <= 120; i++) {
        kith_Body self;
        assert_true(kith_Body_edit(sim, floor, &self));
        kith_Body_set_position_x(self, (float)i / 60);
        run_steps(sim, 1);
    }
    assert_near(kith_world_position(sim, crate).x, 2, 0.15);
    assert_done(sim, kith_set_enabled(sim, floor, false));
    run_steps(sim, 60);
    assert_true(kith_world_position(sim, crate).y < -3);
    close_rig(sim);
}

TEST(body_excludes_motion_and_rests_with_a_warning_in_a_level_without_physics)
{
    kith_sim *sim = open_arena("entities: {door: {entity: Thing}}", false);
    kith_entity crate = spawn(sim, "Crate", "{position: [0, 5, 0]}");
    assert_refused(sim, kith_attach(sim, crate, &kith_Motion_behavior), KITH_ERROR_COMPOSITION,
                   "Body excludes Motion");
    run_steps(sim, 5);
    assert_height(sim, crate, 5);
    assert_int_equal(rig_of(sim)->problems.warnings, 1);
    assert_contains(rig_of(sim)->problems.text, "physics: true");
    close_rig(sim);
}

typedef struct outline {
    int lines;
    float length, red;
} outline;

static void measure_line(void *user, kith_vec3 from, kith_vec3 to, kith_color color)
{
    outline *sum = user;
    *sum = (outline){sum->lines + 1, sum->length + kith_vec3_distance(from, to), color.r};
}

TEST(debug_collider_chooses_which_colliders_are_drawn)
{
    kith_sim *sim = open_arena(PHYSICAL_ARENA, false);
    spawn(sim, "Crate", "{}");
    spawn(sim, "Crate", "{size: [1, 2, 3], debugCollider: {color: {r: 0.75, g: 0, b: 0}}}");
    outline chosen = {0};
    outline every = {0};
    kith_trace_colliders(sim, false, measure_line, &chosen);
    kith_trace_colliders(sim, true, measure_line, &every);
    assert_near(chosen.length, 4 * (1 + 2 + 3), 1e-5);
    assert_near(chosen.red, 0.75, 0);
    assert_int_equal(every.lines, 12 * (2 + 5));
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_falls_as_arithmetic_says_with_a_node_or_without),
        cmocka_unit_test(two_hundred_crates_come_to_rest_on_the_levels_colliders),
        cmocka_unit_test(each_shape_rests_on_each_shape),
        cmocka_unit_test(impulses_forces_friction_and_restitution_act),
        cmocka_unit_test(contacts_begin_and_end_and_a_sleeper_falls_when_its_support_goes),
        cmocka_unit_test(
            at_500_metres_a_second_a_sphere_enters_and_leaves_a_thin_trigger_once_and_a_wall_stops_it),
        cmocka_unit_test(
            a_body_under_a_parent_moves_in_the_world_and_leaves_its_last_place_as_plain_data),
        cmocka_unit_test(a_body_on_an_adopted_node_fits_its_mesh_and_the_node_stays_where_it_fell),
        cmocka_unit_test(a_levels_collider_follows_the_entity_that_adopts_it),
        cmocka_unit_test(
            a_static_body_that_moves_carries_what_rests_on_it_and_a_disabled_one_is_absent),
        cmocka_unit_test(body_excludes_motion_and_rests_with_a_warning_in_a_level_without_physics),
        cmocka_unit_test(debug_collider_chooses_which_colliders_are_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
