// What a class's `mesh` may say, checked without loading anything.
#ifndef KITH_CORE_REGISTRY_MESH_CONFIG_H
#define KITH_CORE_REGISTRY_MESH_CONFIG_H

#include "core/base/error_path.h"

#include <kith/class.h>

typedef enum kith_mesh_kind {
    KITH_MESH_NONE,
    KITH_MESH_FILE,
    KITH_MESH_BOX,
    KITH_MESH_SPHERE,
    KITH_MESH_CAPSULE,
    KITH_MESH_CYLINDER,
    KITH_MESH_GROUND,
    KITH_MESH_PLANE,
    KITH_MESH_DISC,
    KITH_MESH_TORUS,
    KITH_MESH_ICOSPHERE,
    KITH_MESH_POLYHEDRON,
    KITH_MESH_TORUS_KNOT,
} kith_mesh_kind;

// As Babylon.js numbers them.
typedef enum kith_polyhedron {
    KITH_TETRAHEDRON,
    KITH_OCTAHEDRON,
    KITH_DODECAHEDRON,
    KITH_ICOSAHEDRON,
} kith_polyhedron;

// A mesh's source, with every default filled in. The member of `as` is the one that `kind` names.
// Lengths are above zero, and mean what they do in Babylon.js.
typedef struct kith_mesh_config {
    kith_mesh_kind kind;
    union {
        struct {
            const char *path; // points into the source, so it is not ended by a zero
            size_t path_length;
            const char *name; // what follows the `#`
        } file;
        struct {
            float width, height, depth;
        } box;
        struct {
            kith_vec3 diameter;
            int segments;
        } sphere;
        struct {
            float height, radius; // the height takes in both caps, so it is at least two radii
            int tessellation, subdivisions, cap_subdivisions;
        } capsule;
        struct {
            float height, diameter_top, diameter_bottom; // one diameter may be zero, for a cone
            int tessellation, subdivisions;
        } cylinder;
        struct {
            float width, height; // along x and z
            int subdivisions_x, subdivisions_y;
        } ground;
        struct {
            float width, height;
        } plane;
        struct {
            float radius;
            int tessellation;
        } disc;
        struct {
            float diameter, thickness; // of the tube's centre line, and of the tube
            int tessellation;
        } torus;
        struct {
            kith_vec3 radius;
            int subdivisions; // how many parts each edge is cut into
            bool flat;
        } icosphere;
        struct {
            int type; // a kith_polyhedron
            kith_vec3 size;
        } polyhedron;
        struct {
            float radius, tube;
            int radial_segments, tubular_segments, p, q;
        } torus_knot;
    } as;
} kith_mesh_config;

// Reads the source and params of `mesh`, and fails as kith_check_mesh_def does for them.
kith_status kith_resolve_mesh_def(const kith_path *path, const kith_origin *origin,
                                  const kith_mesh_def *mesh, kith_mesh_config *config);

// Checks that the source is a primitive or `file.glb#name`, that a primitive's params are its own
// and in range, and that the material is. `origin` is where the source was written, or null.
kith_status kith_check_mesh_def(const kith_path *path, const kith_origin *origin,
                                const kith_mesh_def *mesh);

// These check that a part of a material is from 0 to 1.
kith_status kith_check_fraction(const kith_path *path, const kith_origin *origin, float fraction);
kith_status kith_check_color(const kith_path *path, const kith_origin *origin, kith_color color);

#endif
