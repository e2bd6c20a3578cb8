// A real server and real clients on loopback. The bots run in a process of their own, so that the
// time and memory measured here are the server's.
#include "client/bot.h"
#include "commands/commands.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CAMP_SIZE = 10, SQUARE_METRES_PER_GOBLIN = 500, SECONDS_TO_JOIN = 30 };

typedef struct soak_plan {
    int bots, goblins, seconds, size;
    bool json;
} soak_plan;

typedef struct soak_result {
    int connected, ticks;
    double tick_median, tick_high, processor_median, processor_high;
    double bytes_per_second, wire_bytes_per_second, memory_halfway, memory_at_end;
} soak_result;

// Camps in rows, each with a tree, a resource node and a place for players to start.
static bool write_soak_zone(const soak_plan *plan, const char *path, kith_error *error)
{
    static const GoblinKind pack[CAMP_SIZE] = {
        GoblinKind_scrapper, GoblinKind_slinger, GoblinKind_scrapper, GoblinKind_hexer,
        GoblinKind_scrapper, GoblinKind_slinger, GoblinKind_scrapper, GoblinKind_hexer,
        GoblinKind_scrapper, GoblinKind_champion};
    static const Prefab prefabs[] = {Prefab_mob_camp, Prefab_tree, Prefab_resource_node,
                                     Prefab_player_spawn};
    static const kith_vec2 offsets[] = {{0, 0}, {0.3F, -0.2F}, {-0.2F, 0.3F}, {0.45F, 0.45F}};
    int camps = (plan->goblins + CAMP_SIZE - 1) / CAMP_SIZE, columns = (int)ceil(sqrt(camps));
    int rows = (camps + columns - 1) / columns;
    kith_arena *names = need(kith_arena_create(NULL));
    zone land = {.name = "Soak", .size = (float)plan->size};
    land.objects = allocate(camps * COUNT_OF(prefabs) + 1, sizeof *land.objects);
    land.objects[land.count++].place = (Placement){"relay", Prefab_ember_relay, .scale = 1};
    for (int i = 0; i < camps * COUNT_OF(prefabs); i++) {
        int camp = i / COUNT_OF(prefabs), part = i % COUNT_OF(prefabs), row = camp / columns;
        float x = ((float)(camp % columns) + 0.5F + offsets[part].x) / (float)columns - 0.5F;
        float z = ((float)row + 0.5F + offsets[part].y) / (float)rows - 0.5F;
        char id[16];
        snprintf(id, sizeof id, "o%d", i);
        zone_object *object = &land.objects[land.count++];
        object->place = (Placement){copy_text(names, id), prefabs[part], truncf(x * land.size),
                                    truncf(z * land.size), .scale = 1};
        int left = plan->goblins - camp * CAMP_SIZE;
        if (prefabs[part] == Prefab_mob_camp)
            object->props.camp = (CampProps){{pack, left < CAMP_SIZE ? left : CAMP_SIZE},
                                             land.size / (float)columns * 0.45F};
    }
    char *text = zone_text(&land, false);
    bool written = write_text_file(path, text, error);
    free(text);
    free(land.objects);
    kith_arena_destroy(names);
    return written;
}

static bool add_bot(bot *mind, int number, session_def def)
{
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "bot%d", number);
    def.name = name;
    kith_error error;
    if (kith_make_key_pair(&def.keys, NULL) != KITH_OK) return false;
    *mind = (bot){.link = open_session(&def, &error),
                  .weapon = (Weapon)(number % Weapon_type.choice_count),
                  .seed = (uint32_t)number,
                  .steps = number,
                  .course = (float)number};
    if (!mind->link) report_failure(&error);
    return mind->link != NULL;
}

// Plays until the server has parted from every bot. Two join in each step.
static int run_bots(int count, session_def def)
{
    bot *bots = allocate(count, sizeof *bots);
    int started = 0;
    double due = seconds_now();
    for (bool playing = true; playing;) {
        for (int i = 0; i < 2 && started < count; i++) {
            if (add_bot(&bots[started], started, def))
                started++;
            else
                count = started;
        }
        playing = false;
        for (int i = 0; i < started; i++) {
            update_session(bots[i].link, seconds_now());
            Controls input = think(&bots[i]);
            kith_client_input(bots[i].link->client, &input);
            playing |= !has_parted(bots[i].link);
        }
        due = fmax(due + 1.0 / TICKS_PER_SECOND, seconds_now() - 0.25);
        sleep_until(due);
    }
    for (int i = 0; i < started; i++) close_session(bots[i].link);
    free(bots);
    return 0;
}

static double processor_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static double resident_megabytes(void)
{
    char line[128] = "", *rest;
    FILE *file = fopen("/proc/self/statm", "r");
    if (file && !fgets(line, sizeof line, file)) line[0] = 0;
    if (file) fclose(file);
    strtod(line, &rest);
    return strtod(rest, NULL) * (double)sysconf(_SC_PAGESIZE) / 1e6;
}

