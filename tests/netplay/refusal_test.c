// Who is turned away and with what words, and peers that break the rules.
#include "rig.h"

#include "net/peers/player/netplay.h"

#include <kith/level.h>

#include <math.h>
#include <stdio.h>

static void assert_fails(match *test, machine *guest, kith_status code, const char *part)
{
    run_until(test, guest, KITH_NETPLAY_FINISHED);
    assert_int_equal(guest->status, code);
    assert_error(kith_last_error(guest->sim), code, part);
}

TEST(nobody_gets_in_without_the_key_and_the_secret)
{
    match test;
    open_match(&test, 2);
    const char *right = kith_netplay_invitation(add_peer(&test)->netplay);
    assert_contains(right, "@127.0.0.1:");
    char text[KITH_INVITATION_SIZE + 32];
    test.def.invitation = text;
    for (int place = 10; place < 70; place += 50) {
        snprintf(text, sizeof text, "%s", right);
        text[place] = text[place] == 'A' ? 'B' : 'A';
        assert_fails(&test, add_peer(&test), KITH_ERROR_VALUE, "the invitation is wrong");
    }
    for (size_t length = 0; right[length] != ':'; length++) {
        snprintf(text, length + 2, "%s", right);
        assert_null(kith_netplay_create(test.peers[1].sim, &test.def));
        assert_error(kith_last_error(test.peers[1].sim), KITH_ERROR_SYNTAX,
                     "the invitation cannot be read");
    }
    snprintf(text, sizeof text, " invitation: \"%s\"\r\n", right);
    assert_int_equal(kith_netplay_info_of(add_peer(&test)->netplay).seat, 1);
    close_match(&test);
}

static machine *add_in_level(match *test, const char *text)
{
    machine *added = prepare_peer(test);
    kith_level *level =
        kith_level_read(write_temporary_text("level.yaml", text).text, NULL, NULL, NULL);
    assert_int_equal(kith_enter_level(added->sim, level, NULL), KITH_OK);
    connect_peer(test, added);
    return added;
}

TEST(another_game_level_or_release_is_told_which)
{
    static const kith_behavior extra = {.name = "Extra"};
    match test;
    open_match(&test, 2);
    machine *host = add_in_level(&test, "name: yard\n");
    assert_fails(&test, add_in_level(&test, "name: cellar\n"), KITH_ERROR_VERSION,
                 "another level: the match began in \"yard\", and this is \"cellar\"");
    assert_fails(&test, add_in_level(&test, "name: yard\nplace: [{entity: Bullet}]\n"),
                 KITH_ERROR_VERSION, "another level: both are named \"yard\"");
    machine *other = prepare_peer(&test);
    assert_int_equal(kith_register_behavior(kith_sim_registry(other->sim), &extra, NULL), KITH_OK);
    connect_peer(&test, other);
    assert_fails(&test, other, KITH_ERROR_VERSION, "another game");
    test.def.version = "1.1";
    assert_fails(&test, add_in_level(&test, "name: yard\n"), KITH_ERROR_VERSION,
                 "and this is \"1.1\"");
    test.def.version = NULL;
    assert_int_equal(
        kith_netplay_info_of(add_in_level(&test, "# mine\r\nname: yard\r\n")->netplay).seat, 1);

    snprintf(host->netplay->relay->identity.release, KITH_IDENTITY_TEXT_SIZE, "9.9");
    assert_fails(&test, add_in_level(&test, "name: yard\n"), KITH_ERROR_VERSION,
                 "another release: the match runs on Kith 9.9, and this is " KITH_VERSION);
    close_match(&test);
}

TEST(a_full_game_and_a_host_that_has_gone_say_so)
{
    for (int killed = 0; killed < 2; killed++) {
        match test;
        open_match(&test, 2);
        test.def.host.max_spectators = 0;
        machine *host = add_peer(&test), *guest = add_peer(&test);
        assert_fails(&test, add_peer(&test), KITH_ERROR_LIMIT,
                     "the game is full: all 2 seats are taken");
        test.def.spectate = true;
        assert_fails(&test, add_peer(&test), KITH_ERROR_LIMIT, "spectator");
        if (killed) kill_peer(host);
        kith_netplay_destroy(host->netplay);
        host->netplay = NULL;
        assert_fails(&test, guest, KITH_ERROR_IO,
                     killed ? "the host has gone: it fell silent" : "the host has gone: it closed");
        test.def.invitation = kith_netplay_invitation(guest->netplay);
        assert_fails(&test, add_peer(&test), KITH_ERROR_IO,
                     "the host has gone, or cannot be reached");
        close_match(&test);
    }
}

