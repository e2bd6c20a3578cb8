#include "view/meeting.h"

#include <time.h>
#include <unistd.h>

static bool open_player_key(const char *folder, session_def *def, kith_error *error)
{
    char name[LONGEST_NAME + sizeof ".key"];
    snprintf(name, sizeof name, "%s.key", def->name);
    file_path players = path_in(folder, "players");
    kith_report report = {0};
    if (!make_folders(players.text, error)) return false;
    if (kith_open_key_file(path_in(players.text, name).text, &def->keys, &report) == KITH_OK)
        return true;
    *error = report.last_error;
    return false;
}

// Reads a port and a key. If a port was asked for, the file's must match it.
static bool read_address_file(const char *path, session_def *def, kith_error *error)
{
    char *text = read_text_file(path, error), *rest;
    if (!text) return false;
    long port = strtol(text, &rest, 10);
    bool good = port > 0 && port <= UINT16_MAX && (!def->port || def->port == port) &&
                kith_parse_key(rest, &def->server_key, NULL) == KITH_OK;
    free(text);
    if (good) def->port = (int)port;
    return good || fail_at(error, NULL, "%s does not hold that server's port and key", path);
}

// A key that is given once is remembered. None is ever taken on trust from the network.
static bool pin_server(const char *folder, const char *server_key, session_def *def,
                       kith_error *error)
{
    char text[320];
    if (!def->port) def->port = DEFAULT_PORT;
    if (strchr(def->address, '/'))
        return fail_at(error, NULL, "\"%s\" is not a host's name", def->address);
    snprintf(text, sizeof text, "%.255s-%d.address", def->address, def->port);
    file_path servers = path_in(folder, "servers"), known = path_in(servers.text, text);
    if (server_key) {
        if (kith_parse_key(server_key, &def->server_key, NULL) != KITH_OK)
            return fail_at(error, NULL, "--server-key takes 64 hexadecimal digits");
        snprintf(text, sizeof text, "%d %s\n", def->port, kith_format_key(def->server_key).text);
        return make_folders(servers.text, error) && write_text_file(known.text, text, error);
    }
    bool here = same(def->address, "127.0.0.1") || same(def->address, "localhost");
    if (here && read_address_file(path_in(folder, "server.address").text, def, error)) return true;
    if (access(known.text, F_OK) == 0) return read_address_file(known.text, def, error);
    return fail_at(error, NULL,
                   "the first visit to %s needs --server-key; the server's log shows it",
                   def->address);
}

static void *serve(void *user)
{
    host *local = user;
    run_realm(local->zones, &local->stop, NULL);
    return NULL;
}

bool find_server(const char *folder, const char *server_key, session_def *def, host *local,
                 kith_error *error)
{
    if (!open_player_key(folder, def, error)) return false;
    if (def->address) return pin_server(folder, server_key, def, error);
    local->zones = open_realm(&(world_def){.folder = folder,
                                           .port = def->port,
                                           .host = &def->keys.public_key,
                                           .seed = (uint64_t)time(NULL),
                                           .log = stdout},
                              error);
    if (!local->zones)
        return error->code == KITH_ERROR_DUPLICATE &&
               read_address_file(path_in(folder, "server.address").text, def, error);
    def->port = kith_server_port(local->zones->zones[0]->server);
    def->server_key = local->zones->zones[0]->key;
    if (pthread_create(&local->thread, NULL, serve, local) == 0) return true;
    close_realm(local->zones);
    local->zones = NULL;
    return fail_at(error, NULL, "cannot start a thread for the server");
}

bool stop_host(host *local)
{
    if (!local->zones) return true;
    atomic_store(&local->stop, true);
    pthread_join(local->thread, NULL);
    return close_realm(local->zones);
}
