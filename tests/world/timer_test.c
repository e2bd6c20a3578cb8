// A bell traces `word@n` when it hears a ring in the nth step.
#include "world.h"

static kith_entity started_tower(kith_sim *sim)
{
    kith_entity tower = Tower_spawn(sim, (TowerInit){0});
    run_steps(sim, 1);
    clear_trace(sim);
    return tower;
}

static void ring(kith_sim *sim, kith_entity target, const char *word, int steps, int every)
{
    kith_event event = {&rang_type, KITH_NONE, target, &(rang_event){.word = word}};
    assert_done(sim, kith_start_timer(sim, &event, steps, every));
}

TEST(timers_deliver_once_or_repeatedly_and_ties_go_by_starting)
{
    kith_sim *sim = open_world();
    kith_entity tower = started_tower(sim);
    ring(sim, tower, "b", 3, 0);
    ring(sim, tower, "a", 1, 2);
    ring(sim, KITH_NONE, "all", 3, 0);
    assert_int_equal(kith_timer_steps_left(sim, tower, &rang_type), 1);
    assert_int_equal(kith_timer_steps_left(sim, KITH_NONE, NULL), 3);
    assert_int_equal(kith_timer_steps_left(sim, tower, &silenced_type), -1);
    run_steps(sim, 5);
    assert_trace(sim, "a@2 b@4 a@4 all@4 a@6 ");

    kith_timer timers[2];
    assert_int_equal(kith_list_timers(sim, timers, 2), 1);
    assert_int_equal(timers[0].steps_left, 2);
    assert_int_equal(timers[0].every, 2);
    assert_string_equal(rang_data(&timers[0].event)->word, "a");
    assert_int_equal(kith_steps_in(sim, 0.5F), 30);
    assert_int_equal(kith_steps_in(sim, 0), 1);
    close_rig(sim);
}

static void ring_in_second_step(void *tower, kith_sim *sim)
{
    if (kith_step_count(sim) == 1) ring(sim, *(kith_entity *)tower, "next", 1, 0);
}

TEST(one_step_from_inside_a_step_is_the_next)
{
    kith_sim *sim = open_world();
    kith_entity tower = started_tower(sim);
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, ring_in_second_step, &tower));
    run_steps(sim, 3);
    assert_trace(sim, "next@3 ");
    close_rig(sim);
}

TEST(cancelling_takes_one_targets_timers_even_in_their_own_step)
{
    kith_sim *sim = open_world();
    kith_entity first = started_tower(sim);
    kith_entity second = started_tower(sim);
    assert_done(sim, kith_start_timer(sim, &(kith_event){&silenced_type, .target = first}, 2, 0));
    ring(sim, first, "first", 2, 1);
    ring(sim, second, "second", 2, 0);
    ring(sim, second, "late", 9, 0);
    ring(sim, KITH_NONE, "all", 9, 0);
    run_steps(sim, 3);
    assert_trace(sim, "second@4 ");
    assert_int_equal(kith_cancel_timers(sim, second, NULL), 1);
    assert_int_equal(kith_cancel_timers(sim, KITH_NONE, NULL), 1);
    run_steps(sim, 10);
    assert_trace(sim, "");
    close_rig(sim);
}

TEST(timers_end_with_their_target_and_give_their_memory_back)
{
    counting_memory memory = {0};
    kith_sim_def def = arena_def();
    def.allocator = counting_allocator(&memory);
    kith_sim *sim = open_world_with(def);
    size_t warm = 0;
    for (int i = 0; i < 6000; i++) {
        kith_entity person = Person_spawn(sim, (PersonInit){0});
        ring(sim, person, "never", 1000000, 0);
        kith_despawn(sim, person);
        if (i % 10 == 0) run_steps(sim, 1);
        if (i == 3000) warm = memory.live_bytes;
        if (i > 0) continue;
        assert_int_equal(kith_timer_steps_left(sim, person, NULL), -1);
        assert_refused(sim,
                       kith_start_timer(sim, &(kith_event){&rang_type, .target = person}, 1, 0),
                       KITH_ERROR_UNKNOWN, "not alive");
    }
    assert_int_equal(kith_list_timers(sim, NULL, 0), 0);
    assert_true(memory.live_bytes < warm + 100000);
    assert_refused(sim, kith_start_timer(sim, &(kith_event){.type = &rang_type}, 0, 0),
                   KITH_ERROR_MISUSE, "cannot wait 0 steps");
    close_rig(sim);
}

