#include "net/transport/listener.h"

#include <math.h>
#include <sodium.h>
#include <string.h>

enum {
    // Each handshake costs five curve multiplications, and many at once must not stall the game.
    HANDSHAKES_AT_ONCE = 8,
    CLOSING_SECONDS = 2,
};

kith_status kith_listen(kith_listener *listener, const kith_listener_def *def, const char *name,
                        int port, kith_report *report)
{
    listener->def = *def;
    listener->message.allocator = def->allocator;
    listener->callers =
        kith_allocate_zeroed(def->allocator, sizeof(kith_caller) * (size_t)def->callers);
    if (!listener->callers) return KITH_OUT_OF_MEMORY(report);
    ENetAddress address;
    KITH_TRY(kith_find_address(name, port, &address, report));
    KITH_TRY(kith_open_host(&address, def->callers, def->largest_packet, &listener->host, report));
    if (ENET_NET_TO_HOST_32(address.host) >> 24 != 127)
        listener->host->duplicatePeers = (size_t)def->callers_per_address;
    return KITH_OK;
}

void kith_close_listener(kith_listener *listener)
{
    for (int i = 0; listener->host && i < listener->def.callers; i++) {
        kith_drop(&listener->callers[i], KITH_PARTING_SHUTDOWN, NULL);
        kith_finish_caller(listener, &listener->callers[i]);
    }
    if (listener->host) {
        enet_host_flush(listener->host);
        enet_host_destroy(listener->host);
    }
    kith_free(listener->def.allocator, listener->callers);
    kith_buffer_free(&listener->message);
    sodium_memzero(listener, sizeof *listener);
}

void kith_drop(kith_caller *caller, kith_parting parting, const char *reason)
{
    if (caller->stage == KITH_CALLER_FREE || caller->parting != KITH_PARTING_NONE) return;
    caller->parting = parting;
    kith_clip_text(caller->reason, sizeof caller->reason, reason);
}

static void forget_packet(ENetPacket *packet)
{
    *(size_t *)packet->userData -= packet->dataLength;
}

void kith_listener_send(kith_listener *listener, kith_caller *caller, kith_channel channel)
{
    bool reliable = channel == KITH_RELIABLE;
    if (reliable &&
        caller->backlog + listener->message.size + KITH_MAX_SEAL_OVERHEAD > KITH_MAX_BACKLOG) {
        kith_drop(caller, KITH_PARTING_TIMEOUT, "the client fell too far behind");
        return;
    }
    ENetPacket *packet = kith_seal_packet(&caller->cipher, channel, &listener->message);
    if (packet && reliable) {
        caller->backlog += packet->dataLength;
        packet->userData = &caller->backlog;
        packet->freeCallback = forget_packet;
    }
    if (!kith_send_packet(caller->peer, channel, packet))
        kith_drop(caller, KITH_PARTING_FAILURE, NULL);
}

void kith_finish_caller(kith_listener *listener, kith_caller *caller)
{
    kith_caller_stage stage = caller->stage;
    if (stage == KITH_CALLER_FREE || stage == KITH_CALLER_CLOSING) return;
    caller->stage = KITH_CALLER_CLOSING;
    caller->heard_at = listener->now;
    if (stage == KITH_CALLER_ANSWERED) {
        kith_buffer *out = kith_begin_message(&listener->message, KITH_MESSAGE_PART);
        kith_write_varint(out, caller->parting);
        kith_write_string(out, caller->reason);
        kith_listener_send(listener, caller, KITH_RELIABLE);
    }
    sodium_memzero(&caller->cipher, sizeof caller->cipher);
    if (caller->peer->state == ENET_PEER_STATE_CONNECTED)
        enet_peer_disconnect_later(caller->peer, caller->parting);
    listener->def.on_close(listener->def.user, caller);
}

static void take_message(kith_listener *listener, kith_caller *caller, kith_channel channel,
                         kith_reader *in)
{
    uint64_t kind = channel == KITH_RELIABLE ? kith_read_varint(in) : 0;
    if (kind == KITH_MESSAGE_QUIT)
        kith_drop(caller, KITH_PARTING_QUIT, NULL);
    else
        listener->def.on_message(listener->def.user, caller, channel, kind, in);
    if (kith_reader_done(in)) return;
    listener->traffic.packets_refused++;
    kith_drop(caller, KITH_PARTING_VIOLATION, "a message was malformed");
}

