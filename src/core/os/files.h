// Reading files, and keeping what a file names inside the asset root.
#ifndef KITH_CORE_OS_FILES_H
#define KITH_CORE_OS_FILES_H

#include "core/base/arena.h"
#include "core/base/report.h"

enum { KITH_PATH_SIZE = 4096 };

// Reads a whole regular file into `bytes`, which the caller frees whatever the outcome. One larger
// than `limit` is refused unread. A failure is reported at `named_at`, or if that is null at
// `path`.
kith_status kith_read_file(const char *path, size_t limit, const kith_origin *named_at,
                           kith_buffer *bytes, kith_report *report);

// The folder that holds `path`, in `arena`; "." for a bare name. Null without memory.
const char *kith_folder_of(kith_arena *arena, const char *path);

// What follows the path's last folder.
const char *kith_file_name(const char *path);

// Whether the name ends in `extension`, such as ".json", in any case.
bool kith_has_extension(const char *path, const char *extension);

// Finds the file that `name` stands for: under `root` if it starts with `/`, and otherwise under
// `folder`. Backslashes count as slashes. Fails, at `named_at`, if there is no such file, or if it
// lies outside `root` once `..` and links are followed. `*path` is in `arena`.
kith_status kith_resolve_asset(kith_arena *arena, const char *root, const char *folder,
                               const char *name, const kith_origin *named_at, const char **path,
                               kith_report *report);

// The path that kith_resolve_asset would try, with no check of it.
void kith_join_asset_path(const char *root, const char *folder, const char *name, char *path,
                          size_t size);

// The absolute path, with links followed and `/` between folders. False, with errno set, if there
// is no such file.
bool kith_real_path(const char *path, char real[KITH_PATH_SIZE]);

// A link counts, wherever it points.
bool kith_path_exists(const char *path);

// Makes the folder, and any above it that are missing.
kith_status kith_make_folders(const char *folder, kith_report *report);

// Reads up to `*size` bytes, and sets `*size` to how many. Refuses a file that other users have
// access to. Messages call it `what`.
kith_status kith_read_secret_file(const char *path, const char *what, void *bytes, size_t *size,
                                  kith_report *report);

#endif
