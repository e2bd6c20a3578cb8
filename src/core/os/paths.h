// What paths.c needs from each platform.
#ifndef KITH_CORE_OS_PATHS_H
#define KITH_CORE_OS_PATHS_H

#include "core/os/files.h"

#ifdef _WIN32
#define KITH_SEPARATORS "/\\"
#else
#define KITH_SEPARATORS "/"
#endif

bool kith_is_absolute(const char *path);

// True if it is there afterwards. Otherwise errno says why not.
bool kith_make_folder(const char *path);

// Gives each name in the folder, in no set order; none if it cannot be listed.
void kith_each_in_folder(const char *folder, void (*visit)(void *user, const char *name),
                         void *user);

// As kith_real_path gives it.
bool kith_program_path(char path[KITH_PATH_SIZE]);
kith_status kith_user_data_folder(char path[KITH_PATH_SIZE], kith_report *report);

// The failures of kith_read_file.
kith_status kith_cannot_read(const char *path, const kith_origin *named_at, kith_status code,
                             const char *cause, kith_report *report);
kith_status kith_refuse_size(const char *path, const kith_origin *named_at, size_t limit,
                             kith_report *report);

#endif
