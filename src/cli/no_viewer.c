// Stands in for viewer.c in a build without kith::app.
#include "cli/viewer.h"

#include <stdio.h>

kith_status show_run(runner *run, const viewer_options *options, uint64_t steps,
                     const volatile sig_atomic_t *stop, bool *shown)
{
    (void)run;
    (void)options;
    (void)steps;
    (void)stop;
    fputs("warning: this kith was built without kith::app, so it runs with no window\n", stderr);
    *shown = false;
    return KITH_OK;
}

kith_status take_screenshot(kith_sim *sim, const viewer_options *options)
{
    (void)sim;
    fprintf(stderr, "%s: error: this kith was built without kith::app, so it cannot draw\n",
            options->screenshot);
    return KITH_ERROR_UNSUPPORTED;
}

// With no window, bindings are never read.
void check_controls(kith_sim *sim)
{
    (void)sim;
}
