// Each feature of glTF, and each way of getting it wrong, in a file small enough to check by eye.
#include "gltf/reading.h"

#include <stdio.h>
#include <unistd.h>

// `body` is the file's keys after "asset", with ' for ".
static test_path write_gltf(const char *name, const char *body)
{
    char text[4096];
    snprintf(text, sizeof text, "{'asset': {'version': '2.0'}, %s}", body);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return write_temporary_text(name, text);
}

static const kith_model *read_text(const char *body)
{
    return read_good(write_gltf("model.gltf", body).text);
}

// With one buffer, which holds `bytes`.
static const kith_mesh *read_mesh(const void *bytes, size_t size, const char *body)
{
    char text[3072];
    write_temporary("data.bin", bytes, size);
    snprintf(text, sizeof text, "'buffers': [{'uri': 'data.bin', 'byteLength': %zu}], %s", size,
             body);
    return read_text(text)->meshes;
}

static const float square[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
#define SQUARE                                                                                     \
    "'bufferViews': [{'buffer': 0, 'byteLength': 48}], 'accessors': ["                             \
    "{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"                        \
    "{'bufferView': 0, 'byteOffset': 12, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"      \
    "{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC2'}],"
#define ONE_PRIMITIVE "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}]"

TEST(matrices_and_trs_compose_and_a_mirror_survives)
{
    const kith_model *model = read_text(
        "'nodes': [{'matrix': [-2,0,0,0, 0,3,0,0, 0,0,1,0, 10,20,30,1], 'children': [1]},"
        "{'translation': [1,1,1], 'rotation': [0,0.70710678,0,0.70710678], 'scale': [5,1,1],"
        " 'children': [2]}, {'translation': [1,0,0]}]");
    assert_vec3(model->nodes[0].local.position, 10, 20, 30);
    kith_mat4 rebuilt = kith_mat4_from_transform(model->nodes[0].local);
    for (int i = 0; i < 16; i++) assert_near(rebuilt.m[i], model->nodes[0].world.m[i], 1e-5);
    assert_near(kith_mat4_determinant(&rebuilt), -6, 1e-5);
    const float *at = &model->nodes[2].world.m[12];
    assert_vec3(((kith_vec3){at[0], at[1], at[2]}), 8, 23, 26);
}

TEST(the_default_scene_is_walked_depth_first_and_counts_each_use_of_a_mesh)
{
    read_mesh(square, sizeof square,
              SQUARE "'meshes': [{'primitives': [{'attributes': {'POSITION': 1}}]}],"
                     "'nodes': [{'mesh': 0}, {'mesh': 0}, {'children': [4, 1]}, {'mesh': 0}, {}],"
                     "'scene': 1, 'scenes': [{'nodes': [3]}, {'nodes': [2, 0]}]");
    assert_int_equal(last.model.scene_node_count, 4);
    assert_memory_equal(last.model.scene_order, ((int[]){2, 4, 1, 0}), 4 * sizeof(int));
    assert_int_equal(last.model.scene_triangle_count, 2);
}

TEST(strips_fans_and_lists_become_parts_and_lines_do_not)
{
    const kith_mesh *mesh = read_mesh(
        square, sizeof square,
        SQUARE "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 5},"
               "{'attributes': {'POSITION': 0}, 'mode': 1}, {'attributes': {'POSITION': 0},"
               " 'mode': 6}, {'attributes': {'POSITION': 1}}]}]");
    assert_int_equal(mesh->part_count, 3);
    assert_int_equal(mesh->parts[0].triangle_count, 2);
    assert_memory_equal(mesh->parts[0].indices, ((uint32_t[]){0, 1, 2, 1, 3, 2}), 24);
    assert_memory_equal(mesh->parts[1].indices, ((uint32_t[]){1, 2, 0, 2, 3, 0}), 24);
    assert_int_equal(mesh->parts[2].triangle_count, 1);
    assert_vec3(mesh->parts[2].positions[0], 1, 0, 0);
    assert_contains(last.log.text, "primitives[1].mode: left out, because it is made of lines");
}

TEST(interleaved_quantised_and_normalised_attributes_are_decoded)
{
    const struct {
        struct {
            int16_t position[4];
            int8_t normal[4];
            uint16_t uv[2];
            uint8_t color[4];
        } vertices[3];
        uint8_t indices[4];
    } data = {{{{-300, 2, 3}, {-128, 0, 0}, {65535, 0}, {255, 51, 0, 9}},
               {{4, 5, 6}, {0, 127, 0}, {13107, 65535}, {0, 0, 255, 9}},
               {{7, 8, 900}, {0, 0, 127}, {0, 0}, {0, 102, 0, 9}}},
              {2, 0, 1}};
    const kith_mesh *mesh = read_mesh(
        &data, sizeof data,
        "'extensionsRequired': ['KHR_mesh_quantization'], 'bufferViews': [{'buffer': 0,"
        " 'byteLength': 60, 'byteStride': 20}, {'buffer': 0, 'byteOffset': 60, 'byteLength': 3}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5122, 'count': 3, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 8, 'componentType': 5120, 'normalized': true,"
        " 'count': 3, 'type': 'VEC3'}, {'bufferView': 0, 'byteOffset': 12, 'componentType': 5123,"
        " 'normalized': true, 'count': 3, 'type': 'VEC2'}, {'bufferView': 0, 'byteOffset': 16,"
        " 'componentType': 5121, 'normalized': true, 'count': 3, 'type': 'VEC4'},"
        "{'bufferView': 1, 'componentType': 5121, 'count': 3, 'type': 'SCALAR'}],"
        "'meshes': [{'primitives': [{'indices': 4, 'attributes': {'POSITION': 0, 'NORMAL': 1,"
        " 'TEXCOORD_0': 2, 'COLOR_0': 3}}]}]");
    const kith_mesh_part *part = mesh->parts;
    assert_vec3(part->positions[1], 4, 5, 6);
    assert_vec3(mesh->low, -300, 2, 3);
    assert_vec3(mesh->high, 7, 8, 900);
    assert_vec3(part->normals[0], -1, 0, 0);
    assert_near(part->uvs[1].x, 0.2, 1e-6);
    assert_near(part->uvs[1].y, 1, 0);
    assert_near(part->colors[2].g, 0.4, 1e-6);
    assert_near(part->alphas[2], 9 / 255.0, 1e-6);
    assert_memory_equal(part->indices, ((uint32_t[]){2, 0, 1}), 12);
}

TEST(sparse_values_replace_those_of_a_view_or_of_zeros)
{
    const struct {
        float base[9], value[3];
        uint16_t index[2];
    } data = {{1, 1, 1, 2, 2, 2, 3, 3, 3}, {7, 8, 9}, {1}};
#define SPARSE                                                                                     \
    "'componentType': 5126, 'count': 3, 'type': 'VEC3', 'sparse': {'count': 1, 'indices':"         \
    " {'bufferView': 0, 'byteOffset': 48, 'componentType': 5123},"                                 \
    " 'values': {'bufferView': 0, 'byteOffset': 36}}"
    const kith_mesh *mesh = read_mesh(&data, sizeof data,
                                      "'bufferViews': [{'buffer': 0, 'byteLength': 52}],"
                                      "'accessors': [{'bufferView': 0, " SPARSE "}, {" SPARSE "}],"
                                      "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}},"
                                      " {'attributes': {'POSITION': 1}}]}]");
    assert_vec3(mesh->parts[0].positions[1], 7, 8, 9);
    assert_vec3(mesh->parts[0].positions[2], 3, 3, 3);
    assert_vec3(mesh->parts[1].positions[1], 7, 8, 9);
    assert_vec3(mesh->parts[1].positions[2], 0, 0, 0);
}

TEST(buffers_come_from_data_uris_and_percent_encoded_files)
{
    static const char *const uris[] = {"data:application/octet-stream;base64,AQIDBAUGBwgJ",
                                       "caf%C3%A9%20one.bin", "caf\xc3\xa9 one.bin"};
    write_temporary("caf\xc3\xa9 one.bin", "\1\2\3\4\5\6\7\10\11", 9);
    for (int i = 0; i < KITH_COUNT_OF(uris); i++) {
        char body[1024];
        snprintf(body, sizeof body,
                 "'buffers': [{'uri': '%s', 'byteLength': 9}], 'bufferViews': [{'buffer': 0,"
                 " 'byteLength': 9}], 'accessors': [{'bufferView': 0, 'componentType': 5121,"
                 " 'count': 3, 'type': 'VEC3'}], " ONE_PRIMITIVE,
                 uris[i]);
        assert_vec3(read_text(body)->meshes->parts->positions[2], 7, 8, 9);
    }
}

TEST(a_material_keeps_its_factors_and_textures)
{
    const kith_mesh *mesh = read_mesh(
        square, sizeof square,
        SQUARE
        "'images': [{'uri': 'data:image/png;base64,UE5HIQ=='}, {'uri': 'absent.png'}],"
        "'samplers': [{'magFilter': 9728, 'wrapS': 33071, 'wrapT': 33648}],"
        "'textures': [{'source': 0, 'sampler': 0}, {'source': 1}],"
        "'materials': [{'name': 'Rust', 'alphaMode': 'MASK', 'alphaCutoff': 0.25, 'doubleSided':"
        " true, 'emissiveFactor': [0, 0.5, 0], 'extensions': {'KHR_materials_emissive_strength':"
        " {'emissiveStrength': 4}}, 'pbrMetallicRoughness': {'baseColorFactor': [1, 0.5, 0, 0.75],"
        " 'metallicFactor': 0.125, 'baseColorTexture': {'index': 0, 'extensions':"
        " {'KHR_texture_transform': {'offset': [10, 0], 'scale': [1, 3]}}}}},"
        " {'normalTexture': {'index': 1, 'scale': 2}}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 2}, 'mode': 5,"
        " 'material': 0}, {'attributes': {'POSITION': 1}, 'material': 1}]}]");
    const kith_material *rust = mesh->parts[0].material;
    assert_string_equal(rust->name, "Rust");
    assert_true(rust->shading == KITH_SHADING_PBR && rust->alpha_mode == KITH_ALPHA_MASK);
    assert_true(rust->color.g == 0.5F && rust->alpha == 0.75F && rust->alpha_cutoff == 0.25F);
    assert_true(rust->metallic == 0.125F && rust->roughness == 1 && rust->emissive.g == 2);
    assert_true(rust->double_sided && rust->color_texture->nearest);
    assert_int_equal(rust->color_texture->size, 4);
    assert_memory_equal(rust->color_texture->bytes, "PNG!", 4);
    assert_int_equal(rust->color_texture->wrap_u, KITH_WRAP_CLAMP);
    assert_int_equal(rust->color_texture->wrap_v, KITH_WRAP_MIRROR);
    assert_true(mesh->parts[0].uvs[1].x == 10 && mesh->parts[0].uvs[1].y == 3);

    assert_true(mesh->parts[1].material->normal_scale == 2);
    assert_null(mesh->parts[1].material->normal_texture->bytes);
    assert_int_equal(last.log.warnings, 2);
    assert_contains(last.log.text, "absent.png");
    assert_contains(last.log.text, "no TEXCOORD_0");
}

TEST(a_material_has_two_uv_mappings_and_a_warning_for_whatever_is_left_out)
{
    const kith_mesh_part *part =
        read_mesh(
            square, sizeof square,
            SQUARE
            "'extensionsUsed': ['KHR_materials_sheen', 'KHR_xmp_json_ld', "
            "'EXT_lights_image_based'],"
            "'images': [{'uri': 'data:image/png;base64,UE5HIQ=='}],"
            "'samplers': [{'minFilter': 9986}], 'textures': [{'source': 0, 'sampler': 0}],"
            "'materials': [{'extensions': {'KHR_materials_sheen': {}}, 'pbrMetallicRoughness':"
            " {'baseColorTexture': {'index': 0}}, 'emissiveTexture': {'index': 0, 'texCoord': 1},"
            " 'occlusionTexture': {'index': 0, 'texCoord': 2}},"
            " {'extensions': {'KHR_materials_sheen': {}}}],"
            "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 2,"
            " 'TEXCOORD_1': 2}, 'mode': 5, 'material': 0}]}]")
            ->parts;
    const kith_texture *color = part->material->color_texture;
    assert_true(color->nearest_minified && color->mipmaps == KITH_MIPMAPS_LINEAR &&
                !color->nearest);
    assert_true(!color->second_uvs && part->material->emissive_texture->second_uvs);
    assert_true(part->second_uvs && !part->material->occlusion_texture);
    assert_int_equal(last.log.warnings, 3);
    assert_contains(last.log.text,
                    "materials[0].extensions: Kith does not support \"KHR_materials_sheen");
    assert_contains(last.log.text, "occlusionTexture: left out");
    assert_contains(last.log.text, "EXT_lights_image_based");
}

TEST(cameras_and_lights_are_read_with_their_defaults)
{
    const kith_model_node *nodes =
        read_text(
            "'extensionsRequired': ['KHR_lights_punctual'], 'cameras': [{'type': 'perspective',"
            " 'perspective': {'yfov': 0.5, 'znear': 0.25}}, {'type': 'orthographic',"
            " 'orthographic': {'xmag': 4, 'ymag': 3, 'znear': 0, 'zfar': 50}}],"
            "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'directional'}, {'type':"
            " 'spot', 'color': [1, 0, 0.5], 'intensity': 80, 'range': 9, 'spot':"
            " {'innerConeAngle': 0.125}}]}}, 'nodes': ["
            "{'camera': 0, 'extensions': {'KHR_lights_punctual': {'light': 1}}},"
            "{'camera': 1, 'extensions': {'KHR_lights_punctual': {'light': 0}}}]")
            ->nodes;
    const kith_model_camera *camera = nodes[0].camera;
    assert_true(!camera->orthographic && camera->vertical_fov == 0.5F &&
                camera->near_plane == 0.25F);
    camera = nodes[1].camera;
    assert_true(camera->orthographic && camera->half_width == 4 && camera->far_plane == 50);
    const kith_model_light *light = nodes[0].light;
    assert_int_equal(light->type, KITH_MODEL_LIGHT_SPOT);
    assert_true(light->color.b == 0.5F && light->intensity == 80 && light->range == 9);
    assert_true(light->inner_cone == 0.125F && light->outer_cone == KITH_PI / 4);
    light = nodes[1].light;
    assert_true(light->type == KITH_MODEL_LIGHT_DIRECTIONAL && light->intensity == 1);
}

TEST(a_skinned_and_morphed_mesh_loads_in_its_rest_pose)
{
    const kith_mesh *mesh = read_mesh(
        square, sizeof square,
        SQUARE "'meshes': [{'weights': [1], 'primitives': [{'attributes': {'POSITION': 1,"
               " 'JOINTS_0': 1, 'WEIGHTS_0': 1}, 'targets': [{'POSITION': 1}]}]}],"
               "'skins': [{'joints': [1]}], 'nodes': [{'mesh': 0, 'skin': 0}, {'scale': [9,9,9]}]");
    assert_vec3(mesh->parts->positions[2], 1, 1, 0);
}

TEST(a_wrong_file_is_one_error_that_names_the_place_and_the_cause)
{
#define BYTES(count)                                                                               \
    "'buffers': [{'uri': 'data:;base64,AQIDBAUGBwgJ', 'byteLength': 9}],"                          \
    "'bufferViews': [{'buffer': 0, 'byteLength': " #count "}],"
#define POINTS(count)                                                                              \
    "'accessors': [{'bufferView': 0, 'componentType': 5121, 'type': 'VEC3', 'count': " #count      \
    "}, {'bufferView': 0, 'componentType': 5121, 'type': 'SCALAR', 'count': 3}],"
    static const struct {
        const char *body, *message;
        kith_status code;
    } cases[] = {
        {"'extensionsRequired': ['EXT_meshopt_compression']", "\"EXT_meshopt_compression\"",
         KITH_ERROR_UNSUPPORTED},
        {"'nodes': [{'children': [1]}, {'children': [0]}]", "its own ancestor",
         KITH_ERROR_HIERARCHY},
        {"'nodes': [{'children': [2]}, {'children': [2]}, {}]", "nodes[1].children",
         KITH_ERROR_HIERARCHY},
        {"'nodes': [{'matrix': [1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1]}]", "row by row",
         KITH_ERROR_VALUE},
        {"'nodes': [{'scale': [1e30,1,1], 'children': [1]}, {'scale': [1e30,1,1]}]", "too large",
         KITH_ERROR_VALUE},
        {BYTES(10) "'nodes': []", "bufferViews[0]: it ends at byte 10", KITH_ERROR_DAMAGED},
        {BYTES(9) POINTS(6) ONE_PRIMITIVE, "accessors[0]: its 6 elements", KITH_ERROR_DAMAGED},
        {BYTES(9) POINTS(2) ONE_PRIMITIVE, "whole triangles", KITH_ERROR_DAMAGED},
        {BYTES(9) POINTS(3) "'meshes': [{'primitives': [{'attributes': {'POSITION': 0},"
                            " 'indices': 1}]}]",
         "the index 3 is past", KITH_ERROR_DAMAGED},
        {"'accessors': [{'componentType': 5126, 'type': 'VEC3', 'count': 60000000}]," ONE_PRIMITIVE,
         "limit", KITH_ERROR_LIMIT},
        {"'buffers': [{'uri': 'absent.bin', 'byteLength': 1}]", "absent.bin", KITH_ERROR_IO},
    };
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        assert_int_equal(read_under(write_gltf("wrong.gltf", cases[i].body).text, NULL),
                         cases[i].code);
        assert_contains(last.log.text, "wrong.gltf:1:");
        assert_contains(last.log.text, cases[i].message);
        assert_int_equal(last.log.errors, 1);
    }
}

