// A world of many servers, each running one zone, joined by NATS JetStream. Part of kith::cluster.
//
// A character is bytes of the game's own, stored under a player's key. One zone holds it at a time:
//
//     kith_cluster_claim(cluster, key, ticket);                // it joins; `on_claim` answers
//     kith_cluster_save(cluster, key, bytes, size);            // it has changed
//     kith_cluster_hand_off(cluster, key, zone, bytes, size);  // it travels; `on_hand_off` answers
//     kith_cluster_release(cluster, key, bytes, size);         // it leaves
//
// The cluster's own threads talk to NATS, so no call waits but kith_cluster_close. Make all calls
// from one thread, which alone runs the callbacks and the allocator. Calls that fail say why in
// kith_cluster_last_error. Callbacks may call anything here but update and close.
#ifndef KITH_CLUSTER_H
#define KITH_CLUSTER_H

#include <kith/net.h>

KITH_BEGIN_C

typedef struct kith_cluster kith_cluster;

#define KITH_ZONE_NAME_SIZE 64 // bytes, including the terminating zero
#define KITH_MAX_ZONES 1024
#define KITH_MAX_CLUSTER_BYTES (512 << 10) // of a character, or of an event as JSON

// A zone that is running, and how a client reaches it.
typedef struct kith_zone_info {
    char name[KITH_ZONE_NAME_SIZE];
    char address[KITH_NET_TEXT_SIZE];
    int port;
    kith_key key;
    int load; // how many characters it holds
} kith_zone_info;

// 32 hexadecimal digits, for a client to show the zone that it was handed to.
typedef struct kith_ticket {
    char text[33];
} kith_ticket;

typedef enum kith_claim_outcome {
    KITH_CLAIM_GRANTED,     // this zone now holds the character
    KITH_CLAIM_ELSEWHERE,   // it belongs in another zone, to which the client should go
    KITH_CLAIM_BAD_TICKET,  // used, expired, another player's, or for another zone
    KITH_CLAIM_UNAVAILABLE, // NATS or the character's zone is unreachable; try again
} kith_claim_outcome;

// The answer to kith_cluster_claim.
typedef struct kith_claim {
    kith_key key;
    kith_claim_outcome outcome;
    const char *reason;  // for the player, unless it was granted
    const void *data;    // if granted: what was stored, followed by a zero byte
    size_t size;         // zero for a new player
    kith_zone_info zone; // if elsewhere
} kith_claim;

// Receives the answer to kith_cluster_claim. The arguments of this and the three callbacks below
// are valid until they return.
typedef void kith_claim_fn(void *user, const kith_claim *claim);

// Called when a character has passed to `zone`, where `ticket` admits its player.
typedef void kith_hand_off_fn(void *user, kith_key key, const kith_zone_info *zone,
                              const kith_ticket *ticket);

// Called when a write was refused, because another server now has the character.
typedef void kith_character_lost_fn(void *user, kith_key key);

// Receives an event that a zone sent. `data` is a record of `type`.
typedef void kith_zone_event_fn(void *user, const char *from_zone, const kith_type *type,
                                const void *data);

// The options of kith_cluster_create.
typedef struct kith_cluster_def {
    uint32_t abi;
    kith_allocator allocator;
    const char *url;   // required: "nats://HOST:PORT", or up to 16 with commas between
    const char *world; // worlds share nothing; up to 32 letters, digits, - and _; "kith"
    int replicas;      // copies, if the world is new; 3. A NATS server that runs alone keeps one.

    const char *credentials_file; // NATS's .creds file. Any of these four may be null.
    const char *ca_file;          // turns TLS on, and checks NATS against these authorities
    const char *certificate_file; // ours, if NATS asks for one, with `key_file`
    const char *key_file;

    const char *zone;    // required: any text that fits KITH_ZONE_NAME_SIZE
    const char *address; // where clients reach this server; "127.0.0.1"
    int port;
    kith_key key;

    double lease_seconds;  // without renewal, before another server may take the zone; 5
    double ticket_seconds; // 30
    // How long another zone must be silent before this one may take its characters; 30.
    double abandon_seconds;

    const kith_type *const *events; // records that zones send each other; the list is copied
    int event_count;

    kith_claim_fn *on_claim;       // any of these may be null
    kith_hand_off_fn *on_hand_off; // the character has gone; send the client after it
    // A save, a release or a hand-off was refused, because a later owner has the character. Remove
    // it from the game, with whatever it gave away since it was last saved.
    kith_character_lost_fn *on_lost;
    kith_zone_event_fn *on_event;
    void *user;
} kith_cluster_def;

