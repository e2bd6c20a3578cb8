// What moves the host's simulation on. The window's loop and the headless one both call a driver at
// each tick of the clock, and know nothing of where its input comes from. Problems go to the
// simulation's report.
#ifndef KITH_HOST_DRIVER_H
#define KITH_HOST_DRIVER_H

#include "host/options.h"

typedef struct kith_driver {
    void *user;
    // One tick. The local player's actions have been set on the simulation. It may run several
    // steps, or none while it waits. A failure ends the run.
    kith_status (*tick)(void *user);
    // How many steps are still to come; KITH_NOT_GIVEN if there is no end. The run ends at zero.
    uint64_t (*steps_left)(void *user);
    // State has been changed between steps: by an edit, a load or a scrub. May be null.
    kith_status (*changed)(void *user);
    // Frees the driver, leaving the state that is to be saved and printed.
    kith_status (*end)(void *user);
    // What leaving now would do to others, to be confirmed; or null. May itself be null.
    const char *(*warn_of_leaving)(void *user);

    bool real_time;            // with no window, ticks still come at the simulation's rate
    bool lingers;              // a window stays open, paused, once no steps are left
    const char *forbids_edits; // why nothing else may change the state or pause it; or null
    float correction_seconds;  // as in kith_app_def, for a driver that rolls back
} kith_driver;

// Steps alone, while recording, playing a replay or testing rollback, as `options` ask. `steps` is
// how many to run where they do not say. On failure there is nothing to end.
kith_status kith_begin_local_driver(kith_driver *driver, kith_sim *sim,
                                    const kith_run_options *options, uint64_t steps);

#endif
