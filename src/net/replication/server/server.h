// The inside of a server.
#ifndef KITH_NET_REPLICATION_SERVER_SERVER_H
#define KITH_NET_REPLICATION_SERVER_SERVER_H

#include "core/math/grid.h"
#include "net/replication/codec.h"
#include "net/replication/plan.h"
#include "net/transport/listener.h"

#include <kith/net_server.h>

enum {
    KITH_PEER_BITS = 12, // a kith_player is a serial number above its connection's index
    KITH_INPUT_QUEUE = 16,
    KITH_MAX_MOVES = 8,
};

// An entity that some player sees. It is read once in each tick, however many see it. Its owner's
// view has a separate record.
typedef struct kith_tracked {
    kith_entity entity;
    const kith_field_set *form;
    bool in_world; // its world pose is sent, whatever its parents
    bool reloaded; // the state has been replaced, so even spawn data may have changed
    int viewers;
    int64_t read_at, changed_at; // ticks; the second is of its integers
    uint64_t changed_fields;     // the whole ones that changed in this tick
    uint64_t forecast;           // the hash that its played fields should have in the next tick
    bool running;                // they move on
    bool needs_cue;              // in this tick, they have not gone as foreseen
    // Which row holds each recent tick. A new row is begun only by a change, so an entity that
    // stands still stays in the processor's cache.
    uint8_t row_of[KITH_HISTORY], latest_row;
    kith_id id;
    int64_t memory[]; // KITH_HISTORY rows of integers, then a hash of each field
} kith_tracked;

// One entity in one player's view.
typedef struct kith_seen {
    kith_entity entity;
    kith_tracked *tracked;
    kith_reference reference;
    kith_entity parent; // as of its entry, if the client was given that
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
    double aimed_at; // the tick that the client was showing
    int size;
    uint8_t bytes[KITH_MAX_INPUT_BYTES];
} kith_queued_input;

typedef struct kith_input_queue {
    kith_queued_input items[KITH_INPUT_QUEUE];
    int first, count;
    int64_t received, applied; // sequence numbers
    int owed;                  // moves that are due and have not run
    int ticks_behind;          // for how long inputs have been left waiting
    double aimed_at;           // of the last applied
    bool flowing;
} kith_input_queue;

typedef enum kith_shape_state {
    KITH_SHAPE_UNSENT,
    KITH_SHAPE_OFFERED,
    KITH_SHAPE_KNOWN,
} kith_shape_state;

typedef struct kith_connection {
    kith_caller *caller; // null unless it is playing
    kith_player_info info;
    kith_id entity_id; // of `info.entity` when it was last alive, to find it again after a load
    double request_allowance;

    KITH_ARRAY(uint8_t) shapes; // a kith_shape_state by each one's number
    int64_t step_offset;        // from ticks to the simulation's steps, as the client was told
    uint64_t level_hash;        // likewise
    bool wants_all;             // the client has lost its copies
    int64_t resent_at;          // a tick

    kith_input_queue inputs;
    kith_entity moved; // by an input since the last send; or none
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

// The frame of reference of a node's pose, for one client.
typedef struct kith_frame {
    kith_entity parent; // its copy's parent
    bool in_world;
} kith_frame;

typedef struct kith_archetype_info {
    const kith_sent_class *sent_class; // null unless it is replicated
    bool is_3d, is_node_position;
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
    float priority;
} kith_pending_update;

struct kith_server {
    kith_sim *sim;
    const kith_allocator *allocator;
    kith_server_def def;
    kith_plan plan;
    kith_listener listener;
    kith_connection *connections; // by peer
    int connection_count, player_count;
    uint64_t joins;
    uint64_t timeline;
    int64_t tick; // counts sends
    int64_t step; // the simulation's count, at the latest send
    bool stepped; // that differed from the one before
    bool busy;    // in a call that runs callbacks

    kith_interest interest;
    KITH_ARRAY(kith_tracked *) tracked; // by slot
    KITH_ARRAY(kith_outgoing_event) outgoing_events;
    kith_arena *event_arena;

    // Scratch memory.
    kith_arena *decoded;
    kith_buffer spare;
    KITH_ARRAY(int64_t) integers;
    kith_seen_list next_view;
    KITH_ARRAY(kith_pending_update) due;
};

// connections.c
kith_connection *kith_find_player(const kith_server *server, kith_player player);
void kith_receive_from_client(void *user, kith_caller *caller, kith_channel channel, uint64_t kind,
                              kith_reader *in);
void kith_disconnect_player(void *user, kith_caller *caller);

static inline bool kith_is_served(const kith_connection *connection)
{
    return connection->caller && connection->caller->parting == KITH_PARTING_NONE;
}

// preamble.c: the step, the level and the shapes, which precede the entities

// Writes the step, the level and the shapes that are new to the client. A candidate whose shape it
// does not know gets its plain class's, or is taken out. False without memory.
bool kith_write_preamble(kith_server *server, kith_connection *connection);

// reload.c

// After a load or a rollback, finds by their IDs the entities that players own and see.
void kith_follow_timeline(kith_server *server);

// moves.c
void kith_take_inputs(kith_server *server, kith_connection *connection, kith_reader *in);
void kith_run_moves(kith_server *server, kith_connection *connection);
void kith_owe_move(const kith_server *server, kith_connection *connection);

// Reads a record from a client, into `server->decoded`. Null on failure, and the client is dropped.
const void *kith_take_wire_record(kith_server *server, kith_connection *connection,
                                  const kith_type *type, kith_reader *in);

static inline const kith_archetype_info *kith_interest_in(const kith_server *server,
                                                          kith_entity entity)
{
    return &server->interest.archetypes
                .items[kith_summarize_archetype(kith_archetype_of(server->sim, entity)).number];
}

// Null unless the player being served is to see it.
const kith_candidate *kith_find_candidate(const kith_server *server, kith_entity entity);

// interest.c; false without memory
bool kith_locate_entities(kith_server *server);
bool kith_gather_candidates(kith_server *server, const kith_connection *connection);
void kith_free_interest(kith_server *server);

// frames.c

// Of one of the player's candidates.
kith_frame kith_frame_of(const kith_server *server, const kith_connection *connection,
                         const kith_candidate *candidate);

// Warns, once for each shape, if the client will show a node in the wrong place.
void kith_check_frame(kith_server *server, const kith_connection *connection,
                      const kith_seen *seen);

// A field as it is sent. `pose` is room for that.
const void *kith_tracked_field(const kith_server *server, const kith_tracked *tracked, int field,
                               kith_pose *pose);

// tracking.c
kith_tracked *kith_track(kith_server *server, kith_entity entity, const kith_field_set *form,
                         bool in_world);
void kith_untrack(kith_server *server, kith_tracked *tracked);
bool kith_read_tracked(kith_server *server, kith_tracked *tracked);

// Reads all but the owners' records, which their views read. False without memory.
bool kith_read_all_tracked(kith_server *server);

// With many players a tick is mostly cache misses on these records, which prefetching overlaps.
static inline void kith_prefetch_tracked(const kith_tracked *tracked)
{
    __builtin_prefetch(tracked);
    __builtin_prefetch(&tracked->latest_row);
}

static inline void kith_prefetch_row(const kith_tracked *tracked, int row)
{
    __builtin_prefetch(tracked->memory + row * tracked->form->integer_count);
    __builtin_prefetch(tracked->memory + (row + 1) * tracked->form->integer_count - 1);
}

static inline int64_t *kith_tracked_values(kith_tracked *tracked, int64_t tick)
{
    return tracked->memory + tracked->row_of[tick % KITH_HISTORY] * tracked->form->integer_count;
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
