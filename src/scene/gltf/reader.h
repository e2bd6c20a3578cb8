// What the parts of the glTF reader share. Reading stops at the first error.
#ifndef KITH_SCENE_GLTF_READER_H
#define KITH_SCENE_GLTF_READER_H

#include "core/base/arena.h"
#include "scene/gltf/model.h"
#include "scene/gltf/object.h"

enum {
    GLTF_MAX_INPUT = 1 << 30, // bytes, in the file and those that it names
    GLTF_MAX_ITEMS = 1000000, // nodes, or meshes, or anything else in one list
    GLTF_MAX_TRIANGLES = 100000000,
    GLTF_MAX_PROPERTIES = 1024, // in the extras of one object
    // Decoded data may outgrow its source, but a small file must not be able to ask for much.
    GLTF_DECODED_BASE = 64 << 20,
    GLTF_DECODED_PER_BYTE = 16,
    GLTF_MAX_DECODED = 1 << 30,
};

typedef struct gltf_bytes {
    const unsigned char *data;
    size_t size;
} gltf_bytes;

typedef struct gltf_view {
    gltf_bytes bytes;
    size_t stride; // zero for tightly packed
} gltf_view;

typedef enum gltf_use {
    GLTF_POSITIONS,
    GLTF_NORMALS,
    GLTF_UVS,
    GLTF_COLORS,
    GLTF_ALPHAS,
    GLTF_TANGENTS,
    GLTF_INDICES,
    GLTF_JOINTS,
    GLTF_WEIGHTS,
    GLTF_NORMAL_OFFSETS,
    GLTF_MATRICES,
    GLTF_TIMES,
    GLTF_SCALAR_KEYS,
    GLTF_VECTOR_KEYS,
    GLTF_ROTATION_KEYS,
    GLTF_USE_COUNT,
} gltf_use;

// An accessor decoded for one use, as the array that kith_mesh_part has for it.
typedef struct gltf_array {
    void *items;
    int count;
    kith_vec3 low, high;    // of positions
    uint32_t largest_index; // of indices
} gltf_array;

// Which texture coordinates a material uses, and how KHR_texture_transform moves them.
typedef struct gltf_mapping {
    int set;
    float offset[2], rotation, scale[2];
} gltf_mapping;

// A part has two sets of texture coordinates, so a material's textures may differ in two ways.
typedef struct gltf_mappings {
    gltf_mapping items[2];
    int count;
} gltf_mappings;

typedef struct gltf_reader {
    kith_arena *arena;   // for what the model keeps
    kith_arena *scratch; // for the rest
    kith_report *report;
    kith_model *model;
    kith_origin origin; // the file as a whole
    const char *folder, *asset_root;
    KITH_ARRAY(kith_buffer) files;
    size_t input_size, decoded_size;
    int64_t triangle_count;
    const char *passed_over[16]; // the extensions that have drawn a warning
    int passed_over_count;

    gltf_bytes binary_chunk;
    gltf_object root, extensions, lights_extension;
    struct {
        gltf_list buffers, views, accessors, images, samplers, textures, materials, meshes, cameras,
            lights, nodes, scenes, skins, animations;
    } lists;

    // Each of these has an item for each in its list.
    gltf_view *views;
    gltf_array *arrays[GLTF_USE_COUNT]; // by accessor; `items` is null until it is decoded
    kith_texture *textures;
    kith_material *materials;
    gltf_mappings *mappings; // by material
    int64_t *mesh_triangles;
    kith_mesh_rig *rigs; // by mesh
    kith_model_node *nodes;
    kith_model_camera *cameras;
    kith_model_light *lights;
} gltf_reader;

static inline uint32_t gltf_read_unsigned(const unsigned char *bytes, size_t size)
{
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) value |= (uint32_t)bytes[i] << (8 * i);
    return value;
}

static inline bool gltf_same_mapping(const gltf_mapping *a, const gltf_mapping *b)
{
    return a->set == b->set && a->offset[0] == b->offset[0] && a->offset[1] == b->offset[1] &&
           a->rotation == b->rotation && a->scale[0] == b->scale[0] && a->scale[1] == b->scale[1];
}

