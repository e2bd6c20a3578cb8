#include "core/rollback/effect_ledger.h"
#include "core/state/hash.h"

#include <kith/session.h>
#include <kith/snapshot.h>

#include <inttypes.h>
#include <math.h>

// The input received for one step.
typedef struct arrivals {
    int64_t step;
    uint32_t players, absent, guessed; // a bit each
    kith_input *input;
} arrivals;

// A step that is not confirmed.
typedef struct prediction {
    kith_entity first_new_handle; // later entities were spawned after the checkpoint
    kith_input *input;            // the input that the step ran with
    uint32_t absent;              // the players who were absent in it, a bit each
} prediction;

typedef struct hashed_state {
    int64_t step;
    uint64_t hash;
} hashed_state;

struct kith_session {
    kith_sim *sim;
    kith_session_def def;
    kith_arena *arena; // holds the session too
    kith_session_progress progress;
    int64_t step;    // where the session left the simulation
    int64_t reached; // the furthest it has been; ahead of `step` while a transition waits
    uint64_t timeline;
    int64_t awaited[KITH_MAX_PLAYERS];
    kith_input confirmed_input[KITH_MAX_PLAYERS]; // of the last confirmed step
    uint32_t confirmed_absent;
    kith_effect_ledger effects;
    kith_checkpoint_ring checkpoints; // of the beginnings of unconfirmed steps, and the history
    // Rings, by step.
    arrivals arrived[KITH_SESSION_REACH];
    hashed_state hashes[KITH_SESSION_REACH];
    prediction predictions[KITH_MAX_SESSION_WINDOW + 1];
};

kith_session_def kith_default_session_def(void)
{
    return (kith_session_def){
        .abi = KITH_ABI, .players = 2, .window = 8, .hash_interval = 1, .effect_slack = 2};
}

static kith_status check_def(kith_sim *sim, const kith_session_def *def)
{
    kith_report *report = &sim->env.report;
    KITH_TRY(kith_check_between_steps(sim, "kith_session_create"));
    KITH_TRY(KITH_CHECK_DEF(report, def, session));
    if (def->players < 1 || def->players > KITH_MAX_PLAYERS)
        return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "players must be from 1 to %d",
                         KITH_MAX_PLAYERS);
    if (def->window < 0 || def->window > KITH_MAX_SESSION_WINDOW)
        return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "window must be from 0 to %d",
                         KITH_MAX_SESSION_WINDOW);
    if (def->hash_interval < 0 || def->effect_slack < 0)
        return KITH_FAIL(report, KITH_ERROR_VALUE, NULL,
                         "hash_interval and effect_slack must not be negative");
    if (def->history < 0 || def->history > KITH_SESSION_REACH)
        return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "history must be from 0 to %d",
                         KITH_SESSION_REACH);
    return KITH_OK;
}

// Only a confirmed step's hash can be read, so no other is computed. For a step that ran on a
// prediction, its checkpoint is hashed.
static void hash_state(kith_session *session, int64_t step)
{
    int interval = session->def.hash_interval;
    if (interval == 0 || step % interval != 0) return;
    const kith_checkpoint *kept = kith_ring_find(&session->checkpoints, step);
    if (step != session->step && !kept) return;
    session->hashes[step % KITH_SESSION_REACH] = (hashed_state){
        step, step == session->step ? kith_hash(session->sim) : kith_hash_checkpoint(kept)};
}

static bool fill_rings(kith_session *session)
{
    int players = session->def.players;
    for (int i = 0; i < KITH_SESSION_REACH; i++) {
        session->hashes[i].step = -1;
        session->arrived[i].input = KITH_NEW(session->arena, kith_input, players);
        if (!session->arrived[i].input) return false;
    }
    for (int i = 0; i <= session->def.window; i++) {
        prediction *slot = &session->predictions[i];
        slot->input = KITH_NEW(session->arena, kith_input, players);
        if (!slot->input) return false;
    }
    int length = session->def.window + 1 + session->def.history;
    return kith_ring_init(&session->checkpoints, session->sim, length) == KITH_OK;
}

