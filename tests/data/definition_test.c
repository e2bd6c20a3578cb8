// Entity classes written as data, and what their meshes may say.
#include "data/parsing.h"

#include "core/registry/mesh_config.h"

#include <kith/definition.h>

#include <math.h>
#include <stdio.h>

static const int32_t full_health = 100;
static const int32_t no_armour = 0;
static const char *const no_code = "";
static const kith_field health_fields[] = {
    {.name = "health", .type = &kith_type_i32, .initial = &full_health},
    {.name = "armour", .type = &kith_type_i32, .initial = &no_armour},
    {.name = "code", .type = &kith_type_str, .initial = &no_code},
};
static const kith_field diary_fields[] = {
    {.name = "health", .type = &kith_type_str, .initial = &no_code}};
static const kith_behavior health = {.name = "Health", .fields = health_fields, .field_count = 3};
static const kith_behavior diary = {.name = "Diary", .fields = diary_fields, .field_count = 1};

static const char crate[] =
    "type: Crate\n"
    "behaviors: [Health]\n"
    "tags: [prop, 7]\n"
    "defaultState: {armour: 5, code: 007, colour: red}\n"
    "mesh:\n"
    "  source: box\n"
    "  params: {size: 2}\n"
    "  material: {type: pbr, color: {r: 0.5, g: 0.25, b: 1}, metallic: 0.75}\n"
    "  visible: no\n"
    "actions:\n"
    "  - {name: open, type: digital, label: Open}\n"
    "  - {name: push, type: analog, minValue: 0}\n"
    "poolable: 1\n"
    "poolSize: 8.0\n";

static kith_registry *with_behaviors(kith_registry *registry)
{
    assert_int_equal(kith_register_behavior(registry, &health, NULL), KITH_OK);
    assert_int_equal(kith_register_behavior(registry, &diary, NULL), KITH_OK);
    return registry;
}

static kith_status define(kith_registry *registry, const char *text, kith_report *report)
{
    kith_value document = parsed(kith_parse_yaml, text);
    return kith_register_definitions(registry, &document, report);
}

static kith_registry *defined(const char *text)
{
    kith_registry *registry = with_behaviors(kith_registry_create(NULL));
    kith_report report = {0};
    assert_ok(&report.last_error, define(registry, text, &report));
    return registry;
}

TEST(every_key_reaches_the_class_and_outlives_the_file)
{
    kith_registry *registry = with_behaviors(kith_registry_create(NULL));
    kith_report report = {0};
    test_path path = write_temporary_text("crate.yaml", crate);
    assert_ok(&report.last_error, kith_register_definition_file(registry, path.text, &report));
    const kith_class *made = kith_find_class(registry, "Crate");
    assert_non_null(made);
    assert_true(made->node && made->poolable && made->pool_size == 8 && made->mesh.hidden);
    assert_true(made->behavior_count == 1 && made->behaviors[0] == &health);
    assert_int_equal(made->tags.count, 2);
    assert_string_equal(made->tags.items[1], "7");
    assert_string_equal(made->mesh.source, "box");
    assert_true(kith_value_number(kith_value_find(&made->mesh.params, "size"), 0) == 2);
    assert_null(made->mesh.standard);
    assert_memory_equal(made->mesh.pbr,
                        (&(kith_pbr_material){{0.5F, 0.25F, 1}, {0, 0, 0}, 0.75F, 1}),
                        sizeof(kith_pbr_material));
    assert_int_equal(made->action_count, 2);
    assert_string_equal(made->actions[0].label, "Open");
    assert_int_equal(made->actions[0].type, KITH_ACTION_DIGITAL);
    assert_int_equal(made->actions[1].type, KITH_ACTION_ANALOG);
    assert_true(made->actions[1].min_value == 0 && made->actions[1].max_value == 1);

    // Two levels may name one file.
    assert_ok(&report.last_error, kith_register_definition_file(registry, path.text, &report));
    assert_int_equal(report.warning_count, 0);
    kith_registry_destroy(registry);
}

static void assert_field(kith_sim *sim, kith_entity entity, const char *name, const char *json)
{
    kith_value actual;
    kith_value expected = parsed(kith_parse_json, json);
    assert_ok(kith_last_error(sim), kith_get(sim, entity, name, &actual));
    if (!kith_value_equal(&actual, &expected)) fail_msg("%s is not %s", name, json);
}

