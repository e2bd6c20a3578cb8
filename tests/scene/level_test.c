// Levels: their files, markers, adoption, and their part of a save.
#include "scene_rig.h"

static const char yard_level[] =
    "name: yard\n"
    "scene: yard.gltf\n"
    "definitions:\n"
    "  - {type: Guard, behaviors: [Watcher], tags: [enemy], defaultState: {exit: '', hp: 5}}\n"
    "spawns:\n"
    "  guard: {entity: Guard, displayName: Bob, tags: [wave, enemy], config: {hp: 9},\n"
    "          debugCollider: true}\n"
    "entities:\n"
    "  door: {entity: Watched}\n"
    "place:\n"
    "  - {entity: Plain}\n";

// The scene's order is Camp, Second, First, House, Door, Handle, Gate.
static void write_yard(void)
{
    write_scene(
        "yard.gltf", "2, 3, 6",
        "{'name': 'First', 'translation': [0, 1, 0], 'extras': {'spawn': 'guard'}},"
        "{'name': 'Second', 'translation': [1, 0, 0], 'scale': [-3, 3, 3],"
        " 'extras': {'spawn': 'guard'}},"
        "{'name': 'Camp', 'children': [1, 0], 'translation': [10, 0, 0], 'scale': [2, 2, 2],"
        " 'rotation': " QUARTER_TURN "},"
        "{'name': 'House', 'children': [4], 'translation': [0, 0, 20]},"
        "{'name': 'Door', 'children': [5], 'translation': [1, 0, 0], 'scale': [-2, 1, 1],"
        " 'extras': {'entity': 'door'}},"
        "{'name': 'Handle', 'translation': [1, 0, 0]},"
        "{'name': 'Gate', 'translation': [5, 5, 5]}");
    write_temporary_text("yard.yaml", yard_level);
}

static kith_sim *open_yard(void)
{
    write_yard();
    return open_level("yard.yaml");
}

TEST(spawn_markers_give_world_places_in_scene_order_and_are_disposed)
{
    kith_sim *sim = open_yard();
    assert_string_equal(kith_level_name(kith_current_level(sim)), "yard");
    assert_int_equal(kith_entity_count(sim), 4);
    assert_at(sim, entity_of(sim, "arena-1"), 10, 0, -2);
    assert_at(sim, entity_of(sim, "arena-2"), 10, 2, 0);
    assert_string_equal(kith_entity_name(sim, entity_of(sim, "arena-4")), "Plain");

    kith_node_info guard = describe(sim, kith_entity_node(sim, entity_of(sim, "arena-1")));
    assert_int_equal(guard.parent, 0);
    assert_point(guard.local.scale, 1, 1, 1);
    assert_point(kith_quat_rotate(guard.local.rotation, (kith_vec3){1, 0, 0}), 0, 0, -1);
    assert_int_equal(kith_find_node(sim, "First"), 0);
    assert_int_equal(describe(sim, kith_find_node(sim, "Camp")).first_child, 0);
    assert_string_equal(rig_of(sim)->problems.text, "");
    close_rig(sim);
}

TEST(an_entry_is_laid_over_the_definition_and_a_restore_uses_neither)
{
    kith_sim *sim = open_yard();
    kith_entity guard = entity_of(sim, "arena-1");
    assert_string_equal(kith_entity_name(sim, guard), "Guard");
    assert_true(holds(sim, guard, "displayName", "Bob"));
    assert_true(holds(sim, guard, "debugCollider", "true"));
    assert_true(holds(sim, guard, "tags", "[enemy, wave]"));
    assert_int_equal(integer_of(sim, guard, "hp"), 9);
    assert_int_equal(integer_of(sim, spawn(sim, "Guard", "{}"), "hp"), 5);

    kith_value bare = parse(sim, "{format: 1, entities: [{id: a, name: Guard, state: {}}]}");
    assert_done(sim, kith_restore(sim, &bare));
    assert_true(holds(sim, entity_of(sim, "a"), "tags", "[]"));
    assert_refused(sim, kith_get(sim, entity_of(sim, "a"), "hp", &bare), KITH_ERROR_UNKNOWN, "hp");
    close_rig(sim);
}