TEST(a_file_of_another_kind_is_told_for_what_it_is)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {"version https://git-lfs", "Git LFS"},
        {"BLENDER-v400", "Blender project"},
        {"{\"asset\": {\"version\": \"1.0\"}}", "glTF 1.0"},
        {"{\"name\": \"arena\"}", "not a glTF file"},
    };
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        assert_int_not_equal(read_under(write_temporary_text("other.glb", cases[i][0]).text, NULL),
                             KITH_OK);
        assert_contains(last.log.text, cases[i][1]);
    }
}

TEST(nothing_is_read_outside_the_asset_root)
{
    static const char *const forms[] = {
        "'buffers': [{'byteLength': 4, 'uri': '",
        "'textures': [{'source': 0}], 'images': [{'uri': '",
    };
    static const char *const uris[] = {"../beyond.bin", "%2e%2e%2fbeyond.bin", "..\\\\beyond.bin",
                                       "link.bin"};
    test_path beyond = write_temporary_text("game/beyond.bin", "data");
    write_temporary_text("game/assets/keep", "");
    assert_int_equal(symlink(beyond.text, temporary_path("game/assets/link.bin").text), 0);
    for (int i = 0; i < 2 * KITH_COUNT_OF(uris); i++) {
        char body[256];
        snprintf(body, sizeof body, "%s%s'}]", forms[i % 2], uris[i / 2]);
        test_path path = write_gltf("game/assets/model.gltf", body);
        assert_int_not_equal(read_under(path.text, NULL), KITH_OK);
        assert_contains(last.log.text, "outside");
        assert_ok(&last.report.last_error, read_under(path.text, temporary_path("game").text));
    }

    char body[1200];
    snprintf(body, sizeof body, "%sfile://%s'}]", forms[0], beyond.text);
    assert_int_equal(read_under(write_gltf("game/assets/model.gltf", body).text, NULL),
                     KITH_ERROR_UNSUPPORTED);
    snprintf(body, sizeof body, "%s%s'}]", forms[0], beyond.text);
    assert_int_not_equal(read_under(write_gltf("game/assets/model.gltf", body).text, NULL),
                         KITH_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrices_and_trs_compose_and_a_mirror_survives),
        cmocka_unit_test(the_default_scene_is_walked_depth_first_and_counts_each_use_of_a_mesh),
        cmocka_unit_test(strips_fans_and_lists_become_parts_and_lines_do_not),
        cmocka_unit_test(interleaved_quantised_and_normalised_attributes_are_decoded),
        cmocka_unit_test(sparse_values_replace_those_of_a_view_or_of_zeros),
        cmocka_unit_test(buffers_come_from_data_uris_and_percent_encoded_files),
        cmocka_unit_test(a_material_keeps_its_factors_and_textures),
        cmocka_unit_test(a_material_has_two_uv_mappings_and_a_warning_for_whatever_is_left_out),
        cmocka_unit_test(cameras_and_lights_are_read_with_their_defaults),
        cmocka_unit_test(a_skinned_and_morphed_mesh_loads_in_its_rest_pose),
        cmocka_unit_test(a_wrong_file_is_one_error_that_names_the_place_and_the_cause),
        cmocka_unit_test(a_file_of_another_kind_is_told_for_what_it_is),
        cmocka_unit_test(nothing_is_read_outside_the_asset_root),
    };
    return cmocka_run_group_tests(tests, NULL, forget_last);
}
