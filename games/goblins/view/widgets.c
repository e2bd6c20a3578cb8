// Text, bars and buttons.
#include "view/view.h"

#include <stdarg.h>

kith_text_style text_style(float size, kith_rgba color, kith_align align)
{
    return (kith_text_style){.size = size,
                             .color = color,
                             .align = align,
                             .shadow = 0x000000c0,
                             .font = size >= 22 ? KITH_FONT_BOLD : KITH_FONT_SANS};
}

void write_at(view *window, kith_vec2 at, kith_text_style style, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    kith_draw_text(window->canvas, text, at, style);
}

void draw_bar(view *window, kith_rect rect, float share, kith_rgba color)
{
    kith_fill_rect(window->canvas,
                   (kith_rect){rect.x - 1, rect.y - 1, rect.width + 2, rect.height + 2}, 3,
                   0x14100cc0);
    rect.width *= clamp(share, 0, 1);
    kith_fill_rect(window->canvas, rect, 2, color);
}

bool pointer_in(const view *window, kith_rect rect)
{
    kith_vec2 at = kith_canvas_from_pixels(window->canvas, kith_app_mouse(window->app).position);
    return !window->captured && at.x >= rect.x && at.x < rect.x + rect.width && at.y >= rect.y &&
           at.y < rect.y + rect.height;
}

void draw_plate(view *window, kith_rect rect)
{
    kith_fill_rect(window->canvas, rect, 8, 0x1e1812e6);
    kith_stroke_rect(window->canvas, rect, 8, 1.5F, 0x9a7b48ff);
    window->click_taken |= pointer_in(window, rect);
}

bool button(view *window, kith_rect rect, const char *label, bool lit)
{
    bool over = pointer_in(window, rect);
    kith_fill_rect(window->canvas, rect, 4, lit ? 0x9a7b48ff : over ? 0x5c4a30ff : 0x3a2f20ff);
    write_at(window, (kith_vec2){rect.x + rect.width / 2, rect.y + rect.height / 2 - 9},
             text_style(17, PAPER, KITH_ALIGN_CENTER), "%s", label);
    return over && kith_app_pressed(window->app, "Mouse left");
}

bool project(const view *window, kith_vec3 point, kith_vec2 *at)
{
    return kith_world_to_screen(&window->camera, kith_canvas_size(window->canvas), point, at);
}
