// The host's window and screenshot. A build without kith::app has no_view.c in place of view.c.
#ifndef KITH_HOST_VIEW_H
#define KITH_HOST_VIEW_H

#include "host/host.h"

// Opens the app, if the run is to have a window or a screenshot. With no display it says so, and
// leaves `has_window` false.
kith_status kith_open_view(kith_host *host);
void kith_close_view(kith_host *host);

// Draws frames and ticks the driver until the run ends.
kith_status kith_run_window(kith_host *host);

kith_status kith_take_screenshot(kith_host *host);

// Reports what the window would refuse in the current level's bindings.
void kith_check_controls(kith_sim *sim);

#endif
