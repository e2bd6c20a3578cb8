// Running out of memory in a reload, which must leave the game as it was or take the edit up whole.
#include "host/host_rig.h"
#include "refusal.h"

#include <fcntl.h>
#include <unistd.h>

#define LEVEL(pace, wheels, more)                                                                  \
    "{name: a, definitions: [{type: Wheel, behaviors: [Pointer]}, {type: Clock, behaviors: "       \
    "[Counter], defaultState: {pace: " #pace "}, children: [" wheels "]}],"                        \
    " arcade: {extends: base.yaml, systems: [collision], entities: [{}]},"                         \
    " place: [{entity: Clock, displayName: Old}" more "]}"
#define BEFORE LEVEL(2, "", ", {entity: Clock, displayName: Gone}")
#define AFTER LEVEL(3, "{entity: Wheel}", ", {entity: Wheel, config: {target: Old}}")

static refusal planned;
static uint64_t undisturbed;
static const char *fault;

static void edit_level(kith_host *host)
{
    play(host, 2);
    uint64_t before = kith_hash(host->sim);
    write_temporary_text("level.yaml", AFTER);
    begin_refusing(planned);
    bool reloaded = settle(host);
    end_refusing();
    if (!reloaded && kith_hash(host->sim) != before) fault = "changes the game";
    if (!reloaded && !strstr(kith_last_printed_error(), "memory")) fault = "gives the wrong error";
    if (!reloaded && !edit(host, "level.yaml", AFTER " ")) fault = "spoils the next reload";
    play(host, 1);
    if (planned.nth == 0) undisturbed = kith_hash(host->sim);
    if (!fault && kith_hash(host->sim) != undisturbed) fault = "ends in another state";
}

// The host prints each failure and each run's last line, which here would be thousands.
static void attempt(void *user, refusal plan)
{
    (void)user;
    int saved[] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    int log = open(temporary_path("printed.txt").text, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    fflush(NULL);
    for (int i = 0; i < 2; i++) dup2(log, STDOUT_FILENO + i);
    planned = plan;
    watch(BEFORE, edit_level);
    fflush(NULL);
    for (int i = 0; i < 2; i++) {
        dup2(saved[i], STDOUT_FILENO + i);
        close(saved[i]);
    }
    close(log);
    if (fault)
        fail_msg("allocation %ld %s:\n%s", plan.nth, fault,
                 read_whole_file(temporary_path("printed.txt").text, NULL));
}

TEST(a_reload_of_a_level)
{
    write_temporary_text("base.yaml", "arcade: {domains: {shots: [1, 2]}}");
    attempt(NULL, (refusal){0});
    long count = refuse_each_allocation(attempt, NULL);
    print_message("refused each of %ld allocations\n", count);
    assert_true(count > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_reload_of_a_level)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
