// Joints against the results of mechanics.
#include "physics/physics_rig.h"

// Lays a joint's axis along z.
#define ALONG_Z "rotation: [0.70710678, 0, 0, 0.70710678]"

static kith_JointView joint_of(kith_sim *sim, kith_entity entity)
{
    kith_JointView joint;
    assert_true(kith_Joint_of(sim, entity, &joint));
    return joint;
}

// The mean time between rising crossings of `middle`, along x or y.
static double period_of(kith_sim *sim, kith_entity body, bool upright, float middle)
{
    double first = 0, last = 0, before = 0;
    int crossings = 0;
    for (int step = 0; step < 480; step++) {
        run_steps(sim, 1);
        double now =
            (upright ? kith_world_position(sim, body).y : kith_world_position(sim, body).x) -
            middle;
        if (before < 0 && now >= 0)
            *(crossings++ ? &last : &first) = (step - now / (now - before)) / 60;
        before = now;
    }
    assert_true(crossings > 1);
    return (last - first) / (crossings - 1);
}

TEST(a_pendulum_keeps_its_period_and_its_swing_on_each_kind_of_joint)
{
    static const char *const kinds[] = {"ball", "hinge", "distance"};
    for (int i = 0; i < 3; i++) {
        kith_sim *sim = open_physics();
        kith_entity bob =
            spawnf(sim, "Crate", "{shape: sphere, size: [0.1, 0.1, 0.1], position: [%f, %f, 0]}",
                   2 * sin(0.2), -2 * cos(0.2));
        spawnf(sim, "Link", "{kind: %s, bodyA: arena-1, " ALONG_Z "}", kinds[i]);
        assert_near(period_of(sim, bob, false, 0), 2 * M_PI * sqrt(2 / 9.81) * (1 + 0.04 / 16),
                    0.005);
        kith_vec3 at = kith_world_position(sim, bob);
        assert_near(kith_vec3_length(at), 2, 0.001);
        assert_near(pow(speed_of(sim, bob), 2) / 2 + 9.81 * (2 + at.y), 9.81 * 2 * (1 - cos(0.2)),
                    0.02);
        close_rig(sim);
    }
}

TEST(a_motor_turns_a_door_at_its_speed_to_its_limit_and_a_weak_one_lifts_nothing)
{
    kith_sim *sim = open_physics();
    kith_entity door = spawn(sim, "Crate", "{size: [1, 2, 0.1], mass: 20, position: [0.5, 0, 0]}");
    kith_entity arm = spawn(sim, "Crate", "{size: [2, 0.1, 0.1], position: [1, 0, 9]}");
    kith_entity hinge = spawn(sim, "Link",
                              "{kind: hinge, bodyA: arena-1, motorSpeed: 1, motorStrength: 1000, "
                              "limited: true, upper: 1.5}");
    kith_entity lifter = spawn(sim, "Link",
                               "{kind: hinge, bodyB: arena-2, position: [0, 0, 9], " ALONG_Z
                               ", motorSpeed: 1, motorStrength: 9.5, limited: true, upper: 1}");
    run_steps(sim, 60);
    assert_near(kith_Joint_travel(joint_of(sim, hinge)), 1, 0.01);
    run_steps(sim, 60);
    assert_place(sim, door, 0.5 * cos(1.5), 0, -0.5 * sin(1.5), 0.005);
    // The arm weighs on its hinge with 9.81 newton metres.
    assert_place(sim, arm, 1, 0, 9, 0.005);
    set(sim, lifter, "motorStrength", "12");
    run_steps(sim, 120);
    assert_near(kith_Joint_travel(joint_of(sim, lifter)), 1, 0.01);

    set(sim, hinge, "limited", "false");
    set(sim, hinge, "motorSpeed", "5");
    run_steps(sim, 120);
    assert_near(kith_Joint_travel(joint_of(sim, hinge)), 11.5, 0.1);
    close_rig(sim);
}

