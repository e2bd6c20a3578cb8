#include "app/app.h"

// Bounds the memory: a history holds about this many entities, over all its steps.
enum { MOST_ENTITIES = 1000000 };

static kith_checkpoint **place_for(const kith_history *history, int64_t step)
{
    return &history->ring.items[history->ring.count > 0 ? step % history->ring.count : 0];
}

// A restore, a rollback by the game or a change of level ends the timeline that the history has.
static void check_timeline(kith_app *app)
{
    kith_history *history = &app->history;
    kith_sim *sim = app->def.sim;
    int64_t now = kith_step_count(sim);
    bool dropped = history->end > history->first &&
                   kith_checkpoint_step(*place_for(history, history->end - 1)) < 0;
    if (dropped || history->replacements != sim->replacements || now < history->first ||
        now > history->end)
        history->first = history->end = now;
    history->replacements = sim->replacements;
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
    if (history->ring.count == 0 || length < history->ring.count / 4 ||
        length / 4 > history->ring.count) {
        kith_history_free(app);
        if (!KITH_RESERVE(&app->allocator, &history->ring, length)) return;
        while (history->ring.count < length) history->ring.items[history->ring.count++] = NULL;
        history->first = history->end = now;
    }
    kith_checkpoint **checkpoint = place_for(history, now);
    if (!*checkpoint) *checkpoint = kith_checkpoint_create(sim);
    bool kept = *checkpoint && kith_checkpoint_take(*checkpoint) == KITH_OK;
    history->end = now + kept;
    if (!kept) history->first = now;
    if (history->end - history->first > history->ring.count)
        history->first = history->end - history->ring.count;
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
        kith_rollback(*place_for(history, step)) != KITH_OK)
        return false;
    history->replacements = sim->replacements;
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
    for (int i = 0; i < history->ring.count; i++) kith_checkpoint_destroy(history->ring.items[i]);
    kith_free(&app->allocator, (void *)history->ring.items);
    *history = (kith_history){.replacements = history->replacements};
}
