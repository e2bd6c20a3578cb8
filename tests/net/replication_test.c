// What reaches a client, and what never does.
#include "raw_client.h"
#include "weather.kith.h"

#include <kith/scene.h>

#include <math.h>
#include <stdlib.h>

static guest *open_with_guest(rig *test)
{
    prepare_rig(test);
    start_rig(test);
    return add_guest(test, NULL);
}

static ThingView seen_thing(const rig *test, const guest *viewer, kith_entity thing)
{
    ThingView copy;
    assert_true(Thing_of(viewer->replica, copy_of(test, viewer, thing), &copy));
    return copy;
}

TEST(a_still_entity_arrives_whole_each_time_it_enters_the_view)
{
    rig test;
    guest *viewer = open_with_guest(&test);
    const Gear gear[] = {{"épée", 1.5F}, {"rope", 2}};
    kith_entity thing = Thing_spawn(
        test.sim, (ThingInit){KITH_WITH(position, {100, 2.5F, 0}), KITH_WITH(label, "statue"),
                              KITH_WITH(serial, INT64_MIN), KITH_WITH(mood, Mood_angry),
                              KITH_WITH(gear, {gear, 2}), KITH_WITH(secret, "hollow"),
                              KITH_WITH(notes, KITH_MAP(KITH_KEY("age", kith_value_integer(9))))});
    for (int visit = 1; visit <= 3; visit++) {
        put_at(test.sim, test.joined.entity, 39); // 61 metres away
        run_ticks(&test, 3);
        assert_int_equal(copy_of(&test, viewer, thing), KITH_NONE);
        assert_int_equal(viewer->exits, visit - 1);
        put_at(test.sim, test.joined.entity, 41);
        run_ticks(&test, 40);
        assert_int_equal(viewer->entries, visit);
        ThingView copy = seen_thing(&test, viewer, thing);
        kith_value notes = Thing_notes(copy);
        assert_near(Thing_position(copy).y, 2.5, 0.005);
        assert_string_equal(Thing_label(copy), "statue");
        assert_true(Thing_serial(copy) == INT64_MIN);
        assert_int_equal(Thing_mood(copy), Mood_angry);
        assert_int_equal(Thing_gear(copy).count, 2);
        assert_string_equal(Thing_gear(copy).items[0].name, "épée");
        assert_near(kith_value_number(kith_value_find(&notes, "age"), 0), 9, 0);
        assert_string_equal(Thing_secret(copy), "");
    }
    close_rig(&test);
}

TEST(no_packet_mentions_what_is_out_of_view_or_unmarked)
{
    rig test;
    raw_client raw;
    prepare_rig(&test);
    start_rig(&test);
    join_raw(&test, &raw);
    kith_entity far = Thing_spawn_with_id(
        test.sim, "far-id",
        (ThingInit){KITH_WITH(position, {61, 0, 0}), KITH_WITH(label, "far-label")});
    Thing_spawn_with_id(test.sim, "near-id",
                        (ThingInit){KITH_WITH(label, "near-label"), KITH_WITH(secret, "the-secret"),
                                    KITH_WITH(friend, far)});
    Hidden_spawn_with_id(test.sim, "hidden-id", (HiddenInit){0});
    kith_server_tell_viewers(test.server, far,
                             &(kith_event){.type = &Say_type, .data = &(Say){"far-noise", far}});
    run_raw(&raw, 2);
    size_t before = raw.opened.size;
    for (int i = 0; i < 20; i++) {
        put_at(test.sim, far, 62 + (float)i);
        kith_set(test.sim, far, "label", kith_value_string(i % 2 ? "far-odd" : "far-even"));
        run_raw(&raw, 1);
    }
    assert_true(holds_text(&raw.opened, "near-id") && holds_text(&raw.opened, "near-label"));
    assert_false(holds_text(&raw.opened, "far-") || holds_text(&raw.opened, "the-secret") ||
                 holds_text(&raw.opened, "hidden-id"));
    assert_false(holds_text(&raw.sealed, "near-"));
    // A byte each for the tick and the acknowledged input, and nothing for a still entity.
    assert_int_equal(raw.opened.size - before, 20 * 2);
    close_raw(&raw);
    close_rig(&test);
}

