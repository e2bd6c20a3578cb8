// Inputs are queued, and each tick applies one, so a client cannot move faster by sending more.
#include "net/replication/server/server.h"

#include <math.h>

enum { TOLERATED_QUEUE = 2 };

static kith_entity resolve(const void *user, kith_reference reference)
{
    const kith_connection *connection = user;
    int number = kith_reference_number(reference);
    if (number >= connection->numbers.count) return KITH_NONE;
    const kith_view_number *known = &connection->numbers.items[number];
    return reference == kith_make_reference(number, known->uses) ? known->entity : KITH_NONE;
}

const void *kith_take_wire_record(kith_server *server, kith_connection *connection,
                                  const kith_type *type, kith_reader *in)
{
    kith_arena_reset(server->decoded);
    kith_decoder decoder = {in, server->decoded, resolve, connection, false};
    const void *record = kith_take_wire_cell(&decoder, type, 0);
    if (kith_reader_done(in)) return record;
    if (decoder.out_of_memory)
        kith_drop(connection->caller, KITH_PARTING_FAILURE, NULL);
    else
        kith_drop(connection->caller, KITH_PARTING_VIOLATION, "a message was malformed");
    return NULL;
}

// What is skipped counts as applied, so the client stops predicting with it.
static const kith_queued_input *pop(kith_input_queue *queue)
{
    const kith_queued_input *input = &queue->items[queue->first];
    queue->first = (queue->first + 1) % KITH_INPUT_QUEUE;
    queue->count--;
    queue->applied = input->sequence;
    queue->aimed_at = input->aimed_at;
    return input;
}

void kith_take_inputs(kith_server *server, kith_connection *connection, kith_reader *in)
{
    kith_input_queue *queue = &connection->inputs;
    int64_t tick = kith_read_serial(in);
    int64_t batch = kith_read_serial(in);
    int64_t newest = kith_read_serial(in);
    int count = kith_read_below(in, server->plan.protocol.input ? KITH_INPUTS_IN_PACKET + 1 : 1);
    if (tick > server->tick || batch > server->tick) in->failed = true;
    if (in->failed) return;
    if (tick > connection->acknowledged) {
        connection->acknowledged = tick;
        connection->acknowledged_batch = batch;
    }
    int64_t known = queue->received;
    for (int64_t sequence = newest - count + 1; sequence <= newest; sequence++) {
        int size = kith_read_below(in, KITH_MAX_INPUT_BYTES + 1);
        const uint8_t *bytes = kith_read_bytes(in, (uint64_t)size);
        if (!bytes || sequence <= queue->received) continue;
        if (queue->count == KITH_INPUT_QUEUE) pop(queue);
        kith_queued_input *input =
            &queue->items[(queue->first + queue->count++) % KITH_INPUT_QUEUE];
        input->sequence = queue->received = sequence;
        input->size = size;
        memcpy(input->bytes, bytes, (size_t)size);
    }
    // Version 1 sends no lag. The lag is that of the newest input, and each earlier input is a tick
    // older.
    double lag = kith_reader_more(in) ? (double)kith_read_serial(in) / KITH_LAG_PARTS : 0;
    for (int i = 0; i < queue->count; i++) {
        kith_queued_input *input = &queue->items[(queue->first + i) % KITH_INPUT_QUEUE];
        if (input->sequence > known)
            input->aimed_at = (double)(tick - (newest - input->sequence)) - lag;
    }
}

static const void *next_input(kith_server *server, kith_connection *connection, bool missing)
{
    const kith_type *type = server->plan.protocol.input;
    if (missing) {
        const void *defaults = NULL;
        kith_arena_reset(server->decoded);
        if (kith_check_record(server->sim, server->decoded, type, &defaults) != KITH_OK)
            kith_drop(connection->caller, KITH_PARTING_FAILURE, NULL);
        return defaults;
    }
    const kith_queued_input *input = pop(&connection->inputs);
    kith_reader in = kith_make_reader(input->bytes, (size_t)input->size);
    const void *record = kith_take_wire_record(server, connection, type, &in);
    if (!record) server->listener.traffic.packets_refused++;
    return record;
}

// The client predicts with one step of physics after each input. So if two inputs are applied
// before one step, the entity gets an extra physics step between them.
static void apply(kith_server *server, kith_connection *connection, const kith_move *move)
{
    for (int i = 0; connection->moved == move->entity && i < kith_plugin_count(move->sim); i++) {
        const kith_plugin *plugin = kith_plugin_at(move->sim, i);
        if (plugin->step_entity) plugin->step_entity(plugin->user, move->entity);
    }
    connection->moved = move->entity;
    server->plan.protocol.move(server->def.user, move);
}

static void run_owed_moves(kith_server *server, kith_connection *connection)
{
    kith_input_queue *queue = &connection->inputs;
    for (; queue->owed > 0 && connection->caller->parting == KITH_PARTING_NONE; queue->owed--) {
        bool missing = queue->count == 0;
        // Late input is waited for, but not for ever: a silent player must still fall.
        if (missing && queue->flowing && queue->owed < KITH_MAX_MOVES) return;
        queue->flowing = !missing;
        kith_move move = {
            .sim = server->sim,
            .entity = connection->info.entity,
            .input = next_input(server, connection, missing),
            .dt = kith_step_seconds(server->sim),
            .player = connection->info.player,
            .missing = missing,
        };
        if (!missing)
            move.steps_ago =
                (float)fmin((double)server->tick - queue->aimed_at, kith_step_rate(move.sim));
        if (move.input && kith_alive(move.sim, move.entity)) apply(server, connection, &move);
    }
}

// An entity whose input is late skips the next physics step.
void kith_run_moves(kith_server *server, kith_connection *connection)
{
    if (!server->plan.protocol.input) return;
    run_owed_moves(server, connection);
    kith_entity own = connection->info.entity;
    for (int i = 0; i < kith_plugin_count(server->sim); i++) {
        const kith_plugin *plugin = kith_plugin_at(server->sim, i);
        if (plugin->hold_entity) plugin->hold_entity(plugin->user, own, connection->moved != own);
    }
}

void kith_owe_move(const kith_server *server, kith_connection *connection)
{
    kith_input_queue *queue = &connection->inputs;
    connection->moved = KITH_NONE;
    if (queue->owed < KITH_MAX_MOVES) queue->owed++;
    // A queue that stays long for a second only adds latency. It comes from a stall or a fast
    // client clock.
    queue->ticks_behind = queue->count > TOLERATED_QUEUE ? queue->ticks_behind + 1 : 0;
    if (queue->ticks_behind <= kith_step_rate(server->sim)) return;
    while (queue->count > 1) pop(queue);
}
