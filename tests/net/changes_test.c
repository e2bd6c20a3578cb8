// Replication through changes of parents, behaviors, levels and the whole state.
#include "rig.h"

#include "weather.kith.h"

#include "net/replication/client/client.h"
#include "net/replication/server/server.h"

#include <kith/global.h>
#include <kith/level.h>
#include <kith/save.h>

#define assert_done(sim, call) assert_ok(kith_last_error(sim), call)

static guest *open_with_guest(rig *test)
{
    prepare_rig(test);
    start_rig(test);
    return add_guest(test, NULL);
}

static kith_entity spawn_at(const rig *test, const char *name, float x)
{
    kith_entity entity = kith_spawn(test->sim, name, kith_value_null());
    put_at(test->sim, entity, x);
    return entity;
}

static float shown_x(const rig *test, const guest *viewer, kith_entity entity)
{
    assert_true(copy_of(test, viewer, entity));
    return kith_world_position(viewer->replica, copy_of(test, viewer, entity)).x;
}

static int64_t integer_in(kith_sim *sim, kith_entity entity, const char *field)
{
    kith_value value;
    assert_done(sim, kith_get(sim, entity, field, &value));
    return value.as.integer;
}

TEST(parents_swap_and_change_in_place_with_no_jump_even_on_a_bad_link)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        rig test;
        guest *viewer = open_with_guest(&test);
        kith_client_set_link(viewer->client,
                             (kith_link){0.03 * (double)seed, 0, seed ? 0.3 : 0, seed});
        kith_entity rider = spawn_at(&test, "Glider", 5);
        kith_entity bicycle = spawn_at(&test, "Glider", 7);
        assert_done(test.sim, kith_set_parent_in_place(test.sim, bicycle, rider));
        run_ticks(&test, 40);
        kith_entity copy = copy_of(&test, viewer, rider);

        assert_done(test.sim, kith_set_parent_in_place(test.sim, bicycle, KITH_NONE));
        assert_done(test.sim, kith_set_parent_in_place(test.sim, rider, bicycle));
        for (int i = 0; i < 40; i++) {
            run_ticks(&test, 1);
            assert_near(shown_x(&test, viewer, rider), 5, 0.01);
            assert_near(shown_x(&test, viewer, bicycle), 7, 0.01);
        }
        assert_int_equal(kith_parent(viewer->replica, copy), copy_of(&test, viewer, bicycle));
        assert_int_equal(field_problems.warnings + field_problems.errors, 0);
        close_rig(&test);
    }
}

// It moves 0.1 in each tick, and is shown to, through whatever `change` does in the middle.
static void glide_through(void (*change)(rig *test, kith_entity glider))
{
    rig test;
    guest *viewer = open_with_guest(&test);
    kith_entity glider = spawn_at(&test, "Glider", 0);
    float shown = 0;
    for (int i = 1; i <= 60; i++) {
        if (i == 30) change(&test, glider);
        glider = kith_first(test.sim, &(kith_query){.name = "Glider"});
        float origin = kith_world_position(test.sim, kith_parent(test.sim, glider)).x;
        put_at(test.sim, glider, 0.1F * (float)i - origin);
        run_ticks(&test, 1);
        if (i > 10) assert_near(shown_x(&test, viewer, glider) - shown, 0.1, 0.01);
        shown = shown_x(&test, viewer, glider);
    }
    close_rig(&test);
}

static void board(rig *test, kith_entity glider)
{
    assert_done(test->sim, kith_set_parent(test->sim, glider, spawn_at(test, "Limb", 4)));
}

static void ignite(rig *test, kith_entity glider)
{
    assert_done(test->sim, kith_attach(test->sim, glider, &Burning_behavior));
}

static void save_and_load(rig *test, kith_entity glider)
{
    (void)glider;
    assert_done(test->sim, kith_save_file(test->sim, temporary_path("world.sav").text));
    assert_done(test->sim, kith_load_file(test->sim, temporary_path("world.sav").text));
}

TEST(a_moving_entity_stays_smooth_through_a_new_parent_a_new_behavior_and_a_load)
{
    glide_through(board);
    glide_through(ignite);
    glide_through(save_and_load);
}

