// Netplay's messages, past the cipher. An input's first byte says which end hears them and in what
// stage, and each is then a channel, a 16-bit size and its bytes.
#include "netplay/rig.h"
#include "target.h"

#include "net/peers/player/netplay.h"

enum { TO_RELAY = 0, TO_PEER = 1, IN_LOBBY = 2, UNJOINED = 4 };

static void open_duel(match *test, int mode)
{
    open_match(test, 2 + ((mode & IN_LOBBY) != 0));
    test->def.window = test->def.history = 4;
    test->def.host.max_spectators = 0;
    for (int i = 0; i < 2; i++) add_peer(test)->idle = true;
    run_ticks(test, 10);
}

static void put_message(kith_buffer *seed, kith_channel channel, const kith_buffer *message)
{
    kith_write_fixed(seed, channel, 1);
    kith_write_fixed(seed, message->size, 2);
    kith_buffer_append(seed, message->data, message->size);
}

static void add_and_clear(kith_buffer *seed, int next_mode)
{
    add_seed(seed->data, seed->size);
    kith_begin_message(seed, next_mode);
}

void make_seeds(void)
{
    match test;
    open_duel(&test, 0);
    kith_netplay *guest = test.peers[1].netplay;
    kith_buffer seed = {0}, message = {0};
    kith_begin_message(&seed, TO_RELAY);
    kith_send_own_packet(guest);
    put_message(&seed, KITH_UNRELIABLE, &guest->dialer.message);
    kith_write_fixed(kith_begin_message(&message, KITH_PEER_HASHES), 1, 5);
    put_message(&seed, KITH_RELIABLE, &message);
    add_and_clear(&seed, TO_PEER);

    put_message(&seed, KITH_UNRELIABLE, &test.peers[0].netplay->relay->listener.message);
    kith_write_fixed(kith_begin_message(&message, KITH_PEER_ASK), 0, 2);
    put_message(&seed, KITH_RELIABLE, &message);
    kith_write_varint(kith_begin_message(&message, KITH_PEER_DESYNC), 1);
    put_message(&seed, KITH_RELIABLE, &message);
    kith_write_zigzag(kith_begin_message(&message, KITH_PEER_EVIDENCE), 0);
    assert_int_equal(kith_pack_state(guest, 1, &message), KITH_OK);
    put_message(&seed, KITH_RELIABLE, &message);
    put_message(&seed, KITH_RELIABLE, kith_begin_message(&message, KITH_PEER_VERDICT));
    add_and_clear(&seed, TO_PEER | IN_LOBBY);

    kith_write_varint(kith_begin_message(&message, KITH_PEER_BEGIN), 0);
    assert_int_equal(kith_pack_state(guest, 1, &message), KITH_OK);
    put_message(&seed, KITH_RELIABLE, &message);
    add_and_clear(&seed, TO_RELAY | UNJOINED);

    kith_buffer_append(kith_begin_message(&message, KITH_PEER_JOIN),
                       (char[KITH_SECRET_SIZE + 1]){0}, KITH_SECRET_SIZE + 1);
    kith_put_identity(&message, &guest->identity);
    put_message(&seed, KITH_RELIABLE, &message);
    add_and_clear(&seed, 0);
    kith_buffer_free(&seed);
    kith_buffer_free(&message);
    close_match(&test);
}

bool try_input(const uint8_t *bytes, size_t size)
{
    if (size == 0) return false;
    match test;
    open_duel(&test, bytes[0]);
    kith_relay *relay = test.peers[0].netplay->relay;
    kith_dialer *dialer = &test.peers[1].netplay->dialer;
    // A peer that is spoken to out of turn would be dropped by the real relay, which hides the
    // rest.
    test.peers[0].frozen = bytes[0] & TO_PEER;
    test.peers[1].frozen = !test.peers[0].frozen;
    if (bytes[0] & UNJOINED) {
        run_ticks(&test, 1); // takes what the guest had sent as a player
        kith_forget_peer(relay, relay->seats[1].peer->caller);
        memset(relay->invitation.secret, 0, KITH_SECRET_SIZE);
    }
    for (size_t at = 1, length; at + 3 <= size && !dialer->parting; at += 3 + length) {
        kith_channel channel = (kith_channel)(bytes[at] % 2);
        length = bytes[at + 1] | (size_t)bytes[at + 2] << 8;
        if (length > size - at - 3) length = size - at - 3;
        kith_reader in = kith_make_reader(bytes + at + 3, length);
        if (bytes[0] & TO_PEER) {
            kith_dialer_receive(dialer, channel, &in);
        } else {
            kith_buffer_clear(&dialer->message);
            if (length > 0) kith_buffer_append(&dialer->message, in.at, length);
            kith_dialer_send(dialer, channel);
            kith_flush_dialer(dialer);
        }
        run_ticks(&test, 1);
    }
    // Nothing that a peer sends may cost the host its own connection.
    assert_int_equal(test.peers[0].netplay->dialer.parting, KITH_PARTING_NONE);
    bool good = !dialer->parting && relay->listener.traffic.packets_refused == 0;
    close_match(&test);
    return good;
}