TEST(a_slider_keeps_to_its_axis_and_its_spring_rings_at_its_frequency)
{
    kith_sim *sim = open_physics();
    kith_entity sprung = spawn(sim, "Crate", "{mass: 7, velocity: [3, 0, 0]}");
    kith_entity dropped = spawn(sim, "Crate", "{position: [5, 0, 0], angularVelocity: [1, 2, 3]}");
    spawn(sim, "Link", "{kind: slider, bodyB: arena-1, springFrequency: 1, springDamping: 0}");
    spawn(sim, "Link",
          "{kind: slider, bodyB: arena-2, position: [6, 0, 0], limited: true, lower: -2}");
    assert_near(period_of(sim, sprung, true, (float)(-9.81 / (4 * M_PI * M_PI))), 1, 0.005);
    assert_near(kith_world_position(sim, sprung).x, 0, 0.001);
    assert_place(sim, dropped, 5, -2, 0, 0.002);
    close_rig(sim);
}

TEST(a_soft_spring_brings_a_door_to_its_target_before_it_sleeps)
{
    kith_sim *sim = open_physics();
    kith_entity door = spawn(sim, "Crate", "{mass: 20, size: [1, 2, 0.1], position: [0.5, 1, 0]}");
    kith_entity hinge = spawn(
        sim, "Link", "{kind: hinge, bodyA: arena-1, springFrequency: 0.2, springTarget: 0.08}");
    run_steps(sim, 400);
    assert_near(field_of(sim, hinge, "travel").as.real, 0.08, 0.01);
    assert_true(kith_Body_is_asleep(body_of(sim, door)));
    close_rig(sim);
}

TEST(a_rope_goes_slack_a_rod_takes_its_length_and_a_ball_joint_keeps_to_its_cone)
{
    kith_sim *sim = open_physics();
    kith_entity roped = spawn(sim, "Crate", "{position: [0, -1, 0]}");
    kith_entity rodded = spawn(sim, "Crate", "{position: [5, -1, 0]}");
    spawn(sim, "Crate", "{position: [10, 2, 0], velocity: [1, 0, 1]}");
    spawn(sim, "Link", "{kind: distance, bodyA: arena-1, limited: true, upper: 3}");
    spawn(sim, "Link", "{kind: distance, bodyA: arena-2, length: 2, position: [5, 0, 0]}");
    kith_entity cone =
        spawn(sim, "Link",
              "{kind: ball, bodyA: arena-3, position: [10, 0, 0], limited: true, upper: 0.5}");
    run_steps(sim, 30);
    assert_near(kith_world_position(sim, roped).y, -1 - 9.81 / 8, 0.01);
    run_steps(sim, 90);
    assert_place(sim, roped, 0, -3, 0, 0.002);
    assert_place(sim, rodded, 5, -2, 0, 0.002);
    assert_near(kith_Joint_travel(joint_of(sim, cone)), 0.5, 0.005);
    close_rig(sim);
}

TEST(a_joint_breaks_just_past_its_force_and_says_so)
{
    kith_sim *sim = open_physics();
    kith_entity held = spawn(sim, "Crate", "{mass: 10}");
    kith_entity lost = spawn(sim, "Crate", "{mass: 10, position: [5, 0, 0]}");
    kith_entity strong =
        spawn(sim, "Link", "{bodyA: arena-1, position: [0, 1, 0], breakForce: 105}");
    kith_entity weak = spawn(sim, "Link", "{bodyA: arena-2, position: [5, 1, 0], breakForce: 92}");
    trace_events(sim);
    run_steps(sim, 60);
    assert_trace(sim, "joint_broke:arena-4:arena-4 joint_broke:arena-2:arena-4 ");
    assert_true(kith_Joint_broken(joint_of(sim, weak)) && kith_world_position(sim, lost).y < -4);
    assert_place(sim, held, 0, 0, 0, 0.001);
    assert_true(kith_Body_is_asleep(body_of(sim, held)));
    kith_despawn(sim, strong);
    run_steps(sim, 60);
    assert_true(kith_world_position(sim, held).y < -4);
    close_rig(sim);
}

static bool breaks(const char *body, const char *joint, double limit, const char *torque)
{
    kith_sim *sim = open_physics();
    kith_entity crate = spawn(sim, "Crate", body);
    kith_entity link = spawnf(sim, "Link", "{bodyA: arena-1, breakForce: %g, %s}", limit, joint);
    for (int i = 0; i < 10; i++) {
        set(sim, crate, "torque", torque);
        run_steps(sim, 1);
    }
    bool broken = kith_Joint_broken(joint_of(sim, link));
    close_rig(sim);
    return broken;
}

