// Skins, morph targets and clips: reading them, posing by them, and refusing damaged ones.
#include "gltf/reading.h"
#include "support/gltf_text.h"
#include "support/process.h"

#include "scene/animation/figure.h"

#include <kith/document.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define ANIMATED SHARED_DIR "/outside/animated/"
#define TRIANGLE "'POSITION': <VEC3 0 0 0  1 0 0  0 1 0>"
#define FOLLOWING "'JOINTS_0': <VEC4 0 0 0 0  1 0 0 0  0 1 0 0>"
#define WEIGHTED "'WEIGHTS_0': <VEC4 1 0 0 0  1 0 0 0  .5 .5 0 0>"

static const kith_model *read_text(const char *members)
{
    return read_good(write_gltf("rig.gltf", members).text);
}

static const kith_model *read_channel(const char *path, const char *sampler)
{
    char text[1024];
    snprintf(
        text, sizeof text,
        "'nodes': [{'translation': [9, 9, 9], 'scale': [2, 2, 2]}], 'animations': [{'samplers': "
        "[{%s}], 'channels': [{'sampler': 0, 'target': {'node': 0, 'path': '%s'}}]}]",
        sampler, path);
    return read_text(text);
}

static kith_transform sample(const kith_model *model, float time)
{
    return kith_blend_node(model, &(kith_blend){.tracks = {{model->clips, time, 1}}}, 0);
}

TEST(linear_and_step_keys_hold_at_their_ends_and_leave_the_rest_alone)
{
    const kith_model *model = read_channel(
        "translation", "'input': <SCALAR 1 2 4>, 'output': <VEC3 0 0 0  2 0 0  2 8 0>");
    assert_near(model->clips[0].seconds, 4, 0);
    assert_vec3(sample(model, 0).position, 0, 0, 0);
    assert_vec3(sample(model, 1.25F).position, 0.5, 0, 0);
    assert_vec3(sample(model, 3).position, 2, 4, 0);
    assert_vec3(sample(model, 7).position, 2, 8, 0);
    assert_vec3(sample(model, 3).scale, 2, 2, 2);

    model = read_channel("scale", "'input': <SCALAR 0 1 2>, 'interpolation': 'STEP', "
                                  "'output': <VEC3 1 1 1  3 3 3  5 5 5>");
    assert_vec3(sample(model, 0.99F).scale, 1, 1, 1);
    assert_vec3(sample(model, 1).scale, 3, 3, 3);
    assert_vec3(sample(model, 2).scale, 5, 5, 5);
}

TEST(rotations_turn_evenly_and_the_short_way)
{
    // The second key is a quarter turn about y, written with the opposite sign.
    const kith_model *model = read_channel(
        "rotation", "'input': <SCALAR 0 1>, 'output': <VEC4 0 0 0 1  0 -.70710678 0 -.70710678>");
    assert_near(sample(model, 0.25F).rotation.y, sin(M_PI / 16), 1e-6);
    assert_near(sample(model, 0.25F).rotation.w, cos(M_PI / 16), 1e-6);

    // These are 0.15 radians apart, which is close enough to go by the chord.
    model = read_channel(
        "rotation", "'input': <SCALAR 0 1>, 'output': <VEC4 0 0 0 1  0 .07492971 0 .99718882>");
    kith_quat turn = sample(model, 0.2F).rotation;
    assert_near(2 * atan2f(turn.y, turn.w), 0.03, 2e-5);
}

TEST(cubic_tangents_are_scaled_by_the_time_between_keys)
{
    // x = t^3 from 0 to 2, whose slopes are 0 and 12; y = 2t - t^2, whose slopes are 2 and -2.
    const kith_model *model = read_channel(
        "translation", "'input': <SCALAR 0 2>, 'interpolation': 'CUBICSPLINE', 'output':"
                       " <VEC3 7 7 7  0 0 0  0 2 0   12 -2 0  8 0 0  7 7 7>");
    assert_vec3(sample(model, 0.5F).position, 0.125, 0.75, 0);
    assert_vec3(sample(model, 3).position, 8, 0, 0);

    model =
        read_channel("rotation", "'input': <SCALAR 0 1>, 'interpolation': 'CUBICSPLINE', 'output':"
                                 " <VEC4 0 0 0 0  0 0 0 1  0 0 0 0   0 0 0 0  0 1 0 0  0 0 0 0>");
    assert_near(sample(model, 0.5F).rotation.y, sqrt(0.5), 1e-6);
    assert_near(sample(model, 0.5F).rotation.w, sqrt(0.5), 1e-6);
}