TEST(attached_behaviors_come_and_go_and_alone_make_an_entity_replicated)
{
    rig test;
    guest *viewer = open_with_guest(&test);
    static const char *const names[] = {"Thing", "Hidden"};
    for (int i = 0; i < 2; i++) {
        kith_entity entity = spawn_at(&test, names[i], 1);
        ignite(&test, entity);
        for (int heat = 3; heat < 5; heat++) {
            assert_done(test.sim, kith_set(test.sim, entity, "heat", kith_value_integer(heat)));
            run_ticks(&test, 4);
            assert_true(Burning_of(viewer->replica, copy_of(&test, viewer, entity), NULL));
            assert_int_equal(integer_in(viewer->replica, copy_of(&test, viewer, entity), "heat"),
                             heat);
        }
        assert_done(test.sim, kith_detach(test.sim, entity, &Burning_behavior));
        run_ticks(&test, 2);
        assert_int_equal(copy_of(&test, viewer, entity) != KITH_NONE, i == 0);
        assert_false(Burning_of(viewer->replica, copy_of(&test, viewer, entity), NULL));
    }
    close_rig(&test);
}

TEST(the_servers_global_takes_the_place_of_the_replicas_own_and_can_be_reset)
{
    rig test;
    guest *viewer = open_with_guest(&test);
    kith_register_schema(kith_sim_registry(viewer->replica), &weather_schema, NULL);
    Weather_set_rain(viewer->replica, 9);
    Weather_set_rain(test.sim, 0);
    run_ticks(&test, 10);
    for (int round = 1; round <= 3; round++) {
        Weather_set_rain(test.sim, round);
        run_ticks(&test, 2);
        assert_int_equal(Weather_rain(viewer->replica), round);
        assert_true(kith_despawn(test.sim, kith_global_at(test.sim, 0)));
        run_ticks(&test, 2);
        assert_int_equal(Weather_rain(viewer->replica), 0);
        assert_contains(kith_entity_id(test.sim, kith_global_at(test.sim, 0)).text,
                        "global.Weather.");
    }
    assert_true(kith_client_info_of(viewer->client).joined);
    close_rig(&test);
}

TEST(after_a_load_a_player_keeps_its_entity_and_its_copies_and_sees_the_step)
{
    rig test;
    guest *viewer = open_with_guest(&test);
    Thing_spawn(test.sim, (ThingInit){KITH_WITH(serial, 1)});
    test_path path = temporary_path("world.sav");
    int64_t step = kith_step_count(test.sim);
    assert_done(test.sim, kith_save_file(test.sim, path.text));
    assert_done(test.sim, kith_set(test.sim, kith_find(test.sim, "field-2"), "serial",
                                   kith_value_integer(2)));
    spawn_at(&test, "Thing", 1);
    run_ticks(&test, 20);
    kith_entity own = kith_client_info_of(viewer->client).entity;
    kith_entity thing = kith_client_find(viewer->client, "field-2");
    assert_int_equal(integer_in(viewer->replica, thing, "serial"), 2);

    assert_done(test.sim, kith_load_file(test.sim, path.text));
    viewer->input.x = 1;
    run_ticks(&test, 5);
    assert_int_equal(kith_entity_count(viewer->replica), 2);
    assert_int_equal(kith_client_info_of(viewer->client).entity, own);
    assert_int_equal(integer_in(viewer->replica, thing, "serial"), 1);
    assert_true(place_of(test.sim, kith_find(test.sim, "field-1")).x > 0.5F);
    assert_int_equal(kith_step_count(viewer->replica), step + 5);
    assert_int_equal(kith_client_info_of(viewer->client).step, step + 5);
    close_rig(&test);
}

TEST(an_id_that_a_load_gives_to_another_class_is_another_entity)
{
    static const char *const names[] = {"Hidden", "Glider"};
    for (int i = 0; i < 2; i++) {
        rig test;
        guest *viewer = open_with_guest(&test);
        test_path start = temporary_path("start.sav"), other = temporary_path("other.sav");
        assert_done(test.sim, kith_save_file(test.sim, start.text));
        spawn_at(&test, names[i], 3);
        assert_done(test.sim, kith_save_file(test.sim, other.text));
        assert_done(test.sim, kith_load_file(test.sim, start.text));
        kith_id id = kith_entity_id(test.sim, spawn_at(&test, "Thing", 1));
        run_ticks(&test, 5);

        assert_done(test.sim, kith_load_file(test.sim, other.text));
        assert_string_equal(kith_entity_name(test.sim, kith_find(test.sim, id.text)), names[i]);
        run_ticks(&test, 1);
        assert_int_equal(viewer->exits, 1);
        assert_int_equal(kith_entity_count(viewer->replica), 1 + i);
        if (i == 1) assert_near(shown_x(&test, viewer, kith_find(test.sim, id.text)), 3, 0.01);
        close_rig(&test);
    }
}

