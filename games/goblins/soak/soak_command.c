// Starts the soak's processes, kills some if asked to, and reports what they measured.
#include "soak/local_nats.h"
#include "soak/soak.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SQUARE_METRES_PER_GOBLIN = 500,
    MAX_BOTS_IN_ZONE = 1000,
    SECONDS_TO_JOIN = 30, // with no bot doing so
    SECONDS_TO_SETTLE = 60,
    SECONDS_BETWEEN_KILLS = 5,
    SECONDS_DEAD = 1,
};

typedef struct soak {
    soak_plan plan;
    file_path folder;
    scoreboard *board;
    size_t board_size;
    local_nats nats;
    pid_t servers[MAX_SOAK_ZONES], bots;
    const atomic_bool *stop;
    int zones_killed, nats_killed;
} soak;

static bool share_scoreboard(soak *run, kith_error *error)
{
    size_t samples = (size_t)server_count(&run->plan) * (size_t)most_ticks(&run->plan);
    run->board_size = sizeof *run->board + samples * sizeof(tick_sample);
    int file = open(path_in(run->folder.text, "scoreboard").text, O_RDWR | O_CREAT, 0600);
    void *memory = file >= 0 && ftruncate(file, (off_t)run->board_size) == 0
                       ? mmap(NULL, run->board_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    if (memory == MAP_FAILED)
        fail_at(error, NULL, "cannot share memory with the servers: %s", strerror(errno));
    else
        run->board = memory;
    if (file >= 0) close(file);
    return run->board != NULL;
}

// False if the user has asked to stop.
static bool pause_for(const soak *run, double seconds)
{
    for (double end = seconds_now() + seconds; seconds_now() < end && !atomic_load(run->stop);)
        sleep_until(fmin(end, seconds_now() + 0.05));
    return !atomic_load(run->stop);
}

static bool has_ended(pid_t *child)
{
    if (*child > 0 && waitpid(*child, NULL, WNOHANG) == *child) *child = 0;
    return *child <= 0;
}

static bool start_server(soak *run, int number, kith_error *error)
{
    zone_tally *tally = &run->board->zones[number];
    const char *url = run->plan.zones ? run->nats.url : NULL;
    if (!tally->port && run->plan.kills) tally->port = free_port(SOCK_DGRAM);
    atomic_store(&tally->open, false);
    run->servers[number] = fork_child();
    if (run->servers[number] == 0)
        exit(run_soak_server(&run->plan, run->board, number, run->folder.text, url));
    while (!atomic_load(&tally->open) && !has_ended(&run->servers[number]))
        sleep_until(seconds_now() + 0.01);
    return atomic_load(&tally->open) || fail_at(error, NULL, "a zone's server did not start");
}

static bool start(soak *run, kith_error *error)
{
    const soak_plan *plan = &run->plan;
    bool good = share_scoreboard(run, error) && write_soak_zones(plan, run->folder.text, error) &&
                (!plan->zones || start_nats(&run->nats, run->folder.text, MAX_NATS_SERVERS, error));
    for (int i = 0; good && i < server_count(plan); i++) good = start_server(run, i, error);
    if (!good) return false;
    run->bots = fork_child();
    if (run->bots == 0) exit(run_bots(plan, run->board));
    return run->bots > 0 || fail_at(error, NULL, "cannot start the bots: %s", strerror(errno));
}

static void await_seats(soak *run)
{
    const bot_tally *bots = &run->board->bots;
    double deadline = 0;
    for (int before = -1; !has_ended(&run->bots) && pause_for(run, 0.05);) {
        int connected = atomic_load(&bots->connected);
        if (connected > before) deadline = seconds_now() + SECONDS_TO_JOIN;
        before = connected;
        if (connected + atomic_load(&bots->gone) >= run->plan.bots || seconds_now() > deadline)
            return;
    }
}

// Kills zones and NATS servers in turn, so that each is killed in time, including NATS's leader.
static bool kill_next_server(soak *run, kith_error *error)
{
    if (run->zones_killed <= run->nats_killed) {
        int victim = run->zones_killed++ % run->plan.zones;
        kill_child(&run->servers[victim]);
        pause_for(run, SECONDS_DEAD);
        return start_server(run, victim, error);
    }
    int victim = run->nats_killed++ % run->nats.count;
    kill_nats_server(&run->nats, victim);
    pause_for(run, SECONDS_DEAD);
    return start_nats_server(&run->nats, victim, error);
}

static bool measure(soak *run, kith_error *error)
{
    atomic_store(&run->board->phase, MEASURING);
    double end = seconds_now() + run->plan.seconds;
    double gap = fmin(SECONDS_BETWEEN_KILLS - SECONDS_DEAD, run->plan.seconds / 2.0);
    while (run->plan.kills && seconds_now() + gap < end && pause_for(run, gap))
        if (!kill_next_server(run, error)) return false;
    pause_for(run, end - seconds_now());
    return true;
}

// False if it did not end well.
static bool await_child(pid_t *child)
{
    int status = 1;
    if (*child > 0) waitpid(*child, &status, 0);
    *child = 0;
    return status == 0;
}

// Bots that are between zones get the time to arrive, so that every one is checked.
static bool wind_down(soak *run)
{
    atomic_store(&run->board->phase, SETTLING);
    double deadline = seconds_now() + SECONDS_TO_SETTLE;
    for (siginfo_t ended = {0}; !ended.si_pid && seconds_now() < deadline && pause_for(run, 0.02);)
        if (waitid(P_PID, (id_t)run->bots, &ended, WEXITED | WNOHANG | WNOWAIT) != 0) break;
    atomic_store(&run->board->phase, LEAVING);
    bool clean = await_child(&run->bots);
    atomic_store(&run->board->phase, ENDING);
    for (int i = 0; i < server_count(&run->plan); i++) clean &= await_child(&run->servers[i]);
    return clean;
}

// Returns the exit status, having said what went wrong.
static int check_results(const soak *run, bool clean)
{
    const bot_tally *bots = &run->board->bots;
    int connected = atomic_load(&bots->connected);
    int dropped = run->plan.kills || bots->dropped > bots->rejoins ? bots->dropped : bots->rejoins;
    if (connected < run->plan.bots)
        fprintf(stderr, "goblins soak: only %d of the %d bots were seated\n", connected,
                run->plan.bots);
    if (dropped) fprintf(stderr, "goblins soak: %d bots lost their seats\n", dropped);
    bool spoiled = run->plan.zones && (bots->items.lost || bots->items.duplicated);
    if (spoiled) fputs("goblins soak: items were lost or duplicated\n", stderr);
    if (!clean) fputs("goblins soak: a server or the bots did not end cleanly\n", stderr);
    return connected < run->plan.bots || dropped || spoiled || !clean;
}

static int run_soak(soak *run)
{
    kith_error error;
    if (!make_scratch_folder(&run->folder, &error)) return report_failure(&error);
    run->stop = catch_stop_signals();
    bool good = start(run, &error);
    if (good) await_seats(run);
    good = good && measure(run, &error);
    bool clean = good && wind_down(run);
    if (good) print_report(&run->plan, run->board, run->zones_killed, run->nats_killed);
    int status = good ? check_results(run, clean) : report_failure(&error);
    kill_child(&run->bots);
    for (int i = 0; i < MAX_SOAK_ZONES; i++) kill_child(&run->servers[i]);
    stop_nats(&run->nats);
    if (run->board) munmap(run->board, run->board_size);
    remove_scratch_folder(run->folder.text);
    return status;
}

int soak_command(char **arguments)
{
    soak run = {.plan = {.bots = 200, .goblins = 2000, .seconds = 60}};
    soak_plan *plan = &run.plan;
    const option options[] = {
        {"--bots", "N", "in all, and at most 1000 for each zone; 200", .number = &plan->bots, 1,
         MAX_BOTS_IN_ZONE * MAX_SOAK_ZONES},
        {"--goblins", "N", "in each zone; 2000", .number = &plan->goblins, 1, 50000},
        {"--seconds", "N", "to measure for, once all have joined; 60", .number = &plan->seconds, 1,
         86400},
        {"--size", "METRES", "the zone's side; enough for 500 square metres a goblin",
         .number = &plan->size, 30, 10000},
        {"--zones", "N", "run this many servers, joined by three NATS servers",
         .number = &plan->zones, 1, MAX_SOAK_ZONES},
        {"--kill", NULL, "kill a zone's server or a NATS server every few seconds",
         .flag = &plan->kills},
        {"--json", NULL, "print one JSON object", .flag = &plan->json},
    };
    int status = read_options("goblins soak", arguments, options, COUNT_OF(options));
    if (status != CARRY_ON) return status;
    if ((plan->kills && !plan->zones) || plan->bots > MAX_BOTS_IN_ZONE * server_count(plan)) {
        fprintf(stderr, "goblins soak: %s\n",
                plan->kills && !plan->zones ? "--kill needs --zones"
                                            : "--bots may be at most 1000 for each zone");
        return 2;
    }
    if (!plan->size)
        plan->size = (int)fmax(sqrt((double)plan->goblins * SQUARE_METRES_PER_GOBLIN), 30);
    return run_soak(&run);
}
