#include "server/world.h"

#include <stdarg.h>
#include <time.h>
#include <unistd.h>

enum { MAX_ADMINISTRATORS = 256 };

void log_line(const world *game, const char *format, ...)
{
    if (!game->log) return;
    char stamp[32];
    struct tm parts;
    strftime(stamp, sizeof stamp, "%Y-%m-%d %H:%M:%S", localtime_r(&(time_t){time(NULL)}, &parts));
    va_list arguments;
    va_start(arguments, format);
    fprintf(game->log, "%s ", stamp);
    vfprintf(game->log, format, arguments);
    fputc('\n', game->log);
    fflush(game->log);
    va_end(arguments);
}

int64_t steps_from_now(const world *game, float seconds)
{
    return kith_step_count(game->sim) + lroundf(seconds * TICKS_PER_SECOND);
}

void tell(world *game, kith_player player, const kith_type *type, const void *data)
{
    kith_server_tell(game->server, player, &(kith_event){.type = type, .data = data});
}

void tell_all(world *game, const kith_type *type, const void *data)
{
    kith_server_tell_all(game->server, &(kith_event){.type = type, .data = data});
}

// Cutting text to fit may have split its last character.
static void drop_split_character(char *text, size_t length)
{
    while (length && ((unsigned char)text[length - 1] & 0xc0U) == 0x80) length--;
    if (length && (unsigned char)text[length - 1] >= 0xc0) length--;
    text[length] = 0;
}

void notify(world *game, Player player, bool refusal, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(text, sizeof text, format, arguments) >= (int)sizeof text)
        drop_split_character(text, sizeof text - 1);
    va_end(arguments);
    tell(game, connection_of(player), &Notice_type, &(Notice){text, refusal});
}

void show_impact(world *game, kith_entity at, kith_vec3 position, float amount, Outcome outcome)
{
    const Impact impact = {position, (int32_t)lroundf(fminf(amount, 1e6F)), outcome};
    kith_server_tell_viewers(game->server, at,
                             &(kith_event){.type = &Impact_type, .target = at, .data = &impact});
}

static void log_problem(void *user, const kith_error *problem)
{
    log_line(user, "%s", problem->message);
}

static bool load_figures(world *game, const char *file, kith_error *error)
{
    char *text = file ? read_text_file(file, error) : need(strdup((const char *)shipped_figures));
    if (!text) return false;
    game->figures_text = copy_text(game->arena, text);
    game->figures = read_figures(game->arena, file ? file : "figures.yaml", text, error);
    free(text);
    return game->figures != NULL;
}

static bool write_if_missing(const char *path, const char *text, kith_error *error)
{
    return access(path, F_OK) == 0 || write_text_file(path, text, error);
}

// Adds the keys in administrators.txt. Returns how many there then are, or -1.
static int read_administrators(const char *folder, kith_key *keys, int count, kith_error *error)
{
    static const char heading[] =
        "# Administrators' public keys, one a line. The log shows each player's as it joins.\n";
    file_path path = path_in(folder, "administrators.txt");
    char *text =
        write_if_missing(path.text, heading, error) ? read_text_file(path.text, error) : NULL;
    if (!text) return -1;
    kith_origin origin = {.file = path.text, .line = 1, .column = 1};
    char *line = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
    for (char *end; line && count >= 0; line = end ? end + 1 : NULL, origin.line++) {
        end = strchr(line, '\n');
        line[strcspn(line, "#\n")] = 0;
        if (!line[strspn(line, " \t\r")]) continue;
        if (count < MAX_ADMINISTRATORS && kith_parse_key(line, &keys[count++], NULL) == KITH_OK)
            continue;
        fail_at(error, &origin, "expected a key of 64 hexadecimal digits, and at most %d keys",
                MAX_ADMINISTRATORS);
        count = -1;
    }
    free(text);
    return count;
}

static bool listen_for_players(world *game, const world_def *def, kith_error *error)
{
    kith_server_def server = kith_default_server_def();
    kith_key administrators[MAX_ADMINISTRATORS];
    if (def->host) administrators[0] = *def->host;
    server.administrators = administrators;
    server.administrator_count =
        read_administrators(def->folder, administrators, def->host ? 1 : 0, error);
    if (server.administrator_count < 0) return false;

    kith_report report = {0};
    if (kith_open_key_file(path_in(def->folder, "server.key").text, &server.keys, &report)) {
        *error = report.last_error;
        return false;
    }
    game->key = server.keys.public_key;
    server.protocol = goblins_protocol(on_move);
    if (def->address) server.address = def->address;
    if (def->max_players) server.max_players = def->max_players;
    server.port = def->port;
    server.view_radius = game->figures->view_radius;
    server.on_join = on_join;
    server.on_leave = on_leave;
    server.on_request = on_request;
    server.user = game;
    game->server = kith_server_create(game->sim, &server);
    if (!game->server) *error = *kith_last_error(game->sim);
    return game->server != NULL;
}

