// Reaching NATS, and making the world's bucket there.
#include "cluster/cluster.h"

#include <kith/document.h>

#include <sodium.h>

enum { MAX_URLS = 16, PING_MS = 2000, PINGS_MISSED = 2, RECONNECT_MS = 100 };

// The NATS library's default handler prints. Errors here are dropped lease updates or events, which
// may safely be lost.
static void ignore_error(natsConnection *connection, natsSubscription *subscription,
                         natsStatus status, void *user)
{
    (void)connection;
    (void)subscription;
    (void)status;
    (void)user;
}

static kith_status set_urls(kith_cluster *cluster, kith_report *report)
{
    static const char separators[] = ", \t\r\n";
    const char *urls[MAX_URLS], *at = cluster->def.url;
    int count = 0;
    while (*(at += strspn(at, separators))) {
        if (count == MAX_URLS)
            return KITH_FAIL(report, KITH_ERROR_LIMIT, NULL,
                             "kith_cluster_def: url may list at most %d servers", MAX_URLS);
        size_t length = strcspn(at, separators);
        urls[count] = kith_arena_substring(cluster->arena, at, length);
        if (!urls[count++]) return KITH_OUT_OF_MEMORY(report);
        at += length;
    }
    // Given none, the library would try a default of its own.
    if (count == 0)
        return KITH_FAIL(report, KITH_ERROR_VALUE, NULL,
                         "kith_cluster_def: url must name a NATS server");
    if (natsOptions_SetServers(cluster->options, urls, count)) return KITH_OUT_OF_MEMORY(report);
    return KITH_OK;
}

static kith_status set_security(kith_cluster *cluster, kith_report *report)
{
    const kith_cluster_def *def = &cluster->def;
    natsOptions *options = cluster->options;
    natsStatus status = NATS_OK;
    if (def->credentials_file) {
        // The library reads it only when it connects, where a wrong path would look like an outage.
        const char *text;
        KITH_TRY(kith_read_text_file(cluster->scratch, def->credentials_file, &text, report));
        sodium_memzero((char *)text, strlen(text));
        status = natsOptions_SetUserCredentialsFromFiles(options, def->credentials_file, NULL);
    }
    if (!status && (def->ca_file || def->certificate_file))
        status = natsOptions_SetSecure(options, true);
    if (!status && def->ca_file)
        status = natsOptions_LoadCATrustedCertificates(options, def->ca_file);
    if (!status && def->certificate_file)
        status = natsOptions_LoadCertificatesChain(options, def->certificate_file, def->key_file);
    if (status) return KITH_FAIL(report, KITH_ERROR_IO, NULL, "%s", nats_GetLastError(NULL));
    return KITH_OK;
}

kith_status kith_make_nats_options(kith_cluster *cluster, kith_report *report)
{
    if (natsOptions_Create(&cluster->options)) return KITH_OUT_OF_MEMORY(report);
    natsOptions *options = cluster->options;
    if (natsOptions_SetName(options, kith_escape_token(cluster->def.zone).text) ||
        natsOptions_SetTimeout(options, KITH_NATS_TIMEOUT_MS) ||
        natsOptions_SetWriteDeadline(options, PING_MS) ||
        natsOptions_SetPingInterval(options, PING_MS) ||
        natsOptions_SetMaxPingsOut(options, PINGS_MISSED) ||
        natsOptions_SetMaxReconnect(options, -1) ||
        natsOptions_SetReconnectWait(options, RECONNECT_MS) ||
        natsOptions_SetFailRequestsOnDisconnect(options, true) ||
        natsOptions_SetSendAsap(options, true) ||
        natsOptions_SetErrorHandler(options, ignore_error, NULL))
        return KITH_OUT_OF_MEMORY(report);
    KITH_TRY(set_urls(cluster, report));
    return set_security(cluster, report);
}

static natsStatus subscribe(kith_cluster *cluster, natsSubscription **subscription,
                            const char *kind, const char *name)
{
    return natsConnection_SubscribeSync(subscription, cluster->connection,
                                        kith_broadcast_subject(cluster, kind, name).text);
}

natsStatus kith_connect_nats(kith_cluster *cluster)
{
    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = KITH_NATS_TIMEOUT_MS;
    natsStatus status = natsConnection_Connect(&cluster->connection, cluster->options);
    if (!status)
        status = natsConnection_JetStream(&cluster->jetstream, cluster->connection, &options);
    if (!status) status = subscribe(cluster, &cluster->leases, "lease", NULL);
    if (!status) status = subscribe(cluster, &cluster->to_zone, "to", cluster->def.zone);
    if (!status) status = subscribe(cluster, &cluster->to_all, "all", "zones");
    if (status)
        kith_disconnect_nats(cluster);
    else
        atomic_store(&cluster->connected, true);
    return status;
}

void kith_disconnect_nats(kith_cluster *cluster)
{
    natsSubscription_Destroy(cluster->leases);
    natsSubscription_Destroy(cluster->to_zone);
    natsSubscription_Destroy(cluster->to_all);
    jsCtx_Destroy(cluster->jetstream);
    natsConnection_Destroy(cluster->connection);
    cluster->leases = cluster->to_zone = cluster->to_all = NULL;
    cluster->jetstream = NULL;
    cluster->connection = NULL;
}

// This is the stream of a key-value bucket, so NATS's own tools can list it and back it up. It is
// made by hand because the library's key-value calls do not tell a conflict from a failure.
natsStatus kith_open_bucket(kith_cluster *cluster)
{
    kith_subject keys[] = {kith_key_subject(cluster, "zone", NULL),
                           kith_key_subject(cluster, "character", NULL)};
    kith_subject updates = kith_broadcast_subject(cluster, "lease", NULL);
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = cluster->stream;
    config.Subjects = (const char *[]){keys[0].text, keys[1].text};
    config.SubjectsLen = KITH_COUNT_OF(keys);
    config.MaxMsgsPerSubject = 1;
    config.Discard = js_DiscardNew;
    config.AllowRollup = config.DenyDelete = true;
    config.Replicas = cluster->def.replicas;
    // Every server is notified of each lease that is stored, and of none that was refused.
    config.RePublish = &(jsRePublish){.Source = keys[0].text, .Destination = updates.text};

    jsErrCode code = 0;
    natsStatus status = js_AddStream(NULL, cluster->jetstream, &config, NULL, &code);
    if (code == JSStreamReplicasNotSupportedErr) {
        config.Replicas = 1;
        status = js_AddStream(NULL, cluster->jetstream, &config, NULL, &code);
    }
    return code == JSStreamNameExistErr ? NATS_OK : status;
}
