// Finding the server to play on: a remote one, one that runs from the same folder, or a new one.
#ifndef GOBLINS_MEETING_H
#define GOBLINS_MEETING_H

#include "client/session.h"
#include "commands/commands.h"

#include <pthread.h>

// A server on a thread of this process. Zeroed, it is none.
typedef struct host {
    realm *zones;
    pthread_t thread;
    atomic_bool stop;
} host;

// Fills in `def`'s keys, and the server's port and key. `server_key` may be null.
bool find_server(const char *folder, const char *server_key, session_def *def, host *local,
                 kith_error *error);

// False if the characters could not be saved.
bool stop_host(host *local);

#endif
