// What two peers must have in common, in parts, so that a refusal can say which differs.
#ifndef KITH_NET_PEERS_IDENTITY_H
#define KITH_NET_PEERS_IDENTITY_H

#include "core/base/bytes.h"

#include <kith/net.h>

enum { KITH_IDENTITY_TEXT_SIZE = 64 };

// A level, and the classes that the game has in it.
typedef struct kith_setting {
    char level[KITH_IDENTITY_TEXT_SIZE];
    uint64_t level_contents, classes; // hashes
} kith_setting;

typedef struct kith_peer_identity {
    char release[KITH_IDENTITY_TEXT_SIZE], version[KITH_IDENTITY_TEXT_SIZE];
    uint64_t schemas; // a hash
    int steps_per_second;
    // Peers match if either of these does: a host that has loaded a save may be past the level that
    // a guest starts in.
    kith_setting first, present;
} kith_peer_identity;

// `version` may be null. These two report to the simulation.
kith_status kith_identify(kith_sim *sim, const char *version, kith_peer_identity *identity);

// One hash of the level that the simulation is in and of all its classes.
kith_status kith_hash_setting(kith_sim *sim, uint64_t *hash);

void kith_put_identity(kith_buffer *out, const kith_peer_identity *identity);
kith_peer_identity kith_take_identity(kith_reader *in);

// False if they are the same. Otherwise `reason` says how they differ, in words for the guest.
bool kith_identities_differ(const kith_peer_identity *match, const kith_peer_identity *guest,
                            char reason[KITH_NET_TEXT_SIZE]);

#endif