static void take_packet(kith_listener *listener, kith_caller *caller, kith_channel channel,
                        ENetPacket *packet)
{
    size_t size = packet->dataLength;
    if (caller->stage == KITH_CALLER_FREE || caller->parting != KITH_PARTING_NONE) return;
    if (caller->stage == KITH_CALLER_CONNECTED && channel == KITH_RELIABLE &&
        size == KITH_HELLO_SIZE) {
        memcpy(caller->hello, packet->data, size);
        caller->stage = KITH_CALLER_GREETED;
        return;
    }
    bool allowed = caller->stage == KITH_CALLER_ANSWERED &&
                   (channel == KITH_RELIABLE || caller->packet_allowance >= 1);
    const uint8_t *message =
        allowed ? kith_unseal(&caller->cipher, channel, packet->data, &size) : NULL;
    if (!message) {
        listener->traffic.packets_refused++;
        // Nothing that follows a gap in the reliable stream can be trusted.
        if (channel == KITH_RELIABLE) kith_drop(caller, KITH_PARTING_VIOLATION, NULL);
        return;
    }
    if (channel == KITH_UNRELIABLE) caller->packet_allowance--;
    caller->heard_at = listener->now;
    kith_reader in = kith_make_reader(message, size);
    take_message(listener, caller, channel, &in);
}

static void take_event(kith_listener *listener, const ENetEvent *event)
{
    kith_caller *caller = &listener->callers[event->peer->incomingPeerID];
    if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        take_packet(listener, caller, event->channelID ? KITH_UNRELIABLE : KITH_RELIABLE,
                    event->packet);
        enet_packet_destroy(event->packet);
    } else if (event->type == ENET_EVENT_TYPE_CONNECT) {
        *caller = (kith_caller){.stage = KITH_CALLER_CONNECTED,
                                .index = event->peer->incomingPeerID,
                                .version = event->data,
                                .peer = event->peer,
                                .heard_at = listener->now};
        kith_tune_peer(event->peer, listener->def.timeout);
        if (event->data < listener->def.oldest_version || event->data > listener->def.version ||
            event->peer->channelCount != KITH_CHANNELS)
            kith_drop(caller, KITH_PARTING_MISMATCH, NULL);
    } else {
        kith_drop(caller, event->data ? KITH_PARTING_QUIT : KITH_PARTING_TIMEOUT, NULL);
        kith_finish_caller(listener, caller);
        caller->stage = KITH_CALLER_FREE;
    }
}

void kith_refill(double *allowance, double per_second, double seconds)
{
    *allowance = fmin(*allowance + per_second * seconds, 2 * per_second);
}

void kith_poll_listener(kith_listener *listener, double now)
{
    double seconds = fmax(now - listener->now, 0);
    listener->now = now;
    for (int i = 0; i < listener->def.callers; i++) {
        kith_caller *caller = &listener->callers[i];
        if (caller->stage == KITH_CALLER_ANSWERED)
            kith_refill(&caller->packet_allowance, caller->packet_rate, seconds);
    }
    int rounds = 0;
    for (ENetEvent event; kith_next_host_event(listener->host, &rounds, &event);)
        take_event(listener, &event);
}

static void answer(const kith_listener *listener, kith_caller *caller)
{
    uint8_t bytes[KITH_ANSWER_SIZE];
    if (!kith_answer_hello(&listener->def.keys, caller->hello, &caller->key, &caller->cipher,
                           bytes))
        kith_drop(caller, KITH_PARTING_WRONG_KEY, NULL);
    else if (!kith_send_packet(caller->peer, KITH_RELIABLE,
                               enet_packet_create(bytes, sizeof bytes, ENET_PACKET_FLAG_RELIABLE)))
        kith_drop(caller, KITH_PARTING_FAILURE, NULL);
    else
        caller->stage = KITH_CALLER_ANSWERED;
}

void kith_update_callers(kith_listener *listener)
{
    int handshakes = 0;
    // Round robin: starting after the last one that was answered gives every hello its turn.
    for (int i = 0, first = listener->next_handshake; i < listener->def.callers; i++) {
        kith_caller *caller = &listener->callers[(first + i) % listener->def.callers];
        if (caller->stage == KITH_CALLER_FREE) continue;
        double silence = listener->now - caller->heard_at;
        if (caller->stage == KITH_CALLER_CLOSING) {
            if (silence < CLOSING_SECONDS && caller->parting != KITH_PARTING_QUIT) continue;
            enet_peer_disconnect_now(caller->peer, caller->parting);
            caller->stage = KITH_CALLER_FREE;
            continue;
        }
        if (silence > listener->def.timeout) kith_drop(caller, KITH_PARTING_TIMEOUT, NULL);
        if (caller->stage == KITH_CALLER_GREETED && caller->parting == KITH_PARTING_NONE &&
            handshakes++ < HANDSHAKES_AT_ONCE) {
            answer(listener, caller);
            listener->next_handshake = caller->index + 1;
        }
        if (caller->parting != KITH_PARTING_NONE) kith_finish_caller(listener, caller);
    }
}

void kith_flush_listener(kith_listener *listener)
{
    kith_flush_host(listener->host, &listener->traffic);
}
