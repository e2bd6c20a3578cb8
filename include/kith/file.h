// Writing a file so that it is never left half written.
#ifndef KITH_FILE_H
#define KITH_FILE_H

#include <kith/error.h>

KITH_BEGIN_C

// Writes a temporary file beside `path`, syncs it and renames it, so that a failure or a crash
// leaves the previous file whole. A symbolic link is followed, and the previous file's permissions
// are kept. Fails for a target that is write-protected or is not a regular file.
kith_status kith_write_file(const char *path, const void *bytes, size_t size, kith_report *report);

KITH_END_C

#endif
