// The relay has no state of its own, so it asks a player for one: to start the match from, for a
// latecomer, or as evidence of a desync. It never looks inside.
#include "net/peers/relay/relay.h"

// The least time between two requests for late joiners, so that peers who join and leave cannot
// keep the players saving.
#define REQUEST_INTERVAL 1.0

void kith_ask_for_state(kith_relay *relay, kith_peer *peer, kith_purpose purpose, int64_t step)
{
    if (peer->asked[purpose]) return;
    peer->asked[purpose] = true;
    kith_buffer *out = kith_relay_message(relay, KITH_PEER_ASK);
    kith_write_varint(out, purpose);
    kith_write_varint(out, (uint64_t)step);
    kith_relay_send(relay, peer);
}

// Chooses the player to ask for a state. Before the match begins it is the one in the first seat.
// Later the players take turns, so one that does not answer is skipped.
static kith_peer *choose_donor(kith_relay *relay)
{
    for (int i = 0; i < relay->def.players; i++) {
        int seat = (relay->next_donor + i) % relay->def.players;
        kith_peer *peer = relay->seats[seat].peer;
        if (!peer || (relay->begun && peer->stage != KITH_STAGE_PLAYING)) continue;
        if (relay->begun) relay->next_donor = seat + 1;
        return peer;
    }
    return NULL;
}

static void drop_stranded_peers(kith_relay *relay)
{
    for (int i = 0; i < relay->peer_count; i++) {
        const kith_peer *peer = &relay->peers[i];
        bool has_all =
            peer->stage == KITH_STAGE_PLAYING && peer->reported > kith_first_open_step(relay);
        if (peer->stage == KITH_STAGE_WAITING || has_all)
            kith_drop(peer->caller, KITH_PARTING_SHUTDOWN, "all of the players have left");
    }
}

void kith_serve_waiting_peers(kith_relay *relay)
{
    bool waiting = false;
    bool playing = false;
    for (int i = 0; i < relay->peer_count; i++) {
        const kith_peer *peer = &relay->peers[i];
        waiting |= peer->stage == KITH_STAGE_WAITING;
        playing |= peer->stage >= KITH_STAGE_PLAYING && peer->seat != KITH_SPECTATOR;
    }
    if (relay->begun && !playing) drop_stranded_peers(relay);
    if (!relay->has_quorum || !waiting || relay->listener.now - relay->asked_at < REQUEST_INTERVAL)
        return;
    kith_peer *donor = choose_donor(relay);
    if (!donor) return;
    kith_ask_for_state(relay, donor, KITH_FOR_LATE_JOINERS, 0);
    if (relay->begun) relay->asked_at = relay->listener.now;
}

// `state` is null for the peer that has it already.
static void begin_peer(kith_relay *relay, kith_peer *peer, int64_t step, const kith_buffer *state)
{
    peer->stage = KITH_STAGE_PLAYING;
    peer->reached = peer->reported = peer->checked = step;
    for (int i = 0; i < relay->def.players; i++) peer->seats[i].acknowledged = step;
    kith_buffer *out = kith_relay_message(relay, KITH_PEER_BEGIN);
    kith_write_varint(out, (uint64_t)relay->first_step);
    if (state) kith_buffer_append(out, state->data, state->size);
    kith_relay_send(relay, peer);
}

static void begin_match(kith_relay *relay, kith_peer *donor, int64_t step)
{
    relay->has_quorum = relay->begun = true;
    relay->begun_at = relay->listener.now;
    relay->first_step = step;
    relay->clock = (double)step;
    for (int i = 0; i < KITH_LOG_LENGTH; i++) relay->references[i].step = -1;
    for (int i = 0; i < relay->def.players; i++) {
        relay->seats[i].log->end = step;
        relay->seats[i].present = relay->seats[i].peer != NULL;
    }
    begin_peer(relay, donor, step, NULL);
}

static void send_to_late_joiners(kith_relay *relay, kith_peer *donor)
{
    if (relay->begun && donor->upload.size == 0) {
        for (int i = 0; i < relay->peer_count; i++)
            if (relay->peers[i].stage == KITH_STAGE_WAITING)
                kith_drop(relay->peers[i].caller, KITH_PARTING_FAILURE,
                          "the match's state cannot be sent");
        return;
    }
    kith_reader in = kith_make_reader(donor->upload.data, donor->upload.size);
    int64_t step = kith_read_serial(&in);
    if (in.failed ||
        (relay->begun && (step < relay->first_step || step > kith_first_open_step(relay)))) {
        kith_drop(donor->caller, KITH_PARTING_VIOLATION, "its state was of no confirmed step");
        return;
    }
    if (!relay->begun) begin_match(relay, donor, step);
    // A peer that was asked before another's state began the match has no valid state to give.
    if (donor->stage != KITH_STAGE_PLAYING ||
        step < kith_first_open_step(relay) - KITH_LOG_LENGTH / 2)
        return;
    for (int i = 0; i < relay->peer_count; i++)
        if (relay->peers[i].stage == KITH_STAGE_WAITING)
            begin_peer(relay, &relay->peers[i], step, &donor->upload);
}

void kith_take_upload(kith_relay *relay, kith_peer *peer, kith_reader *in)
{
    kith_purpose purpose = (kith_purpose)kith_read_below(in, KITH_PURPOSES);
    bool last = kith_read_below(in, 2) != 0;
    size_t size = kith_reader_left(*in);
    // Requiring full chunks bounds the number of messages in a state.
    in->failed = in->failed || !peer->asked[purpose] || (!last && size != KITH_STATE_CHUNK) ||
                 peer->upload.size + size > KITH_MAX_NETPLAY_STATE + KITH_STATE_CHUNK;
    if (in->failed) return;
    if (size > 0) kith_buffer_append(&peer->upload, kith_read_bytes(in, size), size);
    if (peer->upload.failed)
        kith_drop(peer->caller, KITH_PARTING_FAILURE, "the host is out of memory");
    if (!last || peer->upload.failed) return;
    peer->asked[purpose] = false;
    if (purpose == KITH_FOR_DESYNC)
        kith_take_desync_state(relay, peer);
    else
        send_to_late_joiners(relay, peer);
    kith_buffer_free(&peer->upload);
    peer->upload = (kith_buffer){.allocator = relay->allocator};
}