TEST(timers_are_hashed_saved_and_rolled_back)
{
    kith_sim *sim = open_world();
    kith_entity tower = started_tower(sim);
    uint64_t without = kith_hash(sim);
    assert_null(kith_value_find(snapshot_of(sim), "timers"));
    ring(sim, tower, "a", 2, 3);
    ring(sim, tower, "b", 5, 0);
    assert_int_not_equal(kith_hash(sim), without);
    kith_checkpoint *checkpoint = checkpoint_of(sim);

    kith_sim *others[] = {open_world(), open_world()};
    carry_over(sim, others[0], KITH_SAVE_JSON);
    carry_over(sim, others[1], KITH_SAVE_BINARY);
    run_steps(sim, 6);
    uint64_t straight = kith_hash(sim);
    assert_done(sim, kith_rollback(checkpoint));
    kith_sim *all[] = {sim, others[0], others[1]};
    for (int i = 0; i < 3; i++) {
        clear_trace(all[i]);
        run_steps(all[i], 6);
        assert_trace(all[i], "a@3 a@6 b@6 ");
        assert_int_equal(kith_hash(all[i]), straight);
        close_rig(all[i]);
    }
}

TEST(a_saved_timer_can_be_typed_and_is_migrated)
{
    kith_sim *sim = open_world();
    kith_migration changes[] = {{2, KITH_RENAME_EVENT, .name = "tolled", .to = "rang"},
                                {2, KITH_DROP_EVENT, .name = "cracked"}};
    kith_migrations_def def = kith_default_migrations_def();
    def.migrations = changes;
    def.migration_count = 2;
    assert_done(sim, kith_add_migrations(sim, &def));
    kith_value save = parse(sim, "{format: 1, entities: [{id: t, name: Tower, state: {}}],\n"
                                 "timers: {waiting: [{name: tolled, target: t, steps: 2},"
                                 "{name: cracked, steps: 1}]}}");
    assert_done(sim, kith_restore(sim, &save));
    run_steps(sim, 3);
    assert_trace(sim, "state_ready ring@2 ");

    save = parse(sim, "{format: 1, entities: [],\ntimers: {waiting: [{name: rang, steps: 0}]}}");
    assert_refused(sim, kith_restore(sim, &save), KITH_ERROR_VALUE,
                   "test.yaml:2:40: error: timers.waiting[0].steps");
    close_rig(sim);
}

TEST(random_timers_come_back_with_any_checkpoint)
{
    enum { TOWERS = 40, KEPT = 4 };
    uint64_t seed = 5, hashes[KEPT];
    kith_sim *sim = open_world();
    kith_entity towers[TOWERS];
    kith_checkpoint *checkpoints[KEPT];
    for (int i = 0; i < TOWERS; i++) towers[i] = started_tower(sim);
    for (int i = 0; i < KEPT; i++) checkpoints[i] = checkpoint_of(sim), hashes[i] = kith_hash(sim);
    for (int round = 0; round < 600; round++) {
        kith_entity tower = towers[test_random_below(&seed, TOWERS)];
        int choice = test_random_below(&seed, 16), kept = test_random_below(&seed, KEPT);
        for (int i = 0; i < 4 - choice / 2; i++)
            ring(sim, tower, "a", 1 + test_random_below(&seed, 90), 50 * (choice % 2));
        if (choice == 8) kith_cancel_timers(sim, tower, NULL);
        if (choice >= 9 && choice < 12) run_steps(sim, 1);
        if (choice >= 12 && choice < 15) {
            assert_done(sim, kith_checkpoint_take(checkpoints[kept]));
            hashes[kept] = kith_hash(sim);
        }
        if (choice == 15) {
            assert_done(sim, kith_rollback(checkpoints[kept]));
            assert_int_equal(kith_hash(sim), hashes[kept]);
        }
        clear_trace(sim);
    }
    close_rig(sim);
}

