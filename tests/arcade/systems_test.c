// The 2D systems, ID domains, draw order and collisions.
#include "arcade/arcade_rig.h"

TEST(kinematic_data_moves_nothing_until_the_system_is_added_which_accelerates_caps_and_moves)
{
    kith_sim *sim = open_arcade();
    kith_entity capped =
        build(sim, "{kinematic: {velocity: {vx: 300}, acceleration: {ay: 24000}, max_speed: 60}}");
    kith_entity loose = build(sim, "{kinematic: {velocity: {vx: 300}, acceleration: {ay: 24000}}}");
    run_steps(sim, 1);
    assert_centre(sim, capped, 0, 0);
    assert_done(sim, kith_add_arcade_system(sim, KITH_ARCADE_MOVEMENT));
    run_steps(sim, 1);
    assert_centre(sim, capped, 0.6, 0.8);
    assert_centre(sim, loose, 5, 400.0 / 60);
    close_rig(sim);
}

TEST(animation_keeps_the_remainder_and_loops_or_holds_and_life_runs_out)
{
    kith_sim *sim = open_arcade();
    assert_done(sim, kith_add_arcade_system(sim, KITH_ARCADE_ANIMATION));
    assert_done(sim, kith_add_arcade_system(sim, KITH_ARCADE_LIFE));
    kith_entity looping = build(sim, "{anim: {frames: [1, 2, 3, 4], fps: 25, loop: true}}");
    kith_entity holding = build(sim, "{anim: {frames: [1, 2, 3], fps: 25}}");
    build(sim, "{anim: {fps: 25}, life: {ttl: 1}}");
    build(sim, "{life: {alive: false}}");
    run_steps(sim, 59);
    assert_int_equal(kith_entity_count(sim), 3);
    run_steps(sim, 1);
    assert_int_equal(kith_entity_count(sim), 2);
    assert_int_equal(kith_Arcade_anim(view_of(sim, looping)).frame, 25 % 4);
    assert_int_equal(kith_Arcade_anim(view_of(sim, holding)).frame, 2);
    close_rig(sim);
}

TEST(the_viewport_clamps_wraps_and_culls)
{
    static const char beyond[] = "{transform: {center: [812, -3], size: [20, 10]}}";
    kith_sim *sim = open_arcade();
    kith_entity clamped = build_over(sim, beyond, "{behaviors: [Clamp]}");
    kith_entity wrapped = build_over(sim, beyond, "{behaviors: [Wrap]}");
    kith_entity culled = build_over(sim, beyond, "{behaviors: [Cull]}");
    kith_entity peeping =
        build_over(sim, beyond, "{behaviors: [Cull], transform: {center: [809, 0]}}");
    run_steps(sim, 1);
    assert_centre(sim, clamped, 790, 5);
    assert_centre(sim, wrapped, -8, -3);
    assert_true(!kith_alive(sim, culled) && kith_alive(sim, peeping));
    close_rig(sim);
}

TEST(a_domain_gives_its_lowest_free_number_across_pages_and_classes)
{
    enum { COUNT = 300, LOW = 1000 };
    kith_sim *sim = open_arcade();
    assert_done(sim, kith_add_domain(sim, "wide", LOW, INT32_MAX));
    kith_entity made[COUNT];
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(kith_domain_allocate(sim, "wide"), LOW + i);
        made[i] = build(sim, i % 7 ? "{}" : "{behaviors: [Wrap]}");
        assert_done(sim, kith_set(sim, made[i], "id", kith_value_integer(LOW + i)));
    }
    kith_set_enabled(sim, made[3], false);
    kith_despawn(sim, made[299]);
    assert_int_equal(kith_domain_allocate(sim, "wide"), LOW + 299);
    assert_done(sim, kith_set(sim, made[200], "id", kith_value_integer(-1)));
    assert_int_equal(kith_domain_allocate(sim, "wide"), LOW + 200);
    close_rig(sim);
}

TEST(a_domain_lists_allocates_and_compacts)
{
    kith_sim *sim = open_arcade();
    assert_done(sim, kith_add_domain(sim, "shots", 10, 13));
    build(sim, "{id: 13}");
    build(sim, "{id: 10}");
    kith_entity outsider = build(sim, "{id: 14}");
    assert_int_equal(kith_domain_allocate(sim, "shots"), 11);
    build(sim, "{id: 11, life: {alive: false}}");
    kith_entity untracked = build(sim, "{id: 12}");
    assert_int_equal(kith_domain_allocate(sim, "shots"), -1);

    int32_t tracked[] = {13, 11, 13, 99, 10};
    assert_int_equal(kith_domain_compact(sim, "shots", tracked, 5), 2);
    assert_true(tracked[0] == 13 && tracked[1] == 10);
    assert_true(!kith_alive(sim, untracked) && kith_alive(sim, outsider));
    assert_int_equal(kith_domain_entities(sim, "shots", NULL, 0), 2);
    close_rig(sim);
}

TEST(drawing_goes_by_layer_then_z_then_insertion)
{
    kith_sim *sim = open_arcade();
    kith_entity ui = build(sim, "{render_layer: ui, z_index: -9}");
    kith_entity high = build(sim, "{z_index: 1}");
    kith_entity first = build(sim, "{}");
    build(sim, "{render_visible: false}");
    kith_entity second = build(sim, "{}");
    kith_entity order[5];
    assert_int_equal(kith_arcade_draw_order(sim, order, 5), 4);
    assert_memory_equal(order, ((kith_entity[]){first, second, high, ui}), 4 * sizeof *order);
    close_rig(sim);
}

