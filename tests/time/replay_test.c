// Recording and playing replays, whole, cut off and damaged.
#include "time/duel_rig.h"

#include "data/replay/format.h"

#include <kith/replay.h>

enum { STEPS = 50 };

// Fills `hashes`, which may be null, by step count.
static test_path record(uint64_t *hashes)
{
    kith_sim *sim = open_duel();
    test_path path = temporary_path("duel.replay");
    kith_recorder_def def = kith_default_recorder_def();
    def.key_frame_interval = 20;
    kith_recorder *recorder = kith_recorder_create(sim, path.text, &def);
    assert_non_null(recorder);
    for (int i = 0; i <= STEPS; i++) {
        if (hashes) hashes[i] = kith_hash(sim);
        if (i == STEPS) break;
        play_step(sim);
        assert_done(sim, kith_record_step(recorder));
    }
    assert_done(sim, kith_recorder_finish(recorder));
    close_rig(sim);
    return path;
}

TEST(a_replay_plays_and_seeks_to_the_recorded_states)
{
    uint64_t hashes[STEPS + 1];
    test_path path = record(hashes);
    kith_sim *sim = open_duel();
    kith_replay *replay = kith_replay_open(sim, path.text);
    for (int i = 0; i < STEPS; i++) assert_done(sim, kith_replay_step(replay, NULL));
    assert_int_equal(kith_hash(sim), hashes[STEPS]);
    assert_int_equal(kith_replay_step(replay, NULL), KITH_ERROR_LIMIT);
    clear_trace(sim);
    static const int stops[] = {33, 7, 0, 41};
    for (int i = 0; i < 4; i++) {
        assert_done(sim, kith_replay_seek(replay, stops[i], NULL));
        assert_int_equal(kith_hash(sim), hashes[stops[i]]);
    }
    assert_trace(sim, "");
    kith_replay_close(replay);
    close_rig(sim);
}

static void meddle(void *user, kith_sim *sim)
{
    (void)user;
    if (kith_step_count(sim) == 12) set(sim, entity_of(sim, "arena-2"), "x", "99");
}

TEST(playback_reports_the_first_step_that_differs)
{
    test_path path = record(NULL);
    kith_sim *sim = open_duel();
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, meddle, NULL));
    kith_replay *replay = kith_replay_open(sim, path.text);
    kith_desync desync;
    for (int i = 0; i < 12; i++) assert_done(sim, kith_replay_step(replay, &desync));
    assert_refused(sim, kith_replay_step(replay, &desync), KITH_ERROR_DESYNC, "13");
    assert_int_equal(desync.step, 13);
    kith_replay_close(replay);
    close_rig(sim);
}

TEST(a_cut_off_replay_plays_to_its_last_whole_step)
{
    uint64_t hashes[STEPS + 1];
    size_t size;
    char *bytes = read_whole_file(record(hashes).text, &size);
    int64_t reached = -1;
    for (size_t length = 0; length < size; length += 7) {
        kith_sim *sim = open_duel();
        kith_replay *replay = kith_replay_open(sim, write_temporary("cut", bytes, length).text);
        assert_true(replay || reached < 0);
        if (replay) {
            kith_replay_info info = kith_replay_info_of(replay);
            assert_true(info.cut_off && info.last_step >= reached);
            reached = info.last_step;
            assert_done(sim, kith_replay_seek(replay, reached, NULL));
            assert_int_equal(kith_hash(sim), hashes[reached]);
        }
        kith_replay_close(replay);
        close_rig(sim);
    }
    assert_int_equal(reached, STEPS);
    free(bytes);
}

TEST(a_damaged_replay_is_refused_or_ends_early_and_a_refusal_changes_nothing)
{
    size_t size;
    char *bytes = read_whole_file(record(NULL).text, &size);
    for (size_t at = 0; at < size; at += 5) {
        kith_sim *sim = open_duel();
        play_step(sim);
        uint64_t hash = kith_hash(sim);
        bytes[at] ^= 0x10;
        kith_replay *replay = kith_replay_open(sim, write_temporary("bad", bytes, size).text);
        bytes[at] ^= 0x10;
        if (replay) assert_true(kith_replay_info_of(replay).cut_off);
        if (!replay)
            assert_true(kith_hash(sim) == hash && strstr(kith_last_error(sim)->message, "bad"));
        kith_replay_close(replay);
        close_rig(sim);
    }
    free(bytes);
}