TEST(a_joint_breaks_just_past_the_torque_about_its_anchor)
{
    static const char weightless[] = "{gravityScale: 0}",
                      sign[] = "{mass: 10, position: [2, 0, 0]}";
    for (int weak = 0; weak < 2; weak++) {
        double margin = weak ? 0.85 : 1.15;
        assert_int_equal(breaks(weightless, "kind: fixed", 50 * margin, "[0, 50, 0]"), weak);
        assert_int_equal(breaks(weightless, "kind: hinge", 50 * margin, "[30, 0, 40]"), weak);
        assert_int_equal(
            breaks(weightless, "kind: hinge, limited: true", 50 * margin, "[0, 50, 0]"), weak);
        assert_int_equal(breaks(sign, "kind: fixed", 2 * 98.1 * margin, "[0, 0, 0]"), weak);
    }
    // A joint bears no torque in a direction that it leaves free.
    assert_false(breaks(weightless, "kind: hinge", 1, "[0, 5, 0]"));
    assert_false(breaks(sign, "kind: ball", 98.1, "[0, 0, 0]"));
}

TEST(a_body_that_goes_before_the_joints_first_step_does_not_count_as_the_world)
{
    enum { SPAWNED_WITH, WRITTEN, REWRITTEN, LOADED, ROLLED_BACK, CLEARED };
    for (int way = SPAWNED_WITH; way <= CLEARED; way++) {
        kith_sim *sim = open_physics();
        kith_entity left = spawn(sim, "Crate", "{}");
        kith_entity gone = spawn(sim, "Crate", "{position: [2, 0, 0]}");
        kith_entity link =
            spawn(sim, "Link",
                  way == SPAWNED_WITH ? "{bodyA: arena-1, bodyB: arena-2}" : "{bodyA: arena-1}");
        if (way == REWRITTEN) run_steps(sim, 2);
        kith_despawn(sim, spawn(sim, "Crate", "{}"));
        if (way != SPAWNED_WITH) set(sim, link, "bodyB", "arena-2");
        if (way == ROLLED_BACK || way == CLEARED) {
            kith_checkpoint *checkpoint = checkpoint_of(sim);
            kith_despawn(sim, spawn(sim, "Crate", "{}"));
            if (way == ROLLED_BACK) assert_done(sim, kith_rollback(checkpoint));
            if (way == CLEARED) set(sim, link, "bodyB", "null");
            kith_checkpoint_destroy(checkpoint);
        }
        kith_despawn(sim, gone);
        if (way == LOADED) {
            assert_done(sim, kith_restore(sim, snapshot_of(sim)));
            left = entity_of(sim, "arena-1");
        }
        run_steps(sim, 30);
        assert_near(kith_world_position(sim, left).y, way == CLEARED ? 0 : -9.81 / 8, 0.05);
        close_rig(sim);
    }
}

// 500 N for one step is 8.3 of the 400 kg m/s.
TEST(a_joint_that_breaks_takes_no_more_than_its_force_from_a_blow)
{
    kith_sim *sim = open_physics();
    kith_entity plank = spawn(sim, "Crate", "{gravityScale: 0}");
    kith_entity nail = spawn(sim, "Link", "{bodyA: arena-1, breakForce: 500}");
    kith_entity ball = spawn(
        sim, "Crate",
        "{shape: sphere, gravityScale: 0, mass: 20, position: [-3, 0, 0], velocity: [20, 0, 0]}");
    run_steps(sim, 20);
    assert_true(holds(sim, nail, "broken", "true"));
    assert_near(20 * kith_Body_velocity(body_of(sim, ball)).x +
                    kith_Body_velocity(body_of(sim, plank)).x,
                400, 8.4);
    close_rig(sim);
}

