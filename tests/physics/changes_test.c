// A step visits only what has changed, and yet gives what a fresh look at everything would.
#include "physics/physics_rig.h"
#include "physics/world.h"
#include "scene/animation/animation.h"

#include <kith/animation.h>
#include <kith/columns.h>

#define MORE_CLASSES                                                                               \
    "[{type: Stool, behaviors: [Layers, Scaled], model: 'mesh.gltf#Stool'},"                       \
    " {type: Plank, behaviors: [], mesh: {source: box, params: {width: 2, height: 0.5}}},"         \
    " {type: Sized, behaviors: [Layers, Scaled]}]"

// Pad and Stool each have a top 4 wide at y = 0. Lid lies on Ground.
static kith_sim *open_yard(void)
{
    kith_sim *sim = open_cubes(
        "0, 1, 3, 5",
        "{'name': 'Ground', 'mesh': 0, 'scale': [12, 1, 12], 'translation': [0, -0.5, 0], "
        "'extras': {'collider': 'box'}},"
        "{'name': 'Pad', 'translation': [20, 0, 0], 'children': [2]}, {'mesh': 0, 'scale': [4, 1, "
        "4], 'translation': [0, -0.5, 0], 'extras': {'collider': 'box'}},"
        "{'name': 'Stool', 'translation': [0, -50, 0], 'children': [4]}, {'mesh': 0, 'scale': [4, "
        "1, 4], 'translation': [0, -0.5, 0], 'extras': {'collider': 'box'}},"
        "{'name': 'Lid', 'translation': [2, 0, 2], 'children': [6]}, {'mesh': 0, 'scale': [2, 0.2, "
        "2], 'translation': [0, 0.1, 0], 'extras': {'collider': 'box'}}");
    kith_value classes = parse(sim, MORE_CLASSES);
    assert_int_equal(kith_register_definitions(kith_sim_registry(sim), &classes, NULL), KITH_OK);
    return sim;
}

static kith_entity spawn_pad(kith_sim *sim, bool adopted)
{
    return adopted ? spawn(sim, "Sized", "{nodeName: Pad}")
                   : spawn(sim, "Stool", "{position: [40, 0, 0]}");
}

TEST(a_sleeper_falls_when_the_scenery_under_it_shrinks_or_changes_its_layers)
{
    static const char *const writes[][2] = {
        {"scale", "[0.1, 1, 0.1]"}, {"collisionLayer", "0"}, {"collisionMask", "2"}};
    for (int i = 0; i < 6; i++) {
        kith_sim *sim = open_yard();
        kith_entity pad = spawn_pad(sim, i % 2);
        kith_entity crate = spawnf(sim, "Crate", "{position: [%g, 0.5, 0]}", i % 2 ? 21.2 : 41.2);
        run_steps(sim, 60);
        assert_true(kith_Body_is_asleep(body_of(sim, crate)));
        set(sim, pad, writes[i / 2][0], writes[i / 2][1]);
        run_steps(sim, 60);
        assert_true(kith_world_position(sim, crate).y < -4);
        close_rig(sim);
    }
}

static bool hits_from_above(kith_sim *sim, float x, kith_collider_filter filter)
{
    return kith_cast_ray(sim, (kith_ray){{x, 9, 0}, {0, -1, 0}, 20}, &filter, NULL);
}

