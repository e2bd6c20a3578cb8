// All that Kith takes from a glTF file. It is read-only, and lives in one arena.
#ifndef KITH_SCENE_GLTF_MODEL_H
#define KITH_SCENE_GLTF_MODEL_H

#include <kith/mesh.h>

typedef struct kith_model_camera {
    bool orthographic;
    float vertical_fov;            // radians
    float aspect_ratio;            // zero for the viewport's
    float half_width, half_height; // of an orthographic one
    float near, far;               // `far` is zero for none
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
    kith_transform local; // a `matrix` is taken apart
    kith_mat4 world;      // through every parent in the file
    const kith_mesh *mesh;
    const kith_model_camera *camera;
    const kith_model_light *light;
    kith_value extras; // null for none
    bool in_scene;
} kith_model_node;

typedef struct kith_model {
    const char *path;
    const kith_model_node *nodes; // in file order
    int node_count;
    const int *scene_order; // the default scene's nodes, depth first, each once
    int scene_node_count;
    kith_value scene_extras;
    const kith_mesh *meshes;
    int mesh_count;
    int64_t scene_triangle_count; // each mesh counted for every node of the default scene with it
    bool has_extras;              // on any node, mesh or material, or on the default scene
} kith_model;

// A custom property of the node, or else of its mesh (Blender's Data tab). Null if neither has it.
const kith_value *kith_node_property(const kith_model_node *node, const char *key);

// Warns, if the file has no extras at all, that Blender leaves them out unless asked.
void kith_warn_if_no_extras(const kith_model *model, kith_report *report);

// Reads a .glb or .gltf file, told apart by content. The files that it names must lie under
// `asset_root`, which if null is the file's own folder. It shares nothing, so any thread may call
// it.
kith_status kith_read_gltf(kith_arena *arena, const char *path, const char *asset_root,
                           kith_model *model, kith_report *report);

#endif
