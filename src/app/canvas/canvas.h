// The inside of a canvas. All drawing becomes one list of triangles in pixels, with soft edges made
// of triangles too, so that OpenGL and the processor paint the same picture from it.
#ifndef KITH_APP_CANVAS_CANVAS_H
#define KITH_APP_CANVAS_CANVAS_H

#include "app/canvas/picture.h"
#include "core/base/hash_index.h"
#include "core/os/file_stamp.h"

// A vertex with this `u` takes no image, so shapes join any batch.
#define KITH_UNTEXTURED (-1e6F)

typedef struct kith_canvas_vertex {
    kith_vec2 position, uv; // both in pixels
    kith_rgba color;
} kith_canvas_vertex;

typedef struct kith_pixel_box {
    int left, top, right, bottom;
} kith_pixel_box;

typedef struct kith_canvas_batch {
    int first, count; // of indices
    kith_image image; // -1 while none is needed
    kith_pixel_box clip;
} kith_canvas_batch;

typedef struct kith_canvas_image {
    kith_picture picture; // with premultiplied alpha; empty if its file was of no use
    char *path;
    kith_file_stamp stamp; // of the file, as it was read
    bool nearest;
    bool resized;                    // since OpenGL was given it
    int changed_top, changed_bottom; // the rows that OpenGL has not been given
    uint32_t texture;
} kith_canvas_image;

typedef struct kith_canvas_state {
    kith_vec2 x_axis, y_axis, origin;
    kith_vec2 size;
    kith_pixel_box clip;
    float opacity;
} kith_canvas_state;

typedef struct kith_fonts kith_fonts;

struct kith_canvas {
    const kith_allocator *allocator;
    kith_report *report;
    int width, height;
    bool failed; // memory ran out in this frame
    kith_canvas_state state;
    KITH_ARRAY(kith_canvas_state) saved;
    KITH_ARRAY(kith_canvas_vertex) vertices;
    KITH_ARRAY(uint32_t) indices;
    KITH_ARRAY(kith_canvas_batch) batches;
    KITH_ARRAY(kith_canvas_image) images; // the chequer is first
    KITH_ARRAY(kith_vec2) path;           // the outline being drawn, in pixels
    KITH_ARRAY(int) corners;              // of it, that are still to be cut into triangles
    kith_fonts *fonts;
};

// Readies a zeroed canvas. False without memory; release it either way.
bool kith_canvas_prepare(kith_canvas *canvas, const kith_allocator *allocator, kith_report *report);
void kith_canvas_release(kith_canvas *canvas);
void kith_canvas_begin(kith_canvas *canvas, int width, int height);

// Goes back to pixels, with nothing pushed, and keeps what has been drawn.
void kith_canvas_reset(kith_canvas *canvas);

static inline kith_vec2 kith_canvas_to_pixels(const kith_canvas *canvas, kith_vec2 point)
{
    const kith_canvas_state *state = &canvas->state;
    return (kith_vec2){state->origin.x + point.x * state->x_axis.x + point.y * state->y_axis.x,
                       state->origin.y + point.x * state->x_axis.y + point.y * state->y_axis.y};
}

// Pixels to a unit.
float kith_canvas_zoom(const kith_canvas *canvas);

// `color` under the canvas's opacity, and `opacity` besides.
kith_rgba kith_canvas_faded(const kith_canvas *canvas, kith_rgba color, float opacity);

// Whether a position in pixels is finite, and near enough to be painted exactly.
bool kith_canvas_reaches(kith_vec2 pixel);

// Makes room for that many calls of the next two, in a batch with `image`, or -1 for none.
bool kith_canvas_reserve(kith_canvas *canvas, kith_image image, int vertices, int triangles);

static inline void kith_canvas_add_vertex(kith_canvas *canvas, kith_vec2 pixel, kith_rgba color)
{
    canvas->vertices.items[canvas->vertices.count++] =
        (kith_canvas_vertex){pixel, {KITH_UNTEXTURED, 0}, color};
}

void kith_canvas_add_triangle(kith_canvas *canvas, int a, int b, int c);

// Adds a quad with hard edges. `target` is in the canvas's units.
void kith_canvas_add_quad(kith_canvas *canvas, kith_image image, kith_rect source, kith_rect target,
                          kith_rgba color);

// A new, clear image. Zero without memory.
kith_image kith_canvas_add_image(kith_canvas *canvas, int width, int height);

// Returns why the file cannot be read as a picture, or null. The text may lie in `reading`.
const char *kith_read_picture(const kith_allocator *allocator, const char *path,
                              kith_picture *picture, kith_report *reading);

// Reads again each image whose file has changed. One that cannot be read stays as it was.
void kith_reload_images(kith_canvas *canvas);

// Paints the triangles over `picture`, which has the canvas's size.
void kith_canvas_paint(const kith_canvas *canvas, kith_picture *picture);

#endif
