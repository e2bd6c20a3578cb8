// Three NATS servers and two zones, of which one thing or another is killed or frozen.
#include "rig.h"

#include <signal.h>

// Where a character is in its hand-off when the blow falls. Each point has a character of its own.
enum point { HELD, HANDING, TICKETED, CLAIMING, CLAIMED, SAVED, POINTS };

static local_nats nats;
static zone_process old_zone, new_zone;
static kith_ticket tickets[POINTS];
static int first_player; // each test has characters of its own

static void wait_for_state(zone_process *zone, kith_cluster_state state)
{
    insist(zone, (const char[]){(char)('0' + state), 0}, "state");
}

static void restart(zone_process *zone)
{
    start_zone(zone, &nats, "kith", zone == &old_zone ? "old" : "new");
}

static const char *settled_outcome(zone_process *zone, int player)
{
    insist(zone, "yes", "saved %d", player);
    return command(zone, "outcome %d", player);
}

// As a client does, it tries again until the zone gives an answer that is final.
static const char *log_in(zone_process *zone, int player, const char *ticket)
{
    kith_ticket shown;
    snprintf(shown.text, sizeof shown.text, "%s", ticket);
    for (double since = seconds_now();; wait_a_little(since)) {
        insist(zone, "ok", "claim %d %s", player, shown.text);
        const char *outcome = settled_outcome(zone, player);
        if (!same(outcome, "unavailable ")) return outcome;
    }
}

static void save(zone_process *zone, int player, const char *text)
{
    assert_string_equal(command(zone, "save %d %s", player, text), "ok");
    assert_string_equal(settled_outcome(zone, player), "none");
}

static void advance_to(enum point point)
{
    int player = first_player + (int)point;
    tickets[point].text[0] = 0;
    assert_string_equal(log_in(&old_zone, player, ""), "granted ");
    save(&old_zone, player, "packed");
    if (point < TICKETED) return;
    insist(&old_zone, "ok", "hand %d new sent", player);
    snprintf(tickets[point].text, sizeof tickets[point].text, "%s",
             insist(&old_zone, "ticket ", "outcome %d", player));
    if (point < CLAIMED) return;
    assert_string_equal(log_in(&new_zone, player, tickets[point].text), "granted sent");
    if (point == SAVED) save(&new_zone, player, "unpacked");
}

// NATS is left frozen, so that the two calls in progress are certain to be unanswered.
static void set_the_stage(void)
{
    first_player += POINTS;
    for (int point = 0; point < POINTS; point++) advance_to((enum point)point);
    for (double since = seconds_now();; wait_a_little(since)) {
        signal_nats(&nats, SIGSTOP);
        if (same(command(&old_zone, "hand %d new sent", first_player + HANDING), "ok")) break;
        signal_nats(&nats, SIGCONT);
    }
    command(&new_zone, "claim %d %s", first_player + CLAIMING, tickets[CLAIMING].text);
    sleep_until(seconds_now() + 0.02);
}

// Each client comes back with no ticket and tries both zones, of which exactly one must have its
// character, with the last bytes that were stored.
static void check_every_character(void)
{
    for (int point = 0; point < POINTS; point++) {
        int player = first_player + point;
        command(&old_zone, "release %d", player);
        command(&new_zone, "release %d", player);
        // Claimed again at once, so that it is never at rest in a zone that might seem silent.
        zone_process *likely = point <= HANDING ? &old_zone : &new_zone;
        zone_process *other = point <= HANDING ? &new_zone : &old_zone;
        log_in(likely, player, "");
        log_in(other, player, "");
        const char *at_old = old_zone.answer, *at_new = new_zone.answer;
        if (point == HELD || (point == HANDING && same(at_new, "elsewhere old"))) {
            assert_string_equal(at_old, "granted packed");
            assert_string_equal(at_new, "elsewhere old");
            continue;
        }
        assert_string_equal(at_old, "elsewhere new");
        assert_string_equal(at_new, point == SAVED ? "granted unpacked" : "granted sent");
        command(&new_zone, "release %d", player);
        if (*tickets[point].text)
            assert_string_equal(log_in(&new_zone, player, tickets[point].text), "bad ");
    }
}

static void kill_during_hand_offs(zone_process *victim)
{
    set_the_stage();
    kill_zone(victim);
    signal_nats(&nats, SIGCONT);
    restart(victim);
    check_every_character();
}

TEST(the_old_zone_is_killed_at_each_point)
{
    kill_during_hand_offs(&old_zone);
}

