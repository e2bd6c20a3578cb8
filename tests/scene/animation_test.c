// Whole models, the Animator, sockets and scale.
#include "scene/scene_rig.h"
#include "support/gltf_text.h"

#include "scene/animation/animation.h"
#include "scene/graph/nodes.h"

#include <kith/animation.h>
#include <kith/checkpoint.h>
#include <kith/copy.h>
#include <kith/pool.h>
#include <kith/timer.h>

// Hip is 1 up from Rig, and Hand 1 along x from Hip. Each clip lasts a second. Rise lifts Hip to 3,
// Slide takes it to z = 4, Turn turns it a quarter about y, and Reach takes Hand out to x = 5.
#define ROBOT(rig)                                                                                                                     \
    "'scenes': [{'nodes': [0, 5]}], 'nodes': [{'name': 'Rig', 'children': [1, 3]" rig "},"                                             \
    " {'name': 'Hip', 'translation': [0, 1, 0], 'children': [2]},"                                                                     \
    " {'name': 'Hand', 'translation': [1, 0, 0], 'children': [4]},"                                                                    \
    " {'name': 'Skin', 'mesh': 0, 'skin': 0},"                                                                                         \
    " {'name': 'Fist', 'mesh': 1, 'extras': {'collider': 'box', 'colliderOnly': 1}},"                                                  \
    " {'name': 'Prop', 'mesh': 1, 'translation': [7, 0, 0], 'scale': [2, 2, 2]}],"                                                     \
    "'skins': [{'joints': [2]}], 'meshes': [{'primitives': [{'attributes': {"                                                          \
    " 'POSITION': <VEC3 0 0 0 1 0 0 0 1 0>, 'JOINTS_0': <VEC4 0 0 0 0 0 0 0 0 0 0 0 0>,"                                               \
    " 'WEIGHTS_0': <VEC4 1 0 0 0 1 0 0 0 1 0 0 0>}, 'targets': [{'POSITION':"                                                          \
    " <VEC3 0 0 8 0 0 0 0 0 0>}]}]}, {'primitives': [{'attributes': {'POSITION': 0}}]}],"                                              \
    "'animations': [" CLIP("Rise", 1, translation, "VEC3 0 1 0 0 3 0") "," CLIP("Slide", 1, translation, "VEC3 0 1 0 0 1 4") "," CLIP( \
        "Reach", 2, translation,                                                                                                       \
        "VEC3 1 0 0 5 0 0") "," CLIP("Turn", 1, rotation,                                                                              \
                                     "VEC4 0 0 0 1 0 .70710678 0 "                                                                     \
                                     ".70710678") "," CLIP("Swell", 3, weights,                                                        \
                                                           "SCALAR "                                                                   \
                                                           "0 1") "," CLIP("Drive", 0,                                                 \
                                                                           translation,                                                \
                                                                           "VEC3 0 0 0 6 0 0") "]"
#define CLIP(name, node, path, keys)                                                               \
    "{'name': '" name "', 'samplers': [{'input': <SCALAR 0 1>, 'output': <" keys ">}],"            \
    " 'channels': [{'sampler': 0, 'target': {'node': " #node ", 'path': '" #path "'}}]}"

static int write_files(void **state)
{
    (void)state;
    write_gltf("robot.gltf", ROBOT(""));
    write_gltf("stage.gltf", ROBOT(", 'extras': {'entity': 'rig'}"));
    write_temporary_text(
        "things.yaml",
        "- {type: Robot, behaviors: [Animator], model: robot.gltf}\n"
        "- {type: Prop, behaviors: [], model: robot.gltf#Prop}\n"
        "- {type: Actor, behaviors: [Animator]}\n"
        "- {type: Held, behaviors: [Socket]}\n"
        "- {type: Knight, extends: Robot, poolable: true, defaultState: {clip: Rise},"
        " children: [{entity: Sword, config: {socket: Hand}}]}\n"
        "- {type: Sword, extends: Held, poolable: true, mesh: {source: box}}\n"
        "- {type: Big, behaviors: [Scaled]}\n");
    write_temporary_text("yard.yaml", "{name: yard, definitions: things.yaml}");
    write_temporary_text("stage.yaml", "{name: stage, scene: stage.gltf, definitions: things.yaml, "
                                       "entities: {rig: {entity: Actor, config: {clip: Rise}}}}");
    return 0;
}

