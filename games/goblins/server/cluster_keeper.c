// Keeps one zone's characters in a cluster, as the same JSON that SQLite holds.
#include "server/characters.h"
#include "server/world.h"

#include <kith/cluster.h>

#include <unistd.h>

enum { SECONDS_TO_CLOSE = 15 };

typedef struct cluster_keeper {
    keeper calls;
    cluster_options options;
    file_path database;
    kith_cluster *cluster;
    kith_cluster_info logged;
    int importing; // how many characters were offered, until the import has ended
} cluster_keeper;

static kith_cluster *cluster_of(const world *game)
{
    return ((cluster_keeper *)game->keeper)->cluster;
}

static const char *last_problem(const kith_cluster *cluster)
{
    const kith_error *error = kith_cluster_last_error(cluster);
    return error->message + error->text_offset;
}

static void send_to(world *game, kith_key key, const kith_zone_info *other, const char *ticket)
{
    kith_key_text server_key = kith_format_key(other->key);
    send_guest_onward(game, key, (Door){other->name, other->address, other->port, server_key.text},
                      ticket);
}

static void admit(world *game, const kith_claim *claim)
{
    kith_arena *scratch = need(kith_arena_create(NULL));
    Character stored;
    kith_error error;
    if (!claim->size || read_character(scratch, "the cluster", claim->data, &stored, &error)) {
        admit_guest(game, claim->key, claim->size ? &stored : NULL);
    } else {
        kith_cluster_release(cluster_of(game), claim->key, NULL, 0);
        refuse_character(game, claim->key, &error);
    }
    kith_arena_destroy(scratch);
}

static void on_claim(void *user, const kith_claim *claim)
{
    world *game = user;
    if (claim->outcome == KITH_CLAIM_GRANTED)
        admit(game, claim);
    else if (claim->outcome == KITH_CLAIM_ELSEWHERE)
        send_to(game, claim->key, &claim->zone, "");
    else
        turn_guest_away(game, claim->key, claim->reason);
}

static void on_hand_off(void *user, kith_key key, const kith_zone_info *other,
                        const kith_ticket *ticket)
{
    // A player who left meanwhile and came back is waiting for its own claim, and must not be
    // redirected.
    if (is_travelling(user, key)) send_to(user, key, other, ticket->text);
}

static void on_lost(void *user, kith_key key)
{
    lose_character(user, key);
}

static bool import_character(void *user, kith_key key, const Character *character, const char *text,
                             kith_error *error)
{
    cluster_keeper *self = user;
    self->importing++;
    return kith_cluster_import(self->cluster, key, character->zone, text, strlen(text)) ==
               KITH_OK ||
           fail_at(error, NULL, "cannot import %s: %s", kith_format_key(key).text,
                   last_problem(self->cluster));
}

static bool import_characters(cluster_keeper *self, kith_error *error)
{
    if (access(self->database.text, F_OK) != 0)
        return fail_at(error, NULL, "there is no %s to import", self->database.text);
    character_store *store = open_characters(self->database.text, error);
    bool good = store && each_character(store, import_character, self, error);
    close_characters(store);
    return good;
}

static bool attach(keeper *calls, world *game, kith_error *error)
{
    cluster_keeper *self = (cluster_keeper *)calls;
    const cluster_options *options = &self->options;
    kith_cluster_def def = kith_default_cluster_def();
    def.url = options->url;
    def.world = "goblins";
    def.credentials_file = options->credentials;
    def.ca_file = options->authorities;
    def.certificate_file = options->certificate;
    def.key_file = options->certificate_key;
    def.zone = game->name;
    if (options->address) def.address = options->address;
    def.port = kith_server_port(game->server);
    def.key = game->key;
    if (options->lease_seconds) def.lease_seconds = options->lease_seconds;
    def.on_claim = on_claim;
    def.on_hand_off = on_hand_off;
    def.on_lost = on_lost;
    def.user = game;
    kith_report report = {0};
    self->cluster = kith_cluster_create(&def, &report);
    if (!self->cluster) {
        *error = report.last_error;
        return false;
    }
    self->logged = kith_cluster_info_of(self->cluster);
    return !options->imports || import_characters(self, error);
}

