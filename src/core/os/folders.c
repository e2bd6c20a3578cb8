#include "core/os/folders.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

kith_status make_folders(const char *folder, kith_report *report)
{
    char path[PATH_MAX];
    size_t length = (size_t)snprintf(path, sizeof path, "%s/", folder);
    for (size_t i = 1; i < length && i < sizeof path; i++) {
        if (path[i] != '/') continue;
        path[i] = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return KITH_FAIL(report, KITH_ERROR_IO, &(kith_origin){.file = path},
                             "cannot make the folder: %s", strerror(errno));
        path[i] = '/';
    }
    return KITH_OK;
}