static kith_vec3 bone(kith_sim *sim, kith_entity entity, const char *name)
{
    kith_mat4 world;
    assert_done(sim, kith_bone_matrix(sim, entity, name, &world));
    return (kith_vec3){world.m[12], world.m[13], world.m[14]};
}

static kith_AnimatorView animator(kith_sim *sim, kith_entity entity)
{
    kith_AnimatorView view;
    assert_true(kith_Animator_of(sim, entity, &view));
    return view;
}

static kith_posed_parts parts(kith_sim *sim, kith_node node, float lag)
{
    return kith_pose_parts(kith_scene_of(sim), node - 1, &(kith_pose_view){.lag = lag});
}

static kith_vec3 first_vertex(kith_sim *sim, kith_node node, float lag)
{
    const kith_posed_part *part = parts(sim, node, lag).items;
    return kith_mat4_point(&part->matrix, kith_deform_vertex(part, 0, 0, NULL));
}

TEST(a_model_is_one_entity_and_its_file_is_shared)
{
    kith_sim *sim = open_level("yard.yaml");
    kith_node robot = kith_entity_node(sim, spawn(sim, "Robot", "{position: [0, 0, 2]}"));
    kith_node prop = kith_entity_node(sim, spawn(sim, "Prop", "{position: [1, 0, 0]}"));
    assert_int_equal(kith_entity_count(sim), 2);
    assert_int_equal(parts(sim, robot, 0).count, 2); // Fist is a collider alone
    assert_point(first_vertex(sim, robot, 0), 1, 1, 2);

    // One node of a file comes to the entity's place, and keeps its scale.
    assert_int_equal(parts(sim, prop, 0).count, 1);
    assert_point(kith_mat4_point(&parts(sim, prop, 0).items->matrix, (kith_vec3){1, 0, 0}), 3, 0,
                 0);
    assert_ptr_equal(parts(sim, prop, 0).items->node, parts(sim, robot, 0).items[1].node);
    close_rig(sim);
}

TEST(a_clip_plays_at_its_speed_and_loops)
{
    kith_sim *sim = open_level("yard.yaml");
    kith_entity robot = spawn(sim, "Robot", "{clip: Rise, speed: 1.5}");
    run_steps(sim, 20);
    assert_point(bone(sim, robot, "Hand"), 1, 2, 0);
    run_steps(sim, 30);
    assert_near(kith_Animator_time(animator(sim, robot)), 0.25, 1e-5);
    set(sim, robot, "speed", "-1");
    run_steps(sim, 30);
    assert_point(bone(sim, robot, "Hip"), 0, 2.5, 0);

    set(sim, robot, "clip", "Swell");
    assert_point(first_vertex(sim, kith_entity_node(sim, robot), 0), 1, 1, 6);
    float seconds;
    assert_done(sim, kith_clip_seconds(sim, robot, "Swell", &seconds));
    assert_near(seconds, 1, 0);
    close_rig(sim);
}

static void hear_end(void *sim, const kith_event *event)
{
    const kith_clip_ended_event *ended = kith_clip_ended_data(event);
    trace(sim, "%s%s@%d", ended->layer ? "layer:" : "", ended->clip, (int)kith_step_count(sim) + 1);
}

