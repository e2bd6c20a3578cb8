#include "host/progress.h"

#include "core/os/process.h"

#include <inttypes.h>
#include <stdio.h>

progress kith_begin_progress(uint64_t total)
{
    double now = kith_seconds_now();
    return (progress){.total = total,
                      .on_terminal = kith_stderr_is_terminal(),
                      .started = now,
                      .next_shown = now + 0.5};
}

void kith_show_progress(progress *meter, uint64_t done)
{
    if (!meter->on_terminal) return;
    double now = kith_seconds_now();
    if (now < meter->next_shown || done == 0) return;
    meter->next_shown = now + 0.2;
    meter->showing = true;
    double share = (double)done / (double)meter->total;
    fprintf(stderr, "\rstep %" PRIu64 " of %" PRIu64 " (%d%%), about %.0f s left\033[K", done,
            meter->total, (int)(share * 100), (now - meter->started) * (1 - share) / share);
}

void kith_end_progress(progress *meter)
{
    if (meter->showing) fputs("\r\033[K", stderr);
    meter->showing = false;
}
