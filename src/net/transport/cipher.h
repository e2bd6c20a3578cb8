// The handshake, and the authenticated encryption of all that follows it.
//
// Three of libsodium's key exchanges are hashed together: between two ephemeral keys, so that old
// traffic stays secret if a key file is stolen; and between each side's ephemeral key and the
// other's static one, which authenticates both sides and defeats a replayed handshake.
#ifndef KITH_NET_TRANSPORT_CIPHER_H
#define KITH_NET_TRANSPORT_CIPHER_H

#include "core/base/report.h"

#include <kith/net.h>

enum {
    KITH_TAG_SIZE = 16,
    KITH_HELLO_SIZE = 48 + 64,             // the client's two keys, sealed for the server
    KITH_ANSWER_SIZE = 32 + KITH_TAG_SIZE, // the server's ephemeral key, and its proof
    KITH_MAX_SEAL_OVERHEAD = KITH_TAG_SIZE + 10,
};

typedef enum kith_channel { KITH_RELIABLE, KITH_UNRELIABLE, KITH_CHANNELS } kith_channel;

typedef struct kith_cipher {
    uint8_t receiving[32], sending[32];
    uint64_t received[KITH_CHANNELS], sent[KITH_CHANNELS]; // the last counter on each channel
} kith_cipher;

kith_status kith_start_cryptography(kith_report *report);
bool kith_key_pair_matches(const kith_key_pair *pair);
bool kith_same_key(kith_key a, kith_key b);

// Each of these three returns false for an invalid message or key.
bool kith_make_hello(const kith_key_pair *client, kith_key server, kith_key_pair *ephemeral,
                     uint8_t hello[KITH_HELLO_SIZE]);

// `client` is not authenticated until a message from it decrypts under the cipher.
bool kith_answer_hello(const kith_key_pair *server, const uint8_t hello[KITH_HELLO_SIZE],
                       kith_key *client, kith_cipher *cipher, uint8_t answer[KITH_ANSWER_SIZE]);

bool kith_accept_answer(const kith_key_pair *client, const kith_key_pair *ephemeral,
                        kith_key server, const uint8_t answer[KITH_ANSWER_SIZE],
                        kith_cipher *cipher);

// `sealed` has room for `size` and KITH_MAX_SEAL_OVERHEAD. Returns how much of it was used.
size_t kith_seal(kith_cipher *cipher, kith_channel channel, const void *message, size_t size,
                 uint8_t *sealed);

// Decrypts a packet in place. Null if it is corrupt, replayed or older than the last one.
const uint8_t *kith_unseal(kith_cipher *cipher, kith_channel channel, uint8_t *sealed,
                           size_t *size);

#endif
