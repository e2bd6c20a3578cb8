// Plays a replay back, and checks each step against the recording.
#include "data/replay/desync.h"
#include "data/replay/harmless.h"
#include "data/save/save.h"

#include <kith/migration.h>
#include <kith/replay.h>

#include <inttypes.h>
#include <stdio.h>

// A place in the replay.
typedef struct cursor {
    int64_t step;
    kith_step_record last; // the step before
} cursor;

struct kith_replay {
    kith_sim *sim;
    kith_recording recording;
    kith_layouts layouts;
    kith_old_game old;
    cursor at;
    int64_t agreed; // the last step count at which the state was known to be right
    bool diverged;  // a difference has been reported
    // The game has changed so that its old hashes cannot be reproduced. Until a hash agrees again,
    // states are compared at key frames.
    bool hashes_unreliable;
    int64_t cleared; // a key frame that is known to agree, whatever the hashes before it say
    bool warned[KITH_MAX_ACTIONS];
    kith_origin origin;
    char path[];
};

kith_replay_info kith_replay_info_of(const kith_replay *replay)
{
    const kith_recording *recording = &replay->recording;
    return (kith_replay_info){.first_step = recording->key_frames.items[0].step,
                              .last_step = kith_recording_last_step(recording),
                              .cut_off = recording->cut_off,
                              .rules_version = (int)recording->header.rules_version,
                              .release = recording->header.release};
}

static const kith_key_frame *key_frame_before(const kith_replay *replay, int64_t step)
{
    const kith_recording *recording = &replay->recording;
    return &recording->key_frames.items[kith_recording_key_frame(recording, step)];
}

static kith_status parse(kith_replay *replay, const kith_key_frame *frame, kith_arena *arena,
                         kith_value *snapshot)
{
    return kith_parse_save(arena, replay->path, frame->save.at, kith_reader_left(frame->save),
                           snapshot, kith_sim_report(replay->sim));
}

static bool has_hash(kith_replay *replay, const kith_input *input, uint64_t recorded)
{
    uint64_t hash;
    return kith_hash_as_recorded(&replay->old, input, &hash) == KITH_OK && hash == recorded;
}

static bool is_as_recorded(kith_replay *replay, const kith_step_record *step)
{
    return step->hashed && has_hash(replay, step->input, step->hash);
}

static bool has_other_rules(const kith_replay *replay)
{
    return replay->recording.header.rules_version != KITH_RULES_VERSION;
}

// The state is known to be the key frame's, so its hash shows whether the recorded hashes can be
// reproduced. If not, playback falls back on comparing key frames.
static void calibrate(kith_replay *replay, const kith_key_frame *frame)
{
    replay->agreed = frame->step;
    if (has_other_rules(replay)) return;
    replay->hashes_unreliable = !has_hash(replay, NULL, frame->hash);
    replay->old.accounted_for = replay->old.youngest;
    if (!replay->hashes_unreliable && !replay->old.guessed) return;
    kith_arena *arena = kith_arena_create(kith_sim_allocator(replay->sim));
    kith_value recorded;
    kith_input saved[KITH_MAX_PLAYERS];
    if (arena && parse(replay, frame, arena, &recorded) == KITH_OK &&
        kith_learn_undeclared(&replay->old, &recorded) == KITH_OK) {
        kith_saved_input(&replay->recording, &recorded, saved);
        replay->hashes_unreliable = !has_hash(replay, saved, frame->hash);
    }
    kith_arena_destroy(arena);
}

static kith_status restore(kith_replay *replay, const kith_key_frame *frame)
{
    KITH_TRY(
        kith_load_named(replay->sim, replay->path, frame->save.at, kith_reader_left(frame->save)));
    replay->at.step = replay->cleared = frame->step;
    replay->diverged = false;
    calibrate(replay, frame);
    return KITH_OK;
}

