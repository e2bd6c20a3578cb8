// `kith run` and `kith relay` as real processes, on a level with bodies and characters, and through
// a change of level.
#include "support/process.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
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
    for (int i = 0; i < 5; i++) {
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
    program stranger = RUN_LEVEL("yard.yaml", "--join", invitation);
    assert_true(read_line(&stranger));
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

TEST(flags_that_do_not_fit_are_bad_usage)
{
    assert_exit(RUN_KITH("run", "a.yaml", "--host", "0", "--join", "x"), 2);
    assert_exit(RUN_KITH("run", "a.yaml", "--spectate"), 2);
    assert_exit(RUN_KITH("run", "a.yaml", "--host", "0", "--players", "17"), 2);
    assert_exit(RUN_KITH("run", "a.yaml", "--host", "0", "--link", "75"), 2);
    assert_exit(RUN_KITH("run", "a.yaml", "--host", "0", "--watch"), 2);
    assert_exit(RUN_KITH("run", "a.yaml", "--join", "x", "--load", "a.sav"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            five_peers_reach_one_hash_though_one_freezes_and_one_is_killed_and_the_recording_replays),
        cmocka_unit_test(
            through_a_relay_a_static_is_named_on_both_sides_and_another_level_is_refused),
        cmocka_unit_test(flags_that_do_not_fit_are_bad_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
