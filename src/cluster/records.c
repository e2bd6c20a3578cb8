// Records as NATS messages. Kith's data is in the headers, and the body is the game's.
#include "cluster/cluster.h"

#include "core/base/number.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>

enum { RECORD_FORMAT = 1 };

static const char *const holding_names[] = {"free", "held", "transit"};

uint64_t kith_make_stamp(void)
{
    uint64_t stamp;
    randombytes_buf(&stamp, sizeof stamp);
    return stamp >> 1 | 1;
}

// Headers that would be empty or zero are left out.
static natsStatus put_text(natsMsg *message, const char *name, const char *text)
{
    return *text ? natsMsgHeader_Set(message, name, kith_escape_token(text).text) : NATS_OK;
}

static natsStatus put_number(natsMsg *message, const char *name, uint64_t number)
{
    char text[24];
    snprintf(text, sizeof text, "%" PRIu64, number);
    return number ? natsMsgHeader_Set(message, name, text) : NATS_OK;
}

static bool put_headers(natsMsg *message, const kith_record *record)
{
    const kith_zone_info *zone = &record->zone;
    if (put_number(message, "Kith-Format", RECORD_FORMAT) ||
        put_text(message, "Kith-Holding", holding_names[record->holding]) ||
        put_text(message, "Kith-Zone", zone->name) ||
        put_number(message, "Kith-Epoch", record->epoch) ||
        put_number(message, "Kith-Stamp", record->stamp) ||
        put_text(message, "Kith-Ticket", record->ticket.text) ||
        put_number(message, "Kith-Ticket-Expiry", record->ticket_expiry))
        return false;
    return !record->lease_ms || !(put_number(message, "Kith-Lease", record->lease_ms) ||
                                  put_text(message, "Kith-Address", zone->address) ||
                                  put_number(message, "Kith-Port", (uint64_t)zone->port) ||
                                  put_text(message, "Kith-Key", kith_format_key(zone->key).text) ||
                                  put_number(message, "Kith-Load", (uint64_t)zone->load));
}

static void take_text(kith_record *record, const char *name, char *text, size_t capacity)
{
    const char *token = "";
    if (natsMsgHeader_Get(record->message, name, &token)) token = "";
    record->unreadable |= !kith_unescape_token(token, text, capacity);
}

static uint64_t take_number(kith_record *record, const char *name, int64_t most)
{
    char text[24];
    int64_t number = 0;
    take_text(record, name, text, sizeof text);
    if (!*text) return 0;
    if (kith_parse_integer(text, strlen(text), 10, &number) && number >= 0 && number <= most)
        return (uint64_t)number;
    record->unreadable = true;
    return 0;
}

static kith_holding take_holding(kith_record *record)
{
    char text[16];
    take_text(record, "Kith-Holding", text, sizeof text);
    int index =
        kith_str_list_find((kith_str_list){holding_names, KITH_COUNT_OF(holding_names)}, text);
    record->unreadable |= index < 0;
    return index < 0 ? KITH_HOLDING_HELD : (kith_holding)index;
}

kith_record kith_parse_record(natsMsg *message)
{
    // `nats kv del` leaves this marker.
    const char *operation;
    kith_record record = {.revision = natsMsg_GetSequence(message), .message = message};
    if (natsMsgHeader_Get(message, "KV-Operation", &operation) == NATS_OK) return record;

    kith_zone_info *zone = &record.zone;
    kith_key_text key;
    record.data = natsMsg_GetData(message);
    record.size = (size_t)natsMsg_GetDataLength(message);
    if (take_number(&record, "Kith-Format", INT64_MAX) != RECORD_FORMAT) record.unreadable = true;
    record.holding = take_holding(&record);
    take_text(&record, "Kith-Zone", zone->name, sizeof zone->name);
    record.epoch = take_number(&record, "Kith-Epoch", INT64_MAX - 1);
    record.stamp = take_number(&record, "Kith-Stamp", INT64_MAX);
    take_text(&record, "Kith-Ticket", record.ticket.text, sizeof record.ticket.text);
    record.ticket_expiry = take_number(&record, "Kith-Ticket-Expiry", INT64_MAX);
    record.lease_ms = take_number(&record, "Kith-Lease", INT32_MAX);
    take_text(&record, "Kith-Address", zone->address, sizeof zone->address);
    zone->port = (int)take_number(&record, "Kith-Port", UINT16_MAX);
    take_text(&record, "Kith-Key", key.text, sizeof key.text);
    zone->load = (int)take_number(&record, "Kith-Load", INT32_MAX);
    record.unreadable |= !*zone->name || (*key.text && kith_parse_key(key.text, &zone->key, NULL));
    return record;
}

void kith_free_record(kith_record *record)
{
    natsMsg_Destroy(record->message);
    record->message = NULL;
}

// While it reconnects, the library would keep each attempt and send them all afterwards.
static bool is_reachable(kith_cluster *cluster)
{
    return atomic_load(&cluster->connected) &&
           natsConnection_Status(cluster->connection) == NATS_CONN_STATUS_CONNECTED;
}

bool kith_read_record(kith_cluster *cluster, const kith_subject *subject, kith_record *record)
{
    *record = (kith_record){0};
    natsMsg *message = NULL;
    jsErrCode code = 0;
    if (!is_reachable(cluster)) return false;
    if (js_GetLastMsg(&message, cluster->jetstream, cluster->stream, subject->text, NULL, &code))
        return code == JSNoMessageFoundErr;
    *record = kith_parse_record(message);
    return true;
}

kith_write_result kith_write_record(kith_cluster *cluster, const kith_subject *subject,
                                    const kith_record *record, uint64_t *revision,
                                    kith_record *current)
{
    jsPubOptions options;
    jsPubOptions_Init(&options);
    options.ExpectLastSubjectSeq = *revision;
    options.ExpectNoMessage = *revision == 0;
    natsMsg *message = NULL;
    jsPubAck *answer = NULL;
    jsErrCode code = 0;
    bool written =
        is_reachable(cluster) &&
        natsMsg_Create(&message, subject->text, NULL, record->data, (int)record->size) == NATS_OK &&
        put_headers(message, record) &&
        js_PublishMsg(&answer, cluster->jetstream, message, &options, &code) == NATS_OK;
    if (written) *revision = answer->Sequence;
    jsPubAck_Destroy(answer);
    natsMsg_Destroy(message);
    if (written) return KITH_WRITE_DONE;
    bool conflict =
        code == JSStreamWrongLastSequenceErr && kith_read_record(cluster, subject, current);
    return conflict ? KITH_WRITE_CONFLICT : KITH_WRITE_UNSURE;
}
