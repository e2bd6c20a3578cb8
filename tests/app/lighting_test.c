// glTF's rules for materials and lights, as pixels that follow from its formulas, in both
// renderers.
#include "app/app_rig.h"
#include "support/gltf_text.h"

#include "app/canvas/picture.h"

#include <kith/arcade.h>
#include <kith/picking.h>

#include <math.h>
#include <stdio.h>

// A 4 m square that faces the camera, and so covers 40 pixels.
#define CARD                                                                                       \
    "'POSITION': <VEC3 -2 -2 0  2 -2 0  -2 2 0  2 2 0>, 'NORMAL': <VEC3 0 0 1  0 0 1  0 0 1  0 0 " \
    "1>"
#define UVS ", 'TEXCOORD_0': <VEC2 0 1  1 1  0 0  1 0>"
#define UNLIT "'extensions': {'KHR_materials_unlit': {}}"
#define GREY "'pbrMetallicRoughness': {'metallicFactor': 0, 'baseColorFactor': [0.5, 0.5, 0.5, 1]}"
#define TEXTURED "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}"
#define IMAGE "'images': [{'uri': 'image.png'}], 'textures': [{'source': 0, 'sampler': 0}]"
#define LIGHT "'extensions': {'KHR_lights_punctual': {'light': 0}}"

enum { SIDE = 80, MIDDLE = SIDE / 2 };

// One app serves every test of a renderer, as shaders are slow to compile.
static kith_app *app;

static int open_for(kith_renderer renderer)
{
    app = open_app_on(open_stage(), renderer, SIDE, SIDE);
    return 0;
}

static int open_raster(void **state)
{
    (void)state;
    return open_for(KITH_RENDERER_RASTER);
}

static int open_ray_tracer(void **state)
{
    (void)state;
    return open_for(KITH_RENDERER_RAYTRACE);
}

static int close_the_app(void **state)
{
    (void)state;
    close_app(app);
    return 0;
}

// Draws a scene against black, with no light but its own.
static void show(const char *level_keys, const char *gltf)
{
    char level[256];
    snprintf(level, sizeof level, "name: stage\nscene: stage.gltf\n%s\n", level_keys);
    write_temporary_text("stage.yaml", level);
    write_gltf("stage.gltf", gltf);
    assert_done(kith_app_sim(app), enter_file(kith_app_sim(app), "stage.yaml", NULL));
    kith_app_set_atmosphere(app, &(kith_atmosphere){.exposure = 1, .shadow_distance = 60});
    look_flat(app);
    draw(app, 0);
}

// `rest` has the file's other members. The card is its node 0.
static void show_card(const char *level_keys, const char *attributes, const char *material,
                      const char *rest)
{
    char gltf[2048];
    snprintf(gltf, sizeof gltf,
             "'meshes': [{'primitives': [{'mode': 5, 'material': 0, 'attributes': {" CARD
             "%s}}]}], 'materials': [{%s}], %s",
             attributes, material, rest ? rest : "'nodes': [{'mesh': 0}]");
    show(level_keys, gltf);
}

static void write_image(kith_rgba *pixels, int width, int height)
{
    assert_int_equal(kith_picture_write(&(kith_allocator){0},
                                        &(kith_picture){pixels, width, height},
                                        temporary_path("image.png").text, NULL),
                     KITH_OK);
}

static int red_at(int x, int y)
{
    return (int)kith_channel(pixel_at(app, x, y), 0);
}

