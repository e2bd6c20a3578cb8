// The files that a game is made from, and noticing when they have changed. They are looked at by
// name, so an editor that saves by renaming a new file over the old one is followed.
#ifndef KITH_HOST_WATCH_H
#define KITH_HOST_WATCH_H

#include "core/base/hash_index.h"
#include "core/os/file_stamp.h"
#include "core/os/files.h"

typedef enum kith_file_kind {
    KITH_FILE_DOCUMENT,
    KITH_FILE_MODEL,
    KITH_FILE_IMAGE,
    KITH_FILE_OTHER,
} kith_file_kind;

typedef struct kith_watched_file {
    const char *path;
    kith_file_kind kind;
    const char *folder; // that the names in it are under
    int named_by;       // the number of the file that first did, or -1
    kith_file_stamp stamp;
    bool changed;  // since the last reload that succeeded
    bool searched; // for the names of other files, since it last changed
} kith_watched_file;

typedef struct kith_watch {
    kith_arena *arena; // the caller's
    const char *root;
    KITH_ARRAY(kith_watched_file) files;
    kith_index by_path;
    double next_look, last_change; // seconds; the latter is zero while nothing is settling
    bool failed;                   // memory ran out, so some file may be missing
} kith_watch;

// Adds a file, which need not exist. One that is watched already is passed over.
void kith_watch_file(kith_watch *watch, const char *path);

// The same for a name in a file, which is under `folder` or the root, and may end in `#node`. A
// name that is not a model's or an image's is passed over.
void kith_watch_asset(kith_watch *watch, const char *folder, const char *name);

// Adds all that the watched files name, to any depth.
void kith_watch_named_files(kith_watch *watch);

// True once for each burst of changes, when the files have been left alone for a moment.
bool kith_watch_settled(kith_watch *watch, double now);

void kith_free_watch(kith_watch *watch);

#endif
