// Outlines, filled or stroked. Each edge is a strip one pixel wide that fades to nothing.
#include "app/canvas/canvas.h"

#include <math.h>

static bool begin_path(kith_canvas *canvas, int count)
{
    canvas->path.count = 0;
    if (!KITH_RESERVE(canvas->allocator, &canvas->path, count) ||
        !KITH_RESERVE(canvas->allocator, &canvas->corners, count))
        canvas->failed = true;
    return !canvas->failed;
}

static bool coincide(kith_vec2 a, kith_vec2 b)
{
    return fabsf(a.x - b.x) < 0.01F && fabsf(a.y - b.y) < 0.01F;
}

static void add_point(kith_canvas *canvas, kith_vec2 point)
{
    kith_vec2 pixel = kith_canvas_to_pixels(canvas, point);
    int count = canvas->path.count;
    if (count == 0 || !coincide(pixel, canvas->path.items[count - 1]))
        canvas->path.items[canvas->path.count++] = pixel;
}

// False if nothing of the path, widened by `margin`, can be seen.
static bool end_path(kith_canvas *canvas, bool closed, float margin)
{
    const kith_vec2 *points = canvas->path.items;
    if (closed && canvas->path.count > 1 && coincide(points[0], points[canvas->path.count - 1]))
        canvas->path.count--;
    kith_vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int i = 0; i < canvas->path.count; i++) {
        if (!kith_canvas_reaches(points[i])) return false;
        low = (kith_vec2){fminf(low.x, points[i].x), fminf(low.y, points[i].y)};
        high = (kith_vec2){fmaxf(high.x, points[i].x), fmaxf(high.y, points[i].y)};
    }
    kith_pixel_box clip = canvas->state.clip;
    return high.x + margin > (float)clip.left && low.x - margin < (float)clip.right &&
           high.y + margin > (float)clip.top && low.y - margin < (float)clip.bottom;
}

static bool trace_points(kith_canvas *canvas, const kith_vec2 *points, int count)
{
    if (!begin_path(canvas, count)) return false;
    for (int i = 0; i < count; i++) add_point(canvas, points[i]);
    return true;
}

static bool trace_rect(kith_canvas *canvas, kith_rect rect, float radius)
{
    if (!(rect.width > 0 && rect.height > 0)) return false;
    radius = kith_clamp(radius, 0, fminf(rect.width, rect.height) / 2);
    // Enough that no chord strays a tenth of a pixel from its arc.
    int steps = (int)kith_clamp(ceilf(1.8F * sqrtf(radius * kith_canvas_zoom(canvas))), 0, 64);
    if (!begin_path(canvas, 4 * (steps + 1))) return false;
    for (int corner = 0; corner < 4; corner++) {
        float x = corner == 0 || corner == 3 ? rect.x + rect.width - radius : rect.x + radius;
        float y = corner < 2 ? rect.y + rect.height - radius : rect.y + radius;
        for (int i = 0; i <= steps; i++) {
            float angle = ((float)corner + (i ? (float)i / (float)steps : 0)) * KITH_PI / 2;
            add_point(canvas, (kith_vec2){x + radius * cosf(angle), y + radius * sinf(angle)});
        }
    }
    return true;
}

static kith_vec2 direction(kith_vec2 from, kith_vec2 to)
{
    float length = hypotf(to.x - from.x, to.y - from.y);
    return length > 0 ? (kith_vec2){(to.x - from.x) / length, (to.y - from.y) / length}
                      : (kith_vec2){1, 0};
}

// The way to move a point so that both of its edges move one pixel to their left.
static kith_vec2 mitre(const kith_canvas *canvas, int index, bool closed)
{
    const kith_vec2 *points = canvas->path.items;
    int count = canvas->path.count;
    kith_vec2 in = direction(points[(index + count - 1) % count], points[index]);
    kith_vec2 out = direction(points[index], points[(index + 1) % count]);
    if (!closed && index == 0) in = out;
    if (!closed && index == count - 1) out = in;
    kith_vec2 mean = {(in.y + out.y) / 2, -(in.x + out.x) / 2};
    float stretch = 1 / fmaxf(mean.x * mean.x + mean.y * mean.y, 1.0F / 16);
    return (kith_vec2){mean.x * stretch, mean.y * stretch};
}