static double light_at(int x, int y)
{
    double encoded = red_at(x, y) / 255.0;
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

// The light that leaves a grey card under one 3 m in front of it.
static double lit_by(const char *level_keys, const char *light, int x)
{
    char rest[512];
    snprintf(rest, sizeof rest,
             "'extensions': {'KHR_lights_punctual': {'lights': [{%s}]}},"
             "'nodes': [{'mesh': 0}, {'translation': [0, 0, 3], " LIGHT "}]",
             light);
    show_card(level_keys, "", GREY, rest);
    return light_at(MIDDLE + x, MIDDLE);
}

// 683 pi lux fill the range. Grey gives back a half, and its shine a hundredth.
TEST(a_light_has_one_unit_whatever_its_size)
{
    assert_near(lit_by("", "'type': 'directional', 'intensity': 2146", 0), 0.51, 0.01);
    assert_near(lit_by("", "'type': 'directional', 'intensity': 42.9", 0), 0.0102, 0.001);
    assert_contains(rig_of(kith_app_sim(app))->problems.text, "add \"lightScale: 683\"");
    assert_near(lit_by("", "'type': 'point', 'intensity': 19311", 0), 0.51, 0.01);
    assert_near(lit_by("exposure: 0.001", "'type': 'directional', 'intensity': 1073000", 0), 0.255,
                0.01);
    assert_near(lit_by("lightScale: 683", "'type': 'directional', 'intensity': 3.14", 0), 0.51,
                0.01);

    write_temporary_text("dark.yaml", "name: dark\nexposure: 0\n");
    assert_int_equal(enter_file(kith_app_sim(app), "dark.yaml", NULL), KITH_ERROR_VALUE);
}

TEST(a_lamp_fades_by_its_range_and_its_cone)
{
    assert_near(lit_by("", "'type': 'point', 'intensity': 19311, 'range': 6", 0), 0.51 * 15 / 16,
                0.01);
    assert_near(lit_by("", "'type': 'point', 'intensity': 19311, 'range': 2.9", 0), 0, 0);
    // 1.05 m aside the cosine is 0.9439, which is 0.5414 of the way from cos 0.5 to 1.
    double plain = lit_by("", "'type': 'point', 'intensity': 19311", 10);
    double spot =
        lit_by("", "'type': 'spot', 'intensity': 19311, 'spot': {'outerConeAngle': 0.5}", 10);
    assert_near(spot / plain, 0.5414 * 0.5414, 0.01);
}

TEST(an_unlit_material_shows_its_colour_unchanged_and_gives_off_nothing)
{
    static const kith_rgba texels[] = {0x0a1420ff, 0xffe6f3ff, 0x0180c0ff};
    for (int i = 0; i < KITH_COUNT_OF(texels); i++) {
        write_image(&(kith_rgba){texels[i]}, 1, 1);
        show_card("", UVS, UNLIT ", 'emissiveFactor': [0.5, 0, 0], " TEXTURED,
                  IMAGE ", 'samplers': [{}], 'nodes': [{'mesh': 0}]");
        for (int channel = 0; channel < 3; channel++)
            assert_near(kith_channel(pixel_at(app, MIDDLE, MIDDLE), channel),
                        kith_channel(texels[i], channel), 1);
    }
}

// The alpha rises from 0 at the left to 1 at the right, so it is 0.2625 at pixel 30.
TEST(vertex_alpha_is_blended_in_linear_light_masked_or_ignored)
{
    static const char fade[] = ", 'COLOR_0': <VEC4 1 1 1 0  1 1 1 1  1 1 1 0  1 1 1 1>";
    show_card("", fade, UNLIT ", 'alphaMode': 'BLEND'", NULL);
    assert_near(light_at(30, MIDDLE), 0.2625, 0.01);
    show_card("", fade, UNLIT ", 'alphaMode': 'MASK', 'alphaCutoff': 0.25", NULL);
    assert_true(red_at(29, MIDDLE) == 0 && red_at(30, MIDDLE) == 255);
    show_card("", fade, UNLIT, NULL);
    assert_int_equal(red_at(21, MIDDLE), 255);
}

// The middle of the image lies between a black texel and a white one.
TEST(a_sampler_chooses_the_filters_and_the_wrapping)
{
    static const struct {
        const char *sampler, *uvs;
        double light;
    } cases[] = {
        {"", UVS, 0.525},
        {"'magFilter': 9728", UVS, 1},
        {"'wrapS': 33071", ", 'TEXCOORD_0': <VEC2 1.25 0  1.25 0  1.25 0  1.25 0>", 1},
        {"'wrapS': 33648", ", 'TEXCOORD_0': <VEC2 1.75 0  1.75 0  1.75 0  1.75 0>", 0},
        {"", ", 'TEXCOORD_0': <VEC2 1.75 0  1.75 0  1.75 0  1.75 0>", 1},
        // Each pixel spans the image twice, and its centre is that of the white texel.
        {"", ", 'TEXCOORD_0': <VEC2 0.75 0  80.75 0  0.75 0  80.75 0>", 0.5},
        {"'minFilter': 9728", ", 'TEXCOORD_0': <VEC2 0.75 0  80.75 0  0.75 0  80.75 0>", 1},
    };
    write_image((kith_rgba[]){0x000000ff, 0xffffffff}, 2, 1);
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        char rest[256];
        snprintf(rest, sizeof rest, IMAGE ", 'samplers': [{%s}], 'nodes': [{'mesh': 0}]",
                 cases[i].sampler);
        show_card("", cases[i].uvs, UNLIT ", " TEXTURED, rest);
        assert_near(light_at(MIDDLE, MIDDLE), cases[i].light, 0.015);
    }
    show_card("", UVS ", 'TEXCOORD_1': <VEC2 0.75 0  0.75 0  0.75 0  0.75 0>",
              TEXTURED
              ", 'emissiveFactor': [0.5, 0, 0], 'emissiveTexture': {'index': 0, 'texCoord': 1}",
              IMAGE ", 'samplers': [{}], 'nodes': [{'mesh': 0}]");
    assert_near(light_at(30, MIDDLE), 0.5, 0.01);
}

