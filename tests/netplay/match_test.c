// Whole matches: on bad links, with players who freeze, die and come late, and through a relay.
#include "rig.h"

#include <kith/replay.h>
#include <kith/save.h>

static const kith_link bad_link = {.delay = 0.075, .jitter = 0.025, .loss = 0.1};

TEST(four_players_and_a_spectator_on_a_bad_link_reach_one_hash_in_real_time)
{
    match test;
    open_match(&test, 4);
    test.def.link = bad_link;
    test.def.steps = 10 * RATE;
    for (int i = 0; i < 5; i++) {
        test.def.spectate = i == 2;
        machine *added = add_peer(&test);
        assert_int_equal(kith_netplay_info_of(added->netplay).seat, i == 2 ? -1 : i - (i > 2));
        if (i < 4) assert_null(kith_netplay_session(test.peers[0].netplay));
    }
    run_until(&test, &test.peers[1], KITH_NETPLAY_PLAYING);
    test_path path = temporary_path("match.replay");
    kith_recorder *recorder = kith_recorder_create(test.peers[1].sim, path.text, NULL);
    for (int i = 0; i < 11 * RATE; i++) {
        run_ticks(&test, 1);
        assert_int_equal(kith_record_step(recorder), KITH_OK);
        if (i == 5 * RATE)
            assert_near(kith_step_count(test.peers[0].sim), kith_step_count(test.peers[4].sim), 2);
    }
    for (const machine *each = test.peers; each < test.peers + 5; each++) {
        kith_netplay_info info = kith_netplay_info_of(each->netplay);
        assert_int_equal(info.confirmed_step, test.def.steps);
        assert_near(info.ping, 0.2, 0.04);
        assert_in_range(each->deepest_rollback, 6, test.def.window);
        assert_in_range(info.traffic.bytes_received, 1, 6000 * test.ticks / RATE);
    }
    finish_match(&test);
    for (int seat = 0; seat < 4; seat++) {
        assert_int_equal(absences(test.peers, seat), 0);
        assert_true(field_of_seat(test.peers, seat, "shots") > 5);
    }

    assert_int_equal(kith_recorder_finish(recorder), KITH_OK);
    kith_sim *viewer = make_duels(NULL, 0);
    kith_replay *replay = kith_replay_open(viewer, path.text);
    while (kith_step_count(viewer) < test.def.steps)
        assert_ok(kith_last_error(viewer), kith_replay_step(replay, NULL));
    assert_int_equal(kith_hash(viewer), kith_hash(test.peers[0].sim));
    kith_replay_close(replay);
    kith_sim_destroy(viewer);
    close_match(&test);
}

TEST(players_freeze_die_come_back_and_join_late_and_nobody_waits_long)
{
    match test;
    open_match(&test, 4);
    test.def.link = bad_link;
    test.def.host.start_with = 3;
    test.def.steps = 20 * RATE;
    for (int i = 0; i < 3; i++) add_peer(&test);
    run_ticks(&test, 2 * RATE);
    test.peers[1].frozen = true;
    run_ticks(&test, 5 * RATE);
    test.peers[1].frozen = false;
    run_ticks(&test, 2 * RATE);
    assert_int_equal(kith_netplay_info_of(add_peer(&test)->netplay).seat, 3);
    run_ticks(&test, 2 * RATE);
    kill_peer(&test.peers[2]);
    assert_int_equal(kith_netplay_info_of(add_peer(&test)->netplay).seat, 2);
    test.def.spectate = true;
    add_peer(&test);
    finish_match(&test);

    assert_in_range(test.peers[0].longest_stall, RATE / 2, 1.5 * RATE);
    assert_int_equal(absences(test.peers, 0), 0);
    assert_in_range(absences(test.peers, 1), 4 * RATE, 7 * RATE);
    assert_in_range(absences(test.peers, 2), 1, 4 * RATE);
    assert_in_range(absences(test.peers, 3), 7 * RATE, 11 * RATE);
    close_match(&test);
}

