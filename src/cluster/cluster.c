// Creating, updating and closing a cluster, and reporting its state.
#include "cluster/cluster.h"

#include "net/transport/cipher.h"

#include <stdio.h>

enum { MAX_REPLICAS = 5, LONGEST_WAIT = 86400 };

kith_cluster_def kith_default_cluster_def(void)
{
    return (kith_cluster_def){
        .abi = KITH_ABI,
        .world = "kith",
        .replicas = 3,
        .address = "127.0.0.1",
        .lease_seconds = 5,
        .ticket_seconds = 30,
        .abandon_seconds = 30,
    };
}

static bool fits(const char *text, size_t capacity)
{
    return text && *text && strlen(text) < capacity && kith_utf8_valid(text);
}

kith_status kith_check_zone_name(kith_report *report, const char *name)
{
    if (fits(name, KITH_ZONE_NAME_SIZE)) return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "a zone's name has 1 to %d bytes of UTF-8",
                     KITH_ZONE_NAME_SIZE - 1);
}

static bool is_duration(double seconds)
{
    return seconds >= 0.1 && seconds <= LONGEST_WAIT;
}

static const char *def_problem(const kith_cluster_def *def)
{
    if (!def->url) return "url must name a NATS server";
    if (!fits(def->world, KITH_LONGEST_WORLD + 1) ||
        !kith_streq(kith_escape_token(def->world).text, def->world))
        return "world must have 1 to 32 letters, digits, - or _";
    if (def->replicas < 1 || def->replicas > MAX_REPLICAS) return "replicas must be from 1 to 5";
    if (!def->certificate_file != !def->key_file)
        return "certificate_file and key_file go together";
    if (!fits(def->address, KITH_NET_TEXT_SIZE)) return "address must have 1 to 255 bytes";
    if (def->port < 0 || def->port > UINT16_MAX) return "port must be from 0 to 65535";
    if (!is_duration(def->lease_seconds)) return "lease_seconds must be from 0.1 to 86400";
    if (!is_duration(def->ticket_seconds)) return "ticket_seconds must be from 0.1 to 86400";
    if (!is_duration(def->abandon_seconds) || def->abandon_seconds < def->lease_seconds)
        return "abandon_seconds must be from lease_seconds to 86400";
    if (def->event_count < 0 || (def->event_count > 0 && !def->events))
        return "event_count does not fit events";
    for (int i = 0; i < def->event_count; i++)
        if (!def->events[i] || def->events[i]->kind != KITH_KIND_RECORD || !def->events[i]->name)
            return "events must be records";
    return NULL;
}

static kith_status copy_def(kith_cluster *cluster, kith_report *report)
{
    kith_cluster_def *def = &cluster->def;
    cluster->arena = kith_arena_create(&def->allocator);
    cluster->scratch = kith_arena_create(&def->allocator);
    if (!cluster->arena || !cluster->scratch) return KITH_OUT_OF_MEMORY(report);
    def->world = kith_arena_string(cluster->arena, def->world);
    def->zone = kith_arena_string(cluster->arena, def->zone);
    def->address = kith_arena_string(cluster->arena, def->address);
    def->events = kith_arena_copy(cluster->arena, def->events,
                                  sizeof *def->events * (size_t)def->event_count);
    if (!def->world || !def->zone || !def->address || !def->events)
        return KITH_OUT_OF_MEMORY(report);
    snprintf(cluster->stream, sizeof cluster->stream, "KV_%s", def->world);
    kith_copy_text(cluster->problem, "NATS has not answered yet");
    return KITH_OK;
}

static kith_status start(kith_cluster *cluster, kith_report *report)
{
    KITH_TRY(copy_def(cluster, report));
    KITH_TRY(kith_make_nats_options(cluster, report));
    while (cluster->worker_count < KITH_CLUSTER_WORKERS &&
           kith_thread_start(&cluster->workers[cluster->worker_count], kith_run_jobs, cluster))
        cluster->worker_count++;
    cluster->has_lease_thread =
        cluster->worker_count == KITH_CLUSTER_WORKERS &&
        kith_thread_start(&cluster->lease_thread, kith_run_lease_thread, cluster);
    if (cluster->has_lease_thread) return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_MEMORY, NULL, "cannot start the cluster's threads");
}

