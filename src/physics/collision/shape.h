// A shape at a place in the world. A convex one is a core with `radius` all round it: a sphere's
// core is a point, and a capsule's a segment. Cores that are apart are cheap to measure.
#ifndef KITH_PHYSICS_COLLISION_SHAPE_H
#define KITH_PHYSICS_COLLISION_SHAPE_H

#include "physics/collision/hull.h"
#include "physics/collision/triangle_mesh.h"

typedef enum kith_solid_kind {
    KITH_SOLID_SPHERE,
    KITH_SOLID_CAPSULE,
    KITH_SOLID_BOX,
    KITH_SOLID_CYLINDER,
    KITH_SOLID_HULL,
    KITH_SOLID_TRIANGLE,
    KITH_SOLID_MESH,
} kith_solid_kind;

typedef struct kith_solid {
    kith_solid_kind kind;
    double radius;
    dvec origin;
    union {
        dmat basis;
        dvec corners[3]; // a triangle's, from its origin
    };
    union {
        dvec half;   // of the core; capsules and cylinders stand along y
        dvec scale;  // of a hull's or a mesh's vertices; no part is zero
        dvec normal; // a triangle's
    };
    const kith_hull *hull; // a mesh may have one too, for collisions with other meshes
    const kith_triangle_mesh *mesh;
} kith_solid;

// The part of a core that faces some way: a point, a segment or a polygon.
enum { KITH_FEATURE_CORNERS = 16 };
typedef struct kith_feature {
    dvec corners[KITH_FEATURE_CORNERS]; // in order, either way round
    int count;
    dvec normal; // a polygon's
    uint32_t id;
} kith_feature;

typedef struct kith_mass_data {
    double volume;
    dvec centre;     // in the shape's own axes
    dmat covariance; // about the centre, for a unit of mass
    double inner;    // the radius of a sphere about the centre that lies within the shape
    double outer;    // and of one that contains it
} kith_mass_data;

// A sphere, capsule, box or cylinder of these whole widths, at the origin. A cylinder's rims are
// rounded by up to 5 mm.
kith_solid kith_primitive_solid(kith_solid_kind kind, dvec size);

static inline void kith_place_solid(kith_solid *solid, const dpose *pose)
{
    solid->origin = pose->position;
    solid->basis = m_from(pose->rotation);
}

dbox kith_solid_bounds(const kith_solid *solid);
kith_mass_data kith_solid_mass(const kith_solid *solid);

// The support point and the supporting feature of a convex shape's core, in the world. Only the
// second needs a unit `direction`.
dvec kith_core_support(const kith_solid *solid, dvec direction);
void kith_core_feature(const kith_solid *solid, dvec direction, kith_feature *feature);

// How far a convex shape reaches along a unit direction, from the world's origin.
static inline double kith_solid_reach(const kith_solid *solid, dvec direction)
{
    return v_dot(kith_core_support(solid, direction), direction) + solid->radius;
}

// The box round a convex shape, along these axes of the world.
dbox kith_solid_extent(const kith_solid *solid, const dmat *axes);

// Of a mesh, in the world.
dvec kith_mesh_vertex(const kith_solid *mesh, int vertex);
kith_solid kith_mesh_triangle_at(const kith_solid *mesh, int triangle);

// Visits each triangle that `other` might come within `margin` of as it moves by `motion`, in an
// order that follows from the arguments alone.
void kith_visit_triangles(const kith_solid *mesh, const kith_solid *other, dvec motion,
                          double margin, kith_visit_fn *visit, void *user);

// Whether a closed mesh contains the point.
bool kith_mesh_contains(const kith_solid *mesh, dvec point);

#endif