static void follow(void *user, const char *file)
{
    guest *self = user;
    kith_entering_def entering = kith_default_entering_def();
    entering.restoring = true;
    kith_level *level = kith_level_read(temporary_path(file).text, NULL, NULL, NULL);
    assert_done(self->replica, kith_enter_level(self->replica, level, &entering));
}

static void enter_second_level(rig *test)
{
    test_path path = write_temporary_text(
        "second.yaml", "name: second\ndefinitions: [{type: Boss, behaviors: [Glide]}]\n"
                       "place: [{entity: Boss}]\n");
    kith_entering_def entering = kith_default_entering_def();
    entering.carry = &test->joined.entity;
    entering.carry_count = 1;
    assert_done(test->sim, kith_enter_level(test->sim, kith_level_read(path.text, NULL, NULL, NULL),
                                            &entering));
}

TEST(a_client_follows_into_a_level_gets_its_classes_and_can_connect_again)
{
    rig test;
    prepare_rig(&test);
    start_rig(&test);
    kith_client_def def = guest_def(&test);
    def.on_level = follow;
    guest *viewer = add_guest(&test, &def);
    enter_second_level(&test);
    for (int round = 0; round < 2; round++) {
        run_ticks(&test, 12);
        assert_string_equal(kith_client_info_of(viewer->client).level, "/second.yaml");
        assert_true(kith_alive(viewer->replica, kith_client_info_of(viewer->client).entity));
        assert_true(copy_of(&test, viewer, kith_first(test.sim, &(kith_query){.name = "Boss"})));
        kith_client_destroy(viewer->client);
        def.user = viewer;
        viewer->client = kith_client_create(viewer->replica, &def);
    }
    assert_int_equal(field_problems.warnings, 0);
    close_rig(&test);
}

TEST(a_class_that_the_client_lacks_draws_one_warning_and_no_parting)
{
    rig test;
    guest *viewer = open_with_guest(&test);
    enter_second_level(&test);
    run_ticks(&test, 7 * RATE);
    assert_int_equal(field_problems.warnings, 1);
    assert_contains(field_problems.text, "Boss");
    assert_true(kith_client_info_of(viewer->client).joined);
    close_rig(&test);
}

TEST(a_client_speaks_the_first_version_to_a_server_that_knows_no_other)
{
    rig test;
    prepare_rig(&test);
    start_rig(&test);
    test.server->listener.def.version = 1;
    guest *viewer = add_guest(&test, NULL);
    assert_int_equal(viewer->client->line.def.version, 1);
    kith_entity thing = spawn_at(&test, "Thing", 1);
    ignite(&test, thing);
    run_ticks(&test, 3);
    assert_true(copy_of(&test, viewer, thing));
    assert_contains(field_problems.text, "attached behaviors");
    close_rig(&test);
}

TEST(a_move_says_how_old_the_others_were_on_the_players_screen)
{
    rig test;
    guest *viewer = open_with_guest(&test);
    kith_client_set_link(viewer->client, (kith_link){.delay = 2.5 / RATE});
    run_ticks(&test, 5 * RATE);
    // Three ticks each way, and 0.1 s of interpolation.
    assert_near(test.steps_ago, 3 + 3 + 0.1 * RATE, 1);
    close_rig(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parents_swap_and_change_in_place_with_no_jump_even_on_a_bad_link),
        cmocka_unit_test(
            a_moving_entity_stays_smooth_through_a_new_parent_a_new_behavior_and_a_load),
        cmocka_unit_test(attached_behaviors_come_and_go_and_alone_make_an_entity_replicated),
        cmocka_unit_test(the_servers_global_takes_the_place_of_the_replicas_own_and_can_be_reset),
        cmocka_unit_test(after_a_load_a_player_keeps_its_entity_and_its_copies_and_sees_the_step),
        cmocka_unit_test(an_id_that_a_load_gives_to_another_class_is_another_entity),
        cmocka_unit_test(a_client_follows_into_a_level_gets_its_classes_and_can_connect_again),
        cmocka_unit_test(a_class_that_the_client_lacks_draws_one_warning_and_no_parting),
        cmocka_unit_test(a_client_speaks_the_first_version_to_a_server_that_knows_no_other),
        cmocka_unit_test(a_move_says_how_old_the_others_were_on_the_players_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
