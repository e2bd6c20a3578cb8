// `uses`, and attaching with state.
#include "world.h"

#include <math.h>

TEST(a_user_has_the_fields_of_its_sibling_and_needs_it)
{
    kith_sim *sim = open_world();
    kith_entity dragon = Dragon_spawn(sim, (DragonInit){0});
    run_steps(sim, 2);
    // Heavy's weight of 5 stands, although Miser comes later and Ties says 1.
    assert_int_equal(integer_of(sim, dragon, "gold"), 10);
    assert_refused(sim, kith_detach(sim, dragon, &Heavy_behavior), KITH_ERROR_COMPOSITION,
                   "Miser uses Ties, which the entity must have too");
    assert_refused(sim, kith_attach(sim, Flyer_spawn(sim, (FlyerInit){0}), &Miser_behavior),
                   KITH_ERROR_COMPOSITION, "Miser uses Ties");
    close_rig(sim);
}

static void attach_twice(void *user, kith_sim *sim)
{
    kith_entity person = *(kith_entity *)user;
    char note[] = "kept";
    Bond bond = {person, note};
    assert_false(kith_will_have(sim, person, &Miser_behavior));
    assert_done(sim, KITH_ATTACH(sim, person, Miser, KITH_WITH(hoard, 3), KITH_WITH(gold, 8),
                                 KITH_WITH(bonds, {&bond, 1})));
    note[0] = 'x';
    assert_true(kith_will_have(sim, person, &Miser_behavior) && !Miser_of(sim, person, NULL));
    assert_done(sim, KITH_ATTACH(sim, person, Miser, KITH_WITH(hoard, 4)));
}

TEST(initial_state_is_copied_and_there_before_create)
{
    kith_sim *sim = open_world();
    kith_entity person = Person_spawn(sim, (PersonInit){KITH_WITH(gold, 1)});
    assert_refused(sim, KITH_ATTACH(sim, person, Miser, KITH_WITH(weight, NAN)), KITH_ERROR_VALUE,
                   "weight");
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, attach_twice, &person));
    run_steps(sim, 1);
    assert_trace(sim, "hoard=3,gold=8 ");
    TiesView ties;
    assert_true(Ties_of(sim, person, &ties));
    assert_string_equal(Ties_bonds(ties).items[0].note, "kept");
    close_rig(sim);
}

static void renew_twice(void *user, kith_sim *sim)
{
    kith_entity person = *(kith_entity *)user;
    assert_done(sim, kith_detach(sim, person, &Miser_behavior));
    for (int i = 0; i < 2; i++) assert_done(sim, kith_attach(sim, person, &Miser_behavior));
}

TEST(asking_twice_is_harmless_after_the_opposite_change)
{
    kith_sim *sim = open_world();
    kith_entity person = Person_spawn(sim, (PersonInit){0});
    assert_done(sim, kith_attach(sim, person, &Miser_behavior));
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, renew_twice, &person));
    run_steps(sim, 1);
    assert_true(Miser_of(sim, person, NULL));
    close_rig(sim);
}

TEST(detaching_can_drop_the_fields)
{
    kith_sim *sim = open_world();
    kith_entity person = Person_spawn(sim, (PersonInit){0});
    assert_done(sim, kith_set(sim, person, "motto", kith_value_string("mine")));
    uint64_t plain = kith_hash(sim);
    assert_done(sim, KITH_ATTACH(sim, person, Cursed, KITH_WITH(depth, 7)));
    assert_done(sim, kith_detach(sim, person, &Cursed_behavior));
    assert_int_equal(integer_of(sim, person, "depth"), 7);
    assert_done(sim, kith_attach(sim, person, &Cursed_behavior));
    assert_done(sim, kith_detach_and_drop(sim, person, &Cursed_behavior));
    assert_int_equal(kith_hash(sim), plain);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_user_has_the_fields_of_its_sibling_and_needs_it),
        cmocka_unit_test(initial_state_is_copied_and_there_before_create),
        cmocka_unit_test(detaching_can_drop_the_fields),
        cmocka_unit_test(asking_twice_is_harmless_after_the_opposite_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