// Each reaches exactly 10 to the left and right of its centre, and there alone.
static const char *const colliders[] = {
    "{kind: rect, size: {width: 20, height: 0.001}}", "{kind: circle, radius: 10}",
    "{kind: line, a: [-10, 0], b: [10, 0]}",
    "{kind: poly, points: [[-10, 0], [0, 5], [10, 0], [0, -5]]}"};

static kith_entity place(kith_sim *sim, int kind, double x, double y, int degrees)
{
    char text[256];
    snprintf(text, sizeof text, "{collider: %s, transform: {center: [%g, %g], rotation_deg: %d}}",
             colliders[kind], x, y, degrees);
    return build(sim, text);
}

TEST(every_pair_of_kinds_touches_where_arithmetic_says)
{
    kith_sim *sim = open_arcade();
    for (int i = 0; i < 16; i++) {
        kith_entity fixed = place(sim, i / 4, 0, 0, 0);
        assert_true(kith_arcade_touching(sim, fixed, place(sim, i % 4, 19.9, 0, 0)));
        assert_false(kith_arcade_touching(sim, fixed, place(sim, i % 4, 20.1, 0, 0)));
        assert_true(kith_arcade_touching(sim, fixed, place(sim, i % 4, 0, 9, 90)));
        assert_true(kith_arcade_touching(sim, fixed, place(sim, i % 4, 0, 0, 0)));
    }
    // In the notch of a concave polygon, and at the corner of a circle's box.
    kith_entity cup =
        build(sim, "{collider: {kind: poly, points: [[-40, -40], [0, 30], [40, -40], [0, 40]]}}");
    assert_false(kith_arcade_touching(sim, cup, place(sim, 1, 0, -20, 0)));
    assert_false(kith_arcade_touching(sim, place(sim, 1, 0, 0, 0), place(sim, 1, 15, 15, 0)));
    close_rig(sim);
}

TEST(the_broad_phase_finds_what_brute_force_does)
{
    enum { COUNT = 300, MOST = 4000 };
    static kith_pair pairs[MOST];
    kith_sim *sim = open_arcade();
    uint64_t seed = 3;
    kith_entity all[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int x = test_random_below(&seed, 400) - 200;
        int y = test_random_below(&seed, 400) - 200;
        all[i] = i % 100 == 50 ? build(sim, "{collider: {size: {width: 9000, height: 30}}}")
                               : place(sim, i % 4, x, y, test_random_below(&seed, 360));
    }
    int count = kith_arcade_collisions(sim, pairs, MOST);
    int expected = 0;
    for (int i = 0; i < COUNT; i++)
        for (int j = i + 1; j < COUNT; j++)
            if (kith_arcade_touching(sim, all[i], all[j]))
                assert_memory_equal(&pairs[expected++], &((kith_pair){all[i], all[j]}),
                                    sizeof *pairs);
    assert_int_equal(count, expected);
    assert_true(count > 100);
    close_rig(sim);
}

static void note_collision(void *sim, const kith_event *event)
{
    trace(sim, "%s", kith_entity_id(sim, event->target).text);
}

TEST(the_collision_system_tells_those_that_care)
{
    kith_sim *sim = open_arcade();
    assert_done(sim, kith_add_arcade_system(sim, KITH_ARCADE_COLLISION));
    kith_subscribe(sim, &kith_collided_type, note_collision, sim);
    build(sim, "{transform: {size: [9, 9]}, collider: {with: [rock]}}");
    build(sim, "{transform: {size: [9, 9]}, collider: {}}");
    build(sim, "{transform: {size: [9, 9]}, collider: {}, tags: [rock], enabled: false}");
    run_steps(sim, 1);
    assert_trace(sim, "arena-2 ");
    close_rig(sim);
}

// Comparing each number with each entity would take many seconds here.
TEST(a_long_list_is_compacted_without_comparing_every_pair)
{
    enum { ENTITIES = 10000, LISTED = 100 * ENTITIES };
    kith_sim *sim = open_arcade();
    assert_done(sim, kith_add_domain(sim, "shots", 0, LISTED));
    for (int i = 0; i < ENTITIES; i++)
        assert_true(kith_Entity2D_spawn(sim, (kith_Entity2DInit){KITH_WITH(id, ENTITIES - i)}));
    static int32_t tracked[LISTED];
    for (int i = 0; i < LISTED; i++) tracked[i] = 2 * i;
    assert_int_equal(kith_domain_compact(sim, "shots", tracked, LISTED), ENTITIES / 2);
    for (int i = 0; i < ENTITIES / 2; i++) assert_int_equal(tracked[i], 2 * i + 2);
    assert_int_equal(kith_entity_count(sim), ENTITIES / 2);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            kinematic_data_moves_nothing_until_the_system_is_added_which_accelerates_caps_and_moves),
        cmocka_unit_test(animation_keeps_the_remainder_and_loops_or_holds_and_life_runs_out),
        cmocka_unit_test(the_viewport_clamps_wraps_and_culls),
        cmocka_unit_test(a_domain_gives_its_lowest_free_number_across_pages_and_classes),
        cmocka_unit_test(a_domain_lists_allocates_and_compacts),
        cmocka_unit_test(drawing_goes_by_layer_then_z_then_insertion),
        cmocka_unit_test(every_pair_of_kinds_touches_where_arithmetic_says),
        cmocka_unit_test(the_broad_phase_finds_what_brute_force_does),
        cmocka_unit_test(the_collision_system_tells_those_that_care),
        cmocka_unit_test(a_long_list_is_compacted_without_comparing_every_pair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
