// Files that other programs exported, whole and damaged.
#include "gltf/reading.h"
#include "support/process.h"

#include <kith/document.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define OUTSIDE SHARED_DIR "/outside/gltf/"
#define ARENA SOURCE_DIR "/tests/levels/arena.glb"

static kith_arena *documents;

static kith_value read_json(const char *path)
{
    kith_report report = {0};
    kith_value value;
    assert_ok(&report.last_error, kith_read_document(documents, path, &value, &report));
    return value;
}

static const kith_value *get(const kith_value *map, const char *key)
{
    const kith_value *value = kith_value_find(map, key);
    assert_non_null(value);
    return value;
}

// -1 for null.
static int whole(const kith_value *map, const char *key)
{
    return (int)kith_value_number(get(map, key), -1);
}

static void check_numbers(const void *actual, const kith_value *expected, int count,
                          double tolerance)
{
    float numbers[16];
    memcpy(numbers, actual, (size_t)count * sizeof *numbers);
    assert_int_equal(expected->count, count);
    for (int i = 0; i < count; i++)
        assert_near(numbers[i], kith_value_number(kith_value_at(expected, i), NAN), tolerance);
}

static void check_labels(const char *name, const kith_value *extras, const kith_value *expected)
{
    const kith_value *text = get(expected, "name");
    assert_string_equal(name, text->kind == KITH_VALUE_STRING ? text->as.string : "");
    assert_true(kith_value_equal(extras, get(expected, "extras")));
}

static void check_node(const kith_model *model, int index, const kith_value *expected)
{
    const kith_model_node *node = &model->nodes[index];
    check_labels(node->name, &node->extras, expected);
    assert_int_equal(node->parent, whole(expected, "parent"));
    assert_int_equal(node->mesh ? node->mesh - model->meshes : -1, whole(expected, "mesh"));
    assert_int_equal(node->in_scene, get(expected, "in_scene")->as.boolean);
    assert_int_equal(kith_mat4_determinant(&node->world) < 0,
                     get(expected, "mirrored")->as.boolean);
    check_numbers(node->world.m, get(expected, "world_matrix"), 16, 1e-4);
}

static void check_mesh(const kith_mesh *mesh, const kith_value *expected, bool bounds)
{
    const kith_value *triangles = get(expected, "primitive_triangles");
    check_labels(mesh->name, &mesh->extras, expected);
    assert_int_equal(mesh->part_count, triangles->count);
    int vertices = 0;
    for (int i = 0; i < mesh->part_count; i++) {
        assert_int_equal(mesh->parts[i].triangle_count, triangles->as.items[i].as.integer);
        vertices += mesh->parts[i].vertex_count;
    }
    assert_int_equal(vertices, whole(expected, "vertices"));
    if (!bounds) return;
    check_numbers(&mesh->low, get(expected, "min"), 3, 1e-4);
    check_numbers(&mesh->high, get(expected, "max"), 3, 1e-4);
}

static void check_model(const char *path, const kith_value *expected)
{
    const kith_model *model = read_good(path);
    assert_int_equal(model->node_count, whole(expected, "node_count"));
    assert_int_equal(model->mesh_count, whole(expected, "mesh_count"));
    assert_int_equal(model->scene_triangle_count, whole(expected, "triangles_in_scene"));
    assert_true(kith_value_equal(&model->scene_extras, get(expected, "scene_extras")));
    for (int i = 0; i < model->node_count; i++)
        check_node(model, i, kith_value_at(get(expected, "nodes"), i));
    // The mirrored face declares bounds that its own vertices do not have.
    for (int i = 0; i < model->mesh_count; i++)
        check_mesh(&model->meshes[i], kith_value_at(get(expected, "meshes"), i),
                   !strstr(path, "mirror_trs"));
}