TEST(a_moving_entity_costs_a_few_bytes_a_tick)
{
    rig test;
    guest *viewer = open_with_guest(&test);
    kith_entity things[100];
    for (int i = 0; i < 100; i++)
        things[i] = Thing_spawn(
            test.sim, (ThingInit){KITH_WITH(label, "a long label that is sent only once")});
    run_ticks(&test, 5);
    uint64_t before = kith_client_info_of(viewer->client).traffic.bytes_received;
    for (int tick = 1; tick <= 60; tick++) {
        for (int i = 0; i < 100; i++) put_at(test.sim, things[i], 0.2F * (float)tick);
        run_ticks(&test, 1);
    }
    // Its number, a mask and one difference, and a share of the packet's heading.
    assert_in_range(kith_client_info_of(viewer->client).traffic.bytes_received - before,
                    60 * 100 * 3, 60 * 100 * 5);
    close_rig(&test);
}

TEST(an_owner_field_reaches_its_owner_alone)
{
    rig test;
    guest *first = open_with_guest(&test);
    kith_entity walker = test.joined.entity;
    guest *second = add_guest(&test, NULL);
    WalkerView own, other;
    assert_true(Walker_of(first->replica, copy_of(&test, first, walker), &own));
    assert_true(Walker_of(second->replica, copy_of(&test, second, walker), &other));
    assert_int_equal(Walker_purse(own), 77);
    assert_int_equal(Walker_purse(other), 0);
    close_rig(&test);
}

TEST(a_reference_is_none_while_its_entity_is_out_of_view)
{
    rig test;
    guest *viewer = open_with_guest(&test);
    kith_entity far = Thing_spawn(test.sim, (ThingInit){KITH_WITH(position, {99, 0, 0})});
    kith_entity near = Thing_spawn(test.sim, (ThingInit){KITH_WITH(friend, far)});
    for (int i = 0; i < 4; i++) {
        put_at(test.sim, far, i % 2 ? 5 : 99);
        run_ticks(&test, 2);
        assert_int_equal(copy_of(&test, viewer, far) != KITH_NONE, i % 2);
        assert_int_equal(Thing_friend(seen_thing(&test, viewer, near)),
                         copy_of(&test, viewer, far));
    }
    close_rig(&test);
}

TEST(a_child_node_is_seen_with_its_parent_and_keeps_its_place)
{
    rig test;
    guest *viewer = open_with_guest(&test);
    kith_entity trunk = Limb_spawn(test.sim, (LimbInit){KITH_WITH(position, {200, 0, 0})});
    kith_entity arm = Limb_spawn(
        test.sim, (LimbInit){KITH_WITH(position, {1, 0, 0}), KITH_WITH(parentID, trunk)});
    run_ticks(&test, 2);
    assert_int_equal(copy_of(&test, viewer, arm), KITH_NONE);
    put_at(test.sim, trunk, 20);
    run_ticks(&test, 2);
    assert_near(kith_world_position(viewer->replica, copy_of(&test, viewer, arm)).x, 21, 0);
    kith_despawn(test.sim, trunk);
    run_ticks(&test, 2);
    assert_int_equal(kith_entity_count(viewer->replica), 1);
    close_rig(&test);
}

TEST(smooth_fields_are_shown_between_ticks_and_angles_go_the_short_way)
{
    rig test;
    guest *viewer = open_with_guest(&test);
    kith_entity thing = Thing_spawn(test.sim, (ThingInit){KITH_WITH(turn, 3.1F)});
    for (int tick = 1; tick <= 30; tick++) {
        put_at(test.sim, thing, (float)tick);
        kith_set(test.sim, thing, "turn", kith_value_real(tick % 2 ? 3.1 : -3.1));
        run_ticks(&test, 1);
    }
    // A tenth of a second behind is three ticks.
    kith_client_update(viewer->client, test.now + 0.5 / RATE);
    assert_near(Thing_position(seen_thing(&test, viewer, thing)).x, 27.5, 0.02);
    assert_near(fabsf(Thing_turn(seen_thing(&test, viewer, thing))), KITH_PI, 0.01);
    close_rig(&test);
}

