// The programs' commands, and what they share. Each returns the exit status: 0 for success, 1 for a
// failure and 2 for a wrong command line.
#ifndef GOBLINS_COMMANDS_H
#define GOBLINS_COMMANDS_H

#include "server/realm.h"

#include <stdatomic.h>

// Set one of `text`, `number` and `flag`.
typedef struct option {
    const char *name, *value_name, *help;
    const char **text;
    int *number;
    int lowest, highest;
    bool *flag;
} option;

enum { CARRY_ON = -1 };

// Returns CARRY_ON, or the exit status after printing the help or what was wrong.
int read_options(const char *command, char **arguments, const option *options, int count);

// Prints the error, and returns 1.
int report_failure(const kith_error *error);

// Where keys, characters and the zone are kept unless --data says otherwise.
file_path default_folder(void);

// From now on SIGTERM and SIGINT set the flag that this returns.
const atomic_bool *catch_stop_signals(void);

// Ticks in real time until `stop` is set, and reloads the zones when `reload`, which may be null,
// is. False if it ended because another server took the zone.
bool run_realm(realm *all, const atomic_bool *stop, atomic_bool *reload);

// Sorts the samples. `share` is from 0 to 1.
double percentile(double *samples, int count, double share);

// `arguments` ends in null.
int server_command(const char *command, char **arguments);
int soak_command(char **arguments);

#endif
