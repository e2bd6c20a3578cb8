// A connection's life: handshake, join, requests and parting.
#include "net/replication/server/server.h"

#include <sodium.h>

enum {
    // Each costs five curve multiplications, and a crowd must not stall play.
    HANDSHAKES_AT_ONCE = 8,
    CLOSING_SECONDS = 2,
};

kith_connection *kith_find_player(const kith_server *server, kith_player player)
{
    int index = (int)(player % (1U << KITH_PEER_BITS));
    if (index >= server->connection_count) return NULL;
    kith_connection *connection = &server->connections[index];
    bool found = connection->stage == KITH_CONNECTION_PLAYING && connection->info.player == player;
    return found ? connection : NULL;
}

void kith_drop(kith_connection *connection, kith_parting parting, const char *reason)
{
    if (connection->stage == KITH_CONNECTION_FREE || connection->parting != KITH_PARTING_NONE)
        return;
    connection->parting = parting;
    kith_clip_text(connection->reason, sizeof connection->reason, reason);
}

static void forget_packet(ENetPacket *packet)
{
    *(size_t *)packet->userData -= packet->dataLength;
}

void kith_send_message(kith_server *server, kith_connection *connection, kith_channel channel)
{
    bool reliable = channel == KITH_RELIABLE;
    if (reliable &&
        connection->backlog + server->message.size + KITH_MAX_SEAL_OVERHEAD > KITH_MAX_BACKLOG) {
        kith_drop(connection, KITH_PARTING_TIMEOUT, "the client fell too far behind");
        return;
    }
    ENetPacket *packet = kith_seal_packet(&connection->cipher, channel, &server->message);
    if (packet && reliable) {
        connection->backlog += packet->dataLength;
        packet->userData = &connection->backlog;
        packet->freeCallback = forget_packet;
    }
    if (!kith_send_packet(connection->peer, channel, packet))
        kith_drop(connection, KITH_PARTING_FAILURE, NULL);
}

// For a connection that has been dropped: tells it why, and tells the game.
void kith_finish_connection(kith_server *server, kith_connection *connection)
{
    kith_connection_state stage = connection->stage;
    if (stage == KITH_CONNECTION_FREE || stage == KITH_CONNECTION_CLOSING) return;
    connection->stage = KITH_CONNECTION_CLOSING;
    connection->heard_at = server->now;
    if (stage >= KITH_CONNECTION_ANSWERED) {
        kith_buffer_clear(&server->message);
        kith_write_varint(&server->message, KITH_MESSAGE_PART);
        kith_write_varint(&server->message, connection->parting);
        kith_write_string(&server->message, connection->reason);
        kith_send_message(server, connection, KITH_RELIABLE);
    }
    sodium_memzero(&connection->cipher, sizeof connection->cipher);
    if (connection->peer->state == ENET_PEER_STATE_CONNECTED)
        enet_peer_disconnect_later(connection->peer, connection->parting);
    if (stage != KITH_CONNECTION_PLAYING) return;
    server->player_count--;
    kith_clear_view(server, connection);
    if (server->def.on_leave)
        server->def.on_leave(server->def.user, &connection->info, connection->parting);
}

