// Geometry and its materials, as plain read-only data. Part of kith::scene.
#ifndef KITH_MESH_H
#define KITH_MESH_H

#include <kith/class.h>

KITH_BEGIN_C

typedef enum kith_wrap { KITH_WRAP_REPEAT, KITH_WRAP_CLAMP, KITH_WRAP_MIRROR } kith_wrap;

// How a minified texture samples its mipmaps.
typedef enum kith_mipmaps {
    KITH_MIPMAPS_LINEAR, // blends the two that fit best
    KITH_MIPMAPS_NEAREST,
    KITH_MIPMAPS_NONE,
} kith_mipmaps;

// An image as its file holds it, in PNG or JPEG. Textures of one image share `bytes`.
typedef struct kith_texture {
    const char *name;  // for messages
    const void *bytes; // null if the file could not be read
    size_t size;
    kith_wrap wrap_u, wrap_v;
    bool nearest;          // magnify without smoothing
    bool nearest_minified; // shrink without smoothing
    kith_mipmaps mipmaps;
    bool second_uvs; // it follows a part's `second_uvs` in place of its `uvs`
} kith_texture;

typedef enum kith_shading {
    KITH_SHADING_STANDARD,
    KITH_SHADING_PBR,
    KITH_SHADING_UNLIT,
} kith_shading;

typedef enum kith_alpha_mode {
    KITH_ALPHA_OPAQUE,
    KITH_ALPHA_MASK,
    KITH_ALPHA_BLEND,
} kith_alpha_mode;

// A material, as glTF defines one. Any texture may be null.
typedef struct kith_material {
    const char *name;
    kith_shading shading;
    kith_color color, emissive;
    float alpha, metallic, roughness;
    kith_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided;
    const kith_texture *color_texture, *metallic_roughness_texture, *normal_texture,
        *occlusion_texture, *emissive_texture;
    float normal_scale, occlusion_strength;
    kith_value extras;
} kith_material;

// Which way a normal map's x points. Its y is normal x direction, times `handedness` (1 or -1).
typedef struct kith_tangent {
    kith_vec3 direction;
    float handedness;
} kith_tangent;

// Triangles that share a material. Their fronts wind anticlockwise.
typedef struct kith_mesh_part {
    const kith_vec3 *positions;
    const kith_vec3 *normals; // null for flat shading
    const kith_vec2 *uvs;     // may be null
    const kith_color *colors; // may be null
    int vertex_count;
    const uint32_t *indices; // three to a triangle
    int triangle_count;
    const kith_material *material; // null for the default
    const float *alphas;           // of `colors`; may be null
    const kith_tangent *tangents;  // null to work them out from the texture coordinates
    const kith_vec2 *second_uvs;   // may be null
} kith_mesh_part;

// The geometry of one node, in a part for each material.
typedef struct kith_mesh {
    const char *name;
    const kith_mesh_part *parts;
    int part_count;
    kith_vec3 low, high; // the corners of the box around its vertices
    kith_value extras;
} kith_mesh;

KITH_END_C

#endif
