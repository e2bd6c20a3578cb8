#include "core/base/report.h"

#include "core/base/text.h"

#include <stdio.h>
#include <string.h>

static void write_heading(kith_error *problem, const kith_origin *origin)
{
    const char *severity = problem->warning ? "warning" : "error";
    char *text = problem->message;
    if (origin && origin->file) {
        snprintf(problem->file, sizeof problem->file, "%s", origin->file);
        problem->line = origin->line > 0 ? origin->line : 0;
        problem->column = origin->line > 0 && origin->column > 0 ? origin->column : 0;
    }
    size_t size = sizeof problem->message;
    if (!origin || !origin->file)
        snprintf(text, size, "%s: ", severity);
    else if (origin->line <= 0)
        snprintf(text, size, "%.600s: %s: ", origin->file, severity);
    else if (origin->column <= 0)
        snprintf(text, size, "%.600s:%d: %s: ", origin->file, origin->line, severity);
    else
        snprintf(text, size, "%.600s:%d:%d: %s: ", origin->file, origin->line, origin->column,
                 severity);
}

// Messages quote their input, so replace whatever could break the line or control the terminal.
static void make_printable(char *text)
{
    while (*text) {
        int length = kith_utf8_sequence(text);
        if (length == 0 || (unsigned char)*text < ' ' || *text == '\x7f') {
            *text = '?';
            length = 1;
        }
        text += length;
    }
}

void kith_report_problem(kith_report *report, kith_status code, bool warning,
                         const kith_origin *origin, const char *format, va_list arguments)
{
    if (!report) return;
    kith_error problem = {.code = code, .warning = warning};
    write_heading(&problem, origin && origin->file ? origin : report->default_origin);
    size_t length = strlen(problem.message);
    problem.text_offset = (int)length;
    vsnprintf(problem.message + length, sizeof problem.message - length, format, arguments);
    make_printable(problem.message);

    if (warning) {
        report->warning_count++;
    } else {
        report->error_count++;
        report->memory_error_count += code == KITH_ERROR_MEMORY;
        report->last_error = problem;
    }
    if (report->on_problem) report->on_problem(report->user, &problem);
}

void kith_report_error(kith_report *report, kith_status code, const kith_origin *origin,
                       const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    kith_report_problem(report, code, false, origin, format, arguments);
    va_end(arguments);
}

void kith_warn(kith_report *report, kith_status code, const kith_origin *origin, const char *format,
               ...)
{
    va_list arguments;
    va_start(arguments, format);
    kith_report_problem(report, code, true, origin, format, arguments);
    va_end(arguments);
}
