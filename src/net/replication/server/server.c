// Creating a server, its two calls in each tick, and its queries about players.
#include "net/replication/server/server.h"

#include <math.h>
#include <sodium.h>

enum {
    MAX_PLAYERS = 4000,
    SPARE_CONNECTIONS = 64, // for those that are joining or leaving, or must be told it is full
    LARGEST_INPUT_PACKET = 64 + KITH_INPUTS_IN_PACKET * (KITH_MAX_INPUT_BYTES + 1),
};

kith_server_def kith_default_server_def(void)
{
    return (kith_server_def){
        .abi = KITH_ABI,
        .address = "127.0.0.1",
        .max_players = 256,
        .max_per_address = 16,
        .position_field = "position",
        .view_radius = 60,
        .delta_bytes = 1000,
        .max_request_bytes = 4096,
        .requests_per_second = 30,
        .timeout = 10,
    };
}

static const char *def_problem(const kith_server_def *def)
{
    if (!kith_key_pair_matches(&def->keys)) return "keys must be a key pair";
    if (def->max_players < 1 || def->max_players > MAX_PLAYERS)
        return "max_players must be from 1 to 4000";
    if (def->max_per_address < 1) return "max_per_address must be at least 1";
    if (def->administrator_count < 0 || (def->administrator_count > 0 && !def->administrators))
        return "administrator_count does not fit administrators";
    if (!def->position_field) return "position_field must be a field's name";
    if (!(def->view_radius > 0) || !isfinite(def->view_radius))
        return "view_radius must be finite and above 0";
    if (!(def->view_margin >= 0) || !isfinite(def->view_margin))
        return "view_margin must be finite and at least 0";
    if (def->delta_bytes < 1) return "delta_bytes must be at least 1";
    if (def->max_request_bytes < 1 || def->max_request_bytes > KITH_MAX_EVENT_BYTES)
        return "max_request_bytes must be from 1 to 4194304";
    if (def->requests_per_second < 1) return "requests_per_second must be at least 1";
    return def->timeout > 0 ? NULL : "timeout must be above 0";
}

static kith_status start(kith_server *server, const kith_server_def *def)
{
    kith_report *report = kith_sim_report(server->sim);
    KITH_TRY(kith_start_cryptography(report));
    const char *flaw = def_problem(def);
    if (flaw) return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "kith_server_def: %s", flaw);
    KITH_TRY(kith_make_plan(server->sim, &def->protocol, &server->plan));

    kith_arena *arena = server->plan.arena;
    int peers = def->max_players + SPARE_CONNECTIONS;
    server->def = *def;
    server->def.position_field = kith_arena_string(arena, def->position_field);
    server->def.administrators = kith_arena_copy(
        arena, def->administrators, sizeof(kith_key) * (size_t)def->administrator_count);
    server->connections =
        kith_allocate_zeroed(server->allocator, sizeof(kith_connection) * (size_t)peers);
    server->event_arena = kith_arena_create(server->allocator);
    server->decoded = kith_arena_create(server->allocator);
    if (!server->def.position_field || !server->def.administrators || !server->connections ||
        !server->event_arena || !server->decoded)
        return KITH_OUT_OF_MEMORY(report);

    server->connection_count = peers;
    server->timeline = kith_timeline(server->sim);
    const kith_listener_def listening = {
        .allocator = server->allocator,
        .keys = def->keys,
        .version = KITH_WIRE_VERSION,
        .oldest_version = KITH_OLDEST_WIRE_VERSION,
        .callers = peers,
        .callers_per_address = def->max_per_address,
        .largest_packet = (size_t)def->max_request_bytes + LARGEST_INPUT_PACKET,
        .timeout = def->timeout,
        .on_message = kith_receive_from_client,
        .on_close = kith_disconnect_player,
        .user = server,
    };
    return kith_listen(&server->listener, &listening, def->address, def->port, report);
}

kith_server *kith_server_create(kith_sim *sim, const kith_server_def *def)
{
    if (KITH_CHECK_DEF(kith_sim_report(sim), def, server) != KITH_OK) return NULL;
    kith_server *server = kith_allocate_zeroed(kith_sim_allocator(sim), sizeof *server);
    if (!server) {
        (void)KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        return NULL;
    }
    server->sim = sim;
    server->allocator = server->spare.allocator = kith_sim_allocator(sim);
    if (start(server, def) == KITH_OK) return server;
    kith_server_destroy(server);
    return NULL;
}

static kith_status begin(kith_server *server, const char *call)
{
    if (server->busy)
        return KITH_MISUSE(server->sim, "%s in one of the server's own callbacks", call);
    KITH_TRY(kith_check_between_steps(server->sim, call));
    server->busy = true;
    kith_follow_timeline(server);
    return KITH_OK;
}

