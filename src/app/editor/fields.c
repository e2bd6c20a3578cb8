// The inspector's view of one entity's state, and edits to it. Values are typed as YAML.
#include "app/editor/widgets.h"

#include "core/base/text.h"
#include "data/document/json_writer.h"

#include <kith/document.h>

#include <math.h>
#include <stdio.h>

// Refusals go to the panel, and not to the game's log.
static void apply(kith_app *app, const char *field, const char *text)
{
    kith_inspector *inspector = &app->inspector;
    kith_sim *sim = app->def.sim;
    kith_arena *arena = kith_arena_create(&app->allocator);
    if (!arena) return;
    kith_report outer = *kith_sim_report(sim);
    *kith_sim_report(sim) = (kith_report){0};
    kith_value value;
    kith_status status =
        kith_parse_yaml(arena, field, text, strlen(text), &value, kith_sim_report(sim));
    if (status == KITH_OK) status = kith_set(sim, inspector->selected, field, value);
    snprintf(inspector->message, sizeof inspector->message, "%s",
             kith_problem_text(&kith_sim_report(sim)->last_error));
    *kith_sim_report(sim) = outer;
    kith_arena_destroy(arena);
    if (status != KITH_OK) return;
    inspector->focus = KITH_FOCUS_NONE;
    kith_note_change(app);
}

// Shorter than JSON, and to three decimals, for reading at a glance.
static void put_brief(kith_buffer *out, const kith_value *value)
{
    enum { LONGEST = 120 };
    bool map = value->kind == KITH_VALUE_MAP;
    if (kith_value_is_real(value)) {
        kith_value rounded = kith_value_f32((float)(round(value->as.real * 1000) / 1000 + 0.0));
        kith_write_json_line(out, &rounded);
    } else if (!map && value->kind != KITH_VALUE_LIST) {
        kith_write_json_line(out, value);
    } else {
        bool vector = map && kith_streq(value->count ? value->as.members[0].key : "", "x") &&
                      value->count <= 4;
        kith_buffer_text(out, vector ? "" : map ? "{" : "[");
        for (int i = 0; i < value->count && out->size < LONGEST; i++) {
            kith_buffer_text(out, i > 0 ? ", " : "");
            if (map && !vector) kith_buffer_format(out, "%s: ", value->as.members[i].key);
            put_brief(out, map ? &value->as.members[i].value : &value->as.items[i]);
        }
        kith_buffer_text(out, vector ? "" : map ? "}" : "]");
    }
}

static void begin_edit(kith_app *app, const char *field, const kith_value *value, kith_buffer *text)
{
    kith_inspector *inspector = &app->inspector;
    if (value->kind == KITH_VALUE_BOOL) {
        apply(app, field, value->as.boolean ? "false" : "true");
        return;
    }
    kith_buffer_clear(text);
    kith_write_json_line(text, value);
    bool fits = !text->failed && text->size < sizeof inspector->edit &&
                strlen(field) < sizeof inspector->field;
    snprintf(inspector->message, sizeof inspector->message,
             fits ? "Enter sets it; Escape leaves it." : "That is too long to edit here.");
    if (!fits) return;
    snprintf(inspector->edit, sizeof inspector->edit, "%s", text->data);
    snprintf(inspector->field, sizeof inspector->field, "%s", field);
    inspector->focus = KITH_FOCUS_FIELD;
    inspector->replacing = true;
}

// True if it was clicked, after which the entity may have changed.
static bool draw_field(kith_app *app, kith_rect row, const char *field, kith_buffer *text)
{
    kith_inspector *inspector = &app->inspector;
    kith_sim *sim = app->def.sim;
    kith_value value = kith_value_string("(cannot be read)");
    kith_report outer = *kith_sim_report(sim);
    *kith_sim_report(sim) = (kith_report){0};
    kith_get(sim, inspector->selected, field, &value);
    *kith_sim_report(sim) = outer;

    kith_label(app, (kith_vec2){row.x + 10, row.y}, KITH_FAINT_INK, field);
    kith_rect box = {row.x + row.width * 0.38F, row.y, row.width * 0.62F - 8, KITH_ROW};
    if (inspector->focus == KITH_FOCUS_FIELD && kith_streq(inspector->field, field)) {
        if (kith_text_box(app, box, inspector->edit, "", true)) inspector->replacing = false;
        return false;
    }
    if (kith_within(box, inspector->pointer)) kith_fill_rect(&app->canvas, box, 4, KITH_WELL);
    kith_buffer_clear(text);
    put_brief(text, &value);
    if (!text->failed) kith_label(app, (kith_vec2){box.x + 5, box.y}, KITH_INK, text->data);
    if (!kith_take_click(app, box)) return false;
    begin_edit(app, field, &value, text);
    return true;
}

static float draw_heading(kith_app *app, kith_rect rect, kith_buffer *text)
{
    kith_sim *sim = app->def.sim;
    kith_entity entity = app->inspector.selected;
    float width =
        kith_label(app, (kith_vec2){rect.x + 10, 8}, KITH_ACCENT, kith_entity_name(sim, entity));
    kith_label(app, (kith_vec2){rect.x + 18 + width, 8}, KITH_FAINT_INK,
               kith_entity_id(sim, entity).text);
    const kith_behavior *behavior;
    for (int i = 0; (behavior = kith_behavior_at(sim, entity, i)) != NULL; i++)
        kith_buffer_format(text, "%s%s", i > 0 ? ", " : "", behavior->name);
    kith_text_style style = {.size = 14, .color = KITH_INK, .wrap = rect.width - 20};
    const char *names = text->data && !text->failed ? text->data : "";
    kith_draw_text(&app->canvas, names, (kith_vec2){rect.x + 10, 32}, style);
    return 42 + kith_measure_text(&app->canvas, names, style).y;
}

void kith_draw_fields(kith_app *app, kith_rect rect)
{
    kith_inspector *inspector = &app->inspector;
    kith_sim *sim = app->def.sim;
    if (inspector->committed && inspector->focus == KITH_FOCUS_FIELD)
        apply(app, inspector->field, inspector->edit);
    if (!kith_alive(sim, inspector->selected)) return;
    kith_buffer text = {.allocator = &app->allocator};
    kith_fill_rect(&app->canvas, rect, 0, KITH_PANEL);
    rect.y = draw_heading(app, rect, &text);
    kith_text_style style = {.size = 14, .color = KITH_ACCENT, .wrap = rect.width - 20};
    float footer = kith_measure_text(&app->canvas, inspector->message, style).y + 8;
    kith_draw_text(&app->canvas, inspector->message, (kith_vec2){rect.x + 10, rect.height - footer},
                   style);
    rect.height -= rect.y + footer;

    const kith_composition *composition = kith_composition_of(sim, inspector->selected);
    kith_value loose = kith_undeclared_fields(sim, inspector->selected);
    int count = composition->field_count + loose.count;
    kith_canvas_push(&app->canvas);
    kith_canvas_clip(&app->canvas, rect);
    kith_scroll(app, rect, count, &inspector->field_scroll);
    for (int i = 0; i < count; i++) {
        kith_rect row = {rect.x, rect.y + (float)i * KITH_ROW - inspector->field_scroll, rect.width,
                         KITH_ROW};
        const char *field = i < composition->field_count
                                ? composition->fields[i].name
                                : loose.as.members[i - composition->field_count].key;
        if (draw_field(app, row, field, &text) && !kith_alive(sim, inspector->selected)) break;
    }
    kith_canvas_pop(&app->canvas);
    kith_buffer_free(&text);
}
