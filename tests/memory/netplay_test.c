// Running out of memory on any peer of a match. It may cost a connection or the match, but each
// peer must come to an end, and those that finish must agree.
#include "netplay/rig.h"
#include "refusal.h"

enum { PEERS = 3, STEPS = 24 };

static bool is_over(const machine *peer)
{
    return !peer->netplay || kith_netplay_info_of(peer->netplay).stage >= KITH_NETPLAY_FINISHED;
}

static void join(match *test, machine *peer)
{
    kith_netplay_def def = test->def;
    if (peer != test->peers) def.invitation = kith_netplay_invitation(test->peers[0].netplay);
    peer->netplay = kith_netplay_create(peer->sim, &def);
    if (!peer->netplay) assert_error(kith_last_error(peer->sim), KITH_ERROR_MEMORY, "memory");
}

// A peer leaves once its match is over, as a program does. Returns how many are left.
static int tick_and_leave(match *test, kith_netplay_stage ends[PEERS])
{
    run_ticks(test, 1);
    if (has_refused()) end_refusing();
    int left = 0;
    for (int i = 0; i < PEERS; i++) {
        machine *peer = &test->peers[i];
        left += !is_over(peer);
        if (!peer->netplay || !is_over(peer)) continue;
        ends[i] = kith_netplay_info_of(peer->netplay).stage;
        if (peer->status == KITH_ERROR_DESYNC || peer->status == KITH_ERROR_VERSION)
            fail_msg("peer %d: %s", i, kith_last_error(peer->sim)->message);
        kith_netplay_destroy(peer->netplay);
        peer->netplay = NULL;
    }
    return left;
}

static void play(void *user, refusal plan)
{
    (void)user;
    static match test;
    open_match(&test, 2);
    test.def.steps = STEPS;
    test.def.window = test.def.history = 1;
    test.def.host.start_with = 1;
    test.def.host.max_spectators = 1;
    for (int i = 0; i < PEERS; i++) {
        machine *peer = prepare_peer(&test);
        peer->idle = true;
        peer->input.actions[WALK] = 1;
    }
    kith_netplay_stage ends[PEERS] = {0};
    begin_refusing(plan);
    join(&test, test.peers);
    for (int tick = 0; tick_and_leave(&test, ends) > 0; tick++) {
        if (tick > 30 * RATE) fail_msg("allocation %ld leaves a peer waiting", plan.nth);
        for (int i = 1; tick == 8 && test.peers[0].netplay && i < PEERS; i++) {
            test.def.spectate = i == 2;
            join(&test, &test.peers[i]);
        }
    }
    bool refused = end_refusing();
    for (int i = 0; i < PEERS; i++) {
        if (!refused) assert_int_equal(ends[i], KITH_NETPLAY_FINISHED);
        if (ends[i] == KITH_NETPLAY_FINISHED && ends[0] == KITH_NETPLAY_FINISHED)
            assert_int_equal(kith_hash(test.peers[i].sim), kith_hash(test.peers[0].sim));
    }
    close_match(&test);
}

TEST(a_host_a_latecomer_and_a_spectator)
{
    long count = refuse_each_allocation(play, NULL);
    print_message("refused each of %ld allocations\n", count);
    assert_true(count > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_host_a_latecomer_and_a_spectator)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
