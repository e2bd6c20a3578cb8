#include "arcade/collider.h"

#include <math.h>

// `corners` is room for those that the entity's state does not hold.
static kith_vec2_list local_points(kith_ArcadeView view, const kith_Collider2D *collider,
                                   kith_Size2D size, kith_vec2 corners[4])
{
    if (collider->kind == kith_ColliderKind_poly) {
        kith_Shape2D shape = kith_Arcade_shape(view);
        if (collider->points.count > 0) return collider->points;
        if (shape.kind == kith_ShapeKind_poly) return shape.points;
        corners[0] = (kith_vec2){0, -size.height / 2};
        corners[1] = (kith_vec2){size.width / 2, size.height / 2};
        corners[2] = (kith_vec2){-size.width / 2, size.height / 2};
        if (shape.kind == kith_ShapeKind_triangle) return (kith_vec2_list){corners, 3};
    }
    corners[0] = collider->kind == kith_ColliderKind_line ? collider->a : (kith_vec2){0, 0};
    corners[1] = collider->b;
    if (collider->kind == kith_ColliderKind_circle) return (kith_vec2_list){corners, 1};
    if (collider->kind == kith_ColliderKind_line) return (kith_vec2_list){corners, 2};
    if (collider->size.width > 0 || collider->size.height > 0) size = collider->size;
    for (int i = 0; i < 4; i++)
        corners[i] = (kith_vec2){size.width * (i == 1 || i == 2 ? 0.5F : -0.5F),
                                 size.height * (i >= 2 ? 0.5F : -0.5F)};
    return (kith_vec2_list){corners, 4};
}

bool kith_make_collider2d(kith_sim *sim, kith_entity entity, kith_buffer *points,
                          kith_collider2d *outline)
{
    kith_ArcadeView view;
    if (!kith_Arcade_of(sim, entity, &view)) return false;
    kith_Collider2D collider = kith_Arcade_collider(view);
    if (collider.kind == kith_ColliderKind_none) return false;
    kith_Transform2D transform = kith_Arcade_transform(view);
    kith_vec2 corners[4];
    kith_vec2_list local = local_points(view, &collider, transform.size, corners);

    float radius = collider.radius > 0 ? collider.radius
                                       : fminf(transform.size.width, transform.size.height) / 2;
    radius = collider.kind == kith_ColliderKind_circle ? fmaxf(radius, 0) : 0;
    *outline = (kith_collider2d){{INFINITY, INFINITY},
                                 {-INFINITY, -INFINITY},
                                 (int)(points->size / sizeof(kith_vec2)),
                                 local.count,
                                 radius,
                                 entity};
    kith_vec2 *placed = kith_buffer_extend(points, sizeof *placed * (size_t)local.count);
    float angle = transform.rotation_deg * (KITH_PI / 180);
    float sine = angle == 0 ? 0 : kith_sin(angle);
    float cosine = angle == 0 ? 1 : kith_cos(angle);
    float sum = radius;
    for (int i = 0; placed && i < local.count; i++) {
        kith_vec2 p = local.items[i];
        placed[i] = p = (kith_vec2){transform.center.x + (p.x * cosine - p.y * sine),
                                    transform.center.y + (p.x * sine + p.y * cosine)};
        sum += p.x + p.y;
        if (p.x - radius < outline->low.x) outline->low.x = p.x - radius;
        if (p.y - radius < outline->low.y) outline->low.y = p.y - radius;
        if (p.x + radius > outline->high.x) outline->high.x = p.x + radius;
        if (p.y + radius > outline->high.y) outline->high.y = p.y + radius;
    }
    return placed && local.count > 0 && isfinite(sum);
}

// Positive, zero or negative as `p` is on one side of the line, on it, or on the other.
static double side(kith_vec2 a, kith_vec2 b, kith_vec2 p)
{
    return ((double)b.x - a.x) * ((double)p.y - a.y) - ((double)b.y - a.y) * ((double)p.x - a.x);
}

// With no branch, as its answers cannot be predicted.
static inline bool near_segment(kith_vec2 a, kith_vec2 b, kith_vec2 p, double reach)
{
    double x = (double)b.x - a.x, y = (double)b.y - a.y;
    double along = ((double)p.x - a.x) * x + ((double)p.y - a.y) * y;
    double square = x * x + y * y;
    bool beside = (along > 0) & (along < square);
    const kith_vec2 ends[] = {b, a};
    x = (double)p.x - ends[along <= 0].x;
    y = (double)p.y - ends[along <= 0].y;
    return (beside & (side(a, b, p) * side(a, b, p) <= reach * reach * square)) |
           (!beside & (x * x + y * y <= reach * reach));
}

static bool encloses(const kith_vec2 *corners, int count, kith_vec2 p)
{
    bool inside = false;
    for (int i = 0, j = count - 1; count > 2 && i < count; j = i++)
        inside ^= ((corners[i].y > p.y) != (corners[j].y > p.y)) &
                  ((side(corners[j], corners[i], p) > 0) == (corners[i].y > p.y));
    return inside;
}

// One holds the other, or two edges cross, or a corner is within the radii of an edge.
bool kith_colliders2d_touch(const kith_vec2 *points, const kith_collider2d *a,
                            const kith_collider2d *b)
{
    const kith_vec2 *p = points + a->first;
    const kith_vec2 *q = points + b->first;
    if (!kith_colliders2d_near(a, b)) return false;
    if (encloses(p, a->count, q[0]) || encloses(q, b->count, p[0])) return true;
    double reach = (double)a->radius + b->radius;
    for (int i = 0, before = a->count - 1; i < a->count; before = i++) {
        bool touches = false;
        double last_side = side(p[before], p[i], q[b->count - 1]);
        for (int j = 0, last = b->count - 1; j < b->count; last = j++) {
            double this_side = side(p[before], p[i], q[j]), end_side = side(q[last], q[j], p[i]);
            touches |=
                (last_side * this_side < 0) & (side(q[last], q[j], p[before]) * end_side < 0);
            last_side = this_side;
            // With no radius, only a corner that is on an edge's line can be near it.
            if (reach > 0 || this_side * end_side == 0)
                touches |= near_segment(p[before], p[i], q[j], reach) ||
                           near_segment(q[last], q[j], p[i], reach);
        }
        if (touches) return true;
    }
    return false;
}
