// What a level or a load must not get wrong, however its parts are ordered or its memory runs out.
#include "scene_rig.h"

#include <kith/mesh_source.h>
#include <kith/pool.h>

TEST(an_entry_may_name_one_that_is_placed_later)
{
    write_temporary_text("yard.yaml",
                         "name: arena\n"
                         "definitions: [{type: Lever, behaviors: [Watcher]}]\n"
                         "place:\n"
                         "  - {entity: Lever, config: {target: arena-3, parentID: arena-2}}\n"
                         "  - {entity: Lever, config: {target: arena-2}}\n"
                         "  - {entity: Lever, config: {target: arena-1}}\n");
    kith_sim *sim = open_level("yard.yaml");
    assert_true(holds(sim, entity_of(sim, "arena-1"), "target", "arena-3"));
    assert_true(holds(sim, entity_of(sim, "arena-2"), "target", "arena-2"));
    assert_true(holds(sim, entity_of(sim, "arena-3"), "target", "arena-1"));
    assert_int_equal(kith_parent(sim, entity_of(sim, "arena-1")), entity_of(sim, "arena-2"));
    close_rig(sim);
}

TEST(one_that_never_comes_or_closes_a_cycle_is_refused_at_its_place)
{
    static const char *const configs[][2] = {{"target: arena-9", "arena-9"},
                                             {"parentID: arena-1", "cycle"}};
    for (int i = 0; i < 2; i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "name: arena\ndefinitions: [{type: Lever, behaviors: [Watcher]}]\n"
                 "place: [{entity: Lever, config: {%s}}]\n",
                 configs[i][0]);
        test_path path = write_temporary_text("lost.yaml", text);
        kith_sim *sim = open_scene();
        assert_int_not_equal(enter_file(sim, "lost.yaml", NULL), KITH_OK);
        const kith_error *error = kith_last_error(sim);
        assert_contains(error->message + error->text_offset, configs[i][1]);
        assert_string_equal(error->file, path.text);
        assert_int_equal(error->line, 3);
        assert_int_equal(error->column, i ? 44 : 42);
        assert_int_equal(kith_entity_count(sim), 0);
        close_rig(sim);
    }
}

static int count_in_trace(kith_sim *sim, const char *word)
{
    int count = 0;
    for (const char *at = rig_of(sim)->trace; (at = strstr(at, word)); at++) count++;
    clear_trace(sim);
    return count;
}

TEST(an_adopted_entity_hears_mesh_loaded_after_a_load_but_not_after_a_rollback)
{
    write_scene("door.gltf", "0", "{'name': 'Door', 'extras': {'entity': 'door'}}");
    write_temporary_text(
        "door.yaml",
        "name: arena\nscene: door.gltf\n"
        "definitions: [{type: Gate, behaviors: [Watcher]}]\nentities: {door: {entity: Gate}}\n");
    kith_sim *sim = open_level("door.yaml");
    assert_int_equal(count_in_trace(sim, "mesh"), 1);
    assert_done(sim, kith_rollback(checkpoint_of(sim)));
    assert_int_equal(count_in_trace(sim, "mesh"), 0);
    for (int i = 0; i < 2; i++) {
        kith_sim *loaded = reload(sim, "door.yaml", i ? "door.sav" : "door.json");
        run_steps(loaded, 2);
        assert_int_equal(count_in_trace(loaded, "mesh"), 1);
        close_rig(loaded);
    }
    close_rig(sim);
}

TEST(an_entity_with_a_model_hears_mesh_loaded_at_its_spawn_and_after_a_load)
{
    write_scene("statue.gltf", "0", "{'name': 'Statue'}");
    write_temporary_text("park.yaml",
                         "name: arena\nplace: [{entity: Statue}]\n"
                         "definitions: [{type: Statue, behaviors: [Watcher], model: statue.gltf}]");
    kith_sim *sim = open_level("park.yaml");
    assert_int_equal(count_in_trace(sim, "mesh"), 1);
    kith_sim *loaded = reload(sim, "park.yaml", "park.sav");
    run_steps(loaded, 2);
    assert_int_equal(count_in_trace(loaded, "mesh"), 1);
    close_rig(loaded);
    close_rig(sim);
}

TEST(a_spawn_from_a_warm_pool_has_its_mesh_at_once)
{
    kith_sim *sim = open_scene();
    kith_value shell =
        parse(sim, "{type: Shell, behaviors: [Watcher], poolable: true, mesh: {source: box}}");
    assert_int_equal(kith_register_definitions(kith_sim_registry(sim), &shell, NULL), KITH_OK);
    assert_done(sim, kith_add_meshes(sim, NULL));
    assert_done(sim, kith_pool_prewarm(sim, "Shell", 1, kith_value_null()));
    assert_done(sim, kith_wait_for_meshes(sim));
    kith_entity entity = spawn(sim, "Shell", "{}");
    assert_non_null(describe(sim, kith_entity_node(sim, entity)).mesh);
    assert_int_equal(count_in_trace(sim, "mesh"), 1);
    run_steps(sim, 2);
    assert_int_equal(count_in_trace(sim, "mesh"), 0);
    close_rig(sim);
}

TEST(a_json_load_that_lacks_memory_fails_or_is_whole)
{
    // Strings so long that each needs a block of its own.
    static char text[20000];
    memset(text, 'x', sizeof text - 1);
    kith_sim *source = open_rig(arena_def(), NULL);
    kith_class note = {.name = "Note"};
    assert_int_equal(kith_register_class(kith_sim_registry(source), NULL, &note, NULL), KITH_OK);
    for (int i = 0; i < 8; i++) {
        text[i] = i % 2 ? '\n' : 'y';
        assert_true(
            kith_spawn(source, "Note", KITH_MAP(KITH_KEY("text", kith_value_string(text)))));
    }
    const void *save;
    size_t size;
    assert_done(source,
                kith_save_memory(source, KITH_SAVE_JSON, rig_of(source)->arena, &save, &size));

    for (long refused = 1, reached = 1; reached; refused++) {
        counting_memory memory = {0};
        kith_sim_def def = arena_def();
        def.allocator = counting_allocator(&memory);
        def.registry = kith_sim_registry(source);
        kith_sim *sim = open_rig(def, NULL);
        uint64_t empty = kith_hash(sim);
        memory.refuse = memory.allocations + refused;
        kith_status status = kith_load_memory(sim, save, size);
        reached = memory.allocations >= memory.refuse;
        assert_true(status == KITH_OK || (reached && status == KITH_ERROR_MEMORY));
        assert_int_equal(kith_hash(sim), status == KITH_OK ? kith_hash(source) : empty);
        close_rig(sim);
    }
    close_rig(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_may_name_one_that_is_placed_later),
        cmocka_unit_test(one_that_never_comes_or_closes_a_cycle_is_refused_at_its_place),
        cmocka_unit_test(an_adopted_entity_hears_mesh_loaded_after_a_load_but_not_after_a_rollback),
        cmocka_unit_test(an_entity_with_a_model_hears_mesh_loaded_at_its_spawn_and_after_a_load),
        cmocka_unit_test(a_spawn_from_a_warm_pool_has_its_mesh_at_once),
        cmocka_unit_test(a_json_load_that_lacks_memory_fails_or_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
