// Rollback sessions, their effects, and the sync test.
#include "time/duel_rig.h"

#include <kith/sync_test.h>

static kith_session *open_session(kith_sim *sim)
{
    kith_session_def def = kith_default_session_def();
    kith_session *session = kith_session_create(sim, &def);
    assert_non_null(session);
    return session;
}

TEST(peers_with_late_and_reordered_input_reach_the_hash_of_a_run_that_had_it_on_time)
{
    enum { STEPS = 300, LATEST = 12 };
    kith_sim *punctual = open_duel();
    for (int i = 0; i < STEPS; i++) play_step(punctual);

    for (int local = 0; local < 2; local++) {
        kith_sim *sim = open_duel();
        kith_session *session = open_session(sim);
        uint64_t seed = 5 + (uint64_t)local;
        int arrival[STEPS];
        for (int i = 0; i < STEPS; i++) arrival[i] = i + test_random_below(&seed, LATEST);
        int repeated = 0;
        for (int now = 0; kith_session_progress_of(session).confirmed_step < STEPS; now++) {
            assert_true(now < 3 * STEPS);
            for (int step = 0; step < STEPS; step++) {
                kith_input own = scripted_input(local, step);
                kith_input remote = scripted_input(!local, step);
                if (step == now)
                    assert_done(sim, kith_session_add_input(session, local, step, &own));
                if (arrival[step] == now)
                    assert_done(sim, kith_session_add_input(session, !local, step, &remote));
            }
            bool ended = kith_step_count(sim) == STEPS;
            assert_done(sim, ended ? kith_session_correct(session) : kith_session_advance(session));
            repeated += kith_session_progress_of(session).steps_repeated;
        }
        uint64_t hash = 0;
        assert_true(repeated > 0 && kith_session_hash(session, STEPS, &hash));
        assert_int_equal(hash, kith_hash(punctual));
        assert_int_equal(kith_hash(sim), hash);
        kith_session_destroy(session);
        close_rig(sim);
    }
    close_rig(punctual);
}

TEST(a_shot_rolled_back_over_sounds_once_and_so_does_a_hit_that_only_the_correction_causes)
{
    kith_sim *sim = open_duel();
    kith_session *session = open_session(sim);
    for (int step = 0; step < 6; step++) {
        kith_input input = {{[FIRE] = step == 4}};
        assert_done(sim, kith_session_add_input(session, 0, step, &input));
        assert_done(sim, kith_session_advance(session));
    }
    assert_trace(sim, "shot ");
    // The other had in fact walked up, and each piece of that news rolls back over the shot.
    for (int step = 0; step < 6; step++) {
        kith_input input = {{[WALK] = step < 3 ? -1 : 0}};
        assert_done(sim, kith_session_add_input(session, 1, step, &input));
        if (step == 2 || step == 0) continue;
        assert_done(sim, kith_session_correct(session));
    }
    assert_trace(sim, "hit ");
    kith_session_destroy(session);
    close_rig(sim);
}

TEST(a_session_waits_at_its_window_and_refuses_bad_input)
{
    kith_sim *sim = open_duel();
    kith_session *session = open_session(sim);
    for (int i = 0; i < 20; i++) assert_done(sim, kith_session_advance(session));
    assert_int_equal(kith_step_count(sim), 8);
    assert_true(kith_session_progress_of(session).waiting);
    kith_input input = {{1}};
    assert_done(sim, kith_session_add_input(session, 0, 1, &input));
    input.actions[WALK] = -1;
    assert_int_not_equal(kith_session_add_input(session, 0, 1, &input), KITH_OK);
    assert_int_not_equal(kith_session_add_input(session, 2, 1, &input), KITH_OK);
    assert_int_not_equal(kith_session_add_input(session, 1, 9999, &input), KITH_OK);
    assert_int_equal(rig_of(sim)->misuses, 0);
    kith_session_destroy(session);
    close_rig(sim);
}

TEST(the_sync_test_names_the_step_entity_and_field_of_a_static_counter)
{
    kith_sim *sim = open_duel();
    Leaker_spawn(sim, (LeakerInit){KITH_WITH(from, 20)});
    kith_sync_test *test = kith_sync_test_create(sim, 8);
    kith_desync desync;
    for (int i = 0; i < 20; i++) {
        play_step(sim);
        assert_done(sim, kith_sync_test_check(test, &desync));
    }
    play_step(sim);
    assert_refused(sim, kith_sync_test_check(test, &desync), KITH_ERROR_DESYNC, "arena-3");
    assert_int_equal(desync.step, 21);
    assert_string_equal(desync.id, "arena-3");
    assert_string_equal(desync.field, "seen");
    kith_sync_test_destroy(test);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            peers_with_late_and_reordered_input_reach_the_hash_of_a_run_that_had_it_on_time),
        cmocka_unit_test(
            a_shot_rolled_back_over_sounds_once_and_so_does_a_hit_that_only_the_correction_causes),
        cmocka_unit_test(a_session_waits_at_its_window_and_refuses_bad_input),
        cmocka_unit_test(the_sync_test_names_the_step_entity_and_field_of_a_static_counter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
