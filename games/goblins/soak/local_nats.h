// NATS servers of our own on loopback, for the soak and for tests.
#ifndef GOBLINS_LOCAL_NATS_H
#define GOBLINS_LOCAL_NATS_H

#include "common/basics.h"

#include <sys/types.h>

enum { MAX_NATS_SERVERS = 3 };

typedef struct local_nats {
    file_path folder; // for their stores and logs
    int count;
    pid_t processes[MAX_NATS_SERVERS]; // zero for one that is not running
    int ports[MAX_NATS_SERVERS], route_ports[MAX_NATS_SERVERS];
    char url[32 * MAX_NATS_SERVERS]; // lists them all
} local_nats;

// Starts `count` servers, named n0, n1 and so on, as one JetStream cluster. It does not wait for
// them to be ready. They end when this process does.
bool start_nats(local_nats *nats, const char *folder, int count, kith_error *error);
void stop_nats(local_nats *nats);

// Kills one, and starts it again on its old ports and store.
void kill_nats_server(local_nats *nats, int number);
bool start_nats_server(local_nats *nats, int number, kith_error *error);

// As fork, for a child that is killed when this process ends.
pid_t fork_child(void);

// Kills the child and waits for it, unless `*child` is zero, which it becomes.
void kill_child(pid_t *child);

// A loopback port that was free just now, of SOCK_STREAM or SOCK_DGRAM. Zero if there is none.
int free_port(int socket_type);

#endif
