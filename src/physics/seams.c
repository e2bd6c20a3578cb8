// Flush surfaces make one plane. A body that lies on it cannot meet the edge or the side of a piece
// that is wholly beneath it, though that piece, taken alone, seems to be in its way.
#include "physics/world.h"

enum { MOST_PLANES = 6 };

typedef struct plane {
    dvec normal;
    double offset;
} plane;

// The plane of a piece's face, if the collider's lowest point is over that face.
static bool find_plane(const kith_piece *piece, const kith_collider *collider, plane *found)
{
    const kith_manifold *manifold = &piece->manifold;
    if (!manifold->on_face || piece->other->object->mover) return false;
    const kith_manifold_point *point = &manifold->points[0];
    *found =
        (plane){manifold->normal, v_dot(point->position, manifold->normal) - point->separation};
    kith_solid convex = kith_as_convex(&collider->solid);
    double lowest = -kith_solid_reach(&convex, v_neg(found->normal)) - found->offset;
    return lowest > kith_least_separation(manifold) - 1e-3;
}

static bool is_hidden(const kith_piece *piece, const plane *by)
{
    const kith_manifold *manifold = &piece->manifold;
    const kith_solid *solid = &piece->other->solid;
    double along = v_dot(manifold->normal, by->normal);
    if (piece->other->object->mover || along > 1 - 1e-9 || (manifold->on_face && along > 0.7) ||
        along < -0.1)
        return false;
    if (solid->kind == KITH_SOLID_MESH && piece->triangle < 0) return false;
    kith_solid convex =
        piece->triangle < 0 ? *solid : kith_mesh_triangle_at(solid, piece->triangle);
    return fabs(kith_solid_reach(&convex, by->normal) - by->offset) < 2e-3;
}

void kith_hide_seams(kith_search *search, const kith_collider *collider)
{
    kith_piece *pieces = search->pieces.items;
    int count = search->pieces.count;
    bool varied = false;
    for (int i = 1; i < count && !varied; i++)
        varied = !pieces[i].other->object->mover &&
                 v_dot(pieces[i].manifold.normal, pieces[i - 1].manifold.normal) < 1 - 1e-9;
    if (!varied) return;

    plane planes[MOST_PLANES];
    int plane_count = 0;
    for (int i = 0; i < count && plane_count < MOST_PLANES; i++) {
        bool known = false;
        for (int j = 0; j < plane_count; j++)
            known |= v_dot(planes[j].normal, pieces[i].manifold.normal) > 1 - 1e-9;
        if (!known && find_plane(&pieces[i], collider, &planes[plane_count])) plane_count++;
    }
    search->pieces.count = 0;
    for (int i = 0; i < count; i++) {
        bool hidden = false;
        for (int j = 0; j < plane_count && !hidden; j++) hidden = is_hidden(&pieces[i], &planes[j]);
        if (!hidden) pieces[search->pieces.count++] = pieces[i];
    }
}
