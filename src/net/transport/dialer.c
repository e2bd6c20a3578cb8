#include "net/transport/dialer.h"

#include <sodium.h>

static bool connect_peer(kith_dialer *dialer)
{
    ENetPeer *peer =
        enet_host_connect(dialer->host, &dialer->address, KITH_CHANNELS, dialer->def.version);
    if (peer) dialer->peer = peer;
    return peer != NULL;
}

kith_status kith_dial(kith_dialer *dialer, const kith_dialer_def *def, const char *name, int port,
                      kith_report *report)
{
    dialer->def = *def;
    dialer->message.allocator = def->allocator;
    if (!kith_make_hello(&def->keys, def->listener_key, &dialer->ephemeral, dialer->hello))
        return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "%s must be the server's public key",
                         def->key_name);
    KITH_TRY(kith_find_address(name, port, &dialer->address, report));
    KITH_TRY(kith_open_host(NULL, 1, KITH_MAX_BACKLOG, &dialer->host, report));
    return connect_peer(dialer) ? KITH_OK : KITH_OUT_OF_MEMORY(report);
}

// ENet discards what the listener has yet to read when a disconnection reaches it, so the dialer
// sends a quit message in the same reliable stream as its last messages.
static void quit(kith_dialer *dialer)
{
    if (dialer->answered && dialer->parting == KITH_PARTING_NONE) {
        kith_begin_message(&dialer->message, KITH_MESSAGE_QUIT);
        kith_dialer_send(dialer, KITH_RELIABLE);
    } else {
        kith_hang_up(dialer, KITH_PARTING_QUIT, NULL);
    }
    kith_empty_link(dialer);
    enet_host_flush(dialer->host);
}

void kith_close_dialer(kith_dialer *dialer)
{
    if (dialer->peer) quit(dialer);
    if (dialer->host) enet_host_destroy(dialer->host);
    kith_free(dialer->def.allocator, dialer->link.queue.items);
    kith_buffer_free(&dialer->message);
    sodium_memzero(dialer, sizeof *dialer);
}

void kith_hang_up(kith_dialer *dialer, kith_parting parting, const char *reason)
{
    if (dialer->parting != KITH_PARTING_NONE) return;
    dialer->parting = parting;
    kith_clip_text(dialer->reason, sizeof dialer->reason, reason);
    enet_peer_disconnect_now(dialer->peer, parting);
}

void kith_dialer_send(kith_dialer *dialer, kith_channel channel)
{
    ENetPacket *packet = kith_seal_packet(&dialer->cipher, channel, &dialer->message);
    if (packet)
        kith_link_enqueue(
            dialer, (kith_link_packet){.packet = packet, .channel = channel, .outgoing = true});
    else
        kith_hang_up(dialer, KITH_PARTING_FAILURE, "out of memory");
}

static void take_answer(kith_dialer *dialer, const ENetPacket *packet)
{
    dialer->answered = packet->dataLength == KITH_ANSWER_SIZE &&
                       kith_accept_answer(&dialer->def.keys, &dialer->ephemeral,
                                          dialer->def.listener_key, packet->data, &dialer->cipher);
    sodium_memzero(&dialer->ephemeral, sizeof dialer->ephemeral);
    if (!dialer->answered) {
        kith_hang_up(dialer, KITH_PARTING_WRONG_KEY, NULL);
        return;
    }
    dialer->heard_at = dialer->now;
    dialer->def.on_answer(dialer->def.user);
}

static void take_part_message(kith_dialer *dialer, kith_reader *in)
{
    char reason[KITH_NET_TEXT_SIZE];
    kith_parting parting = (kith_parting)kith_read_below(in, KITH_PARTING_FAILURE + 1);
    kith_read_string(in, reason, sizeof reason);
    in->failed |= parting == KITH_PARTING_NONE;
    if (!in->failed) kith_hang_up(dialer, parting, reason);
}

