// What comes before the cipher. An input is an invitation; or, after a zero, packets of a
// stranger's: each a channel, a size and its bytes. The listener's key is fixed, so that a seed's
// hello opens.
#include "target.h"

#include "net/peers/invitation.h"
#include "net/transport/listener.h"

#include <sodium.h>

static kith_key_pair fixed_keys(void)
{
    kith_key_pair keys;
    assert_int_equal(kith_start_cryptography(NULL), KITH_OK);
    crypto_kx_seed_keypair(keys.public_key.bytes, keys.secret,
                           (const uint8_t[crypto_kx_SEEDBYTES]){1});
    return keys;
}

void make_seeds(void)
{
    kith_key_pair keys = fixed_keys(), ephemeral;
    uint8_t seed[3 + KITH_HELLO_SIZE] = {0, KITH_RELIABLE, KITH_HELLO_SIZE};
    assert_true(kith_make_hello(&keys, keys.public_key, &ephemeral, seed + 3));
    add_seed(seed, sizeof seed);
    char text[KITH_INVITATION_SIZE];
    kith_format_invitation(
        &(kith_invitation){.key = keys.public_key, .host = "localhost", .port = 47000}, text);
    add_seed(text, strlen(text));
}

static bool try_invitation(const uint8_t *bytes, size_t size)
{
    kith_buffer text = {0};
    kith_buffer_append(&text, bytes, size);
    kith_invitation read, again;
    bool good = kith_parse_invitation(text.data, &read, NULL) == KITH_OK;
    kith_buffer_free(&text);
    if (!good) return false;
    char written[KITH_INVITATION_SIZE];
    kith_format_invitation(&read, written);
    assert_int_equal(kith_parse_invitation(written, &again, NULL), KITH_OK);
    assert_memory_equal(&read, &again, sizeof read);
    return true;
}

static void refuse_message(void *user, kith_caller *caller, kith_channel channel, uint64_t kind,
                           kith_reader *in)
{
    (void)user, (void)caller, (void)channel, (void)kind, (void)in;
    fail_msg("a message opened without the keys");
}

static void ignore_close(void *user, kith_caller *caller)
{
    (void)user, (void)caller;
}

static void exchange(kith_listener *listener, ENetHost *host)
{
    for (ENetEvent event; enet_host_service(host, &event, 0) > 0;)
        enet_packet_destroy(event.packet);
    kith_poll_listener(listener, 0);
    kith_update_callers(listener);
    kith_flush_listener(listener);
}

bool try_input(const uint8_t *bytes, size_t size)
{
    if (size == 0) return false;
    if (bytes[0]) return try_invitation(bytes, size);
    kith_listener_def def = {.keys = fixed_keys(),
                             .callers = 1,
                             .largest_packet = 200,
                             .timeout = 10,
                             .on_message = refuse_message,
                             .on_close = ignore_close};
    kith_listener listener = {0};
    ENetHost *host;
    assert_int_equal(kith_listen(&listener, &def, NULL, 0, NULL), KITH_OK);
    assert_int_equal(kith_open_host(NULL, 1, KITH_MAX_BACKLOG, &host, NULL), KITH_OK);
    ENetPeer *stranger = enet_host_connect(host, &listener.host->address, KITH_CHANNELS, 0);
    for (int i = 0; i < 3; i++) exchange(&listener, host);
    for (size_t at = 1, length; at + 2 <= size; at += 2 + length) {
        length = bytes[at + 1] < size - at - 2 ? bytes[at + 1] : size - at - 2;
        kith_channel channel = (kith_channel)(bytes[at] % 2);
        kith_send_packet(
            stranger, channel,
            enet_packet_create(bytes + at + 2, length, channel ? 0 : ENET_PACKET_FLAG_RELIABLE));
        exchange(&listener, host);
        // Nor can the same bytes pass for the listener's answer.
        kith_cipher cipher;
        if (length >= KITH_ANSWER_SIZE)
            assert_false(kith_accept_answer(&def.keys, &def.keys, def.keys.public_key,
                                            bytes + at + 2, &cipher));
    }
    bool answered = listener.callers[0].stage == KITH_CALLER_ANSWERED;
    enet_host_destroy(host);
    kith_close_listener(&listener);
    return answered;
}
