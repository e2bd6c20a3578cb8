// A skinned or morphed mesh's triangles, worked out on the processor.
#ifndef KITH_SCENE_SPATIAL_POSED_MESH_H
#define KITH_SCENE_SPATIAL_POSED_MESH_H

#include "scene/animation/deform.h"
#include "scene/spatial/mesh_bvh.h"

// A copy of the part's mesh as it is posed, before its `matrix`. Null without memory.
const kith_mesh *kith_deform_mesh(kith_arena *arena, const kith_posed_part *posed);

typedef KITH_ARRAY(kith_vec3) kith_point_list;

// As kith_sweep_mesh. Posing visits every vertex, so a hierarchy would save nothing. `scratch` must
// have room for the vertices of each of the mesh's parts.
bool kith_sweep_deformed(const kith_posed_part *posed, kith_point_list *scratch, kith_sweep sweep,
                         kith_mesh_hit *hit);

#endif
