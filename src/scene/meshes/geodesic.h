// Geodesic polyhedra, and Goldberg's, which have a face for each of their corners.
#ifndef KITH_SCENE_MESHES_GEODESIC_H
#define KITH_SCENE_MESHES_GEODESIC_H

#include "core/registry/mesh_config.h"
#include "scene/meshes/builder.h"

void kith_build_geodesic(kith_mesh_builder *builder, const kith_mesh_config *config);
void kith_build_goldberg(kith_mesh_builder *builder, const kith_mesh_config *config);

#endif
