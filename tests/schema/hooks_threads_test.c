// When hooks run, and what they may do.
#include "schema/rules_rig.h"

#include <pthread.h>

TEST(a_life_runs_its_hooks_in_order_and_a_restore_only_release_and_state_ready)
{
    kith_sim *sim = open_rules();
    spawn(sim, "Watch", "{}");
    run_steps(sim, 2);
    assert_trace(sim, "state_ready1 create1 start1 update1 update1 ");
    assert_done(sim, kith_restore(sim, snapshot_of(sim)));
    assert_done(sim, kith_rollback(checkpoint_of(sim)));
    run_steps(sim, 1);
    assert_trace(sim, "release1 state_ready1 release1 state_ready1 update1 ");
    assert_done(sim, kith_invalidate(sim, entity_of(sim, "arena-1")));
    kith_despawn(sim, entity_of(sim, "arena-1"));
    assert_trace(sim, "invalidate1 destroy1 release1 ");
    close_rig(sim);
}

TEST(a_despawn_in_a_step_skips_no_survivor_and_a_spawn_waits_for_the_next)
{
    kith_sim *sim = open_rules();
    for (int i = 0; i < 4; i++) spawn(sim, "Watch", "{}");
    run_steps(sim, 1);
    set(sim, entity_of(sim, "arena-1"), "victim", "arena-1");
    set(sim, entity_of(sim, "arena-2"), "victim", "arena-3");
    spawn(sim, "Outlaw", "{when: spawn}");
    clear_trace(sim);
    run_steps(sim, 1);
    assert_trace(sim, "update1 destroy1 release1 update2 destroy3 release3 update4 "
                      "state_ready6 create6 ");
    run_steps(sim, 1);
    assert_trace(sim, "start6 update2 update4 update6 ");
    close_rig(sim);
}

TEST(a_class_may_drive_another_entity_which_is_then_not_updated_twice)
{
    kith_sim *sim = open_rules();
    kith_entity driver = spawn(sim, "Driver", "{}");
    spawn(sim, "Watch", "{}");
    set(sim, driver, "child", "arena-2");
    run_steps(sim, 1);
    clear_trace(sim);
    run_steps(sim, 1);
    assert_trace(sim, "update2 update1 ");
    close_rig(sim);
}

TEST(a_disabled_entity_gets_no_update_batch_or_event)
{
    kith_sim *sim = open_rules();
    kith_entity watch = spawn(sim, "Watch", "{}");
    kith_entity idle = spawn(sim, "Player", "{enabled: false}");
    run_steps(sim, 1);
    clear_trace(sim);
    for (int i = 0; i < 2; i++) assert_done(sim, kith_set_enabled(sim, watch, false));
    assert_done(sim, ping_emit(sim, KITH_NONE));
    run_steps(sim, 1);
    assert_done(sim, kith_set_enabled(sim, watch, true));
    assert_trace(sim, "disable1 enable1 ");
    assert_int_equal(integer_of(sim, idle, "hp"), 100);
    close_rig(sim);
}

static void hear(void *sim, const kith_event *event)
{
    trace(sim, "heard:%s", died_data(event) ? died_data(event)->cause : event->type->name);
}

TEST(events_are_delivered_in_order_and_wait_in_a_snapshot)
{
    kith_sim *sim = open_rules();
    spawn(sim, "Watch", "{}");
    kith_entity second = spawn(sim, "Watch", "{}");
    run_steps(sim, 1);
    kith_subscribe(sim, NULL, hear, sim);
    assert_done(sim, ping_emit(sim, second));
    assert_done(sim, died_emit(sim, KITH_NONE, (died_event){.cause = "age"}));
    assert_done(sim, ping_emit(sim, KITH_NONE));
    assert_done(sim, kith_restore(sim, snapshot_of(sim)));
    clear_trace(sim);
    run_steps(sim, 1);
    assert_trace(sim, "update1 update2 ping2 heard:ping heard:age ping1 ping2 heard:ping ");
    close_rig(sim);
}

