// A player's end of a multiplayer game. It keeps a replica: a simulation that holds a copy of each
// entity in view, to be read and drawn but never stepped. Each frame is:
//
//     for (int due = kith_clock_advance(&clock, elapsed); due > 0; due--)
//         kith_client_input(client, &input);   // at the server's rate
//     kith_client_update(client, now);
//     draw(replica);
//
// Nothing blocks but looking up a host's name. Calls that fail say why in the replica's
// kith_last_error. Callbacks may call anything here but kith_client_update, kith_client_input and
// kith_client_destroy.
#ifndef KITH_NET_CLIENT_H
#define KITH_NET_CLIENT_H

#include <kith/net.h>

KITH_BEGIN_C

typedef struct kith_client kith_client;

// Called when an entity has entered or is leaving the view. `entity` is in the replica, and is
// alive during the call.
typedef void kith_view_change_fn(void *user, kith_entity entity);

// The options of kith_client_create.
typedef struct kith_client_def {
    uint32_t abi;
    kith_protocol protocol;
    kith_key_pair keys;  // required: who the player is
    kith_key server_key; // required: no other server is spoken to
    const char *address; // a host's name or IPv4 address; "127.0.0.1"
    int port;
    const char *greeting; // for the server's `on_join`, such as a character's name; may be null

    double interpolation_delay; // seconds that others' `smooth` fields are shown in the past; 0.1
    float snap_distance; // a `smooth` vector that jumps further is a teleport, shown at once; 8
    double timeout;      // seconds of silence that end the connection; 10

    // Copies run `state_ready` and `release`, as in a restore, and no other hook. These stand in
    // for `create` and `destroy`. Any callback may be null.
    kith_view_change_fn *on_enter;
    kith_view_change_fn *on_exit;
    kith_subscriber_fn *on_event; // the event and its data last until the call returns
    void *user;                   // given to those, and to the protocol's `move`

    // Receives the server's level, as kith_change_level takes it, on joining and when it changes.
    // To follow, enter it with `restoring` set. Copies that this despawns are sent again.
    void (*on_level)(void *user, const char *file);
} kith_client_def;

// Returns a def with every default. Start from it, and set what you need.
kith_client_def kith_default_client_def(void);

// Starts to connect. `replica` has the replicated classes registered, and a scene if they have
// nodes. It must outlive the client, and may hold entities of the game's own. Null on failure.
kith_client *kith_client_create(kith_sim *replica, const kith_client_def *def);

// Tells the server, despawns the copies without calling `on_exit`, and frees the client. Null is
// ignored.
void kith_client_destroy(kith_client *client);

// Processes incoming packets, brings the replica up to `now`, and runs the callbacks. `now` is in
// seconds, on any clock that does not go back. It invalidates pointers borrowed from the replica,
// as a step does. Fails only for misuse: a connection that ends shows in kith_client_info_of.
kith_status kith_client_update(kith_client *client, double now);

// Sends one step's input, a record of the protocol's input type, and predicts its outcome with
// `move`. Does nothing unless the client has joined. Fails for input that is not valid or too big.
kith_status kith_client_input(kith_client *client, const void *input);

// Sends a record of `type`, one of the protocol's requests, to arrive once and in order. Entities
// in it are the replica's. Null `data` stands for the defaults. Fails unless the client has joined,
// and for data that is not valid or is over the server's limit.
kith_status kith_client_request(kith_client *client, const kith_type *type, const void *data);

// What kith_client_info_of returns.
typedef struct kith_client_info {
    bool joined;          // false while it connects, and after it has disconnected
    kith_parting parting; // none while it connects or plays; the replica then stays as it was
    const char *reason;   // for the disconnection, in the server's words if it gave any; else empty
    bool administrator;
    int steps_per_second; // the server's; zero until it has joined
    kith_entity entity;   // the player's own, in the replica; none until it has arrived
    int pending_inputs;   // predicted, and not yet acknowledged: the round trip, in steps
    int64_t corrections;  // how often the server's answer has differed from the prediction
    kith_traffic traffic;
    int64_t step;      // the server's, as last heard; the replica's kith_step_count says the same
    double shown_step; // the server step at which others' `smooth` fields are shown
    const char *level; // the server's, as given to `on_level`; empty for none
} kith_client_info;

// The state of the connection, and its counts. `reason` and `level` last as long as the client.
kith_client_info kith_client_info_of(const kith_client *client);

// The ID that a copy has on the server; empty if the entity is not a copy. In the replica it has an
// ID of its own, because it may come and go many times.
kith_id kith_client_server_id(const kith_client *client, kith_entity entity);

// The copy of the entity with this ID on the server; none while that is out of view.
kith_entity kith_client_find(const kith_client *client, const char *server_id);

// Simulates a bad network for the client, timed by the `now` of its updates. A zeroed link is a
// perfect one. Fails for a figure that is out of range.
kith_status kith_client_set_link(kith_client *client, kith_link link);

KITH_END_C

#endif
