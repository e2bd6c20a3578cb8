// The client runs ahead, and the server has the last word.
#include "raw_client.h"

#include <math.h>

static float own_x(const guest *player)
{
    return place_of(player->replica, kith_client_info_of(player->client).entity).x;
}

TEST(input_shows_at_once_and_needs_no_correction_under_delay)
{
    rig test;
    prepare_rig(&test);
    start_rig(&test);
    guest *player = add_guest(&test, NULL);
    kith_client_set_link(player->client, (kith_link){.delay = 0.15});
    run_ticks(&test, 60);
    player->input.x = 1;
    run_ticks(&test, 3);
    assert_near(own_x(player), 3 * WALK_SPEED / RATE, 1e-5);
    assert_near(place_of(test.sim, test.joined.entity).x, 0, 0);
    run_ticks(&test, 57);
    assert_near(own_x(player), 2 * WALK_SPEED, 1e-3);
    assert_int_equal(kith_client_info_of(player->client).corrections, 0);
    close_rig(&test);
}

TEST(prediction_converges_under_delay_loss_and_reordering)
{
    for (uint64_t seed = 1; seed <= 5; seed++) {
        rig test;
        prepare_rig(&test);
        start_rig(&test);
        guest *watcher = add_guest(&test, NULL), *player = add_guest(&test, NULL);
        kith_entity walker = test.joined.entity;
        kith_client_set_link(player->client, (kith_link){0.15, 0.08, 0.1, seed});
        kith_client_set_link(watcher->client, (kith_link){0.15, 0.08, 0.1, seed + 9});
        for (int tick = 0; tick < 300; tick++) {
            player->input.x = sinf((float)tick / 9);
            if (tick == 150) put_at(test.sim, walker, 25); // a shove that no client could foresee
            run_ticks(&test, 1);
        }
        player->input.x = 0;
        run_ticks(&test, 45);
        float truth = place_of(test.sim, walker).x;
        assert_near(truth, 25, 4);
        assert_near(own_x(player), truth, 0);
        assert_near(place_of(watcher->replica, copy_of(&test, watcher, walker)).x, truth, 0.006);
        kith_client_info status = kith_client_info_of(player->client);
        assert_in_range(status.corrections, 1, 15);
        assert_true(status.traffic.packets_refused > 0); // those that were overtaken
        close_rig(&test);
    }
}

TEST(more_input_moves_nobody_faster)
{
    rig test;
    raw_client raw;
    prepare_rig(&test);
    start_rig(&test);
    join_raw(&test, &raw);
    int sequence = 0;
    for (int tick = 0; tick < 5 * RATE; tick++) {
        for (int packet = 0; packet < 3; packet++) {
            write_walk(&raw, sequence += KITH_INPUTS_IN_PACKET, KITH_INPUTS_IN_PACKET);
            send_raw(&raw, KITH_UNRELIABLE, 1);
        }
        run_raw(&raw, 1);
    }
    assert_near(place_of(test.sim, raw.info.entity).x, 5 * WALK_SPEED, 1e-3);
    close_raw(&raw);
    close_rig(&test);
}

TEST(holding_input_back_saves_up_no_more_than_a_few_moves)
{
    rig test;
    raw_client raw;
    prepare_rig(&test);
    start_rig(&test);
    join_raw(&test, &raw);
    write_walk(&raw, 1, 1);
    send_raw(&raw, KITH_UNRELIABLE, 1);
    run_raw(&raw, 3 * RATE);
    for (int packet = 1; packet <= 10; packet++) {
        write_walk(&raw, 1 + 8 * packet, 8);
        send_raw(&raw, KITH_UNRELIABLE, 1);
    }
    run_raw(&raw, 1);
    assert_in_range(lroundf(place_of(test.sim, raw.info.entity).x / WALK_SPEED * RATE), 2, 1 + 8);
    close_raw(&raw);
    close_rig(&test);
}

TEST(a_player_that_is_given_another_entity_sees_and_moves_as_that_one)
{
    rig test;
    prepare_rig(&test);
    start_rig(&test);
    guest *player = add_guest(&test, NULL);
    kith_entity old = test.joined.entity, next = Walker_spawn(test.sim, (WalkerInit){0});
    put_at(test.sim, next, 5000);
    assert_int_equal(kith_server_set_entity(test.server, test.joined.player, next), KITH_OK);
    run_ticks(&test, 10);
    assert_near(own_x(player), 5000, 0.01);
    assert_int_equal(kith_entity_count(player->replica), 1);
    player->input.x = 1;
    run_ticks(&test, RATE);
    player->input.x = 0;
    run_ticks(&test, 10);
    assert_near(place_of(test.sim, next).x, 5000 + WALK_SPEED, 0.02);
    assert_near(place_of(test.sim, old).x, 0, 0);
    close_rig(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(input_shows_at_once_and_needs_no_correction_under_delay),
        cmocka_unit_test(prediction_converges_under_delay_loss_and_reordering),
        cmocka_unit_test(more_input_moves_nobody_faster),
        cmocka_unit_test(holding_input_back_saves_up_no_more_than_a_few_moves),
        cmocka_unit_test(a_player_that_is_given_another_entity_sees_and_moves_as_that_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
