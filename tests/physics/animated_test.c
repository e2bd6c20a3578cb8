// Colliders that clips move: the level's, a model's, and a body in a socket.
#include "scene/scene_rig.h"
#include "support/gltf_text.h"

#include <kith/physics.h>

// Deck is a box 4 wide whose top rises from y = 0 to y = 2 in two seconds.
#define LIFT(lift, deck)                                                                           \
    "'nodes': [{'name': 'Lift', 'children': [1], 'extras': {" lift "}},"                           \
    " {'name': 'Deck', 'mesh': 0, 'extras': {" deck "}}], 'meshes': [{'primitives': ["             \
    "{'attributes': {'POSITION': <VEC3 -2 -1 -2  2 0 2  2 0 -2>}}]}], 'animations': [{'name': "    \
    "'Up', 'samplers': [{'input': <SCALAR 0 2>, 'output': <VEC3 0 0 0  0 2 0>}],"                  \
    " 'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'translation'}}]}]"

static void assert_crate_is_lifted(const char *level)
{
    char text[1024];
    snprintf(text, sizeof text,
             "name: lift\nphysics: true\ndefinitions:\n"
             "- {type: Crate, behaviors: [Body], defaultState: {size: [1, 1, 1]}}\n"
             "- {type: Lift, behaviors: [Animator], defaultState: {clip: Up, loop: false}}\n%s",
             level);
    write_temporary_text("lift.yaml", text);
    kith_sim *sim = open_scene();
    assert_done(sim, kith_add_physics(sim));
    assert_done(sim, enter_file(sim, "lift.yaml", NULL));
    kith_entity crate = spawn(sim, "Crate", "{position: [0, 0.5, 0]}");
    run_steps(sim, 60);
    assert_near(kith_world_position(sim, crate).y, 1.5, 0.05);
    kith_sim *loaded = open_scene();
    assert_done(loaded, kith_add_physics(loaded));
    assert_done(loaded, enter_file(loaded, "lift.yaml", NULL));
    assert_done(sim, kith_save_file(sim, temporary_path("lift.sav").text));
    assert_done(loaded, kith_load_file(loaded, temporary_path("lift.sav").text));
    run_steps(sim, 120);
    run_steps(loaded, 120);
    assert_near(kith_world_position(sim, crate).y, 2.5, 0.02);
    assert_int_equal(kith_hash(loaded), kith_hash(sim));
    close_rig(loaded);
    close_rig(sim);
}

TEST(an_adopted_nodes_colliders_move_with_its_clip)
{
    write_gltf("lift.gltf", LIFT("'entity': 'lift'", "'collider': 'box'"));
    assert_crate_is_lifted("scene: lift.gltf\nentities: {lift: {entity: Lift}}");
}

TEST(a_models_colliders_move_with_its_clip)
{
    write_gltf("lift.gltf", LIFT("", "'collider': 'box'"));
    assert_crate_is_lifted(
        "- {type: Own, extends: Lift, model: lift.gltf}\nplace: [{entity: Own}]");
}

TEST(a_static_body_in_a_socket_moves_with_its_bone)
{
    write_gltf("lift.gltf", LIFT("", ""));
    assert_crate_is_lifted(
        "- {type: Box, behaviors: [Body, Socket], defaultState: {mass: 0,\n"
        "   size: [4, 1, 4], socket: Deck, position: [0, -0.5, 0]}}\n"
        "- {type: Own, extends: Lift, model: lift.gltf, children: [{entity: Box}]}\n"
        "place: [{entity: Own}]");
}

// Deck starts away from the origin. Its clip lifts it by 2 and gives it a quarter turn.
#define TWIST                                                                                      \
    "'nodes': [{'name': 'Lift', 'children': [1]}, {'name': 'Deck', 'translation': [1, 0, 0]"       \
    "}], 'animations': [{'name': 'Up', 'samplers': [{'input': <SCALAR 0 2>, "                      \
    "'output': <VEC3 1 0 0  1 2 0>}, {'input': <SCALAR 0 2>, 'output': <VEC4 0 0 0 1  0 "          \
    "0.7071068 0 0.7071068>}], 'channels': [{'sampler': 0, 'target': {'node': 1, 'path': "         \
    "'translation'}}, {'sampler': 1, 'target': {'node': 1, 'path': 'rotation'}}]}]"

// The rider weighs nothing, and starts at (1, 0, 0). The clip ends after 120 steps.
static void assert_rider_ends_at(const char *rider, bool socketed, kith_vec3 end, float turn)
{
    char text[1024];
    write_gltf("twist.gltf", TWIST);
    snprintf(text, sizeof text,
             "name: twist\nphysics: {gravity: [0, 0, 0]}\ndefinitions:\n"
             "- {type: Rider, behaviors: [%s, %s], defaultState: {size: [1, 1, 1]}}\n"
             "- {type: Lift, behaviors: [Animator], %s defaultState: {clip: Up, loop: false}}\n%s",
             rider, socketed ? "Socket" : "Layers", socketed ? "model: twist.gltf," : "",
             socketed ? "" : "scene: twist.gltf");
    write_temporary_text("twist.yaml", text);
    kith_sim *sim = open_scene();
    assert_done(sim, kith_add_physics(sim));
    assert_done(sim, enter_file(sim, "twist.yaml", NULL));
    kith_entity lift = spawn(sim, "Lift", socketed ? "{speed: 0}" : "{speed: 0, nodeName: Lift}");
    kith_entity entity = socketed
                             ? kith_spawn_child(sim, lift, "Rider", parse(sim, "{socket: Deck}"))
                             : spawn(sim, "Rider", "{nodeName: Deck}");
    run_steps(sim, 60);
    assert_at(sim, entity, 1, 0, 0);
    set(sim, lift, "speed", "1");
    run_steps(sim, 150);
    assert_near(kith_vec3_distance(kith_world_position(sim, entity), end), 0, 1e-3);
    assert_near(kith_world_matrix(sim, entity).m[0], cosf(turn), 1e-3);
    close_rig(sim);
}

TEST(a_dynamic_body_stays_where_it_is_under_a_socket_or_a_clip)
{
    assert_rider_ends_at("Body", true, (kith_vec3){1, 0, 0}, 0);
    assert_rider_ends_at("Body", false, (kith_vec3){1, 0, 0}, 0);
}

TEST(a_character_goes_where_a_socket_or_a_clip_takes_it_and_no_further)
{
    assert_rider_ends_at("Character", true, (kith_vec3){1, 2, 0}, KITH_PI / 2);
    assert_rider_ends_at("Character", false, (kith_vec3){1, 2, 0}, KITH_PI / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_adopted_nodes_colliders_move_with_its_clip),
        cmocka_unit_test(a_models_colliders_move_with_its_clip),
        cmocka_unit_test(a_static_body_in_a_socket_moves_with_its_bone),
        cmocka_unit_test(a_dynamic_body_stays_where_it_is_under_a_socket_or_a_clip),
        cmocka_unit_test(a_character_goes_where_a_socket_or_a_clip_takes_it_and_no_further),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
