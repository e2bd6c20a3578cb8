// The host's window, on a display of its own: leaving a match, and what it warns of.
#include "host/host_rig.h"

#include "app/app.h"
#include "core/os/process.h"
#include "support/process.h"

#include <kith/netplay.h>

#include <math.h>
#include <unistd.h>

#define LEVEL                                                                                      \
    "{name: a, definitions: [{type: T, behaviors: [], actions: [{name: go, type: digital}]}]}"

// The other side of a match, which the test steps from the host's `draw`.
typedef struct other_peer {
    kith_sim *sim;
    kith_netplay *netplay;
    int asked; // times that the window has been told to close
    int frames_after_parting;
} other_peer;

static test_path level;

static void open_peer(other_peer *self, const char *invitation)
{
    kith_sim_def sim_def = kith_default_sim_def();
    sim_def.name = "a";
    self->sim = kith_create_game_sim(&(game_library){0}, sim_def);
    assert_non_null(self->sim);
    assert_int_equal(
        kith_enter_level(self->sim, kith_level_read(level.text, NULL, NULL, NULL), NULL), KITH_OK);
    kith_netplay_def def = kith_default_netplay_def();
    def.invitation = invitation;
    def.host.port = 0;
    self->netplay = kith_netplay_create(self->sim, &def);
    assert_non_null(self->netplay);
}

static int run_window(other_peer *peer, kith_host_fn *draw, const char *flag, const char *value)
{
    test_path save = temporary_path("end.json");
    char *argv[] = {"game",   level.text, "--renderer=raytrace", "--size=32x32",
                    "--save", save.text,  (char *)flag,          (char *)value};
    kith_host_def def = kith_default_host_def();
    def.draw = draw;
    def.user = peer;
    int status = kith_main(KITH_COUNT_OF(argv), argv, &def);
    kith_netplay_destroy(peer->netplay);
    kith_sim_destroy(peer->sim);
    return status;
}

static void close_window(void)
{
    SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
}

static void leave_as_host(void *user, kith_host *host)
{
    other_peer *guest = user;
    if (!guest->sim) open_peer(guest, host->invitation);
    assert_int_equal(kith_netplay_advance(guest->netplay, kith_seconds_now(), NULL), KITH_OK);
    assert_near(host->app->def.correction_seconds, 0.1, 1e-6);
    if (kith_step_count(host->sim) < 5) return;
    if (guest->asked == 1) {
        assert_true(host->asking_until > 0);
        host->asking_until = INFINITY; // however slow the machine
    }
    assert_true(guest->asked++ < 2);
    close_window();
}

TEST(the_host_of_a_match_must_close_its_window_twice)
{
    other_peer guest = {0};
    assert_int_equal(run_window(&guest, leave_as_host, "--host", "0"), 0);
    assert_int_equal(guest.asked, 2);
}

static void leave_at_once(void *user, kith_host *host)
{
    other_peer *nobody = user;
    (void)host;
    assert_int_equal(nobody->asked++, 0);
    close_window();
}

TEST(with_nobody_else_there_once_is_enough)
{
    assert_int_equal(run_window(&(other_peer){0}, leave_at_once, "--host", "0"), 0);
}

static void lose_host(void *user, kith_host *host)
{
    other_peer *other = user;
    if (other->netplay) kith_netplay_advance(other->netplay, kith_seconds_now(), NULL);
    if (other->netplay && kith_netplay_info_of(other->netplay).confirmed_step >= 10) {
        kith_netplay_destroy(other->netplay);
        other->netplay = NULL;
    }
    if (!host->last_words) return;
    assert_contains(host->notice, "the host has gone");
    host->notice_until = INFINITY;
    if (++other->frames_after_parting == 3) close_window();
}

TEST(a_guest_whose_host_has_gone_is_shown_why_and_still_saves)
{
    remove(temporary_path("end.json").text);
    other_peer other = {0};
    open_peer(&other, NULL);
    char invitation[1024];
    snprintf(invitation, sizeof invitation, "%s", kith_netplay_invitation(other.netplay));
    assert_int_equal(run_window(&other, lose_host, "--join", invitation), 1);
    assert_int_equal(other.frames_after_parting, 3);
    assert_exit(
        RUN_KITH("run", level.text, "--headless", "--load", temporary_path("end.json").text), 0);
}

TEST(a_window_whose_actions_have_no_bindings_says_so)
{
    process_result result =
        RUN_KITH("run", level.text, "--steps=1", "--renderer=raytrace", "--size=32x32");
    assert_exit(result, 0);
    assert_contains(result.err, "level.yaml: warning: it has no \"bindings\"");
}

static int set_up(void **state)
{
    (void)state;
    level = write_temporary_text("level.yaml", LEVEL);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc == 1) return execlp("xvfb-run", "xvfb-run", "-a", argv[0], "on-display", (char *)NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_of_a_match_must_close_its_window_twice),
        cmocka_unit_test(with_nobody_else_there_once_is_enough),
        cmocka_unit_test(a_guest_whose_host_has_gone_is_shown_why_and_still_saves),
        cmocka_unit_test(a_window_whose_actions_have_no_bindings_says_so),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
