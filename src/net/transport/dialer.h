// The connecting end of an encrypted connection: handshake, encryption, timeout and disconnection,
// behind a link that can simulate a bad network.
#ifndef KITH_NET_TRANSPORT_DIALER_H
#define KITH_NET_TRANSPORT_DIALER_H

#include "net/transport/transport.h"
#include "net/transport/wire.h"

// A packet on the simulated link. A null `packet` is a disconnection.
typedef struct kith_link_packet {
    ENetPacket *packet;
    kith_channel channel;
    bool outgoing;
    uint32_t disconnect_code;
    double due;
} kith_link_packet;

typedef struct kith_link_state {
    kith_link settings;
    KITH_ARRAY(kith_link_packet) queue; // sorted by `due`
    double reliable_due[2];             // by `outgoing`
} kith_link_state;

typedef struct kith_dialer_def {
    const kith_allocator *allocator;
    kith_key_pair keys;
    kith_key listener_key;
    const char *key_name;             // for the error, if that key is invalid
    uint32_t version, oldest_version; // it tries each, newest first, until one is not refused
    double timeout;
    void (*on_answer)(void *user); // the listener has proved its key, so messages can be sent
    // `kind` is zero on the unreliable channel. Unread bytes or a failed read are a violation.
    void (*on_message)(void *user, kith_channel channel, uint64_t kind, kith_reader *in);
    void *user;
} kith_dialer_def;

typedef struct kith_dialer {
    kith_dialer_def def;
    ENetHost *host;
    ENetPeer *peer;
    ENetAddress address;
    kith_link_state link;
    kith_key_pair ephemeral;
    uint8_t hello[KITH_HELLO_SIZE];
    kith_cipher cipher;
    kith_traffic traffic;
    bool started, answered;
    kith_parting parting;
    char reason[KITH_NET_TEXT_SIZE];
    double now, heard_at;
    kith_buffer message; // what is sent next
} kith_dialer;

// Starts to connect a zeroed dialer. Close it whatever the outcome.
kith_status kith_dial(kith_dialer *dialer, const kith_dialer_def *def, const char *name, int port,
                      kith_report *report);

// Tells the listener, unless the connection has ended, and frees all.
void kith_close_dialer(kith_dialer *dialer);

// Processes incoming packets, and disconnects on a timeout.
void kith_poll_dialer(kith_dialer *dialer, double now);
void kith_flush_dialer(kith_dialer *dialer);

// Disconnects. Only the first reason counts.
void kith_hang_up(kith_dialer *dialer, kith_parting parting, const char *reason);

// Sends `dialer->message`, and disconnects if that fails.
void kith_dialer_send(kith_dialer *dialer, kith_channel channel);

// Reads a message that has been unsealed.
void kith_dialer_receive(kith_dialer *dialer, kith_channel channel, kith_reader *in);

// Between dialer.c and link.c.
kith_status kith_set_link(kith_dialer *dialer, kith_link link, kith_report *report);
void kith_dialer_handle_packet(kith_dialer *dialer, const kith_link_packet *item);
void kith_link_enqueue(kith_dialer *dialer, kith_link_packet item);
void kith_run_link(kith_dialer *dialer);

// Sends what was on its way out, and forgets the rest.
void kith_empty_link(kith_dialer *dialer);

#endif