static void warn_of_flaws(kith_replay *replay)
{
    kith_report *report = kith_sim_report(replay->sim);
    kith_replay_info info = kith_replay_info_of(replay);
    if (info.cut_off)
        kith_warn(report, KITH_ERROR_DAMAGED, &replay->origin,
                  "the replay is cut off; it plays to step %" PRId64, info.last_step);
    if (info.rules_version != KITH_RULES_VERSION)
        kith_warn(report, KITH_ERROR_VERSION, &replay->origin,
                  "the replay is from release %s, with rules version %d, and the simulation's "
                  "rules %s version %d, so playback may drift, and takes up each key frame",
                  info.release, info.rules_version,
                  info.rules_version < KITH_RULES_VERSION ? "have since been corrected to"
                                                          : "here are the older",
                  KITH_RULES_VERSION);
}

static int version_of(const kith_value *snapshot)
{
    double version = kith_value_number(kith_value_find(snapshot, "gameVersion"), 1);
    return version >= 1 && version <= INT32_MAX ? (int)version : 1;
}

static kith_status start(kith_replay *replay, kith_arena *arena)
{
    kith_sim *sim = replay->sim;
    const kith_key_frame *first = &replay->recording.key_frames.items[0];
    kith_value recorded;
    KITH_TRY(parse(replay, first, arena, &recorded));
    KITH_TRY(kith_read_layouts(sim, &replay->recording, &replay->layouts));
    kith_init_old_game(&replay->old, sim, &replay->recording, &replay->layouts,
                       version_of(&recorded));
    return restore(replay, first);
}

static kith_status load(kith_replay *replay)
{
    kith_sim *sim = replay->sim;
    KITH_TRY(kith_recording_read(kith_sim_allocator(sim), replay->path, &replay->recording,
                                 kith_sim_report(sim)));
    kith_arena *arena = kith_arena_create(kith_sim_allocator(sim));
    if (!arena) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    const kith_origin *outer = kith_push_origin(kith_sim_report(sim), &replay->origin);
    kith_status status = start(replay, arena);
    kith_pop_origin(kith_sim_report(sim), outer);
    kith_arena_destroy(arena);
    return status;
}

kith_replay *kith_replay_open(kith_sim *sim, const char *path)
{
    if (kith_check_between_steps(sim, "kith_replay_open") != KITH_OK) return NULL;
    size_t path_size = strlen(path) + 1;
    kith_replay *replay = kith_allocate_zeroed(kith_sim_allocator(sim), sizeof *replay + path_size);
    if (!replay) {
        (void)KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        return NULL;
    }
    replay->sim = sim;
    replay->origin.file = memcpy(replay->path, path, path_size);
    if (load(replay) != KITH_OK) {
        kith_replay_close(replay);
        return NULL;
    }
    warn_of_flaws(replay);
    return replay;
}

void kith_replay_close(kith_replay *replay)
{
    if (!replay) return;
    kith_free_old_game(&replay->old);
    kith_free_layouts(replay->sim, &replay->layouts);
    kith_recording_free(&replay->recording);
    kith_free(kith_sim_allocator(replay->sim), replay);
}

static void warn_of_lost_action(kith_replay *replay, int action)
{
    if (replay->warned[action]) return;
    replay->warned[action] = true;
    kith_warn(kith_sim_report(replay->sim), KITH_ERROR_UNKNOWN, &replay->origin,
              "the replay uses the action \"%s\", which no class declares",
              replay->recording.actions[action]);
}

// Actions go by name, since the game may have added or reordered some. Returns how many players
// act.
static int translate_input(kith_replay *replay, const kith_input *recorded, kith_input *input)
{
    int player_count = 0;
    for (int player = 0; player < KITH_MAX_PLAYERS; player++) {
        for (int i = 0; i < replay->recording.action_count; i++) {
            if (recorded[player].actions[i] == 0) continue;
            int number = kith_action_number(replay->sim, replay->recording.actions[i]);
            if (number >= 0)
                input[player].actions[number] = recorded[player].actions[i];
            else
                warn_of_lost_action(replay, i);
            player_count = player + 1;
        }
    }
    return player_count;
}

static kith_status run_step(kith_replay *replay, cursor *at, kith_step_options *options)
{
    kith_input input[KITH_MAX_PLAYERS] = {0};
    kith_recording_step(&replay->recording, at->step++, &at->last);
    options->player_count = translate_input(replay, at->last.input, input);
    options->input = input;
    options->present = at->last.present;
    kith_status status = kith_step_with(replay->sim, options);
    options->input = NULL;
    return status;
}

