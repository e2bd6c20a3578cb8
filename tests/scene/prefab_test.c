// Definitions that extend others, and that have children.
#include "scene/scene_rig.h"

#include "core/base/memory.h"

static void trace_create(kith_self self)
{
    kith_sim *sim = kith_self_sim(self);
    kith_entity target;
    kith_self_get(self, 0, &target);
    trace(sim, "%s%s", kith_entity_name(sim, kith_self_entity(self)), target ? "+" : "");
}

static kith_status define(kith_sim *sim, const char *yaml)
{
    static const kith_entity nobody = KITH_NONE;
    static const kith_field field = {
        .name = "target", .type = &kith_type_entity, .initial = &nobody};
    static const kith_behavior aim = {
        .name = "Aim", .fields = &field, .field_count = 1, .hooks = {.create = trace_create}};
    kith_value definitions = parse(sim, yaml);
    kith_report report = {.on_problem = record_problem, .user = &rig_of(sim)->problems};
    kith_status status = kith_register_behavior(kith_sim_registry(sim), &aim, &report);
    return status ? status
                  : kith_register_definitions(kith_sim_registry(sim), &definitions, &report);
}

#define TANK                                                                                       \
    "- {type: Tank, behaviors: [Aim], defaultState: {target: Top}, children: [\n"                  \
    "    {entity: Turret, displayName: Top, config: {position: [0, 1, 0]}},\n"                     \
    "    {entity: Lamp, tags: [lit], config: {target: Bulb}, children: [\n"                        \
    "      {entity: Lamp, displayName: Bulb, config: {target: root}}]}]}\n"                        \
    "- {type: Turret, behaviors: [Aim], defaultState: {target: Barrel}, children: [\n"             \
    "    {entity: Barrel, config: {position: [0, 0, 2], target: root}}]}\n"                        \
    "- {type: Barrel, behaviors: [Aim]}\n"                                                         \
    "- {type: Lamp, behaviors: [Aim]}\n"

TEST(one_spawn_makes_the_whole_with_its_references)
{
    kith_sim *sim = open_scene();
    assert_int_equal(define(sim, TANK), KITH_OK);
    kith_entity tank = spawn(sim, "Tank", "{position: [5, 0, 0]}");
    assert_int_equal(kith_entity_count(sim), 5);
    assert_trace(sim, "Barrel+ Turret+ Lamp+ Lamp+ Tank+ ");
    assert_at(sim, entity_of(sim, "arena-3"), 5, 1, 2);
    assert_true(kith_has_tag(sim, entity_of(sim, "arena-4"), "lit"));
    static const char *const targets[][2] = {{"arena-1", "arena-2"},
                                             {"arena-2", "arena-3"},
                                             {"arena-3", "arena-2"},
                                             {"arena-4", "arena-5"},
                                             {"arena-5", "arena-1"}};
    for (int i = 0; i < KITH_COUNT_OF(targets); i++)
        assert_true(holds(sim, entity_of(sim, targets[i][0]), "target", targets[i][1]));

    // What the spawn gives beats the default, and each instance keeps to itself.
    assert_true(holds(sim, spawn(sim, "Tank", "{target: arena-1}"), "target", "arena-1"));
    assert_true(holds(sim, entity_of(sim, "arena-10"), "target", "arena-6"));
    kith_despawn(sim, tank);
    assert_int_equal(kith_entity_count(sim), 5);
    assert_int_equal(
        kith_spawn_many(sim, kith_find_class(kith_sim_registry(sim), "Turret"), 2, NULL, NULL), 2);
    assert_int_equal(kith_entity_count(sim), 9);
    close_rig(sim);
}

TEST(a_restore_spawns_no_children_afresh)
{
    kith_sim *sim = open_scene(), *loaded = open_scene();
    assert_int_equal(define(sim, TANK) | define(loaded, TANK), KITH_OK);
    spawn(sim, "Tank", "{}");
    kith_despawn(sim, entity_of(sim, "arena-3"));
    assert_done(sim, kith_save_file(sim, temporary_path("tank.json").text));
    assert_done(loaded, kith_load_file(loaded, temporary_path("tank.json").text));
    assert_int_equal(kith_entity_count(loaded), 4);
    assert_int_equal(kith_hash(loaded), kith_hash(sim));
    close_rig(sim);
    close_rig(loaded);
}

