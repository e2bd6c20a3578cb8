// Rollback netplay: each peer runs the whole simulation, and only input crosses the network. Part
// of kith::net. kith_main does all of this for --host and --join; a loop of your own is:
//
//     kith_netplay *match = kith_netplay_create(sim, &def);
//     for (int due = kith_clock_advance(&clock, elapsed); due > 0; due--)
//         kith_netplay_advance(match, now, &input);   // in place of kith_step
//
// Nothing blocks but looking up a host's name. Calls that fail say why in kith_last_error.
#ifndef KITH_NETPLAY_H
#define KITH_NETPLAY_H

#include <kith/relay.h>
#include <kith/session.h>
#include <kith/sync_test.h>

KITH_BEGIN_C

#define KITH_MAX_INPUT_DELAY 30

// The size limit of the binary save that a match starts from, or that a late joiner is sent.
#define KITH_MAX_NETPLAY_STATE (7 << 20)

typedef struct kith_netplay kith_netplay;

// The options of kith_netplay_create.
typedef struct kith_netplay_def {
    uint32_t abi;
    const char *invitation; // of the match to join; null to host one
    kith_relay_def host;    // how to host; its `timeout` is a guest's too
    bool spectate;          // take no seat

    // Peers must have the same release, schemas, classes and level. Code cannot be compared, so put
    // its version here. May be null.
    const char *version;
    int64_t steps;   // ends the match this many steps after its start; -1 for never
    int input_delay; // steps between giving input and its effect, which shortens rollbacks; 2
    int window;      // steps that may be predicted, which must cover the round trip; 24
    int history;     // confirmed steps kept, within which a desync's first field is found; 48
    const char *desync_folder; // where a desync writes its two saves; "."; null for nowhere
    kith_link link;            // a bad network to try the game on; zeroed for a perfect one
} kith_netplay_def;

// Returns a def that hosts a match for two on loopback. Start from it, and set what you need.
kith_netplay_def kith_default_netplay_def(void);

// Starts to host or to connect. The simulation is in its level. When the match starts, it is given
// the state of the player in the first seat. From now on change it only through the match, and
// destroy the match before it. Null on failure.
kith_netplay *kith_netplay_create(kith_sim *sim, const kith_netplay_def *def);

// Leaves the match, which ends it if this is the host. Null is ignored.
void kith_netplay_destroy(kith_netplay *netplay);

// The invitation that others join with. It lasts as long as `netplay`.
const char *kith_netplay_invitation(const kith_netplay *netplay);

// Runs one tick of the match, in place of kith_step. Call it at the simulation's rate, with the
// local player's input; null is none. It usually corrects and runs one step, but runs none while it
// waits and several to catch up. An action that was held only while it waited is not lost. `now` is
// in seconds, on any clock that does not go back.
//
// Returns the error of a step that failed, after which the match goes on; or else why the match is
// over, once its stage is KITH_NETPLAY_FAILED: KITH_ERROR_VERSION for another game, level or
// release, KITH_ERROR_LIMIT for a full game, KITH_ERROR_VALUE for a wrong invitation,
// KITH_ERROR_DESYNC, or KITH_ERROR_IO for a connection that has ended.
kith_status kith_netplay_advance(kith_netplay *netplay, double now, const kith_input *input);

// The match's session, which it owns; null until it starts. Use it only to read, with
// kith_session_visit and kith_session_hash.
kith_session *kith_netplay_session(const kith_netplay *netplay);

typedef enum kith_netplay_stage {
    KITH_NETPLAY_CONNECTING,
    KITH_NETPLAY_WAITING, // for the other players, or for the state
    KITH_NETPLAY_PLAYING,
    KITH_NETPLAY_FINISHED, // its steps are done, and the simulation is at the last, confirmed
    KITH_NETPLAY_FAILED,
} kith_netplay_stage;

// What kith_netplay_info_of returns.
typedef struct kith_netplay_info {
    kith_netplay_stage stage;
    int seat;          // the local player's number; -1 for a spectator, and until it is known
    int seats, seated; // how many there are, and how many have a player connected
    int64_t confirmed_step;
    bool stalled;         // the last advance stalled, waiting for input
    double ping;          // seconds to the host and back
    int rollback_depth;   // steps that the last advance ran again
    kith_traffic traffic; // of this peer's connection
    kith_desync desync;   // after KITH_ERROR_DESYNC
} kith_netplay_info;

// The match's stage and its figures, as they are now.
kith_netplay_info kith_netplay_info_of(const kith_netplay *netplay);

KITH_END_C

#endif
