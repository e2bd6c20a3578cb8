// State transfer: uploading a state when the relay asks, and starting from a received one. A state
// is its step, hashes of the action numbers and of the level and classes, and a binary save.
#include "net/peers/player/netplay.h"

#include "data/save/save.h"
#include "net/peers/contents.h"

#include <inttypes.h>

static kith_status pack(void *user, kith_sim *sim)
{
    kith_buffer *state = user;
    uint64_t setting;
    KITH_TRY(kith_hash_setting(sim, &setting));
    kith_buffer save = {.allocator = state->allocator};
    kith_status status = kith_save_buffer(sim, KITH_SAVE_BINARY, &save);
    if (status == KITH_OK && save.size > KITH_MAX_NETPLAY_STATE)
        status = KITH_FAIL(kith_sim_report(sim), KITH_ERROR_LIMIT, NULL,
                           "the state takes %zu bytes as a save, and netplay's limit is %d",
                           save.size, KITH_MAX_NETPLAY_STATE);
    if (status == KITH_OK) {
        kith_write_varint(state, (uint64_t)kith_step_count(sim));
        kith_write_fixed(state, kith_hash_actions(sim), 8);
        kith_write_fixed(state, setting, 8);
        kith_buffer_append(state, save.data, save.size);
        if (state->failed) status = KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    }
    kith_buffer_free(&save);
    return status;
}

kith_status kith_pack_state(kith_netplay *netplay, int64_t step, kith_buffer *state)
{
    kith_session *session = netplay->session;
    if (!session) return pack(state, netplay->sim);
    if (!kith_session_holds(session, step)) step = kith_session_progress_of(session).confirmed_step;
    return kith_session_visit(session, step, pack, state);
}

kith_packed_state kith_unpack_state(kith_reader *in)
{
    kith_packed_state state = {.step = kith_read_serial(in)};
    state.actions = kith_read_fixed(in, 8);
    state.setting = kith_read_fixed(in, 8);
    state.size = kith_reader_left(*in);
    state.save = kith_read_bytes(in, state.size);
    return state;
}

static void upload(kith_netplay *netplay, kith_purpose purpose, const kith_buffer *state)
{
    size_t size = state->failed ? 0 : state->size;
    for (size_t at = 0; at <= size; at += KITH_STATE_CHUNK) {
        bool last = size - at < KITH_STATE_CHUNK;
        kith_buffer *out = kith_begin_message(&netplay->dialer.message, KITH_PEER_UPLOAD);
        kith_write_varint(out, purpose);
        kith_write_varint(out, last);
        if (at < size)
            kith_buffer_append(out, state->data + at, last ? size - at : KITH_STATE_CHUNK);
        kith_dialer_send(&netplay->dialer, KITH_RELIABLE);
    }
}

void kith_take_request_for_state(kith_netplay *netplay, kith_reader *in)
{
    kith_purpose purpose = (kith_purpose)kith_read_below(in, KITH_PURPOSES);
    int64_t step = kith_read_serial(in);
    if (!kith_reader_done(in)) return;
    kith_buffer state = {.allocator = netplay->allocator};
    if (kith_pack_state(netplay, purpose == KITH_FOR_DESYNC ? step : -1, &state) == KITH_OK ||
        purpose == KITH_FOR_DESYNC || netplay->session)
        upload(netplay, purpose, &state);
    else
        kith_fail_netplay(netplay);
    kith_buffer_free(&state);
}

// A peer's state gets every check that a save from a file does.
static kith_status load(kith_netplay *netplay, kith_packed_state state)
{
    kith_sim *sim = netplay->sim;
    KITH_TRY(kith_load_named(sim, "the state from another player", state.save, state.size));
    if (kith_step_count(sim) != state.step ||
        kith_step_rate(sim) != netplay->identity.steps_per_second)
        return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_DAMAGED, NULL,
                         "the state from another player is not of step %" PRId64 " of this game",
                         state.step);
    uint64_t setting;
    KITH_TRY(kith_hash_setting(sim, &setting));
    const kith_level *level = kith_current_level(sim);
    if (setting != state.setting)
        return KITH_FAIL(
            kith_sim_report(sim), KITH_ERROR_VERSION, NULL,
            "another level: the match is in \"%s\", whose files or classes differ here",
            level ? kith_level_name(level) : "");
    if (kith_hash_actions(sim) == state.actions) return KITH_OK;
    return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_VERSION, NULL,
                     "the levels that the match has been through number their actions differently "
                     "here; declare all actions in the first level");
}

static kith_status begin_session(kith_netplay *netplay, int64_t first_step)
{
    kith_session_def def = kith_default_session_def();
    def.players = netplay->info.seats;
    def.window = netplay->def.window;
    def.history = netplay->def.history;
    netplay->session = kith_session_create(netplay->sim, &def);
    if (!netplay->session) return kith_last_error(netplay->sim)->code;
    int64_t step = kith_step_count(netplay->sim);
    netplay->reached = netplay->hashed = netplay->log->end = netplay->resender.acknowledged = step;
    netplay->last_step = netplay->def.steps < 0 ? INT64_MAX : first_step + netplay->def.steps;
    netplay->info.confirmed_step = step;
    netplay->info.stage = KITH_NETPLAY_PLAYING;
    if (step <= netplay->last_step) return KITH_OK;
    return KITH_FAIL(kith_sim_report(netplay->sim), KITH_ERROR_LIMIT, NULL,
                     "the match is at step %" PRId64 " already, past the last one wanted, %" PRId64,
                     step, netplay->last_step);
}

void kith_take_start_state(kith_netplay *netplay, kith_reader *in)
{
    int64_t first_step = kith_read_serial(in);
    bool given = kith_reader_more(in);
    kith_packed_state state = given ? kith_unpack_state(in) : (kith_packed_state){0};
    if (in->failed) return;
    if ((given && load(netplay, state) != KITH_OK) || begin_session(netplay, first_step) != KITH_OK)
        kith_fail_netplay(netplay);
}
