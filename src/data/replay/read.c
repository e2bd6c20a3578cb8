#include "data/replay/read.h"

#include "core/base/text.h"
#include "core/os/files.h"

#include <inttypes.h>
#include <string.h>

int64_t kith_recording_last_step(const kith_recording *recording)
{
    return recording->key_frames.items[0].step + recording->steps.count;
}

int kith_recording_key_frame(const kith_recording *recording, int64_t step)
{
    int low = 0;
    for (int high = recording->key_frames.count; high - low > 1;) {
        int middle = low + (high - low) / 2;
        if (recording->key_frames.items[middle].step <= step)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void take_step(kith_save_reader *reader, const kith_recording *recording,
                      kith_step_record *record)
{
    record->present = 1;
    if (recording->header.format > 1)
        record->present = (uint32_t)kith_take_up_to(reader, (1 << KITH_MAX_PLAYERS) - 1,
                                                    "there is no such player");
    for (int left = kith_take_count(reader, 1); left > 0 && reader->status == KITH_OK; left--) {
        kith_input_change change = kith_take_input_change(reader, recording->action_count);
        record->input[change.player].actions[change.action] = change.value;
    }
    record->hashed = kith_reader_left(reader->rest) > 0;
    if (record->hashed) kith_take_bytes(reader, &record->hash, sizeof record->hash);
}

void kith_recording_step(const kith_recording *recording, int64_t step, kith_step_record *record)
{
    const kith_key_frame *frames = recording->key_frames.items;
    if (frames[kith_recording_key_frame(recording, step)].step == step)
        memset(record->input, 0, sizeof record->input);
    kith_recorded_step recorded = recording->steps.items[step - frames[0].step];
    const uint8_t *file = (const uint8_t *)recording->file.data;
    kith_save_reader reader = {
        .rest = kith_make_reader(file + recorded.start, recorded.end - recorded.start)};
    take_step(&reader, recording, record);
}

void kith_saved_input(const kith_recording *recording, const kith_value *snapshot,
                      kith_input input[KITH_MAX_PLAYERS])
{
    const kith_value *players = kith_value_find(snapshot, "input");
    for (int player = 0; player < KITH_MAX_PLAYERS; player++) {
        for (int i = 0; i < recording->action_count; i++) {
            const kith_value *value =
                kith_value_find(kith_value_at(players, player), recording->actions[i]);
            bool single = value && value->kind == KITH_VALUE_F32;
            input[player].actions[i] = single ? (float)value->as.real : 0;
        }
    }
}

// Each of these returns KITH_ERROR_DAMAGED or KITH_ERROR_MEMORY on failure, and its caller reports
// it.

static kith_status add_action(kith_recording *recording, kith_reader payload)
{
    const char *name = (const char *)payload.at;
    size_t size = kith_reader_left(payload);
    if (recording->action_count == KITH_MAX_ACTIONS || size == 0 ||
        memchr(name, 0, size) != name + size - 1 || !kith_utf8_valid(name))
        return KITH_ERROR_DAMAGED;
    recording->actions[recording->action_count++] = name;
    return KITH_OK;
}

static kith_status add_step(kith_recording *recording, kith_reader payload)
{
    kith_save_reader reader = {.rest = payload};
    kith_step_record unused;
    take_step(&reader, recording, &unused);
    if (kith_take_end(&reader) != KITH_OK || recording->key_frames.count == 0)
        return KITH_ERROR_DAMAGED;
    const uint8_t *file = (const uint8_t *)recording->file.data;
    kith_recorded_step step = {(uint32_t)(payload.at - file), (uint32_t)(payload.end - file)};
    return KITH_PUSH(recording->file.allocator, &recording->steps, step) ? KITH_OK
                                                                         : KITH_ERROR_MEMORY;
}

// A change at an earlier step undoes what was recorded after that.
static kith_status add_key_frame(kith_recording *recording, kith_reader payload, bool change)
{
    kith_save_reader reader = {.rest = payload};
    uint64_t number = kith_take_number(&reader);
    uint64_t hash = 0;
    if (recording->header.format > 1) kith_take_bytes(&reader, &hash, sizeof hash);
    if (reader.status != KITH_OK || number > INT64_MAX / 2) return KITH_ERROR_DAMAGED;
    kith_key_frame frame = {(int64_t)number, hash, reader.rest, change};

    int *count = &recording->key_frames.count;
    if (*count > 0) {
        const kith_key_frame *frames = recording->key_frames.items;
        int64_t last = kith_recording_last_step(recording);
        if (frame.step > last || frame.step < (change ? frames[0].step : last) ||
            (!change && frames[*count - 1].step == last))
            return KITH_ERROR_DAMAGED;
        recording->steps.count = (int)(frame.step - frames[0].step);
        while (*count > 0 && frames[*count - 1].step >= frame.step) --*count;
    }
    return KITH_PUSH(recording->file.allocator, &recording->key_frames, frame) ? KITH_OK
                                                                               : KITH_ERROR_MEMORY;
}

static kith_status add_record(kith_recording *recording, int kind, kith_reader payload)
{
    const kith_allocator *allocator = recording->file.allocator;
    switch (kind) {
    case KITH_RECORD_ACTION: return add_action(recording, payload);
    case KITH_RECORD_LAYOUT:
        return KITH_PUSH(allocator, &recording->layouts, payload) ? KITH_OK : KITH_ERROR_MEMORY;
    case KITH_RECORD_EVENT:
        return KITH_PUSH(allocator, &recording->events, payload) ? KITH_OK : KITH_ERROR_MEMORY;
    case KITH_RECORD_STEP: return add_step(recording, payload);
    case KITH_RECORD_KEY_FRAME: return add_key_frame(recording, payload, false);
    case KITH_RECORD_CHANGE: return add_key_frame(recording, payload, true);
    case KITH_RECORD_END: return KITH_OK;
    default: return KITH_ERROR_DAMAGED;
    }
}

static kith_status report_damage(const kith_recording *recording, const char *path, size_t offset,
                                 const char *problem, kith_report *report)
{
    const kith_origin origin = {.file = path};
    if (recording->key_frames.count == 0)
        return KITH_FAIL(report, KITH_ERROR_DAMAGED, &origin,
                         "the replay is damaged in its start: %s", problem);
    return KITH_FAIL(report, KITH_ERROR_DAMAGED, &origin,
                     "the replay is damaged at byte %zu, after step %" PRId64 ": %s", offset,
                     kith_recording_last_step(recording), problem);
}

static kith_status read_records(kith_recording *recording, const char *path, kith_report *report)
{
    const uint8_t *file = (const uint8_t *)recording->file.data;
    kith_reader rest = kith_make_reader(file + sizeof recording->header,
                                        recording->file.size - sizeof recording->header);
    uint32_t chain = (uint32_t)recording->header.checksum;
    for (int kind = 0; kind != KITH_RECORD_END;) {
        size_t offset = (size_t)(rest.at - file);
        kith_reader payload;
        kith_record_state state = kith_take_record(&rest, &chain, &kind, &payload);
        recording->cut_off = state == KITH_RECORD_CUT_OFF;
        if (recording->cut_off) return KITH_OK;
        if (state == KITH_RECORD_DAMAGED)
            return report_damage(recording, path, offset, "a checksum does not match", report);
        kith_status status = add_record(recording, kind, payload);
        if (status == KITH_ERROR_MEMORY) return KITH_OUT_OF_MEMORY(report);
        if (status != KITH_OK)
            return report_damage(recording, path, offset, "a record makes no sense there", report);
    }
    if (rest.at == rest.end) return KITH_OK;
    return report_damage(recording, path, (size_t)(rest.at - file), "bytes follow its end", report);
}

kith_status kith_recording_read(const kith_allocator *allocator, const char *path,
                                kith_recording *recording, kith_report *report)
{
    *recording = (kith_recording){.file.allocator = allocator};
    KITH_TRY(kith_read_file(path, KITH_MAX_REPLAY_SIZE, NULL, &recording->file, report));
    KITH_TRY(kith_read_replay_header(path, &recording->file, &recording->header, report));
    KITH_TRY(read_records(recording, path, report));
    if (recording->key_frames.count > 0) return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_DAMAGED, &(kith_origin){.file = path},
                     "the replay is truncated: it ends within its start, at byte %zu",
                     recording->file.size);
}

void kith_recording_free(kith_recording *recording)
{
    kith_free(recording->file.allocator, recording->key_frames.items);
    kith_free(recording->file.allocator, recording->steps.items);
    kith_free(recording->file.allocator, recording->layouts.items);
    kith_free(recording->file.allocator, recording->events.items);
    kith_buffer_free(&recording->file);
}
