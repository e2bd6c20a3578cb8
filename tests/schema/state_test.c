// State and composition, through the generated code.
#include "schema/rules_rig.h"

TEST(a_shared_field_has_one_value_and_the_later_default_and_zero_can_be_supplied)
{
    kith_sim *sim = open_rules();
    kith_entity hero = Player_spawn(sim, (PlayerInit){KITH_WITH(charge, 0)});
    EDIT(Regen, regen, sim, hero);
    VIEW(Player, player, sim, hero);
    assert_int_equal(Regen_hp(regen), 100);
    assert_int_equal(Player_charge(player), 0);
    Regen_set_hp(regen, 7);
    assert_int_equal(Player_hp(player), 7);
    assert_false(Safe_of(sim, hero, NULL));
    assert_false(Lock_of(sim, hero, NULL));
    close_rig(sim);
}

TEST(every_type_keeps_its_default_through_the_generated_tables)
{
    kith_sim *sim = open_rules();
    VIEW(Sampler, all, sim, Sampler_spawn(sim, (SamplerInit){0}));
    assert_true(Sampler_big(all) == INT64_MIN && Sampler_tenth(all) == 0.1F);
    assert_true(Sampler_tiny(all) == 5e-324 && signbit(Sampler_flat(all).y));
    assert_string_equal(Sampler_text(all), "a\"b\\c\n?\?/\xc3\xa9");
    assert_int_equal(Sampler_mood(all), Mood_angry);
    assert_int_equal(Sampler_grid(all).items[0].items[1], 2);
    assert_int_equal(Sampler_grid(all).items[1].count, 0);
    assert_int_equal(Sampler_chest(all).count, 1);
    assert_true(holds(sim, Sampler_entity(all), "free", "{a: true, b: [1.0, 2.5, null]}"));
    assert_int_equal(Sampler_nothing(all, 4, Loot_default).count, 5);
    assert_near(Everything_behavior.fields[11].replication.precision, 0.5, 0);
    run_steps(sim, 1);
    assert_int_equal(integer_of(sim, entity_of(sim, "arena-1"), "count"), 3 + 2 + 'a');
    close_rig(sim);
}

TEST(a_class_carries_its_settings)
{
    assert_true(Door_class.node && Door_class.poolable && Door_class.pool_size == 4);
    assert_near(Door_class.mesh.pbr->color.r, 1, 0);
    assert_near(kith_value_number(kith_value_find(&Door_class.mesh.params, "size"), 0), 2, 0);
    kith_sim *sim = open_rules();
    assert_done(sim, kith_add_scene(sim));
    kith_entity door = Door_spawn(sim, (DoorInit){KITH_WITH(position, {1, 2, 3})});
    assert_true(holds(sim, door, "code", "'77'") && kith_has_tag(sim, door, "door"));
    assert_at(sim, door, 1, 2, 3);
    assert_near(kith_action_at(sim, kith_action_number(sim, "push"))->max_value, 2, 0);
    close_rig(sim);
}

TEST(supplied_state_is_copied_and_replaces_a_default_whole)
{
    kith_sim *sim = open_rules();
    char item[] = "axe";
    Loot drops[] = {{.item = item, .count = 2}};
    kith_entity hero = Player_spawn(sim, (PlayerInit){KITH_WITH(drops, {drops, 1})});
    item[0] = 'X';
    drops[0].count = 9;
    assert_true(holds(sim, hero, "drops", "[{item: axe, count: 2, class: []}]"));
    assert_true(holds(sim, spawn(sim, "Sampler", "{free: {c: 1}}"), "free", "{c: 1}"));
    close_rig(sim);
}

TEST(bad_state_rejects_a_spawn_by_name_and_changes_nothing)
{
    kith_sim *sim = open_rules();
    uint64_t hash = kith_hash(sim);
    assert_no_spawn(sim, Sampler_spawn(sim, (SamplerInit){KITH_WITH(tenth, NAN)}), KITH_ERROR_VALUE,
                    "tenth");
    assert_no_spawn(sim, Sampler_spawn(sim, (SamplerInit){KITH_WITH(text, "\xff")}),
                    KITH_ERROR_VALUE, "text");
    assert_no_spawn(sim, kith_spawn(sim, "Player", parse(sim, "{drops: [{count: many}]}")),
                    KITH_ERROR_TYPE, "drops[0].count");
    assert_no_spawn(sim, kith_spawn(sim, "Player", parse(sim, "{tags: [a, a]}")),
                    KITH_ERROR_DUPLICATE, "\"a\"");
    assert_int_equal(kith_hash(sim), hash);
    close_rig(sim);
}

TEST(undeclared_state_is_kept_and_a_misspelling_draws_a_warning)
{
    kith_sim *sim = open_rules();
    spawn(sim, "Player", "{nickname: Ace, chrage: 3}");
    assert_int_equal(rig_of(sim)->problems.warnings, 1);
    assert_contains(rig_of(sim)->problems.text, "did you mean \"charge\"");
    assert_done(sim, kith_restore(sim, snapshot_of(sim)));
    assert_true(holds(sim, entity_of(sim, "arena-1"), "nickname", "Ace"));
    close_rig(sim);
}

