// Systems trace their names. Double and AddOne are batch hooks on `value`.
#include "world.h"

#include <stdlib.h>

static void say(void *name, kith_sim *sim)
{
    kith_entity counter = kith_first(sim, &(kith_query){.behavior = &AddOne_behavior});
    if (counter)
        trace(sim, "%s=%d", (const char *)name, (int)integer_of(sim, counter, "value"));
    else
        trace(sim, "%s", (const char *)name);
}

static kith_status try_add(kith_sim *sim, kith_phase phase, const char *name, const char *after,
                           const char *before)
{
    kith_system system = {name, say, (void *)name, {before}, {after}};
    return kith_add_named_system(sim, phase, &system);
}

#define add(sim, ...) assert_done(sim, try_add(sim, __VA_ARGS__))

TEST(a_system_moves_only_as_far_as_it_asks)
{
    kith_sim *sim = open_world();
    add(sim, KITH_PHASE_INPUT, "late", "c", NULL);
    add(sim, KITH_PHASE_UPDATE, "a", NULL, NULL);
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, say, "b"));
    add(sim, KITH_PHASE_PHYSICS, "c", NULL, NULL);
    add(sim, KITH_PHASE_TRANSFORMS, "early", NULL, "a");
    add(sim, KITH_PHASE_INPUT, "input", NULL, NULL);
    add(sim, KITH_PHASE_UPDATE, "last", KITH_STAGE_EVENTS, NULL);
    Tower_spawn(sim, (TowerInit){0});
    clear_trace(sim);
    assert_done(sim, rang_emit(sim, KITH_NONE, rang_default));
    run_steps(sim, 1);
    assert_trace(sim, "input start early a b c late ring@1 last ");
    assert_int_equal(rig_of(sim)->problems.warnings, 0);

    kith_remove_system(sim, say, "b");
    run_steps(sim, 1);
    assert_trace(sim, "input early a c late last ");
    close_rig(sim);
}

// A counter starts at 3, and has Double before AddOne.
TEST(systems_go_between_batch_hooks)
{
    kith_sim *sim = open_world();
    Counter_spawn(sim, (CounterInit){0});
    add(sim, KITH_PHASE_UPDATE, "between", NULL, "AddOne");
    add(sim, KITH_PHASE_UPDATE, "first", NULL, "Double");
    add(sim, KITH_PHASE_INPUT, "done", KITH_STAGE_BATCH, NULL);
    assert_done(sim, kith_add_named_system(
                         sim, KITH_PHASE_UPDATE,
                         &(kith_system){"link", .after = {"Double"}, .before = {"between"}}));
    run_steps(sim, 1);
    assert_trace(sim, "first=3 between=6 done=7 ");
    close_rig(sim);

    sim = open_world();
    Counter_spawn(sim, (CounterInit){0});
    add(sim, KITH_PHASE_UPDATE, "swap", "AddOne", "Double");
    add(sim, KITH_PHASE_UPDATE, "done", NULL, NULL);
    run_steps(sim, 1);
    assert_trace(sim, "swap=4 done=8 ");
    close_rig(sim);
}

TEST(a_cycle_names_its_members_and_adds_nothing)
{
    kith_sim *sim = open_world();
    add(sim, KITH_PHASE_UPDATE, "a", NULL, "b");
    add(sim, KITH_PHASE_UPDATE, "b", NULL, "c");
    assert_refused(sim, try_add(sim, KITH_PHASE_UPDATE, "c", NULL, "a"), KITH_ERROR_COMPOSITION,
                   "\"a\" must run before \"b\", which must run before \"c\", which must run "
                   "before \"a\"");
    assert_refused(sim, try_add(sim, KITH_PHASE_UPDATE, "d", KITH_STAGE_UPDATE, "Double"),
                   KITH_ERROR_COMPOSITION, "\"d\", which must run before \"Double\"");
    assert_refused(sim, try_add(sim, KITH_PHASE_UPDATE, "a", NULL, NULL), KITH_ERROR_DUPLICATE,
                   "already called \"a\"");
    add(sim, KITH_PHASE_UPDATE, "typo", "Duoble", NULL);
    run_steps(sim, 2);
    assert_trace(sim, "a b typo a b typo ");
    assert_int_equal(rig_of(sim)->problems.warnings, 2);
    assert_contains(rig_of(sim)->problems.text, "did you mean \"Double\"?");
    close_rig(sim);
}

static void add_another(void *user, kith_sim *sim)
{
    if (kith_step_count(sim) > 0) return;
    assert_done(sim, kith_add_system(sim, KITH_PHASE_INPUT, say, "passed"));
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, say, user));
}

