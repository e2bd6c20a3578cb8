// The host's window and screenshot. A build without kith::app has no_view.c in place of view.c.
#ifndef KITH_HOST_VIEW_H
#define KITH_HOST_VIEW_H

#include "host/host.h"
#include "host/watch.h"

// Opens the app, if the run is to have a window or a screenshot. With no display it says so, and
// leaves `has_window` false.
kith_status kith_open_view(kith_host *host);
void kith_close_view(kith_host *host);

// Draws frames and ticks the driver until the run ends.
kith_status kith_run_window(kith_host *host);

kith_status kith_take_screenshot(kith_host *host);

// Reports what the window would refuse in the current level's bindings.
void kith_check_controls(kith_sim *sim);

// The rest are a reload's. The first two report what is wrong.

// Of the bindings that the game would have with `sim`.
kith_status kith_check_start_controls(const kith_host *host, kith_sim *sim);
bool kith_check_image(const char *path, kith_report *report);

// Adds the images that the game has loaded itself.
void kith_watch_view(kith_host *host, kith_watch *watch);

// Has the app show `sim` in place of the host's. `carry` is as kith_history_move takes it.
void kith_move_view(kith_host *host, kith_sim *sim,
                    bool (*carry)(void *user, kith_sim *from, kith_sim *to), void *user);

#endif
