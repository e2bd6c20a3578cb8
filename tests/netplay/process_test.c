// `kith run` and `kith relay` as real processes, on a level with bodies and characters, and through
// a change of level.
#include "support/process.h"

#include "core/os/process.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct program {
    pid_t id;
    FILE *out; // its errors too
    char line[1024];
} program;

static bool read_line(program *self)
{
    char line[sizeof self->line];
    if (!fgets(line, sizeof line, self->out)) return false;
    line[strcspn(line, "\n")] = '\0';
    memcpy(self->line, line, sizeof line);
    return true;
}

static program start(const char *const *arguments)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    test_path folder = temporary_path("");
    pid_t id = fork();
    if (id == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        alarm(120); // so that none outlives a test that fails
        if (chdir(folder.text) == 0) execv(arguments[0], (char *const *)arguments);
        _exit(127);
    }
    close(ends[1]);
    return (program){.id = id, .out = fdopen(ends[0], "r")};
}

#define START(...) start((const char *const[]){KITH_COMMAND, __VA_ARGS__, NULL})
#define RUN_LEVEL(level, ...) START("run", level, "--headless", "--game", GAME_LIBRARY, __VA_ARGS__)
#define PLAY(...) RUN_LEVEL("yard.yaml", "--steps", "420", "--link", "75,10,25", __VA_ARGS__)