void kith_server_destroy(kith_server *server)
{
    if (!server || (server->listener.host && begin(server, "kith_server_destroy") != KITH_OK))
        return;
    const kith_allocator *allocator = server->allocator;
    kith_close_listener(&server->listener);
    kith_free_interest(server);
    kith_free(allocator, server->connections);
    kith_free(allocator, server->tracked.items);
    kith_free(allocator, server->outgoing_events.items);
    kith_free(allocator, server->next_view.items);
    kith_free(allocator, server->due.items);
    kith_free(allocator, server->integers.items);
    kith_buffer_free(&server->spare);
    kith_arena_destroy(server->event_arena);
    kith_arena_destroy(server->decoded);
    kith_free_plan(&server->plan);
    sodium_memzero(&server->def.keys, sizeof server->def.keys);
    kith_free(allocator, server);
}

int kith_server_port(const kith_server *server)
{
    return server->listener.host->address.port;
}

kith_status kith_server_receive(kith_server *server, double now)
{
    if (!isfinite(now)) return KITH_MISUSE(server->sim, "kith_server_receive: now is not finite");
    KITH_TRY(begin(server, "kith_server_receive"));
    double seconds = fmax(now - server->listener.now, 0);
    for (int i = 0; i < server->connection_count; i++)
        if (kith_is_served(&server->connections[i]))
            kith_refill(&server->connections[i].request_allowance, server->def.requests_per_second,
                        seconds);
    kith_poll_listener(&server->listener, now);
    for (int i = 0; i < server->connection_count; i++)
        if (kith_is_served(&server->connections[i]))
            kith_run_moves(server, &server->connections[i]);
    kith_update_callers(&server->listener);
    server->busy = false;
    return KITH_OK;
}

static bool serve(kith_server *server, kith_connection *connection)
{
    for (int i = 0; i < connection->view.count; i++)
        kith_prefetch_tracked(connection->view.items[i].tracked);
    kith_owe_move(server, connection);
    if (!kith_gather_candidates(server, connection) || !kith_write_batch(server, connection))
        return false;
    if (server->listener.message.size > 0)
        kith_listener_send(&server->listener, connection->caller, KITH_RELIABLE);
    if (!kith_is_served(connection)) return true;
    if (!kith_write_snapshot(server, connection)) return false;
    kith_listener_send(&server->listener, connection->caller, KITH_UNRELIABLE);
    return true;
}

kith_status kith_server_send(kith_server *server)
{
    KITH_TRY(begin(server, "kith_server_send"));
    server->tick++;
    server->stepped = server->step != kith_step_count(server->sim);
    server->step = kith_step_count(server->sim);
    bool ready = server->player_count == 0 ||
                 (kith_locate_entities(server) && kith_read_all_tracked(server));
    bool failed = false;
    for (int i = 0; i < server->connection_count; i++) {
        kith_connection *connection = &server->connections[i];
        if (!kith_is_served(connection) || (ready && serve(server, connection))) continue;
        kith_drop(connection->caller, KITH_PARTING_FAILURE, NULL);
        failed = true;
    }
    server->outgoing_events.count = 0;
    kith_arena_reset(server->event_arena);
    kith_flush_listener(&server->listener);
    server->busy = false;
    return failed ? KITH_OUT_OF_MEMORY(kith_sim_report(server->sim)) : KITH_OK;
}

int kith_server_player_count(const kith_server *server)
{
    return server->player_count;
}

kith_player kith_server_next_player(const kith_server *server, kith_player previous)
{
    int first = previous ? (int)(previous % (1U << KITH_PEER_BITS)) + 1 : 0;
    for (int i = first; i < server->connection_count; i++)
        if (server->connections[i].caller) return server->connections[i].info.player;
    return 0;
}

const kith_player_info *kith_server_player(const kith_server *server, kith_player player)
{
    const kith_connection *connection = kith_find_player(server, player);
    return connection ? &connection->info : NULL;
}

kith_player kith_server_owner(const kith_server *server, kith_entity entity)
{
    for (int i = 0; entity != KITH_NONE && i < server->connection_count; i++) {
        const kith_connection *connection = &server->connections[i];
        if (connection->caller && connection->info.entity == entity) return connection->info.player;
    }
    return 0;
}

kith_status kith_server_set_entity(kith_server *server, kith_player player, kith_entity entity)
{
    kith_connection *connection = kith_find_player(server, player);
    if (!connection)
        return KITH_FAIL(kith_sim_report(server->sim), KITH_ERROR_UNKNOWN, NULL,
                         "kith_server_set_entity: the player has left");
    connection->info.entity = entity;
    connection->entity_id = kith_entity_id(server->sim, entity);
    return KITH_OK;
}

void kith_server_kick(kith_server *server, kith_player player, const char *reason)
{
    kith_connection *connection = kith_find_player(server, player);
    if (connection) kith_drop(connection->caller, KITH_PARTING_KICKED, reason);
}

kith_traffic kith_server_traffic(const kith_server *server)
{
    return server->listener.traffic;
}
