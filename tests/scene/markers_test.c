// Markers' custom properties, and instances of Blender's collections.
#include "scene/scene_rig.h"

#include "core/base/memory.h"

#include <kith/diff.h>
#include <kith/global.h>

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

static kith_sim *load_with_new_markers(const char *save)
{
    kith_sim *sim = open_level_with("yard.yaml", true);
    assert_done(sim, kith_load_file(sim, temporary_path(save).text));
    assert_done(sim, kith_spawn_new_markers(sim));
    return sim;
}

#define TWO_KITS KIT("Kit", -3, 1, 2) "," KIT("Kit.001", 3, 4, 5)

TEST(a_save_keeps_to_its_instance_when_a_second_is_placed_in_front)
{
    write_level("");
    for (int i = 0; i < 4; i++) {
        const char *save = i % 2 ? "one.json" : "one.sav";
        bool door_left = i >= 2;
        write_scene("yard.gltf", "0", KIT("Kit", -3, 1, 2));
        kith_sim *sim = open_level("yard.yaml");
        assert_true(holds(sim, entity_of(sim, "arena-2"), "nodeName", "Door"));
        set(sim, entity_of(sim, "arena-2"), "position", "[0, 5, 0]");
        if (door_left) kith_despawn(sim, entity_of(sim, "arena-2"));
        close_rig(reload(sim, "yard.yaml", save));
        close_rig(sim);

        write_scene("yard.gltf", "3, 0", TWO_KITS);
        sim = load_with_new_markers(save);
        assert_int_equal(kith_entity_count(sim), 4 - door_left);
        assert_point(node_position(sim, "Kit/Door"), -3, 5, 0);
        assert_true(door_left || holds(sim, entity_of(sim, "arena-2"), "nodeName", "Kit/Door"));
        assert_at(sim, entity_of(sim, "arena-3"), 3, 0, 0);
        assert_at(sim, entity_of(sim, "arena-4"), 3, 0, 0);
        assert_string_equal(rig_of(sim)->problems.text, "");
        close_rig(reload(sim, "yard.yaml", "two.sav"));
        close_rig(sim);
    }
}

TEST(a_save_has_still_seen_an_instance_whose_namesakes_have_gone)
{
    write_level("");
    write_scene("yard.gltf", "0, 3", TWO_KITS);
    kith_sim *sim = open_level("yard.yaml");
    set(sim, entity_of(sim, "arena-1"), "target", "null");
    kith_despawn(sim, entity_of(sim, "arena-1"));
    kith_despawn(sim, entity_of(sim, "arena-3")); // and its door with it
    assert_done(sim, kith_save_file(sim, temporary_path("two.sav").text));
    close_rig(sim);
    write_scene("yard.gltf", "0", KIT("Kit", -3, 1, 2));
    sim = load_with_new_markers("two.sav");
    assert_int_equal(kith_entity_count(sim), 1);
    assert_at(sim, entity_of(sim, "arena-2"), -3, 0, 0);
    close_rig(sim);
}

static bool count_difference(void *count, const kith_difference *difference)
{
    (void)difference;
    return ++*(int *)count;
}

TEST(a_save_that_lists_no_parents_takes_the_first_instance_and_says_so)
{
    write_level("");
    write_scene("yard.gltf", "0", KIT("Kit", -3, 1, 2));
    kith_sim *sim = open_level("yard.yaml");
    kith_value old = *snapshot_of(sim);
    kith_value *section = (kith_value *)kith_value_find(&old, "level");
    assert_string_equal(section->as.members[--section->count].key, "parents");
    int differences = 0;
    assert_done(sim, kith_diff(NULL, &old, snapshot_of(sim), count_difference, &differences, NULL));
    assert_int_equal(differences, 0);

    write_scene("yard.gltf", "0, 3", TWO_KITS);
    kith_sim *loaded = open_level_with("yard.yaml", true);
    assert_done(loaded, kith_restore(loaded, &old));
    assert_contains(rig_of(loaded)->problems.text, "taken to be Kit/Door");
    assert_done(loaded, kith_spawn_new_markers(loaded));
    assert_int_equal(kith_entity_count(loaded), 4);
    assert_at(loaded, entity_of(loaded, "arena-2"), -3, 0, 0);
    close_rig(loaded);
    close_rig(sim);
}

