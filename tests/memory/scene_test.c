// Running out of memory in levels with models, clips and prefabs, and in physics.
#include "physics/physics_rig.h"
#include "support/gltf_text.h"
#include "trial.h"

#include <kith/animation.h>

#define ROBOT(rig)                                                                                 \
    "'scenes': [{'nodes': [0, 4]}], 'nodes': [{'name': 'Rig', 'children': [1, 2]" rig "},"         \
    " {'name': 'Hand', 'children': [3]}, {'name': 'Skin', 'mesh': 0, 'skin': 0},"                  \
    " {'name': 'Fist', 'mesh': 1, 'extras': {'collider': 'hull'}},"                                \
    " {'name': 'Grass', 'mesh': 1, 'extras': {'collider': 'mesh'}, 'extensions':"                  \
    "  {'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': <VEC3 9 0 0 12 0 0>}}}}],"       \
    "'skins': [{'joints': [1]}], 'meshes': [{'primitives': [{'attributes': {"                      \
    " 'POSITION': <VEC3 0 0 0 1 0 0 0 1 0>, 'JOINTS_0': <VEC4 0 0 0 0 0 0 0 0 0 0 0 0>,"           \
    " 'WEIGHTS_0': <VEC4 1 0 0 0 1 0 0 0 1 0 0 0>}, 'targets': [{'POSITION': 1}]}]},"              \
    " {'primitives': [{'attributes': {'POSITION': <VEC3 0 0 0 0 0 1 1 0 0 0 0 0 0 1 0 1 0 "        \
    "0>}}]}],"                                                                                     \
    "'animations': [{'name': 'Wave', 'channels': [{'sampler': 0, 'target': {'node': 1, 'path':"    \
    " 'translation'}}], 'samplers': [{'input': <SCALAR 0 0.04>, 'output': <VEC3 0 0 0 0 3 0>}]}]"

#define THINGS                                                                                     \
    "definitions:\n"                                                                               \
    "- {type: Armed, extends: Robot, defaultState: {target: Sword}, behaviors: [Animator, "        \
    "Watcher],\n"                                                                                  \
    "   children: [{entity: Sword, config: {socket: Hand}, children: [{entity: Thing}]}]}\n"       \
    "- {type: Robot, behaviors: [Animator], model: robot.gltf#Rig, defaultState: {clip: Wave}}\n"  \
    "- {type: Sword, behaviors: [Socket, Scaled]}\n"                                               \
    "- {type: Actor, behaviors: [Animator]}\n"

static const void *bytes;
static size_t size;

static void write_yard(void)
{
    write_temporary_text("yard.yaml", "name: yard\nscene: stage.gltf\nphysics: true\n" THINGS
                                      "entities: {rig: {entity: Actor, config: {clip: Wave}}}\n"
                                      "place:\n"
                                      "- {entity: Armed, config: {position: [4, 0, 0]}} # guard\n"
                                      "- {entity: Watched, config: {target: Rig}}\n");
}

static int write_files(void **state)
{
    (void)state;
    write_gltf("robot.gltf", ROBOT(""));
    write_gltf("stage.gltf", ROBOT(", 'extras': {'entity': 'rig', 'speed': 2}"));
    write_temporary_text("cave.yaml", "name: cave\nphysics: true\n" THINGS);
    write_yard();
    return 0;
}

static kith_status enter_yard(kith_sim *sim)
{
    return enter_file(sim, "yard.yaml", NULL);
}

static kith_sim *open_yard(kith_sim_def def)
{
    kith_sim *sim = open_physics_with(def);
    assert_done(sim, enter_yard(sim));
    return sim;
}

static kith_entity first_of(kith_sim *sim, const char *name)
{
    return kith_first(sim, &(kith_query){.name = name});
}

static kith_status step(kith_sim *sim)
{
    KITH_TRY(kith_step(sim));
    observe(&(float){kith_world_position(sim, first_of(sim, "Sword")).y}, sizeof(float));
    return KITH_OK;
}

static kith_status spawn_prefab(kith_sim *sim)
{
    return status_of(sim, kith_spawn(sim, "Armed", kith_value_null()));
}

static kith_status play_and_step(kith_sim *sim)
{
    kith_AnimatorView animator;
    assert_true(kith_Animator_of(sim, first_of(sim, "Armed"), &animator));
    kith_Animator_play_once(animator, "Wave", 0.1F);
    // Between steps a write has no step to fail, and leaves its error alone.
    if (rig_of(sim)->problems.text[0]) return status_of(sim, false);
    return step(sim);
}

