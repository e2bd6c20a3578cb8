// The listening end of encrypted connections: handshakes, encryption, rate limits, timeouts and
// disconnections.
#ifndef KITH_NET_TRANSPORT_LISTENER_H
#define KITH_NET_TRANSPORT_LISTENER_H

#include "net/transport/transport.h"
#include "net/transport/wire.h"

typedef enum kith_caller_stage {
    KITH_CALLER_FREE,
    KITH_CALLER_CONNECTED, // waits for a hello
    KITH_CALLER_GREETED,   // its hello is queued for the handshake
    KITH_CALLER_ANSWERED,  // can send and receive messages
    KITH_CALLER_CLOSING,   // has been sent the reason, and its packets are ignored
} kith_caller_stage;

typedef struct kith_caller {
    kith_caller_stage stage;
    int index;
    uint32_t version;
    ENetPeer *peer;
    kith_cipher cipher;
    uint8_t hello[KITH_HELLO_SIZE];
    kith_key key;         // proved by each message that it sends
    kith_parting parting; // once set, it ends at the next chance to run `on_close`
    char reason[KITH_NET_TEXT_SIZE];
    double heard_at;
    double packet_rate, packet_allowance; // of unreliable packets; zero until the owner sets a rate
    size_t backlog;                       // reliable bytes that it has yet to acknowledge
} kith_caller;

typedef struct kith_listener_def {
    const kith_allocator *allocator;
    kith_key_pair keys;
    uint32_t version, oldest_version;
    int callers, callers_per_address; // the second does not apply on loopback
    size_t largest_packet;
    double timeout;
    // `kind` is zero on the unreliable channel. Unread bytes or a failed read are a violation.
    void (*on_message)(void *user, kith_caller *caller, kith_channel channel, uint64_t kind,
                       kith_reader *in);
    void (*on_close)(void *user, kith_caller *caller);
    void *user;
} kith_listener_def;

typedef struct kith_listener {
    kith_listener_def def;
    ENetHost *host;
    kith_caller *callers;
    int next_handshake;
    kith_traffic traffic;
    double now;
    kith_buffer message; // what is sent next
} kith_listener;

// Starts a zeroed listener. Close it whatever the outcome, which disconnects every caller.
kith_status kith_listen(kith_listener *listener, const kith_listener_def *def, const char *name,
                        int port, kith_report *report);
void kith_close_listener(kith_listener *listener);

// The two halves of a tick. The first processes incoming packets; the second answers hellos and
// ends connections.
void kith_poll_listener(kith_listener *listener, double now);
void kith_update_callers(kith_listener *listener);
void kith_flush_listener(kith_listener *listener);

// Only the first reason counts. The connection ends in kith_update_callers or kith_finish_caller.
void kith_drop(kith_caller *caller, kith_parting parting, const char *reason);
void kith_finish_caller(kith_listener *listener, kith_caller *caller);

// Sends `listener->message`, and drops the caller if that fails.
void kith_listener_send(kith_listener *listener, kith_caller *caller, kith_channel channel);

// A token bucket: the allowance grows by `per_second`, up to two seconds' worth.
void kith_refill(double *allowance, double per_second, double seconds);

#endif
