// Physics across a connection: a predicted Character, and shots judged in the past.
#include "rig.h"

#include "walking.kith.h"

#include <kith/level.h>
#include <kith/physics.h>

static int jumps; // on the server

// It jumps at half speed.
static void move_hiker(void *user, const kith_move *move)
{
    (void)user;
    Hiker self;
    if (!Hiker_edit(move->sim, move->entity, &self)) return;
    float x = ((const Walk *)move->input)->x;
    Hiker_set_walk(self, (kith_vec3){3 * x, 0, 0});
    if (x == 0.5F && Hiker_jump(self, 4) && move->player) jumps++;
    // The server's physics phase moves it there.
    if (!move->player) assert_int_equal(kith_move_character(move->sim, move->entity), KITH_OK);
}

static const char *on_join(void *user, kith_player_info *info, const char *greeting)
{
    (void)greeting;
    info->entity = Hiker_spawn(((rig *)user)->sim, (HikerInit){KITH_WITH(position, {0, 0.95F, 0})});
    return NULL;
}

// A floor, a step up at x = 2, and a wall at x = 5.
static void build_level(kith_sim *sim)
{
    test_path path = write_temporary_text(
        "stairs.yaml", "name: stairs\nphysics: true\n"
                       "definitions: [{type: Block, behaviors: [Body], defaultState: {mass: 0}}]\n"
                       "place:\n"
                       "  - {entity: Block, config: {position: [0, -0.5, 0], size: [20, 1, 20]}}\n"
                       "  - {entity: Block, config: {position: [4, 0.1, 0], size: [4, 0.2, 4]}}\n"
                       "  - {entity: Block, config: {position: [5.5, 2, 0], size: [1, 4, 4]}}\n");
    assert_ok(kith_last_error(sim), kith_add_physics(sim));
    assert_int_equal(kith_register_schema(kith_sim_registry(sim), &walking_schema, NULL), KITH_OK);
    assert_ok(kith_last_error(sim),
              kith_enter_level(sim, kith_level_read(path.text, NULL, NULL, NULL), NULL));
}

// A server and a client in that level, 75 ms apart.
static guest *open_with_physics(rig *test, kith_move_fn *move)
{
    prepare_rig(test);
    build_level(test->sim);
    test->def.protocol.move = move;
    test->def.on_join = on_join;
    start_rig(test);
    guest *viewer = &test->guests[test->guest_count++];
    kith_client_def def = guest_def(test);
    def.protocol.move = move;
    def.user = viewer;
    viewer->replica = make_field(NULL);
    build_level(viewer->replica);
    viewer->client = kith_client_create(viewer->replica, &def);
    kith_client_set_link(viewer->client, (kith_link){.delay = 0.075});
    return viewer;
}

TEST(a_character_is_predicted_up_a_step_and_into_a_wall_with_no_correction)
{
    rig test;
    guest *viewer = open_with_physics(&test, move_hiker);
    run_ticks(&test, 2 * RATE);

    kith_client_info before = kith_client_info_of(viewer->client);
    viewer->input.x = 1;
    run_ticks(&test, 1);
    assert_near(kith_world_position(viewer->replica, before.entity).x, 3.0 / RATE, 1e-3);
    run_ticks(&test, 3 * RATE);
    kith_vec3 place = kith_world_position(viewer->replica, before.entity);
    assert_near(place.x, 5 - 0.3, 0.05);
    assert_near(place.y, 0.2 + 0.9, 0.05);
    assert_int_equal(kith_client_info_of(viewer->client).corrections, before.corrections);
    close_rig(&test);
}

TEST(a_character_that_turns_and_jumps_needs_no_correction_when_input_comes_unevenly)
{
    rig test;
    guest *viewer = open_with_physics(&test, move_hiker);
    run_ticks(&test, 2 * RATE);
    kith_client_set_link(viewer->client, (kith_link){0.075, 0.05, 0.1, 1});

    int64_t before = kith_client_info_of(viewer->client).corrections;
    for (int tick = 0; tick < 8 * RATE; tick++) {
        viewer->input.x = tick % 50 == 20 ? 0.5F : tick % 50 < 35 ? 1 : -1;
        run_ticks(&test, 1);
        assert_int_equal(kith_client_info_of(viewer->client).corrections, before);
    }
    assert_true(jumps > 0);
    close_rig(&test);
}

TEST(a_character_whose_input_is_late_still_rides_its_platform)
{
    rig test;
    guest *viewer = open_with_physics(&test, move_hiker);
    Target lift;
    kith_entity platform =
        Target_spawn(test.sim, (TargetInit){KITH_WITH(mass, 0), KITH_WITH(size, {2, 0.1F, 2})});
    run_ticks(&test, 2 * RATE);
    kith_client_set_link(viewer->client, (kith_link){0.075, 0.1, 0.2, 1});
    for (int tick = 1; tick <= 2 * RATE; tick++) {
        assert_true(Target_edit(test.sim, platform, &lift));
        Target_set_position_z(lift, 0.05F * (float)tick);
        run_ticks(&test, 1);
        kith_entity hiker = kith_first(test.sim, &(kith_query){.name = "Hiker"});
        assert_near(kith_world_position(test.sim, hiker).z, 0.05 * tick, 0.01);
    }
    close_rig(&test);
}

static int shots, hits_then, hits_now;

// The input is the x of a ray along z; zero holds fire.
static void shoot(void *user, const kith_move *move)
{
    (void)user;
    kith_ray ray = {{((const Walk *)move->input)->x, 9, 0}, {0, 0, 1}, 20};
    if (!move->player || ray.origin.x == 0) return;
    shots++;
    hits_then +=
        kith_cast_ray(move->sim, ray, &(kith_collider_filter){.steps_ago = move->steps_ago}, NULL);
    hits_now += kith_cast_ray(move->sim, ray, NULL, NULL);
}

TEST(a_shot_is_judged_by_where_its_player_saw_the_target)
{
    rig test;
    guest *viewer = open_with_physics(&test, shoot);
    assert_int_equal(kith_keep_collider_history(test.sim, RATE), KITH_OK);
    kith_entity target =
        Target_spawn(test.sim, (TargetInit){KITH_WITH(mass, 0), KITH_WITH(size, {1, 1, 1})});
    // The client sees it about nine ticks late, in which it moves by over twice its width.
    for (int tick = 0; tick < 4 * RATE; tick++) {
        Target self;
        assert_true(Target_edit(test.sim, target, &self));
        Target_set_position(self, (kith_vec3){0.3F * (float)tick, 9, 5});
        if (tick >= 2 * RATE)
            viewer->input.x =
                kith_world_position(viewer->replica, copy_of(&test, viewer, target)).x;
        run_ticks(&test, 1);
    }
    assert_true(shots > RATE);
    assert_int_equal(hits_then, shots);
    assert_int_equal(hits_now, 0);
    close_rig(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_character_is_predicted_up_a_step_and_into_a_wall_with_no_correction),
        cmocka_unit_test(
            a_character_that_turns_and_jumps_needs_no_correction_when_input_comes_unevenly),
        cmocka_unit_test(a_character_whose_input_is_late_still_rides_its_platform),
        cmocka_unit_test(a_shot_is_judged_by_where_its_player_saw_the_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
