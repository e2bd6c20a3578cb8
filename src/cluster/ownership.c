// Ownership of characters. A record holds a character's bytes and its owner together, and is
// replaced only by compare-and-swap on the revision that the writer last saw. So each character has
// one linear history, and a server that has missed a part of it cannot write.
#include "cluster/cluster.h"

#include <sodium.h>
#include <stdio.h>

enum { CLAIM_SECONDS = 3 };

static kith_subject subject_of(const kith_cluster *cluster, const kith_job *job)
{
    return kith_key_subject(cluster, "character", kith_format_key(job->lane->key).text);
}

static uint64_t own_epoch(kith_cluster *cluster)
{
    kith_mutex_lock(&cluster->mutex);
    uint64_t epoch = cluster->epoch;
    kith_mutex_unlock(&cluster->mutex);
    return epoch;
}

static bool is_here(const kith_cluster *cluster, const kith_record *stored)
{
    return kith_streq(stored->zone.name, cluster->def.zone);
}

// False once the cluster is being destroyed.
static bool pause_to_retry(kith_cluster *cluster)
{
    if (atomic_load(&cluster->stopping)) return false;
    nats_Sleep(KITH_NATS_RETRY_MS);
    return true;
}

static bool refuse(kith_job *job, kith_claim_outcome outcome, const char *reason)
{
    job->outcome = outcome;
    snprintf(job->reason, sizeof job->reason, "%s", reason);
    return false;
}

static bool check_ticket(const kith_cluster *cluster, kith_job *job, const kith_record *stored)
{
    if (stored->holding != KITH_HOLDING_TRANSIT || !is_here(cluster, stored) ||
        sodium_memcmp(&job->ticket, &stored->ticket, sizeof job->ticket) != 0)
        return refuse(job, KITH_CLAIM_BAD_TICKET, "the ticket is not valid");
    return (uint64_t)nats_Now() <= stored->ticket_expiry ||
           refuse(job, KITH_CLAIM_BAD_TICKET, "the ticket has expired");
}

// A zone that has only just stopped may come back with its players' latest state unsaved. So the
// characters that it held wait longer than those that it had released.
static bool check_other_zone(kith_cluster *cluster, kith_job *job, kith_record *stored)
{
    if (kith_find_zone(cluster, stored->zone.name, &stored->zone))
        return refuse(job, KITH_CLAIM_ELSEWHERE, "the character is in another zone");
    const kith_cluster_def *def = &cluster->def;
    double wait = stored->holding == KITH_HOLDING_FREE ? def->lease_seconds : def->abandon_seconds;
    return kith_zone_silence(cluster, stored->zone.name) > wait ||
           refuse(job, KITH_CLAIM_UNAVAILABLE, "the character's zone is not running");
}

static bool may_claim(kith_cluster *cluster, kith_job *job, kith_record *stored)
{
    if (stored->unreadable)
        return refuse(job, KITH_CLAIM_UNAVAILABLE,
                      "the stored character is damaged, or of a later format");
    if (job->has_ticket) return check_ticket(cluster, job, stored);
    if (!*stored->zone.name) return true;
    if (!is_here(cluster, stored)) return check_other_zone(cluster, job, stored);
    return stored->holding != KITH_HOLDING_HELD || stored->epoch <= own_epoch(cluster) ||
           refuse(job, KITH_CLAIM_UNAVAILABLE, "another server has taken the zone");
}

// Writes `stored` back with this server as its owner. On a conflict `stored` becomes the present
// record.
static kith_write_result take_ownership(kith_cluster *cluster, kith_job *job, kith_record *stored,
                                        uint64_t stamp)
{
    kith_subject subject = subject_of(cluster, job);
    kith_record current, ours = {.holding = KITH_HOLDING_HELD,
                                 .epoch = own_epoch(cluster),
                                 .stamp = stamp,
                                 .data = stored->data,
                                 .size = stored->size};
    kith_copy_text(ours.zone.name, cluster->def.zone);
    kith_write_result result =
        kith_write_record(cluster, &subject, &ours, &stored->revision, &current);
    if (result != KITH_WRITE_CONFLICT) return result;
    kith_free_record(stored);
    *stored = current;
    return current.stamp == stamp ? KITH_WRITE_DONE : result;
}