TEST(a_clip_that_does_not_loop_ends_once_and_holds)
{
    kith_sim *sim = open_level("yard.yaml");
    kith_subscribe(sim, &kith_clip_ended_type, hear_end, sim);
    kith_entity robot = spawn(sim, "Robot", "{layerSpeed: -2}");
    spawn(sim, "Robot", "{clip: Slide}");
    kith_Animator_play_once(animator(sim, robot), "Rise", 0);
    kith_Animator_play_layer(animator(sim, robot), "Reach", false);
    run_steps(sim, 150);
    assert_trace(sim, "layer:Reach@30 Rise@60 ");
    assert_point(bone(sim, robot, "Hand"), 1, 3, 0);
    close_rig(sim);
}

TEST(a_cross_fade_is_smooth_even_when_it_is_interrupted)
{
    kith_sim *sim = open_level("yard.yaml");
    kith_entity robot = spawn(sim, "Robot", "{clip: Rise}");
    run_steps(sim, 15);
    kith_Animator_play(animator(sim, robot), "Slide", 0.5F);
    assert_point(bone(sim, robot, "Hip"), 0, 1.5, 0);
    run_steps(sim, 15);
    kith_Animator_play(animator(sim, robot), "Slide", 0.5F);
    // Half of Rise at 0.5 s, and half of Slide at 0.25 s.
    assert_point(bone(sim, robot, "Hip"), 0, 1.5, 0.5);

    kith_Animator_play(animator(sim, robot), "", 0.5F);
    assert_point(bone(sim, robot, "Hip"), 0, 1.5, 0.5);
    run_steps(sim, 15);
    // Half of Slide at 0.5 s, and half of the rest pose.
    assert_point(bone(sim, robot, "Hip"), 0, 1, 1);
    run_steps(sim, 15);
    assert_true(holds(sim, robot, "fadingClips", "[]"));
    assert_point(bone(sim, robot, "Hip"), 0, 1, 0);
    close_rig(sim);
}

TEST(a_layer_covers_its_bones_alone)
{
    kith_sim *sim = open_level("yard.yaml");
    kith_entity robot = spawn(sim, "Robot",
                              "{clip: Rise, time: 0.5, layerClip: Reach, layerTime: "
                              "0.5, layerWeight: 0.5, layerBones: [Hip]}");
    assert_point(bone(sim, robot, "Hand"), 2, 2, 0);
    set(sim, robot, "layerClip", "Slide");
    assert_point(bone(sim, robot, "Hand"), 1, 1.5, 1);
    set(sim, robot, "layerBones", "[Hand]");
    assert_point(bone(sim, robot, "Hand"), 1, 2, 0);
    close_rig(sim);
}

TEST(a_picture_between_steps_is_posed_between_them)
{
    kith_sim *sim = open_level("yard.yaml");
    kith_entity robot = spawn(sim, "Robot", "{clip: Slide}");
    run_steps(sim, 30);
    assert_point(first_vertex(sim, kith_entity_node(sim, robot), 0.01F), 1, 1, 1.96F);
    kith_set_enabled(sim, robot, false);
    run_steps(sim, 1);
    assert_point(first_vertex(sim, kith_entity_node(sim, robot), 0.01F), 1, 1, 2);
    close_rig(sim);
}

TEST(a_socket_follows_its_bone_through_saves_and_rollbacks)
{
    kith_sim *sim = open_level("yard.yaml");
    kith_entity robot = spawn(sim, "Robot", "{clip: Rise}");
    kith_entity held =
        kith_spawn_child(sim, robot, "Held", parse(sim, "{socket: Hand, position: [1, 0, 0]}"));
    run_steps(sim, 10);
    kith_Animator_play(animator(sim, robot), "Turn", 1);
    run_steps(sim, 10);
    kith_mat4 then = kith_world_matrix(sim, held);
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    for (int i = 0; i < 2; i++) {
        kith_sim *loaded = reload(sim, "yard.yaml", i ? "stride.json" : "stride.sav");
        kith_mat4 restored =
            kith_world_matrix(loaded, entity_of(loaded, kith_entity_id(sim, held).text));
        assert_memory_equal(&restored, &then, sizeof then);
        close_rig(loaded);
    }

    kith_Animator_play_once(animator(sim, robot), "Turn", 0);
    run_steps(sim, 60);
    assert_at(sim, held, 0, 1, -2);
    assert_done(sim, kith_rollback(checkpoint));
    kith_mat4 rewound = kith_world_matrix(sim, held);
    assert_memory_equal(&rewound, &then, sizeof then);
    kith_checkpoint_destroy(checkpoint);
    close_rig(sim);
}

