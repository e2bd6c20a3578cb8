#include "support/test.h"

#include <kith/maths.h>

#include <float.h>
#include <math.h>

static float any_finite(uint64_t *seed)
{
    for (;;) {
        uint32_t bits = (uint32_t)test_random(seed);
        float value;
        memcpy(&value, &bits, sizeof value);
        if (isfinite(value)) return value;
    }
}

static float within(uint64_t *seed, float limit)
{
    return limit * ((float)test_random_below(seed, 1 << 24) / (1 << 23) - 1);
}

static void assert_last_place(float actual, double expected)
{
    float size = fabsf((float)expected);
    assert_near(actual, expected, nextafterf(size, INFINITY) - size);
}

static void assert_vector(kith_vec3 actual, double x, double y, double z)
{
    assert_near(actual.x, x, 1e-5);
    assert_near(actual.y, y, 1e-5);
    assert_near(actual.z, z, 1e-5);
}

static void assert_matrix(kith_mat4 actual, kith_mat4 expected, double tolerance)
{
    for (int i = 0; i < 16; i++) assert_near(actual.m[i], expected.m[i], tolerance);
}

static kith_transform any_transform(uint64_t *seed)
{
    return (kith_transform){
        {within(seed, 9), within(seed, 9), within(seed, 9)},
        {within(seed, 2), within(seed, 2), within(seed, 2), within(seed, 2)},
        {2 + within(seed, 1), within(seed, 1) < 0 ? -0.5F : 0.5F, 2 + within(seed, 1)}};
}

static const kith_mat4 identity = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};

TEST(trigonometry_matches_the_c_library_for_any_finite_angle)
{
    uint64_t seed = 1;
    for (int i = 0; i < 90000; i++) {
        float near_a_zero = (float)(i * M_PI_2);
        float angle = i % 3 == 0 ? any_finite(&seed) : i % 3 == 1 ? within(&seed, 7) : near_a_zero;
        assert_last_place(kith_sin(angle), sin((double)angle));
        assert_last_place(kith_cos(angle), cos((double)angle));
        assert_last_place(kith_tan(angle), tan((double)angle));
    }
    assert_last_place(kith_sin(FLT_MAX), sin((double)FLT_MAX));
    assert_true(signbit(kith_sin(-0.0F)));
    assert_true(isnan(kith_sin(INFINITY)) && isnan(kith_cos(NAN)) && isnan(kith_tan(-INFINITY)));
}

TEST(inverses_and_exp_match_the_c_library)
{
    uint64_t seed = 2;
    for (int i = 0; i < 60000; i++) {
        float y = i % 2 ? any_finite(&seed) : within(&seed, 1);
        float x = i % 2 ? any_finite(&seed) : within(&seed, 1);
        double clamped = fmax(-1, fmin(1, (double)y));
        float power = within(&seed, 100) - 12;
        assert_last_place(kith_atan2(y, x), atan2((double)y, (double)x));
        assert_last_place(kith_asin(y), asin(clamped));
        assert_last_place(kith_acos(y), acos(clamped));
        assert_last_place(kith_exp(power), exp((double)power));
    }
    const float edges[] = {0, -0.0F, 1, -1, INFINITY, -INFINITY};
    for (int i = 0; i < 36; i++) {
        float expected = (float)atan2((double)edges[i / 6], (double)edges[i % 6]);
        float actual = kith_atan2(edges[i / 6], edges[i % 6]);
        assert_memory_equal(&actual, &expected, sizeof actual);
    }
    assert_true(kith_exp(0) == 1 && kith_exp(-INFINITY) == 0 && isinf(kith_exp(88.73F)));
    assert_last_place(kith_exp(88.72F), exp((double)88.72F));
    assert_true(isnan(kith_exp(NAN)) && isnan(kith_asin(NAN)) && isnan(kith_atan2(0, NAN)));
}

TEST(lengths_survive_huge_tiny_and_zero_vectors)
{
    assert_near(kith_vec3_length((kith_vec3){2, 3, 6}), 7, 0);
    assert_near(kith_vec3_length((kith_vec3){3e30F, 4e30F, 0}), 5e30, 1e24);
    assert_near(kith_vec3_distance((kith_vec3){1, 1, 1}, (kith_vec3){3, 4, 7}), 7, 0);
    assert_vector(kith_vec3_normalize((kith_vec3){3e-30F, 0, 4e-30F}), 0.6, 0, 0.8);
    assert_vector(kith_vec3_normalize((kith_vec3){0, 0, 0}), 0, 0, 0);
}

