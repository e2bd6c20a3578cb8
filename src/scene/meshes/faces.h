// The primitives that are made of rectangles.
#ifndef KITH_SCENE_MESHES_FACES_H
#define KITH_SCENE_MESHES_FACES_H

#include "core/registry/mesh_config.h"
#include "scene/meshes/builder.h"

// How a flat face lies, seen from its front.
typedef struct kith_face {
    kith_vec3 right, down;
} kith_face;

#define KITH_FRONT_FACE ((kith_face){{1, 0, 0}, {0, -1, 0}})

void kith_build_box(kith_mesh_builder *builder, const kith_mesh_config *config);
void kith_build_ground(kith_mesh_builder *builder, const kith_mesh_config *config);
void kith_build_plane(kith_mesh_builder *builder, const kith_mesh_config *config);
void kith_build_tiled_ground(kith_mesh_builder *builder, const kith_mesh_config *config);
void kith_build_tiled_plane(kith_mesh_builder *builder, const kith_mesh_config *config);
void kith_build_tiled_box(kith_mesh_builder *builder, const kith_mesh_config *config);

#endif
