// Plays the fields that move on by themselves, as an Animator's do. The server sends a cue, which
// holds all of them, only when they stop going as foreseen. Cues wait their turn, so that a change
// of clip is shown together with the motion that it belongs to.
#include "net/replication/client/client.h"

#include <math.h>

enum { MAX_WAITING_BYTES = 1 << 16 }; // of one copy's cues

#define LONGEST_SILENCE 0.5 // seconds that it plays on past the latest snapshot

// With `apply` false, it only checks the cue and passes over it.
static void read_cue(kith_client *client, kith_reader *in, kith_replica *copy, bool apply)
{
    const kith_field_set *form = copy->form;
    bool running = kith_read_below(in, 2);
    if (apply) copy->running = running;
    for (int i = form->quantized_count; i < form->field_count && !in->failed; i++) {
        if (!(form->played >> i & 1)) continue;
        const void *cell = kith_client_take_cell(client, in, form->fields[i].type, 0);
        if (cell && apply) kith_write_replica(client, copy, i, cell);
    }
}

// A cue gives the state after its tick, and so governs the time from the tick before. A new copy
// has nothing to go by but its first.
static void apply_cues(kith_client *client, kith_replica *copy, double until)
{
    if (copy->cues.size == 0) return;
    kith_reader in = kith_make_reader(copy->cues.data, copy->cues.size);
    size_t left = copy->cues.size;
    while (kith_reader_more(&in)) {
        double tick = (double)kith_read_serial(&in);
        if (copy->cued && tick - 1 > until) break;
        kith_arena_reset(client->decoded);
        read_cue(client, &in, copy, true);
        copy->cued = true;
        copy->played_to = tick;
        left = kith_reader_left(in);
    }
    memmove(copy->cues.data, copy->cues.data + copy->cues.size - left, left);
    copy->cues.size = left;
}

void kith_take_cue(kith_client *client, kith_reader *in, kith_replica *copy)
{
    const uint8_t *start = in->at;
    if (!copy->form->played) in->failed = true;
    read_cue(client, in, copy, false);
    if (in->failed) return;
    if (copy->cues.size > MAX_WAITING_BYTES) apply_cues(client, copy, INFINITY);
    kith_write_varint(&copy->cues, (uint64_t)client->batch);
    kith_buffer_append(&copy->cues, start, (size_t)(in->at - start));
    if (copy->cues.failed) kith_client_ran_out(client);
}

void kith_play_replicas(kith_client *client)
{
    if (client->snapshot == 0) return;
    double rate = client->steps_per_second;
    double limit = (double)client->snapshot + LONGEST_SILENCE * rate;
    client->played = fmax(client->played, fmin(kith_delayed_tick(client), limit));
    for (int i = 0; i < client->copies.count; i++) {
        kith_replica *copy = client->copies.items[i];
        if (!copy || !copy->form->played) continue;
        apply_cues(client, copy, client->played);
        if (!copy->running) continue;
        client->plan.playback->play(client->sim, copy->entity,
                                    (float)((client->played - copy->played_to) / rate));
        copy->played_to = client->played;
    }
}
