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

static void log_ticks(const realm *all, double *times, int count)
{
    double median = percentile(times, count, 0.5), high = percentile(times, count, 0.99);
    int players = 0, entities = 0;
    for (int i = 0; i < all->count; i++) {
        players += kith_server_player_count(all->zones[i]->server);
        entities += kith_entity_count(all->zones[i]->sim);
    }
    log_line(all->zones[0],
             "%d ticks: median %.2f ms, 99th percentile %.2f ms; %d players, %d entities", count,
             median * 1000, high * 1000, players, entities);
}

static void reload_zones(const realm *all)
{
    for (int i = 0; i < all->count; i++) {
        world *game = all->zones[i];
        kith_error error;
        if (reload_zone(game, &error))
            log_line(game, "reloaded %s", game->zone_file);
        else
            log_line(game, "%s; the running zone stays", error.message);
    }
}

bool run_realm(realm *all, const atomic_bool *stop, atomic_bool *reload)
{
    double times[TICKS_PER_REPORT], due = seconds_now();
    int count = 0;
    bool ours = true;
    while (ours && !atomic_load(stop)) {
        if (reload && atomic_exchange(reload, false)) reload_zones(all);
        double began = seconds_now();
        ours = tick_realm(all, began);
        times[count++] = seconds_now() - began;
        if (count == TICKS_PER_REPORT) {
            log_ticks(all, times, count);
            count = 0;
        }
        // After a long stall, drop the lost time instead of catching up.
        due = fmax(due + 1.0 / TICKS_PER_SECOND, began - 0.25);
        sleep_until(due);
    }
    log_ticks(all, times, count);
    return ours;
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

// What is wrong with the options, or null.
static const char *find_conflict(const world_def *def, const cluster_options *cluster)
{
    if (def->name && !is_valid_name(def->name))
        return "--serve takes 1 to 20 letters, digits, - or _";
    if (!cluster->url &&
        (cluster->address || cluster->credentials || cluster->authorities || cluster->certificate ||
         cluster->certificate_key || cluster->lease_seconds || cluster->imports))
        return "the options that follow --cluster in --help need it";
    if (!cluster->certificate != !cluster->certificate_key)
        return "--tls-cert and --tls-key go together";
    if (cluster->url && !cluster->address && def->address && same(def->address, "0.0.0.0"))
        return "with --address 0.0.0.0, other zones need --public-address to send players to";
    return NULL;
}

int server_command(const char *command, char **arguments)
{
    file_path folder = default_folder();
    world_def def = {
        .folder = folder.text, .port = DEFAULT_PORT, .seed = (uint64_t)time(NULL), .log = stdout};
    cluster_options cluster = {0};
    const option options[] = {
        {"--data", "FOLDER", "for the key, the characters and the zone", .text = &def.folder},
        {"--zone", "FILE", "in place of the first zone's file in the folder",
         .text = &def.zone_file},
        {"--figures", "FILE", "in place of the shipped figures", .text = &def.figures_file},
        {"--address", "ADDRESS", "to listen on; 127.0.0.1", .text = &def.address},
        {"--port", "N", "47810, or 0 for any; further zones take the next ones",
         .number = &def.port, .highest = 65535},
        {"--serve", "NAME", "the zone to run, or to run first; " FIRST_ZONE, .text = &def.name},
        {"--cluster", "URL", "run one zone of a world that these NATS servers keep",
         .text = &cluster.url},
        {"--public-address", "HOST", "where players reach this server; --address",
         .text = &cluster.address},
        {"--import", NULL, "add the folder's characters.db to the cluster",
         .flag = &cluster.imports},
        {"--lease", "SECONDS", "of silence, before a standby takes the zone; 5",
         .number = &cluster.lease_seconds, 1, 30},
        {"--credentials", "FILE", "NATS's .creds file", .text = &cluster.credentials},
        {"--tls-ca", "FILE", "use TLS, and check NATS against this", .text = &cluster.authorities},
        {"--tls-cert", "FILE", "a certificate to show NATS", .text = &cluster.certificate},
        {"--tls-key", "FILE", "that certificate's key", .text = &cluster.certificate_key},
    };
    int status = read_options(command, arguments, options, COUNT_OF(options));
    if (status != CARRY_ON) return status;
    const char *conflict = find_conflict(&def, &cluster);
    if (conflict) {
        fprintf(stderr, "%s: %s\n", command, conflict);
        return 2;
    }
    if (!cluster.address) cluster.address = def.address;
    if (cluster.url) def.keeper = make_cluster_keeper(&cluster, def.folder);

    const atomic_bool *stop = catch_stop_signals();
    sigaction(SIGHUP, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    kith_error error;
    realm *all = open_realm(&def, &error);
    if (!all) return report_failure(&error);
    bool ours = run_realm(all, stop, &reload_asked);
    return close_realm(all) && ours ? 0 : 1;
}
