// Applies reliable batches to the replica: copies come, change and go, and events are heard.
#include "net/replication/client/client.h"

#include "core/sim/plugin.h"
#include "net/replication/quantize.h"

kith_replica *kith_replica_of(const kith_client *client, kith_entity entity)
{
    int slot = (int)kith_slot_number(entity);
    if (slot >= client->number_by_slot.count) return NULL;
    kith_replica *copy = kith_replica_at(client, client->number_by_slot.items[slot]);
    return copy && copy->entity == entity ? copy : NULL;
}

static kith_reference refer(const void *client, kith_entity entity)
{
    const kith_replica *copy = kith_replica_of(client, entity);
    return copy ? copy->reference : 0;
}

static kith_entity resolve(const void *user, kith_reference reference)
{
    const kith_client *client = user;
    const kith_replica *copy = kith_replica_at(client, kith_reference_number(reference));
    bool known = copy && copy->reference == reference && kith_alive(client->sim, copy->entity);
    return known ? copy->entity : KITH_NONE;
}

kith_encoder kith_client_encoder(kith_client *client)
{
    kith_buffer_clear(&client->message);
    return (kith_encoder){&client->message, refer, client};
}

void *kith_client_take_cell(kith_client *client, kith_reader *in, const kith_type *type,
                            double precision)
{
    kith_decoder decoder = {in, client->decoded, resolve, client, false};
    void *cell = kith_take_wire_cell(&decoder, type, precision);
    if (decoder.out_of_memory)
        kith_disconnect_client(client, KITH_PARTING_FAILURE, "out of memory");
    return cell;
}

static void fail(kith_client *client)
{
    kith_disconnect_client(client, KITH_PARTING_FAILURE,
                           kith_problem_text(kith_last_error(client->sim)));
}

// The game may have despawned a copy, or detached a behavior from it.
void kith_write_replica(kith_client *client, const kith_replica *copy, int field, const void *cell)
{
    kith_sim *sim = client->sim;
    if (!kith_alive(sim, copy->entity)) return;
    int number =
        kith_sent_field_number(kith_archetype_of(sim, copy->entity), &copy->form->fields[field]);
    if (number >= 0 && kith_set_field(sim, copy->entity, number, cell) != KITH_OK) fail(client);
}

// A despawn takes a node's children with it, but those that are copies go when the server says.
static void release_children(kith_client *client, kith_entity parent)
{
    kith_sim *sim = client->sim;
    for (int i = 0; i < client->copies.count; i++) {
        const kith_replica *copy = client->copies.items[i];
        if (copy && kith_stored_parent(sim, copy->entity) == parent)
            kith_set_field(sim, copy->entity, KITH_FIELD_PARENT, &(kith_entity){KITH_NONE});
    }
}

void kith_remove_replica(kith_client *client, int number)
{
    kith_replica *copy = client->copies.items[number];
    if (kith_alive(client->sim, copy->entity)) {
        if (copy->form->entry->definition.node) release_children(client, copy->entity);
        kith_despawn_replica(client->sim, copy->entity);
    }
    if (client->own == copy) client->own = NULL;
    client->copies.items[number] = NULL;
    kith_free(client->allocator, copy);
}

// Null without memory.
static kith_replica *add_copy(kith_client *client, int number, const kith_field_set *form)
{
    const kith_allocator *allocator = client->allocator;
    while (client->copies.count <= number)
        if (!KITH_PUSH(allocator, &client->copies, NULL)) return NULL;
    while (client->number_by_slot.count <= kith_slot_count(client->sim))
        if (!KITH_PUSH(allocator, &client->number_by_slot, 0)) return NULL;
    if (!KITH_RESERVE(allocator, &client->entering, client->entering.count + 1)) return NULL;
    kith_replica *copy = kith_allocate_zeroed(
        allocator, sizeof *copy + sizeof(int64_t) * KITH_HISTORY * (size_t)form->integer_count);
    if (!copy) return NULL;
    copy->form = form;
    copy->entered_at = copy->latest = copy->ticks[client->batch % KITH_HISTORY] = client->batch;
    copy->known_after = client->snapshot;
    copy->settled = true;
    return client->copies.items[number] = copy;
}

