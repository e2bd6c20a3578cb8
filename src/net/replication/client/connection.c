// The client's side of a connection: handshake, welcome and parting.
#include "net/replication/client/client.h"

#include <sodium.h>

void kith_disconnect_client(kith_client *client, kith_parting parting, const char *reason)
{
    if (client->parting != KITH_PARTING_NONE) return;
    client->parting = parting;
    kith_clip_text(client->reason, sizeof client->reason, reason);
    enet_peer_disconnect_now(client->peer, parting);
}

void kith_send_to_server(kith_client *client, kith_channel channel)
{
    ENetPacket *packet = kith_seal_packet(&client->cipher, channel, &client->message);
    if (packet)
        kith_pass(client, (kith_passage){.packet = packet, .channel = channel, .outgoing = true});
    else
        kith_disconnect_client(client, KITH_PARTING_FAILURE, "out of memory");
}

static void take_answer(kith_client *client, const ENetPacket *packet)
{
    client->answered = packet->dataLength == KITH_ANSWER_SIZE &&
                       kith_accept_answer(&client->def.keys, &client->ephemeral,
                                          client->def.server_key, packet->data, &client->cipher);
    sodium_memzero(&client->ephemeral, sizeof client->ephemeral);
    if (!client->answered) {
        kith_disconnect_client(client, KITH_PARTING_WRONG_KEY, NULL);
        return;
    }
    client->heard_at = client->now;
    kith_buffer_clear(&client->message);
    kith_write_varint(&client->message, KITH_MESSAGE_JOIN);
    kith_write_fixed(&client->message, client->plan.fingerprint, 8);
    kith_write_string(&client->message, client->greeting);
    kith_send_to_server(client, KITH_RELIABLE);
}

static void take_welcome(kith_client *client, kith_reader *in)
{
    client->steps_per_second = kith_read_below(in, KITH_MAX_STEP_RATE + 1);
    client->administrator = kith_read_below(in, 2) != 0;
    client->max_request_bytes = kith_read_below(in, KITH_MAX_EVENT_BYTES + 1);
    in->failed |= client->steps_per_second == 0;
    client->welcomed = !in->failed;
}

static void take_parting(kith_client *client, kith_reader *in)
{
    char reason[KITH_NET_TEXT_SIZE];
    kith_parting parting = (kith_parting)kith_read_below(in, KITH_PARTING_FAILURE + 1);
    kith_read_string(in, reason, sizeof reason);
    in->failed |= parting == KITH_PARTING_NONE;
    if (!in->failed) kith_disconnect_client(client, parting, reason);
}

void kith_receive_from_server(kith_client *client, kith_channel channel, kith_reader *in)
{
    // A snapshot may overtake the welcome.
    if (channel == KITH_UNRELIABLE && !client->welcomed) return;
    uint64_t kind = channel == KITH_RELIABLE ? kith_read_varint(in) : 0;
    if (channel == KITH_UNRELIABLE)
        kith_take_snapshot(client, in);
    else if (kind == KITH_MESSAGE_WELCOME && !client->welcomed)
        take_welcome(client, in);
    else if (kind == KITH_MESSAGE_BATCH && client->welcomed)
        kith_take_batch(client, in);
    else if (kind == KITH_MESSAGE_PART)
        take_parting(client, in);
    else
        in->failed = true;
    if (kith_reader_done(in)) return;
    client->traffic.packets_refused++;
    kith_disconnect_client(client, KITH_PARTING_VIOLATION, NULL);
}

static void take_packet(kith_client *client, kith_channel channel, ENetPacket *packet)
{
    if (!client->answered && channel == KITH_RELIABLE) {
        take_answer(client, packet);
        return;
    }
    size_t size = packet->dataLength;
    const uint8_t *message =
        client->answered ? kith_unseal(&client->cipher, channel, packet->data, &size) : NULL;
    if (!message) {
        client->traffic.packets_refused++;
        if (channel == KITH_RELIABLE) kith_disconnect_client(client, KITH_PARTING_VIOLATION, NULL);
        return;
    }
    client->heard_at = client->now;
    kith_reader in = kith_make_reader(message, size);
    kith_receive_from_server(client, channel, &in);
}

void kith_arrive(kith_client *client, const kith_passage *passage)
{
    if (!passage->packet) {
        bool told = passage->farewell > 0 && passage->farewell <= KITH_PARTING_FAILURE;
        kith_disconnect_client(client,
                               told ? (kith_parting)passage->farewell : KITH_PARTING_TIMEOUT, NULL);
        return;
    }
    if (client->parting == KITH_PARTING_NONE)
        take_packet(client, passage->channel, passage->packet);
    enet_packet_destroy(passage->packet);
}

static void say_hello(kith_client *client)
{
    kith_tune_peer(client->peer, client->def.timeout);
    ENetPacket *packet =
        enet_packet_create(client->hello, sizeof client->hello, ENET_PACKET_FLAG_RELIABLE);
    if (packet)
        kith_pass(client, (kith_passage){.packet = packet, .outgoing = true});
    else
        kith_disconnect_client(client, KITH_PARTING_FAILURE, "out of memory");
}

void kith_take_packets(kith_client *client)
{
    int rounds = 0;
    for (ENetEvent event; kith_next_arrival(client->host, &rounds, &event);) {
        kith_channel channel = event.channelID ? KITH_UNRELIABLE : KITH_RELIABLE;
        if (event.type == ENET_EVENT_TYPE_CONNECT)
            say_hello(client);
        else if (event.type == ENET_EVENT_TYPE_RECEIVE)
            kith_pass(client, (kith_passage){.packet = event.packet, .channel = channel});
        else
            kith_pass(client, (kith_passage){.farewell = event.data});
    }
    kith_run_link(client);
}
