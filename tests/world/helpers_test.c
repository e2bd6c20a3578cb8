// The maths and values that games are written with.
#include "world.h"

#include <math.h>

TEST(numbers_clamp_blend_and_arrive_exactly)
{
    assert_true(kith_clamp(5, 0, 2) == 2 && kith_clamp(-5, 0, 2) == 0 && kith_clamp(1, 0, 2) == 1);
    assert_true(kith_clamp(NAN, 3, 4) == 3);
    assert_true(kith_lerp(2, 10, 0.25F) == 4 && kith_lerp(2, 10, 2) == 18);
    assert_true(kith_lerp(1e8F, 0.1F, 1) == 0.1F && kith_lerp(0.1F, 1e8F, 0) == 0.1F);
    assert_true(kith_move_towards(1, 9, 3) == 4 && kith_move_towards(1, -9, 3) == -2);
    assert_true(kith_move_towards(1, 0.3F, 3) == 0.3F);
    assert_true(kith_smoothstep(2, 6, 3) == 0.15625F && kith_smoothstep(2, 6, 7) == 1);
}

#define assert_vec2(vector, expected_x, expected_y)                                                \
    (assert_near((vector).x, expected_x, 1e-6), assert_near((vector).y, expected_y, 1e-6))

TEST(vectors_follow_the_three_four_five_triangle)
{
    kith_vec2 v = {3, 4};
    kith_vec2 zero = {0, 0};
    assert_true(kith_vec2_length(v) == 5 && kith_vec2_distance(v, (kith_vec2){6, 8}) == 5);
    assert_true(kith_vec2_dot(v, v) == 25 && kith_vec2_cross((kith_vec2){1, 0}, v) == 4);
    assert_vec2(kith_vec2_subtract(kith_vec2_add(v, v), kith_vec2_scale(v, 3)), -3, -4);
    assert_vec2(kith_vec2_normalize(v), 0.6, 0.8);
    assert_vec2(kith_vec2_clamp_length(v, 0, 2.5F), 1.5, 2);
    assert_vec2(kith_vec2_clamp_length(v, 10, 20), 6, 8);
    assert_vec2(kith_vec2_clamp_length(zero, 10, 20), 0, 0);
    assert_vec2(kith_vec2_move_towards(zero, v, 2.5F), 1.5, 2);
    assert_vec2(kith_vec2_move_towards(zero, v, 6), 3, 4);
    assert_vec2(kith_vec2_lerp(zero, v, 0.5F), 1.5, 2);
    assert_vec2(kith_vec2_rotate(v, KITH_PI / 2), -4, 3);
    assert_near(kith_vec2_angle(v), atan2(4, 3), 1e-6);
    kith_vec3 far = {2, 3, 6};
    assert_true(kith_vec3_move_towards((kith_vec3){0, 0, 0}, far, 3.5F).z == 3);
    assert_true(kith_vec3_clamp_length(far, 0, 3.5F).z == 3);
    assert_true(kith_vec3_lerp(far, (kith_vec3){0, 0, 0}, 0.5F).z == 3);
}

TEST(easings_have_their_textbook_values)
{
    // At 3/4 of the way in. The last is 1 - 7.5625 / 16.
    const double expected[] = {0.75,
                               1 - cos(0.375 * acos(-1)),
                               0.5625,
                               0.421875,
                               0.31640625,
                               0.2373046875,
                               pow(2, -2.5),
                               1 - sqrt(7) / 4,
                               2.70158 * 0.421875 - 1.70158 * 0.5625,
                               pow(2, -3.5),
                               0.52734375};
    for (kith_easing curve = KITH_EASE_LINEAR; curve <= KITH_EASE_BOUNCE; curve++) {
        assert_near(kith_ease_in(curve, 0.75F), expected[curve], 1e-6);
        assert_near(kith_ease_out(curve, 0.25F), 1 - expected[curve], 1e-6);
        assert_near(kith_ease_in_out(curve, 0.375F), expected[curve] / 2, 1e-6);
        assert_near(kith_ease_in_out(curve, 0.625F), 1 - expected[curve] / 2, 1e-6);
        assert_true(kith_ease_in(curve, -1) == 0 && kith_ease_out(curve, 2) == 1);
        for (int i = 0; i < 1000; i++)
            assert_near(kith_ease_in(curve, (float)i / 1000),
                        kith_ease_in(curve, (float)(i + 1) / 1000), 0.05);
    }
}

TEST(values_are_made_from_vectors_entities_and_records)
{
    kith_sim *sim = open_world();
    kith_entity friend = Person_spawn(sim, (PersonInit){0});
    Bond bond = {friend, "old"};
    kith_entity limb =
        kith_spawn(sim, "Limb",
                   KITH_MAP(KITH_KEY("position", kith_value_vec3(sim, (kith_vec3){1, 2, 3})),
                            KITH_KEY("rotation", kith_value_quat(sim, (kith_quat){0, 1, 0, 0})),
                            KITH_KEY("friend", kith_value_entity(sim, friend)),
                            KITH_KEY("bonds", KITH_LIST(kith_value_of(sim, &Bond_type, &bond)))));
    LimbView view;
    assert_true(Limb_of(sim, limb, &view));
    assert_true(Limb_position(view).z == 3 && Limb_rotation(view).y == 1);
    assert_true(Limb_friend(view) == friend && Limb_bonds(view).items[0].with == friend);
    assert_string_equal(Limb_bonds(view).items[0].note, "old");

    kith_value wrong = kith_value_vec2(sim, (kith_vec2){1, INFINITY});
    assert_int_not_equal(kith_set(sim, limb, "spot", wrong), KITH_OK);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_clamp_blend_and_arrive_exactly),
        cmocka_unit_test(vectors_follow_the_three_four_five_triangle),
        cmocka_unit_test(easings_have_their_textbook_values),
        cmocka_unit_test(values_are_made_from_vectors_entities_and_records),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
