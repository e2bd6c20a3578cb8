// The editor's panel for the chosen object's props. A click on one starts typing over it.
#include "common/records.h"
#include "view/view.h"

enum { PANEL_WIDTH = 440, PANEL_MARGIN = 14, ROW_GAP = 8, LABEL_WIDTH = 92 };

// Text as it is, and anything else as JSON. To be freed.
static char *prop_text(const zone_object *object, const kith_field *member)
{
    const void *data = (const char *)&object->props + member->offset;
    if (member->type->kind == KITH_KIND_STR) return need(strdup(*(const char *const *)data));
    if (member->type->kind == KITH_KIND_ENUM)
        return need(strdup(member->type->choices[*(const int32_t *)data]));
    return need(json_text(member->type, data));
}

static void erase_last_character(char *text)
{
    size_t length = strlen(text);
    while (length && ((unsigned char)text[length - 1] & 0xc0U) == 0x80) length--;
    text[length ? length - 1 : 0] = 0;
}

static void take_typing(view *window, const zone_object *object)
{
    editor *state = &window->edit;
    const kith_app *app = window->app;
    const char *typed = kith_app_typed(app);
    size_t length = strlen(state->text);
    if (length + strlen(typed) < sizeof state->text)
        memcpy(state->text + length, typed, strlen(typed) + 1);
    if (kith_app_pressed(app, "Backspace")) erase_last_character(state->text);
    if (kith_app_pressed(app, "Delete")) state->text[0] = 0;
    bool enters = kith_app_pressed(app, "Return");
    if (enters)
        ask(window->link, &SetProp_type,
            &(SetProp){object->place.id, state->prop->name, state->text});
    if (enters || kith_app_pressed(app, "Escape")) state->prop = NULL;
}

// Returns the row's height, and draws it unless `at` is null.
static float lay_out_row(view *window, const zone_object *object, const kith_field *member,
                         const kith_vec2 *at)
{
    editor *state = &window->edit;
    bool typing = state->prop && state->prop == member;
    char *stored = prop_text(object, member), shown[sizeof state->text + 1];
    snprintf(shown, sizeof shown, "%s%s", typing ? state->text : stored, typing ? "|" : "");
    kith_text_style style = text_style(16, typing ? GOLD : PAPER, KITH_ALIGN_LEFT);
    style.wrap = PANEL_WIDTH - 2 * PANEL_MARGIN - LABEL_WIDTH - ROW_GAP;
    float height = fmaxf(kith_measure_text(window->canvas, shown, style).y, 18) + ROW_GAP;
    if (at) {
        kith_rect field = {at->x + LABEL_WIDTH, at->y, style.wrap + ROW_GAP, height};
        write_at(window, (kith_vec2){at->x, at->y + 4}, text_style(16, FADED, KITH_ALIGN_LEFT),
                 "%s", member->name);
        // A value that is too long for the edit buffer must be edited in the file.
        if (button(window, field, "", false) && strlen(stored) < sizeof state->text) {
            state->prop = member;
            snprintf(state->text, sizeof state->text, "%s", stored);
        }
        kith_draw_text(window->canvas, shown, (kith_vec2){field.x + 4, field.y + 4}, style);
    }
    free(stored);
    return height + ROW_GAP / 2.0F;
}

void run_props_panel(view *window, const zone_object *object)
{
    editor *state = &window->edit;
    const kith_type *type = object ? props_type(object->place.prefab) : NULL;
    if (!type || !type->member_count) {
        state->prop = NULL;
        return;
    }
    if (state->prop) take_typing(window, object);

    kith_rect plate = {kith_canvas_size(window->canvas).x - PANEL_WIDTH - 14, 110, PANEL_WIDTH, 48};
    for (int i = 0; i < type->member_count; i++)
        plate.height += lay_out_row(window, object, &type->members[i], NULL);
    draw_plate(window, plate);
    kith_vec2 at = {plate.x + PANEL_MARGIN, plate.y + PANEL_MARGIN};
    for (int i = 0; i < type->member_count; i++)
        at.y += lay_out_row(window, object, &type->members[i], &at);
    write_at(window, (kith_vec2){at.x, at.y + 4}, text_style(15, FADED, KITH_ALIGN_LEFT), "%s",
             state->prop ? "Enter save   Escape cancel   Delete clear" : "Click a prop to edit it");
}
