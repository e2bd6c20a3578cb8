// One player's connection, and what it has been told. The window and the bots both play through it.
#ifndef GOBLINS_SESSION_H
#define GOBLINS_SESSION_H

#include "common/movement.h"
#include "common/protocol.h"

#include <kith/net_client.h>

// Zones that many sessions of one process share, so that each text is read once. Empty when zeroed.
typedef struct atlas {
    struct atlas_page *first;
} atlas;

void free_atlas(atlas *zones);

typedef struct session_def {
    const char *name;
    kith_key_pair keys;
    const char *address; // null for loopback
    int port;
    kith_key server_key;
    atlas *zones;    // may be null; the sessions that share one must get the same figures
    kith_link link;  // a bad network to play through; zero for none
    double timeout;  // seconds; zero for the library's default
    bool persistent; // it tries again after a lost connection, as it does once in a cluster
    kith_subscriber_fn *on_event; // called after each of the server's events; may be null
    kith_view_change_fn *on_enter;
    void *user;
} session_def;

typedef struct spent_node {
    char *id;
    double until;
} spent_node;

// A zone's server.
typedef struct door {
    char zone[64], address[KITH_NET_TEXT_SIZE];
    int port;
    kith_key key;
} door;

// Following a character from zone to zone, and finding it again when a server dies.
typedef struct itinerary {
    door here;
    door others[MAX_DOORS];
    int other_count, attempts;
    char ticket[64];
    bool sent_onward; // to `here`, in this update
    bool lost;        // its connection has ended, and it will try again at `retry_at`
    bool seated;      // it has its entity
    double retry_at, seated_until;
    int arrivals, losses;
} itinerary;

typedef struct session {
    session_def def;
    char name[LONGEST_NAME + 1];
    itinerary route;
    kith_arena *arena;
    kith_sim *replica;
    kith_client *client;
    double now;
    kith_error problem; // with the server's figures or zone

    const Figures *figures; // this and `land` are null until the server has sent them
    const char *figures_text;
    zone *land;
    int ember_percent;
    spent_node *spent;
    int spent_count;

    char notice[512]; // the latest
    int refusals;
    kith_entity speaker; // of the dialogue that is open, or none
    char *speech, *offer;
} session;

// Null on failure.
session *open_session(const session_def *def, kith_error *error);
void close_session(session *link);

// May replace `client`, to go to another zone.
void update_session(session *link, double now);

// False until the player's own entity, the figures and the zone have all arrived.
bool own_player(const session *link, PlayerView *self);

// True once the connection has ended, and will not be tried again.
bool has_parted(const session *link);
bool is_spent(const session *link, const char *node);

static inline void ask(session *link, const kith_type *type, const void *request)
{
    kith_client_request(link->client, type, request);
}

// The nearest entity of the class within `radius`, or none. `position` gets its place.
kith_entity nearest(const session *link, const kith_class *entity_class, kith_vec3 from,
                    float radius, kith_vec3 *position);

// The nearest resource node within `radius` that can be gathered, or null.
const zone_object *nearest_node(const session *link, kith_vec3 from, float radius);

#endif
