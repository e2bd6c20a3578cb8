#include "scene/meshes/problems.h"

#include <stdio.h>
#include <string.h>

void kith_repeat_problem(kith_report *report, const kith_error *problem)
{
    if (!report) return;
    if (problem->warning) {
        report->warning_count++;
    } else {
        report->error_count++;
        report->last_error = *problem;
    }
    if (report->on_problem) report->on_problem(report->user, problem);
}

// Puts `heading` where the message says `error: `, after any file and line.
static kith_error reword(const kith_error *problem, const char *heading)
{
    static const char severity[] = "error: ";
    const char *found = strstr(problem->message, severity);
    int place = found ? (int)(found - problem->message) : 0;
    kith_error result = {.code = problem->code};
    snprintf(result.message, sizeof result.message, "%.*s%s%s", place, problem->message, heading,
             found ? found + strlen(severity) : problem->message);
    return result;
}

kith_error kith_class_mesh_error(const kith_entry *entry, const kith_error *cause)
{
    kith_report heading = {0};
    kith_report_error(&heading, cause->code, NULL, "%.200s: mesh: ", entry->key);
    return reword(cause, heading.last_error.message);
}

void kith_warn_once(kith_sim *sim, const kith_error *problem)
{
    kith_error warning = problem->warning ? *problem : reword(problem, "warning: ");
    warning.warning = true;
    if (kith_index_add_unique(&sim->allocator, &sim->warned, kith_hash_text(warning.message, 0)))
        kith_repeat_problem(&sim->report, &warning);
}