static void update(world *game)
{
    cluster_keeper *self = (cluster_keeper *)game->keeper;
    kith_cluster_update(self->cluster);
    kith_cluster_info info = kith_cluster_info_of(self->cluster);
    if (info.state != self->logged.state || !same(info.problem, self->logged.problem))
        log_line(game, "%s: %s", game->name,
                 *info.problem ? info.problem : "this server has the zone in the cluster");
    self->logged = info;
    game->deposed = info.state == KITH_CLUSTER_DEPOSED;
    if (!self->importing || info.pending) return;
    log_line(game, "imported %d characters; the cluster already had the other %d", info.imported,
             self->importing - info.imported);
    self->importing = 0;
}

static bool finish(keeper *calls, kith_error *error)
{
    cluster_keeper *self = (cluster_keeper *)calls;
    bool saved = kith_cluster_close(self->cluster, SECONDS_TO_CLOSE);
    free(self);
    return saved || fail_at(error, NULL, "NATS did not answer in %d seconds", SECONDS_TO_CLOSE);
}

// Tells the client of other zones' servers, through which it can reconnect if this one dies.
static void show_doors(world *game, kith_key key)
{
    kith_zone_info zones[MAX_DOORS];
    kith_key_text keys[MAX_DOORS];
    Door doors[MAX_DOORS];
    int count = kith_cluster_zones(cluster_of(game), zones, MAX_DOORS);
    if (count > MAX_DOORS) count = MAX_DOORS;
    for (int i = 0; i < count; i++) {
        keys[i] = kith_format_key(zones[i].key);
        doors[i] = (Door){zones[i].name, zones[i].address, zones[i].port, keys[i].text};
    }
    tell(game, find_guest(game, key)->player, &DoorNews_type, &(DoorNews){{doors, count}});
}

static void claim(world *game, kith_key key, const char *ticket)
{
    // The import must finish first, or a player could get a new character in place of the stored
    // one.
    if (((cluster_keeper *)game->keeper)->importing)
        turn_guest_away(game, key, "the server is importing its characters");
    else if (kith_cluster_claim(cluster_of(game), key, ticket) != KITH_OK)
        turn_guest_away(game, key, last_problem(cluster_of(game)));
    else
        show_doors(game, key);
}

static void save(world *game, const character_record *who)
{
    char *text = character_text(who->name, &who->character);
    if (text && kith_cluster_save(cluster_of(game), who->key, text, strlen(text)) != KITH_OK)
        log_line(game, "cannot save %s: %s", who->name, last_problem(cluster_of(game)));
    free(text);
}

static void release_character(world *game, kith_key key, const character_record *who)
{
    char *text = who ? character_text(who->name, &who->character) : NULL;
    if (kith_cluster_release(cluster_of(game), key, text, text ? strlen(text) : 0) != KITH_OK)
        log_line(game, "cannot release %s: %s", kith_format_key(key).text,
                 last_problem(cluster_of(game)));
    free(text);
}

static bool hand_off(world *game, const character_record *who, kith_error *error)
{
    char *text = character_text(who->name, &who->character);
    if (!text) return fail_at(error, NULL, "the character cannot be saved");
    kith_status status =
        kith_cluster_hand_off(cluster_of(game), who->key, who->character.zone, text, strlen(text));
    free(text);
    return status == KITH_OK || fail_at(error, NULL, "%s", last_problem(cluster_of(game)));
}

static bool is_saved(world *game, kith_key key)
{
    return kith_cluster_saved(cluster_of(game), key);
}

keeper *make_cluster_keeper(const cluster_options *options, const char *folder)
{
    cluster_keeper *self = allocate(1, sizeof *self);
    self->options = *options;
    self->database = path_in(folder, "characters.db");
    self->calls =
        (keeper){attach, update, finish, claim, save, release_character, hand_off, is_saved};
    return &self->calls;
}
