// The inside of a cluster. Three kinds of thread share it: the game's, one that keeps the lease,
// and workers that run jobs. docs/formats.md lays out the records.
#ifndef KITH_CLUSTER_CLUSTER_H
#define KITH_CLUSTER_CLUSTER_H

#include "core/base/arena.h"
#include "core/base/report.h"
#include "core/base/text.h"
#include "core/os/process.h"
#include "core/os/thread.h"

#include <kith/cluster.h>

#include <nats/nats.h>
#include <stdatomic.h>

enum {
    KITH_CLUSTER_WORKERS = 4,
    KITH_LANE_BUCKETS = 4096,
    KITH_NATS_TIMEOUT_MS = 1000,
    KITH_NATS_RETRY_MS = 50,
    KITH_LONGEST_WORLD = 32,
};

// A subject, or one escaped token of one.
typedef struct kith_subject {
    char text[3 * KITH_NET_TEXT_SIZE];
} kith_subject;

typedef enum kith_holding {
    KITH_HOLDING_FREE,    // a character that no zone holds, or a released lease
    KITH_HOLDING_HELD,    // by the server that has `epoch` in `zone`
    KITH_HOLDING_TRANSIT, // a character on its way to `zone`
} kith_holding;

// A value in the world's bucket: a character, or a zone's lease.
typedef struct kith_record {
    kith_holding holding;
    kith_zone_info zone; // of a character, the name alone
    uint64_t epoch;      // counts the zone's owners
    uint64_t stamp;      // random, so a writer recognises its write if the answer was lost
    uint64_t lease_ms;
    kith_ticket ticket;
    uint64_t ticket_expiry; // in milliseconds since 1970
    const void *data;
    size_t size;

    // Of one that was read.
    uint64_t revision; // zero if there is none
    natsMsg *message;  // owns `data`
    bool unreadable;   // it is damaged, or of a later format
} kith_record;

typedef enum kith_write_result {
    KITH_WRITE_DONE,
    KITH_WRITE_CONFLICT, // the record is not at the expected revision
    KITH_WRITE_UNSURE,   // no answer: it may have been written, or may be yet
} kith_write_result;

typedef enum kith_job_kind {
    KITH_JOB_CLAIM,
    KITH_JOB_SAVE,
    KITH_JOB_RELEASE,
    KITH_JOB_HAND_OFF,
    KITH_JOB_IMPORT,
    KITH_JOB_EVENT,
} kith_job_kind;

typedef struct kith_job {
    struct kith_job *next;
    struct kith_lane *lane;
    kith_job_kind kind;
    kith_record record; // to write; a claim's is the one that it read
    bool has_ticket;    // of a claim, which shows `ticket`
    kith_ticket ticket;

    kith_claim_outcome outcome;
    char reason[KITH_NET_TEXT_SIZE];
    bool written, fenced; // fenced: another server owns the record
    bool silent;          // fenced, and an earlier job has already reported that
    char bytes[];
} kith_job;

// The jobs of one character, which run one at a time and in order.
typedef struct kith_lane {
    kith_key key;

    // Used only by the game's thread.
    struct kith_lane *next_in_bucket;
    kith_job *claim; // that the game waits for
    bool held;
    int unfinished;

    // Under the mutex.
    struct kith_lane *next_ready;
    kith_job *first, *last; // that have not started
    bool scheduled;         // it is ready, or a worker has it

    uint64_t revision; // the worker's; zero unless the stored character is ours
} kith_lane;

typedef struct kith_listing {
    kith_zone_info zone;
    double heard_at, expires_at;
} kith_listing;

struct kith_cluster {
    kith_cluster_def def;
    char stream[sizeof "KV_" + KITH_LONGEST_WORLD];
    natsOptions *options;
    kith_thread lease_thread, workers[KITH_CLUSTER_WORKERS];
    bool has_lease_thread;
    int worker_count;
    atomic_bool stopping;
    atomic_int held_count;

    // The lease thread sets these, and then `connected`.
    natsConnection *connection;
    jsCtx *jetstream;
    natsSubscription *leases, *to_zone, *to_all;
    atomic_bool connected;