TEST(a_system_that_is_added_in_a_step_runs_in_what_is_left_of_it)
{
    kith_sim *sim = open_world();
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, add_another, "added"));
    run_steps(sim, 2);
    assert_trace(sim, "added passed added ");
    close_rig(sim);
}

static kith_sim *busy_world(void)
{
    kith_sim *sim = open_world();
    Counter_spawn(sim, (CounterInit){0});
    Tower_spawn(sim, (TowerInit){0});
    add(sim, KITH_PHASE_PHYSICS, "say \"so\"", NULL, NULL);
    assert_done(sim, rang_emit(sim, KITH_NONE, rang_default));
    return sim;
}

TEST(a_profile_has_each_phase_system_and_behavior_and_changes_nothing)
{
    kith_sim *plain = busy_world();
    kith_sim *sim = busy_world();
    assert_done(sim, kith_start_profile(sim));
    run_steps(sim, 3);
    kith_stop_profile(sim);
    run_steps(sim, 1);
    run_steps(plain, 4);
    assert_int_equal(kith_hash(sim), kith_hash(plain));
    assert_int_equal(kith_profile_rows(plain, NULL, 0), 0);

    kith_profile_row rows[32];
    int count = kith_profile_rows(sim, rows, 32);
    double in_phases = 0;
    clear_trace(sim);
    for (int i = 0; i < count; i++) {
        trace(sim, "%s%s%s", rows[i].name, *rows[i].hook ? "." : "", rows[i].hook);
        assert_true(rows[i].steps == 3 && rows[i].total >= rows[i].worst);
        if (rows[i].kind == KITH_PROFILE_PHASE) in_phases += rows[i].total;
    }
    assert_trace(sim, "step input start batch update physics events clean-up transforms "
                      "kith.animation say \"so\" "
                      "Bell.start Double.batch AddOne.batch Aging.update Bell.rang ");
    assert_true(in_phases > 0 && in_phases <= rows[0].total + 1e-6);
    assert_contains(kith_format_profile(sim, rig_of(sim)->arena), "behavior Double batch ");
    close_rig(plain);
    close_rig(sim);
}

TEST(a_trace_is_json_whose_spans_nest)
{
    kith_sim *sim = busy_world();
    test_path path = temporary_path("trace.json");
    assert_refused(sim, kith_write_trace(sim, path.text), KITH_ERROR_MISUSE, "kith_start_profile");
    assert_done(sim, kith_start_profile(sim));
    run_steps(sim, 5);
    assert_done(sim, kith_write_trace(sim, path.text));

    kith_value document;
    assert_int_equal(kith_read_document(rig_of(sim)->arena, path.text, &document, NULL), KITH_OK);
    const kith_value *events = kith_value_find(&document, "traceEvents");
    double ends[8];
    int depth = 0;
    int steps = 0;
    int systems = 0;
    for (int i = 1; i < events->count; i++) {
        const kith_value *event = kith_value_at(events, i);
        const char *name = kith_value_find(event, "name")->as.string;
        double start = kith_value_number(kith_value_find(event, "ts"), -1);
        double end = start + kith_value_number(kith_value_find(event, "dur"), -1);
        assert_string_equal(kith_value_find(event, "ph")->as.string, "X");
        assert_true(start >= 0 && end >= start);
        while (depth > 0 && ends[depth - 1] < end - 1e-4) assert_true(ends[--depth] < start + 1e-4);
        assert_true(depth < 8);
        if (end > start) ends[depth++] = end;
        steps += strcmp(name, "step") == 0;
        systems += strcmp(name, "say \"so\"") == 0;
    }
    assert_true(steps == 5 && systems == 5);
    close_rig(sim);
}

TEST(a_system_cannot_take_a_name_of_kiths)
{
    kith_sim *sim = open_world();
    assert_refused(
        sim,
        kith_add_named_system(sim, KITH_PHASE_UPDATE, &(kith_system){.name = KITH_SYSTEM_PHYSICS}),
        KITH_ERROR_VALUE, "reserved");
    assert_done(sim,
                kith_add_named_system(sim, KITH_PHASE_UPDATE, &(kith_system){.name = "kithara"}));
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_system_moves_only_as_far_as_it_asks),
        cmocka_unit_test(systems_go_between_batch_hooks),
        cmocka_unit_test(a_cycle_names_its_members_and_adds_nothing),
        cmocka_unit_test(a_system_that_is_added_in_a_step_runs_in_what_is_left_of_it),
        cmocka_unit_test(a_profile_has_each_phase_system_and_behavior_and_changes_nothing),
        cmocka_unit_test(a_trace_is_json_whose_spans_nest),
        cmocka_unit_test(a_system_cannot_take_a_name_of_kiths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
