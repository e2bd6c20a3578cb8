// Shows how far a long run has come, on a terminal only.
#ifndef KITH_HOST_PROGRESS_H
#define KITH_HOST_PROGRESS_H

#include <kith/base.h>

typedef struct progress {
    uint64_t total;
    bool on_terminal, showing;
    double started, next_shown; // seconds
} progress;

progress kith_begin_progress(uint64_t total);
void kith_show_progress(progress *meter, uint64_t done);
void kith_end_progress(progress *meter);

#endif
