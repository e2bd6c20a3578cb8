// A run is encoded as its first step, its length and a mask of the actions that are ever nonzero in
// it. A bit stream follows: whether the seat is ever absent, the coding of each of those actions,
// and the steps. A step that equals the one before takes one bit, so a held key costs little.
#include "net/peers/input_log.h"

#include <math.h>
#include <string.h>

enum {
    // A run is cut at this size, unless it would then be too short to keep up with the steps.
    RUN_BYTES = 200,
    SHORTEST_CUT_RUN = 3 * KITH_REPEATS,
    TILT_BITS = 10,
};

// A coding from 0 to WIDEST is for a stick: its first value, and then deltas of that many bits.
enum { WIDEST = TILT_BITS + 1, KEYS, EXACT, CODING_BITS = 4 };

_Static_assert(2 * KITH_FULL_TILT < 1 << TILT_BITS, "a tilt fits in its bits");
_Static_assert(KITH_MAX_ACTIONS <= 64, "a mask has a bit for each action");

static const kith_seat_input *entry_at(const kith_input_log *log, int64_t step)
{
    KITH_ASSERT(step < log->end && step >= log->end - KITH_LOG_LENGTH);
    return &log->steps[step % KITH_LOG_LENGTH];
}

void kith_log_input(kith_input_log *log, const kith_seat_input *entry)
{
    log->steps[log->end++ % KITH_LOG_LENGTH] = *entry;
}

// Writing

typedef struct bit_writer {
    kith_buffer *out;
    uint64_t bits;
    int count;
} bit_writer;

static void put_bits(bit_writer *writer, uint64_t bits, int count)
{
    writer->bits |= bits << writer->count;
    for (writer->count += count; writer->count >= 8; writer->count -= 8, writer->bits >>= 8)
        kith_write_fixed(writer->out, writer->bits, 1);
}

static int tilt_of(float value)
{
    return (int)(value * KITH_FULL_TILT);
}

// -1 if the action is zero throughout.
static int choose_coding(const kith_input_log *log, int64_t first, int64_t end, int action)
{
    bool used = false, keys = true;
    int width = 0, before = 0;
    for (int64_t step = first; step < end; step++) {
        float value = entry_at(log, step)->input.actions[action];
        if (!(fabsf(value) <= 1) || (float)tilt_of(value) != value * KITH_FULL_TILT) return EXACT;
        used |= value != 0;
        keys &= tilt_of(value) % KITH_FULL_TILT == 0;
        while (step > first && kith_zigzag(tilt_of(value) - before) >> width != 0) width++;
        before = tilt_of(value);
    }
    return !used ? -1 : keys ? KEYS : width;
}

// `before` is null in the first step.
static void put_value(bit_writer *writer, int coding, const float *before, float value)
{
    if (coding == EXACT) {
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        bool changed = value != (before ? *before : 0);
        put_bits(writer, changed, 1);
        if (changed) put_bits(writer, bits, 32);
    } else if (coding == KEYS) {
        put_bits(writer, kith_zigzag((int)value), 2);
    } else {
        put_bits(writer, kith_zigzag(tilt_of(value) - (before ? tilt_of(*before) : 0)),
                 before ? coding : TILT_BITS);
    }
}

static void put_step(bit_writer *writer, const kith_run_plan *plan, const kith_seat_input *before,
                     const kith_seat_input *entry)
{
    bool changed = !before || before->absent != entry->absent;
    for (int i = 0; i < plan->count && !changed; i++)
        changed = before->input.actions[plan->actions[i]] != entry->input.actions[plan->actions[i]];
    if (before) put_bits(writer, changed, 1);
    if (!changed) return;
    if (plan->ever_absent) put_bits(writer, entry->absent, 1);
    for (int i = 0; i < plan->count; i++)
        put_value(writer, plan->codings[i],
                  before ? &before->input.actions[plan->actions[i]] : NULL,
                  entry->input.actions[plan->actions[i]]);
}

