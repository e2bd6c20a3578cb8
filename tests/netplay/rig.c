#include "rig.h"

#include "net/peers/player/netplay.h"

#include <kith/scene.h>

#include <math.h>
#include <stdio.h>

static kith_entity hero_of(kith_sim *sim, int seat)
{
    char id[32];
    snprintf(id, sizeof id, "arena-%d", seat + 1);
    return kith_find(sim, id);
}

static void count_absence(void *user, kith_sim *sim)
{
    (void)user;
    for (int seat = 0; seat < KITH_MAX_PLAYERS; seat++) {
        Duellist self;
        if (!kith_player_present(sim, seat) && Duellist_edit(sim, hero_of(sim, seat), &self))
            Duellist_set_shots(self, Duellist_shots(self) + ABSENCE);
    }
}

static kith_sim *make_duels_at(int rate, const kith_allocator *allocator, int seats)
{
    kith_sim_def def = kith_default_sim_def();
    def.steps_per_second = rate;
    def.name = "arena";
    if (allocator) def.allocator = *allocator;
    kith_sim *sim = kith_sim_create(&def, NULL);
    assert_non_null(sim);
    assert_int_equal(kith_add_scene(sim), KITH_OK);
    assert_int_equal(kith_register_schema(kith_sim_registry(sim), &duel_schema, NULL), KITH_OK);
    assert_int_equal(kith_add_system(sim, KITH_PHASE_UPDATE, count_absence, NULL), KITH_OK);
    for (int i = 0; i < seats; i++) Hero_spawn(sim, (HeroInit){KITH_WITH(player, i)});
    return sim;
}

kith_sim *make_duels(const kith_allocator *allocator, int seats)
{
    return make_duels_at(RATE, allocator, seats);
}

void open_match(match *test, int seats)
{
    *test = (match){.now = 100, .rate = RATE, .def = kith_default_netplay_def()};
    test->def.host.players = seats;
    test->def.desync_folder = NULL;
}

void close_match(match *test)
{
    for (machine *each = test->peers; each < test->peers + test->count; each++) {
        kith_netplay_destroy(each->netplay);
        kith_sim_destroy(each->sim);
        assert_int_equal(each->memory.live_blocks, 0);
    }
    kith_relay_destroy(test->relay);
}

machine *prepare_peer(match *test)
{
    machine *added = &test->peers[test->count++];
    kith_allocator allocator = counting_allocator(&added->memory);
    added->sim = make_duels_at(test->rate, &allocator, test->def.host.players);
    return added;
}

void connect_peer(match *test, machine *added)
{
    kith_netplay_def def = test->def;
    def.link.seed = (uint64_t)test->count;
    if (!def.invitation && test->relay) def.invitation = kith_relay_invitation(test->relay);
    if (!def.invitation && added != test->peers)
        def.invitation = kith_netplay_invitation(test->peers[0].netplay);
    added->netplay = kith_netplay_create(added->sim, &def);
    if (!added->netplay) fail_msg("%s", kith_last_error(added->sim)->message);
    run_until(test, added, KITH_NETPLAY_WAITING);
}

machine *add_peer(match *test)
{
    machine *added = prepare_peer(test);
    connect_peer(test, added);
    return added;
}

void kill_peer(machine *victim)
{
    kith_netplay *netplay = victim->netplay;
    enet_peer_reset(netplay->dialer.peer);
    for (int i = 0; netplay->relay && i < netplay->relay->peer_count; i++)
        enet_peer_reset(&netplay->relay->listener.host->peers[i]);
    kith_netplay_destroy(netplay);
    victim->netplay = NULL;
}

static void tick(const match *test, machine *self)
{
    uint64_t seed = (uint64_t)(test->ticks / 7 * MOST_PEERS + (self - test->peers));
    kith_input dice = {{[WALK] = (float)(test_random_below(&seed, 5) - 2) / 2}};
    dice.actions[FIRE] = test_random_below(&seed, 3) == 0;
    int64_t before = kith_step_count(self->sim);
    self->status =
        kith_netplay_advance(self->netplay, test->now, self->idle ? &self->input : &dice);
    kith_netplay_info info = kith_netplay_info_of(self->netplay);
    self->stall = info.stalled && kith_step_count(self->sim) == before ? self->stall + 1 : 0;
    if (self->stall > self->longest_stall) self->longest_stall = self->stall;
    if (info.rollback_depth > self->deepest_rollback) self->deepest_rollback = info.rollback_depth;
}

void run_ticks(match *test, int count)
{
    for (; count > 0; count--) {
        test->now += 1.0 / test->rate;
        test->ticks++;
        if (test->relay) kith_relay_update(test->relay, test->now);
        for (machine *each = test->peers; each < test->peers + test->count; each++)
            if (each->netplay && !each->frozen) tick(test, each);
    }
}

void run_until(match *test, const machine *watched, kith_netplay_stage stage)
{
    for (int i = 0; kith_netplay_info_of(watched->netplay).stage < stage; i++) {
        assert_true(i < 60 * test->rate);
        run_ticks(test, 1);
    }
}

void finish_match(match *test)
{
    const machine *first = NULL;
    for (machine *each = test->peers; each < test->peers + test->count; each++) {
        if (!each->netplay) continue;
        run_until(test, each, KITH_NETPLAY_FINISHED);
        assert_ok(kith_last_error(each->sim), each->status);
        assert_int_equal(kith_step_count(each->sim), test->def.steps);
        if (!first) first = each;
        assert_int_equal(kith_hash(each->sim), kith_hash(first->sim));
    }
}

double field_of_seat(const machine *viewer, int seat, const char *field)
{
    kith_value value;
    assert_int_equal(kith_get(viewer->sim, hero_of(viewer->sim, seat), field, &value), KITH_OK);
    return kith_value_number(&value, NAN);
}

int absences(const machine *viewer, int seat)
{
    return (int)field_of_seat(viewer, seat, "shots") / ABSENCE;
}
