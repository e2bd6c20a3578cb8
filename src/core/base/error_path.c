#include "core/base/error_path.h"

#include <stdio.h>
#include <string.h>

enum { PATH_SIZE = 320 };

static void append_path(const kith_path *path, char text[PATH_SIZE])
{
    if (path->parent) append_path(path->parent, text);
    size_t length = strlen(text);
    char *end = text + length;
    size_t room = PATH_SIZE - length;

    if (!path->parent) {
        if (path->key && path->id)
            snprintf(end, room, "%.100s %.100s: ", path->key, path->id);
        else if (path->key)
            snprintf(end, room, "%.100s: ", path->key);
    } else if (path->key) {
        snprintf(end, room, "%s%.100s", path->parent->parent ? "." : "", path->key);
    } else {
        snprintf(end, room, "[%d]", path->index);
    }
}

void kith_path_problem(const kith_path *path, kith_status code, bool warning,
                       const kith_origin *origin, const char *format, ...)
{
    if (!path->report) return;
    char place[PATH_SIZE] = "";
    append_path(path, place);

    char cause[KITH_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    const char *separator = path->parent ? ": " : "";
    if (warning)
        kith_warn(path->report, code, origin, "%s%s%s", place, separator, cause);
    else
        kith_report_error(path->report, code, origin, "%s%s%s", place, separator, cause);
}
