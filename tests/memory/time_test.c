// Running out of memory in sessions, recordings, replays and the sync test.
#include "duel.kith.h"
#include "trial.h"

#include <kith/replay.h>

enum { WALK, FIRE, STEPS = 6 };

static kith_session *session;
static kith_recorder *recorder;
static kith_replay *replay;
static kith_sync_test *sync_test;
static int shots_confirmed;

static void count_shot(void *user, const kith_event *event)
{
    (void)user, (void)event;
    shots_confirmed++;
}

static kith_sim *open_duel(kith_sim_def def)
{
    kith_sim *sim = open_rig(def, &duel_schema);
    for (int i = 0; i < 2; i++) Hero_spawn(sim, (HeroInit){KITH_WITH(player, i)});
    assert_true(kith_subscribe_confirmed(sim, &shot_type, count_shot, NULL));
    shots_confirmed = 0;
    return sim;
}

static void close_duel(void)
{
    kith_recorder_finish(recorder);
    kith_session_destroy(session);
    kith_replay_close(replay);
    kith_sync_test_destroy(sync_test);
    session = NULL;
    recorder = NULL;
    replay = NULL;
    sync_test = NULL;
}

static kith_status create_session(kith_sim *sim)
{
    kith_session_def def = kith_default_session_def();
    def.window = 3;
    def.history = 1;
    return status_of(sim, (session = kith_session_create(sim, &def)) != NULL);
}

static kith_status give_input(int player, int end)
{
    for (int step = 0; step < end; step++)
        KITH_TRY(kith_session_add_input(
            session, player, step, &(kith_input){{[WALK] = 0.25F, [FIRE] = (float)(step % 2)}}));
    return KITH_OK;
}

static kith_status advance_to(kith_sim *sim, int end)
{
    KITH_TRY(kith_session_correct(session));
    while (kith_step_count(sim) < end) KITH_TRY(kith_session_advance(session));
    return KITH_OK;
}

static kith_status predict(kith_sim *sim)
{
    KITH_TRY(give_input(0, STEPS));
    return advance_to(sim, 3);
}

static kith_status correct(kith_sim *sim)
{
    KITH_TRY(give_input(1, STEPS - 2));
    KITH_TRY(advance_to(sim, STEPS));
    uint64_t hash;
    assert_true(kith_session_hash(session, STEPS - 2, &hash));
    observe(&hash, sizeof hash);
    observe(&shots_confirmed, sizeof shots_confirmed);
    return KITH_OK;
}

static kith_status observe_state(void *user, kith_sim *sim)
{
    (void)user;
    observe(&(uint64_t){kith_hash(sim)}, sizeof(uint64_t));
    return KITH_OK;
}

static kith_status visit(kith_sim *sim)
{
    (void)sim;
    return kith_session_visit(session, STEPS - 3, observe_state, NULL);
}

static kith_status create_recorder(kith_sim *sim)
{
    kith_recorder_def def = kith_default_recorder_def();
    def.key_frame_interval = 2;
    recorder = kith_recorder_create(sim, temporary_path("duel.replay").text, &def);
    return status_of(sim, recorder != NULL);
}

static kith_status finish_recorder(kith_sim *sim)
{
    (void)sim;
    kith_recorder *finished = recorder;
    recorder = NULL;
    return kith_recorder_finish(finished);
}

static kith_status record_confirmed(kith_sim *sim)
{
    KITH_TRY(give_input(1, STEPS));
    KITH_TRY(advance_to(sim, STEPS));
    return kith_record_step(recorder);
}

TEST(a_session_and_its_recorder)
{
    static const act acts[] = {
        ACT(create_session, ALL_OR_NOTHING),
        ACT(predict, RESUMES),
        ACT(correct, RESUMES),
        ACT(visit, ALL_OR_NOTHING),
        ACT(create_recorder, ALL_OR_NOTHING),
        ACT(record_confirmed, STAYS_SOUND),
        ACT(finish_recorder, STAYS_SOUND),
    };
    try_script((script){open_duel, close_duel, acts, KITH_COUNT_OF(acts)});
}

static void make_an_error(void *user, kith_sim *sim)
{
    (void)user;
    assert_int_equal(kith_spawn(sim, "Nobody", kith_value_null()), KITH_NONE);
}

static kith_sim *open_erring_duel(kith_sim_def def)
{
    kith_sim *sim = open_duel(def);
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, make_an_error, NULL));
    return sim;
}

TEST(a_session_notices_a_failed_spawn_though_another_error_follows)
{
    static const act acts[] = {
        ACT(create_session, ALL_OR_NOTHING),
        ACT(predict, RESUMES),
        ACT(correct, RESUMES),
    };
    try_script((script){open_erring_duel, close_duel, acts, KITH_COUNT_OF(acts)});
}

static kith_status record_steps(kith_sim *sim)
{
    for (int i = 0; i < 3; i++) {
        KITH_TRY(kith_set_input(sim, i % 2, &(kith_input){{[WALK] = 1}}));
        KITH_TRY(kith_step(sim));
        KITH_TRY(kith_record_step(recorder));
    }
    return KITH_OK;
}

static kith_status record_change(kith_sim *sim)
{
    KITH_TRY(status_of(sim, Bullet_spawn(sim, (BulletInit){0})));
    return kith_record_change(recorder);
}

static kith_status open_replay(kith_sim *sim)
{
    replay = kith_replay_open(sim, temporary_path("duel.replay").text);
    return status_of(sim, replay != NULL);
}

static kith_status seek_to_end(kith_sim *sim)
{
    (void)sim;
    return kith_replay_seek(replay, 6, NULL);
}

static kith_status seek_back_and_play(kith_sim *sim)
{
    KITH_TRY(kith_replay_seek(replay, 1, NULL));
    while (kith_step_count(sim) < 5) KITH_TRY(kith_replay_step(replay, NULL));
    return KITH_OK;
}

TEST(a_recording_and_its_replay)
{
    static const act acts[] = {
        ACT(create_recorder, ALL_OR_NOTHING),
        ACT(record_steps, STAYS_SOUND),
        ACT(record_change, STAYS_SOUND),
        ACT(record_steps, STAYS_SOUND),
        ACT(finish_recorder, STAYS_SOUND),
        ACT(open_replay, ALL_OR_NOTHING),
        ACT(seek_to_end, RESUMES),
        ACT(seek_back_and_play, RESUMES),
    };
    try_script((script){open_duel, close_duel, acts, KITH_COUNT_OF(acts)});
}

static kith_status create_sync_test(kith_sim *sim)
{
    return status_of(sim, (sync_test = kith_sync_test_create(sim, 2)) != NULL);
}

static kith_status step(kith_sim *sim)
{
    return kith_step(sim);
}

static kith_status check_sync(kith_sim *sim)
{
    (void)sim;
    return kith_sync_test_check(sync_test, NULL);
}

TEST(the_sync_test)
{
    static const act acts[] = {
        ACT(create_sync_test, ALL_OR_NOTHING), ACT(step, STAYS_SOUND),
        ACT(check_sync, ALL_OR_NOTHING),       ACT(step, STAYS_SOUND),
        ACT(check_sync, ALL_OR_NOTHING),
    };
    try_script((script){open_duel, close_duel, acts, KITH_COUNT_OF(acts)});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_session_and_its_recorder),
        cmocka_unit_test(a_session_notices_a_failed_spawn_though_another_error_follows),
        cmocka_unit_test(a_recording_and_its_replay),
        cmocka_unit_test(the_sync_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
