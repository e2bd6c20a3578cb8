// The client's side of a connection: join and welcome.
#include "net/replication/client/client.h"

void kith_fail_client(kith_client *client)
{
    kith_hang_up(&client->line, KITH_PARTING_FAILURE,
                 kith_problem_text(kith_last_error(client->sim)));
}

void kith_ask_to_join(void *user)
{
    kith_client *client = user;
    kith_buffer *out = kith_begin_message(&client->line.message, KITH_MESSAGE_JOIN);
    kith_write_fixed(out, client->plan.fingerprints[client->line.def.version], 8);
    kith_write_string(out, client->greeting);
    kith_dialer_send(&client->line, KITH_RELIABLE);
}

static void take_welcome(kith_client *client, kith_reader *in)
{
    client->steps_per_second = kith_read_below(in, KITH_MAX_STEP_RATE + 1);
    client->administrator = kith_read_below(in, 2) != 0;
    client->max_request_bytes = kith_read_below(in, KITH_MAX_EVENT_BYTES + 1);
    in->failed |= client->steps_per_second == 0;
    client->welcomed = !in->failed;
}

void kith_receive_from_server(void *user, kith_channel channel, uint64_t kind, kith_reader *in)
{
    kith_client *client = user;
    if (channel == KITH_UNRELIABLE && !client->welcomed)
        in->at = in->end; // a snapshot may overtake the welcome
    else if (channel == KITH_UNRELIABLE)
        kith_take_snapshot(client, in);
    else if (kind == KITH_MESSAGE_WELCOME && !client->welcomed)
        take_welcome(client, in);
    else if (kind == KITH_MESSAGE_BATCH && client->welcomed)
        kith_take_batch(client, in);
    else
        in->failed = true;
}