static bool same_key(kith_key a, kith_key b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

static void admit(kith_server *server, kith_connection *connection, const char *greeting)
{
    const kith_server_def *def = &server->def;
    kith_player_info *info = &connection->info;
    info->player = ++server->joins << KITH_PEER_BITS | connection->peer->incomingPeerID;
    for (int i = 0; i < def->administrator_count; i++)
        info->administrator |= same_key(info->key, def->administrators[i]);
    connection->stage = KITH_CONNECTION_PLAYING;
    connection->request_allowance = 2.0 * def->requests_per_second;
    connection->packet_allowance = kith_step_rate(server->sim);
    server->player_count++;

    const char *refusal = def->on_join ? def->on_join(def->user, info, greeting) : NULL;
    if (refusal) {
        connection->stage = KITH_CONNECTION_ANSWERED;
        server->player_count--;
        kith_drop(connection, KITH_PARTING_REFUSED, refusal);
        return;
    }
    kith_buffer_clear(&server->message);
    kith_write_varint(&server->message, KITH_MESSAGE_WELCOME);
    kith_write_varint(&server->message, (uint64_t)kith_step_rate(server->sim));
    kith_write_varint(&server->message, info->administrator);
    kith_write_varint(&server->message, (uint64_t)def->max_request_bytes);
    kith_send_message(server, connection, KITH_RELIABLE);
}

static void take_join(kith_server *server, kith_connection *connection, kith_reader *in)
{
    char greeting[KITH_NET_TEXT_SIZE];
    uint64_t fingerprint = kith_read_fixed(in, 8);
    kith_read_string(in, greeting, sizeof greeting);
    if (!kith_reader_done(in)) return;
    if (fingerprint != server->plan.fingerprint) {
        kith_drop(connection, KITH_PARTING_MISMATCH, NULL);
        return;
    }
    // The earlier stay ends first, so that the game saves a character before it loads it again.
    for (int i = 0; i < server->connection_count; i++) {
        kith_connection *other = &server->connections[i];
        if (other->stage != KITH_CONNECTION_PLAYING ||
            !same_key(other->info.key, connection->info.key))
            continue;
        kith_drop(other, KITH_PARTING_REPLACED, NULL);
        kith_finish_connection(server, other);
    }
    if (server->player_count < server->def.max_players)
        admit(server, connection, greeting);
    else
        kith_drop(connection, KITH_PARTING_FULL, NULL);
}

static void take_request(kith_server *server, kith_connection *connection, kith_reader *in)
{
    const kith_protocol *protocol = &server->plan.protocol;
    int index = kith_read_below(in, protocol->request_count);
    if (in->end - in->at > server->def.max_request_bytes) {
        kith_drop(connection, KITH_PARTING_VIOLATION, "a request was too big");
        in->failed = true;
    } else if (--connection->request_allowance < 0) {
        kith_drop(connection, KITH_PARTING_VIOLATION, "requests were too frequent");
        in->failed = true;
    }
    if (in->failed) return;
    const void *data = kith_take_wire_record(server, connection, protocol->requests[index], in);
    if (data && server->def.on_request)
        server->def.on_request(server->def.user, &connection->info, protocol->requests[index],
                               data);
}

void kith_receive_from_client(kith_server *server, kith_connection *connection,
                              kith_channel channel, kith_reader *in)
{
    bool playing = connection->stage == KITH_CONNECTION_PLAYING;
    uint64_t kind = channel == KITH_RELIABLE ? kith_read_varint(in) : 0;
    if (channel == KITH_UNRELIABLE && playing)
        kith_take_inputs(server, connection, in);
    else if (kind == KITH_MESSAGE_JOIN && !playing)
        take_join(server, connection, in);
    else if (kind == KITH_MESSAGE_REQUEST && playing)
        take_request(server, connection, in);
    else if (kind == KITH_MESSAGE_QUIT)
        kith_drop(connection, KITH_PARTING_QUIT, NULL);
    else
        in->failed = true;
    if (kith_reader_done(in)) return;
    server->traffic.packets_refused++;
    kith_drop(connection, KITH_PARTING_VIOLATION, "a message was malformed");
}

static void take_packet(kith_server *server, kith_connection *connection, kith_channel channel,
                        ENetPacket *packet)
{
    size_t size = packet->dataLength;
    if (connection->stage == KITH_CONNECTION_FREE || connection->parting != KITH_PARTING_NONE)
        return;
    if (connection->stage == KITH_CONNECTION_CONNECTED && channel == KITH_RELIABLE &&
        size == KITH_HELLO_SIZE) {
        memcpy(connection->hello, packet->data, size);
        connection->stage = KITH_CONNECTION_GREETED;
        return;
    }
    bool allowed = connection->stage >= KITH_CONNECTION_ANSWERED &&
                   (channel == KITH_RELIABLE || connection->packet_allowance >= 1);
    const uint8_t *message =
        allowed ? kith_unseal(&connection->cipher, channel, packet->data, &size) : NULL;
    if (!message) {
        server->traffic.packets_refused++;
        // Nothing that follows a gap in the reliable stream can be trusted.
        if (channel == KITH_RELIABLE) kith_drop(connection, KITH_PARTING_VIOLATION, NULL);
        return;
    }
    if (channel == KITH_UNRELIABLE) connection->packet_allowance--;
    connection->heard_at = server->now;
    kith_reader in = kith_make_reader(message, size);
    kith_receive_from_client(server, connection, channel, &in);
}

void kith_take_arrivals(kith_server *server)
{
    int rounds = 0;
    for (ENetEvent event; kith_next_arrival(server->host, &rounds, &event);) {
        kith_connection *connection = &server->connections[event.peer->incomingPeerID];
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            take_packet(server, connection, event.channelID ? KITH_UNRELIABLE : KITH_RELIABLE,
                        event.packet);
            enet_packet_destroy(event.packet);
        } else if (event.type == ENET_EVENT_TYPE_CONNECT) {
            *connection = (kith_connection){
                .stage = KITH_CONNECTION_CONNECTED, .peer = event.peer, .heard_at = server->now};
            kith_tune_peer(event.peer, server->def.timeout);
            if (event.data != KITH_WIRE_VERSION || event.peer->channelCount != KITH_CHANNELS)
                kith_drop(connection, KITH_PARTING_MISMATCH, NULL);
        } else {
            kith_drop(connection, event.data ? KITH_PARTING_QUIT : KITH_PARTING_TIMEOUT, NULL);
            kith_finish_connection(server, connection);
            connection->stage = KITH_CONNECTION_FREE;
        }
    }
}

