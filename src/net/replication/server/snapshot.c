// The unreliable half of a tick: for each entity that has changed since the client last
// acknowledged it, the difference from that state. A lost snapshot is made good by the next.
#include "net/replication/server/server.h"

#include "net/replication/quantize.h"

#include <math.h>
#include <stdlib.h>

// An entity at the edge of the view waits this many times as long for an update as one at its
// centre.
#define EDGE_DELAY_FACTOR 5.0F

// Before the shift, bit zero of `sent` stands for the previous tick.
static void take_acknowledgement(const kith_server *server, const kith_connection *connection,
                                 kith_seen *seen)
{
    int64_t age = server->tick - 1 - connection->acknowledged;
    // A client skips the deltas of an entity whose entry it has yet to get.
    if (age < KITH_HISTORY && (seen->sent >> age & 1) &&
        seen->entered_at <= connection->acknowledged_batch)
        seen->baseline = connection->acknowledged;
    seen->sent <<= 1;
}

static float priority_of(const kith_server *server, const kith_seen *seen)
{
    if (seen->tracked->form->owned) return INFINITY;
    float farness = sqrtf(seen->distance_squared) / server->def.view_radius;
    return (float)(server->tick - seen->sent_at) / (1 + (EDGE_DELAY_FACTOR - 1) * farness);
}

static int compare_due(const void *a, const void *b)
{
    float left = ((const kith_pending_update *)a)->priority;
    float right = ((const kith_pending_update *)b)->priority;
    return (left < right) - (left > right);
}

// Returns how many of the due entities it wrote before the budget ran out.
static int write_deltas(kith_server *server, const kith_connection *connection, bool complete)
{
    kith_buffer *out = &server->listener.message;
    kith_buffer_clear(out);
    kith_write_varint(out, (uint64_t)server->tick << 1 | complete);
    kith_write_varint(out, (uint64_t)connection->inputs.applied);
    size_t end = out->size + (size_t)server->def.delta_bytes;
    int64_t previous_age = 0;
    int count = 0;
    for (; count < server->due.count && out->size < end; count++) {
        const kith_seen *seen = server->due.items[count].seen;
        int64_t age = server->tick - seen->baseline;
        if (age >= KITH_HISTORY) age = 0;
        kith_write_varint(out, (uint64_t)kith_reference_number(seen->reference) << 1 |
                                   (age != previous_age));
        if (age != previous_age) kith_write_varint(out, (uint64_t)age);
        previous_age = age;
        kith_put_delta(out, age > 0 ? kith_tracked_values(seen->tracked, seen->baseline) : NULL,
                       kith_tracked_values(seen->tracked, server->tick),
                       seen->tracked->form->integer_count);
    }
    return count;
}

bool kith_write_snapshot(kith_server *server, kith_connection *connection)
{
    if (!KITH_RESERVE(server->allocator, &server->due, connection->view.count)) return false;
    kith_pending_update *due = server->due.items;
    server->due.count = 0;
    for (int i = 0; i < connection->view.count; i++) {
        kith_seen *seen = &connection->view.items[i];
        take_acknowledgement(server, connection, seen);
        const kith_tracked *tracked = seen->tracked;
        if (tracked->changed_at <= seen->baseline) continue;
        kith_prefetch_row(tracked, tracked->row_of[seen->baseline % KITH_HISTORY]);
        kith_prefetch_row(tracked, tracked->latest_row);
        due[server->due.count++] = (kith_pending_update){seen, priority_of(server, seen)};
    }
    int count = write_deltas(server, connection, true);
    if (count < server->due.count) {
        qsort(due, (size_t)server->due.count, sizeof *due, compare_due);
        count = write_deltas(server, connection, false);
    }
    for (int i = 0; i < count; i++) {
        due[i].seen->sent |= 1;
        due[i].seen->sent_at = server->tick;
    }
    return !server->listener.message.failed;
}
