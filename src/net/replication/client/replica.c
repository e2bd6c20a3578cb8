// Applies reliable batches to the replica: spawns, updates and despawns copies, and delivers
// events.
#include "net/replication/client/client.h"

#include "core/reflect/cell.h"
#include "net/replication/quantize.h"

#include <kith/global.h>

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
    kith_buffer_clear(&client->line.message);
    return (kith_encoder){&client->line.message, refer, client};
}

void *kith_client_take_cell(kith_client *client, kith_reader *in, const kith_type *type,
                            double precision)
{
    kith_decoder decoder = {in, client->decoded, resolve, client, false};
    void *cell = kith_take_wire_cell(&decoder, type, precision);
    if (decoder.out_of_memory) kith_client_ran_out(client);
    return cell;
}

static bool is_node_name(const kith_field_set *form, int field)
{
    return form->sends_node_name && form->fields[field].number == KITH_FIELD_NODE_NAME;
}

// The game may have despawned a copy, or detached a behavior from it. Only a spawn adopts a node.
void kith_write_replica(kith_client *client, const kith_replica *copy, int field, const void *cell)
{
    kith_sim *sim = client->sim;
    if (!kith_alive(sim, copy->entity) || is_node_name(copy->form, field)) return;
    int number =
        kith_sent_field_number(kith_archetype_of(sim, copy->entity), &copy->form->fields[field]);
    if (number >= 0 && kith_set_field(sim, copy->entity, number, cell) != KITH_OK)
        kith_fail_client(client);
}

static bool is_copy(const kith_client *client, kith_entity entity)
{
    bool found = kith_replica_of(client, entity) != NULL;
    for (int i = 0; i < client->renewed.count && !found; i++)
        found = client->renewed.items[i]->entity == entity;
    return found;
}

const kith_entity *kith_child_copies(kith_client *client, kith_entity parent)
{
    static const kith_entity none = KITH_NONE;
    int count = kith_direct_children(client->sim, parent, NULL, 0);
    if (count == 0) return &none;
    kith_entity *children = KITH_NEW(client->decoded, kith_entity, count + 1);
    if (!children) {
        if (client->line.peer) kith_client_ran_out(client); // or else it is being destroyed
        return &none;
    }
    kith_direct_children(client->sim, parent, children, count);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (is_copy(client, children[i])) children[kept++] = children[i];
    children[kept] = KITH_NONE;
    return children;
}

// A despawn takes a node's children with it, so detach the copies among them: only the server
// removes those.
static void release_children(kith_client *client, kith_entity parent)
{
    for (const kith_entity *child = kith_child_copies(client, parent); *child; child++)
        kith_set_field(client->sim, *child, KITH_FIELD_PARENT, &(kith_entity){KITH_NONE});
}

void kith_discard_replica(kith_client *client, kith_replica *copy)
{
    if (kith_alive(client->sim, copy->entity)) {
        if (copy->form->entry->definition.node) release_children(client, copy->entity);
        kith_despawn_replica(client->sim, copy->entity);
    }
    if (client->own == copy) client->own = NULL;
    kith_buffer_free(&copy->cues);
    kith_free(client->allocator, copy);
}

void kith_remove_replica(kith_client *client, int number)
{
    kith_replica *copy = client->copies.items[number];
    client->copies.items[number] = NULL;
    kith_discard_replica(client, copy);
}

// Null without memory.
static kith_replica *add_copy(kith_client *client, int number, const kith_field_set *form)
{
    const kith_allocator *allocator = client->allocator;
    while (client->copies.count <= number)
        if (!KITH_PUSH(allocator, &client->copies, NULL)) return NULL;
    if (!KITH_RESERVE(allocator, &client->entering, client->entering.count + 1)) return NULL;
    kith_replica *copy = kith_allocate_zeroed(
        allocator, sizeof *copy + sizeof(int64_t) * KITH_HISTORY * (size_t)form->integer_count);
    if (!copy) return NULL;
    copy->form = form;
    copy->cues.allocator = allocator;
    copy->entered_at = copy->latest = copy->ticks[client->batch % KITH_HISTORY] = client->batch;
    copy->known_after = client->snapshot;
    copy->settled = true;
    return client->copies.items[number] = copy;
}

// Fills `values`, by the number of each field in the form.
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
            values[i] = kith_client_take_cell(client, in, field->type, field->marks.precision);
            continue;
        }
        void *cell = kith_arena_allocate(client->decoded, field->type->size);
        bool valid = cell != NULL;
        if (cell)
            kith_dequantize(field->type, field->marks.precision, integers + field->first_integer,
                            cell, &valid);
        else
            kith_client_ran_out(client);
        values[i] = cell;
        in->failed = !valid;
    }
}

