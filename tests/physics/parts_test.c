// Bodies that are made of several nodes, and those under scaled parents.
#include "physics/physics_rig.h"

#include <kith/animation.h>

#define GROUND                                                                                     \
    "{'mesh': 0, 'scale': [40, 1, 40], 'translation': [0, -0.5, 0], 'extras': {'collider': "       \
    "'box'}}, "

static kith_entity adopter_of(kith_sim *sim, const char *name)
{
    return describe(sim, kith_find_node(sim, name)).entity;
}

TEST(collider_nodes_under_a_body_are_its_parts_and_it_balances_about_them)
{
    kith_sim *sim = open_cubes(
        "0, 1", GROUND "{'name': 'Bench', 'translation': [0, 2, 0], 'children': [2, 3], 'extras': "
                       "{'entity': 'solid'}},"
                       "{'mesh': 0, 'translation': [3, -1, 0], 'extras': {'collider': 'box'}},"
                       "{'mesh': 0, 'translation': [5, -1, 0], 'extras': {'collider': 'mesh'}}");
    kith_entity bench = adopter_of(sim, "Bench");
    run_steps(sim, 120);
    assert_place(sim, bench, 0, 1.5, 0, 0.005);
    assert_true(kith_Body_is_asleep(body_of(sim, bench)) &&
                kith_Body_touchingScenery(body_of(sim, bench)));
    kith_Body_apply_impulse_at(body_of(sim, bench), (kith_vec3){0, 5, 0}, (kith_vec3){4, 0.5F, 0});
    run_steps(sim, 5);
    assert_near(kith_vec3_length(kith_Body_angularVelocity(body_of(sim, bench))), 0, 0.05);
    close_rig(sim);
}

TEST(a_static_child_adds_to_its_parents_shape_and_never_pushes_it)
{
    kith_sim *sim = open_physics();
    spawn(sim, "Crate", FLOOR);
    kith_entity figure = spawn(sim, "Crate", "{position: [0, 3, 0], upright: true}");
    kith_entity stilt = kith_spawn_child(
        sim, figure, "Crate", parse(sim, "{mass: 0, size: [0.2, 2, 0.2], position: [0.4, -1, 0]}"));
    run_steps(sim, 120);
    assert_place(sim, figure, 0, 2, 0, 0.005);
    kith_despawn(sim, stilt);
    run_steps(sim, 90);
    assert_place(sim, figure, 0, 0.5, 0, 0.005);
    close_rig(sim);
}

TEST(a_body_with_no_size_fits_all_the_meshes_under_its_node)
{
    kith_sim *sim = open_cubes(
        "0, 1", GROUND "{'name': 'Table', 'translation': [0, 4, 0], 'children': [2, 3], 'extras': "
                       "{'entity': 'solid'}},"
                       "{'mesh': 0, 'scale': [3, 1, 3]}, {'mesh': 0, 'translation': [0, -2, 0]}");
    run_steps(sim, 90);
    assert_place(sim, adopter_of(sim, "Table"), 0, 2.5, 0, 0.005);
    close_rig(sim);
}

TEST(a_parents_mirror_or_uneven_scale_does_not_turn_a_body)
{
    kith_sim *sim = open_cubes("0, 1, 2, 3", GROUND
                               "{'scale': [-1, 1, 1], 'children': [4]}, {'scale': [2, 1, 1], "
                               "'children': [5]}, {'scale': [-1, -1, -1], 'children': [6]},"
                               "{'name': '0', 'mesh': 0, 'translation': [4, 0.5, 0], 'rotation': "
                               "[0, 0.258819, 0, 0.965926], 'extras': {'entity': 'solid'}},"
                               "{'name': '1', 'mesh': 0, 'translation': [4, 0.5, 0], 'rotation': "
                               "[0, 0.258819, 0, 0.965926], 'extras': {'entity': 'solid'}},"
                               "{'name': '2', 'mesh': 0, 'translation': [0, -0.5, 0], 'rotation': "
                               "[0, 0.258819, 0, 0.965926], 'extras': {'entity': 'solid'}}");
    run_steps(sim, 90);
    for (char name[] = "0"; name[0] < '3'; name[0]++) {
        kith_BodyView body = body_of(sim, adopter_of(sim, name));
        assert_near(kith_Body_rotation(body).y, 0.258819, 1e-3);
        assert_near(fabsf(kith_Body_position(body).y), 0.5, 0.005);
        assert_true(kith_Body_is_asleep(body));
    }
    close_rig(sim);
}

