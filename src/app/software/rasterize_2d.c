// Painting a canvas's triangles on the processor, by the same rules as OpenGL.
#include "app/canvas/canvas.h"

#include <math.h>

enum { U = 4, V, VALUE_COUNT }; // after the four channels

// Each value at the triangle's first vertex, and how it changes across and down.
typedef struct gradients {
    kith_vec2 origin;
    float value[VALUE_COUNT], across[VALUE_COUNT], down[VALUE_COUNT];
} gradients;

static float value_of(const kith_canvas_vertex *vertex, int number)
{
    if (number >= U) return number == U ? vertex->uv.x : vertex->uv.y;
    return (float)kith_channel(vertex->color, number);
}

static bool find_gradients(const kith_canvas_vertex *const corners[3], gradients *found)
{
    kith_vec2 a = corners[0]->position, b = corners[1]->position, c = corners[2]->position;
    float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    if (!(fabsf(area) > 1e-6F)) return false;
    found->origin = a;
    for (int i = 0; i < VALUE_COUNT; i++) {
        found->value[i] = value_of(corners[0], i);
        float to_b = value_of(corners[1], i) - found->value[i];
        float to_c = value_of(corners[2], i) - found->value[i];
        found->across[i] = (to_b * (c.y - a.y) - to_c * (b.y - a.y)) / area;
        found->down[i] = (to_c * (b.x - a.x) - to_b * (c.x - a.x)) / area;
    }
    return true;
}

static kith_rgba texel(const kith_picture *picture, float x, float y)
{
    return picture->pixels[(int)kith_clamp(y, 0, (float)picture->height - 1) * picture->width +
                           (int)kith_clamp(x, 0, (float)picture->width - 1)];
}

static void multiply_by_image(const kith_canvas_image *image, float u, float v, float color[4])
{
    float x = image->nearest ? floorf(u) : u - 0.5F, y = image->nearest ? floorf(v) : v - 0.5F;
    float left = floorf(x), top = floorf(y), sum[4] = {0};
    for (int i = 0; i < 4; i++) {
        float weight = (i & 1 ? x - left : 1 - x + left) * (i & 2 ? y - top : 1 - y + top);
        if (weight == 0) continue;
        kith_rgba found = texel(&image->picture, left + (float)(i & 1), top + (float)(i >> 1));
        for (int j = 0; j < 4; j++) sum[j] += weight * (float)kith_channel(found, j);
    }
    for (int i = 0; i < 4; i++) color[i] *= sum[i] / 255;
}

static void paint_span(const gradients *slopes, const kith_canvas_image *image, kith_rgba *row,
                       int left, int right, float y)
{
    for (int x = left; x < right; x++) {
        float values[VALUE_COUNT];
        for (int i = 0; i < VALUE_COUNT; i++)
            values[i] = slopes->value[i] + slopes->down[i] * (y - slopes->origin.y) +
                        slopes->across[i] * ((float)x + 0.5F - slopes->origin.x);
        for (int i = 0; i < 3; i++) values[i] *= values[3] / 255;
        if (image) multiply_by_image(image, values[U], values[V], values);
        float kept = 1 - values[3] / 255;
        for (int i = 0; i < 3; i++) values[i] += kept * (float)kith_channel(row[x], i);
        row[x] = kith_pack_rgba(values) | 0xff;
    }
}

// The first pixel whose centre is at or past `edge`.
static int first_pixel(float edge, int low, int high)
{
    return (int)kith_clamp(ceilf(edge - 0.5F), (float)low, (float)high);
}

// Triangles that share an edge get the same answer, so no pixel is missed or painted twice.
static float crossing(kith_vec2 upper, kith_vec2 lower, float y)
{
    return (float)(upper.x + ((double)lower.x - upper.x) * ((double)y - upper.y) /
                                 ((double)lower.y - upper.y));
}

static void paint_triangle(const kith_canvas *canvas, const kith_canvas_batch *batch,
                           const uint32_t *indices, kith_picture *picture)
{
    const kith_canvas_vertex *corners[3];
    for (int i = 0; i < 3; i++) {
        const kith_canvas_vertex *corner = &canvas->vertices.items[indices[i]];
        int place = i;
        for (; place > 0 && corners[place - 1]->position.y > corner->position.y; place--)
            corners[place] = corners[place - 1];
        corners[place] = corner;
    }
    gradients slopes;
    if (!find_gradients(corners, &slopes)) return;
    bool textured = batch->image >= 0 && corners[0]->uv.x != KITH_UNTEXTURED;
    const kith_canvas_image *image = textured ? &canvas->images.items[batch->image] : NULL;

    kith_vec2 top = corners[0]->position, middle = corners[1]->position;
    kith_vec2 bottom = corners[2]->position;
    kith_pixel_box clip = batch->clip;
    int end = first_pixel(bottom.y, clip.top, clip.bottom);
    for (int row = first_pixel(top.y, clip.top, clip.bottom); row < end; row++) {
        float y = (float)row + 0.5F, one = crossing(top, bottom, y);
        float other = y < middle.y ? crossing(top, middle, y) : crossing(middle, bottom, y);
        paint_span(&slopes, image, picture->pixels + row * picture->width,
                   first_pixel(fminf(one, other), clip.left, clip.right),
                   first_pixel(fmaxf(one, other), clip.left, clip.right), y);
    }
}

void kith_canvas_paint(const kith_canvas *canvas, kith_picture *picture)
{
    for (int i = 0; i < canvas->batches.count; i++) {
        const kith_canvas_batch *batch = &canvas->batches.items[i];
        for (int j = 0; j < batch->count; j += 3)
            paint_triangle(canvas, batch, canvas->indices.items + batch->first + j, picture);
    }
}
