// A peer's lifecycle: connecting, running a tick, and ending the match.
#include "net/peers/player/netplay.h"

#include "core/base/text.h"

#include <math.h>
#include <stdio.h>

// How long a finished peer stays connected, so that its last hashes are compared and others are
// told.
#define LINGER_SECONDS 3.0

kith_netplay_def kith_default_netplay_def(void)
{
    return (kith_netplay_def){.abi = KITH_ABI,
                              .host = kith_default_relay_def(),
                              .steps = -1,
                              .input_delay = 2,
                              .window = 24,
                              .history = 48,
                              .desync_folder = "."};
}

void kith_fail_netplay(kith_netplay *netplay)
{
    if (netplay->info.stage >= KITH_NETPLAY_FINISHED) return;
    netplay->info.stage = KITH_NETPLAY_FAILED;
    netplay->failure = *kith_last_error(netplay->sim);
}

static void ask_to_join(void *user)
{
    kith_netplay *netplay = user;
    kith_buffer *out = kith_begin_message(&netplay->dialer.message, KITH_PEER_JOIN);
    kith_buffer_append(out, netplay->invitation.secret, KITH_SECRET_SIZE);
    kith_write_varint(out, netplay->def.spectate);
    kith_put_identity(out, &netplay->identity);
    kith_dialer_send(&netplay->dialer, KITH_RELIABLE);
}

static void take_seat(kith_netplay *netplay, kith_reader *in)
{
    int seats = kith_read_below(in, KITH_MAX_PLAYERS + 1);
    int64_t seat = kith_read_zigzag(in);
    in->failed |= seats == 0 || seat < KITH_SPECTATOR || seat >= seats ||
                  (seat == KITH_SPECTATOR) != netplay->def.spectate;
    if (in->failed) return;
    netplay->info.stage = KITH_NETPLAY_WAITING;
    netplay->info.seats = seats;
    netplay->info.seat = (int)seat;
}

static void receive(void *user, kith_channel channel, uint64_t kind, kith_reader *in)
{
    kith_netplay *netplay = user;
    kith_netplay_stage stage = netplay->info.stage;
    kith_desync_report *outcome = &netplay->desync_report;
    if (stage >= KITH_NETPLAY_FINISHED) {
        in->at = in->end;
    } else if (channel == KITH_UNRELIABLE) {
        kith_take_relay_packet(netplay, in);
    } else if (kind == KITH_PEER_SEAT && stage == KITH_NETPLAY_CONNECTING) {
        take_seat(netplay, in);
    } else if (kind == KITH_PEER_ASK && stage != KITH_NETPLAY_CONNECTING) {
        kith_take_request_for_state(netplay, in);
    } else if (kind == KITH_PEER_BEGIN && stage == KITH_NETPLAY_WAITING) {
        kith_take_start_state(netplay, in);
    } else if (kind == KITH_PEER_DESYNC && stage == KITH_NETPLAY_PLAYING && !outcome->open) {
        kith_take_desync(netplay, in);
    } else if (kind == KITH_PEER_EVIDENCE && outcome->open) {
        kith_compare_peer_state(netplay, in);
    } else if (kind == KITH_PEER_VERDICT && outcome->open) {
        outcome->decided = true;
        outcome->decided_at = netplay->dialer.now;
    } else {
        in->failed = true;
    }
}

static const char *def_problem(const kith_netplay_def *def)
{
    if (def->input_delay < 0 || def->input_delay > KITH_MAX_INPUT_DELAY)
        return "input_delay must be from 0 to 30";
    if (def->window < 0 || def->window > KITH_MAX_SESSION_WINDOW)
        return "window must be from 0 to 64";
    if (def->history < 0 || def->history > KITH_SESSION_REACH)
        return "history must be from 0 to 256";
    if (def->steps < -1 || def->steps > INT64_MAX / 2) return "steps must be a count, or -1";
    return def->host.timeout > 0 ? NULL : "host.timeout must be above 0";
}

// A host runs a relay, and connects to it as any other peer does.
static kith_status find_match(kith_netplay *netplay, kith_key own_key)
{
    kith_report *report = kith_sim_report(netplay->sim);
    const kith_netplay_def *def = &netplay->def;
    if (def->invitation) {
        KITH_TRY(kith_parse_invitation(def->invitation, &netplay->invitation, report));
        kith_format_invitation(&netplay->invitation, netplay->invitation_text);
        return KITH_OK;
    }
    kith_relay_def host = def->host;
    host.allocator = *netplay->allocator;
    netplay->relay = kith_relay_create(&host, report);
    if (!netplay->relay) return report->last_error.code;
    kith_set_relay_owner(netplay->relay, own_key, &netplay->identity, !def->spectate);
    netplay->invitation = netplay->relay->invitation;
    kith_format_invitation(&netplay->invitation, netplay->invitation_text);
    bool everywhere = !def->host.address || kith_streq(def->host.address, "0.0.0.0");
    (void)snprintf(netplay->invitation.host, sizeof netplay->invitation.host, "%s",
                   everywhere ? "127.0.0.1" : def->host.address);
    return KITH_OK;
}

