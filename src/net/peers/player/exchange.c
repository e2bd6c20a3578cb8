// The packets that a peer and its relay exchange in every tick: input, acknowledgements and the
// time.
#include "net/peers/player/netplay.h"

#include <kith/maths.h>

#include <math.h>

enum { MAX_STEPS_IN_A_TICK = 8 };

#define SMOOTHING 0.1  // the share of a clock or ping error that each tick corrects
#define CLOCK_JUMP 0.2 // seconds

static void take_run(kith_netplay *netplay, int seat, kith_reader *in, int64_t origin)
{
    kith_session *session = netplay->session;
    // Half of the session's reach is left for a recorder, which reads input after it is confirmed.
    int64_t limit = kith_session_progress_of(session).confirmed_step + KITH_SESSION_REACH / 2;
    kith_input_run run = kith_take_run(in, origin);
    while (kith_next_input(&run)) {
        if (run.step != kith_session_awaited(session, seat) || run.step >= limit) continue;
        if (run.entry.absent)
            kith_session_add_absence(session, seat, run.step);
        else
            kith_session_add_input(session, seat, run.step, &run.entry.input);
    }
    netplay->missed &= ~(1U << seat);
    netplay->missed |= (uint32_t)(run.step >= kith_session_awaited(session, seat)) << seat;
}

void kith_take_relay_packet(kith_netplay *netplay, kith_reader *in)
{
    int heading = kith_read_below(in, (KITH_MAX_PLAYERS + 1) * KITH_PACKET_FLAGS);
    netplay->info.seated = heading / KITH_PACKET_FLAGS;
    netplay->latest.echo = (uint16_t)kith_read_fixed(in, 2);
    netplay->latest.came = true;
    if (!(heading & KITH_HAS_INPUT)) return;
    in->failed |= !netplay->session;
    if (in->failed) return;
    int64_t clock = kith_read_serial(in);
    netplay->unchecked = kith_read_step(in, clock / KITH_CLOCK_PARTS);
    for (int i = 0; i < netplay->info.seats; i++)
        take_run(netplay, i, in, clock / KITH_CLOCK_PARTS);
    netplay->resender.missed = heading & KITH_MISSED_INPUT;
    netplay->latest.has_clock = (heading & KITH_CLOCK_RUNS) && !in->failed;
    netplay->latest.clock = (double)clock / KITH_CLOCK_PARTS;
}

void kith_set_clock(kith_netplay *netplay)
{
    double now = netplay->dialer.now;
    double rate = netplay->identity.steps_per_second;
    kith_netplay_info *info = &netplay->info;
    // The round trip can come out negative: from rounding, or before the relay has a stamp to echo.
    double trip = (int16_t)(kith_time_stamp(now) - netplay->latest.echo) / 1000.0;
    if (netplay->latest.came && netplay->session && trip >= 0)
        info->ping = netplay->clock_runs
                         ? info->ping + (fmin(trip, 2 * info->ping + 0.1) - info->ping) * SMOOTHING
                         : trip;
    if (netplay->latest.has_clock) {
        double error =
            netplay->latest.clock + (info->ping / 2 - now) * rate - netplay->clock_offset;
        bool jumps = !netplay->clock_runs || fabs(error) > CLOCK_JUMP * rate;
        netplay->clock_offset += jumps ? error : error * SMOOTHING;
        netplay->clock_runs = true;
    }
    netplay->latest.came = netplay->latest.has_clock = false;
}

// A peer that is less than two steps behind runs one, so that jitter does not make its pace uneven.
int kith_steps_due(const kith_netplay *netplay)
{
    if (!netplay->clock_runs) return 0;
    double clock = netplay->dialer.now * netplay->identity.steps_per_second + netplay->clock_offset;
    double behind = clock - (double)netplay->reached;
    if (behind < 0) return 0;
    if (behind < 2) return 1;
    return (int)fmin(behind / 4 + 2, MAX_STEPS_IN_A_TICK);
}

// Quantises sticks, which never rest and would cost three times the bytes at full precision. An
// action with any other range may be an angle or a position, and is left exact.
static kith_input quantize_sticks(const kith_sim *sim, kith_input input)
{
    const kith_action_def *action;
    for (int i = 0; (action = kith_action_at(sim, i)); i++)
        if (action->type == KITH_ACTION_ANALOG && action->max_value == 1 &&
            (action->min_value == -1 || action->min_value == 0))
            input.actions[i] =
                (float)(int)roundf(kith_clamp(input.actions[i], -1, 1) * KITH_FULL_TILT) /
                KITH_FULL_TILT;
    return input;
}

void kith_log_own_input(kith_netplay *netplay, const kith_input *given, int due)
{
    kith_input_log *log = netplay->log;
    const kith_input input = quantize_sticks(netplay->sim, *given);
    for (int i = 0; i < KITH_MAX_ACTIONS; i++)
        if (input.actions[i] != 0) netplay->unsent.actions[i] = input.actions[i];
    // The relay has logged these steps already, perhaps as absent.
    netplay->resender.acknowledged = kith_session_awaited(netplay->session, netplay->info.seat);
    if (log->end < netplay->resender.acknowledged) log->end = netplay->resender.acknowledged;

    int64_t end = netplay->reached + due + netplay->def.input_delay;
    int64_t furthest =
        netplay->info.confirmed_step + netplay->def.window + netplay->def.input_delay + 1;
    if (end > furthest) end = furthest;
    if (end > netplay->last_step) end = netplay->last_step;
    if (log->end >= end) return;
    for (kith_seat_input entry = {.input = netplay->unsent}; log->end < end; entry.input = input) {
        kith_session_guess_input(netplay->session, netplay->info.seat, log->end, &entry.input);
        kith_log_input(log, &entry);
    }
    netplay->unsent = (kith_input){{0}};
}

void kith_send_own_packet(kith_netplay *netplay)
{
    bool playing = netplay->session && !netplay->desync_report.open;
    kith_buffer *out = kith_begin_message(&netplay->dialer.message, playing ? KITH_HAS_INPUT : 0);
    kith_write_fixed(out, kith_time_stamp(netplay->dialer.now), 2);
    if (playing) {
        kith_write_varint(out, (uint64_t)netplay->reached);
        kith_write_varint(out, netplay->missed);
        for (int i = 0; i < netplay->info.seats; i++)
            kith_write_zigzag(out, kith_session_awaited(netplay->session, i) - netplay->reached);
        if (netplay->info.seat != KITH_SPECTATOR)
            kith_put_run(out, netplay->log, &netplay->resender, netplay->reached);
    }
    kith_dialer_send(&netplay->dialer, KITH_UNRELIABLE);
}

// Only 32 bits of each hash are sent. A desync persists, so the next step catches what a collision
// hides.
void kith_send_hashes(kith_netplay *netplay)
{
    int64_t count = netplay->info.confirmed_step + 1 - netplay->hashed;
    bool all = netplay->info.stalled || netplay->info.confirmed_step >= netplay->last_step;
    if (count < (all ? 1 : KITH_HASH_BATCH) || netplay->dialer.parting != KITH_PARTING_NONE) return;
    KITH_ASSERT(count <= KITH_MAX_HASHES);
    kith_buffer *out = kith_begin_message(&netplay->dialer.message, KITH_PEER_HASHES);
    kith_write_varint(out, (uint64_t)count);
    for (; count > 0; count--) {
        uint64_t hash = 0;
        kith_session_hash(netplay->session, netplay->hashed++, &hash);
        kith_write_fixed(out, hash, 4);
    }
    kith_dialer_send(&netplay->dialer, KITH_RELIABLE);
}
