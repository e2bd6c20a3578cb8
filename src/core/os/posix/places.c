#include "core/os/places.h"

#include "core/os/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

bool kith_program_path(char path[KITH_PATH_SIZE])
{
    return kith_real_path("/proc/self/exe", path);
}

// As the XDG Base Directory Specification has it.
kith_status kith_user_data_folder(char path[KITH_PATH_SIZE], kith_report *report)
{
    const char *data = getenv("XDG_DATA_HOME");
    bool given = data && *data == '/';
    const char *base = given ? data : getenv("HOME");
    if (!base || !*base)
        return KITH_FAIL(report, KITH_ERROR_IO, NULL,
                         "HOME is not set, so there is no folder for the user's data");
    snprintf(path, KITH_PATH_SIZE, "%s%s", base, given ? "" : "/.local/share");
    return KITH_OK;
}

bool kith_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}
