// The match's clock and its input. Every peer simulates the step that the relay's clock shows. A
// seat that falls behind that clock is logged as absent, so no peer can force the pace of the
// others.
#include "net/peers/relay/relay.h"

#include <math.h>

// How many steps behind the clock input may arrive and not be late. That covers the one-way latency
// and, at a low step rate, the wait for the next packet.
static double tolerance(const kith_relay *relay)
{
    return fmax(0.25 * relay->identity.steps_per_second, 2);
}

static double tolerance_seconds(const kith_relay *relay)
{
    return tolerance(relay) / relay->identity.steps_per_second;
}

int64_t kith_first_open_step(const kith_relay *relay)
{
    int64_t first = INT64_MAX;
    for (int i = 0; i < relay->def.players; i++)
        if (relay->seats[i].log->end < first) first = relay->seats[i].log->end;
    return first;
}

static void take_acknowledgements(const kith_relay *relay, kith_peer *peer, kith_reader *in)
{
    int missed = kith_read_below(in, 1 << relay->def.players);
    for (int i = 0; i < relay->def.players; i++) {
        kith_resender *resender = &peer->seats[i];
        int64_t step = kith_read_step(in, peer->reached);
        in->failed |= step > relay->seats[i].log->end;
        if (in->failed) return;
        if (step > resender->acknowledged) resender->acknowledged = step;
        resender->missed = missed >> i & 1;
    }
}

// The packet names no seat, so a peer can give input only for its own.
static void take_input(kith_relay *relay, kith_peer *peer, kith_reader *in)
{
    kith_seat *seat = &relay->seats[peer->seat];
    int64_t limit = (int64_t)relay->clock + KITH_LONGEST_RUN;
    kith_input_run run = kith_take_run(in, peer->reached);
    while (kith_next_input(&run)) {
        in->failed |= run.entry.absent;
        if (!in->failed && seat->present && run.step == seat->log->end && run.step < limit)
            kith_log_input(seat->log, &run.entry);
    }
    peer->missed = seat->present && run.step >= seat->log->end;
}

void kith_take_peer_packet(kith_relay *relay, kith_peer *peer, kith_reader *in)
{
    int flags = kith_read_below(in, KITH_HAS_INPUT + 1);
    peer->stamp = (uint16_t)kith_read_fixed(in, 2);
    peer->stamped_at = relay->listener.now;
    if (!flags) return;
    in->failed |= peer->stage < KITH_STAGE_PLAYING;
    if (in->failed) return;
    peer->has_loaded = true;
    peer->reached = kith_read_serial(in);
    take_acknowledgements(relay, peer, in);
    if (peer->seat != KITH_SPECTATOR && !in->failed) take_input(relay, peer, in);
}

// The clock starts when every player has loaded the first state, or has had long enough to.
static bool may_run(const kith_relay *relay)
{
    if (relay->listener.now - relay->begun_at > relay->def.timeout / 2) return true;
    for (int i = 0; i < relay->def.players; i++)
        if (relay->seats[i].present && !relay->seats[i].peer->has_loaded) return false;
    return true;
}

typedef struct span {
    int64_t least, most; // of the ends of logs; the least is of the seats that are present
} span;

static span measure(const kith_relay *relay)
{
    span ends = {INT64_MAX, 0};
    for (int i = 0; i < relay->def.players; i++) {
        const kith_seat *seat = &relay->seats[i];
        if (seat->present && seat->log->end < ends.least) ends.least = seat->log->end;
        if (seat->log->end > ends.most) ends.most = seat->log->end;
    }
    return ends;
}

