// A player's connection: joining, requests and leaving.
#include "net/replication/server/server.h"

kith_connection *kith_find_player(const kith_server *server, kith_player player)
{
    int index = (int)(player % (1U << KITH_PEER_BITS));
    if (index >= server->connection_count) return NULL;
    kith_connection *connection = &server->connections[index];
    return connection->caller && connection->info.player == player ? connection : NULL;
}

void kith_disconnect_player(void *user, kith_caller *caller)
{
    kith_server *server = user;
    kith_connection *connection = &server->connections[caller->index];
    if (!connection->caller) return;
    connection->caller = NULL;
    server->player_count--;
    kith_clear_view(server, connection);
    if (server->def.on_leave)
        server->def.on_leave(server->def.user, &connection->info, caller->parting);
}

static void admit(kith_server *server, kith_caller *caller, const char *greeting)
{
    const kith_server_def *def = &server->def;
    kith_connection *connection = &server->connections[caller->index];
    *connection = (kith_connection){
        .caller = caller,
        .info = {.player = ++server->joins << KITH_PEER_BITS | (uint64_t)caller->index,
                 .key = caller->key},
        .request_allowance = 2.0 * def->requests_per_second,
    };
    kith_player_info *info = &connection->info;
    for (int i = 0; i < def->administrator_count; i++)
        info->administrator |= kith_same_key(info->key, def->administrators[i]);
    server->player_count++;

    const char *refusal = def->on_join ? def->on_join(def->user, info, greeting) : NULL;
    if (refusal) {
        connection->caller = NULL;
        server->player_count--;
        kith_drop(caller, KITH_PARTING_REFUSED, refusal);
        return;
    }
    connection->entity_id = kith_entity_id(server->sim, info->entity);
    caller->packet_allowance = kith_step_rate(server->sim);
    caller->packet_rate = 4 * caller->packet_allowance;
    kith_buffer *out = kith_begin_message(&server->listener.message, KITH_MESSAGE_WELCOME);
    kith_write_varint(out, (uint64_t)kith_step_rate(server->sim));
    kith_write_varint(out, info->administrator);
    kith_write_varint(out, (uint64_t)def->max_request_bytes);
    kith_listener_send(&server->listener, caller, KITH_RELIABLE);
}

static void take_join(kith_server *server, kith_caller *caller, kith_reader *in)
{
    char greeting[KITH_NET_TEXT_SIZE];
    uint64_t fingerprint = kith_read_fixed(in, 8);
    kith_read_string(in, greeting, sizeof greeting);
    if (!kith_reader_done(in)) return;
    if (fingerprint != server->plan.fingerprints[caller->version]) {
        kith_drop(caller, KITH_PARTING_MISMATCH, NULL);
        return;
    }
    // The earlier connection ends first, so that the game saves a character before it loads it
    // again.
    for (int i = 0; i < server->connection_count; i++) {
        kith_caller *other = server->connections[i].caller;
        if (!other || !kith_same_key(other->key, caller->key)) continue;
        kith_drop(other, KITH_PARTING_REPLACED, NULL);
        kith_finish_caller(&server->listener, other);
    }
    if (server->player_count < server->def.max_players)
        admit(server, caller, greeting);
    else
        kith_drop(caller, KITH_PARTING_FULL, NULL);
}

static void spend_request(kith_connection *connection, kith_reader *in)
{
    if (--connection->request_allowance >= 0) return;
    kith_drop(connection->caller, KITH_PARTING_VIOLATION, "requests were too frequent");
    in->failed = true;
}

static void take_request(kith_server *server, kith_connection *connection, kith_reader *in)
{
    const kith_protocol *protocol = &server->plan.protocol;
    int index = kith_read_below(in, protocol->request_count);
    if (in->end - in->at > server->def.max_request_bytes) {
        kith_drop(connection->caller, KITH_PARTING_VIOLATION, "a request was too big");
        in->failed = true;
    }
    spend_request(connection, in);
    if (in->failed) return;
    const void *data = kith_take_wire_record(server, connection, protocol->requests[index], in);
    if (data && server->def.on_request)
        server->def.on_request(server->def.user, &connection->info, protocol->requests[index],
                               data);
}

// Each shape can be answered only once, so this needs no rate limit.
static void take_known(kith_connection *connection, kith_reader *in)
{
    int number = kith_read_below(in, connection->shapes.count);
    in->failed = in->failed || connection->shapes.items[number] != KITH_SHAPE_OFFERED;
    if (!in->failed) connection->shapes.items[number] = KITH_SHAPE_KNOWN;
}

void kith_receive_from_client(void *user, kith_caller *caller, kith_channel channel, uint64_t kind,
                              kith_reader *in)
{
    kith_server *server = user;
    kith_connection *connection = &server->connections[caller->index];
    bool playing = connection->caller != NULL;
    if (channel == KITH_UNRELIABLE && playing) {
        kith_take_inputs(server, connection, in);
    } else if (kind == KITH_MESSAGE_JOIN && !playing) {
        take_join(server, caller, in);
    } else if (kind == KITH_MESSAGE_REQUEST && playing) {
        take_request(server, connection, in);
    } else if (kind == KITH_MESSAGE_KNOWN && playing) {
        take_known(connection, in);
    } else if (kind == KITH_MESSAGE_RESEND && playing) {
        spend_request(connection, in);
        connection->wants_all = true;
    } else {
        in->failed = true;
    }
}
