// Recording changes that are made between steps, and recording beside another recorder.
#include "duel_rig.h"

#include <kith/replay.h>

static void record_steps(kith_sim *sim, kith_recorder *recorder, int count)
{
    for (int i = 0; i < count; i++) {
        play_step(sim);
        assert_done(sim, kith_record_step(recorder));
    }
}

static void assert_plays_to(const char *path, kith_sim *recorded)
{
    kith_sim *sim = open_rig(arena_def(), &duel_schema);
    kith_replay *replay = kith_replay_open(sim, path);
    assert_non_null(replay);
    assert_false(kith_replay_info_of(replay).cut_off);
    assert_int_equal(kith_replay_info_of(replay).last_step, kith_step_count(recorded));
    while (kith_step_count(sim) < kith_step_count(recorded))
        assert_done(sim, kith_replay_step(replay, NULL));
    assert_int_equal(kith_hash(sim), kith_hash(recorded));
    kith_replay_close(replay);
    close_rig(sim);
}

TEST(playback_makes_a_recorded_change_and_leaves_out_undone_steps)
{
    kith_sim *sim = open_duel();
    test_path path = temporary_path("changed.replay");
    kith_recorder *recorder = kith_recorder_create(sim, path.text, NULL);
    record_steps(sim, recorder, 5);
    set(sim, entity_of(sim, "arena-1"), "x", "40");
    assert_done(sim, kith_record_change(recorder));
    record_steps(sim, recorder, 5);
    kith_checkpoint *tenth = checkpoint_of(sim);
    record_steps(sim, recorder, 9);
    assert_done(sim, kith_rollback(tenth));
    assert_done(sim, kith_record_change(recorder));
    record_steps(sim, recorder, 2);
    assert_done(sim, kith_recorder_finish(recorder));
    assert_int_equal(kith_step_count(sim), 12);
    assert_plays_to(path.text, sim);
    close_rig(sim);
}

TEST(of_two_recorders_on_one_path_the_later_is_whole_and_the_earlier_says_so)
{
    kith_sim *sims[] = {open_duel(), open_duel()};
    test_path path = temporary_path("shared.replay");
    set(sims[1], entity_of(sims[1], "arena-1"), "x", "40");
    kith_recorder *recorders[2];
    for (int i = 0; i < 2; i++) recorders[i] = kith_recorder_create(sims[i], path.text, NULL);
    for (int turn = 0; turn < 6; turn++) record_steps(sims[turn % 2], recorders[turn % 2], 2);
    for (int i = 0; i < 2; i++) assert_done(sims[i], kith_recorder_finish(recorders[i]));
    assert_plays_to(path.text, sims[1]);
    assert_contains(rig_of(sims[0])->problems.text, "replaced during the recording");
    assert_int_equal(rig_of(sims[1])->problems.warnings, 0);
    for (int i = 0; i < 2; i++) close_rig(sims[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(playback_makes_a_recorded_change_and_leaves_out_undone_steps),
        cmocka_unit_test(of_two_recorders_on_one_path_the_later_is_whole_and_the_earlier_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