TEST(a_socket_takes_what_is_handed_to_it_in_place_and_survives_a_new_level)
{
    kith_sim *sim = open_level("yard.yaml");
    kith_entity robot = spawn(sim, "Robot", "{clip: Turn, time: 1, loop: false}");
    kith_entity held = spawn(sim, "Held", "{socket: Hand, position: [4, 5, 6]}");
    assert_done(sim, kith_set_parent_in_place(sim, held, robot));
    assert_at(sim, held, 4, 5, 6);
    set(sim, held, "position", "[0, 0, 0]");
    kith_entering_def entering = kith_default_entering_def();
    entering.carry = &robot;
    entering.carry_count = 1;
    assert_done(sim, enter_file(sim, "stage.yaml", &entering));
    assert_at(sim, held, 0, 1, -1);
    set(sim, held, "socket", "Hip");
    assert_at(sim, held, 0, 1, 0);
    close_rig(sim);
}

TEST(scaled_scales_children_and_can_come_and_go)
{
    kith_sim *sim = open_level("yard.yaml");
    kith_entity big = spawn(sim, "Big", "{scale: [2, 3, 4]}");
    kith_entity child = kith_spawn_child(sim, big, "Thing", parse(sim, "{position: [1, 1, 1]}"));
    assert_at(sim, child, 2, 3, 4);
    drain_uploads(sim);
    assert_int_equal(drain_uploads(sim), 0);
    set(sim, big, "scale", "[5, 5, 5]");
    assert_int_equal(drain_uploads(sim), 2);
    assert_done(sim, kith_detach(sim, big, &kith_Scaled_behavior));
    assert_at(sim, child, 1, 1, 1);
    drain_uploads(sim);
    assert_done(sim, kith_attach(sim, big, &kith_Scaled_behavior));
    assert_at(sim, child, 5, 5, 5);

    assert_int_equal(rig_of(sim)->problems.warnings, 0);
    spawn(sim, "Thing", "{scale: [2, 2, 2]}");
    assert_contains(rig_of(sim)->problems.text, "unless the class has the behavior Scaled");
    spawn(sim, "Big", "{scaling: [2, 2, 2], rotationQuaternion: [0, 0, 0, 1]}");
    assert_contains(rig_of(sim)->problems.text, "\"scaling\" does nothing; write \"scale\"");
    assert_contains(rig_of(sim)->problems.text, "does nothing; write \"rotation\"");
    spawn(sim, "Thing", "{Scale: 2, translation: [1, 0, 0]}");
    assert_contains(rig_of(sim)->problems.text, "\"Scale\" does nothing unless");
    assert_contains(rig_of(sim)->problems.text, "does nothing; write \"position\"");
    close_rig(sim);
}

// Its hash is spoilt, so a node is uploaded as soon as it is compared.
TEST(asking_for_changes_skips_the_poses_in_pages_that_have_not_been_written)
{
    kith_sim *sim = open_level("yard.yaml");
    kith_entity first = spawn(sim, "Robot", "{}"), last = first;
    for (int i = 0; i < KITH_ROWS_IN_PAGE; i++) last = spawn(sim, "Robot", "{}");
    drain_uploads(sim);
    const kith_scene *scene = kith_scene_of(sim);
    scene->animation->nodes.items[kith_node_of(scene, first)].fingerprint++;
    set(sim, last, "clip", "Rise");
    assert_int_equal(drain_uploads(sim), 1);
    close_rig(sim);
}

