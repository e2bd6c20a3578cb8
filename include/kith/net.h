// What a multiplayer game's server and clients share: keys, and the protocol that they agree on.
// Part of kith::net, with <kith/net_server.h> and <kith/net_client.h>.
//
// State travels by the `replicated` marks on fields. An entity whose class has no such field, and
// a field without the mark, never leave the server.
#ifndef KITH_NET_H
#define KITH_NET_H

#include <kith/entity.h>

KITH_BEGIN_C

// A public key, which identifies a player or a server.
typedef struct kith_key {
    uint8_t bytes[32];
} kith_key;

// A public key with its secret half.
typedef struct kith_key_pair {
    kith_key public_key;
    uint8_t secret[32];
} kith_key_pair;

// 64 hexadecimal digits.
typedef struct kith_key_text {
    char text[65];
} kith_key_text;

// Makes a new random pair. Fails only if the system has no source of randomness.
kith_status kith_make_key_pair(kith_key_pair *pair, kith_report *report);

// Reads the pair in the file at `path`. If there is no file, makes a pair and writes it there with
// access for its owner only. Refuses a file that is damaged or that other users may read, and never
// replaces one.
kith_status kith_open_key_file(const char *path, kith_key_pair *pair, kith_report *report);

// Writes a key as 64 hexadecimal digits.
kith_key_text kith_format_key(kith_key key);

// Reads a key from 64 hexadecimal digits of either case, with any white space around them. Fails
// for any other text, leaving `key` alone.
kith_status kith_parse_key(const char *text, kith_key *key, kith_report *report);

// Identifies one connection of a client to a server. Never zero, and never used twice by that
// server. It is not the `player` of <kith/input.h>, which numbers the seats of one simulation from
// zero.
typedef uint64_t kith_player;

// One step's worth of one player's input, to be applied to that player's entity.
typedef struct kith_move {
    kith_sim *sim;      // the server's, or a client's replica
    kith_entity entity; // alive, but of whichever class the server chose
    const void *input;  // a record of the protocol's input type; valid, but the player's to choose
    float dt;           // the server's step
    kith_player player; // zero on a client, so test it before doing what only a server may
    bool missing;       // on a server: input has stopped coming, and `input` holds the defaults
    bool replayed;      // on a client: this input has run before, so play no sound
    // On a server: how many steps behind the other entities were drawn when the player gave this
    // input. For lag compensation, put it in the kith_collider_filter of a shot. A second's worth
    // at most.
    float steps_ago;
} kith_move;

// Applies one step's input to a player's entity. It runs between steps, so it may use kith_edit. On
// a client it should write `predicted` fields alone: those are put back to the server's values
// before inputs are replayed.
typedef void kith_move_fn(void *user, const kith_move *move);

// What a server and its clients agree on. Both must give the same protocol, and register the same
// keys for classes with the same marked fields; a client that differs is refused. The rest of a
// class may differ, so a client can add a node and a mesh. Every type here is a record or an event,
// and is sent whole. A member marked `replicated(precision: ...)` is rounded. The lists are copied.
typedef struct kith_protocol {
    const char *name;       // such as "goblins 3": change it to turn older clients away
    const kith_type *input; // sent in every step, in at most KITH_MAX_INPUT_BYTES; may be null
    kith_move_fn *move;     // required with `input`
    const kith_type *const *requests; // what a client may send, reliably
    int request_count;
    const kith_type *const *events; // what the server may send, reliably
    int event_count;
} kith_protocol;

#define KITH_MAX_INPUT_BYTES 120
#define KITH_MAX_EVENT_BYTES (4 << 20)
#define KITH_MAX_REPLICATED_FIELDS 64 // in one class

// The buffer size for a greeting or a reason, including the terminating zero.
#define KITH_NET_TEXT_SIZE 256

// Why a connection ended.
typedef enum kith_parting {
    KITH_PARTING_NONE,      // it has not ended
    KITH_PARTING_QUIT,      // the client left
    KITH_PARTING_SHUTDOWN,  // the server closed
    KITH_PARTING_TIMEOUT,   // the other end fell silent, never answered, or fell too far behind
    KITH_PARTING_WRONG_KEY, // the server does not hold the key that the client pinned
    KITH_PARTING_MISMATCH,  // the two ends have different protocols or tables
    KITH_PARTING_FULL,
    KITH_PARTING_REFUSED,   // by the game's `on_join`
    KITH_PARTING_KICKED,    // by kith_server_kick
    KITH_PARTING_REPLACED,  // the same key joined again
    KITH_PARTING_VIOLATION, // malformed, oversized or too frequent messages
    KITH_PARTING_FAILURE,   // no memory, or a replica that could not hold what was sent
} kith_parting;

// A few words for a log or a player, such as "the server is full". The text is static.
const char *kith_parting_text(kith_parting parting);

// Totals since a server or a client was made.
typedef struct kith_traffic {
    uint64_t bytes_sent, bytes_received; // UDP payloads; IP and UDP add 28 bytes to each datagram
    uint64_t datagrams_sent, datagrams_received;
    uint64_t packets_refused; // corrupt, replayed, out of order, malformed or too frequent
} kith_traffic;

// Simulated latency and loss, for testing. They apply to each direction.
typedef struct kith_link {
    double delay;  // seconds
    double jitter; // up to this many seconds more, at random, which reorders packets
    double loss;   // from 0 to 1; a reliable packet that is lost comes a round trip later
    uint64_t seed;
} kith_link;

KITH_END_C

#endif