TEST(a_query_sees_at_once_the_new_layers_of_scenery_and_a_new_body_or_size)
{
    kith_sim *sim = open_yard();
    const kith_collider_filter second_layer = {.skipped_layers = ~2};
    for (int adopted = 0; adopted < 2; adopted++) {
        kith_entity pad = spawn_pad(sim, adopted);
        assert_false(hits_from_above(sim, adopted ? 20 : 40, second_layer));
        set(sim, pad, "collisionLayer", "2");
        assert_true(hits_from_above(sim, adopted ? 20 : 40, second_layer));
    }
    kith_entity things[] = {spawn(sim, "Thing", "{position: [60, 0, 0]}"),
                            spawn(sim, "Mote", "{}")};
    assert_false(hits_from_above(sim, 60, (kith_collider_filter){0}));
    assert_done(sim, kith_attach(sim, things[0], &kith_Body_behavior));
    assert_true(hits_from_above(sim, 60, (kith_collider_filter){0}));
    set(sim, things[0], "size", "[6, 1, 1]");
    assert_true(hits_from_above(sim, 62, (kith_collider_filter){0}));
    set(sim, things[1], "position", "[70, 0, 0]");
    assert_true(hits_from_above(sim, 70, (kith_collider_filter){0}));
    set(sim, things[1], "friction", "-1");
    assert_false(hits_from_above(sim, 70, (kith_collider_filter){0}));
    close_rig(sim);
}

static void raise_and_look(void *user, const kith_run *run)
{
    (void)user;
    kith_vec3 *positions = run->columns[0];
    for (int i = 0; i < run->count; i++) {
        positions[i].y += 1;
        kith_collider_hit hit;
        assert_true(kith_cast_ray(run->sim, (kith_ray){{60, 9, 0}, {0, -1, 0}, 20}, NULL, &hit));
        trace(run->sim, "%.1f", hit.distance);
    }
}

// One simulation has stepped, and the other has just been loaded and has read nothing yet.
TEST(a_column_query_that_moves_colliders_finds_them_where_they_were_when_it_began)
{
    static const kith_query_column position = {"position", NULL, true};
    const kith_column_query query = {&(kith_query){.behavior = &kith_Body_behavior}, &position, 1};
    kith_sim *sims[] = {open_yard(), open_yard()};
    spawn(sims[0], "Crate", "{mass: 0, position: [60, 0, 0]}");
    spawn(sims[0], "Crate", "{mass: 0, position: [70, 0, 0]}");
    run_steps(sims[0], 3);
    assert_done(sims[1], kith_restore(sims[1], snapshot_of(sims[0])));
    for (int i = 0; i < 2; i++) {
        for (int pass = 0; pass < 2; pass++)
            assert_done(sims[i], kith_each_run(sims[i], &query, raise_and_look, NULL));
        assert_trace(sims[i], "8.5 8.5 7.5 7.5 ");
        close_rig(sims[i]);
    }
}

static void look_around(kith_self self)
{
    (void)hits_from_above(kith_self_sim(self), 0, (kith_collider_filter){0});
}

TEST(a_query_in_the_middle_of_a_load_leaves_no_body_unscaled)
{
    static const kith_behavior looker = {.name = "Looker", .hooks = {.state_ready = look_around}};
    kith_sim *sim = open_physics();
    assert_done(sim, kith_attach(sim, spawn(sim, "Thing", "{}"), &looker));
    kith_entity crate = spawn(sim, "Crate", "{mass: 0, size: [1, 1, 1]}");
    assert_done(sim, kith_attach(sim, crate, &kith_Scaled_behavior));
    set(sim, crate, "scale", "[6, 1, 1]");
    assert_done(sim, kith_restore(sim, snapshot_of(sim)));
    assert_true(hits_from_above(sim, 2, (kith_collider_filter){0}));
    close_rig(sim);
}

TEST(the_models_of_an_earlier_level_are_not_read_again)
{
    kith_sim *sim = open_yard();
    kith_value classes = parse(sim, "[{type: Bench, behaviors: [], model: 'mesh.gltf#Stool'}]");
    assert_done(sim, kith_register_definitions(kith_sim_registry(sim), &classes, NULL));
    int number = kith_entry_of(sim, spawn(sim, "Bench", "{position: [40, 0, 0]}"))->number;
    assert_done(sim, enter_file(sim, "mesh.yaml", NULL));
    assert_false(hits_from_above(sim, 40, (kith_collider_filter){0}));
    assert_null(kith_scene_of(sim)->animation->models.items[number]);
    spawn(sim, "Bench", "{position: [40, 0, 0]}");
    assert_true(hits_from_above(sim, 40, (kith_collider_filter){0}));
    close_rig(sim);
}