// The stages, in order. Each fills in its part of the reader or the model.
kith_status kith_gltf_read_container(gltf_reader *reader);
kith_status kith_gltf_read_buffers(gltf_reader *reader);
kith_status kith_gltf_read_textures(gltf_reader *reader);
kith_status kith_gltf_read_materials(gltf_reader *reader);
kith_status kith_gltf_read_meshes(gltf_reader *reader);
kith_status kith_gltf_read_cameras(gltf_reader *reader);
kith_status kith_gltf_read_lights(gltf_reader *reader);
kith_status kith_gltf_read_nodes(gltf_reader *reader);
kith_status kith_gltf_read_skins(gltf_reader *reader);
kith_status kith_gltf_read_clips(gltf_reader *reader);

// Between these two an error is not reported, but kept as the model's `rig_damage`.
void kith_gltf_begin_rigs(gltf_reader *reader, kith_report *outer);
kith_status kith_gltf_end_rigs(gltf_reader *reader, const kith_report *outer, kith_status status);

// `primitives` are those that the mesh's parts were read from.
kith_status kith_gltf_read_mesh_rig(gltf_reader *reader, const gltf_object *object,
                                    const kith_mesh *mesh, const gltf_object *primitives,
                                    kith_mesh_rig *rig);

// Makes a last row that is nearly 0, 0, 0, 1 exactly that. False if it is something else.
bool kith_gltf_make_affine(kith_mat4 *matrix);

// An item of a list whose messages begin with its name: `clip "Run": animations[2].samplers[0]`.
typedef struct gltf_named {
    gltf_object object;
    kith_path root, list;
    char quoted[128];
} gltf_named;

kith_status kith_gltf_named_item(gltf_reader *reader, const gltf_list *list, int index,
                                 const char *noun, gltf_named *named);

// Gives each instance of EXT_mesh_gpu_instancing a node, before the nodes are arranged.
kith_status kith_gltf_add_instances(gltf_reader *reader);

// Refuses a file that requires an extension which Kith lacks.
kith_status kith_gltf_check_required(gltf_reader *reader);

// These warn, once for each, of the extensions that Kith lacks and that would change the picture:
// those of one object, and then any others that the file lists.
kith_status kith_gltf_warn_of_extensions(gltf_reader *reader, const gltf_object *object);
void kith_gltf_warn_of_other_extensions(gltf_reader *reader);

// Gives a part with positions its material, and the attributes that light it.
kith_status kith_gltf_read_shading(gltf_reader *reader, const gltf_object *primitive,
                                   const gltf_object *attributes, kith_mesh_part *part);

// Reads a whole file, whose bytes last as long as the reader. Reports as kith_read_file does.
kith_status kith_gltf_load_file(gltf_reader *reader, const char *path, const kith_origin *named_at,
                                gltf_bytes *bytes, kith_report *report);

// Loads what the object's `uri` stands for. Unless it is `needed`, a file that is missing or
// unreadable draws a warning and gives no bytes.
kith_status kith_gltf_load_uri(gltf_reader *reader, const gltf_object *object, bool needed,
                               gltf_bytes *bytes);

// Decodes the accessor that `key` refers to, once however often it is asked for. Null if the key
// is absent.
kith_status kith_gltf_array(gltf_reader *reader, const gltf_object *object, const char *key,
                            gltf_use use, const gltf_array **array);

// The same for an attribute, which must have an element for each vertex.
kith_status kith_gltf_attribute(gltf_reader *reader, const gltf_object *attributes, const char *key,
                                gltf_use use, int vertex_count, const gltf_array **array);

// Zeroed memory in the model, for `object`, that counts towards the limit on decoded data.
kith_status kith_gltf_allocate(gltf_reader *reader, const gltf_object *object, uint64_t size,
                               void **block);

// Copies the object's name and extras into the model. `extras` may be null.
kith_status kith_gltf_keep_labels(gltf_reader *reader, const gltf_object *object, const char **name,
                                  kith_value *extras);

#endif
