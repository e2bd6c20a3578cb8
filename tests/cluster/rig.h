// Real NATS servers on loopback, and zones in processes of their own, to be killed or frozen.
#ifndef TESTS_CLUSTER_RIG_H
#define TESTS_CLUSTER_RIG_H

#include "soak/local_nats.h"
#include "support/test.h"

#include <kith/cluster.h>

#include <nats/nats.h>

// How long anything may take before a test fails. Only a very busy machine comes near it.
enum { PATIENCE = 60 };

typedef struct zone_process {
    pid_t process;
    FILE *commands, *answers;
    char answer[512];
} zone_process;

void open_nats(local_nats *nats, int count);
void signal_nats(const local_nats *nats, int signal_number);

// A connection of the test's own, to look behind the library.
jsCtx *open_jetstream(const local_nats *nats, natsConnection **connection);

// The number of the server that leads the world's stream.
int find_leader(const local_nats *nats, const char *world);

// Sleeps a moment, and fails the test once `since` is more than PATIENCE ago.
void wait_a_little(double since);

static inline kith_key player_key(int number)
{
    return (kith_key){{(uint8_t)number, (uint8_t)(number >> 8), 1}};
}

// Runs this program again, as `zone URL WORLD NAME`; its main must then call run_zone.
void start_zone(zone_process *zone, const local_nats *nats, const char *world, const char *name);
void kill_zone(zone_process *zone);
int run_zone(char **arguments);

// Gives a zone one command, and returns its answer, which lasts until the next. N is a player:
//   claim N [TICKET], save N TEXT, release N [TEXT], hand N ZONE TEXT   "ok", or why not
//   outcome N   what the callbacks have said: "granted TEXT", "elsewhere ZONE", "bad ",
//               "unavailable ", "ticket TICKET", "lost" or "none"
//   saved N     "yes" or "no"
//   state       its number
const char *command(zone_process *zone, const char *format, ...) PRINTF_LIKE(2);

// Repeats a command until the answer starts with `expected`, and returns the rest of that.
const char *insist(zone_process *zone, const char *expected, const char *format, ...)
    PRINTF_LIKE(3);

#endif