TEST(state_and_tags_come_in_layers_but_not_on_restore)
{
    kith_sim_def def = kith_default_sim_def();
    def.name = "yard";
    kith_sim *sim = kith_sim_create(&def, NULL);
    static const char text[] = "{type: Crate, node: false, behaviors: [Health], tags: [prop, 7], "
                               "defaultState: {armour: 5, code: 007, colour: red}}";
    assert_int_equal(define(with_behaviors(kith_sim_registry(sim)), text, NULL), KITH_OK);
    kith_entity plain = kith_spawn(sim, "Crate", kith_value_null());
    assert_field(sim, plain, "health", "100");
    assert_field(sim, plain, "armour", "5");
    assert_field(sim, plain, "code", "\"007\"");
    assert_field(sim, plain, "colour", "\"red\"");
    kith_entity own =
        kith_spawn(sim, "Crate", parsed(kith_parse_yaml, "{armour: 9, tags: [new, prop]}"));
    assert_field(sim, own, "armour", "9");
    assert_field(sim, own, "tags", "[\"prop\", \"7\", \"new\"]");

    kith_value save =
        parsed(kith_parse_yaml, "{format: 1, entities: [{id: old, name: Crate, state: {}}]}");
    assert_ok(kith_last_error(sim), kith_restore(sim, &save));
    assert_field(sim, kith_find(sim, "old"), "armour", "0");
    assert_field(sim, kith_find(sim, "old"), "tags", "[]");
    kith_sim_destroy(sim);
}

TEST(one_definition_a_list_or_a_map_with_a_list)
{
    static const char *const forms[] = {
        "{type: A, behaviors: [], node: false}",
        "[{type: B, behaviors: []}, {type: A, behaviors: [], node: false}]",
        "definitions: [&b {type: B, behaviors: []}, {<<: *b, type: A, node: false}]",
    };
    for (int i = 0; i < KITH_COUNT_OF(forms); i++) {
        kith_registry *registry = defined(forms[i]);
        const kith_class *made = kith_find_class(registry, "A");
        assert_true(made && !made->node && !made->mesh.source && !made->poolable);
        assert_int_equal(kith_find_class(registry, "B") != NULL, i > 0);
        kith_registry_destroy(registry);
    }
}

static void assert_not_defined(const char *text, refusal expected)
{
    for (int keep_going = 0; keep_going < 2; keep_going++) {
        kith_registry *registry = with_behaviors(kith_registry_create(NULL));
        kith_report report = {.keep_going = keep_going};
        kith_status status = define(registry, text, &report);
        assert_error(&report.last_error, expected.code, expected.cause);
        assert_contains(report.last_error.message, expected.place);
        assert_int_equal(status, expected.code);
        assert_int_equal(report.error_count, 1);
        assert_null(kith_find_class(registry, "A"));
        kith_registry_destroy(registry);
    }
}

TEST(a_wrong_shape_or_composition_is_refused_at_its_place)
{
    const refusal refusals[] = {
        {"", KITH_ERROR_TYPE, "file:1:1:", "expected a definition"},
        {"behaviors: []", KITH_ERROR_MISSING, ":1:1:", "\"type\""},
        {"{type: '', behaviors: []}", KITH_ERROR_VALUE, ":1:8:", "empty"},
        {"{type: kithA, behaviors: []}", KITH_ERROR_VALUE, ":1:8:", "reserved"},
        {"type: A", KITH_ERROR_MISSING, ":1:1:", "\"behaviors\""},
        {"type: A\nbehaviors: Health", KITH_ERROR_TYPE, ":2:12:", "a list"},
        {"type: A\nbehaviors: [Helth]", KITH_ERROR_UNKNOWN, ":2:13:", "did you mean \"Health\"?"},
        {"type: A\nbehaviors:\n- Health\n- Diary", KITH_ERROR_COMPOSITION, ":4:3:", "two types"},
        {"type: A\nbehaviors:\n- Diary\n- Diary", KITH_ERROR_COMPOSITION, ":4:3:", "twice"},
        {"- {type: A, behaviors: []}\n- {type: A, behaviors: []}", KITH_ERROR_DUPLICATE,
         ":2:3:", "the first is on line 1"},
        {"- {type: A, behaviors: []}\n- 5", KITH_ERROR_TYPE, ":2:3:", "expected a definition"},
        {"definitions: [{type: A, behaviors: []}]\nname: x", KITH_ERROR_UNKNOWN, ":2:1:", "name"},
    };
    for (int i = 0; i < KITH_COUNT_OF(refusals); i++)
        assert_not_defined(refusals[i].text, refusals[i]);
}