#define LOOSE_KIT                                                                                  \
    "{'name': 'Switch', 'extras': {'spawn': 'fuse', 'target': " LINK(                              \
        "Door") "}},"                                                                              \
                "{'name': 'Door', 'translation': [7, 0, 0], 'extras': {'entity': 'door'}}"

TEST(a_collection_may_be_in_the_scene_beside_its_instance)
{
    write_level("");
    write_scene("yard.gltf", "0, 1", LOOSE_KIT);
    kith_sim *sim = open_level("yard.yaml");
    assert_done(sim, kith_save_file(sim, temporary_path("loose.sav").text));
    close_rig(sim);

    write_scene("yard.gltf", "0, 3, 4", KIT("Kit", -3, 1, 2) "," LOOSE_KIT);
    sim = open_level("yard.yaml");
    assert_true(holds(sim, entity_of(sim, "arena-1"), "target", "arena-2"));
    assert_true(holds(sim, entity_of(sim, "arena-3"), "target", "arena-4"));
    assert_true(holds(sim, entity_of(sim, "arena-4"), "nodeName", "/Door"));
    close_rig(reload(sim, "yard.yaml", "both.json"));
    close_rig(sim);

    sim = load_with_new_markers("loose.sav");
    assert_int_equal(kith_entity_count(sim), 4);
    assert_at(sim, entity_of(sim, "arena-2"), 7, 0, 0);
    assert_at(sim, entity_of(sim, "arena-3"), -3, 0, 0);
    assert_string_equal(rig_of(sim)->problems.text, "");
    close_rig(sim);
}

TEST(instances_may_share_a_name_but_adopted_siblings_may_not)
{
    write_level("");
    write_scene("yard.gltf", "0, 3", KIT("Kit", -3, 1, 2) "," KIT("Kit", 3, 4, 5));
    kith_sim *sim = open_level("yard.yaml");
    assert_true(holds(sim, entity_of(sim, "arena-3"), "target", "arena-4"));
    assert_true(holds(sim, entity_of(sim, "arena-4"), "nodeName", "Kit#2/Door"));
    close_rig(reload(sim, "yard.yaml", "same.sav"));

    write_scene("yard.gltf", "0",
                "{'name': 'Kit', 'children': [1, 2]}, {'name': 'Door'},"
                "{'name': 'Door', 'extras': {'entity': 'door'}}");
    assert_int_equal(enter_file(sim, "yard.yaml", NULL), KITH_ERROR_DUPLICATE);
    assert_contains(rig_of(sim)->problems.text, "give each a name of its own");
    close_rig(sim);
}

static const kith_type entity_list = {KITH_KIND_LIST, .size = sizeof(kith_list),
                                      .element = &kith_type_entity};
static const kith_list nobody;
static const kith_field crew_field = {"crew", &entity_list, .initial = &nobody};
static const kith_behavior crewed = {.name = "Crewed", .fields = &crew_field, .field_count = 1};

TEST(a_list_of_objects_links_to_their_entities)
{
    write_temporary_text("ship.yaml", "{name: ship, scene: ship.gltf, spawns: {s: {entity: Ship}},"
                                      " definitions: [{type: Ship, behaviors: [Crewed]}]}");
    write_scene("ship.gltf", "0, 1",
                "{'name': 'A', 'extras': {'spawn': 's', 'crew': [" LINK("B") "," LINK(
                    "A") "]}},"
                         "{'name': 'B', 'extras': {'spawn': 's'}}");
    kith_sim *sim = open_scene();
    assert_done(sim, kith_register_behavior(kith_sim_registry(sim), &crewed, NULL));
    assert_done(sim, enter_file(sim, "ship.yaml", NULL));
    assert_true(holds(sim, entity_of(sim, "arena-1"), "crew", "[arena-2, arena-1]"));
    close_rig(sim);
}