TEST(scenery_that_its_entity_moves_carries_its_load)
{
    kith_sim *sim = open_cubes("0", "{'name': 'Raft', 'mesh': 0, 'scale': [9, 1, 9], 'extras': "
                                    "{'collider': 'box', 'entity': 'thing'}}");
    kith_entity crate = spawn(sim, "Crate", "{position: [0, 1, 0]}");
    run_steps(sim, 60);
    for (int i = 1; i <= 120; i++) {
        char place[32];
        snprintf(place, sizeof place, "[%f, 0, 0]", i / 60.0);
        set(sim, adopter_of(sim, "Raft"), "position", place);
        run_steps(sim, 1);
    }
    // It slips by v^2 / (2 mu g) as the raft starts.
    assert_place(sim, crate, 2 - 1 / (2 * 0.6 * 9.81), 1, 0, 0.02);
    close_rig(sim);
}

TEST(an_empty_is_a_unit_shape_and_a_hull_fills_the_hollow_of_its_mesh)
{
    static const kith_vec3 vee[] = {{-2, 2, -2}, {0, 0, 0}, {-2, 2, 2},
                                    {2, 2, -2},  {0, 0, 0}, {2, 2, 2}};
    kith_sim *sim = open_triangles(
        vee, 6, "0, 1",
        "{'mesh': 0, 'extras': {'collider': 'hull', 'colliderOnly': true}}, {'translation': [9, 0, "
        "0], 'scale': [1, 3, 1], 'extras': {'collider': 'box'}}");
    kith_entity on_hull = spawn(sim, "Crate", "{position: [0, 4, 0]}");
    kith_entity on_empty = spawn(sim, "Crate", "{position: [9, 4, 0]}");
    run_steps(sim, 60);
    assert_place(sim, on_hull, 0, 2.5, 0, 0.005);
    assert_place(sim, on_empty, 9, 3.5, 0, 0.005);
    close_rig(sim);
}

TEST(a_spawned_models_colliders_are_scenery_or_parts_and_scaled_scales_them)
{
    kith_sim *sim =
        open_cubes("0", "{'name': 'Stool', 'children': [1, 2]}, {'name': 'Seat', 'mesh': 0, "
                        "'scale': [1, 3, 1]}, {'mesh': 0, 'translation': [0, -2, 0], 'scale': [3, "
                        "1, 3], 'extras': {'collider': 'box'}}");
    kith_value classes =
        parse(sim, "[{type: Fixed, behaviors: [Scaled], model: 'mesh.gltf#Stool'}, {type: Loose, "
                   "behaviors: [Body], model: 'mesh.gltf#Stool'},"
                   " {type: Seat, behaviors: [Body], model: 'mesh.gltf#Seat'}, {type: Grown, "
                   "behaviors: [Body, Scaled]}]");
    assert_int_equal(kith_register_definitions(kith_sim_registry(sim), &classes, NULL), KITH_OK);
    kith_entity fixed = spawn(sim, "Fixed", "{position: [50, 3, 0], scale: [8, 2, 8]}");
    kith_entity loose = spawn(sim, "Loose", "{position: [50, 3, 0]}");
    kith_entity seat = spawn(sim, "Seat", "{position: [55, 2, 0]}");
    kith_entity grown =
        spawn(sim, "Grown", "{position: [45, 2, 0], size: [1, 1, 1], scale: [2, 2, 2]}");
    run_steps(sim, 90);
    assert_place(sim, loose, 50, 2.5, 0, 0.005);
    assert_place(sim, seat, 55, 1.5, 0, 0.005);
    assert_place(sim, grown, 45, 1, 0, 0.005);
    kith_despawn(sim, fixed);
    assert_false(kith_cast_ray(sim, (kith_ray){{59, 9, 0}, {0, -1, 0}, 99}, NULL, NULL));
    run_steps(sim, 60);
    assert_true(kith_world_position(sim, loose).y < -2);
    close_rig(sim);
}

TEST(a_part_that_is_given_a_mass_turns_about_its_own_centre)
{
    kith_sim *sim = open_physics();
    kith_entity whole = spawn(sim, "Crate", "{size: [1, 1, 1], gravityScale: 0}");
    kith_entity part = kith_spawn_child(
        sim, whole, "Crate", parse(sim, "{mass: 0, gravityScale: 0, position: [5, 0, 0]}"));
    run_steps(sim, 2);
    set(sim, part, "mass", "1");
    set(sim, part, "angularVelocity", "[0, 3, 0]");
    run_steps(sim, 30);
    assert_place(sim, part, 5, 0, 0, 1e-4);
    close_rig(sim);
}

