#include "core/os/atomic_file.h"
#include "core/sim/plugin.h"
#include "data/replay/layouts.h"
#include "data/save/save.h"

#include <kith/replay.h>

#include <inttypes.h>
#include <string.h>

struct kith_recorder {
    kith_sim *sim;
    kith_recorder_def def;
    kith_open_file file;
    size_t file_size;
    kith_buffer out; // records that are not yet written
    uint32_t chain;
    kith_status failure;
    int64_t first_step, step, key_frame_step;
    uint64_t hash; // of the state at `step`, if `hashed`
    bool hashed;
    int action_count, layout_count, event_count; // named in the file
    kith_input input[KITH_MAX_PLAYERS];          // as playback will have it
    char path[];
};

kith_recorder_def kith_default_recorder_def(void)
{
    return (kith_recorder_def){.abi = KITH_ABI, .hash_interval = 1, .key_frame_interval = 600};
}

// `cause` is null if all went well.
static kith_status check_write(kith_recorder *recorder, const char *cause)
{
    if (!cause) return KITH_OK;
    return KITH_FAIL(kith_sim_report(recorder->sim), KITH_ERROR_IO,
                     &(kith_origin){.file = recorder->path}, "cannot write the replay: %s", cause);
}

// Each step is written to the OS at once, so that a crash leaves a replay of everything that led to
// it.
static kith_status write_out(kith_recorder *recorder)
{
    kith_report *report = kith_sim_report(recorder->sim);
    kith_buffer *out = &recorder->out;
    if (out->failed) return KITH_OUT_OF_MEMORY(report);
    if (out->size > KITH_MAX_REPLAY_SIZE - recorder->file_size)
        return KITH_FAIL(report, KITH_ERROR_LIMIT, &(kith_origin){.file = recorder->path},
                         "the replay has reached the limit of %zu MiB", KITH_MAX_REPLAY_SIZE >> 20);
    KITH_TRY(check_write(recorder, kith_append_to_file(recorder->file, out->data, out->size)));
    recorder->file_size += out->size;
    kith_buffer_clear(out);
    return KITH_OK;
}

static kith_status put_key_frame(kith_recorder *recorder, kith_record_kind kind)
{
    kith_sim *sim = recorder->sim;
    kith_buffer save = {.allocator = kith_sim_allocator(sim)};
    kith_status status = kith_save_buffer(sim, KITH_SAVE_BINARY, &save);
    if (status == KITH_OK) {
        size_t start = kith_begin_record(&recorder->out);
        kith_write_varint(&recorder->out, (uint64_t)kith_step_count(sim));
        kith_write_fixed(&recorder->out, kith_hash(sim), sizeof(uint64_t));
        kith_buffer_append(&recorder->out, save.data, save.size);
        kith_end_record(&recorder->out, start, kind, &recorder->chain);
        // Playback may begin here, so the next step's changes are from no input.
        memset(recorder->input, 0, sizeof recorder->input);
        recorder->step = recorder->key_frame_step = kith_step_count(sim);
    }
    kith_buffer_free(&save);
    return status;
}

static kith_status put_start(void *recorder, kith_sim *sim)
{
    ((kith_recorder *)recorder)->first_step = kith_step_count(sim);
    return put_key_frame(recorder, KITH_RECORD_CHANGE);
}

// Calls `visit` with the state to be recorded: a session's confirmed state, or else the present
// one.
static kith_status visit_recorded(kith_recorder *recorder, kith_state_fn *visit)
{
    kith_session *session = kith_session_of(recorder->sim);
    if (!session) return visit(recorder, recorder->sim);
    return kith_session_visit(session, kith_session_progress_of(session).confirmed_step, visit,
                              recorder);
}

static kith_status check_def(kith_sim *sim, const kith_recorder_def *def)
{
    KITH_TRY(kith_check_between_steps(sim, "kith_recorder_create"));
    KITH_TRY(KITH_CHECK_DEF(kith_sim_report(sim), def, recorder));
    if (def->hash_interval >= 0 && def->key_frame_interval >= 0) return KITH_OK;
    return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_VALUE, NULL,
                     "hash_interval and key_frame_interval must not be negative");
}

// The header and the first key frame replace the old file atomically.
static kith_status begin_file(kith_recorder *recorder)
{
    kith_report *report = kith_sim_report(recorder->sim);
    kith_buffer *out = &recorder->out;
    kith_replay_header header = {
        .format = KITH_REPLAY_FORMAT, .rules_version = KITH_RULES_VERSION, .release = KITH_VERSION};
    kith_seal_replay_header(&header);
    kith_buffer_append(out, &header, sizeof header);
    recorder->chain = (uint32_t)header.checksum;
    KITH_TRY(visit_recorded(recorder, put_start));
    if (out->failed) return KITH_OUT_OF_MEMORY(report);
    KITH_TRY(kith_begin_file(recorder->path, out->data, out->size, &recorder->file, report));
    recorder->file_size = out->size;
    kith_buffer_clear(out);
    return KITH_OK;
}