TEST(a_newer_format_is_refused_and_other_rules_are_told_of)
{
    uint64_t hashes[STEPS + 1];
    size_t size;
    char *bytes = read_whole_file(record(hashes).text, &size);
    kith_replay_header *header = (kith_replay_header *)(void *)bytes;
    header->format++;
    kith_seal_replay_header(header);
    kith_sim *sim = open_duel();
    assert_null(kith_replay_open(sim, write_temporary("new", bytes, size).text));
    assert_error(kith_last_error(sim), KITH_ERROR_VERSION, "format 3");

    // The header seeds the checksums after it, so they are all made again.
    kith_buffer file = {0};
    kith_reader rest = kith_make_reader(header + 1, size - sizeof *header);
    header->format--;
    kith_seal_replay_header(header);
    uint32_t chains[2] = {(uint32_t)header->checksum};
    header->rules_version--;
    kith_seal_replay_header(header);
    chains[1] = (uint32_t)header->checksum;
    kith_buffer_append(&file, header, sizeof *header);
    int kind;
    kith_reader payload;
    while (kith_take_record(&rest, &chains[0], &kind, &payload) == KITH_RECORD_WHOLE) {
        size_t start = kith_begin_record(&file);
        kith_buffer_append(&file, payload.at, (size_t)(payload.end - payload.at));
        kith_end_record(&file, start, (kith_record_kind)kind, &chains[1]);
    }
    kith_replay *replay = kith_replay_open(sim, write_temporary("old", file.data, file.size).text);
    assert_non_null(replay);
    // The meddling stands for the corrected rules: it lasts from step 13 to the key frame at 20.
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, meddle, NULL));
    for (int step = 1; step <= STEPS; step++) {
        assert_done(sim, kith_replay_step(replay, NULL));
        assert_int_equal(kith_hash(sim) == hashes[step], step < 13 || step >= 20);
    }
    assert_int_equal(rig_of(sim)->problems.warnings, 1);
    assert_contains(rig_of(sim)->problems.text, "rules");
    kith_replay_close(replay);
    kith_buffer_free(&file);
    close_rig(sim);
    free(bytes);
}

static void play_sample(const char *path)
{
    kith_sim *sim = open_duel();
    kith_replay *replay = kith_replay_open(sim, path);
    assert_non_null(replay);
    for (int i = 0; i < STEPS; i++) assert_done(sim, kith_replay_step(replay, NULL));
    float x = 0;
    for (int i = 0; i < STEPS; i++) x += scripted_input(0, i).actions[WALK];
    assert_near(kith_value_number(saved_field(snapshot_of(sim), 0, "x"), NAN), x, 0);
    kith_replay_close(replay);
    close_rig(sim);
}

TEST(the_stored_samples_still_play)
{
    play_sample(SOURCE_DIR "/tests/samples/format-1.replay");
    play_sample(SOURCE_DIR "/tests/samples/format-2.replay");
}

static void follow_presence(void *user, kith_sim *sim)
{
    (void)user;
    if (!kith_player_present(sim, 1)) set(sim, entity_of(sim, "arena-2"), "x", "3");
}

TEST(a_recorder_in_a_session_takes_the_confirmed_states_and_who_was_present)
{
    enum { LATE_BY = 5 };
    kith_sim *sim = open_duel();
    kith_sim *viewer = open_duel();
    assert_done(sim, kith_add_system(sim, KITH_PHASE_UPDATE, follow_presence, NULL));
    assert_done(viewer, kith_add_system(viewer, KITH_PHASE_UPDATE, follow_presence, NULL));
    kith_session *session = kith_session_create(sim, NULL);
    kith_recorder_def def = kith_default_recorder_def();
    def.key_frame_interval = 20;
    test_path path = temporary_path("match.replay");
    kith_recorder *recorder = NULL;
    for (int step = 0; step < STEPS + LATE_BY; step++) {
        int late = step - LATE_BY;
        kith_input own = scripted_input(0, step), other = scripted_input(1, late);
        assert_done(sim, kith_session_add_input(session, 0, step, &own));
        if (late >= 0)
            assert_done(sim, late % 16 > 11 ? kith_session_add_absence(session, 1, late)
                                            : kith_session_add_input(session, 1, late, &other));
        assert_done(sim, kith_session_advance(session));
        if (step == 7) recorder = kith_recorder_create(sim, path.text, &def);
        if (step >= 7) assert_done(sim, kith_record_step(recorder));
    }
    assert_done(sim, kith_recorder_finish(recorder));

    kith_replay *replay = kith_replay_open(viewer, path.text);
    assert_int_equal(kith_replay_info_of(replay).first_step, 3);
    assert_int_equal(kith_replay_info_of(replay).last_step, STEPS);
    for (int step = 4; step <= STEPS + 1; step++) {
        uint64_t hash = 0;
        assert_done(viewer, step <= STEPS ? kith_replay_step(replay, NULL)
                                          : kith_replay_seek(replay, 30, NULL));
        assert_true(kith_session_hash(session, kith_step_count(viewer), &hash));
        assert_int_equal(kith_hash(viewer), hash);
    }
    kith_replay_close(replay);
    kith_session_destroy(session);
    close_rig(viewer);
    close_rig(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_plays_and_seeks_to_the_recorded_states),
        cmocka_unit_test(playback_reports_the_first_step_that_differs),
        cmocka_unit_test(a_cut_off_replay_plays_to_its_last_whole_step),
        cmocka_unit_test(a_damaged_replay_is_refused_or_ends_early_and_a_refusal_changes_nothing),
        cmocka_unit_test(a_newer_format_is_refused_and_other_rules_are_told_of),
        cmocka_unit_test(the_stored_samples_still_play),
        cmocka_unit_test(a_recorder_in_a_session_takes_the_confirmed_states_and_who_was_present),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