TEST(rotations_are_right_handed_and_compose_right_to_left)
{
    kith_quat yaw = kith_quat_from_axis_angle((kith_vec3){0, 5, 0}, KITH_PI / 2);
    kith_quat roll = kith_quat_from_axis_angle((kith_vec3){0, 0, 1}, KITH_PI / 2);
    kith_vec3 x = {1, 0, 0};
    assert_vector(kith_quat_rotate(yaw, x), 0, 0, -1);
    assert_vector(kith_quat_rotate(kith_quat_conjugate(yaw), x), 0, 0, 1);
    assert_vector(kith_quat_rotate(kith_quat_multiply(yaw, roll), x), 0, 1, 0);
    assert_vector(kith_quat_rotate(kith_quat_multiply(roll, yaw), x), 0, 0, -1);
    assert_near(kith_quat_from_axis_angle((kith_vec3){0, 0, 0}, 1).w, 1, 0);
    assert_near(kith_quat_normalize((kith_quat){0, 0, 0, 0}).w, 1, 0);
}

TEST(slerp_turns_the_short_way_at_an_even_rate)
{
    kith_vec3 z = {0, 0, 1};
    kith_vec3 x = {1, 0, 0};
    kith_quat from = kith_quat_from_axis_angle(z, 0.5F);
    kith_quat to = kith_quat_from_axis_angle(z, 2.5F - 2 * KITH_PI);
    for (int i = 0; i <= 8; i++) {
        kith_quat between = kith_quat_slerp(from, to, (float)i / 8);
        assert_vector(kith_quat_rotate(between, x), cos(0.5 + i / 4.0), sin(0.5 + i / 4.0), 0);
    }
    assert_vector(kith_quat_rotate(kith_quat_slerp(from, from, 0.3F), x), cos(0.5), sin(0.5), 0);
}

TEST(a_matrix_scales_then_rotates_then_moves_whatever_the_quaternions_length)
{
    const float lengths[] = {1, 3, 1e-30F, 3e38F};
    for (int i = 0; i < 4; i++) {
        kith_mat4 matrix = kith_mat4_from_transform(
            (kith_transform){{10, 20, 30}, {0, 0, lengths[i], lengths[i]}, {2, 3, -4}});
        assert_vector(kith_mat4_point(&matrix, (kith_vec3){1, 1, 1}), 7, 22, 26);
        assert_vector(kith_mat4_direction(&matrix, (kith_vec3){1, 1, 1}), -3, 2, -4);
        assert_near(kith_mat4_determinant(&matrix), -24, 1e-4);
    }
    assert_matrix(kith_mat4_from_transform((kith_transform){.scale = {1, 1, 1}}), identity, 0);
}

TEST(products_and_inverses_agree_with_applying_each_matrix)
{
    uint64_t seed = 3;
    for (int i = 0; i < 1000; i++) {
        kith_mat4 a = kith_mat4_from_transform(any_transform(&seed));
        kith_mat4 b = kith_mat4_from_transform(any_transform(&seed));
        kith_mat4 product = kith_mat4_multiply(&a, &b);
        kith_vec3 point = any_transform(&seed).position;
        kith_vec3 in_turn = kith_mat4_point(&a, kith_mat4_point(&b, point));
        assert_near(kith_vec3_distance(kith_mat4_point(&product, point), in_turn), 0, 1e-4);
        kith_mat4 inverse;
        assert_true(kith_mat4_invert(&product, &inverse));
        assert_matrix(kith_mat4_multiply(&inverse, &product), identity, 1e-4);
    }
    kith_mat4 flat = kith_mat4_from_transform((kith_transform){.scale = {1, 0, 1}});
    kith_mat4 untouched = identity;
    assert_false(kith_mat4_invert(&flat, &untouched));
    assert_matrix(untouched, identity, 0);
}

TEST(taking_a_matrix_apart_keeps_mirrors_and_zero_scales)
{
    uint64_t seed = 4;
    for (int i = 0; i < 4000; i++) {
        kith_transform transform = any_transform(&seed);
        if (i & 1) transform.scale.x = 0;
        if (i & 2) transform.scale.y = 0;
        if (i & 4) transform.scale.z = 0;
        kith_mat4 matrix = kith_mat4_from_transform(transform);
        kith_transform parts = kith_mat4_to_transform(&matrix);
        assert_matrix(kith_mat4_from_transform(parts), matrix, 1e-5);
        assert_int_equal(parts.scale.x < 0, i % 8 == 0 && transform.scale.y < 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trigonometry_matches_the_c_library_for_any_finite_angle),
        cmocka_unit_test(inverses_and_exp_match_the_c_library),
        cmocka_unit_test(lengths_survive_huge_tiny_and_zero_vectors),
        cmocka_unit_test(rotations_are_right_handed_and_compose_right_to_left),
        cmocka_unit_test(slerp_turns_the_short_way_at_an_even_rate),
        cmocka_unit_test(a_matrix_scales_then_rotates_then_moves_whatever_the_quaternions_length),
        cmocka_unit_test(products_and_inverses_agree_with_applying_each_matrix),
        cmocka_unit_test(taking_a_matrix_apart_keeps_mirrors_and_zero_scales),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