static const kith_posed_part *pose_at_rest(const kith_model *model)
{
    kith_figure figure;
    kith_mat4 world = kith_identity();
    assert_true(kith_figure_init(&figure, last.arena, model, -1));
    kith_pose_figure(&figure, &(kith_blend){0}, &world);
    return figure.parts;
}

static kith_vec3 placed(const kith_posed_part *part, int vertex)
{
    kith_vec3 point = kith_deform_vertex(part, 0, vertex, NULL);
    assert_true(point.x >= part->low.x && point.y >= part->low.y && point.z >= part->low.z);
    assert_true(point.x <= part->high.x && point.y <= part->high.y && point.z <= part->high.z);
    return kith_mat4_point(&part->matrix, point);
}

TEST(a_vertex_is_morphed_then_skinned_and_its_own_node_counts_for_nothing)
{
    const kith_posed_part *part = pose_at_rest(read_text(
        "'nodes': [{'mesh': 0, 'skin': 0, 'translation': [50, 0, 0], 'weights': [0.5]},"
        " {'translation': [0, 0, 4]}, {'scale': [2, 2, 2]}],"
        "'skins': [{'joints': [1, 2], 'inverseBindMatrices':"
        " <MAT4 1 0 0 0 0 1 0 0 0 0 1 0 0 0 -1 1  1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1>}],"
        "'meshes': [{'weights': [1], 'primitives': [{'attributes': {" TRIANGLE ", " FOLLOWING
        ", " WEIGHTED "}, 'targets': [{'POSITION': <VEC3 0 0 0  6 0 0  0 0 0>}]}]}]"));
    assert_vec3(placed(part, 0), 0, 0, 3);
    assert_vec3(placed(part, 1), 8, 0, 0);
    assert_vec3(placed(part, 2), 0, 1.5, 1.5);
}

TEST(a_second_set_of_joints_counts_and_weights_are_scaled_to_one)
{
    const kith_posed_part *part = pose_at_rest(read_text(
        "'nodes': [{'mesh': 0, 'skin': 0}, {}, {'translation': [0, 0, 8]}],"
        "'skins': [{'joints': [1, 2]}], 'meshes': [{'primitives': [{'attributes': {" TRIANGLE ","
        " 'JOINTS_0': <VEC4 0 0 0 0  0 0 0 0  99 0 0 0>, 'WEIGHTS_0': <VEC4 3 0 0 0  1 0 0 0  0 0 "
        "0 0>,"
        " 'JOINTS_1': <VEC4 1 0 0 0  0 0 0 0  0 0 0 0>, 'WEIGHTS_1': <VEC4 1 0 0 0  0 0 0 0  0 0 0 "
        "0>"
        "}}]}]"));
    assert_vec3(placed(part, 0), 0, 0, 2);
    assert_vec3(placed(part, 2), 0, 1, 0);
}

TEST(a_normal_stays_square_to_a_stretched_surface)
{
    const kith_posed_part *part =
        pose_at_rest(read_text("'nodes': [{'mesh': 0, 'skin': 0}, {'scale': [3, 4, 1]}, {}], "
                               "'skins': [{'joints': [1, 2]}],"
                               "'meshes': [{'primitives': [{'attributes': {" TRIANGLE ", " FOLLOWING
                               ", " WEIGHTED ", 'NORMAL': <VEC3 1 1 0  0 0 1  0 0 1>}}]}]"));
    kith_vec3 normal;
    kith_deform_vertex(part, 0, 0, &normal);
    assert_vec3(normal, 0.8, 0.6, 0);
}