static void free_recorder(kith_recorder *recorder)
{
    kith_close_file(recorder->file);
    kith_buffer_free(&recorder->out);
    kith_free(kith_sim_allocator(recorder->sim), recorder);
}

kith_recorder *kith_recorder_create(kith_sim *sim, const char *path, const kith_recorder_def *def)
{
    const kith_recorder_def defaults = kith_default_recorder_def();
    if (!def) def = &defaults;
    if (check_def(sim, def) != KITH_OK) return NULL;
    size_t path_size = strlen(path) + 1;
    kith_recorder *recorder =
        kith_allocate_zeroed(kith_sim_allocator(sim), sizeof *recorder + path_size);
    if (!recorder) {
        (void)KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        return NULL;
    }
    recorder->sim = sim;
    recorder->def = *def;
    recorder->out.allocator = kith_sim_allocator(sim);
    memcpy(recorder->path, path, path_size);
    if (begin_file(recorder) == KITH_OK) return recorder;
    free_recorder(recorder);
    return NULL;
}

// Entering a level may add actions. Existing actions keep their numbers.
static void put_new_actions(kith_recorder *recorder)
{
    for (const kith_action_def *action;
         (action = kith_action_at(recorder->sim, recorder->action_count));
         recorder->action_count++) {
        size_t start = kith_begin_record(&recorder->out);
        kith_buffer_append(&recorder->out, action->name, strlen(action->name) + 1);
        kith_end_record(&recorder->out, start, KITH_RECORD_ACTION, &recorder->chain);
    }
}

static void put_new_layouts(kith_recorder *recorder)
{
    for (const kith_archetype *archetype;
         (archetype = kith_archetype_at(recorder->sim, recorder->layout_count));
         recorder->layout_count++) {
        size_t start = kith_begin_record(&recorder->out);
        kith_put_layout(&recorder->out, archetype);
        kith_end_record(&recorder->out, start, KITH_RECORD_LAYOUT, &recorder->chain);
    }
    const kith_named_list *events = &kith_registry_of(recorder->sim)->events;
    for (; recorder->event_count < events->count; recorder->event_count++) {
        size_t start = kith_begin_record(&recorder->out);
        kith_put_event_layout(&recorder->out, events->items[recorder->event_count].table);
        kith_end_record(&recorder->out, start, KITH_RECORD_EVENT, &recorder->chain);
    }
}

static void put_input(kith_recorder *recorder, const kith_step_options *step)
{
    kith_input taken[KITH_MAX_PLAYERS] = {0};
    kith_copy_bytes(taken, step->input, sizeof *taken * (size_t)step->player_count);
    kith_write_varint(&recorder->out, step->present);
    uint64_t count = 0;
    for (int player = 0; player < KITH_MAX_PLAYERS; player++)
        for (int i = 0; i < recorder->action_count; i++)
            count += taken[player].actions[i] != recorder->input[player].actions[i];
    kith_write_varint(&recorder->out, count);

    for (int player = 0; count > 0 && player < KITH_MAX_PLAYERS; player++) {
        for (int i = 0; i < recorder->action_count; i++) {
            float value = taken[player].actions[i];
            if (value == recorder->input[player].actions[i]) continue;
            kith_put_input_change(&recorder->out, (kith_input_change){player, i, value});
            recorder->input[player].actions[i] = value;
        }
    }
}

static bool is_due(int64_t steps, int interval)
{
    return interval > 0 && steps % interval == 0;
}

// With the hash that is in the recorder, if any.
static void put_step(kith_recorder *recorder, const kith_step_options *step)
{
    put_new_actions(recorder);
    put_new_layouts(recorder);
    size_t start = kith_begin_record(&recorder->out);
    put_input(recorder, step);
    if (recorder->hashed)
        kith_buffer_append(&recorder->out, &recorder->hash, sizeof recorder->hash);
    kith_end_record(&recorder->out, start, KITH_RECORD_STEP, &recorder->chain);
}

static kith_status append_key_frame(void *recorder, kith_sim *sim)
{
    (void)sim;
    KITH_TRY(put_key_frame(recorder, KITH_RECORD_KEY_FRAME));
    return write_out(recorder);
}

static kith_status append_step(kith_recorder *recorder)
{
    kith_sim *sim = recorder->sim;
    int64_t steps = ++recorder->step - recorder->first_step;
    bool key_frame = is_due(steps, recorder->def.key_frame_interval);
    recorder->hashed = key_frame || is_due(steps, recorder->def.hash_interval);
    if (recorder->hashed) recorder->hash = kith_hash(sim);
    kith_step_options step = {.present = kith_last_presence(sim)};
    step.input = kith_last_input(sim, &step.player_count);
    put_step(recorder, &step);
    KITH_TRY(write_out(recorder));
    return key_frame ? append_key_frame(recorder, sim) : KITH_OK;
}

