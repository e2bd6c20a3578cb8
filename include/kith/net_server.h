// The authoritative end of a multiplayer game. Each tick is three calls:
//
//     kith_server_receive(server, now);   // joins, leaves, requests and moves
//     kith_step(sim);
//     kith_server_send(server);           // what each player sees
//
// Nothing blocks, and nothing runs on another thread. Calls that fail say why in the simulation's
// kith_last_error. Callbacks run between steps, and may call anything here but kith_server_receive,
// kith_server_send and kith_server_destroy.
#ifndef KITH_NET_SERVER_H
#define KITH_NET_SERVER_H

#include <kith/net.h>

KITH_BEGIN_C

typedef struct kith_server kith_server;

// A player who is connected to the server.
typedef struct kith_player_info {
    kith_player player;
    kith_key key;       // the client has proved that it holds the secret half
    bool administrator; // its key is in the def's list
    kith_entity entity; // what it moves, owns and sees from; may be none
    void *data;         // the game's own
} kith_player_info;

// A client asks to join; `greeting` is the text in its def. To admit it, set `info->entity` and
// `info->data` as you need and return null. To refuse it, return the reason, which is copied and
// shown to it; `on_leave` then does not run. The player can already be told events.
typedef const char *kith_join_fn(void *user, kith_player_info *info, const char *greeting);

// Runs once for each player that was admitted. Its entity is the game's to save and despawn.
typedef void kith_leave_fn(void *user, const kith_player_info *info, kith_parting parting);

// Receives a client's request. `data` is a record of `type`, one of the protocol's requests, and
// lasts until the call returns. It is valid state: finite numbers, UTF-8 and known choices. An
// entity in it is one that this player sees, or none. Whether the player may ask for it is the
// game's to check.
typedef void kith_request_fn(void *user, const kith_player_info *info, const kith_type *type,
                             const void *data);

// Whether a player sees an entity that is within its radius. Asked in every tick, but never about
// the player's own entity. It must change nothing.
typedef bool kith_sees_fn(void *user, const kith_player_info *info, kith_entity entity);

// The options of kith_server_create.
typedef struct kith_server_def {
    uint32_t abi;
    kith_protocol protocol;
    kith_key_pair keys;             // required
    const char *address;            // to listen on: "127.0.0.1"; "0.0.0.0" is every interface
    int port;                       // zero lets the system pick
    const kith_key *administrators; // copied
    int administrator_count;
    int max_players;     // 256; at most 4,000
    int max_per_address; // connections from one IP address, unless listening on loopback; 16

    // A player sees entities within `view_radius` of its own, by their `position_field`: x and z of
    // a vec3, or x and y of a vec2. A child node is where its topmost parent is. An entity without
    // that field is in range of everyone.
    const char *position_field; // "position"
    float view_radius;          // 60
    float view_margin;          // how much further an entity goes before it leaves the view; 0
    // Once a tick's changes for one player pass this size, the rest wait their turn, the far ones
    // longest. Each tick adds about 35 bytes, and any spawn data and events.
    int delta_bytes; // 1,000

    int max_request_bytes;   // 4,096
    int requests_per_second; // 30, in bursts of twice that; a client that sends more is dropped
    double timeout;          // seconds of silence that end a connection; 10

    kith_join_fn *on_join; // any of these may be null
    kith_leave_fn *on_leave;
    kith_request_fn *on_request;
    kith_sees_fn *sees;
    void *user; // given to those, and to the protocol's `move`
} kith_server_def;

// Returns a def with every default. Start from it, and set what you need.
kith_server_def kith_default_server_def(void);

// Starts listening. Register every compiled class first. `sim` must outlive the server, and gives
// it its allocator and its tick rate. Null on failure.
kith_server *kith_server_create(kith_sim *sim, const kith_server_def *def);

// Runs `on_leave` for each player, tells them, and frees the server. Null is ignored.
void kith_server_destroy(kith_server *server);

// The UDP port that it listens on.
int kith_server_port(const kith_server *server);

// Processes incoming packets, and runs the callbacks and the protocol's `move`. `now` is in
// seconds, on any clock that does not go back. A player gets one move for each kith_server_send,
// however much it sends; moves that it was late for are made up, to at most 8 at once. Fails only
// for misuse.
kith_status kith_server_receive(kith_server *server, double now);

// Sends each player its events and the changes in its view. Call it once after each step. Without
// memory it fails, and drops the players that it could not serve.
kith_status kith_server_send(kith_server *server);

// Queues for one player a copy of `event`, whose type is one of the protocol's events, for the next
// kith_server_send. Events arrive once and in order: after that tick's entities have entered the
// view, and before any leave it. Its sender, its target and entities in its data arrive as none for
// a player who does not see them. It may be called during a step, as from a subscriber. Fails for
// data that is not valid or is over KITH_MAX_EVENT_BYTES; a player who has left is no error.
kith_status kith_server_tell(kith_server *server, kith_player player, const kith_event *event);

// As kith_server_tell, to every player.
kith_status kith_server_tell_all(kith_server *server, const kith_event *event);

// As kith_server_tell, to the players who see `entity`, or saw it until it was despawned in this
// tick.
kith_status kith_server_tell_viewers(kith_server *server, kith_entity entity,
                                     const kith_event *event);

// How many players are connected.
int kith_server_player_count(const kith_server *server);

// Iterates over the players: pass zero for the first. Returns zero after the last.
kith_player kith_server_next_player(const kith_server *server, kith_player previous);

// Describes a player; null if it has left. The result lasts until the next kith_server_receive.
const kith_player_info *kith_server_player(const kith_server *server, kith_player player);

// The player whose entity this is, or zero. It looks through all players.
kith_player kith_server_owner(const kith_server *server, kith_entity entity);

// Gives a player another entity, or none, as after a death. Fails if the player has left.
kith_status kith_server_set_entity(kith_server *server, kith_player player, kith_entity entity);

// Disconnects a player, and shows it `reason`, which may be null. `on_leave` runs in
// kith_server_receive, never inside this call.
void kith_server_kick(kith_server *server, kith_player player, const char *reason);

// What the server has sent and received since it was made.
kith_traffic kith_server_traffic(const kith_server *server);

KITH_END_C

#endif
