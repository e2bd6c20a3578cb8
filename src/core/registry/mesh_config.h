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
    KITH_MESH_HEMISPHERE,
    KITH_MESH_GEODESIC,
    KITH_MESH_GOLDBERG,
    KITH_MESH_TILED_GROUND,
    KITH_MESH_TILED_PLANE,
    KITH_MESH_TILED_BOX,
} kith_mesh_kind;

// These five enums are as Babylon.js numbers them.
typedef enum kith_polyhedron {
    KITH_TETRAHEDRON,
    KITH_OCTAHEDRON,
    KITH_DODECAHEDRON,
    KITH_ICOSAHEDRON,
    KITH_RHOMBICUBOCTAHEDRON,
    KITH_TRIANGULAR_PRISM,
    KITH_PENTAGONAL_PRISM,
    KITH_HEXAGONAL_PRISM,
    KITH_SQUARE_PYRAMID,
    KITH_PENTAGONAL_PYRAMID,
    KITH_TRIANGULAR_DIPYRAMID,
    KITH_PENTAGONAL_DIPYRAMID,
    KITH_ELONGATED_SQUARE_DIPYRAMID,
    KITH_ELONGATED_PENTAGONAL_DIPYRAMID,
    KITH_ELONGATED_PENTAGONAL_CUPOLA,
} kith_polyhedron;

enum { KITH_FRONT_SIDE, KITH_BACK_SIDE, KITH_BOTH_SIDES };
enum { KITH_NO_CAP, KITH_BOTTOM_CAP, KITH_TOP_CAP, KITH_BOTH_CAPS };
enum { KITH_TILES_CENTRED, KITH_TILES_LEFT, KITH_TILES_RIGHT, KITH_TILES_TOP, KITH_TILES_BOTTOM };

// What is done to the texture of every other tile, or of every other row.
enum {
    KITH_NO_FLIP,
    KITH_FLIP_TILE,
    KITH_ROTATE_TILE,
    KITH_FLIP_ROW,
    KITH_ROTATE_ROW,
    KITH_FLIP_AND_ROTATE_TILE,
    KITH_FLIP_AND_ROTATE_ROW,
};

typedef struct kith_grid_size {
    int across, down;
} kith_grid_size;

// A mesh's source, with every default filled in. The member of `as` is the one that `kind` names.
// Lengths are above zero, and mean what they do in Babylon.js.
typedef struct kith_mesh_config {
    kith_mesh_kind kind;
    int sides;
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
            float arc, slice; // fractions of a full turn about y, and of the way from top to bottom
        } sphere;
        struct {
            float diameter;
            int segments;
        } hemisphere;
        struct {
            float height, radius_top, radius_bottom; // the height is at least the two radii
            int tessellation, subdivisions, top_subdivisions, bottom_subdivisions;
            kith_vec3 orientation; // that its top points along; not zero
        } capsule;
        struct {
            float height, diameter_top, diameter_bottom; // one diameter may be zero, for a cone
            int tessellation, subdivisions, caps;
            float arc;
            bool enclose; // closes the cut that an arc leaves
        } cylinder;
        struct {
            float width, height; // along x and z
            int subdivisions_x, subdivisions_y;
        } ground;
        struct {
            float width, height;
        } plane;
        struct {
            float radius, arc;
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
            bool flat;
        } polyhedron;
        struct {
            int m, n; // the steps between two corners of the icosahedron: ahead, and after a turn
            kith_vec3 size;
            bool flat;
        } geodesic; // and a Goldberg polyhedron
        struct {
            kith_vec2 low, high;             // x and z
            kith_grid_size tiles, precision; // the second is the cells in a tile
        } tiled_ground;
        struct {
            kith_vec3 size;
            kith_vec2 tile;
            int pattern, align_across, align_down;
        } tiled; // a plane or a box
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

// Light that a material gives off may be above 1.
kith_status kith_check_emissive(const kith_path *path, const kith_origin *origin, kith_color color);

// The `#` that follows the name of a glTF file, or null.
const char *kith_find_fragment(const char *source);

// Checks that a class's `model` names a glTF file, or a node of one.
kith_status kith_check_model_source(const kith_path *path, const kith_origin *origin,
                                    const char *source);

// These check that a part of a material is from 0 to 1.
kith_status kith_check_fraction(const kith_path *path, const kith_origin *origin, float fraction);
kith_status kith_check_color(const kith_path *path, const kith_origin *origin, kith_color color);

#endif