TEST(a_parents_scale_stretches_a_turned_childs_size_as_it_is_drawn)
{
    kith_sim *sim = open_physics();
    kith_entity parent = spawn(sim, "Thing", "{}");
    assert_done(sim, kith_attach(sim, parent, &kith_Scaled_behavior));
    set(sim, parent, "scale", "[4, 1, 1]");
    kith_spawn_child(sim, parent, "Crate",
                     parse(sim, "{mass: 0, size: [1, 1, 2], rotation: " QUARTER_TURN "}"));
    kith_collider_hit hit;
    assert_true(kith_cast_ray(sim, (kith_ray){{9, 0, 0}, {-1, 0, 0}, 9}, NULL, &hit));
    assert_near(hit.point.x, 4, 1e-4);
    assert_true(kith_cast_ray(sim, (kith_ray){{0, 0, 9}, {0, 0, -1}, 9}, NULL, &hit));
    assert_near(hit.point.z, 0.5, 1e-4);
    close_rig(sim);
}

TEST(layers_of_the_wrong_type_in_a_model_draw_one_warning)
{
    kith_sim *sim = open_cubes("0", "{'extras': {'note': 1}}");
    write_scene("post.gltf", "0",
                "{'name': 'Post', 'extras': {'collider': 'box', 'collisionLayer': 'walls'}}");
    kith_value classes = parse(sim, "[{type: Post, behaviors: [], model: post.gltf}]");
    assert_int_equal(kith_register_definitions(kith_sim_registry(sim), &classes, NULL), KITH_OK);
    for (int i = 0; i < 2; i++) spawn(sim, "Post", "{}");
    assert_true(kith_cast_ray(sim, (kith_ray){{0, 9, 0}, {0, -1, 0}, 9}, NULL, NULL));
    assert_int_equal(rig_of(sim)->problems.warnings, 1);
    assert_contains(rig_of(sim)->problems.text, "post.gltf");
    assert_contains(rig_of(sim)->problems.text, "node \"Post\": collisionLayer");
    close_rig(sim);
}

TEST(a_closed_mesh_trigger_holds_what_is_inside_it)
{
    kith_sim *sim = open_physics();
    spawn(sim, "Zone", "{mass: 0, trigger: true, shape: mesh, size: [6, 6, 6]}");
    spawn(sim, "Crate",
          "{shape: sphere, gravityScale: 0, position: [-5, 0, 0], velocity: [5, 0, 0]}");
    trace_events(sim);
    run_steps(sim, 100);
    assert_trace(sim, "trigger_entered:arena-1:arena-2 trigger_entered:arena-2:arena-1 ");
    run_steps(sim, 10);
    assert_trace(sim, "trigger_exited:arena-1:arena-2 trigger_exited:arena-2:arena-1 ");
    close_rig(sim);
}

static kith_sim *open_workshop(void)
{
    kith_sim *sim = open_physics();
    kith_value classes = parse(
        sim,
        "[{type: Board, behaviors: [], mesh: {source: box, params: {size: 3}}},"
        " {type: Held, extends: Board, behaviors: [Socket]},"
        " {type: Table, behaviors: [Body], children: [{entity: Board}, {entity: Board, config: "
        "{position: [0, -1, 0]}}]}]");
    assert_int_equal(kith_register_definitions(kith_sim_registry(sim), &classes, NULL), KITH_OK);
    spawn(sim, "Crate", FLOOR);
    return sim;
}

TEST(a_prefab_fits_the_meshes_of_its_children_as_they_come_move_and_go)
{
    kith_sim *sim = open_workshop();
    kith_entity table = spawn(sim, "Table", "{position: [0, 3, 0]}");
    kith_entity hull = spawn(sim, "Table", "{shape: hull, position: [9, 3, 0]}");
    run_steps(sim, 90);
    assert_place(sim, table, 0, 2.5, 0, 0.005);
    assert_place(sim, hull, 9, 2.5, 0, 0.005);
    kith_entity boards[2];
    assert_int_equal(kith_find_all(sim, &(kith_query){.name = "Board"}, boards, 2), 4);
    set(sim, boards[1], "position", "[0, -0.5, 0]");
    run_steps(sim, 90);
    assert_place(sim, table, 0, 2, 0, 0.005);
    kith_despawn(sim, boards[1]);
    run_steps(sim, 90);
    assert_place(sim, table, 0, 1.5, 0, 0.005);
    assert_done(sim, kith_set_parent(sim, boards[0], KITH_NONE));
    run_steps(sim, 90);
    assert_place(sim, table, 0, 0.5, 0, 0.005);
    close_rig(sim);
}