// The map leans 45 degrees towards its x or its y, and the sun comes from 45 degrees to the right
// or above. A normal then meets the light fully, at a right angle, or at 60 degrees.
TEST(a_normal_map_follows_the_tangents_or_else_the_coordinates)
{
#define TANGENT(t) UVS ", 'TANGENT': <VEC4 " t "  " t "  " t "  " t ">"
    static const char right[] = "0, 0.3826834, 0, 0.9238795",
                      above[] = "-0.3826834, 0, 0, 0.9238795";
    static const struct {
        kith_rgba texel;
        const char *attributes, *sun, *node;
        double share;
    } cases[] = {
        {0xda80daff, UVS, right, "", 1},
        {0x80dadaff, UVS, above, "", 1},
        {0xda80daff, TANGENT("-1 0 0 1"), right, "", 0},
        {0xda80daff, TANGENT("0 1 0 1"), right, "", 0.5},
        {0x80dadaff, TANGENT("1 0 0 1"), above, "", 1},
        {0x80dadaff, TANGENT("1 0 0 -1"), above, "", 0},
        {0x80dadaff, TANGENT("1 0 0 1"), above, ", 'scale': [-1, 1, 1]", 1},
        {0xda80daff, UVS, right, ", 'scale': [-1, 1, 1]", 0},
        // Seen from behind, the whole normal is reversed.
        {0xda80daff, UVS, right, ", 'rotation': [0, 1, 0, 0]", 1},
        {0x80dadaff, TANGENT("1 0 0 1"), above, ", 'rotation': [0, 1, 0, 0]", 0},
    };
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        char rest[512];
        snprintf(rest, sizeof rest,
                 IMAGE
                 ", 'samplers': [{}], 'extensions': {'KHR_lights_punctual': {'lights': [{'type': "
                 "'directional', 'intensity': 2146}]}}, 'nodes': [{'mesh': 0%s}, {'rotation': "
                 "[%s], " LIGHT "}]",
                 cases[i].node, cases[i].sun);
        write_image(&(kith_rgba){cases[i].texel}, 1, 1);
        show_card("", cases[i].attributes,
                  GREY ", 'doubleSided': true, 'normalTexture': {'index': 0}", rest);
        assert_near(light_at(MIDDLE, MIDDLE), 0.51 * cases[i].share, 0.015);
    }
}

