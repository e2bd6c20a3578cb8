// Making a client, and what a game calls on it.
#include "net/replication/client/client.h"

#include "core/base/text.h"

#include <math.h>
#include <sodium.h>

kith_client_def kith_default_client_def(void)
{
    return (kith_client_def){
        .abi = KITH_ABI,
        .address = "127.0.0.1",
        .interpolation_delay = 0.1,
        .snap_distance = 8,
        .timeout = 10,
    };
}

static const char *flaw_of(const kith_client_def *def)
{
    if (!kith_key_pair_matches(&def->keys)) return "keys must be a key pair";
    if (def->port == 0) return "port must be the server's";
    if (def->greeting &&
        (strlen(def->greeting) >= KITH_NET_TEXT_SIZE || !kith_utf8_valid(def->greeting)))
        return "greeting must be at most 255 bytes of UTF-8";
    if (!(def->interpolation_delay >= 0) || !isfinite(def->interpolation_delay))
        return "interpolation_delay must be finite and at least 0";
    if (!(def->snap_distance > 0)) return "snap_distance must be above 0";
    return def->timeout > 0 ? NULL : "timeout must be above 0";
}

static kith_status start(kith_client *client, const kith_client_def *def)
{
    kith_report *report = kith_sim_report(client->sim);
    KITH_TRY(kith_start_cryptography(report));
    const char *flaw = flaw_of(def);
    if (!flaw && !kith_make_hello(&def->keys, def->server_key, &client->ephemeral, client->hello))
        flaw = "server_key must be the server's public key";
    if (flaw) return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "kith_client_def: %s", flaw);
    KITH_TRY(kith_make_plan(client->sim, &def->protocol, &client->plan));

    client->def = *def;
    kith_clip_text(client->greeting, sizeof client->greeting, def->greeting);
    client->decoded = kith_arena_create(client->allocator);
    client->outgoing = kith_arena_create(client->allocator);
    for (int i = 0; i < 2; i++)
        client->integers[i] = KITH_NEW(client->plan.arena, int64_t, client->plan.most_words);
    if (!client->decoded || !client->outgoing || !client->integers[0] || !client->integers[1])
        return KITH_OUT_OF_MEMORY(report);

    ENetAddress address;
    KITH_TRY(kith_find_address(def->address, def->port, &address, report));
    KITH_TRY(kith_open_host(NULL, 1, KITH_MAX_BACKLOG, &client->host, report));
    client->peer = enet_host_connect(client->host, &address, KITH_CHANNELS, KITH_WIRE_VERSION);
    return client->peer ? KITH_OK : KITH_OUT_OF_MEMORY(report);
}

kith_client *kith_client_create(kith_sim *replica, const kith_client_def *def)
{
    if (KITH_CHECK_DEF(kith_sim_report(replica), def, client) != KITH_OK) return NULL;
    kith_client *client = kith_allocate_zeroed(kith_sim_allocator(replica), sizeof *client);
    if (!client) {
        (void)KITH_OUT_OF_MEMORY(kith_sim_report(replica));
        return NULL;
    }
    client->sim = replica;
    client->allocator = client->message.allocator = kith_sim_allocator(replica);
    if (start(client, def) == KITH_OK) return client;
    kith_client_destroy(client);
    return NULL;
}

static kith_status begin(kith_client *client, const char *call)
{
    if (client->busy)
        return KITH_MISUSE(client->sim, "%s in one of the client's own callbacks", call);
    KITH_TRY(kith_check_between_steps(client->sim, call));
    client->busy = true;
    return KITH_OK;
}

// ENet discards what the server has yet to read when a disconnection reaches it, so a client that
// has joined says that it quits in the same stream as its last requests.
static void quit(kith_client *client)
{
    if (client->welcomed && client->parting == KITH_PARTING_NONE) {
        kith_buffer_clear(&client->message);
        kith_write_varint(&client->message, KITH_MESSAGE_QUIT);
        kith_send_to_server(client, KITH_RELIABLE);
    } else {
        kith_disconnect_client(client, KITH_PARTING_QUIT, NULL);
    }
    kith_empty_link(client);
    enet_host_flush(client->host);
}

