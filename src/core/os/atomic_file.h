// Replacing a file so that a failure or a crash leaves the previous one whole.
#ifndef KITH_CORE_OS_ATOMIC_FILE_H
#define KITH_CORE_OS_ATOMIC_FILE_H

#include "core/base/report.h"

// Writes a temporary beside `path`, syncs it, renames it and syncs the folder. A symbolic link is
// followed, and an existing file's permissions are kept. Refuses a target that is write-protected
// or is not a regular file. A failure is reported at `path`, and leaves nothing behind.
kith_status kith_write_file(const char *path, const void *bytes, size_t size, kith_report *report);

#endif
