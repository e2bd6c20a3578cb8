// An entity that changes its parent or its behaviors enters again under a new number. Its copy
// keeps its history, carried into the new parent's space, so that what is shown goes on smoothly.
#include "net/replication/client/client.h"

#include "core/base/text.h"

void kith_take_renewal(kith_client *client, kith_replica *copy)
{
    if (KITH_PUSH(client->allocator, &client->renewed, copy))
        client->copies.items[kith_reference_number(copy->reference)] = NULL;
    else
        kith_client_ran_out(client);
}

// Fields that the old copy lacked are given their present values throughout the history.
static void inherit_row(kith_replica *copy, kith_replica *old, int64_t tick)
{
    int64_t *row = kith_replica_values(copy, tick);
    memcpy(row, kith_replica_values(copy, copy->entered_at),
           sizeof *row * (size_t)copy->form->integer_count);
    copy->ticks[tick % KITH_HISTORY] = tick;
    for (int i = 0; i < copy->form->quantized_count; i++) {
        const kith_sent_field *field = &copy->form->fields[i];
        for (int j = 0; j < old->form->quantized_count; j++) {
            const kith_sent_field *former = &old->form->fields[j];
            if (field->marks.smooth && field->type == former->type &&
                field->marks.precision == former->marks.precision &&
                kith_streq(field->name, former->name))
                memcpy(row + field->first_integer,
                       kith_replica_values(old, tick) + former->first_integer,
                       sizeof *row * (size_t)kith_quantized_count(field->type));
        }
    }
}

static void inherit(kith_replica *copy, kith_replica *old)
{
    // Assume that it has not moved since its last snapshot.
    if (old->latest < copy->entered_at - 1)
        kith_record_row(old, copy->entered_at - 1, kith_replica_values(old, old->latest));
    for (int i = 0; i < KITH_HISTORY; i++) {
        int64_t tick = old->ticks[i];
        if (tick > 0 && tick < copy->entered_at && tick > copy->entered_at - KITH_HISTORY)
            inherit_row(copy, old, tick);
    }
    copy->settled = false;
}

kith_replica *kith_claim_renewed(kith_client *client, kith_replica *copy)
{
    for (int i = 0; i < client->renewed.count; i++) {
        kith_replica *old = client->renewed.items[i];
        if (!kith_streq(old->server_id.text, copy->server_id.text)) continue;
        client->renewed.items[i] = client->renewed.items[--client->renewed.count];
        if (kith_alive(client->sim, old->entity)) inherit(copy, old);
        return old;
    }
    return NULL;
}

kith_tree_place kith_note_place(kith_client *client, const kith_replica *old)
{
    kith_sim *sim = client->sim;
    if (!old->form->entry->definition.node || old->lacks_node || !kith_alive(sim, old->entity))
        return (kith_tree_place){0};
    return (kith_tree_place){old->form->entry, kith_stored_parent(sim, old->entity),
                             kith_stored_pose(sim, old->entity),
                             kith_child_copies(client, old->entity)};
}

bool kith_take_place(kith_client *client, const kith_replica *copy, const kith_tree_place *place)
{
    kith_sim *sim = client->sim;
    kith_entity entity = copy->entity;
    if (place->entry != copy->form->entry || !kith_alive(sim, entity)) return false;
    bool placed =
        kith_set_field(sim, entity, KITH_FIELD_POSITION, &place->pose.position) == KITH_OK &&
        kith_set_field(sim, entity, KITH_FIELD_ROTATION, &place->pose.rotation) == KITH_OK;
    if (placed && kith_alive(sim, place->parent))
        placed = kith_set_field(sim, entity, KITH_FIELD_PARENT, &place->parent) == KITH_OK;
    for (const kith_entity *child = place->children; placed && *child; child++)
        if (kith_alive(sim, *child))
            placed = kith_set_field(sim, *child, KITH_FIELD_PARENT, &entity) == KITH_OK;
    if (!placed) kith_fail_client(client);
    return placed;
}

