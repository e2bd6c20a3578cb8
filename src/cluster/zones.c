// The list of running zones, kept from the leases that NATS republishes as it stores them.
#include "cluster/cluster.h"

#include <math.h>

// Where the name is, or would go. The mutex must be held.
static int place_of(const kith_cluster *cluster, const char *name, bool *found)
{
    int low = 0, high = cluster->listing_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (strcmp(cluster->listings[middle].zone.name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *found = low < cluster->listing_count && kith_streq(cluster->listings[low].zone.name, name);
    return low;
}

// Forgets abandoned zones. That loses nothing, because an unknown zone counts as abandoned too.
static void forget_abandoned(kith_cluster *cluster, double now)
{
    int kept = 0;
    for (int i = 0; i < cluster->listing_count; i++)
        if (now < cluster->listings[i].expires_at + cluster->def.abandon_seconds)
            cluster->listings[kept++] = cluster->listings[i];
    cluster->listing_count = kept;
}

static void list_zone(kith_cluster *cluster, const kith_record *lease)
{
    double now = kith_seconds_now();
    double seconds = lease->holding == KITH_HOLDING_HELD ? (double)lease->lease_ms / 1000 : 0;
    bool found;
    if (cluster->listing_count == KITH_MAX_ZONES) forget_abandoned(cluster, now);
    int place = place_of(cluster, lease->zone.name, &found);
    if (!found && cluster->listing_count == KITH_MAX_ZONES) return;
    kith_listing *listing = &cluster->listings[place];
    if (!found)
        memmove(listing + 1, listing, sizeof *listing * (size_t)(cluster->listing_count++ - place));
    *listing = (kith_listing){lease->zone, now, now + seconds};
}

void kith_poll_zones(kith_cluster *cluster, int milliseconds)
{
    natsMsg *message = NULL;
    natsStatus status = atomic_load(&cluster->connected)
                            ? natsSubscription_NextMsg(&message, cluster->leases, milliseconds)
                            : NATS_CONNECTION_CLOSED;
    if (status && status != NATS_TIMEOUT) nats_Sleep(milliseconds);
    if (status) return;
    kith_record lease = kith_parse_record(message);
    kith_mutex_lock(&cluster->mutex);
    if (!lease.unreadable && *lease.zone.name) list_zone(cluster, &lease);
    kith_mutex_unlock(&cluster->mutex);
    kith_free_record(&lease);
}

bool kith_find_zone(kith_cluster *cluster, const char *name, kith_zone_info *zone)
{
    bool found;
    kith_mutex_lock(&cluster->mutex);
    const kith_listing *listing = &cluster->listings[place_of(cluster, name, &found)];
    found = found && kith_seconds_now() < listing->expires_at;
    if (found) *zone = listing->zone;
    kith_mutex_unlock(&cluster->mutex);
    return found;
}

double kith_zone_silence(kith_cluster *cluster, const char *name)
{
    bool found;
    kith_mutex_lock(&cluster->mutex);
    const kith_listing *listing = &cluster->listings[place_of(cluster, name, &found)];
    double since = found ? fmax(listing->heard_at, cluster->active_since) : cluster->active_since;
    kith_mutex_unlock(&cluster->mutex);
    return kith_seconds_now() - since;
}

int kith_cluster_zones(kith_cluster *cluster, kith_zone_info *zones, int capacity)
{
    int count = 0;
    double now = kith_seconds_now();
    kith_mutex_lock(&cluster->mutex);
    for (int i = 0; i < cluster->listing_count; i++) {
        if (now >= cluster->listings[i].expires_at) continue;
        if (count < capacity) zones[count] = cluster->listings[i].zone;
        count++;
    }
    kith_mutex_unlock(&cluster->mutex);
    return count;
}