TEST(requests_and_events_arrive_once_with_their_entities)
{
    rig test;
    guest *viewer = open_with_guest(&test);
    kith_entity thing = Thing_spawn(test.sim, (ThingInit){0});
    char *long_text = calloc(100001, 1);
    assert_non_null(long_text);
    memset(long_text, 'a', 100000);
    assert_int_equal(
        kith_server_tell_all(test.server,
                             &(kith_event){.type = &Say_type, .data = &(Say){long_text, thing}}),
        KITH_OK);
    run_ticks(&test, 20);
    assert_int_equal(viewer->events, 1);
    assert_int_equal(viewer->heard_size, 100000);
    assert_int_equal(viewer->heard_about, copy_of(&test, viewer, thing));

    assert_int_equal(kith_client_request(viewer->client, &Say_type, &(Say){long_text, 0}),
                     KITH_ERROR_LIMIT);
    assert_int_equal(
        kith_client_request(viewer->client, &Say_type, &(Say){"hello", viewer->heard_about}),
        KITH_OK);
    run_ticks(&test, 5);
    assert_int_equal(test.requests, 1);
    assert_string_equal(test.asked, "hello");
    assert_int_equal(test.asked_about, thing);
    free(long_text);
    close_rig(&test);
}

static void stir(rig *test, kith_entity *thing, uint64_t *seed)
{
    int choice = test_random_below(seed, 20);
    if (!*thing || choice == 0) {
        if (*thing) kith_despawn(test->sim, *thing);
        *thing = Thing_spawn(test->sim, (ThingInit){0});
    }
    if (choice < 10) put_at(test->sim, *thing, (float)test_random_below(seed, 9000) / 100);
    if (choice % 5 == 1)
        kith_set(test->sim, *thing, "label", kith_value_string(&"abcdefghijklmnopqrst"[choice]));
    if (choice % 3 == 2)
        kith_set(test->sim, *thing, "mood", kith_value_string(choice % 2 ? "calm" : "angry"));
}

TEST(a_replica_ends_equal_after_churn_on_a_bad_link_with_a_small_budget)
{
    for (uint64_t round = 1; round <= 4; round++) {
        rig test;
        prepare_rig(&test);
        test.def.delta_bytes = round % 2 ? 24 : 1000;
        start_rig(&test);
        guest *viewer = add_guest(&test, NULL);
        kith_client_set_link(viewer->client, (kith_link){0.075, 0.1, 0.1 * (double)round, round});
        kith_entity things[40] = {0};
        uint64_t seed = round;
        for (int tick = 0; tick < 300; tick++) {
            for (int i = 0; i < 40; i++)
                if (!things[i] || test_random_below(&seed, 4) == 0) stir(&test, &things[i], &seed);
            run_ticks(&test, 1);
        }
        run_ticks(&test, 200);
        assert_true(kith_client_info_of(viewer->client).joined);
        int in_view = 0;
        for (int i = 0; i < 40; i++) {
            ThingView real;
            assert_true(Thing_of(test.sim, things[i], &real));
            if (Thing_position(real).x > 60) continue;
            in_view++;
            ThingView copy = seen_thing(&test, viewer, things[i]);
            assert_near(Thing_position(copy).x, Thing_position(real).x, 0.006);
            assert_string_equal(Thing_label(copy), Thing_label(real));
            assert_int_equal(Thing_mood(copy), Thing_mood(real));
        }
        assert_int_equal(kith_entity_count(viewer->replica), in_view + 1);
        close_rig(&test);
    }
}

TEST(a_global_reaches_a_client_wherever_it_is)
{
    rig test;
    guest *viewer = open_with_guest(&test);
    kith_register_schema(kith_sim_registry(viewer->replica), &weather_schema, NULL);
    put_at(test.sim, test.joined.entity, 5000);
    Weather_set_forecast(test.sim, 9);
    for (int rain = 1; rain <= 2; rain++) {
        Weather_set_rain(test.sim, rain);
        run_ticks(&test, 10);
        assert_int_equal(Weather_rain(viewer->replica), rain);
    }
    assert_int_equal(Weather_forecast(viewer->replica), 0);
    close_rig(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_still_entity_arrives_whole_each_time_it_enters_the_view),
        cmocka_unit_test(a_global_reaches_a_client_wherever_it_is),
        cmocka_unit_test(no_packet_mentions_what_is_out_of_view_or_unmarked),
        cmocka_unit_test(a_moving_entity_costs_a_few_bytes_a_tick),
        cmocka_unit_test(an_owner_field_reaches_its_owner_alone),
        cmocka_unit_test(a_reference_is_none_while_its_entity_is_out_of_view),
        cmocka_unit_test(a_child_node_is_seen_with_its_parent_and_keeps_its_place),
        cmocka_unit_test(smooth_fields_are_shown_between_ticks_and_angles_go_the_short_way),
        cmocka_unit_test(requests_and_events_arrive_once_with_their_entities),
        cmocka_unit_test(a_replica_ends_equal_after_churn_on_a_bad_link_with_a_small_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