TEST(a_spawn_that_fails_leaves_no_trace)
{
    static const char *const cases[][2] = {
        {"{entity: Lanp}", "did you mean \"Lamp\"?"},
        {"{entity: Plain}", "not a node entity"},
        {"{entity: Lamp, config: {position: up}}", "position"},
        {"{entity: Lamp, config: {target: Tnak}}", "did you mean \"Tank\"?"},
        {"{entity: Tank, config: {target: Tank}}", "2 parts of Bad go by \"Tank\""},
    };
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        char text[1024];
        snprintf(text, sizeof text,
                 TANK "- {type: Bad, behaviors: [], children: [{entity: Tank}, %s]}", cases[i][0]);
        kith_sim *sim = open_scene();
        assert_int_equal(define(sim, text), KITH_OK);
        uint64_t before = kith_hash(sim);
        assert_int_equal(kith_spawn(sim, "Bad", kith_value_null()), KITH_NONE);
        assert_int_equal(kith_spawn_with_id(sim, "Bad", "boss", kith_value_null()), KITH_NONE);
        assert_contains(kith_last_error(sim)->message, cases[i][1]);
        assert_contains(kith_last_error(sim)->message, "text:9:");
        assert_int_equal(kith_hash(sim), before);
        assert_trace(sim, "");
        assert_int_not_equal(kith_spawn_with_id(sim, "Tank", "boss", kith_value_null()), KITH_NONE);
        close_rig(sim);
    }
}

TEST(running_out_of_memory_spawns_nothing)
{
    for (long refuse = 1;; refuse++) {
        counting_memory memory = {0};
        kith_sim_def def = arena_def();
        def.allocator = counting_allocator(&memory);
        kith_sim *sim = open_scene_with(def);
        assert_int_equal(define(sim, TANK), KITH_OK);
        uint64_t before = kith_hash(sim);
        memory.refuse = memory.allocations + refuse;
        kith_entity tank = kith_spawn(sim, "Tank", kith_value_null());
        bool refused = memory.allocations >= memory.refuse;
        memory.refuse = 0;
        assert_int_equal(kith_entity_count(sim), tank ? 5 : 0);
        assert_true(tank || kith_hash(sim) == before);
        close_rig(sim);
        assert_int_equal(memory.live_blocks, 0);
        if (!refused) break;
    }
}

TEST(extends_overrides_the_keys_that_it_gives)
{
    kith_sim *sim = open_scene();
    assert_int_equal(
        define(sim, "- {type: Boss, extends: Elite, mesh: null, children: [], behaviors: [Named]}\n"
                    "- {type: Elite, extends: Grunt, tags: [elite], defaultState: {ttl: 9},\n"
                    "   mesh: {material: {color: [1, 0, 0]}}}\n"
                    "- {type: Grunt, behaviors: [Named, Lifetime], tags: [weak], poolable: true,\n"
                    "   defaultState: {ttl: 2, displayName: Bob}, children: [{entity: Thing}],\n"
                    "   mesh: {source: box, params: {size: 3}, visible: false}}\n"),
        KITH_OK);
    kith_entity elite = spawn(sim, "Elite", "{}");
    assert_true(holds(sim, elite, "ttl", "9") && holds(sim, elite, "displayName", "Bob"));
    assert_true(holds(sim, elite, "tags", "[elite]"));
    assert_int_equal(kith_entity_count(sim), 2);
    const kith_class *made = kith_find_class(kith_sim_registry(sim), "Elite");
    assert_string_equal(made->mesh.source, "box");
    assert_true(made->poolable && made->mesh.hidden && made->mesh.standard->color.g == 0);
    assert_near(kith_value_number(kith_value_find(&made->mesh.params, "size"), 0), 3, 0);

    made = kith_find_class(kith_sim_registry(sim), "Boss");
    assert_true(!made->mesh.source && made->behavior_count == 1 && made->children.count == 0);
    assert_true(holds(sim, spawn(sim, "Boss", "{}"), "tags", "[elite]"));
    close_rig(sim);
}

