// Stands in for view.c in a build without kith::app.
#include "host/view.h"

kith_status kith_open_view(kith_host *host)
{
    if (!host->options.headless)
        kith_warn(&host->report, KITH_ERROR_UNSUPPORTED, NULL,
                  "this kith was built without kith::app, so it runs with no window");
    return KITH_OK;
}

void kith_close_view(kith_host *host)
{
    (void)host;
}

static kith_status cannot_draw(kith_host *host, const char *path)
{
    return KITH_FAIL(&host->report, KITH_ERROR_UNSUPPORTED, &(kith_origin){.file = path},
                     "this kith was built without kith::app, so it cannot draw");
}

kith_status kith_run_window(kith_host *host)
{
    return cannot_draw(host, NULL);
}

kith_status kith_take_screenshot(kith_host *host)
{
    return cannot_draw(host, host->options.screenshot);
}

// With no window, bindings are never read.
void kith_check_controls(kith_sim *sim)
{
    (void)sim;
}

bool kith_host_rewind(kith_host *host, int steps)
{
    (void)steps;
    host->rewound = true;
    return false;
}

kith_status kith_check_start_controls(const kith_host *host, kith_sim *sim)
{
    (void)host, (void)sim;
    return KITH_OK;
}

bool kith_check_image(const char *path, kith_report *report)
{
    (void)path, (void)report;
    return true;
}

void kith_watch_view(kith_host *host, kith_watch *watch)
{
    (void)host, (void)watch;
}

void kith_move_view(kith_host *host, kith_sim *sim,
                    bool (*carry)(void *user, kith_sim *from, kith_sim *to), void *user)
{
    (void)host, (void)sim, (void)carry, (void)user;
}
