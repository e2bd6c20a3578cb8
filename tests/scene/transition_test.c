// Going from one level to another, and running out of memory on the way.
#include "scene_rig.h"

#include <kith/timer.h>

static int write_levels(void **state)
{
    (void)state;
    write_scene("town.gltf", "0, 1",
                "{'name': 'Start', 'translation': [1, 0, 0], 'extras': {'spawn': 'hero'}},"
                "{'name': 'Well', 'translation': [0, 0, 9], 'extras': {'entity': 'well'}}");
    write_temporary_text("town.yaml", "name: town\nscene: town.gltf\n"
                                      "definitions: [{type: Hero, behaviors: [Watcher]}]\n"
                                      "spawns: {hero: {entity: Hero, displayName: Ann}}\n"
                                      "entities: {well: {entity: Watched}}\n");
    write_scene("cave.gltf", "0, 1, 2",
                "{'name': 'Mouth', 'translation': [0, 50, 0]},"
                "{'name': 'Chest', 'translation': [3, 0, 0], 'extras': {'entity': 'chest'}},"
                "{'name': 'Roost', 'extras': {'spawn': 'bat', 'target': {'name': 'Chest',"
                " 'type': 'Object'}}}");
    write_temporary_text("cave.yaml", "name: cave\nscene: cave.gltf\n"
                                      "definitions: [{type: Bat, behaviors: [Watcher]}]\n"
                                      "spawns: {bat: {entity: Bat}}\n"
                                      "entities: {chest: {entity: Thing}}\n");
    // Its fault shows only once the old level is gone and its own first entity has spawned.
    write_temporary_text("trap.yaml",
                         "name: trap\ndefinitions: [{type: Bat, behaviors: []}]\n"
                         "place: [{entity: Bat}, {entity: Bat, config: {nodeName: X}}]");
    return 0;
}

static kith_entering_def carrying(const kith_entity *entities, int count, const char *arrival)
{
    kith_entering_def entering = kith_default_entering_def();
    entering.carry = entities;
    entering.carry_count = count;
    entering.arrival = arrival;
    return entering;
}

TEST(a_transition_carries_the_chosen_and_keeps_the_name_and_the_counter)
{
    kith_sim *sim = open_level("town.yaml");
    kith_entity party[] = {entity_of(sim, "arena-1"),
                           spawn(sim, "Thing", "{parentID: arena-2, position: [0, 1, 0]}"),
                           spawn(sim, "Plain", "{}")};
    kith_entity sword = spawn(sim, "Thing", "{parentID: arena-1, position: [0, 0, 2]}");
    kith_checkpoint *before = checkpoint_of(sim);
    clear_trace(sim);
    kith_entering_def entering = carrying(party, 3, "Mouth");
    assert_done(sim, kith_change_level(sim, "cave.yaml", &entering));

    assert_trace(sim, "destroy:arena-2 ");
    assert_string_equal(kith_level_name(kith_current_level(sim)), "cave");
    assert_int_equal(kith_entity_count(sim), 6);
    assert_at(sim, party[0], 0, 50, 0);
    assert_at(sim, party[1], -1, 51, 9);
    assert_at(sim, sword, 0, 50, 2);
    assert_true(holds(sim, entity_of(sim, "arena-6"), "nodeName", "Chest"));
    assert_int_equal(kith_find_node(sim, "Well"), 0);
    assert_refused(sim, kith_rollback(before), KITH_ERROR_MISSING, "transition");

    assert_done(sim, kith_change_level(sim, "town.yaml", NULL));
    assert_int_equal(kith_entity_count(sim), 2);
    assert_at(sim, entity_of(sim, "arena-9"), 0, 0, 9);
    close_rig(sim);
}

TEST(a_failed_transition_leaves_the_old_level_running)
{
    kith_sim *sim = open_level("town.yaml");
    kith_entity hero = entity_of(sim, "arena-1");
    kith_entity well = entity_of(sim, "arena-2");
    kith_checkpoint *before = checkpoint_of(sim);
    set(sim, well, "position", "[0, 1, 9]");
    uint64_t hash = kith_hash(sim);

    kith_entering_def entering = carrying(&hero, 1, "Moth");
    assert_refused(sim, kith_change_level(sim, "gone.yaml", NULL), KITH_ERROR_IO, "gone.yaml");
    assert_refused(sim, kith_change_level(sim, "cave.yaml", &entering), KITH_ERROR_UNKNOWN, "Moth");
    entering = carrying(&well, 1, NULL);
    assert_refused(sim, kith_change_level(sim, "cave.yaml", &entering), KITH_ERROR_VALUE, "Well");
    entering = carrying(&hero, 1, NULL);
    assert_refused(sim, kith_change_level(sim, "trap.yaml", &entering), KITH_ERROR_UNKNOWN,
                   "\"X\"");

    assert_int_equal(kith_hash(sim), hash);
    assert_string_equal(kith_level_name(kith_current_level(sim)), "town");
    assert_null(kith_find_class(kith_sim_registry(sim), "Bat"));
    assert_int_equal(kith_entity_node(sim, well), kith_find_node(sim, "Well"));
    assert_at(sim, well, 0, 1, 9);
    assert_done(sim, kith_rollback(before));
    assert_at(sim, well, 0, 0, 9);
    assert_done(sim, kith_change_level(sim, "cave.yaml", &entering));
    assert_true(holds(sim, entity_of(sim, "arena-4"), "target", "arena-3"));
    assert_int_equal(kith_first(sim, &(kith_query){.name = "Bat"}), entity_of(sim, "arena-4"));
    close_rig(reload(sim, "town.yaml", "after-failure.sav"));
    close_rig(sim);
}

