// The window and the screenshot of `kith run`.
#ifndef KITH_CLI_VIEWER_H
#define KITH_CLI_VIEWER_H

#include "cli/runner.h"

#include <signal.h>

#define STEPS_NOT_GIVEN UINT64_MAX

typedef struct viewer_options {
    const char *screenshot, *renderer, *size;
    bool inspect, colliders;
} viewer_options;

// Runs in a window until it is closed, `steps` have run or `*stop` is set, and takes any
// screenshot. With no display it says so, runs nothing, and leaves `*shown` false.
kith_status show_run(runner *run, const viewer_options *options, uint64_t steps,
                     const volatile sig_atomic_t *stop, bool *shown);

kith_status take_screenshot(kith_sim *sim, const viewer_options *options);

// Reports what the window would refuse in the current level's bindings.
void check_controls(kith_sim *sim);

#endif
