// Which of glTF's extensions Kith reads, and what it says of the rest.
#include "core/base/text.h"
#include "scene/gltf/reader.h"

#include <stdio.h>

static bool is_supported(const char *name)
{
    static const char *const names[] = {"EXT_mesh_gpu_instancing",         "KHR_lights_punctual",
                                        "KHR_materials_emissive_strength", "KHR_materials_unlit",
                                        "KHR_mesh_quantization",           "KHR_texture_transform"};
    return kith_str_list_find((kith_str_list){names, KITH_COUNT_OF(names)}, name) >= 0;
}

// Unless they are required, these leave the same picture in the file's plain parts.
static bool is_harmless(const char *name)
{
    static const char *const names[] = {"EXT_meshopt_compression",
                                        "EXT_texture_avif",
                                        "EXT_texture_webp",
                                        "KHR_draco_mesh_compression",
                                        "KHR_materials_variants",
                                        "KHR_meshopt_compression",
                                        "KHR_texture_basisu",
                                        "KHR_xmp_json_ld",
                                        "MSFT_lod",
                                        "MSFT_texture_dds"};
    return kith_str_list_find((kith_str_list){names, KITH_COUNT_OF(names)}, name) >= 0;
}

kith_status kith_gltf_check_required(gltf_reader *reader)
{
    char lacking[400] = "";
    gltf_list required;
    KITH_TRY(kith_gltf_list(&reader->root, "extensionsRequired", &required));
    for (int i = 0; i < required.count; i++) {
        kith_path path = kith_path_index(&required.path, i);
        const char *name;
        KITH_TRY(kith_read_str(&path, &required.items.as.items[i], &name));
        if (is_supported(name)) continue;
        size_t length = strlen(lacking);
        snprintf(lacking + length, sizeof lacking - length, "%s\"%s\"", length ? ", " : "", name);
    }
    if (!*lacking) return KITH_OK;
    bool compressed = strstr(lacking, "_compression") != NULL;
    return GLTF_FAIL(&reader->root, "extensionsRequired", KITH_ERROR_UNSUPPORTED,
                     "Kith does not support %s; export the file again without %s", lacking,
                     compressed ? "compression" : "that");
}

static void pass_over(gltf_reader *reader, const gltf_object *object, const char *key,
                      const char *name)
{
    kith_str_list told = {reader->passed_over, reader->passed_over_count};
    if (is_supported(name) || is_harmless(name) || kith_str_list_find(told, name) >= 0) return;
    if (told.count < KITH_COUNT_OF(reader->passed_over))
        reader->passed_over[reader->passed_over_count++] = name;
    GLTF_WARN(object, key, KITH_ERROR_UNSUPPORTED,
              "Kith does not support \"%.100s\", and draws the file without it", name);
}

kith_status kith_gltf_warn_of_extensions(gltf_reader *reader, const gltf_object *object)
{
    gltf_object extensions;
    KITH_TRY(kith_gltf_child(object, "extensions", &extensions));
    for (int i = 0; i < extensions.map.count; i++)
        pass_over(reader, object, "extensions", extensions.map.as.members[i].key);
    return KITH_OK;
}

void kith_gltf_warn_of_other_extensions(gltf_reader *reader)
{
    const kith_value *used = kith_optional(&reader->root.map, "extensionsUsed");
    for (int i = 0; used && used->kind == KITH_VALUE_LIST && i < used->count; i++)
        if (used->as.items[i].kind == KITH_VALUE_STRING)
            pass_over(reader, &reader->root, "extensionsUsed", used->as.items[i].as.string);
}
