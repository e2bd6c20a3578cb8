// Events between zones. They travel as JSON, so that servers of two releases of a game can talk.
#include "cluster/cluster.h"

#include <kith/document.h>

enum { EVENT_FORMAT = 1, MAX_EVENTS_IN_UPDATE = 1024 };

static const kith_type *find_event_type(const kith_cluster *cluster, const char *name)
{
    for (int i = 0; i < cluster->def.event_count; i++)
        if (kith_streq(cluster->def.events[i]->name, name)) return cluster->def.events[i];
    return NULL;
}

static kith_status queue_event(kith_cluster *cluster, kith_arena *arena, const char *zone,
                               const kith_type *type, const void *data)
{
    kith_value record = kith_value_map(NULL, 0);
    if (data) KITH_TRY(kith_write_typed(arena, type, data, &record, &cluster->report));
    const kith_value envelope =
        KITH_MAP(KITH_KEY("format", kith_value_integer(EVENT_FORMAT)),
                 KITH_KEY("from", kith_value_string(cluster->def.zone)),
                 KITH_KEY("type", kith_value_string(type->name)), KITH_KEY("data", record));
    const char *text = kith_format_json(arena, &envelope, KITH_JSON_ONE_LINE);
    if (!text) return KITH_OUT_OF_MEMORY(&cluster->report);
    kith_job *job = kith_make_job(cluster, KITH_JOB_EVENT, text, strlen(text));
    if (!job) return cluster->report.last_error.code;
    kith_copy_text(job->record.zone.name, zone ? zone : "");
    kith_queue_job(cluster, &cluster->outbox, job);
    return KITH_OK;
}

kith_status kith_cluster_send(kith_cluster *cluster, const char *zone, const kith_type *type,
                              const void *data)
{
    if (!type || !type->name || find_event_type(cluster, type->name) != type)
        return KITH_FAIL(&cluster->report, KITH_ERROR_UNKNOWN, NULL,
                         "%s is not one of the cluster's events",
                         type && type->name ? type->name : "the type");
    if (zone) KITH_TRY(kith_check_zone_name(&cluster->report, zone));
    KITH_TRY(kith_require_active(cluster));
    // Not the scratch arena, which may hold the event that this one answers.
    kith_arena *arena = kith_arena_create(&cluster->def.allocator);
    if (!arena) return KITH_OUT_OF_MEMORY(&cluster->report);
    kith_status status = queue_event(cluster, arena, zone, type, data);
    kith_arena_destroy(arena);
    return status;
}

void kith_run_send(kith_cluster *cluster, const kith_job *job)
{
    const char *zone = job->record.zone.name;
    kith_subject subject = *zone ? kith_broadcast_subject(cluster, "to", zone)
                                 : kith_broadcast_subject(cluster, "all", "zones");
    natsConnection_Publish(cluster->connection, subject.text, job->record.data,
                           (int)job->record.size);
}

static const char *text_in(const kith_value *envelope, const char *key)
{
    const kith_value *value = kith_value_find(envelope, key);
    return value && value->kind == KITH_VALUE_STRING ? value->as.string : "";
}

static bool deliver(kith_cluster *cluster, const natsMsg *message)
{
    kith_arena *arena = cluster->scratch;
    kith_value envelope;
    kith_arena_reset(arena);
    if (kith_parse_json(arena, "event", natsMsg_GetData(message),
                        (size_t)natsMsg_GetDataLength(message), &envelope, NULL) != KITH_OK ||
        kith_value_number(kith_value_find(&envelope, "format"), 0) != EVENT_FORMAT)
        return false;
    const kith_type *type = find_event_type(cluster, text_in(&envelope, "type"));
    const kith_value *record = kith_value_find(&envelope, "data");
    void *data = type && record ? kith_arena_allocate(arena, type->size) : NULL;
    if (!data || kith_read_typed(arena, NULL, type, record, data, NULL) != KITH_OK) return false;
    if (cluster->def.on_event)
        cluster->def.on_event(cluster->def.user, text_in(&envelope, "from"), type, data);
    return true;
}

static void drain(kith_cluster *cluster, natsSubscription *subscription)
{
    for (int i = 0; i < MAX_EVENTS_IN_UPDATE; i++) {
        natsMsg *message = NULL;
        if (natsSubscription_NextMsg(&message, subscription, 0) != NATS_OK) return;
        cluster->events_refused += !deliver(cluster, message);
        natsMsg_Destroy(message);
    }
}

void kith_deliver_zone_events(kith_cluster *cluster)
{
    if (!atomic_load(&cluster->connected)) return;
    drain(cluster, cluster->to_zone);
    drain(cluster, cluster->to_all);
}