TEST(cycles_and_missing_bases_are_errors)
{
    static const char *const cases[][2] = {
        {"{type: A, extends: Thnig}",
         "text:1:20: error: A: extends: unknown entity \"Thnig\"; did you"},
        {"{type: A, extends: A}", "cycle"},
        {"[{type: A, extends: B}, {type: B, extends: A}]", "cycle"},
        {"{type: A, behaviors: [], children: [{entity: Thing, children: [{entity: A}]}]}", "cycle"},
        {"[{type: A, behaviors: [], children: [{entity: B}]},"
         " {type: B, behaviors: [], children: [{entity: A}]}]",
         "cycle: B > A > B"},
        {"{type: A, behaviors: [], node: false, children: [{entity: Thing}]}", "needs a node"},
        {"{type: A, behaviors: [], children: [{entity: Thing, confg: {}}]}", "mean \"config\"?"},
        {"{type: A, behaviors: [], children: [{entity: Thing, config: {parentID: x}}]}",
         "parentID"},
        {"{type: A, behaviors: [Aim], defaultState: {target: Thong}, children: [{entity: Thing}]}",
         "did you mean \"Thing\"?"},
    };
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        kith_sim *sim = open_scene();
        assert_int_not_equal(define(sim, cases[i][0]), KITH_OK);
        assert_contains(rig_of(sim)->problems.text, cases[i][1]);
        assert_null(kith_find_class(kith_sim_registry(sim), "A"));
        close_rig(sim);
    }
}

TEST(a_prefab_that_doubles_at_each_depth_meets_the_limit)
{
    kith_sim *sim = open_scene();
    for (int depth = 0; depth < 40; depth++) {
        char text[256];
        snprintf(text, sizeof text,
                 "{type: D%d, behaviors: [], children: [{entity: D%d}, {entity: D%d}]}", depth,
                 depth + 1, depth + 1);
        assert_int_equal(define(sim, text), KITH_OK);
    }
    assert_int_equal(define(sim, "{type: D40, behaviors: []}"), KITH_OK);
    assert_int_equal(kith_spawn(sim, "D0", kith_value_null()), KITH_NONE);
    assert_error(kith_last_error(sim), KITH_ERROR_LIMIT, "10000");
    spawn(sim, "D30", "{}");
    assert_int_equal(kith_entity_count(sim), 2047);
    close_rig(sim);
}

TEST(long_names_find_the_built_ins_unless_the_game_has_them)
{
    static const kith_behavior own = {.name = "MotionBehavior"};
    kith_sim *sim = open_scene();
    kith_registry *registry = kith_sim_registry(sim);
    assert_int_equal(kith_register_behavior(registry, &own, NULL), KITH_OK);
    assert_int_equal(define(sim, "{type: A, behaviors: [NamedBehavior, MotionBehavior]}"), KITH_OK);
    assert_ptr_equal(kith_find_class(registry, "A")->behaviors[0],
                     kith_find_behavior(registry, "Named"));
    assert_ptr_equal(kith_find_class(registry, "A")->behaviors[1], &own);
    assert_null(kith_find_behavior(registry, "WatcherBehavior"));
    assert_int_equal(define(sim, "{type: B, behaviors: [namedBehaviour]}"), KITH_ERROR_UNKNOWN);
    assert_contains(rig_of(sim)->problems.text, "did you mean \"Named\"");
    assert_int_equal(define(sim, "{type: B, behaviors: [EntityLifetimeComponent]}"),
                     KITH_ERROR_UNKNOWN);
    assert_contains(rig_of(sim)->problems.text, "did you mean \"Lifetime\"");
    close_rig(sim);
}

TEST(a_levels_own_definition_may_extend_a_later_one)
{
    write_temporary_text("later.yaml", "{name: a, place: [{entity: Big}], definitions: ["
                                       "{type: Big, extends: Small, tags: [big]},"
                                       "{type: Small, behaviors: [], defaultState: {hp: 3}}]}");
    kith_sim *sim = open_level("later.yaml");
    assert_true(holds(sim, kith_first(sim, &(kith_query){.tag = "big"}), "hp", "3"));
    close_rig(sim);
}