static kith_status check_def(const kith_cluster_def *def, kith_report *report)
{
    KITH_TRY(KITH_CHECK_DEF(report, def, cluster));
    const char *flaw = def_problem(def);
    if (flaw) return KITH_FAIL(report, KITH_ERROR_VALUE, NULL, "kith_cluster_def: %s", flaw);
    KITH_TRY(kith_check_zone_name(report, def->zone));
    return kith_start_cryptography(report);
}

kith_cluster *kith_cluster_create(const kith_cluster_def *def, kith_report *report)
{
    if (check_def(def, report) != KITH_OK) return NULL;
    kith_cluster *cluster = kith_allocate_zeroed(&def->allocator, sizeof *cluster);
    if (!cluster) {
        (void)KITH_OUT_OF_MEMORY(report);
        return NULL;
    }
    cluster->def = *def;
    kith_mutex_init(&cluster->mutex);
    kith_condition_init(&cluster->has_work);
    if (start(cluster, report) == KITH_OK) return cluster;
    kith_cluster_close(cluster, 0);
    return NULL;
}

static void stop_threads(kith_cluster *cluster, double seconds)
{
    double deadline = kith_seconds_now() + seconds;
    kith_mutex_lock(&cluster->mutex);
    while (cluster->running > 0 && kith_seconds_now() < deadline) {
        kith_mutex_unlock(&cluster->mutex);
        nats_Sleep(1);
        kith_mutex_lock(&cluster->mutex);
    }
    atomic_store(&cluster->stopping, true);
    kith_condition_broadcast(&cluster->has_work);
    kith_mutex_unlock(&cluster->mutex);
    while (cluster->worker_count > 0) kith_thread_join(cluster->workers[--cluster->worker_count]);
    if (cluster->has_lease_thread) kith_thread_join(cluster->lease_thread);
}

// False if one of them had a character's bytes, and ended without an answer.
static bool discard_jobs(kith_cluster *cluster, kith_job *job)
{
    bool answered = true;
    while (job) {
        kith_job *next = job->next;
        answered &= job->kind == KITH_JOB_EVENT || job->kind == KITH_JOB_CLAIM || job->written ||
                    job->fenced;
        kith_free_job(cluster, job);
        job = next;
    }
    return answered;
}

bool kith_cluster_close(kith_cluster *cluster, double seconds)
{
    if (!cluster) return true;
    KITH_ASSERT(!cluster->updating);
    stop_threads(cluster, seconds);
    bool written = discard_jobs(cluster, cluster->first_done);
    for (kith_lane *lane = cluster->first_ready; lane; lane = lane->next_ready)
        written &= discard_jobs(cluster, lane->first);
    kith_free_lanes(cluster);
    kith_disconnect_nats(cluster);
    natsOptions_Destroy(cluster->options);
    kith_condition_destroy(&cluster->has_work);
    kith_mutex_destroy(&cluster->mutex);
    kith_arena_destroy(cluster->arena);
    kith_arena_destroy(cluster->scratch);
    const kith_allocator allocator = cluster->def.allocator;
    kith_free(&allocator, cluster);
    return written;
}

void kith_cluster_update(kith_cluster *cluster)
{
    KITH_ASSERT(!cluster->updating);
    cluster->updating = true;
    for (kith_job *job = kith_take_finished_jobs(cluster), *next; job; job = next) {
        next = job->next;
        if (job->kind == KITH_JOB_EVENT)
            kith_free_job(cluster, job);
        else
            kith_finish_character_job(cluster, job);
    }
    kith_deliver_zone_events(cluster);
    cluster->updating = false;
}

const kith_error *kith_cluster_last_error(const kith_cluster *cluster)
{
    return &cluster->report.last_error;
}

kith_cluster_info kith_cluster_info_of(kith_cluster *cluster)
{
    kith_cluster_info info = {.characters = atomic_load(&cluster->held_count),
                              .pending = cluster->pending,
                              .imported = cluster->imported,
                              .events_refused = cluster->events_refused};
    kith_mutex_lock(&cluster->mutex);
    info.state = kith_present_state(cluster);
    if (info.state != KITH_CLUSTER_ACTIVE)
        kith_copy_text(info.problem, info.state == cluster->state ? cluster->problem
                                                                  : "the zone's lease has lapsed");
    kith_mutex_unlock(&cluster->mutex);
    return info;
}

kith_status kith_require_active(kith_cluster *cluster)
{
    kith_cluster_info info = kith_cluster_info_of(cluster);
    if (info.state == KITH_CLUSTER_ACTIVE) return KITH_OK;
    return KITH_FAIL(&cluster->report, KITH_ERROR_IO, NULL, "%s", info.problem);
}
