// Calls that break the API's rules touch nothing, and those that only look like it are allowed.
#include "core/rig.h"
#include "gauge.kith.h"

#ifdef KITH_CHECKED
enum { CHECKED = 1 };
#else
enum { CHECKED = 0 };
#endif

static kith_entity dial(kith_sim *sim, int level)
{
    return Dial_spawn(sim, (DialInit){KITH_WITH(level, level)});
}

static Gauge edit(kith_sim *sim, kith_entity entity)
{
    Gauge gauge;
    assert_true(kith_edit(sim, entity, &Gauge_behavior, &gauge.as_Gauge));
    return gauge;
}

TEST(a_hook_that_may_not_change_state_is_refused_each_kind_of_change)
{
    for (int attempt = 1; attempt <= 8; attempt++) {
        kith_sim *sim = open_rig(arena_def(), &gauge_schema),
                 *quiet = open_rig(arena_def(), &gauge_schema);
        Meddling_spawn(sim, (MeddlingInit){KITH_WITH(attempt, attempt)});
        assert_int_equal(rig_of(sim)->misuses, 1);
        assert_error(kith_last_error(sim), KITH_ERROR_MISUSE, "state_ready");

        kith_entity twin = Meddling_spawn(quiet, (MeddlingInit){0});
        assert_done(quiet, kith_set(quiet, twin, "attempt", kith_value_integer(attempt)));
        assert_int_equal(kith_hash(sim), kith_hash(quiet));
        close_rig(sim);
        close_rig(quiet);
    }
}

TEST(a_handle_from_another_simulation_reaches_nobody)
{
    kith_sim *sim = open_rig(arena_def(), &gauge_schema),
             *other = open_rig(arena_def(), &gauge_schema);
    kith_entity own = dial(sim, 1), stranger = dial(other, 2);
    kith_value value;
    assert_false(kith_alive(sim, stranger));
    assert_false(kith_view(sim, stranger, &Gauge_behavior, NULL));
    assert_int_not_equal(kith_get(sim, stranger, "level", &value), KITH_OK);
    assert_int_not_equal(kith_set(sim, stranger, "level", kith_value_integer(9)), KITH_OK);
    assert_false(kith_despawn(sim, stranger));
    assert_int_equal(integer_of(sim, own, "level"), 1);
    assert_int_equal(rig_of(sim)->misuses, CHECKED ? 4 : 0);
    if (CHECKED) assert_contains(rig_of(sim)->problems.text, "not from this simulation");
    close_rig(sim);
    close_rig(other);
}

TEST(a_write_through_a_view_whose_row_has_another_entity_is_refused)
{
    if (!CHECKED) skip();
    kith_sim *sim = open_rig(arena_def(), &gauge_schema);
    kith_entity first = dial(sim, 1), second = dial(sim, 2);
    Gauge stale = edit(sim, first);
    kith_despawn(sim, first);
    run_steps(sim, 1); // moves the second into the first's row
    Gauge_set_level(stale, 9);
    Gauge_set_label(stale, "wrong");
    assert_int_equal(rig_of(sim)->misuses, 2);
    assert_error(kith_last_error(sim), KITH_ERROR_MISUSE, "stale view");
    assert_int_equal(integer_of(sim, second, "level"), 2);
    assert_string_equal(field_of(sim, second, "label").as.string, "");
    close_rig(sim);
}

TEST(so_is_one_whose_slot_and_row_were_reused_after_a_rollback)
{
    if (!CHECKED) skip();
    kith_sim *sim = open_rig(arena_def(), &gauge_schema);
    kith_checkpoint *empty = checkpoint_of(sim);
    Gauge stale = edit(sim, dial(sim, 1));
    assert_done(sim, kith_rollback(empty));
    kith_entity later = dial(sim, 2);
    Gauge_set_level(stale, 9);
    assert_int_equal(rig_of(sim)->misuses, 1);
    assert_int_equal(integer_of(sim, later, "level"), 2);
    Gauge_set_level(edit(sim, later), 3);
    assert_int_equal(integer_of(sim, later, "level"), 3);
    close_rig(sim);
}

TEST(two_hooks_may_ask_for_one_attachment_or_detachment_in_a_step)
{
    for (int removes = 0; removes < 2; removes++) {
        kith_sim *sim = open_rig(arena_def(), &gauge_schema);
        kith_entity target = removes ? dial(sim, 1) : Meddling_spawn(sim, (MeddlingInit){0});
        for (int i = 0; i < 2; i++)
            Fitting_spawn(sim,
                          (FittingInit){KITH_WITH(target, target), KITH_WITH(removes, removes)});
        run_steps(sim, 1);
        assert_int_equal(rig_of(sim)->problems.errors, 0);
        assert_int_equal(kith_view(sim, target, &Gauge_behavior, NULL), !removes);
        // Once the change is made, asking again is an error, as it always was.
        assert_int_not_equal((removes ? kith_detach : kith_attach)(sim, target, &Gauge_behavior),
                             KITH_OK);
        close_rig(sim);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hook_that_may_not_change_state_is_refused_each_kind_of_change),
        cmocka_unit_test(a_handle_from_another_simulation_reaches_nobody),
        cmocka_unit_test(a_write_through_a_view_whose_row_has_another_entity_is_refused),
        cmocka_unit_test(so_is_one_whose_slot_and_row_were_reused_after_a_rollback),
        cmocka_unit_test(two_hooks_may_ask_for_one_attachment_or_detachment_in_a_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