static const char *shipped_text(const char *name)
{
    const unsigned char *text = same(name, FIRST_ZONE) ? shipped_zone
                                : same(name, "fen")    ? shipped_fen
                                : same(name, "crags")  ? shipped_crags
                                                       : NULL;
    return (const char *)text;
}

file_path zone_path(const char *folder, const char *name)
{
    char file[sizeof "zones/.json" + LONGEST_NAME];
    snprintf(file, sizeof file, "zones/%s.json", name);
    return path_in(folder, same(name, FIRST_ZONE) ? "zone.json" : file);
}

bool zone_exists(const char *folder, const char *name)
{
    return shipped_text(name) || access(zone_path(folder, name).text, F_OK) == 0;
}

static bool open_zone(world *game, const world_def *def, kith_error *error)
{
    file_path own = zone_path(def->folder, game->name);
    const char *shipped = def->zone_file ? NULL : shipped_text(game->name);
    game->zone_file = copy_text(game->arena, def->zone_file ? def->zone_file : own.text);
    bool nested = shipped && !same(game->name, FIRST_ZONE);
    return (!nested || make_folders(path_in(def->folder, "zones").text, error)) &&
           (!shipped || write_if_missing(own.text, shipped, error)) && reload_zone(game, error);
}

// Lets `play` find a server that runs from the same folder.
static bool announce(const world *game, const world_def *def, kith_error *error)
{
    char text[128];
    snprintf(text, sizeof text, "%d %s\n", kith_server_port(game->server),
             kith_format_key(game->key).text);
    log_line(game, "%s is open on %s port %d; the server's key is %s", game->land->name,
             def->address ? def->address : "127.0.0.1", kith_server_port(game->server),
             kith_format_key(game->key).text);
    return def->unannounced ||
           write_text_file(path_in(def->folder, "server.address").text, text, error);
}

world *open_world(const world_def *def, kith_error *error)
{
    world *game = allocate(1, sizeof *game);
    game->arena = need(kith_arena_create(NULL));
    game->sim = make_simulation(def->seed, log_problem, game);
    game->name = copy_text(game->arena, def->name ? def->name : FIRST_ZONE);
    game->owns_keeper = !def->keeper;
    if (load_figures(game, def->figures_file, error) && make_folders(def->folder, error))
        game->keeper = def->keeper ? def->keeper : open_local_keeper(def->folder, error);
    if (game->keeper && listen_for_players(game, def, error)) {
        game->log = def->log;
        game->pressure = fminf(game->figures->emberwake.start, 1);
        if (open_zone(game, def, error) && announce(game, def, error) &&
            game->keeper->attach(game->keeper, game, error))
            return game;
    }
    close_world(game);
    return NULL;
}

bool close_keeper(keeper *characters)
{
    kith_error error;
    if (!characters || characters->close(characters, &error)) return true;
    fprintf(stderr, "goblins: cannot save the characters: %s\n", error.message);
    return false;
}

bool close_world(world *game)
{
    kith_server_destroy(game->server);
    bool saved = !game->owns_keeper || close_keeper(game->keeper);
    kith_sim_destroy(game->sim);
    free_crowd(&game->players);
    free_crowd(&game->goblins);
    free_zone(game->land);
    free(game->sites);
    free(game->zone_on_disk);
    free(game->whole_zone);
    free(game->scenery);
    free(game->unsettled);
    forget_history(&game->undo);
    forget_history(&game->redo);
    kith_arena_destroy(game->arena);
    free(game);
    return saved;
}

static void update_embers(world *game)
{
    bool burning = ember_source(game->land) != NULL;
    float rise = game->figures->emberwake.rise / TICKS_PER_SECOND;
    game->pressure = burning ? fminf(game->pressure + rise, 1) : 0;
    int percent = (int)(game->pressure * 100);
    if (percent == game->told_percent) return;
    game->told_percent = percent;
    tell_all(game, &EmberNews_type, &(EmberNews){percent});
}

void tick_world(world *game, double now)
{
    int64_t step = kith_step_count(game->sim);
    game->now = now;
    game->keeper->update(game);
    settle_bags(game);
    kith_server_receive(game->server, now);
    update_embers(game);
    update_camps(game);
    if (step % (TICKS_PER_SECOND / 2) == 0) check_triggers(game);
    gather_crowds(game);
    kith_step(game->sim);
    kith_server_send(game->server);
    update_guests(game);
}
