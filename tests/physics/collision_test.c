// Distances, depths, casts and manifolds for every pair of shapes, against brute force.
#include "physics/collision/manifold.h"
#include "physics/collision/round_triangle.h"
#include "support/test.h"

enum { KINDS = KITH_SOLID_TRIANGLE + 1, CLOUD = 12 };

typedef struct sample {
    kith_solid solid;
    kith_hull hull;
    kith_vec3 cloud[CLOUD];
} sample;

static double random_real(uint64_t *seed)
{
    return test_random_below(seed, 2000001) / 1e6 - 1;
}

static dvec random_vector(uint64_t *seed)
{
    dvec v;
    v.x = random_real(seed);
    v.y = random_real(seed);
    v.z = random_real(seed);
    return v;
}

// Some are thin, some are huge, and some lie square to the axes, so that faces are parallel.
static void make_sample(sample *made, kith_solid_kind kind, uint64_t *seed)
{
    static const double widths[] = {0.002, 0.3, 1, 1, 1, 2, 2, 3, 500};
    double size[3];
    for (int i = 0; i < 3; i++) size[i] = widths[test_random_below(seed, KITH_COUNT_OF(widths))];
    dpose pose = {v_scale(random_vector(seed), 1.2), DQUAT_IDENTITY};
    if (test_random_below(seed, 3)) pose.rotation = q_unit((dquat){random_vector(seed), 0.3});
    if (kind == KITH_SOLID_TRIANGLE) {
        dvec second = v_scale(random_vector(seed), size[0]);
        dvec third = v_add_scaled(v_scale(second, 0.5), random_vector(seed), size[1]);
        made->solid = (kith_solid){.kind = kind,
                                   .origin = pose.position,
                                   .corners = {DVEC_ZERO, second, third},
                                   .normal = v_unit(v_cross(second, third))};
        return;
    }
    if (kind == KITH_SOLID_HULL) {
        for (int i = 0; i < CLOUD; i++) made->cloud[i] = v_narrow(random_vector(seed));
        kith_build_hull(&made->hull, made->cloud, CLOUD);
        made->solid =
            (kith_solid){.kind = kind, .scale = {size[0], -size[1], size[2]}, .hull = &made->hull};
    } else {
        made->solid = kith_primitive_solid(
            kind, (dvec){size[0], kind == KITH_SOLID_SPHERE ? size[0] : size[1],
                         kind == KITH_SOLID_BOX ? size[2] : size[0]});
    }
    kith_place_solid(&made->solid, &pose);
}

// From the shape's definition, with none of the library's support functions.
static double reach_of(const sample *shape, dvec direction)
{
    const kith_solid *solid = &shape->solid;
    dvec local = m_unapply(&solid->basis, direction);
    double reach = -INFINITY;
    if (solid->kind == KITH_SOLID_TRIANGLE)
        reach = v_greatest(local);
    else if (solid->kind == KITH_SOLID_CYLINDER)
        reach = hypot(local.x, local.z) * solid->half.x + fabs(local.y) * solid->half.y;
    else if (solid->kind != KITH_SOLID_HULL)
        reach = v_dot(v_abs(local), solid->half);
    for (int i = 0; solid->kind == KITH_SOLID_HULL && i < CLOUD; i++)
        reach = fmax(reach, v_dot(v_mul(v_from(shape->cloud[i]), solid->scale), local));
    return reach + solid->radius + v_dot(solid->origin, direction);
}

static double gap_along(const sample *a, const sample *b, dvec normal)
{
    return -reach_of(b, v_neg(normal)) - reach_of(a, normal);
}

// The signed distance is the greatest gap along any direction.
static double search_gap(const sample *a, const sample *b, dvec start, uint64_t *seed)
{
    double best = gap_along(a, b, start);
    for (int i = 0; i < 240; i++) {
        dvec tried =
            v_unit(v_add_scaled(start, random_vector(seed), i < 120 ? 100 : pow(0.9, i - 120)));
        double gap = gap_along(a, b, tried);
        if (gap > best) start = tried;
        best = fmax(best, gap);
    }
    return best;
}

