// One mesh or light of a posed model, and where that puts the mesh's vertices.
#ifndef KITH_SCENE_ANIMATION_DEFORM_H
#define KITH_SCENE_ANIMATION_DEFORM_H

#include "scene/gltf/model.h"

// A vertex is morphed by `weights`, then skinned by `palette`, then placed by `matrix`.
typedef struct kith_posed_part {
    const kith_model_node *node; // has the mesh or the light, or both
    const kith_mesh_rig *rig;    // null if the mesh is rigid, or there is none
    const float *weights;        // the rig's `target_count`; null if that is zero
    const kith_mat4 *palette;    // the rig's `joint_count`; null if the mesh is not skinned
    kith_mat4 matrix;            // to the world
    kith_mat4 node_matrix;       // where the node is, for its light: `matrix`, unless it is skinned
    kith_vec3 low, high;         // round the mesh before `matrix`; may be larger than need be
} kith_posed_part;

// Sets `low` and `high` from the rest, at a cost for each joint and target and not for each vertex.
void kith_bound_part(kith_posed_part *part);

// A vertex of the mesh's part `number`, morphed and skinned, before `matrix`. `normal` may be null,
// and must be if that part has no normals.
kith_vec3 kith_deform_vertex(const kith_posed_part *part, int number, int vertex,
                             kith_vec3 *normal);

// Likewise, of a part that has tangents. Morph targets do not turn them.
kith_tangent kith_deform_tangent(const kith_posed_part *part, int number, int vertex);

// By the cofactors, which keep a normal square to a surface that is stretched unevenly. Its length
// is not kept.
kith_vec3 kith_transform_normal(const kith_mat4 *matrix, kith_vec3 normal);

#endif