// Leaves its last line.
static int finish(program *self)
{
    while (read_line(self)) {
    }
    int status;
    assert_int_equal(waitpid(self->id, &status, 0), self->id);
    fclose(self->out);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void take_invitation(program *host, char invitation[1024])
{
    assert_true(read_line(host));
    assert_int_equal(sscanf(host->line, "invitation: %1000s", invitation), 1);
}

static void write_levels(void)
{
    static const char common[] =
        "physics: true\n"
        "definitions:\n"
        "  - {type: Floor, behaviors: [Body], defaultState: {mass: 0, size: [60, 1, 60]}}\n"
        "  - {type: Crate, behaviors: [Body], defaultState: {size: [1, 1, 1]}}\n"
        "  - {type: Walker, behaviors: [Character, Seated],\n"
        "     actions: [{name: x, type: analog}, {name: z, type: analog}]}\n"
        "place:\n"
        "  - {entity: Floor, config: {position: [0, -0.5, 0]}}\n"
        "  - {entity: Crate, config: {position: [0, 0.5, 1.2]}}\n"
        "  - {entity: Crate, config: {position: [0, 2, 1.3]}}\n"
        "  - {entity: Walker, config: {position: [-1, 1, 0], seat: 0}}\n"
        "  - {entity: Walker, config: {position: [1, 1, 0], seat: 1}}\n"
        "  - {entity: Walker, config: {position: [-1, 1, 2.5], seat: 2}}\n";
    char text[2048];
    snprintf(text, sizeof text,
             "name: yard\n%s  - {entity: Walker, config: {position: [1, 1, 2.5], seat: 3, exit: "
             "cellar.yaml}}\n",
             common);
    write_temporary_text("yard.yaml", text);
    snprintf(text, sizeof text, "name: cellar\n%s", common);
    write_temporary_text("cellar.yaml", text);
    snprintf(text, sizeof text,
             "name: leaky\n%s  - {entity: Walker, config: {position: [9, 1, 0], leaks: true}}\n",
             common);
    write_temporary_text("leaky.yaml", text);
}

TEST(five_peers_reach_one_hash_though_one_freezes_and_one_is_killed_and_the_recording_replays)
{
    write_levels();
    char invitation[1024];
    program peers[5] = {PLAY("--host", "0", "--players", "4", "--random-input", "1", "--record",
                             "match.replay", "--save", "end.json")};
    take_invitation(&peers[0], invitation);
    peers[1] = PLAY("--join", invitation, "--random-input", "2");
    peers[2] = PLAY("--join", invitation, "--random-input", "3");
    peers[3] = PLAY("--join", invitation, "--random-input", "4");
    peers[4] = PLAY("--join", invitation, "--spectate");
    // The match does not wait for the spectator, who may come after this step.
    for (int i = 0; i < 4; i++) {
        assert_true(read_line(&peers[i]));
        assert_string_equal(peers[i].line, "step 30");
    }
    kill(peers[2].id, SIGKILL);
    assert_int_equal(finish(&peers[2]), 128 + SIGKILL);
    peers[2] = PLAY("--join", invitation, "--random-input", "5");
    assert_true(read_line(&peers[0]));
    kill(peers[1].id, SIGSTOP);
    sleep(2);
    kill(peers[1].id, SIGCONT);
    for (int i = 0; i < 5; i++) {
        if (finish(&peers[i]) != 0) fail_msg("peer %d: %s", i, peers[i].line);
        assert_contains(peers[i].line, "step 420 entities 6 hash");
        assert_string_equal(peers[i].line, peers[0].line);
    }
    char *save = read_whole_file(temporary_path("end.json").text, NULL);
    assert_contains(save, "cellar.yaml");
    free(save);
    program viewer = RUN_LEVEL("yard.yaml", "--replay", "match.replay");
    assert_int_equal(finish(&viewer), 0);
    assert_string_equal(viewer.line, peers[0].line);
}

TEST(through_a_relay_a_static_is_named_on_both_sides_and_another_level_is_refused)
{
    write_levels();
    char invitation[1024];
    program relay = START("relay");
    take_invitation(&relay, invitation);
    program peers[2];
    for (int i = 0; i < 2; i++)
        peers[i] = RUN_LEVEL("leaky.yaml", "--join", invitation, "--steps", "600");
    assert_true(read_line(&peers[0]));
    // The match would otherwise be over, and the relay gone, a second and a half from now.
    for (int i = 0; i < 2; i++) kill(peers[i].id, SIGSTOP);
    program stranger = RUN_LEVEL("yard.yaml", "--join", invitation);
    assert_true(read_line(&stranger));
    for (int i = 0; i < 2; i++) kill(peers[i].id, SIGCONT);
    assert_contains(stranger.line, "another level");
    assert_int_equal(finish(&stranger), 1);
    for (int i = 0; i < 2; i++) {
        while (read_line(&peers[i]) && !strstr(peers[i].line, "error")) {
        }
        assert_contains(peers[i].line, "desync at step 121: Walker leaky-7: leaked: ");
        assert_int_equal(finish(&peers[i]), 1);
    }
    assert_int_equal(finish(&relay), 0);
    assert_exit(RUN_KITH("diff", temporary_path("desync-121-player-0.sav").text,
                         temporary_path("desync-121-player-1.sav").text),
                1);
}

// At step 110, in the cellar.
static void save_in_cellar(void)
{
    write_levels();
    program alone = RUN_LEVEL("yard.yaml", "--steps", "110", "--save", "cellar.sav");
    assert_int_equal(finish(&alone), 0);
}

static void assert_replays(const char *file, const program *recorded)
{
    program viewer = RUN_LEVEL("yard.yaml", "--replay", file);
    assert_int_equal(finish(&viewer), 0);
    assert_string_equal(viewer.line, recorded->line);
}

// Whether the invitation's port is taken on a second loopback address.
static bool listens_beyond_the_first(const char *invitation)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons((uint16_t)strtol(strrchr(invitation, ':') + 1, NULL, 10)),
        .sin_addr = {htonl(INADDR_LOOPBACK + 1)}};
    int probe = socket(AF_INET, SOCK_DGRAM, 0);
    assert_true(probe >= 0);
    bool taken = bind(probe, (struct sockaddr *)&address, sizeof address) != 0;
    close(probe);
    return taken;
}