TEST(no_direction_parts_two_shapes_better_than_the_one_that_is_found)
{
    uint64_t seed = 1;
    static sample a, b;
    int apart = 0, overlapping = 0;
    for (int i = 0; i < 60 * KINDS * KINDS; i++) {
        make_sample(&a, (kith_solid_kind)(i % KINDS), &seed);
        make_sample(&b, (kith_solid_kind)(i / KINDS % KINDS), &seed);
        kith_gap gap = kith_measure_gap(&a.solid, &b.solid, INFINITY);
        *(gap.distance > 0 ? &apart : &overlapping) += 1;
        assert_near(v_length(gap.normal), 1, 1e-9);
        assert_near(gap_along(&a, &b, gap.normal), gap.distance, 1e-3);

        // Deep in a cylinder, EPA runs out of vertices before it has followed the curve exactly.
        bool curved = a.solid.kind == KITH_SOLID_CYLINDER || b.solid.kind == KITH_SOLID_CYLINDER;
        double tolerance = 1e-3 + (curved ? 0.01 * fmax(-gap.distance, 0) : 0);
        assert_near(reach_of(&a, gap.normal), v_dot(gap.point, gap.normal), tolerance);
        assert_near(search_gap(&a, &b, gap.normal, &seed), gap.distance, tolerance);
    }
    assert_true(apart > 400 && overlapping > 400);
}

TEST(a_cast_stops_where_the_shapes_first_touch)
{
    uint64_t seed = 2;
    static sample a, b;
    int hits = 0, misses = 0;
    for (int i = 0; i < 40 * KINDS * KINDS; i++) {
        make_sample(&a, (kith_solid_kind)(i % KINDS), &seed);
        make_sample(&b, (kith_solid_kind)(i / KINDS % KINDS), &seed);
        dvec away = v_scale(v_unit(random_vector(&seed)), 6);
        dvec start = b.solid.origin = v_add(b.solid.origin, away);
        kith_cast cast = kith_plain_cast(v_scale(away, -2));
        kith_cast_hit hit = {0};
        bool met = kith_cast_solid(&a.solid, &b.solid, &cast, &hit);
        if (met && hit.fraction == 0) continue;
        *(met ? &hits : &misses) += 1;
        for (int j = 0; j <= 20; j++) {
            b.solid.origin = v_add_scaled(start, cast.motion, (met ? hit.fraction : 1) * j / 20);
            kith_gap gap = kith_measure_gap(&a.solid, &b.solid, INFINITY);
            assert_true(gap.distance > -1e-4);
            if (met && j == 20) assert_near(gap.distance, 0, 1e-4);
        }
    }
    assert_true(hits > 200 && misses > 200);
}

TEST(a_manifold_is_as_deep_as_the_overlap_and_lies_on_both_shapes)
{
    uint64_t seed = 3;
    static sample a, b;
    for (int i = 0; i < 60 * KINDS * (KINDS - 1); i++) {
        make_sample(&a, (kith_solid_kind)(i % KINDS), &seed);
        make_sample(&b, (kith_solid_kind)(i / KINDS % (KINDS - 1)), &seed);
        kith_gap gap = kith_measure_gap(&a.solid, &b.solid, INFINITY);
        b.solid.origin = v_add_scaled(b.solid.origin, gap.normal, 0.01 - gap.distance);
        gap = kith_measure_gap(&a.solid, &b.solid, INFINITY);
        b.solid.origin = v_add_scaled(b.solid.origin, gap.normal, -gap.distance - 5e-4);
        kith_manifold manifold;
        assert_true(
            kith_collide_convex(&a.solid, &b.solid, &(kith_approach){DVEC_ZERO, 0.02}, &manifold));
        assert_near(kith_least_separation(&manifold), -5e-4, 3e-3);
        for (int j = 0; j < manifold.count; j++) {
            kith_solid point = kith_primitive_solid(KITH_SOLID_SPHERE, DVEC_ZERO);
            point.origin = manifold.points[j].position;
            assert_true(kith_measure_gap(&b.solid, &point, INFINITY).distance < 2e-3);
            assert_true(kith_measure_gap(&a.solid, &point, INFINITY).distance < 0.023);
        }
    }
}

TEST(a_hull_weighs_as_its_solid_does_and_a_flat_one_gets_a_thickness)
{
    static kith_hull hull;
    kith_vec3 points[9] = {{0.5F, 0.5F, 0.5F}};
    for (int i = 0; i < 8; i++)
        points[i + 1] = (kith_vec3){i & 1 ? 1.0F : 0, i & 2 ? 2.0F : 0, i & 4 ? 3.0F : 0};
    kith_build_hull(&hull, points, 9);
    assert_int_equal(hull.face_count, 6);
    assert_near(hull.volume, 6, 1e-9);
    assert_near(hull.centroid.z, 1.5, 1e-9);
    assert_near(hull.covariance.axis[1].y, 4.0 / 12, 1e-9);
    for (int count = 1; count <= 4; count++) {
        kith_build_hull(&hull, points + 1, count);
        assert_true(hull.volume > 0 && hull.volume < 0.01);
    }
}