TEST(a_loaded_model_keeps_its_colliders_though_memory_ran_out_as_it_was_read)
{
    close_rig(open_yard());
    kith_value classes = {0};
    kith_sim *saved = NULL;
    for (long nth = 0;; nth++) {
        counting_memory memory = {0};
        kith_sim_def def = arena_def();
        if (saved) def.allocator = counting_allocator(&memory);
        kith_sim *sim = open_physics_with(def);
        assert_done(sim, enter_file(sim, "mesh.yaml", NULL));
        if (!saved) classes = parse(sim, "[{type: Stool, behaviors: [], model: mesh.gltf#Stool}]");
        assert_done(sim, kith_register_definitions(kith_sim_registry(sim), &classes, NULL));
        if (!saved) {
            spawn_pad(saved = sim, false);
            continue;
        }
        assert_done(sim, kith_restore(sim, snapshot_of(saved)));
        memory.refuse = memory.allocations + nth;
        (void)hits_from_above(sim, 40, (kith_collider_filter){0});
        bool refused = memory.allocations >= memory.refuse;
        memory.refuse = 0;
        assert_true(hits_from_above(sim, 40, (kith_collider_filter){0}));
        close_rig(sim);
        if (!refused) break;
    }
    close_rig(saved);
}

// The other's cached shape is spoilt, and reading it would mend that.
TEST(moving_one_character_reads_no_other_again)
{
    kith_sim *sim = open_yard();
    kith_entity own = spawn(sim, "Walker", "{position: [0, 5, 0]}");
    kith_entity other = spawn(sim, "Walker", "{position: [3, 5, 0]}");
    assert_done(sim, kith_move_character(sim, own));
    kith_object *object = kith_object_of(kith_physics_of(sim), other);
    object->def.friction = 7;
    set(sim, own, "maxSlope", "9");
    assert_refused(sim, kith_move_character(sim, own), KITH_ERROR_VALUE, "maxSlope");
    assert_near(object->def.friction, 7, 0);
    close_rig(sim);
}

TEST(a_body_that_was_disabled_in_a_past_step_is_not_found_there)
{
    kith_sim *sim = open_physics();
    assert_done(sim, kith_keep_collider_history(sim, 20));
    kith_entity crate = spawn(sim, "Crate", "{mass: 0, enabled: false}");
    for (int i = 0; i < 2; i++) {
        run_steps(sim, 1);
        assert_done(sim, kith_set_enabled(sim, crate, true));
    }
    dpose pose;
    const kith_physics *physics = kith_physics_of(sim);
    assert_true(kith_past_pose(physics, kith_object_of(physics, crate), 0, &pose));
    assert_false(kith_past_pose(physics, kith_object_of(physics, crate), 1, &pose));
    close_rig(sim);
}

TEST(the_history_of_colliders_goes_on_with_no_body_and_in_a_level_without_physics)
{
    for (int simulated = 0; simulated < 2; simulated++) {
        kith_sim *sim =
            simulated ? open_yard() : open_arena("entities: {door: {entity: Thing}}", false);
        kith_entity target = simulated ? spawn_pad(sim, false) : spawn(sim, "Crate", "{}");
        assert_done(sim, kith_keep_collider_history(sim, 20));
        for (int i = 0; i <= 10; i++) {
            assert_done(sim, kith_set(sim, target, "position",
                                      KITH_LIST(kith_value_real(100 + 10 * i), kith_value_real(0),
                                                kith_value_real(0))));
            run_steps(sim, 1);
        }
        assert_true(hits_from_above(sim, 170, (kith_collider_filter){.steps_ago = 3}));
        assert_false(hits_from_above(sim, 200, (kith_collider_filter){.steps_ago = 3}));
        close_rig(sim);
    }
}