static kith_status start(kith_netplay *netplay)
{
    kith_report *report = kith_sim_report(netplay->sim);
    kith_netplay_def *def = &netplay->def;
    const char *flaw = def_problem(def);
    if (flaw) return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "kith_netplay_def: %s", flaw);
    netplay->arena = kith_arena_create(netplay->allocator);
    netplay->log = netplay->arena ? KITH_NEW(netplay->arena, kith_input_log, 1) : NULL;
    if (!netplay->log || (def->desync_folder && !(def->desync_folder = kith_arena_string(
                                                      netplay->arena, def->desync_folder))))
        return KITH_OUT_OF_MEMORY(report);
    KITH_TRY(kith_identify(netplay->sim, def->version, &netplay->identity));

    kith_dialer_def dialing = {
        .allocator = netplay->allocator,
        .key_name = "the invitation is wrong: its key",
        .version = KITH_PEER_WIRE_VERSION,
        .oldest_version = KITH_PEER_WIRE_VERSION,
        .timeout = def->host.timeout,
        .on_answer = ask_to_join,
        .on_message = receive,
        .user = netplay,
    };
    KITH_TRY(kith_make_key_pair(&dialing.keys, report));
    KITH_TRY(kith_set_link(&netplay->dialer, def->link, report));
    KITH_TRY(find_match(netplay, dialing.keys.public_key));
    dialing.listener_key = netplay->invitation.key;
    return kith_dial(&netplay->dialer, &dialing, netplay->invitation.host, netplay->invitation.port,
                     report);
}

kith_netplay *kith_netplay_create(kith_sim *sim, const kith_netplay_def *def)
{
    if (kith_check_between_steps(sim, "kith_netplay_create") != KITH_OK ||
        KITH_CHECK_DEF(kith_sim_report(sim), def, netplay) != KITH_OK)
        return NULL;
    kith_netplay *netplay = kith_allocate_zeroed(kith_sim_allocator(sim), sizeof *netplay);
    if (!netplay) {
        (void)KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        return NULL;
    }
    netplay->sim = sim;
    netplay->allocator = netplay->desync_report.own.allocator = kith_sim_allocator(sim);
    netplay->def = *def;
    netplay->info.seat = KITH_SPECTATOR;
    netplay->ended_at = -1;
    if (start(netplay) == KITH_OK) return netplay;
    kith_netplay_destroy(netplay);
    return NULL;
}

void kith_netplay_destroy(kith_netplay *netplay)
{
    if (!netplay || kith_check_between_steps(netplay->sim, "kith_netplay_destroy") != KITH_OK)
        return;
    kith_close_dialer(&netplay->dialer);
    kith_relay_destroy(netplay->relay);
    kith_session_destroy(netplay->session);
    kith_buffer_free(&netplay->desync_report.own);
    kith_arena_destroy(netplay->arena);
    kith_free(netplay->allocator, netplay);
}

static void report_disconnection(const kith_netplay *netplay)
{
    const kith_dialer *dialer = &netplay->dialer;
    kith_status code = KITH_ERROR_IO;
    const char *text = "the host ended the connection";
    const char *reason = dialer->reason;
    switch (dialer->parting) {
    case KITH_PARTING_WRONG_KEY:
    case KITH_PARTING_REFUSED:
        code = KITH_ERROR_VALUE;
        text = "the invitation is wrong: it is mistyped, or is for an earlier match";
        break;
    case KITH_PARTING_MISMATCH:
        code = KITH_ERROR_VERSION;
        text = "refused by the host";
        if (!*reason) reason = "another release: it does not speak this one's netplay";
        break;
    case KITH_PARTING_FULL:
        code = KITH_ERROR_LIMIT;
        text = "the game is full";
        break;
    case KITH_PARTING_SHUTDOWN:
        text = *reason ? "the match is over" : "the host has gone: it closed the match";
        break;
    case KITH_PARTING_REPLACED:
        text = "another player took this seat while this one was silent";
        break;
    case KITH_PARTING_TIMEOUT:
        if (!*reason)
            text = dialer->answered ? "the host has gone: it fell silent"
                                    : "the host has gone, or cannot be reached: nothing answers";
        break;
    default:
        text = "the connection to the host has ended";
        if (!*reason) reason = kith_parting_text(dialer->parting);
    }
    kith_report_error(kith_sim_report(netplay->sim), code, NULL, "%s%s%s (%s:%d)", text,
                      *reason ? ": " : "", reason, netplay->invitation.host,
                      netplay->invitation.port);
}

