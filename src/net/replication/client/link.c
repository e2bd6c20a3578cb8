// A simulated bad network, between the cipher and ENet. Every packet of a client passes here.
#include "net/replication/client/client.h"

#include <math.h>

kith_status kith_client_set_link(kith_client *client, kith_link link)
{
    if (!(link.delay >= 0 && link.jitter >= 0 && isfinite(link.delay + link.jitter) &&
          link.loss >= 0 && link.loss <= 1))
        return KITH_FAIL(kith_sim_report(client->sim), KITH_ERROR_VALUE, NULL,
                         "a link's delay and jitter are at least 0, and its loss is from 0 to 1");
    client->link.settings = link;
    return KITH_OK;
}

// SplitMix64, from 0 up to 1.
static double draw(uint64_t *seed)
{
    uint64_t bits = *seed += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

// A send fails once the server has gone, which the client hears of by other means.
static void deliver(kith_client *client, const kith_passage *passage)
{
    if (!passage->outgoing)
        kith_arrive(client, passage);
    else if (!kith_send_packet(client->peer, passage->channel, passage->packet) &&
             client->peer->state == ENET_PEER_STATE_CONNECTED)
        kith_disconnect_client(client, KITH_PARTING_FAILURE, "out of memory");
}

void kith_pass(kith_client *client, kith_passage passage)
{
    kith_link_state *link = &client->link;
    kith_link *settings = &link->settings;
    bool lost = draw(&settings->seed) < settings->loss;
    double delay = settings->delay + settings->jitter * draw(&settings->seed);
    passage.due = client->now + delay;
    if (passage.channel == KITH_RELIABLE) {
        if (lost) passage.due += 2 * delay;
        if (link->passages.count > 0)
            passage.due = fmax(passage.due, link->reliable_due[passage.outgoing]);
        link->reliable_due[passage.outgoing] = passage.due;
    } else if (lost) {
        enet_packet_destroy(passage.packet);
        return;
    }
    if (delay <= 0 && link->passages.count == 0) {
        deliver(client, &passage);
        return;
    }
    if (!KITH_PUSH(client->allocator, &link->passages, passage)) {
        enet_packet_destroy(passage.packet);
        kith_disconnect_client(client, KITH_PARTING_FAILURE, "out of memory");
        return;
    }
    kith_passage *items = link->passages.items;
    int place = link->passages.count - 1;
    for (; place > 0 && items[place - 1].due > passage.due; place--)
        items[place] = items[place - 1];
    items[place] = passage;
}

void kith_run_link(kith_client *client)
{
    kith_link_state *link = &client->link;
    while (link->passages.count > 0 && link->passages.items[0].due <= client->now) {
        kith_passage passage = link->passages.items[0];
        memmove(link->passages.items, link->passages.items + 1,
                sizeof passage * (size_t)--link->passages.count);
        deliver(client, &passage);
    }
}

void kith_empty_link(kith_client *client)
{
    for (int i = 0; i < client->link.passages.count; i++) {
        const kith_passage *passage = &client->link.passages.items[i];
        if (passage->outgoing)
            deliver(client, passage);
        else
            enet_packet_destroy(passage->packet);
    }
    client->link.passages.count = 0;
}
