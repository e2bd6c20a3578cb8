// The few widgets that the inspector is made of. Each draws itself and says if it was clicked.
#ifndef KITH_APP_EDITOR_WIDGETS_H
#define KITH_APP_EDITOR_WIDGETS_H

#include "app/app.h"

#define KITH_ROW 20.0F
#define KITH_INK 0xe6e9efffU
#define KITH_FAINT_INK 0x8b94a7ffU
#define KITH_ACCENT 0xffb347ffU
#define KITH_PANEL 0x161a22ebU
#define KITH_WELL 0x2a3140ffU

static inline bool kith_within(kith_rect rect, kith_vec2 point)
{
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
           point.y < rect.y + rect.height;
}

// The second is empty while nothing is selected.
kith_rect kith_tree_panel(const kith_app *app);
kith_rect kith_field_panel(const kith_app *app);

bool kith_take_click(kith_app *app, kith_rect rect);

// Returns its width.
float kith_label(kith_app *app, kith_vec2 at, kith_rgba color, const char *text);
bool kith_push_button(kith_app *app, kith_rect rect, const char *text);
bool kith_text_box(kith_app *app, kith_rect rect, const char *text, const char *hint, bool focused);

// Applies the wheel to a list of `rows` in `rect`, and draws its bar.
void kith_scroll(kith_app *app, kith_rect rect, int rows, float *offset);

void kith_draw_entity_tree(kith_app *app, kith_rect rect);
void kith_draw_fields(kith_app *app, kith_rect rect);

#endif
