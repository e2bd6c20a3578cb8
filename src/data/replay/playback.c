// Playback.
#include "data/replay/desync.h"
#include "data/replay/read.h"
#include "data/save/save.h"

#include <kith/replay.h>

#include <inttypes.h>
#include <stdio.h>

// A place in the replay.
typedef struct cursor {
    int64_t step;
    kith_input input[KITH_MAX_PLAYERS]; // of the step before, by the file's action numbers
    bool hashed;
    uint64_t hash;
} cursor;

struct kith_replay {
    kith_sim *sim;
    kith_recording recording;
    cursor at;
    int64_t agreed; // the last step count at which the state was known to be right
    bool parted;    // a difference has been reported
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

static kith_status restore(kith_replay *replay, const kith_key_frame *frame)
{
    KITH_TRY(
        kith_load_named(replay->sim, replay->path, frame->save.at, kith_reader_left(frame->save)));
    replay->at.step = replay->agreed = frame->step;
    replay->parted = false;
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
                  "rules %s version %d, so it may play differently",
                  info.release, info.rules_version,
                  info.rules_version < KITH_RULES_VERSION ? "have since been corrected to"
                                                          : "here are the older",
                  KITH_RULES_VERSION);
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
    if (kith_recording_read(kith_sim_allocator(sim), path, &replay->recording,
                            kith_sim_report(sim)) != KITH_OK ||
        restore(replay, &replay->recording.key_frames.items[0]) != KITH_OK) {
        kith_replay_close(replay);
        return NULL;
    }
    warn_of_flaws(replay);
    return replay;
}

void kith_replay_close(kith_replay *replay)
{
    if (!replay) return;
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
    at->hashed = kith_recording_step(&replay->recording, at->step++, at->input, &at->hash);
    options->player_count = translate_input(replay, at->input, input);
    options->input = input;
    options->present = 1;
    kith_status status = kith_step_with(replay->sim, options);
    options->input = NULL;
    return status;
}

static kith_status compare_with(kith_replay *replay, const kith_key_frame *frame, kith_arena *arena,
                                kith_diagnosis *diagnosis)
{
    kith_sim *sim = replay->sim;
    kith_step_options options = {.muted = true, .provisional = true};
    for (cursor at = replay->at; at.step < frame->step;) {
        (void)run_step(replay, &at, &options);
        if (options.held) return KITH_OK;
    }
    kith_value expected;
    kith_value found;
    KITH_TRY(kith_parse_save(arena, replay->path, frame->save.at, kith_reader_left(frame->save),
                             &expected, kith_sim_report(sim)));
    KITH_TRY(kith_snapshot(sim, arena, &found));
    return kith_diagnose(sim, &expected, &found, diagnosis);
}

// A hash names nothing, so this runs on to the next key frame, compares there, and comes back.
// Returns that key frame's step.
static int64_t look_ahead(kith_replay *replay, kith_diagnosis *diagnosis)
{
    kith_sim *sim = replay->sim;
    int next = kith_recording_key_frame(&replay->recording, replay->at.step - 1) + 1;
    if (next == replay->recording.key_frames.count) return -1;
    const kith_key_frame *frame = &replay->recording.key_frames.items[next];
    if (frame->change) return -1;

    kith_arena *arena = kith_arena_create(kith_sim_allocator(sim));
    kith_checkpoint *here = arena ? kith_checkpoint_create(sim) : NULL;
    if (here && kith_checkpoint_take(here) == KITH_OK) {
        (void)compare_with(replay, frame, arena, diagnosis);
        // The store had room for this state a moment ago, so it needs no memory.
        (void)kith_rollback(here);
    }
    kith_checkpoint_destroy(here);
    kith_arena_destroy(arena);
    return frame->step;
}

static kith_status report_desync(kith_replay *replay, kith_desync *desync)
{
    kith_diagnosis diagnosis = {.desync.step = replay->at.step};
    int64_t compared_at = look_ahead(replay, &diagnosis);
    if (desync) *desync = diagnosis.desync;
    replay->parted = true;

    char since[64] = "";
    char where[64] = "";
    if (replay->agreed < replay->at.step - 1)
        (void)snprintf(since, sizeof since, " (step %" PRId64 " agreed)", replay->agreed);
    if (*diagnosis.text)
        (void)snprintf(where, sizeof where, "; at the key frame of step %" PRId64 ", ",
                       compared_at);
    bool other_rules = replay->recording.header.rules_version != KITH_RULES_VERSION;
    return KITH_FAIL(kith_sim_report(replay->sim), KITH_ERROR_DESYNC, &replay->origin,
                     "step %" PRId64 " differs from the recording%s%s%s%s", replay->at.step,
                     other_rules ? ", which was made under other rules" : "", since, where,
                     diagnosis.text);
}

static kith_status check_hash(kith_replay *replay, kith_desync *desync)
{
    if (!replay->at.hashed || replay->parted) return KITH_OK;
    if (kith_hash(replay->sim) != replay->at.hash) return report_desync(replay, desync);
    replay->agreed = replay->at.step;
    return KITH_OK;
}

static kith_status play_step(kith_replay *replay, bool muted, kith_desync *desync)
{
    kith_status status = run_step(replay, &replay->at, &(kith_step_options){.muted = muted});
    kith_status checked = check_hash(replay, desync);
    const kith_key_frame *frame = key_frame_before(replay, replay->at.step);
    if (frame->change && frame->step == replay->at.step) KITH_TRY(restore(replay, frame));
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
    if (at->step <= frame->step || at->step > step || !at->hashed || kith_hash(sim) != at->hash)
        KITH_TRY(restore(replay, frame));

    // A step that failed when it was recorded fails again, and is no reason to stop short.
    kith_error first = {0};
    while (at->step < step) {
        kith_status status = play_step(replay, true, desync);
        if (status == KITH_ERROR_DESYNC || (status != KITH_OK && first.code == KITH_OK))
            first = kith_sim_report(sim)->last_error;
    }
    if (first.code != KITH_OK) kith_sim_report(sim)->last_error = first;
    return first.code;
}
