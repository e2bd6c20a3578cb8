// Font files, and the pages of glyphs that have been drawn from them.
#ifndef KITH_APP_CANVAS_FONTS_H
#define KITH_APP_CANVAS_FONTS_H

#include "app/canvas/canvas.h"

typedef struct kith_face kith_face;

// Measures are in pixels.
typedef struct kith_glyph {
    const kith_face *face;
    uint32_t character;
    int size;
    kith_image page; // zero for a glyph with no ink
    kith_rect source;
    kith_vec2 offset; // of its corner, from the pen at the top of the line
} kith_glyph;

bool kith_fonts_create(kith_canvas *canvas);
void kith_fonts_destroy(kith_canvas *canvas);

// For between frames: forgets every glyph if they have come to fill many pages.
void kith_fonts_tidy(kith_canvas *canvas);

// KITH_FONT_SANS stands in for a font that cannot be used. Null without memory.
const kith_face *kith_font_face(kith_canvas *canvas, kith_font font);

// How far the pen moves, in heights of a line.
float kith_face_advance(const kith_face *face, uint32_t character, uint32_t next);

// The glyph for a line `size` pixels high. It lasts until the next call. Null without memory.
const kith_glyph *kith_face_glyph(kith_canvas *canvas, const kith_face *face, uint32_t character,
                                  int size);

typedef struct kith_font_file {
    const char *bytes;
    size_t size;
} kith_font_file;

// By kith_font. The build makes it from the DejaVu files.
extern const kith_font_file kith_builtin_fonts[];

#endif
