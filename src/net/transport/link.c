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

// A send fails once the listener has gone, which the dialer hears of by other means.
static void deliver(kith_dialer *dialer, const kith_passage *passage)
{
    if (!passage->outgoing)
        kith_arrive(dialer, passage);
    else if (!kith_send_packet(dialer->peer, passage->channel, passage->packet) &&
             dialer->peer->state == ENET_PEER_STATE_CONNECTED)
        kith_hang_up(dialer, KITH_PARTING_FAILURE, "out of memory");
}

void kith_pass(kith_dialer *dialer, kith_passage passage)
{
    kith_link_state *link = &dialer->link;
    kith_link *settings = &link->settings;
    bool lost = draw(&settings->seed) < settings->loss;
    double delay = settings->delay + settings->jitter * draw(&settings->seed);
    passage.due = dialer->now + delay;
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
        deliver(dialer, &passage);
        return;
    }
    if (!KITH_PUSH(dialer->def.allocator, &link->passages, passage)) {
        enet_packet_destroy(passage.packet);
        kith_hang_up(dialer, KITH_PARTING_FAILURE, "out of memory");
        return;
    }
    kith_passage *items = link->passages.items;
    int place = link->passages.count - 1;
    for (; place > 0 && items[place - 1].due > passage.due; place--)
        items[place] = items[place - 1];
    items[place] = passage;
}

void kith_run_link(kith_dialer *dialer)
{
    kith_link_state *link = &dialer->link;
    while (link->passages.count > 0 && link->passages.items[0].due <= dialer->now) {
        kith_passage passage = link->passages.items[0];
        memmove(link->passages.items, link->passages.items + 1,
                sizeof passage * (size_t)--link->passages.count);
        deliver(dialer, &passage);
    }
}

void kith_empty_link(kith_dialer *dialer)
{
    for (int i = 0; i < dialer->link.passages.count; i++) {
        const kith_passage *passage = &dialer->link.passages.items[i];
        if (passage->outgoing)
            deliver(dialer, passage);
        else
            enet_packet_destroy(passage->packet);
    }
    dialer->link.passages.count = 0;
}
