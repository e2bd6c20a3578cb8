#include "physics/collision/shape.h"

kith_solid kith_primitive_solid(kith_solid_kind kind, dvec size)
{
    KITH_ASSERT(kind <= KITH_SOLID_CYLINDER);
    dvec half = v_scale(size, 0.5);
    kith_solid solid = {.kind = kind, .basis = m_diagonal(v_all(1))};
    if (kind == KITH_SOLID_CYLINDER)
        solid.radius = d_min(0.005, 0.05 * d_min(half.x, half.y));
    else if (kind != KITH_SOLID_BOX)
        solid.radius = half.x;
    solid.half = v_max(v_sub(half, v_all(solid.radius)), DVEC_ZERO);
    if (kind == KITH_SOLID_CAPSULE && solid.half.y == 0) solid.kind = KITH_SOLID_SPHERE;
    return solid;
}

static dvec to_world(const kith_solid *solid, dvec local)
{
    return v_add(solid->origin, m_apply(&solid->basis, local));
}

static dvec hull_support(const kith_solid *solid, dvec local)
{
    const kith_hull *hull = solid->hull;
    dvec direction = v_mul(local, solid->scale);
    int best = 0;
    double farthest = -INFINITY;
    for (int i = 0; i < hull->vertex_count; i++) {
        double reach = v_dot(hull->vertices[i], direction);
        best = reach > farthest ? i : best;
        farthest = d_max(reach, farthest);
    }
    return v_mul(hull->vertices[best], solid->scale);
}

// The unit direction from a cylinder's axis towards `local`; along x if that is as good as any.
static dvec radial(dvec local, double least)
{
    double square = local.x * local.x + local.z * local.z;
    if (square <= least * least * v_square(local)) return (dvec){1, 0, 0};
    return v_scale((dvec){local.x, 0, local.z}, 1 / sqrt(square));
}

dvec kith_core_support(const kith_solid *solid, dvec direction)
{
    switch (solid->kind) {
    case KITH_SOLID_SPHERE: return solid->origin;
    case KITH_SOLID_CAPSULE: {
        dvec axis = solid->basis.axis[1];
        return v_add_scaled(solid->origin, axis, d_sign(v_dot(axis, direction)) * solid->half.y);
    }
    case KITH_SOLID_BOX:
        return to_world(solid, v_mul(v_signs(m_unapply(&solid->basis, direction)), solid->half));
    case KITH_SOLID_CYLINDER: {
        dvec local = m_unapply(&solid->basis, direction);
        dvec rim = v_scale(radial(local, 1e-12), solid->half.x);
        return to_world(solid, (dvec){rim.x, d_sign(local.y) * solid->half.y, rim.z});
    }
    case KITH_SOLID_HULL:
        return to_world(solid, hull_support(solid, m_unapply(&solid->basis, direction)));
    case KITH_SOLID_TRIANGLE: {
        const dvec *p = solid->corners;
        int best = v_dot(p[1], direction) > v_dot(p[0], direction);
        return v_add(solid->origin,
                     p[v_dot(p[2], direction) > v_dot(p[best], direction) ? 2 : best]);
    }
    case KITH_SOLID_MESH: break;
    }
    KITH_UNREACHABLE();
}

static void box_feature(const kith_solid *box, dvec direction, kith_feature *feature)
{
    dvec local = m_unapply(&box->basis, direction);
    dvec size = v_abs(local);
    int axis = size.x > size.y && size.x > size.z ? 0 : size.y >= size.z ? 1 : 2;
    double side = d_sign(v_at(local, axis));
    feature->normal = v_scale(box->basis.axis[axis], side);
    dvec centre = v_add_scaled(box->origin, feature->normal, v_at(box->half, axis));
    dvec u = v_scale(box->basis.axis[(axis + 1) % 3], v_at(box->half, (axis + 1) % 3));
    dvec v = v_scale(box->basis.axis[(axis + 2) % 3], v_at(box->half, (axis + 2) % 3));
    feature->corners[0] = v_add(v_add(centre, u), v);
    feature->corners[1] = v_add(v_sub(centre, u), v);
    feature->corners[2] = v_sub(v_sub(centre, u), v);
    feature->corners[3] = v_sub(v_add(centre, u), v);
    feature->count = 4;
    feature->id = (uint32_t)(2 * axis + (side > 0));
}