TEST(a_pose_that_is_changed_looked_at_and_put_back_is_uploaded_as_it_was)
{
    kith_sim *sim = open_level("yard.yaml");
    kith_entity big = spawn(sim, "Big", "{}"), thing = spawn(sim, "Thing", "{}");
    drain_uploads(sim);
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    const kith_scene *scene = kith_scene_of(sim);
    assert_done(sim, kith_attach(sim, thing, &kith_Scaled_behavior));
    const kith_entity both[] = {big, thing};
    for (int i = 0; i < 2; i++) {
        set(sim, both[i], "scale", "[2, 2, 2]");
        assert_near(kith_world_matrix(sim, both[i]).m[0], 2, 0);
    }
    assert_done(sim, kith_rollback(checkpoint));
    drain_uploads(sim);
    for (int i = 0; i < 2; i++)
        assert_near(scene->nodes.items[kith_node_of(scene, both[i])].world.m[0], 1, 0);
    kith_checkpoint_destroy(checkpoint);
    close_rig(sim);
}

TEST(an_adopted_node_plays_the_levels_clips)
{
    kith_sim *sim = open_level("stage.yaml");
    kith_entity actor = describe(sim, kith_find_node(sim, "Rig")).entity;
    kith_entity held = kith_spawn_child(sim, actor, "Held", parse(sim, "{socket: Hand}"));
    assert_false(describe(sim, kith_find_node(sim, "Fist")).visible);
    run_steps(sim, 30);
    assert_point(node_position(sim, "Fist"), 1, 2, 0);
    assert_point(bone(sim, actor, "Hand"), 1, 2, 0);
    assert_point(first_vertex(sim, kith_find_node(sim, "Skin"), 0), 1, 2, 0);
    assert_at(sim, held, 1, 2, 0);
    set(sim, actor, "clip", "Swell");
    assert_point(first_vertex(sim, kith_find_node(sim, "Skin"), 0), 1, 1, 4);

    // A clip that moves the node itself does so from wherever the game has put that.
    set(sim, actor, "clip", "Drive");
    assert_at(sim, actor, 3, 0, 0);
    set(sim, actor, "position", "[0, 9, 0]");
    set(sim, actor, "rotation", QUARTER_TURN);
    assert_at(sim, actor, 0, 9, -3);
    kith_despawn(sim, actor);
    assert_point(node_position(sim, "Hip"), 0, 10, 0);
    close_rig(sim);
}

// As a renderer or physics would have it: from a flush, with no question about this one node.
static kith_vec3 flushed_position(kith_sim *sim, kith_entity entity)
{
    kith_scene *scene = kith_scene_of(sim);
    kith_scene_flush(scene);
    const float *world = scene->nodes.items[kith_node_of(scene, entity)].world.m;
    return (kith_vec3){world[12], world[13], world[14]};
}

TEST(a_socket_follows_a_bone_that_another_entity_has_adopted)
{
    kith_sim *sim = open_level("stage.yaml");
    kith_entity actor = describe(sim, kith_find_node(sim, "Rig")).entity;
    set(sim, actor, "clip", "''");
    set(sim, actor, "position", "[10, 0, 0]");
    kith_entity held = spawn(sim, "Held", "{socket: Hand}");
    assert_point(flushed_position(sim, held), 0, 0, 0);
    assert_done(sim, kith_set_parent(sim, held, actor));
    assert_point(flushed_position(sim, held), 11, 1, 0);

    kith_entity hip = spawn(sim, "Actor", "{nodeName: Hip}");
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    set(sim, hip, "position", "[0, 5, 0]");
    assert_point(flushed_position(sim, held), 11, 5, 0);
    set(sim, hip, "rotation", QUARTER_TURN);
    assert_at(sim, held, 10, 5, -1);
    set(sim, hip, "clip", "Reach");
    run_steps(sim, 30);
    assert_point(flushed_position(sim, held), 10, 5, -3);
    assert_done(sim, kith_set_parent(sim, hip, spawn(sim, "Big", "{position: [0, 0, 20]}")));
    assert_point(flushed_position(sim, held), 0, 5, 17);
    assert_done(sim, kith_rollback(checkpoint));
    assert_point(flushed_position(sim, held), 11, 1, 0);

    // A bone that hangs from its own follower has no right place, but must have some place.
    assert_done(sim, kith_set_parent(sim, hip, held));
    assert_true(isfinite(flushed_position(sim, held).x));
    kith_checkpoint_destroy(checkpoint);
    close_rig(sim);
}

