// Laying text out in lines.
#include "core/base/text.h"
#include "app/canvas/fonts.h"

#include <math.h>

enum { REPLACEMENT_CHARACTER = 0xfffd, LARGEST_GLYPH = 256 };

typedef struct line {
    const char *start, *end;
    const char *next; // null after the last line
    float width;
} line;

// Moves `*text` on, except at its end. Bytes that are not UTF-8 each give a replacement character.
static uint32_t take_character(const char **text)
{
    const uint8_t *bytes = (const uint8_t *)*text;
    if (bytes[0] == 0) return 0;
    int length = kith_utf8_sequence(*text);
    *text += length ? length : 1;
    if (length == 0) return REPLACEMENT_CHARACTER;
    if (length == 1) return bytes[0] == '\t' || bytes[0] == '\r' ? ' ' : bytes[0];
    uint32_t character = bytes[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) character = character << 6 | (bytes[i] & 0x3fU);
    return character;
}

static float advance(const kith_face *face, uint32_t character, const char *rest, float size)
{
    return kith_face_advance(face, character, take_character(&rest)) * size;
}

static line take_line(const kith_face *face, const char *text, const kith_text_style *style)
{
    line whole = {text, text, NULL, 0}, to_last_space = {0};
    for (const char *rest = text;; whole.end = rest) {
        uint32_t character = take_character(&rest);
        whole.next = character ? rest : NULL;
        if (character == 0 || character == '\n') return whole;
        if (character == ' ') to_last_space = whole;
        float width = whole.width + advance(face, character, rest, style->size);
        if (style->wrap > 0 && width > style->wrap && whole.end != text) {
            whole.next = whole.end;
            return to_last_space.start ? to_last_space : whole;
        }
        whole.width = width;
    }
}

kith_vec2 kith_measure_text(kith_canvas *canvas, const char *text, kith_text_style style)
{
    const kith_face *face = kith_font_face(canvas, style.font);
    kith_vec2 size = {0, 0};
    while (face && text) {
        line taken = take_line(face, text, &style);
        size = (kith_vec2){fmaxf(size.x, taken.width), size.y + style.size};
        text = taken.next;
    }
    return size;
}

static void draw_glyph(kith_canvas *canvas, const kith_face *face, uint32_t character,
                       kith_vec2 pen, float size, kith_rgba color)
{
    float zoom = kith_canvas_zoom(canvas), pixels = size * zoom;
    const kith_glyph *glyph =
        kith_face_glyph(canvas, face, character, (int)kith_clamp(roundf(pixels), 1, LARGEST_GLYPH));
    if (!glyph || !glyph->page) return;
    // Upright text is sharpest when each pixel of a glyph lands on one of the window's.
    if (canvas->state.x_axis.y == 0) {
        kith_vec2 pixel = kith_canvas_to_pixels(canvas, pen);
        pen = kith_canvas_from_pixels(canvas, (kith_vec2){roundf(pixel.x), roundf(pixel.y)});
    }
    float unit = pixels > LARGEST_GLYPH ? size / LARGEST_GLYPH : 1 / zoom;
    kith_rect target = {pen.x + glyph->offset.x * unit, pen.y + glyph->offset.y * unit,
                        glyph->source.width * unit, glyph->source.height * unit};
    kith_canvas_add_quad(canvas, glyph->page, glyph->source, target, color);
}

static void draw_lines(kith_canvas *canvas, const char *text, kith_vec2 at,
                       const kith_text_style *style, kith_rgba color)
{
    const kith_face *face = kith_font_face(canvas, style->font);
    for (; face && text; at.y += style->size) {
        line taken = take_line(face, text, style);
        kith_vec2 pen = {at.x - taken.width * (float)style->align / 2, at.y};
        for (const char *rest = taken.start; rest < taken.end;) {
            uint32_t character = take_character(&rest);
            draw_glyph(canvas, face, character, pen, style->size, color);
            pen.x += advance(face, character, rest, style->size);
        }
        text = taken.next;
    }
}

void kith_draw_text(kith_canvas *canvas, const char *text, kith_vec2 at, kith_text_style style)
{
    if (!(style.size > 0)) return;
    float drop = fmaxf(style.size / 20, 1 / kith_canvas_zoom(canvas));
    if (style.shadow & 0xff)
        draw_lines(canvas, text, (kith_vec2){at.x + drop, at.y + drop}, &style, style.shadow);
    draw_lines(canvas, text, at, &style, style.color);
}
