// A real server and real clients on loopback, in one thread and faster than real time.
#ifndef TESTS_GOBLINS_TABLE_H
#define TESTS_GOBLINS_TABLE_H

#include "client/bot.h"
#include "server/world.h"
#include "support/test.h"

typedef struct seat {
    bot mind;
    bool thinks; // otherwise it sends `input`
    Controls input;
    kith_key_pair keys;
    kith_entity entity; // on the server
} seat;

typedef struct table {
    test_path folder;
    world *game;
    double now;
    seat seats[3]; // the first is an administrator's
    int seat_count;
} table;

// `objects` is the inside of the zone's list; null for the shipped zone.
void open_table(table *test, const char *objects);

// Stops the server as a signal would, and starts it again with nobody connected.
void reopen_table(table *test);
void close_table(table *test);

seat *sit_down(table *test, kith_vec3 place);
void run_table(table *test, int ticks);

// As the server has them.
Player player_at(const table *test, const seat *player);
Goblin goblin_of(const table *test, kith_entity entity);
int count_class(kith_sim *sim, const kith_class *entity_class);

#endif