TEST(a_player_who_is_too_slow_is_left_out_and_a_frozen_host_costs_nobody_a_seat)
{
    match test;
    open_match(&test, 3);
    for (int i = 0; i < 3; i++) add_peer(&test);
    run_ticks(&test, RATE);
    test.peers[0].frozen = true;
    run_ticks(&test, 3 * RATE);
    test.peers[0].frozen = false;
    run_ticks(&test, RATE);
    for (int seat = 0; seat < 3; seat++) assert_int_equal(absences(test.peers, seat), 0);

    int64_t before = kith_step_count(test.peers[0].sim);
    for (int i = 0; i < 10 * RATE; i++) {
        test.peers[2].frozen = i % 20 != 0;
        run_ticks(&test, 1);
    }
    assert_in_range(kith_step_count(test.peers[0].sim) - before, 8 * RATE, 10 * RATE + 2);
    assert_true(absences(test.peers, 1) == 0 && absences(test.peers, 2) > 0);
    close_match(&test);
}

TEST(sixteen_play_through_a_relay_from_the_first_players_state)
{
    match test;
    open_match(&test, KITH_MAX_PLAYERS);
    test.def.steps = RATE;
    test.relay = kith_relay_create(&test.def.host, NULL);
    machine *first = prepare_peer(&test);
    // More than one chunk, even compressed.
    uint64_t seed = 1;
    char text[40000] = "";
    for (size_t i = 0; i + 1 < sizeof text; i++)
        text[i] = (char)('0' + test_random_below(&seed, 64));
    kith_spawn(first->sim, "Bullet", KITH_MAP(KITH_KEY("note", kith_value_string(text))));
    connect_peer(&test, first);
    while (test.count < KITH_MAX_PLAYERS) add_peer(&test);
    finish_match(&test);
    assert_int_equal(absences(first, 15), 0);
    assert_int_equal(kith_relay_info_of(test.relay).players, KITH_MAX_PLAYERS);
    for (int i = 0; i < test.count; i++) {
        kith_netplay_destroy(test.peers[i].netplay);
        test.peers[i].netplay = NULL;
    }
    run_ticks(&test, 1);
    assert_true(kith_relay_info_of(test.relay).ended);
    close_match(&test);
}

TEST(input_takes_effect_after_its_delay_for_its_own_seat_and_no_press_is_lost_in_a_stall)
{
    match test;
    open_match(&test, 2);
    test.def.input_delay = 5;
    machine *host = add_peer(&test), *guest = add_peer(&test);
    host->idle = guest->idle = true;
    run_ticks(&test, RATE);
    guest->input.actions[WALK] = 0.375F;
    run_ticks(&test, 1);
    guest->input.actions[WALK] = 0;
    run_ticks(&test, 4);
    assert_near(field_of_seat(guest, 1, "x"), 0, 0);
    run_ticks(&test, 1);
    assert_near(field_of_seat(guest, 1, "x"), 0.375F, 0);

    guest->frozen = true;
    run_ticks(&test, RATE * 3 / 4);
    assert_true(kith_netplay_info_of(host->netplay).stalled);
    host->input.actions[FIRE] = 1;
    run_ticks(&test, 1);
    host->input.actions[FIRE] = 0;
    run_ticks(&test, 2);
    guest->frozen = false;
    run_ticks(&test, RATE);
    assert_near(field_of_seat(guest, 0, "shots"), 1, 0);
    assert_near(field_of_seat(host, 0, "x"), 0, 0);
    assert_near(field_of_seat(host, 1, "x"), 0.375F, 0);
    close_match(&test);
}

TEST(a_static_counter_is_named_on_every_side_and_both_saves_are_written)
{
    match test;
    open_match(&test, 3);
    test.def.link = bad_link;
    test_path folder = temporary_path("");
    test.def.desync_folder = folder.text;
    machine *host = prepare_peer(&test);
    Leaker_spawn(host->sim, (LeakerInit){KITH_WITH(from, 100)});
    connect_peer(&test, host);
    for (int i = 0; i < 2; i++) add_peer(&test);
    for (machine *each = test.peers; each < test.peers + 3; each++) {
        run_until(&test, each, KITH_NETPLAY_FINISHED);
        assert_error(kith_last_error(each->sim), KITH_ERROR_DESYNC,
                     "desync at step 101: Leaker arena-4: seen: ");
        kith_desync desync = kith_netplay_info_of(each->netplay).desync;
        assert_int_equal(desync.step, 101);
        assert_string_equal(desync.id, "arena-4");
        assert_string_equal(desync.field, "seen");
        assert_contains(kith_last_error(each->sim)->message, ".sav and ");
    }
    kith_sim *viewer = make_duels(NULL, 0);
    assert_int_equal(kith_load_file(viewer, temporary_path("desync-101-player-2.sav").text),
                     KITH_OK);
    assert_int_equal(kith_step_count(viewer), 101);
    kith_sim_destroy(viewer);
    close_match(&test);
}

