// Markers' custom properties, and instances of Blender's collections.
#include "scene/scene_rig.h"

#include "core/base/memory.h"

#define LINK(name) "{'name': '" name "', 'type': 'Object'}"

static void write_level(const char *rest)
{
    char text[1024];
    snprintf(
        text, sizeof text,
        "{name: yard, scene: yard.gltf, definitions: [{type: Fuse, behaviors: [Lifetime, Named,"
        " Watcher]}], spawns: {fuse: {entity: Fuse, config: {ttl: 2, displayName: Old}}},"
        " entities: {door: {entity: Thing}}%s}",
        rest);
    write_temporary_text("yard.yaml", text);
}

TEST(properties_go_into_fields_over_the_config)
{
    write_level("");
    write_scene(
        "yard.gltf", "0, 1",
        "{'name': 'A', 'extras': {'spawn': 'fuse', 'ttl': 50.0, 'enabled': 0, 'target': 'B',"
        " 'note': 'hi', '_RNA_UI': 1, 'cycles': {'x': 1}}},"
        "{'name': 'B', 'extras': {'spawn': 'fuse'}}");
    kith_sim *sim = open_level("yard.yaml");
    kith_entity first = entity_of(sim, "arena-1");
    assert_true(holds(sim, first, "ttl", "50") && holds(sim, first, "enabled", "false"));
    assert_true(holds(sim, first, "displayName", "Old") && holds(sim, first, "note", "hi"));
    assert_true(holds(sim, first, "target", "arena-2"));
    assert_true(holds(sim, entity_of(sim, "arena-2"), "ttl", "2"));
    assert_string_equal(rig_of(sim)->problems.text, "");
    kith_value value;
    assert_int_not_equal(kith_get(sim, first, "cycles", &value), KITH_OK);
    assert_int_not_equal(kith_get(sim, first, "spawn", &value), KITH_OK);
    close_rig(sim);
}

TEST(a_property_that_does_not_fit_draws_a_warning)
{
    static const char *const cases[][2] = {
        {"'ttl': 'long'", "node \"A\": ttl: expected"},
        {"'displayNmae': 'x'", "did you mean \"displayName\"?"},
        {"'target': 'Nobody'", "no marker is named \"Nobody\""},
        {"'ttl': " LINK("Oak"), "cannot hold an entity"},
        {"'target': {'name': 'Oak', 'type': 'Material'}", "only an object can stand for an entity"},
        {"'nodeName': 'Oak'", "the marker itself decides"},
    };
    write_level("");
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        char nodes[512];
        snprintf(nodes, sizeof nodes,
                 "{'name': 'A', 'extras': {'spawn': 'fuse', %s, 'finish': {'name': 'Oak', 'type': "
                 "'Material'}}}, {'name': 'Oak', 'extras': {'entity': 'door'}}",
                 cases[i][0]);
        write_scene("yard.gltf", "0, 1", nodes);
        kith_sim *sim = open_level("yard.yaml");
        assert_contains(rig_of(sim)->problems.text, cases[i][1]);
        assert_int_equal(rig_of(sim)->problems.warnings, 1);
        kith_entity first = entity_of(sim, "arena-1");
        assert_true(holds(sim, first, "ttl", "2") && holds(sim, first, "target", "null"));
        assert_true(holds(sim, first, "finish", "Oak"));
        close_rig(sim);
    }
}

#define KIT(name, x, first, second)                                                                \
    "{'name': '" name "', 'translation': [" #x ", 0, 0], 'children': [" #first ", " #second "]},"  \
    "{'name': 'Switch', 'extras': {'spawn': 'fuse', 'target': " LINK(                              \
        "Door") "}},"                                                                              \
                "{'name': 'Door', 'extras': {'entity': 'door'}}"