TEST(a_wrong_part_is_refused_at_its_place)
{
    const kith_status value = KITH_ERROR_VALUE;
    const kith_status unknown = KITH_ERROR_UNKNOWN;
    const refusal refusals[] = {
        {"tgas: []", unknown, ":3:1:", "did you mean \"tags\"?"},
        {"tags: [a, a]", KITH_ERROR_DUPLICATE, ":3:7:", "listed twice"},
        {"tags: [a, [b]]", KITH_ERROR_TYPE, ":3:11:", "tags[1]"},
        {"defaultState: [1]", KITH_ERROR_TYPE, ":3:15:", "a map"},
        {"defaultState: {health: lots}", KITH_ERROR_TYPE, ":3:24:", "health"},
        {"defaultState: {other: .inf}", value, ":3:23:", "other"},
        {"poolSize: 0", value, ":3:11:", "range 1 to 1000000"},
        {"poolable: true\nnode: false", value, ":3:1:", "needs a node"},
        {"mesh: {source: box}\nnode: false", value, ":3:1:", "needs a node"},
        {"actions: [{name: a}]", KITH_ERROR_MISSING, ":3:11:", "\"type\""},
        {"actions: [{name: a, type: analogue}]", value, ":3:27:", "did you mean \"analog\"?"},
        {"actions: [{name: a, type: digital, maxValue: 2}]", value, ":3:11:", "make it analog"},
        {"actions: [{name: a, type: analog, minValue: 0, maxValue: 0}]", value, ":3:11:", "below"},
        {"actions:\n- {name: a, type: analog}\n- {name: a, type: digital}", KITH_ERROR_DUPLICATE,
         ":5:3:", "already declared"},
        {"mesh: box", KITH_ERROR_TYPE, ":3:7:", "{source: box}"},
        {"mesh: {}", KITH_ERROR_MISSING, ":3:7:", "\"source\""},
        {"mesh: {source: shpere}", unknown, ":3:16:", "\"shpere\"; did you mean \"sphere\"?"},
        {"mesh: {source: a.obj#b}", unknown, ":3:16:", "\"a.obj#b\"; expected"},
        {"mesh: {source: m/a.glb}", value, ":3:16:", "\"m/a.glb\" is a whole file"},
        {"mesh: {source: a.gltf#}", value, ":3:16:", "\"a.gltf#crate\""},
        {"mesh: {source: box, params: {widht: 1}}", unknown, ":3:30:", "did you mean \"width\"?"},
        {"mesh: {source: sphere, params: {radius: 1}}", unknown, ":3:33:", "one of diameter"},
        {"mesh: {source: box, params: [1]}", KITH_ERROR_TYPE, ":3:29:", "a map"},
        {"mesh: {source: box, params: {size: 0}}", value, ":3:36:", "mesh.params.size"},
        {"mesh: {source: box, params: {size: 2e6}}", value, ":3:36:", "at most 1000000"},
        {"mesh: {source: disc, params: {tessellation: 513}}", value, ":3:45:", "3 to 512"},
        {"mesh: {source: cylinder, params: {diameterTop: 0, diameterBottom: 0}}", value,
         ":3:34:", "both be 0"},
        {"mesh: {source: box, material: {metallic: 0}}", value, ":3:42:", "type: pbr"},
        {"mesh: {source: box, material: {type: standard, roughness: 1}}", value, ":3:59:", "pbr"},
        {"mesh: {source: box, material: {type: pbr, metallic: 2}}", value, ":3:53:", "0 to 1"},
        {"mesh: {source: box, material: {colour: red}}", unknown, ":3:32:", "\"color\"?"},
        {"mesh: {source: box, material: {color: [255, 0, 0]}}", value, ":3:39:", "0 to 1"},
        {"mesh: {source: box, material: {color: '#12345g'}}", KITH_ERROR_TYPE, ":3:39:", "colour"},
        {"mesh:\n source: box\n material:\n  color: #ff0000", KITH_ERROR_TYPE, ":6:", "comment"},
    };
    for (int i = 0; i < KITH_COUNT_OF(refusals); i++) {
        char text[256];
        snprintf(text, sizeof text, "type: A\nbehaviors: [Health]\n%s", refusals[i].text);
        assert_not_defined(text, refusals[i]);
    }
}

