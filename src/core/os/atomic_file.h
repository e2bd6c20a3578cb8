// Files that appear whole or not at all. Each failure is reported at `path`.
#ifndef KITH_CORE_OS_ATOMIC_FILE_H
#define KITH_CORE_OS_ATOMIC_FILE_H

#include "core/base/report.h"

#include <kith/file.h>

// A file that is open for appending. It stays the same file, whatever later takes its name.
typedef struct kith_open_file {
    int descriptor;
    bool open;
} kith_open_file;

// As kith_write_file, and leaves the file open.
kith_status kith_begin_file(const char *path, const void *bytes, size_t size, kith_open_file *file,
                            kith_report *report);

// These return why they failed, or null.
const char *kith_append_to_file(kith_open_file file, const void *bytes, size_t size);
const char *kith_sync_file(kith_open_file file);

// Whether `path` still names the file.
bool kith_file_is_at(kith_open_file file, const char *path);

// One that is not open is ignored.
void kith_close_file(kith_open_file file);

// Makes a file that only its owner may read. It never replaces one, so of two programs that start
// together, both end up with the first one's file.
kith_status kith_create_secret_file(const char *path, const void *bytes, size_t size,
                                    kith_report *report);

// Whether writing to one path would replace the other, as links and `..` can make it.
bool kith_same_destination(const char *a, const char *b);

#endif
