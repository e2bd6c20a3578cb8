#include "app/app.h"

#include "core/os/process.h"

// Bounds the memory: a history holds about this many entities, over all its steps.
enum { MAX_ENTITIES = 1000000, KEY_STATE_INTERVAL = 60 };

// A reload must show within a second, however large the states are.
static const double carrying_seconds = 0.2;

static kith_past_step *step_at(const kith_history *history, int64_t step)
{
    return &history->steps[step % history->ring.length];
}

static bool has_state(const kith_history *history, int64_t step)
{
    return kith_ring_find(&history->ring, step) && step_at(history, step)->has_state;
}

static void free_history(const kith_allocator *allocator, kith_history *history)
{
    for (int i = 0; history->steps && i < history->ring.length; i++)
        kith_free(allocator, history->steps[i].inputs.items);
    kith_free(allocator, history->steps);
    kith_ring_free(&history->ring);
    *history = (kith_history){.fed = history->fed};
}

static bool begin_history(const kith_allocator *allocator, kith_history *history, kith_sim *sim,
                          int length)
{
    history->first = history->last = kith_step_count(sim);
    history->timeline = kith_timeline(sim);
    if (kith_ring_init(&history->ring, sim, length) != KITH_OK) return false;
    history->steps = kith_allocate_zeroed(allocator, sizeof *history->steps * (size_t)length);
    if (!history->steps) kith_ring_free(&history->ring);
    return history->steps != NULL;
}

// A restore, a rollback by the game or a change of level ends the timeline that the history has.
static void check_timeline(kith_history *history, kith_sim *sim)
{
    int64_t now = kith_step_count(sim);
    if (history->timeline != kith_timeline(sim) || now < history->first || now > history->last ||
        (history->first < now && !has_state(history, history->first)))
        history->first = history->last = now;
    history->timeline = kith_timeline(sim);
}

// The oldest steps make room, back to one whose state is there to start from.
static bool keep_present(kith_history *history)
{
    int64_t now = kith_step_count(history->ring.sim);
    bool kept = step_at(history, now)->has_state = kith_ring_take(&history->ring) == KITH_OK;
    if (now - history->first >= history->ring.length)
        history->first = now - history->ring.length + 1;
    while (history->first < now && !has_state(history, history->first)) history->first++;
    return kept;
}

static void forget_states_after(const kith_history *history, int64_t step)
{
    for (int64_t later = history->last; later > step; later--)
        if (kith_ring_find(&history->ring, later)) step_at(history, later)->has_state = false;
}

// False if the app is to keep no history, or cannot.
static bool fit_history(kith_app *app)
{
    kith_history *history = &app->history;
    kith_sim *sim = app->def.sim;
    if (!sim || app->def.history_steps <= 0 || app->forbids_edits) return false;
    check_timeline(history, sim);
    int affordable = MAX_ENTITIES / (kith_entity_count(sim) + 1) + 1;
    int length = (affordable < app->def.history_steps ? affordable : app->def.history_steps) + 1;
    if (history->ring.length > 0 && length >= history->ring.length / 4 &&
        length / 4 <= history->ring.length)
        return true;
    free_history(&app->allocator, history);
    return begin_history(&app->allocator, history, sim, length);
}

void kith_history_begin_step(kith_app *app)
{
    kith_history *history = &app->history;
    if (history->fed) {
        int players;
        kith_last_input(app->def.sim, &players);
        for (int i = 0; i < players; i++) kith_set_input(app->def.sim, i, &(kith_input){{0}});
    }
    history->fed = false;
    bool kept = fit_history(app) && keep_present(history);
    history->stepping = kept ? kith_step_count(app->def.sim) : -1;
}

void kith_history_feed(kith_app *app, bool touched)
{
    kith_history *history = &app->history;
    if (touched) history->replays = false;
    if (!history->replays || history->stepping < 0 || history->stepping >= history->last) return;
    const kith_past_step *past = step_at(history, history->stepping);
    for (int i = 0; i < past->inputs.count; i++)
        kith_set_input(app->def.sim, i, &past->inputs.items[i]);
    history->fed = true;
}

static bool same_input(const kith_past_step *past, const kith_input *inputs, int players)
{
    static const kith_input none;
    for (int i = 0; i < players || i < past->inputs.count; i++) {
        const kith_input *then = i < past->inputs.count ? &past->inputs.items[i] : &none;
        const kith_input *now = i < players ? &inputs[i] : &none;
        for (int j = 0; j < KITH_MAX_ACTIONS; j++)
            if (then->actions[j] != now->actions[j]) return false;
    }
    return true;
}

static bool keep_input(const kith_allocator *allocator, kith_past_step *past,
                       const kith_input *inputs, int players)
{
    if (!KITH_RESERVE(allocator, &past->inputs, players)) return false;
    kith_copy_bytes(past->inputs.items, inputs, sizeof *inputs * (size_t)players);
    past->inputs.count = players;
    return true;
}