// Moves the rows from before the renewal as the pose was moved, from `before` to `after`.
static void carry_history(kith_replica *copy, const kith_sent_field *field, kith_pose before,
                          kith_pose after)
{
    kith_quat turn = kith_quat_multiply(after.rotation, kith_quat_conjugate(before.rotation));
    for (int i = 0; i < KITH_HISTORY; i++) {
        if (copy->ticks[i] == 0 || copy->ticks[i] >= copy->entered_at) continue;
        int64_t *integers = kith_replica_values(copy, copy->ticks[i]) + field->first_integer;
        kith_pose pose = before;
        void *cell = field->number == KITH_FIELD_POSITION ? (void *)&pose.position : &pose.rotation;
        bool valid = true;
        kith_dequantize(field->type, field->marks.precision, integers, cell, &valid);
        pose.position = kith_vec3_add(
            after.position,
            kith_quat_rotate(turn, kith_vec3_subtract(pose.position, before.position)));
        pose.rotation = kith_quat_multiply(turn, pose.rotation);
        kith_quantize(field->type, field->marks.precision, cell, integers);
    }
}

static kith_status move_in_place(kith_client *client, kith_replica *copy, kith_entity parent)
{
    kith_pose before = kith_stored_pose(client->sim, copy->entity);
    // This fails under a parent with zero scale, where no local pose can keep the world pose.
    if (kith_reparent_in_place(client->sim, copy->entity, parent) != KITH_OK)
        return kith_set_field(client->sim, copy->entity, KITH_FIELD_PARENT, &parent);
    kith_pose after = kith_stored_pose(client->sim, copy->entity);
    for (int i = 0; i < copy->form->quantized_count; i++) {
        const kith_sent_field *field = &copy->form->fields[i];
        if (field->number == KITH_FIELD_POSITION || field->number == KITH_FIELD_ROTATION)
            carry_history(copy, field, before, after);
    }
    return KITH_OK;
}

typedef enum stage { RENEWED_LEAVE, OTHERS_LEAVE, OTHERS_JOIN, RENEWED_JOIN, STAGES } stage;

static void change_parents(kith_client *client, stage now)
{
    kith_sim *sim = client->sim;
    bool renewed = now == RENEWED_LEAVE || now == RENEWED_JOIN;
    for (int i = 0; i < client->adoptions.count; i++) {
        const kith_adoption *adoption = &client->adoptions.items[i];
        kith_replica *copy = client->copies.items[adoption->number];
        if (!copy || copy->renewed != renewed || !kith_alive(sim, copy->entity)) continue;
        kith_entity present = kith_stored_parent(sim, copy->entity);
        kith_entity next = now <= OTHERS_LEAVE ? KITH_NONE : adoption->parent;
        if (present == adoption->parent || present == next) continue;
        kith_status status = renewed ? move_in_place(client, copy, next)
                                     : kith_set_field(sim, copy->entity, KITH_FIELD_PARENT, &next);
        if (status != KITH_OK) kith_fail_client(client);
    }
}

// Reparenting in place changes the whole local pose. Only interpolated fields should keep that
// change.
static void restore_unblended_pose(kith_client *client, const kith_adoption *adoption,
                                   kith_replica *copy)
{
    kith_pose pose = adoption->pose;
    const void *cells[] = {&pose.position, &pose.rotation};
    for (int i = 0; i < copy->form->quantized_count; i++) {
        const kith_sent_field *field = &copy->form->fields[i];
        if (field->number != KITH_FIELD_POSITION && field->number != KITH_FIELD_ROTATION) continue;
        cells[field->number - KITH_FIELD_POSITION] = NULL;
        if (!field->marks.smooth && !field->marks.predicted)
            kith_show_field(client, copy, i, kith_replica_values(copy, copy->latest));
    }
    for (int i = 0; i < 2 && kith_alive(client->sim, copy->entity); i++)
        if (cells[i] &&
            kith_set_field(client->sim, copy->entity, KITH_FIELD_POSITION + i, cells[i]) != KITH_OK)
            kith_fail_client(client);
}

// All copies are detached before any is attached, or a parent and a child that swap would form a
// cycle. Renewed copies keep their world pose, so they are moved only while the others are
// attached.
void kith_set_parents(kith_client *client)
{
    for (stage now = 0; now < STAGES; now++) change_parents(client, now);
    for (int i = 0; i < client->adoptions.count; i++) {
        const kith_adoption *adoption = &client->adoptions.items[i];
        kith_replica *copy = client->copies.items[adoption->number];
        if (!copy || !copy->renewed) continue;
        restore_unblended_pose(client, adoption, copy);
        copy->renewed = false;
    }
    client->adoptions.count = 0;
}