TEST(a_models_colliders_follow_its_pose)
{
    kith_sim *sim = open_level("yard.yaml");
    kith_entity robot = spawn(sim, "Robot", "{clip: Reach, time: 0.5, position: [9, 9, 9]}");
    kith_scene *scene = kith_scene_of(sim);
    kith_entity prop = spawn(sim, "Prop", "{}");
    assert_int_equal(kith_pose_colliders(scene, kith_node_of(scene, prop)).count, 0);
    kith_model_colliders colliders = kith_pose_colliders(scene, kith_node_of(scene, robot));
    assert_int_equal(colliders.count, 1);
    assert_int_equal(colliders.items->shape, KITH_COLLIDER_BOX);
    assert_point(kith_mat4_point(&colliders.items->matrix, (kith_vec3){0}), 3, 1, 0);
    close_rig(sim);
}

TEST(a_missing_name_gets_its_place_and_the_nearest)
{
    static const char *const cases[][3] = {
        {"model: robit.gltf}]", "bad.yaml:3:10: error: A: model", "robit.gltf"},
        {"model: robot.gltf#Hnad}]", "bad.yaml:3:10", "did you mean \"Hand\"?"},
        {"model: robot.png}]", "bad.yaml:3:10", "expected \"file.glb\""},
        {"model: robot.gltf,\n  defaultState: {clip: Rize}}]", "bad.yaml:4:24", "mean \"Rise\"?"},
        {"model: robot.gltf}]\nplace: [{entity: A,\n  config: {layerBones: [Hip, Hnd]}}]",
         "bad.yaml:5:30", "did you mean \"Hand\"?"},
        {"model: robot.gltf, children: [{entity: S,\n  config: {socket: Hands}}]},\n"
         "  {type: S, behaviors: [Socket]}]\nplace: [{entity: A}]",
         "bad.yaml:4:20", "did you mean \"Hand\"?"},
        {"model: robot.gltf}, {type: S, behaviors: [Socket]}]\nplace: [{entity: S,\n"
         "  config: {socket: Hands, parentID: a}}, {entity: A, displayName: a}]",
         "bad.yaml:5:20", "did you mean \"Hand\"?"},
        {"defaultState: {clip: Rise}}]\nplace: [{entity: A}]", "bad.yaml:3:24", "no model"},
    };
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "name: bad\ndefinitions: [{type: A, behaviors: [Animator],\n  %s", cases[i][0]);
        write_temporary_text("bad.yaml", text);
        kith_sim *sim = open_scene();
        assert_int_not_equal(enter_file(sim, "bad.yaml", NULL), KITH_OK);
        assert_contains(kith_last_error(sim)->message, cases[i][1]);
        assert_contains(kith_last_error(sim)->message, cases[i][2]);
        close_rig(sim);
    }
}

