#include "app/app.h"

// Bounds the memory: a history holds about this many entities, over all its steps.
enum { MOST_ENTITIES = 1000000 };

// A restore, a rollback by the game or a change of level ends the timeline that the history has.
static void check_timeline(kith_app *app)
{
    kith_history *history = &app->history;
    kith_sim *sim = app->def.sim;
    int64_t now = kith_step_count(sim);
    bool dropped =
        history->end > history->first && !kith_ring_find(&history->ring, history->end - 1);
    if (dropped || history->timeline != kith_timeline(sim) || now < history->first ||
        now > history->end)
        history->first = history->end = now;
    history->timeline = kith_timeline(sim);
}

void kith_history_record(kith_app *app)
{
    kith_history *history = &app->history;
    kith_sim *sim = app->def.sim;
    if (!sim || app->def.history_steps <= 0) return;
    check_timeline(app);
    int affordable = MOST_ENTITIES / (kith_entity_count(sim) + 1) + 1;
    int length = (affordable < app->def.history_steps ? affordable : app->def.history_steps) + 1;
    int64_t now = kith_step_count(sim);
    if (history->ring.length == 0 || length < history->ring.length / 4 ||
        length / 4 > history->ring.length) {
        kith_history_free(app);
        if (kith_ring_init(&history->ring, sim, length) != KITH_OK) return;
        history->first = history->end = now;
    }
    bool kept = kith_ring_take(&history->ring) == KITH_OK;
    history->end = now + kept;
    if (!kept) history->first = now;
    if (history->end - history->first > history->ring.length)
        history->first = history->end - history->ring.length;
}

void kith_history_span(kith_app *app, int64_t *first, int64_t *last)
{
    check_timeline(app);
    int64_t now = kith_step_count(app->def.sim);
    *first = app->history.first;
    *last = now < app->history.end ? app->history.end - 1 : now;
}

bool kith_history_go(kith_app *app, int64_t step)
{
    kith_history *history = &app->history;
    kith_sim *sim = app->def.sim;
    if (!sim) return false;
    check_timeline(app);
    if (kith_step_count(sim) == history->end) kith_history_record(app);
    if (step < history->first || step >= history->end || step == kith_step_count(sim) ||
        kith_ring_rollback(&history->ring, step) != KITH_OK)
        return false;
    history->timeline = kith_timeline(sim);
    kith_note_change(app);
    return true;
}

bool kith_app_rewind(kith_app *app)
{
    return app->def.sim && kith_history_go(app, kith_step_count(app->def.sim) - 1);
}

void kith_note_change(kith_app *app)
{
    if (app->def.on_change) app->def.on_change(app->def.user, app);
}

void kith_history_free(kith_app *app)
{
    kith_history *history = &app->history;
    kith_ring_free(&history->ring);
    *history = (kith_history){.timeline = history->timeline};
}
