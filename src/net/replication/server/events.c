// Events are queued until the next send, and are then encoded for each player against its view.
#include "net/replication/server/server.h"

#include "core/reflect/cell.h"

// The longest that a reference can be.
static kith_reference widest(const void *user, kith_entity entity)
{
    (void)user;
    (void)entity;
    return kith_make_reference(KITH_MAX_IN_VIEW - 1, UINT32_MAX);
}

static kith_status queue(kith_server *server, kith_outgoing_event outgoing_events)
{
    kith_report *report = kith_sim_report(server->sim);
    const kith_protocol *protocol = &server->plan.protocol;
    const kith_type *type = outgoing_events.event.type;
    outgoing_events.type_index = kith_type_index(protocol->events, protocol->event_count, type);
    if (outgoing_events.type_index < 0)
        return KITH_FAIL(report, KITH_ERROR_UNKNOWN, NULL, "%s is not one of the protocol's events",
                         type && type->name ? type->name : "the type");
    KITH_TRY(
        kith_check_record(server->sim, server->event_arena, type, &outgoing_events.event.data));
    kith_buffer_clear(&server->spare);
    kith_put_wire_cell(&(kith_encoder){&server->spare, widest, NULL}, type, 0,
                       outgoing_events.event.data);
    if (server->spare.size > KITH_MAX_EVENT_BYTES)
        return KITH_FAIL(report, KITH_ERROR_LIMIT, NULL, "%s takes %zu bytes, and the limit is %d",
                         type->name, server->spare.size, KITH_MAX_EVENT_BYTES);
    outgoing_events.event.data =
        kith_cell_clone(server->event_arena, type, outgoing_events.event.data);
    if (server->spare.failed || !outgoing_events.event.data ||
        !KITH_PUSH(server->allocator, &server->outgoing_events, outgoing_events))
        return KITH_OUT_OF_MEMORY(report);
    return KITH_OK;
}

kith_status kith_server_tell(kith_server *server, kith_player player, const kith_event *event)
{
    // kith_server_owner returns zero for no player, so zero must not mean every player here.
    return queue(server, (kith_outgoing_event){
                             .event = *event, .player = player, .to_viewers = player == 0});
}

kith_status kith_server_tell_all(kith_server *server, const kith_event *event)
{
    return queue(server, (kith_outgoing_event){.event = *event});
}

kith_status kith_server_tell_viewers(kith_server *server, kith_entity entity,
                                     const kith_event *event)
{
    return queue(server,
                 (kith_outgoing_event){.event = *event, .to_viewers = true, .about = entity});
}

typedef struct audience {
    const kith_sim *sim;
    const kith_seen_list *view;
} audience;

// One that was despawned in this tick still counts; one that has gone out of sight does not.
static kith_reference refer(const void *user, kith_entity entity)
{
    const audience *listener = user;
    const kith_seen *seen = kith_find_seen(listener->view, entity);
    return seen && !(seen->leaving && kith_alive(listener->sim, entity)) ? seen->reference : 0;
}

// A Bloom filter with a bit for the slot of each entity in a view. With many players most events
// concern entities that a player does not see, and this rejects nearly all of those without a
// search.
typedef struct view_filter {
    uint64_t words[16];
} view_filter;

static uint64_t *filter_word(view_filter *filter, kith_entity entity)
{
    return &filter->words[kith_slot_number(entity) / 64 % KITH_COUNT_OF(filter->words)];
}

static uint64_t filter_bit(kith_entity entity)
{
    return UINT64_C(1) << kith_slot_number(entity) % 64;
}

void kith_write_events(kith_server *server, const kith_connection *connection)
{
    audience listener = {server->sim, &connection->view};
    kith_encoder encoder = {&server->listener.message, refer, &listener};
    view_filter filter = {0};
    for (int i = 0; server->outgoing_events.count > 0 && i < connection->view.count; i++) {
        kith_entity entity = connection->view.items[i].entity;
        *filter_word(&filter, entity) |= filter_bit(entity);
    }
    for (int i = 0; i < server->outgoing_events.count; i++) {
        const kith_outgoing_event *outgoing_events = &server->outgoing_events.items[i];
        if (outgoing_events->player && outgoing_events->player != connection->info.player) continue;
        if (outgoing_events->to_viewers &&
            !(*filter_word(&filter, outgoing_events->about) & filter_bit(outgoing_events->about) &&
              refer(&listener, outgoing_events->about)))
            continue;
        kith_write_varint(encoder.out, KITH_ITEM_EVENT);
        kith_write_varint(encoder.out, (uint64_t)outgoing_events->type_index);
        kith_put_wire_cell(&encoder, &kith_type_entity, 0, &outgoing_events->event.sender);
        kith_put_wire_cell(&encoder, &kith_type_entity, 0, &outgoing_events->event.target);
        kith_put_wire_cell(&encoder, outgoing_events->event.type, 0, outgoing_events->event.data);
    }
}