// One mesh has three 1 m strips, 2 m before a wall. The sun puts their shadows 2 m to the left.
TEST(each_material_of_a_mesh_hides_and_casts_shadows_by_its_own_alpha_mode)
{
#define STRIP(low, high, z)                                                                        \
    "'POSITION': <VEC3 0 " low " " z "  2 " low " " z "  0 " high " " z "  2 " high " " z ">"
    show("",
         "'meshes': [{'primitives': ["
         " {'mode': 5, 'material': 1, 'attributes': {" STRIP(
             "1", "2",
             "2") "}},"
                  " {'mode': 5, 'material': 2, 'attributes': {" STRIP(
                      "-0.5", "0.5",
                      "2") "}},"
                           " {'mode': 5, 'material': 3, 'attributes': {" STRIP(
                               "-2", "-1",
                               "2") ","
                                    "  'COLOR_0': <VEC4 1 1 1 0  1 1 1 1  1 1 1 0  1 1 1 1>}},"
                                    " {'mode': 5, 'material': 4, 'attributes': {" STRIP(
                                        "-0.5", "2",
                                        "1.9") "}}]},"
                                               " {'primitives': [{'mode': 5, 'material': 0, "
                                               "'attributes': {" CARD "}}]}],"
                                               "'materials': [{" GREY "}, {" UNLIT "},"
                                               " {" UNLIT
                                               ", 'alphaMode': 'BLEND', 'pbrMetallicRoughness': "
                                               "{'baseColorFactor': [1, 1, 1, 0.5]}},"
                                               " {" UNLIT ", 'alphaMode': 'MASK'},"
                                               " {" UNLIT
                                               ", 'alphaMode': 'BLEND', 'pbrMetallicRoughness': "
                                               "{'baseColorFactor': [0, 0, 0, 1]}}],"
                                               "'extensions': {'KHR_lights_punctual': {'lights': "
                                               "[{'type': 'directional', 'intensity': 2146}]}},"
                                               "'nodes': [{'mesh': 0}, {'mesh': 1}, {'rotation': "
                                               "[0, 0.3826834, 0, 0.9238795], " LIGHT "}]");
    assert_int_equal(red_at(50, 25), 255);
    assert_near(light_at(50, MIDDLE), 0.5, 0.01); // the black pane is blended first, being further
    assert_int_equal(red_at(30, 25), 0);
    assert_near(light_at(30, MIDDLE), 0.36, 0.01);
    assert_near(light_at(25, 55), 0.36, 0.01);
    assert_int_equal(red_at(35, 55), 0);
}

// The white pane is 0.1 m nearer, though its centre is further from the camera.
TEST(a_blended_pane_to_one_side_covers_the_one_behind_it)
{
    show("",
         "'meshes': [{'primitives': [{'mode': 5, 'material': 0, 'attributes': {" CARD "}}]},"
         " {'primitives': [{'mode': 5, 'material': 1, 'attributes': {" CARD "}}]}],"
         "'materials': [{" UNLIT ", 'alphaMode': 'BLEND'}, {" UNLIT ", 'alphaMode': 'BLEND',"
         " 'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 1]}}],"
         "'nodes': [{'mesh': 0, 'translation': [9, 0, 0.1], 'scale': [10, 1, 1]}, {'mesh': 1}]");
    assert_int_equal(red_at(MIDDLE, MIDDLE), 255);
}

TEST(instances_are_drawn_together_and_picked)
{
    show_card("", "", UNLIT,
              "'extensionsRequired': ['EXT_mesh_gpu_instancing'], 'nodes': [{'mesh': 0, "
              "'translation': [0, 2, 0], 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': "
              "{'TRANSLATION': <VEC3 -3 0 0  3 0 0>, 'SCALE': <VEC3 0.25 0.25 1  0.5 0.1 1>, "
              "'ROTATION': <VEC4 0 0 0 1  0 0 0.7071068 0.7071068>}}}}]");
    assert_true(red_at(10, 20) == 255 && red_at(MIDDLE, 20) == 0);
    assert_true(red_at(70, 12) == 255 && red_at(74, 20) == 0);
    assert_true(kith_app_counters(app).draw_calls <= 2);
    assert_true(kith_pick(kith_app_sim(app), (kith_ray){{3, 2.8F, 5}, {0, 0, -1}, 9}, NULL, NULL));
    assert_false(kith_pick(kith_app_sim(app), (kith_ray){{0, 2, 5}, {0, 0, -1}, 9}, NULL, NULL));
}