static void meddle(void *user, kith_sim *sim)
{
    (void)user;
    if (kith_step_count(sim) == 58)
        kith_set(sim, kith_find(sim, "arena-2"), "luck", kith_value_integer(-1));
}

TEST(a_desync_in_the_last_steps_is_found_and_a_spectators_stops_it_alone)
{
    for (int spectates = 0; spectates < 2; spectates++) {
        match test;
        open_match(&test, 2 - spectates);
        test.def.link = bad_link;
        test.def.steps = spectates ? 4 * RATE : 59;
        machine *host = prepare_peer(&test);
        if (spectates) Hero_spawn(host->sim, (HeroInit){0});
        connect_peer(&test, host);
        test.def.spectate = spectates;
        machine *odd = prepare_peer(&test);
        kith_add_system(odd->sim, KITH_PHASE_UPDATE, meddle, NULL);
        connect_peer(&test, odd);
        run_until(&test, odd, KITH_NETPLAY_FINISHED);
        assert_error(kith_last_error(odd->sim), KITH_ERROR_DESYNC,
                     "step 59: Hero arena-2: luck: -1 ->");
        run_until(&test, host, KITH_NETPLAY_FINISHED);
        assert_int_equal(host->status, spectates ? KITH_OK : KITH_ERROR_DESYNC);
        close_match(&test);
    }
}

TEST(a_latecomer_gets_into_a_match_that_began_just_as_a_player_left)
{
    match test;
    open_match(&test, 2);
    test.def.steps = 2 * RATE;
    test.relay = kith_relay_create(&test.def.host, NULL);
    // The relay asks for the first player's state, and the second leaves before it answers.
    machine *first = add_peer(&test);
    first->frozen = true;
    machine *second = add_peer(&test);
    kith_netplay_destroy(second->netplay);
    second->netplay = NULL;
    run_ticks(&test, 3);
    assert_int_equal(kith_relay_info_of(test.relay).players, 1);
    first->frozen = false;
    run_until(&test, first, KITH_NETPLAY_PLAYING);
    add_peer(&test);
    finish_match(&test);
    close_match(&test);
}

TEST(a_match_keeps_time_at_any_step_rate)
{
    static const int rates[] = {1, 3, 240};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        match test;
        open_match(&test, 2);
        test.rate = rates[i];
        test.def.link = (kith_link){.delay = 0.02, .loss = 0.1};
        machine *host = add_peer(&test);
        run_until(&test, add_peer(&test), KITH_NETPLAY_PLAYING);
        run_ticks(&test, 50);
        int64_t before = kith_step_count(host->sim);
        run_ticks(&test, 200);
        assert_near(kith_step_count(host->sim) - before, 200, 2);
        assert_int_equal(absences(host, 0) + absences(host, 1), 0);
        close_match(&test);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_players_and_a_spectator_on_a_bad_link_reach_one_hash_in_real_time),
        cmocka_unit_test(players_freeze_die_come_back_and_join_late_and_nobody_waits_long),
        cmocka_unit_test(
            a_player_who_is_too_slow_is_left_out_and_a_frozen_host_costs_nobody_a_seat),
        cmocka_unit_test(sixteen_play_through_a_relay_from_the_first_players_state),
        cmocka_unit_test(
            input_takes_effect_after_its_delay_for_its_own_seat_and_no_press_is_lost_in_a_stall),
        cmocka_unit_test(a_static_counter_is_named_on_every_side_and_both_saves_are_written),
        cmocka_unit_test(a_desync_in_the_last_steps_is_found_and_a_spectators_stops_it_alone),
        cmocka_unit_test(a_match_keeps_time_at_any_step_rate),
        cmocka_unit_test(a_latecomer_gets_into_a_match_that_began_just_as_a_player_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