// Returns a def with every default. Start from it, and set what you need.
kith_cluster_def kith_default_cluster_def(void);

// Starts to connect and to take the zone's lease; kith_cluster_info_of says how that goes. Null for
// a def that is wrong, a file of credentials that cannot be read, or no memory.
kith_cluster *kith_cluster_create(const kith_cluster_def *def, kith_report *report);

// Waits up to `seconds` for what is still to be written, gives up the lease and frees the cluster.
// Runs no callback. False if something was not written. Null is ignored.
bool kith_cluster_close(kith_cluster *cluster, double seconds);

// Runs the callbacks for what has happened. Call it in each tick.
void kith_cluster_update(kith_cluster *cluster);

// The error of the last call that failed. The cluster owns it.
const kith_error *kith_cluster_last_error(const kith_cluster *cluster);

typedef enum kith_cluster_state {
    KITH_CLUSTER_CONNECTING, // NATS has not answered yet
    KITH_CLUSTER_STANDBY,    // another server has the zone; this one takes over if that one stops
    KITH_CLUSTER_ACTIVE,     // it holds the lease
    KITH_CLUSTER_OFFLINE,    // NATS is unreachable: saves wait, and claims and hand-offs fail
    KITH_CLUSTER_DEPOSED,    // another server has taken the zone, for good; close the cluster
} kith_cluster_state;

// What kith_cluster_info_of returns.
typedef struct kith_cluster_info {
    kith_cluster_state state;
    char problem[KITH_NET_TEXT_SIZE]; // why it is not active, for a log
    int characters;                   // that it holds
    int pending;                      // calls that have yet to finish
    int imported;                     // characters that kith_cluster_import has added
    int events_refused;               // of an unknown type, or with data that did not fit it
} kith_cluster_info;

// The cluster's state and its counts, as they are now.
kith_cluster_info kith_cluster_info_of(kith_cluster *cluster);

// Fills `zones` with up to `capacity` of those that are running, this one too, in order of name.
// Returns how many there are. A zone is listed within a quarter of its lease.
int kith_cluster_zones(kith_cluster *cluster, kith_zone_info *zones, int capacity);

// Sends a record of `type`, one of the def's events, to a zone, or with a null `zone` to all, this
// one too. It arrives at most once, and not at all while NATS or that zone is unreachable. Entities
// in it arrive as none. Fails unless the cluster is active, and for data that is not valid or too
// big.
kith_status kith_cluster_send(kith_cluster *cluster, const char *zone, const kith_type *type,
                              const void *data);

// Asks for a player's character. `key` must be one that the client has proved. `ticket` is the text
// that it shows, or null for a player who logs in. Fails unless the cluster is active, and if the
// character is already held or claimed here; otherwise `on_claim` runs once.
kith_status kith_cluster_claim(kith_cluster *cluster, kith_key key, const char *ticket);

// Copies the bytes, and stores them as soon as NATS allows. Fails unless the character is held.
kith_status kith_cluster_save(kith_cluster *cluster, kith_key key, const void *data, size_t size);

// Whether every save of the character has been stored, or has ended in `on_lost`. Characters are
// stored one by one, so let a player take another's item only once the giver is saved without it.
bool kith_cluster_saved(const kith_cluster *cluster, kith_key key);

// Saves the character and lets it go. Null `data` keeps what was last saved, and also withdraws a
// claim, whose `on_claim` then does not run. Fails unless the character is held or claimed.
kith_status kith_cluster_release(kith_cluster *cluster, kith_key key, const void *data,
                                 size_t size);

// Saves the character and passes it to `zone`, in one write. It is no longer held, so stop playing
// it; `on_hand_off` or `on_lost` follows. On failure it is still held: the cluster is not active
// (KITH_ERROR_IO), or the zone is not running (KITH_ERROR_UNKNOWN).
kith_status kith_cluster_hand_off(kith_cluster *cluster, kith_key key, const char *zone,
                                  const void *data, size_t size);

// Stores a character from elsewhere, as last seen in `zone`, unless the world has one for the key.
kith_status kith_cluster_import(kith_cluster *cluster, kith_key key, const char *zone,
                                const void *data, size_t size);

KITH_END_C

#endif
