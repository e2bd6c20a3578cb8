// The game's calls for characters, and the callbacks that answer them.
#include "cluster/cluster.h"

#include "core/base/hash_index.h"

#include <sodium.h>

static size_t bucket_of(kith_key key)
{
    return kith_hash_bytes(key.bytes, sizeof key.bytes, 0) % KITH_LANE_BUCKETS;
}

static kith_lane *find_lane(const kith_cluster *cluster, kith_key key)
{
    kith_lane *lane = cluster->lanes[bucket_of(key)];
    while (lane && memcmp(&lane->key, &key, sizeof key) != 0) lane = lane->next_in_bucket;
    return lane;
}

// Frees the job if it cannot be queued.
static kith_status queue_for(kith_cluster *cluster, kith_key key, kith_job *job)
{
    kith_lane *lane = find_lane(cluster, key);
    if (!lane) {
        lane = kith_allocate_zeroed(&cluster->def.allocator, sizeof *lane);
        if (!lane) {
            kith_free_job(cluster, job);
            return KITH_OUT_OF_MEMORY(&cluster->report);
        }
        lane->key = key;
        lane->next_in_bucket = cluster->lanes[bucket_of(key)];
        cluster->lanes[bucket_of(key)] = lane;
    }
    kith_queue_job(cluster, lane, job);
    return KITH_OK;
}

static void free_if_idle(kith_cluster *cluster, kith_lane *lane)
{
    if (lane->held || lane->unfinished > 0) return;
    kith_lane **link = &cluster->lanes[bucket_of(lane->key)];
    while (*link != lane) link = &(*link)->next_in_bucket;
    *link = lane->next_in_bucket;
    kith_free(&cluster->def.allocator, lane);
}

void kith_free_lanes(kith_cluster *cluster)
{
    for (int i = 0; i < KITH_LANE_BUCKETS; i++) {
        for (kith_lane *lane; (lane = cluster->lanes[i]);) {
            cluster->lanes[i] = lane->next_in_bucket;
            kith_free(&cluster->def.allocator, lane);
        }
    }
}

static void set_held(kith_cluster *cluster, kith_lane *lane, bool held)
{
    atomic_fetch_add(&cluster->held_count, held - lane->held);
    lane->held = held;
}

kith_status kith_cluster_claim(kith_cluster *cluster, kith_key key, const char *ticket)
{
    const kith_lane *lane = find_lane(cluster, key);
    if (lane && (lane->held || lane->claim))
        return KITH_FAIL(&cluster->report, KITH_ERROR_DUPLICATE, NULL,
                         "the character is already in this zone");
    KITH_TRY(kith_require_active(cluster));
    kith_job *job = kith_make_job(cluster, KITH_JOB_CLAIM, NULL, 0);
    if (!job) return cluster->report.last_error.code;
    job->has_ticket = ticket != NULL;
    // A ticket of the wrong length is left empty, which matches nothing.
    if (ticket && strlen(ticket) + 1 == sizeof job->ticket.text)
        kith_copy_text(job->ticket.text, ticket);
    KITH_TRY(queue_for(cluster, key, job));
    job->lane->claim = job;
    return KITH_OK;
}

static kith_status not_held(kith_cluster *cluster)
{
    return KITH_FAIL(&cluster->report, KITH_ERROR_MISSING, NULL,
                     "this zone does not hold the character");
}

// Null on failure.
static kith_job *make_write(kith_cluster *cluster, kith_job_kind kind, kith_holding holding,
                            const char *zone, const void *data, size_t size)
{
    bool keeps_stored = kind == KITH_JOB_RELEASE && !data;
    kith_job *job = kith_make_job(cluster, kind, data || size || keeps_stored ? data : "", size);
    if (!job) return NULL;
    job->record.holding = holding;
    kith_copy_text(job->record.zone.name, zone);
    return job;
}

kith_status kith_cluster_save(kith_cluster *cluster, kith_key key, const void *data, size_t size)
{
    kith_lane *lane = find_lane(cluster, key);
    if (!lane || !lane->held) return not_held(cluster);
    kith_job *job =
        make_write(cluster, KITH_JOB_SAVE, KITH_HOLDING_HELD, cluster->def.zone, data, size);
    if (!job) return cluster->report.last_error.code;
    kith_queue_job(cluster, lane, job);
    return KITH_OK;
}