static void announce(kith_client *client, kith_view_change_fn *function, const kith_replica *copy)
{
    if (function && kith_alive(client->sim, copy->entity)) function(client->def.user, copy->entity);
}

static kith_entity spawn_copy(kith_client *client, const kith_field_set *form,
                              const void *const *values)
{
    kith_sim *sim = client->sim;
    kith_converter converter = kith_live_converter(sim, client->decoded);
    kith_map_builder state = kith_map_begin(client->decoded, form->field_count);
    bool whole = state.members != NULL;
    for (int i = 0; whole && i < form->field_count; i++)
        if (values[i])
            whole = kith_encode(&converter, form->fields[i].type, values[i],
                                kith_map_add(&state, form->fields[i].name));
    if (!whole) {
        (void)KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        return KITH_NONE;
    }
    kith_value map = kith_map_end(&state);
    return kith_spawn_replica(sim, form->entry, form->shape->archetype, &map);
}

// A renewed copy continues from what was shown. Its pose is set later, with its parent.
static void continue_renewed(kith_client *client, kith_replica *copy, const void *const *values)
{
    const kith_field_set *form = copy->form;
    copy->renewed = form->sends_parent;
    for (int i = 0; i < form->field_count; i++) {
        const kith_sent_field *field = &form->fields[i];
        bool pose = field->number == KITH_FIELD_POSITION || field->number == KITH_FIELD_ROTATION;
        bool later = i < form->quantized_count &&
                     (field->marks.smooth || field->marks.predicted || (pose && copy->renewed));
        if (values[i] && !later) kith_write_replica(client, copy, i, values[i]);
    }
}

// A global, or a level node, can have only one entity, so despawn the one that is in the way. That
// may be the replica's own, or a copy whose exit comes later in the batch.
static void evict_entity(kith_client *client, kith_entity rival)
{
    const kith_replica *copy = kith_replica_of(client, rival);
    if (copy) announce(client, client->def.on_exit, copy);
    if (!kith_alive(client->sim, rival)) return;
    if (kith_entry_of(client->sim, rival)->definition.node) release_children(client, rival);
    kith_despawn_replica(client->sim, rival);
}

static void evict_global(kith_client *client, const kith_entry *entry)
{
    kith_entity global;
    for (int i = 0; (global = kith_global_at(client->sim, i)) != KITH_NONE; i++) {
        if (kith_entry_of(client->sim, global) != entry) continue;
        evict_entity(client, global);
        return;
    }
}

// A copy can arrive before the replica has entered its node's level. It is then spawned without the
// node, until entering the level despawns it and it is sent again.
static void claim_node(kith_client *client, kith_replica *copy, const void **values)
{
    for (int i = 0; i < copy->form->field_count; i++) {
        if (!values[i] || !is_node_name(copy->form, i) || !*kith_cell_str(values[i])) continue;
        kith_entity adopter;
        if (kith_find_level_node(client->sim, kith_cell_str(values[i]), &adopter)) {
            evict_entity(client, adopter);
            continue;
        }
        copy->lacks_node = true;
        if (!client->lacks_nodes) client->lacked_nodes_at = client->line.now;
        client->lacks_nodes = true;
        values[i] = NULL;
    }
}

// Gives a copy its entity. Returns whether that is a new one: a renewed copy keeps its own, unless
// its behaviors have changed.
static bool attach_entity(kith_client *client, kith_replica *copy, const void **values)
{
    kith_replica *old = kith_claim_renewed(client, copy);
    if (old && old->form == copy->form && !old->lacks_node &&
        kith_alive(client->sim, old->entity)) {
        copy->entity = old->entity;
        old->entity = KITH_NONE;
        kith_discard_replica(client, old);
        continue_renewed(client, copy, values);
        return false;
    }
    kith_tree_place place = {0};
    if (old) {
        announce(client, client->def.on_exit, old);
        place = kith_note_place(client, old);
        kith_discard_replica(client, old);
    }
    if (copy->form->entry->definition.global) evict_global(client, copy->form->entry);
    claim_node(client, copy, values);
    copy->entity = spawn_copy(client, copy->form, values);
    if (kith_take_place(client, copy, &place)) continue_renewed(client, copy, values);
    return true;
}

