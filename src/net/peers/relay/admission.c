// Admits peers, and assigns their seats.
#include "net/peers/relay/relay.h"

#include <sodium.h>
#include <stdio.h>

static void welcome(kith_relay *relay, kith_peer *peer, int seat)
{
    peer->stage = KITH_STAGE_WAITING;
    peer->seat = seat;
    if (seat != KITH_SPECTATOR) relay->seats[seat].peer = peer;
    kith_buffer *out = kith_relay_message(relay, KITH_PEER_SEAT);
    kith_write_varint(out, (uint64_t)relay->def.players);
    kith_write_zigzag(out, seat);
    kith_relay_send(relay, peer);
}

static bool is_owner(const kith_relay *relay, const kith_caller *caller)
{
    return relay->has_owner && kith_same_key(caller->key, relay->owner);
}

static bool refuse(kith_relay *relay, kith_caller *caller, const kith_peer_identity *identity,
                   bool spectates)
{
    char reason[KITH_NET_TEXT_SIZE];
    if (relay->has_identity && kith_identities_differ(&relay->identity, identity, reason))
        kith_drop(caller, KITH_PARTING_MISMATCH, reason);
    else if (relay->broken)
        kith_drop(caller, KITH_PARTING_SHUTDOWN, "the match has ended in a desync");
    else if (spectates && !is_owner(relay, caller) &&
             kith_relay_info_of(relay).spectators >= relay->def.max_spectators)
        kith_drop(caller, KITH_PARTING_FULL, "it has no room for another spectator");
    return caller->parting != KITH_PARTING_NONE;
}

void kith_take_join(kith_relay *relay, kith_caller *caller, kith_reader *in)
{
    const uint8_t *secret = kith_read_bytes(in, KITH_SECRET_SIZE);
    bool spectates = kith_read_below(in, 2) != 0;
    kith_peer_identity identity = kith_take_identity(in);
    if (!secret || !kith_reader_done(in)) return;
    // A peer that lacks the secret learns nothing about the match.
    if (sodium_memcmp(secret, relay->invitation.secret, KITH_SECRET_SIZE) != 0) {
        kith_drop(caller, KITH_PARTING_REFUSED, NULL);
        return;
    }
    if (refuse(relay, caller, &identity, spectates)) return;
    relay->identity = identity;
    relay->has_identity = true;

    kith_peer *peer = &relay->peers[caller->index];
    *peer = (kith_peer){.stage = KITH_STAGE_QUEUED,
                        .caller = caller,
                        .serial = ++relay->serials,
                        .seat = KITH_SPECTATOR,
                        .joined_at = relay->listener.now,
                        .stamped_at = relay->listener.now,
                        .message_allowance = identity.steps_per_second,
                        .upload.allocator = relay->allocator};
    caller->packet_allowance = identity.steps_per_second;
    caller->packet_rate = 4 * caller->packet_allowance;
    if (spectates)
        welcome(relay, peer, KITH_SPECTATOR);
    else
        kith_seat_queued_peers(relay);
}

// The first empty seat, or else that of the player who has been silent longest, if that is longer
// than `patience`. A player whose program crashed rejoins as a new peer, and needs its old seat.
static int find_seat(kith_relay *relay, const kith_peer *peer)
{
    if (relay->keeps_seat && is_owner(relay, peer->caller)) return 0;
    int found = -1;
    double longest = relay->def.patience;
    for (int i = relay->keeps_seat; i < relay->def.players; i++) {
        const kith_peer *holder = relay->seats[i].peer;
        if (!holder) return i;
        double silence = relay->listener.now - holder->caller->heard_at;
        if (silence <= longest) continue;
        longest = silence;
        found = i;
    }
    return found;
}

static void seat_or_refuse(kith_relay *relay, kith_peer *peer)
{
    int seat = find_seat(relay, peer);
    if (seat >= 0 && relay->seats[seat].peer) {
        kith_caller *former = relay->seats[seat].peer->caller;
        kith_drop(former, KITH_PARTING_REPLACED, NULL);
        kith_finish_caller(&relay->listener, former);
    }
    if (seat >= 0) {
        welcome(relay, peer, seat);
    } else if (relay->listener.now - peer->joined_at > 1.25 * relay->def.patience) {
        char reason[KITH_NET_TEXT_SIZE];
        (void)snprintf(reason, sizeof reason, "all %d seats are taken", relay->def.players);
        kith_drop(peer->caller, KITH_PARTING_FULL, reason);
    }
}

void kith_seat_queued_peers(kith_relay *relay)
{
    for (int i = 0; i < relay->peer_count; i++)
        if (relay->peers[i].stage == KITH_STAGE_QUEUED && kith_is_connected(&relay->peers[i]))
            seat_or_refuse(relay, &relay->peers[i]);
    int wanted = relay->def.start_with > 0 ? relay->def.start_with : relay->def.players;
    if (!relay->begun)
        relay->has_quorum = kith_relay_info_of(relay).players >= wanted &&
                            (!relay->keeps_seat || relay->seats[0].peer);
}

void kith_forget_peer(void *user, kith_caller *caller)
{
    kith_relay *relay = user;
    kith_peer *peer = &relay->peers[caller->index];
    if (peer->stage == KITH_STAGE_NONE) return;
    if (peer->seat != KITH_SPECTATOR)
        relay->seats[peer->seat] = (kith_seat){.log = relay->seats[peer->seat].log};
    kith_buffer_free(&peer->upload);
    *peer = (kith_peer){0};
    kith_relay_info info = kith_relay_info_of(relay);
    if (!relay->has_owner && !relay->begun && info.players + info.spectators == 0)
        relay->has_identity = false;
}