TEST(queries_answer_in_insertion_order)
{
    kith_sim *sim = open_rules();
    kith_entity first = spawn(sim, "Player", "{}");
    kith_entity safe = spawn(sim, "Safe", "{tags: [shiny]}");
    kith_despawn(sim, first);
    kith_entity last = spawn(sim, "Player", "{tags: [dull, shiny]}");
    kith_entity found[3];
    assert_int_equal(kith_find_all(sim, &(kith_query){.tag = "shiny"}, found, 3), 2);
    assert_true(found[0] == safe && found[1] == last);
    assert_int_equal(kith_first(sim, &(kith_query){.behavior = &Lock_behavior}), safe);
    assert_int_equal(kith_first(sim, &(kith_query){.entity_class = &Player_class}), last);

    for (int i = 0; i < 2; i++) assert_done(sim, kith_join_group(sim, last, "party"));
    assert_int_equal(kith_find_all(sim, &(kith_query){.group = "party"}, NULL, 0), 1);
    assert_int_equal(kith_find_all(sim, &(kith_query){.group = KITH_GROUP_STARTING}, NULL, 0), 2);
    run_steps(sim, 1);
    assert_int_equal(kith_find_all(sim, &(kith_query){.group = KITH_GROUP_STARTING}, NULL, 0), 0);
    close_rig(sim);
}

TEST(a_subclass_counts_as_its_base_and_overrides_operations_hooks_and_defaults)
{
    kith_sim *sim = open_rules();
    kith_entity dead = Safe_spawn(sim, (SafeInit){KITH_WITH(power, 0)});
    kith_entity live = Safe_spawn(sim, (SafeInit){0});
    VIEW(Lock, dead_lock, sim, dead);
    VIEW(MagLock, live_lock, sim, live);
    Lock_unlock(dead_lock, "0000");
    Lock_unlock(live_lock, "0000");
    assert_true(Lock_is_locked(dead_lock));
    assert_false(MagLock_is_locked(live_lock));
    kith_despawn(sim, dead);
    assert_string_equal(Lock_hint(dead_lock), "");
    run_steps(sim, 1);
    assert_trace(sim, "maglock2 ");
    close_rig(sim);
}

TEST(a_need_reaches_its_sibling_and_an_event_its_handler)
{
    kith_sim *sim = open_rules();
    VIEW(Shield, shield, sim, Player_spawn(sim, (PlayerInit){0}));
    Shield_hit(shield, 160);
    assert_int_equal(integer_of(sim, Shield_entity(shield), "hp"), -10);
    assert_trace(sim, "");
    run_steps(sim, 1);
    assert_trace(sim, "wounds1 ");
    close_rig(sim);
}

