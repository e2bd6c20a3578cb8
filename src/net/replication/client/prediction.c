// The player's own entity runs ahead of the server by the inputs that the server has yet to
// acknowledge. Inputs are kept as they were sent, so that both ends move by the same rounded
// numbers.
#include "net/replication/client/client.h"

#include "net/replication/quantize.h"

#include <math.h>

int kith_pending_inputs(const kith_client *client)
{
    int64_t count = client->input_sequence - client->applied_sequence;
    return count < KITH_PENDING_INPUTS ? (int)count : KITH_PENDING_INPUTS;
}

void kith_send_inputs(kith_client *client)
{
    int count = kith_pending_inputs(client);
    if (count > KITH_INPUTS_IN_PACKET) count = KITH_INPUTS_IN_PACKET;
    kith_buffer *out = &client->line.message;
    kith_buffer_clear(out);
    kith_write_varint(out, (uint64_t)client->snapshot);
    kith_write_varint(out, (uint64_t)client->snapshot_batch);
    kith_write_varint(out, (uint64_t)client->input_sequence);
    kith_write_varint(out, (uint64_t)count);
    while (count-- > 0) {
        const kith_pending_input *input =
            &client->inputs[(client->input_sequence - count) % KITH_PENDING_INPUTS];
        kith_write_varint(out, (uint64_t)input->size);
        kith_buffer_append(out, input->bytes, (size_t)input->size);
    }
    if (client->line.def.version > 1)
        kith_write_varint(
            out, (uint64_t)(fmax((double)client->snapshot - client->aimed_at, 0) * KITH_LAG_PARTS));
    client->unacknowledged = 0;
    kith_dialer_send(&client->line, KITH_UNRELIABLE);
}

static bool has_entity(const kith_client *client)
{
    return client->own && kith_alive(client->sim, client->own->entity);
}

static void run_input(kith_client *client, int64_t sequence, bool replayed)
{
    if (!has_entity(client)) return;
    const kith_pending_input *input = &client->inputs[sequence % KITH_PENDING_INPUTS];
    kith_reader in = kith_make_reader(input->bytes, (size_t)input->size);
    kith_arena_reset(client->decoded);
    kith_move move = {
        .sim = client->sim,
        .entity = client->own->entity,
        .input = kith_client_take_cell(client, &in, client->plan.protocol.input, 0),
        .dt = 1.0F / (float)client->steps_per_second,
        .replayed = replayed,
    };
    if (move.input) client->plan.protocol.move(client->def.user, &move);
}

kith_status kith_predict(kith_client *client, const void *input)
{
    const kith_type *type = client->plan.protocol.input;
    kith_arena_reset(client->outgoing);
    KITH_TRY(kith_check_record(client->sim, client->outgoing, type, &input));
    kith_encoder encoder = kith_client_encoder(client);
    kith_put_wire_cell(&encoder, type, 0, input);
    if (encoder.out->failed) return KITH_OUT_OF_MEMORY(kith_sim_report(client->sim));
    if (encoder.out->size > KITH_MAX_INPUT_BYTES)
        return KITH_FAIL(kith_sim_report(client->sim), KITH_ERROR_LIMIT, NULL,
                         "%s takes %zu bytes, and the limit for input is %d", type->name,
                         encoder.out->size, KITH_MAX_INPUT_BYTES);
    kith_pending_input *kept = &client->inputs[++client->input_sequence % KITH_PENDING_INPUTS];
    kept->size = (int)encoder.out->size;
    memcpy(kept->bytes, encoder.out->data, encoder.out->size);
    client->aimed_at = client->shown;
    kith_send_inputs(client);
    run_input(client, client->input_sequence, false);
    return KITH_OK;
}

// Returns how many integers the predicted fields have.
static size_t read_predicted(kith_client *client, int64_t *integers)
{
    const kith_field_set *form = client->own->form;
    int count = 0;
    for (int i = 0; i < form->quantized_count; i++)
        if (form->fields[i].marks.predicted)
            count += kith_quantize(form->fields[i].type, 0,
                                   kith_read_sent(client->sim, client->own->entity, form, i),
                                   integers + count);
    return (size_t)count;
}

void kith_reconcile(kith_client *client)
{
    kith_replica *own = client->own;
    bool due = client->must_reconcile;
    client->must_reconcile = false;
    // A snapshot from before the entity's entry, or one that overtook it, says nothing of it.
    if (!due || !has_entity(client) || client->snapshot < own->entered_at ||
        client->snapshot <= own->known_after)
        return;

    size_t count = read_predicted(client, client->integers[0]);
    for (int i = 0; i < own->form->quantized_count; i++)
        if (own->form->fields[i].marks.predicted)
            kith_show_field(client, own, i, kith_replica_values(own, own->latest));
    for (int back = kith_pending_inputs(client); back-- > 0;)
        run_input(client, client->input_sequence - back, true);
    if (!has_entity(client)) return;
    read_predicted(client, client->integers[1]);
    client->corrections +=
        memcmp(client->integers[0], client->integers[1], count * sizeof(int64_t)) != 0;
}
