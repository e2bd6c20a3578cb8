// Reading files, and keeping what a file names inside the asset root.
#ifndef KITH_CORE_OS_FILES_H
#define KITH_CORE_OS_FILES_H

#include "core/base/arena.h"
#include "core/base/report.h"

// Reads a whole regular file into `bytes`, which the caller frees whatever the outcome. One larger
// than `limit` is refused unread. A failure is reported at `named_at`, or if that is null at
// `path`.
kith_status kith_read_file(const char *path, size_t limit, const kith_origin *named_at,
                           kith_buffer *bytes, kith_report *report);

// The folder that holds `path`, in `arena`; "." for a bare name. Null without memory.
const char *kith_folder_of(kith_arena *arena, const char *path);

// Whether the name ends in `extension`, such as ".json", in any case.
bool kith_has_extension(const char *path, const char *extension);

// Finds the file that `name` stands for: under `root` if it starts with `/`, and otherwise under
// `folder`. Backslashes count as slashes. Fails, at `named_at`, if there is no such file, or if it
// lies outside `root` once `..` and links are followed. `*path` is in `arena`.
kith_status kith_resolve_asset(kith_arena *arena, const char *root, const char *folder,
                               const char *name, const kith_origin *named_at, const char **path,
                               kith_report *report);

#endif
