// The inside of a client.
#ifndef KITH_NET_REPLICATION_CLIENT_CLIENT_H
#define KITH_NET_REPLICATION_CLIENT_CLIENT_H

#include "net/replication/codec.h"
#include "net/replication/plan.h"
#include "net/transport/transport.h"

#include <kith/net_client.h>

enum { KITH_PENDING_INPUTS = 128 };

// An entity in view.
typedef struct kith_replica {
    kith_entity entity; // in the replica
    kith_reference reference;
    const kith_field_set *form;
    kith_id server_id;
    int64_t entered_at;          // a tick
    int64_t known_after;         // the latest snapshot when its entry came
    int64_t latest;              // the tick of its newest integers
    bool settled;                // the replica shows those
    int64_t ticks[KITH_HISTORY]; // of each row of integers; zero for none
    int64_t integers[];
} kith_replica;

typedef struct kith_pending_input {
    int size;
    uint8_t bytes[KITH_MAX_INPUT_BYTES];
} kith_pending_input;

// A packet on the simulated link. Without one, it is the end of the connection.
typedef struct kith_passage {
    ENetPacket *packet;
    kith_channel channel;
    bool outgoing;
    uint32_t farewell;
    double due;
} kith_passage;

typedef struct kith_link_state {
    kith_link settings;
    KITH_ARRAY(kith_passage) passages; // sorted by `due`
    double reliable_due[2];            // by `outgoing`
} kith_link_state;

struct kith_client {
    kith_sim *sim;
    const kith_allocator *allocator;
    kith_client_def def;
    kith_plan plan;
    char greeting[KITH_NET_TEXT_SIZE], reason[KITH_NET_TEXT_SIZE];
    ENetHost *host;
    ENetPeer *peer;
    kith_link_state link;
    kith_key_pair ephemeral;
    uint8_t hello[KITH_HELLO_SIZE];
    kith_cipher cipher;
    kith_traffic traffic;
    bool started, answered, welcomed, administrator;
    bool busy; // in a call that runs callbacks
    kith_parting parting;
    int steps_per_second, max_request_bytes;
    double now, heard_at;

    KITH_ARRAY(kith_replica *) copies; // by view number
    KITH_ARRAY(int) number_by_slot;    // may be stale
    KITH_ARRAY(int) entering;          // numbers that `on_enter` has yet to hear of
    kith_replica *own;

    int64_t batch;          // the tick of the latest one
    int64_t snapshot;       // likewise
    int64_t snapshot_batch; // `batch` when that snapshot came
    int64_t complete;       // the latest snapshot that left no change out
    int unacknowledged;     // snapshots
    double clock_offset;    // from `now` to the server's time, as snapshots arrive
    double shown;           // the tick that `smooth` fields stand at

    kith_pending_input inputs[KITH_PENDING_INPUTS]; // by sequence number
    int64_t input_sequence, applied_sequence;
    bool must_reconcile;
    int64_t corrections;

    // Room to work in. Callbacks may send while what was decoded is still in use.
    kith_arena *decoded, *outgoing;
    kith_buffer message;
    int64_t *integers[2];
};

// connection.c
void kith_disconnect_client(kith_client *client, kith_parting parting, const char *reason);
void kith_take_packets(kith_client *client);
void kith_arrive(kith_client *client, const kith_passage *passage);

// Sends `client->message`, and parts if that fails.
void kith_send_to_server(kith_client *client, kith_channel channel);

// Reads a message that has been unsealed.
void kith_receive_from_server(kith_client *client, kith_channel channel, kith_reader *in);

// link.c
void kith_pass(kith_client *client, kith_passage passage);
void kith_run_link(kith_client *client);

// Sends what was on its way out, and forgets the rest.
void kith_empty_link(kith_client *client);

// replica.c
void kith_take_batch(kith_client *client, kith_reader *in);
void kith_remove_replica(kith_client *client, int number);
void kith_write_replica(kith_client *client, const kith_replica *copy, int field, const void *cell);
kith_replica *kith_replica_of(const kith_client *client, kith_entity entity);
kith_encoder kith_client_encoder(kith_client *client);
void *kith_client_take_cell(kith_client *client, kith_reader *in, const kith_type *type,
                            double precision);

static inline kith_replica *kith_replica_at(const kith_client *client, int number)
{
    return number < client->copies.count ? client->copies.items[number] : NULL;
}

static inline int64_t *kith_replica_values(kith_replica *copy, int64_t tick)
{
    return copy->integers + tick % KITH_HISTORY * copy->form->integer_count;
}

// interpolation.c
void kith_take_snapshot(kith_client *client, kith_reader *in);
void kith_show_replicas(kith_client *client);

// Writes a field that has integers, from a row of them.
void kith_show_field(kith_client *client, const kith_replica *copy, int field,
                     const int64_t *integers);

// prediction.c
void kith_send_inputs(kith_client *client);
void kith_reconcile(kith_client *client);
kith_status kith_predict(kith_client *client, const void *input);
int kith_pending_inputs(const kith_client *client);

#endif
