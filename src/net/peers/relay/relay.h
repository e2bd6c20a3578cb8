// The inside of a relay. Its logs are the match: a step's input is what the relay logged for it.
#ifndef KITH_NET_PEERS_RELAY_RELAY_H
#define KITH_NET_PEERS_RELAY_RELAY_H

#include "net/peers/identity.h"
#include "net/peers/input_log.h"
#include "net/peers/invitation.h"
#include "net/peers/messages.h"
#include "net/transport/listener.h"

#include <kith/netplay.h>

enum { KITH_KEPT_HASHES = 256, KITH_SPECTATOR = -1 };

typedef enum kith_peer_stage {
    KITH_STAGE_NONE,
    KITH_STAGE_QUEUED,  // waits to see whether a silent player's seat comes free
    KITH_STAGE_WAITING, // for the start, or for a state
    KITH_STAGE_PLAYING,
    KITH_STAGE_STOPPED, // by a desync
} kith_peer_stage;

// A peer that has presented the secret.
typedef struct kith_peer {
    kith_peer_stage stage;
    kith_caller *caller;
    uint64_t serial; // never used twice
    int seat;
    double joined_at, message_allowance;
    double next_packet_at;
    uint16_t stamp; // the time stamp of its latest packet, which came at `stamped_at`
    double stamped_at;

    bool has_loaded;
    int64_t reached; // its step count
    kith_resender seats[KITH_MAX_PLAYERS];
    bool missed; // its last run began after the end of its seat's log

    uint32_t hashes[KITH_KEPT_HASHES];
    int64_t reported, checked; // its first step not yet hashed; and not yet compared

    bool asked[KITH_PURPOSES];
    kith_buffer upload;
} kith_peer;

typedef struct kith_seat {
    kith_peer *peer; // or null
    bool present;
    double lateness; // seconds that it has kept others waiting; decays while it is on time
    kith_input_log *log;
} kith_seat;

// The first hash that a player gave for a step.
typedef struct kith_reference_hash {
    int64_t step;
    uint32_t hash;
    uint64_t serial; // of that peer
} kith_reference_hash;

// Two peers whose hashes differ, and whose states are being gathered.
typedef struct kith_dispute {
    bool open;
    bool fatal; // between players, so it stops everyone; otherwise the spectator alone
    int64_t step;
    double opened_at;
    struct {
        uint64_t serial;
        int seat;
        kith_buffer state; // its step, then its save
    } parties[2];          // the one that differs is second
} kith_dispute;

struct kith_relay {
    kith_allocator own_allocator;
    const kith_allocator *allocator;
    kith_relay_def def;
    kith_listener listener;
    kith_invitation invitation;
    char invitation_text[KITH_INVITATION_SIZE];
    kith_peer *peers; // by caller
    int peer_count;
    uint64_t serials;

    kith_peer_identity identity;
    bool has_identity;
    bool has_owner, keeps_seat; // a host's own peer decides the identity, and gets the first seat
    kith_key owner;

    kith_seat seats[KITH_MAX_PLAYERS];
    bool has_quorum; // enough players have come
    bool begun;      // it has the first state
    bool running;    // the players have loaded that, so the clock runs
    bool broken;     // by a desync between players
    int64_t first_step;
    double begun_at, clock; // the second is in steps
    double asked_at;        // when a state for late joiners was last requested
    int next_donor;

    kith_reference_hash references[KITH_LOG_LENGTH];
    kith_dispute dispute;
};

static inline bool kith_is_connected(const kith_peer *peer)
{
    return peer->stage != KITH_STAGE_NONE && peer->caller->parting == KITH_PARTING_NONE;
}

// relay.c
void kith_set_relay_owner(kith_relay *relay, kith_key owner, const kith_peer_identity *identity,
                          bool plays);

// Whether any peer but the owner has yet to hash `step`. With a negative `step`, whether any is
// still connected.
bool kith_relay_is_needed(const kith_relay *relay, int64_t step);

// Starts a reliable message, and sends it.
kith_buffer *kith_relay_message(kith_relay *relay, kith_peer_message kind);
void kith_relay_send(kith_relay *relay, const kith_peer *peer);

// admission.c
void kith_take_join(kith_relay *relay, kith_caller *caller, kith_reader *in);
void kith_seat_queued_peers(kith_relay *relay);
void kith_forget_peer(void *user, kith_caller *caller);

// states.c
void kith_take_upload(kith_relay *relay, kith_peer *peer, kith_reader *in);
void kith_ask_for_state(kith_relay *relay, kith_peer *peer, kith_purpose purpose, int64_t step);
void kith_serve_waiting_peers(kith_relay *relay);

// timeline.c
void kith_take_peer_packet(kith_relay *relay, kith_peer *peer, kith_reader *in);
void kith_advance_relay_clock(kith_relay *relay, double seconds);
void kith_send_peer_packet(kith_relay *relay, kith_peer *peer);

// The first step that lacks some seat's input.
int64_t kith_first_open_step(const kith_relay *relay);

// disputes.c
void kith_take_hashes(kith_relay *relay, kith_peer *peer, kith_reader *in);
void kith_take_desync_state(kith_relay *relay, kith_peer *peer);
void kith_compare_hashes(kith_relay *relay);

// The first step at which the players who are present, and `peer`, are not yet known to agree.
int64_t kith_first_unchecked_step(const kith_relay *relay, const kith_peer *peer);

#endif