#define SKINNED(skin, attributes)                                                                  \
    "'nodes': [{'name': 'Body', 'mesh': 0, 'skin': 0}, {'name': 'Hip'}, {}], 'skins': [{'name': "  \
    "'Rig', " skin "}], 'meshes': [{'primitives': [{'attributes': {" TRIANGLE attributes "}}]}]"
#define CLIP(sampler, target)                                                                      \
    "'nodes': [{'name': 'Hip'}], 'animations': [{'name': 'Run', 'samplers': [{" sampler            \
    "}], 'channels': [{'sampler': 0, 'target': {" target "}}]}]"
#define MOVES "'node': 0, 'path': 'translation'"

TEST(damage_is_refused_by_name)
{
    static const char *const cases[][3] = {
        {SKINNED("'joints': [1, 7]", ""), "skin \"Rig\"", "no nodes[7]"},
        {SKINNED("'joints': [1]", ", " FOLLOWING ", " WEIGHTED), "node \"Body\"",
         "follows joint 1"},
        {SKINNED("'joints': [1], 'inverseBindMatrices': <MAT4>", ""), "skin \"Rig\"",
         "0 matrices for 1 joints"},
        {SKINNED("'joints': [1], 'inverseBindMatrices': <MAT4 1 0 0 5 0 1 0 0 0 0 1 0 0 0 0 1>",
                 ""),
         "skin \"Rig\"", "matrix for \"Hip\""},
        {SKINNED("'joints': [1, 2]", ", " FOLLOWING), "meshes[0]", "\"WEIGHTS_0\" is missing"},
        {SKINNED("'joints': [1, 2]", ", " FOLLOWING ", 'WEIGHTS_0': <VEC4 1 0 0 0>"), "WEIGHTS_0",
         "POSITION has 3"},
        {SKINNED("'joints': [1, 2]",
                 ", " FOLLOWING ", 'WEIGHTS_0': <VEC4 1 0 0 0 -1 0 0 0 1 0 0 0>"),
         "meshes[0]", "vertex 1 has a negative weight"},
        {CLIP("'input': <SCALAR 1 0>, 'output': <VEC3 0 0 0 0 0 0>", MOVES), "clip \"Run\"",
         "before the one that it follows"},
        {CLIP("'input': <SCALAR 0 1>, 'output': <VEC3 0 0 0>", MOVES), "clip \"Run\"",
         "translation of \"Hip\" need 2"},
        {CLIP("'input': <SCALAR 0>, 'output': <VEC3 0 nan 0>", MOVES), "clip \"Run\"",
         "not finite"},
        {CLIP("'input': <SCALAR>, 'output': <VEC3 0 0 0>", MOVES), "clip \"Run\"", "no keys"},
        {CLIP("'input': <SCALAR 0>, 'output': <VEC4 0 0 0 1>", MOVES), "clip \"Run\"",
         "must be VEC3"},
        {CLIP("'input': <SCALAR 0>, 'output': <VEC3 0 0 0>, 'interpolation': 'LINEER'", MOVES),
         "clip \"Run\"", "\"LINEAR\""},
        {CLIP("'input': <SCALAR 0>, 'output': <VEC3 0 0 0>", "'node': 3, 'path': 'scale'"),
         "clip \"Run\"", "no nodes[3]"},
    };
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        const kith_model *model = read_text(cases[i][0]);
        assert_true(model->clip_count == 0 && !model->nodes[0].skin && last.log.warnings == 1);
        assert_int_not_equal(kith_require_rigs(model, &last.report), KITH_OK);
        assert_contains(last.report.last_error.message, cases[i][1]);
        assert_contains(last.report.last_error.message, cases[i][2]);
    }
    assert_exit(RUN_KITH("scene", temporary_path("rig.gltf").text), 1);
    assert_exit(RUN_KITH("check", temporary_path("rig.gltf").text), 1);
}