// A line down the side, or else an octagon in a cap with a corner at the rim's farthest point.
static void cylinder_feature(const kith_solid *cylinder, dvec direction, kith_feature *feature)
{
    const double diagonal = 0.7071067811865476;
    dvec local = m_unapply(&cylinder->basis, direction);
    dvec axis = cylinder->basis.axis[1];
    dvec u = m_apply(&cylinder->basis, v_scale(radial(local, 2e-3), cylinder->half.x));
    if (fabs(local.y) < diagonal) {
        for (int i = 0; i < 2; i++)
            feature->corners[i] =
                v_add_scaled(v_add(cylinder->origin, u), axis, (2 * i - 1) * cylinder->half.y);
        feature->count = 2;
        return;
    }
    feature->normal = v_scale(axis, d_sign(local.y));
    dvec centre = v_add_scaled(cylinder->origin, feature->normal, cylinder->half.y);
    dvec v = v_cross(axis, u);
    const dvec spokes[4] = {u, v_scale(v_add(u, v), diagonal), v, v_scale(v_sub(v, u), diagonal)};
    for (int i = 0; i < 4; i++) {
        feature->corners[i] = v_add(centre, spokes[i]);
        feature->corners[i + 4] = v_sub(centre, spokes[i]);
    }
    feature->count = 8;
    feature->id = 1 + (local.y > 0);
}

static void hull_feature(const kith_solid *solid, dvec direction, kith_feature *feature)
{
    const kith_hull *hull = solid->hull;
    dvec local = m_unapply(&solid->basis, direction);
    dvec inverse = v_div(v_all(1), solid->scale);
    double best = -INFINITY;
    for (int i = 0; i < hull->face_count; i++) {
        dvec normal = v_mul(hull->faces[i].normal, inverse);
        double along = v_dot(normal, local);
        if (along <= 0 || along * along <= best * v_square(normal)) continue;
        best = along * along / v_square(normal);
        feature->id = (uint32_t)i;
    }
    const kith_hull_face *face = &hull->faces[feature->id];
    feature->normal = m_apply(&solid->basis, v_unit(v_mul(face->normal, inverse)));
    feature->count = face->count < KITH_FEATURE_CORNERS ? face->count : KITH_FEATURE_CORNERS;
    for (int i = 0; i < feature->count; i++) {
        dvec corner = hull->vertices[hull->corners[face->first + i * face->count / feature->count]];
        feature->corners[i] = to_world(solid, v_mul(corner, solid->scale));
    }
}

void kith_core_feature(const kith_solid *solid, dvec direction, kith_feature *feature)
{
    feature->id = 0;
    feature->normal = DVEC_ZERO;
    switch (solid->kind) {
    case KITH_SOLID_SPHERE:
        feature->corners[0] = solid->origin;
        feature->count = 1;
        return;
    case KITH_SOLID_CAPSULE:
        for (int i = 0; i < 2; i++)
            feature->corners[i] =
                v_add_scaled(solid->origin, solid->basis.axis[1], (2 * i - 1) * solid->half.y);
        feature->count = 2;
        return;
    case KITH_SOLID_BOX: box_feature(solid, direction, feature); return;
    case KITH_SOLID_CYLINDER: cylinder_feature(solid, direction, feature); return;
    case KITH_SOLID_HULL: hull_feature(solid, direction, feature); return;
    case KITH_SOLID_TRIANGLE:
        for (int i = 0; i < 3; i++) feature->corners[i] = v_add(solid->origin, solid->corners[i]);
        feature->count = 3;
        feature->normal = v_scale(solid->normal, d_sign(v_dot(solid->normal, direction)));
        return;
    case KITH_SOLID_MESH: break;
    }
    KITH_UNREACHABLE();
}