    // Used only by the game's thread.
    kith_arena *arena, *scratch;
    kith_report report;
    kith_lane *lanes[KITH_LANE_BUCKETS];
    kith_lane outbox; // of events
    int pending, imported, events_refused;
    bool updating;

    kith_mutex mutex; // guards the rest, and is never held across a call to NATS
    kith_condition has_work;
    kith_lane *first_ready, *last_ready;
    kith_job *first_done, *last_done;
    int running; // jobs that are queued or with a worker
    kith_cluster_state state;
    char problem[KITH_NET_TEXT_SIZE];
    uint64_t epoch;
    double renewed_at, active_since;
    kith_listing listings[KITH_MAX_ZONES]; // sorted by name
    int listing_count;
};

// cluster.c

// Fails, with a message for a player, unless the cluster is active.
kith_status kith_require_active(kith_cluster *cluster);
kith_status kith_check_zone_name(kith_report *report, const char *name);

// subjects.c

// Any text as one token of a subject: bytes but letters, digits, - and _ become =XX.
kith_subject kith_escape_token(const char *text);
bool kith_unescape_token(const char *token, char *text, size_t capacity);

// `$KV.WORLD.KIND.NAME`, which is stored, and `kith.WORLD.KIND.NAME`, which is not. A null name
// stands for any.
kith_subject kith_key_subject(const kith_cluster *cluster, const char *kind, const char *name);
kith_subject kith_broadcast_subject(const kith_cluster *cluster, const char *kind,
                                    const char *name);

// connection.c

kith_status kith_make_nats_options(kith_cluster *cluster, kith_report *report);

// Each makes one attempt, and waits for it.
natsStatus kith_connect_nats(kith_cluster *cluster);
natsStatus kith_open_bucket(kith_cluster *cluster);
void kith_disconnect_nats(kith_cluster *cluster);

// records.c

uint64_t kith_make_stamp(void);

// Takes `message`, which kith_free_record frees.
kith_record kith_parse_record(natsMsg *message);
void kith_free_record(kith_record *record);

// What is read may be out of date, so only a write at its revision can confirm it.
bool kith_read_record(kith_cluster *cluster, const kith_subject *subject, kith_record *record);

// One compare-and-swap of the record at `*revision`, which it then advances. On a conflict
// `current` gets the stored record, to be freed.
kith_write_result kith_write_record(kith_cluster *cluster, const kith_subject *subject,
                                    const kith_record *record, uint64_t *revision,
                                    kith_record *current);

// lease.c

void *kith_run_lease_thread(void *user);

// The mutex must be held.
kith_cluster_state kith_present_state(const kith_cluster *cluster);

// zones.c

// Waits up to `milliseconds` for a lease update, and lists its zone.
void kith_poll_zones(kith_cluster *cluster, int milliseconds);
bool kith_find_zone(kith_cluster *cluster, const char *name, kith_zone_info *zone);

// Seconds for which this server has been listening and has received nothing from the zone.
double kith_zone_silence(kith_cluster *cluster, const char *name);

// jobs.c

// A job with a copy of the bytes, to be queued or freed. Null on failure, which is reported.
kith_job *kith_make_job(kith_cluster *cluster, kith_job_kind kind, const void *data, size_t size);
void kith_free_job(kith_cluster *cluster, kith_job *job);
void kith_queue_job(kith_cluster *cluster, kith_lane *lane, kith_job *job);
void *kith_run_jobs(void *user);

// The jobs that have finished, as a list.
kith_job *kith_take_finished_jobs(kith_cluster *cluster);

// characters.c

void kith_finish_character_job(kith_cluster *cluster, kith_job *job);
void kith_free_lanes(kith_cluster *cluster);

// ownership.c, on a worker

void kith_run_claim(kith_cluster *cluster, kith_job *job);
void kith_run_write(kith_cluster *cluster, kith_job *job);
void kith_run_import(kith_cluster *cluster, kith_job *job);

// events.c

void kith_run_send(kith_cluster *cluster, const kith_job *job);
void kith_deliver_zone_events(kith_cluster *cluster);

#endif
