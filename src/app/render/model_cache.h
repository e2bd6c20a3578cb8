// What the render modules keep for each mesh and each texture, for as long as something shows it.
#ifndef KITH_APP_RENDER_MODEL_CACHE_H
#define KITH_APP_RENDER_MODEL_CACHE_H

#include "app/canvas/picture.h"
#include "core/base/hash_index.h"
#include "scene/spatial/mesh_bvh.h"

enum { KITH_MAX_MIPMAPS = 13 }; // below the largest picture

typedef struct kith_drawn_texture {
    const void *bytes; // its key, with `srgb`
    bool srgb;         // it holds colours, and not plain numbers
    int references;
    kith_picture picture; // empty if it could not be used
    uint32_t gl_texture;
    // The ray tracer fills these on first use.
    kith_picture mipmaps[KITH_MAX_MIPMAPS];
    int mipmap_count;
    float decoded[256]; // what each byte of red, green or blue stands for
} kith_drawn_texture;

enum {
    KITH_MAP_COLOR,
    KITH_MAP_METAL_ROUGH,
    KITH_MAP_NORMAL,
    KITH_MAP_OCCLUSION,
    KITH_MAP_EMISSIVE,
    KITH_MAP_COUNT,
};

typedef struct kith_drawn_part {
    const kith_material *material;            // never null
    const kith_texture *maps[KITH_MAP_COUNT]; // null where there is none that can be used
    kith_drawn_texture *textures[KITH_MAP_COUNT];
    kith_vec3 centre; // that a blended part is sorted by
    uint32_t gl_array, gl_buffers[4], gl_morphs;
    bool gl_rigged; // OpenGL has its joints and morph targets
} kith_drawn_part;

// `tree.mesh` may have been freed once the model has no references, and is then not followed.
typedef struct kith_drawn_model {
    kith_mesh_bvh tree;
    int references;
    int number;          // in the list
    bool solid, blended; // some part is; one that is masked is solid
    int part_count;
    kith_drawn_part parts[];
} kith_drawn_model;

typedef struct kith_models {
    const kith_allocator *allocator;
    kith_report *report;
    KITH_ARRAY(kith_drawn_model *) models;
    kith_index by_mesh;
    KITH_ARRAY(kith_drawn_texture *) textures;
    bool has_unused;
    // These free what a renderer has uploaded.
    void (*forget_part)(kith_drawn_part *part);
    void (*forget_texture)(uint32_t texture);
} kith_models;

// Null without memory.
kith_drawn_model *kith_acquire_model(kith_models *models, const kith_mesh *mesh);

// Null is ignored.
void kith_release_model(kith_models *models, kith_drawn_model *model);

// Frees what has no references. Do it between releasing and acquiring: a new mesh may have the
// address of one that has gone.
void kith_sweep_models(kith_models *models);
void kith_free_models(kith_models *models);

#endif