TEST(a_hook_changes_level_once_the_step_has_ended)
{
    kith_sim *sim = open_level("town.yaml");
    kith_entity hero = entity_of(sim, "arena-1");
    set(sim, hero, "exit", "trap.yaml");
    assert_refused(sim, kith_step(sim), KITH_ERROR_UNKNOWN, "\"X\"");
    assert_int_equal(kith_step_count(sim), 1);

    set(sim, hero, "exit", "cave.yaml");
    set(sim, entity_of(sim, "arena-2"), "exit", "trap.yaml");
    clear_trace(sim);
    run_steps(sim, 2);
    assert_trace(sim, "in:town in:town destroy:arena-2 ");
    assert_string_equal(kith_level_name(kith_current_level(sim)), "cave");
    assert_at(sim, hero, 1, 0, 0);
    close_rig(sim);
}

TEST(a_save_names_its_level_and_loads_from_any_other)
{
    static const char *const saves[] = {"cave.json", "cave.sav"};
    kith_sim *sim = open_level("town.yaml");
    kith_entity hero = entity_of(sim, "arena-1");
    const kith_value *in_town = snapshot_of(sim);
    uint64_t town_hash = kith_hash(sim);
    kith_entering_def entering = carrying(&hero, 1, NULL);
    assert_done(sim, kith_change_level(sim, "cave.yaml", &entering));
    const kith_value *level = kith_value_find(snapshot_of(sim), "level");
    assert_string_equal(kith_value_find(level, "name")->as.string, "cave");

    for (int i = 0; i < 4; i++) {
        kith_sim *loaded = reload(sim, i < 2 ? "town.yaml" : "cave.yaml", saves[i % 2]);
        assert_string_equal(kith_level_name(kith_current_level(loaded)), "cave");
        assert_at(loaded, entity_of(loaded, "arena-3"), 3, 0, 0);
        assert_id(loaded, spawn(loaded, "Hero", "{}"), "arena-5");
        close_rig(loaded);
    }

    kith_checkpoint *in_cave = checkpoint_of(sim);
    assert_done(sim, kith_restore(sim, in_town));
    assert_int_equal(kith_hash(sim), town_hash);
    assert_point(node_position(sim, "Well"), 0, 0, 9);
    assert_refused(sim, kith_rollback(in_cave), KITH_ERROR_MISSING, "transition");

    kith_sim *levelless = open_scene();
    assert_refused(levelless, kith_restore(levelless, in_town), KITH_ERROR_MISSING, "\"town\"");
    close_rig(levelless);
    close_rig(sim);
}

static void *resize_up_to_8_megabytes(void *user, void *block, size_t size)
{
    (void)user;
    if (size > 0) return size <= 8 << 20 ? realloc(block, size) : NULL;
    free(block);
    return NULL;
}

TEST(carrying_every_link_of_a_long_chain_takes_linear_memory)
{
    enum { LENGTH = 5000 };
    kith_sim_def def = arena_def();
    def.allocator.resize = resize_up_to_8_megabytes;
    kith_sim *sim = open_scene_with(def);
    assert_done(sim, enter_file(sim, "town.yaml", NULL));
    kith_entity chain[LENGTH] = {entity_of(sim, "arena-1")};
    for (int i = 1; i < LENGTH; i++)
        chain[i] = kith_spawn_child(sim, chain[i - 1], "Thing", kith_value_null());
    kith_entering_def entering = carrying(chain, LENGTH, "Mouth");
    assert_done(sim, kith_change_level(sim, "cave.yaml", &entering));
    assert_at(sim, chain[LENGTH - 1], 0, 50, 0);
    close_rig(sim);
}

typedef kith_status attempt_fn(kith_sim *sim);

static kith_status enter_town(kith_sim *sim)
{
    return kith_change_level(sim, temporary_path("town.yaml").text, NULL);
}

static kith_status spawn_sword(kith_sim *sim)
{
    kith_value state = parse(sim, "{displayName: Sword, tags: [sharp], exit: none}");
    return kith_spawn_child(sim, entity_of(sim, "arena-1"), "Watched", state)
               ? KITH_OK
               : kith_last_error(sim)->code;
}

