// Reads materials, and which texture coordinates each one needs.
#include "scene/gltf/reader.h"

typedef struct material_reading {
    gltf_reader *reader;
    kith_material *material;
    gltf_mappings *mappings;
} material_reading;

static float within_unit(float value)
{
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

static kith_status read_mapping(const gltf_object *use, gltf_mapping *mapping)
{
    gltf_object extensions, transform;
    *mapping = (gltf_mapping){.scale = {1, 1}};
    KITH_TRY(kith_gltf_integer(use, "texCoord", 0, 255, &mapping->set));
    KITH_TRY(kith_gltf_child(use, "extensions", &extensions));
    KITH_TRY(kith_gltf_child(&extensions, "KHR_texture_transform", &transform));
    KITH_TRY(kith_gltf_integer(&transform, "texCoord", 0, 255, &mapping->set));
    KITH_TRY(kith_gltf_numbers(&transform, "offset", 2, mapping->offset));
    KITH_TRY(kith_gltf_number(&transform, "rotation", &mapping->rotation));
    return kith_gltf_numbers(&transform, "scale", 2, mapping->scale);
}

// The first textures to be read choose the part's two sets of texture coordinates.
static kith_status read_texture(material_reading *reading, const gltf_object *owner,
                                const char *key, gltf_object *use, const kith_texture **texture)
{
    KITH_TRY(kith_gltf_child(owner, key, use));
    if (!use->present) return KITH_OK;
    int index;
    gltf_mapping mapping;
    KITH_TRY(GLTF_REQUIRE(use, "index"));
    KITH_TRY(kith_gltf_reference(use, "index", &reading->reader->lists.textures, &index));
    KITH_TRY(read_mapping(use, &mapping));
    gltf_mappings *mappings = reading->mappings;
    int set = 0;
    while (set < mappings->count && !gltf_same_mapping(&mapping, &mappings->items[set])) set++;
    if (set == KITH_COUNT_OF(mappings->items)) {
        GLTF_WARN(use, NULL, KITH_ERROR_UNSUPPORTED,
                  "left out, because a material can have only two UV maps or transforms");
        return KITH_OK;
    }
    if (set == mappings->count) mappings->items[mappings->count++] = mapping;
    kith_texture *copy =
        kith_arena_copy(reading->reader->arena, &reading->reader->textures[index], sizeof *copy);
    if (!copy) return KITH_OUT_OF_MEMORY(reading->reader->report);
    copy->second_uvs = set == 1;
    *texture = copy;
    return KITH_OK;
}

static kith_status read_surface(material_reading *reading, const gltf_object *object)
{
    kith_material *material = reading->material;
    gltf_object pbr, use;
    float color[4] = {1, 1, 1, 1};
    float metallic = 1, roughness = 1;
    KITH_TRY(kith_gltf_child(object, "pbrMetallicRoughness", &pbr));
    KITH_TRY(kith_gltf_numbers(&pbr, "baseColorFactor", 4, color));
    KITH_TRY(kith_gltf_number(&pbr, "metallicFactor", &metallic));
    KITH_TRY(kith_gltf_number(&pbr, "roughnessFactor", &roughness));
    material->color =
        (kith_color){within_unit(color[0]), within_unit(color[1]), within_unit(color[2])};
    material->alpha = within_unit(color[3]);
    material->metallic = within_unit(metallic);
    material->roughness = within_unit(roughness);

    KITH_TRY(read_texture(reading, &pbr, "baseColorTexture", &use, &material->color_texture));
    KITH_TRY(read_texture(reading, &pbr, "metallicRoughnessTexture", &use,
                          &material->metallic_roughness_texture));
    KITH_TRY(read_texture(reading, object, "emissiveTexture", &use, &material->emissive_texture));
    KITH_TRY(read_texture(reading, object, "normalTexture", &use, &material->normal_texture));
    KITH_TRY(kith_gltf_number(&use, "scale", &material->normal_scale));
    KITH_TRY(read_texture(reading, object, "occlusionTexture", &use, &material->occlusion_texture));
    return kith_gltf_number(&use, "strength", &material->occlusion_strength);
}

static kith_status read_lighting(const gltf_object *object, kith_material *material)
{
    gltf_object extensions, emission;
    float color[3] = {0, 0, 0};
    float strength = 1;
    KITH_TRY(kith_gltf_child(object, "extensions", &extensions));
    KITH_TRY(kith_gltf_child(&extensions, "KHR_materials_emissive_strength", &emission));
    KITH_TRY(kith_gltf_magnitude(&emission, "emissiveStrength", &strength));
    KITH_TRY(kith_gltf_numbers(object, "emissiveFactor", 3, color));
    material->emissive =
        (kith_color){within_unit(color[0]) * strength, within_unit(color[1]) * strength,
                     within_unit(color[2]) * strength};
    material->shading =
        gltf_has(&extensions, "KHR_materials_unlit") ? KITH_SHADING_UNLIT : KITH_SHADING_PBR;
    return KITH_OK;
}

static kith_status read_material(gltf_reader *reader, int index)
{
    static const char *const modes[] = {
        [KITH_ALPHA_OPAQUE] = "OPAQUE", [KITH_ALPHA_MASK] = "MASK", [KITH_ALPHA_BLEND] = "BLEND"};
    gltf_object object = kith_gltf_item(&reader->lists.materials, index);
    kith_material *material = &reader->materials[index];
    material_reading reading = {reader, material, &reader->mappings[index]};
    *material = (kith_material){.alpha_cutoff = 0.5F, .normal_scale = 1, .occlusion_strength = 1};

    int mode = KITH_ALPHA_OPAQUE;
    KITH_TRY(kith_gltf_keep_labels(reader, &object, &material->name, &material->extras));
    KITH_TRY(kith_gltf_choice(&object, "alphaMode", modes, KITH_COUNT_OF(modes), &mode));
    material->alpha_mode = (kith_alpha_mode)mode;
    KITH_TRY(kith_gltf_magnitude(&object, "alphaCutoff", &material->alpha_cutoff));
    KITH_TRY(kith_optional_bool(&object.path, &object.map, "doubleSided", &material->double_sided));
    KITH_TRY(read_lighting(&object, material));
    KITH_TRY(kith_gltf_warn_of_extensions(reader, &object));
    return read_surface(&reading, &object);
}

kith_status kith_gltf_read_materials(gltf_reader *reader)
{
    int count = reader->lists.materials.count;
    reader->materials = KITH_NEW(reader->arena, kith_material, count);
    reader->mappings = KITH_NEW(reader->scratch, gltf_mappings, count);
    if (!reader->materials || !reader->mappings) return KITH_OUT_OF_MEMORY(reader->report);
    for (int i = 0; i < count; i++) KITH_TRY(read_material(reader, i));
    return KITH_OK;
}