static void take_entry(kith_client *client, kith_reader *in)
{
    kith_reference reference = kith_read_varint(in);
    int number = kith_reference_number(reference);
    int choice = kith_read_below(in, INT32_MAX);
    const kith_sent_class *shape = kith_offered_shape(client, choice / 2);
    if (!shape || kith_replica_at(client, number)) in->failed = true;
    if (in->failed) return;
    kith_replica *copy = add_copy(client, number, &shape->forms[choice % 2]);
    if (!copy) {
        kith_client_ran_out(client);
        return;
    }
    const void *values[KITH_MAX_REPLICATED_FIELDS] = {0};
    take_spawn_data(client, in, copy, values);
    bool fresh = !in->failed && attach_entity(client, copy, values);
    int slot = (int)kith_slot_number(copy->entity);
    while (copy->entity != KITH_NONE && client->number_by_slot.count <= slot &&
           KITH_PUSH(client->allocator, &client->number_by_slot, 0)) {
    }
    if (copy->entity == KITH_NONE || client->number_by_slot.count <= slot) {
        if (!in->failed) kith_fail_client(client);
        kith_remove_replica(client, number);
        return;
    }
    copy->reference = reference;
    client->number_by_slot.items[slot] = number;
    if (fresh) client->entering.items[client->entering.count++] = number;
    if (copy->form->owned) client->own = copy;
}

static kith_replica *take_copy(const kith_client *client, kith_reader *in)
{
    kith_replica *copy = kith_replica_at(client, kith_read_below(in, KITH_MAX_IN_VIEW));
    if (!copy) in->failed = true;
    return in->failed ? NULL : copy;
}

static void await_parent(kith_client *client, const kith_replica *copy, kith_entity parent)
{
    if (!kith_alive(client->sim, copy->entity)) return;
    kith_adoption adoption = {kith_reference_number(copy->reference), parent,
                              kith_stored_pose(client->sim, copy->entity)};
    if (!KITH_PUSH(client->allocator, &client->adoptions, adoption)) kith_client_ran_out(client);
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
        if (cell && form->sends_parent && form->fields[i].number == KITH_FIELD_PARENT)
            await_parent(client, copy, *(const kith_entity *)cell);
        else if (cell)
            kith_write_replica(client, copy, i, cell);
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

static void take_exit(kith_client *client, kith_reader *in)
{
    const kith_replica *copy = take_copy(client, in);
    if (!copy) return;
    announce(client, client->def.on_exit, copy);
    kith_remove_replica(client, kith_reference_number(copy->reference));
}

// Runs once the new copies' references to each other are set.
static void announce_entries(kith_client *client)
{
    kith_set_parents(client);
    for (int i = 0; i < client->entering.count; i++) {
        const kith_replica *copy = client->copies.items[client->entering.items[i]];
        if (copy) announce(client, client->def.on_enter, copy);
    }
    client->entering.count = 0;
}

void kith_take_batch(kith_client *client, kith_reader *in)
{
    int64_t tick = kith_read_serial(in);
    if (tick <= client->batch) in->failed = true;
    if (!in->failed) client->batch = tick;
    while (kith_reader_more(in) && client->line.parting == KITH_PARTING_NONE) {
        uint64_t item = kith_read_varint(in);
        kith_arena_reset(client->decoded);
        if (item == KITH_ITEM_EVENT || item == KITH_ITEM_EXIT) announce_entries(client);
        switch (item) {
        case KITH_ITEM_ENTER: take_entry(client, in); break;
        case KITH_ITEM_FIELDS: take_fields(client, in); break;
        case KITH_ITEM_EVENT: take_event(client, in); break;
        case KITH_ITEM_EXIT: take_exit(client, in); break;
        case KITH_ITEM_SHAPE: kith_take_offer(client, in); break;
        case KITH_ITEM_RENEW: {
            kith_replica *copy = take_copy(client, in);
            if (copy) kith_take_renewal(client, copy);
            break;
        }
        case KITH_ITEM_CUE: {
            kith_replica *copy = take_copy(client, in);
            if (copy) kith_take_cue(client, in, copy);
            break;
        }
        case KITH_ITEM_STEP: client->step_offset = kith_read_serial(in) - tick; break;
        case KITH_ITEM_LEVEL:
            kith_read_string(in, client->level, sizeof client->level);
            client->level_is_new = !in->failed;
            break;
        default: in->failed = true;
        }
    }
    while (client->renewed.count > 0)
        kith_discard_replica(client, client->renewed.items[--client->renewed.count]);
    announce_entries(client);
}