TEST(a_body_with_no_size_or_mesh_stays_a_metre_wide_beside_a_static_child_or_a_held_thing)
{
    kith_sim *sim = open_workshop();
    static const char *const children[][2] = {
        {"Crate", "{mass: 0, size: [1, 0.4, 1]}"},
        {"Crate", "{mass: 0, size: [1, 0.4, 1], trigger: true}"},
        {"Held", "{}"}};
    kith_entity bodies[3], child = KITH_NONE;
    for (int i = 0; i < 3; i++) {
        bodies[i] = spawnf(sim, "Crate", "{position: [%d, 2, 0]}", 5 * i);
        child = kith_spawn_child(sim, bodies[i], children[i][0], parse(sim, children[i][1]));
    }
    set(sim, child, "socket", "Hand");
    run_steps(sim, 90);
    for (int i = 0; i < 3; i++) assert_place(sim, bodies[i], 5 * i, 0.5, 0, 0.005);
    close_rig(sim);
}

static void kick(kith_self self)
{
    kith_Body_apply_impulse_at(body_of(kith_self_sim(self), kith_self_entity(self)),
                               (kith_vec3){0, 7, 0}, (kith_vec3){5, 0, 0});
}

// The two cubes have their centre of mass at x = 4, and an inertia of 7 / 6 about it.
TEST(an_impulse_turns_a_body_about_its_parts_right_after_a_load_and_in_a_create_hook)
{
    static const char nodes[] =
        "{'name': 'Bench', 'children': [1, 2], 'extras': {'entity': 'solid'}},"
        "{'mesh': 0, 'translation': [3, 0, 0], 'extras': {'collider': 'box'}},"
        "{'mesh': 0, 'translation': [5, 0, 0], 'extras': {'collider': 'box'}}";
    static const kith_behavior kicked = {.name = "Kicked", .hooks = {.create = kick}};
    kith_sim *sim = open_cubes("0", nodes), *loaded = open_cubes("0", nodes);
    spawn(sim, "Crate", "{position: [0, 0, 9]}");
    assert_done(loaded, kith_restore(loaded, snapshot_of(sim)));
    kith_BodyView bench = body_of(loaded, adopter_of(loaded, "Bench"));
    kith_Body_apply_impulse_at(bench, (kith_vec3){0, 7, 0}, (kith_vec3){5, 0, 0});
    assert_done(sim, kith_attach(sim, adopter_of(sim, "Bench"), &kicked));
    run_steps(loaded, 1);
    run_steps(sim, 1);
    assert_point(kith_Body_angularVelocity(body_of(sim, adopter_of(sim, "Bench"))), 0, 0, 6);
    assert_point(kith_Body_angularVelocity(body_of(loaded, adopter_of(loaded, "Bench"))), 0, 0, 6);
    close_rig(loaded);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collider_nodes_under_a_body_are_its_parts_and_it_balances_about_them),
        cmocka_unit_test(a_static_child_adds_to_its_parents_shape_and_never_pushes_it),
        cmocka_unit_test(a_body_with_no_size_fits_all_the_meshes_under_its_node),
        cmocka_unit_test(a_parents_mirror_or_uneven_scale_does_not_turn_a_body),
        cmocka_unit_test(scenery_that_its_entity_moves_carries_its_load),
        cmocka_unit_test(an_empty_is_a_unit_shape_and_a_hull_fills_the_hollow_of_its_mesh),
        cmocka_unit_test(a_spawned_models_colliders_are_scenery_or_parts_and_scaled_scales_them),
        cmocka_unit_test(a_part_that_is_given_a_mass_turns_about_its_own_centre),
        cmocka_unit_test(a_parents_scale_stretches_a_turned_childs_size_as_it_is_drawn),
        cmocka_unit_test(layers_of_the_wrong_type_in_a_model_draw_one_warning),
        cmocka_unit_test(a_closed_mesh_trigger_holds_what_is_inside_it),
        cmocka_unit_test(a_prefab_fits_the_meshes_of_its_children_as_they_come_move_and_go),
        cmocka_unit_test(
            a_body_with_no_size_or_mesh_stays_a_metre_wide_beside_a_static_child_or_a_held_thing),
        cmocka_unit_test(
            an_impulse_turns_a_body_about_its_parts_right_after_a_load_and_in_a_create_hook),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
