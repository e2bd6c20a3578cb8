// All that Kith takes from a glTF file. It is read-only, and lives in one arena.
#ifndef KITH_SCENE_GLTF_MODEL_H
#define KITH_SCENE_GLTF_MODEL_H

#include "scene/gltf/rig.h"

#include <kith/mesh.h>

typedef struct kith_model_camera {
    bool orthographic;
    float vertical_fov;            // radians
    float aspect_ratio;            // zero for the viewport's
    float half_width, half_height; // of an orthographic one
    float near_plane, far_plane;   // the second is zero for none
} kith_model_camera;

typedef enum kith_model_light_type {
    KITH_MODEL_LIGHT_DIRECTIONAL,
    KITH_MODEL_LIGHT_POINT,
    KITH_MODEL_LIGHT_SPOT,
} kith_model_light_type;

typedef struct kith_model_light {
    kith_model_light_type type;
    kith_color color;
    float intensity; // lux if directional, otherwise candela
    float range;     // zero for none
    float inner_cone, outer_cone;
} kith_model_light;

typedef struct kith_model_node {
    const char *name; // "" for none
    int parent;       // -1 for none
    const int *children;
    int child_count;
    int rank, rank_end;   // it and all below it are this run of the model's `tree_order`
    kith_transform local; // a `matrix` is taken apart
    kith_mat4 world;      // through every parent in the file
    const kith_mesh *mesh;
    const kith_mesh_rig *rig; // null unless it has a skin or weights
    const kith_skin *skin;
    const float *weights; // of its mesh's morph targets, at rest
    const kith_model_camera *camera;
    const kith_model_light *light;
    kith_value extras; // null for none
    bool in_scene;
} kith_model_node;

typedef struct kith_model {
    const char *path;
    const kith_model_node *nodes; // in file order, and then one for each instance of a mesh
    int node_count, file_node_count;
    const int *tree_order;  // every node, depth first
    const int *scene_order; // the default scene's nodes, depth first, each once
    int scene_node_count;
    kith_value scene_extras;
    const kith_mesh *meshes;
    int mesh_count;
    const kith_skin *skins;
    int skin_count;
    const kith_clip *clips;
    int clip_count;
    // Why it has no skins, morph targets or clips, though its file has some; otherwise null.
    const kith_error *rig_damage;
    int64_t scene_triangle_count; // each mesh counted for every node of the default scene with it
    bool has_extras;              // on any node, mesh or material, or on the default scene
} kith_model;

// Whether `node` is `ancestor` or lies below it.
static inline bool kith_model_within(const kith_model *model, int node, int ancestor)
{
    int rank = model->nodes[node].rank;
    return rank >= model->nodes[ancestor].rank && rank < model->nodes[ancestor].rank_end;
}

static inline kith_mat4 kith_identity(void)
{
    return (kith_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
}

static inline void kith_widen_box(kith_vec3 *low, kith_vec3 *high, kith_vec3 point)
{
    if (point.x < low->x) low->x = point.x;
    if (point.y < low->y) low->y = point.y;
    if (point.z < low->z) low->z = point.z;
    if (point.x > high->x) high->x = point.x;
    if (point.y > high->y) high->y = point.y;
    if (point.z > high->z) high->z = point.z;
}

// A custom property of the node, or else of its mesh (Blender's Data tab). Null if neither has it.
const kith_value *kith_node_property(const kith_model_node *node, const char *key);

// Warns, if the file has no extras at all, that Blender leaves them out unless asked.
void kith_warn_if_no_extras(const kith_model *model, kith_report *report);

// Fails if the file's skins, morph targets or clips are damaged. Reading it only warns of that, and
// leaves them all out, because a level or a `mesh` can do without them.
kith_status kith_require_rigs(const kith_model *model, kith_report *report);

// Reads a .glb or .gltf file, told apart by content. The files that it names must lie under
// `asset_root`, which if null is the file's own folder. It shares nothing, so any thread may call
// it.
kith_status kith_read_gltf(kith_arena *arena, const char *path, const char *asset_root,
                           kith_model *model, kith_report *report);

#endif
