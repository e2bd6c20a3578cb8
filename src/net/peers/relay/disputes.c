// Comparing hashes. When two differ the relay cannot tell who is right, so it gathers both states
// and sends them to every peer that the desync stops.
#include "net/peers/relay/relay.h"

#include <string.h>

void kith_take_hashes(kith_relay *relay, kith_peer *peer, kith_reader *in)
{
    int count = kith_read_below(in, KITH_MAX_HASHES + 1);
    in->failed = in->failed || peer->stage < KITH_STAGE_PLAYING ||
                 peer->reported + count > kith_first_open_step(relay) + 1;
    for (; count > 0 && !in->failed; count--) {
        uint32_t hash = (uint32_t)kith_read_fixed(in, 4);
        if (in->failed) return;
        int64_t step = peer->reported++;
        kith_reference_hash *reference = &relay->references[step % KITH_LOG_LENGTH];
        peer->hashes[step % KITH_KEPT_HASHES] = hash;
        if (peer->seat != KITH_SPECTATOR && reference->step < step)
            *reference = (kith_reference_hash){step, hash, peer->serial};
    }
    if (peer->checked < peer->reported - KITH_KEPT_HASHES)
        peer->checked = peer->reported - KITH_KEPT_HASHES;
}

static kith_peer *find_peer(const kith_relay *relay, uint64_t serial)
{
    for (int i = 0; i < relay->peer_count; i++)
        if (relay->peers[i].serial == serial && kith_is_connected(&relay->peers[i]))
            return &relay->peers[i];
    return NULL;
}

static bool is_stopped_by(const kith_dispute *dispute, const kith_peer *peer)
{
    return peer->stage >= KITH_STAGE_PLAYING &&
           (dispute->fatal || peer->serial == dispute->parties[1].serial);
}

static void close_dispute(kith_relay *relay)
{
    kith_dispute *dispute = &relay->dispute;
    for (int i = 0; i < relay->peer_count; i++) {
        const kith_peer *peer = &relay->peers[i];
        if (!is_stopped_by(dispute, peer)) continue;
        for (int side = 0; side < 2; side++) {
            const kith_buffer *state = &dispute->parties[side].state;
            if (state->size == 0 || dispute->parties[side].serial == peer->serial) continue;
            kith_buffer *out = kith_relay_message(relay, KITH_PEER_EVIDENCE);
            kith_write_zigzag(out, dispute->parties[side].seat);
            kith_buffer_append(out, state->data, state->size);
            kith_relay_send(relay, peer);
        }
        kith_relay_message(relay, KITH_PEER_VERDICT);
        kith_relay_send(relay, peer);
    }
    for (int side = 0; side < 2; side++) kith_buffer_free(&dispute->parties[side].state);
    *dispute = (kith_dispute){0};
}

static void open_dispute(kith_relay *relay, const kith_reference_hash *reference, kith_peer *other)
{
    kith_dispute *dispute = &relay->dispute;
    if (dispute->open) close_dispute(relay);
    kith_peer *parties[2] = {find_peer(relay, reference->serial), other};
    *dispute = (kith_dispute){.open = true,
                              .fatal = other->seat != KITH_SPECTATOR,
                              .step = reference->step,
                              .opened_at = relay->listener.now};
    relay->broken = dispute->fatal;
    for (int side = 0; side < 2; side++) {
        dispute->parties[side].serial = parties[side] ? parties[side]->serial : 0;
        dispute->parties[side].seat = parties[side] ? parties[side]->seat : KITH_SPECTATOR;
    }
    for (int i = 0; i < relay->peer_count; i++) {
        kith_peer *peer = &relay->peers[i];
        if (peer->stage == KITH_STAGE_WAITING && dispute->fatal)
            kith_drop(peer->caller, KITH_PARTING_SHUTDOWN, "the match has ended in a desync");
        if (!is_stopped_by(dispute, peer) || peer->stage == KITH_STAGE_STOPPED) continue;
        peer->stage = KITH_STAGE_STOPPED;
        kith_write_varint(kith_relay_message(relay, KITH_PEER_DESYNC), (uint64_t)dispute->step);
        kith_relay_send(relay, peer);
    }
    for (int side = 0; side < 2; side++)
        if (parties[side]) kith_ask_for_state(relay, parties[side], KITH_FOR_DESYNC, dispute->step);
}

void kith_take_desync_state(kith_relay *relay, kith_peer *peer)
{
    for (int side = 0; side < 2; side++) {
        kith_buffer *state = &relay->dispute.parties[side].state;
        if (relay->dispute.parties[side].serial != peer->serial) continue;
        kith_buffer former = *state;
        *state = peer->upload;
        peer->upload = former;
    }
}

// A spectator's desync waits for any open dispute to close. A player's does not.
static void check_hashes(kith_relay *relay, kith_peer *peer)
{
    for (; peer->checked < peer->reported; peer->checked++) {
        const kith_reference_hash *reference = &relay->references[peer->checked % KITH_LOG_LENGTH];
        if (reference->step < peer->checked) return;
        if (reference->step > peer->checked ||
            reference->hash == peer->hashes[peer->checked % KITH_KEPT_HASHES])
            continue;
        if (peer->seat != KITH_SPECTATOR || !relay->dispute.open)
            open_dispute(relay, reference, peer);
        return;
    }
}

void kith_compare_hashes(kith_relay *relay)
{
    for (int i = 0; i < relay->peer_count; i++)
        if (relay->peers[i].stage == KITH_STAGE_PLAYING) check_hashes(relay, &relay->peers[i]);
    const kith_dispute *dispute = &relay->dispute;
    if (!dispute->open) return;
    bool awaited = false;
    for (int side = 0; side < 2; side++) {
        const kith_peer *party = find_peer(relay, dispute->parties[side].serial);
        awaited |= party && party->asked[KITH_FOR_DESYNC];
    }
    if (!awaited || relay->listener.now - dispute->opened_at > relay->def.timeout / 2)
        close_dispute(relay);
}

int64_t kith_first_unchecked_step(const kith_relay *relay, const kith_peer *peer)
{
    int64_t first = peer->checked;
    for (int i = 0; i < relay->def.players; i++) {
        const kith_seat *seat = &relay->seats[i];
        if (seat->present && seat->peer->checked < first) first = seat->peer->checked;
    }
    return first;
}
