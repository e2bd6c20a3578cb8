// The meeting point of a netplay match: it admits peers, orders their input and passes it on, and
// compares their hashes. It runs no game. A host has one inside; one on its own serves players who
// cannot reach each other. Part of kith::net.
#ifndef KITH_RELAY_H
#define KITH_RELAY_H

#include <kith/net.h>

KITH_BEGIN_C

typedef struct kith_relay kith_relay;

// The options of kith_relay_create.
typedef struct kith_relay_def {
    uint32_t abi;
    kith_allocator allocator;   // a netplay host uses its simulation's
    const char *address;        // to listen on: "127.0.0.1"; "0.0.0.0" is every interface
    int port;                   // zero lets the system pick
    const char *public_address; // what the invitation names, if that is not `address`
    int players;                // seats, up to KITH_MAX_PLAYERS; 2
    int start_with;             // players that must have come before it starts; 0 for all
    int max_spectators;         // 16; at most 256
    double patience;            // seconds that a late player is waited for before it is absent; 1
    double timeout;             // seconds of silence that end a connection; 10
} kith_relay_def;

// Returns a def for two players on loopback. Start from it, and set what you need.
kith_relay_def kith_default_relay_def(void);

// Starts listening, with a new key and a new secret. The first player to join decides which game
// and level the others must have. Null on failure.
kith_relay *kith_relay_create(const kith_relay_def *def, kith_report *report);

// Tells the peers, and frees the relay. Null is ignored.
void kith_relay_destroy(kith_relay *relay);

// One line of text that admits anyone who has it. It lasts as long as the relay.
const char *kith_relay_invitation(const kith_relay *relay);

// Processes incoming packets and sends what is due. Call it at least once in each of the game's
// steps. `now` is in seconds, on any clock that does not go back. An error ends only the connection
// that caused it.
void kith_relay_update(kith_relay *relay, double now);

// What kith_relay_info_of returns.
typedef struct kith_relay_info {
    int players, spectators; // connected now
    bool started;
    bool ended; // it has started, and everyone has left
    kith_traffic traffic;
} kith_relay_info;

// Who is connected, and how far the match has come.
kith_relay_info kith_relay_info_of(const kith_relay *relay);

KITH_END_C

#endif