TEST(an_adopted_node_keeps_its_place_parent_and_mirrored_scale)
{
    kith_sim *sim = open_yard();
    kith_entity door = entity_of(sim, "arena-3");
    assert_trace(sim, "mesh:arena-3 ");
    assert_true(holds(sim, door, "nodeName", "Door"));
    assert_true(holds(sim, door, "position", "{x: 1, y: 0, z: 0}"));
    assert_int_equal(kith_entity_node(sim, door), kith_find_node(sim, "Door"));
    assert_int_equal(describe(sim, kith_entity_node(sim, door)).parent,
                     kith_find_node(sim, "House"));
    assert_int_equal(kith_parent(sim, door), KITH_NONE);
    assert_point(node_position(sim, "Handle"), -1, 0, 20);

    set(sim, door, "position", "[1, 3, 0]");
    assert_point(node_position(sim, "Handle"), -1, 3, 20);
    set(sim, door, "parentID", "arena-2");
    assert_at(sim, door, 10, 5, -1);
    set(sim, door, "parentID", "null");
    assert_at(sim, door, 1, 3, 20);
    close_rig(sim);
}

TEST(a_spawn_moves_an_adopted_node_only_by_what_it_supplies)
{
    kith_sim *sim = open_yard();
    assert_at(sim, spawn(sim, "Thing", "{nodeName: Gate, rotation: " QUARTER_TURN "}"), 5, 5, 5);
    kith_entity camp = spawn(sim, "Thing", "{nodeName: Camp, position: [0, 0, 0]}");
    kith_mat4 world = kith_world_matrix(sim, camp);
    assert_point(kith_mat4_point(&world, (kith_vec3){1, 0, 0}), 0, 0, -2);

    kith_value bare =
        parse(sim, "{format: 1, entities: [{id: a, name: Thing, state: {nodeName: Gate}}]}");
    assert_done(sim, kith_restore(sim, &bare));
    assert_at(sim, entity_of(sim, "a"), 5, 5, 5);
    assert_point(node_position(sim, "Camp"), 10, 0, 0);
    close_rig(sim);
}

TEST(a_node_that_cannot_be_adopted_is_named)
{
    kith_sim *sim = open_yard();
    assert_no_spawn(sim, kith_spawn(sim, "Thing", parse(sim, "nodeName: Gat")), KITH_ERROR_UNKNOWN,
                    "no node named \"Gat\"; did you mean \"Gate\"");
    assert_no_spawn(sim, kith_spawn(sim, "Thing", parse(sim, "nodeName: Door")),
                    KITH_ERROR_DUPLICATE, "arena-3 has already adopted the node \"Door\"");
    assert_no_spawn(sim, kith_spawn(sim, "Thing", parse(sim, "nodeName: First")),
                    KITH_ERROR_UNKNOWN, "disposed");
    assert_no_spawn(sim,
                    kith_spawn(sim, "Thing", parse(sim, "{nodeName: House, parentID: arena-3}")),
                    KITH_ERROR_HIERARCHY, "cycle");
    kith_value lost =
        parse(sim, "{format: 1, entities: [{id: a, name: Thing, state: {nodeName: Shed}}]}");
    assert_refused(sim, kith_restore(sim, &lost), KITH_ERROR_UNKNOWN, "\"Shed\"");
    close_rig(sim);
}

TEST(an_adopted_node_outlives_its_entity_and_saves_remember_where)
{
    static const char *const saves[] = {"left.json", "left.sav"};
    kith_sim *sim = open_yard();
    kith_entity door = entity_of(sim, "arena-3");
    kith_checkpoint *before = checkpoint_of(sim);
    set(sim, door, "position", "[1, 3, 0]");
    kith_despawn(sim, door);
    assert_true(describe(sim, kith_find_node(sim, "Door")).visible);
    assert_point(node_position(sim, "Handle"), -1, 3, 20);
    for (int i = 0; i < 2; i++) {
        kith_sim *loaded = reload(sim, "yard.yaml", saves[i]);
        assert_int_equal(kith_entity_count(loaded), 3);
        assert_point(node_position(loaded, "Handle"), -1, 3, 20);
        assert_at(loaded, spawn(loaded, "Thing", "nodeName: Door"), 1, 3, 20);
        close_rig(loaded);
    }

    assert_done(sim, kith_rollback(before));
    assert_point(node_position(sim, "Handle"), -1, 0, 20);
    set(sim, door, "parentID", "arena-2");
    kith_despawn(sim, entity_of(sim, "arena-2"));
    assert_false(kith_alive(sim, door));
    assert_point(node_position(sim, "Handle"), 10, 2, 1);
    kith_sim *loaded = reload(sim, "yard.yaml", "left.json");
    assert_point(node_position(loaded, "Handle"), 10, 2, 1);
    close_rig(loaded);
    close_rig(sim);
}

