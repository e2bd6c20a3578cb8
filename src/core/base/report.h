// Writing errors and warnings. Report and origin may be null in each call.
#ifndef KITH_CORE_BASE_REPORT_H
#define KITH_CORE_BASE_REPORT_H

#include "core/base/memory.h"

#include <kith/error.h>
#include <kith/value.h>

#include <stdarg.h>

// Returns from the calling function if a call fails.
#define KITH_TRY(call)                                                                             \
    do {                                                                                           \
        kith_status tried_status = (call);                                                         \
        if (tried_status != KITH_OK) return tried_status;                                          \
    } while (0)

// Records `file:line:column: error: text`, and yields `code`. It is a macro so that static analysis
// sees which code comes back.
#define KITH_FAIL(report, code, origin, ...)                                                       \
    (kith_report_error(report, code, origin, __VA_ARGS__), (kith_status)(code))

#define KITH_OUT_OF_MEMORY(report) KITH_FAIL(report, KITH_ERROR_MEMORY, NULL, "out of memory")

KITH_PRINTF(4, 5)
void kith_report_error(kith_report *report, kith_status code, const kith_origin *origin,
                       const char *format, ...);

KITH_PRINTF(4, 5)
void kith_warn(kith_report *report, kith_status code, const kith_origin *origin, const char *format,
               ...);

KITH_PRINTF(5, 0)
void kith_report_problem(kith_report *report, kith_status code, bool warning,
                         const kith_origin *origin, const char *format, va_list arguments);

// The message without its place and severity.
static inline const char *kith_problem_text(const kith_error *problem)
{
    return problem->message + problem->text_offset;
}

// The result points into `problem`.
static inline kith_origin kith_problem_origin(const kith_error *problem)
{
    return (kith_origin){*problem->file ? problem->file : NULL, problem->line, problem->column,
                         NULL};
}

// Sets the report's `default_origin`, unless `origin` is null. Returns the one to put back.
static inline const kith_origin *kith_push_origin(kith_report *report, const kith_origin *origin)
{
    const kith_origin *outer = report->default_origin;
    if (origin && origin->file) report->default_origin = origin;
    return outer;
}

static inline void kith_pop_origin(kith_report *report, const kith_origin *outer)
{
    report->default_origin = outer;
}

// For loops that report every problem when asked to. Keeps the first failure in `*first`, and says
// whether to go on: `if (!kith_keep_going(report, &status, read_item(...))) break;`
static inline bool kith_keep_going(const kith_report *report, kith_status *first,
                                   kith_status status)
{
    if (*first == KITH_OK) *first = status;
    return status == KITH_OK || (report && report->keep_going && status != KITH_ERROR_MEMORY);
}

// Refuses a def that is null, or that does not come from this release's kith_default_NAME_def.
#define KITH_CHECK_DEF(report, def, name)                                                          \
    (!(def) ? KITH_FAIL(report, KITH_ERROR_MISUSE, NULL,                                           \
                        "the def is null; start from kith_default_" #name "_def")                  \
     : (def)->abi != KITH_ABI                                                                      \
         ? KITH_FAIL(report, KITH_ERROR_VERSION, NULL,                                             \
                     "the def does not come from this release's kith_default_" #name "_def")       \
         : KITH_OK)

#endif
