// In doubles, with the sweep's origin as the origin, so that a ray slips through no shared edge.
#include "scene/spatial/triangle.h"

#include <math.h>

typedef struct vector {
    double x, y, z;
} vector;

static vector widen(kith_vec3 v)
{
    return (vector){v.x, v.y, v.z};
}

static kith_vec3 narrow(vector v)
{
    return (kith_vec3){(float)v.x, (float)v.y, (float)v.z};
}

// a + b * factor
static vector along(vector a, vector b, double factor)
{
    return (vector){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static vector scaled(vector v, double factor)
{
    return (vector){v.x * factor, v.y * factor, v.z * factor};
}

static double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

typedef struct meeting {
    double distance; // infinite while there is none
    vector point;
} meeting;

// When a point that starts at -`to` from a centre comes within `radius` of it; infinite for never.
static double time_to_reach(vector to, vector velocity, double radius)
{
    double gap = dot(to, to) - radius * radius;
    if (gap <= 0) return 0;
    double closing = dot(to, velocity);
    double root = closing * closing - dot(velocity, velocity) * gap;
    return closing > 0 && root >= 0 ? gap / (closing + sqrt(root)) : INFINITY;
}

static void meet_edge(vector start, vector end, vector direction, double radius, meeting *first)
{
    double distance = time_to_reach(start, direction, radius);
    if (distance < first->distance) *first = (meeting){distance, start};

    vector edge = along(end, start, -1);
    double square = dot(edge, edge);
    if (square == 0) return;
    distance = time_to_reach(along(start, edge, -dot(start, edge) / square),
                             along(direction, edge, -dot(direction, edge) / square), radius);
    if (!(distance < first->distance)) return;
    double fraction = dot(along(scaled(direction, distance), start, -1), edge) / square;
    if (fraction >= 0 && fraction <= 1) *first = (meeting){distance, along(start, edge, fraction)};
}

// `normal` is the triangle's, turned towards the origin.
static void meet_face(const vector corners[3], vector direction, double radius, vector *normal,
                      meeting *first, kith_triangle_hit *hit)
{
    const double edge_slack = 1e-9;
    vector second = along(corners[1], corners[0], -1);
    vector third = along(corners[2], corners[0], -1);
    vector across = cross(second, third);
    double square = dot(across, across);
    if (!(square > 0)) return;
    double height = -dot(corners[0], across);
    bool behind = height == 0 ? dot(direction, across) > 0 : height < 0;
    *normal = scaled(across, (behind ? -1 : 1) / sqrt(square));
    height = fabs(height) / sqrt(square);

    double closing = -dot(direction, *normal);
    if (height > radius && closing <= 0) return;
    double distance = height > radius ? (height - radius) / closing : 0;
    vector point =
        along(scaled(direction, distance), *normal, -(height < radius ? height : radius));
    vector inside = along(point, corners[0], -1);
    double u = dot(cross(inside, third), across) / square;
    double v = dot(cross(second, inside), across) / square;
    if (!(u >= -edge_slack && v >= -edge_slack && u + v <= 1 + edge_slack)) return;
    *first = (meeting){distance, point};
    hit->u = (float)u;
    hit->v = (float)v;
}

bool kith_sweep_triangle(const kith_sweep *sweep, const kith_vec3 corners[3],
                         kith_triangle_hit *hit)
{
    vector origin = widen(sweep->origin);
    vector direction = widen(sweep->direction);
    vector near[3];
    for (int i = 0; i < 3; i++) near[i] = along(widen(corners[i]), origin, -1);

    *hit = (kith_triangle_hit){0};
    meeting first = {.distance = INFINITY};
    vector normal = scaled(direction, -1);
    meet_face(near, direction, sweep->radius, &normal, &first, hit);
    if (sweep->radius > 0 && isinf(first.distance)) {
        for (int i = 0; i < 3; i++)
            meet_edge(near[i], near[(i + 1) % 3], direction, sweep->radius, &first);
        if (isinf(first.distance)) return false;
        vector away = along(scaled(direction, first.distance), first.point, -1);
        if (dot(away, away) > 0) normal = scaled(away, 1 / sqrt(dot(away, away)));
    }
    if (!(first.distance < 1e30) || (float)first.distance > sweep->length) return false;
    hit->distance = (float)first.distance;
    hit->point = narrow(along(origin, first.point, 1));
    hit->normal = narrow(normal);
    return true;
}
