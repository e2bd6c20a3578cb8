// Making a relay, and what it does in each update.
#include "net/peers/relay/relay.h"

#include "core/base/text.h"

#include <math.h>
#include <sodium.h>
#include <stdio.h>

enum {
    MAX_SPECTATORS = 256,
    SPARE_CALLERS = 32, // for those that are joining or leaving, or must be told that it is full
    // A peer that catches up sends a batch of hashes in each tick, and a state goes in one burst.
    MESSAGES_IN_A_STEP = 4,
};

kith_relay_def kith_default_relay_def(void)
{
    return (kith_relay_def){.abi = KITH_ABI,
                            .address = "127.0.0.1",
                            .players = 2,
                            .max_spectators = 16,
                            .patience = 1,
                            .timeout = 10};
}

static const char *def_problem(const kith_relay_def *def)
{
    const char *name = def->public_address ? def->public_address : def->address;
    if (def->players < 1 || def->players > KITH_MAX_PLAYERS) return "players must be from 1 to 16";
    if (def->start_with < 0 || def->start_with > def->players)
        return "start_with must be from 0 to players";
    if (def->max_spectators < 0 || def->max_spectators > MAX_SPECTATORS)
        return "max_spectators must be from 0 to 256";
    if (name && (!*name || strlen(name) >= KITH_HOST_NAME_SIZE || strpbrk(name, ": \t\r\n")))
        return "an address must be a host's name or an IPv4 address, with no port";
    return def->patience > 0 && def->timeout > 0 ? NULL : "patience and timeout must be above 0";
}

static void receive(void *user, kith_caller *caller, kith_channel channel, uint64_t kind,
                    kith_reader *in)
{
    kith_relay *relay = user;
    kith_peer *peer = &relay->peers[caller->index];
    bool joined = peer->stage != KITH_STAGE_NONE;
    if (!joined && kind == KITH_PEER_JOIN) {
        kith_take_join(relay, caller, in);
    } else if (joined && channel == KITH_UNRELIABLE) {
        kith_take_peer_packet(relay, peer, in);
    } else if (joined && kind == KITH_PEER_UPLOAD) {
        kith_take_upload(relay, peer, in);
    } else if (joined && kind == KITH_PEER_HASHES && --peer->message_allowance >= 0) {
        kith_take_hashes(relay, peer, in);
    } else {
        in->failed = true;
    }
}

static kith_status start(kith_relay *relay, const kith_relay_def *def, kith_report *report)
{
    kith_listener_def listening = {
        .allocator = relay->allocator,
        .version = KITH_PEER_WIRE_VERSION,
        .oldest_version = KITH_PEER_WIRE_VERSION,
        .callers = def->players + def->max_spectators + SPARE_CALLERS,
        .callers_per_address = def->players + def->max_spectators + SPARE_CALLERS / 8,
        .largest_packet = KITH_STATE_CHUNK + 64,
        .timeout = def->timeout,
        .on_message = receive,
        .on_close = kith_forget_peer,
        .user = relay,
    };
    relay->def = *def;
    relay->asked_at = -INFINITY;
    relay->peers =
        kith_allocate_zeroed(relay->allocator, sizeof(kith_peer) * (size_t)listening.callers);
    if (!relay->peers) return KITH_OUT_OF_MEMORY(report);
    relay->peer_count = listening.callers;
    for (int i = 0; i < def->players; i++)
        if (!(relay->seats[i].log = kith_allocate_zeroed(relay->allocator, sizeof(kith_input_log))))
            return KITH_OUT_OF_MEMORY(report);
    KITH_TRY(kith_make_key_pair(&listening.keys, report));
    KITH_TRY(kith_listen(&relay->listener, &listening, def->address, def->port, report));

    kith_invitation *invitation = &relay->invitation;
    const char *name = def->public_address ? def->public_address : def->address;
    invitation->key = listening.keys.public_key;
    invitation->port = relay->listener.host->address.port;
    randombytes_buf(invitation->secret, sizeof invitation->secret);
    (void)snprintf(invitation->host, sizeof invitation->host, "%s", name ? name : "127.0.0.1");
    kith_format_invitation(invitation, relay->invitation_text);
    return KITH_OK;
}