TEST(a_name_that_is_missing_at_run_time_is_reported)
{
    kith_sim *sim = open_level("yard.yaml");
    kith_entity robot = spawn(sim, "Robot", "{clip: Rise}");
    kith_mat4 world;
    assert_int_equal(kith_bone_matrix(sim, robot, "Hips", &world), KITH_ERROR_UNKNOWN);
    assert_contains(kith_last_error(sim)->message, "did you mean \"Hip\"?");
    kith_Animator_play(animator(sim, robot), "Slid", 1);
    assert_contains(kith_last_error(sim)->message, "did you mean \"Slide\"?");
    assert_true(holds(sim, robot, "clip", "Rise"));

    set(sim, robot, "clip", "Gone");
    run_steps(sim, 3);
    assert_int_equal(rig_of(sim)->problems.warnings, 1);
    assert_point(bone(sim, robot, "Hip"), 0, 1, 0);
    close_rig(sim);
}

// A layer makes an Animator take the way that steps one at a time, and changes no `time`.
TEST(a_crowd_plays_as_each_would_alone)
{
    enum { CROWD = 300 };
    static const char *const changes[][2] = {
        {"speed", "-1.3"},    {"speed", "0"},      {"speed", "2.7"}, {"speed", "150"},
        {"loop", "false"},    {"loop", "true"},    {"clip", "Rise"}, {"clip", "''"},
        {"enabled", "false"}, {"enabled", "true"}, {"time", "-4"},   {"time", "0.97"}};
    static kith_entity robots[2][CROWD];
    kith_sim *sims[] = {open_level("yard.yaml"), open_level("yard.yaml")};
    static const char *const states[] = {"{clip: Turn}", "{clip: Turn, layerClip: Reach}"};
    for (int side = 0; side < 2; side++) {
        uint64_t seed = 3;
        kith_sim *sim = sims[side];
        for (int i = 0; i < CROWD; i++) robots[side][i] = spawn(sim, "Robot", states[side]);
        kith_checkpoint *checkpoint = checkpoint_of(sim);
        for (int step = 0; step < 400; step++) {
            kith_entity *robot = &robots[side][test_random_below(&seed, CROWD)];
            const char *const *change = changes[test_random_below(&seed, KITH_COUNT_OF(changes))];
            set(sim, *robot, change[0], change[1]);
            if (step == 40) assert_done(sim, kith_checkpoint_take(checkpoint));
            if (step == 70) assert_done(sim, kith_rollback(checkpoint));
            if (step > 70 && step % 9 == 0 && kith_despawn(sim, *robot))
                *robot = spawn(sim, "Robot", states[side]);
            run_steps(sim, 1);
        }
    }
    for (int i = 0; i < CROWD; i++)
        assert_near(kith_Animator_time(animator(sims[0], robots[0][i])),
                    kith_Animator_time(animator(sims[1], robots[1][i])), 0);
    close_rig(sims[0]);
    close_rig(sims[1]);
}

TEST(a_socket_is_checked_against_a_parent_that_blender_points_at)
{
    write_scene("held.gltf", "0, 1",
                "{'name': 'A', 'extras': {'spawn': 'held', 'socket': 'Hands', 'parentID':"
                " {'name': 'B', 'type': 'Object'}}}, {'name': 'B', 'extras': {'spawn': 'robot'}}");
    write_temporary_text("held.yaml", "{name: held, scene: held.gltf, definitions: things.yaml,"
                                      " spawns: {held: {entity: Held}, robot: {entity: Robot}}}");
    kith_sim *sim = open_scene();
    assert_int_equal(enter_file(sim, "held.yaml", NULL), KITH_ERROR_UNKNOWN);
    assert_contains(kith_last_error(sim)->message, "held.gltf: error: node \"A\": socket");
    assert_contains(kith_last_error(sim)->message, "did you mean \"Hand\"?");
    close_rig(sim);
}