TEST(a_host_starts_alone_from_a_later_levels_save_and_a_latecomer_records)
{
    save_in_cellar();
    char invitation[1024];
    program host = RUN_LEVEL("yard.yaml", "--host", "0", "--load", "cellar.sav", "--start-with",
                             "1", "--address", "127.0.0.2");
    take_invitation(&host, invitation);
    assert_contains(invitation, "@127.0.0.2:");
    assert_true(listens_beyond_the_first(invitation));
    assert_true(read_line(&host));
    assert_string_equal(host.line, "step 150");

    program late = RUN_LEVEL("yard.yaml", "--join", invitation, "--random-input", "1", "--record",
                             "late.replay");
    // Until a few steps have followed the start.
    struct stat file = {0};
    for (off_t start = 0, tries = 0; start == 0 || file.st_size < start + 400; kith_sleep(0.01)) {
        assert_true(tries++ < 6000);
        if (stat(temporary_path("late.replay").text, &file) == 0 && start == 0)
            start = file.st_size;
    }
    kill(late.id, SIGINT);
    assert_int_equal(finish(&late), 128 + SIGINT);
    kill(host.id, SIGINT);
    assert_int_equal(finish(&host), 128 + SIGINT);
    assert_replays("late.replay", &late);
}

TEST(a_host_watches_and_records_a_match_from_its_first_players_save)
{
    save_in_cellar();
    char invitation[1024];
    program host = RUN_LEVEL("yard.yaml", "--host", "0", "--players", "1", "--spectate", "--steps",
                             "10", "--record", "seen.replay", "--public-address", "localhost",
                             "--load", "cellar.sav");
    take_invitation(&host, invitation);
    assert_contains(invitation, "@localhost:");
    assert_false(listens_beyond_the_first(invitation));
    program player =
        RUN_LEVEL("yard.yaml", "--join", invitation, "--steps", "10", "--load", "cellar.sav");
    assert_true(read_line(&host));
    assert_contains(host.line, "cellar.sav: warning: this save is not used");
    assert_true(read_line(&player));
    assert_contains(player.line, "step 120 entities 6");
    assert_int_equal(finish(&player) + finish(&host), 0);
    assert_string_equal(host.line, player.line);
    assert_replays("seen.replay", &host);
}

// The dice change after 7 steps, and a delay of 30 keeps their first throw for the whole match.
TEST(an_input_delay_holds_back_what_a_player_does)
{
    write_levels();
    static const char *const runs[][2] = {{"1", "30"}, {"24", "30"}, {"24", "0"}};
    char *inputs[3];
    for (int i = 0; i < 3; i++) {
        program alone =
            RUN_LEVEL("yard.yaml", "--host", "0", "--players", "1", "--random-input", "1",
                      "--steps", runs[i][0], "--input-delay", runs[i][1], "--save", "end.json");
        assert_int_equal(finish(&alone), 0);
        inputs[i] = read_whole_file(temporary_path("end.json").text, NULL);
        *strstr(inputs[i], "\"events\"") = '\0';
    }
    assert_string_equal(strstr(inputs[1], "\"input\""), strstr(inputs[0], "\"input\""));
    assert_string_not_equal(strstr(inputs[2], "\"input\""), strstr(inputs[0], "\"input\""));
    for (int i = 0; i < 3; i++) free(inputs[i]);
}

TEST(flags_that_do_not_fit_are_bad_usage)
{
    assert_exit(RUN_KITH("run", "a.yaml", "--host", "0", "--join", "x"), 2);
    assert_exit(RUN_KITH("run", "a.yaml", "--spectate"), 2);
    assert_exit(RUN_KITH("run", "a.yaml", "--host", "0", "--players", "17"), 2);
    assert_exit(RUN_KITH("run", "a.yaml", "--host", "0", "--link", "75"), 2);
    assert_exit(RUN_KITH("run", "a.yaml", "--host", "0", "--watch"), 2);
    assert_exit(RUN_KITH("run", "a.yaml", "--host", "0", "--start-with", "3"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            five_peers_reach_one_hash_though_one_freezes_and_one_is_killed_and_the_recording_replays),
        cmocka_unit_test(
            through_a_relay_a_static_is_named_on_both_sides_and_another_level_is_refused),
        cmocka_unit_test(a_host_starts_alone_from_a_later_levels_save_and_a_latecomer_records),
        cmocka_unit_test(a_host_watches_and_records_a_match_from_its_first_players_save),
        cmocka_unit_test(an_input_delay_holds_back_what_a_player_does),
        cmocka_unit_test(flags_that_do_not_fit_are_bad_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