void kith_dialer_receive(kith_dialer *dialer, kith_channel channel, kith_reader *in)
{
    uint64_t kind = channel == KITH_RELIABLE ? kith_read_varint(in) : 0;
    if (kind == KITH_MESSAGE_PART)
        take_part_message(dialer, in);
    else
        dialer->def.on_message(dialer->def.user, channel, kind, in);
    if (kith_reader_done(in)) return;
    dialer->traffic.packets_refused++;
    kith_hang_up(dialer, KITH_PARTING_VIOLATION, NULL);
}

static void take_packet(kith_dialer *dialer, kith_channel channel, ENetPacket *packet)
{
    if (!dialer->answered && channel == KITH_RELIABLE) {
        take_answer(dialer, packet);
        return;
    }
    size_t size = packet->dataLength;
    const uint8_t *message =
        dialer->answered ? kith_unseal(&dialer->cipher, channel, packet->data, &size) : NULL;
    if (!message) {
        dialer->traffic.packets_refused++;
        if (channel == KITH_RELIABLE) kith_hang_up(dialer, KITH_PARTING_VIOLATION, NULL);
        return;
    }
    dialer->heard_at = dialer->now;
    kith_reader in = kith_make_reader(message, size);
    kith_dialer_receive(dialer, channel, &in);
}

static void take_disconnection(kith_dialer *dialer, uint32_t disconnect_code)
{
    if (disconnect_code == KITH_PARTING_MISMATCH && !dialer->answered &&
        dialer->def.version > dialer->def.oldest_version) {
        dialer->def.version--;
        if (connect_peer(dialer)) return;
    }
    bool told = disconnect_code > 0 && disconnect_code <= KITH_PARTING_FAILURE;
    kith_hang_up(dialer, told ? (kith_parting)disconnect_code : KITH_PARTING_TIMEOUT, NULL);
}

void kith_dialer_handle_packet(kith_dialer *dialer, const kith_link_packet *item)
{
    if (dialer->parting == KITH_PARTING_NONE && item->packet)
        take_packet(dialer, item->channel, item->packet);
    else if (dialer->parting == KITH_PARTING_NONE)
        take_disconnection(dialer, item->disconnect_code);
    enet_packet_destroy(item->packet);
}

static void send_hello(kith_dialer *dialer)
{
    kith_tune_peer(dialer->peer, dialer->def.timeout);
    ENetPacket *packet =
        enet_packet_create(dialer->hello, sizeof dialer->hello, ENET_PACKET_FLAG_RELIABLE);
    if (packet)
        kith_link_enqueue(dialer, (kith_link_packet){.packet = packet, .outgoing = true});
    else
        kith_hang_up(dialer, KITH_PARTING_FAILURE, "out of memory");
}

void kith_poll_dialer(kith_dialer *dialer, double now)
{
    if (!dialer->started) dialer->heard_at = now;
    dialer->started = true;
    dialer->now = now;
    if (dialer->parting != KITH_PARTING_NONE) return;
    int rounds = 0;
    for (ENetEvent event; kith_next_host_event(dialer->host, &rounds, &event);) {
        kith_channel channel = event.channelID ? KITH_UNRELIABLE : KITH_RELIABLE;
        if (event.type == ENET_EVENT_TYPE_CONNECT)
            send_hello(dialer);
        else if (event.type == ENET_EVENT_TYPE_RECEIVE)
            kith_link_enqueue(dialer,
                              (kith_link_packet){.packet = event.packet, .channel = channel});
        else
            kith_link_enqueue(dialer, (kith_link_packet){.disconnect_code = event.data});
    }
    kith_run_link(dialer);
    if (now - dialer->heard_at > dialer->def.timeout)
        kith_hang_up(dialer, KITH_PARTING_TIMEOUT, NULL);
}

void kith_flush_dialer(kith_dialer *dialer)
{
    kith_flush_host(dialer->host, &dialer->traffic);
}