TEST(a_reference_to_the_despawned_reads_saves_and_hashes_as_none)
{
    uint64_t hashes[2];
    for (int refers = 0; refers < 2; refers++) {
        kith_sim *sim = open_rules();
        kith_entity other = spawn(sim, "Player", "{}");
        VIEW(Rogue, rogue, sim,
             Outlaw_spawn(sim, (OutlawInit){KITH_WITH(other, refers ? other : KITH_NONE)}));
        kith_despawn(sim, other);
        hashes[refers] = kith_hash(sim);
        assert_int_equal(Rogue_other(rogue), KITH_NONE);
        assert_int_equal(saved_field(snapshot_of(sim), 0, "other")->kind, KITH_VALUE_NULL);
        close_rig(sim);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(a_computed_field_lives_elsewhere_through_writes_batches_and_restores)
{
    kith_sim *sim = open_rules();
    kith_entity ship = spawn(sim, "Ship", "{heading: [1, 2, 3], members: [5, 1, 5]}");
    EDIT(Compass, compass, sim, ship);
    Compass_set_heading_y(compass, 8);
    assert_point(*(kith_vec3 *)Compass_private(compass), 1, 8, 3);
    ((kith_vec3 *)Compass_private(compass))->x = 6;
    run_steps(sim, 2);
    assert_done(sim, kith_restore(sim, snapshot_of(sim)));

    ship = entity_of(sim, "arena-1");
    EDIT(Compass, restored, sim, ship);
    assert_point(*(kith_vec3 *)Compass_private(restored), 6, 8, 5);
    assert_true(holds(sim, ship, "members", "[1, 5]"));
    kith_despawn(sim, ship);
    assert_trace(sim, "plain1 ");
    close_rig(sim);
}

TEST(the_newest_computation_answers_and_the_older_takes_over_its_last_answer)
{
    kith_sim *sim = open_rules();
    kith_entity ship = spawn(sim, "Ship", "{heading: [4, 0, 0]}");
    assert_done(sim, kith_attach(sim, ship, &Gyro_behavior));
    set(sim, ship, "heading", "[9, 0, 0]");
    assert_trace(sim, "gyro1 gyro1 ");
    EDIT(Gyro, gyro, sim, ship);
    assert_point(*(kith_vec3 *)Gyro_private(gyro), 18, 0, 0);
    assert_done(sim, kith_detach(sim, ship, &Gyro_behavior));
    EDIT(Compass, compass, sim, ship);
    assert_point(*(kith_vec3 *)Compass_private(compass), 9, 0, 0);
    close_rig(sim);
}

TEST(a_composition_made_at_run_time_gets_the_same_checks)
{
    kith_sim *sim = open_rules();
    kith_entity safe = spawn(sim, "Safe", "{}");
    assert_refused(sim, kith_attach(sim, safe, &Shield_behavior), KITH_ERROR_COMPOSITION,
                   "Shield needs damage(i32)");
    assert_refused(sim, kith_attach(sim, safe, &Lock_behavior), KITH_ERROR_COMPOSITION, "twice");
    assert_refused(sim, kith_detach(sim, spawn(sim, "Player", "{}"), &Health_behavior),
                   KITH_ERROR_COMPOSITION, "Shield needs damage(i32)");
    static const kith_operation hollow = {.name = "fly"};
    static const kith_behavior bird = {.name = "Bird", .operations = &hollow, .operation_count = 1};
    assert_refused(sim, kith_attach(sim, safe, &bird), KITH_ERROR_COMPOSITION,
                   "no function behind it");
    close_rig(sim);
}

TEST(motion_moves_and_lifetime_ends_on_the_step_that_arithmetic_gives)
{
    kith_sim *sim = open_rules();
    kith_entity spark =
        Spark_spawn(sim, (SparkInit){KITH_WITH(velocity, {6, 0, 0}), KITH_WITH(ttl, 1)});
    run_steps(sim, 59);
    EDIT(Motion, motion, sim, spark);
    assert_near(Motion_position(motion).x, 5.9, 1e-4);
    run_steps(sim, 1);
    assert_false(kith_alive(sim, spark));
    close_rig(sim);
}

TEST(every_way_to_spawn_gives_the_same_state_and_refuses_the_same)
{
    enum { COUNT = 100 };
    kith_vec3 velocities[COUNT];
    for (int i = 0; i < COUNT; i++)
        velocities[i] = (kith_vec3){(float)i, 0, i == 90 ? INFINITY : 0};
    uint64_t hashes[3];
    for (int way = 0; way < 3; way++) {
        kith_sim *sim = open_rules();
        kith_despawn(sim, spawn(sim, "Spark", "{tags: [odd]}"));
        spawn(sim, "Spark", "{}");
        kith_despawn(sim, spawn(sim, "Spark", "{}"));
        int done =
            way == 0 ? Spark_spawn_many(sim, 50, (SparkArrays){.velocity = velocities}, NULL) : 0;
        if (way == 0)
            done += Spark_spawn_many(sim, 50, (SparkArrays){.velocity = velocities + 50}, NULL);
        while (way == 1 && Spark_spawn(sim, (SparkInit){KITH_WITH(velocity, velocities[done])}))
            done++;
        while (way == 2 &&
               Spark_spawn_with_id(sim, NULL, (SparkInit){KITH_WITH(velocity, velocities[done])}))
            done++;
        assert_int_equal(done, 90);
        assert_error(kith_last_error(sim), KITH_ERROR_VALUE, "velocity");
        assert_true(holds(sim, entity_of(sim, "arena-53"), "velocity", "{x: 49, y: 0, z: 0}"));
        hashes[way] = kith_hash(sim);
        close_rig(sim);
    }
    assert_true(hashes[0] == hashes[2] && hashes[1] == hashes[2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_shared_field_has_one_value_and_the_later_default_and_zero_can_be_supplied),
        cmocka_unit_test(every_type_keeps_its_default_through_the_generated_tables),
        cmocka_unit_test(a_class_carries_its_settings),
        cmocka_unit_test(supplied_state_is_copied_and_replaces_a_default_whole),
        cmocka_unit_test(bad_state_rejects_a_spawn_by_name_and_changes_nothing),
        cmocka_unit_test(undeclared_state_is_kept_and_a_misspelling_draws_a_warning),
        cmocka_unit_test(queries_answer_in_insertion_order),
        cmocka_unit_test(a_subclass_counts_as_its_base_and_overrides_operations_hooks_and_defaults),
        cmocka_unit_test(a_need_reaches_its_sibling_and_an_event_its_handler),
        cmocka_unit_test(a_reference_to_the_despawned_reads_saves_and_hashes_as_none),
        cmocka_unit_test(a_computed_field_lives_elsewhere_through_writes_batches_and_restores),
        cmocka_unit_test(the_newest_computation_answers_and_the_older_takes_over_its_last_answer),
        cmocka_unit_test(a_composition_made_at_run_time_gets_the_same_checks),
        cmocka_unit_test(motion_moves_and_lifetime_ends_on_the_step_that_arithmetic_gives),
        cmocka_unit_test(every_way_to_spawn_gives_the_same_state_and_refuses_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