static kith_status compare_in(kith_replay *replay, const kith_key_frame *frame, kith_arena *arena,
                              kith_diagnosis *diagnosis)
{
    kith_sim *sim = replay->sim;
    kith_value expected;
    kith_value found;
    KITH_TRY(parse(replay, frame, arena, &expected));
    for (int i = 0; i < kith_plugin_count(sim); i++) {
        const kith_plugin *plugin = kith_plugin_at(sim, i);
        if (plugin->migrate && version_of(&expected) < kith_game_version(sim))
            KITH_TRY(plugin->migrate(plugin->user, version_of(&expected), arena, &expected));
    }
    KITH_TRY(kith_snapshot(sim, arena, &found));
    KITH_TRY(kith_match_old_game(&replay->old));
    diagnosis->ignores = kith_is_harmless;
    diagnosis->user = &replay->old;
    return kith_diagnose(sim, &expected, &found, diagnosis);
}

// Finds the first difference from a key frame to the present state.
static kith_status compare_with(kith_replay *replay, const kith_key_frame *frame,
                                kith_diagnosis *diagnosis)
{
    kith_arena *arena = kith_arena_create(kith_sim_allocator(replay->sim));
    if (!arena) return KITH_OUT_OF_MEMORY(kith_sim_report(replay->sim));
    kith_status status = compare_in(replay, frame, arena, diagnosis);
    kith_arena_destroy(arena);
    return status;
}

// The result of checking a mismatched hash against the next key frame.
typedef struct lookahead {
    kith_diagnosis diagnosis;
    int64_t step;     // of the key frame; -1 if it could not be reached
    bool hash_agrees; // at that key frame
} lookahead;

static void run_ahead(kith_replay *replay, const kith_key_frame *frame, lookahead *found)
{
    kith_step_options options = {.muted = true, .provisional = true};
    cursor at = replay->at;
    while (at.step < frame->step) {
        (void)run_step(replay, &at, &options);
        if (options.held) return;
    }
    if (compare_with(replay, frame, &found->diagnosis) != KITH_OK) return;
    found->step = frame->step;
    found->hash_agrees = has_hash(replay, at.last.input, frame->hash);
}

// A hash cannot say which field differs, so this runs on to the next key frame, compares there, and
// rolls back.
static void look_ahead(kith_replay *replay, lookahead *found)
{
    int next = kith_recording_key_frame(&replay->recording, replay->at.step - 1) + 1;
    if (next == replay->recording.key_frames.count) return;
    const kith_key_frame *frame = &replay->recording.key_frames.items[next];
    if (frame->change) return;

    kith_checkpoint *here = kith_checkpoint_create(replay->sim);
    if (here && kith_checkpoint_take(here) == KITH_OK) {
        run_ahead(replay, frame, found);
        // The store had room for this state a moment ago, so it needs no memory.
        (void)kith_rollback(here);
    }
    kith_checkpoint_destroy(here);
}

static kith_status report_desync(kith_replay *replay, lookahead *found, kith_desync *desync)
{
    found->diagnosis.desync.step = replay->at.step;
    if (desync) *desync = found->diagnosis.desync;
    replay->diverged = true;

    char since[64] = "";
    char where[64] = "";
    if (replay->agreed < replay->at.step - 1)
        (void)snprintf(since, sizeof since, " (step %" PRId64 " agreed)", replay->agreed);
    if (*found->diagnosis.text)
        (void)snprintf(where, sizeof where, "; at the key frame of step %" PRId64 ", ",
                       found->step);
    return KITH_FAIL(kith_sim_report(replay->sim), KITH_ERROR_DESYNC, &replay->origin,
                     "step %" PRId64 " differs from the recording%s%s%s", replay->at.step, since,
                     where, found->diagnosis.text);
}

// Whether a hash differs because the game has changed, and not because the run has. A difference
// that has vanished by the key frame is still a desync, unless a change in the game explains it.
static bool is_false_alarm(const kith_replay *replay, const lookahead *found)
{
    return found->step >= 0 && !*found->diagnosis.text &&
           (!found->hash_agrees || kith_hash_may_differ(&replay->old));
}