static void check_command(const char *path, const kith_value *expected)
{
    process_result result = RUN_KITH("scene", path, "--json");
    assert_exit(result, 0);
    kith_value printed = read_json(write_temporary_text("printed.json", result.out).text);
    assert_int_equal(whole(&printed, "triangles"), whole(expected, "triangles_in_scene"));
    const kith_value *nodes = get(&printed, "nodes");
    assert_int_equal(nodes->count, whole(expected, "node_count"));
    for (int i = 0; i < nodes->count; i++) {
        static const char *const keys[] = {"name", "parent", "extras"};
        const kith_value *node = kith_value_at(nodes, i);
        const kith_value *wanted = kith_value_at(get(expected, "nodes"), i);
        for (int j = 0; j < KITH_COUNT_OF(keys); j++)
            assert_true(kith_value_equal(get(node, keys[j]), get(wanted, keys[j])));
        float matrix[16];
        for (int j = 0; j < 16; j++)
            matrix[j] = (float)kith_value_number(kith_value_at(get(node, "world_matrix"), j), NAN);
        check_numbers(matrix, get(wanted, "world_matrix"), 16, 1e-4);
    }
}

TEST(each_outside_file_gives_its_expected_values_and_draco_is_refused_by_name)
{
    if (access(OUTSIDE "expected.json", R_OK) != 0) skip();
    kith_value expected = read_json(OUTSIDE "expected.json");
    const kith_value *files = get(&expected, "files");
    assert_true(files->count > 1);
    for (int i = 0; i < files->count; i++) {
        test_path path;
        snprintf(path.text, sizeof path.text, OUTSIDE "%s", files->as.members[i].key);
        if (!strstr(files->as.members[i].key, "Draco")) {
            check_model(path.text, &files->as.members[i].value);
            check_command(path.text, &files->as.members[i].value);
            continue;
        }
        process_result result = RUN_KITH("scene", path.text);
        assert_exit(result, 1);
        assert_contains(result.err, "KHR_draco_mesh_compression");
        assert_int_equal(count_lines(result.err), 1);
    }
}

TEST(the_arena_gives_its_expected_markers)
{
    kith_value expected = read_json(SOURCE_DIR "/tests/levels/arena.expected.json");
    const kith_value *markers = get(&expected, "markers");
    const kith_model *model = read_good(ARENA);
    assert_true(markers->count > 1);
    for (int i = 0; i < markers->count; i++) {
        const kith_value *marker = kith_value_at(markers, i);
        const kith_model_node *node = &model->nodes[whole(marker, "node")];
        check_labels(node->name, &node->extras, marker);
        assert_int_equal(node->mesh != NULL, get(marker, "has_mesh")->as.boolean);
        assert_int_equal(node->child_count, get(marker, "children")->count);
        if (get(marker, "parent")->kind == KITH_VALUE_NULL)
            assert_int_equal(node->parent, -1);
        else
            assert_string_equal(model->nodes[node->parent].name, get(marker, "parent")->as.string);
        const kith_value *local = get(marker, "local");
        check_numbers(&node->local.position, get(local, "translation"), 3, 1e-5);
        check_numbers(&node->local.rotation, get(local, "rotation"), 4, 1e-5);
        check_numbers(&node->local.scale, get(local, "scale"), 3, 1e-5);
        check_numbers(node->world.m, get(get(marker, "world"), "matrix"), 16, 1e-5);
    }
}

TEST(the_command_shows_the_tree_and_fails_with_one_line)
{
    test_path path = write_temporary_text(
        "tree.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"Yard\", "
                     "\"children\": [1], \"translation\": [1, 0, 0]}, {\"name\": \"Start\", "
                     "\"translation\": [0, 2, 0], \"extras\": {\"spawn\": \"hero\"}}]}");
    process_result result = RUN_KITH("scene", path.text);
    assert_exit(result, 0);
    assert_contains(result.out, "Yard  at 1, 0, 0\n  Start  [spawn \"hero\"]  at 1, 2, 0\n");
    assert_contains(result.out, "2 nodes, 1 marker");
    assert_string_equal(result.err, "");

    char *bytes = read_whole_file(ARENA, NULL);
    result = RUN_KITH("scene", write_temporary("cut.glb", bytes, 500).text, "--json");
    free(bytes);
    assert_exit(result, 1);
    assert_contains(result.err, "cut.glb: error: the file is truncated");
    assert_int_equal(count_lines(result.err), 1);
    assert_string_equal(result.out, "");
    assert_exit(RUN_KITH("scene"), 2);
}