TEST(every_problem_is_reported_on_request)
{
    static const char text[] = "- {type: Good, behaviors: []}\n"
                               "- type: A\n"
                               "  behaviors: [Health]\n"
                               "  colour: red\n"
                               "  mesh: {source: cube, material: {metallic: 1}}\n"
                               "  defaultState: {health: x, armor: 1}\n"
                               "- {type: B, behaviors: [X, Y]}\n"
                               "- {type: C, behaviors: [Health], defaultState: {helth: 1}}\n";
    kith_registry *registry = with_behaviors(kith_registry_create(NULL));
    kith_report first = {0};
    assert_int_equal(define(registry, text, &first), KITH_ERROR_UNKNOWN);
    assert_int_equal(first.error_count, 1);

    problem_log log = {0};
    kith_report all = {record_problem, &log, .keep_going = true};
    assert_int_equal(define(registry, text, &all), KITH_ERROR_UNKNOWN);
    assert_int_equal(log.errors, 6);
    assert_contains(log.text, "file:8:49: warning: C: no behavior declares \"helth\"");
    assert_true(!kith_find_class(registry, "Good") && !kith_find_class(registry, "C"));
    kith_registry_destroy(registry);
}

TEST(hex_colours_are_srgb)
{
    for (int byte = 0; byte < 256; byte++) {
        char text[160];
        snprintf(text, sizeof text,
                 "{type: A, behaviors: [], mesh: {source: box, material: {emissive: '#%02x00FF'}}}",
                 (unsigned)byte);
        kith_registry *registry = defined(text);
        const kith_standard_material *material = kith_find_class(registry, "A")->mesh.standard;
        double level = byte / 255.0;
        assert_near(material->emissive.r,
                    level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4), 1e-7);
        assert_true(material->emissive.g == 0 && material->emissive.b == 1);
        assert_true(material->color.r == 1 && material->color.g == 1 && material->color.b == 1);
        kith_registry_destroy(registry);
    }
    kith_registry *registry =
        defined("{type: A, behaviors: [], mesh: {source: box, material: {color: '#f80'}}}");
    assert_near(kith_find_class(registry, "A")->mesh.standard->color.g, 0.2462, 1e-4);
    kith_registry_destroy(registry);
}

static kith_mesh_config resolved(const char *source, const char *params, int warnings)
{
    kith_report report = {0};
    kith_path path = kith_path_root(&report, NULL, NULL);
    kith_mesh_def mesh = {.source = source, .params = parsed(kith_parse_yaml, params)};
    kith_mesh_config config;
    assert_ok(&report.last_error, kith_resolve_mesh_def(&path, NULL, &mesh, &config));
    assert_int_equal(report.warning_count, warnings);
    return config;
}