TEST(each_instance_has_its_own_entities_and_links)
{
    write_level(", place: [{entity: Watched, config: {target: Kit.001/Door}}]");
    write_scene("yard.gltf", "0, 3", KIT("Kit", -3, 1, 2) "," KIT("Kit.001", 3, 4, 5));
    kith_sim *sim = open_level("yard.yaml");
    assert_true(holds(sim, entity_of(sim, "arena-1"), "target", "arena-2"));
    assert_true(holds(sim, entity_of(sim, "arena-3"), "target", "arena-4"));
    assert_true(holds(sim, entity_of(sim, "arena-5"), "target", "arena-4"));
    assert_true(holds(sim, entity_of(sim, "arena-4"), "nodeName", "Kit.001/Door"));
    assert_int_equal(kith_find_node(sim, "Door"), 0);

    set(sim, entity_of(sim, "arena-4"), "position", "[0, 5, 0]");
    kith_despawn(sim, entity_of(sim, "arena-4"));
    kith_sim *loaded = reload(sim, "yard.yaml", "doors.json");
    assert_point(node_position(loaded, "Kit.001/Door"), 3, 5, 0);
    assert_point(node_position(loaded, "Kit/Door"), -3, 0, 0);
    assert_int_equal(kith_spawn(sim, "Thing", parse(sim, "{nodeName: Door}")), KITH_NONE);
    assert_contains(kith_last_error(sim)->message, "give a path, such as Kit/Door");
    close_rig(loaded);
    close_rig(sim);

    // An instance that is added in front is the new one, whatever the order.
    write_scene("yard.gltf", "6, 0, 3",
                KIT("Kit", -3, 1, 2) "," KIT("Kit.001", 3, 4, 5) "," KIT("Kit.002", 9, 7, 8));
    loaded = open_level_with("yard.yaml", true);
    assert_done(loaded, kith_load_file(loaded, temporary_path("doors.json").text));
    assert_done(loaded, kith_spawn_new_markers(loaded));
    assert_int_equal(kith_entity_count(loaded), 6);
    assert_at(loaded, entity_of(loaded, "arena-6"), 9, 0, 0);
    close_rig(loaded);
}

TEST(a_save_that_counted_repeated_markers_has_still_seen_them)
{
    write_level("");
    write_scene("yard.gltf", "0, 2",
                "{'name': 'Kit', 'children': [1]}, {'name': 'S', 'extras': {'spawn': 'fuse'}},"
                "{'name': 'Kit.001', 'children': [3]}, {'name': 'S', 'extras': {'spawn': 'fuse'}}");
    kith_sim *sim = open_level("yard.yaml");
    assert_done(sim, kith_save_file(sim, temporary_path("old.json").text));
    char *text = read_whole_file(temporary_path("old.json").text, NULL);
    static const char *const changes[][2] = {{"\"Kit/S\"", "\"S\"    "},
                                             {"\"Kit.001/S\"", "\"S#2\"      "}};
    for (int i = 0; i < KITH_COUNT_OF(changes); i++)
        memcpy(strstr(text, changes[i][0]), changes[i][1], strlen(changes[i][1]));
    assert_done(sim, kith_load_file(sim, write_temporary_text("old.json", text).text));
    assert_done(sim, kith_spawn_new_markers(sim));
    assert_int_equal(kith_entity_count(sim), 2);
    free(text);
    close_rig(sim);
}

TEST(an_entry_may_name_a_later_one)
{
    write_temporary_text("yard.yaml",
                         "{name: yard, place: [{entity: Watched, config: {target: Gate}},"
                         " {entity: Thing}, {entity: Thing, displayName: Gate}]}");
    kith_sim *sim = open_level("yard.yaml");
    assert_true(holds(sim, entity_of(sim, "arena-1"), "target", "arena-3"));
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(properties_go_into_fields_over_the_config),
        cmocka_unit_test(a_property_that_does_not_fit_draws_a_warning),
        cmocka_unit_test(each_instance_has_its_own_entities_and_links),
        cmocka_unit_test(a_save_that_counted_repeated_markers_has_still_seen_them),
        cmocka_unit_test(an_entry_may_name_a_later_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