TEST(a_listed_timer_refers_to_nobody_who_is_gone)
{
    kith_sim *sim = open_world();
    kith_entity person = Person_spawn(sim, (PersonInit){0});
    kith_event event = {&rang_type, person, KITH_NONE, &(rang_event){"late", person}};
    assert_done(sim, kith_start_timer(sim, &event, 5, 0));
    kith_checkpoint *checkpoint = checkpoint_of(sim);
    kith_despawn(sim, person);
    kith_timer timer;
    assert_int_equal(kith_list_timers(sim, &timer, 1), 1);
    assert_int_equal(timer.event.sender, KITH_NONE);
    assert_int_equal(rang_data(&timer.event)->about, KITH_NONE);
    assert_string_equal(rang_data(&timer.event)->word, "late");

    // The checkpoint shares the timer's data, which the listing must have left alone.
    assert_done(sim, kith_rollback(checkpoint));
    assert_int_equal(kith_list_timers(sim, &timer, 1), 1);
    assert_int_equal(rang_data(&timer.event)->about, person);
    close_rig(sim);
}

TEST(the_members_of_timers_and_waiting_events_are_migrated)
{
    kith_sim *sim = open_world();
    kith_migration changes[] = {
        {2, KITH_RENAME_FIELD, .name = "note", .to = "word", .class_name = "rang"},
        {2, KITH_CONVERT_FIELD, .name = "word", .to = "str", .class_name = "rang"},
        {2, KITH_DROP_FIELD, .name = "volume", .class_name = "rang"},
        {2, KITH_DROP_FIELD, .name = "word"}, // of entities alone
    };
    kith_migrations_def def = kith_default_migrations_def();
    def.migrations = changes;
    def.migration_count = 4;
    assert_done(sim, kith_add_migrations(sim, &def));
    kith_value save = parse(sim, "{format: 1, entities: [{id: t, name: Tower, state: {}}],"
                                 " events: [{name: rang, data: {note: 7, volume: 1}}], timers:"
                                 " {waiting: [{name: rang, steps: 2, data: {note: 8}}]}}");
    assert_done(sim, kith_restore(sim, &save));
    run_steps(sim, 2);
    assert_trace(sim, "state_ready 7@1 8@2 ");
    close_rig(sim);
}

static void add_one(void *count, const kith_event *event)
{
    (void)event;
    ++*(int *)count;
}

// A pass over the others for each would take minutes here.
TEST(many_subscribers_leave_in_any_order)
{
    enum { COUNT = 200000, STAYING = 10 };
    static kith_subscription subscriptions[COUNT];
    int heard = 0;
    kith_sim *sim = open_world();
    for (int i = 0; i < COUNT; i++) subscriptions[i] = kith_subscribe(sim, NULL, add_one, &heard);
    for (int64_t i = STAYING; i < COUNT; i++)
        kith_unsubscribe(sim, subscriptions[i * 7919 % COUNT]);
    assert_done(sim, kith_emit(sim, &(kith_event){.type = &rang_type}));
    run_steps(sim, 1);
    assert_int_equal(heard, STAYING);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timers_deliver_once_or_repeatedly_and_ties_go_by_starting),
        cmocka_unit_test(one_step_from_inside_a_step_is_the_next),
        cmocka_unit_test(cancelling_takes_one_targets_timers_even_in_their_own_step),
        cmocka_unit_test(timers_end_with_their_target_and_give_their_memory_back),
        cmocka_unit_test(timers_are_hashed_saved_and_rolled_back),
        cmocka_unit_test(a_saved_timer_can_be_typed_and_is_migrated),
        cmocka_unit_test(random_timers_come_back_with_any_checkpoint),
        cmocka_unit_test(a_listed_timer_refers_to_nobody_who_is_gone),
        cmocka_unit_test(the_members_of_timers_and_waiting_events_are_migrated),
        cmocka_unit_test(many_subscribers_leave_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
