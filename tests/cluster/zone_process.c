// A zone with no game in it, that does as it is told on its standard input.
#include "rig.h"

enum { MOST_PLAYERS = 256 };

typedef char outcome[128];

static void on_claim(void *user, const kith_claim *claim)
{
    static const char *const names[] = {"granted", "elsewhere", "bad", "unavailable"};
    snprintf(((outcome *)user)[claim->key.bytes[0]], sizeof(outcome), "%s %s",
             names[claim->outcome], claim->data ? (const char *)claim->data : claim->zone.name);
}

static void on_hand_off(void *user, kith_key key, const kith_zone_info *zone,
                        const kith_ticket *ticket)
{
    (void)zone;
    snprintf(((outcome *)user)[key.bytes[0]], sizeof(outcome), "ticket %s", ticket->text);
}

static void on_lost(void *user, kith_key key)
{
    snprintf(((outcome *)user)[key.bytes[0]], sizeof(outcome), "lost");
}

static kith_status act(kith_cluster *cluster, const char *verb, kith_key key, const char *first,
                       const char *second)
{
    size_t size = first ? strlen(first) : 0;
    if (same(verb, "claim")) return kith_cluster_claim(cluster, key, first);
    if (same(verb, "save")) return kith_cluster_save(cluster, key, first, size);
    if (same(verb, "release")) return kith_cluster_release(cluster, key, first, size);
    return kith_cluster_hand_off(cluster, key, first, second, second ? strlen(second) : 0);
}

static void obey(kith_cluster *cluster, outcome *outcomes, char *line)
{
    const char *verb = strtok(line, " \n"), *player = strtok(NULL, " \n");
    const char *first = strtok(NULL, " \n"), *second = strtok(NULL, " \n");
    int number = player ? (int)strtol(player, NULL, 10) % MOST_PLAYERS : 0;
    if (same(verb, "state")) {
        printf("%d\n", (int)kith_cluster_info_of(cluster).state);
    } else if (same(verb, "outcome")) {
        puts(*outcomes[number] ? outcomes[number] : "none");
    } else if (same(verb, "saved")) {
        puts(kith_cluster_saved(cluster, player_key(number)) ? "yes" : "no");
    } else if (act(cluster, verb, player_key(number), first, second) == KITH_OK) {
        outcomes[number][0] = 0;
        puts("ok");
    } else {
        puts(kith_cluster_last_error(cluster)->message);
    }
}

int run_zone(char **arguments)
{
    static outcome outcomes[MOST_PLAYERS];
    kith_cluster_def def = kith_default_cluster_def();
    def.url = arguments[2];
    def.world = arguments[3];
    def.zone = arguments[4];
    def.lease_seconds = 0.6;
    def.abandon_seconds = def.ticket_seconds = 4 * PATIENCE;
    def.on_claim = on_claim;
    def.on_hand_off = on_hand_off;
    def.on_lost = on_lost;
    def.user = outcomes;
    kith_cluster *cluster = kith_cluster_create(&def, NULL);
    for (char line[256]; cluster && fgets(line, sizeof line, stdin); fflush(stdout)) {
        kith_cluster_update(cluster);
        obey(cluster, outcomes, line);
    }
    return !kith_cluster_close(cluster, 0);
}