TEST(a_levels_globals_name_entities_as_its_entries_do)
{
    static const kith_class team = {.name = "Team", .own = &crewed, .global = true};
    write_level(", globals: {Team: {crew: [Gate, Kit.001/Door, arena-1]}},"
                " place: [{entity: Thing, displayName: Gate}]");
    write_scene("yard.gltf", "0, 3", TWO_KITS);
    kith_sim *sim = open_scene();
    assert_done(sim, kith_register_class(kith_sim_registry(sim), NULL, &team, NULL));
    assert_done(sim, enter_file(sim, "yard.yaml", NULL));
    assert_true(holds(sim, kith_global_at(sim, 0), "crew", "[arena-5, arena-4, arena-1]"));

    write_level(", globals: {Team: {crew: [Nobody]}}");
    assert_int_not_equal(enter_file(sim, "yard.yaml", NULL), KITH_OK);
    assert_contains(kith_last_error(sim)->message, "yard.yaml:1:");
    assert_contains(kith_last_error(sim)->message, "Nobody");
    close_rig(sim);
}

TEST(a_new_entry_is_told_when_a_save_cannot_say_whom_it_names)
{
    write_level("");
    write_scene("yard.gltf", "0, 3", TWO_KITS);
    kith_sim *sim = open_level("yard.yaml");
    assert_done(sim, kith_save_file(sim, temporary_path("two.sav").text));
    close_rig(sim);
    write_level(", place: [{entity: Watched, config: {target: Kit/Door, parentID: Kit/Switch}}]");
    sim = load_with_new_markers("two.sav");
    assert_true(holds(sim, entity_of(sim, "arena-5"), "target", "arena-2"));
    assert_contains(rig_of(sim)->problems.text, "which entity \"Kit/Switch\" spawned");
    close_rig(sim);
}

// A search for each link, or a climb for each marker, would take minutes here.
TEST(many_named_entries_and_deeply_nested_markers_take_linear_time)
{
    enum { COUNT = 50000 };
    kith_buffer level = {0}, scene = {0};
    kith_buffer_text(&level,
                     "name: yard\nscene: yard.gltf\nspawns: {s: {entity: Thing}}\nplace:\n");
    kith_buffer_text(&scene, "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}],"
                             " \"nodes\": [");
    for (int i = 1; i <= COUNT; i++) {
        kith_buffer_format(&level, "- {entity: Watched, displayName: e%d, config: {target: e%d}}\n",
                           i, i % COUNT + 1);
        kith_buffer_format(&scene,
                           "{\"extras\": {\"spawn\": \"s\"}, \"translation\": [1, 0, 0],"
                           " \"children\": [%d]},",
                           i);
    }
    kith_buffer_text(&scene, "{}]}");
    write_temporary_text("yard.yaml", level.data);
    write_temporary_text("yard.gltf", scene.data);
    kith_buffer_free(&level);
    kith_buffer_free(&scene);
    kith_sim *sim = open_level("yard.yaml");
    assert_at(sim, entity_of(sim, "arena-50000"), COUNT, 0, 0);
    assert_true(holds(sim, entity_of(sim, "arena-54321"), "target", "arena-54322"));
    assert_true(holds(sim, entity_of(sim, "arena-100000"), "target", "arena-50001"));
    close_rig(sim);
}

// So would a climb from each place through the adopted nodes above it.
TEST(places_among_deeply_nested_adopted_nodes_take_linear_time)
{
    enum { COUNT = 50000 };
    kith_buffer scene = {0};
    kith_buffer_text(&scene, "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}],"
                             " \"nodes\": [");
    for (int i = 1; i <= COUNT; i++)
        kith_buffer_format(&scene,
                           "{\"name\": \"n%d\", \"extras\": {\"%s\": \"s\"},"
                           " \"translation\": [1, 0, 0], \"children\": [%d]},",
                           i, i % 2 ? "entity" : "spawn", i);
    kith_buffer_text(&scene, "{}]}");
    write_temporary_text("yard.gltf", scene.data);
    kith_buffer_free(&scene);
    write_temporary_text("yard.yaml", "{name: yard, scene: yard.gltf, spawns: {s: {entity: Thing}},"
                                      " entities: {s: {entity: Thing}}}");
    kith_sim *sim = open_level("yard.yaml");
    assert_at(sim, entity_of(sim, "arena-50000"), COUNT, 0, 0);
    close_rig(sim);
}