// Returns the first step that it has left out.
static int64_t put_steps(kith_buffer *out, const kith_input_log *log, int64_t first, int64_t end)
{
    kith_run_plan plan = {0};
    uint64_t mask = 0;
    for (int64_t step = first; step < end; step++) plan.ever_absent |= entry_at(log, step)->absent;
    for (int action = 0; action < KITH_MAX_ACTIONS; action++) {
        int coding = choose_coding(log, first, end, action);
        if (coding < 0) continue;
        mask |= UINT64_C(1) << action;
        plan.actions[plan.count] = (uint8_t)action;
        plan.codings[plan.count++] = (uint8_t)coding;
    }
    size_t start = out->size;
    kith_write_varint(out, mask);
    bit_writer writer = {.out = out};
    put_bits(&writer, plan.ever_absent, 1);
    for (int i = 0; i < plan.count; i++) put_bits(&writer, plan.codings[i], CODING_BITS);
    int64_t step = first;
    for (; step < end && (out->size - start < RUN_BYTES || step - first < SHORTEST_CUT_RUN); step++)
        put_step(&writer, &plan, step > first ? entry_at(log, step - 1) : NULL,
                 entry_at(log, step));
    put_bits(&writer, 0, 7);
    return step;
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
    int64_t end = first < limit ? put_steps(out, log, first, limit) : first;
    if (!out->failed) ((uint8_t *)out->data)[length_at] = (uint8_t)(end - first);
    memmove(resender->sent, resender->sent + 1, sizeof resender->sent - sizeof *resender->sent);
    resender->sent[KITH_REPEATS - 1] = end;
}

// Reading

int64_t kith_read_step(kith_reader *in, int64_t origin)
{
    const int64_t most = INT64_C(1) << 48;
    int64_t distance = kith_read_zigzag(in);
    in->failed = in->failed || distance < -origin || distance > most - origin;
    return in->failed ? 0 : origin + distance;
}

static uint32_t take_bits(kith_input_run *run, int count)
{
    for (; run->bit_count < count; run->bit_count += 8)
        run->bits |= kith_read_fixed(run->in, 1) << run->bit_count;
    uint64_t bits = run->bits & ((UINT64_C(1) << count) - 1);
    run->bits >>= count;
    run->bit_count -= count;
    return (uint32_t)bits;
}

kith_input_run kith_take_run(kith_reader *in, int64_t origin)
{
    kith_input_run run = {.in = in, .first = kith_read_step(in, origin)};
    run.step = run.first - 1;
    run.left = (int)kith_read_fixed(in, 1);
    in->failed |= run.left > KITH_LONGEST_RUN;
    if (run.left == 0) return run;
    uint64_t mask = kith_read_varint(in);
    kith_run_plan *plan = &run.plan;
    plan->ever_absent = take_bits(&run, 1);
    for (int action = 0; action < KITH_MAX_ACTIONS; action++) {
        if (!(mask >> action & 1)) continue;
        plan->actions[plan->count] = (uint8_t)action;
        plan->codings[plan->count] = (uint8_t)take_bits(&run, CODING_BITS);
        in->failed |= plan->codings[plan->count++] > EXACT;
    }
    return run;
}

static float take_value(kith_input_run *run, int coding, float before)
{
    if (coding == EXACT) {
        if (!take_bits(run, 1)) return before;
        uint32_t bits = take_bits(run, 32);
        float value;
        memcpy(&value, &bits, sizeof value);
        run->in->failed |= !isfinite(value);
        // Normalise negative zero, or the sign would depend on which run a peer got the value in.
        return value == 0 ? 0 : value;
    }
    int64_t tilt =
        coding == KEYS
            ? kith_unzigzag(take_bits(run, 2)) * KITH_FULL_TILT
            : tilt_of(before) +
                  kith_unzigzag(take_bits(run, run->step == run->first ? TILT_BITS : coding));
    run->in->failed |= tilt < -KITH_FULL_TILT || tilt > KITH_FULL_TILT;
    return (float)tilt / KITH_FULL_TILT;
}

bool kith_next_input(kith_input_run *run)
{
    if (run->left == 0 || run->in->failed) return false;
    run->left--;
    run->step++;
    if (run->step > run->first && !take_bits(run, 1)) return !run->in->failed;
    run->entry.absent = run->plan.ever_absent && take_bits(run, 1);
    for (int i = 0; i < run->plan.count; i++) {
        float *value = &run->entry.input.actions[run->plan.actions[i]];
        *value = take_value(run, run->plan.codings[i], *value);
    }
    return !run->in->failed;
}