TEST(restoring_passes_over_markers_and_new_ones_spawn_on_request)
{
    write_scene("camp.gltf", "0, 1",
                "{'name': 'A', 'extras': {'spawn': 'x'}}, {'name': 'B', 'extras': {'spawn': 'x'}}");
    write_temporary_text("camp.yaml",
                         "{name: camp, scene: camp.gltf, spawns: {x: {entity: Thing}}}");
    kith_sim *sim = open_level("camp.yaml");
    kith_despawn(sim, entity_of(sim, "arena-1"));

    write_scene("camp.gltf", "2, 0, 1",
                "{'name': 'A', 'extras': {'spawn': 'x'}}, {'name': 'B', 'extras': {'spawn': 'x'}},"
                "{'name': 'New', 'translation': [7, 0, 0], 'extras': {'spawn': 'x'}}");
    kith_sim *later = open_level_with("camp.yaml", true);
    assert_int_equal(kith_entity_count(later), 0);
    assert_done(later, kith_restore(later, snapshot_of(sim)));
    assert_int_equal(kith_entity_count(later), 1);
    assert_done(later, kith_spawn_new_markers(later));
    assert_done(later, kith_spawn_new_markers(later));
    assert_int_equal(kith_entity_count(later), 2);
    assert_at(later, entity_of(later, "arena-3"), 7, 0, 0);
    close_rig(later);
    close_rig(sim);
}

TEST(a_named_place_entry_stays_seen_when_it_moves_and_its_class_is_renamed)
{
    write_temporary_text("hoard.yaml",
                         "{name: hoard, definitions: [{type: Coin, behaviors: []}], place: ["
                         "{entity: Coin, displayName: A}, {entity: Coin, displayName: B}]}");
    kith_sim *sim = open_level("hoard.yaml");
    kith_despawn(sim, entity_of(sim, "arena-2"));

    write_temporary_text("changes.yaml",
                         "migrations: [{version: 2, changes: [{renameClass: Coin, to: Thing}]}]");
    write_temporary_text("hoard.yaml",
                         "{name: hoard, migrations: changes.yaml, place: ["
                         "{entity: Thing, displayName: New, config: {position: [7, 0, 0]}},"
                         "{entity: Thing, displayName: A}, {entity: Thing, displayName: B}]}");
    kith_sim *later = open_level_with("hoard.yaml", true);
    assert_done(later, kith_restore(later, snapshot_of(sim)));
    assert_done(later, kith_spawn_new_markers(later));
    assert_int_equal(kith_entity_count(later), 2);
    assert_at(later, entity_of(later, "arena-3"), 7, 0, 0);
    close_rig(later);
    close_rig(sim);
}

TEST(a_property_that_points_at_a_marked_node_becomes_its_id)
{
    write_scene("links.gltf", "0, 1, 2",
                "{'name': 'Button', 'extras': {'use': 'x', 'target': {'name': 'Door', 'type':"
                " 'Object'}, 'lamp': {'name': 'Rock', 'type': 'Object'}}},"
                "{'name': 'Door', 'extras': {'put': 'x', 'opener': {'name': 'Button', 'type':"
                " 'Object'}}}, {'name': 'Rock'}");
    write_temporary_text("links.yaml", "name: links\nscene: /links.gltf\n"
                                       "markers: {spawn: put, entity: use}\n"
                                       "spawns: {x: {entity: Thing}}\n"
                                       "entities: {x: {entity: Watched}}\n");
    kith_sim *sim = open_level("links.yaml");
    assert_true(holds(sim, entity_of(sim, "arena-1"), "target", "arena-2"));
    assert_true(holds(sim, entity_of(sim, "arena-2"), "opener", "arena-1"));
    assert_contains(rig_of(sim)->problems.text, "\"Rock\", which has no marker");
    close_rig(sim);
}

TEST(a_marker_on_a_mesh_counts_as_its_nodes)
{
    write_temporary_text(
        "data.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}],"
        "\"nodes\": [{\"name\": \"Door\", \"mesh\": 0}],"
        "\"meshes\": [{\"extras\": {\"entity\": \"x\"},"
        "  \"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
        "\"accessors\": [{\"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}]}");
    write_temporary_text("data.yaml",
                         "{name: a, scene: data.gltf, entities: {x: {entity: Thing}}}");
    kith_sim *sim = open_level("data.yaml");
    assert_true(holds(sim, entity_of(sim, "arena-1"), "nodeName", "Door"));
    close_rig(sim);
}

TEST(a_scene_without_extras_draws_a_warning_about_the_export_option)
{
    write_scene("bare.gltf", "0", "{'name': 'Rock'}");
    write_temporary_text("bare.yaml", "{name: bare, scene: bare.gltf}");
    kith_sim *sim = open_level("bare.yaml");
    assert_int_equal(rig_of(sim)->problems.warnings, 1);
    assert_contains(rig_of(sim)->problems.text, "Custom Properties");
    close_rig(sim);
}

