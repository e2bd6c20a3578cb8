// The inside of a server.
#ifndef KITH_NET_REPLICATION_SERVER_SERVER_H
#define KITH_NET_REPLICATION_SERVER_SERVER_H

#include "core/math/grid.h"
#include "net/replication/codec.h"
#include "net/replication/plan.h"
#include "net/transport/transport.h"

#include <kith/net_server.h>

enum {
    KITH_PEER_BITS = 12, // a kith_player is a serial number above its connection's index
    KITH_INPUT_QUEUE = 16,
    KITH_MAX_MOVES = 8,
};

// An entity that some player sees, read once in each tick however many do. Its owner has another.
typedef struct kith_tracked {
    kith_entity entity;
    const kith_field_set *form;
    int viewers;
    int64_t read_at, changed_at; // ticks; the second is of its integers
    uint64_t changed_fields;     // the whole ones that changed in this tick
    int64_t memory[];            // KITH_HISTORY rows of integers by tick, then a hash of each field
} kith_tracked;

// One entity in one player's view.
typedef struct kith_seen {
    kith_entity entity;
    kith_tracked *tracked;
    kith_reference reference;
    int64_t entered_at, sent_at;
    int64_t baseline;         // the latest tick whose integers the client is known to have
    uint64_t references_hash; // of its fields that hold entities, as last sent
    uint32_t sent;            // bit n: it was in the snapshot of n ticks ago
    float distance_squared;
    bool leaving;
} kith_seen;

typedef KITH_ARRAY(kith_seen) kith_seen_list; // sorted by entity

typedef struct kith_view_number {
    kith_entity entity; // none while it is free
    uint32_t uses;
    int64_t freed_at;
} kith_view_number;

typedef struct kith_queued_input {
    int64_t sequence;
    int size;
    uint8_t bytes[KITH_MAX_INPUT_BYTES];
} kith_queued_input;

typedef struct kith_input_queue {
    kith_queued_input items[KITH_INPUT_QUEUE];
    int first, count;
    int64_t received, applied; // sequence numbers
    int owed;                  // moves
    int ticks_behind;          // for how long inputs have been left waiting
    bool flowing;
} kith_input_queue;

typedef enum kith_connection_state {
    KITH_CONNECTION_FREE,
    KITH_CONNECTION_CONNECTED, // waits for a hello
    KITH_CONNECTION_GREETED,   // waits for the server to have time for it
    KITH_CONNECTION_ANSWERED,  // waits for a join
    KITH_CONNECTION_PLAYING,
    KITH_CONNECTION_CLOSING, // has been told why, and is not listened to
} kith_connection_state;

typedef struct kith_connection {
    kith_connection_state stage;
    ENetPeer *peer;
    kith_cipher cipher;
    uint8_t hello[KITH_HELLO_SIZE];
    kith_player_info info;
    kith_parting parting; // once set, it ends at the next chance to run `on_leave`
    char reason[KITH_NET_TEXT_SIZE];
    double heard_at;
    double request_allowance, packet_allowance;
    size_t backlog; // reliable bytes that it has yet to acknowledge

    kith_input_queue inputs;
    kith_seen_list view;
    KITH_ARRAY(kith_view_number) numbers;
    int64_t acknowledged;       // the tick of the client's latest snapshot
    int64_t acknowledged_batch; // and of the latest batch that it had by then
} kith_connection;

// A replicated entity.
typedef struct kith_located {
    kith_entity entity;
    const kith_sent_class *sent_class;
} kith_located;

typedef struct kith_candidate {
    kith_entity entity;
    const kith_field_set *form;
    float distance_squared;
} kith_candidate;

typedef struct kith_archetype_info {
    const kith_sent_class *sent_class; // null unless it is replicated
    bool is_3d;
    int position_field; // -1 for none
} kith_archetype_info;

typedef struct kith_interest {
    KITH_ARRAY(kith_archetype_info) archetypes;
    KITH_ARRAY(kith_located) located, nowhere; // with a position, and with none
    kith_grid grid;                            // of `located`
    KITH_ARRAY(kith_candidate) candidates;     // of the player being served, sorted by entity
} kith_interest;

typedef struct kith_outgoing_event {
    kith_event event;
    int type_index;
    kith_player player; // zero for any
    bool to_viewers;
    kith_entity about;
} kith_outgoing_event;

typedef struct kith_pending_update {
    kith_seen *seen;
    float urgency;
} kith_pending_update;

struct kith_server {
    kith_sim *sim;
    const kith_allocator *allocator;
    kith_server_def def;
    kith_plan plan;
    ENetHost *host;
    kith_traffic traffic;
    kith_connection *connections; // by peer
    int connection_count, player_count;
    int next_handshake;
    uint64_t joins;
    double now;
    int64_t tick; // counts sends
    bool busy;    // in a call that runs callbacks

    kith_interest interest;
    KITH_ARRAY(kith_tracked *) tracked; // by slot
    KITH_ARRAY(kith_outgoing_event) told;
    kith_arena *told_arena;

    // Room to work in.
    kith_arena *decoded;
    kith_buffer message, spare;
    kith_seen_list next_view;
    KITH_ARRAY(kith_pending_update) due;
};

// connections.c
kith_connection *kith_find_player(const kith_server *server, kith_player player);
void kith_drop(kith_connection *connection, kith_parting parting, const char *reason);
void kith_finish_connection(kith_server *server, kith_connection *connection);
void kith_take_arrivals(kith_server *server);
void kith_update_connections(kith_server *server);

// Sends `server->message`, and drops the connection if that fails.
void kith_send_message(kith_server *server, kith_connection *connection, kith_channel channel);

// Reads a message that has been unsealed.
void kith_receive_from_client(kith_server *server, kith_connection *connection,
                              kith_channel channel, kith_reader *in);

// moves.c
void kith_take_inputs(kith_server *server, kith_connection *connection, kith_reader *in);
void kith_run_moves(kith_server *server, kith_connection *connection);
void kith_owe_move(const kith_server *server, kith_input_queue *queue);

// Reads a record from a client, into `server->decoded`. Null on failure, and the client is dropped.
const void *kith_take_wire_record(kith_server *server, kith_connection *connection,
                                  const kith_type *type, kith_reader *in);

// interest.c; false without memory
bool kith_locate_entities(kith_server *server);
bool kith_gather_candidates(kith_server *server, const kith_connection *connection);
void kith_free_interest(kith_server *server);

// tracking.c
kith_tracked *kith_track(kith_server *server, kith_entity entity, const kith_field_set *form);
void kith_untrack(kith_server *server, kith_tracked *tracked);
bool kith_read_tracked(kith_server *server, kith_tracked *tracked);

static inline int64_t *kith_tracked_values(kith_tracked *tracked, int64_t tick)
{
    return tracked->memory + tick % KITH_HISTORY * tracked->form->integer_count;
}

// view.c
kith_seen *kith_find_seen(const kith_seen_list *view, kith_entity entity);
void kith_clear_view(kith_server *server, kith_connection *connection);

// Brings the view up to date, and writes what is to go reliably. False without memory.
bool kith_write_batch(kith_server *server, kith_connection *connection);

// snapshot.c
bool kith_write_snapshot(kith_server *server, kith_connection *connection);

// events.c
void kith_write_events(kith_server *server, const kith_connection *connection);

#endif
