// The solids with regular faces, and the sphere that is made by dividing one.
#ifndef KITH_SCENE_MESHES_POLYHEDRA_H
#define KITH_SCENE_MESHES_POLYHEDRA_H

#include "core/registry/mesh_config.h"
#include "scene/meshes/builder.h"

enum { KITH_SOLID_CORNERS = 25, KITH_SOLID_FACES = 26, KITH_SOLID_SIDES = 10 };

// A convex solid whose edges are all of one length.
typedef struct kith_solid {
    kith_vec3 corners[KITH_SOLID_CORNERS];
    int corner_count;
    float edge;
    int faces[KITH_SOLID_FACES][KITH_SOLID_SIDES]; // anticlockwise from outside
    int sides[KITH_SOLID_FACES];
    int face_count;
} kith_solid;

kith_solid kith_make_solid(kith_polyhedron type);
bool kith_corners_adjacent(const kith_solid *shape, int a, int b);

// Of the size and at the angle that Babylon.js gives it.
void kith_build_polyhedron(kith_mesh_builder *builder, kith_polyhedron type, kith_vec3 size,
                           bool flat);

// Adds a face of a solid about the origin. Its corners are anticlockwise, and are stretched by
// `size`.
void kith_add_polygon(kith_mesh_builder *builder, const kith_vec3 *corners, int count,
                      kith_vec3 size, bool flat);

// Adds a triangle of the unit sphere, stretched by `radius`, with a globe's texture coordinates.
void kith_add_facet(kith_mesh_builder *builder, const kith_vec3 at[3], kith_vec3 radius, bool flat);

void kith_build_icosphere(kith_mesh_builder *builder, kith_vec3 radius, int subdivisions,
                          bool flat);

#endif
