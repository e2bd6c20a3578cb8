// The recent state of the entities that are in some view. No other entity's fields are read.
#include "net/replication/server/server.h"

#include "net/replication/quantize.h"

kith_tracked *kith_track(kith_server *server, kith_entity entity, const kith_field_set *form,
                         bool in_world)
{
    int slot = (int)kith_slot_number(entity);
    while (server->tracked.count <= slot)
        if (!KITH_PUSH(server->allocator, &server->tracked, NULL)) return NULL;
    kith_tracked *tracked = form->owned ? NULL : server->tracked.items[slot];
    if (!tracked || tracked->entity != entity || tracked->form != form ||
        tracked->in_world != in_world) {
        size_t integers = KITH_HISTORY * (size_t)form->integer_count + (size_t)form->field_count;
        tracked =
            kith_allocate_zeroed(server->allocator, sizeof *tracked + integers * sizeof(int64_t));
        if (!tracked) return NULL;
        tracked->entity = entity;
        tracked->form = form;
        tracked->in_world = in_world;
        tracked->id = kith_entity_id(server->sim, entity);
        if (!form->owned) server->tracked.items[slot] = tracked;
    }
    tracked->viewers++;
    return tracked;
}

void kith_untrack(kith_server *server, kith_tracked *tracked)
{
    if (--tracked->viewers > 0) return;
    int slot = (int)kith_slot_number(tracked->entity);
    if (slot < server->tracked.count && server->tracked.items[slot] == tracked)
        server->tracked.items[slot] = NULL;
    kith_free(server->allocator, tracked);
}

static kith_reference handle_itself(const void *user, kith_entity entity)
{
    (void)user;
    return entity;
}

static bool read_whole_fields(kith_server *server, kith_tracked *tracked)
{
    const kith_field_set *form = tracked->form;
    int64_t *hashes = tracked->memory + KITH_HISTORY * form->integer_count;
    kith_encoder encoder = {&server->spare, handle_itself, NULL};
    tracked->changed_fields = 0;
    for (int i = form->quantized_count; i < form->field_count; i++) {
        const kith_sent_field *field = &form->fields[i];
        if (field->played || (field->marks.once && !tracked->reloaded)) continue;
        kith_pose pose;
        kith_buffer_clear(encoder.out);
        kith_put_wire_cell(&encoder, field->type, field->marks.precision,
                           kith_tracked_field(server, tracked, i, &pose));
        if (encoder.out->failed) return false;
        int64_t hash = (int64_t)kith_hash_bytes(encoder.out->data, encoder.out->size, 0);
        if (hash != hashes[i]) tracked->changed_fields |= UINT64_C(1) << i;
        hashes[i] = hash;
    }
    return true;
}

static bool read_integers(kith_server *server, kith_tracked *tracked)
{
    const kith_field_set *form = tracked->form;
    if (!KITH_RESERVE(server->allocator, &server->integers, form->integer_count + 1)) return false;
    int64_t *integers = server->integers.items;
    const kith_archetype *archetype = kith_archetype_of(server->sim, tracked->entity);
    kith_pose pose;
    bool as_stored = kith_summarize_archetype(archetype).whole_class &&
                     !(tracked->in_world && kith_world_pose(server->sim, tracked->entity, &pose));
    for (int i = 0; i < form->quantized_count; i++) {
        const kith_sent_field *field = &form->fields[i];
        const void *cell = as_stored && field->number >= 0
                               ? kith_get_field(server->sim, tracked->entity, field->number)
                               : kith_tracked_field(server, tracked, i, &pose);
        kith_quantize(field->type, field->marks.precision, cell, integers + field->first_integer);
    }
    size_t size = sizeof *integers * (size_t)form->integer_count;
    if (memcmp(integers, tracked->memory + tracked->latest_row * form->integer_count, size) != 0) {
        tracked->latest_row = (uint8_t)((tracked->latest_row + 1) % KITH_HISTORY);
        memcpy(tracked->memory + tracked->latest_row * form->integer_count, integers, size);
        tracked->changed_at = server->tick;
    }
    tracked->row_of[server->tick % KITH_HISTORY] = tracked->latest_row;
    return true;
}

static void read_played(const kith_server *server, kith_tracked *tracked)
{
    const kith_playback *playback = server->plan.playback;
    bool running = server->stepped && kith_enabled(server->sim, tracked->entity);
    tracked->needs_cue = running != tracked->running ||
                         playback->hash(server->sim, tracked->entity, false) != tracked->forecast;
    tracked->running = running;
    tracked->forecast = playback->hash(server->sim, tracked->entity, running);
}

bool kith_read_tracked(kith_server *server, kith_tracked *tracked)
{
    if (tracked->read_at == server->tick) return true;
    if (!read_integers(server, tracked) || !read_whole_fields(server, tracked)) return false;
    if (tracked->form->played) read_played(server, tracked);
    tracked->read_at = server->tick;
    tracked->reloaded = false;
    return true;
}

// Going by slot reads the simulation's columns nearly in sequence, where going by view would jump
// about in them. A record says where its rows are, so it is prefetched before they are.
bool kith_read_all_tracked(kith_server *server)
{
    enum { ROWS_AHEAD = 6, RECORDS_AHEAD = 2 * ROWS_AHEAD };
    kith_tracked **all = server->tracked.items;
    int count = server->tracked.count;
    for (int i = 0; i < count; i++) {
        if (i + RECORDS_AHEAD < count && all[i + RECORDS_AHEAD])
            kith_prefetch_tracked(all[i + RECORDS_AHEAD]);
        if (i + ROWS_AHEAD < count && all[i + ROWS_AHEAD]) {
            const kith_tracked *soon = all[i + ROWS_AHEAD];
            kith_prefetch_row(soon, soon->latest_row);
            kith_prefetch_row(soon, (soon->latest_row + 1) % KITH_HISTORY);
        }
        if (all[i] && kith_alive(server->sim, all[i]->entity) && !kith_read_tracked(server, all[i]))
            return false;
    }
    return true;
}
