// A player's view, and the reliable batch that keeps its client in step with it: entries, fields
// that travel whole, events and exits, in that order.
#include "net/replication/server/server.h"

#include "net/replication/quantize.h"

kith_seen *kith_find_seen(const kith_seen_list *view, kith_entity entity)
{
    int low = 0;
    int high = view->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (view->items[middle].entity < entity)
            low = middle + 1;
        else
            high = middle;
    }
    return low < view->count && view->items[low].entity == entity ? &view->items[low] : NULL;
}

void kith_clear_view(kith_server *server, kith_connection *connection)
{
    for (int i = 0; i < connection->view.count; i++)
        kith_untrack(server, connection->view.items[i].tracked);
    kith_free(server->allocator, connection->view.items);
    kith_free(server->allocator, connection->numbers.items);
    kith_free(server->allocator, connection->shapes.items);
    memset(&connection->shapes, 0, sizeof connection->shapes);
    memset(&connection->view, 0, sizeof connection->view);
    memset(&connection->numbers, 0, sizeof connection->numbers);
}

// A number is reused only once the client knows that it is free, or a snapshot that overtook the
// exit would be applied to the wrong entity. `*cursor` is where the search resumes.
static kith_reference take_number(kith_server *server, kith_connection *connection,
                                  kith_entity entity, int *cursor)
{
    for (; *cursor < connection->numbers.count; ++*cursor) {
        const kith_view_number *number = &connection->numbers.items[*cursor];
        if (!number->entity && number->freed_at <= connection->acknowledged_batch) break;
    }
    if (*cursor == KITH_MAX_IN_VIEW) {
        kith_drop(connection->caller, KITH_PARTING_FAILURE, "too many entities are in view");
        return 0;
    }
    if (*cursor == connection->numbers.count &&
        !KITH_PUSH(server->allocator, &connection->numbers, (kith_view_number){0}))
        return 0;
    kith_view_number *number = &connection->numbers.items[*cursor];
    number->entity = entity;
    number->uses = number->uses % UINT32_MAX + 1;
    return kith_make_reference(*cursor, number->uses);
}

static void write_exit(kith_server *server, kith_connection *connection, const kith_seen *seen,
                       kith_batch_item item)
{
    int number = kith_reference_number(seen->reference);
    kith_write_varint(&server->listener.message, item);
    kith_write_varint(&server->listener.message, (uint64_t)number);
    connection->numbers.items[number].entity = KITH_NONE;
    connection->numbers.items[number].freed_at = server->tick;
    kith_untrack(server, seen->tracked);
}

// How an entity that stays in view must leave it and enter again, or zero. A new number keeps its
// snapshots from being read with the old fields, or as relative to the old parent.
static kith_batch_item reentry(const kith_server *server, const kith_connection *connection,
                               const kith_seen *seen, const kith_candidate *candidate)
{
    const kith_field_set *form = seen->tracked->form;
    if (candidate->form->owned != form->owned) return KITH_ITEM_EXIT;
    if (connection->caller->version == 1) return 0;
    kith_frame frame = kith_frame_of(server, connection, candidate);
    bool renewed = candidate->form != form || seen->parent != frame.parent ||
                   seen->tracked->in_world != frame.in_world ||
                   connection->resent_at == server->tick;
    return renewed ? KITH_ITEM_RENEW : 0;
}

static bool enter(kith_server *server, kith_connection *connection, const kith_candidate *candidate,
                  int *cursor)
{
    kith_reference reference = take_number(server, connection, candidate->entity, cursor);
    kith_frame frame = kith_frame_of(server, connection, candidate);
    kith_tracked *tracked =
        reference ? kith_track(server, candidate->entity, candidate->form, frame.in_world) : NULL;
    if (!tracked) return false;
    server->next_view.items[server->next_view.count++] = (kith_seen){
        .entity = candidate->entity,
        .tracked = tracked,
        .reference = reference,
        .parent = frame.parent,
        .entered_at = server->tick,
        .sent_at = server->tick,
        .baseline = server->tick,
        .distance_squared = candidate->distance_squared,
    };
    return true;
}

// Merges the candidates into the view. It goes to the end even after a failure, so that the view
// still accounts for all that it tracks.
static bool merge(kith_server *server, kith_connection *connection, bool *changed)
{
    kith_seen_list *view = &connection->view;
    kith_seen_list *next = &server->next_view;
    int count = server->interest.candidates.count;
    if (!KITH_RESERVE(server->allocator, next, view->count + count) ||
        !KITH_RESERVE(server->allocator, view, view->count + count))
        return false;
    next->count = 0;
    bool whole = true;
    for (int old = 0, fresh = 0, cursor = 0; old < view->count || fresh < count;) {
        const kith_candidate *candidates = server->interest.candidates.items;
        if (old == view->count ||
            (fresh < count && candidates[fresh].entity < view->items[old].entity)) {
            whole = whole && enter(server, connection, &candidates[fresh], &cursor);
            fresh++;
            *changed = true;
            continue;
        }
        kith_seen *seen = &view->items[old++];
        seen->leaving = fresh == count || candidates[fresh].entity != seen->entity;
        kith_batch_item item =
            seen->leaving ? 0 : reentry(server, connection, seen, &candidates[fresh]);
        if (item) {
            write_exit(server, connection, seen, item);
            continue;
        }
        if (!seen->leaving) seen->distance_squared = candidates[fresh++].distance_squared;
        *changed |= seen->leaving;
        next->items[next->count++] = *seen;
    }
    KITH_COPY_ARRAY(view, next);
    return whole;
}

