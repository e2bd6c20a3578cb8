// Diagnoses a desync: compares this peer's state with another's, and saves both.
#include "net/peers/player/netplay.h"

#include "data/save/save.h"

#include <kith/file.h>

#include <inttypes.h>
#include <stdio.h>

typedef struct seat_name {
    char text[24];
} seat_name;

static seat_name name_seat(int seat, char gap)
{
    seat_name name = {"spectator"};
    if (seat != KITH_SPECTATOR)
        (void)snprintf(name.text, sizeof name.text, "player%c%d", gap, seat);
    return name;
}

// Peers that share a folder write the same bytes under the same names.
static void write_save(kith_netplay *netplay, int side, int seat, kith_packed_state state)
{
    char *path = netplay->desync_report.files[side];
    size_t room = sizeof netplay->desync_report.files[side];
    if (!netplay->def.desync_folder) return;
    int length = snprintf(path, room, "%s/desync-%" PRId64 "-%s.sav", netplay->def.desync_folder,
                          state.step, name_seat(seat, '-').text);
    if ((size_t)length >= room)
        kith_warn(kith_sim_report(netplay->sim), KITH_ERROR_LIMIT, NULL,
                  "the path of the folder for a desync's saves is too long");
    if ((size_t)length >= room ||
        kith_write_file(path, state.save, state.size, kith_sim_report(netplay->sim)) != KITH_OK)
        *path = '\0';
}

static kith_packed_state own_state(const kith_desync_report *outcome)
{
    kith_reader in = kith_make_reader(outcome->own.data, outcome->own.size);
    return kith_unpack_state(&in);
}

void kith_take_desync(kith_netplay *netplay, kith_reader *in)
{
    kith_desync_report *outcome = &netplay->desync_report;
    int64_t step = kith_read_serial(in);
    if (!kith_reader_done(in)) return;
    outcome->open = true;
    outcome->opened_at = netplay->dialer.now;
    outcome->diagnosis.desync.step = step;
    // A third peer may not have confirmed the step yet, though it has the input.
    kith_session_correct(netplay->session);
    if (kith_pack_state(netplay, step, &outcome->own) == KITH_OK)
        write_save(netplay, 0, netplay->info.seat, own_state(outcome));
    else
        kith_buffer_clear(&outcome->own);
}

// The other peer's save is parsed but never loaded, and is written out only if it parses.
void kith_compare_peer_state(kith_netplay *netplay, kith_reader *in)
{
    kith_desync_report *outcome = &netplay->desync_report;
    int64_t seat = kith_read_zigzag(in);
    kith_packed_state other = kith_unpack_state(in);
    kith_packed_state own = own_state(outcome);
    in->failed |= seat < KITH_SPECTATOR || seat >= netplay->info.seats;
    if (in->failed || *outcome->diagnosis.text) return;

    kith_report *report = kith_sim_report(netplay->sim);
    kith_arena *arena = kith_arena_create(netplay->allocator);
    kith_value here;
    kith_value there;
    if (arena && kith_parse_save(arena, "the state from another player", other.save, other.size,
                                 &there, report) == KITH_OK) {
        outcome->other_seat = (int)seat;
        outcome->other_setting =
            own.size > 0 && own.step == other.step && own.setting != other.setting;
        write_save(netplay, 1, (int)seat, other);
        if (own.size > 0 && own.step == other.step &&
            kith_parse_save(arena, "this player's state", own.save, own.size, &here, report) ==
                KITH_OK)
            kith_diagnose(netplay->sim, &here, &there, &outcome->diagnosis);
    }
    kith_arena_destroy(arena);
}

void kith_report_netplay_desync(kith_netplay *netplay)
{
    const kith_desync_report *outcome = &netplay->desync_report;
    char finding[KITH_MESSAGE_SIZE] = ", whose states could not be compared";
    if (*outcome->diagnosis.text)
        (void)snprintf(finding, sizeof finding, ": %s (here -> %s)", outcome->diagnosis.text,
                       name_seat(outcome->other_seat, ' ').text);
    bool own = *outcome->files[0], other = *outcome->files[1];
    kith_report_error(kith_sim_report(netplay->sim), KITH_ERROR_DESYNC, NULL,
                      "desync at step %" PRId64 "%s%s%s%s%s%s", outcome->diagnosis.desync.step,
                      outcome->other_setting
                          ? ", in a level whose files or classes differ between the players"
                          : "",
                      finding, own || other ? "; saved " : "", outcome->files[0],
                      own && other ? " and " : "", outcome->files[1]);
}