TEST(a_step_passes_over_sleepers_whatever_moves_or_is_spawned_elsewhere)
{
    kith_sim *sim = open_yard();
    const kith_object_list *active = &kith_physics_of(sim)->active;
    kith_entity crate = KITH_NONE;
    for (int i = 0; i < 150; i++) {
        crate = spawnf(sim, "Crate", "{size: [0.5, 0.5, 0.5], position: [%g, 0.25, %g]}",
                       i % 15 * 0.7 - 5, (int)(i / 15) * 0.6 - 5);
        if (i % 2) kith_spawn_child(sim, crate, "Plank", parse(sim, "{}"));
    }
    spawn(sim, "Crate", "{mass: 0, trigger: true, size: [4, 4, 4]}");
    kith_entity lift = spawn(sim, "Crate", "{mass: 0, position: [60, 0, 0]}");
    run_steps(sim, 45);
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    for (int i = 0; i < 6; i++) {
        if (i == 3) assert_done(sim, kith_rollback(checkpoint));
        kith_Body_set_position_y(edit_body(sim, lift), (float)i + 1);
        kith_despawn(sim, spawn(sim, "Crate", "{position: [80, 0, 0]}"));
        kith_sync_for_query(kith_physics_of(sim));
        assert_int_equal(active->count, 1);
        run_steps(sim, 1);
        assert_int_equal(active->count, 1);
    }
    kith_Body_apply_impulse(body_of(sim, crate), (kith_vec3){0, 9, 0});
    run_steps(sim, 5);
    assert_true(active->count == 1 && kith_world_position(sim, crate).y > 0.9F);
    kith_checkpoint_destroy(checkpoint);
    close_rig(sim);
}

static kith_value random_place(kith_sim *sim, uint64_t *seed)
{
    char text[64];
    int x = test_random_below(seed, 8), y = test_random_below(seed, 3),
        z = test_random_below(seed, 4);
    snprintf(text, sizeof text, "[%g, %g, %g]", 0.6 * x - 1, 0.5 + 0.6 * y, 0.7 * z);
    return parse(sim, text);
}

static void spawn_at_random(kith_sim *sim, uint64_t *seed)
{
    static const char *const kinds[][2] = {{"Crate", "{upright: true}"},
                                           {"Crate", "{upright: true}"},
                                           {"Layered", "{upright: true}"},
                                           {"Mote", "{upright: true}"},
                                           {"Crate", "{mass: 0}"},
                                           {"Layered", "{mass: 0, trigger: true, size: [3, 3, 3]}"},
                                           {"Plank", "{}"},
                                           {"Stool", "{scale: [0.3, 0.3, 0.3]}"},
                                           {"Walker", "{}"},
                                           {"Sized", "{nodeName: Lid}"},
                                           {"Crate", "{nodeName: Lid}"},
                                           {"Sized", "{nodeName: Ground}"}};
    const char *const *kind = kinds[test_random_below(seed, KITH_COUNT_OF(kinds))];
    kith_entity entity = kith_spawn(sim, kind[0], parse(sim, kind[1]));
    if (entity && !strstr(kind[1], "nodeName"))
        kith_set(sim, entity, "position", random_place(sim, seed));
}

static void join(kith_sim *sim, kith_entity a, kith_entity b)
{
    if (a != b && kith_Body_of(sim, a, NULL) && kith_Body_of(sim, b, NULL))
        spawnf(sim, "Link", "{bodyA: %s, bodyB: %s}", kith_entity_id(sim, a).text,
               kith_entity_id(sim, b).text);
}

