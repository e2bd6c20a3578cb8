// A canvas's life, its transform and clip, and its list of triangles.
#include "app/canvas/canvas.h"

#include "app/canvas/fonts.h"

#include <math.h>
#include <string.h>

bool kith_canvas_prepare(kith_canvas *canvas, const kith_allocator *allocator, kith_report *report)
{
    enum { SIDE = 4 };
    canvas->allocator = allocator;
    canvas->report = report;
    kith_canvas_add_image(canvas, SIDE, SIDE);
    if (canvas->images.count == 0) return false;
    kith_canvas_image *chequer = &canvas->images.items[0];
    chequer->nearest = true;
    for (int i = 0; i < SIDE * SIDE; i++)
        chequer->picture.pixels[i] = (i + i / SIDE) % 2 ? 0x202020ff : 0xff00ffff;
    return kith_fonts_create(canvas);
}

void kith_canvas_release(kith_canvas *canvas)
{
    const kith_allocator *allocator = canvas->allocator;
    kith_fonts_destroy(canvas);
    for (int i = 0; i < canvas->images.count; i++) {
        kith_picture_free(allocator, &canvas->images.items[i].picture);
        kith_free(allocator, canvas->images.items[i].path);
    }
    kith_free(allocator, canvas->images.items);
    kith_free(allocator, canvas->saved.items);
    kith_free(allocator, canvas->vertices.items);
    kith_free(allocator, canvas->indices.items);
    kith_free(allocator, canvas->batches.items);
    kith_free(allocator, canvas->path.items);
    kith_free(allocator, canvas->corners.items);
}

void kith_canvas_begin(kith_canvas *canvas, int width, int height)
{
    canvas->width = width;
    canvas->height = height;
    canvas->failed = false;
    canvas->vertices.count = canvas->indices.count = canvas->batches.count = 0;
    kith_fonts_tidy(canvas);
    kith_canvas_reset(canvas);
}

void kith_canvas_reset(kith_canvas *canvas)
{
    canvas->saved.count = 0;
    canvas->state.opacity = 1;
    kith_canvas_set_resolution(canvas, 0, 0);
}

void kith_canvas_push(kith_canvas *canvas)
{
    if (!KITH_PUSH(canvas->allocator, &canvas->saved, canvas->state)) canvas->failed = true;
}

void kith_canvas_pop(kith_canvas *canvas)
{
    if (canvas->saved.count > 0) canvas->state = canvas->saved.items[--canvas->saved.count];
}

void kith_canvas_set_resolution(kith_canvas *canvas, float width, float height)
{
    kith_vec2 window = {(float)canvas->width, (float)canvas->height};
    float zoom =
        fminf(width > 0 ? window.x / width : INFINITY, height > 0 ? window.y / height : INFINITY);
    if (isinf(zoom)) zoom = 1;
    kith_vec2 size = {width > 0 ? width : window.x / zoom, height > 0 ? height : window.y / zoom};
    canvas->state = (kith_canvas_state){
        .x_axis = {zoom, 0},
        .y_axis = {0, zoom},
        .origin = {roundf((window.x - size.x * zoom) / 2), roundf((window.y - size.y * zoom) / 2)},
        .size = size,
        .clip = {0, 0, canvas->width, canvas->height},
        .opacity = canvas->state.opacity,
    };
    kith_canvas_clip(canvas, (kith_rect){0, 0, size.x, size.y});
}

kith_vec2 kith_canvas_size(const kith_canvas *canvas)
{
    return canvas->state.size;
}

void kith_canvas_translate(kith_canvas *canvas, kith_vec2 offset)
{
    canvas->state.origin = kith_canvas_to_pixels(canvas, offset);
}

void kith_canvas_rotate(kith_canvas *canvas, float angle)
{
    float sine = sinf(angle), cosine = cosf(angle);
    kith_vec2 x = canvas->state.x_axis, y = canvas->state.y_axis;
    canvas->state.x_axis = (kith_vec2){x.x * cosine + y.x * sine, x.y * cosine + y.y * sine};
    canvas->state.y_axis = (kith_vec2){y.x * cosine - x.x * sine, y.y * cosine - x.y * sine};
}

void kith_canvas_scale(kith_canvas *canvas, kith_vec2 factor)
{
    kith_canvas_state *state = &canvas->state;
    state->x_axis = (kith_vec2){state->x_axis.x * factor.x, state->x_axis.y * factor.x};
    state->y_axis = (kith_vec2){state->y_axis.x * factor.y, state->y_axis.y * factor.y};
}

static float determinant(const kith_canvas_state *state)
{
    return state->x_axis.x * state->y_axis.y - state->x_axis.y * state->y_axis.x;
}

float kith_canvas_zoom(const kith_canvas *canvas)
{
    return sqrtf(fabsf(determinant(&canvas->state)));
}

