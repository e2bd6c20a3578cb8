#include "net/transport/cipher.h"

#include "net/transport/wire.h"

#include <sodium.h>
#include <string.h>

enum { EXCHANGES = 3, KEY_SIZE = 32 };

typedef struct exchanges {
    uint8_t receiving[EXCHANGES][KEY_SIZE], sending[EXCHANGES][KEY_SIZE];
} exchanges;

typedef struct nonce {
    uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
} nonce;

kith_status kith_start_cryptography(kith_report *report)
{
    if (sodium_init() >= 0) return KITH_OK;
    return KITH_FAIL(report, KITH_ERROR_IO, NULL, "the system has no source of randomness");
}

bool kith_key_pair_matches(const kith_key_pair *pair)
{
    kith_key derived;
    return crypto_scalarmult_base(derived.bytes, pair->secret) == 0 &&
           sodium_memcmp(derived.bytes, pair->public_key.bytes, KEY_SIZE) == 0;
}

bool kith_same_key(kith_key a, kith_key b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

static bool agree(bool server, const kith_key_pair *const ours[EXCHANGES],
                  const uint8_t *const theirs[EXCHANGES], kith_cipher *cipher)
{
    exchanges keys = {0};
    bool agreed = true;
    for (int i = 0; agreed && i < EXCHANGES; i++)
        agreed = (server ? crypto_kx_server_session_keys : crypto_kx_client_session_keys)(
                     keys.receiving[i], keys.sending[i], ours[i]->public_key.bytes, ours[i]->secret,
                     theirs[i]) == 0;
    *cipher = (kith_cipher){0};
    crypto_generichash(cipher->receiving, KEY_SIZE, (const uint8_t *)keys.receiving,
                       sizeof keys.receiving, NULL, 0);
    crypto_generichash(cipher->sending, KEY_SIZE, (const uint8_t *)keys.sending,
                       sizeof keys.sending, NULL, 0);
    sodium_memzero(&keys, sizeof keys);
    return agreed;
}

bool kith_make_hello(const kith_key_pair *client, kith_key server, kith_key_pair *ephemeral,
                     uint8_t hello[KITH_HELLO_SIZE])
{
    uint8_t keys[2 * KEY_SIZE];
    crypto_kx_keypair(ephemeral->public_key.bytes, ephemeral->secret);
    memcpy(keys, ephemeral->public_key.bytes, KEY_SIZE);
    memcpy(keys + KEY_SIZE, client->public_key.bytes, KEY_SIZE);
    return crypto_box_seal(hello, keys, sizeof keys, server.bytes) == 0;
}

bool kith_answer_hello(const kith_key_pair *server, const uint8_t hello[KITH_HELLO_SIZE],
                       kith_key *client, kith_cipher *cipher, uint8_t answer[KITH_ANSWER_SIZE])
{
    uint8_t keys[2 * KEY_SIZE];
    if (crypto_box_seal_open(keys, hello, KITH_HELLO_SIZE, server->public_key.bytes,
                             server->secret) != 0)
        return false;
    memcpy(client->bytes, keys + KEY_SIZE, KEY_SIZE);
    kith_key_pair ephemeral;
    crypto_kx_keypair(ephemeral.public_key.bytes, ephemeral.secret);
    bool agreed = agree(true, (const kith_key_pair *[]){&ephemeral, server, &ephemeral},
                        (const uint8_t *[]){keys, keys, client->bytes}, cipher);
    memcpy(answer, ephemeral.public_key.bytes, KEY_SIZE);
    sodium_memzero(&ephemeral, sizeof ephemeral);
    if (agreed) kith_seal(cipher, KITH_RELIABLE, "", 0, answer + KEY_SIZE);
    return agreed;
}

bool kith_accept_answer(const kith_key_pair *client, const kith_key_pair *ephemeral,
                        kith_key server, const uint8_t answer[KITH_ANSWER_SIZE],
                        kith_cipher *cipher)
{
    uint8_t proof[KITH_TAG_SIZE];
    size_t size = sizeof proof;
    memcpy(proof, answer + KEY_SIZE, size);
    return agree(false, (const kith_key_pair *[]){ephemeral, ephemeral, client},
                 (const uint8_t *[]){answer, server.bytes, answer}, cipher) &&
           kith_unseal(cipher, KITH_RELIABLE, proof, &size);
}

static nonce nonce_for(kith_channel channel, uint64_t counter)
{
    nonce made = {{(uint8_t)channel}};
    for (int i = 0; i < 8; i++) made.bytes[4 + i] = (uint8_t)(counter >> 8 * i);
    return made;
}

size_t kith_seal(kith_cipher *cipher, kith_channel channel, const void *message, size_t size,
                 uint8_t *sealed)
{
    uint64_t counter = ++cipher->sent[channel];
    // Reliable packets arrive in order, so their counter is implicit.
    size_t head =
        channel == KITH_UNRELIABLE ? (size_t)(kith_encode_varint(sealed, counter) - sealed) : 0;
    nonce once = nonce_for(channel, counter);
    crypto_aead_chacha20poly1305_ietf_encrypt(sealed + head, NULL, message, size, NULL, 0, NULL,
                                              once.bytes, cipher->sending);
    return head + size + KITH_TAG_SIZE;
}

const uint8_t *kith_unseal(kith_cipher *cipher, kith_channel channel, uint8_t *sealed, size_t *size)
{
    kith_reader in = kith_make_reader(sealed, *size);
    uint64_t last = cipher->received[channel];
    uint64_t counter = channel == KITH_UNRELIABLE ? kith_read_varint(&in) : last + 1;
    size_t rest = (size_t)(in.end - in.at);
    if (counter <= last || rest < KITH_TAG_SIZE) return NULL;
    uint8_t *body = sealed + (*size - rest);
    nonce once = nonce_for(channel, counter);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(body, NULL, NULL, body, rest, NULL, 0, once.bytes,
                                                  cipher->receiving) != 0)
        return NULL;
    cipher->received[channel] = counter;
    *size = rest - KITH_TAG_SIZE;
    return body;
}
