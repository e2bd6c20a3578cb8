// A server and its clients over real sockets on loopback, in one thread and on a clock of its own.
#ifndef TESTS_NET_RIG_H
#define TESTS_NET_RIG_H

#include "field.kith.h"
#include "support/test.h"

#include <kith/net_client.h>
#include <kith/net_server.h>

enum { RATE = 30, MOST_GUESTS = 4 };

// Metres a second, at an input of 1.
#define WALK_SPEED 6.0F

typedef struct guest {
    kith_sim *replica;
    kith_client *client;
    Walk input;
    int entries, exits, events;
    char heard[64]; // the start of the latest event's text
    size_t heard_size;
    kith_entity heard_about;
} guest;

typedef struct rig {
    counting_memory memory;
    kith_sim *sim;
    kith_server *server;
    kith_server_def def;
    double now;
    guest guests[MOST_GUESTS];
    int guest_count;
    kith_player_info joined; // the latest
    kith_parting parting;    // likewise
    float steps_ago;         // of the latest move
    int requests;
    char asked[64];
    kith_entity asked_about;
} rig;

// Of the server and of every replica.
extern problem_log field_problems;

kith_sim *make_field(const kith_allocator *allocator);
kith_key_pair fresh_keys(void);

// Change `def` between these two.
void prepare_rig(rig *test);
void start_rig(rig *test);
void close_rig(rig *test);

kith_client_def guest_def(const rig *test);

// Ticks until it has its entity, or has parted. `def` may be null.
guest *add_guest(rig *test, const kith_client_def *def);
void run_ticks(rig *test, int count);

kith_vec3 place_of(kith_sim *sim, kith_entity walker);
void put_at(kith_sim *sim, kith_entity entity, float x);

// The guest's copy of an entity of the server's, or none.
kith_entity copy_of(const rig *test, const guest *viewer, kith_entity entity);

#endif