kith_vec2 kith_canvas_from_pixels(const kith_canvas *canvas, kith_vec2 pixel)
{
    const kith_canvas_state *state = &canvas->state;
    float area = determinant(state);
    float x = pixel.x - state->origin.x, y = pixel.y - state->origin.y;
    if (area == 0) return (kith_vec2){0, 0};
    return (kith_vec2){(x * state->y_axis.y - y * state->y_axis.x) / area,
                       (y * state->x_axis.x - x * state->x_axis.y) / area};
}

void kith_canvas_clip(kith_canvas *canvas, kith_rect rect)
{
    kith_vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        kith_vec2 corner = {rect.x + (i & 1 ? fmaxf(rect.width, 0) : 0),
                            rect.y + (i & 2 ? fmaxf(rect.height, 0) : 0)};
        corner = kith_canvas_to_pixels(canvas, corner);
        low = (kith_vec2){fminf(low.x, corner.x), fminf(low.y, corner.y)};
        high = (kith_vec2){fmaxf(high.x, corner.x), fmaxf(high.y, corner.y)};
    }
    kith_pixel_box *clip = &canvas->state.clip;
    clip->left = (int)kith_clamp(roundf(low.x), (float)clip->left, (float)clip->right);
    clip->right = (int)kith_clamp(roundf(high.x), (float)clip->left, (float)clip->right);
    clip->top = (int)kith_clamp(roundf(low.y), (float)clip->top, (float)clip->bottom);
    clip->bottom = (int)kith_clamp(roundf(high.y), (float)clip->top, (float)clip->bottom);
}

void kith_canvas_fade(kith_canvas *canvas, float opacity)
{
    canvas->state.opacity *= kith_clamp(opacity, 0, 1);
}

kith_rgba kith_canvas_faded(const kith_canvas *canvas, kith_rgba color, float opacity)
{
    float alpha = (float)(color & 0xff) * canvas->state.opacity * kith_clamp(opacity, 0, 1);
    return (color & ~0xffU) | (uint32_t)(alpha + 0.5F);
}

bool kith_canvas_reaches(kith_vec2 pixel)
{
    return fabsf(pixel.x) < 1e7F && fabsf(pixel.y) < 1e7F;
}

static bool join_batch(kith_canvas *canvas, kith_image image)
{
    if (canvas->batches.count > 0) {
        kith_canvas_batch *last = &canvas->batches.items[canvas->batches.count - 1];
        if (memcmp(&last->clip, &canvas->state.clip, sizeof last->clip) == 0 &&
            (image < 0 || last->image < 0 || last->image == image)) {
            if (image >= 0) last->image = image;
            return true;
        }
    }
    return KITH_PUSH(canvas->allocator, &canvas->batches,
                     (kith_canvas_batch){canvas->indices.count, 0, image, canvas->state.clip});
}

bool kith_canvas_reserve(kith_canvas *canvas, kith_image image, int vertices, int triangles)
{
    const kith_allocator *allocator = canvas->allocator;
    bool has_room =
        KITH_RESERVE(allocator, &canvas->vertices, canvas->vertices.count + vertices) &&
        KITH_RESERVE(allocator, &canvas->indices, canvas->indices.count + 3 * triangles) &&
        join_batch(canvas, image);
    if (!has_room) canvas->failed = true;
    return has_room;
}

void kith_canvas_add_triangle(kith_canvas *canvas, int a, int b, int c)
{
    uint32_t *indices = canvas->indices.items + canvas->indices.count;
    indices[0] = (uint32_t)a;
    indices[1] = (uint32_t)b;
    indices[2] = (uint32_t)c;
    canvas->indices.count += 3;
    canvas->batches.items[canvas->batches.count - 1].count += 3;
}

void kith_canvas_add_quad(kith_canvas *canvas, kith_image image, kith_rect source, kith_rect target,
                          kith_rgba color)
{
    kith_canvas_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        float x = (float)(i & 1), y = (float)(i >> 1);
        kith_vec2 point = {target.x + x * target.width, target.y + y * target.height};
        corners[i] = (kith_canvas_vertex){
            kith_canvas_to_pixels(canvas, point),
            {source.x + x * source.width, source.y + y * source.height},
            kith_canvas_faded(canvas, color, 1),
        };
        if (!kith_canvas_reaches(corners[i].position) || !kith_canvas_reaches(corners[i].uv))
            return;
    }
    if (!kith_canvas_reserve(canvas, image, 4, 2)) return;
    int first = canvas->vertices.count;
    memcpy(canvas->vertices.items + first, corners, sizeof corners);
    canvas->vertices.count += 4;
    kith_canvas_add_triangle(canvas, first, first + 1, first + 2);
    kith_canvas_add_triangle(canvas, first + 2, first + 1, first + 3);
}
