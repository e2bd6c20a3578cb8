// Names a place inside some data for an error message, at no cost until there is an error.
#ifndef KITH_CORE_BASE_ERROR_PATH_H
#define KITH_CORE_BASE_ERROR_PATH_H

#include "core/base/report.h"

// A chain on the stack. The root names the subject and holds the report; each link below it adds a
// key or an index. A problem then reads `Enemy arena-3: drops[2].count: expected an integer`.
typedef struct kith_path {
    const struct kith_path *parent;
    kith_report *report;
    const char *key; // at the root: the subject, or null
    const char *id;  // at the root: the subject's ID, or null
    int index;       // where `key` is null
} kith_path;

static inline kith_path kith_path_root(kith_report *report, const char *subject, const char *id)
{
    return (kith_path){.report = report, .key = subject, .id = id};
}

static inline kith_path kith_path_key(const kith_path *parent, const char *key)
{
    return (kith_path){.parent = parent, .report = parent->report, .key = key};
}

static inline kith_path kith_path_index(const kith_path *parent, int index)
{
    return (kith_path){.parent = parent, .report = parent->report, .index = index};
}

// As KITH_FAIL and kith_warn, with the path before the text.
#define KITH_FAIL_AT(path, code, origin, ...)                                                      \
    (kith_path_problem(path, code, false, origin, __VA_ARGS__), (kith_status)(code))
#define KITH_WARN_AT(path, code, origin, ...)                                                      \
    kith_path_problem(path, code, true, origin, __VA_ARGS__)

KITH_PRINTF(5, 6)
void kith_path_problem(const kith_path *path, kith_status code, bool warning,
                       const kith_origin *origin, const char *format, ...);

#endif