static kith_reference refer(const void *view, kith_entity entity)
{
    const kith_seen *seen = kith_find_seen(view, entity);
    return seen && !seen->leaving ? seen->reference : 0;
}

static void put_fields(kith_server *server, const kith_connection *connection,
                       const kith_seen *seen, uint64_t fields, kith_buffer *out)
{
    const kith_field_set *form = seen->tracked->form;
    kith_encoder encoder = {out, refer, &connection->view};
    kith_pose pose;
    for (int i = form->quantized_count; i < form->field_count; i++)
        if (fields >> i & 1)
            kith_put_wire_cell(&encoder, form->fields[i].type, form->fields[i].marks.precision,
                               kith_tracked_field(server, seen->tracked, i, &pose));
}

// References follow in an item of their own, once all that they may name has entered.
static void write_entry(kith_server *server, const kith_connection *connection,
                        const kith_seen *seen)
{
    const kith_field_set *form = seen->tracked->form;
    kith_buffer *out = &server->listener.message;
    kith_write_varint(out, KITH_ITEM_ENTER);
    kith_write_varint(out, seen->reference);
    kith_write_varint(out, (uint64_t)form->class_number << 1 | form->owned);
    kith_write_string(out, seen->tracked->id.text);
    kith_put_delta(out, NULL, kith_tracked_values(seen->tracked, server->tick),
                   form->integer_count);
    put_fields(server, connection, seen, form->whole & ~form->referring, out);
}

static void write_cue(kith_server *server, const kith_connection *connection, const kith_seen *seen)
{
    const kith_tracked *tracked = seen->tracked;
    if (!tracked->form->played || (!tracked->needs_cue && seen->entered_at != server->tick)) return;
    kith_buffer *out = &server->listener.message;
    kith_write_varint(out, KITH_ITEM_CUE);
    kith_write_varint(out, (uint64_t)kith_reference_number(seen->reference));
    kith_write_varint(out, tracked->running);
    put_fields(server, connection, seen, tracked->form->played, out);
}

// A reference's encoding depends on the view, so it is compared as this client would receive it.
static bool write_fields(kith_server *server, const kith_connection *connection, kith_seen *seen,
                         bool view_changed)
{
    const kith_field_set *form = seen->tracked->form;
    uint64_t changed = seen->tracked->changed_fields;
    uint64_t referring = form->referring & ~form->once;
    uint64_t fields = seen->entered_at == server->tick ? form->referring : changed & ~referring;
    if (referring && (view_changed || (changed & referring))) {
        kith_buffer_clear(&server->spare);
        put_fields(server, connection, seen, referring, &server->spare);
        if (server->spare.failed) return false;
        uint64_t hash = kith_hash_bytes(server->spare.data, server->spare.size, 0);
        if (hash != seen->references_hash) fields |= referring;
        seen->references_hash = hash;
    }
    if (!fields) return true;
    kith_write_varint(&server->listener.message, KITH_ITEM_FIELDS);
    kith_write_varint(&server->listener.message, (uint64_t)kith_reference_number(seen->reference));
    kith_write_varint(&server->listener.message, fields >> form->quantized_count);
    put_fields(server, connection, seen, fields, &server->listener.message);
    return true;
}

bool kith_write_batch(kith_server *server, kith_connection *connection)
{
    kith_seen_list *view = &connection->view;
    kith_buffer *out = &server->listener.message;
    kith_begin_message(out, KITH_MESSAGE_BATCH);
    kith_write_varint(out, (uint64_t)server->tick);
    size_t heading = out->size;

    // A whole view is costly, so it is sent again at most once a second.
    if (connection->wants_all && (!connection->resent_at || server->tick - connection->resent_at >=
                                                                kith_step_rate(server->sim))) {
        connection->wants_all = false;
        connection->resent_at = server->tick;
    }
    bool changed = false;
    if (!kith_write_preamble(server, connection) || !merge(server, connection, &changed))
        return false;
    for (int i = 0; i < view->count; i++) {
        const kith_seen *seen = &view->items[i];
        if (!seen->leaving && !kith_read_tracked(server, seen->tracked)) return false;
        if (seen->entered_at == server->tick) write_entry(server, connection, seen);
        if (!seen->leaving) write_cue(server, connection, seen);
        if (!seen->leaving && (changed || seen->tracked->changed_at == server->tick))
            kith_check_frame(server, connection, seen);
    }
    for (int i = 0; i < view->count; i++)
        if (!view->items[i].leaving && !write_fields(server, connection, &view->items[i], changed))
            return false;
    kith_write_events(server, connection);

    int kept = 0;
    for (int i = 0; i < view->count; i++) {
        if (view->items[i].leaving)
            write_exit(server, connection, &view->items[i], KITH_ITEM_EXIT);
        else if (kept++ < i)
            view->items[kept - 1] = view->items[i];
    }
    view->count = kept;
    if (out->failed) return false;
    if (out->size == heading) kith_buffer_clear(out);
    return true;
}
