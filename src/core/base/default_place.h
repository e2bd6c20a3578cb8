// Gives a place to the problems that are reported with none, for a caller that knows which file,
// and perhaps which line, the code below it is working from.
#ifndef KITH_CORE_BASE_DEFAULT_PLACE_H
#define KITH_CORE_BASE_DEFAULT_PLACE_H

#include "core/base/report.h"

typedef struct kith_default_place {
    kith_report *report;
    const kith_origin *origin;
    kith_problem_fn *on_problem; // the report's own
    void *user;
} kith_default_place;

// `place` and `origin`, which may be null, must last until the end.
void kith_begin_default_place(kith_default_place *place, kith_report *report,
                              const kith_origin *origin);
void kith_end_default_place(const kith_default_place *place);

#endif
