// The inside of a client.
#ifndef KITH_NET_REPLICATION_CLIENT_CLIENT_H
#define KITH_NET_REPLICATION_CLIENT_CLIENT_H

#include "net/replication/codec.h"
#include "net/replication/plan.h"
#include "net/replication/quantize.h"
#include "net/transport/dialer.h"

#include <kith/net_client.h>

enum {
    KITH_PENDING_INPUTS = 128,
    // How long a game has to follow the server into a level, before a missing class or node is
    // reported.
    KITH_GRACE_SECONDS = 5,
};

// An entity in view.
typedef struct kith_replica {
    kith_entity entity; // in the replica
    kith_reference reference;
    const kith_field_set *form;
    kith_id server_id;
    int64_t entered_at;          // a tick
    int64_t known_after;         // the latest snapshot when its entry came
    int64_t latest;              // the tick of its newest integers
    bool renewed;                // in this batch, so it keeps its world pose
    bool lacks_node;             // the level node that it has adopted on the server
    bool settled;                // the replica shows its newest integers
    bool cued, running;          // it has had a cue, and the latest said to play on
    double played_to;            // the tick that its played fields stand at
    kith_buffer cues;            // those that are not yet due, each after its tick
    int64_t ticks[KITH_HISTORY]; // of each row of integers; zero for none
    int64_t integers[];
} kith_replica;

typedef struct kith_pending_input {
    int size;
    uint8_t bytes[KITH_MAX_INPUT_BYTES];
} kith_pending_input;

// A shape that the server has named.
typedef struct kith_offer {
    int number;
    uint64_t fingerprint;
    const char **names; // the class's key, then the attached behaviors
    int attached_count;
    const kith_sent_class *shape; // null while this end lacks it
    bool differs;
    double offered_at;
} kith_offer;

// A copy whose parent is to be set once the batch's other fields are.
typedef struct kith_adoption {
    int number;
    kith_entity parent;
    kith_pose pose; // that it had
} kith_adoption;

// Where a copy was among the nodes, for the entity that replaces it.
typedef struct kith_tree_place {
    const kith_entry *entry; // null if it was no node
    kith_entity parent;
    kith_pose pose;
    const kith_entity *children; // from kith_child_copies
} kith_tree_place;

struct kith_client {
    kith_sim *sim;
    const kith_allocator *allocator;
    kith_client_def def;
    kith_plan plan;
    char greeting[KITH_NET_TEXT_SIZE];
    kith_dialer line;
    bool welcomed, administrator;
    bool busy; // in a call that runs callbacks
    int steps_per_second, max_request_bytes;

    KITH_ARRAY(kith_offer) offers;
    int64_t step_offset;           // from the server's ticks to its steps
    char level[KITH_MESSAGE_SIZE]; // the server's
    bool level_is_new;
    const void *own_level; // the replica's, and its timeline, at the last update
    uint64_t timeline;
    bool lacks_nodes;       // some copy may lack its node
    double lacked_nodes_at; // when the first of those came

    KITH_ARRAY(kith_replica *) renewed; // between an old number and a new one
    KITH_ARRAY(kith_adoption) adoptions;
    KITH_ARRAY(kith_replica *) copies; // by view number
    KITH_ARRAY(int) number_by_slot;    // may be stale
    KITH_ARRAY(int) entering;          // view numbers that `on_enter` has not been called for
    kith_replica *own;

    int64_t batch;          // the tick of the latest one
    int64_t snapshot;       // likewise
    int64_t snapshot_batch; // `batch` when that snapshot came
    int64_t complete;       // the latest snapshot that left no change out
    int unacknowledged;     // snapshots
    double clock_offset;    // from `now` to the server's time, as snapshots arrive
    double shown;           // the tick at which `smooth` fields are shown
    double played;          // the same for played fields, which go on past the latest snapshot

    kith_pending_input inputs[KITH_PENDING_INPUTS]; // by sequence number
    int64_t input_sequence, applied_sequence;
    double aimed_at; // `shown` when the newest input was given
    bool must_reconcile;
    int64_t corrections;

    // Scratch memory. There are two arenas because callbacks may send while decoded data is in use.
    kith_arena *decoded, *outgoing;
    int64_t integers[2][KITH_MAX_REPLICATED_FIELDS * KITH_MAX_QUANTIZED];
};

// connection.c
void kith_ask_to_join(void *user);
void kith_receive_from_server(void *user, kith_channel channel, uint64_t kind, kith_reader *in);

static inline void kith_client_ran_out(kith_client *client)
{
    kith_hang_up(&client->line, KITH_PARTING_FAILURE, "out of memory");
}

// Disconnects, with the replica's last error as the reason.
void kith_fail_client(kith_client *client);

// offers.c
void kith_take_offer(kith_client *client, kith_reader *in);

// Answers the offers whose classes the replica has since registered, as by entering a level.
void kith_review_offers(kith_client *client);

// Null for a number that the server may not use.
const kith_sent_class *kith_offered_shape(const kith_client *client, int number);

// renewal.c: a copy that takes a new number, for a new parent or new behaviors, with no jump
void kith_take_renewal(kith_client *client, kith_replica *copy);

// Gives `copy` the history of the renewed copy with the same ID, if any. Returns the old copy, to
// be freed.
kith_replica *kith_claim_renewed(kith_client *client, kith_replica *copy);
kith_tree_place kith_note_place(kith_client *client, const kith_replica *old);
// False if there is no such place for it to take.
bool kith_take_place(kith_client *client, const kith_replica *copy, const kith_tree_place *place);
void kith_set_parents(kith_client *client);

// replica.c
void kith_take_batch(kith_client *client, kith_reader *in);
void kith_remove_replica(kith_client *client, int number);
// Despawns a copy that is in no list, and frees it.
void kith_discard_replica(kith_client *client, kith_replica *copy);
void kith_write_replica(kith_client *client, const kith_replica *copy, int field, const void *cell);
kith_replica *kith_replica_of(const kith_client *client, kith_entity entity);
// The copies that are children of a node, terminated by none. They last until `decoded` is reset.
const kith_entity *kith_child_copies(kith_client *client, kith_entity parent);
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

// The server's tick as it was `interpolation_delay` ago, with its fraction.
static inline double kith_delayed_tick(const kith_client *client)
{
    double seconds = client->line.now + client->clock_offset - client->def.interpolation_delay;
    return seconds * client->steps_per_second;
}

// playback.c
void kith_take_cue(kith_client *client, kith_reader *in, kith_replica *copy);
void kith_play_replicas(kith_client *client);

// interpolation.c
void kith_take_snapshot(kith_client *client, kith_reader *in);
void kith_show_replicas(kith_client *client);
void kith_record_row(kith_replica *copy, int64_t tick, const int64_t *integers);

// Writes a field that has integers, from a row of them.
void kith_show_field(kith_client *client, const kith_replica *copy, int field,
                     const int64_t *integers);

// prediction.c
void kith_send_inputs(kith_client *client);
void kith_reconcile(kith_client *client);
kith_status kith_predict(kith_client *client, const void *input);
int kith_pending_inputs(const kith_client *client);

#endif
