// The views of what is not an entity: globals, timers, events, the profile and the network.
#include "app/editor/editor.h"

#include <kith/event.h>
#include <kith/global.h>
#include <kith/profile.h>
#include <kith/timer.h>

#include <inttypes.h>
#include <stdio.h>

enum { MAX_TIMERS_SHOWN = 500, MAX_PROFILE_ROWS = 100 };

void kith_show_globals(kith_editor *editor)
{
    kith_sim *sim = kith_editor_sim(editor);
    if (!kith_global_at(sim, 0)) kith_ui_paragraph(KITH_UI_FAINT, "This game has no globals.");
    for (int i = 0; kith_global_at(sim, i); i++) {
        kith_ui_push_index(i);
        kith_show_fields(editor, kith_global_at(sim, i), KITH_PLAIN_FIELD_COUNT);
        kith_ui_begin_disabled(editor->app->forbids_edits);
        if (kith_current_level(sim) && kith_ui_button("Write to level"))
            kith_editor_write_back(editor, kith_global_at(sim, i));
        kith_ui_end_disabled();
        kith_ui_pop_scope();
    }
}

// `hit to arena-3 {damage: 5}`
static const char *describe_event(kith_editor *editor, const kith_event *event)
{
    kith_sim *sim = kith_editor_sim(editor);
    kith_converter converter = kith_live_converter(sim, editor->arena);
    kith_value data;
    bool has_data = event->data && event->type->member_count > 0 &&
                    kith_encode(&converter, event->type, event->data, &data);
    return kith_editor_format(editor, "%s%s%s %s", event->type->name, event->target ? " to " : "",
                              kith_entity_id(sim, event->target).text,
                              has_data ? kith_summarize_value(editor, &data) : "");
}

void kith_show_timers(kith_editor *editor)
{
    kith_timer *timers = KITH_NEW(editor->arena, kith_timer, MAX_TIMERS_SHOWN);
    int count = timers ? kith_list_timers(kith_editor_sim(editor), timers, MAX_TIMERS_SHOWN) : 0;
    kith_ui_paragraph(KITH_UI_FAINT,
                      kith_editor_format(editor, "%d waiting, with their steps to go", count));
    for (int i = 0; i < count && i < MAX_TIMERS_SHOWN; i++) {
        const char *again =
            timers[i].every ? kith_editor_format(editor, ", then every %" PRId64, timers[i].every)
                            : "";
        kith_ui_paragraph(KITH_UI_PLAIN,
                          kith_editor_format(editor, "%" PRId64 "%s: %s", timers[i].steps_left,
                                             again, describe_event(editor, &timers[i].event)));
    }
}

static void log_event(void *user, const kith_event *event)
{
    kith_editor *editor = user;
    kith_event_log *log = &editor->log;
    snprintf(log->lines[log->count++ % KITH_EVENT_LINES], sizeof *log->lines, "%" PRId64 ": %s",
             kith_step_count(kith_editor_sim(editor)), describe_event(editor, event));
}

void kith_show_events(kith_editor *editor)
{
    kith_event_log *log = &editor->log;
    if (!log->subscription)
        log->subscription = kith_subscribe(kith_editor_sim(editor), NULL, log_event, editor);
    kith_ui_paragraph(KITH_UI_FAINT, "Delivered since this opened, by step, latest first");
    for (int64_t i = log->count - 1; i >= 0 && i >= log->count - KITH_EVENT_LINES; i--)
        kith_ui_paragraph(KITH_UI_PLAIN, log->lines[i % KITH_EVENT_LINES]);
}

void kith_show_profile(kith_editor *editor)
{
    const kith_draw_counters *drawn = &editor->app->counters;
    kith_ui_paragraph(
        KITH_UI_PLAIN,
        kith_editor_format(editor,
                           "Drawing: %.1f ms, %d calls, %d meshes, %d culled, %d transforms sent",
                           (double)drawn->seconds * 1000, drawn->draw_calls, drawn->instances,
                           drawn->culled, drawn->transforms_uploaded));
    kith_sim *sim = kith_editor_sim(editor);
    if (!kith_profiling(sim)) editor->profiles = kith_start_profile(sim) == KITH_OK;
    kith_profile_row rows[MAX_PROFILE_ROWS];
    int count = kith_profile_rows(sim, rows, MAX_PROFILE_ROWS);
    kith_ui_paragraph(KITH_UI_FAINT, "ms in a step: mean, worst");
    for (int i = 0; i < count && i < MAX_PROFILE_ROWS; i++) {
        const kith_profile_row *row = &rows[i];
        double mean = row->steps > 0 ? row->total / (double)row->steps : 0;
        kith_ui_text(row->kind == KITH_PROFILE_STEP ? KITH_UI_STRONG : KITH_UI_PLAIN,
                     kith_editor_format(editor, "%.2f  %.2f  %s %s", mean * 1000, row->worst * 1000,
                                        row->name, row->hook));
    }
}

void kith_show_network(kith_editor *editor)
{
    const char *figures = editor->app->inspector.network;
    kith_ui_paragraph(*figures ? KITH_UI_PLAIN : KITH_UI_FAINT,
                      *figures ? figures : "This game is not on a network.");
}

void kith_stop_monitors(kith_editor *editor)
{
    if (editor->log.subscription)
        kith_unsubscribe(kith_editor_sim(editor), editor->log.subscription);
    if (editor->profiles) kith_stop_profile(kith_editor_sim(editor));
    editor->log.subscription = 0;
    editor->profiles = false;
}