// Several steps may be confirmed at once, so a key frame can come a little after its interval.
static kith_status append_confirmed(kith_recorder *recorder, const kith_session *session)
{
    int64_t confirmed = kith_session_progress_of(session).confirmed_step;
    while (recorder->step != confirmed) {
        kith_step_options step = {0};
        if (!kith_session_recall(session, recorder->step, &step))
            return KITH_FAIL(kith_sim_report(recorder->sim), KITH_ERROR_MISSING,
                             &(kith_origin){.file = recorder->path},
                             "the session does not hold the input of step %" PRId64
                             "; call kith_record_step after each advance",
                             recorder->step);
        recorder->step++;
        recorder->hashed =
            is_due(recorder->step - recorder->first_step, recorder->def.hash_interval) &&
            kith_session_hash(session, recorder->step, &recorder->hash);
        put_step(recorder, &step);
    }
    KITH_TRY(write_out(recorder));
    int interval = recorder->def.key_frame_interval;
    if (interval == 0 || confirmed - recorder->key_frame_step < interval) return KITH_OK;
    return visit_recorded(recorder, append_key_frame);
}

static kith_status check_usable(const kith_recorder *recorder, const char *call)
{
    KITH_TRY(kith_check_between_steps(recorder->sim, call));
    if (recorder->failure == KITH_OK) return KITH_OK;
    return KITH_FAIL(kith_sim_report(recorder->sim), recorder->failure,
                     &(kith_origin){.file = recorder->path},
                     "the recording stopped at an earlier failure");
}

kith_status kith_record_step(kith_recorder *recorder)
{
    KITH_TRY(check_usable(recorder, "kith_record_step"));
    const kith_session *session = kith_session_of(recorder->sim);
    if (session) return recorder->failure = append_confirmed(recorder, session);
    int64_t step = kith_step_count(recorder->sim);
    if (step - 1 != recorder->step)
        return KITH_MISUSE(recorder->sim,
                           "kith_record_step is for after each step: the replay is at step %" PRId64
                           ", and the simulation at %" PRId64,
                           recorder->step, step);
    return recorder->failure = append_step(recorder);
}

kith_status kith_record_change(kith_recorder *recorder)
{
    KITH_TRY(check_usable(recorder, "kith_record_change"));
    const kith_session *session = kith_session_of(recorder->sim);
    if (session) return recorder->failure = append_confirmed(recorder, session);
    int64_t step = kith_step_count(recorder->sim);
    if (step < recorder->first_step || step > recorder->step)
        return KITH_FAIL(kith_sim_report(recorder->sim), KITH_ERROR_VALUE,
                         &(kith_origin){.file = recorder->path},
                         "the simulation is at step %" PRId64
                         ", outside the recorded steps %" PRId64 " to %" PRId64,
                         step, recorder->first_step, recorder->step);
    recorder->failure = put_key_frame(recorder, KITH_RECORD_CHANGE);
    if (recorder->failure == KITH_OK) recorder->failure = write_out(recorder);
    return recorder->failure;
}

// The game may have moved on from the recorded state by now, and must then not get a last key
// frame.
static kith_status append_last_key_frame(void *user, kith_sim *sim)
{
    kith_recorder *recorder = user;
    bool wanted = recorder->key_frame_step != recorder->step &&
                  kith_step_count(sim) == recorder->step &&
                  (!recorder->hashed || kith_hash(sim) == recorder->hash);
    return wanted ? append_key_frame(recorder, sim) : KITH_OK;
}

static kith_status end_file(kith_recorder *recorder)
{
    KITH_TRY(check_usable(recorder, "kith_recorder_finish"));
    const kith_session *session = kith_session_of(recorder->sim);
    if (session) KITH_TRY(append_confirmed(recorder, session));
    KITH_TRY(visit_recorded(recorder, append_last_key_frame));
    size_t start = kith_begin_record(&recorder->out);
    kith_end_record(&recorder->out, start, KITH_RECORD_END, &recorder->chain);
    KITH_TRY(write_out(recorder));
    if (!kith_file_is_at(recorder->file, recorder->path))
        kith_warn(
            kith_sim_report(recorder->sim), KITH_ERROR_IO, &(kith_origin){.file = recorder->path},
            "the file was moved or replaced during the recording, so this replay is not there");
    return check_write(recorder, kith_sync_file(recorder->file));
}

kith_status kith_recorder_finish(kith_recorder *recorder)
{
    if (!recorder) return KITH_OK;
    kith_status status = end_file(recorder);
    free_recorder(recorder);
    return status;
}