TEST(paths_are_under_the_levels_folder_or_the_asset_root)
{
    write_scene("assets/scenes/far.gltf", "0", "{'name': 'A', 'extras': {'spawn': 'x'}}");
    write_temporary_text("assets/levels/classes.yaml", "- {type: Near, behaviors: []}");
    test_path path = write_temporary_text("assets/levels/far.yaml",
                                          "{name: far, scene: /scenes/far.gltf, definitions: "
                                          "[classes.yaml], spawns: {x: {entity: Near}}}");
    kith_report report = {0};
    assert_null(kith_level_read(path.text, NULL, NULL, &report));
    assert_error(&report.last_error, KITH_ERROR_IO, "levels/scenes/far.gltf");

    kith_sim *sim = open_scene();
    kith_level *level = kith_level_read(path.text, temporary_path("assets").text, NULL, &report);
    assert_done(sim, kith_enter_level(sim, level, NULL));
    assert_string_equal(kith_entity_name(sim, entity_of(sim, "arena-1")), "Near");
    close_rig(sim);
}

TEST(a_bad_level_gives_one_error_that_says_where)
{
    static const char *const cases[][3] = {
        {"name: a\nspwans: {}", "bad.yaml:2:1", "did you mean \"spawns\""},
        {"place: []", "bad.yaml:1", "\"name\""},
        {"- 1", "bad.yaml:1", "a level is a map"},
        {"name: a\nplace:\n- {entity: Thnig}", "bad.yaml:3:12", "did you mean \"Thing\""},
        {"name: a\nplace:\n- {entity: Thing, tgas: []}", "bad.yaml:3:19", "did you mean \"tags\""},
        {"name: a\nplace:\n- {entity: Thing, tags: [a, a]}", "bad.yaml:3", "\"a\""},
        {"name: a\nplace:\n- {entity: Thing, config: {position: up}}", "bad.yaml:3", "position"},
        {"name: a\nplace:\n- {entity: Thing, config: {parentID: x}}", "bad.yaml:3", "parentID"},
        {"name: a\nphysics: true", "bad.yaml:2", "kith_add_physics"},
        {"name: a\nscene: ../", "bad.yaml:2", "outside"},
        {"name: a\nscene: gone.glb", "bad.yaml:2", "gone.glb"},
        {"name: a\ndefinitions: [gone.yaml]", "bad.yaml:2", "gone.yaml"},
        {"name: a\nscene: one.gltf\nentities: {dor: {entity: Thing}}", "node \"Door\"", "\"dor\""},
        {"name: a\nscene: one.gltf\nentities: {door: {entity: Plain}}", "bad.yaml:3", "adopt"},
        {"name: a\nscene: two.gltf\nentities: {door: {entity: Thing}}", "two.gltf",
         "2 nodes named \"Door\""},
    };
    write_scene("one.gltf", "0", "{'name': 'Door', 'extras': {'entity': 'door'}}");
    write_scene("two.gltf", "0, 1",
                "{'name': 'Door', 'extras': {'entity': 'door'}}, {'name': 'Door'}");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        kith_sim *sim = open_scene();
        uint64_t hash = kith_hash(sim);
        write_temporary_text("bad.yaml", cases[i][0]);
        assert_int_not_equal(enter_file(sim, "bad.yaml", NULL), KITH_OK);
        assert_contains(rig_of(sim)->problems.text, cases[i][1]);
        assert_contains(rig_of(sim)->problems.text, cases[i][2]);
        assert_int_equal(rig_of(sim)->problems.errors, 1);
        assert_null(kith_current_level(sim));
        assert_int_equal(kith_hash(sim), hash);
        close_rig(sim);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spawn_markers_give_world_places_in_scene_order_and_are_disposed),
        cmocka_unit_test(an_entry_is_laid_over_the_definition_and_a_restore_uses_neither),
        cmocka_unit_test(an_adopted_node_keeps_its_place_parent_and_mirrored_scale),
        cmocka_unit_test(a_spawn_moves_an_adopted_node_only_by_what_it_supplies),
        cmocka_unit_test(a_node_that_cannot_be_adopted_is_named),
        cmocka_unit_test(an_adopted_node_outlives_its_entity_and_saves_remember_where),
        cmocka_unit_test(restoring_passes_over_markers_and_new_ones_spawn_on_request),
        cmocka_unit_test(a_named_place_entry_stays_seen_when_it_moves_and_its_class_is_renamed),
        cmocka_unit_test(a_property_that_points_at_a_marked_node_becomes_its_id),
        cmocka_unit_test(a_marker_on_a_mesh_counts_as_its_nodes),
        cmocka_unit_test(a_scene_without_extras_draws_a_warning_about_the_export_option),
        cmocka_unit_test(paths_are_under_the_levels_folder_or_the_asset_root),
        cmocka_unit_test(a_bad_level_gives_one_error_that_says_where),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
