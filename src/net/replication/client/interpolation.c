// Snapshots fill each copy's history, which serves both as the baselines of later deltas and as
// what `smooth` fields are interpolated along.
#include "net/replication/client/client.h"

#include "net/replication/quantize.h"

#include <math.h>

enum { LONGEST_BLEND = 15 }; // ticks

#define CLOCK_EASING 0.05 // of the error, in each snapshot
#define CLOCK_JUMP 0.5    // seconds

static void read_field(kith_client *client, const kith_sent_field *field, const int64_t *integers,
                       kith_small_cell *cell)
{
    bool valid = true;
    memset(cell, 0, field->type->size);
    kith_dequantize(field->type, field->marks.precision, integers + field->first_integer, cell,
                    &valid);
    if (!valid) kith_hang_up(&client->line, KITH_PARTING_VIOLATION, NULL);
}

void kith_show_field(kith_client *client, const kith_replica *copy, int field,
                     const int64_t *integers)
{
    kith_small_cell cell;
    read_field(client, &copy->form->fields[field], integers, &cell);
    kith_write_replica(client, copy, field, &cell);
}

void kith_record_row(kith_replica *copy, int64_t tick, const int64_t *integers)
{
    memmove(kith_replica_values(copy, tick), integers,
            sizeof *integers * (size_t)copy->form->integer_count);
    copy->ticks[tick % KITH_HISTORY] = copy->latest = tick;
}

static void apply(kith_client *client, kith_replica *copy, int64_t tick, const int64_t *integers)
{
    const kith_field_set *form = copy->form;
    const int64_t *before = kith_replica_values(copy, copy->latest);
    for (int i = 0; i < form->quantized_count; i++) {
        const kith_sent_field *field = &form->fields[i];
        int end = i + 1 < form->quantized_count ? field[1].first_integer : form->integer_count;
        if (!field->marks.smooth && !field->marks.predicted &&
            memcmp(before + field->first_integer, integers + field->first_integer,
                   sizeof *integers * (size_t)(end - field->first_integer)) != 0)
            kith_show_field(client, copy, i, integers);
    }
    // An entity that a complete snapshot left out had not moved. So interpolate from that snapshot,
    // and not from its last update.
    int64_t still_until = tick - LONGEST_BLEND;
    if (client->complete > copy->known_after && client->complete > still_until)
        still_until = client->complete;
    if (still_until > copy->latest) kith_record_row(copy, still_until, before);
    kith_record_row(copy, tick, integers);
    copy->settled = false;
}

static void take_delta(kith_client *client, kith_reader *in, kith_replica *copy, int64_t tick,
                       int age)
{
    // Its entry is still on the way, or this is older than the entry.
    if (!copy || tick <= copy->entered_at) {
        kith_take_delta(in, NULL, 0);
        return;
    }
    int64_t *integers = client->integers[0];
    size_t size = sizeof *integers * (size_t)copy->form->integer_count;
    if (age == 0)
        memset(integers, 0, size);
    else if (age < tick && copy->ticks[(tick - age) % KITH_HISTORY] == tick - age)
        memcpy(integers, kith_replica_values(copy, tick - age), size);
    else
        in->failed = true;
    kith_take_delta(in, integers, copy->form->integer_count);
    if (!in->failed) apply(client, copy, tick, integers);
}

static void set_clock(kith_client *client, int64_t tick)
{
    double offset = (double)tick / client->steps_per_second - client->line.now;
    double error = offset - client->clock_offset;
    bool jumps = client->snapshot == 0 || fabs(error) > CLOCK_JUMP;
    client->clock_offset = jumps ? offset : client->clock_offset + error * CLOCK_EASING;
}

void kith_take_snapshot(kith_client *client, kith_reader *in)
{
    int64_t heading = kith_read_serial(in);
    int64_t tick = heading >> 1;
    int64_t applied = kith_read_serial(in);
    if (tick <= client->snapshot || applied > client->input_sequence) in->failed = true;
    for (int age = 0; kith_reader_more(in);) {
        int entry = kith_read_below(in, 2 * KITH_MAX_IN_VIEW);
        if (entry & 1) age = kith_read_below(in, KITH_HISTORY);
        take_delta(client, in, kith_replica_at(client, entry >> 1), tick, age);
    }
    if (in->failed) return;
    set_clock(client, tick);
    client->snapshot = tick;
    client->snapshot_batch = client->batch;
    if (heading & 1) client->complete = tick;
    client->applied_sequence = applied;
    client->must_reconcile = true;
    client->unacknowledged++;
}

static void show_copy(kith_client *client, kith_replica *copy)
{
    int64_t from = 0;
    int64_t to = copy->latest;
    for (int i = 0; i < KITH_HISTORY; i++) {
        int64_t tick = copy->ticks[i];
        if ((double)tick <= client->shown)
            from = tick > from ? tick : from;
        else if (tick < to)
            to = tick;
    }
    if (from == 0) from = to;
    copy->settled = from == copy->latest;

    for (int i = 0; i < copy->form->quantized_count; i++) {
        const kith_sent_field *field = &copy->form->fields[i];
        if (!field->marks.smooth) continue;
        kith_small_cell cell, goal;
        read_field(client, field, kith_replica_values(copy, from), &cell);
        if (to > from) {
            read_field(client, field, kith_replica_values(copy, to), &goal);
            kith_blend_cell(field->type, field->marks.angle, client->def.snap_distance, &cell,
                            &goal, (float)((client->shown - (double)from) / (double)(to - from)));
        }
        kith_write_replica(client, copy, i, &cell);
    }
}

void kith_show_replicas(kith_client *client)
{
    if (client->snapshot == 0) return;
    // Never backwards, and never past what is known.
    client->shown = fmax(client->shown, fmin(kith_delayed_tick(client), (double)client->snapshot));
    for (int i = 0; i < client->copies.count; i++) {
        kith_replica *copy = client->copies.items[i];
        if (copy && !copy->settled) show_copy(client, copy);
    }
}