dbox kith_solid_extent(const kith_solid *solid, const dmat *axes)
{
    double low[3], high[3];
    for (int i = 0; i < 3; i++) {
        high[i] = kith_solid_reach(solid, axes->axis[i]);
        // A primitive is symmetric about its origin.
        low[i] = solid->kind <= KITH_SOLID_CYLINDER
                     ? 2 * v_dot(solid->origin, axes->axis[i]) - high[i]
                     : -kith_solid_reach(solid, v_neg(axes->axis[i]));
    }
    return (dbox){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

dbox kith_solid_bounds(const kith_solid *solid)
{
    if (solid->kind == KITH_SOLID_MESH) {
        dbox own = solid->mesh->bounds;
        return box_around(to_world(solid, v_mul(box_centre(own), solid->scale)),
                          m_reach(&solid->basis, v_mul(box_half(own), v_abs(solid->scale))));
    }
    if (solid->kind <= KITH_SOLID_BOX)
        return box_around(solid->origin,
                          v_add(m_reach(&solid->basis, solid->half), v_all(solid->radius)));
    dmat axes = m_diagonal(v_all(1));
    return kith_solid_extent(solid, &axes);
}

static kith_mass_data box_mass(dvec centre, dvec half)
{
    return (kith_mass_data){8 * half.x * half.y * half.z, centre,
                            m_diagonal(v_scale(v_mul(half, half), 1.0 / 3)), v_least(half),
                            v_length(half)};
}

// A cylinder of half height `h`, with or without a hemisphere on each end.
static kith_mass_data round_mass(double r, double h, bool capped)
{
    const double pi = 3.141592653589793;
    double tube = 2 * pi * r * r * h;
    double caps = capped ? 4 * pi * r * r * r / 3 : 0;
    double across = (tube * r * r / 4 + caps * r * r / 5) / (tube + caps);
    double along = (tube * h * h / 3 + caps * (r * r / 5 + h * h + 0.75 * r * h)) / (tube + caps);
    return (kith_mass_data){tube + caps, DVEC_ZERO, m_diagonal((dvec){across, along, across}),
                            capped ? r : d_min(r, h), capped ? r + h : sqrt(r * r + h * h)};
}

static kith_mass_data hull_mass(const kith_hull *hull, dvec scale)
{
    dmat stretch = m_diagonal(scale);
    kith_mass_data mass = {hull->volume * fabs(scale.x * scale.y * scale.z),
                           v_mul(hull->centroid, scale), m_transformed(&hull->covariance, &stretch),
                           INFINITY, 0};
    for (int i = 0; i < hull->face_count; i++) {
        const kith_hull_face *face = &hull->faces[i];
        double depth = face->offset - v_dot(face->normal, hull->centroid);
        mass.inner = d_min(mass.inner, d_max(depth, 0) / v_length(v_div(face->normal, scale)));
    }
    for (int i = 0; i < hull->vertex_count; i++)
        mass.outer =
            d_max(mass.outer, v_length(v_sub(v_mul(hull->vertices[i], scale), mass.centre)));
    return mass;
}

kith_mass_data kith_solid_mass(const kith_solid *solid)
{
    switch (solid->kind) {
    case KITH_SOLID_SPHERE:
    case KITH_SOLID_CAPSULE: return round_mass(solid->radius, solid->half.y, true);
    case KITH_SOLID_BOX: return box_mass(DVEC_ZERO, solid->half);
    case KITH_SOLID_CYLINDER:
        return round_mass(solid->half.x + solid->radius, solid->half.y + solid->radius, false);
    case KITH_SOLID_HULL: return hull_mass(solid->hull, solid->scale);
    case KITH_SOLID_MESH: {
        // A mesh need not be closed, so it gets the mass properties of its bounding box.
        dbox own = solid->mesh->bounds;
        kith_mass_data mass =
            box_mass(v_mul(box_centre(own), solid->scale),
                     v_max(v_mul(box_half(own), v_abs(solid->scale)), v_all(5e-4)));
        mass.inner = solid->mesh->inner * v_least(v_abs(solid->scale));
        return mass;
    }
    case KITH_SOLID_TRIANGLE: break;
    }
    KITH_UNREACHABLE();
}
