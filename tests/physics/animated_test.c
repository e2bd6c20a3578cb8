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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_adopted_nodes_colliders_move_with_its_clip),
        cmocka_unit_test(a_models_colliders_move_with_its_clip),
        cmocka_unit_test(a_static_body_in_a_socket_moves_with_its_bone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