kith_session *kith_session_create(kith_sim *sim, const kith_session_def *def)
{
    kith_session_def defaults = kith_default_session_def();
    if (!def) def = &defaults;
    if (check_def(sim, def) != KITH_OK) return NULL;
    kith_arena *arena = kith_arena_create(&sim->env.allocator);
    kith_session *session = arena ? KITH_NEW(arena, kith_session, 1) : NULL;
    if (!session) {
        kith_arena_destroy(arena);
        (void)KITH_OUT_OF_MEMORY(&sim->env.report);
        return NULL;
    }
    session->sim = sim;
    session->def = *def;
    session->arena = arena;
    session->step = session->reached = session->progress.confirmed_step = kith_step_count(sim);
    session->timeline = sim->timeline;
    session->effects = (kith_effect_ledger){.sim = sim, .slack = def->effect_slack};
    for (int i = 0; i < def->players; i++) session->awaited[i] = session->step;
    if (!fill_rings(session)) {
        kith_session_destroy(session);
        (void)KITH_OUT_OF_MEMORY(&sim->env.report);
        return NULL;
    }
    hash_state(session, session->step);
    return sim->session = session;
}

void kith_session_destroy(kith_session *session)
{
    if (!session || kith_check_between_steps(session->sim, "kith_session_destroy") != KITH_OK)
        return;
    if (session->sim->session == session) session->sim->session = NULL;
    kith_ring_free(&session->checkpoints);
    kith_ledger_free(&session->effects);
    kith_arena_destroy(session->arena);
}

// Null if the input has not arrived.
static const kith_input *arrived_input(const kith_session *session, int player, int64_t step)
{
    const arrivals *slot = &session->arrived[step % KITH_SESSION_REACH];
    return slot->step == step && (slot->players >> player & 1) ? &slot->input[player] : NULL;
}

static bool same_input(const kith_input *a, const kith_input *b)
{
    for (int i = 0; i < KITH_MAX_ACTIONS; i++)
        if (a->actions[i] != b->actions[i]) return false;
    return true;
}

static kith_status check_input(const kith_session *session, int player, int64_t step,
                               const kith_input *input)
{
    kith_report *report = &session->sim->env.report;
    KITH_TRY(kith_check_between_steps(session->sim, "kith_session_add_input"));
    if (player < 0 || player >= session->def.players)
        return KITH_FAIL(report, KITH_ERROR_UNKNOWN, NULL,
                         "the session has players 0 to %d, and no player %d",
                         session->def.players - 1, player);
    if (step >= session->progress.confirmed_step + KITH_SESSION_REACH)
        return KITH_FAIL(report, KITH_ERROR_LIMIT, NULL,
                         "player %d's input for step %" PRId64
                         " is past the limit of %d steps from the confirmed one, %" PRId64,
                         player, step, KITH_SESSION_REACH, session->progress.confirmed_step);
    for (int i = 0; i < KITH_MAX_ACTIONS; i++)
        if (!isfinite(input->actions[i]))
            return KITH_FAIL(report, KITH_ERROR_VALUE, NULL,
                             "player %d's input for step %" PRId64
                             " is not a finite number at action %d",
                             player, step, i);
    return KITH_OK;
}

static arrivals *arrivals_at(kith_session *session, int64_t step)
{
    arrivals *slot = &session->arrived[step % KITH_SESSION_REACH];
    if (slot->step != step) *slot = (arrivals){.step = step, .input = slot->input};
    return slot;
}

static kith_status add(kith_session *session, int player, int64_t step, const kith_input *input,
                       bool absent)
{
    KITH_TRY(check_input(session, player, step, input));
    if (step < session->progress.confirmed_step) return KITH_OK;
    arrivals *slot = arrivals_at(session, step);
    const kith_input *earlier = arrived_input(session, player, step);
    if (earlier && (!same_input(earlier, input) || (slot->absent >> player & 1) != absent))
        return KITH_FAIL(&session->sim->env.report, KITH_ERROR_DUPLICATE, NULL,
                         "player %d has already given other input for step %" PRId64, player, step);

    slot->players |= 1U << player;
    slot->absent |= (uint32_t)absent << player;
    slot->input[player] = *input;
    while (arrived_input(session, player, session->awaited[player])) session->awaited[player]++;
    return KITH_OK;
}

kith_status kith_session_add_input(kith_session *session, int player, int64_t step,
                                   const kith_input *input)
{
    return add(session, player, step, input, false);
}

kith_status kith_session_add_absence(kith_session *session, int player, int64_t step)
{
    return add(session, player, step, &(kith_input){{0}}, true);
}

