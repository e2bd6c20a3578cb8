// A simulated bad network, between the cipher and ENet. Every packet of a dialer passes here.
#include "net/transport/dialer.h"

#include <math.h>

kith_status kith_set_link(kith_dialer *dialer, kith_link link, kith_report *report)
{
    if (!(link.delay >= 0 && link.jitter >= 0 && isfinite(link.delay + link.jitter) &&
          link.loss >= 0 && link.loss <= 1))
        return KITH_FAIL(report, KITH_ERROR_VALUE, NULL,
                         "a link's delay and jitter are at least 0, and its loss is from 0 to 1");
    dialer->link.settings = link;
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

// A send also fails once the listener has gone, but a disconnection event reports that.
static void deliver(kith_dialer *dialer, const kith_link_packet *item)
{
    if (!item->outgoing)
        kith_dialer_handle_packet(dialer, item);
    else if (!kith_send_packet(dialer->peer, item->channel, item->packet) &&
             dialer->peer->state == ENET_PEER_STATE_CONNECTED)
        kith_hang_up(dialer, KITH_PARTING_FAILURE, "out of memory");
}

void kith_link_enqueue(kith_dialer *dialer, kith_link_packet item)
{
    kith_link_state *link = &dialer->link;
    kith_link *settings = &link->settings;
    bool lost = draw(&settings->seed) < settings->loss;
    double delay = settings->delay + settings->jitter * draw(&settings->seed);
    item.due = dialer->now + delay;
    if (item.channel == KITH_RELIABLE) {
        if (lost) item.due += 2 * delay;
        if (link->queue.count > 0) item.due = fmax(item.due, link->reliable_due[item.outgoing]);
        link->reliable_due[item.outgoing] = item.due;
    } else if (lost) {
        enet_packet_destroy(item.packet);
        return;
    }
    if (delay <= 0 && link->queue.count == 0) {
        deliver(dialer, &item);
        return;
    }
    if (!KITH_PUSH(dialer->def.allocator, &link->queue, item)) {
        enet_packet_destroy(item.packet);
        kith_hang_up(dialer, KITH_PARTING_FAILURE, "out of memory");
        return;
    }
    kith_link_packet *items = link->queue.items;
    int place = link->queue.count - 1;
    for (; place > 0 && items[place - 1].due > item.due; place--) items[place] = items[place - 1];
    items[place] = item;
}

void kith_run_link(kith_dialer *dialer)
{
    kith_link_state *link = &dialer->link;
    while (link->queue.count > 0 && link->queue.items[0].due <= dialer->now) {
        kith_link_packet item = link->queue.items[0];
        memmove(link->queue.items, link->queue.items + 1,
                sizeof item * (size_t)--link->queue.count);
        deliver(dialer, &item);
    }
}

void kith_empty_link(kith_dialer *dialer)
{
    for (int i = 0; i < dialer->link.queue.count; i++) {
        const kith_link_packet *item = &dialer->link.queue.items[i];
        if (item->outgoing)
            deliver(dialer, item);
        else
            enet_packet_destroy(item->packet);
    }
    dialer->link.queue.count = 0;
}