static void send_bytes(kith_dialer *line, kith_channel channel, const void *bytes, size_t size)
{
    kith_buffer_clear(&line->message);
    kith_buffer_append(&line->message, bytes, size);
    kith_dialer_send(line, channel);
}

// A good packet, up to its run of input.
static kith_buffer *begin_input(const kith_netplay *netplay, kith_dialer *line)
{
    kith_buffer *out = kith_begin_message(&line->message, KITH_HAS_INPUT);
    kith_write_fixed(out, 0, 2);
    kith_write_varint(out, (uint64_t)netplay->log->end);
    kith_write_varint(out, 0);
    for (int i = 0; i < netplay->info.seats; i++) kith_write_zigzag(out, -netplay->log->end);
    return out;
}

// A run of `steps` in which the first action is `value`, from the step that begin_input gave.
static void put_steady_run(kith_buffer *out, int steps, float value)
{
    static kith_input_log log;
    for (log.end = 0; log.end < steps;) kith_log_input(&log, &(kith_seat_input){{{value}}, false});
    kith_put_run(out, &log, &(kith_resender){0}, 0);
}

typedef enum offence {
    GARBAGE,
    NOT_FINITE,
    SECOND_SEAT,
    UNASKED_STATE,
    OVERSIZED,
    REPLAYED,
    FLOOD,
    OFFENCES
} offence;

static void offend(kith_netplay *netplay, offence kind)
{
    static const char huge[4 * KITH_STATE_CHUNK] = {KITH_PEER_UPLOAD};
    kith_dialer *line = &netplay->dialer;
    if (kind == GARBAGE) send_bytes(line, KITH_UNRELIABLE, "\x7f\xff", 2);
    if (kind == NOT_FINITE) put_steady_run(begin_input(netplay, line), 1, NAN);
    if (kind == SECOND_SEAT) {
        put_steady_run(begin_input(netplay, line), 1, 1);
        put_steady_run(&line->message, 1, 1);
    }
    if (kind == NOT_FINITE || kind == SECOND_SEAT) kith_dialer_send(line, KITH_UNRELIABLE);
    if (kind == UNASKED_STATE)
        send_bytes(line, KITH_RELIABLE, (const char[]){KITH_PEER_UPLOAD, 0, 1, 0}, 4);
    if (kind == OVERSIZED) send_bytes(line, KITH_RELIABLE, huge, sizeof huge);
    for (int i = 0; i < (kind == FLOOD ? 2000 : kind == REPLAYED ? 2 : 0); i++) {
        if (kind == REPLAYED && i == 1) line->cipher.sent[KITH_RELIABLE]--;
        send_bytes(line, KITH_RELIABLE, (const char[]){KITH_PEER_HASHES, 0}, 2);
    }
}

TEST(a_peer_that_breaks_the_rules_harms_only_itself)
{
    for (offence kind = 0; kind < OFFENCES; kind++) {
        match test;
        open_match(&test, 3);
        test.def.steps = 3 * RATE;
        for (int i = 0; i < 3; i++) add_peer(&test)->idle = true;
        machine *rogue = &test.peers[2];
        run_ticks(&test, RATE / 2);
        offend(rogue->netplay, kind);
        run_ticks(&test, RATE);
        // ENet drops what is oversized unread, and that peer's later hashes never get past it.
        if (kind != OVERSIZED)
            assert_fails(&test, rogue, KITH_ERROR_IO, "the connection to the host has ended");
        kill_peer(rogue);
        finish_match(&test);
        for (int seat = 0; seat < 2; seat++) {
            assert_int_equal(absences(test.peers, seat), 0);
            assert_near(field_of_seat(test.peers, seat, "x"), 0, 0);
        }
        close_match(&test);
    }
}

TEST(a_peer_that_runs_ahead_hurries_nobody)
{
    match test;
    open_match(&test, 2);
    machine *host = add_peer(&test), *rogue = add_peer(&test);
    run_ticks(&test, RATE);
    rogue->frozen = true;
    int64_t before = kith_step_count(host->sim);
    kith_netplay *netplay = rogue->netplay;
    for (int i = 0; i < 4 * RATE; i++) {
        netplay->log->end = host->netplay->relay->seats[1].log->end;
        put_steady_run(begin_input(netplay, &netplay->dialer), KITH_LONGEST_RUN, 0);
        kith_dialer_send(&netplay->dialer, KITH_UNRELIABLE);
        kith_flush_dialer(&netplay->dialer);
        run_ticks(&test, 1);
    }
    assert_true(host->netplay->relay->seats[1].log->end > kith_step_count(host->sim) + RATE);
    assert_near(kith_step_count(host->sim) - before, 4 * RATE, 2);
    assert_int_equal(absences(host, 0), 0);
    close_match(&test);
}