// An `advance` may have gone back, stood still or run several steps, and then there is no one
// input.
void kith_history_end_step(kith_app *app)
{
    kith_history *history = &app->history;
    kith_sim *sim = app->def.sim;
    int64_t began = history->stepping;
    history->stepping = -1;
    if (began < 0 || history->timeline != kith_timeline(sim) || kith_step_count(sim) <= began)
        return;
    forget_states_after(history, began);
    int players;
    const kith_input *inputs = kith_last_input(sim, &players);
    int64_t now = kith_step_count(sim);
    if (now <= history->last && same_input(step_at(history, began), inputs, players)) return;
    history->last = now;
    history->replays = false;
    if (now - began >= history->ring.length) history->first = began = now;
    for (int64_t step = began; step < now; step++) {
        if (step > began) step_at(history, step)->has_state = false;
        if (!keep_input(&app->allocator, step_at(history, step), inputs, players))
            history->first = now;
    }
}

void kith_history_span(kith_app *app, int64_t *first, int64_t *last)
{
    check_timeline(&app->history, app->def.sim);
    *first = app->history.first;
    *last = app->history.last;
}

// It stops short if a step fails or changes the level.
static void run_again_to(kith_history *history, int64_t step)
{
    kith_sim *sim = history->ring.sim;
    while (kith_step_count(sim) < step) {
        const kith_past_step *past = step_at(history, kith_step_count(sim));
        kith_step_options options = {
            .input = past->inputs.items, .player_count = past->inputs.count, .muted = true};
        if (kith_step_with(sim, &options) != KITH_OK || !has_state(history, history->first) ||
            !keep_present(history))
            return;
    }
}

static bool go(kith_app *app, int64_t step, bool replays)
{
    kith_history *history = &app->history;
    kith_sim *sim = app->def.sim;
    if (!fit_history(app) || step == kith_step_count(sim) || !keep_present(history) ||
        step < history->first || step > history->last)
        return false;
    int64_t start = step;
    while (start > history->first && !has_state(history, start)) start--;
    if (kith_ring_rollback(&history->ring, start) != KITH_OK) return false;
    history->timeline = kith_timeline(sim);
    run_again_to(history, step);
    history->replays = replays;
    history->stepping = -1;
    if (app->def.on_change) app->def.on_change(app->def.user, app);
    return true;
}

bool kith_history_go(kith_app *app, int64_t step)
{
    return go(app, step, true);
}

// A game that rewinds means its player to play on from there.
bool kith_app_rewind(kith_app *app)
{
    return app->def.sim && go(app, kith_step_count(app->def.sim) - 1, false);
}

void kith_note_change(kith_app *app)
{
    check_timeline(&app->history, app->def.sim);
    forget_states_after(&app->history, kith_step_count(app->def.sim));
    if (app->def.on_change) app->def.on_change(app->def.user, app);
}

// Actions may have been added or taken away, so they go by name.
static void renumber_actions(kith_history *history, const kith_sim *from, const kith_sim *to)
{
    int numbers[KITH_MAX_ACTIONS];
    int count = 0;
    for (const kith_action_def *action; (action = kith_action_at(from, count)); count++)
        numbers[count] = kith_action_number(to, action->name);
    for (int i = 0; i < history->ring.length; i++) {
        for (int player = 0; player < history->steps[i].inputs.count; player++) {
            kith_input *input = &history->steps[i].inputs.items[player];
            kith_input moved = {{0}};
            for (int j = 0; j < count; j++)
                if (numbers[j] >= 0) moved.actions[numbers[j]] = input->actions[j];
            *input = moved;
        }
    }
}

// Returns the first step count that was carried, or else the present one.
static int64_t carry_key_states(const kith_history *old, kith_history *moved, kith_carry_fn *carry,
                                void *user)
{
    int64_t now = kith_step_count(moved->ring.sim);
    int64_t first = now;
    double deadline = kith_seconds_now() + carrying_seconds;
    for (int64_t step = old->first; step < now && kith_seconds_now() < deadline; step++) {
        if (!has_state(old, step)) continue;
        if (kith_ring_rollback(&old->ring, step) == KITH_OK &&
            carry(user, old->ring.sim, moved->ring.sim) &&
            kith_ring_take(&moved->ring) == KITH_OK) {
            step_at(moved, step)->has_state = true;
            if (step < first) first = step;
        }
        step += KEY_STATE_INTERVAL - 1;
    }
    return first;
}

void kith_history_move(kith_app *app, kith_sim *to, kith_carry_fn *carry, void *user)
{
    kith_history *old = &app->history;
    kith_history moved = {.replays = old->replays};
    int64_t now = kith_step_count(to);
    check_timeline(old, app->def.sim);
    if (old->ring.length > 0 && keep_present(old) &&
        begin_history(&app->allocator, &moved, to, old->ring.length) && keep_present(&moved)) {
        moved.first = carry_key_states(old, &moved, carry, user);
        moved.last = old->last;
        // The simulation has held this state a moment ago, so it has room for it.
        kith_ring_rollback(&moved.ring, now);
        moved.timeline = kith_timeline(to);
        for (int i = 0; i < moved.ring.length; i++) {
            bool carried = moved.steps[i].has_state;
            moved.steps[i] = old->steps[i];
            moved.steps[i].has_state = carried;
            old->steps[i] = (kith_past_step){0};
        }
        renumber_actions(&moved, app->def.sim, to);
    }
    free_history(&app->allocator, old);
    app->history = moved;
}

void kith_history_free(kith_app *app)
{
    free_history(&app->allocator, &app->history);
}
