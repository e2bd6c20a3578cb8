#include "core/os/places.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *kith_beside_program(kith_arena *arena, const char *name, kith_report *report)
{
    if (*name == '/') return name;
    char program[KITH_PATH_SIZE];
    if (!kith_real_path("/proc/self/exe", program)) {
        kith_report_error(report, KITH_ERROR_IO, NULL, "cannot find the program's own folder");
        return NULL;
    }
    *strrchr(program, '/') = '\0';
    size_t size = strlen(program) + strlen(name) + 2;
    char *path = kith_arena_allocate(arena, size);
    if (path)
        snprintf(path, size, "%s/%s", program, name);
    else
        (void)KITH_OUT_OF_MEMORY(report);
    return path;
}

// As the XDG Base Directory Specification has it.
kith_status kith_user_data_path(const char *game, const char *name, char path[KITH_PATH_SIZE],
                                kith_report *report)
{
    const char *data = getenv("XDG_DATA_HOME");
    bool given = data && *data == '/';
    const char *base = given ? data : getenv("HOME");
    if (!base || !*base)
        return KITH_FAIL(report, KITH_ERROR_IO, NULL,
                         "HOME is not set, so there is no folder for the user's data");
    char folder[KITH_PATH_SIZE];
    snprintf(folder, sizeof folder, "%s%s/%s", base, given ? "" : "/.local/share", game);
    if (snprintf(path, KITH_PATH_SIZE, "%s/%s", folder, name) >= KITH_PATH_SIZE)
        return KITH_FAIL(report, KITH_ERROR_IO, NULL, "the path of the user's data is too long");
    return kith_make_folders(folder, report);
}

bool kith_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}