bool kith_cluster_saved(const kith_cluster *cluster, kith_key key)
{
    const kith_lane *lane = find_lane(cluster, key);
    return !lane || lane->unfinished == 0;
}

kith_status kith_cluster_release(kith_cluster *cluster, kith_key key, const void *data, size_t size)
{
    kith_lane *lane = find_lane(cluster, key);
    if (!lane || !(lane->held || (lane->claim && !data))) return not_held(cluster);
    kith_job *job =
        make_write(cluster, KITH_JOB_RELEASE, KITH_HOLDING_FREE, cluster->def.zone, data, size);
    if (!job) return cluster->report.last_error.code;
    lane->claim = NULL;
    set_held(cluster, lane, false);
    kith_queue_job(cluster, lane, job);
    return KITH_OK;
}

kith_status kith_cluster_hand_off(kith_cluster *cluster, kith_key key, const char *zone,
                                  const void *data, size_t size)
{
    kith_lane *lane = find_lane(cluster, key);
    kith_zone_info destination;
    if (!lane || !lane->held) return not_held(cluster);
    KITH_TRY(kith_check_zone_name(&cluster->report, zone));
    KITH_TRY(kith_require_active(cluster));
    if (!kith_find_zone(cluster, zone, &destination))
        return KITH_FAIL(&cluster->report, KITH_ERROR_UNKNOWN, NULL,
                         "the zone \"%s\" is not running", zone);
    kith_job *job = make_write(cluster, KITH_JOB_HAND_OFF, KITH_HOLDING_TRANSIT, zone, data, size);
    if (!job) return cluster->report.last_error.code;
    uint8_t secret[sizeof(kith_ticket) / 2];
    randombytes_buf(secret, sizeof secret);
    sodium_bin2hex(job->record.ticket.text, sizeof(kith_ticket), secret, sizeof secret);
    job->record.zone = destination;
    set_held(cluster, lane, false);
    kith_queue_job(cluster, lane, job);
    return KITH_OK;
}

kith_status kith_cluster_import(kith_cluster *cluster, kith_key key, const char *zone,
                                const void *data, size_t size)
{
    KITH_TRY(kith_check_zone_name(&cluster->report, zone));
    kith_job *job = make_write(cluster, KITH_JOB_IMPORT, KITH_HOLDING_FREE, zone, data, size);
    return job ? queue_for(cluster, key, job) : cluster->report.last_error.code;
}

static void answer_claim(kith_cluster *cluster, kith_job *job)
{
    kith_lane *lane = job->lane;
    if (lane->claim != job) return; // withdrawn
    lane->claim = NULL;
    kith_claim claim = {.key = lane->key, .outcome = job->outcome, .reason = job->reason};
    if (job->outcome == KITH_CLAIM_ELSEWHERE) claim.zone = job->record.zone;
    if (job->outcome == KITH_CLAIM_GRANTED) {
        set_held(cluster, lane, true);
        claim.size = job->record.size;
        claim.data = claim.size > 0 ? job->record.data : "";
    }
    if (cluster->def.on_claim) cluster->def.on_claim(cluster->def.user, &claim);
}

static void answer_write(kith_cluster *cluster, kith_job *job)
{
    const kith_cluster_def *def = &cluster->def;
    kith_lane *lane = job->lane;
    if (job->fenced && !job->silent) {
        set_held(cluster, lane, false);
        if (def->on_lost) def->on_lost(def->user, lane->key);
    } else if (job->written && job->kind == KITH_JOB_HAND_OFF && def->on_hand_off) {
        // Another server may have taken the zone while the write waited.
        kith_find_zone(cluster, job->record.zone.name, &job->record.zone);
        def->on_hand_off(def->user, lane->key, &job->record.zone, &job->record.ticket);
    }
}

void kith_finish_character_job(kith_cluster *cluster, kith_job *job)
{
    kith_lane *lane = job->lane;
    if (job->kind == KITH_JOB_CLAIM)
        answer_claim(cluster, job);
    else if (job->kind == KITH_JOB_IMPORT)
        cluster->imported += job->written;
    else
        answer_write(cluster, job);
    kith_free_job(cluster, job);
    free_if_idle(cluster, lane);
}
