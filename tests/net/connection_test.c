// Who may join, how a stay ends, and what a client that misbehaves costs the others.
#include "raw_client.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static kith_parting parting_of(const guest *player)
{
    return kith_client_info_of(player->client).parting;
}

TEST(a_client_is_told_why_it_may_not_join)
{
    rig test;
    prepare_rig(&test);
    start_rig(&test);
    assert_string_equal(test.def.address, "127.0.0.1");
    kith_client_def def = guest_def(&test);
    def.server_key = fresh_keys().public_key;
    assert_int_equal(parting_of(add_guest(&test, &def)), KITH_PARTING_WRONG_KEY);
    def = guest_def(&test);
    def.protocol.name = "field 2";
    assert_int_equal(parting_of(add_guest(&test, &def)), KITH_PARTING_MISMATCH);
    def = guest_def(&test);
    def.greeting = "rude";
    guest *rude = add_guest(&test, &def);
    assert_int_equal(parting_of(rude), KITH_PARTING_REFUSED);
    assert_string_equal(kith_client_info_of(rude->client).reason, "mind your manners");
    assert_int_equal(kith_server_player_count(test.server), 0);
    close_rig(&test);
}

TEST(a_key_is_one_player_and_may_be_an_administrator)
{
    rig test;
    kith_key_pair chief = fresh_keys();
    prepare_rig(&test);
    test.def.administrators = &chief.public_key;
    test.def.administrator_count = 1;
    test.def.max_players = 2;
    start_rig(&test);
    kith_client_def def = guest_def(&test);
    def.keys = chief;
    guest *commoner = add_guest(&test, NULL), *earlier = add_guest(&test, &def),
          *later = add_guest(&test, &def);
    assert_int_equal(parting_of(earlier), KITH_PARTING_REPLACED);
    assert_true(kith_client_info_of(later->client).administrator);
    assert_false(kith_client_info_of(commoner->client).administrator);
    assert_int_equal(parting_of(add_guest(&test, NULL)), KITH_PARTING_FULL);
    close_rig(&test);
}

TEST(each_way_of_leaving_is_reported)
{
    rig test;
    raw_client silent;
    prepare_rig(&test);
    start_rig(&test);
    guest *stays = add_guest(&test, NULL), *quits = add_guest(&test, NULL),
          *kicked = add_guest(&test, NULL);
    kith_server_kick(test.server, test.joined.player, "enough");
    run_ticks(&test, 2);
    assert_int_equal(parting_of(kicked), KITH_PARTING_KICKED);
    assert_string_equal(kith_client_info_of(kicked->client).reason, "enough");

    kith_client_destroy(quits->client);
    quits->client = NULL;
    run_ticks(&test, 2);
    assert_int_equal(test.parting, KITH_PARTING_QUIT);

    join_raw(&test, &silent);
    run_raw(&silent, 11 * RATE);
    assert_int_equal(test.parting, KITH_PARTING_TIMEOUT);
    close_raw(&silent);

    kith_server_destroy(test.server);
    test.server = NULL;
    run_ticks(&test, 1);
    assert_int_equal(parting_of(stays), KITH_PARTING_SHUTDOWN);
    close_rig(&test);
}

static void write_request(raw_client *raw, const char *text)
{
    kith_write_varint(&raw->message, KITH_MESSAGE_REQUEST);
    kith_write_varint(&raw->message, 0);
    kith_write_string(&raw->message, text);
    kith_write_varint(&raw->message, 0);
}

static void replay_a_request(raw_client *raw)
{
    write_request(raw, "pay me");
    send_raw(raw, KITH_RELIABLE, 2);
    run_raw(raw, 1);
    assert_int_equal(raw->test->requests, 1);
}

static void garble_a_request(raw_client *raw)
{
    write_request(raw, "pay me");
    ENetPacket *packet = kith_seal_packet(&raw->cipher, KITH_RELIABLE, &raw->message);
    packet->data[4] ^= 1U;
    kith_send_packet(raw->peer, KITH_RELIABLE, packet);
}

static void send_bad_text(raw_client *raw)
{
    write_request(raw, "\xff");
    send_raw(raw, KITH_RELIABLE, 1);
}

static void send_too_much(raw_client *raw)
{
    char text[4200] = "";
    memset(text, 'a', sizeof text - 1);
    write_request(raw, text);
    send_raw(raw, KITH_RELIABLE, 1);
}

static void send_too_often(raw_client *raw)
{
    for (int i = 0; i < 100; i++) {
        write_request(raw, "again");
        send_raw(raw, KITH_RELIABLE, 1);
    }
}

