// The answering end of encrypted connections: handshakes, sealing, limits, timeouts and partings.
#ifndef KITH_NET_TRANSPORT_LISTENER_H
#define KITH_NET_TRANSPORT_LISTENER_H

#include "net/transport/transport.h"
#include "net/transport/wire.h"

typedef enum kith_caller_stage {
    KITH_CALLER_FREE,
    KITH_CALLER_CONNECTED, // waits for a hello
    KITH_CALLER_GREETED,   // waits for the listener to have time for it
    KITH_CALLER_ANSWERED,  // can be spoken with
    KITH_CALLER_CLOSING,   // has been told why, and is not listened to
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
    double packet_rate, packet_allowance; // of unreliable packets; none until its owner says
    size_t backlog;                       // reliable bytes that it has yet to acknowledge
} kith_caller;

typedef struct kith_listener_def {
    const kith_allocator *allocator;
    kith_key_pair keys;
    uint32_t version, oldest_version;
    int callers, callers_per_address; // the second does not apply on loopback
    size_t largest_packet;
    double timeout;
    // `kind` is zero on the unreliable channel. What it leaves unread, or fails, is a violation.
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

// Starts a zeroed listener. Close it whatever the outcome, which parts with every caller.
kith_status kith_listen(kith_listener *listener, const kith_listener_def *def, const char *name,
                        int port, kith_report *report);
void kith_close_listener(kith_listener *listener);

// The two halves of a tick: taking what has arrived; and answering hellos and ending connections.
void kith_take_calls(kith_listener *listener, double now);
void kith_tend_callers(kith_listener *listener);
void kith_flush_listener(kith_listener *listener);

// Only the first reason counts. The connection ends in kith_tend_callers or kith_finish_caller.
void kith_drop(kith_caller *caller, kith_parting parting, const char *reason);
void kith_finish_caller(kith_listener *listener, kith_caller *caller);

// Sends `listener->message`, and drops the caller if that fails.
void kith_listener_send(kith_listener *listener, kith_caller *caller, kith_channel channel);

// An allowance grows by `per_second`, up to two seconds' worth.
void kith_refill(double *allowance, double per_second, double seconds);

#endif
