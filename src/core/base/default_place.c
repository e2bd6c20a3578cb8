#include "core/base/default_place.h"

#include "core/base/text.h"

static void add_place(void *user, const kith_error *problem)
{
    const kith_default_place *place = user;
    const char *heading = problem->warning ? "warning: " : "error: ";
    if (!kith_starts_with(problem->message, heading)) {
        if (place->on_problem) place->on_problem(place->user, problem);
        return;
    }
    kith_report placed = {.on_problem = place->on_problem, .user = place->user};
    const char *text = problem->message + strlen(heading);
    if (problem->warning) {
        kith_warn(&placed, problem->code, place->origin, "%s", text);
        return;
    }
    kith_report_error(&placed, problem->code, place->origin, "%s", text);
    place->report->last_error = placed.last_error;
}

void kith_begin_default_place(kith_default_place *place, kith_report *report,
                              const kith_origin *origin)
{
    *place = (kith_default_place){report, origin, report->on_problem, report->user};
    report->on_problem = add_place;
    report->user = place;
}

void kith_end_default_place(const kith_default_place *place)
{
    place->report->on_problem = place->on_problem;
    place->report->user = place->user;
}
