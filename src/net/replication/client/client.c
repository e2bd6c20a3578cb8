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

static const char *def_problem(const kith_client_def *def)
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
    const char *flaw = def_problem(def);
    if (flaw) return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "kith_client_def: %s", flaw);
    KITH_TRY(kith_make_plan(client->sim, &def->protocol, &client->plan));

    client->def = *def;
    kith_clip_text(client->greeting, sizeof client->greeting, def->greeting);
    client->decoded = kith_arena_create(client->allocator);
    client->outgoing = kith_arena_create(client->allocator);
    if (!client->decoded || !client->outgoing) return KITH_OUT_OF_MEMORY(report);

    const kith_dialer_def dialing = {
        .allocator = client->allocator,
        .keys = def->keys,
        .listener_key = def->server_key,
        .key_name = "kith_client_def: server_key",
        .version = KITH_WIRE_VERSION,
        .oldest_version = KITH_OLDEST_WIRE_VERSION,
        .timeout = def->timeout,
        .on_answer = kith_ask_to_join,
        .on_message = kith_receive_from_server,
        .user = client,
    };
    return kith_dial(&client->line, &dialing, def->address, def->port, report);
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
    client->allocator = kith_sim_allocator(replica);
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

void kith_client_destroy(kith_client *client)
{
    if (!client || (client->line.peer && begin(client, "kith_client_destroy") != KITH_OK)) return;
    const kith_allocator *allocator = client->allocator;
    kith_close_dialer(&client->line);
    for (int i = 0; i < client->copies.count; i++)
        if (client->copies.items[i]) kith_remove_replica(client, i);
    kith_free(allocator, client->copies.items);
    kith_free(allocator, client->number_by_slot.items);
    kith_free(allocator, client->entering.items);
    kith_free(allocator, client->offers.items);
    kith_free(allocator, (void *)client->renewed.items);
    kith_free(allocator, client->adoptions.items);
    kith_arena_destroy(client->decoded);
    kith_arena_destroy(client->outgoing);
    kith_free_plan(&client->plan);
    sodium_memzero(client, sizeof *client);
    kith_free(allocator, client);
}

static bool joined(const kith_client *client)
{
    return client->welcomed && client->line.parting == KITH_PARTING_NONE;
}

static int64_t server_step(const kith_client *client)
{
    int64_t tick = client->snapshot > client->batch ? client->snapshot : client->batch;
    return tick + client->step_offset > 0 ? tick + client->step_offset : 0;
}

// A level change or a load in the replica despawns the copies, though they are still in view.
static void ask_for_lost_copies(kith_client *client)
{
    bool lost = false;
    for (int i = 0; i < client->copies.count; i++)
        lost |=
            client->copies.items[i] && !kith_alive(client->sim, client->copies.items[i]->entity);
    if (lost && client->line.def.version == 1) {
        kith_hang_up(
            &client->line, KITH_PARTING_FAILURE,
            "the replica lost its copies, and a server of release 0.1 cannot send them again");
    } else if (lost) {
        kith_begin_message(&client->line.message, KITH_MESSAGE_RESEND);
        kith_dialer_send(&client->line, KITH_RELIABLE);
    }
}

static void warn_of_lacking_nodes(kith_client *client)
{
    if (!client->lacks_nodes || client->line.now < client->lacked_nodes_at + KITH_GRACE_SECONDS)
        return;
    client->lacks_nodes = false;
    for (int i = 0; i < client->copies.count; i++) {
        const kith_replica *copy = client->copies.items[i];
        if (copy && copy->lacks_node && kith_alive(client->sim, copy->entity) &&
            kith_first_warning(client->sim, kith_hash_text("node", copy->form->shape->fingerprint)))
            kith_warn(kith_sim_report(client->sim), KITH_ERROR_UNKNOWN, NULL,
                      "%s %s has adopted a node of the server's level, %s, which the replica "
                      "lacks, so it is shown at its local position",
                      copy->form->entry->key, copy->server_id.text, client->level);
    }
}

static void follow_level(kith_client *client)
{
    if (client->level_is_new && client->def.on_level)
        client->def.on_level(client->def.user, client->level);
    client->level_is_new = false;
    const char *level = kith_level_file(client->sim);
    if (level != client->own_level || kith_timeline(client->sim) != client->timeline)
        ask_for_lost_copies(client);
    warn_of_lacking_nodes(client);
    client->own_level = level;
    client->timeline = kith_timeline(client->sim);
}

kith_status kith_client_set_link(kith_client *client, kith_link link)
{
    return kith_set_link(&client->line, link, kith_sim_report(client->sim));
}

kith_status kith_client_update(kith_client *client, double now)
{
    if (!isfinite(now)) return KITH_MISUSE(client->sim, "kith_client_update: now is not finite");
    KITH_TRY(begin(client, "kith_client_update"));
    kith_compact_replica(client->sim);
    kith_poll_dialer(&client->line, now);
    if (joined(client)) {
        follow_level(client);
        kith_review_offers(client);
        kith_set_replica_step(client->sim, server_step(client));
        kith_show_replicas(client);
        kith_play_replicas(client);
        kith_reconcile(client);
        // Acknowledgements travel with input. If there has been none, send them alone.
        if (client->unacknowledged > 1) kith_send_inputs(client);
    }
    kith_flush_dialer(&client->line);
    client->busy = false;
    return KITH_OK;
}

kith_status kith_client_input(kith_client *client, const void *input)
{
    if (!client->plan.protocol.input)
        return KITH_MISUSE(client->sim, "kith_client_input: the protocol has no input type");
    KITH_TRY(begin(client, "kith_client_input"));
    kith_status status = joined(client) ? kith_predict(client, input) : KITH_OK;
    kith_flush_dialer(&client->line);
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
    kith_dialer_send(&client->line, KITH_RELIABLE);
    kith_flush_dialer(&client->line);
    return joined(client) ? KITH_OK : KITH_OUT_OF_MEMORY(report);
}

kith_client_info kith_client_info_of(const kith_client *client)
{
    return (kith_client_info){
        .joined = joined(client),
        .parting = client->line.parting,
        .reason = client->line.reason,
        .administrator = client->administrator,
        .steps_per_second = client->steps_per_second,
        .entity = client->own ? client->own->entity : KITH_NONE,
        .pending_inputs = kith_pending_inputs(client),
        .corrections = client->corrections,
        .traffic = client->line.traffic,
        .step = server_step(client),
        .shown_step = fmax(client->shown + (double)client->step_offset, 0),
        .level = client->level,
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
