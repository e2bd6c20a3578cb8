// Anti-aliased 2D drawing over the scene. An app has one canvas, which starts each frame empty and
// in pixels, with y pointing down. Later drawing covers earlier. Shapes with a number that is not
// finite are left out. Running out of memory fails the frame. Part of kith::app.
#ifndef KITH_CANVAS_H
#define KITH_CANVAS_H

#include <kith/maths.h>

KITH_BEGIN_C

typedef struct kith_canvas kith_canvas;

// 0xRRGGBBAA in sRGB, as CSS writes it: 0xff0000ff is solid red.
typedef uint32_t kith_rgba;

typedef struct kith_rect {
    float x, y, width, height; // `x` and `y` are the top left corner
} kith_rect;

// Saves the resolution, transform, clip and opacity on a stack.
void kith_canvas_push(kith_canvas *canvas);

// Brings back what the latest kith_canvas_push saved. With none, it does nothing.
void kith_canvas_pop(kith_canvas *canvas);

// Draws in `width` by `height` units, scaled to fit the window, centred and clipped. If one is zero
// it follows the window's shape; if both are, units are pixels. Replaces the transform and clip.
void kith_canvas_set_resolution(kith_canvas *canvas, float width, float height);

// The canvas's width and height, in the units that kith_canvas_set_resolution has set.
kith_vec2 kith_canvas_size(const kith_canvas *canvas);

// Moves what is drawn from now on. Each transform applies before those that are already set.
void kith_canvas_translate(kith_canvas *canvas, kith_vec2 offset);

// Turns what is drawn from now on, clockwise in radians.
void kith_canvas_rotate(kith_canvas *canvas, float angle);

// Scales what is drawn from now on.
void kith_canvas_scale(kith_canvas *canvas, kith_vec2 factor);

// Where a pixel of the window, such as the mouse's, is in the units now in force.
kith_vec2 kith_canvas_from_pixels(const kith_canvas *canvas, kith_vec2 pixel);

// Narrows the clip to the upright box of whole pixels around `rect`.
void kith_canvas_clip(kith_canvas *canvas, kith_rect rect);

// Multiplies the opacity of all that follows.
void kith_canvas_fade(kith_canvas *canvas, float opacity);

// Fills a rectangle, whose corners `radius` rounds.
void kith_fill_rect(kith_canvas *canvas, kith_rect rect, float radius, kith_rgba color);

// Fills a rectangle with a colour that blends from its top to its bottom.
void kith_fill_gradient(kith_canvas *canvas, kith_rect rect, kith_rgba top, kith_rgba bottom);

// Fills a circle.
void kith_fill_circle(kith_canvas *canvas, kith_vec2 center, float radius, kith_rgba color);

// Fills a polygon. It may be concave and wind either way, but should not cross itself.
void kith_fill_polygon(kith_canvas *canvas, const kith_vec2 *points, int count, kith_rgba color);

// Outlines a rectangle, whose corners `radius` rounds. Each stroke is centred on its outline.
void kith_stroke_rect(kith_canvas *canvas, kith_rect rect, float radius, float thickness,
                      kith_rgba color);

// Outlines a circle.
void kith_stroke_circle(kith_canvas *canvas, kith_vec2 center, float radius, float thickness,
                        kith_rgba color);

// Draws lines through the points, and back to the first if `closed`.
void kith_stroke_path(kith_canvas *canvas, const kith_vec2 *points, int count, bool closed,
                      float thickness, kith_rgba color);

// Draws one line.
void kith_stroke_line(kith_canvas *canvas, kith_vec2 from, kith_vec2 to, float thickness,
                      kith_rgba color);

// A picture that lasts as long as the app. Zero, or any number that is not a picture's, is drawn as
// a magenta chequer.
typedef int32_t kith_image;

// Reads a PNG or JPEG file, once for each path. `nearest` magnifies without smoothing, for pixel
// art. A file that cannot be used draws one warning, and gives zero.
kith_image kith_load_image(kith_canvas *canvas, const char *path, bool nearest);

// Makes an image from a copy of `width` by `height` pixels, top row first. Fails as kith_load_image
// does.
kith_image kith_make_image(kith_canvas *canvas, const kith_rgba *pixels, int width, int height,
                           bool nearest);

// The image's width and height in pixels.
kith_vec2 kith_image_size(const kith_canvas *canvas, kith_image image);

// Stretches the pixels in `source`, or if that is null all of them, over `target`. A negative width
// or height of `source` flips. `tint` multiplies; 0xffffffff changes nothing.
void kith_draw_sprite(kith_canvas *canvas, kith_image image, const kith_rect *source,
                      kith_rect target, kith_rgba tint);

// A font that lasts as long as the app. The three below are DejaVu's, and are part of the library.
typedef int32_t kith_font;
enum { KITH_FONT_SANS, KITH_FONT_BOLD, KITH_FONT_MONO };

// Reads a TrueType or OpenType file. One that cannot be used draws a warning, and the font is then
// drawn as KITH_FONT_SANS.
kith_font kith_load_font(kith_canvas *canvas, const char *path);

typedef enum kith_align { KITH_ALIGN_LEFT, KITH_ALIGN_CENTER, KITH_ALIGN_RIGHT } kith_align;

// How text is drawn. Give at least `size` and `color`.
typedef struct kith_text_style {
    float size; // the height of a line
    kith_rgba color;
    kith_font font;
    kith_align align; // which part of each line is at `at.x`
    float wrap;       // lines break between words to fit this width; zero for never
    kith_rgba shadow; // drawn just below and to the right, to keep text legible over a scene
} kith_text_style;

// Draws UTF-8, with the top of its first line at `at.y`. `\n` starts a line.
void kith_draw_text(kith_canvas *canvas, const char *text, kith_vec2 at, kith_text_style style);

// The width and height that kith_draw_text would cover.
kith_vec2 kith_measure_text(kith_canvas *canvas, const char *text, kith_text_style style);

KITH_END_C

#endif