void kith_client_destroy(kith_client *client)
{
    if (!client || (client->peer && begin(client, "kith_client_destroy") != KITH_OK)) return;
    const kith_allocator *allocator = client->allocator;
    if (client->peer) quit(client);
    if (client->host) enet_host_destroy(client->host);
    for (int i = 0; i < client->copies.count; i++)
        if (client->copies.items[i]) kith_remove_replica(client, i);
    kith_free(allocator, client->copies.items);
    kith_free(allocator, client->number_by_slot.items);
    kith_free(allocator, client->entering.items);
    kith_free(allocator, client->link.passages.items);
    kith_buffer_free(&client->message);
    kith_arena_destroy(client->decoded);
    kith_arena_destroy(client->outgoing);
    kith_free_plan(&client->plan);
    sodium_memzero(client, sizeof *client);
    kith_free(allocator, client);
}

static bool joined(const kith_client *client)
{
    return client->welcomed && client->parting == KITH_PARTING_NONE;
}

kith_status kith_client_update(kith_client *client, double now)
{
    if (!isfinite(now)) return KITH_MISUSE(client->sim, "kith_client_update: now is not finite");
    KITH_TRY(begin(client, "kith_client_update"));
    if (!client->started) client->heard_at = now;
    client->started = true;
    client->now = now;
    kith_compact_replica(client->sim);
    if (client->parting == KITH_PARTING_NONE) kith_take_packets(client);
    if (now - client->heard_at > client->def.timeout)
        kith_disconnect_client(client, KITH_PARTING_TIMEOUT, NULL);
    if (joined(client)) {
        kith_show_replicas(client);
        kith_reconcile(client);
        // Input carries the acknowledgements, where there is any.
        if (client->unacknowledged > 1) kith_send_inputs(client);
    }
    kith_flush_host(client->host, &client->traffic);
    client->busy = false;
    return KITH_OK;
}

kith_status kith_client_input(kith_client *client, const void *input)
{
    if (!client->plan.protocol.input)
        return KITH_MISUSE(client->sim, "kith_client_input: the protocol has no input type");
    KITH_TRY(begin(client, "kith_client_input"));
    kith_status status = joined(client) ? kith_predict(client, input) : KITH_OK;
    kith_flush_host(client->host, &client->traffic);
    client->busy = false;
    return status;
}

kith_status kith_client_request(kith_client *client, const kith_type *type, const void *data)
{
    kith_report *report = kith_sim_report(client->sim);
    const kith_protocol *protocol = &client->plan.protocol;
    int index = kith_type_index(protocol->requests, protocol->request_count, type);
    if (index < 0)
        return KITH_FAIL(report, KITH_ERROR_UNKNOWN, NULL,
                         "%s is not one of the protocol's requests",
                         type && type->name ? type->name : "the type");
    if (!joined(client))
        return KITH_FAIL(report, KITH_ERROR_IO, NULL, "cannot send %s: the client has not joined",
                         type->name);
    kith_arena_reset(client->outgoing);
    KITH_TRY(kith_check_record(client->sim, client->outgoing, type, &data));
    kith_encoder encoder = kith_client_encoder(client);
    kith_write_varint(encoder.out, KITH_MESSAGE_REQUEST);
    kith_write_varint(encoder.out, (uint64_t)index);
    size_t heading = encoder.out->size;
    kith_put_wire_cell(&encoder, type, 0, data);
    if (encoder.out->failed) return KITH_OUT_OF_MEMORY(report);
    if (encoder.out->size - heading > (size_t)client->max_request_bytes)
        return KITH_FAIL(report, KITH_ERROR_LIMIT, NULL,
                         "%s takes %zu bytes, and the server's limit is %d", type->name,
                         encoder.out->size - heading, client->max_request_bytes);
    kith_send_to_server(client, KITH_RELIABLE);
    kith_flush_host(client->host, &client->traffic);
    return joined(client) ? KITH_OK : KITH_OUT_OF_MEMORY(report);
}

kith_client_info kith_client_info_of(const kith_client *client)
{
    return (kith_client_info){
        .joined = joined(client),
        .parting = client->parting,
        .reason = client->reason,
        .administrator = client->administrator,
        .steps_per_second = client->steps_per_second,
        .entity = client->own ? client->own->entity : KITH_NONE,
        .pending_inputs = kith_pending_inputs(client),
        .corrections = client->corrections,
        .traffic = client->traffic,
    };
}

kith_id kith_client_server_id(const kith_client *client, kith_entity entity)
{
    const kith_replica *copy = kith_replica_of(client, entity);
    return copy ? copy->server_id : (kith_id){""};
}

kith_entity kith_client_find(const kith_client *client, const char *server_id)
{
    for (int i = 0; server_id && i < client->copies.count; i++) {
        const kith_replica *copy = client->copies.items[i];
        if (copy && kith_streq(copy->server_id.text, server_id)) return copy->entity;
    }
    return KITH_NONE;
}
