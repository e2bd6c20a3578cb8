#include "net/transport/transport.h"

#include "net/transport/wire.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum {
    MAX_ROUNDS = 64,         // of up to 256 datagrams, so that a flood cannot stall a tick
    SOCKET_BUFFER = 4 << 20, // the system may allow less
    MIN_WAITING = 1 << 18,
};

const char *kith_parting_text(kith_parting parting)
{
    switch (parting) {
    case KITH_PARTING_NONE: return "still connected";
    case KITH_PARTING_QUIT: return "the player left";
    case KITH_PARTING_SHUTDOWN: return "the server closed";
    case KITH_PARTING_TIMEOUT: return "the connection timed out";
    case KITH_PARTING_WRONG_KEY: return "the server does not hold the expected key";
    case KITH_PARTING_MISMATCH: return "the server runs another version of the game";
    case KITH_PARTING_FULL: return "the server is full";
    case KITH_PARTING_REFUSED: return "the server refused the player";
    case KITH_PARTING_KICKED: return "the server removed the player";
    case KITH_PARTING_REPLACED: return "the same player joined again";
    case KITH_PARTING_VIOLATION: return "messages were malformed, too big or too frequent";
    case KITH_PARTING_FAILURE: return "one end could not hold what was sent";
    }
    return "an unknown reason";
}

kith_status kith_find_address(const char *name, int port, ENetAddress *address, kith_report *report)
{
    if (port < 0 || port > UINT16_MAX)
        return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "port %d is not from 0 to 65535", port);
    *address = (ENetAddress){.port = (enet_uint16)port};
    if (!name) name = "127.0.0.1";
    if (enet_address_set_host_ip(address, name) == 0 || enet_address_set_host(address, name) == 0)
        return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_UNKNOWN, NULL, "\"%s\" has no IPv4 address", name);
}

kith_status kith_open_host(const ENetAddress *address, int peers, size_t largest_packet,
                           ENetHost **host, kith_report *report)
{
    *host = enet_initialize() == 0 ? enet_host_create(address, (size_t)peers, KITH_CHANNELS, 0, 0)
                                   : NULL;
    if (!*host && address)
        return KITH_FAIL(report, KITH_ERROR_IO, NULL, "cannot listen on UDP port %d: %s",
                         address->port, strerror(errno));
    if (!*host)
        return KITH_FAIL(report, KITH_ERROR_IO, NULL, "cannot open a socket: %s", strerror(errno));
    (*host)->maximumPacketSize = largest_packet;
    (*host)->maximumWaitingData = MIN_WAITING + 2 * largest_packet;
    enet_socket_set_option((*host)->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER);
    enet_socket_set_option((*host)->socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER);
    return KITH_OK;
}

void kith_tune_peer(ENetPeer *peer, double timeout)
{
    // By default, ENet's throttle drops unreliable packets whenever the round trip varies.
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, 2, 0);
    enet_uint32 milliseconds = (enet_uint32)fmin(timeout * 1000 + 1000, 3600000);
    enet_peer_timeout(peer, 0, milliseconds, milliseconds);
}

static bool has_datagram(const ENetHost *host)
{
    enet_uint32 ready = ENET_SOCKET_WAIT_RECEIVE;
    return enet_socket_wait(host->socket, &ready, 0) == 0 && (ready & ENET_SOCKET_WAIT_RECEIVE);
}

// One enet_host_service call stops early at a new connection, and at an empty or oversized
// datagram, which anyone can send. Without an event to fill, it would discard what a new connection
// sends first.
bool kith_next_host_event(ENetHost *host, int *rounds, ENetEvent *event)
{
    while (enet_host_check_events(host, event) <= 0) {
        if (*rounds == MAX_ROUNDS || (*rounds > 0 && !has_datagram(host))) return false;
        ++*rounds;
        if (enet_host_service(host, event, 0) > 0) break;
    }
    return true;
}

// ENet's own totals have 32 bits.
void kith_flush_host(ENetHost *host, kith_traffic *traffic)
{
    enet_host_flush(host);
    traffic->bytes_sent += host->totalSentData;
    traffic->bytes_received += host->totalReceivedData;
    traffic->datagrams_sent += host->totalSentPackets;
    traffic->datagrams_received += host->totalReceivedPackets;
    host->totalSentData = host->totalReceivedData = 0;
    host->totalSentPackets = host->totalReceivedPackets = 0;
}

ENetPacket *kith_seal_packet(kith_cipher *cipher, kith_channel channel, const kith_buffer *message)
{
    if (message->failed) return NULL;
    // Without its flag, an unreliable packet that needs two datagrams would turn reliable.
    ENetPacket *packet =
        enet_packet_create(NULL, message->size + KITH_MAX_SEAL_OVERHEAD,
                           channel == KITH_RELIABLE ? ENET_PACKET_FLAG_RELIABLE
                                                    : ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
    if (packet)
        packet->dataLength = kith_seal(cipher, channel, message->data, message->size, packet->data);
    return packet;
}

bool kith_send_packet(ENetPeer *peer, kith_channel channel, ENetPacket *packet)
{
    if (!packet) return false;
    // ENet has one size limit for both directions, and the host's is meant only for incoming
    // packets.
    size_t largest_taken = peer->host->maximumPacketSize;
    peer->host->maximumPacketSize = KITH_MAX_BACKLOG;
    bool sent = enet_peer_send(peer, (enet_uint8)channel, packet) == 0;
    peer->host->maximumPacketSize = largest_taken;
    if (sent) return true;
    if (packet->referenceCount == 0) enet_packet_destroy(packet);
    return false;
}