// Many of these are refused, which does no harm.
static void change_at_random(kith_sim *sim, uint64_t *seed)
{
    static const char *const writes[][2] = {{"mass", "0"},
                                            {"mass", "2"},
                                            {"trigger", "true"},
                                            {"trigger", "false"},
                                            {"collisionLayer", "0"},
                                            {"collisionLayer", "1"},
                                            {"size", "[0, 0, 0]"},
                                            {"size", "[1, 0.6, 1]"},
                                            {"scale", "[0.5, 1, 0.5]"},
                                            {"velocity", "[0, 2, 0]"},
                                            {"friction", "0.9"},
                                            {"enabled", "false"},
                                            {"enabled", "true"},
                                            {"enabled", "true"},
                                            {"walk", "[0.3, 0, 0]"},
                                            {"touching", "[]"},
                                            {"overlapping", "[]"}};
    const kith_behavior *behaviors[] = {&kith_Body_behavior, &kith_Layers_behavior,
                                        &kith_Scaled_behavior};
    kith_entity all[32];
    int count = kith_find_all(sim, &(kith_query){0}, all, KITH_COUNT_OF(all));
    int choice = count < 8 ? 0 : count > 16 ? 2 : test_random_below(seed, 16);
    kith_entity a = count ? all[test_random_below(seed, count)] : KITH_NONE;
    kith_entity b = count ? all[test_random_below(seed, count)] : KITH_NONE;
    const kith_behavior *behavior = behaviors[test_random_below(seed, 3)];
    const char *const *write = writes[test_random_below(seed, KITH_COUNT_OF(writes))];
    switch (choice) {
    case 0:
    case 1: spawn_at_random(sim, seed); break;
    case 2: kith_despawn(sim, a); break;
    case 3: kith_set_parent_in_place(sim, a, b); break;
    case 4: kith_set_parent_in_place(sim, a, KITH_NONE); break;
    case 5: kith_attach(sim, a, behavior); break;
    case 6: kith_detach(sim, a, behavior); break;
    case 7: kith_set(sim, a, "position", random_place(sim, seed)); break;
    case 8: join(sim, a, b); break;
    default: kith_set(sim, a, write[0], parse(sim, write[1]));
    }
}

static void assert_same_answers(kith_sim *sim, kith_sim *fresh)
{
    for (int i = 0; i < 8; i++) {
        kith_ray ray = {{0.6F * (float)i - 1, 9, 0.3F * (float)i}, {0, -1, 0}, 20};
        kith_collider_filter filter = {.triggers = i % 2};
        kith_collider_hit hits[2] = {{0}, {0}};
        kith_cast_ray(sim, ray, &filter, &hits[0]);
        kith_cast_ray(fresh, ray, &filter, &hits[1]);
        assert_near(hits[0].distance, hits[1].distance, 0);
        assert_id(sim, hits[0].entity, kith_entity_id(fresh, hits[1].entity).text);
    }
}

// `fresh` reads everything anew in each step, as it has just been restored.
static void step_beside(kith_sim *sim, kith_sim *fresh, kith_arena *arena, bool asking)
{
    kith_value snapshot;
    kith_arena_reset(arena);
    assert_done(sim, kith_snapshot(sim, arena, &snapshot));
    assert_done(fresh, kith_restore(fresh, &snapshot));
    if (asking) assert_same_answers(sim, fresh);
    assert_int_equal(kith_step(sim), kith_step(fresh));
    assert_int_equal(kith_hash(sim), kith_hash(fresh));
}

TEST(a_sleeper_rests_on_the_scenery_of_a_disabled_character_as_it_does_after_a_load)
{
    kith_sim *sim = open_yard(), *fresh = open_yard();
    kith_entity pad = spawn(sim, "Sized", "{nodeName: Pad, enabled: false}");
    kith_entity crate = spawn(sim, "Crate", "{position: [21.2, 0.5, 0]}");
    spawn(sim, "Crate", "{mass: 0, trigger: true, position: [19, 0, 0]}");
    run_steps(sim, 60);
    assert_done(sim, kith_attach(sim, pad, &kith_Character_behavior));
    kith_arena *arena = kith_arena_create(NULL);
    for (int i = 0; i < 3; i++) step_beside(sim, fresh, arena, false);
    assert_true(kith_Body_is_asleep(body_of(sim, crate)));
    kith_arena_destroy(arena);
    close_rig(sim);
    close_rig(fresh);
}