// A claim that times out may still be written. The character is then held here with no player, as
// after a crash, and the player's next claim finds it.
void kith_run_claim(kith_cluster *cluster, kith_job *job)
{
    kith_subject subject = subject_of(cluster, job);
    kith_record *stored = &job->record;
    uint64_t stamp = kith_make_stamp();
    double deadline = kith_seconds_now() + CLAIM_SECONDS;
    bool has_read = false;
    job->lane->revision = 0;
    do {
        has_read = has_read || kith_read_record(cluster, &subject, stored);
        if (!has_read) continue;
        if (!may_claim(cluster, job, stored)) return;
        if (take_ownership(cluster, job, stored, stamp) != KITH_WRITE_DONE) continue;
        job->lane->revision = stored->revision;
        job->outcome = KITH_CLAIM_GRANTED;
        return;
    } while (kith_seconds_now() < deadline && pause_to_retry(cluster));
    refuse(job, KITH_CLAIM_UNAVAILABLE, "the world's storage does not answer");
}

static bool is_ours(kith_cluster *cluster, const kith_record *stored)
{
    return !stored->unreadable && stored->holding == KITH_HOLDING_HELD &&
           is_here(cluster, stored) && stored->epoch == own_epoch(cluster);
}

static void attempt_write(kith_cluster *cluster, kith_job *job, const kith_subject *subject,
                          const kith_record *record)
{
    kith_lane *lane = job->lane;
    kith_record current;
    kith_write_result result =
        kith_write_record(cluster, subject, record, &lane->revision, &current);
    job->written = result == KITH_WRITE_DONE;
    if (result != KITH_WRITE_CONFLICT) return;
    // If the record is still ours but at another revision, NATS has lost writes. The next attempt
    // uses that revision.
    job->written = current.stamp == record->stamp;
    job->fenced = !job->written && !is_ours(cluster, &current);
    lane->revision = current.revision;
    kith_free_record(&current);
}

// For a release with no bytes of its own. The revision that is read is the one to write at.
static bool borrow_stored_bytes(kith_cluster *cluster, kith_job *job, const kith_subject *subject,
                                kith_record *record)
{
    kith_record stored;
    if (!kith_read_record(cluster, subject, &stored)) return false;
    kith_free_record(record);
    record->message = stored.message;
    record->data = stored.data;
    record->size = stored.size;
    job->lane->revision = stored.revision;
    job->written = stored.stamp == record->stamp;
    job->fenced = !job->written && !is_ours(cluster, &stored);
    return !job->written && !job->fenced;
}

// The same write is repeated until NATS answers, so at most one of its attempts can be stored.
void kith_run_write(kith_cluster *cluster, kith_job *job)
{
    if (!job->lane->revision) {
        job->fenced = job->silent = true;
        return;
    }
    kith_subject subject = subject_of(cluster, job);
    kith_record *record = &job->record;
    bool has_bytes = record->data != NULL;
    record->epoch = own_epoch(cluster);
    record->stamp = kith_make_stamp();
    do {
        if (job->kind == KITH_JOB_HAND_OFF)
            record->ticket_expiry =
                (uint64_t)nats_Now() + (uint64_t)(cluster->def.ticket_seconds * 1000);
        if (has_bytes || borrow_stored_bytes(cluster, job, &subject, record))
            attempt_write(cluster, job, &subject, record);
    } while (!job->written && !job->fenced && pause_to_retry(cluster));
    if (job->fenced || job->kind != KITH_JOB_SAVE) job->lane->revision = 0;
}

void kith_run_import(kith_cluster *cluster, kith_job *job)
{
    kith_subject subject = subject_of(cluster, job);
    job->record.stamp = kith_make_stamp();
    do {
        kith_record stored, current = {0};
        if (!kith_read_record(cluster, &subject, &stored)) continue;
        kith_free_record(&stored);
        job->written = stored.stamp == job->record.stamp;
        job->fenced = !job->written &&
                      (stored.unreadable || stored.size > 0 || stored.holding != KITH_HOLDING_FREE);
        if (job->written || job->fenced) return;
        job->written = kith_write_record(cluster, &subject, &job->record, &stored.revision,
                                         &current) == KITH_WRITE_DONE;
        kith_free_record(&current);
    } while (!job->written && pause_to_retry(cluster));
}