static void answer(kith_server *server, kith_connection *connection)
{
    uint8_t bytes[KITH_ANSWER_SIZE];
    if (!kith_answer_hello(&server->def.keys, connection->hello, &connection->info.key,
                           &connection->cipher, bytes))
        kith_drop(connection, KITH_PARTING_WRONG_KEY, NULL);
    else if (!kith_send_packet(connection->peer, KITH_RELIABLE,
                               enet_packet_create(bytes, sizeof bytes, ENET_PACKET_FLAG_RELIABLE)))
        kith_drop(connection, KITH_PARTING_FAILURE, NULL);
    else
        connection->stage = KITH_CONNECTION_ANSWERED;
}

void kith_update_connections(kith_server *server)
{
    int handshakes = 0;
    // Starting after the last one that was answered gives every hello its turn.
    for (int i = 0, first = server->next_handshake; i < server->connection_count; i++) {
        int index = (first + i) % server->connection_count;
        kith_connection *connection = &server->connections[index];
        if (connection->stage == KITH_CONNECTION_FREE) continue;
        double silence = server->now - connection->heard_at;
        if (connection->stage == KITH_CONNECTION_CLOSING) {
            if (silence < CLOSING_SECONDS && connection->parting != KITH_PARTING_QUIT) continue;
            enet_peer_disconnect_now(connection->peer, connection->parting);
            connection->stage = KITH_CONNECTION_FREE;
            continue;
        }
        if (silence > server->def.timeout) kith_drop(connection, KITH_PARTING_TIMEOUT, NULL);
        if (connection->stage == KITH_CONNECTION_GREETED &&
            connection->parting == KITH_PARTING_NONE && handshakes++ < HANDSHAKES_AT_ONCE) {
            answer(server, connection);
            server->next_handshake = index + 1;
        }
        if (connection->parting != KITH_PARTING_NONE) kith_finish_connection(server, connection);
    }
}
