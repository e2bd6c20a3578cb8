#include "app/editor/widgets.h"

#include <math.h>

kith_rect kith_tree_panel(const kith_app *app)
{
    return (kith_rect){0, 0, fminf(280, (float)app->width * 0.4F), (float)app->height};
}

kith_rect kith_field_panel(const kith_app *app)
{
    float width = app->inspector.selected ? fminf(360, (float)app->width * 0.45F) : 0;
    return (kith_rect){(float)app->width - width, 0, width, (float)app->height};
}

bool kith_take_click(kith_app *app, kith_rect rect)
{
    kith_inspector *inspector = &app->inspector;
    kith_pixel_box clip = app->canvas.state.clip;
    if (!inspector->clicked || !kith_within(rect, inspector->click) ||
        inspector->click.y < (float)clip.top || inspector->click.y >= (float)clip.bottom)
        return false;
    inspector->clicked = false;
    return true;
}

static kith_text_style style_of(kith_rgba color)
{
    return (kith_text_style){.size = 15, .color = color};
}

float kith_label(kith_app *app, kith_vec2 at, kith_rgba color, const char *text)
{
    kith_draw_text(&app->canvas, text, (kith_vec2){at.x, at.y + 2}, style_of(color));
    return kith_measure_text(&app->canvas, text, style_of(color)).x;
}

bool kith_push_button(kith_app *app, kith_rect rect, const char *text)
{
    kith_fill_rect(&app->canvas, rect, 4,
                   kith_within(rect, app->inspector.pointer) ? 0x3d475cff : KITH_WELL);
    float width = kith_measure_text(&app->canvas, text, style_of(KITH_INK)).x;
    kith_label(
        app, (kith_vec2){rect.x + (rect.width - width) / 2, rect.y + (rect.height - KITH_ROW) / 2},
        KITH_INK, text);
    return kith_take_click(app, rect);
}

// Long text slides left, to keep its end in sight.
bool kith_text_box(kith_app *app, kith_rect rect, const char *text, const char *hint, bool focused)
{
    kith_canvas *canvas = &app->canvas;
    kith_fill_rect(canvas, rect, 4, KITH_WELL);
    if (focused) kith_stroke_rect(canvas, rect, 4, 1, KITH_ACCENT);
    float width = kith_measure_text(canvas, text, style_of(KITH_INK)).x;
    kith_vec2 at = {rect.x + fminf(5, rect.width - 6 - width),
                    rect.y + (rect.height - KITH_ROW) / 2};
    kith_canvas_push(canvas);
    kith_canvas_clip(canvas, rect);
    if (focused && app->inspector.replacing)
        kith_fill_rect(canvas, (kith_rect){at.x, at.y + 2, width, KITH_ROW - 4}, 0, 0x4a6fb5ff);
    kith_label(app, at, *text ? KITH_INK : KITH_FAINT_INK, *text || focused ? text : hint);
    if (focused)
        kith_fill_rect(canvas, (kith_rect){at.x + width + 1, at.y + 3, 1.5F, KITH_ROW - 6}, 0,
                       KITH_ACCENT);
    kith_canvas_pop(canvas);
    return kith_take_click(app, rect);
}

void kith_scroll(kith_app *app, kith_rect rect, int rows, float *offset)
{
    float length = (float)rows * KITH_ROW;
    if (kith_within(rect, app->inspector.pointer))
        *offset -= app->inspector.wheel * fmaxf(3 * KITH_ROW, length / 100);
    *offset = kith_clamp(*offset, 0, fmaxf(length - rect.height, 0));
    if (length <= rect.height) return;
    kith_fill_rect(&app->canvas,
                   (kith_rect){rect.x + rect.width - 4, rect.y + rect.height * *offset / length, 3,
                               fmaxf(rect.height * rect.height / length, 6)},
                   1.5F, KITH_FAINT_INK);
}