TEST(joined_bodies_do_not_collide_follow_a_moving_anchor_and_are_let_go_with_it)
{
    kith_sim *sim = open_physics();
    kith_entity post = spawn(sim, "Crate", "{mass: 0}");
    kith_entity last = KITH_NONE;
    for (int i = 1; i <= 10; i++)
        last = spawnf(sim, "Crate", "{size: [0.2, 0.6, 0.2], position: [0, %g, 0]}", -0.5 * i);
    for (int i = 1; i <= 10; i++)
        spawnf(sim, "Link", "{kind: ball, bodyA: arena-%d, bodyB: arena-%d, position: [0, %g, 0]}",
               i, i + 1, 0.25 - 0.5 * i);
    trace_events(sim);
    run_steps(sim, 60);
    assert_place(sim, last, 0, -5, 0, 0.005);
    for (int i = 1; i <= 60; i++) {
        kith_Body_set_position_y(edit_body(sim, post), (float)i / 60);
        run_steps(sim, 1);
    }
    assert_place(sim, last, 0, -4, 0, 0.01);
    assert_trace(sim, "");
    kith_despawn(sim, post);
    run_steps(sim, 60);
    assert_true(kith_world_position(sim, last).y < -7);
    close_rig(sim);
}

TEST(a_flawed_joint_fails_the_step_by_name)
{
    static const char *const flaws[][2] = {
        {"{bodyA: arena-2}", "Link arena-3: bodyA: has no Body"},
        {"{bodyA: arena-1, bodyB: arena-1}", "is the same as"},
        {"{bodyA: arena-1, limited: true, lower: 1}", "upper: must not be below"}};
    for (int i = 0; i < 3; i++) {
        kith_sim *sim = open_physics();
        spawn(sim, "Crate", "{}");
        spawn(sim, "Thing", "{}");
        spawn(sim, "Link", flaws[i][0]);
        assert_refused(sim, kith_step(sim), KITH_ERROR_VALUE, flaws[i][1]);
        close_rig(sim);
    }
}

TEST(a_fixed_joint_holds_a_beam_out_level_and_a_chain_bears_fifty_times_a_links_mass)
{
    kith_sim *sim = open_physics();
    kith_entity beam = spawn(sim, "Crate", "{size: [4, 0.2, 0.2], position: [2, 0, 9]}");
    spawn(sim, "Link", "{bodyA: arena-1, position: [0, 0, 9]}");
    kith_entity end = KITH_NONE;
    for (int i = 0; i < 10; i++) {
        kith_id above = kith_entity_id(sim, end);
        end = spawnf(sim, "Crate", "{size: [0.3, 0.1, 0.1], mass: %d, position: [%g, 0, 0]}",
                     i == 9 ? 50 : 1, 0.3 * i + 0.15);
        spawnf(sim, "Link", "{kind: ball, bodyA: %s, bodyB: %s, position: [%g, 0, 0]}",
               i ? above.text : "null", kith_entity_id(sim, end).text, 0.3 * i);
    }
    for (int i = 0; i < 120; i++) {
        run_steps(sim, 1);
        assert_true(kith_vec3_length(kith_world_position(sim, end)) < 2.85F * 1.02F);
    }
    assert_place(sim, beam, 2, 0, 9, 0.01);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendulum_keeps_its_period_and_its_swing_on_each_kind_of_joint),
        cmocka_unit_test(
            a_motor_turns_a_door_at_its_speed_to_its_limit_and_a_weak_one_lifts_nothing),
        cmocka_unit_test(a_slider_keeps_to_its_axis_and_its_spring_rings_at_its_frequency),
        cmocka_unit_test(a_soft_spring_brings_a_door_to_its_target_before_it_sleeps),
        cmocka_unit_test(
            a_rope_goes_slack_a_rod_takes_its_length_and_a_ball_joint_keeps_to_its_cone),
        cmocka_unit_test(a_joint_breaks_just_past_its_force_and_says_so),
        cmocka_unit_test(a_joint_breaks_just_past_the_torque_about_its_anchor),
        cmocka_unit_test(a_body_that_goes_before_the_joints_first_step_does_not_count_as_the_world),
        cmocka_unit_test(a_joint_that_breaks_takes_no_more_than_its_force_from_a_blow),
        cmocka_unit_test(
            joined_bodies_do_not_collide_follow_a_moving_anchor_and_are_let_go_with_it),
        cmocka_unit_test(a_flawed_joint_fails_the_step_by_name),
        cmocka_unit_test(
            a_fixed_joint_holds_a_beam_out_level_and_a_chain_bears_fifty_times_a_links_mass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
