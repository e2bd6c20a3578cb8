// The queue between the game's thread, which makes and frees jobs, and the workers that run them.
#include "cluster/cluster.h"

kith_job *kith_make_job(kith_cluster *cluster, kith_job_kind kind, const void *data, size_t size)
{
    if (size > KITH_MAX_CLUSTER_BYTES) {
        kith_report_error(
            &cluster->report, KITH_ERROR_LIMIT, NULL, "the %s takes %zu bytes, and the limit is %d",
            kind == KITH_JOB_EVENT ? "event" : "character", size, KITH_MAX_CLUSTER_BYTES);
        return NULL;
    }
    if (!data && size > 0) {
        kith_report_error(&cluster->report, KITH_ERROR_MISUSE, NULL, "null data has no size");
        return NULL;
    }
    kith_job *job = kith_allocate_zeroed(&cluster->def.allocator, sizeof *job + size);
    if (!job) {
        (void)KITH_OUT_OF_MEMORY(&cluster->report);
        return NULL;
    }
    job->kind = kind;
    kith_copy_bytes(job->bytes, data, size);
    job->record.data = data ? job->bytes : NULL;
    job->record.size = size;
    return job;
}

void kith_free_job(kith_cluster *cluster, kith_job *job)
{
    if (job->lane) {
        job->lane->unfinished--;
        cluster->pending--;
    }
    kith_free_record(&job->record);
    kith_free(&cluster->def.allocator, job);
}

static void schedule(kith_cluster *cluster, kith_lane *lane)
{
    lane->scheduled = true;
    lane->next_ready = NULL;
    *(cluster->first_ready ? &cluster->last_ready->next_ready : &cluster->first_ready) = lane;
    cluster->last_ready = lane;
    kith_condition_signal(&cluster->has_work);
}

// Removes and returns a queued save that newer bytes have superseded, so that while NATS is
// unreachable each character takes the memory of one copy.
static kith_job *take_superseded(kith_lane *lane, const kith_job *job)
{
    kith_job *last = lane->first ? lane->last : NULL;
    if (!last || last->kind != KITH_JOB_SAVE || !job->record.data || job->kind == KITH_JOB_IMPORT)
        return NULL;
    kith_job **link = &lane->first;
    for (; *link != last; link = &(*link)->next) lane->last = *link;
    *link = NULL;
    return last;
}

void kith_queue_job(kith_cluster *cluster, kith_lane *lane, kith_job *job)
{
    job->lane = lane;
    lane->unfinished++;
    cluster->pending++;
    kith_mutex_lock(&cluster->mutex);
    kith_job *superseded = take_superseded(lane, job);
    cluster->running += !superseded;
    *(lane->first ? &lane->last->next : &lane->first) = job;
    lane->last = job;
    if (!lane->scheduled) schedule(cluster, lane);
    kith_mutex_unlock(&cluster->mutex);
    if (superseded) kith_free_job(cluster, superseded);
}

static void run_job(kith_cluster *cluster, kith_job *job)
{
    switch (job->kind) {
    case KITH_JOB_CLAIM: kith_run_claim(cluster, job); break;
    case KITH_JOB_SAVE:
    case KITH_JOB_RELEASE:
    case KITH_JOB_HAND_OFF: kith_run_write(cluster, job); break;
    case KITH_JOB_IMPORT: kith_run_import(cluster, job); break;
    case KITH_JOB_EVENT: kith_run_send(cluster, job); break;
    }
}

void *kith_run_jobs(void *user)
{
    kith_cluster *cluster = user;
    kith_mutex_lock(&cluster->mutex);
    while (!atomic_load(&cluster->stopping)) {
        kith_lane *lane = cluster->first_ready;
        if (!lane) {
            kith_condition_wait(&cluster->has_work, &cluster->mutex);
            continue;
        }
        kith_job *job = lane->first;
        cluster->first_ready = lane->next_ready;
        lane->first = job->next;
        job->next = NULL;
        kith_mutex_unlock(&cluster->mutex);
        run_job(cluster, job);
        kith_mutex_lock(&cluster->mutex);
        *(cluster->first_done ? &cluster->last_done->next : &cluster->first_done) = job;
        cluster->last_done = job;
        cluster->running--;
        lane->scheduled = false;
        if (lane->first) schedule(cluster, lane);
    }
    kith_mutex_unlock(&cluster->mutex);
    return NULL;
}

kith_job *kith_take_finished_jobs(kith_cluster *cluster)
{
    kith_mutex_lock(&cluster->mutex);
    kith_job *first = cluster->first_done;
    cluster->first_done = NULL;
    kith_mutex_unlock(&cluster->mutex);
    return first;
}
