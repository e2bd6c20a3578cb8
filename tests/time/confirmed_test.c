// What a session says of presence, of its confirmed state, and of effects that stand or fall.
#include "time/duel_rig.h"

static void advance(kith_sim *sim, kith_session *session, int steps)
{
    while (steps-- > 0) assert_done(sim, kith_session_advance(session));
}

static void close_both(kith_sim *sim, kith_session *session)
{
    kith_session_destroy(session);
    close_rig(sim);
}

static void count_absence(void *user, kith_sim *sim)
{
    (void)user;
    if (kith_player_present(sim, 1)) return;
    Duellist self;
    assert_true(Duellist_edit(sim, entity_of(sim, "arena-2"), &self));
    Duellist_set_shots(self, Duellist_shots(self) + 1);
}

static double number_in(kith_sim *sim, const char *id, const char *field)
{
    kith_value value;
    assert_done(sim, kith_get(sim, entity_of(sim, id), field, &value));
    return kith_value_number(&value, NAN);
}

TEST(absence_is_input_so_it_is_predicted_and_corrected)
{
    kith_sim *sim = open_duel();
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, count_absence, NULL));
    kith_session *session = kith_session_create(sim, NULL);
    advance(sim, session, 6);
    assert_near(number_in(sim, "arena-2", "shots"), 0, 0);
    assert_done(sim, kith_session_add_absence(session, 1, 2));
    assert_done(sim, kith_session_correct(session));
    assert_near(number_in(sim, "arena-2", "shots"), 4, 0);
    assert_int_equal(kith_session_add_input(session, 1, 2, &(kith_input){{0}}),
                     KITH_ERROR_DUPLICATE);
    assert_done(sim, kith_session_add_input(session, 1, 4, &(kith_input){{0}}));
    assert_done(sim, kith_session_correct(session));
    assert_near(number_in(sim, "arena-2", "shots"), 2, 0);
    close_both(sim, session);
}

TEST(outside_a_session_a_player_is_present_once_its_input_is_set)
{
    kith_sim *sim = open_duel();
    run_steps(sim, 1);
    assert_true(kith_player_present(sim, 0) && !kith_player_present(sim, 2));
    assert_done(sim, kith_set_action(sim, 2, "walk", 0));
    run_steps(sim, 1);
    assert_true(kith_player_present(sim, 2) && !kith_player_present(sim, 1));
    close_rig(sim);
}

TEST(a_guess_is_used_but_confirms_nothing_and_gives_way)
{
    kith_sim *sim = open_duel();
    kith_session *session = kith_session_create(sim, NULL);
    assert_done(sim, kith_session_add_input(session, 1, 0, &(kith_input){{0}}));
    assert_done(sim, kith_session_guess_input(session, 0, 0, &(kith_input){{[WALK] = 1}}));
    advance(sim, session, 1);
    assert_near(number_in(sim, "arena-1", "x"), 1, 0);
    assert_int_equal(kith_session_progress_of(session).confirmed_step, 0);
    assert_done(sim, kith_session_add_absence(session, 0, 0));
    assert_done(sim, kith_session_correct(session));
    assert_near(number_in(sim, "arena-1", "x"), 0, 0);
    assert_int_equal(kith_session_progress_of(session).confirmed_step, 1);
    close_both(sim, session);
}

static kith_status read_x(void *x, kith_sim *sim)
{
    *(double *)x = number_in(sim, "arena-1", "x");
    return KITH_OK;
}

TEST(the_confirmed_state_and_its_history_can_be_visited)
{
    kith_sim *sim = open_duel();
    kith_session_def def = kith_default_session_def();
    def.history = 3;
    kith_session *session = kith_session_create(sim, &def);
    for (int step = 0; step < 18; step++) {
        kith_input input = {{[WALK] = 1, [FIRE] = step == 17}};
        assert_done(sim, kith_session_add_input(session, 0, step, &input));
        if (step < 10) assert_done(sim, kith_session_add_absence(session, 1, step));
        advance(sim, session, 1);
    }
    kith_entity bullet = entity_of(sim, "arena-3");
    uint64_t hash = kith_hash(sim);
    double x = 0;
    for (int step = 7; step <= 10; step++) {
        assert_done(sim, kith_session_visit(session, step, read_x, &x));
        assert_near(x, step, 0);
    }
    assert_int_equal(kith_session_visit(session, 6, read_x, &x), KITH_ERROR_MISSING);
    assert_int_equal(kith_session_visit(session, 11, read_x, &x), KITH_ERROR_MISSING);
    assert_true(kith_alive(sim, bullet) && kith_hash(sim) == hash);
    advance(sim, session, 1);
    close_both(sim, session);
}

static void trace_shot(kith_sim *sim, const char *what, const kith_event *event)
{
    trace(sim, "%s:%d#%d", what, ((const shot_event *)event->data)->number,
          (int)kith_effect_number(sim));
}

static void on_confirmed(void *sim, const kith_event *event)
{
    trace_shot(sim, "confirmed", event);
}

static void on_cancelled(void *sim, const kith_event *event)
{
    trace_shot(sim, "cancelled", event);
}

TEST(an_effect_is_cancelled_if_a_correction_undoes_it_and_confirmed_if_none_can)
{
    kith_sim *sim = open_duel();
    kith_subscribe_confirmed(sim, &shot_type, on_confirmed, sim);
    kith_subscribe_cancelled(sim, &shot_type, on_cancelled, sim);
    kith_session *session = kith_session_create(sim, NULL);
    for (int step = 0; step < 8; step++) {
        kith_input input = {{[FIRE] = step == 1 || step == 3}};
        assert_done(sim, kith_session_guess_input(session, 0, step, &input));
        advance(sim, session, 1);
    }
    assert_trace(sim, "shot shot ");
    for (int step = 0; step < 4; step++) {
        assert_done(sim, kith_session_add_input(session, 0, step, &(kith_input){{0, step == 1}}));
        assert_done(sim, kith_session_add_absence(session, 1, step));
    }
    assert_done(sim, kith_session_correct(session));
    assert_trace(sim, "cancelled:2#2 confirmed:1#1 ");
    kith_session_destroy(session);

    assert_done(sim, kith_set_action(sim, 0, "fire", 1));
    run_steps(sim, 1);
    assert_trace(sim, "shot confirmed:2#3 ");
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absence_is_input_so_it_is_predicted_and_corrected),
        cmocka_unit_test(outside_a_session_a_player_is_present_once_its_input_is_set),
        cmocka_unit_test(a_guess_is_used_but_confirms_nothing_and_gives_way),
        cmocka_unit_test(the_confirmed_state_and_its_history_can_be_visited),
        cmocka_unit_test(
            an_effect_is_cancelled_if_a_correction_undoes_it_and_confirmed_if_none_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