TEST(primitives_have_the_dimensions_of_babylon)
{
    static const struct {
        const char *source, *params;
        kith_mesh_config expected;
    } cases[] = {
        {NULL, "", {.kind = KITH_MESH_NONE}},
        {"box", "", {KITH_MESH_BOX, .as.box = {1, 1, 1}}},
        {"Box", "{height: 3, size: 2}", {KITH_MESH_BOX, .as.box = {2, 3, 2}}},
        {"sphere", "{diameterZ: 4}", {KITH_MESH_SPHERE, .as.sphere = {{1, 1, 4}, 32, 1, 1}}},
        {"capsule",
         "",
         {KITH_MESH_CAPSULE, .as.capsule = {1, 0.25F, 0.25F, 16, 2, 6, 6, {0, 1, 0}}}},
        {"cylinder",
         "{diameterTop: 0}",
         {KITH_MESH_CYLINDER, .as.cylinder = {2, 0, 1, 24, 1, 3, 1, false}}},
        {"ground", "", {KITH_MESH_GROUND, .as.ground = {1, 1, 1, 1}}},
        {"ground", "{width: 9, subdivisions: 4}", {KITH_MESH_GROUND, .as.ground = {9, 1, 4, 4}}},
        {"plane", "{size: 2, width: 5}", {KITH_MESH_PLANE, .as.plane = {5, 2}}},
        {"disc", "", {KITH_MESH_DISC, .as.disc = {0.5F, 1, 64}}},
        {"torus", "", {KITH_MESH_TORUS, .as.torus = {1, 0.5F, 16}}},
        {"icoSphere", "", {KITH_MESH_ICOSPHERE, .as.icosphere = {{1, 1, 1}, 4, true}}},
        {"polyhedron", "{type: 2}", {KITH_MESH_POLYHEDRON, .as.polyhedron = {2, {1, 1, 1}, true}}},
        {"torus knot", "", {KITH_MESH_TORUS_KNOT, .as.torus_knot = {2, 0.5F, 32, 32, 2, 3}}},
        {"torus_knot", "{p: 5}", {KITH_MESH_TORUS_KNOT, .as.torus_knot = {2, 0.5F, 32, 32, 5, 3}}},
    };
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        kith_mesh_config config = resolved(cases[i].source, cases[i].params, 0);
        assert_memory_equal(&config, &cases[i].expected, sizeof config);
    }
    assert_true(resolved("capsule", "{radius: 2}", 1).as.capsule.height == 4);
}

TEST(a_file_source_splits_after_its_extension)
{
    kith_mesh_config config = resolved("c#/props.GLB#crate #2", "{size: 1}", 1);
    assert_int_equal(config.kind, KITH_MESH_FILE);
    assert_int_equal(config.as.file.path_length, strlen("c#/props.GLB"));
    assert_string_equal(config.as.file.name, "crate #2");
}

TEST(a_material_written_in_c_is_checked)
{
    kith_report report = {0};
    kith_path path = kith_path_root(&report, NULL, NULL);
    kith_mesh_def mesh = {.source = "box", .pbr = &(kith_pbr_material){.roughness = NAN}};
    kith_check_mesh_def(&path, NULL, &mesh);
    assert_error(&report.last_error, KITH_ERROR_VALUE, "material.roughness");
    mesh =
        (kith_mesh_def){.source = "box", .standard = &(kith_standard_material){.emissive.b = -1}};
    kith_check_mesh_def(&path, NULL, &mesh);
    assert_error(&report.last_error, KITH_ERROR_VALUE, "material.emissive");
}

TEST(lack_of_memory_adds_nothing_and_leaks_nothing)
{
    test_path path = write_temporary_text("crate.yaml", crate);
    kith_status status = KITH_ERROR_MEMORY;
    for (long nth = 1; status != KITH_OK; nth++) {
        counting_memory memory = {0};
        kith_allocator allocator = counting_allocator(&memory);
        kith_registry *registry = with_behaviors(kith_registry_create(&allocator));
        memory.refuse = memory.allocations + nth;
        status = kith_register_definition_file(registry, path.text, NULL);
        assert_int_equal(status, memory.allocations < memory.refuse ? KITH_OK : KITH_ERROR_MEMORY);
        assert_int_equal(kith_find_class(registry, "Crate") != NULL, status == KITH_OK);
        kith_registry_destroy(registry);
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_reaches_the_class_and_outlives_the_file),
        cmocka_unit_test(state_and_tags_come_in_layers_but_not_on_restore),
        cmocka_unit_test(one_definition_a_list_or_a_map_with_a_list),
        cmocka_unit_test(a_wrong_shape_or_composition_is_refused_at_its_place),
        cmocka_unit_test(a_wrong_part_is_refused_at_its_place),
        cmocka_unit_test(every_problem_is_reported_on_request),
        cmocka_unit_test(hex_colours_are_srgb),
        cmocka_unit_test(primitives_have_the_dimensions_of_babylon),
        cmocka_unit_test(a_file_source_splits_after_its_extension),
        cmocka_unit_test(a_material_written_in_c_is_checked),
        cmocka_unit_test(lack_of_memory_adds_nothing_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
