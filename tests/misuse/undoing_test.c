// What can be added to a simulation can be taken off again, and a registry can be shared.
#include "core/rig.h"
#include "gauge.kith.h"

typedef struct listener {
    kith_sim *sim;
    kith_subscription subscription;
    int calls;
} listener;

static void count_event(void *user, const kith_event *event)
{
    (void)event;
    ((listener *)user)->calls++;
}

static void count_and_leave(void *user, const kith_event *event)
{
    listener *self = user;
    count_event(self, event);
    kith_unsubscribe(self->sim, self->subscription);
}

static void ping_twice(kith_sim *sim)
{
    for (int i = 0; i < 2; i++)
        assert_done(sim, kith_emit(sim, &(kith_event){.type = Meddler_behavior.emits[0]}));
    run_steps(sim, 1);
}

TEST(a_subscription_ends_at_once_even_from_its_own_function)
{
    kith_sim *sim = open_rig(arena_def(), &gauge_schema);
    listener once = {.sim = sim}, steady = {.sim = sim};
    once.subscription = kith_subscribe(sim, NULL, count_and_leave, &once);
    steady.subscription = kith_subscribe(sim, NULL, count_event, &steady);
    ping_twice(sim);
    kith_unsubscribe(sim, once.subscription);
    ping_twice(sim);
    kith_unsubscribe(sim, steady.subscription);
    ping_twice(sim);
    assert_int_equal(once.calls, 1);
    assert_int_equal(steady.calls, 4);
    close_rig(sim);
}

static void count_step(void *user, kith_sim *sim)
{
    (void)sim;
    ++*(int *)user;
}

static void remove_itself(void *user, kith_sim *sim)
{
    kith_remove_system(sim, remove_itself, user);
}

TEST(removing_a_system_goes_by_function_and_user_and_is_for_between_steps)
{
    kith_sim *sim = open_rig(arena_def(), NULL);
    int removed = 0, kept = 0;
    assert_done(sim, kith_add_system(sim, KITH_PHASE_INPUT, count_step, &removed));
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, count_step, &kept));
    assert_done(sim, kith_add_system(sim, KITH_PHASE_PHYSICS, count_step, &removed));
    run_steps(sim, 1);
    kith_remove_system(sim, count_step, &removed);
    run_steps(sim, 1);
    assert_int_equal(removed, 2);
    assert_int_equal(kept, 2);
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, remove_itself, NULL));
    assert_refused(sim, kith_step(sim), KITH_ERROR_MISUSE, "kith_remove_system");
    close_rig(sim);
}

TEST(leaving_a_group_is_as_if_it_was_never_joined)
{
    kith_sim *sim = open_rig(arena_def(), &gauge_schema);
    kith_entity dial = Dial_spawn(sim, (DialInit){0});
    assert_done(sim, kith_join_group(sim, dial, "red"));
    uint64_t before = kith_hash(sim);
    assert_done(sim, kith_join_group(sim, dial, "blue"));
    assert_int_equal(kith_first(sim, &(kith_query){.group = "blue"}), dial);
    for (int i = 0; i < 2; i++) assert_done(sim, kith_leave_group(sim, dial, "blue"));
    assert_int_equal(kith_first(sim, &(kith_query){.group = "blue"}), KITH_NONE);
    assert_true(kith_in_group(sim, dial, "red"));
    assert_int_equal(kith_hash(sim), before);
    assert_refused(sim, kith_leave_group(sim, dial, KITH_GROUP_ALL), KITH_ERROR_VALUE,
                   "Kith's to fill");
    close_rig(sim);
}

TEST(a_simulation_has_its_own_copy_of_the_registry_in_its_def)
{
    kith_registry *registry = kith_registry_create(NULL);
    assert_int_equal(kith_register_schema(registry, &gauge_schema, NULL), KITH_OK);
    kith_class tuned = Dial_class;
    tuned.default_state = KITH_MAP(KITH_KEY("level", kith_value_integer(7)));
    assert_int_equal(kith_register_class(registry, "Tuned", &tuned, NULL), KITH_OK);
    kith_sim_def def = arena_def();
    def.registry = registry;
    kith_sim *sim = open_rig(def, NULL);
    assert_int_equal(kith_register_class(registry, "Late", &tuned, NULL), KITH_OK);
    kith_registry_destroy(registry);

    assert_int_equal(integer_of(sim, kith_spawn(sim, "Tuned", kith_value_null()), "level"), 7);
    kith_entity dial = Dial_spawn(sim, (DialInit){0});
    assert_true(kith_view_class(sim, dial, &Dial_class, NULL));
    assert_null(kith_find_class(kith_sim_registry(sim), "Late"));
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_subscription_ends_at_once_even_from_its_own_function),
        cmocka_unit_test(removing_a_system_goes_by_function_and_user_and_is_for_between_steps),
        cmocka_unit_test(leaving_a_group_is_as_if_it_was_never_joined),
        cmocka_unit_test(a_simulation_has_its_own_copy_of_the_registry_in_its_def),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
