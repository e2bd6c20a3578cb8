// Removes ghost collisions at the seams between flush surfaces, which form one plane. A body that
// lies on that plane cannot hit the edge or the side of a piece that is wholly beneath it, although
// that piece, taken alone, seems to be in its way.
#include "physics/world.h"

enum { MAX_PLANES = 6 };

typedef struct plane {
    dvec normal;
    double offset;
} plane;

// The plane of a piece's face, if the collider's lowest point is over that face.
static bool find_plane(const kith_piece *piece, const kith_collider *collider, plane *found)
{
    const kith_manifold *manifold = &piece->manifold;
    if (!manifold->on_face) return false;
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
    if (along > 1 - 1e-9 || (manifold->on_face && along > 0.7) || along < -0.1) return false;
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

    plane planes[MAX_PLANES];
    int plane_count = 0;
    for (int i = 0; i < count && plane_count < MAX_PLANES; i++) {
        if (pieces[i].other->object->mover) continue;
        bool known = false;
        for (int j = 0; j < plane_count; j++)
            known |= v_dot(planes[j].normal, pieces[i].manifold.normal) > 1 - 1e-9;
        if (!known && find_plane(&pieces[i], collider, &planes[plane_count])) plane_count++;
    }
    search->pieces.count = 0;
    for (int i = 0; i < count; i++) {
        bool hidden = false;
        for (int j = 0; j < plane_count && !hidden && !pieces[i].other->object->mover; j++)
            hidden = is_hidden(&pieces[i], &planes[j]);
        if (!hidden) pieces[search->pieces.count++] = pieces[i];
    }
}

// The contact as seen by the collider at `end`: the normal points towards that collider.
static kith_piece piece_of(const kith_contact *contact, int end)
{
    kith_piece piece = {contact->constraint.manifold, contact->colliders[!end], -1};
    if (end == 1) return piece;
    kith_flip_manifold(&piece.manifold);
    if (piece.other->solid.kind == KITH_SOLID_MESH) return piece;
    kith_feature face;
    kith_core_feature(&piece.other->solid, piece.manifold.normal, &face);
    piece.manifold.on_face = face.count > 2 && v_dot(face.normal, piece.manifold.normal) > 0.99995;
    return piece;
}

static dvec normal_towards(const kith_contact *contact, int end)
{
    return end ? contact->constraint.manifold.normal : v_neg(contact->constraint.manifold.normal);
}

// Whether the collider at `end` lies on another surface that is flush with the one that it meets.
static bool is_at_seam(const kith_physics *physics, const kith_contact *contact, int end)
{
    const kith_collider *own = contact->colliders[end], *other = contact->colliders[!end];
    if (!own->object->mover || other->solid.kind == KITH_SOLID_MESH) return false;
    for (int i = own->first_contact; i >= 0;) {
        const kith_contact *support = physics->contacts.items[i];
        int side = support->colliders[1] == own;
        i = support->next[side];
        double along = v_dot(normal_towards(contact, end), normal_towards(support, side));
        if (along > 1 - 1e-9 || along < -0.1 || support->colliders[!side] == other ||
            !(other->object->mover || support->colliders[!side]->object->mover))
            continue;
        kith_piece surface = piece_of(support, side);
        plane found;
        if (!find_plane(&surface, own, &found)) continue;
        kith_piece piece = piece_of(contact, end);
        if (is_hidden(&piece, &found)) return true;
    }
    return false;
}

static bool is_closing(const kith_contact *contact)
{
    const kith_object *a = contact->a;
    dvec motion = v_sub(contact->b->travel, a->mover || a->moved ? a->travel : DVEC_ZERO);
    return v_dot(motion, contact->constraint.manifold.normal) < -1e-4;
}

// A pair of dynamic bodies is found by only one of them, so no search sees both sides of such a
// seam.
void kith_hide_dynamic_seams(kith_physics *physics)
{
    kith_contact **contacts = physics->contacts.items;
    int count = physics->contacts.count;
    for (int i = 0; i < count; i++)
        contacts[i]->colliders[0]->first_contact = contacts[i]->colliders[1]->first_contact = -1;
    for (int i = 0; i < count; i++) {
        for (int end = 0; end < 2; end++) {
            contacts[i]->next[end] = contacts[i]->colliders[end]->first_contact;
            contacts[i]->colliders[end]->first_contact = i;
        }
    }
    for (int i = 0; i < count; i++)
        contacts[i]->hidden = is_closing(contacts[i]) && (is_at_seam(physics, contacts[i], 0) ||
                                                          is_at_seam(physics, contacts[i], 1));
    physics->contacts.count = 0;
    for (int i = 0; i < count; i++)
        if (!contacts[i]->hidden) contacts[physics->contacts.count++] = contacts[i];
}
