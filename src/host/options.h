// The flags of `kith run`, which every game that calls kith_main has too.
#ifndef KITH_HOST_OPTIONS_H
#define KITH_HOST_OPTIONS_H

#include <kith/host.h>

// Of a number that the command line does not give.
#define KITH_NOT_GIVEN UINT64_MAX

typedef struct kith_net_options {
    uint64_t port, players, start_with, input_delay, dice;
    const char *invitation, *address, *public_address, *link;
    int link_figures[3]; // delay, loss and jitter, as typed
    bool spectate;
} kith_net_options;

// The options that `kith run` and `kith relay` share.
// clang-format off
#define KITH_HOSTING_OPTIONS(net)                                                                  \
    {"--players", "N", "seats in the match (2)", .number = &(net)->players, .least = 1,            \
     .most = KITH_MAX_PLAYERS},                                                                    \
    {"--start-with", "N", "start once this many have come (all)", .number = &(net)->start_with,    \
     .least = 1, .most = KITH_MAX_PLAYERS},                                                        \
    {"--address", "IP", "listen here (127.0.0.1); 0.0.0.0 is every interface",                     \
     .text = &(net)->address},                                                                     \
    {"--public-address", "HOST", "name this in the invitation", .text = &(net)->public_address}
// clang-format on

// Text is null where it is not given.
typedef struct kith_run_options {
    const char *level, *game, *assets;
    uint64_t steps, seed, workers;
    const char *load, *save;
    bool new_markers, watch;

    const char *record, *replay;
    uint64_t seek, sync_depth;

    bool headless, fullscreen, inspect, colliders, raytrace;
    const char *screenshot, *profile;
    int width, height;

    kith_net_options net;
} kith_run_options;

// `argv` holds the arguments after `command`, which is for the usage line. False if the program
// should stop with `*exit_status`, its help or a usage error having been printed.
bool kith_read_run_options(const kith_host_def *def, const char *command, int argc, char **argv,
                           kith_run_options *chosen, int *exit_status);

#endif
