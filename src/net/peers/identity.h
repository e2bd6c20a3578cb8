// What two peers must have in common, in parts, so that a refusal can say which differs.
#ifndef KITH_NET_PEERS_IDENTITY_H
#define KITH_NET_PEERS_IDENTITY_H

#include "core/base/bytes.h"

#include <kith/net.h>

enum { KITH_IDENTITY_TEXT_SIZE = 64 };

typedef struct kith_peer_identity {
    char release[KITH_IDENTITY_TEXT_SIZE], version[KITH_IDENTITY_TEXT_SIZE];
    char level[KITH_IDENTITY_TEXT_SIZE];
    uint64_t schemas, level_contents, classes; // hashes
    int steps_per_second;
} kith_peer_identity;

// `version` may be null.
kith_peer_identity kith_identify(kith_sim *sim, const char *version);

// Input goes by action numbers, so peers must number them alike.
uint64_t kith_hash_actions(const kith_sim *sim);

void kith_put_identity(kith_buffer *out, const kith_peer_identity *identity);
kith_peer_identity kith_take_identity(kith_reader *in);

// False if they are the same. Otherwise `reason` says how they differ, in words for the guest.
bool kith_identities_differ(const kith_peer_identity *match, const kith_peer_identity *guest,
                            char reason[KITH_NET_TEXT_SIZE]);

#endif