static kith_status find_bone(kith_sim *sim)
{
    kith_mat4 world;
    KITH_TRY(kith_bone_matrix(sim, first_of(sim, "Armed"), "Fist", &world));
    observe(&world, sizeof world);
    return KITH_OK;
}

static kith_status save(kith_sim *sim)
{
    return kith_save_memory(sim, KITH_SAVE_BINARY, rig_of(sim)->arena, &bytes, &size);
}

static kith_status load(kith_sim *sim)
{
    return kith_load_memory(sim, bytes, size);
}

static kith_status go_to_cave(kith_sim *sim)
{
    kith_entering_def entering = kith_default_entering_def();
    entering.carry = &(kith_entity){first_of(sim, "Armed")};
    entering.carry_count = 1;
    return kith_change_level(sim, "cave.yaml", &entering);
}

TEST(models_clips_and_prefabs)
{
    static const act acts[] = {
        ACT(enter_yard, ALL_OR_NOTHING), ACT(spawn_prefab, ALL_OR_NOTHING),
        ACT(play_and_step, ROLLS_BACK),  ACT(save, ALL_OR_NOTHING),
        ACT(go_to_cave, ALL_OR_NOTHING), ACT(step, ROLLS_BACK),
        ACT(load, ALL_OR_NOTHING),       ACT(find_bone, ALL_OR_NOTHING),
        ACT(step, ROLLS_BACK),
    };
    try_script((script){open_physics_with, NULL, acts, KITH_COUNT_OF(acts)});
}

static kith_sim *open_playground(kith_sim_def def)
{
    kith_sim *sim = open_yard(def);
    spawn(sim, "Crate", FLOOR);
    spawn(sim, "Crate", "{position: [9.2, 0.4, 0.3], shape: sphere}");
    spawn(sim, "Layered", "{position: [-3, 0.5, 0], mass: 0, trigger: true}");
    spawn(sim, "Walker", "{position: [-3, 0.91, 0], walk: [3, 0, 0]}");
    spawn(sim, "Crate", "{position: [-2.15, 0.5, 0]}");
    spawn(sim, "Crate", "{position: [0, 2, 5], velocity: [0, -200, 0], size: [0.2, 0.2, 0.2]}");
    kith_entity door = spawn(sim, "Crate", "{position: [0, 3, -5], shape: cylinder}");
    spawnf(sim, "Link", "{kind: hinge, position: [1, 3, -5], bodyA: %s, breakForce: 1}",
           kith_entity_id(sim, door).text);
    return sim;
}

static kith_status keep_history(kith_sim *sim)
{
    return kith_keep_collider_history(sim, 2);
}

// A question has no status. Without memory it reports that, and finds nothing.
static kith_status ask(kith_sim *sim)
{
    kith_query_shape ball = {.shape = kith_Shape_sphere, .size = {1, 1, 1}};
    kith_ray down = {{-2, 9, 0}, {0, -1, 0}, 20};
    kith_collider_hit hits[2] = {0};
    kith_cast_ray(sim, down, NULL, &hits[0]);
    kith_cast_shape(sim, ball, down, NULL, &hits[1]);
    int count = kith_overlap_shape(sim, ball, (kith_vec3){-2.5F, 0.4F, 0}, NULL, NULL, 0);
    observe((float[]){hits[0].distance, hits[1].distance, (float)count}, 3 * sizeof(float));
    return status_of(sim, !rig_of(sim)->problems.text[0]);
}

static kith_status move_character(kith_sim *sim)
{
    return kith_move_character(sim, first_of(sim, "Walker"));
}

TEST(bodies_joints_characters_and_casts)
{
    static const act acts[] = {
        ACT(keep_history, ALL_OR_NOTHING),
        ACT(ask, ALL_OR_NOTHING),
        ACT(step, ROLLS_BACK),
        ACT(step, ROLLS_BACK),
        ACT(move_character, ROLLS_BACK),
        ACT(save, ALL_OR_NOTHING),
        ACT(load, ALL_OR_NOTHING),
        ACT(step, ROLLS_BACK),
        ACT(ask, ALL_OR_NOTHING),
    };
    try_script((script){open_playground, NULL, acts, KITH_COUNT_OF(acts)});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_clips_and_prefabs),
        cmocka_unit_test(bodies_joints_characters_and_casts),
    };
    return cmocka_run_group_tests(tests, write_files, NULL);
}