// The list is emptied in the very step in which its owner leaves the other, which is at rest.
TEST(a_game_that_overwrites_a_list_of_touches_gets_what_it_does_after_a_load)
{
    static const char *const cases[][3] = {
        {"Walker", "touching", "{mass: 0, position: [0, 0.5, 0]}"},
        {"Walker", "overlapping", "{mass: 0, trigger: true, position: [0, 0.5, 0]}"},
        {"Crate", "touching", "{mass: 0, position: [0, 0.5, 0]}"}};
    kith_arena *arena = kith_arena_create(NULL);
    for (int i = 0; i < KITH_COUNT_OF(cases); i++) {
        kith_sim *sim = open_yard(), *fresh = open_yard();
        kith_entity block = spawn(sim, "Crate", cases[i][2]);
        kith_entity mover = spawn(sim, cases[i][0], "{position: [0, 2, 0]}");
        run_steps(sim, 40);
        assert_false(holds(sim, block, cases[i][1], "[]"));
        set(sim, mover, "position", "[4, 2, 4]");
        set(sim, mover, cases[i][1], "[]");
        step_beside(sim, fresh, arena, false);
        assert_true(holds(sim, block, cases[i][1], "[]"));
        close_rig(sim);
        close_rig(fresh);
    }
    kith_arena_destroy(arena);
}

TEST(any_run_of_changes_queries_and_rollbacks_gives_what_a_fresh_restore_does)
{
    kith_arena *arena = kith_arena_create(NULL);
    int quiet_steps = 0;
    for (uint64_t round = 1; round <= 3; round++) {
        uint64_t seed = round;
        kith_sim *sim = open_yard(), *fresh = open_yard();
        kith_checkpoint *checkpoint = checkpoint_of(sim);
        for (int turn = 0; turn < 120; turn++) {
            for (int i = test_random_below(&seed, 2); i < 2; i++) change_at_random(sim, &seed);
            int choice = test_random_below(&seed, 8);
            if (choice < 2) assert_done(sim, kith_checkpoint_take(checkpoint));
            if (choice == 3) kith_sync_for_query(kith_physics_of(sim));
            if (choice == 2 || choice == 3) assert_done(sim, kith_rollback(checkpoint));
            for (int i = 0; i < 2; i++) step_beside(sim, fresh, arena, test_random_below(&seed, 2));
            for (int i = test_random_below(&seed, 3) * 25; i > 0; i--) (void)kith_step(sim);
            step_beside(sim, fresh, arena, false);
            quiet_steps += kith_physics_of(sim)->active.count < kith_entity_count(sim) / 2;
        }
        kith_checkpoint_destroy(checkpoint);
        close_rig(sim);
        close_rig(fresh);
    }
    assert_true(quiet_steps > 60);
    kith_arena_destroy(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sleeper_falls_when_the_scenery_under_it_shrinks_or_changes_its_layers),
        cmocka_unit_test(a_query_sees_at_once_the_new_layers_of_scenery_and_a_new_body_or_size),
        cmocka_unit_test(
            the_history_of_colliders_goes_on_with_no_body_and_in_a_level_without_physics),
        cmocka_unit_test(
            a_column_query_that_moves_colliders_finds_them_where_they_were_when_it_began),
        cmocka_unit_test(a_query_in_the_middle_of_a_load_leaves_no_body_unscaled),
        cmocka_unit_test(the_models_of_an_earlier_level_are_not_read_again),
        cmocka_unit_test(a_loaded_model_keeps_its_colliders_though_memory_ran_out_as_it_was_read),
        cmocka_unit_test(moving_one_character_reads_no_other_again),
        cmocka_unit_test(a_body_that_was_disabled_in_a_past_step_is_not_found_there),
        cmocka_unit_test(a_step_passes_over_sleepers_whatever_moves_or_is_spawned_elsewhere),
        cmocka_unit_test(
            a_sleeper_rests_on_the_scenery_of_a_disabled_character_as_it_does_after_a_load),
        cmocka_unit_test(a_game_that_overwrites_a_list_of_touches_gets_what_it_does_after_a_load),
        cmocka_unit_test(any_run_of_changes_queries_and_rollbacks_gives_what_a_fresh_restore_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