TEST(a_look_can_cover_descendants_but_for_those_with_their_own)
{
    show("", "'nodes': []");
    kith_sim *sim = kith_app_sim(app);
    kith_entity root = spawn(sim, "Red", "{position: [-2, 0, 0]}");
    kith_entity child = kith_spawn_child(sim, root, "Red", parse(sim, "{position: [2, 0, 0]}"));
    kith_entity last = kith_spawn_child(sim, child, "Red", parse(sim, "{position: [2, 0, 0]}"));
    assert_done(sim, kith_wait_for_meshes(sim));
    for (int covers = 0; covers < 2; covers++) {
        kith_look look = kith_default_look();
        assert_true(kith_app_begin_frame(app, 0));
        look.glow.r = 0.2F;
        kith_app_set_look(app, last, &look);
        look.glow.r = 0.5F;
        look.descendants = covers;
        kith_app_set_look(app, root, &look);
        assert_int_equal(kith_app_end_frame(app), KITH_OK);
        assert_near(light_at(20, MIDDLE), 0.5, 0.01);
        assert_near(light_at(40, MIDDLE), 0.5 * covers, 0.01);
        assert_near(light_at(60, MIDDLE), 0.2, 0.01);
    }
}

TEST(a_2d_background_shows_unless_a_mesh_is_drawn_behind_it)
{
    show("", "'nodes': []");
    test_path flat =
        write_temporary_text("flat.yaml", "arcade: {background: '#ff8000', viewport: [80, 80]}");
    assert_done(kith_app_sim(app), kith_add_arcade_file(kith_app_sim(app), flat.text, NULL));
    const kith_mesh *box = kith_app_mesh(app, &(kith_mesh_def){.source = "box"});
    kith_mat4 world = kith_mat4_from_transform(kith_default_look().transform);
    for (int meshes = 0; meshes < 2; meshes++) {
        assert_true(kith_app_begin_frame(app, 0));
        kith_app_draw_arcade(app, kith_Layer_world, kith_Layer_debug);
        if (meshes) kith_app_draw_mesh(app, box, &world, NULL);
        assert_int_equal(kith_app_end_frame(app), KITH_OK);
        assert_int_equal(pixel_at(app, 20, MIDDLE), meshes ? 0x000000ff : 0xff8000ff);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_light_has_one_unit_whatever_its_size),
        cmocka_unit_test(a_lamp_fades_by_its_range_and_its_cone),
        cmocka_unit_test(an_unlit_material_shows_its_colour_unchanged_and_gives_off_nothing),
        cmocka_unit_test(vertex_alpha_is_blended_in_linear_light_masked_or_ignored),
        cmocka_unit_test(a_sampler_chooses_the_filters_and_the_wrapping),
        cmocka_unit_test(a_normal_map_follows_the_tangents_or_else_the_coordinates),
        cmocka_unit_test(each_material_of_a_mesh_hides_and_casts_shadows_by_its_own_alpha_mode),
        cmocka_unit_test(a_blended_pane_to_one_side_covers_the_one_behind_it),
        cmocka_unit_test(instances_are_drawn_together_and_picked),
        cmocka_unit_test(a_look_can_cover_descendants_but_for_those_with_their_own),
        cmocka_unit_test(a_2d_background_shows_unless_a_mesh_is_drawn_behind_it),
    };
    return cmocka_run_group_tests_name("raster", tests, open_raster, close_the_app) +
           cmocka_run_group_tests_name("ray tracer", tests, open_ray_tracer, close_the_app);
}