static kith_status check_hash(kith_replay *replay, kith_desync *desync)
{
    if (!replay->at.last.hashed) return KITH_OK;
    uint64_t hash;
    KITH_TRY(kith_hash_as_recorded(&replay->old, replay->at.last.input, &hash));
    if (hash == replay->at.last.hash) {
        replay->agreed = replay->at.step;
        replay->old.accounted_for = replay->old.youngest;
        replay->hashes_unreliable = false;
        return KITH_OK;
    }
    if (!replay->hashes_unreliable && !replay->old.guessed && replay->at.step > replay->cleared) {
        lookahead found = {.step = -1};
        look_ahead(replay, &found);
        if (!is_false_alarm(replay, &found)) return report_desync(replay, &found, desync);
        replay->cleared = found.step;
    }
    replay->hashes_unreliable = true;
    return KITH_OK;
}

static kith_status check_key_frame(kith_replay *replay, const kith_key_frame *frame,
                                   kith_desync *desync)
{
    lookahead found = {.step = frame->step};
    KITH_TRY(compare_with(replay, frame, &found.diagnosis));
    if (*found.diagnosis.text) return report_desync(replay, &found, desync);
    calibrate(replay, frame);
    return KITH_OK;
}

static kith_status play_step(kith_replay *replay, bool muted, kith_desync *desync)
{
    kith_status status = run_step(replay, &replay->at, &(kith_step_options){.muted = muted});
    const kith_key_frame *frame = key_frame_before(replay, replay->at.step);
    bool arrived = frame->step == replay->at.step;
    bool other_rules = has_other_rules(replay);
    kith_status checked = KITH_OK;
    if (!other_rules && !replay->diverged) checked = check_hash(replay, desync);
    if (replay->hashes_unreliable && !replay->diverged && checked == KITH_OK && arrived &&
        !frame->change)
        checked = check_key_frame(replay, frame, desync);
    if (arrived && (frame->change || (other_rules && !is_as_recorded(replay, &replay->at.last))))
        KITH_TRY(restore(replay, frame));
    return checked != KITH_OK ? checked : status;
}

kith_status kith_replay_step(kith_replay *replay, kith_desync *desync)
{
    kith_sim *sim = replay->sim;
    KITH_TRY(kith_check_between_steps(sim, "kith_replay_step"));
    if (kith_step_count(sim) != replay->at.step)
        return KITH_MISUSE(sim,
                           "the replay is at step %" PRId64 ", and the simulation at %" PRId64
                           "; seek to bring them together",
                           replay->at.step, kith_step_count(sim));
    if (replay->at.step < kith_recording_last_step(&replay->recording))
        return play_step(replay, false, desync);
    return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_LIMIT, &replay->origin,
                     "the replay ends at step %" PRId64, replay->at.step);
}

kith_status kith_replay_seek(kith_replay *replay, int64_t step, kith_desync *desync)
{
    kith_sim *sim = replay->sim;
    KITH_TRY(kith_check_between_steps(sim, "kith_replay_seek"));
    kith_replay_info info = kith_replay_info_of(replay);
    if (step < info.first_step || step > info.last_step)
        return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_VALUE, &replay->origin,
                         "the replay has steps %" PRId64 " to %" PRId64 ", and no step %" PRId64,
                         info.first_step, info.last_step, step);

    // Scrubbing forwards need not go back to the key frame, if the state is the recorded one.
    const kith_key_frame *frame = key_frame_before(replay, step);
    const cursor *at = &replay->at;
    if (at->step <= frame->step || at->step > step || !is_as_recorded(replay, &at->last))
        KITH_TRY(restore(replay, frame));

    // A step that failed when it was recorded fails again, and is no reason to stop the seek.
    kith_error first = {0};
    while (at->step < step) {
        kith_status status = play_step(replay, true, desync);
        if (status == KITH_ERROR_DESYNC || (status != KITH_OK && first.code == KITH_OK))
            first = kith_sim_report(sim)->last_error;
    }
    if (first.code != KITH_OK) kith_sim_report(sim)->last_error = first;
    return first.code;
}