static void put_length(char *bytes, size_t size)
{
    memcpy(bytes + 8, &(uint32_t){(uint32_t)size}, 4);
}

TEST(every_truncation_is_one_error_even_where_the_header_agrees)
{
    size_t size;
    char *bytes = read_whole_file(ARENA, &size);
    for (size_t cut = 0; cut < size; cut += cut < 32 ? 1 : size / 60) {
        for (int agrees = 0; agrees < 2; agrees++) {
            put_length(bytes, agrees ? cut : size);
            assert_int_not_equal(read_under(write_temporary("cut.glb", bytes, cut).text, NULL),
                                 KITH_OK);
            assert_int_equal(last.log.errors, 1);
            assert_contains(last.log.text, "cut.glb");
            if (cut > 0 && !agrees) assert_contains(last.log.text, "truncated");
        }
    }
    free(bytes);
}

static void check_usable(const kith_model *model)
{
    for (int i = 0; i < model->node_count; i++)
        for (int j = 0; j < 16; j++) assert_true(isfinite(model->nodes[i].world.m[j]));
    for (int i = 0; i < model->mesh_count; i++) {
        for (int j = 0; j < model->meshes[i].part_count; j++) {
            const kith_mesh_part *part = &model->meshes[i].parts[j];
            for (int k = 0; k < 3 * part->triangle_count; k++) {
                assert_true(part->indices[k] < (uint32_t)part->vertex_count);
                assert_true(isfinite(part->positions[part->indices[k]].x));
            }
        }
    }
}

// Digits are changed to digits, so that the damage gets past the parser.
TEST(damaged_bytes_give_an_error_or_a_model_that_is_safe_to_use)
{
    size_t size;
    uint64_t seed = 1;
    int refused = 0;
    for (int round = 0; round < 200; round++) {
        char *bytes = read_whole_file(ARENA, &size);
        for (int left = 3; left > 0;) {
            char *byte = &bytes[test_random_below(&seed, (int)size)];
            if (round % 2 && (*byte < '0' || *byte > '9')) continue;
            *byte = (char)(round % 2 ? '0' + test_random_below(&seed, 10)
                                     : test_random_below(&seed, 256));
            left--;
        }
        kith_status status = read_under(write_temporary("damaged.glb", bytes, size).text, NULL);
        free(bytes);
        assert_int_equal(last.log.errors, status != KITH_OK);
        if (status != KITH_OK) assert_contains(last.report.last_error.message, "damaged.glb");
        check_usable(&last.model);
        refused += status != KITH_OK;
    }
    assert_in_range(refused, 1, 199);
}

TEST(a_refused_allocation_fails_cleanly)
{
    kith_status status = KITH_ERROR_MEMORY;
    for (long refuse = 1; status != KITH_OK; refuse++) {
        counting_memory memory = {.refuse = refuse};
        kith_allocator allocator = counting_allocator(&memory);
        kith_arena *arena = kith_arena_create(&allocator);
        kith_model model;
        if (arena) status = kith_read_gltf(arena, ARENA, NULL, &model, NULL);
        assert_int_equal(status, memory.allocations < refuse ? KITH_OK : KITH_ERROR_MEMORY);
        kith_arena_destroy(arena);
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_outside_file_gives_its_expected_values_and_draco_is_refused_by_name),
        cmocka_unit_test(the_arena_gives_its_expected_markers),
        cmocka_unit_test(the_command_shows_the_tree_and_fails_with_one_line),
        cmocka_unit_test(every_truncation_is_one_error_even_where_the_header_agrees),
        cmocka_unit_test(damaged_bytes_give_an_error_or_a_model_that_is_safe_to_use),
        cmocka_unit_test(a_refused_allocation_fails_cleanly),
    };
    documents = kith_arena_create(NULL);
    int failures = cmocka_run_group_tests(tests, NULL, forget_last);
    kith_arena_destroy(documents);
    return failures;
}