TEST(prefabs_lie_a_hundred_deep_in_either_order_of_defining)
{
    for (int outermost_first = 0; outermost_first < 2; outermost_first++) {
        kith_sim *sim = open_scene();
        assert_int_equal(define(sim, "{type: D0, behaviors: []}"), KITH_OK);
        for (int i = 1; i <= 101; i++) {
            int depth = outermost_first ? 102 - i : i;
            char text[256];
            snprintf(text, sizeof text, "{type: D%d, behaviors: [], children: [{entity: D%d}]}",
                     depth, depth - 1);
            assert_int_equal(define(sim, text),
                             depth == 101 && !outermost_first ? KITH_ERROR_LIMIT : KITH_OK);
        }
        assert_int_equal(kith_spawn(sim, "D101", kith_value_null()), KITH_NONE);
        assert_contains(rig_of(sim)->problems.text, "deeper than the limit of 100");
        spawn(sim, "D100", "{}");
        assert_int_equal(kith_entity_count(sim), 101);
        close_rig(sim);
    }
}

TEST(a_spawn_that_fails_leaves_its_node_and_the_claimed_ids_alone)
{
    write_temporary_text("yard.yaml", "{name: yard, scene: yard.gltf}");
    write_scene("yard.gltf", "0", "{'name': 'Door', 'translation': [1, 0, 0], 'extras': {'a': 1}}");
    kith_sim *sim = open_level("yard.yaml");
    assert_int_equal(define(sim, "{type: Bad, behaviors: [], children: [{entity: Thing},"
                                 " {entity: Thing}, {entity: Plain}]}"),
                     KITH_OK);
    assert_int_not_equal(kith_spawn_with_id(sim, "Thing", "arena-2", kith_value_null()), KITH_NONE);
    uint64_t before = kith_hash(sim);
    assert_int_equal(kith_spawn(sim, "Bad", parse(sim, "{nodeName: Door, position: [9, 0, 0]}")),
                     KITH_NONE);
    assert_point(node_position(sim, "Door"), 1, 0, 0);
    assert_int_equal(kith_hash(sim), before);
    assert_string_equal(kith_entity_id(sim, spawn(sim, "Thing", "{}")).text, "arena-1");
    assert_string_equal(kith_entity_id(sim, spawn(sim, "Thing", "{}")).text, "arena-3");
    close_rig(sim);
}

TEST(a_spawn_with_an_id_does_not_copy_the_earlier_ids)
{
    counting_memory memory = {0};
    kith_sim_def def = arena_def();
    def.allocator = counting_allocator(&memory);
    kith_sim *sim = open_scene_with(def);
    assert_int_equal(define(sim, "{type: Pair, behaviors: [], children: [{entity: Thing}]}"),
                     KITH_OK);
    long allocations[2];
    for (int given = 0; given < 2; given++) {
        long before = memory.allocations;
        for (int i = 0; i < 1000; i++) {
            char id[16];
            snprintf(id, sizeof id, "pair%d", i);
            assert_true(kith_spawn_with_id(sim, "Pair", given ? id : NULL, kith_value_null()));
        }
        allocations[given] = memory.allocations - before;
    }
    // The list of IDs doubles a few times, where a copy of it would allocate for every spawn.
    assert_true(allocations[1] < allocations[0] + 100);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_spawn_makes_the_whole_with_its_references),
        cmocka_unit_test(a_restore_spawns_no_children_afresh),
        cmocka_unit_test(a_spawn_that_fails_leaves_no_trace),
        cmocka_unit_test(running_out_of_memory_spawns_nothing),
        cmocka_unit_test(extends_overrides_the_keys_that_it_gives),
        cmocka_unit_test(cycles_and_missing_bases_are_errors),
        cmocka_unit_test(a_prefab_that_doubles_at_each_depth_meets_the_limit),
        cmocka_unit_test(long_names_find_the_built_ins_unless_the_game_has_them),
        cmocka_unit_test(a_levels_own_definition_may_extend_a_later_one),
        cmocka_unit_test(prefabs_lie_a_hundred_deep_in_either_order_of_defining),
        cmocka_unit_test(a_spawn_that_fails_leaves_its_node_and_the_claimed_ids_alone),
        cmocka_unit_test(a_spawn_with_an_id_does_not_copy_the_earlier_ids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