static kith_vec2 moved(kith_vec2 point, kith_vec2 way, float distance)
{
    return (kith_vec2){point.x + way.x * distance, point.y + way.y * distance};
}

// Joins two rows of `width` vertices.
static void bridge(kith_canvas *canvas, int from, int to, int width)
{
    for (int i = 0; i + 1 < width; i++) {
        kith_canvas_add_triangle(canvas, from + i, from + i + 1, to + i);
        kith_canvas_add_triangle(canvas, to + i, from + i + 1, to + i + 1);
    }
}

static float turn(kith_vec2 a, kith_vec2 b, kith_vec2 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool is_ear(const kith_canvas *canvas, const int ear[3], float winding)
{
    const kith_vec2 *points = canvas->path.items;
    kith_vec2 a = points[ear[0]], b = points[ear[1]], c = points[ear[2]];
    if (turn(a, b, c) * winding < 0) return false;
    for (int i = canvas->corners.items[ear[2]]; i != ear[0]; i = canvas->corners.items[i]) {
        kith_vec2 point = points[i];
        if (turn(a, b, point) * winding >= 0 && turn(b, c, point) * winding >= 0 &&
            turn(c, a, point) * winding >= 0 && !coincide(point, a) && !coincide(point, c))
            return false;
    }
    return true;
}

// Cuts off ears. An outline that crosses itself may run out of them, and is then cut anywhere.
static void triangulate(kith_canvas *canvas, int first, float winding, bool convex)
{
    int *next = canvas->corners.items;
    int left = canvas->path.count;
    for (int i = 0; i < left; i++) next[i] = (i + 1) % left;
    for (int corner = 0, misses = 0; left > 2;) {
        int ear[3] = {corner, next[corner], next[next[corner]]};
        if (!convex && !is_ear(canvas, ear, winding)) {
            convex = ++misses > left;
            corner = ear[1];
            continue;
        }
        kith_canvas_add_triangle(canvas, first + 2 * ear[0], first + 2 * ear[1],
                                 first + 2 * ear[2]);
        next[corner] = ear[2];
        left--;
        misses = 0;
    }
}

static void fill_path(kith_canvas *canvas, kith_rgba color, bool convex)
{
    if (!end_path(canvas, true, 1) || canvas->path.count < 3) return;
    const kith_vec2 *points = canvas->path.items;
    int count = canvas->path.count, first = canvas->vertices.count;
    float area = 0;
    for (int i = 2; i < count; i++) area += turn(points[0], points[i - 1], points[i]);
    if (!kith_canvas_reserve(canvas, -1, 2 * count, 3 * count)) return;

    float winding = area < 0 ? -1 : 1;
    color = kith_canvas_faded(canvas, color, 1);
    for (int i = 0; i < count; i++) {
        kith_vec2 outward = mitre(canvas, i, true);
        kith_canvas_add_vertex(canvas, moved(points[i], outward, -winding / 2), color);
        kith_canvas_add_vertex(canvas, moved(points[i], outward, winding / 2), color & ~0xffU);
        bridge(canvas, first + 2 * i, first + 2 * ((i + 1) % count), 2);
    }
    triangulate(canvas, first, winding, convex);
}

static void add_cross_section(kith_canvas *canvas, kith_vec2 point, kith_vec2 side, float half,
                              kith_rgba color)
{
    kith_canvas_add_vertex(canvas, moved(point, side, half + 0.5F), color & ~0xffU);
    kith_canvas_add_vertex(canvas, moved(point, side, half - 0.5F), color);
    kith_canvas_add_vertex(canvas, moved(point, side, 0.5F - half), color);
    kith_canvas_add_vertex(canvas, moved(point, side, -0.5F - half), color & ~0xffU);
}

static void stroke_path(kith_canvas *canvas, bool closed, float thickness, kith_rgba color)
{
    thickness *= kith_canvas_zoom(canvas);
    if (!(thickness > 0 && thickness < 1e6F)) return;
    float half = fmaxf(thickness, 1) / 2; // a thinner line is fainter instead
    if (!end_path(canvas, closed, 4 * half + 1) || canvas->path.count < 2) return;
    int count = canvas->path.count, first = canvas->vertices.count;
    closed = closed && count > 2;
    int rows = closed ? count : count + 2;
    if (!kith_canvas_reserve(canvas, -1, 4 * rows, 6 * rows)) return;

    color = kith_canvas_faded(canvas, color, thickness);
    for (int i = 0; i < count; i++) {
        kith_vec2 point = canvas->path.items[i], side = mitre(canvas, i, closed);
        kith_vec2 onward = {-side.y, side.x};
        float inset = closed ? 0 : i == 0 ? 0.5F : i == count - 1 ? -0.5F : 0;
        if (inset > 0)
            add_cross_section(canvas, moved(point, onward, -inset), side, half, color & ~0xffU);
        add_cross_section(canvas, moved(point, onward, inset), side, half, color);
        if (inset < 0)
            add_cross_section(canvas, moved(point, onward, -inset), side, half, color & ~0xffU);
    }
    for (int i = 0; i < (closed ? rows : rows - 1); i++)
        bridge(canvas, first + 4 * i, first + 4 * ((i + 1) % rows), 4);
}

static kith_rect around(kith_vec2 center, float radius)
{
    return (kith_rect){center.x - radius, center.y - radius, 2 * radius, 2 * radius};
}

void kith_fill_rect(kith_canvas *canvas, kith_rect rect, float radius, kith_rgba color)
{
    // The soft edges of a sliver would overlap, so it is a pixel across and fainter.
    float least = 1 / kith_canvas_zoom(canvas);
    if (!(rect.width > 0 && rect.height > 0)) return;
    kith_vec2 size = {fmaxf(rect.width, least), fmaxf(rect.height, least)};
    float share = kith_clamp(rect.width / size.x * rect.height / size.y, 0, 1);
    color = (color & ~0xffU) | (uint32_t)((float)(color & 0xff) * share);
    rect = (kith_rect){rect.x - (size.x - rect.width) / 2, rect.y - (size.y - rect.height) / 2,
                       size.x, size.y};
    if (trace_rect(canvas, rect, radius)) fill_path(canvas, color, true);
}

void kith_fill_gradient(kith_canvas *canvas, kith_rect rect, kith_rgba top, kith_rgba bottom)
{
    int first = canvas->vertices.count;
    if (trace_rect(canvas, rect, 0)) fill_path(canvas, bottom, true);
    if (canvas->vertices.count != first + 8) return;
    // The last two corners are the top ones, each with an inner vertex and a clear outer one.
    for (int i = 4; i < 8; i++)
        canvas->vertices.items[first + i].color = kith_canvas_faded(canvas, top, i % 2 ? 0 : 1);
}

void kith_fill_circle(kith_canvas *canvas, kith_vec2 center, float radius, kith_rgba color)
{
    kith_fill_rect(canvas, around(center, radius), radius, color);
}

void kith_fill_polygon(kith_canvas *canvas, const kith_vec2 *points, int count, kith_rgba color)
{
    if (trace_points(canvas, points, count)) fill_path(canvas, color, false);
}

void kith_stroke_rect(kith_canvas *canvas, kith_rect rect, float radius, float thickness,
                      kith_rgba color)
{
    if (trace_rect(canvas, rect, radius)) stroke_path(canvas, true, thickness, color);
}

void kith_stroke_circle(kith_canvas *canvas, kith_vec2 center, float radius, float thickness,
                        kith_rgba color)
{
    kith_stroke_rect(canvas, around(center, radius), radius, thickness, color);
}

void kith_stroke_path(kith_canvas *canvas, const kith_vec2 *points, int count, bool closed,
                      float thickness, kith_rgba color)
{
    if (trace_points(canvas, points, count)) stroke_path(canvas, closed, thickness, color);
}

void kith_stroke_line(kith_canvas *canvas, kith_vec2 from, kith_vec2 to, float thickness,
                      kith_rgba color)
{
    kith_stroke_path(canvas, (const kith_vec2[]){from, to}, 2, false, thickness, color);
}
