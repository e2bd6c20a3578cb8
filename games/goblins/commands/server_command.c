#include "commands/commands.h"

#include <signal.h>
#include <time.h>

enum { TICKS_PER_REPORT = 60 * TICKS_PER_SECOND };

static int compare_samples(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double percentile(double *samples, int count, double share)
{
    if (!count) return 0;
    qsort(samples, (size_t)count, sizeof *samples, compare_samples);
    return samples[(int)fmax(ceil(share * count) - 1, 0)];
}

static void log_ticks(const world *game, double *times, int count)
{
    double median = percentile(times, count, 0.5), high = percentile(times, count, 0.99);
    log_line(game, "%d ticks: median %.2f ms, 99th percentile %.2f ms; %d players, %d entities",
             count, median * 1000, high * 1000, kith_server_player_count(game->server),
             kith_entity_count(game->sim));
}

void run_world(world *game, const atomic_bool *stop, atomic_bool *reload)
{
    double times[TICKS_PER_REPORT], due = seconds_now();
    int count = 0;
    while (!atomic_load(stop)) {
        kith_error error;
        if (reload && atomic_exchange(reload, false)) {
            if (reload_zone(game, &error))
                log_line(game, "reloaded %s", game->zone_file);
            else
                log_line(game, "%s; the running zone stays", error.message);
        }
        double began = seconds_now();
        tick_world(game, began);
        times[count++] = seconds_now() - began;
        if (count == TICKS_PER_REPORT) {
            log_ticks(game, times, count);
            count = 0;
        }
        // After a long stall, time is dropped and not raced through.
        due = fmax(due + 1.0 / TICKS_PER_SECOND, began - 0.25);
        sleep_until(due);
    }
    log_ticks(game, times, count);
}

// A signal handler can reach nothing but a static.
static atomic_bool stop_asked, reload_asked;

static void on_signal(int number)
{
    atomic_store(number == SIGHUP ? &reload_asked : &stop_asked, true);
}

const atomic_bool *catch_stop_signals(void)
{
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
    return &stop_asked;
}

int server_command(const char *command, char **arguments)
{
    file_path folder = default_folder();
    world_def def = {
        .folder = folder.text, .port = DEFAULT_PORT, .seed = (uint64_t)time(NULL), .log = stdout};
    const option options[] = {
        {"--data", "FOLDER", "for the key, the characters and the zone", .text = &def.folder},
        {"--zone", "FILE", "in place of the folder's zone.json", .text = &def.zone_file},
        {"--figures", "FILE", "in place of the shipped figures", .text = &def.figures_file},
        {"--address", "ADDRESS", "to listen on; 127.0.0.1", .text = &def.address},
        {"--port", "N", "47810, or 0 for any", .number = &def.port, .highest = 65535},
    };
    int status = read_options(command, arguments, options, COUNT_OF(options));
    if (status != CARRY_ON) return status;

    const atomic_bool *stop = catch_stop_signals();
    sigaction(SIGHUP, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    kith_error error;
    world *game = open_world(&def, &error);
    if (!game) return report_failure(&error);
    run_world(game, stop, &reload_asked);
    return close_world(game) ? 0 : 1;
}
