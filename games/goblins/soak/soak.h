// Real servers and real clients on loopback. Each zone's server has a process of its own, so that
// the time and memory measured are a server's, and the bots share another.
#ifndef GOBLINS_SOAK_H
#define GOBLINS_SOAK_H

#include "commands/commands.h"

enum { MAX_SOAK_ZONES = 8 };

typedef struct soak_plan {
    int bots, goblins, seconds, size;
    int zones; // zero for one with no cluster
    bool kills, json;
} soak_plan;

typedef enum soak_phase { SEATING, MEASURING, SETTLING, LEAVING, ENDING } soak_phase;

// What a zone's servers have measured, through any restarts.
typedef struct zone_tally {
    atomic_bool open;
    int port;
    int ticks;
    int64_t kills, bags_looted;
    double bytes, datagrams, player_seconds;
    double memory_halfway, memory_at_end;
} zone_tally;

typedef struct item_tally {
    int64_t lost, duplicated;
    int64_t rolled_back; // gained or spent in the instant before a crash, and never stored
} item_tally;

typedef struct bot_tally {
    atomic_int connected; // have had a seat
    atomic_int seated;    // while settling: have one on a server that answers
    atomic_int gone;      // have given up, or could not start
    int dropped, rejoins, handoffs;
    double handoff_median, handoff_high;
    item_tally items;
} bot_tally;

typedef struct tick_sample {
    float wall, processor; // milliseconds
} tick_sample;

// In memory that all of the processes share.
typedef struct scoreboard {
    atomic_int phase;
    kith_key key; // of every server
    zone_tally zones[MAX_SOAK_ZONES];
    bot_tally bots;
    tick_sample samples[]; // `most_ticks` for each zone
} scoreboard;

static inline int server_count(const soak_plan *plan)
{
    return plan->zones ? plan->zones : 1;
}

static inline int most_ticks(const soak_plan *plan)
{
    return plan->seconds * TICKS_PER_SECOND;
}

// ---- zone_server.c

bool write_soak_zones(const soak_plan *plan, const char *folder, kith_error *error);

// Returns the exit status once the phase is ENDING. `url` is null for no cluster.
int run_soak_server(const soak_plan *plan, scoreboard *board, int number, const char *folder,
                    const char *url);

// ---- crowd.c

// Returns once every bot is seated while SETTLING, or else when the phase is LEAVING.
int run_bots(const soak_plan *plan, scoreboard *board);

// ---- report.c

void print_report(const soak_plan *plan, const scoreboard *board, int zones_killed,
                  int nats_killed);

#endif