TEST(a_runaway_chain_of_events_stops_at_the_limit)
{
    kith_sim_def def = arena_def();
    def.event_limit = 500;
    kith_sim *sim = open_rig(def, &rules_schema);
    assert_done(sim, ping_emit(sim, spawn(sim, "Watch", "{echo: true}")));
    assert_refused(sim, kith_step(sim), KITH_ERROR_LIMIT, "limit of 500 in one step, at \"ping\"");
    run_steps(sim, 1);
    close_rig(sim);
}

TEST(a_hook_that_breaks_a_rule_is_reported_as_misuse)
{
    kith_sim *sim = open_rules();
    spawn(sim, "Player", "{}");
    assert_true(holds(sim, spawn(sim, "Outlaw", "{when: state_ready}"), "when", "state_ready"));
    assert_int_equal(rig_of(sim)->misuses, 1);
    spawn(sim, "Outlaw", "{when: create, other: arena-1}");
    assert_error(kith_last_error(sim), KITH_ERROR_MISUSE, "create");
    spawn(sim, "Outlaw", "{when: edit, other: arena-1}");
    assert_refused(sim, kith_step(sim), KITH_ERROR_MISUSE, "kith_edit");
    assert_int_equal(rig_of(sim)->misuses, 3);
    close_rig(sim);
}

TEST(a_change_of_behaviors_in_a_step_waits_and_a_save_and_a_rollback_carry_it)
{
    kith_sim *sim = open_rules();
    kith_entity outlaw = spawn(sim, "Outlaw", "{when: swap, echo: true}");
    kith_entity later = spawn(sim, "Player", "{}");
    kith_checkpoint *before = checkpoint_of(sim);
    run_steps(sim, 1);
    assert_trace(sim, "waiting1 state_ready1 create1 start1 ");
    assert_true(holds(sim, outlaw, "echo", "true"));
    assert_int_equal(kith_next(sim, NULL, outlaw), later);

    assert_done(sim, kith_save_file(sim, temporary_path("swap.sav").text));
    assert_done(sim, kith_rollback(before));
    assert_true(Rogue_of(sim, outlaw, NULL) && !Probe_of(sim, outlaw, NULL));
    assert_done(sim, kith_load_file(sim, temporary_path("swap.sav").text));
    outlaw = entity_of(sim, "arena-1");
    assert_true(!Rogue_of(sim, outlaw, NULL) && Probe_of(sim, outlaw, NULL));
    close_rig(sim);
}

typedef struct crowd {
    kith_sim *sim;
    uint64_t hash;
} crowd;

static crowd open_crowd(int workers, counting_memory *memory)
{
    kith_sim_def def = arena_def();
    def.workers = workers;
    if (memory) def.allocator = counting_allocator(memory);
    kith_sim *sim = open_rig(def, &rules_schema);
    for (int i = 0; i < 5000; i++) {
        kith_entity one =
            Player_spawn(sim, (PlayerInit){KITH_WITH(rate, i), KITH_WITH(enabled, i % 7 != 0)});
        if (i % 11 == 3) kith_despawn(sim, one);
    }
    return (crowd){sim, 0};
}

static void *run_crowd(void *user)
{
    crowd *self = user;
    for (int i = 0; i < 10; i++) kith_step(self->sim);
    self->hash = kith_hash(self->sim);
    return NULL;
}

TEST(batches_give_one_result_for_any_workers_and_two_simulations_run_at_once)
{
    crowd alone = open_crowd(1, NULL);
    crowd shared = open_crowd(4, NULL);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run_crowd, &alone), 0);
    run_crowd(&shared);
    pthread_join(thread, NULL);
    assert_int_equal(alone.hash, shared.hash);
    assert_int_equal(integer_of(shared.sim, entity_of(shared.sim, "arena-5000"), "hp"),
                     100 + 49990);
    assert_int_equal(integer_of(shared.sim, entity_of(shared.sim, "arena-8"), "hp"), 100);
    close_rig(alone.sim);
    close_rig(shared.sim);
}

