// The primitives' sizes, volumes and closure, against arithmetic and Babylon.js's figures.
#include "scene/scene_rig.h"

#include "scene/meshes/primitives.h"

#include <math.h>

typedef struct measures {
    kith_vec3 low, high;
    int triangles;
    double volume; // negative if it is inside out
    kith_vec3 gap; // the sum of its faces' areas as vectors, which is zero if it is closed
    bool normals_agree;
} measures;

static kith_status resolve(kith_sim *sim, const char *source, const char *params,
                           kith_mesh_config *config, kith_report *report)
{
    kith_path path = kith_path_root(report, NULL, NULL);
    kith_mesh_def def = {.source = source, .params = parse(sim, params)};
    return kith_resolve_mesh_def(&path, NULL, &def, config);
}

static measures measure(const char *source, const char *params)
{
    kith_sim *sim = open_scene_with(arena_def());
    kith_arena *arena = kith_arena_create(NULL);
    kith_report report = {0};
    kith_mesh_config config;
    kith_mesh mesh;
    assert_ok(&report.last_error, resolve(sim, source, params, &config, &report));
    assert_true(kith_build_primitive(arena, &config, &mesh));
    const kith_mesh_part *part = mesh.parts;
    measures found = {mesh.low, mesh.high, part->triangle_count, .normals_agree = true};
    for (int i = 0; i < part->triangle_count; i++) {
        const uint32_t *corners = &part->indices[3 * i];
        kith_vec3 a = part->positions[corners[0]];
        kith_vec3 area = kith_vec3_cross(kith_vec3_subtract(part->positions[corners[1]], a),
                                         kith_vec3_subtract(part->positions[corners[2]], a));
        found.volume += kith_vec3_dot(a, area) / 6.0;
        found.gap = kith_vec3_add(found.gap, kith_vec3_scale(area, 0.5F));
        found.normals_agree &= kith_vec3_dot(area, part->normals[corners[0]]) > 0;
    }
    kith_arena_destroy(arena);
    close_rig(sim);
    return found;
}

static void assert_same_point(kith_vec3 a, kith_vec3 b, double tolerance)
{
    assert_near(a.x, b.x, tolerance);
    assert_near(a.y, b.y, tolerance);
    assert_near(a.z, b.z, tolerance);
}

TEST(each_shape_has_its_box_and_faces_outwards)
{
    // clang-format off
    static const struct {
        const char *source, *params;
        kith_vec3 low, high;
    } shapes[] = {
        {"sphere", "{slice: 0.5}", {-0.5F, 0, -0.5F}, {0.5F, 0.5F, 0.5F}},
        {"sphere", "{arc: 0.25}", {0, -0.5F, -0.5F}, {0.5F, 0.5F, 0}},
        {"cylinder", "{arc: 0.5}", {-0.5F, -1, -0.5F}, {0.5F, 1, 0}},
        {"disc", "{arc: 0.5}", {-0.5F, 0, 0}, {0.5F, 0.5F, 0}},
        {"hemisphere", "{diameter: 2}", {-1, 0, -1}, {1, 1, 1}},
        {"capsule", "{orientation: [1, 0, 0], height: 3}", {-1.5F, -0.25F, -0.25F}, {1.5F, 0.25F, 0.25F}},
        {"capsule", "{height: 2, radiusBottom: 0.5, capSubdivisions: 40}", {-0.5F, -1.125F, -0.5F}, {0.5F, 0.875F, 0.5F}},
        {"tiledGround", "{}", {-1, 0, -1}, {1, 0, 1}},
        {"tiledGround", "{xmin: 2, xmax: 5, subdivisions: {w: 3, h: 2}}", {2, 0, -1}, {5, 0, 1}},
        {"tiledPlane", "{width: 2.5, alignHorizontal: 2}", {-1.25F, -0.5F, 0}, {1.25F, 0.5F, 0}},
        {"polyhedron", "{type: 4}", {-1.0416F, -1, -1.0707F}, {1.0416F, 1, 1.0707F}},
        {"polyhedron", "{type: 5}", {-0.982F, -1.299F, -0.9449F}, {1.3093F, 0.866F, 1.3229F}},
        {"polyhedron", "{type: 6}", {-1.1217F, -1.0633F, -0.9953F}, {1.0135F, 0.9511F, 1.16F}},
        {"polyhedron", "{type: 7}", {-1.0062F, -0.866F, -1.118F}, {1.0062F, 0.866F, 1.118F}},
        {"polyhedron", "{type: 8}", {-0.7297F, -0.6071F, -0.7541F}, {0.7766F, 0.6701F, 0.5378F}},
        {"polyhedron", "{type: 9}", {-0.8688F, -1.0341F, -0.4777F}, {0.8597F, 0.9761F, 0.6126F}},
        {"polyhedron", "{type: 10}", {-0.6104F, -0.9759F, -0.664F}, {0.7982F, 0.9759F, 0.664F}},
        {"polyhedron", "{type: 11}", {-1.0288F, -0.7914F, -0.652F}, {1.0317F, 0.8884F, 0.6218F}},
        {"polyhedron", "{type: 12}", {-0.6699F, -1.2129F, -0.5296F}, {0.6699F, 1.2129F, 0.5296F}},
        {"polyhedron", "{type: 13}", {-0.9318F, -0.9796F, -0.8564F}, {0.9318F, 0.9796F, 0.6928F}},
        {"polyhedron", "{type: 14, flat: false}", {-0.9347F, -0.9825F, -0.97F}, {1.072F, 1.0874F, 0.7837F}},
    };
    // clang-format on
    for (int i = 0; i < KITH_COUNT_OF(shapes); i++) {
        measures found = measure(shapes[i].source, shapes[i].params);
        assert_same_point(found.low, shapes[i].low, 2e-3);
        assert_same_point(found.high, shapes[i].high, 2e-3);
        assert_true(found.normals_agree);
    }
}

