// The flags of `kith run`, which every game that calls kith_main has too.
#ifndef KITH_HOST_OPTIONS_H
#define KITH_HOST_OPTIONS_H

#include <kith/host.h>

// Of a number that the command line does not give.
#define KITH_NOT_GIVEN UINT64_MAX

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
} kith_run_options;

// `argv` holds the arguments after `command`, which is for the usage line. False if the program
// should stop with `*exit_status`, its help or a usage error having been printed.
bool kith_read_run_options(const kith_host_def *def, const char *command, int argc, char **argv,
                           kith_run_options *chosen, int *exit_status);

#endif
