#include "scene/meshes/problems.h"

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

kith_error kith_class_mesh_error(const kith_entry *entry, const kith_error *cause)
{
    kith_report report = {0};
    kith_origin origin = kith_problem_origin(cause);
    kith_report_error(&report, cause->code, &origin, "%.200s: mesh: %s", entry->key,
                      kith_problem_text(cause));
    return report.last_error;
}

void kith_warn_once(kith_sim *sim, const kith_error *problem)
{
    kith_origin origin = kith_problem_origin(problem);
    const char *text = kith_problem_text(problem);
    if (kith_first_warning(sim, kith_hash_text(text, kith_hash_text(problem->file, problem->line))))
        kith_warn(kith_sim_report(sim), problem->code, &origin, "%s", text);
}
