// ENet, set up as both ends need it.
#ifndef KITH_NET_TRANSPORT_TRANSPORT_H
#define KITH_NET_TRANSPORT_TRANSPORT_H

#include "net/transport/cipher.h"

#include <enet/enet.h>

// A null `name` is the loopback address.
kith_status kith_find_address(const char *name, int port, ENetAddress *address,
                              kith_report *report);

// `address` is null for a client. No packet over `largest_packet` is taken.
kith_status kith_open_host(const ENetAddress *address, int peers, size_t largest_packet,
                           ENetHost **host, kith_report *report);

void kith_tune_peer(ENetPeer *peer, double timeout);

// Returns the next event, or false once there are no more. `*rounds` starts at zero.
bool kith_next_host_event(ENetHost *host, int *rounds, ENetEvent *event);

void kith_flush_host(ENetHost *host, kith_traffic *traffic);

// Null without memory, or if the message ran out of it.
ENetPacket *kith_seal_packet(kith_cipher *cipher, kith_channel channel, const kith_buffer *message);

// Takes the packet over. False if it is null, or the peer refuses it.
bool kith_send_packet(ENetPeer *peer, kith_channel channel, ENetPacket *packet);

#endif
