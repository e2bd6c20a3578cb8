// Four players at 60 Hz over loopback, each 75 ms from the host with 10% loss, on a clock of their
// own. The time is all of one guest's tick: network, rollback, steps, checkpoints and hashes.
#include "cases.h"

#include <kith/netplay.h>

#include <kith/kith.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PLAYERS = 4,
    RATE = 60,
    WARM_UP = 2 * RATE,
    TICKS = 10 * RATE,
    MOVERS = 1000,
    UDP_HEADERS = 28
};

static void expect_ok(bool good, kith_sim *sim)
{
    if (good) return;
    fprintf(stderr, "netplay: %s\n", kith_last_error(sim)->message);
    exit(EXIT_FAILURE);
}

static kith_sim *open_game(void)
{
    static const kith_action_def actions[] = {
        {.name = "x", .type = KITH_ACTION_ANALOG, .min_value = -1, .max_value = 1},
        {.name = "y", .type = KITH_ACTION_ANALOG, .min_value = -1, .max_value = 1},
        {.name = "fire", .type = KITH_ACTION_DIGITAL}};
    kith_sim *sim = open_sim();
    const kith_behavior *motion = kith_find_behavior(kith_sim_registry(sim), "Motion");
    kith_class mover = {.name = "NetMover",
                        .behaviors = &motion,
                        .behavior_count = 1,
                        .actions = actions,
                        .action_count = 3};
    expect_ok(kith_register_class(kith_sim_registry(sim), NULL, &mover, NULL) == KITH_OK, sim);
    kith_value state = KITH_MAP(KITH_KEY(
        "velocity", KITH_LIST(kith_value_real(1), kith_value_real(0), kith_value_real(0))));
    for (int i = 0; i < MOVERS; i++) expect_ok(kith_spawn(sim, "NetMover", state), sim);
    return sim;
}

// Keys change six times a second. A stick never rests, which is the worst case.
static kith_input choose_input(int player, int tick, bool sticks)
{
    uint64_t seed = (uint64_t)(tick + 3 * player) / 10 * PLAYERS + (uint64_t)player;
    kith_input input = {{[2] = (float)random_below(&seed, 2)}};
    for (int axis = 0; axis < 2; axis++)
        input.actions[axis] = sticks ? sinf(0.05F * (float)tick + (float)(player + axis))
                                     : (float)random_below(&seed, 3) - 1;
    return input;
}

static void play(bool sticks)
{
    kith_sim *sims[PLAYERS];
    kith_netplay *peers[PLAYERS];
    kith_netplay_def def = kith_default_netplay_def();
    def.host.players = PLAYERS;
    for (int i = 0; i < PLAYERS; i++) {
        sims[i] = open_game();
        peers[i] = kith_netplay_create(sims[i], &def);
        expect_ok(peers[i], sims[i]);
        def.invitation = kith_netplay_invitation(peers[0]);
        def.link = (kith_link){.delay = 0.075, .loss = 0.1, .seed = (uint64_t)i};
    }
    kith_traffic before = {0};
    double seconds = 0, depth = 0;
    for (int tick = 0; tick < WARM_UP + TICKS; tick++) {
        if (tick == WARM_UP) before = kith_netplay_info_of(peers[1]).traffic;
        for (int i = 0; i < PLAYERS; i++) {
            kith_input input = choose_input(i, tick, sticks);
            double started = seconds_now();
            expect_ok(kith_netplay_advance(peers[i], (double)tick / RATE, &input) == KITH_OK,
                      sims[i]);
            if (i != 1 || tick < WARM_UP) continue;
            seconds += seconds_now() - started;
            depth += kith_netplay_info_of(peers[i]).rollback_depth;
        }
    }
    kith_traffic after = kith_netplay_info_of(peers[1]).traffic;
    double scale = (double)RATE / TICKS / 1000;
    double down = (double)(after.bytes_received - before.bytes_received) * scale;
    printf("%s: %.1f KB/s to a peer (%.1f with IP and UDP), %.1f from it; %.3f ms a frame for %d "
           "entities, repeating %.1f steps\n",
           sticks ? "               sticks" : "keys", down,
           down +
               UDP_HEADERS * (double)(after.datagrams_received - before.datagrams_received) * scale,
           (double)(after.bytes_sent - before.bytes_sent) * scale, 1000 * seconds / TICKS, MOVERS,
           depth / TICKS);
    for (int i = 0; i < PLAYERS; i++) {
        kith_netplay_destroy(peers[i]);
        kith_sim_destroy(sims[i]);
    }
}

void report_netplay(void)
{
    play(false);
    play(true);
}