TEST(closed_shapes_have_no_gap_and_the_volume_that_arithmetic_gives)
{
    static const struct {
        const char *source, *params;
        int triangles; // zero where it is of no interest
        double volume, tolerance;
    } shapes[] = {
        {"cylinder", "{arc: 0.3, enclose: true}", 0, 0.3 * KITH_PI / 2, 1e-3},
        {"hemisphere", "{diameter: 2, segments: 60}", 0, 2 * KITH_PI / 3, 3e-3},
        {"box", "{size: 2, sideOrientation: 1}", 12, -8, 1e-5},
        {"box", "{sideOrientation: 2}", 24, 0, 1e-5},
        {"tiledBox", "{width: 2.5, depth: 2}", 2 * 2 * (4 + 2 + 8), 5, 1e-5},
        {"polyhedron", "{type: 5}", 8, 2.25, 1e-4},
        // 20 (m^2 + mn + n^2) triangles; the icosahedron in a unit sphere holds 2.5362.
        {"geodesic", "{}", 20, 2.5362, 1e-3},
        {"geodesic", "{m: 7, n: 3}", 20 * 79, 4 * KITH_PI / 3, 0.04},
        {"geodesic", "{m: 5, n: 5}", 20 * 75, 4 * KITH_PI / 3, 0.04},
        // 12 pentagons, and 10 (m^2 + mn + n^2 - 1) hexagons.
        {"goldberg", "{m: 1, n: 1}", 36 + 4 * 20, 3.1, 0.3},
        {"goldberg", "{m: 8, n: 3}", 36 + 4 * 960, 4 * KITH_PI / 3, 0.07},
    };
    for (int i = 0; i < KITH_COUNT_OF(shapes); i++) {
        measures found = measure(shapes[i].source, shapes[i].params);
        if (shapes[i].triangles) assert_int_equal(found.triangles, shapes[i].triangles);
        assert_near(found.volume, shapes[i].volume, shapes[i].tolerance);
        assert_same_point(found.gap, (kith_vec3){0, 0, 0}, 1e-4);
        assert_true(found.normals_agree);
    }
    assert_near(measure("cylinder", "{cap: 1, tessellation: 4}").gap.y, -0.5, 1e-5);
}

TEST(params_that_make_no_shape_are_refused_with_the_cause)
{
    static const char *const wrong[][3] = {
        {"sphere", "{arc: 0}", "arc: it must be above 0 and at most 1"},
        {"tiledGround", "{xmin: 3}", "xmax and zmax must be above"},
        {"tiledGround", "{subdivisions: {w: 512}, precision: {w: 2}}", "at most 512"},
        {"tiledPlane", "{tileSize: 0.0001}", "at most 512 tiles"},
        {"capsule", "{orientation: [0, 0, 0]}", "cannot be all zeros"},
    };
    kith_sim *sim = open_scene_with(arena_def());
    for (int i = 0; i < KITH_COUNT_OF(wrong); i++) {
        kith_report report = {0};
        kith_mesh_config config;
        resolve(sim, wrong[i][0], wrong[i][1], &config, &report);
        assert_error(&report.last_error, KITH_ERROR_VALUE, wrong[i][2]);
    }
    close_rig(sim);
}

TEST(an_emissive_colour_may_be_above_one)
{
    kith_sim *sim = open_scene_with(arena_def());
    kith_value lamp = parse(
        sim, "[{type: Lamp, behaviors: [], mesh: {source: box, material: {emissive: [2, 0, 0]}}}]");
    assert_int_equal(kith_register_definitions(kith_sim_registry(sim), &lamp, NULL), KITH_OK);
    assert_true(kith_find_class(kith_sim_registry(sim), "Lamp")->mesh.standard->emissive.r == 2);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_has_its_box_and_faces_outwards),
        cmocka_unit_test(closed_shapes_have_no_gap_and_the_volume_that_arithmetic_gives),
        cmocka_unit_test(params_that_make_no_shape_are_refused_with_the_cause),
        cmocka_unit_test(an_emissive_colour_may_be_above_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