TEST(a_state_from_a_peer_is_checked_like_any_save)
{
    match test;
    open_match(&test, 3);
    add_peer(&test);
    machine *guest = add_peer(&test);
    uint64_t hash = kith_hash(guest->sim);
    kith_buffer message = {0};
    kith_begin_message(&message, KITH_PEER_BEGIN);
    kith_write_varint(&message, 0);
    assert_int_equal(kith_pack_state(test.peers[0].netplay, 0, &message), KITH_OK);
    message.data[message.size - 9] ^= 1;
    kith_reader in = kith_make_reader(message.data, message.size);
    kith_dialer_receive(&guest->netplay->dialer, KITH_RELIABLE, &in);
    run_ticks(&test, 1);
    assert_fails(&test, guest, KITH_ERROR_DAMAGED, "the state from another player");
    assert_int_equal(kith_hash(guest->sim), hash);
    kith_buffer_free(&message);
    close_match(&test);
}

static void spoil_state(void *user, kith_sim *sim)
{
    (void)user;
    Duellist hero;
    if (Duellist_edit(sim, kith_find(sim, "arena-1"), &hero)) Duellist_set_x(hero, INFINITY);
}

TEST(a_latecomer_is_told_if_the_state_cannot_be_sent)
{
    match test;
    open_match(&test, 2);
    test.def.host.start_with = 1;
    machine *host = add_peer(&test);
    assert_int_equal(kith_add_system(host->sim, KITH_PHASE_UPDATE, spoil_state, NULL), KITH_OK);
    run_ticks(&test, RATE / 2);
    assert_fails(&test, add_peer(&test), KITH_ERROR_IO, "the match's state cannot be sent");
    assert_int_equal(kith_netplay_info_of(host->netplay).stage, KITH_NETPLAY_PLAYING);
    close_match(&test);
}

TEST(a_state_past_the_limit_is_refused_by_name)
{
    match test;
    open_match(&test, 1);
    machine *host = prepare_peer(&test);
    // Six bits to a letter, which no compression betters.
    size_t length = (size_t)KITH_MAX_NETPLAY_STATE * 3 / 2;
    char *text = test_calloc(length + 1, 1);
    uint64_t seed = 1;
    for (size_t i = 0; i < length; i++) text[i] = (char)('0' + test_random(&seed) % 64);
    kith_spawn(host->sim, "Bullet", KITH_MAP(KITH_KEY("note", kith_value_string(text))));
    test_free(text);
    connect_peer(&test, host);
    assert_fails(&test, host, KITH_ERROR_LIMIT, "netplay's limit is 7340032");
    close_match(&test);
}

#define HALF_KEY "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAB"
#define INVITATION "kith1." HALF_KEY HALF_KEY "@localhost:47000"

TEST(an_invitation_is_read_as_it_is_pasted)
{
    static const char *const pasted[] = {
        "\ufeff" INVITATION "\r\n",
        "\u00a0" INVITATION "\u00a0\u200b",
        "\u201c" INVITATION "\u201d",
        "Invitation:\t<" INVITATION ">.",
        "```\n" INVITATION "\n```\n",
        "kith1." HALF_KEY "\r\n  " HALF_KEY "@\nlocalhost:47000",
        "kith1." HALF_KEY "\u200b" HALF_KEY "@localhost:47000",
    };
    kith_invitation read;
    kith_report report = {0};
    for (int i = 0; i < KITH_COUNT_OF(pasted); i++) {
        char text[KITH_INVITATION_SIZE];
        assert_ok(&report.last_error, kith_parse_invitation(pasted[i], &read, &report));
        kith_format_invitation(&read, text);
        assert_string_equal(text, INVITATION);
    }
    // Half of a port is a port too, so that must not be guessed at.
    kith_parse_invitation("kith1." HALF_KEY HALF_KEY "@localhost:47\n000", &read, &report);
    assert_error(&report.last_error, KITH_ERROR_SYNTAX, "a port");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nobody_gets_in_without_the_key_and_the_secret),
        cmocka_unit_test(another_game_level_or_release_is_told_which),
        cmocka_unit_test(a_full_game_and_a_host_that_has_gone_say_so),
        cmocka_unit_test(a_peer_that_breaks_the_rules_harms_only_itself),
        cmocka_unit_test(a_peer_that_runs_ahead_hurries_nobody),
        cmocka_unit_test(a_state_from_a_peer_is_checked_like_any_save),
        cmocka_unit_test(a_latecomer_is_told_if_the_state_cannot_be_sent),
        cmocka_unit_test(a_state_past_the_limit_is_refused_by_name),
        cmocka_unit_test(an_invitation_is_read_as_it_is_pasted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