TEST(what_cannot_be_played_draws_a_warning)
{
    assert_null(read_text(SKINNED("'joints': [1]", ""))->nodes[0].skin);
    assert_contains(last.log.text, "follows its node instead");
    read_text(CLIP("'input': <SCALAR 0>, 'output': <SCALAR 0>", "'path': 'pointer'"));
    assert_contains(last.log.text, "it is not a node");
    read_text(CLIP("'input': <SCALAR 0>, 'output': <SCALAR 0>", "'node': 0, 'path': 'weights'"));
    assert_contains(last.log.text, "\"Hip\" has no morph targets");
    static const char *const others[] = {"TANGENT", "COLOR_0", "TEXCOORD_0"};
    for (int i = 0; i < KITH_COUNT_OF(others); i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "'meshes': [{'primitives': [{'attributes': {" TRIANGLE "}, 'targets': "
                 "[{'POSITION': 0, 'NORMAL': 0}, {'%s': 0}, {'%s': 0}]}]}]",
                 others[i], others[i]);
        read_text(text);
        snprintf(text, sizeof text, "targets[1].%s: left out", others[i]);
        assert_contains(last.log.text, text);
        assert_int_equal(last.log.warnings, 1);
    }
}

TEST(joints_and_morph_targets_are_limited)
{
    static const char *const cases[][4] = {
        {"'nodes': [{}], 'skins': [{'joints': [0", ",0", "]}]", "limit of 4096"},
        {"'meshes': [{'primitives': [{'attributes': {" TRIANGLE "}, 'targets': [{}", ",{}", "]}]}]",
         "limit of 1024"}};
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        kith_buffer text = {0};
        kith_buffer_text(&text, cases[i][0]);
        for (int j = 0; j < 4096; j++) kith_buffer_text(&text, cases[i][1]);
        kith_buffer_text(&text, cases[i][2]);
        kith_require_rigs(read_text(text.data), &last.report);
        kith_buffer_free(&text);
        assert_error(&last.report.last_error, KITH_ERROR_LIMIT, cases[i][3]);
    }
}

TEST(kith_scene_lists_bones_and_clips_and_names_the_nearest)
{
    test_path path =
        write_gltf("listed.gltf", SKINNED("'joints': [1, 2]", ", " FOLLOWING ", " WEIGHTED));
    process_result run = RUN_KITH("scene", path.text);
    assert_contains(run.out, "Hip  at 0, 0, 0  bone");
    assert_contains(run.out, "skinned to 2 bones");

    path =
        write_gltf("run.gltf", CLIP("'input': <SCALAR 0 2>, 'output': <VEC3 0 0 0 4 0 0>", MOVES));
    run = RUN_KITH("scene", path.text, "--clip", "Run", "--time", "0.5");
    assert_contains(run.out, "Hip  at 1, 0, 0");
    assert_contains(run.out, "0  Run  2 s");
    assert_contains(RUN_KITH("scene", path.text, "--clip", "0", "--time", "9").out, "at 4, 0, 0");
    assert_contains(RUN_KITH("scene", path.text, "--json").out, "\"bounds\"");
    run = RUN_KITH("scene", path.text, "--clip", "Rum");
    assert_exit(run, 1);
    assert_contains(run.err, "did you mean \"Run\"?");
    assert_exit(RUN_KITH("scene", path.text, "--clip", "1"), 1);
    assert_exit(RUN_KITH("scene", path.text, "--clip", "0", "--time", "soon"), 2);
}

static double number_at(const kith_value *list, int index)
{
    return kith_value_number(kith_value_at(list, index), NAN);
}

