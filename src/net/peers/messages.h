// The messages between a relay and its peers. docs/formats.md gives their layouts.
#ifndef KITH_NET_PEERS_MESSAGES_H
#define KITH_NET_PEERS_MESSAGES_H

#include "net/transport/wire.h"

enum {
    KITH_PEER_WIRE_VERSION = 0x10001, // distinct from replication's, so the two never mix
    KITH_STATE_CHUNK = 16 << 10,
    KITH_HASH_BATCH = 6,
    KITH_MAX_HASHES = 128, // in one message
    KITH_CLOCK_PARTS = 8,  // the relay sends its clock in this many parts of a step
};

// The first number of a reliable message, after the transport's own.
typedef enum kith_peer_message {
    KITH_PEER_JOIN = 16,
    KITH_PEER_HASHES,
    KITH_PEER_UPLOAD,
    KITH_PEER_SEAT,
    KITH_PEER_ASK,
    KITH_PEER_BEGIN,
    KITH_PEER_DESYNC,
    KITH_PEER_EVIDENCE,
    KITH_PEER_VERDICT,
} kith_peer_message;

// Why the relay asks for a state.
typedef enum kith_purpose { KITH_FOR_LATE_JOINERS, KITH_FOR_DESYNC, KITH_PURPOSES } kith_purpose;

// In the first byte of an unreliable packet.
enum {
    KITH_HAS_INPUT = 1,    // the match has begun for this peer
    KITH_CLOCK_RUNS = 2,   // from the relay
    KITH_MISSED_INPUT = 4, // from the relay: send all that is not acknowledged
    KITH_PACKET_FLAGS = 8,
};

// Milliseconds, which wrap round.
static inline uint16_t kith_time_stamp(double seconds)
{
    return (uint16_t)(int64_t)(seconds * 1000);
}

#endif