TEST(the_new_zone_is_killed_at_each_point)
{
    kill_during_hand_offs(&new_zone);
}

TEST(the_client_is_killed_at_each_point)
{
    set_the_stage();
    for (int point = 0; point < POINTS; point++)
        command(point < CLAIMING ? &old_zone : &new_zone, "release %d", first_player + point);
    signal_nats(&nats, SIGCONT);
    check_every_character();
}

TEST(the_leader_of_nats_is_killed_at_each_point)
{
    int leader = find_leader(&nats, "kith");
    set_the_stage();
    kill_nats_server(&nats, leader);
    signal_nats(&nats, SIGCONT);
    insist(&old_zone, "ticket ", "outcome %d", first_player + HANDING);
    check_every_character();
}

TEST(while_nats_is_away_travel_is_refused_and_writes_wait_and_happen_once)
{
    int traveller = first_player += POINTS, stayer = traveller + 1;
    assert_string_equal(log_in(&old_zone, stayer, ""), "granted ");
    assert_string_equal(log_in(&old_zone, traveller, ""), "granted ");
    insist(&old_zone, "ok", "hand %d new sent", traveller);
    signal_nats(&nats, SIGSTOP);
    for (int i = 1; i <= 3; i++)
        assert_string_equal(command(&old_zone, "save %d v%d", stayer, i), "ok");
    // Longer than a request waits, so that the first attempt is stored with nobody listening.
    sleep_until(seconds_now() + 1.2);
    wait_for_state(&old_zone, KITH_CLUSTER_OFFLINE);
    assert_string_equal(command(&old_zone, "saved %d", stayer), "no");
    assert_contains(command(&old_zone, "hand %d new x", stayer), "error: ");
    signal_nats(&nats, SIGCONT);

    assert_string_equal(settled_outcome(&old_zone, stayer), "none");
    const char *ticket = insist(&old_zone, "ticket ", "outcome %d", traveller);
    assert_string_equal(log_in(&new_zone, traveller, ticket), "granted sent");
    assert_string_equal(command(&old_zone, "release %d", stayer), "ok");
    assert_string_equal(log_in(&old_zone, stayer, ""), "granted v3");
}

TEST(a_server_that_is_frozen_past_its_lease_cannot_overwrite_its_successor)
{
    int player = first_player += POINTS;
    for (int i = 0; i < 2; i++) {
        assert_string_equal(log_in(&old_zone, player + i, ""), "granted ");
        save(&old_zone, player + i, "early");
    }
    zone_process frozen = old_zone;
    kill(frozen.process, SIGSTOP);
    restart(&old_zone);
    for (int i = 0; i < 2; i++) {
        assert_string_equal(log_in(&old_zone, player + i, ""), "granted early");
        save(&old_zone, player + i, "later");
    }

    kill(frozen.process, SIGCONT);
    assert_string_equal(command(&frozen, "save %d stale", player), "ok");
    assert_string_equal(command(&frozen, "release %d stale", player + 1), "ok");
    wait_for_state(&frozen, KITH_CLUSTER_DEPOSED);
    for (int i = 0; i < 2; i++) {
        assert_string_equal(settled_outcome(&frozen, player + i), "lost");
        assert_contains(command(&frozen, "claim %d", player + i), "another server has taken");
        assert_string_equal(command(&old_zone, "release %d", player + i), "ok");
        assert_string_equal(log_in(&old_zone, player + i, ""), "granted later");
    }
    kill_zone(&frozen);
}

static int start_all(void **state)
{
    (void)state;
    open_nats(&nats, 3);
    restart(&old_zone);
    wait_for_state(&old_zone, KITH_CLUSTER_ACTIVE);
    restart(&new_zone);
    return 0;
}

static int stop_all(void **state)
{
    (void)state;
    kill_zone(&old_zone);
    kill_zone(&new_zone);
    stop_nats(&nats);
    return 0;
}

int main(int count, char **arguments)
{
    if (count > 1) return run_zone(arguments);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_old_zone_is_killed_at_each_point),
        cmocka_unit_test(the_new_zone_is_killed_at_each_point),
        cmocka_unit_test(the_client_is_killed_at_each_point),
        cmocka_unit_test(while_nats_is_away_travel_is_refused_and_writes_wait_and_happen_once),
        cmocka_unit_test(a_server_that_is_frozen_past_its_lease_cannot_overwrite_its_successor),
        cmocka_unit_test(the_leader_of_nats_is_killed_at_each_point),
    };
    return cmocka_run_group_tests(tests, start_all, stop_all);
}