kith_relay *kith_relay_create(const kith_relay_def *def, kith_report *report)
{
    if (KITH_CHECK_DEF(report, def, relay) != KITH_OK) return NULL;
    const char *flaw = def_problem(def);
    if (flaw) {
        kith_report_error(report, KITH_ERROR_VALUE, NULL, "kith_relay_def: %s", flaw);
        return NULL;
    }
    kith_relay *relay = kith_allocate_zeroed(&def->allocator, sizeof *relay);
    if (!relay) {
        (void)KITH_OUT_OF_MEMORY(report);
        return NULL;
    }
    relay->own_allocator = def->allocator;
    relay->allocator = &relay->own_allocator;
    if (start(relay, def, report) == KITH_OK) return relay;
    kith_relay_destroy(relay);
    return NULL;
}

void kith_relay_destroy(kith_relay *relay)
{
    if (!relay) return;
    kith_close_listener(&relay->listener);
    for (int i = 0; i < KITH_MAX_PLAYERS; i++) kith_free(relay->allocator, relay->seats[i].log);
    for (int i = 0; i < 2; i++) kith_buffer_free(&relay->dispute.parties[i].state);
    kith_free(relay->allocator, relay->peers);
    kith_allocator allocator = relay->own_allocator;
    kith_free(relay->allocator ? &allocator : NULL, relay);
}

void kith_set_relay_owner(kith_relay *relay, kith_key owner, const kith_peer_identity *identity,
                          bool plays)
{
    relay->owner = owner;
    relay->identity = *identity;
    relay->has_owner = relay->has_identity = true;
    relay->keeps_seat = plays;
}

const char *kith_relay_invitation(const kith_relay *relay)
{
    return relay->invitation_text;
}

kith_buffer *kith_relay_message(kith_relay *relay, kith_peer_message kind)
{
    return kith_begin_message(&relay->listener.message, (int)kind);
}

void kith_relay_send(kith_relay *relay, const kith_peer *peer)
{
    kith_listener_send(&relay->listener, peer->caller, KITH_RELIABLE);
}

void kith_relay_update(kith_relay *relay, double now)
{
    if (!isfinite(now)) return;
    double seconds = fmax(now - relay->listener.now, 0);
    for (int i = 0; i < relay->peer_count; i++)
        kith_refill(&relay->peers[i].message_allowance,
                    MESSAGES_IN_A_STEP * relay->identity.steps_per_second, seconds);
    kith_poll_listener(&relay->listener, now);
    kith_update_callers(&relay->listener);
    kith_seat_queued_peers(relay);
    kith_serve_waiting_peers(relay);
    if (relay->begun) {
        kith_advance_relay_clock(relay, seconds);
        kith_compare_hashes(relay);
    }
    for (int i = 0; i < relay->peer_count; i++)
        if (kith_is_connected(&relay->peers[i])) kith_send_peer_packet(relay, &relay->peers[i]);
    kith_flush_listener(&relay->listener);
}

bool kith_relay_is_needed(const kith_relay *relay, int64_t step)
{
    for (int i = 0; i < relay->peer_count; i++) {
        const kith_peer *peer = &relay->peers[i];
        if (kith_is_connected(peer) && !kith_same_key(peer->caller->key, relay->owner) &&
            (step < 0 || peer->reported <= step))
            return true;
    }
    return false;
}

kith_relay_info kith_relay_info_of(const kith_relay *relay)
{
    kith_relay_info info = {.started = relay->begun, .traffic = relay->listener.traffic};
    for (int i = 0; i < relay->peer_count; i++) {
        const kith_peer *peer = &relay->peers[i];
        if (peer->stage >= KITH_STAGE_WAITING)
            ++*(peer->seat == KITH_SPECTATOR ? &info.spectators : &info.players);
    }
    info.ended = info.started && info.players + info.spectators == 0;
    return info;
}