static void check_sample(const char *path, const kith_value *file, const kith_value *wanted)
{
    char clip[64], time[32];
    const kith_value *chosen = kith_value_find(wanted, "clip");
    if (chosen->kind == KITH_VALUE_STRING)
        snprintf(clip, sizeof clip, "%s", chosen->as.string);
    else
        snprintf(clip, sizeof clip, "%g", kith_value_number(chosen, NAN));
    snprintf(time, sizeof time, "%.9g", kith_value_number(kith_value_find(wanted, "time"), NAN));
    process_result run = RUN_KITH("scene", path, "--json", "--clip", clip, "--time", time);
    assert_exit(run, 0);
    kith_value got;
    assert_int_equal(kith_parse_json(last.arena, "out", run.out, strlen(run.out), &got, NULL), 0);

    double reach = 1e-3 * kith_value_number(kith_value_find(file, "size"), NAN);
    for (int i = 0; i < 6; i++) {
        const char *corner = i < 3 ? "min" : "max";
        assert_near(number_at(kith_value_find(kith_value_find(&got, "bounds"), corner), i % 3),
                    number_at(kith_value_find(kith_value_find(wanted, "bounds"), corner), i % 3),
                    reach);
    }
    const kith_value *matrices = kith_value_find(wanted, "world_matrices");
    for (int i = 0; i < 16 * matrices->count; i++) {
        const kith_value *node = kith_value_at(kith_value_find(&got, "nodes"), i / 16);
        assert_near(number_at(kith_value_find(node, "world_matrix"), i % 16),
                    number_at(kith_value_at(matrices, i / 16), i % 16), i % 16 < 12 ? 1e-3 : reach);
    }
    const kith_value *clips = kith_value_find(file, "clips");
    assert_int_equal(kith_value_find(&got, "clips")->count, clips->count);
    for (int i = 0; i < clips->count; i++) {
        const kith_value *listed = kith_value_at(kith_value_find(&got, "clips"), i);
        const kith_value *expected = kith_value_at(clips, i);
        assert_true(
            kith_value_equal(kith_value_find(listed, "name"), kith_value_find(expected, "name")));
        assert_near(kith_value_number(kith_value_find(listed, "seconds"), NAN),
                    kith_value_number(kith_value_find(expected, "seconds"), NAN), 1e-3);
    }
}

// A copy of the file and its buffer, with STEP for its one LINEAR.
static test_path copy_as_step(const char *path)
{
    char buffer[1024];
    size_t size;
    snprintf(buffer, sizeof buffer, "%.*s.bin", (int)(strrchr(path, '.') - path), path);
    char *bytes = read_whole_file(buffer, &size);
    write_temporary(strrchr(buffer, '/') + 1, bytes, size);
    free(bytes);
    char *text = read_whole_file(path, NULL);
    static const char step[8] = {'"', 'S', 'T', 'E', 'P', '"', ' ', ' '};
    memcpy(strstr(text, "\"LINEAR\""), step, sizeof step);
    test_path copy = write_temporary_text("step.gltf", text);
    free(text);
    return copy;
}

TEST(other_peoples_models_give_their_expected_poses)
{
    if (access(ANIMATED "expected.json", R_OK) != 0) skip();
    forget_last(NULL);
    last.arena = kith_arena_create(NULL);
    kith_value expected;
    assert_int_equal(kith_read_document(last.arena, ANIMATED "expected.json", &expected, NULL), 0);
    const kith_value *files = kith_value_find(&expected, "files");
    assert_true(files->count >= 6);
    for (int i = 0; i < files->count; i++) {
        char path[1024];
        snprintf(path, sizeof path, ANIMATED "%s", files->as.members[i].key);
        const kith_value *file = &files->as.members[i].value;
        const kith_value *samples = kith_value_find(file, "samples");
        for (int j = 0; j < samples->count; j++) check_sample(path, file, &samples->as.items[j]);
        samples = kith_value_find(file, "samples_as_step");
        for (int j = 0; samples && j < samples->count; j++)
            check_sample(copy_as_step(path).text, file, &samples->as.items[j]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_and_step_keys_hold_at_their_ends_and_leave_the_rest_alone),
        cmocka_unit_test(rotations_turn_evenly_and_the_short_way),
        cmocka_unit_test(cubic_tangents_are_scaled_by_the_time_between_keys),
        cmocka_unit_test(a_vertex_is_morphed_then_skinned_and_its_own_node_counts_for_nothing),
        cmocka_unit_test(a_second_set_of_joints_counts_and_weights_are_scaled_to_one),
        cmocka_unit_test(a_normal_stays_square_to_a_stretched_surface),
        cmocka_unit_test(damage_is_refused_by_name),
        cmocka_unit_test(what_cannot_be_played_draws_a_warning),
        cmocka_unit_test(joints_and_morph_targets_are_limited),
        cmocka_unit_test(kith_scene_lists_bones_and_clips_and_names_the_nearest),
        cmocka_unit_test(other_peoples_models_give_their_expected_poses),
    };
    return cmocka_run_group_tests(tests, NULL, forget_last);
}