static soak_result measure(world *game, const soak_plan *plan)
{
    const double step = 1.0 / TICKS_PER_SECOND;
    double due = seconds_now(), limit = due + SECONDS_TO_JOIN;
    while (game->joins < plan->bots && seconds_now() < limit) {
        tick_world(game, seconds_now());
        due = fmax(due + step, seconds_now() - 0.25);
        sleep_until(due);
    }
    int most = plan->seconds * TICKS_PER_SECOND;
    double *times = allocate(most, sizeof *times), *work = allocate(most, sizeof *work);
    soak_result result = {0};
    kith_traffic before = kith_server_traffic(game->server);
    double began = seconds_now();
    for (; result.ticks < most && seconds_now() < began + plan->seconds; result.ticks++) {
        double start = seconds_now(), used = processor_seconds();
        tick_world(game, start);
        work[result.ticks] = (processor_seconds() - used) * 1000;
        times[result.ticks] = (seconds_now() - start) * 1000;
        if (result.ticks <= most / 2 && result.ticks % TICKS_PER_SECOND == 0)
            result.memory_halfway = resident_megabytes();
        due = fmax(due + step, start - 0.25);
        sleep_until(due);
    }
    kith_traffic after = kith_server_traffic(game->server);
    double client_seconds = (seconds_now() - began) * fmax((double)game->joins, 1);
    double bytes = (double)(after.bytes_sent - before.bytes_sent);
    double headers = 28 * (double)(after.datagrams_sent - before.datagrams_sent);
    result.connected = (int)game->joins;
    result.bytes_per_second = bytes / client_seconds;
    result.wire_bytes_per_second = (bytes + headers) / client_seconds;
    result.memory_at_end = resident_megabytes();
    result.tick_median = percentile(times, result.ticks, 0.5);
    result.tick_high = percentile(times, result.ticks, 0.99);
    result.processor_median = percentile(work, result.ticks, 0.5);
    result.processor_high = percentile(work, result.ticks, 0.99);
    free(times);
    free(work);
    return result;
}

static void print_result(const world *game, const soak_result *result, bool json)
{
    const struct {
        const char *name;
        int decimals;
        double value;
    } rows[] = {
        {"connected", 0, result->connected},
        {"dropped", 0, (double)game->drops},
        {"ticks", 0, result->ticks},
        {"kills", 0, (double)game->kills},
        {"tick_ms_p99", 3, result->tick_high},
        {"tick_budget_ms", 3, 1000.0 / TICKS_PER_SECOND},
        {"bytes_per_client_per_second", 0, result->bytes_per_second},
        {"bytes_with_ip_headers", 0, result->wire_bytes_per_second},
        {"bags_looted", 0, (double)game->bags_looted},
        {"tick_ms_p50", 3, result->tick_median},
        {"tick_cpu_ms_p50", 3, result->processor_median},
        {"tick_cpu_ms_p99", 3, result->processor_high},
        {"memory_mb_halfway", 1, result->memory_halfway},
        {"memory_mb_at_end", 1, result->memory_at_end},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        if (json)
            printf("%s\"%s\": %.*f", i ? ", " : "{", rows[i].name, rows[i].decimals, rows[i].value);
        else
            printf("%-28s %.*f\n", rows[i].name, rows[i].decimals, rows[i].value);
    }
    if (json) puts("}");
}

typedef struct meeting_place {
    int port;
    kith_key key;
} meeting_place;

static int serve(const soak_plan *plan, int to_bots)
{
    file_path folder;
    kith_error error;
    if (!make_scratch_folder(&folder, &error)) return report_failure(&error);
    const world_def def = {.folder = folder.text, .max_players = plan->bots, .seed = 1};
    world *game = write_soak_zone(plan, path_in(folder.text, "zone.json").text, &error)
                      ? open_world(&def, &error)
                      : NULL;
    int status = game ? 1 : report_failure(&error);
    if (game) {
        const meeting_place place = {kith_server_port(game->server), game->key};
        if (write(to_bots, &place, sizeof place) == sizeof place) {
            soak_result result = measure(game, plan);
            print_result(game, &result, plan->json);
            status = result.connected == plan->bots && !game->drops ? 0 : 1;
        }
        if (!close_world(game)) status = 1;
    }
    remove_scratch_folder(folder.text);
    return status;
}

int soak_command(char **arguments)
{
    soak_plan plan = {.bots = 200, .goblins = 2000, .seconds = 60};
    const option options[] = {
        {"--bots", "N", "200", .number = &plan.bots, 1, 1000},
        {"--goblins", "N", "2000", .number = &plan.goblins, 1, 50000},
        {"--seconds", "N", "to measure for, once all have joined; 60", .number = &plan.seconds, 1,
         86400},
        {"--size", "METRES", "the zone's side; enough for 500 square metres a goblin",
         .number = &plan.size, 30, 10000},
        {"--json", NULL, "print one JSON object", .flag = &plan.json},
    };
    int status = read_options("goblins soak", arguments, options, COUNT_OF(options));
    if (status != CARRY_ON) return status;
    if (!plan.size)
        plan.size = (int)fmax(sqrt((double)plan.goblins * SQUARE_METRES_PER_GOBLIN), 30);

    int channel[2];
    pid_t child = pipe(channel) == 0 ? fork() : -1;
    if (child < 0) {
        fprintf(stderr, "goblins soak: cannot start the bots: %s\n", strerror(errno));
        return 1;
    }
    close(channel[child ? 0 : 1]);
    if (child == 0) {
        meeting_place place;
        if (read(channel[0], &place, sizeof place) != sizeof place) return 1;
        return run_bots(plan.bots, (session_def){.port = place.port, .server_key = place.key});
    }
    status = serve(&plan, channel[1]);
    close(channel[1]);
    kill(child, SIGTERM);
    waitpid(child, NULL, 0);
    return status;
}
