// A client that keeps every byte that it is sent, and sends whatever a test tells it to.
#ifndef TESTS_NET_RAW_CLIENT_H
#define TESTS_NET_RAW_CLIENT_H

#include "rig.h"

#include "net/transport/transport.h"
#include "net/transport/wire.h"

typedef struct raw_client {
    rig *test;
    ENetHost *host;
    ENetPeer *peer;
    kith_cipher cipher;
    kith_player_info info; // as the server knows it
    kith_buffer message;
    kith_buffer sealed, opened; // all that has come
    size_t last_snapshot_size;
} raw_client;

void join_raw(rig *test, raw_client *raw);
void close_raw(raw_client *raw);
void run_raw(raw_client *raw, int ticks);

// Seals and sends `raw->message`, `times` times with the same bytes, and empties it.
void send_raw(raw_client *raw, kith_channel channel, int times);

// Writes `count` inputs of walking at full speed, the last with the sequence number `newest`.
void write_walk(raw_client *raw, int newest, int count);

bool holds_text(const kith_buffer *bytes, const char *text);

#endif
