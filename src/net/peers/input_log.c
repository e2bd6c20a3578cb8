// A run is its first step and its length, and then groups of steps with the same input. A group
// says how it differs from the one before, the first from no input, so a key that is held costs
// nothing.
#include "net/peers/input_log.h"

#include <math.h>
#include <string.h>

enum {
    // A run stops at this size, unless it is too short to keep up with the steps.
    RUN_BYTES = 200,
    SHORTEST_CUT_RUN = 3 * KITH_REPEATS,
};

// Keys give the first three, which need no further bytes.
typedef enum value_code { ZERO, ONE, MINUS_ONE, EXACT, VALUE_CODES } value_code;

static const float plain_values[] = {[ZERO] = 0, [ONE] = 1, [MINUS_ONE] = -1};

static const kith_seat_input *entry_at(const kith_input_log *log, int64_t step)
{
    KITH_ASSERT(step < log->end && step >= log->end - KITH_LOG_LENGTH);
    return &log->steps[step % KITH_LOG_LENGTH];
}

void kith_log_input(kith_input_log *log, const kith_seat_input *entry)
{
    log->steps[log->end++ % KITH_LOG_LENGTH] = *entry;
}

static int count_changes(const kith_input *from, const kith_input *to)
{
    int count = 0;
    for (int i = 0; i < KITH_MAX_ACTIONS; i++) count += from->actions[i] != to->actions[i];
    return count;
}

static void put_group(kith_buffer *out, const kith_input *before, const kith_seat_input *entry,
                      int length)
{
    kith_write_varint(out, (uint64_t)count_changes(before, &entry->input) << 1 | entry->absent);
    for (int i = 0; i < KITH_MAX_ACTIONS; i++) {
        float value = entry->input.actions[i];
        if (value == before->actions[i]) continue;
        int code = ZERO;
        while (code < EXACT && plain_values[code] != value) code++;
        kith_write_varint(out, (uint64_t)i * VALUE_CODES + (uint64_t)code);
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        if (code == EXACT) kith_write_fixed(out, bits, sizeof bits);
    }
    kith_write_varint(out, (uint64_t)length - 1);
}

void kith_put_run(kith_buffer *out, const kith_input_log *log, kith_resender *resender,
                  int64_t origin)
{
    int64_t first = resender->acknowledged;
    if (!resender->missed && resender->sent[0] > first) first = resender->sent[0];
    int64_t limit = log->end < first + KITH_LONGEST_RUN ? log->end : first + KITH_LONGEST_RUN;
    kith_write_zigzag(out, first - origin);
    size_t length_at = out->size;
    kith_write_fixed(out, 0, 1);

    const kith_input *before = &(const kith_input){{0}};
    int64_t step = first;
    while (step < limit && (out->size - length_at < RUN_BYTES || step - first < SHORTEST_CUT_RUN)) {
        const kith_seat_input *entry = entry_at(log, step);
        int length = 1;
        while (step + length < limit && entry_at(log, step + length)->absent == entry->absent &&
               count_changes(&entry->input, &entry_at(log, step + length)->input) == 0)
            length++;
        put_group(out, before, entry, length);
        before = &entry->input;
        step += length;
    }
    if (!out->failed) ((uint8_t *)out->data)[length_at] = (uint8_t)(step - first);
    memmove(resender->sent, resender->sent + 1, sizeof resender->sent - sizeof *resender->sent);
    resender->sent[KITH_REPEATS - 1] = step;
}

int64_t kith_read_step(kith_reader *in, int64_t origin)
{
    const int64_t most = INT64_C(1) << 48;
    int64_t distance = kith_read_zigzag(in);
    in->failed = in->failed || distance < -origin || distance > most - origin;
    return in->failed ? 0 : origin + distance;
}

kith_input_run kith_take_run(kith_reader *in, int64_t origin)
{
    kith_input_run run = {.in = in, .first = kith_read_step(in, origin)};
    run.step = run.first - 1;
    run.left = (int)kith_read_fixed(in, 1);
    in->failed |= run.left > KITH_LONGEST_RUN;
    return run;
}

static void take_group(kith_input_run *run)
{
    kith_reader *in = run->in;
    int heading = kith_read_below(in, 2 * (KITH_MAX_ACTIONS + 1));
    run->entry.absent = heading & 1;
    for (int i = 0; i < heading >> 1; i++) {
        int change = kith_read_below(in, KITH_MAX_ACTIONS * VALUE_CODES);
        float *value = &run->entry.input.actions[change / VALUE_CODES];
        if (change % VALUE_CODES != EXACT) {
            *value = plain_values[change % VALUE_CODES];
            continue;
        }
        uint32_t bits = (uint32_t)kith_read_fixed(in, sizeof bits);
        memcpy(value, &bits, sizeof bits);
        in->failed |= !isfinite(*value);
    }
    run->repeats = 1 + kith_read_below(in, run->left);
}

bool kith_next_input(kith_input_run *run)
{
    if (run->left == 0 || run->in->failed) return false;
    if (run->repeats == 0) take_group(run);
    run->repeats--;
    run->left--;
    run->step++;
    return !run->in->failed;
}