TEST(a_load_over_a_running_level_forgets_which_ids_its_markers_had)
{
    write_temporary_text("yard.yaml", "{name: yard, place: [{entity: Thing, displayName: Gate},"
                                      " {entity: Thing, displayName: Well}]}");
    kith_sim *sim = open_level("yard.yaml");
    assert_done(sim, kith_save_file(sim, temporary_path("old.sav").text));
    close_rig(sim);

    // A new game now gives the gate the ID that the well has in the save.
    write_temporary_text(
        "yard.yaml", "{name: yard, place: [{entity: Watched, config: {target: Gate}},"
                     " {entity: Thing, displayName: Gate}, {entity: Thing, displayName: Well}]}");
    sim = open_level("yard.yaml");
    assert_done(sim, kith_load_file(sim, temporary_path("old.sav").text));
    assert_done(sim, kith_spawn_new_markers(sim));
    assert_true(holds(sim, entity_of(sim, "arena-3"), "target", "arena-1"));
    close_rig(sim);
}

// They were saved when the level had only Kit, whose door had been raised by 5.
TEST(the_stored_samples_that_list_parents_still_find_their_instance)
{
    static const char *const samples[] = {SOURCE_DIR "/tests/samples/release-0.2/nested-door.json",
                                          SOURCE_DIR "/tests/samples/release-0.2/nested-door.sav"};
    write_level("");
    write_scene("yard.gltf", "3, 0", TWO_KITS);
    for (int i = 0; i < KITH_COUNT_OF(samples); i++) {
        kith_sim *sim = open_level_with("yard.yaml", true);
        assert_done(sim, kith_load_file(sim, samples[i]));
        assert_at(sim, entity_of(sim, "yard-1"), -3, 5, 0);
        assert_string_equal(rig_of(sim)->problems.text, "");
        close_rig(sim);
    }
}

TEST(a_misspelled_link_gets_the_nearest_name)
{
    write_scene("yard.gltf", "0, 3", TWO_KITS);
    kith_sim *sim = open_scene();
    write_level(", place: [{entity: Thing, config: {parentID: Gaet}},"
                " {entity: Thing, displayName: Gate}]");
    assert_refused(sim, enter_file(sim, "yard.yaml", NULL), KITH_ERROR_UNKNOWN,
                   "did you mean \"Gate\"?");
    write_level(", place: [{entity: Watched, config: {target: Kit/Dor}}]");
    assert_refused(sim, enter_file(sim, "yard.yaml", NULL), KITH_ERROR_UNKNOWN,
                   "did you mean \"Kit/Door\"?");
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
        cmocka_unit_test(a_save_keeps_to_its_instance_when_a_second_is_placed_in_front),
        cmocka_unit_test(a_save_has_still_seen_an_instance_whose_namesakes_have_gone),
        cmocka_unit_test(a_save_that_lists_no_parents_takes_the_first_instance_and_says_so),
        cmocka_unit_test(a_collection_may_be_in_the_scene_beside_its_instance),
        cmocka_unit_test(instances_may_share_a_name_but_adopted_siblings_may_not),
        cmocka_unit_test(a_list_of_objects_links_to_their_entities),
        cmocka_unit_test(a_levels_globals_name_entities_as_its_entries_do),
        cmocka_unit_test(a_new_entry_is_told_when_a_save_cannot_say_whom_it_names),
        cmocka_unit_test(many_named_entries_and_deeply_nested_markers_take_linear_time),
        cmocka_unit_test(places_among_deeply_nested_adopted_nodes_take_linear_time),
        cmocka_unit_test(a_load_over_a_running_level_forgets_which_ids_its_markers_had),
        cmocka_unit_test(the_stored_samples_that_list_parents_still_find_their_instance),
        cmocka_unit_test(a_misspelled_link_gets_the_nearest_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
