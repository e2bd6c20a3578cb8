// The thread that connects, takes the zone's lease and renews it. No two machines' clocks are
// compared: a lease has expired when a standby has itself seen no renewal for `lease_seconds`.
#include "cluster/cluster.h"

#include <stdio.h>

enum { RENEWALS_PER_LEASE = 4, CONNECT_RETRY_MS = 250 };

typedef struct lease {
    kith_cluster *cluster;
    kith_subject subject;
    kith_record record; // ours, which has one stamp for as long as this server runs
    uint64_t revision;  // of the stored one, as last seen
    double seen_at;     // when it was first seen at that revision
    bool has_bucket, ours, deposed;
} lease;

kith_cluster_state kith_present_state(const kith_cluster *cluster)
{
    // A process that was suspended learns from the clock that its lease has lapsed, before NATS can
    // tell it.
    bool lapsed = kith_seconds_now() - cluster->renewed_at > cluster->def.lease_seconds;
    return cluster->state == KITH_CLUSTER_ACTIVE && lapsed ? KITH_CLUSTER_OFFLINE : cluster->state;
}

static void set_state(kith_cluster *cluster, kith_cluster_state state, const char *problem,
                      const char *detail)
{
    kith_mutex_lock(&cluster->mutex);
    cluster->state = state;
    snprintf(cluster->problem, sizeof cluster->problem, "%s%s", problem, detail);
    kith_mutex_unlock(&cluster->mutex);
}

static void note_renewal(const lease *self, double asked_at)
{
    kith_cluster *cluster = self->cluster;
    kith_mutex_lock(&cluster->mutex);
    if (kith_present_state(cluster) != KITH_CLUSTER_ACTIVE)
        cluster->active_since = kith_seconds_now();
    cluster->state = KITH_CLUSTER_ACTIVE;
    cluster->epoch = self->record.epoch;
    cluster->renewed_at = asked_at;
    kith_mutex_unlock(&cluster->mutex);
}

static bool connect_once(lease *self)
{
    kith_cluster *cluster = self->cluster;
    natsStatus status = atomic_load(&cluster->connected) ? NATS_OK : kith_connect_nats(cluster);
    if (!status) status = kith_open_bucket(cluster);
    self->has_bucket = status == NATS_OK;
    if (self->has_bucket) return true;
    const char *detail = nats_GetLastError(NULL), *text = detail ? strstr(detail, "): ") : NULL;
    set_state(cluster, KITH_CLUSTER_CONNECTING,
              atomic_load(&cluster->connected) ? "JetStream is not ready: " : "cannot reach NATS: ",
              text ? text + 3 : natsStatus_GetText(status));
    return false;
}

// Whether the stored lease may be replaced. Sets the revision and the epoch to do that with.
static bool is_vacant(lease *self)
{
    kith_record stored;
    if (!kith_read_record(self->cluster, &self->subject, &stored)) {
        // The holder may be cut off too, so it gets a whole lease period once NATS is back.
        self->revision = 0;
        set_state(self->cluster, KITH_CLUSTER_CONNECTING, "NATS does not answer", "");
        return false;
    }
    kith_free_record(&stored);
    double now = kith_seconds_now();
    if (stored.revision != self->revision) self->seen_at = now;
    self->revision = stored.revision;
    bool ours = stored.stamp == self->record.stamp;
    self->record.epoch = stored.epoch + !ours;
    bool expired = (now - self->seen_at) * 1000 > (double)stored.lease_ms;
    if (!stored.unreadable && (ours || expired || stored.holding == KITH_HOLDING_FREE)) return true;
    set_state(self->cluster, KITH_CLUSTER_STANDBY,
              stored.unreadable ? "the zone's lease is damaged, or of a later format"
                                : "another server has the zone",
              "");
    return false;
}

static bool write_lease(lease *self)
{
    kith_cluster *cluster = self->cluster;
    kith_record current;
    double asked_at = kith_seconds_now();
    self->record.zone.load = atomic_load(&cluster->held_count);
    kith_write_result result =
        kith_write_record(cluster, &self->subject, &self->record, &self->revision, &current);
    if (result == KITH_WRITE_DONE) {
        self->ours = true;
        note_renewal(self, asked_at);
        return true;
    }
    if (result == KITH_WRITE_CONFLICT) kith_free_record(&current);
    if (!self->ours) return false;
    if (result == KITH_WRITE_UNSURE) {
        set_state(cluster, KITH_CLUSTER_OFFLINE, "NATS does not answer", "");
    } else if (current.stamp == self->record.stamp || current.epoch < self->record.epoch) {
        // An earlier renewal arrived after all, or NATS has lost the latest ones.
        self->revision = current.revision;
    } else {
        self->deposed = true;
        set_state(cluster, KITH_CLUSTER_DEPOSED, "another server has taken the zone", "");
    }
    return false;
}

// Returns the seconds until the next attempt.
static double update_lease(lease *self)
{
    double interval = self->cluster->def.lease_seconds / RENEWALS_PER_LEASE;
    if (!self->has_bucket && !connect_once(self)) return CONNECT_RETRY_MS / 1000.0;
    if (!self->ours && !is_vacant(self)) return interval / RENEWALS_PER_LEASE;
    return write_lease(self) ? interval : KITH_NATS_RETRY_MS / 1000.0;
}

void *kith_run_lease_thread(void *user)
{
    kith_cluster *cluster = user;
    const kith_cluster_def *def = &cluster->def;
    lease self = {.cluster = cluster,
                  .subject = kith_key_subject(cluster, "zone", def->zone),
                  .record = {.holding = KITH_HOLDING_HELD,
                             .zone = {.port = def->port, .key = def->key},
                             .stamp = kith_make_stamp(),
                             .lease_ms = (uint64_t)(def->lease_seconds * 1000)}};
    kith_copy_text(self.record.zone.name, def->zone);
    kith_copy_text(self.record.zone.address, def->address);
    for (double due = 0; !atomic_load(&cluster->stopping) && !self.deposed;) {
        if (kith_seconds_now() >= due) {
            double wait = update_lease(&self);
            due = kith_seconds_now() + wait;
        }
        kith_poll_zones(cluster, KITH_NATS_RETRY_MS / 2);
    }
    self.record.holding = KITH_HOLDING_FREE;
    if (self.ours && !self.deposed) write_lease(&self);
    return NULL;
}