// Peers that wait for a late seat fall behind too. So a seat counts as late only if it is the
// furthest behind, or is silent.
static void update_lateness(const kith_relay *relay, kith_seat *seat, span ends, double seconds)
{
    const kith_peer *peer = seat->peer;
    if (!peer) return;
    int64_t end = seat->log->end;
    bool silent = relay->listener.now - peer->stamped_at > tolerance_seconds(relay);
    bool late = seat->present && end < ends.most && (double)end < relay->clock - tolerance(relay) &&
                (end == ends.least || silent);
    seat->lateness = fmax(seat->lateness + (late ? seconds : -seconds), 0);
    if (seat->lateness > relay->def.patience) seat->present = false;

    double needed = fmin(relay->clock, (double)kith_first_open_step(relay)) - tolerance(relay) / 2;
    if (seat->lateness == 0 && peer->has_loaded && !silent && (double)peer->reached >= needed)
        seat->present = true;
}

void kith_advance_relay_clock(kith_relay *relay, double seconds)
{
    relay->running = relay->running || may_run(relay);
    if (!relay->running || relay->broken) return;
    // Any more time in one update is a stall of the relay itself, and is not counted against
    // players.
    seconds = fmin(seconds, tolerance_seconds(relay));
    // When everyone is slow, as on entering a level, the clock waits for the fastest.
    span ends = measure(relay);
    relay->clock = fmin(relay->clock + seconds * relay->identity.steps_per_second,
                        (double)ends.most + tolerance(relay));
    for (int i = 0; i < relay->def.players; i++)
        update_lateness(relay, &relay->seats[i], ends, seconds);

    // Absence is logged only as far as it is needed, so that a player can come back at once.
    ends = measure(relay);
    int64_t needed = ends.least <= (int64_t)relay->clock ? ends.least : (int64_t)relay->clock + 1;
    for (int i = 0; i < relay->def.players && ends.least < INT64_MAX; i++) {
        kith_seat *seat = &relay->seats[i];
        while (!seat->present && seat->log->end < needed)
            kith_log_input(seat->log, &(kith_seat_input){.absent = true});
    }
}

static void put_input(kith_relay *relay, kith_peer *peer, kith_buffer *out)
{
    int64_t clock = (int64_t)(relay->clock * KITH_CLOCK_PARTS);
    kith_write_varint(out, (uint64_t)clock);
    kith_write_zigzag(out, kith_first_unchecked_step(relay, peer) - clock / KITH_CLOCK_PARTS);
    for (int i = 0; i < relay->def.players; i++) {
        const kith_input_log *log = relay->seats[i].log;
        if (peer->seats[i].acknowledged < log->end - KITH_LOG_LENGTH) {
            kith_drop(peer->caller, KITH_PARTING_TIMEOUT, "it fell too far behind");
            return;
        }
        kith_put_run(out, log, &peer->seats[i], clock / KITH_CLOCK_PARTS);
    }
}

void kith_send_peer_packet(kith_relay *relay, kith_peer *peer)
{
    // A host updates at about this rate, so half an interval of slack keeps it from skipping one.
    double now = relay->listener.now;
    double interval = 1.0 / relay->identity.steps_per_second;
    if (now < peer->next_packet_at - interval / 2) return;
    peer->next_packet_at = fmax(peer->next_packet_at, now - interval / 2) + interval;

    kith_buffer *out = &relay->listener.message;
    bool playing = peer->stage == KITH_STAGE_PLAYING && peer->has_loaded;
    int seated = 0;
    for (int i = 0; i < relay->def.players; i++) seated += relay->seats[i].peer != NULL;
    int flags = (playing ? KITH_HAS_INPUT : 0) | (relay->running ? KITH_CLOCK_RUNS : 0) |
                (peer->missed ? KITH_MISSED_INPUT : 0);
    kith_begin_message(out, seated * KITH_PACKET_FLAGS + flags);
    kith_write_fixed(out, (uint16_t)(peer->stamp + kith_time_stamp(now - peer->stamped_at)), 2);
    if (playing) put_input(relay, peer, out);
    if (kith_is_connected(peer))
        kith_listener_send(&relay->listener, peer->caller, KITH_UNRELIABLE);
}