TEST(a_mesh_leaves_out_triangles_with_no_area_and_knows_its_neighbours)
{
    const kith_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1},   {1, 0, 0}, {1, 0, 1},
                                 {0, 0, 1}, {0, 0, 0}, {1, 1, 1},   {2, 2, 2}, {5, 5, 5},
                                 {5, 5, 5}, {5, 5, 5}, {NAN, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    kith_triangle_mesh mesh = {0};
    assert_true(kith_build_triangle_mesh(NULL, &mesh, corners, 5));
    assert_int_equal(mesh.triangles.count, 2);
    assert_int_equal(mesh.vertices.count, 4);
    assert_memory_equal(mesh.triangles.items[0].wings, ((int[]){-1, 3, -1}), 3 * sizeof(int));
    kith_free_triangle_mesh(NULL, &mesh);
}

// As on a floor: the shape is brought to 5 mm, and many a triangle is level, with edges along axes.
TEST(a_round_shape_just_clear_of_a_triangle_is_measured_exactly_and_without_gjk)
{
    static const kith_solid_kind kinds[] = {KITH_SOLID_SPHERE, KITH_SOLID_CAPSULE,
                                            KITH_SOLID_CYLINDER, KITH_SOLID_CYLINDER};
    uint64_t seed = 4;
    static sample a, b;
    for (int i = 0; i < 8000; i++) {
        make_sample(&a, KITH_SOLID_TRIANGLE, &seed);
        make_sample(&b, kinds[i % 4], &seed);
        if (i % 3 == 0) {
            a.solid.corners[1] = (dvec){0, 0, 1};
            a.solid.corners[2] = (dvec){1, i % 9 ? 0 : 0.01, 0};
            a.solid.normal = v_unit(v_cross(a.solid.corners[1], a.solid.corners[2]));
        }
        kith_gap gap = kith_measure_gap(&a.solid, &b.solid, INFINITY);
        b.solid.origin =
            v_add_scaled(b.solid.origin, gap.normal, 0.005 - gap.distance - b.solid.radius);
        assert_true(kith_round_triangle_gap(&a.solid, &b.solid, &gap));
        // No way is shorter than the gap along any direction.
        assert_near(gap_along(&a, &b, gap.normal) + b.solid.radius, gap.distance, 1e-4);
        assert_near(reach_of(&a, gap.normal), v_dot(gap.point, gap.normal), 1e-4);

        b.solid.origin =
            v_add_scaled(a.solid.origin, v_add(a.solid.corners[1], a.solid.corners[2]), 0.3);
        assert_false(kith_round_triangle_gap(&a.solid, &b.solid, &gap));
    }
}

static void add_to_sum(void *sum, int triangle)
{
    *(int64_t *)sum += (int64_t)triangle * triangle + 1;
}

TEST(a_mesh_finds_each_triangle_whose_box_is_touched)
{
    enum { COUNT = 300 };
    uint64_t seed = 5;
    static kith_vec3 corners[3 * COUNT];
    for (int i = 0; i < 3 * COUNT; i++)
        corners[i] = v_narrow(v_add_scaled(i % 3 ? v_from(corners[i - 1]) : DVEC_ZERO,
                                           random_vector(&seed), i % 3 ? 1 : 9));
    for (int count = 1; count <= COUNT; count += count < 9 ? 1 : 97) {
        kith_triangle_mesh mesh = {0};
        assert_true(kith_build_triangle_mesh(NULL, &mesh, corners, count));
        for (int i = 0; i < 40; i++) {
            kith_box box = box_narrow(box_around(v_scale(random_vector(&seed), 9), v_all(i % 12)));
            int64_t found = 0, expected = 0;
            kith_wide_bvh_query(&mesh.wide, box, add_to_sum, &found);
            for (int j = 0; j < count; j++) {
                kith_box own = kith_empty_box();
                for (int k = 3 * j; k < 3 * j + 3; k++)
                    own = kith_box_union(own, (kith_box){corners[k], corners[k]});
                if (kith_boxes_touch(own, box)) add_to_sum(&expected, j);
            }
            assert_int_equal(found, expected);
        }
        kith_free_triangle_mesh(NULL, &mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_direction_parts_two_shapes_better_than_the_one_that_is_found),
        cmocka_unit_test(a_cast_stops_where_the_shapes_first_touch),
        cmocka_unit_test(a_manifold_is_as_deep_as_the_overlap_and_lies_on_both_shapes),
        cmocka_unit_test(a_hull_weighs_as_its_solid_does_and_a_flat_one_gets_a_thickness),
        cmocka_unit_test(a_mesh_leaves_out_triangles_with_no_area_and_knows_its_neighbours),
        cmocka_unit_test(
            a_round_shape_just_clear_of_a_triangle_is_measured_exactly_and_without_gjk),
        cmocka_unit_test(a_mesh_finds_each_triangle_whose_box_is_touched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
