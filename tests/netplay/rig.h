// The peers of one match of duels over real sockets on loopback, in one thread and on a clock of
// its own.
#ifndef TESTS_NETPLAY_RIG_H
#define TESTS_NETPLAY_RIG_H

#include "duel.kith.h"
#include "support/test.h"

#include <kith/netplay.h>

enum { RATE = 60, MOST_PEERS = 20, WALK = 0, FIRE = 1 };
enum { ABSENCE = 10000 }; // added to `shots`

typedef struct machine {
    counting_memory memory;
    kith_sim *sim;
    kith_netplay *netplay;
    bool frozen;
    bool idle; // gives `input`, and does not play by dice
    kith_input input;
    kith_status status; // of its last advance
    int longest_stall;  // in ticks
    int stall;
    int deepest_rollback;
} machine;

typedef struct match {
    double now;
    int rate; // of steps and of ticks
    int64_t ticks;
    kith_netplay_def def; // for the next peer
    kith_relay *relay;    // or null
    machine peers[MOST_PEERS];
    int count;
} match;

// A duellist for each seat, which counts the steps that its player is absent for.
kith_sim *make_duels(const kith_allocator *allocator, int seats);

void open_match(match *test, int seats);
void close_match(match *test);

// The first peer hosts, unless there is a relay. Each has a link of its own like the def's.
machine *add_peer(match *test);

// As add_peer, in two halves, so that its simulation can be changed in between.
machine *prepare_peer(match *test);
void connect_peer(match *test, machine *added);

// Ends it without a word to the others.
void kill_peer(machine *victim);

void run_ticks(match *test, int count);
void run_until(match *test, const machine *watched, kith_netplay_stage stage);

// Runs until every peer has finished, and checks that they have one state.
void finish_match(match *test);

double field_of_seat(const machine *viewer, int seat, const char *field);
int absences(const machine *viewer, int seat);

#endif