static void send_not_a_number(raw_client *raw)
{
    write_walk(raw, 1, 1);
    memcpy(raw->message.data + raw->message.size - 2, "\xc0\x7f", 2);
    send_raw(raw, KITH_UNRELIABLE, 1);
}

TEST(a_bad_message_costs_only_its_sender)
{
    void (*const misdeeds[])(raw_client *) = {replay_a_request, garble_a_request,
                                              send_bad_text,    send_too_much,
                                              send_too_often,   send_not_a_number};
    for (size_t i = 0; i < sizeof misdeeds / sizeof *misdeeds; i++) {
        rig test;
        raw_client raw;
        prepare_rig(&test);
        start_rig(&test);
        guest *bystander = add_guest(&test, NULL);
        kith_entity walker = test.joined.entity;
        join_raw(&test, &raw);
        misdeeds[i](&raw);
        bystander->input.x = 1;
        run_raw(&raw, RATE);
        assert_int_equal(test.parting, KITH_PARTING_VIOLATION);
        assert_int_equal(kith_server_player_count(test.server), 1);
        assert_near(place_of(test.sim, walker).x, WALK_SPEED, 1e-3);
        assert_int_equal(test.requests, misdeeds[i] == send_too_often ? 60 : i == 0);
        close_raw(&raw);
        close_rig(&test);
    }
}

TEST(replayed_input_and_stray_datagrams_change_nothing)
{
    rig test;
    raw_client raw;
    prepare_rig(&test);
    start_rig(&test);
    guest *bystander = add_guest(&test, NULL);
    join_raw(&test, &raw);
    write_walk(&raw, 1, 1);
    send_raw(&raw, KITH_UNRELIABLE, 5);
    ENetSocket stranger = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    uint64_t seed = 3, noise[200];
    for (int i = 0; i < 600; i++) {
        for (int j = 0; j < 200; j++) noise[j] = test_random(&seed);
        ENetBuffer datagram = {.data = noise,
                               .dataLength =
                                   (size_t)test_random_below(&seed, i % 2 ? 40 : sizeof noise)};
        enet_socket_send(stranger, &raw.peer->address, &datagram, 1);
        if (i % 20 == 0) run_raw(&raw, 1);
    }
    enet_socket_destroy(stranger);
    assert_near(place_of(test.sim, raw.info.entity).x, WALK_SPEED / RATE, 1e-6);
    assert_int_equal(kith_server_traffic(test.server).packets_refused, 4);
    assert_int_equal(kith_server_player_count(test.server), 2);
    assert_true(kith_client_info_of(bystander->client).joined);
    close_raw(&raw);
    close_rig(&test);
}

TEST(a_key_file_is_made_once_and_never_replaced)
{
    test_path path = temporary_path("player.key");
    kith_key_pair made, read;
    kith_report report = {0};
    assert_ok(&report.last_error, kith_open_key_file(path.text, &made, &report));
    assert_ok(&report.last_error, kith_open_key_file(path.text, &read, &report));
    assert_memory_equal(&made, &read, sizeof made);
    chmod(path.text, 0644);
    kith_open_key_file(path.text, &read, &report);
    assert_error(&report.last_error, KITH_ERROR_IO, "chmod 600");

    path = write_temporary_text("torn.key", "kith key pair 1\npublic 12");
    chmod(path.text, 0600);
    kith_open_key_file(path.text, &read, &report);
    assert_error(&report.last_error, KITH_ERROR_DAMAGED, "torn.key");
}

// The pair is the first of RFC 7748, section 6.1.
TEST(a_key_file_of_format_1_opens)
{
    char *text = read_whole_file(SOURCE_DIR "/tests/samples/format-1.key.txt", NULL);
    static const char *const before[] = {"", "\ufeff", "\r\n"}; // as an editor may leave it
    for (size_t i = 0; i < sizeof before / sizeof *before; i++) {
        char saved[256];
        snprintf(saved, sizeof saved, "%s%s", before[i], text);
        test_path path = write_temporary_text("sample.key", saved);
        chmod(path.text, 0600);
        kith_key_pair pair;
        kith_report report = {0};
        assert_ok(&report.last_error, kith_open_key_file(path.text, &pair, &report));
        assert_string_equal(kith_format_key(pair.public_key).text,
                            "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a");
    }
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_is_told_why_it_may_not_join),
        cmocka_unit_test(a_key_is_one_player_and_may_be_an_administrator),
        cmocka_unit_test(each_way_of_leaving_is_reported),
        cmocka_unit_test(a_bad_message_costs_only_its_sender),
        cmocka_unit_test(replayed_input_and_stray_datagrams_change_nothing),
        cmocka_unit_test(a_key_file_is_made_once_and_never_replaced),
        cmocka_unit_test(a_key_file_of_format_1_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