TEST(once_warm_steps_churn_checkpoints_and_rollbacks_allocate_nothing)
{
    counting_memory memory = {0};
    kith_sim *sim = open_crowd(1, &memory).sim;
    assert_done(sim, kith_add_scene(sim));
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    long warm = 0;
    for (int round = 0; round < 400; round++) {
        if (round == 200) warm = memory.allocations;
        assert_done(sim, kith_checkpoint_take(checkpoint));
        kith_entity door = Door_spawn(sim, (DoorInit){0});
        for (int i = 0; i < 100; i++) kith_despawn(sim, Player_spawn(sim, (PlayerInit){0}));
        run_steps(sim, 1);
        kith_despawn(sim, door);
        if (round % 2) assert_done(sim, kith_rollback(checkpoint));
    }
    assert_int_equal(memory.allocations, warm);
    close_rig(sim);
}

TEST(each_allocation_of_a_spawn_or_an_attachment_can_fail_with_no_change_or_leak)
{
    for (long refuse = 1;; refuse++) {
        counting_memory memory = {0};
        kith_sim_def def = arena_def();
        def.allocator = counting_allocator(&memory);
        kith_sim *sim = open_rig(def, &rules_schema);
        kith_value fields = parse(sim, "{tags: [a], text: b, extra: [1], grid: [[3]]}");
        uint64_t hash = kith_hash(sim);
        memory.refuse = memory.allocations + refuse;
        kith_entity entity = kith_spawn_with_id(sim, "Sampler", "own", fields);
        kith_status status = entity ? KITH_OK : kith_last_error(sim)->code;
        if (entity) {
            hash = kith_hash(sim);
            status = kith_attach(sim, entity, &Health_behavior);
        }
        bool reached = memory.allocations >= memory.refuse;
        if (status != KITH_OK) assert_true(status == KITH_ERROR_MEMORY && kith_hash(sim) == hash);
        close_rig(sim);
        assert_int_equal(memory.live_blocks, 0);
        if (!reached) break;
    }
}

// A checkpoint passes over what it believes unchanged, so each kind of change is tried alone.
TEST(a_rollback_undoes_each_kind_of_change_between_two_checkpoints)
{
    for (int change = 0; change < 5; change++) {
        kith_sim *sim = open_rules();
        kith_entity first = spawn(sim, "Player", "{}");
        if (change != 4) run_steps(sim, 1);
        kith_checkpoint *before = checkpoint_of(sim);
        uint64_t hash = kith_hash(sim);
        if (change == 0) Player_spawn(sim, (PlayerInit){0});
        if (change == 1) kith_despawn(sim, first);
        if (change == 2) assert_done(sim, kith_set_enabled(sim, first, false));
        if (change == 3) assert_done(sim, kith_attach(sim, first, &Lock_behavior));
        if (change == 4) run_steps(sim, 1);
        checkpoint_of(sim);
        assert_done(sim, kith_rollback(before));
        assert_int_equal(kith_hash(sim), hash);
        run_steps(sim, 1);
        assert_int_equal(integer_of(sim, first, "hp"), change == 4 ? 101 : 102);
        close_rig(sim);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_life_runs_its_hooks_in_order_and_a_restore_only_release_and_state_ready),
        cmocka_unit_test(a_despawn_in_a_step_skips_no_survivor_and_a_spawn_waits_for_the_next),
        cmocka_unit_test(a_class_may_drive_another_entity_which_is_then_not_updated_twice),
        cmocka_unit_test(a_disabled_entity_gets_no_update_batch_or_event),
        cmocka_unit_test(events_are_delivered_in_order_and_wait_in_a_snapshot),
        cmocka_unit_test(a_runaway_chain_of_events_stops_at_the_limit),
        cmocka_unit_test(a_hook_that_breaks_a_rule_is_reported_as_misuse),
        cmocka_unit_test(a_change_of_behaviors_in_a_step_waits_and_a_save_and_a_rollback_carry_it),
        cmocka_unit_test(batches_give_one_result_for_any_workers_and_two_simulations_run_at_once),
        cmocka_unit_test(once_warm_steps_churn_checkpoints_and_rollbacks_allocate_nothing),
        cmocka_unit_test(
            each_allocation_of_a_spawn_or_an_attachment_can_fail_with_no_change_or_leak),
        cmocka_unit_test(a_rollback_undoes_each_kind_of_change_between_two_checkpoints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