static kith_status go_to_cave(kith_sim *sim)
{
    kith_entity hero = entity_of(sim, "arena-1");
    kith_entering_def entering = carrying(&hero, 1, "Mouth");
    return kith_change_level(sim, "cave.yaml", &entering);
}

static kith_status load_json(kith_sim *sim)
{
    return kith_load_file(sim, temporary_path("away.json").text);
}

static kith_status load_binary(kith_sim *sim)
{
    return kith_load_file(sim, temporary_path("away.sav").text);
}

// Refuses the attempt's nth allocation in a new simulation. False once it makes fewer than that.
static bool survives_refusal(attempt_fn *attempt, long n, uint64_t *outcome)
{
    counting_memory memory = {0};
    kith_sim_def def = arena_def();
    def.allocator = counting_allocator(&memory);
    kith_sim *sim = open_scene_with(def);
    if (attempt != enter_town) assert_done(sim, enter_town(sim));
    uint64_t hash = kith_hash(sim);
    memory.refuse = memory.allocations + n;
    kith_status status = attempt(sim);
    bool refused = memory.allocations >= memory.refuse;
    memory.refuse = 0;
    if (status != KITH_OK) {
        assert_refused(sim, status, KITH_ERROR_MEMORY, "memory");
        assert_int_equal(kith_hash(sim), hash);
        if (attempt != enter_town) assert_at(sim, entity_of(sim, "arena-2"), 0, 0, 9);
        assert_done(sim, attempt(sim));
    }
    if (*outcome == 0) *outcome = kith_hash(sim);
    assert_int_equal(kith_hash(sim), *outcome);
    close_rig(sim);
    assert_int_equal(memory.live_blocks, 0);
    return refused;
}

TEST(each_allocation_can_fail_without_a_change_or_a_leak)
{
    static attempt_fn *const attempts[] = {enter_town, spawn_sword, go_to_cave, load_json,
                                           load_binary};
    kith_sim *sim = open_level("town.yaml");
    assert_done(sim, spawn_sword(sim));
    assert_done(sim, go_to_cave(sim));
    assert_done(sim, kith_save_file(sim, temporary_path("away.json").text));
    assert_done(sim, kith_save_file(sim, temporary_path("away.sav").text));
    close_rig(sim);
    for (size_t i = 0; i < sizeof attempts / sizeof *attempts; i++) {
        uint64_t outcome = 0;
        assert_false(survives_refusal(attempts[i], 1000000, &outcome));
        long n = 1;
        while (survives_refusal(attempts[i], n, &outcome)) n++;
        assert_true(n > 1);
    }
}

TEST(timers_go_with_their_targets_and_those_with_none_stay)
{
    static const kith_type bell = {KITH_KIND_RECORD, "bell", .size = 1};
    kith_sim *sim = open_level("town.yaml");
    assert_done(sim, kith_register_event(kith_sim_registry(sim), &bell, NULL));
    const kith_entity targets[] = {entity_of(sim, "arena-1"), entity_of(sim, "arena-2"), KITH_NONE};
    for (int i = 0; i < 3; i++)
        assert_done(sim,
                    kith_start_timer(sim, &(kith_event){&bell, .target = targets[i]}, 10 + i, 0));
    run_steps(sim, 4);
    kith_entering_def entering = carrying(targets, 1, NULL);
    assert_done(sim, kith_change_level(sim, "cave.yaml", &entering));
    assert_int_equal(kith_list_timers(sim, NULL, 0), 2);
    assert_int_equal(kith_timer_steps_left(sim, targets[0], &bell), 6);
    assert_int_equal(kith_timer_steps_left(sim, KITH_NONE, &bell), 8);
    close_rig(sim);
}

TEST(a_later_levels_2d_scene_is_not_dropped_in_silence)
{
    write_temporary_text("flat.yaml", "name: flat\narcade: {entities: [{name: x}]}");
    kith_sim *sim = open_level("flat.yaml");
    assert_string_equal(rig_of(sim)->problems.text, "");
    assert_done(sim, kith_change_level(sim, "flat.yaml", NULL));
    assert_contains(rig_of(sim)->problems.text, "flat.yaml:2:9: warning: arcade");
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transition_carries_the_chosen_and_keeps_the_name_and_the_counter),
        cmocka_unit_test(a_failed_transition_leaves_the_old_level_running),
        cmocka_unit_test(a_hook_changes_level_once_the_step_has_ended),
        cmocka_unit_test(a_save_names_its_level_and_loads_from_any_other),
        cmocka_unit_test(carrying_every_link_of_a_long_chain_takes_linear_memory),
        cmocka_unit_test(each_allocation_can_fail_without_a_change_or_a_leak),
        cmocka_unit_test(timers_go_with_their_targets_and_those_with_none_stay),
        cmocka_unit_test(a_later_levels_2d_scene_is_not_dropped_in_silence),
    };
    return cmocka_run_group_tests(tests, write_levels, NULL);
}
