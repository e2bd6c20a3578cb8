// Reads what lights a primitive: normals, tangents, colours and texture coordinates.
#include "core/base/text.h"
#include "scene/gltf/reader.h"

#include <math.h>
#include <stdio.h>

static kith_status read_attribute(gltf_reader *reader, const gltf_object *attributes,
                                  const char *key, gltf_use use, int vertex_count, void **items)
{
    const gltf_array *array;
    KITH_TRY(kith_gltf_attribute(reader, attributes, key, use, vertex_count, &array));
    *items = array ? array->items : NULL;
    return KITH_OK;
}

// Applies the material's texture transform here, so that no renderer has to know of it.
static kith_status read_uvs(gltf_reader *reader, const gltf_object *attributes,
                            gltf_mapping mapping, int count, const kith_vec2 **uvs)
{
    gltf_mapping plain = {.set = mapping.set, .scale = {1, 1}};
    char key[32];
    snprintf(key, sizeof key, "TEXCOORD_%d", mapping.set);
    void *block;
    KITH_TRY(read_attribute(reader, attributes, key, GLTF_UVS, count, &block));
    *uvs = block;
    if (!*uvs || gltf_same_mapping(&mapping, &plain)) return KITH_OK;

    KITH_TRY(kith_gltf_allocate(reader, attributes, count * sizeof(kith_vec2), &block));
    kith_vec2 *moved = block;
    float sine = kith_sin(mapping.rotation);
    float cosine = kith_cos(mapping.rotation);
    for (int i = 0; i < count; i++) {
        float u = (*uvs)[i].x * mapping.scale[0];
        float v = (*uvs)[i].y * mapping.scale[1];
        // The turn is anticlockwise on the image, where v points down.
        moved[i] = (kith_vec2){mapping.offset[0] + cosine * u + sine * v,
                               mapping.offset[1] - sine * u + cosine * v};
        if (!isfinite(moved[i].x) || !isfinite(moved[i].y))
            return GLTF_FAIL(attributes, key, KITH_ERROR_VALUE,
                             "the texture transform makes coordinate %d too large", i);
    }
    *uvs = moved;
    return KITH_OK;
}

static kith_status read_mappings(gltf_reader *reader, const gltf_object *attributes, int material,
                                 kith_mesh_part *part)
{
    if (material < 0 || reader->mappings[material].count == 0)
        return read_uvs(reader, attributes, (gltf_mapping){.scale = {1, 1}}, part->vertex_count,
                        &part->uvs);
    const gltf_mappings *mappings = &reader->mappings[material];
    for (int i = 0; i < mappings->count; i++) {
        const kith_vec2 **uvs = i == 0 ? &part->uvs : &part->second_uvs;
        KITH_TRY(read_uvs(reader, attributes, mappings->items[i], part->vertex_count, uvs));
        if (!*uvs)
            GLTF_WARN(
                attributes, NULL, KITH_ERROR_MISSING,
                "it has no TEXCOORD_%d, so the textures of \"%.100s\" that need it are left out",
                mappings->items[i].set, reader->materials[material].name);
    }
    return KITH_OK;
}

static kith_status read_colors(gltf_reader *reader, const gltf_object *attributes,
                               kith_mesh_part *part)
{
    void *colors, *alphas = NULL;
    int index;
    const char *type;
    KITH_TRY(
        read_attribute(reader, attributes, "COLOR_0", GLTF_COLORS, part->vertex_count, &colors));
    if (!colors) return KITH_OK;
    KITH_TRY(kith_gltf_reference(attributes, "COLOR_0", &reader->lists.accessors, &index));
    gltf_object accessor = kith_gltf_item(&reader->lists.accessors, index);
    KITH_TRY(kith_require_str(&accessor.path, &accessor.map, "type", &type));
    if (kith_streq(type, "VEC4"))
        KITH_TRY(read_attribute(reader, attributes, "COLOR_0", GLTF_ALPHAS, part->vertex_count,
                                &alphas));
    part->colors = colors;
    part->alphas = alphas;
    return KITH_OK;
}

kith_status kith_gltf_read_shading(gltf_reader *reader, const gltf_object *primitive,
                                   const gltf_object *attributes, kith_mesh_part *part)
{
    void *normals, *tangents = NULL;
    int material;
    int count = part->vertex_count;
    KITH_TRY(read_attribute(reader, attributes, "NORMAL", GLTF_NORMALS, count, &normals));
    KITH_TRY(read_colors(reader, attributes, part));
    KITH_TRY(kith_gltf_reference(primitive, "material", &reader->lists.materials, &material));
    part->material = material < 0 ? NULL : &reader->materials[material];
    // Tangents serve a normal map alone, and glTF has them ignored where there are no normals.
    if (normals && part->material && part->material->normal_texture)
        KITH_TRY(read_attribute(reader, attributes, "TANGENT", GLTF_TANGENTS, count, &tangents));
    part->normals = normals;
    part->tangents = tangents;
    return read_mappings(reader, attributes, material, part);
}