// Fills `values`, by the number of each field in its class.
static void take_spawn_data(kith_client *client, kith_reader *in, kith_replica *copy,
                            const void **values)
{
    const kith_field_set *form = copy->form;
    int64_t *integers = kith_replica_values(copy, client->batch);
    kith_read_string(in, copy->server_id.text, sizeof copy->server_id.text);
    kith_take_delta(in, integers, form->integer_count);
    for (int i = 0; i < form->field_count && !in->failed; i++) {
        const kith_sent_field *field = &form->fields[i];
        if (form->referring >> i & 1) continue;
        if (i >= form->quantized_count) {
            values[field->number] =
                kith_client_take_cell(client, in, field->type, field->marks.precision);
            continue;
        }
        void *cell = kith_arena_allocate(client->decoded, field->type->size);
        bool valid = cell != NULL;
        if (cell)
            kith_dequantize(field->type, field->marks.precision, integers + field->first_integer,
                            cell, &valid);
        else
            kith_disconnect_client(client, KITH_PARTING_FAILURE, "out of memory");
        values[field->number] = cell;
        in->failed = !valid;
    }
}

static void take_entry(kith_client *client, kith_reader *in)
{
    kith_reference reference = kith_read_varint(in);
    int number = kith_reference_number(reference);
    int choice = kith_read_below(in, 2 * client->plan.class_count);
    if (kith_replica_at(client, number)) in->failed = true;
    if (in->failed) return;
    const kith_field_set *form = &client->plan.classes[choice / 2].forms[choice % 2];
    kith_replica *copy = add_copy(client, number, form);
    if (!copy) {
        kith_disconnect_client(client, KITH_PARTING_FAILURE, "out of memory");
        return;
    }
    const void *values[KITH_MAX_FIELDS] = {0};
    take_spawn_data(client, in, copy, values);
    if (!in->failed) copy->entity = kith_spawn_replica(client->sim, form->entry, values);
    if (copy->entity == KITH_NONE) {
        if (!in->failed) fail(client);
        kith_remove_replica(client, number);
        return;
    }
    copy->reference = reference;
    client->number_by_slot.items[kith_slot_number(copy->entity)] = number;
    client->entering.items[client->entering.count++] = number;
    if (form->owned) client->own = copy;
}

static kith_replica *take_copy(const kith_client *client, kith_reader *in)
{
    kith_replica *copy = kith_replica_at(client, kith_read_below(in, KITH_MAX_IN_VIEW));
    if (!copy) in->failed = true;
    return in->failed ? NULL : copy;
}

static void take_fields(kith_client *client, kith_reader *in)
{
    const kith_replica *copy = take_copy(client, in);
    if (!copy) return;
    const kith_field_set *form = copy->form;
    uint64_t fields = kith_read_varint(in);
    for (int i = form->quantized_count; i < form->field_count; i++, fields >>= 1) {
        if (!(fields & 1)) continue;
        const void *cell = kith_client_take_cell(client, in, form->fields[i].type,
                                                 form->fields[i].marks.precision);
        if (cell) kith_write_replica(client, copy, i, cell);
    }
    if (fields) in->failed = true;
}

static void take_event(kith_client *client, kith_reader *in)
{
    const kith_protocol *protocol = &client->plan.protocol;
    int index = kith_read_below(in, protocol->event_count);
    if (in->failed) return;
    kith_event event = {.type = protocol->events[index]};
    event.sender = resolve(client, kith_read_varint(in));
    event.target = resolve(client, kith_read_varint(in));
    event.data = kith_client_take_cell(client, in, event.type, 0);
    if (event.data && client->def.on_event) client->def.on_event(client->def.user, &event);
}

static void announce(kith_client *client, kith_view_change_fn *function, const kith_replica *copy)
{
    if (function && kith_alive(client->sim, copy->entity)) function(client->def.user, copy->entity);
}

static void take_exit(kith_client *client, kith_reader *in)
{
    const kith_replica *copy = take_copy(client, in);
    if (!copy) return;
    announce(client, client->def.on_exit, copy);
    kith_remove_replica(client, kith_reference_number(copy->reference));
}

// This waits until the newcomers' references to each other are in place.
static void announce_entries(kith_client *client)
{
    for (int i = 0; i < client->entering.count; i++)
        announce(client, client->def.on_enter, client->copies.items[client->entering.items[i]]);
    client->entering.count = 0;
}

void kith_take_batch(kith_client *client, kith_reader *in)
{
    int64_t tick = kith_read_serial(in);
    if (tick <= client->batch) in->failed = true;
    if (!in->failed) client->batch = tick;
    while (kith_reader_more(in) && client->parting == KITH_PARTING_NONE) {
        uint64_t item = kith_read_varint(in);
        kith_arena_reset(client->decoded);
        if (item == KITH_ITEM_EVENT || item == KITH_ITEM_EXIT) announce_entries(client);
        switch (item) {
        case KITH_ITEM_ENTER: take_entry(client, in); break;
        case KITH_ITEM_FIELDS: take_fields(client, in); break;
        case KITH_ITEM_EVENT: take_event(client, in); break;
        case KITH_ITEM_EXIT: take_exit(client, in); break;
        default: in->failed = true;
        }
    }
    announce_entries(client);
}