// A host stays until the other peers no longer need its relay.
static void end_if_done(kith_netplay *netplay)
{
    double now = netplay->dialer.now;
    double timeout = netplay->def.host.timeout;
    bool parted = netplay->dialer.parting != KITH_PARTING_NONE;
    const kith_desync_report *outcome = &netplay->desync_report;
    if (netplay->info.stage >= KITH_NETPLAY_FINISHED) return;
    if (outcome->open) {
        bool needed = netplay->relay && kith_relay_is_needed(netplay->relay, -1) &&
                      now - outcome->decided_at < LINGER_SECONDS;
        if (!parted && now - outcome->opened_at < timeout && (!outcome->decided || needed)) return;
        kith_report_netplay_desync(netplay);
        kith_fail_netplay(netplay);
    } else if (netplay->ended_at >= 0) {
        double waited = now - netplay->ended_at;
        bool needed = netplay->relay && waited < timeout &&
                      (kith_relay_is_needed(netplay->relay, netplay->last_step) ||
                       netplay->relay->dispute.open);
        bool agreed = netplay->unchecked > netplay->last_step || waited > LINGER_SECONDS;
        if (parted || (agreed && !needed)) netplay->info.stage = KITH_NETPLAY_FINISHED;
    } else if (parted) {
        report_disconnection(netplay);
        kith_fail_netplay(netplay);
    }
}

static kith_status run_steps(kith_netplay *netplay, int due)
{
    kith_netplay_info *info = &netplay->info;
    kith_status first = KITH_OK;
    info->rollback_depth = 0;
    do {
        bool steps = due > 0 && netplay->reached < netplay->last_step;
        kith_status status =
            steps ? kith_session_advance(netplay->session) : kith_session_correct(netplay->session);
        kith_session_progress progress = kith_session_progress_of(netplay->session);
        if (first == KITH_OK) first = status;
        if (kith_step_count(netplay->sim) > netplay->reached)
            netplay->reached = kith_step_count(netplay->sim);
        info->rollback_depth += progress.steps_repeated;
        info->stalled = progress.waiting;
        info->confirmed_step = progress.confirmed_step;
    } while (--due > 0 && !info->stalled && first == KITH_OK);
    kith_send_hashes(netplay);
    if (info->confirmed_step >= netplay->last_step && netplay->ended_at < 0)
        netplay->ended_at = fmax(netplay->dialer.now, 0);
    return first;
}

static bool is_playing(const kith_netplay *netplay)
{
    return netplay->info.stage == KITH_NETPLAY_PLAYING && !netplay->desync_report.open;
}

// Input goes out first, so that a host's own is passed on in the same tick.
static kith_status tick(kith_netplay *netplay, double now, const kith_input *input)
{
    netplay->dialer.now = now;
    int due = is_playing(netplay) ? kith_steps_due(netplay) : 0;
    if (is_playing(netplay) && netplay->info.seat != KITH_SPECTATOR)
        kith_log_own_input(netplay, input, due);
    if (netplay->dialer.answered && netplay->dialer.parting == KITH_PARTING_NONE)
        kith_send_own_packet(netplay);
    kith_flush_dialer(&netplay->dialer);
    if (netplay->relay) kith_relay_update(netplay->relay, now);
    kith_poll_dialer(&netplay->dialer, now);
    kith_set_clock(netplay);
    kith_status status = is_playing(netplay) ? run_steps(netplay, due) : KITH_OK;
    kith_flush_dialer(&netplay->dialer);
    end_if_done(netplay);
    return status;
}

kith_status kith_netplay_advance(kith_netplay *netplay, double now, const kith_input *input)
{
    kith_sim *sim = netplay->sim;
    KITH_TRY(kith_check_between_steps(sim, "kith_netplay_advance"));
    if (!isfinite(now)) return KITH_MISUSE(sim, "kith_netplay_advance: now is not finite");
    static const kith_input none;
    if (!input) input = &none;
    for (int i = 0; i < KITH_MAX_ACTIONS; i++)
        if (!isfinite(input->actions[i]))
            return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_VALUE, NULL,
                             "the input for action %d is not a finite number", i);
    kith_status status =
        netplay->info.stage < KITH_NETPLAY_FINISHED ? tick(netplay, now, input) : KITH_OK;
    if (netplay->info.stage != KITH_NETPLAY_FAILED) return status;
    kith_sim_report(sim)->last_error = netplay->failure;
    return netplay->failure.code;
}

const char *kith_netplay_invitation(const kith_netplay *netplay)
{
    return netplay->invitation_text;
}

kith_session *kith_netplay_session(const kith_netplay *netplay)
{
    return netplay->session;
}

kith_netplay_info kith_netplay_info_of(const kith_netplay *netplay)
{
    kith_netplay_info info = netplay->info;
    info.traffic = netplay->dialer.traffic;
    info.desync = netplay->desync_report.diagnosis.desync;
    return info;
}