kith_status kith_session_guess_input(kith_session *session, int player, int64_t step,
                                     const kith_input *input)
{
    KITH_TRY(check_input(session, player, step, input));
    if (step < session->progress.confirmed_step || arrived_input(session, player, step))
        return KITH_OK;
    arrivals *slot = arrivals_at(session, step);
    slot->guessed |= 1U << player;
    slot->input[player] = *input;
    return KITH_OK;
}

int64_t kith_session_awaited(const kith_session *session, int player)
{
    return player >= 0 && player < session->def.players ? session->awaited[player] : -1;
}

// The first step that lacks anybody's input.
static int64_t first_incomplete(const kith_session *session)
{
    int64_t first = INT64_MAX;
    for (int i = 0; i < session->def.players; i++)
        if (session->awaited[i] < first) first = session->awaited[i];
    return first;
}

static prediction *prediction_at(kith_session *session, int64_t step)
{
    return &session->predictions[step % (session->def.window + 1)];
}

// The players whose input for a step has arrived or been guessed, a bit each.
static uint32_t known_players(const kith_session *session, int64_t step)
{
    const arrivals *slot = &session->arrived[step % KITH_SESSION_REACH];
    return slot->step == step ? slot->players | slot->guessed : 0;
}

// A player with no known input is predicted to repeat the previous step's.
static const kith_input *best_input(kith_session *session, int player, int64_t step)
{
    if (known_players(session, step) >> player & 1)
        return &session->arrived[step % KITH_SESSION_REACH].input[player];
    if (step == session->progress.confirmed_step) return &session->confirmed_input[player];
    return &prediction_at(session, step - 1)->input[player];
}

static uint32_t best_absent(kith_session *session, int64_t step)
{
    uint32_t known = known_players(session, step);
    uint32_t before = step == session->progress.confirmed_step
                          ? session->confirmed_absent
                          : prediction_at(session, step - 1)->absent;
    return (session->arrived[step % KITH_SESSION_REACH].absent & known) | (before & ~known);
}

static uint32_t present_players(const kith_session *session, uint32_t absent)
{
    return ((1U << session->def.players) - 1) & ~absent;
}

static int64_t first_misprediction(kith_session *session)
{
    for (int64_t step = session->progress.confirmed_step; step < session->step; step++) {
        const prediction *slot = prediction_at(session, step);
        if (slot->absent != best_absent(session, step)) return step;
        for (int i = 0; i < session->def.players; i++)
            if (!same_input(&slot->input[i], best_input(session, i, step))) return step;
    }
    return session->step;
}

static kith_status roll_back(kith_session *session, int64_t step)
{
    KITH_ASSERT(step >= session->progress.confirmed_step && step <= session->step);
    const prediction *slot = prediction_at(session, step);
    KITH_TRY(kith_ring_rollback(&session->checkpoints, step));
    session->step = step;
    session->timeline = session->sim->timeline;
    kith_ledger_rewind(&session->effects, step, slot->first_new_handle);
    return KITH_OK;
}

// Every step so far must have run with the best input there is.
static void confirm(kith_session *session)
{
    KITH_ASSERT(session->progress.confirmed_step <= session->step);
    int64_t step = first_incomplete(session);
    if (step > session->step) step = session->step;
    if (step == session->progress.confirmed_step) return;
    while (session->progress.confirmed_step < step)
        hash_state(session, ++session->progress.confirmed_step);
    session->confirmed_absent = session->arrived[(step - 1) % KITH_SESSION_REACH].absent;
    for (int i = 0; i < session->def.players; i++)
        session->confirmed_input[i] = *arrived_input(session, i, step - 1);
}

// Fails if the session cannot go on. A step's own error, after which it can, goes to `step_status`.
static kith_status run_step(kith_session *session, kith_status *step_status)
{
    prediction *slot = prediction_at(session, session->step);
    slot->absent = best_absent(session, session->step);
    kith_step_options options = {.input = slot->input,
                                 .present = present_players(session, slot->absent),
                                 .player_count = session->def.players,
                                 .muted = true,
                                 .divert = kith_ledger_record,
                                 .user = &session->effects,
                                 .provisional = session->step >= first_incomplete(session)};
    bool kept = options.provisional || session->def.history > 0;
    if (kept) KITH_TRY(kith_ring_take(&session->checkpoints));
    slot->first_new_handle = session->sim->storage.next_handle;
    for (int i = 0; i < session->def.players; i++)
        slot->input[i] = *best_input(session, i, session->step);

    kith_report *report = &session->sim->env.report;
    int shortages = report->memory_error_count;
    kith_status status = kith_step_with(session->sim, &options);
    // A step that ran out of memory, even in one hook's spawn, differs from what the peers ran.
    if (report->memory_error_count != shortages && kept &&
        kith_ring_find(&session->checkpoints, session->step)) {
        KITH_TRY(roll_back(session, session->step));
        return report->last_error.code == KITH_ERROR_MEMORY ? KITH_ERROR_MEMORY
                                                            : KITH_OUT_OF_MEMORY(report);
    }
    if (status != KITH_OK) *step_status = status;
    if (options.held) {
        // The store had room for this checkpoint a step ago, so the rollback needs no memory.
        session->progress.waiting = true;
        return roll_back(session, session->step);
    }
    if (session->step++ < session->reached) session->progress.steps_repeated++;
    if (session->step > session->reached) session->reached = session->step;
    confirm(session);
    return KITH_OK;
}

