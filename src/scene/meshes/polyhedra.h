// The regular solids, and the sphere that is made by dividing one.
#ifndef KITH_SCENE_MESHES_POLYHEDRA_H
#define KITH_SCENE_MESHES_POLYHEDRA_H

#include "core/registry/mesh_config.h"
#include "scene/meshes/builder.h"

// As in Babylon.js, a corner points along z, and `size` reaches from the centre to the middle of an
// edge.
void kith_build_polyhedron(kith_mesh_builder *builder, kith_polyhedron type, kith_vec3 size);

void kith_build_icosphere(kith_mesh_builder *builder, kith_vec3 radius, int subdivisions,
                          bool flat);

#endif