TEST(a_copy_of_a_prefab_has_its_own_pose_socket_and_timer)
{
    static const kith_type bell = {KITH_KIND_RECORD, "bell", .size = 1};
    kith_sim *sim = open_level("yard.yaml");
    assert_done(sim, kith_register_event(kith_sim_registry(sim), &bell, NULL));
    kith_entity knight = spawn(sim, "Knight", "{}"), copy;
    kith_entity sword = kith_find_child(sim, knight, NULL);
    assert_done(sim, kith_start_timer(sim, &(kith_event){&bell, .target = sword}, 40, 0));
    run_steps(sim, 15);
    assert_done(sim, kith_copy_entities(sim, &knight, 1, NULL, &copy));
    assert_int_equal(kith_entity_count(sim), 4);
    kith_entity copied_sword = kith_find_child(sim, copy, NULL);
    assert_at(sim, copied_sword, 1, 1.5F, 0);

    set(sim, knight, "speed", "0");
    run_steps(sim, 15);
    assert_at(sim, sword, 1, 1.5F, 0);
    assert_at(sim, copied_sword, 1, 2, 0);
    kith_despawn(sim, knight);
    assert_int_equal(kith_timer_steps_left(sim, copied_sword, &bell), 10);
    close_rig(sim);
}

TEST(a_pooled_prefab_comes_back_whole_and_afresh)
{
    kith_sim *sim = open_level("yard.yaml");
    assert_done(sim, kith_add_meshes(sim, NULL));
    for (int i = 0; i < 3; i++) {
        kith_entity knight = spawn(sim, "Knight", "{}");
        kith_entity sword = kith_find_child(sim, knight, NULL);
        assert_int_equal(kith_entity_count(sim), 2);
        assert_int_equal(kith_pool_count(sim, "Sword"), 0);
        if (i == 0) assert_done(sim, kith_wait_for_meshes(sim));
        assert_non_null(describe(sim, kith_entity_node(sim, sword)).mesh);
        assert_at(sim, sword, 1, 1, 0);
        run_steps(sim, 15);
        set(sim, sword, "socket", "Hip");
        kith_despawn(sim, knight);
        assert_int_equal(kith_entity_count(sim), 0);
        assert_int_equal(kith_pool_count(sim, "Knight"), 1);
        assert_int_equal(kith_pool_count(sim, "Sword"), 1);
    }
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_is_one_entity_and_its_file_is_shared),
        cmocka_unit_test(a_clip_plays_at_its_speed_and_loops),
        cmocka_unit_test(a_clip_that_does_not_loop_ends_once_and_holds),
        cmocka_unit_test(a_cross_fade_is_smooth_even_when_it_is_interrupted),
        cmocka_unit_test(a_layer_covers_its_bones_alone),
        cmocka_unit_test(a_picture_between_steps_is_posed_between_them),
        cmocka_unit_test(a_socket_follows_its_bone_through_saves_and_rollbacks),
        cmocka_unit_test(a_socket_takes_what_is_handed_to_it_in_place_and_survives_a_new_level),
        cmocka_unit_test(scaled_scales_children_and_can_come_and_go),
        cmocka_unit_test(asking_for_changes_skips_the_poses_in_pages_that_have_not_been_written),
        cmocka_unit_test(a_pose_that_is_changed_looked_at_and_put_back_is_uploaded_as_it_was),
        cmocka_unit_test(an_adopted_node_plays_the_levels_clips),
        cmocka_unit_test(a_socket_follows_a_bone_that_another_entity_has_adopted),
        cmocka_unit_test(a_models_colliders_follow_its_pose),
        cmocka_unit_test(a_missing_name_gets_its_place_and_the_nearest),
        cmocka_unit_test(a_name_that_is_missing_at_run_time_is_reported),
        cmocka_unit_test(a_crowd_plays_as_each_would_alone),
        cmocka_unit_test(a_socket_is_checked_against_a_parent_that_blender_points_at),
        cmocka_unit_test(a_copy_of_a_prefab_has_its_own_pose_socket_and_timer),
        cmocka_unit_test(a_pooled_prefab_comes_back_whole_and_afresh),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