static kith_status check_untouched(const kith_session *session, const char *call)
{
    kith_sim *sim = session->sim;
    KITH_TRY(kith_check_between_steps(sim, call));
    if (kith_step_count(sim) != session->step || sim->timeline != session->timeline)
        return KITH_MISUSE(sim, "the simulation was stepped, restored or rolled back behind its "
                                "session; make a new session");
    return KITH_OK;
}

static kith_status run_to(kith_session *session, int64_t goal)
{
    KITH_TRY(check_untouched(session, "advancing a session"));
    session->progress.steps_repeated = 0;
    session->progress.waiting = false;
    int64_t wrong = first_misprediction(session);
    if (wrong < session->step) KITH_TRY(roll_back(session, wrong));
    confirm(session);

    int64_t limit = first_incomplete(session) + session->def.window;
    int64_t end = goal < limit ? goal : limit;
    kith_status status = KITH_OK;
    kith_status step_status = KITH_OK;
    while (status == KITH_OK && session->step < end && !session->progress.waiting)
        status = run_step(session, &step_status);
    if (goal > limit) session->progress.waiting = true;
    kith_ledger_flush(&session->effects, session->progress.confirmed_step);
    return status != KITH_OK ? status : step_status;
}

kith_status kith_session_advance(kith_session *session)
{
    return run_to(session, session->reached + 1);
}

kith_status kith_session_correct(kith_session *session)
{
    return run_to(session, session->reached);
}

kith_session_progress kith_session_progress_of(const kith_session *session)
{
    return session->progress;
}

bool kith_session_hash(const kith_session *session, int64_t step, uint64_t *hash)
{
    if (step < 0 || step > session->progress.confirmed_step) return false;
    const hashed_state *state = &session->hashes[step % KITH_SESSION_REACH];
    if (state->step == step) *hash = state->hash;
    return state->step == step;
}

bool kith_session_holds(const kith_session *session, int64_t step)
{
    int64_t confirmed = session->progress.confirmed_step;
    return step <= confirmed && step >= confirmed - session->def.history &&
           (step == session->step || kith_ring_find(&session->checkpoints, step));
}

kith_status kith_session_visit(kith_session *session, int64_t step, kith_state_fn *visit,
                               void *user)
{
    kith_sim *sim = session->sim;
    KITH_TRY(check_untouched(session, "kith_session_visit"));
    if (!visit) return KITH_MISUSE(sim, "kith_session_visit needs a function");
    if (!kith_session_holds(session, step))
        return KITH_FAIL(&sim->env.report, KITH_ERROR_MISSING, NULL,
                         "the session does not hold a confirmed state of step %" PRId64, step);
    if (step == session->step) return visit(user, sim);

    KITH_TRY(kith_ring_take(&session->checkpoints));
    KITH_TRY(kith_ring_rollback(&session->checkpoints, step));
    kith_status status = visit(user, sim);
    KITH_TRY(kith_ring_rollback(&session->checkpoints, session->step));
    session->timeline = sim->timeline;
    return status;
}

kith_session *kith_session_of(const kith_sim *sim)
{
    return sim->session;
}

bool kith_session_recall(const kith_session *session, int64_t step_count, kith_step_options *step)
{
    const arrivals *slot = &session->arrived[step_count % KITH_SESSION_REACH];
    if (step_count >= session->progress.confirmed_step || slot->step != step_count) return false;
    step->input = slot->input;
    step->player_count = session->def.players;
    step->present = present_players(session, slot->absent);
    return true;
}
