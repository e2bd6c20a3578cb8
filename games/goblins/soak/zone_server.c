// The soak's zones, and the servers that run them and time each tick.
#include "soak/soak.h"

#include <time.h>
#include <unistd.h>

enum { CAMP_SIZE = 10, LEASE_SECONDS_UNDER_FIRE = 2 };

typedef struct zone_name {
    char text[LONGEST_NAME + 1];
} zone_name;

static zone_name name_of(int number)
{
    zone_name name = {FIRST_ZONE};
    if (number > 0) snprintf(name.text, sizeof name.text, "soak%d", number);
    return name;
}

static const char *object_id(kith_arena *names, int number)
{
    char id[16];
    snprintf(id, sizeof id, "o%d", number);
    return copy_text(names, id);
}

// Camps in rows, each with a tree, a resource node, a place for players to start and, if there are
// other zones, a portal to the same camp in one of them.
static char *soak_zone_text(const soak_plan *plan, int number)
{
    static const GoblinKind pack[CAMP_SIZE] = {
        GoblinKind_scrapper, GoblinKind_slinger, GoblinKind_scrapper, GoblinKind_hexer,
        GoblinKind_scrapper, GoblinKind_slinger, GoblinKind_scrapper, GoblinKind_hexer,
        GoblinKind_scrapper, GoblinKind_champion};
    static const Prefab prefabs[] = {Prefab_mob_camp, Prefab_tree, Prefab_resource_node,
                                     Prefab_player_spawn, Prefab_portal};
    static const kith_vec2 offsets[] = {
        {0, 0}, {0.3F, -0.2F}, {-0.2F, 0.3F}, {0.45F, 0.45F}, {0.35F, 0.45F}};
    int parts = COUNT_OF(prefabs) - (plan->zones < 2);
    int camps = (plan->goblins + CAMP_SIZE - 1) / CAMP_SIZE, columns = (int)ceil(sqrt(camps));
    int rows = (camps + columns - 1) / columns;
    kith_arena *names = need(kith_arena_create(NULL));
    zone land = {.name = "Soak", .size = (float)plan->size};
    land.objects = allocate(camps * parts + 1, sizeof *land.objects);
    land.objects[land.count++].place = (Placement){"relay", Prefab_ember_relay, .scale = 1};
    for (int i = 0; i < camps * parts; i++) {
        int camp = i / parts, part = i % parts, row = camp / columns;
        float x = ((float)(camp % columns) + 0.5F + offsets[part].x) / (float)columns - 0.5F;
        float z = ((float)row + 0.5F + offsets[part].y) / (float)rows - 0.5F;
        zone_object *object = &land.objects[land.count++];
        object->place = (Placement){object_id(names, i), prefabs[part], truncf(x * land.size),
                                    truncf(z * land.size), .scale = 1};
        int left = plan->goblins - camp * CAMP_SIZE;
        if (prefabs[part] == Prefab_mob_camp)
            object->props.camp = (CampProps){{pack, left < CAMP_SIZE ? left : CAMP_SIZE},
                                             land.size / (float)columns * 0.45F};
        if (prefabs[part] != Prefab_portal) continue;
        zone_name other = name_of((number + 1 + camp % (plan->zones - 1)) % plan->zones);
        object->props.portal = (PortalProps){copy_text(names, other.text), object->place.id};
    }
    char *text = zone_text(&land, false);
    free(land.objects);
    kith_arena_destroy(names);
    return text;
}

bool write_soak_zones(const soak_plan *plan, const char *folder, kith_error *error)
{
    bool written = make_folders(path_in(folder, "zones").text, error);
    for (int i = 0; written && i < server_count(plan); i++) {
        char *text = soak_zone_text(plan, i);
        written = write_text_file(zone_path(folder, name_of(i).text).text, text, error);
        free(text);
    }
    return written;
}

// Of the whole process, so that the cluster's threads count too.
static double processor_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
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

// `used` is the processor time at the end of the previous tick.
static void measure_tick(world *game, zone_tally *tally, tick_sample *sample, double used)
{
    kith_traffic before = kith_server_traffic(game->server);
    int64_t kills = game->kills, bags_looted = game->bags_looted;
    double start = seconds_now(), previous = game->now;
    tick_world(game, start);
    *sample = (tick_sample){(float)((seconds_now() - start) * 1000),
                            (float)((processor_seconds() - used) * 1000)};
    kith_traffic after = kith_server_traffic(game->server);
    tally->ticks++;
    tally->kills += game->kills - kills;
    tally->bags_looted += game->bags_looted - bags_looted;
    tally->bytes += (double)(after.bytes_sent - before.bytes_sent);
    tally->datagrams += (double)(after.datagrams_sent - before.datagrams_sent);
    tally->player_seconds += (start - previous) * kith_server_player_count(game->server);
}

static void serve(const soak_plan *plan, scoreboard *board, int number, world *game)
{
    zone_tally *tally = &board->zones[number];
    tick_sample *samples = board->samples + (size_t)number * (size_t)most_ticks(plan);
    double due = seconds_now(), used = processor_seconds();
    for (int phase; (phase = atomic_load(&board->phase)) != ENDING && !game->deposed;) {
        double start = seconds_now();
        bool measuring = phase == MEASURING && tally->ticks < most_ticks(plan);
        if (measuring)
            measure_tick(game, tally, &samples[tally->ticks], used);
        else
            tick_world(game, start);
        if (measuring && tally->ticks % TICKS_PER_SECOND == 1) {
            tally->memory_at_end = resident_megabytes();
            if (tally->ticks <= most_ticks(plan) / 2) tally->memory_halfway = tally->memory_at_end;
        }
        used = processor_seconds();
        due = fmax(due + 1.0 / TICKS_PER_SECOND, start - 0.25);
        sleep_until(due);
    }
}

int run_soak_server(const soak_plan *plan, scoreboard *board, int number, const char *folder,
                    const char *url)
{
    zone_tally *tally = &board->zones[number];
    zone_name name = name_of(number);
    const cluster_options cluster = {.url = url,
                                     .lease_seconds = plan->kills ? LEASE_SECONDS_UNDER_FIRE : 0};
    // A bot that has just travelled may still have its old connection.
    const world_def def = {.name = name.text,
                           .keeper = url ? make_cluster_keeper(&cluster, folder) : NULL,
                           .folder = folder,
                           .port = tally->port,
                           .max_players = (int)fmin(plan->bots * (url ? 2 : 1), 4000),
                           .seed = (uint64_t)number + 1,
                           .unannounced = true};
    kith_error error;
    world *game = open_world(&def, &error);
    if (game) {
        board->key = game->key;
        tally->port = kith_server_port(game->server);
        atomic_store(&tally->open, true);
        serve(plan, board, number, game);
    }
    bool saved = game && close_world(game);
    saved &= close_keeper(def.keeper);
    return game ? !saved : report_failure(&error);
}
